//! A test that has moved from an attribute of proptest's, whose file has a saved seed.

use std::process::Command;

/// The test below reads what this prints.
#[covary::test]
fn subject(number: u64, _flag: bool) {
    println!("drew {number}");
}

#[test]
fn bare_types_still_get_the_values_of_their_seeds() {
    use proptest::prelude::*;
    use proptest::strategy::ValueTree;
    use proptest::test_runner::{RngAlgorithm, TestRng, TestRunner};

    let rng = TestRng::from_seed(RngAlgorithm::ChaCha, &[0x11; 32]);
    let number = any::<u64>()
        .new_tree(&mut TestRunner::new_with_rng(ProptestConfig::default(), rng))
        .unwrap()
        .current();
    let mut command = Command::new(std::env::current_exe().unwrap());
    let output = command.args(["subject_on_saved_seeds", "--nocapture"]).output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert_eq!(
        Vec::from_iter(text.lines().filter_map(|line| line.split_once("drew ")).map(|own| own.1)),
        [number.to_string()]
    );
}

/// No seed fails it, so a test of its seeds would be red.
#[covary::test(failure_persistence = None)]
#[should_panic(expected = "minimal case: ")]
fn one_failure_is_enough(number: u64) {
    assert!(number > 0);
}
