//! Bodies that end their process, or run on and on, with no option set.

use std::hint::black_box;
use std::path::PathBuf;
use std::time::Duration;
use std::{fs, process, thread};

use covary::prelude::*;
use itertools::Itertools;
use proptest::prelude::*;
use tempfile::TempDir;

use crate::{lines_with, run_ignored, unsaved};

fn folder() -> PathBuf {
    std::env::var("SAVED").unwrap().into()
}

/// What the subject says past the capture, and the texts that it saves.
#[track_caller]
fn crash(subject: &str) -> (String, Vec<String>) {
    let folder = TempDir::new().unwrap();
    let name = format!("crashes::{subject}");
    let ran = run_ignored(&name, &["--exact"], &[("SAVED", folder.path().to_str().unwrap())]);
    assert!(!ran.passed, "{}", ran.stderr);
    let saved = ran.stderr.lines().filter_map(|line| line.trim().strip_prefix("saved: "));
    let saved =
        saved.map(|path| fs::read_to_string(path).unwrap().lines().skip(1).join(", ")).collect();
    (ran.stderr, saved)
}

fn descend(depth: u32) -> usize {
    let kept = black_box(vec![0_u8; 2_000]);
    if depth == 0 { 0 } else { descend(depth - 1) + kept.len() }
}

#[covary::test(regressions = folder())]
#[ignore = "run by the test below"]
fn subject_that_ends(
    #[cover(values(["abort", "exit", "overflow", "thread", "allocation"]))] how: &'static str,
    size: u8,
    _other: bool,
) {
    match how {
        _ if size < 7 || how != std::env::var("HOW").unwrap() => {}
        "abort" => process::abort(),
        "exit" => process::exit(0),
        "overflow" => drop(descend(u32::MAX)),
        "thread" => drop(thread::spawn(|| process::exit(0)).join()),
        _ => drop(black_box(Vec::<u8>::with_capacity(1 << 60))),
    }
}

#[test]
fn each_way_to_end_the_process_is_shrunk_explained_and_saved() {
    for how in ["abort", "exit", "overflow", "thread", "allocation"] {
        let folder = TempDir::new().unwrap();
        let variables = [("SAVED", folder.path().to_str().unwrap()), ("HOW", how)];
        for _ in ["found", "saved"] {
            let ran = run_ignored("crashes::subject_that_ends", &[], &variables);
            let minimal = format!("minimal case: how = {how:?}, size = 7, _other = false");
            assert_eq!(lines_with(&ran.stderr, "minimal case: "), [minimal], "{}", ran.stderr);
            assert_eq!(
                lines_with(&ran.stderr, "cause: "),
                [format!("cause: how = {how:?}, size = 7")]
            );
            assert!(!ran.passed && lines_with(&ran.stderr, "saved: ").len() == 1, "{}", ran.stderr);
        }
    }
}

#[test]
#[ignore = "run by the test below"]
fn subject_of_the_builder() {
    let plan = pairwise((0..4).named("size")).regressions(folder());
    plan.run(|size| match size {
        2 => drop(descend(u32::MAX)),
        _ => println!("{size}"),
    });
}

#[test]
fn a_closure_that_crashes_is_named_and_saved() {
    let (said, saved) = crash("subject_of_the_builder");
    assert!(
        said.contains(
            "subject_of_the_builder: a case ended the process (SIGABRT): size = 2\n  replay: "
        ),
        "{said}"
    );
    assert_eq!(saved, ["size = 2"]);
}

#[test]
#[ignore = "run by the test below"]
fn subject_that_crashes_while_it_shrinks() {
    let plan = pairwise((0..4).named("size")).example(example!(size = 3)).regressions(folder());
    plan.run::<()>(|size| if size == 3 { panic!("the first") } else { process::abort() });
}

#[test]
fn a_failure_outlives_a_later_crash() {
    let (said, saved) = crash("subject_that_crashes_while_it_shrinks");
    assert!(
        said.contains("it was tried after this case had failed: size = 3\n  error: panicked at"),
        "{said}"
    );
    assert_eq!(saved, ["size = 3", "size = 0"]);
}

#[test]
#[ignore = "run by the test below"]
fn subject_whose_value_crashes() {
    let space = each::<u8>().cover_map(|size| if size == 1 { process::abort() } else { size });
    pairwise(space.named("size")).regressions(folder()).run(drop);
}

#[test]
#[ignore = "run by the test below"]
fn subject_that_borrows() {
    let word = Just(String::from("lent"));
    let end: fn(i32) = |code| process::exit(code);
    covertest!(unsaved(), |(_word in &word, _flag in each::<bool>())| end(0));
}

#[test]
fn a_value_that_cannot_be_built_or_that_borrows_is_named_too() {
    let (said, saved) = crash("subject_whose_value_crashes");
    assert!(said.contains("(SIGABRT): size = 1\n") && saved == ["size = 1"], "{said}");
    let (said, _) = crash("subject_that_borrows");
    assert!(said.contains("(by `exit`): _word = \"lent\", _flag = "), "{said}");
}

#[covary::test(cases = 0)]
#[ignore = "run by the test below"]
fn subject_that_takes_long(count: u64) {
    static ONCE: std::sync::Once = std::sync::Once::new();
    if count == u64::MAX {
        ONCE.call_once(|| thread::sleep(Duration::from_secs(8)));
    }
}

#[test]
fn a_slow_case_is_named_and_not_killed() {
    let ran = run_ignored("subject_that_takes_long", &[], &[]);
    let lines = ran.stderr.lines().collect_vec();
    assert!(ran.passed && lines.len() == 3, "{}", ran.stderr);
    assert!(lines[0].ends_with("s, and goes on: count = 18446744073709551615"), "{lines:?}");
    assert!(lines[1].contains("`count` holds a large number") && lines[1].contains("bounded()"));
    let token =
        lines[2].strip_prefix("  replay: COVARY_REPLAY=").unwrap().split(' ').next().unwrap();
    assert!(token.contains("subject_that_takes_long/"), "{token}");
}

#[covary::test(regressions = folder(), explain = false)]
#[ignore = "run by the test below"]
fn subject_with_a_plan_inside(_flag: bool) {
    pairwise(sample("[a-z]{9}")).cases(1).run(|word| {
        if word.starts_with('q') {
            process::abort();
        }
    });
}

#[test]
fn a_crash_inside_a_nested_plan_is_saved_with_its_seed() {
    let folder = TempDir::new().unwrap();
    let variables = [("SAVED", folder.path().to_str().unwrap()), ("PROPTEST_CASES", "0")];
    let run = |seed: u32| {
        let seed = seed.to_string();
        run_ignored(
            "subject_with_a_plan_inside",
            &[],
            &[&variables[..], &[("COVARY_SEED", &seed)]].concat(),
        )
    };
    let found = (0..400).find(|&seed| !run(seed).passed).unwrap();
    let saved =
        fs::read_dir(folder.path().join("tests/runner/crashes/crashes.subject_with_a_plan_inside"));
    let text = fs::read_to_string(saved.unwrap().next().unwrap().unwrap().path()).unwrap();
    assert!(text.contains("`(nested plans)` = ") && !run(found + 1).passed, "{text}");
}
