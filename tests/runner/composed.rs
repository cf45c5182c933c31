//! Any space inside any other: refusals, dependents, strategies in lists, long arrays and trees.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fs;
use std::sync::Mutex;

use covary::Plan;
use covary::prelude::*;
use itertools::{Itertools, iproduct};
use proptest::prelude::*;
use tempfile::TempDir;

use crate::{failure_of, lines_with, run_ignored, unsaved};

fn minimal<S: Space>(space: S, body: impl FnMut(S::Value) + Clone) -> String {
    let plan = pairwise(space).explain(false);
    let from = |seed| failure_of(plan.clone().seed(seed), body.clone());
    let cases = (0..6).map(|seed| from(seed).minimal_case().unwrap_or("none").to_owned());
    cases.dedup().join(" or ")
}

#[test]
fn a_filter_on_an_ordinary_type_keeps_its_classes_and_holds_while_shrinking() {
    let odd = each::<i32>().cover_filter("odd", |number| number % 2 != 0);
    let rows = pairwise(odd.clone()).rows().collect_vec();
    assert!(rows.iter().all(|number| number % 2 != 0), "{rows:?}");
    assert!(rows.contains(&1) && rows.contains(&i32::MAX) && rows.iter().any(|own| *own < 0));
    assert_eq!(minimal(odd, |number| assert!(number < 100)), "101");
}

/// It has no `Cover`, and its constructor refuses some input.
#[derive(Debug)]
struct Port(u16);

fn ports() -> impl Space<Value = Port> {
    each::<u32>()
        .cover_filter_map("a port", |own| own.try_into().ok().filter(|own| *own > 0).map(Port))
}

#[test]
fn a_list_takes_elements_that_have_no_cover_and_may_be_refused() {
    let lists = || bounded::<Vec<Port>>().of(ports()).longest(20);
    pairwise(lists())
        .run(|ports| assert!(ports.len() <= 20 && ports.iter().all(|port| port.0 > 0)));
    assert_eq!(minimal(lists(), |ports| assert!(ports.len() < 2)), "[Port(1), Port(1)]");
}

#[test]
fn a_strategy_shrinks_at_any_depth() {
    let rows =
        bounded::<Vec<_>>().of(bounded::<Vec<_>>().of((sample(0..1000_u32), each::<bool>())));
    let found = minimal(rows, |rows| assert!(rows.concat().iter().all(|(own, _)| *own < 500)));
    assert_eq!(found, "[[(500, false)]]");
}

#[test]
fn a_list_may_depend_on_a_drawn_list_also_inside_a_list() {
    let picks = || {
        each::<Vec<u8>>().cover_filter("not empty", |own| !own.is_empty()).cover_flat_map(|pool| {
            let indices = bounded::<Vec<usize>>().of(0..pool.len()).longest(9);
            indices.cover_map(move |indices| (pool.clone(), indices))
        })
    };
    let holds =
        |(pool, indices): (Vec<u8>, Vec<usize>)| assert!(indices.iter().all(|&at| pool[at] < 7));
    let plan = pairwise(picks());
    assert_eq!(plan.minimal_value(&failure_of(plan.clone(), holds)), Some((vec![7], vec![0])));
    let nested = bounded::<Vec<_>>().of(picks()).longest(5);
    assert_eq!(minimal(nested, |all| all.into_iter().for_each(holds)), "[([7], [0])]");
}

#[test]
fn a_page_of_bytes_has_the_classes_of_a_list() {
    let summary = pairwise(each::<[u8; 4096]>()).cases(16).try_run(|_| ()).unwrap();
    assert!(summary.rows() <= 3, "{summary}");
    let plan = pairwise(each::<[u8; 4096]>()).seed(0).explain(false);
    let failure = failure_of(plan.clone(), |page| assert!(page[4000] < 9));
    let set =
        plan.minimal_value(&failure).unwrap().into_iter().enumerate().filter(|(_, own)| *own > 0);
    assert_eq!(set.collect_vec(), [(4000, 9)]);
}

#[test]
fn each_class_of_a_set_has_its_length_whatever_its_elements() {
    for seed in 0..10 {
        let sets = bounded::<BTreeSet<u8>>().of(sample(0..100_u8));
        let lengths = pairwise(sets).seed(seed).rows().map(|set| set.len()).sorted().collect_vec();
        assert!(matches!(lengths[..], [0, 1, 2, 3..16, 16..64, 64..999]), "{lengths:?}");
    }
    let maps = bounded::<BTreeMap<u8, bool>>().of((each::<u8>().cover_map(|key| key % 5), each()));
    assert!(matches!(
        pairwise(maps).rows().map(|map| map.len()).sorted().collect_vec()[..],
        [0, 1, 2, 3..=5]
    ));
}

#[derive(Debug, Cover)]
#[require(|width, height| width != height)]
struct Window {
    #[cover(0..9)]
    width: u8,
    #[cover((0..9).negative([0]))]
    height: u8,
    parent: Option<Box<Window>>,
}

#[test]
fn a_recursive_struct_keeps_its_factors_constraints_and_negative_levels() {
    let mut seen = HashSet::new();
    pairwise((each::<Window>(), row_is_negative())).run(|(window, is_negative)| {
        seen.insert((window.width, window.height));
        let all = std::iter::successors(Some(&window), |own| own.parent.as_deref()).collect_vec();
        assert!(all.iter().all(|own| own.width != own.height));
        assert_eq!(all.iter().filter(|own| own.height == 0).count(), usize::from(is_negative));
    });
    assert_eq!(seen, iproduct!(0..9, 0..9).filter(|(width, height)| width != height).collect());
}

