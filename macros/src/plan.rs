//! What the test attributes and `covertest!` share: from arguments and rules to a plan's run.

use proc_macro2::TokenStream;
use quote::quote;
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, Expr, Item, Result, parse_quote};

use crate::member::{self, Member};
use crate::options::Options;
use crate::rule;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Framework {
    Proptest,
    Quickcheck,
}

/// Declares the members, and gives the plan over them. Takes the rules out of `attributes`.
pub(crate) fn plan(
    members: &[Member],
    attributes: &mut Vec<Attribute>,
    options: &Options,
    defaults: &TokenStream,
) -> Result<TokenStream> {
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
    let declarations = members.iter().map(Member::declare);
    let space =
        member::record(members, |values| quote!(::covary::__private::Arguments((#(#values,)*))));
    let plan = options.plan(&space, defaults);
    Ok(quote!({ #(#declarations)* #plan #rules }))
}

/// The type that [`fallible`] bodies return.
pub(crate) fn case_result() -> TokenStream {
    quote!(::covary::__private::proptest::test_runner::TestCaseResult)
}

/// A body of type `()` as one that `prop_assert!` and `?` can return from.
pub(crate) fn fallible(mut body: Expr) -> TokenStream {
    BareReturns.visit_expr_mut(&mut body);
    quote!({
        let () = #body;
        #[allow(unreachable_code)]
        ::core::result::Result::Ok(())
    })
}

/// Makes the body's own `return;` a pass.
struct BareReturns;

impl VisitMut for BareReturns {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Return(exit) if exit.expr.is_none() => {
                exit.expr = Some(parse_quote!(::core::result::Result::Ok(())));
            }
            Expr::Closure(_) | Expr::Async(_) => {}
            _ => visit_mut::visit_expr_mut(self, expr),
        }
    }

    fn visit_item_mut(&mut self, _: &mut Item) {}
}
