//! Seeing what ran.

use proptest::prelude::*;

use crate::{Io, lines_with, run_ignored, unsaved};

#[covary::test(config = unsaved(), exhaustive)]
#[ignore = "other tests run it"]
fn chatty(io: Io, sync: bool) {
    println!("opening {io:?} {sync}");
    prop_assume!(io != Io::Buffered || !sync);
    assert_ne!(io, Io::Mmap);
}

#[test]
fn each_row_is_listed_with_its_outcome() {
    let ran = run_ignored("output::chatty", &[], &[("COVARY_ROWS", "1")]);
    assert_eq!(
        lines_with(&ran.stderr, "covary: "),
        [
            "covary: output::chatty: row 1 of 6 passed: io = Buffered, sync = false",
            "covary: output::chatty: row 2 of 6 was rejected: io = Buffered, sync = true",
            "covary: output::chatty: row 3 of 6 FAILED: io = Mmap, sync = false",
        ]
    );
}

#[test]
fn the_minimal_case_prints_last_and_the_error_precedes_the_causes() {
    for fork in ["false", "true"] {
        let ran = run_ignored("output::chatty", &[], &[("PROPTEST_FORK", fork)]);
        let own = "what it prints follows ----\nopening Mmap false\n---- covary: end of what the minimal case printed ----\n";
        let (_, report) = ran.stdout.split_once(own).expect(&ran.stdout);
        assert!(!report.contains("opening"), "{report}");
        assert!(report.find("\nerror: ").unwrap() < report.find("\ncause: ").unwrap(), "{report}");
    }
}
