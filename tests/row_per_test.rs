//! `RowTests`, driven from outside as `cargo test` and cargo-nextest drive it.

use std::process::{Command, ExitCode};
use std::sync::atomic::{AtomicUsize, Ordering};

use covary::RowTests;
use covary::prelude::*;
use itertools::Itertools;
use libtest_mimic::{Arguments, Trial};
use proptest::prelude::*;
use tempfile::TempDir;

/// Makes this binary the subject, and names its folder of saved failures.
const SUBJECT: &str = "ROW_SUBJECT";

fn subject(folder: String) -> ExitCode {
    static CALLS: AtomicUsize = AtomicUsize::new(1);
    let space =
        || (values(["a b", "c"]).named("text"), (0..3).named("n"), each::<bool>().named("flag"));
    let unsaved = ProptestConfig { failure_persistence: None, ..Default::default() };
    let forked = ProptestConfig { fork: true, ..unsaved.clone() };
    let broken = move || pairwise(space()).regressions(&folder);
    RowTests::new()
        .plan("prints", move || pairwise(space()), |row| println!("\nrow {row:?}"))
        .plan("broken", broken, |(_, n, flag)| assert!(n < 2 || !flag))
        .plan(
            "picky",
            move || pairwise(space()),
            |(_, n, flag)| {
                prop_assume!(n < 2 || !flag);
                Ok(())
            },
        )
        .plan("fickle", || pairwise(values([0, CALLS.fetch_add(1, Ordering::Relaxed)])), |_| ())
        .plan(
            "thread",
            move || pairwise(0..2).config(unsaved.clone()),
            |_| assert_eq!(std::thread::current().name(), Some("main")),
        )
        .plan("mistaken", || pairwise(0..0), |_| ())
        .plan(
            "exits",
            move || pairwise(0..2).config(forked.clone()),
            |n| {
                if n == 1 {
                    std::process::exit(7);
                }
            },
        )
        .run()
}

fn run(folder: &TempDir, arguments: &[&str]) -> (bool, String) {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.env(SUBJECT, folder.path()).env("RUST_TEST_THREADS", "1");
    let output = command.args(arguments).output().unwrap();
    (output.status.success(), String::from_utf8(output.stdout).unwrap())
}

fn listed(folder: &TempDir, filter: &str) -> Vec<String> {
    let (_, list) = run(folder, &["--list", "--format", "terse", filter]);
    list.lines().map(|line| line.strip_suffix(": test").unwrap().to_owned()).collect()
}

fn each_listed_name_runs_its_row_once(folder: &TempDir) {
    let names = listed(folder, "prints");
    assert_eq!((names.len(), &names), (6, &listed(folder, "prints")));
    for name in &names {
        let (passed, output) = run(folder, &["--exact", name]);
        let row = output.lines().filter(|line| line.starts_with("row ")).exactly_one().unwrap();
        let (text, n, flag) = row[5..row.len() - 1].split(", ").collect_tuple().unwrap();
        assert_eq!(
            *name,
            format!("prints::text={},n={n},flag={flag}", text.replace('"', "").replace(' ', "_"))
        );
        assert!(passed);
    }
}

fn a_failed_row_is_reported_saved_and_then_listed(folder: &TempDir) {
    let (passed, output) = run(folder, &["broken"]);
    assert!(!passed && output.contains("5 passed; 1 failed"), "{output}");
    assert!(
        output.contains("\ncause: n = 2, flag = true\n")
            && output.contains(" cargo test 'broken::text=")
    );
    assert_eq!(listed(folder, "broken")[0], "broken::saved");
    assert!(run(folder, &["broken::saved"]).1.contains("broken failed on the case saved in "));
}

fn a_rejected_row_and_a_mistake_both_fail(folder: &TempDir) {
    let (_, output) = run(folder, &["picky"]);
    assert!(output.contains("1 failed") && output.contains("\n  n = 2, flag = true\n"), "{output}");
    let (passed, output) = run(folder, &["mistaken"]);
    assert!(!passed && output.contains("`value` has no levels"), "{output}");
}

fn a_row_can_fork(folder: &TempDir) {
    let (_, output) = run(folder, &["exits"]);
    assert!(
        output.contains("1 passed; 1 failed") && output.contains("error: the process ended"),
        "{output}"
    );
}

fn a_row_that_is_not_as_it_was_listed_fails(folder: &TempDir) {
    let (passed, output) = run(folder, &["fickle"]);
    assert!(!passed && output.contains("other levels than when its rows were listed"), "{output}");
    let (passed, output) = run(folder, &["--exact", "fickle::value=99"]);
    assert!(!passed && output.contains("the plan has no such row in this process"), "{output}");
    assert!(run(folder, &["--exact", "a_test_of_another_binary"]).0);
}

fn libtest_s_options_and_its_variable_are_taken(folder: &TempDir) {
    let options = ["--no-capture", "--exclude-should-panic", "--skip", "n=0", "--color", "never"];
    let (passed, output) = run(folder, &[&options[..], &["prints", "thread"]].concat());
    assert!(passed && output.contains("6 passed"), "{output}");
    assert!(!run(folder, &["--test-threads", "2", "thread"]).0);
}

fn main() -> ExitCode {
    if let Ok(folder) = std::env::var(SUBJECT) {
        return subject(folder);
    }
    macro_rules! trials {
        ($($test:ident),*) => {
            vec![$(Trial::test(stringify!($test), || {
                $test(&TempDir::new()?);
                Ok(())
            })),*]
        };
    }
    let trials = trials![
        each_listed_name_runs_its_row_once,
        a_failed_row_is_reported_saved_and_then_listed,
        a_rejected_row_and_a_mistake_both_fail,
        a_row_can_fork,
        a_row_that_is_not_as_it_was_listed_fails,
        libtest_s_options_and_its_variable_are_taken
    ];
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
