//! Constraints as text, in one language for ACTS, CTWedge and the builder.
//!
//! The `lexer` cuts the text, and the `parser` orders its operators. `meaning` and `comparison` say
//! what each does to its operands. A comparison is evaluated into a `truth_table`, and logic joins
//! those into a `condition`, which becomes a formula.

mod allowance;
mod arithmetic;
mod comparison;
mod condition;
mod lexer;
mod meaning;
mod parser;
mod truth_table;

pub(super) use allowance::Allowance;
pub(super) use lexer::{Language, Lexeme, Lexer};
pub(super) use meaning::Excerpt;
pub(super) use parser::formula;
