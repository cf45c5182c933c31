//! Model-based tests: an enum of operations and a precondition.

use std::collections::{BTreeSet, HashSet};

use covary::prelude::*;
use itertools::Itertools;
use proptest::prelude::*;

use crate::{failure_of, unsaved};

#[derive(Debug, Clone, Copy, PartialEq, Cover)]
enum Op {
    Open(u64),
    Write(u64, u8),
    Close(u64),
    Sync,
}

fn allows(open: &BTreeSet<u64>, op: &Op) -> bool {
    match op {
        Op::Open(file) => !open.contains(file),
        Op::Write(file, _) | Op::Close(file) => open.contains(file),
        Op::Sync => open.is_empty(),
    }
}

/// The operations of one case.
fn walk() -> Vec<Op> {
    let (mut open, mut all) = (BTreeSet::new(), Vec::new());
    while let Some(op) = step(|op| allows(&open, op)) {
        match op {
            Op::Open(file) => assert!(open.insert(file)),
            Op::Close(file) => assert!(open.remove(&file)),
            Op::Write(..) | Op::Sync => {}
        }
        all.push(op);
    }
    all
}

fn initial(op: &Op) -> char {
    format!("{op:?}").remove(0)
}

#[test]
fn each_run_that_is_possible_is_run_even_with_no_random_case() {
    let mut pairs = BTreeSet::new();
    let summary = pairwise(()).cases(0).seed(0).try_run(|()| {
        pairs.extend(walk().windows(2).map(|pair| String::from_iter(pair.iter().map(initial))));
    });
    assert_eq!(pairs.iter().join(" "), "CC CO CS CW OC OO OW SO SS WC WO WW");
    let summary = summary.unwrap().to_string();
    assert!(
        summary.ends_with("steps of `Op`: 12 of 16 runs of 2 were found possible, and ran"),
        "{summary}"
    );
    let mut triples = HashSet::new();
    covering([0..2, 0..2, 0..2], 3)
        .run(|_| triples.extend(walk().iter().map(initial).tuple_windows::<(_, _, _)>()));
    assert_eq!(triples.len(), 37);
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Cover)]
enum Key {
    A,
    B,
    C,
    D,
    E,
}

/// Brute force: each pair that a state of some case allowed has run, however rare that state.
#[test]
fn a_state_that_comes_once_gets_each_of_its_successors() {
    use Key::*;
    for (seed, fork) in [(0, false), (1, false), (2, false), (3, true)] {
        let (mut possible, mut taken) = (HashSet::new(), HashSet::new());
        let plan = pairwise(sample(any::<u8>())).seed(seed).cases(0).fork(fork);
        let summary = plan.try_run(|_| {
            let mut last = None;
            for count in 0..4 {
                let allows = |key: &Key| if count == 1 { *key != E } else { *key == E };
                possible.extend([A, B, C, D, E].into_iter().filter(allows).map(|key| (last, key)));
                let Some(key) = step(allows) else { break };
                taken.insert((last.replace(key), key));
            }
        });
        assert_eq!(possible, taken);
        assert!(summary.unwrap().to_string().contains("9 of 25 runs"));
    }
}

#[test]
fn an_operation_that_was_never_possible_fails_the_test_by_name() {
    for fork in [false, true] {
        let plan = pairwise(()).name("keys").fork(fork);
        let failure = failure_of(plan, |()| _ = step(|key| !matches!(key, Key::B | Key::E)));
        let text = "in 2,000 cases, keys never took `B` and `E` of `Key`: the precondition refused each try";
        assert_eq!(failure.to_string(), text);
    }
}

#[test]
fn a_pair_that_the_body_always_rejects_is_red() {
    let failure = failure_of(pairwise(()).cases(0), |()| {
        let keys = [(); 2].map(|()| step(|_: &Key| true));
        prop_assume!(keys != [Some(Key::B), Some(Key::C)]);
        Ok(())
    });
    assert!(failure.to_string().contains("rejected every case with the steps B, C;"), "{failure}");
}

