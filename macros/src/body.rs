//! Rewrites a test's body: so that it can return an error, and says by which line it did.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{
    Block, Expr, ExprRepeat, Item, Macro, Stmt, Token, Type, parse_quote, parse_quote_spanned,
};

/// Macros whose arguments are plain expressions, and that do not print their source.
const PLAIN_MACROS: [&str; 14] = [
    "assert_eq",
    "assert_ne",
    "debug_assert_eq",
    "debug_assert_ne",
    "eprint",
    "eprintln",
    "format",
    "print",
    "println",
    "prop_assert_eq",
    "prop_assert_ne",
    "vec",
    "write",
    "writeln",
];
/// Those that print it unless they have a message, with the message that they then make.
const ASSERTIONS: [(&str, &str); 4] = [
    ("assert", "assertion failed: {}"),
    ("debug_assert", "assertion failed: {}"),
    ("prop_assert", "assertion failed: {}"),
    ("prop_assume", "{}"),
];

/// The type that [`fallible`] bodies return.
pub(crate) fn case_result() -> TokenStream {
    quote!(::covary::__private::proptest::test_runner::TestCaseResult)
}

/// A body of the type `declared`, or else `()`, as one that `prop_assert!` and `?` can return from.
pub(crate) fn fallible(mut body: Expr, declared: Option<&Type>) -> TokenStream {
    Exits { is_converted: true, declared }.visit_expr_mut(&mut body);
    let Some(declared) = declared else {
        return quote!({
            let () = #body;
            #[allow(unreachable_code)]
            ::core::result::Result::Ok(())
        });
    };
    trace_value(&mut body);
    quote!({
        #[allow(unreachable_code, unused_braces)]
        <#declared as ::covary::Returned>::into_result(#body)
    })
}

/// A body that keeps its own return type.
pub(crate) fn traced(mut body: Block) -> TokenStream {
    Exits { is_converted: false, declared: None }.visit_block_mut(&mut body);
    trace_tail(&mut body);
    quote!(#body)
}

/// Whether the body itself calls a macro of proptest's that returns its error.
pub(crate) fn returns_by_proptest(body: &Block) -> bool {
    struct Calls(bool);
    impl VisitMut for Calls {
        fn visit_expr_mut(&mut self, expr: &mut Expr) {
            if !has_own_exits(expr) {
                visit_mut::visit_expr_mut(self, expr);
            }
        }

        fn visit_macro_mut(&mut self, call: &mut Macro) {
            self.0 |= name_of(call).starts_with("prop_ass");
        }

        fn visit_item_mut(&mut self, _: &mut Item) {}
    }
    let mut calls = Calls(false);
    calls.visit_block_mut(&mut body.clone());
    calls.0
}

fn has_own_exits(expr: &Expr) -> bool {
    matches!(expr, Expr::Closure(_) | Expr::Async(_) | Expr::Const(_) | Expr::TryBlock(_))
}

/// Finds the body's own ways out, and not those of its closures and items.
struct Exits<'a> {
    /// Whether they must give a [`case_result`].
    is_converted: bool,
    /// What they were written to give, if that is not `()`.
    declared: Option<&'a Type>,
}

