use std::fmt::Debug;
use std::num::NonZero;

use covary::Plan;
use covary::prelude::*;
use proptest::prelude::*;

use crate::{Codec, Io, failure_of, lines_with, numbered, unsaved};

fn minimal<T: Debug + 'static>(plan: Plan<T>, mut fails: impl FnMut(&T) -> bool) -> String {
    let failure = failure_of(plan.explain(false), |value| assert!(!fails(&value)));
    failure.minimal_case().unwrap_or_else(|| panic!("{failure}")).to_owned()
}

#[test]
fn the_report_names_the_row_the_case_the_cause_and_the_replay() {
    let space = (
        each::<Io>().named("io"),
        each::<Codec>().named("codec"),
        values([1, 2, 8]).named("threads"),
        classes![Just(0), 1..4096usize, 4096..1_000_000usize].named("size"),
        sample(any::<Vec<u8>>()).named("data"),
    );
    let plan = pairwise(space)
        .require(constraint!(|io: Io, codec: Codec| io != Io::Mmap || codec == Codec::None))
        .name("round_trips");
    for seed in 0..5 {
        let failure = failure_of(plan.clone().seed(seed), |(io, _, _, size, data)| {
            assert!(io != Io::Direct || size <= 4096 || data.len() < 2, "torn write");
        });
        let report = failure.to_string();
        let lines: Vec<&str> = report.lines().collect();
        assert!(
            lines[0].starts_with("round_trips failed on ") && lines[0].ends_with(" (strength 2)")
        );
        assert_eq!(
            [lines[1], lines[3], lines[4]],
            [
                "minimal case: io = Direct, codec = None, threads = 1, size = 4097, data = [0, 0]",
                "cause: io = Direct, size = 4097 (in 4096..1_000_000usize), data = [0, 0]",
                "  fails for all 18 combinations of codec and threads",
            ]
        );
        assert!(lines[2].starts_with("error: panicked at tests/runner/shrink.rs:"), "{report}");
        assert!(lines[2].ends_with(": torn write"));
        assert!(lines[5].starts_with("replay: COVARY_REPLAY=round_trips/2."), "{report}");
    }
}

#[test]
fn shrinking_and_explaining_stay_on_valid_rows() {
    let is_valid = |row: &Vec<u8>| row[0] + row[1] >= 3 && row[2] != row[3];
    for seed in 0..10 {
        let mut invalid = 0;
        let plan = pairwise(numbered(5, 3).cover_filter("valid", is_valid)).seed(seed);
        let failure = failure_of(plan, |row| {
            invalid += usize::from(!is_valid(&row));
            assert_ne!(row[4], 2);
        });
        assert_eq!(failure.minimal_case(), Some("p0 = 1, p1 = 2, p2 = 0, p3 = 1, p4 = 2"));
        assert_eq!(invalid, 0);
    }
}

#[test]
fn factors_that_must_be_equal_fall_together() {
    let plan = pairwise(numbered(3, 4)).example(example!(vec![3, 2, 3]));
    assert_eq!(minimal(plan, |row| row[0] == row[2]), "p0 = 0, p1 = 0, p2 = 0");
}

#[test]
fn a_sequence_loses_elements_anywhere() {
    use Io::{Buffered, Direct, Mmap};
    let plan = pairwise(sequences(each::<Io>(), 5))
        .example(example!(vec![Mmap, Direct, Buffered, Mmap, Mmap]));
    assert_eq!(
        minimal(plan, |ios| ios.iter().skip_while(|io| **io != Direct).any(|io| *io == Mmap)),
        "[Direct, Mmap]"
    );
}

#[test]
fn a_failure_moves_to_the_earliest_class_that_has_one() {
    let sizes = classes![Just(0), 1..1000, 1000..9999].named("size");
    let plan = pairwise(sizes).example(example!(size in "1000..9999")).seed(1);
    assert_eq!(minimal(plan, |size| *size > 100), "size = 101");
}

#[test]
fn a_mapped_value_is_shown_beside_its_members() {
    let space = ((0..3).named("a"), (0..3).named("b")).cover_map(|(a, b)| a * 10 + b);
    assert_eq!(minimal(pairwise(space), |n| *n == 12), "a = 1, b = 2, which builds 12");
}

#[test]
fn shrinking_keeps_to_the_failure_that_was_found() {
    let failure = failure_of(pairwise(0..3).example(example!(2)).explain(false), |level| {
        assert_ne!(level, 0, "another bug");
        assert_ne!(level, 2, "the bug");
    });
    assert_eq!(failure.minimal_case(), Some("2"));
}

