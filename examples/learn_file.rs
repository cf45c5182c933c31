//! Asks what the tests of a file handle forgot: may it be opened twice, or again once closed?
//!
//! `cargo run --features learn --example learn_file`

use Call::{Close, Open, Write};
use covary::learn::{self, Examples};
use covary::{Cover, each};

#[derive(Debug, Clone, Copy, PartialEq, Cover)]
enum Call {
    Open,
    Write,
    Close,
}

#[derive(Default)]
enum Handle {
    #[default]
    New,
    Opened,
    Closed,
}

impl Handle {
    fn call(&mut self, call: Call) -> Result<(), &'static str> {
        *self = match (&self, call) {
            (Self::Closed, _) => return Err("closed"),
            (Self::New, Write | Close) => return Err("not open"),
            (_, Open | Write) => Self::Opened,
            (_, Close) => Self::Closed,
        };
        Ok(())
    }
}

fn succeeds(calls: &[Call]) -> bool {
    let mut handle = Handle::default();
    calls.iter().all(|&call| handle.call(call).is_ok())
}

/// The tests that anyone would write first.
fn examples() -> Examples<Call> {
    learn::from_examples(each::<Call>())
        .failure_is_final(true)
        .accept([Open, Close])
        .accept([Open, Write, Write, Close])
        .reject([Write])
        .reject([Close])
        .reject([Open, Close, Write])
        .reject([Open, Close, Close])
}

fn main() {
    let mut examples = examples().max_length(12);
    while let Err(failure) = examples.try_run(succeeds) {
        assert!(failure.error().is_none(), "{failure}");
        println!("{failure}\n\nSuppose that the code is right.\n");
        for question in failure.questions() {
            examples = examples.example(question.sequence().to_vec(), question.code_accepts());
        }
    }
    let agreement = examples.run(succeeds);
    println!("{agreement}\n\n{}", agreement.machine().to_mermaid());
}

#[test]
fn opening_twice_and_reopening_are_the_questions() {
    let failure = examples().try_run(succeeds).unwrap_err();
    let asked: Vec<_> = failure.questions().iter().map(|question| question.sequence()).collect();
    assert_eq!(asked, [&[Open, Open][..], &[Open, Close, Open]]);
}
