//! Orders as spaces, and a checker that finds tests which depend on their order.
//!
//! `n!` orders are too many to try, but a fault of order seldom needs more than three items.
//! [`covering`], [`adjacent`] and [`permutations`] give orders of any list, for a property test:
//!
//! ```
//! use covary::{order, prelude::*};
//!
//! let steps = order::covering(["open", "read", "write", "seek", "close"], 3).before("open", "close");
//! exhaustive(steps).run(|steps| {
//!     let at = |step| steps.iter().position(|&own| own == step);
//!     assert!(at("open") < at("close"));
//! });
//! ```
//!
//! A [`Checker`] runs named tests in such orders, and says which of them disturb which.
//!
//! # Methods and limits
//!
//! At strength 3, Tarui's construction (2008) gives orders by formula, and a local search removes some where the list is
//! short. [`adjacent`] is Williams's zigzag square (1949). A list has at most 5,000 items. [`adjacent`] takes 2,000, or 500 if rules name over a quarter of them. Above strength 3,
//! or with so many rules, `items ^ t` may be at most 33,554,432.

mod checker;
mod few_rules;
mod generate;
mod narrow;
mod neighbours;
mod precedence;
#[doc(hidden)]
pub mod program;
mod search;
mod sequence_counts;
mod shrink;
mod space;
mod triples;
mod verify;

pub use checker::{Checker, Failure, Finding, Summary};
pub use space::{Orders, adjacent, covering, permutations};