fn writes_after_another_closes((): ()) {
    let is_bad = |run: &[Op]| matches!(run, [Op::Close(_), Op::Write(_, 9..)]);
    assert!(!walk().windows(2).any(is_bad));
}

#[test]
fn steps_shrink_within_their_precondition_and_are_saved() {
    for seed in 0..6 {
        let failure =
            failure_of(pairwise(()).seed(seed).fork(seed == 5), writes_after_another_closes);
        let steps = failure.minimal_case().unwrap().replace(['0', '1'], "_");
        assert_eq!(steps, "drawn = [Open(_), Open(_), Close(_), Write(_, 9)]", "{failure}");
    }
    let folder = tempfile::tempdir().unwrap();
    let plan = pairwise(()).name("files").regressions(folder.path());
    assert!(plan.try_run(writes_after_another_closes).is_err());
    let again = plan.try_run(writes_after_another_closes).unwrap_err().to_string();
    assert!(again.starts_with("files failed on the case saved in"), "{again}");
    let stale = plan.try_run(|()| while step(|op| !matches!(op, Op::Write(_, 9))).is_some() {});
    assert!(stale.unwrap_err().to_string().contains("its precondition refuses the step Write("));
}

#[covary::test]
fn a_test_needs_no_argument() {
    walk();
}

#[cfg(feature = "async")]
#[tokio::test]
async fn two_async_bodies_on_one_thread_each_have_their_own_steps() {
    let plan = |name| pairwise(()).name(name).config(unsaved());
    let until = |last: Key| {
        async move |()| {
            while let Some(key) = step(|_: &Key| true) {
                tokio::task::yield_now().await;
                assert!(key != last || draw(0..9) < 4);
            }
        }
    };
    let (first, second) = (plan("first"), plan("second"));
    let ends =
        tokio::join!(first.try_run_async(until(Key::C)), second.try_run_async(until(Key::E)));
    assert_eq!(ends.0.unwrap_err().minimal_case(), Some("drawn = [C, 4]"));
    assert_eq!(ends.1.unwrap_err().minimal_case(), Some("drawn = [E, 4]"));
}

#[test]
fn steps_with_no_fields_are_shrunk_in_a_child_too() {
    #[derive(Debug, Clone, Copy, Cover)]
    #[rustfmt::skip]
    enum Key { A, B, C, D, E, F }
    let is_the_code = |last: &[Key]| matches!(last, [.., Key::F, Key::C, Key::A, Key::E]);
    let plan = pairwise(()).seed(1).fork(true).explain(false);
    let failure = failure_of(plan.clone().name("steps"), |()| {
        let mut pressed = Vec::new();
        while let Some(key) = step(|_| true) {
            pressed.push(key);
            assert!(!is_the_code(&pressed));
        }
    });
    assert_eq!(failure.minimal_case(), Some("drawn = [F, C, A, E]"));
    let failure = failure_of(plan.name("list"), |()| {
        assert!(!draw(each::<Vec<Key>>()).windows(4).any(is_the_code));
    });
    assert_eq!(failure.minimal_case(), Some("drawn = [[F, C, A, E]]"));
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Cover)]
#[rustfmt::skip]
enum Letter { A, B, C, D, E, F, G, H, I, J, K, L, M, N }

fn letters() -> Vec<Letter> {
    Vec::from_iter(std::iter::from_fn(|| step(|_| true)))
}

#[test]
fn a_strength_above_the_factors_still_gives_its_runs() {
    fn triples<T: std::fmt::Debug + 'static>(
        plan: covary::Plan<T>,
        letters: fn(T) -> Vec<Letter>,
    ) -> usize {
        let mut seen: HashSet<(Letter, Letter, Letter)> = HashSet::new();
        plan.seed(1)
            .run(|value| seen.extend(letters(value).into_iter().tuple_windows::<(_, _, _)>()));
        seen.len()
    }
    assert_eq!(triples(covering((), 3), |()| letters()), 14 * 14 * 14);
    assert_eq!(triples(covering(each::<bool>(), 3), |_| letters()), 14 * 14 * 14);
    assert_eq!(triples(covering(each::<Vec<Letter>>(), 3), |letters| letters), 14 * 14 * 14);

    let failure = failure_of(covering(each::<bool>(), 3), |_| ()).to_string();
    assert!(failure.contains("strength 3 is too high: the model has 1 factor"), "{failure}");
    let failure = failure_of(covering((), 6), |()| _ = letters()).to_string();
    assert!(failure.contains("whose runs of 6 are past the limit of 1,000,000"), "{failure}");
}

