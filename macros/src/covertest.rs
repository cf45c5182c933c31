//! `covertest!`, which takes the syntax of `proptest!`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::parse::ParseStream;
use syn::{Attribute, Error, Expr, Ident, Pat, Result, Token, Type, parse_quote};

use crate::member::{Member, Source};
use crate::options::Options;
use crate::{body, plan, should_panic};

pub(crate) fn expand(input: ParseStream<'_>) -> Result<TokenStream> {
    if input.peek(Token![#]) || input.peek(Token![fn]) || input.is_empty() {
        functions(input)
    } else {
        closure(input)
    }
}

fn functions(input: ParseStream<'_>) -> Result<TokenStream> {
    let mut config = None;
    for attribute in input.call(Attribute::parse_inner)? {
        if !attribute.path().is_ident("proptest_config") {
            return Err(Error::new_spanned(attribute, "expected `#![proptest_config(..)]`"));
        }
        config = Some(attribute.parse_args()?);
    }
    let mut functions = TokenStream::new();
    while !input.is_empty() {
        let mut attributes = input.call(Attribute::parse_outer)?;
        input.parse::<Token![fn]>()?;
        let name: Ident = input.parse()?;
        let arguments = arguments(input)?;
        let body = Expr::Block(input.parse()?);
        let defaults = TokenStream::from_iter([
            configure(config.as_ref()),
            should_panic::whole_test(&mut attributes)?,
        ]);
        let run = run(&arguments, &mut attributes, &defaults, body, None)?;
        functions.extend(quote!(#(#attributes)* fn #name() { #run }));
    }
    Ok(functions)
}

/// `[config,] [move] |(arguments)| body`
fn closure(input: ParseStream<'_>) -> Result<TokenStream> {
    let mut config = None;
    if !input.peek(Token![|]) && !input.peek(Token![move]) {
        config = Some(input.parse()?);
        input.parse::<Token![,]>()?;
    }
    let capture = input.parse()?;
    input.parse::<Token![|]>()?;
    let arguments = arguments(input)?;
    input.parse::<Token![|]>()?;
    run(&arguments, &mut Vec::new(), &configure(config.as_ref()), input.parse()?, capture)
}

struct TestInputs {
    patterns: Vec<Pat>,
    members: Vec<Member>,
}

/// `(pattern in source, pattern: Type)`
fn arguments(input: ParseStream<'_>) -> Result<TestInputs> {
    let content;
    syn::parenthesized!(content in input);
    let argument = |input: ParseStream<'_>| {
        let pattern = Pat::parse_single(input)?;
        if input.parse::<Option<Token![:]>>()?.is_some() {
            let ty: Type = input.parse()?;
            let any = parse_quote!(::covary::__private::proptest::arbitrary::any::<#ty>());
            return Ok((pattern, Source::Sample(any)));
        }
        input.parse::<Token![in]>()?;
        Ok((pattern, Source::Either(input.parse()?)))
    };
    let parsed = content.parse_terminated(argument, Token![,])?.into_iter().enumerate();
    let (members, patterns) = parsed
        .map(|(index, (pattern, source))| {
            (Member::of_pattern(index, &pattern, None, source), pattern)
        })
        .unzip();
    Ok(TestInputs { patterns, members })
}

fn configure(config: Option<&Expr>) -> TokenStream {
    config.map(|config| quote!(.config((#config).clone()))).unwrap_or_default()
}

fn run(
    TestInputs { patterns, members }: &TestInputs,
    attributes: &mut Vec<Attribute>,
    defaults: &TokenStream,
    body: Expr,
    capture: Option<Token![move]>,
) -> Result<TokenStream> {
    let mut options = Vec::new();
    for attribute in attributes.extract_if(.., |attribute| attribute.path().is_ident("covary")) {
        options.push(attribute.meta.require_list()?.tokens.clone());
    }
    let options = Options::parse(quote!(#(#options),*), members)?;
    if let Some(block_on) = &options.block_on {
        return Err(Error::new_spanned(block_on, "for an async body, use `#[covary::test]`"));
    }
    let plan = plan::plan(members, attributes, &options, defaults)?;
    let (result, body) = (body::case_result(), body::fallible(body));
    Ok(quote! {
        ::covary::Plan::run(&#plan, #capture |::covary::__private::Arguments((#(#patterns,)*))| -> #result #body)
    })
}
