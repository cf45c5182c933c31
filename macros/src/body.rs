//! Rewrites a test's body: so that it can return an error, and says by which line it did.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, Item, Macro, Stmt, Token, parse_quote, parse_quote_spanned};

/// Macros that do not print their arguments' source, which may therefore be rewritten.
const COMPARISONS: [&str; 4] = ["assert_eq", "assert_ne", "prop_assert_eq", "prop_assert_ne"];
/// Macros that do print it, and that are known to be plain expressions.
const ASSERTIONS: [&str; 2] = ["assert", "prop_assert"];

/// The type that [`fallible`] bodies return.
pub(crate) fn case_result() -> TokenStream {
    quote!(::covary::__private::proptest::test_runner::TestCaseResult)
}

/// A body of type `()` as one that `prop_assert!` and `?` can return from.
pub(crate) fn fallible(mut body: Expr) -> TokenStream {
    Exits { returns_nothing: true }.visit_expr_mut(&mut body);
    quote!({
        let () = #body;
        #[allow(unreachable_code)]
        ::core::result::Result::Ok(())
    })
}

/// A body that has a return type of its own.
pub(crate) fn traced(mut body: Block) -> TokenStream {
    Exits { returns_nothing: false }.visit_block_mut(&mut body);
    trace_tail(&mut body);
    quote!(#body)
}

/// Finds the body's own ways out, and not those of its closures and items.
struct Exits {
    /// If so, `return;` becomes a pass.
    returns_nothing: bool,
}

impl VisitMut for Exits {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        if matches!(expr, Expr::Closure(_) | Expr::Async(_) | Expr::Const(_) | Expr::TryBlock(_)) {
            return;
        }
        visit_mut::visit_expr_mut(self, expr);
        match expr {
            Expr::Try(exit) => {
                let span = exit.question_token.span();
                // As a bare argument, the user's own brackets would be called needless.
                let result = match &*exit.expr {
                    Expr::Paren(own) => own.expr.to_token_stream(),
                    block @ Expr::Block(_) => quote!((#block,).0),
                    other => other.to_token_stream(),
                };
                *exit.expr = parse_quote_spanned!(span=> ::covary::__private::leaving(#result));
            }
            Expr::Return(exit) => match &mut exit.expr {
                Some(value) => trace_value(value),
                None if self.returns_nothing => {
                    exit.expr = Some(parse_quote!(::core::result::Result::Ok(())));
                }
                None => {}
            },
            Expr::Macro(call)
                if call.attrs.is_empty()
                    && may_leave(&call.mac)
                    && is_one_of(&call.mac, &ASSERTIONS) =>
            {
                let span = call.mac.bang_token.span();
                *expr = parse_quote_spanned!(span=> ::covary::__private::marked(::covary::__private::may_leave(), #call));
            }
            _ => {}
        }
    }

    fn visit_macro_mut(&mut self, call: &mut Macro) {
        if is_one_of(call, &COMPARISONS)
            && may_leave(call)
            && let Ok(mut arguments) =
                call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated)
        {
            arguments.iter_mut().for_each(|argument| self.visit_expr_mut(argument));
            call.tokens = arguments.into_token_stream();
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
        Expr::Block(own) => trace_tail(&mut own.block),
        Expr::If(own) => {
            trace_tail(&mut own.then_branch);
            own.else_branch.iter_mut().for_each(|(_, other)| trace_value(other));
        }
        Expr::Match(own) => own.arms.iter_mut().for_each(|arm| trace_value(&mut arm.body)),
        Expr::Call(call)
            if call.attrs.is_empty()
                && matches!(&*call.func, Expr::Path(own) if own.path.is_ident("Err")) =>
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

fn is_one_of(call: &Macro, names: &[&str]) -> bool {
    call.path.segments.last().is_some_and(|own| names.iter().any(|name| own.ident == name))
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
