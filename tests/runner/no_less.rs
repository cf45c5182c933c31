//! What the user wrote runs, or the test fails and says what to write.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::ops::Range;

use covary::prelude::*;
use itertools::{Itertools, iproduct};
use proptest::prelude::*;
use tempfile::TempDir;

use crate::{causes, failure_of, lines_with, run_ignored, unsaved};

fn assume(holds: bool) -> Result<(), TestCaseError> {
    prop_assume!(holds, "it is assumed");
    Ok(())
}

#[track_caller]
fn assert_has(text: impl ToString, part: &str) {
    assert!(text.to_string().contains(part), "{}", text.to_string());
}

#[derive(Debug, PartialEq, Cover)]
enum Expr {
    Lit(u8),
    Neg(Box<Expr>),
    If(Box<Expr>, Box<Expr>, Box<Expr>),
}

#[derive(Debug, PartialEq, Cover)]
enum Op {
    Push(#[cover(bounded().also([77]))] u8),
    Pop,
    Clear,
}

#[test]
fn a_level_inside_a_list_or_a_tree_must_pass() {
    let ops = || pairwise(each::<Vec<Op>>().named("ops"));
    assert_has(
        failure_of(ops(), |ops| assume(!ops.contains(&Op::Clear))),
        "rejected every case tried for ops = [Clear]",
    );
    assert_has(failure_of(ops(), |ops| assume(!ops.contains(&Op::Push(77)))), "ops = [Push(77)]");
    let trees = pairwise(each::<Vec<Expr>>().named("trees"));
    assert_has(
        failure_of(trees, |trees| assume(!format!("{trees:?}").contains("If"))),
        "trees = [If]",
    );
    // One that needs another before it does pass.
    ops().run(|ops| assume(ops.first().is_none_or(|first| matches!(first, Op::Push(_)))));
}

#[test]
fn a_level_that_a_map_drops_with_its_key_has_not_passed() {
    let plan = pairwise(each::<BTreeMap<bool, Op>>().named("last"));
    let failure = failure_of(plan, |last| assume(!last.values().contains(&Op::Clear)));
    assert_has(failure, "rejected every case tried for last = [(_, Clear)]");
}

#[test]
fn a_rejected_run_takes_no_other_along() {
    let mut seen = HashSet::new();
    let summary = pairwise(bounded::<Vec<u8>>().of(0..20).named("ops")).try_run(|ops| {
        assume(!ops.windows(2).any(|run| run[0] == run[1]))?;
        seen.extend(ops.into_iter().tuple_windows::<(_, _)>());
        Ok(())
    });
    assert_eq!(seen.len(), 20 * 19);
    assert_has(summary.unwrap(), "each try was refused: 20 planned values, such as ops = [0, 0]");
}

#[test]
fn runs_of_operations_keep_the_strength_or_are_refused() {
    let (space, mut seen) =
        (|levels| (bounded::<Vec<u16>>().of(0..levels).named("ops"), 0..2, 0..2), HashSet::new());
    covering(space(30), 3)
        .run(|(ops, ..)| seen.extend(ops.into_iter().tuple_windows::<(_, _, _)>()));
    assert_eq!(seen.len(), 27_000);
    assert_has(
        failure_of(covering(space(101), 3), drop),
        "`ops` has elements of 101 levels, whose runs of 3 are past",
    );
}

#[covary::test]
#[ignore = "run by the test below"]
fn subject_with_a_precondition(divisor: f64, _ops: Vec<Op>) {
    prop_assume!(divisor.is_normal());
}

#[covary::test(exhaustive)]
#[ignore = "run by the test below"]
fn subject_with_a_precondition_in_an_exhaustive_test(divisor: i32, _round: bool) {
    prop_assume!(divisor != 0);
}

#[test]
fn a_precondition_rules_out_classes_quietly_but_not_nearly_all() {
    let ran = run_ignored("subject_with_a_precondition", &[], &[]);
    assert!(ran.passed && ran.stderr.is_empty(), "{}{}", ran.stdout, ran.stderr);
    let space = || (each::<u32>().named("n"), each::<[bool; 3]>().named("flags"));
    assert_has(
        failure_of(pairwise(space()), |(n, _)| assume(n == 0)),
        "rejected all drawn values but 1:\n  n = 0, ",
    );
    assert_has(
        failure_of(exhaustive(space()), |(_, flags)| assume(flags != [true; 3])),
        "flags.0 = true, flags.1 = true, flags.2 = true",
    );
    assert_has(
        failure_of(pairwise(each::<u32>()).cases(0), |_| assume(false)),
        "rejected every case\nlast rejection",
    );
}

#[derive(Debug, Cover)]
#[require(|port, tls| !tls || port == 0x20fb_u32)]
struct Listener {
    port: u32,
    tls: bool,
}

#[test]
fn a_value_that_a_constraint_names_runs() {
    let space =
        (each::<String>().named("name"), each::<i64>().named("id"), each::<bool>().named("admin"));
    let plan = pairwise(space).require(constraint!(|name: String, id: i64, admin: bool| {
        !admin || name == "ro\u{6f}t" && matches!(id, -1_000 | 0)
    }));
    let admins = plan.rows().filter(|row| row.2).map(|(name, id, _)| (name, id)).unique().sorted();
    assert_eq!(admins.collect_vec(), [("root".to_owned(), -1_000), ("root".to_owned(), 0)]);
    let failure = failure_of(pairwise(each::<Vec<Listener>>()), |all| {
        assert!(all.iter().all(|own| !own.tls || own.port == 0))
    });
    assert_eq!(failure.minimal_case(), Some("[Listener { port: 8443, tls: true }]"));
}

#[test]
fn a_value_that_a_constraint_hides_is_refused() {
    const TLS: u32 = 8443;
    let plan =
        |port: covary::Bounded<u32>| pairwise((port.named("port"), each::<bool>().named("tls")));
    let by_name = || constraint!(|port: u32, tls: bool| !tls || port == 0 || port == TLS);
    assert_has(
        plan(bounded()).require(by_name()).try_rows().unwrap_err(),
        "`bounded().also([TLS])`",
    );
    assert!(plan(bounded().also([TLS])).require(by_name()).rows().contains(&(TLS, true)));
    let hidden = constraint!(|port: u32, tls: bool| !tls || port.swap_bytes() == 0x0123_4567);
    assert_has(plan(bounded()).require(hidden).try_rows().unwrap_err(), "no row has `tls = true`");
}

#[test]
fn listed_levels_run_also_where_their_number_varies() {
    let below = each::<u8>().cover_flat_map(|most| {
        values([10, 20, 30, 40, 50].into_iter().filter(move |own| *own <= most))
    });
    let beside = each::<u8>()
        .cover_flat_map(|n| values((0..5 + n % 2).map(|place| (place, n))))
        .cover_map(|own| own.0);
    let (mut levels, mut places) = (HashSet::new(), HashSet::new());
    pairwise((below, 0..30)).cases(0).run(|pair| _ = levels.insert(pair));
    pairwise((beside, 0..30)).cases(0).run(|pair| _ = places.insert(pair));
    assert_eq!(levels, iproduct!([10, 20, 30, 40, 50], 0..30).collect());
    assert!(
        iproduct!(0..5, 0..30).all(|pair| places.contains(&pair))
            && places.iter().any(|own| own.0 == 5)
    );
}

#[covary::test(regressions = std::env::var("SAVED").unwrap())]
#[ignore = "run by the test below"]
fn subject_with_saved_cases(#[cover(values([1, 2]))] size: u8, #[sample(0..9)] other: u8) {
    prop_assume!(size != 2 || other != 0);
}

#[test]
fn a_saved_case_that_no_longer_fits_is_red_until_it_is_retired() {
    let root = TempDir::new().unwrap();
    let folder = root.path().join("tests/runner/no_less/no_less.subject_with_saved_cases");
    fs::create_dir_all(&folder).unwrap();
    for (name, lines) in [
        ("gone", "size = 3"),
        ("changed", "size = 1\nother = 99 { recipe: 1-1 }\n`(timeout in ms)` = 9000"),
        ("rejected", "size = 2"),
    ] {
        fs::write(
            folder.join(format!("{name}.txt")),
            format!("covary saved case, format 3\n{lines}\n"),
        )
        .unwrap();
    }
    let run = |update| {
        run_ignored(
            "subject_with_saved_cases",
            &[],
            &[("SAVED", root.path().to_str().unwrap()), ("COVARY_UPDATE", update)],
        )
    };
    let report = run("0").stdout;
    for part in [
        "no longer runs 3 failures as saved",
        "gone.txt: `size` has no level `3` any more",
        "changed.txt: other = 99 cannot be rebuilt",
        "rejected.txt: the test rejects it",
        "retire them all: COVARY_UPDATE=1 cargo test no_less::subject_with_saved_cases",
    ] {
        assert_has(&report, part);
    }
    assert!(run("1").passed && run("0").passed);
    assert_eq!(
        fs::read_to_string(folder.join("gone.retired-1")).unwrap(),
        "covary saved case, format 3\nsize = 3\n"
    );
    assert_has(fs::read_to_string(folder.join("changed.txt")).unwrap(), "`(timeout in ms)` = 9000");
    assert!(!folder.join("gone.txt").exists());
}

#[test]
#[should_panic]
#[ignore = "run by the test below"]
fn subject_that_should_panic() {
    let levels = std::env::var("LEVELS").unwrap().parse().unwrap();
    pairwise(0..levels).config(unsaved()).run(|level: u8| assert!(draw(0..levels - 1) < level));
}

#[test]
#[cfg(unix)]
fn a_mistake_in_a_builder_is_not_the_panic_that_a_test_should_have() {
    let run =
        |levels| run_ignored("no_less::subject_that_should_panic", &[], &[("LEVELS", levels)]);
    assert!(run("2").passed);
    assert!(!run("1").passed);
    let mistaken = run("0");
    assert!(!mistaken.passed);
    assert_has(
        mistaken.stderr,
        "look at the result of `try_run` or `try_rows`:\n`value` has no levels",
    );
}

#[test]
fn a_cause_that_is_just_the_minimal_case_is_left_out() {
    let failure = failure_of(pairwise((0..3, 0..3)), |pair| assert!(pair != (1, 1)));
    assert!(
        lines_with(&failure.to_string(), "cause: ").is_empty() && failure.causes().len() == 1,
        "{failure}"
    );
}

#[test]
fn one_bug_in_an_iterator_has_one_cause() {
    let space = (
        each::<Vec<u8>>().named("items"),
        each::<usize>().named("skip"),
        each::<usize>().named("take"),
    );
    for seed in 0..6 {
        let failure = failure_of(pairwise(space.clone()).seed(seed), |(items, skip, take)| {
            let hint = items.len().min(take).saturating_sub(skip);
            assert_eq!(items.iter().skip(skip).take(take).count(), hint);
        });
        assert_eq!(failure.causes().len(), 1, "{failure}");
    }
}

#[test]
fn the_ends_of_two_ranges_are_named_with_their_relation() {
    let space = (each::<Range<u32>>().named("a"), each::<Range<u32>>().named("b"));
    pairwise(space.clone()).run(|(a, b)| assert!(a.start <= a.end && b.start <= b.end));
    let failure = failure_of(pairwise(space).seed(0), |(a, b)| assert!(a.end != b.start));
    assert_eq!(causes(&failure), ["b.start = a.end"], "{failure}");
}

#[test]
fn a_pattern_that_fails_anywhere_says_so() {
    let ops = || pairwise(each::<Vec<Op>>().named("ops")).seed(0);
    let anywhere =
        failure_of(ops(), |ops| assert!(!ops.windows(2).any(|run| run == [Op::Clear, Op::Pop])));
    assert_has(anywhere, "\n  fails at any position in ops, for a sample of");
    let at_the_start = failure_of(ops(), |ops| assert!(!ops.starts_with(&[Op::Clear, Op::Pop])));
    assert!(!at_the_start.to_string().contains("any position"), "{at_the_start}");
    let trees = pairwise(each::<Expr>().named("tree")).seed(0);
    assert_has(
        failure_of(trees, |tree| assert!(!format!("{tree:?}").contains("Neg(Neg("))),
        "fails at any position in tree",
    );
}

#[test]
fn a_later_shortfall_hides_no_failure() {
    let plan = pairwise(each::<Vec<Op>>().named("ops")).keep_going(true).cases(0).seed(0);
    let plan = plan.example(example!(ops = vec![Op::Pop]));
    let failure = failure_of(plan, |ops| {
        assume(!ops.contains(&Op::Clear))?;
        prop_assert!(!ops.contains(&Op::Push(77)));
        Ok(())
    });
    assert_eq!(failure.minimal_case(), Some("ops = [Push(77)]"), "{failure}");
}

#[test]
fn an_example_may_give_two_positions_of_a_sequence() {
    let plan =
        pairwise(sequences(each::<u8>(), 3).named("s")).example(example!(s.0 = 11_u8, s.1 = 22_u8));
    assert_eq!(plan.rows().next(), Some(vec![11, 22]));
}

#[test]
fn an_example_is_what_the_body_gets_also_behind_a_map() {
    let doubled = bounded::<u32>().range(..1_000_000).cover_map(|half| 2 * half);
    let halved =
        each::<u32>().cover_filter_map("even", |all| all.is_multiple_of(2).then_some(all / 2));
    let plan = pairwise((doubled.named("doubled"), halved.named("halved")));
    let plan = plan.example(example!(doubled = 123_456_u32, halved = 77_u32));
    assert_eq!(plan.rows().next(), Some((123_456, 77)));
    let failure = failure_of(plan.fork(true), |pair| assert_ne!(pair, (123_456, 77)));
    assert_eq!(failure.minimal_case(), Some("doubled = 123456, halved = 77"), "{failure}");
}

#[test]
fn an_example_behind_a_map_has_near_misses_that_pass_through_it() {
    let space = each::<String>().cover_map(|text| text.replace('=', ":")).named("line");
    let mut seen = HashSet::new();
    pairwise(space).example(example!(line = "colour=magenta".to_owned())).run(|line| {
        seen.insert(line);
    });
    assert!(seen.remove("colour=magenta"));
    assert!(seen.iter().any(|line| line.starts_with("colour:m")), "{seen:?}");
    assert!(seen.iter().all(|line| !line.contains('=')), "{seen:?}");
}

#[test]
fn a_literal_that_a_map_would_change_needs_its_type() {
    fn plan<T: Cover + Into<i64>>() -> covary::Plan<i64> {
        pairwise(each::<T>().cover_map(|half| 2 * half.into()).named("doubled"))
    }
    for plan in [plan::<u32>, plan::<i32>] {
        let error = plan().example(example!(doubled = 1235)).try_rows().unwrap_err();
        assert_has(error, "`doubled` is `i64`, but its value is `i32`");
        let plan = plan().example(example!(doubled = 1235_i64));
        assert_eq!(plan.rows().next(), Some(1235));
        let failure = failure_of(plan.fork(true), |doubled| assert_ne!(doubled, 1235));
        assert_has(failure.minimal_case().unwrap(), "doubled = 1235");
    }
    let loud = each::<String>().cover_map(|text| Box::<str>::from(text.to_uppercase()));
    let error = pairwise(loud.named("loud")).example(example!(loud = "a")).try_rows().unwrap_err();
    assert_has(error, "but its value is `&str`");
}

#[test]
fn an_example_passes_a_field_s_map_and_gets_its_wrapper() {
    #[derive(Debug, PartialEq, Cover)]
    enum Size {
        Even(#[cover(bounded::<u32>().range(..1_000).cover_map(|half| 2 * half))] u32),
        Unknown,
    }
    for example in [example!(size.Even = 246), example!(size.Even = 246_u32)] {
        let plan = pairwise(each::<Size>().named("size")).example(example);
        assert_eq!(plan.rows().next(), Some(Size::Even(246)));
    }
}

#[test]
fn the_ends_of_an_example_s_range_are_not_swapped() {
    let plan = pairwise(each::<Range<u32>>().named("r"))
        .example(example!(r.start = 900_u32, r.end = 5_u32));
    assert_has(failure_of(plan, drop), "start <= end");
}
