//! Strategies that covary cannot look into, led to their special values.

use std::collections::{BTreeSet, HashSet};

use covary::prelude::*;
use itertools::Itertools;
use proptest::collection::{btree_set, vec};
use proptest::prelude::*;

use crate::{causes, failure_of, unsaved};

#[derive(Debug, Clone, PartialEq)]
enum Op {
    Flush,
    Put(u64, u16),
    Delete(u64),
}

fn ops() -> BoxedStrategy<Vec<Op>> {
    let put = (any::<u64>(), 100..5_000_u16).prop_map(|(key, size)| Op::Put(key, size));
    vec(prop_oneof![Just(Op::Flush), put, any::<u64>().prop_map(Op::Delete)], 0..60).boxed()
}

#[derive(Debug, Clone)]
enum Expr {
    Lit(i64),
    Sub(Box<Expr>, Box<Expr>),
}

fn trees() -> impl Strategy<Value = Expr> {
    any::<i64>().prop_map(Expr::Lit).prop_recursive(4, 24, 2, |inner| {
        (inner.clone(), inner).prop_map(|(a, b)| Expr::Sub(a.into(), b.into()))
    })
}

prop_compose! {
    fn instants()(year in 1_600..=9_999_i32, second in 0..86_400_u32) -> (i32, u32) { (year, second) }
}

/// The minimal cases from several seeds, each within far fewer cases than luck would need.
#[track_caller]
fn found<S: Space + Clone>(space: S, is_bad: impl Fn(S::Value) -> bool) -> String {
    let from = |seed| {
        failure_of(pairwise(space.clone()).seed(seed).cases(1_000).explain(false), |value| {
            assert!(!is_bad(value))
        })
    };
    (0..4).map(|seed| from(seed).minimal_case().unwrap().to_owned()).unique().join(" or ")
}

#[test]
fn ends_and_extremes_are_reached_behind_helpers() {
    assert_eq!(found(sample(instants().boxed()), |own| own == (9_999, 86_399)), "(9999, 86399)");
    assert_eq!(
        found(sample((any::<i32>(), any::<i32>())), |own| own == (i32::MIN, -1)),
        "(-2147483648, -1)"
    );
    assert_eq!(
        found(sample(ops()), |ops| ops.contains(&Op::Delete(u64::MAX))),
        "[Delete(18446744073709551615)]"
    );
    assert_eq!(
        found(sample(vec(Just(()), 3..=900)).cover_map(|own| own.len()), |own| own == 900).len(),
        3
    );
    let places = (1_000..100_000_usize).prop_flat_map(|length| (Just(length), 0..length));
    assert!(!found(sample(places), |(length, at)| at + 1 == length).is_empty());
}

#[test]
fn equal_values_are_reached_at_any_depth_and_shrink_together() {
    let is_deleted = |ops: Vec<Op>| {
        ops.windows(2)
            .any(|run| matches!(run, [Op::Put(a, _), Op::Delete(b)] if a == b && *a >= 1_000))
    };
    assert_eq!(found(sample(ops()), is_deleted), "[Put(1000, 100), Delete(1000)]");
    let wide = || sample((0..u64::MAX).boxed());
    assert_eq!(
        found((wide(), wide()), |(a, b)| a > 5_000 && a + 1 == b && b < u64::MAX - 9),
        "0 = 5001, 1 = 5002"
    );
    fn cancels(tree: &Expr) -> bool {
        let Expr::Sub(a, b) = tree else { return false };
        matches!((&**a, &**b), (Expr::Lit(a), Expr::Lit(b)) if a == b) || cancels(a) || cancels(b)
    }
    assert!(found(sample(trees()), |tree| cancels(&tree)).contains("Sub(Lit(0), Lit(0))"));
}

#[test]
fn each_value_is_one_that_the_strategy_could_make() {
    let odd = (-7..900_i64).prop_filter("odd", |own| own % 2 != 0);
    let space = (
        sample(any::<f64>()),
        sample(odd),
        sample(btree_set(5..1_000_000_u32, 2..9)),
        sample("[b-d]{2,5}"),
        sample(any::<u8>()),
    );
    pairwise(space).cases(2_000).run(|(float, odd, set, word, _): (_, _, BTreeSet<_>, _, _)| {
        assert!(float.is_finite() && odd % 2 != 0 && (-7..900).contains(&odd));
        assert!((2..9).contains(&set.len()) && set.iter().all(|own| (5..1_000_000).contains(own)));
        assert!(
            (2..=5).contains(&word.len()) && word.chars().all(|own| ('b'..='d').contains(&own))
        );
    });
}

#[test]
fn a_strategy_that_panics_at_an_extreme_fails_no_test() {
    let next = any::<u64>().prop_map(|own| own.checked_add(1).unwrap());
    let last = (0..=u64::MAX).prop_map(|own| own.checked_add(1).unwrap());
    pairwise((sample(next), sample(last))).run(|(next, last)| assert!(next > 0 && last > 0));
}