impl VisitMut for Exits<'_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        if has_own_exits(expr) {
            return;
        }
        visit_mut::visit_expr_mut(self, expr);
        match expr {
            Expr::Try(exit) => {
                let span = exit.question_token.span();
                // As a bare argument, the user's own brackets would be called needless.
                let result = match &*exit.expr {
                    Expr::Paren(inner) => inner.expr.to_token_stream(),
                    block @ Expr::Block(_) => quote!((#block,).0),
                    other => other.to_token_stream(),
                };
                let convert =
                    self.is_converted.then(|| quote!(.map_err(::covary::__case_error!())));
                *exit.expr =
                    parse_quote_spanned!(span=> ::covary::__private::leaving(#result) #convert);
            }
            Expr::Return(exit) => match &mut exit.expr {
                Some(value) => {
                    trace_value(value);
                    if let Some(declared) = self.declared {
                        *value =
                            parse_quote!(<#declared as ::covary::Returned>::into_result(#value));
                    }
                }
                None if self.is_converted => {
                    exit.expr = Some(parse_quote!(::core::result::Result::Ok(())));
                }
                None => {}
            },
            _ => {}
        }
    }

    fn visit_macro_mut(&mut self, call: &mut Macro) {
        if let Some(mut arguments) = plain_arguments(call) {
            arguments.iter_mut().for_each(|argument| self.visit_expr_mut(argument));
            let assertion = ASSERTIONS.iter().find(|(name, _)| *name == name_of(call));
            if let Some((_, message)) = assertion.filter(|_| arguments.len() == 1) {
                let source = call.tokens.to_string();
                let source = source.trim_end_matches([',', ' ']);
                arguments.extend::<[Expr; 2]>([parse_quote!(#message), parse_quote!(#source)]);
            }
            call.tokens = arguments.into_token_stream();
        } else if let Some(mut repeat) = repeated_element(call) {
            self.visit_expr_repeat_mut(&mut repeat);
            let ExprRepeat { expr, len, .. } = repeat;
            call.tokens = quote!(#expr; #len);
        }
    }

    fn visit_block_mut(&mut self, block: &mut Block) {
        visit_mut::visit_block_mut(self, block);
        let marked = |statement: Stmt| match &statement {
            Stmt::Macro(call) if call.semi_token.is_some() && may_leave(&call.mac) => vec![
                parse_quote_spanned!(call.mac.bang_token.span()=> ::covary::__private::may_leave();),
                statement,
                parse_quote!(#[allow(unreachable_code)] ::covary::__private::stayed();),
            ],
            _ => vec![statement],
        };
        block.stmts = block.stmts.drain(..).flat_map(marked).collect();
    }

    fn visit_item_mut(&mut self, _: &mut Item) {}
}

/// Marks each `Err(..)` that `value` may come to.
fn trace_value(value: &mut Expr) {
    match value {
        Expr::Block(block) => trace_tail(&mut block.block),
        Expr::If(branches) => {
            trace_tail(&mut branches.then_branch);
            branches.else_branch.iter_mut().for_each(|(_, other)| trace_value(other));
        }
        Expr::Match(cases) => cases.arms.iter_mut().for_each(|arm| trace_value(&mut arm.body)),
        Expr::Call(call)
            if call.attrs.is_empty()
                && matches!(&*call.func, Expr::Path(function) if function.path.is_ident("Err")) =>
        {
            *value = parse_quote_spanned!(call.span()=> ::covary::__private::leaving(#call));
        }
        _ => {}
    }
}

fn trace_tail(block: &mut Block) {
    if let Some(Stmt::Expr(value, None)) = block.stmts.last_mut() {
        trace_value(value);
    }
}

fn name_of(call: &Macro) -> String {
    call.path.segments.last().map(|segment| segment.ident.to_string()).unwrap_or_default()
}

/// Those of a call that may leave, if they can be rewritten.
fn plain_arguments(call: &Macro) -> Option<Punctuated<Expr, Token![,]>> {
    let mut names = PLAIN_MACROS.into_iter().chain(ASSERTIONS.map(|(name, _)| name));
    (may_leave(call) && names.any(|name| name == name_of(call)))
        .then(|| call.parse_body_with(Punctuated::parse_terminated).ok())?
}

/// The same for `vec![element; count]`.
fn repeated_element(call: &Macro) -> Option<ExprRepeat> {
    let tokens = &call.tokens;
    (may_leave(call) && name_of(call) == "vec").then(|| syn::parse2(quote!([#tokens])).ok())?
}

/// Whether the call holds a `?`, and has no other way out that would leave its mark standing.
fn may_leave(call: &Macro) -> bool {
    fn holds(tokens: TokenStream, words: &[&str]) -> bool {
        tokens.into_iter().any(|token| match token {
            TokenTree::Group(group) => holds(group.stream(), words),
            other => words.contains(&&*other.to_string()),
        })
    }
    holds(call.tokens.clone(), &["?"]) && !holds(call.tokens.clone(), &["break", "continue"])
}