#[test]
fn a_shrink_that_is_cut_short_says_so() {
    let config = ProptestConfig { max_shrink_iters: 3, ..unsaved() };
    let plan = pairwise((each::<bool>(), sample(1000..u64::MAX))).config(config).explain(false);
    let report = plan.try_run(|(_, n)| assert_eq!(n, 1000)).unwrap_err().to_string();
    assert!(lines_with(&report, "note: ")[0].starts_with("note: shrinking stopped after 3 runs"));
}

#[test]
fn a_panic_while_building_the_value_is_a_failure_of_its_row() {
    let space = (0..3_u8).named("n").cover_map(|n| 10 / (2 - n));
    assert_eq!(failure_of(pairwise(space), |_| ()).minimal_case(), Some("n = 2"));
}

#[test]
fn a_sequence_of_samples_loses_elements_anywhere() {
    for seed in 0..5 {
        let plan = pairwise(sequences(sample(0..100), 6)).seed(seed);
        assert_eq!(minimal(plan, |list| list.iter().any(|n| *n > 90)), "[91]");
    }
}

#[test]
fn values_that_print_differently_each_time_still_shrink_to_an_end() {
    let set = || sample(prop::collection::hash_set(0..100, 5));
    let failure =
        failure_of(pairwise((0..2, set(), set())).explain(false), |_| Err(TestCaseError::fail("")));
    assert!(!failure.to_string().contains("shrinking stopped"), "{failure}");
}

#[test]
fn a_large_value_that_plays_no_part_shrinks_in_one_run() {
    let space = (each::<bool>().named("flag"), sample(vec![any::<u8>(); 2000]).named("data"));
    let mut runs = 0;
    let case = minimal(pairwise(space).seed(0), |(flag, _)| {
        runs += 1;
        *flag
    });
    assert_eq!(case, format!("flag = true, data = {:?}", [0; 2000]));
    assert!(runs < 20, "{runs} runs");
}

#[test]
fn a_cause_cuts_a_long_value_short() {
    let space = (each::<bool>().named("flag"), sample("a{0,400}").named("text"));
    let failure =
        failure_of(pairwise(space).seed(0), |(flag, text)| assert!(!flag || text.len() < 300));
    let (start, end) = ("a".repeat(99), "a".repeat(49));
    let expected =
        format!("flag = true, text = \"{start}…(152 more characters, hash b3abdff9)…{end}\"");
    assert_eq!(crate::causes(&failure), [expected]);
}

#[test]
fn levels_are_tried_again_once_a_value_is_simplest() {
    let space = ((0..3).named("n"), sample(0..u64::MAX).named("drawn"));
    let case = minimal(pairwise(space).seed(0), |&(n, drawn)| n == 2 || drawn == 0);
    assert_eq!(case, "n = 0, drawn = 0");
}

#[test]
fn a_strategy_that_panics_on_a_simpler_value_does_not_hide_the_failure() {
    let divisors = sample((0..u64::MAX).prop_map(|n| NonZero::new(n).unwrap())).named("divisor");
    let space = (each::<bool>().named("flag"), divisors);
    let plan = pairwise(space).seed(0);
    let failure = failure_of(plan.clone(), |(flag, divisor)| assert!(!flag || divisor.get() < 100));
    assert_eq!(failure.minimal_case(), Some("flag = true, divisor = 100"));
    assert_eq!(crate::causes(&failure), ["flag = true, divisor = 100"]);

    let failure = failure_of(plan, |(flag, _)| assert!(!flag));
    assert_eq!(failure.minimal_case(), Some("flag = true, divisor = 1"));
}

#[test]
fn a_tree_that_panics_while_it_shrinks_does_not_hide_the_failure() {
    let fragile = (0..u64::MAX).prop_filter("", |&n| NonZero::new(n).unwrap().get() > 0);
    let space = (each::<bool>().named("flag"), sample(fragile).named("n"));
    let failure = failure_of(pairwise(space).seed(0), |(flag, _)| assert!(!flag));
    assert_eq!(failure.minimal_case(), Some("flag = true, n = 1"));
}

#[test]
fn a_value_of_very_many_steps_shrinks_to_an_end() {
    let space = (each::<bool>().named("flag"), sample(vec![any::<u64>(); 1_600]).named("data"));
    let config = ProptestConfig { max_shrink_iters: 9_000, ..unsaved() };
    let plan = pairwise(space).config(config).seed(0).explain(false);
    let failure = plan.try_run(|(flag, _)| assert!(!flag)).unwrap_err();
    assert_eq!(failure.minimal_case(), Some(&*format!("flag = true, data = {:?}", [0; 1_600])));
    assert_eq!(lines_with(&failure.to_string(), "note:"), [""; 0]);
}