#[test]
fn what_can_be_seen_is_covered_in_pairs_and_the_summary_claims_no_more() {
    let space = (
        sample(prop_oneof![1_000 => Just(0), 1 => Just(1), 1 => Just(2)].boxed()).named("rare"),
        sample((-50..1_000_000_i64).prop_map(|own| own.clamp(-49, 999_998)).boxed()).named("wide"),
        sample(prop::sample::select(vec!['a', 'b', 'c', 'd'])).named("letter"),
        sample(prop::option::weighted(0.001, Just(()))).named("some"),
        sample(any::<bool>()).named("flag"),
        sample(ops()).named("ops"),
    );
    let (plan, mut seen, mut rows) = (pairwise(space), HashSet::new(), 0);
    let summary = plan.try_run(|(rare, wide, letter, some, flag, _)| {
        seen.extend([
            format!("{rare} {wide}"),
            format!("{rare} {some:?}"),
            format!("{letter} {rare} "),
            format!("{flag} {wide}"),
        ]);
        rows += 1;
    });
    for pair in ["1 0", "2 999998", "2 -49", "1 Some(())", "2 Some(())", "d 2 ", "true 0"] {
        assert!(seen.contains(pair), "{pair}");
    }
    let text = summary.unwrap().to_string();
    assert!(text.ends_with("256 cases passed\n  covered: rare, wide, letter, some, flag\n  steered: rare, some, ops"), "{text}");
    // They take only the place of random cases.
    assert_eq!(plan.clone().cases(4).try_run(drop).unwrap().covered().count(), 0);
    assert_eq!(plan.rows().count(), 1);
}

#[test]
fn a_precondition_may_refuse_an_inferred_level() {
    pairwise((sample(0..3), sample(any::<Option<u8>>()), each::<bool>())).run(
        |(number, option, _)| {
            prop_assume!(number > 0 && option.is_some());
            Ok(())
        },
    );
}

#[test]
fn a_cause_says_only_what_was_seen_of_an_inferred_factor() {
    let space = (
        sample(0..1_000_000).named("size"),
        sample(any::<bool>()).named("tls"),
        (0..3).named("other"),
    );
    let failure =
        failure_of(pairwise(space).seed(0), |(size, tls, _)| assert!(size < 70_000 || !tls));
    assert_eq!(causes(&failure), ["size = 70000, tls = true"], "{failure}");
}

#[test]
fn a_walked_failure_is_saved_and_reaches_a_child() {
    let folder = tempfile::tempdir().unwrap();
    let repeats = |ops: Vec<Op>| {
        assert!(
            !ops.windows(2)
                .any(|run| matches!(run, [Op::Delete(a), Op::Delete(b)] if a == b && *a > 9))
        )
    };
    let plan = || pairwise(sample(ops())).name("walked").seed(0);
    let forked = plan().config(unsaved()).fork(true).try_run(repeats).unwrap_err();
    assert_eq!(forked.minimal_case(), Some("[Delete(10), Delete(10)]"));
    assert!(plan().regressions(folder.path()).try_run(repeats).is_err());
    let again = plan().regressions(folder.path()).cases(0).try_run(repeats).unwrap_err();
    assert!(again.to_string().contains("failed on the case saved in"), "{again}");
}

/// The values of a strategy's inferred levels, which are the first rows of its test.
fn covered_values<S: Strategy<Value: ToString> + 'static>(strategy: S) -> HashSet<String> {
    let mut seen = HashSet::new();
    let summary = pairwise(sample(strategy).named("it")).cases(40).try_run(|value| {
        seen.insert(value.to_string());
    });
    assert!(summary.unwrap().covered().eq(["it"]));
    seen
}

#[test]
fn each_level_that_is_said_to_be_covered_has_run() {
    fn assert_has<S: Strategy<Value: ToString> + 'static>(strategy: S, wanted: &[S::Value]) {
        let seen = covered_values(strategy.boxed());
        assert!(wanted.iter().all(|own| seen.contains(&own.to_string())), "{wanted:?} in {seen:?}");
    }
    for _ in 0..8 {
        assert_has(0..=255_u8, &[0, 1, 254, 255]);
        assert_has(0..=255_u32, &[0, 1, 254, 255]);
        assert_has(0..=65_535_usize, &[0, 1, 65_534, 65_535]);
        assert_has(i16::MIN..=i16::MAX, &[i16::MIN, -32_767, 0, 32_766, i16::MAX]);
        assert_has(i32::MIN..=i32::MAX, &[i32::MIN, 0, i32::MAX]);
        assert_has(i64::MIN..=i64::MAX, &[i64::MIN, 0, i64::MAX]);
        assert_has(i64::MIN..i64::MAX, &[i64::MIN, 0, i64::MAX - 1]);
        assert_has(1..=u32::MAX, &[1, 2, u32::MAX - 1, u32::MAX]);
        assert_has(any::<bool>(), &[false, true]);
        assert_has(any::<i8>(), &[i8::MIN, -1, 0, 1, i8::MAX]);
        assert_has(any::<u16>().prop_map(u64::from), &[0, 1, 32_768, 65_535]);
        assert_has(any::<i128>(), &[i128::MIN, -1, 0, 1, i128::MAX]);
        assert_has(0.0..=1.0, &[0.0, 1.0]);
        assert_has(0.1..=1e4_f32, &[0.1, 1e4]);
        assert_has(-0.3..180.0, &[-0.3, 0.0, 180_f64.next_down()]);
        assert_has(-90.0..=-2.5_f32, &[-90.0, -2.5]);
    }
}

