use covary::AnyRow;
use covary::prelude::*;
use quickcheck::{Gen, QuickCheck, TestResult};

use crate::{Codec, Io, lines_with, numbered, run_ignored, unsaved};

#[covary::quickcheck(strength = 2, config = unsaved())]
#[require(|io, codec| io != Io::Mmap || codec == Codec::None)]
#[should_panic(
    expected = "minimal case: io = Direct, codec = Lz4, data = [0, 0]\nerror: the property does not hold"
)]
fn rows_and_arguments_both_shrink(io: Io, codec: Codec, #[arbitrary] data: Vec<u8>) -> bool {
    io != Io::Direct || codec != Codec::Lz4 || data.len() < 2
}

#[test]
fn discards_cannot_hide_a_row() {
    let plan = pairwise((each::<Io>(), each::<bool>(), arbitrary::<u8>()));
    let failure = plan.try_quickcheck(|(io, flag, _)| {
        if io == Io::Mmap && flag { TestResult::discard() } else { TestResult::passed() }
    });
    let lines = "left 1 tuple uncovered (strength 2); it rejected every case tried for:\n  0 = Mmap, 1 = true";
    assert!(failure.unwrap_err().to_string().contains(lines));
}

#[test]
fn errors_and_panics_keep_their_messages() {
    let plan = pairwise(numbered(2, 2)).config(unsaved());
    let error = plan.try_quickcheck(|_| Err::<(), _>(404)).unwrap_err().to_string();
    assert!(error.contains("\nerror: returned an error: \"404\"\n"), "{error}");
    let error = plan.try_quickcheck(|row| assert_eq!(row[0], 0, "boom")).unwrap_err().to_string();
    assert!(error.contains("cause: p0 = 1") && error.contains("boom"), "{error}");
}

#[test]
fn a_failure_is_saved_and_runs_first() {
    let folder = tempfile::TempDir::new().unwrap();
    let plan = pairwise((each::<Io>(), arbitrary::<u32>())).name("t").regressions(folder.path());
    plan.try_quickcheck(|(io, n)| io != Io::Mmap || n < 1000).unwrap_err();
    let mut first = None;
    plan.quickcheck(|value| first.get_or_insert(value).1 > 0);
    assert_eq!(first, Some((Io::Mmap, 1000)));
}

#[covary::quickcheck(exhaustive)]
#[ignore = "run by the test below"]
fn subject_prints_cases(io: Io, flag: bool, #[arbitrary] n: u8) {
    println!("\ncase {io:?} {flag} {n}");
}

#[test]
fn quickcheck_tests_never_lowers_coverage() {
    for (tests, cases) in [("1", 6), ("30", 30), ("", 100)] {
        let ran =
            run_ignored("subject_prints_cases", &["--nocapture"], &[("QUICKCHECK_TESTS", tests)]);
        assert_eq!(lines_with(&ran.stdout, "case ").len(), cases);
    }
}

#[test]
fn a_space_serves_plain_quickcheck_and_shrinks_validly() {
    #[derive(Debug, Cover)]
    #[require(|io, flag| io == Io::Direct || !flag)]
    struct Options {
        io: Io,
        flag: bool,
        #[arbitrary]
        n: u8,
    }
    fn holds(options: AnyRow<Options>) -> bool {
        assert!(options.io == Io::Direct || !options.flag);
        !options.flag || options.into_inner().n < 10
    }
    let mut quickcheck = QuickCheck::new().rng(Gen::from_size_and_seed(100, 1));
    let result = format!("{:?}", quickcheck.quicktest(holds as fn(_) -> bool).unwrap_err());
    assert!(
        result.contains("Options { io: Direct, flag: true, n: 10 }\"]), err: None"),
        "{result}"
    );
}

#[test]
fn a_given_config_sets_the_cases_even_at_the_default_of_proptest() {
    let plan = pairwise((each::<bool>(), arbitrary::<u8>()));
    let cases = |plan: covary::Plan<_>| plan.try_quickcheck(|_| true).unwrap().cases();
    assert_eq!(cases(plan.clone()), 100);
    assert_eq!(cases(plan.config(proptest::test_runner::Config::with_cases(256))), 256);
}
