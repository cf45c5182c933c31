//! Gives each member's space a local, in terms of the members before it.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, Ident, parse_quote_spanned};

use crate::instances;
use crate::member::{self, Preference, ValueSource, WrittenMember};
use crate::names::{free_variables, mentions};

/// Declares the [space](WrittenMember::space) and the [marker](WrittenMember::marker) of each.
pub(crate) fn all(members: &[WrittenMember]) -> TokenStream {
    let declare = |(index, member): (usize, &WrittenMember)| {
        let space = match &parents(member, &members[..index])[..] {
            [] => own_space(member),
            parents => dependent(member, parents),
        };
        let (local, marker) = (member.space(), member.marker());
        quote! {
            let #local = #space;
            let #marker = ::covary::__private::marker(&#local);
        }
    };
    members.iter().enumerate().map(declare).collect()
}

/// The earlier members that its space is made from, with their places.
fn parents<'a>(
    member: &WrittenMember,
    earlier: &'a [WrittenMember],
) -> Vec<(usize, &'a WrittenMember)> {
    if member.parameter().is_some() {
        return Vec::new();
    }
    let expr = member.source.expr();
    let (variables, ty) = (expr.map(free_variables).unwrap_or_default(), &member.ty);
    // Generic parameters come first, and the types of the later parents may name them too.
    let (mut parents, mut code) = (Vec::new(), quote!(#ty #expr));
    for (place, candidate) in earlier.iter().enumerate().rev() {
        match candidate.parameter() {
            Some(parameter) if mentions(code.clone(), &|name| *name == parameter.name) => {
                code.extend(parameter.sources());
            }
            None if candidate.binding.is_some() && variables.contains(&candidate.name) => {
                candidate.ty.to_tokens(&mut code);
            }
            _ => continue,
        }
        parents.insert(0, (place, candidate));
    }
    parents
}

fn dependent(member: &WrittenMember, parents: &[(usize, &WrittenMember)]) -> TokenStream {
    let places = parents.iter().map(|(place, WrittenMember { name, .. })| quote!((#place, #name)));
    let (parents, mut bindings) = (parents.iter().map(|&(_, parent)| parent), quote!());
    for parent in parents.clone().filter(|parent| parent.parameter().is_none()) {
        let (binding, plain) = (&parent.binding, parent.plain(&parent.value().into_token_stream()));
        bindings.extend(quote!(let #binding = #plain;));
    }
    let intent = match member.source {
        ValueSource::Sample(_) | ValueSource::Arbitrary(_) => quote!(Sample),
        ValueSource::Either(_) => quote!(Either),
        ValueSource::Each(_) | ValueSource::Cover(_) | ValueSource::Generic(_) => quote!(Cover),
    };
    let (source, space) = (member.source.expr(), own_space(member));
    let space = instances::dispatch(parents.clone(), &quote!({ #bindings #space }));
    let (parameter, taken) = member::taken(parents);
    let held =
        if member.is_erased { quote!(::covary::__private::Erased) } else { member.held_type() };
    quote! {
        ::covary::__private::dependent::<#held>(
            ::covary::__tokens!(#source),
            &[#(#places),*],
            ::covary::__private::Intent::#intent,
            move |#parameter| { #taken #space },
        )
    }
}

fn own_space(member: &WrittenMember) -> TokenStream {
    let (ty, local) = (member.held_type(), Ident::new("space", Span::mixed_site()));
    let space = match &member.source {
        ValueSource::Each(_) if member.ty.is_none() => quote!(::covary::each()),
        ValueSource::Each(preference) => of_type(&ty, *preference),
        ValueSource::Cover(expr) => {
            let mut typed = expr.clone();
            if member.source.is_labelled() {
                give_type(&mut typed, &ty);
            }
            quote_spanned!(expr.span()=> ::covary::__private::space(#typed))
        }
        ValueSource::Sample(expr) => {
            quote_spanned!(expr.span()=> ::covary::sample(::covary::__strategy!(#expr)))
        }
        ValueSource::Arbitrary(span) => quote_spanned!(*span=> ::covary::arbitrary::<#ty>()),
        ValueSource::Either(expr) => by_kind(expr, &local, "space"),
        ValueSource::Generic(parameter) => parameter.space(),
    };
    let result =
        if member.is_erased { quote!(::covary::__private::erased(#local)) } else { quote!(#local) };
    quote!({
        let #local: ::covary::BoxedSpace<#ty> = #space;
        #result
    })
}

fn of_type(ty: &TokenStream, preference: Preference) -> TokenStream {
    let traits = match preference {
        Preference::Usual => quote!(usual::*),
        Preference::QuickcheckFirst => quote!(*),
        Preference::ProptestAlone => quote!({ByProptest as _, ByNothing as _}),
    };
    let of_type = quote!(::covary::__private::of_type);
    let space = quote_spanned!(ty.span()=> (&&&&#of_type::OfType::<#ty>(::core::marker::PhantomData)).covary_source().space::<#ty>());
    quote!({
        #[allow(unused_imports)]
        use #of_type::#traits;
        #[allow(clippy::needless_borrow)]
        let space = #space;
        space
    })
}

/// Converts `source` with the `method` of its kind, which is a space or a strategy.
pub(crate) fn by_kind(source: &Expr, local: &Ident, method: &str) -> TokenStream {
    let method = Ident::new(method, source.span());
    let converted = quote_spanned!(source.span()=> (&::covary::__private::Undecided(&#local)).covary_kind().#method(#local));
    quote!({
        use ::covary::__private::{SpaceKind as _, StrategyKind as _};
        let #local = #source;
        // Clippy takes our borrow for the user's own where their source starts with one.
        #[allow(clippy::needless_borrow)]
        let #local = #converted;
        #local
    })
}

/// Tells a `labelled!` the type to which its levels are coerced, also before `.weights(..)`.
fn give_type(expr: &mut Expr, ty: &TokenStream) {
    match expr {
        Expr::MethodCall(call) => give_type(&mut call.receiver, ty),
        _ => {
            *expr = parse_quote_spanned! {expr.span()=>
                ::core::convert::identity::<::covary::BoxedSpace<#ty>>(#expr)
            };
        }
    }
}
