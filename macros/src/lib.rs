//! The derive and attribute macros of covary. Use them through that crate, which documents them.
//!
//! Each parses its input, checks it, and expands to calls of covary's builder.

mod body;
mod conditions;
mod covertest;
mod declare;
mod derive;
mod instances;
mod manual;
mod member;
mod moved;
mod names;
mod options;
mod parameter;
mod plan;
mod rule;
mod runtime;
mod should_panic;
mod signature;
mod test_fn;
mod types;
mod variants;

use proc_macro::TokenStream;
use proc_macro2::Delimiter;
use quote::quote;
use syn::Error;
use syn::parse::Parser;

use conditions::Versions;
use plan::Framework;

#[expect(missing_docs, reason = "rustdoc would append these to covary's own")]
#[proc_macro_derive(Cover, attributes(cover, sample, arbitrary, require))]
pub fn derive_cover(input: TokenStream) -> TokenStream {
    derive::expand(&syn::parse_macro_input!(input)).into()
}

#[expect(missing_docs, reason = "as above")]
#[proc_macro_attribute]
pub fn test(options: TokenStream, item: TokenStream) -> TokenStream {
    finish(test_fn::expand(Framework::Proptest, options.into(), item.into()))
}

#[expect(missing_docs, reason = "as above")]
#[proc_macro_attribute]
pub fn quickcheck(options: TokenStream, item: TokenStream) -> TokenStream {
    finish(test_fn::expand(Framework::Quickcheck, options.into(), item.into()))
}

// The other macros consume `#[require]`, so the compiler gets here only if it is misplaced.
#[expect(missing_docs, reason = "as above")]
#[proc_macro_attribute]
pub fn require(_: TokenStream, item: TokenStream) -> TokenStream {
    let message = "`#[require]` goes below `#[covary::test]`, `#[covary::quickcheck]` or \
                   `#[derive(Cover)]`; move it there";
    let error = Error::new(proc_macro2::Span::call_site(), message).into_compile_error();
    let item = proc_macro2::TokenStream::from(item);
    quote!(#error #item).into()
}

#[expect(missing_docs, reason = "as above")]
#[proc_macro]
pub fn covertest(input: TokenStream) -> TokenStream {
    finish(covertest::expand(input.into()))
}

#[expect(missing_docs, reason = "as above")]
#[proc_macro]
pub fn variants(input: TokenStream) -> TokenStream {
    expression(
        quote!(variants),
        variants::expand,
        input,
        &[Delimiter::Parenthesis, Delimiter::Brace],
    )
}

#[expect(missing_docs, reason = "as above")]
#[proc_macro]
pub fn types(input: TokenStream) -> TokenStream {
    expression(quote!(types), types::expand, input, &[])
}

#[doc(hidden)]
#[proc_macro]
pub fn __manual_page(input: TokenStream) -> TokenStream {
    finish(manual::expand(input.into()))
}

/// Expands the macro `name`, once the conditions inside `delimiters` are settled.
fn expression(
    name: proc_macro2::TokenStream,
    expand: impl Parser<Output = proc_macro2::TokenStream>,
    input: TokenStream,
    delimiters: &[Delimiter],
) -> TokenStream {
    match Versions::of(&input.clone().into(), delimiters) {
        Some(versions) => versions.into_expression(|input| quote!(::covary::#name![#input])).into(),
        None => finish(expand.parse(input)),
    }
}

fn finish(expanded: syn::Result<proc_macro2::TokenStream>) -> TokenStream {
    expanded.unwrap_or_else(Error::into_compile_error).into()
}
