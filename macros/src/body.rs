//! Rewrites a test's body: so that it can return an error, and says by which line it did.

use proc_macro2::{TokenStream, TokenTree};
use quote::quote;
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, Item, Macro, Stmt, parse_quote, parse_quote_spanned};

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
                let (span, result) = (exit.question_token.span(), &exit.expr);
                exit.expr = parse_quote_spanned!(span=> ::covary::__private::leaving(#result));
            }
            Expr::Return(exit) => match &exit.expr {
                None if self.returns_nothing => {
                    exit.expr = Some(parse_quote!(::core::result::Result::Ok(())))
                }
                Some(error) if is_err(error) => {
                    exit.expr = Some(
                        parse_quote_spanned!(error.span()=> ::covary::__private::leaving(#error)),
                    );
                }
                _ => {}
            },
            // Another macro might not return, or might not be what it seems as an argument.
            Expr::Macro(call) if may_leave(&call.mac) && is_assertion(&call.mac) => {
                let span = call.mac.bang_token.span();
                *expr = parse_quote_spanned!(span=> ::covary::__private::marked(::covary::__private::may_leave(), #call));
            }
            _ => {}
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

fn is_err(expr: &Expr) -> bool {
    let Expr::Call(call) = expr else { return false };
    matches!(&*call.func, Expr::Path(function) if function.path.is_ident("Err"))
}

fn is_assertion(call: &Macro) -> bool {
    call.path.segments.last().is_some_and(|name| name.ident.to_string().contains("assert"))
}

fn may_leave(call: &Macro) -> bool {
    fn has_question_mark(tokens: TokenStream) -> bool {
        tokens.into_iter().any(|token| match token {
            TokenTree::Punct(sign) => sign.as_char() == '?',
            TokenTree::Group(group) => has_question_mark(group.stream()),
            _ => false,
        })
    }
    has_question_mark(call.tokens.clone())
}
