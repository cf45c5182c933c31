//! What the test attributes and `covertest!` share: from arguments and rules to a plan's run.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Attribute, Result};

use crate::member::{self, WrittenMember};
use crate::options::Options;
use crate::{declare, rule};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Framework {
    Proptest,
    Quickcheck,
}

/// The statements that declare the members, and the plan over them. Takes the rules out of
/// `attributes`.
pub(crate) fn plan(
    members: &[WrittenMember],
    attributes: &mut Vec<Attribute>,
    options: &Options,
    defaults: &TokenStream,
) -> Result<(TokenStream, TokenStream)> {
    let mut rules = TokenStream::new();
    let is_rule = |a: &mut Attribute| a.path().is_ident("require") || a.path().is_ident("example");
    for attribute in attributes.extract_if(.., is_rule) {
        rules.extend(if attribute.path().is_ident("require") {
            let constraint = rule::constraint(&attribute, members)?;
            quote!(.require(#constraint))
        } else {
            let example = rule::example(&attribute, members)?;
            quote!(.example(#example))
        });
    }
    let (declarations, plan) =
        (declare::all(members), options.plan(&member::arguments(members), defaults));
    Ok((declarations, quote!(#plan #rules)))
}
