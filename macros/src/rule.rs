//! `#[require(..)]` and `#[example(..)]`, which both name members.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{quote, quote_spanned};
use syn::parse::ParseStream;
use syn::spanned::Spanned;
use syn::{Attribute, Error, Expr, ExprClosure, Ident, Pat, Result, Token};

use crate::member::{self, Member};

/// A `covary::Constraint`.
pub(crate) fn constraint(attribute: &Attribute, members: &[Member]) -> Result<TokenStream> {
    let usage = "expected a closure whose parameters name what it rules on, as in \
                 `#[require(|a, b| a <= b)]`";
    let closure: ExprClosure = attribute.parse_args().map_err(|e| Error::new(e.span(), usage))?;
    if closure.inputs.is_empty() {
        return Err(Error::new_spanned(closure, usage));
    }
    // Only the unparsed tokens keep their spacing.
    let source = attribute.meta.require_list()?.tokens.to_string();
    let text = source.splitn(3, '|').last().unwrap_or_default().trim();

    let next = Ident::new("next", Span::mixed_site());
    let (mut parameters, mut bindings) = (Vec::new(), Vec::new());
    for input in &closure.inputs {
        let (pattern, ty) = match input {
            Pat::Type(typed) => (&*typed.pat, Some(&typed.ty)),
            pattern => (pattern, None),
        };
        let Pat::Ident(binding) = pattern else { return Err(Error::new_spanned(pattern, usage)) };
        let member = member::find(members, &binding.ident)?;
        if member.source.is_random() {
            let message = format!(
                "`{}` is only sampled, and constraints rule on levels; use `prop_assume!` or a \
                 discard in the body, or split it with `classes!`",
                member.name
            );
            return Err(Error::new_spanned(pattern, message));
        }
        let (own, name) = (member.marker(), &member.name);
        let marker = match ty {
            Some(ty) => quote!(::core::marker::PhantomData::<#ty>),
            None if member.source.has_classes() => {
                quote!(::core::marker::PhantomData::<::covary::Class>)
            }
            None => quote!(#own),
        };
        parameters.push(quote!(::covary::__private::RuleParameter::of(#name, #marker)));
        bindings.push(
            quote!(let #pattern = ::covary::__private::RuleParameter::take(#next(), #marker);),
        );
    }
    let body = &closure.body;
    Ok(quote! {
        ::covary::Constraint::__new(#text, ::std::vec![#(#parameters),*], move |#next| {
            #(#bindings)*
            #body
        })
    })
}

/// A `covary::Example`.
pub(crate) fn example(attribute: &Attribute, members: &[Member]) -> Result<TokenStream> {
    let entry = |input: ParseStream<'_>| -> Result<TokenStream> {
        let usage = "expected `name = value` or `name in \"label\"`";
        let first: Ident = input.parse().map_err(|error| Error::new(error.span(), usage))?;
        let member = member::find(members, &first)?;
        let mut name = member.name.clone();
        while input.peek(Token![.]) {
            name += &format!("{}{}", input.parse::<TokenTree>()?, input.parse::<TokenTree>()?);
        }
        if input.parse::<Option<Token![in]>>()?.is_some() {
            let label: Expr = input.parse()?;
            return Ok(quote!(.__label(#name, #label)));
        }
        input.parse::<Token![=]>().map_err(|error| Error::new(error.span(), usage))?;
        let (value, marker): (Expr, _) = (input.parse()?, member.marker());
        Ok(if name == member.name {
            let typed = quote_spanned!(value.span()=> ::covary::__private::typed(#marker, #value));
            quote!(.__value(#name, ::covary::__example_value!(#typed)))
        } else {
            quote!(.__value(#name, ::covary::__example_value!(#value)))
        })
    };
    attribute.parse_args_with(|input: ParseStream<'_>| {
        let mut example = quote!(::covary::Example::__new());
        loop {
            example.extend(entry(input)?);
            if input.is_empty() || (input.parse::<Token![,]>().map(|_| input.is_empty())?) {
                return Ok(example);
            }
        }
    })
}
