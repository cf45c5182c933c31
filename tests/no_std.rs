//! The tests of a `no_std` crate.

#![no_std]

use covary::prelude::*;

#[derive(Debug, Cover)]
#[require(|low, high| low <= high)]
struct Span {
    #[cover(0..3)]
    low: u8,
    #[cover(one_of![values([0]), 1..3])]
    high: u8,
}

#[covary::test]
#[example(number = 7)]
fn under_the_attribute(
    span: Span,
    number: u8,
    #[cover(classes![0..5, 5..9])] digit: u8,
    #[cover(labelled![1, 2])] step: u8,
) {
    assert!(span.low <= span.high && digit + step <= 10 && number.checked_add(0).is_some());
}

covertest! {
    #[test]
    fn in_the_syntax_of_proptest(number in 0..9_u8) {
        assert!(number < 9);
    }
}
