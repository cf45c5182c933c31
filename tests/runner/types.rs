//! Tests that are written from their types alone.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::ops::Range;
use std::time::Duration;

use covary::prelude::*;
use itertools::{Itertools, iproduct};
use proptest::prelude::*;
use tempfile::TempDir;

use crate::{causes, failure_of, lines_with, run_ignored, unsaved};

#[derive(Debug, Clone, PartialEq, Cover)]
enum Op {
    Put(u64, String),
    Delete(u64),
    Get(u64),
    Flush,
}

impl Op {
    fn variant_and_key(&self) -> (u8, Option<u64>) {
        match *self {
            Self::Put(key, _) => (0, Some(key)),
            Self::Delete(key) => (1, Some(key)),
            Self::Get(key) => (2, Some(key)),
            Self::Flush => (3, None),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Cover)]
enum Expr {
    Lit(i32),
    Neg(Box<Expr>),
    Add(Box<Expr>, Box<Expr>),
    Call(String, Vec<Expr>),
}

impl Expr {
    fn variant_and_children(&self) -> (u8, Vec<&Self>) {
        match self {
            Self::Lit(_) => (0, vec![]),
            Self::Neg(inner) => (1, vec![inner]),
            Self::Add(left, right) => (2, vec![left, right]),
            Self::Call(_, arguments) => (3, arguments.iter().collect()),
        }
    }

    fn nodes(&self) -> Vec<&Self> {
        self.variant_and_children().1.into_iter().flat_map(Self::nodes).chain([self]).collect()
    }
}

fn seeded(seed: u64) -> ProptestConfig {
    ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(seed), ..unsaved() }
}

/// The minimal case and the causes, which must be the same under several seeds.
#[track_caller]
fn found<S: Space + Clone>(space: S, fails: impl Fn(&S::Value) -> bool) -> (String, Vec<String>) {
    let run = |seed| {
        let plan = pairwise(space.clone()).config(seeded(seed));
        let failure = plan.try_run(|value| assert!(!fails(&value))).expect_err("the bug is found");
        (lines_with(&failure.to_string(), "minimal case: ")[0][14..].to_owned(), causes(&failure))
    };
    (0..4).map(run).all_equal_value().unwrap()
}

#[covary::test]
fn types_alone_are_a_test(ops: Vec<Op>, capacity: usize, compress: bool) {
    let mut map = BTreeMap::new();
    for op in ops.into_iter().take(capacity) {
        if let Op::Put(key, value) = op {
            map.insert(key, compress.then_some(value));
        }
    }
    assert!(map.len() <= capacity);
}

#[covary::test]
#[require(|divisor| divisor != 0)]
#[require(|items| !items.is_empty())]
fn a_constraint_refuses_whole_classes(items: Vec<u8>, divisor: u8) {
    assert!(items[0] % divisor < divisor);
}

#[test]
fn each_run_of_operations_comes_with_one_key_and_with_different_ones() {
    for strength in [2, 3] {
        let mut seen = BTreeSet::new();
        let space = bounded::<Vec<Op>>().longest(strength);
        covering((space, each::<bool>(), each::<bool>()), strength).cases(0).run(|(ops, ..)| {
            let (variants, keys): (Vec<_>, Vec<_>) = ops.iter().map(Op::variant_and_key).unzip();
            seen.extend(keys.iter().flatten().all_equal().then(|| (variants.clone(), "one")));
            seen.extend(keys.iter().flatten().all_unique().then_some((variants, "different")));
        });
        let runs = std::iter::repeat_n(0..4, strength).multi_cartesian_product();
        for wanted in iproduct!(runs, ["one", "different"]) {
            assert!(seen.contains(&wanted), "{wanted:?}");
        }
    }
}

#[test]
fn each_constructor_comes_in_each_position_of_each_other() {
    let mut seen = BTreeSet::new();
    pairwise(each::<Expr>()).cases(0).run(|expr| {
        for (parent, children) in expr.nodes().into_iter().map(Expr::variant_and_children) {
            let variants = children.iter().map(|child| child.variant_and_children().0);
            seen.extend(variants.enumerate().map(|(at, child)| ((parent, at), child)));
        }
    });
    for wanted in iproduct!([(1, 0), (2, 0), (2, 1), (3, 0)], 0..4) {
        assert!(seen.contains(&wanted), "{wanted:?}");
    }
}

