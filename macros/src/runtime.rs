//! How an `async fn` gets its runtime.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Attribute, Error, Expr, Meta, Result, Signature};

use crate::options::Options;

/// Crates whose `test` has no `main` beside it, which could wrap the body alone.
const ONLY_FOR_TESTS: [&str; 5] = ["futures_test", "loom", "madsim", "sqlx", "test_log"];

pub(crate) enum Runtime {
    /// The function is not async. An attribute such as `#[test_log::test]` may make it a test.
    None(Option<Attribute>),
    /// This attribute wraps the body, so each case gets a runtime of its own, as each test would.
    AroundEachCase(TokenStream),
    /// This function runs the future of each case.
    BlockOn(TokenStream),
    /// This attribute makes the test async, and it awaits its plan.
    AroundTheTest(Attribute),
    /// This function runs the future of the whole plan.
    BlockOnce(Expr),
}

impl Runtime {
    /// Takes a runtime's attribute, such as `#[tokio::test]`, out of `attributes`.
    pub(crate) fn take(
        attributes: &mut Vec<Attribute>,
        signature: &Signature,
        options: &Options,
    ) -> Result<Self> {
        let is_runtime = |attribute: &Attribute| {
            let segments = &attribute.path().segments;
            segments.len() == 2 && (segments[1].ident == "test" || segments[1].ident == "main")
        };
        let attribute = attributes.iter().position(is_runtime).map(|at| attributes.remove(at));
        let is_shared = options.one_runtime.is_some();
        match (&signature.asyncness, &options.block_on, attribute) {
            (None, None, attribute) if !is_shared => Ok(Self::None(attribute)),
            (Some(_), None, Some(attribute)) if is_shared => Ok(Self::AroundTheTest(attribute)),
            (Some(_), None, Some(attribute)) => for_each_case(&attribute),
            (Some(_), Some(block_on), None) if is_shared => Ok(Self::BlockOnce(block_on.clone())),
            (Some(_), Some(block_on), None) => Ok(Self::BlockOn(quote!((#block_on)))),
            (Some(keyword), None, None) => {
                let message = "an async test needs a runtime; add `#[tokio::test]` below this \
                               attribute, or the option `block_on = function`";
                Err(Error::new(keyword.span(), message))
            }
            _ => Err(Error::new(
                signature.ident.span(),
                "give one runtime, and only to an `async fn`",
            )),
        }
    }
}

/// The user's function may drop the future or catch its panic, and neither must pass for a success.
pub(crate) fn block_once(block_on: &Expr, run: &TokenStream) -> TokenStream {
    quote!({
        let has_ended = ::core::cell::Cell::new(false);
        let _ = (#block_on)(async {
            #run.await;
            has_ended.set(true);
        });
        ::core::assert!(has_ended.get(), "`block_on` returned before the test had passed");
    })
}

fn for_each_case(attribute: &Attribute) -> Result<Runtime> {
    let segments = &attribute.path().segments;
    let (runtime, kind) = (&segments[0].ident, &segments[1].ident);
    if ONLY_FOR_TESTS.iter().any(|name| runtime == name) {
        let message = format!(
            "`#[{runtime}::{kind}]` cannot start a runtime for each case; share one by the option \
             `one_runtime`, or replace this attribute by the option `block_on = function`"
        );
        return Err(Error::new_spanned(attribute, message));
    }
    // Its `main` takes only a function of that name.
    if runtime == "async_std" {
        return Ok(Runtime::BlockOn(quote!(#runtime::task::block_on)));
    }
    let options =
        if let Meta::List(list) = &attribute.meta { list.tokens.clone() } else { quote!() };
    // The two forms of tokio's differ in their default.
    let needs_flavor =
        runtime == "tokio" && kind == "test" && !options.to_string().contains("flavor");
    let flavor = needs_flavor.then(|| quote!(flavor = "current_thread",));
    Ok(Runtime::AroundEachCase(quote_spanned!(kind.span()=> #[#runtime::main(#flavor #options)])))
}
