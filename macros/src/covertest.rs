//! `covertest!`, which takes the syntax of `proptest!` and of `quickcheck!`.

use proc_macro2::{Delimiter, TokenStream};
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::{
    Attribute, Error, Expr, FnArg, Ident, ItemFn, Pat, Result, ReturnType, Signature, Token, Type,
    parse_quote,
};

use crate::conditions::{Versions, is_kept};
use crate::member::{self, ValueSource, WrittenMember};
use crate::names::mentions;
use crate::options::Options;
use crate::{body, declare, plan, should_panic};

pub(crate) fn expand(input: TokenStream) -> Result<TokenStream> {
    let first = input.clone().into_iter().next().map(|token| token.to_string());
    let has_functions = first.is_none_or(|first| first == "#" || first == "fn");
    let again = |input| quote!(::covary::covertest! { #input });
    match (Versions::of(&input, &[Delimiter::Parenthesis]), has_functions) {
        (Some(versions), true) => Ok(versions.into_items(again)),
        (Some(versions), false) => Ok(versions.into_expression(again)),
        (None, true) => functions.parse2(input),
        (None, false) => closure.parse2(input),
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
        if let Some(property) = quickcheck_property(input, &attributes)? {
            functions.extend(property);
            continue;
        }
        input.parse::<Token![fn]>()?;
        let name: Ident = input.parse()?;
        let (mut members, patterns) = arguments(input)?;
        for member in &mut members {
            if let ValueSource::Either(source) = &mut member.source {
                keep_temporary(source);
            }
        }
        let body = Expr::Block(input.parse()?);
        let whole_test = should_panic::whole_test(&mut attributes)?;
        let options = take_options(&mut attributes, &members)?.in_a_block(config.as_ref());
        let (declarations, plan) = plan::plan(&members, &mut attributes, &options, &whole_test)?;
        let values = members.iter().map(|member| member.plain(&member.value().into_token_stream()));
        let test = test(&members, &patterns, values.collect(), body);
        functions.extend(
            quote!(#(#attributes)* fn #name() { #declarations ::covary::Plan::run(&#plan, #test) }),
        );
    }
    Ok(functions)
}

/// `&helper()` and `format!(..).as_str()` borrow a temporary, which a space cannot.
fn keep_temporary(source: &mut Expr) {
    let owner = match source {
        Expr::Reference(reference) => &mut *reference.expr,
        Expr::MethodCall(call) if call.method == "as_str" => &mut *call.receiver,
        _ => return,
    };
    if let Expr::Call(_) | Expr::MethodCall(_) | Expr::Macro(_) = owner {
        let boxed = quote!(::covary::__private::std::boxed::Box);
        *owner = parse_quote!((*#boxed::leak(#boxed::new(#owner))));
    }
}

/// A function as `quickcheck!` takes it. Only those have a return type.
fn quickcheck_property(
    input: ParseStream<'_>,
    attributes: &[Attribute],
) -> Result<Option<TokenStream>> {
    if !input
        .fork()
        .parse::<Signature>()
        .is_ok_and(|signature| matches!(signature.output, ReturnType::Type(..)))
    {
        return Ok(None);
    }
    let mut function: ItemFn = input.parse()?;
    for argument in &mut function.sig.inputs {
        if let FnArg::Typed(argument) = argument {
            argument.attrs.push(parse_quote!(#[arbitrary]));
        }
    }
    Ok(Some(quote!(#[::covary::quickcheck] #(#attributes)* #function)))
}

/// `[config,] [move] |(arguments)| body`
///
/// A space cannot borrow, so each argument's source stays in a local that lends its values.
fn closure(input: ParseStream<'_>) -> Result<TokenStream> {
    let mut config = None;
    if !input.peek(Token![|]) && !input.peek(Token![move]) {
        config = Some(input.parse()?);
        input.parse::<Token![,]>()?;
    }
    let capture: Option<Token![move]> = input.parse()?;
    input.parse::<Token![|]>()?;
    let (members, patterns) = arguments(input)?;
    input.parse::<Token![|]>()?;

    let (mut lenders, mut locals, mut values) = (Vec::new(), quote!(), Vec::new());
    let mut borrowers = Vec::new();
    for (index, mut member) in
        members.into_iter().map(WrittenMember::unseen_by_later_ones).enumerate()
    {
        let (lender, value) = (member.local("lender"), member.value());
        let source = lender_of(member.source.expr().expect("an argument has one"), &lender);
        locals.extend(quote!(let #lender = &#source;));
        values.push(member.plain(&quote!(#lender.take(#value))));
        member.source = ValueSource::Cover(parse_quote!(#lender.space(#index)));
        lenders.push(lender);
        borrowers.push(member);
    }
    let options = Options::default().in_a_block(config.as_ref());
    let (declarations, plan) = plan::plan(&borrowers, &mut Vec::new(), &options, &quote!())?;
    let test = test(&borrowers, &patterns, values, input.parse()?);
    Ok(quote!({
        #locals
        #declarations
        ::covary::__private::lending::lend(&[#(#lenders),*], || ::covary::Plan::run(&#plan, #capture #test))
    }))
}

fn lender_of(source: &Expr, local: &Ident) -> TokenStream {
    if let Expr::Call(call) = source
        && let (Expr::Path(function), Some(list)) = (&*call.func, call.args.first())
        && function
            .path
            .segments
            .last()
            .is_some_and(|last| last.ident == "values" && last.arguments.is_none())
        && (matches!(list, Expr::Reference(_))
            || mentions(list.to_token_stream(), &|name| name == "iter"))
    {
        // Naming the function keeps its import in use.
        return quote!({ let _ = #function([()]); ::covary::__private::lending::LentLevels::new(#list) });
    }
    declare::by_kind(source, local, "lender")
}

/// `(pattern in source, pattern: Type)`
fn arguments(input: ParseStream<'_>) -> Result<(Vec<WrittenMember>, Vec<Pat>)> {
    let content;
    syn::parenthesized!(content in input);
    let argument = |input: ParseStream<'_>| {
        let (attributes, pattern) =
            (input.call(Attribute::parse_outer)?, Pat::parse_single(input)?);
        if let Some(other) = attributes.iter().find(|attribute| !attribute.path().is_ident("cfg")) {
            return Err(Error::new_spanned(
                other,
                "expected `name in source`, with no attribute but `cfg`",
            ));
        }
        if input.parse::<Option<Token![:]>>()?.is_some() {
            let ty: Type = input.parse()?;
            let any = parse_quote!(::covary::__private::proptest::arbitrary::any::<#ty>());
            return Ok((attributes, pattern, ValueSource::Sample(any)));
        }
        input.parse::<Token![in]>()?;
        Ok((attributes, pattern, ValueSource::Either(input.parse()?)))
    };
    let parsed = content.parse_terminated(argument, Token![,])?.into_iter();
    let kept = parsed.filter(|(attributes, ..)| is_kept(attributes)).enumerate();
    Ok(kept
        .map(|(index, (_, pattern, source))| {
            (WrittenMember::of_pattern(index, &pattern, None, source), pattern)
        })
        .unzip())
}

fn take_options(attributes: &mut Vec<Attribute>, members: &[WrittenMember]) -> Result<Options> {
    let mut options = Vec::new();
    for attribute in attributes.extract_if(.., |attribute| attribute.path().is_ident("covary")) {
        options.push(attribute.meta.require_list()?.tokens.clone());
    }
    let options = Options::parse(quote!(#(#options),*), members)?;
    let Options { block_on, one_runtime, .. } = &options;
    match quote!(#block_on #one_runtime) {
        none if none.is_empty() => Ok(options),
        option => Err(Error::new_spanned(option, "for an async body, use `#[covary::test]`")),
    }
}

/// The closure that binds `patterns` to `values`, and runs `body`.
fn test(
    members: &[WrittenMember],
    patterns: &[Pat],
    values: Vec<TokenStream>,
    body: Expr,
) -> TokenStream {
    let ((arguments, taken), result, body) =
        (member::taken(members), body::case_result(), body::fallible(body, None));
    quote!(|#arguments| -> #result {
        #taken
        let (#(#patterns,)*) = (#(#values,)*);
        #body
    })
}
