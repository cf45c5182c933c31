//! A test function's generic parameters and arguments, as members.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{
    Attribute, Error, FnArg, GenericParam, Ident, Lifetime, PatType, Result, Signature, Type,
    parse_quote, parse_quote_spanned, spanned::Spanned,
};

use crate::conditions::is_kept;
use crate::instances;
use crate::member::{ValueSource, WrittenMember};
use crate::names::mentions;
use crate::parameter::Parameter;

/// rstest's attributes, and what to write for each.
const OF_RSTEST: [(&str, &str); 3] = [
    ("values", "`#[cover(values([..]))]`"),
    (
        "case",
        "`#[cover(values([..]))]` here, and `#[example(name = value)]` for a row that must run",
    ),
    ("files", "`#[cover(values(paths))]`"),
];

pub(crate) struct Inputs {
    /// The generic parameters come first.
    pub(crate) members: Vec<WrittenMember>,
    /// A call of the function with the members' [values](WrittenMember::value), for a
    /// [dispatch](instances::dispatch).
    pub(crate) call: TokenStream,
}

/// Takes covary's attributes out of `signature`, and what a `cfg` has turned off.
pub(crate) fn take_inputs(signature: &mut Signature) -> Result<Inputs> {
    let Signature { ident, generics, inputs, .. } = signature;
    generics.params = (std::mem::take(&mut generics.params).into_iter())
        .filter(|parameter| match parameter {
            GenericParam::Lifetime(lifetime) => is_kept(&lifetime.attrs),
            GenericParam::Type(typed) => is_kept(&typed.attrs),
            GenericParam::Const(constant) => is_kept(&constant.attrs),
        })
        .collect();
    *inputs = (std::mem::take(inputs).into_iter())
        .filter(|input| !matches!(input, FnArg::Typed(input) if !is_kept(&input.attrs)))
        .collect();

    let (mut members, mut parameters, mut arguments) = (Vec::new(), Vec::new(), Vec::new());
    let lifetimes: Vec<_> =
        generics.lifetimes().map(|declared| declared.lifetime.clone()).collect();
    for parameter in &mut generics.params {
        let Some(parameter) = Parameter::take(parameter)? else { continue };
        let name = parameter.name.clone();
        members.push(WrittenMember::new(
            members.len(),
            Some(&name),
            None,
            ValueSource::Generic(parameter),
        ));
        parameters.push(name);
    }
    instances::check_count(&members)?;
    for input in inputs {
        let FnArg::Typed(input) = input else {
            return Err(Error::new_spanned(input, "a test cannot take `self`"));
        };
        let (member, argument) = argument(members.len(), input, &parameters, &lifetimes)?;
        members.push(member);
        arguments.push(argument);
    }
    let parameters = (!parameters.is_empty()).then(|| quote!(::<#(#parameters),*>));
    Ok(Inputs { members, call: quote!(#ident #parameters (#(#arguments),*)) })
}

fn argument(
    index: usize,
    input: &mut PatType,
    parameters: &[Ident],
    lifetimes: &[Lifetime],
) -> Result<(WrittenMember, TokenStream)> {
    refuse_rstest(&input.attrs)?;
    let source = ValueSource::take(&mut input.attrs)?;
    source.refuse_paths(&input.ty)?;
    let (mut ty, borrow) = owner(&input.ty, &source).unwrap_or(((*input.ty).clone(), quote!()));
    Outside { lifetimes }.visit_type_mut(&mut ty);
    let is_erased = mentions(ty.to_token_stream(), &|name| parameters.contains(name));
    let mut member = WrittenMember::of_pattern(index, &input.pat, Some(ty), source);
    member.is_erased = is_erased;
    let value = member.plain(&member.value().into_token_stream());
    // The block moves the value, whose local is not `mut`.
    Ok((member, if borrow.is_empty() { value } else { quote!(#borrow { #value }) }))
}

fn refuse_rstest(attributes: &[Attribute]) -> Result<()> {
    for attribute in attributes {
        if let Some((name, ours)) =
            OF_RSTEST.iter().find(|(name, _)| attribute.path().is_ident(name))
        {
            return Err(Error::new_spanned(
                attribute,
                format!("`#[{name}]` is rstest's; write {ours}"),
            ));
        }
    }
    Ok(())
}

/// For a reference to a value that is drawn: the type that is, and the operator that borrows it.
fn owner(ty: &Type, source: &ValueSource) -> Option<(Type, TokenStream)> {
    let Type::Reference(reference) = ty else { return None };
    let owner = match (&*reference.elem, source) {
        _ if reference.lifetime.as_ref().is_some_and(|lifetime| lifetime.ident == "static") => {
            return None;
        }
        // The strategy may give the owner, or a reference that lasts.
        (Type::Slice(_), ValueSource::Sample(_)) => parse_quote!(_),
        (Type::Path(path), ValueSource::Sample(_)) if path.path.is_ident("str") => parse_quote!(_),
        (_, ValueSource::Sample(_) | ValueSource::Cover(_)) => return None,
        (Type::Slice(slice), _) => {
            let element = &slice.elem;
            parse_quote_spanned!(ty.span()=> ::covary::__private::std::vec::Vec<#element>)
        }
        (Type::Path(path), _) if path.path.is_ident("str") => {
            parse_quote!(::covary::__private::std::string::String)
        }
        (other, _) => other.clone(),
    };
    let mutability = reference.mutability;
    Some((owner, quote!(&#mutability)))
}

/// Spells an argument's type for use outside of its function.
struct Outside<'a> {
    lifetimes: &'a [Lifetime],
}

impl VisitMut for Outside<'_> {
    fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
        if self.lifetimes.contains(lifetime) {
            *lifetime = Lifetime::new("'static", lifetime.span());
        }
    }

    fn visit_type_mut(&mut self, ty: &mut Type) {
        match ty {
            Type::ImplTrait(_) => *ty = parse_quote!(_),
            _ => visit_mut::visit_type_mut(self, ty),
        }
    }
}