#[covary::test(config = unsaved())]
#[ignore = "run by the test below"]
fn subject_with_steps() {
    let fails = std::env::var("FAILS").is_ok();
    let mut all = Vec::new();
    while let Some(letter) =
        step(|letter: &Letter| fails || std::env::var("REFUSES").is_err() || *letter != Letter::B)
    {
        all.push(letter);
    }
    eprintln!("the body ran");
    assert!(!fails || !all.windows(2).any(|run| run == [Letter::B, Letter::C]));
}

#[test]
fn the_variable_lengthens_runs_and_a_replay_runs_its_steps_once_or_fails() {
    let run = |variables: &[(&str, &str)]| {
        crate::run_ignored("steps::subject_with_steps", &["--nocapture"], variables)
    };
    let summary = run(&[("COVARY_STRENGTH", "3"), ("COVARY_SUMMARY", "1")]).stderr;
    assert!(summary.contains("2,744 of 2,744 runs of 3 were found possible, and ran"));

    let report = run(&[("FAILS", "1")]).stderr;
    let token = report.split("COVARY_REPLAY=").nth(1).unwrap().split(' ').next().unwrap();
    let again = run(&[("FAILS", "1"), ("COVARY_REPLAY", token)]).stderr;
    assert!(again.contains("minimal case: drawn = [B, C]"), "{again}");
    assert_eq!(again.matches("the body ran").count(), 1, "{again}");

    assert!(run(&[("COVARY_REPLAY", token)]).passed);
    let stale = run(&[("REFUSES", "1"), ("COVARY_REPLAY", token)]);
    assert!(
        !stale.passed && stale.stderr.contains("as it was: its precondition refuses the step B")
    );
}

#[test]
fn the_variants_of_a_wrapped_enum_are_operations() {
    #[derive(Debug, PartialEq, Cover)]
    enum Edit {
        Press(Letter),
        Undo,
    }

    let failure = failure_of(pairwise(()).seed(1), |()| {
        while step(|edit: &Edit| *edit != Edit::Press(Letter::C)).is_some() {}
    });
    assert!(failure.to_string().contains("never took `Press(C)` of `Edit`"), "{failure}");
}

#[test]
fn a_step_that_ends_every_case_in_a_rejection_is_named() {
    let failure = failure_of(pairwise(()).seed(1), |()| {
        while let Some(letter) = step::<Letter>(|_| true) {
            prop_assume!(letter != Letter::C);
        }
        Ok(())
    });
    assert!(failure.to_string().contains("C; say so in the precondition"), "{failure}");
}

mod cache {
    #[derive(Debug, PartialEq, covary::Cover)]
    pub(super) enum Op {
        Fill,
        Evict,
    }
}

#[test]
fn two_enums_of_one_name_are_told_apart() {
    let failure = failure_of(pairwise(()), |()| {
        while step(|_: &Op| true).is_some() {}
        while step(|op: &cache::Op| *op != cache::Op::Evict).is_some() {}
    });
    assert!(failure.to_string().contains("never took `Evict` of `Op`"), "{failure}");
}

#[derive(Debug, PartialEq, Cover)]
enum Job {
    Stop,
    Batch(Vec<Job>),
}

#[derive(Debug, PartialEq, Cover)]
enum Call {
    Cache { op: cache::Op },
    Job(Job),
}

#[test]
fn an_enum_in_a_named_field_or_a_recursive_one_is_unwrapped() {
    let refused = [Call::Cache { op: cache::Op::Evict }, Call::Job(Job::Stop)];
    let failure =
        failure_of(pairwise(()), |()| while step(|call| !refused.contains(call)).is_some() {});
    assert!(failure.to_string().contains("never took `Cache(Evict)` and `Job(Stop)`"), "{failure}");
}
