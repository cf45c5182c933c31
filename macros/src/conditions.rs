//! `cfg` and `cfg_attr` on arguments and fields, which the compiler leaves to the macro.
//!
//! A macro cannot know whether a condition holds. So it expands to two calls of itself, one under
//! the condition and one under its opposite, each with that condition settled.

use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{Attribute, Ident};

/// What a false `cfg` becomes.
const NEVER: &str = "any()";

/// A macro's input in two versions, each with the `cfg` under which it counts.
pub(crate) struct Versions([(TokenStream, TokenStream); 2]);

impl Versions {
    /// By the first open condition of `input`, which is looked for inside `delimiters` too.
    pub(crate) fn of(input: &TokenStream, delimiters: &[Delimiter]) -> Option<Self> {
        let condition = first_condition(input.clone(), delimiters)?;
        let version = |holds| settled(input.clone(), delimiters, &condition.to_string(), holds);
        Some(Self([
            (quote!(#[cfg(#condition)]), version(true)),
            (quote!(#[cfg(not(#condition))]), version(false)),
        ]))
    }

    pub(crate) fn into_items(self, item: impl Fn(TokenStream) -> TokenStream) -> TokenStream {
        self.0.into_iter().flat_map(|(cfg, input)| [cfg, item(input)]).collect()
    }

    pub(crate) fn into_expression(self, call: impl Fn(TokenStream) -> TokenStream) -> TokenStream {
        let value = Ident::new("value", Span::mixed_site());
        let bindings = self.into_items(|input| {
            let call = call(input);
            quote!(let #value = #call;)
        });
        quote!({ #bindings #value })
    }
}

/// Whether settled `attributes` leave their argument or field in.
pub(crate) fn is_kept(attributes: &[Attribute]) -> bool {
    !attributes.iter().any(|attribute| attribute.path().is_ident("cfg"))
}

/// `cfg(CONDITION)` or `cfg_attr(CONDITION, ATTRIBUTES..)`
struct Conditional {
    condition: TokenStream,
    attributes: Option<Vec<TokenStream>>,
}

impl Conditional {
    /// From the two tokens of an attribute.
    fn parse(tokens: &[TokenTree]) -> Option<Self> {
        let [TokenTree::Punct(pound), TokenTree::Group(brackets), ..] = tokens else { return None };
        let inside = Vec::from_iter(brackets.stream());
        let [TokenTree::Ident(name), TokenTree::Group(list)] = &inside[..] else { return None };
        let list = Vec::from_iter(list.stream());
        let is_comma =
            |token: &TokenTree| matches!(token, TokenTree::Punct(punct) if punct.as_char() == ',');
        let parts = list.split(is_comma).filter(|part| !part.is_empty());
        let mut parts = parts.map(|part| TokenStream::from_iter(part.to_vec()));
        let condition = parts.next().filter(|_| pound.as_char() == '#')?;
        match &*name.to_string() {
            "cfg" if condition.to_string().replace(' ', "") != NEVER => {
                Some(Self { condition, attributes: None })
            }
            "cfg_attr" => Some(Self { condition, attributes: Some(parts.collect()) }),
            _ => None,
        }
    }

    fn settled(self, holds: bool) -> TokenStream {
        match (self.attributes, holds) {
            (Some(attributes), true) => quote!(#(#[#attributes])*),
            (None, false) => quote!(#[cfg(any())]),
            (Some(_), false) | (None, true) => quote!(),
        }
    }
}

fn first_condition(input: TokenStream, delimiters: &[Delimiter]) -> Option<TokenStream> {
    let tokens = Vec::from_iter(input);
    (0..tokens.len()).find_map(|at| match &tokens[at] {
        TokenTree::Group(group) if delimiters.contains(&group.delimiter()) => {
            first_condition(group.stream(), delimiters)
        }
        _ => Conditional::parse(&tokens[at..]).map(|found| found.condition),
    })
}

fn settled(
    input: TokenStream,
    delimiters: &[Delimiter],
    condition: &str,
    holds: bool,
) -> TokenStream {
    let (tokens, mut output) = (Vec::from_iter(input), TokenStream::new());
    let mut rest = &tokens[..];
    while let Some((token, later)) = rest.split_first() {
        let entry =
            Conditional::parse(rest).filter(|entry| entry.condition.to_string() == condition);
        rest = if entry.is_some() { &later[1..] } else { later };
        match (entry, token) {
            (Some(entry), _) => output.extend(entry.settled(holds)),
            (None, TokenTree::Group(group)) if delimiters.contains(&group.delimiter()) => {
                let inside = settled(group.stream(), delimiters, condition, holds);
                let mut settled = Group::new(group.delimiter(), inside);
                settled.set_span(group.span());
                settled.to_tokens(&mut output);
            }
            (None, token) => token.to_tokens(&mut output),
        }
    }
    output
}