#[test]
fn a_tree_shrinks_to_its_subtrees() {
    let wanted = Expr::Neg(Box::new(Expr::Lit(1)));
    let (minimal, causes) =
        found(each::<Expr>().named("e"), |expr| expr.nodes().contains(&&wanted));
    assert_eq!((&*minimal, causes), ("e = Neg(Lit(1))", vec![minimal.clone()]));
}

#[test]
fn equal_keys_shrink_together() {
    let (minimal, causes) = found(each::<Vec<Op>>().named("ops"), |ops| {
        let mut pairs = ops.iter().array_combinations();
        pairs.any(
            |pair| matches!(pair, [Op::Put(put, _), Op::Delete(gone)] if put == gone && *put > 100),
        )
    });
    assert_eq!(
        (&*minimal, causes),
        (r#"ops = [Put(101, ""), Delete(101)]"#, vec![minimal.clone()])
    );
}

/// The minimal case, when the saved case of these `lines` is the first to fail.
#[track_caller]
fn shrunk<S: Space>(space: S, lines: &str, fails: impl Fn(&S::Value) -> bool) -> String {
    let folder = TempDir::new().unwrap();
    let saved = folder.path().join("tests/runner/types/t");
    fs::create_dir_all(&saved).unwrap();
    fs::write(saved.join("case.txt"), format!("covary saved case, format 2\n{lines}")).unwrap();
    let plan = pairwise(space).name("t").regressions(folder.path());
    let report = plan.try_run(|value| assert!(!fails(&value))).unwrap_err().to_string();
    assert!(report.contains("failed on the case saved in"), "{report}");
    lines_with(&report, "minimal case: ")[0][14..].to_owned()
}

#[test]
fn a_value_that_is_equal_by_chance_holds_no_others_back() {
    let space = (each::<u32>().named("capacity"), each::<Vec<u32>>().named("keys"));
    let case = "level capacity = small\nlevel keys = two\nvalue capacity = 9\nrecipe capacity = :9\n\
                value keys = [9, 9]\nrecipe keys = :l2:9:9\n";
    let minimal =
        shrunk(space, case, |(capacity, keys)| *capacity >= 9 && !keys.iter().all_unique());
    assert_eq!(minimal, "capacity = 9, keys = [0, 0]");
}

#[test]
fn ranges_that_meet_shrink_together() {
    let case =
        "level spans = a few\nvalue spans = [0..5, 5..7, 0..5]\nrecipe spans = :l3:0:5:5:7:0:5\n";
    let minimal = shrunk(
        each::<Vec<Range<u32>>>().named("spans"),
        case,
        |spans| matches!(&spans[..], [a, b, c] if a.end == b.start && !a.is_empty() && !b.is_empty() && c.len() >= 5),
    );
    assert_eq!(minimal, "spans = [0..1, 1..2, 0..5]");
}

#[test]
fn shrinking_never_goes_round_in_a_circle() {
    let pair = (each::<i32>().named("a"), each::<i32>().named("b"));
    let ordered = failure_of(pairwise(pair).seed(0), |(a, b)| assert!(a >= b));
    let floats = |seed| pairwise(bounded::<f64>().range(0.0..1e300)).seed(seed).explain(false);
    let exact = (0..200).map(|seed| failure_of(floats(seed), |x| assert!(x + 1.0 != x)));
    for report in exact.chain([ordered]).map(|failure| failure.to_string()) {
        assert!(!report.contains("shrinking stopped"), "{report}");
    }
}

#[test]
fn other_values_of_the_same_inputs_are_no_new_cause() {
    for seed in 0..4 {
        let plan = pairwise((each::<i32>().named("a"), each::<i32>().named("b"))).seed(seed);
        let failure = failure_of(plan, |(a, b)| assert!(a.checked_add(b).is_some()));
        assert_eq!(failure.causes().len(), 1, "{failure}");
    }
}

#[test]
fn six_collections_are_explained_in_few_runs() {
    type Six = (Vec<u8>, Vec<String>, BTreeMap<u32, String>, BTreeSet<u64>, Vec<i32>, Vec<bool>);
    let plan = pairwise(each::<Six>()).explain_runs(700).explain_time(Duration::from_secs(600));
    let failure = failure_of(plan, |(_, _, map, ..)| assert!(map.len() < 2));
    assert_eq!(causes(&failure), ["2 in {two, a few, many, very many}"]);
    assert!(!failure.to_string().contains("explaining stopped"), "{failure}");
}

#[test]
fn some_random_cases_go_before_the_planned_lists() {
    let plan = pairwise(each::<Vec<Op>>()).seed(0);
    let (rows, mut seen) = (plan.rows().count(), Vec::new());
    plan.run(|ops| seen.push(ops));
    let keys = seen[rows..rows + 16].iter().flatten().filter_map(|op| op.variant_and_key().1);
    assert!(keys.max() > Some(1 << 40));
}

#[test]
fn random_cases_seldom_repeat() {
    let mut seen = Vec::new();
    pairwise(each::<i64>()).seed(0).run(|number| seen.push(number));
    assert!(seen.iter().duplicates().count() <= 8, "{seen:?}");
}

#[test]
fn a_cause_names_a_relation() {
    let space = (
        each::<Vec<Op>>().named("ops"),
        each::<usize>().named("index"),
        each::<bool>().named("sync"),
    );
    let (minimal, causes) = found(space, |(ops, index, sync)| *sync && *index == ops.len());
    assert_eq!(minimal, "ops = [], index = 0, sync = true");
    assert_eq!(causes, ["sync = true, index = ops.len()"]);

    let pair = (each::<u64>().named("low"), each::<u64>().named("high"));
    assert_eq!(found(pair.clone(), |(low, high)| low == high).1, ["high = low"]);
    assert_eq!(found(pair, |(low, high)| high.checked_sub(1) == Some(*low)).1, ["high = low + 1"]);
}

#[test]
fn no_class_is_blamed_in_which_equal_values_pass() {
    let lists = (each::<Vec<u8>>().named("a"), each::<Vec<u8>>().named("b"));
    let failure = failure_of(pairwise(lists), |(a, b)| assert!(a == b));
    assert!(["a = [], b = [0]", "a = [0], b = []"].contains(&&*causes(&failure)[0]), "{failure}");
    assert_eq!(failure.causes().len(), 1, "{failure}");
}

#[test]
fn a_cause_names_a_class() {
    let space =
        (each::<String>().named("text"), each::<f64>().named("scale"), each::<u8>().named("width"));
    let (_, causes) = found(space, |(text, scale, _)| scale.is_nan() && !text.is_ascii());
    assert_eq!(causes, ["text in several bytes, scale in NaN"]);
}

#[test]
fn a_summary_says_that_only_classes_ran() {
    let summary = exhaustive(each::<(u8, bool)>()).cases(0).try_run(|_| ()).unwrap();
    assert!(summary.to_string().starts_with("12 rows (exhaustive over classes)"), "{summary}");
}

#[test]
fn a_class_that_the_body_rejects_is_told_and_not_counted() {
    let summary =
        pairwise((each::<u32>().named("a"), each::<u32>().named("b"))).try_run(|(_, b)| {
            prop_assume!(b != 0);
            Ok(())
        });
    let summary = summary.unwrap();
    assert_eq!(summary.tuples(), None);
    let told =
        "not covered, since each try was rejected: 6 tuples of classes, such as a = zero, b = zero";
    assert!(summary.to_string().ends_with(told), "{summary}");
}

#[test]
fn a_rejected_level_of_the_users_own_is_no_class_to_excuse() {
    let failure =
        failure_of(pairwise((each::<u32>(), each::<bool>().named("sync"))), |(_, sync)| {
            prop_assume!(!sync);
            Ok(())
        });
    assert!(
        failure.to_string().contains("uncovered") && failure.to_string().contains("sync = true"),
        "{failure}"
    );
}

#[test]
fn a_body_that_rejects_everything_fails() {
    for cases in [0, 256] {
        let failure = failure_of(pairwise(each::<(u8, u8)>()).cases(cases), |_| {
            prop_assume!(false);
            Ok(())
        });
        assert!(failure.to_string().contains("reject"), "{failure}");
    }
}

type Stored = (Vec<Op>, Expr, f64);

fn is_stored_bug((ops, expr, scale): &Stored) -> bool {
    ops.iter().any(|op| matches!(op, Op::Put(1.., text) if !text.is_ascii()))
        && matches!(expr, Expr::Neg(_))
        && *scale < 0.0
}

#[test]
fn format_2_opens() {
    let text = "covary saved case, format 2\nlevel 0 = one\nlevel 1 = Call\nlevel 2 = negative\n\
                value 0 = [Put(1, \"é\")]\nrecipe 0 = :l1:ce792d8e:1:te9\n\
                value 1 = Call(\"\", [Lit(0)])\nrecipe 1 = :341dd0c9:t:l1:a2d76d56:0\n\
                value 2 = -1.0\nrecipe 2 = :fbff0000000000000\n";
    let (folder, mut first) = (TempDir::new().unwrap(), None);
    fs::create_dir_all(folder.path().join("tests/runner/types/t")).unwrap();
    fs::write(folder.path().join("tests/runner/types/t/old.txt"), text).unwrap();
    pairwise(each::<Stored>())
        .name("t")
        .regressions(folder.path())
        .run(|value| _ = first.get_or_insert(value));
    let call = Expr::Call(String::new(), vec![Expr::Lit(0)]);
    assert_eq!(first, Some((vec![Op::Put(1, "é".into())], call, -1.0)));
}

#[test]
fn data_are_saved_as_they_are() {
    let folder = TempDir::new().unwrap();
    let plan = pairwise(each::<Stored>()).name("t").regressions(folder.path());
    let mut last = None;
    let report = plan.try_run(|value| assert!(!is_stored_bug(&value))).unwrap_err().to_string();
    let text = fs::read_to_string(&lines_with(&report, "saved: ")[0][7..]).unwrap();
    assert_eq!(
        text,
        "covary saved case, format 3\n0 = [Put(1, \"é\")]\n1 = Neg(Lit(0))\n2 = -1.0\n"
    );
    plan.run(|value| _ = last.get_or_insert(value));
    let wanted = (vec![Op::Put(1, "é".into())], Expr::Neg(Box::new(Expr::Lit(0))), -1.0);
    assert_eq!(last, Some(wanted), "{text}");
}

#[covary::test(fork, config = unsaved())]
#[ignore = "run by the test below"]
fn crashes_on_related_values(ops: Vec<Op>, key: u64) {
    if key > 1_000 && ops.contains(&Op::Get(key)) {
        std::process::exit(3);
    }
}

#[test]
fn related_values_reach_a_child_and_replay() {
    let minimal = ["minimal case: ops = [Get(1001)], key = 1001"];
    let first = run_ignored("types::crashes_on_related_values", &[], &[]);
    assert_eq!(lines_with(&first.stdout, "minimal case: "), minimal, "{}", first.stdout);
    let line = lines_with(&first.stdout, "replay: ")[0];
    let token = line.split_once("COVARY_REPLAY=").unwrap().1.split(' ').next().unwrap();
    let again = run_ignored("types::crashes_on_related_values", &[], &[("COVARY_REPLAY", token)]);
    assert!(again.stdout.contains("failed on the replayed case"), "{}", again.stdout);
    assert_eq!(lines_with(&again.stdout, "minimal case: "), minimal);
}

#[covary::test(cases = 0, config = unsaved())]
#[ignore = "run by the test below"]
fn fails_on_a_planned_list(ops: Vec<Op>) {
    let is_planned =
        |pair: (&Op, &Op)| matches!(pair, (Op::Delete(gone), Op::Get(key)) if gone == key);
    assert!(!ops.iter().tuple_windows().any(is_planned));
}

#[test]
fn some_shard_runs_the_planned_lists() {
    let passes = |shard| {
        run_ignored("types::fails_on_a_planned_list", &[], &[("COVARY_SHARD", shard)]).passed
    };
    assert!(!["1/3", "2/3", "3/3"].into_iter().all(passes));
}

#[test]
fn an_example_gives_a_value_to_a_type() {
    let plan = pairwise((each::<String>().named("text"), each::<u32>().named("size")));
    let failure = failure_of(plan.example(example!(text = "NUL".to_owned())), |(text, _)| {
        assert_ne!(text, "NUL")
    });
    assert_eq!(causes(&failure), [r#"text = "NUL""#]);
}

#[test]
fn causes_that_differ_by_position_in_a_sequence_are_one() {
    let plan = pairwise(sequences(values(["open", "read", "close"]), 4).named("ops"));
    let failure = failure_of(plan, |ops| {
        assert!(!ops.into_iter().array_combinations().contains(&["close", "read"]))
    });
    assert_eq!(causes(&failure).len(), 1, "{failure}");
    let others = "at the positions (0, 2), (0, 3), (1, 2), (1, 3) and (2, 3)";
    assert!(failure.to_string().contains(others), "{failure}");
}
