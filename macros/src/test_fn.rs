//! `#[covary::test]` and `#[covary::quickcheck]`.

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Attribute, Error, FnArg, Ident, ItemFn, Meta, Result, ReturnType, parse_quote};

use crate::member::{Member, Source};
use crate::options::Options;
use crate::plan::{self, Framework};
use crate::{body, should_panic};

pub(crate) fn expand(
    framework: Framework,
    options: TokenStream,
    item: TokenStream,
) -> Result<TokenStream> {
    let ItemFn { mut attrs, vis, mut sig, block, .. } = syn::parse2(item)?;
    if !sig.generics.params.is_empty() {
        return Err(Error::new_spanned(&sig.generics, "a test cannot be generic"));
    }
    let members = sig.inputs.iter_mut().enumerate().map(member).collect::<Result<Vec<_>>>()?;
    if members.iter().all(|member| member.source.is_random()) {
        let message = "this test has nothing to cover; add an argument whose type derives \
                       `Cover`, or list one's levels with `#[cover(values([..]))]`";
        return Err(Error::new(sig.ident.span(), message));
    }
    let options = Options::parse(options, &members)?;
    attrs.retain(|attribute| !attribute.path().is_ident("test"));
    let runtime = take_runtime(&mut attrs);
    let whole_test = should_panic::whole_test(&mut attrs)?;
    let plan = plan::plan(&members, &mut attrs, &options, &whole_test)?;

    let name = std::mem::replace(&mut sig.ident, Ident::new("covary_body", Span::mixed_site()));
    let values = (0..members.len()).map(|i| format_ident!("value_{i}", span = Span::mixed_site()));
    let (body_name, values) = (&sig.ident, values.collect::<Vec<_>>());
    let call = quote!(#body_name(#(#values),*));
    let call = match (&sig.asyncness, &options.block_on, &runtime) {
        (None, None, None) | (Some(_), None, Some(_)) => call,
        (Some(_), Some(block_on), None) => quote!((#block_on)(#call)),
        (Some(keyword), None, None) => {
            let message = "an async test needs a runtime; add `#[tokio::test]` below this \
                           attribute, or the option `block_on = function`";
            return Err(Error::new(keyword.span(), message));
        }
        _ => {
            let message = "give one runtime, and only to an `async fn`";
            return Err(Error::new(name.span(), message));
        }
    };

    let mut body = body::traced((*block).clone());
    let (run, call) = match (framework, &sig.output) {
        (Framework::Quickcheck, output) => (quote_spanned!(output.span()=> quickcheck), call),
        (Framework::Proptest, ReturnType::Default) => {
            let result = body::case_result();
            (body, sig.output) = (body::fallible(parse_quote!(#block)), parse_quote!(-> #result));
            (quote!(run), call)
        }
        (Framework::Proptest, ReturnType::Type(_, ty)) => {
            let convert = quote_spanned!(ty.span()=> <#ty as ::covary::Returned>::into_result);
            (quote!(run), quote!(#convert(#call)))
        }
    };
    Ok(quote! {
        #[::core::prelude::v1::test]
        #(#attrs)*
        #vis fn #name() {
            #runtime
            #[allow(clippy::too_many_arguments, clippy::let_unit_value, clippy::diverging_sub_expression)]
            #sig #body

            #plan.#run(|::covary::__private::Arguments((#(#values,)*))| #call);
        }
    })
}

fn member((index, input): (usize, &mut FnArg)) -> Result<Member> {
    let FnArg::Typed(input) = input else {
        return Err(Error::new_spanned(input, "a test cannot take `self`"));
    };
    let source = Source::take(&mut input.attrs)?;
    Ok(Member::of_pattern(index, &input.pat, Some((*input.ty).clone()), source))
}

/// Takes a runtime's attribute, such as `#[tokio::test]`, in the form that wraps any function:
/// `#[tokio::main]`. Each case then gets a runtime of its own, as each test would.
fn take_runtime(attributes: &mut Vec<Attribute>) -> Option<TokenStream> {
    let is_runtime = |attribute: &Attribute| {
        let segments = &attribute.path().segments;
        segments.len() == 2 && (segments[1].ident == "test" || segments[1].ident == "main")
    };
    let attribute = attributes.remove(attributes.iter().position(is_runtime)?);
    let (runtime, kind) =
        (&attribute.path().segments[0].ident, &attribute.path().segments[1].ident);
    let options =
        if let Meta::List(list) = &attribute.meta { list.tokens.clone() } else { quote!() };
    // The two forms of tokio's differ in their default.
    let needs_flavor =
        runtime == "tokio" && kind == "test" && !options.to_string().contains("flavor");
    let flavor = needs_flavor.then(|| quote!(flavor = "current_thread",));
    Some(quote!(#[#runtime::main(#flavor #options)]))
}
