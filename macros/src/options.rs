//! A test's options. Most are the builder's methods of the same name.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::meta::ParseNestedMeta;
use syn::parse::Parser;
use syn::{Error, Expr, ExprArray, Ident, Result, Token};

use crate::member::{self, Member};

/// `name = value` calls `.name(value)`.
const VALUES: [&str; 14] = [
    "cases",
    "config",
    "effort",
    "explain_runs",
    "explain_time",
    "keep_rows",
    "max_rows",
    "max_tuples",
    "name",
    "regressions",
    "search_time",
    "seed",
    "suite_file",
    "timeout",
];
/// As those, and `name` alone means `name = true`.
const SWITCHES: [&str; 4] = ["explain", "fork", "keep_going", "rows_only"];
/// `name([a, b], strength)`
const SUBSETS: [&str; 2] = ["group", "strength_of"];
const OTHERS: [&str; 4] = ["strength", "exhaustive", "block_on", "one_runtime"];

#[derive(Default)]
pub(crate) struct Options {
    depth: Option<DepthOption>,
    pub(crate) block_on: Option<Expr>,
    pub(crate) one_runtime: Option<Ident>,
    calls: TokenStream,
}

enum DepthOption {
    Strength(Expr),
    Exhaustive,
}

impl Options {
    pub(crate) fn parse(tokens: TokenStream, members: &[Member]) -> Result<Self> {
        let mut options = Self::default();
        let mut seen = Vec::new();
        let parser = syn::meta::parser(|option| {
            let name = option.path.require_ident()?.clone();
            if seen.contains(&name) && !SUBSETS.iter().any(|subset| name == subset) {
                return Err(option.error(format!("`{name}` is given twice")));
            }
            seen.push(name.clone());
            options.add(&name, &option, members)
        });
        parser.parse2(tokens)?;
        Ok(options)
    }

    fn add(
        &mut self,
        name: &Ident,
        option: &ParseNestedMeta<'_>,
        members: &[Member],
    ) -> Result<()> {
        let value = || {
            let usage = |_| option.error(format!("expected `{name} = ..`"));
            option.value().map_err(usage)?.parse::<Expr>()
        };
        let arguments = match &*name.to_string() {
            "strength" | "exhaustive" if self.depth.is_some() => {
                return Err(option.error("give either `strength` or `exhaustive`"));
            }
            "strength" => {
                return value().map(|value| self.depth = Some(DepthOption::Strength(value)));
            }
            "exhaustive" => {
                self.depth = Some(DepthOption::Exhaustive);
                return Ok(());
            }
            "block_on" => return value().map(|value| self.block_on = Some(value)),
            "one_runtime" => {
                self.one_runtime = Some(name.clone());
                return Ok(());
            }
            text if SWITCHES.contains(&text) && !option.input.peek(Token![=]) => quote!(true),
            // The compiler names the missing feature for a path, but not for a method.
            "keep_rows" | "suite_file" => {
                let value = value()?;
                quote!(({ #[allow(unused_imports)] use ::covary::suite as _; }, #value).1)
            }
            text if [&SWITCHES[..], &VALUES].concat().contains(&text) => {
                value()?.into_token_stream()
            }
            text if SUBSETS.contains(&text) => subset(option, members).map_err(|error| {
                let usage = format!("{error}; write `{name}([first, second], strength)`");
                Error::new(error.span(), usage)
            })?,
            _ => {
                let mut known = [&OTHERS[..], &VALUES, &SWITCHES, &SUBSETS].concat();
                known.sort_unstable();
                return Err(option.error(format!("unknown option; there are {}", known.join(", "))));
            }
        };
        self.calls.extend(quote!(.#name(#arguments)));
        Ok(())
    }

    /// The plan of `space`. `defaults` are calls that the options may override.
    pub(crate) fn plan(&self, space: &TokenStream, defaults: &TokenStream) -> TokenStream {
        let plan = match &self.depth {
            None => quote!(::covary::pairwise(#space)),
            Some(DepthOption::Strength(strength)) => quote!(::covary::covering(#space, #strength)),
            Some(DepthOption::Exhaustive) => quote!(::covary::exhaustive(#space)),
        };
        let calls = &self.calls;
        quote!(#plan #defaults #calls)
    }
}

fn subset(option: &ParseNestedMeta<'_>, members: &[Member]) -> Result<TokenStream> {
    let content;
    syn::parenthesized!(content in option.input);
    let names: ExprArray = content.parse()?;
    content.parse::<Token![,]>()?;
    let strength: Expr = content.parse()?;
    let name = |expr: &Expr| {
        let text = expr.to_token_stream().to_string().replace([' ', '"'], "").replace("r#", "");
        let mut tokens = expr.to_token_stream().into_iter();
        let span = tokens.next().map_or(Span::call_site(), |token| token.span());
        let first = text.split('.').next().unwrap_or_default();
        let mut first = Parser::parse_str(<Ident as syn::ext::IdentExt>::parse_any, first)
            .map_err(|_| Error::new(span, "expected an argument's name"))?;
        first.set_span(span);
        member::find(members, &first).map(|_| text)
    };
    let names = names.elems.iter().map(name).collect::<Result<Vec<_>>>()?;
    Ok(quote!([#(#names),*], #strength))
}
