//! `variants!`, the derive's stand-in for an enum of another crate.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Expr, Ident, Path, Result, Token, token};

use crate::derive::constructed;
use crate::member::{Member, Source};

pub(crate) fn expand(input: ParseStream<'_>) -> Result<TokenStream> {
    let (mut options, mut arms) = (Vec::new(), Vec::new());
    while !input.is_empty() {
        if input.parse::<Option<Token![..]>>()?.is_some() {
            arms.push(quote!(_ => {}));
        } else {
            let path: Path = input.parse()?;
            let label = path.segments.last().map(|last| last.ident.unraw().to_string());
            let (fields, members): (Vec<_>, Vec<_>) = payload(input)?.into_iter().unzip();
            let space = constructed(&quote!(#path), &members, &fields, &[]);
            options.push(quote!((#label, #space)));
            arms.push(quote!(#path { .. } => {}));
        }
        if !input.is_empty() {
            input.parse::<Token![,]>()?;
        }
    }
    if options.is_empty() {
        return Err(input.error("expected variants, as in `variants![Io::Buffered, Io::Mmap]`"));
    }
    // The match is never run. It makes the compiler name a variant that is missing.
    Ok(quote! {
        ::covary::__private::matched(
            ::covary::__private::alternatives(::std::vec![#(#options),*]),
            |value| match *value { #(#arms)* },
        )
    })
}

/// `{ name: space, name }`, `(space, _)`, or nothing. A field with no space takes every value.
fn payload(input: ParseStream<'_>) -> Result<Vec<(syn::Member, Member)>> {
    let content;
    let source = |space: Expr| match space {
        Expr::Infer(_) => Source::Each,
        space => Source::Cover(space),
    };
    let fields: Vec<(Option<Ident>, Source)> = if input.peek(token::Brace) {
        syn::braced!(content in input);
        let field = |input: ParseStream<'_>| {
            let name = input.parse()?;
            let space = input.parse::<Option<Token![:]>>()?.map(|_| input.parse()).transpose()?;
            Ok((name, space))
        };
        let fields = content.parse_terminated(field, Token![,])?.into_iter();
        fields.map(|(name, space)| (Some(name), space.map_or(Source::Each, source))).collect()
    } else if input.peek(token::Paren) {
        syn::parenthesized!(content in input);
        let spaces = content.parse_terminated(|input| input.parse(), Token![,])?;
        spaces.into_iter().map(|space| (None, source(space))).collect()
    } else {
        Vec::new()
    };
    let field = |(index, (name, source)): (usize, (Option<Ident>, _))| {
        let member = Member::new(index, name.as_ref(), None, source);
        (name.map_or(index.into(), syn::Member::Named), member)
    };
    Ok(fields.into_iter().enumerate().map(field).collect())
}