#[test]
fn shrinking_moves_amounts_and_lowers_equal_letters_together() {
    let pair = (bounded::<u16>().range(..=1000), bounded::<u16>().range(..=1000));
    assert_eq!(minimal(pair, |(a, b)| assert!(a + b < 1500)), "0 = 500, 1 = 1000");
    let shares_a_letter = |(a, b): (String, String)| assert!(!a.chars().any(|own| b.contains(own)));
    assert_eq!(minimal(each::<(String, String)>(), shares_a_letter), r#"0 = "a", 1 = "a""#);
}

#[test]
fn a_second_bound_narrows_the_first() {
    let space = (
        bounded::<f64>().range(0.0..).range(..=1.0),
        bounded::<String>().alphabet("abc").alphabet("bcd").longest(3).longest(9),
    );
    pairwise(space).run(|(share, text)| {
        assert!((0.0..=1.0).contains(&share) && text.len() <= 3 && !text.contains(['a', 'd']));
    });
}

#[test]
fn a_class_of_one_value_is_not_called_a_sample() {
    let places = each::<Vec<u8>>().named("items").cover_flat_map(|items| {
        (0..items.len()).cover_map(move |at| (items.len(), at)).named("at")
    });
    let report = failure_of(pairwise(places).seed(1), |own| assert!(own != (4, 3))).to_string();
    assert!(!report.contains("values of at"), "{report}");
}

#[test]
fn a_failure_that_either_of_two_assertions_may_see_is_shrunk() {
    let found = minimal(each::<Vec<u8>>(), |keys| {
        for key in keys.iter().map(|key| (key, ())).collect::<HashMap<_, _>>().into_keys() {
            let is_kept = keys.len() < 4 || *key <= 9;
            assert!(key % 2 == 0 || is_kept, "odd key lost");
            assert!(key % 2 == 1 || is_kept, "even key lost");
        }
    });
    assert!(
        found.split(" or ").all(|case| ["[0, 0, 0, 10]", "[0, 0, 0, 11]"].contains(&case)),
        "{found}"
    );
}

#[test]
fn a_poisoned_lock_is_not_taken_for_a_second_assertion() {
    let lock = Mutex::new(());
    let failure = failure_of(pairwise(each::<u8>()), |number| {
        let _guard = lock.lock().unwrap();
        assert!(number < 9);
    });
    assert!(failure.minimal_case().is_none() && failure.to_string().contains("poisoned lock"));
}

mod before {
    #[derive(Debug, covary::Cover)]
    pub(super) enum Op {
        Flush,
        Put { key: u8, is_sync: bool, text: String },
    }
}

mod after {
    #[derive(Debug, PartialEq, covary::Cover)]
    pub(super) enum Op {
        Put { text: String, ttl: Option<u32>, key: u8 },
        Get(u8),
    }
}

#[test]
fn a_saved_case_is_readable_and_outlives_changes_to_arguments_and_fields() {
    let folder = TempDir::new().unwrap();
    fn saving<T: std::fmt::Debug + 'static>(plan: Plan<T>, folder: &TempDir) -> Plan<T> {
        plan.name("t").regressions(folder.path())
    }
    let old =
        (each::<bool>().named("gone"), each::<Vec<before::Op>>().named("ops"), (0..9).named("n"));
    let failure = saving(pairwise(old), &folder).cases(5_000).try_run(|(_, ops, n)| {
        let is_bad = |op: &before::Op| matches!(op, before::Op::Put { key: 7.., is_sync: true, text } if text.chars().count() > 1);
        assert!(n < 3 || !ops.iter().any(is_bad));
    });
    let report = failure.unwrap_err().to_string();
    assert_eq!(
        fs::read_to_string(&lines_with(&report, "saved: ")[0][7..]).unwrap(),
        "covary saved case, format 3\ngone = false\nops = [Put { key: 7, is_sync: true, text: \"aa\" }]\nn = 3\n"
    );

    let new =
        ((0..9).named("n"), each::<f32>().named("added"), each::<Vec<after::Op>>().named("ops"));
    let mut first = None;
    saving(pairwise(new), &folder).run(|value| _ = first.get_or_insert(value));
    assert_eq!(
        first,
        Some((3, 0.0, vec![after::Op::Put { text: "aa".into(), ttl: None, key: 7 }]))
    );
}

#[covary::test(seed = 1, explain = false, config = ProptestConfig { max_shrink_iters: 20, ..unsaved() })]
#[ignore = "run by the test below"]
fn subject_with_a_large_value(rows: Vec<[bool; 32]>) {
    assert!(rows.len() < 512, "too many");
}

#[covary::test(explain = false, config = unsaved())]
#[ignore = "run by the test below"]
fn subject_with_marks_in_its_value(#[cover(bounded().alphabet("{, }/@+]'\"\\é\n"))] text: String) {
    assert!(text.chars().unique().count() < 11, "too many");
}

#[test]
fn a_replay_token_is_short_and_one_plain_word_whatever_the_value() {
    for subject in ["subject_with_a_large_value", "subject_with_marks_in_its_value"] {
        let first = run_ignored(subject, &[], &[]).stdout;
        let line = lines_with(&first, "replay: COVARY_REPLAY=")[0];
        let token = line["replay: COVARY_REPLAY=".len()..].split(' ').next().unwrap();
        assert!(token.len() < 300 && !token.contains(['\'', '"']), "{line}");
        let again = run_ignored(subject, &[], &[("COVARY_REPLAY", token)]).stdout;
        assert!(again.contains("failed on the replayed case"), "{again}");
        assert_eq!(lines_with(&again, "minimal case: "), lines_with(&first, "minimal case: "));
    }
}
