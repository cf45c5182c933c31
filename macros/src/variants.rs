//! `variants!`, the derive's stand-in for an enum of another crate.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Attribute, Expr, Ident, Path, Result, Token, token};

use crate::conditions::is_kept;
use crate::derive::constructed;
use crate::member::{Preference, ValueSource, WrittenMember};

pub(crate) fn expand(input: ParseStream<'_>) -> Result<TokenStream> {
    let (mut options, mut arms) = (Vec::new(), Vec::new());
    while !input.is_empty() {
        let attributes = input.call(Attribute::parse_outer)?;
        if input.parse::<Option<Token![..]>>()?.is_some() {
            arms.push(quote!(#(#attributes)* _ => {}));
        } else {
            let path: Path = input.parse()?;
            let label = path.segments.last().map(|last| last.ident.unraw().to_string());
            let (fields, members): (Vec<_>, Vec<_>) = payload(input)?.into_iter().unzip();
            let space = constructed(&quote!(#path), &members, &fields, &[]);
            options.push(quote!(#(#attributes)* (#label, #space)));
            arms.push(quote!(#(#attributes)* #path { .. } => {}));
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
            ::covary::__private::alternatives(::covary::__private::std::vec![#(#options),*]),
            |value| match *value { #(#arms)* },
        )
    })
}

/// `{ name: space, name }`, `(space, _)`, or nothing. A field with no space takes every value.
fn payload(input: ParseStream<'_>) -> Result<Vec<(syn::Member, WrittenMember)>> {
    let content;
    let fields: Vec<(Vec<Attribute>, Option<Ident>, ValueSource)> = if input.peek(token::Brace) {
        syn::braced!(content in input);
        let field = |input: ParseStream<'_>| {
            let (attributes, name) = (input.call(Attribute::parse_outer)?, input.parse()?);
            let space = input.parse::<Option<Token![:]>>()?.map(|_| input.parse()).transpose()?;
            Ok((attributes, Some(name), space.map_or(ValueSource::Each(Preference::Usual), source)))
        };
        content.parse_terminated(field, Token![,])?.into_iter().collect()
    } else if input.peek(token::Paren) {
        syn::parenthesized!(content in input);
        let field = |input: ParseStream<'_>| {
            Ok((input.call(Attribute::parse_outer)?, None, source(input.parse()?)))
        };
        content.parse_terminated(field, Token![,])?.into_iter().collect()
    } else {
        Vec::new()
    };
    let field = |(index, (_, name, source)): (usize, (_, Option<Ident>, _))| {
        let member = WrittenMember::new(index, name.as_ref(), None, source).unseen_by_later_ones();
        (name.map_or(index.into(), syn::Member::Named), member)
    };
    Ok(fields
        .into_iter()
        .filter(|(attributes, ..)| is_kept(attributes))
        .enumerate()
        .map(field)
        .collect())
}

fn source(space: Expr) -> ValueSource {
    match space {
        Expr::Infer(_) => ValueSource::Each(Preference::Usual),
        space => ValueSource::Cover(space),
    }
}
