//! `#[require(..)]` and `#[example(..)]`, which both name members.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::spanned::Spanned;
use syn::{
    Attribute, Error, Expr, ExprClosure, Ident, Lit, Pat, PatIdent, PatLit, Result, Token, Type,
};

use crate::member::{self, WrittenMember};
use crate::names::spells;

/// A `covary::Constraint`.
pub(crate) fn constraint(attribute: &Attribute, members: &[WrittenMember]) -> Result<TokenStream> {
    let usage = "expected a closure whose parameters name what it rules on, as in \
                 `#[require(|a, b| a <= b)]`";
    let closure: ExprClosure = attribute.parse_args().map_err(|e| Error::new(e.span(), usage))?;
    if closure.inputs.is_empty() {
        return Err(Error::new_spanned(closure, usage));
    }
    // Only the unparsed tokens keep their spacing.
    let source = attribute.meta.require_list()?.tokens.to_string();
    let text = source.splitn(3, '|').last().unwrap_or_default().trim();

    let values = Ident::new("members", Span::mixed_site());
    let (mut parameters, mut bindings) = (Vec::new(), Vec::new());
    for input in &closure.inputs {
        let (pattern, ty) = match input {
            Pat::Type(typed) => (&*typed.pat, Some(&*typed.ty)),
            pattern => (pattern, None),
        };
        let Pat::Ident(binding) = pattern else { return Err(Error::new_spanned(pattern, usage)) };
        let name = binding.ident.unraw().to_string();
        let spelt = match binding.subpat.as_ref().map(|(_, spelt)| &**spelt) {
            None => name.clone(),
            Some(Pat::Lit(PatLit { lit: Lit::Str(spelt), .. })) => spelt.value(),
            Some(other) => {
                return Err(Error::new_spanned(
                    other,
                    "expected a factor's name, as in `tls @ \"native-tls\"`",
                ));
            }
        };
        let marker = marker(binding, &spelt, ty, members)?;
        let plain = PatIdent { subpat: None, ..binding.clone() };
        parameters
            .push(quote!(::covary::__private::RuleParameter::of(#name, #marker).naming(#spelt)));
        bindings.push(quote! {
            #[allow(non_snake_case)]
            let #plain = #values.next_as(#marker);
        });
    }
    let body = &closure.body;
    Ok(quote! {
        ::covary::Constraint::__new(#text, ::covary::__tokens!(#body), ::covary::__private::std::vec![#(#parameters),*], move |mut #values| {
            #(#bindings)*
            #body
        })
    })
}

/// A `PhantomData` of the type in which a rule's parameter gets what is called `name`.
fn marker(
    binding: &PatIdent,
    name: &str,
    ty: Option<&Type>,
    members: &[WrittenMember],
) -> Result<TokenStream> {
    let of = |ty: TokenStream| Ok(quote!(::core::marker::PhantomData::<#ty>));
    let refusal = |why: &str| Err(Error::new_spanned(binding, format!("`{name}` {why}")));
    let has_subsets = |member: &WrittenMember| spells(&member.source.expr(), "subsets");
    match (members.iter().find(|member| member.name == name), ty) {
        (Some(member), _) if member.source.is_random() => refusal(
            "is only sampled, and constraints rule on levels; use `prop_assume!` or a discard in \
             the body, or split it with `classes!`",
        ),
        (_, Some(ty)) => of(quote!(#ty)),
        (Some(member), None) if member.is_erased => refusal(
            "has a type that differs from row to row; rule on its generic parameters, or use \
             `prop_assume!` in the body",
        ),
        (Some(member), None) if member.source.is_list("classes") || member.source.is_labelled() => {
            of(quote!(::covary::Class))
        }
        (Some(member), None) => Ok(member.marker().into_token_stream()),
        // It lies further inside, where only the running test can look for it.
        (None, None) if binding.subpat.is_some() || members.iter().any(has_subsets) => {
            of(quote!(bool))
        }
        (None, None) => {
            member::find(members, &binding.ident).map(|member| member.marker().into_token_stream())
        }
    }
}

/// A `covary::Example`.
pub(crate) fn example(attribute: &Attribute, members: &[WrittenMember]) -> Result<TokenStream> {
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
        Ok(if name == member.name && !member.is_erased {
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