#[test]
fn arms_that_print_lone_brackets_are_not_miscounted() {
    #[derive(Clone)]
    struct Token(char);
    impl std::fmt::Debug for Token {
        fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            write!(f, "{}", self.0)
        }
    }
    for signs in [['(', ')', '+', '-'], ['+', '-', ')', '*']] {
        let [a, b, c, d] = signs.map(|sign| Just(Token(sign)));
        let summary = pairwise(sample(prop_oneof![a, b, c, d]).named("token")).try_run(drop);
        assert_eq!(summary.unwrap().covered().count(), 0);
    }
}

#[test]
fn no_value_is_one_that_only_shrinking_could_reach() {
    let inside = (1..1_000_u32).prop_ind_flat_map2(|length| 0..length);
    let below_zero = || vec(-8.0..0.0_f64, 1..4);
    let space = (
        sample(inside),
        sample(vec(prop_oneof![0 => Just(1), 1 => Just(500)], 0..5)),
        sample(below_zero()),
        sample(Just(()).prop_flat_map(move |()| below_zero())),
    );
    let flags = |chance| sample(vec(prop::bool::weighted(chance), 1..4));
    pairwise((flags(0.5), flags(1.0))).cases(600).run(|(_, all)| assert!(!all.contains(&false)));
    pairwise(space).cases(600).run(|((length, at), numbers, floats, hidden)| {
        assert!(at < length && !numbers.contains(&1));
        assert!(floats.iter().chain(&hidden).all(|own| *own < 0.0));
    });
}

#[test]
fn a_number_is_reached_after_any_other_part() {
    let after_texts = ("[a-z]{1,9}", vec("[0-9]{1,3}x?", 0..4), 0..1_000_000_u32).boxed();
    assert!(found(sample(after_texts), |own| own.2 == 999_999).ends_with("999999)"));
    let after_a_list = (vec(any::<u8>(), 20..90), 0.5..9.0_f64, any::<i64>()).boxed();
    assert!(found(sample(after_a_list), |own| own.2 == i64::MIN).ends_with("5808)"));
    let after_a_flat_map = ((1..9_usize).prop_flat_map(|count| vec(0..9, count)), any::<u32>());
    assert_eq!(found(sample(after_a_flat_map), |own| own.1 == u32::MAX), "([0], 4294967295)");
    fn has_the_least(tree: &Expr) -> bool {
        match tree {
            Expr::Lit(own) => *own == i64::MIN,
            Expr::Sub(a, b) => has_the_least(a) || has_the_least(b),
        }
    }
    assert!(found(sample(trees()), |tree| has_the_least(&tree)).contains("5808"));
}

#[test]
fn asking_for_more_never_covers_less() {
    let digits = |count| vec![sample(0..6_u8); count];
    fn distinct<T: std::fmt::Debug + 'static>(plan: covary::Plan<T>) -> usize {
        let mut seen = HashSet::new();
        plan.run(|value| _ = seen.insert(format!("{value:?}")));
        seen.len()
    }
    assert_eq!(distinct(covering((digits(3), 0..1), 3)), 216);
    assert_eq!(distinct(exhaustive((digits(3), 0..2))), 432);
    // With no other levels, the request can mean nothing else.
    assert_eq!(distinct(exhaustive(digits(5)).cases(0)), 7_776);
    assert_eq!(distinct(covering(vec![sample(0..10_u8); 3], 3)), 1_000);
    // Beside other levels, they do not multiply the rows without bound.
    assert_eq!(exhaustive((digits(5), 0..2)).try_run(drop).unwrap().rows(), 2);
}

#[test]
fn a_range_with_an_open_end_is_covered_too() {
    let mut seen = HashSet::new();
    let space = (sample(1_u32..), sample(..1_000_000_u64), sample((..=9_i16).prop_map(i64::from)));
    pairwise(space).run(|(from, to, up_to)| seen.extend([(from, to as i64), (from, up_to)]));
    for pair in [(u32::MAX - 1, 999_998), (1, 999_999), (2, -32_767), (u32::MAX, 8)] {
        assert!(seen.contains(&pair), "{pair:?}");
    }
}

#[test]
fn each_end_of_a_range_of_floats_runs() {
    for (low, high) in [
        (0.001, 1.0),
        (1.0, 1_000.0),
        (0.1, 1e9),
        (-7.3, -0.2),
        (-0.1, 33.3),
        (-0.3, 1e3),
        (-1e3, 0.7),
        (-0.9, 0.9),
        (-1.0, 1e3),
    ] {
        let mut seen = Vec::new();
        let summary =
            pairwise((sample(low..=high), 0..8)).try_run(|pair: (f64, _)| seen.push(pair));
        for pair in itertools::iproduct!([low, high], 0..8) {
            assert!(seen.contains(&pair), "{pair:?} {summary:?}");
        }
    }
}
