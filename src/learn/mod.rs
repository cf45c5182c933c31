//! Learn the state machine of stateful code, and ask about what the tests forgot.
//!
//! Inputs are sequences of symbols, and the symbols are any finite space.
//!
//! - [`from_examples`] infers a DFA from accepted and rejected sequences, tests the code against
//!   it, and turns each disagreement into a question.
//! - [`from_code`] and [`from_steps`] learn a machine from the code alone.
//! - A [`Machine`] gives a [`Review`] table to read and to keep as a snapshot, diagrams, and
//!   proptest strategies.
//!
//! # Methods
//!
//! From examples, a DFA is learned by blue-fringe state merging (EDSM, by Lang, Pearlmutter and Price),
//! which keeps every label. With [`noise`](Examples::noise), merging follows BLUE* (Sebban, Janodet and
//! Tantini): a state takes the label of most of its examples, and a statistical test against the stated
//! share refuses merges that misclassify too many. An example that the code confirms is always kept.
//!
//! From the code, the learner is L# (Vaandrager, Garhewal, Rot and Wißmann), and caches every answer that
//! it builds on. Each hypothesis has to pass a complete suite in the style of the Wp method, and random
//! tests. It must also be right on every prefix of a [hint](Learner::hints), on the hint with one symbol
//! left out, put in, replaced or repeated up to 8 more times, and on every suffix of a hint after every
//! transition. That is about `states × symbols` tests for each symbol of a hint. While [`from_code`] has
//! seen only one answer, apart from that to the empty sequence, it looks for another at random, and takes
//! what it finds as a hint.

mod active;
mod alphabet;
mod diagram;
mod machine;
mod passive;
mod review;
mod snapshot;
mod strategy;
mod table;

use covary_engine::{Error, ErrorKind};

pub use active::{Learned, Learner, from_code, from_steps};
pub use machine::Machine;
pub use passive::{Agreement, Examples, Failure, Question, from_examples};
pub use review::Review;

/// Whether it is a finding, and no mistake of the test.
fn is_of_the_code(error: &Error) -> bool {
    error.kind() == ErrorKind::Behaviour
}
