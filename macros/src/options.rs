//! A test's options. Most are the builder's methods of the same name.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::meta::ParseNestedMeta;
use syn::parse::{ParseStream, Parser};
use syn::{Error, Expr, ExprArray, Ident, LitInt, LitStr, Result, Token, parse_quote, token};

use crate::member::{self, WrittenMember};
use crate::moved::CONFIG_FIELDS;

/// `name = value` calls `.name(value)`.
const VALUES: [&str; 17] = [
    "cases",
    "cases_for",
    "config",
    "effort",
    "explain_runs",
    "explain_time",
    "keep_rows",
    "max_conflicts",
    "max_rows",
    "max_tuples",
    "must_reach",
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
    /// Whether this is the test that runs only the seeds that proptest has saved.
    pub(crate) runs_only_seeds: bool,
    config: Option<Expr>,
    /// Assignments to its fields.
    config_fields: TokenStream,
    calls: TokenStream,
}

enum DepthOption {
    Strength(Expr),
    Exhaustive,
}

impl Options {
    pub(crate) fn parse(tokens: TokenStream, members: &[WrittenMember]) -> Result<Self> {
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
        let mut config = None;
        let with_a_config = |input: ParseStream<'_>| {
            // test-strategy takes a config first, with no name.
            let is_named = input.is_empty()
                || input.peek(Ident::peek_any)
                    && !input.peek2(Token![::])
                    && !input.peek2(token::Brace)
                    && !is_a_call(input);
            if !is_named {
                config = Some(input.parse()?);
                input.parse::<Option<Token![,]>>()?;
            }
            parser.parse2(input.parse()?)
        };
        with_a_config.parse2(tokens)?;
        options.config = options.config.or(config);
        Ok(options)
    }

    fn add(
        &mut self,
        name: &Ident,
        option: &ParseNestedMeta<'_>,
        members: &[WrittenMember],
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
            "__only_seeds" => {
                self.runs_only_seeds = true;
                quote!()
            }
            "config" => return value().map(|value| self.config = Some(value)),
            "async" => {
                let runtime = value()?;
                self.block_on = Some(match runtime.to_token_stream().to_string() == "\"tokio\"" {
                    true => {
                        parse_quote!(|case| tokio::runtime::Runtime::new().unwrap().block_on(case))
                    }
                    false => runtime,
                });
                return Ok(());
            }
            // proptest's is a number of milliseconds, of which 0 is none, and ours a `Duration`.
            "timeout" if option.input.peek2(LitInt) => match value()? {
                none if none.to_token_stream().to_string() == "0" => return Ok(()),
                millis => quote!(::core::time::Duration::from_millis((#millis) as u64)),
            },
            "must_reach" if option.input.peek2(LitStr) => {
                let label = value()?;
                quote!([#label])
            }
            text if CONFIG_FIELDS.contains(&text) => {
                return value()
                    .map(|value| self.config_fields.extend(quote!(config.#name = #value;)));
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

    /// Starts from the config of the test's block, unless the test has one of its own.
    pub(crate) fn in_a_block(mut self, config: Option<&Expr>) -> Self {
        self.config = self.config.or(config.map(|config| parse_quote!((#config).clone())));
        self
    }

    /// The plan of `space`. `defaults` are calls that the options may override.
    pub(crate) fn plan(&self, space: &TokenStream, defaults: &TokenStream) -> TokenStream {
        let plan = match &self.depth {
            None => quote!(::covary::pairwise(#space)),
            Some(DepthOption::Strength(strength)) => quote!(::covary::covering(#space, #strength)),
            Some(DepthOption::Exhaustive) => quote!(::covary::exhaustive(#space)),
        };
        let Self { calls, config_fields, .. } = self;
        let config = match &self.config {
            Some(config) if config_fields.is_empty() => Some(quote!(#config)),
            None if config_fields.is_empty() => None,
            start => {
                let start = start
                    .as_ref()
                    .map_or(quote!(::core::default::Default::default()), |given| quote!(#given));
                Some(
                    quote!({ let mut config: ::covary::__private::proptest::test_runner::Config = #start; #config_fields config }),
                )
            }
        };
        let config = config.map(|config| quote!(.config(#config)));
        quote!(#plan #defaults #config #calls)
    }
}

/// Whether `input` starts with `name(..)`, and that is none of our options.
fn is_a_call(input: ParseStream<'_>) -> bool {
    let is_ours = |(name, _): (Ident, _)| SUBSETS.iter().any(|subset| name == subset);
    input.peek2(token::Paren) && !input.cursor().ident().is_some_and(is_ours)
}

fn subset(option: &ParseNestedMeta<'_>, members: &[WrittenMember]) -> Result<TokenStream> {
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
        let mut first = Parser::parse_str(Ident::parse_any, first)
            .map_err(|_| Error::new(span, "expected an argument's name"))?;
        first.set_span(span);
        member::find(members, &first).map(|_| text)
    };
    let names = names.elems.iter().map(name).collect::<Result<Vec<_>>>()?;
    Ok(quote!([#(#names),*], #strength))
}
