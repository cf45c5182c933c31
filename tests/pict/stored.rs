//! A suite kept in the repository.

use std::path::{Path, PathBuf};
use std::process::Command;

use covary::Plan;
use covary::prelude::*;

use crate::{model, verified};

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("suites").join(name)
}

fn plan(most_threads: u8) -> Plan<(u8, Option<bool>, bool)> {
    let threads = (1..=most_threads).named("threads");
    pairwise((threads, each::<Option<bool>>().named("cache"), each::<bool>().named("pinned")))
}

fn error<T: std::fmt::Debug + 'static>(plan: Plan<T>, file: &Path) -> String {
    plan.suite_file(file).try_rows().unwrap_err().to_string()
}

#[test]
fn the_rows_come_from_the_file() {
    let (file, other) = (path("used.tsv"), plan(4).example(example!(threads = 4)));
    verified(&other).save(&file).unwrap();
    assert!(
        std::fs::read_to_string(&file).unwrap().starts_with("# covary suite, format 1\nthreads\t")
    );
    assert!(plan(4).rows().ne(other.rows()));
    assert!(plan(4).suite_file(&file).rows().eq(other.rows()));
}

#[test]
fn a_file_that_no_longer_fits_fails_and_says_how_to_refresh_it() {
    let file = path("stale.tsv");
    plan(3).suite().unwrap().save(&file).unwrap();
    let changes = [
        (error(plan(4), &file), "; it lacks, for instance, (threads = 4, "),
        (error(plan(2), &file), "`threads` has no level `3`"),
        (
            error(plan(3).require(constraint!(|threads: u8| threads > 1)), &file),
            "breaks the constraint",
        ),
        (
            error(pairwise(((1..=3).named("threads"), (0..2).named("new"))), &file),
            "no column for `new`",
        ),
        (error(plan(3), &path("absent.tsv")), "cannot read"),
    ];
    for (error, why) in changes {
        assert!(
            error.contains(why) && error.ends_with("run the test with COVARY_UPDATE=1"),
            "{error}"
        );
    }
    std::fs::write(&file, "# covary suite, format 2\n").unwrap();
    assert!(error(plan(3), &file).contains("has format 2, and this covary reads format 1"));
}

#[test]
fn examples_must_lead_the_file() {
    let (file, with) =
        (path("examples.tsv"), |threads: u8| plan(3).example(example!(threads = threads)));
    with(3).suite().unwrap().save(&file).unwrap();
    assert_eq!(with(3).suite_file(&file).rows().next().unwrap().0, 3);
    assert!(error(with(2), &file).contains("does not have the example (threads = 2) as row 1"));
}

#[test]
fn a_printed_suite_of_a_model_file_will_do() {
    let plan =
        pairwise(model("A: 1 | one, 2, ~3\nB: x, y\n$R: p, q, r\nIF [A] = 1 THEN [$R] = \"p\";"));
    let (file, suite) =
        (Path::new(env!("CARGO_TARGET_TMPDIR")).join("printed.tsv"), verified(&plan));
    std::fs::write(&file, suite.to_string()).unwrap();
    assert_eq!(plan.suite_file(file).rows().count(), suite.len());
}

#[test]
#[ignore = "run by the next test, in a process with its own environment"]
fn with_a_suite_file() {
    plan(3).suite_file(path("updated.tsv")).run(|_| {});
}

#[test]
fn covary_update_writes_the_file() {
    let passes = |variables: &[(&str, &str)]| {
        let mut test = Command::new(std::env::current_exe().unwrap());
        test.args(["--ignored", "--exact", "stored::with_a_suite_file"]);
        test.envs(variables.iter().copied()).output().unwrap().status.success()
    };
    _ = std::fs::remove_file(path("updated.tsv"));
    assert!(!passes(&[]));
    assert!(passes(&[("COVARY_UPDATE", "1")]));
    assert!(passes(&[]));
    assert!(passes(&[("COVARY_STRENGTH", "3")]));
}
