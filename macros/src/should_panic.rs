//! `#[should_panic]` on a test. libtest would accept any one panic, even covary's own, so the plan
//! takes it over and asks it of every case.

use proc_macro2::TokenStream;
use quote::quote;
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, ExprLit, Lit, Meta, MetaNameValue, Result, Token, parse_quote};

/// Takes it out of `attributes`, and gives the calls that tell a plan that it is a whole test.
pub(crate) fn whole_test(attributes: &mut Vec<Attribute>) -> Result<TokenStream> {
    let mut calls = quote!(.__whole_test(::core::option_env!("CARGO_MANIFEST_DIR")));
    let mut kept = Vec::new();
    for attribute in attributes.drain(..) {
        // The compiler leaves `cfg_attr` as it is inside `covertest!`.
        if attribute.path().is_ident("cfg_attr") {
            let metas = attribute.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated);
            let mut metas = metas.into_iter().flatten();
            let Some(condition) = metas.next() else {
                kept.push(attribute);
                continue;
            };
            for meta in metas {
                match call(&meta, &quote!(::core::cfg!(#condition)))? {
                    Some(call) => calls.extend(call),
                    None => kept.push(parse_quote!(#[cfg_attr(#condition, #meta)])),
                }
            }
        } else if let Some(call) = call(&attribute.meta, &quote!(true))? {
            calls.extend(call);
        } else {
            kept.push(attribute);
        }
    }
    *attributes = kept;
    Ok(calls)
}

/// `None` if `meta` is for libtest: another attribute, or one that expects a line of covary's report.
fn call(meta: &Meta, is_on: &TokenStream) -> Result<Option<TokenStream>> {
    let expected = match meta {
        _ if !meta.path().is_ident("should_panic") => return Ok(None),
        Meta::Path(_) => {
            return Ok(Some(quote!(.__should_panic(#is_on, ::core::option::Option::None))));
        }
        Meta::NameValue(pair) => pair.value.clone(),
        Meta::List(list) => list.parse_args_with(|input: ParseStream<'_>| {
            let pair: MetaNameValue = input.parse()?;
            input.parse::<Option<Token![,]>>().map(|_| pair.value)
        })?,
    };
    if let Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) = &expected
        && (text.value().contains("minimal case: ") || text.value().starts_with("cause: "))
    {
        return Ok(None);
    }
    Ok(Some(quote!(.__should_panic(#is_on, ::core::option::Option::Some(#expected)))))
}
