//! Runs generic code at the types and constants of a row.
//!
//! A row is known only at run time, so the code is compiled for every combination of the levels,
//! and a `match` picks one. In each arm the parameters' names are aliases of its levels.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Error, Result};

use crate::member::WrittenMember;
use crate::parameter::{Parameter, ParameterLevel};

/// The most combinations of levels, each of which is compiled.
const MOST_INSTANCES: usize = 1024;

pub(crate) fn check_count(members: &[WrittenMember]) -> Result<()> {
    let mut count = 1_usize;
    for parameter in members.iter().filter_map(WrittenMember::parameter) {
        count = count.saturating_mul(parameter.levels.len());
        if count > MOST_INSTANCES {
            let message = format!(
                "the code is compiled for each combination of types and constants, and with this \
                 one there are {count}, past the limit of {MOST_INSTANCES}; split the test, or make \
                 a constant an argument"
            );
            return Err(Error::new(parameter.name.span(), message));
        }
    }
    Ok(())
}

/// `code`, for the levels in the locals of those of `members` that are generic parameters.
pub(crate) fn dispatch<'a>(
    members: impl IntoIterator<Item = &'a WrittenMember>,
    code: &TokenStream,
) -> TokenStream {
    // Each arm's attributes, conditions and aliases.
    let mut arms = vec![[quote!(), quote!(), quote!()]];
    let mut is_generic = false;
    for member in members {
        let Some(Parameter { name, ty, levels }) = member.parameter() else { continue };
        let (value, earlier) = (member.value(), std::mem::take(&mut arms));
        is_generic = true;
        for [cfgs, conditions, aliases] in earlier {
            arms.extend(levels.iter().map(|level @ ParameterLevel { attributes, source }| {
                let label = level.label();
                let (condition, alias) = match ty {
                    Some(ty) => (
                        quote!(#value == ::core::convert::identity::<#ty>(#source)),
                        quote!(const #name: #ty = #source;),
                    ),
                    None => (quote!(#value.label() == #label), quote!(type #name = #source;)),
                };
                [
                    quote!(#cfgs #(#attributes)*),
                    quote!(#conditions #condition &&),
                    quote!(#aliases #[allow(warnings)] #alias),
                ]
            }));
        }
    }
    if !is_generic {
        return code.clone();
    }
    let arms = arms.iter().map(
        |[cfgs, conditions, aliases]| quote!(#cfgs () if #conditions true => { #aliases #code }),
    );
    quote!(match () {
        #(#arms)*
        () => ::core::unreachable!("each level has its arm"),
    })
}
