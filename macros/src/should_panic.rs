//! `#[should_panic]` on a test. libtest would accept any one panic, even covary's own, so the plan
//! takes it over and asks it of every case.

use proc_macro2::TokenStream;
use quote::quote;
use syn::parse::ParseStream;
use syn::{Attribute, Expr, ExprLit, Lit, Meta, MetaNameValue, Result, Token};

/// Takes it out of `attributes`, and gives the calls that tell a plan that it is a whole test.
pub(crate) fn whole_test(attributes: &mut Vec<Attribute>) -> Result<TokenStream> {
    let mut calls = quote!(.__whole_test(::core::option_env!("CARGO_MANIFEST_DIR")));
    let mut kept = Vec::new();
    for attribute in attributes.drain(..) {
        match call(&attribute.meta)? {
            Some(call) => calls.extend(call),
            None => kept.push(attribute),
        }
    }
    *attributes = kept;
    Ok(calls)
}

/// `None` if `meta` is for libtest: another attribute, or one that expects a line of covary's report.
fn call(meta: &Meta) -> Result<Option<TokenStream>> {
    let expected = match meta {
        _ if !meta.path().is_ident("should_panic") => return Ok(None),
        Meta::Path(_) => {
            return Ok(Some(quote!(.__should_panic(::core::option::Option::None))));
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
    Ok(Some(quote!(.__should_panic(::core::option::Option::Some(#expected)))))
}
