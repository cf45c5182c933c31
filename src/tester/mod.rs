//! The one way to the user's code: a batch of cases goes in, and their outcomes come out.
//!
//! A [`Subject`] says what a case is and how to run one. A [`Tester`] decides where that happens:
//! in this process or in a child. Whatever searches for failures knows only the tester.

mod channel;
mod child;
mod forked;
mod interface;
mod outcome;
mod placement;
mod twins;

pub(crate) use child::tell_the_parent;
pub(crate) use interface::{OnOutcome, Subject, Tester};
pub(crate) use outcome::Outcome;
pub(crate) use placement::{Forking, with_tester};
