//! The attributes and options of `#[proptest]` (test-strategy) and `#[property_test]`, so that a
//! test moves over by its first word.

use proc_macro2::{Group, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::{
    Attribute, Error, Expr, ExprAssign, FnArg, Ident, Meta, Pat, Result, Signature, Stmt, Token,
    Type, parse_quote,
};

/// The fields of proptest's `Config` that are no option of covary's.
#[rustfmt::skip]
pub(crate) const CONFIG_FIELDS: [&str; 12] = [
    "failure_persistence", "max_default_size_range", "max_flat_map_regens", "max_global_rejects",
    "max_local_rejects", "max_shrink_iters", "max_shrink_time", "result_cache", "rng_algorithm",
    "rng_seed", "source_file", "verbose",
];

/// Turns those of each argument into one `#[sample]`. Gives the statements that the function's own
/// filters become.
pub(crate) fn translate(
    attributes: &mut Vec<Attribute>,
    signature: &mut Signature,
) -> Result<Vec<Stmt>> {
    put_in_order(signature);
    let mut by_reference = Vec::new();
    for input in &mut signature.inputs {
        let FnArg::Typed(input) = input else { continue };
        let name = if let Pat::Ident(binding) = &*input.pat {
            binding.ident.to_string()
        } else {
            String::new()
        };
        by_reference
            .extend((!take(&mut input.attrs, &["by_ref"]).is_empty()).then(|| name.clone()));
        let marks = take(&mut input.attrs, &["strategy", "any", "map", "filter"]);
        if !marks.is_empty() {
            let strategy = MovedArgument { name, ty: &input.ty, by_reference: &by_reference }
                .strategy(&marks)?;
            input.attrs.push(parse_quote!(#[sample(#strategy)]));
        }
    }
    let assumed = |filter: &Attribute| {
        let (_, condition) = labelled(&filter.meta.require_list()?.tokens);
        let condition = with_names(condition, &by_reference, &mut Vec::new());
        Ok(parse_quote!(::covary::__private::proptest::prop_assume!(#condition);))
    };
    take(attributes, &["filter"]).iter().map(assumed).collect()
}

/// `#name` may be a later argument, which then has to be drawn first.
fn put_in_order(signature: &mut Signature) {
    let needs = |input: &FnArg, other: &FnArg| {
        let (FnArg::Typed(input), FnArg::Typed(other)) = (input, other) else { return false };
        let mut named = Vec::new();
        input
            .attrs
            .iter()
            .for_each(|mark| _ = with_names(mark.meta.to_token_stream(), &[], &mut named));
        matches!(&*other.pat, Pat::Ident(binding) if named.contains(&binding.ident))
    };
    let mut left = Vec::from_iter(std::mem::take(&mut signature.inputs));
    while !left.is_empty() {
        let is_ready = |&at: &usize| {
            (0..left.len()).all(|rival| rival == at || !needs(&left[at], &left[rival]))
        };
        let next = (0..left.len()).find(is_ready).unwrap_or(0);
        signature.inputs.push(left.remove(next));
    }
}

fn take(attributes: &mut Vec<Attribute>, names: &[&str]) -> Vec<Attribute> {
    attributes
        .extract_if(.., |attribute| names.iter().any(|name| attribute.path().is_ident(name)))
        .collect()
}

struct MovedArgument<'a> {
    name: String,
    ty: &'a Type,
    by_reference: &'a [String],
}

impl MovedArgument<'_> {
    fn strategy(&self, attributes: &[Attribute]) -> Result<TokenStream> {
        let (proptest, mut named) = (quote!(::covary::__private::proptest), Vec::new());
        let map = attributes.iter().find(|mark| mark.path().is_ident("map"));
        let drawn =
            map.and_then(parameter_type).unwrap_or_else(|| self.ty.clone()).into_token_stream();
        let mut strategy = quote!(#proptest::arbitrary::any::<#drawn>());
        for kind in ["any", "strategy", "map", "filter"] {
            for attribute in attributes.iter().filter(|mark| mark.path().is_ident(kind)) {
                let tokens = match &attribute.meta {
                    Meta::Path(_) => continue,
                    Meta::List(list) => list.tokens.clone(),
                    Meta::NameValue(pair) => pair.value.to_token_stream(),
                };
                let (label, tokens) =
                    if kind == "filter" { labelled(&tokens) } else { (quote!(), tokens) };
                let known = named.len();
                let code = with_names(tokens, self.by_reference, &mut named);
                // Each closure gets its own copies of the earlier arguments.
                let copies =
                    Vec::from_iter(named[known..].iter().filter(|used| **used != self.name));
                let copies = quote!(#(let #copies = ::core::clone::Clone::clone(&#copies);)*);
                let ty = self.ty;
                strategy = match (kind, named[known..].iter().find(|used| **used == self.name)) {
                    ("any", _) => any_with(&drawn, code)?,
                    ("strategy", _) => code,
                    ("map", _) => {
                        quote!(#proptest::strategy::Strategy::prop_map(#strategy, { #copies move |drawn| ::covary::__private::call(drawn, #code) }))
                    }
                    (_, Some(itself)) => {
                        quote!(#proptest::strategy::Strategy::prop_filter(#strategy, #label, {
                            #copies move |#itself: &#ty| { let #itself = ::core::clone::Clone::clone(#itself); #code }
                        }))
                    }
                    (_, None) => {
                        quote!(#proptest::strategy::Strategy::prop_filter(#strategy, #label, { #copies move |drawn: &#ty| ::covary::__private::call(drawn, #code) }))
                    }
                };
            }
        }
        Ok(strategy)
    }
}

/// The type that the closure of a `#[map]` spells for its parameter.
fn parameter_type(map: &Attribute) -> Option<Type> {
    let code = with_names(map.meta.require_list().ok()?.tokens.clone(), &[], &mut Vec::new());
    match syn::parse2::<syn::ExprClosure>(code).ok()?.inputs.into_iter().next()? {
        Pat::Type(typed) => Some(*typed.ty),
        _ => None,
    }
}

/// `#[any(parameters)]`, `#[any(field = value)]`, or both.
fn any_with(ty: &TokenStream, entries: TokenStream) -> Result<TokenStream> {
    let (mut start, mut fields) = (quote!(::core::default::Default::default()), Vec::new());
    let parameters = Ident::new("parameters", Span::mixed_site());
    for entry in Punctuated::<Expr, Token![,]>::parse_terminated.parse2(entries)? {
        match entry {
            Expr::Assign(ExprAssign { left, right, .. }) => {
                fields.push(quote!(#parameters.#left = #right;))
            }
            whole if fields.is_empty() => start = whole.into_token_stream(),
            other => return Err(Error::new_spanned(other, "expected `field = value`")),
        }
    }
    let arbitrary = quote!(::covary::__private::proptest::arbitrary);
    Ok(quote!(#arbitrary::any_with::<#ty>({
        #[allow(unused_mut)]
        let mut #parameters: <#ty as #arbitrary::Arbitrary>::Parameters = #start;
        #(#fields)*
        #parameters
    })))
}

/// A filter's label, or else its text, and its condition.
fn labelled(tokens: &TokenStream) -> (TokenStream, TokenStream) {
    match &Vec::from_iter(tokens.clone())[..] {
        [TokenTree::Literal(label), TokenTree::Punct(comma), rest @ ..]
            if comma.as_char() == ',' =>
        {
            (quote!(#label), quote!(#(#rest)*))
        }
        _ => (tokens.to_string().into_token_stream(), tokens.clone()),
    }
}

/// Each `#name` as a copy of that argument, or a reference to it. Adds the names to `named`.
fn with_names(tokens: TokenStream, by_reference: &[String], named: &mut Vec<Ident>) -> TokenStream {
    let (mut tokens, mut output) = (tokens.into_iter().peekable(), TokenStream::new());
    while let Some(token) = tokens.next() {
        match (token, tokens.peek().cloned()) {
            (TokenTree::Punct(mark), Some(TokenTree::Ident(name))) if mark.as_char() == '#' => {
                tokens.next();
                let is_lent = by_reference.iter().any(|lent| name == lent);
                output.extend(if is_lent {
                    quote!((&#name))
                } else {
                    quote!(::core::clone::Clone::clone(&#name))
                });
                named.push(name);
            }
            (TokenTree::Group(group), _) => {
                let mut inside =
                    Group::new(group.delimiter(), with_names(group.stream(), by_reference, named));
                inside.set_span(group.span());
                inside.to_tokens(&mut output);
            }
            (other, _) => other.to_tokens(&mut output),
        }
    }
    output
}

/// Whether proptest has saved seeds for the source file that is being expanded.
pub(crate) fn has_saved_seeds() -> bool {
    const NAME: &str = "proptest-regressions";
    let Some(file) = proc_macro::Span::call_site().local_file() else { return false };
    let is_a_root = |folder: &&std::path::Path| {
        ["lib.rs", "main.rs"].iter().any(|root| folder.join(root).is_file())
    };
    let parallel = file
        .ancestors()
        .find(is_a_root)
        .and_then(|root| Some(root.parent()?.join(NAME).join(file.strip_prefix(root).ok()?)));
    parallel.is_some_and(|stem| stem.with_extension("txt").is_file())
        || file.with_extension(NAME).is_file()
}
