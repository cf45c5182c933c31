//! `#[covary::test]` and `#[covary::quickcheck]`.

use proc_macro2::{Delimiter, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Attribute, Block, Error, ItemFn, Result, ReturnType, Signature, parse_quote};

use crate::conditions::Versions;
use crate::member::{Preference, ValueSource};
use crate::names::spells;
use crate::options::Options;
use crate::plan::{self, Framework};
use crate::runtime::{self, Runtime};
use crate::signature::{Inputs, take_inputs};
use crate::{body, instances, member, moved, should_panic};

pub(crate) fn expand(
    framework: Framework,
    options: TokenStream,
    item: TokenStream,
) -> Result<TokenStream> {
    let mut item: ItemFn = syn::parse2(item)?;
    let ItemFn { mut attrs, vis, mut sig, mut block, .. } = item.clone();
    if let Some(versions) = Versions::of(&sig.to_token_stream(), &[Delimiter::Parenthesis]) {
        let ours = if framework == Framework::Proptest { quote!(test) } else { quote!(quickcheck) };
        return Ok(versions
            .into_items(|sig| quote!(#[::covary::#ours(#options)] #(#attrs)* #vis #sig #block)));
    }
    block.stmts.splice(..0, moved::translate(&mut attrs, &mut sig)?);
    let Inputs { mut members, call } = take_inputs(&mut sig)?;
    let (written, options) = (options.clone(), Options::parse(options, &members)?);
    let mut has_bare_types = false;
    for member in &mut members {
        if let ValueSource::Each(preference) = &mut member.source {
            has_bare_types = true;
            *preference = match framework {
                Framework::Quickcheck => Preference::QuickcheckFirst,
                Framework::Proptest if options.runs_only_seeds => Preference::ProptestAlone,
                Framework::Proptest => Preference::Usual,
            };
        }
    }
    let whole_test = should_panic::whole_test(&mut attrs)?;
    // A seed means nothing to a type's classes, so it gets a test with the strategies that it had.
    // A `should_panic` that is still here waits for one failure, which no seed need give.
    let is_plain = sig.generics.params.is_empty()
        && !attrs.iter().any(|attribute| {
            ["require", "example", "should_panic"]
                .iter()
                .any(|name| attribute.path().is_ident(name))
        });
    let has_seeds = has_bare_types
        && is_plain
        && framework == Framework::Proptest
        && !options.runs_only_seeds
        && moved::has_saved_seeds();
    item.sig.ident = format_ident!("{}_on_saved_seeds", sig.ident);
    let comma = (!written.is_empty() && !written.to_string().ends_with(',')).then(|| quote!(,));
    let of_seeds = has_seeds.then(|| quote!(#[::covary::test(#written #comma __only_seeds)] #item));
    let is_wrapped = take_test_attribute(&mut attrs);
    if let Some(option) = options.one_runtime.as_ref().filter(|_| is_wrapped) {
        let message = "for `one_runtime`, write `#[covary::test]` above the runtime's attribute";
        return Err(Error::new(option.span(), message));
    }
    let runtime = Runtime::take(&mut attrs, &sig, &options)?;
    let (declarations, plan) = plan::plan(&members, &mut attrs, &options, &whole_test)?;

    let (name, returned) = (sig.ident.clone(), sig.output.span());
    let body = body_of(&mut sig, *block, framework, is_wrapped)?;
    let call = match &runtime {
        Runtime::None(_) | Runtime::AroundEachCase(_) => call,
        Runtime::BlockOn(block_on) => quote!(#block_on(#call)),
        Runtime::AroundTheTest(_) | Runtime::BlockOnce(_) => quote!(#call.await),
    };
    let call = instances::dispatch(&members, &call);
    let call = match (framework, &sig.output) {
        (Framework::Proptest, ReturnType::Type(_, ty)) => {
            quote_spanned!(ty.span()=> <#ty as ::covary::Returned>::into_result(#call))
        }
        _ => call,
    };
    let (pattern, taken) = member::taken(&members);
    let call = quote!({ #taken #call });
    let run = match (framework, &options.one_runtime) {
        (Framework::Proptest, None) => quote!(#plan.run(|#pattern| #call)),
        (Framework::Quickcheck, None) => {
            quote_spanned!(returned=> #plan.quickcheck(|#pattern| #call))
        }
        // The compiler names the missing feature for a path, but not for a method.
        (Framework::Proptest, Some(option)) => {
            let run = quote_spanned!(option.span()=> ::covary::__private::one_runtime::run);
            quote!(#run(&#plan, async |#pattern| #call))
        }
        (Framework::Quickcheck, Some(option)) => {
            return Err(Error::new(option.span(), "for `one_runtime`, use `#[covary::test]`"));
        }
    };

    let plain_test = quote!(#[::core::prelude::v1::test]);
    let (test, asyncness, around_body, run) = match runtime {
        Runtime::None(Some(attribute)) => (quote!(#attribute), None, None, run),
        Runtime::None(None) | Runtime::BlockOn(_) => (plain_test, None, None, run),
        Runtime::AroundEachCase(attribute) => (plain_test, None, Some(attribute), run),
        Runtime::AroundTheTest(attribute) => {
            (quote!(#attribute), sig.asyncness, None, quote!(#run.await))
        }
        Runtime::BlockOnce(block_on) => {
            (plain_test, None, None, runtime::block_once(&block_on, &run))
        }
    };
    // The body's function has the test's name too, since snapshots and logs are named after it.
    Ok(quote! {
        #of_seeds
        #test
        #(#attrs)*
        #vis #asyncness fn #name() {
            #around_body
            #[allow(clippy::too_many_arguments, clippy::let_unit_value, clippy::diverging_sub_expression)]
            #[allow(clippy::extra_unused_type_parameters)]
            #sig #body

            #declarations
            #run;
        }
    })
}

/// Tells whether it was another macro's, such as `#[tokio::test]` above ours, which has then
/// wrapped the body already.
fn take_test_attribute(attributes: &mut Vec<Attribute>) -> bool {
    let segments = |attribute: &Attribute| attribute.path().segments.len();
    let is_test = |attribute: &mut Attribute| {
        segments(attribute) != 2
            && attribute.path().segments.last().is_some_and(|last| last.ident == "test")
    };
    attributes.extract_if(.., is_test).filter(|attribute| segments(attribute) > 2).count() > 0
}

/// The body of the inner function. If that must return proptest's result, `signature` then says so.
fn body_of(
    signature: &mut Signature,
    block: Block,
    framework: Framework,
    is_wrapped: bool,
) -> Result<TokenStream> {
    let declared = match &signature.output {
        ReturnType::Type(_, ty) => Some((**ty).clone()),
        ReturnType::Default => None,
    };
    let keeps_its_type = match &declared {
        _ if framework == Framework::Quickcheck => true,
        Some(ty) => spells(ty, "TestCase") || !body::returns_by_proptest(&block),
        None => is_wrapped,
    };
    if is_wrapped && declared.is_none() && spells(&block, "prop_ass") {
        let message = "to use `prop_assert!` or `prop_assume!`, write `#[covary::test]` above the runtime's attribute";
        return Err(Error::new(signature.ident.span(), message));
    }
    if keeps_its_type {
        return Ok(body::traced(block));
    }
    let result = body::case_result();
    signature.output = parse_quote!(-> #result);
    Ok(body::fallible(parse_quote!(#block), declared.as_ref()))
}
