//! Which names a piece of the user's code refers to.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::visit_mut::{self, VisitMut};
use syn::{Arm, Block, Expr, Ident, Item, Local, Macro, PatIdent, Token};

/// Whether a path in `tokens` starts with a wanted name.
pub(crate) fn mentions(tokens: TokenStream, is_wanted: &dyn Fn(&Ident) -> bool) -> bool {
    let mut before = [' '; 2];
    tokens.into_iter().any(|token| {
        let mark = if let TokenTree::Punct(mark) = &token { mark.as_char() } else { ' ' };
        let continues_a_path = before == [':'; 2];
        before = [before[1], mark];
        match token {
            TokenTree::Ident(name) => !continues_a_path && is_wanted(&name),
            TokenTree::Group(group) => mentions(group.stream(), is_wanted),
            _ => false,
        }
    })
}

/// Whether the text of `code` holds `part`, in a path or anywhere else.
pub(crate) fn spells(code: &impl ToTokens, part: &str) -> bool {
    code.to_token_stream().to_string().contains(part)
}

/// The variables that `expr` uses and does not bind itself.
pub(crate) fn free_variables(expr: &Expr) -> Vec<String> {
    let mut variables = Variables::default();
    variables.visit_expr_mut(&mut expr.clone());
    variables.free
}

#[derive(Default)]
struct Variables {
    bound: Vec<String>,
    free: Vec<String>,
}

impl Variables {
    fn note(&mut self, name: String) {
        if !self.bound.contains(&name) {
            self.free.push(name);
        }
    }

    fn in_scope(&mut self, visit: impl FnOnce(&mut Self)) {
        let outer = self.bound.len();
        visit(self);
        self.bound.truncate(outer);
    }

    /// A plain name here is a function's, which an argument may share.
    fn visit_function(&mut self, function: &mut Expr) {
        if !matches!(function, Expr::Path(_)) {
            self.visit_expr_mut(function);
        }
    }
}

impl VisitMut for Variables {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Path(path) => {
                path.path
                    .get_ident()
                    .into_iter()
                    .for_each(|name| self.note(name.unraw().to_string()));
            }
            Expr::Call(call) => {
                self.visit_function(&mut call.func);
                call.args.iter_mut().for_each(|argument| self.visit_expr_mut(argument));
            }
            Expr::MethodCall(call) if takes_a_function(&call.method) => {
                self.visit_expr_mut(&mut call.receiver);
                call.args.iter_mut().for_each(|argument| self.visit_function(argument));
            }
            Expr::Let(binding) => {
                self.visit_expr_mut(&mut binding.expr);
                self.visit_pat_mut(&mut binding.pat);
            }
            Expr::ForLoop(repeat) => self.in_scope(|this| {
                this.visit_expr_mut(&mut repeat.expr);
                this.visit_pat_mut(&mut repeat.pat);
                this.visit_block_mut(&mut repeat.body);
            }),
            Expr::Closure(_) | Expr::If(_) | Expr::While(_) => {
                self.in_scope(|this| visit_mut::visit_expr_mut(this, expr));
            }
            _ => visit_mut::visit_expr_mut(self, expr),
        }
    }

    fn visit_block_mut(&mut self, block: &mut Block) {
        self.in_scope(|this| visit_mut::visit_block_mut(this, block));
    }

    fn visit_arm_mut(&mut self, arm: &mut Arm) {
        self.in_scope(|this| visit_mut::visit_arm_mut(this, arm));
    }

    fn visit_local_mut(&mut self, local: &mut Local) {
        local.init.iter_mut().for_each(|init| self.visit_local_init_mut(init));
        self.visit_pat_mut(&mut local.pat);
    }

    fn visit_pat_ident_mut(&mut self, pattern: &mut PatIdent) {
        self.bound.push(pattern.ident.unraw().to_string());
        visit_mut::visit_pat_ident_mut(self, pattern);
    }

    fn visit_macro_mut(&mut self, call: &mut Macro) {
        let mut arguments = arguments(call.tokens.clone());
        if call.path.is_ident("format")
            && let Some(format) = arguments.first()
        {
            let format = format.to_token_stream().to_string().replace("{{", "");
            let names = format.split('{').skip(1).filter_map(|rest| rest.split(['}', ':']).next());
            names.for_each(|name| self.note(name.to_owned()));
        }
        arguments.iter_mut().for_each(|argument| self.visit_expr_mut(argument));
    }

    fn visit_item_mut(&mut self, _: &mut Item) {}
}

fn takes_a_function(method: &Ident) -> bool {
    ["map", "filter"].iter().any(|ending| method.to_string().ends_with(ending))
}

/// The expressions of a macro's call, where `,`, `;` or `=>` parts them. Else it has none.
fn arguments(tokens: TokenStream) -> Vec<Expr> {
    let (mut tokens, mut list) = (tokens.into_iter().peekable(), TokenStream::new());
    let is = |token: &TokenTree, mark| matches!(token, TokenTree::Punct(punct) if punct.as_char() == mark);
    while let Some(token) = tokens.next() {
        let parts =
            is(&token, ';') || (is(&token, '=') && tokens.next_if(|next| is(next, '>')).is_some());
        list.extend(if parts { quote!(,) } else { token.into() });
    }
    Vec::from_iter(Punctuated::<Expr, Token![,]>::parse_terminated.parse2(list).unwrap_or_default())
}
