//! The derive and attribute macros of covary. Use them through that crate, which documents them.
//!
//! Each parses its input, checks it, and expands to calls of covary's builder.

mod body;
mod covertest;
mod derive;
mod member;
mod options;
mod plan;
mod rule;
mod should_panic;
mod test_fn;
mod variants;

use proc_macro::TokenStream;
use quote::quote;
use syn::Error;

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
    finish(syn::parse::Parser::parse(covertest::expand, input))
}

#[expect(missing_docs, reason = "as above")]
#[proc_macro]
pub fn variants(input: TokenStream) -> TokenStream {
    finish(syn::parse::Parser::parse(variants::expand, input))
}

fn finish(expanded: syn::Result<proc_macro2::TokenStream>) -> TokenStream {
    expanded.unwrap_or_else(Error::into_compile_error).into()
}
