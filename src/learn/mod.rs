//! Learn the state machine of stateful code, and ask about what the tests forgot.
//!
//! Inputs are sequences of symbols, and the symbols are any finite space.
//!
//! - [`from_examples`] infers a DFA from accepted and rejected sequences, tests the code against
//!   it, and turns each disagreement into a question.
//! - [`from_code`] and [`from_steps`] learn a machine from the code alone.
//! - A [`Machine`] gives a [`Review`] table to read and to keep as a snapshot, diagrams, and
//!   proptest strategies.

mod active;
mod alphabet;
mod diagram;
mod machine;
mod passive;
mod review;
mod snapshot;
mod strategy;
mod table;

pub use active::{Learned, Learner, from_code, from_steps};
pub use machine::Machine;
pub use passive::{Agreement, Examples, Failure, Question, from_examples};
pub use review::Review;
