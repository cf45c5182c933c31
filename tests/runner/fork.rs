use std::io::Write;
use std::time::Duration;

use covary::prelude::*;
use proptest::prelude::*;

use crate::{Io, unsaved};

fn forked() -> ProptestConfig {
    ProptestConfig { fork: true, ..unsaved() }
}

#[test]
fn every_row_runs_once_in_the_child() {
    // The child makes a file of its own too, so it is told where the parent's is.
    let mut log = tempfile::NamedTempFile::new().unwrap();
    let path = log.path().to_str().unwrap().to_owned();
    exhaustive((0..20, 0..15)).config(forked()).run(|_| log.write_all(b".").unwrap());
    assert_eq!(std::fs::read(path).unwrap(), b"", "the parent never runs the body");

    let failure = exhaustive((0..20, 0..15)).config(forked()).explain(false).try_run({
        let mut runs = 0;
        move |_| {
            runs += 1;
            assert!(runs < 300, "the last row");
        }
    });
    assert!(failure.unwrap_err().to_string().contains("failed on row 300 of 300"));
}

#[test]
fn a_crash_is_shrunk_and_explained() {
    let space = (each::<Io>().named("io"), each::<bool>().named("flag"), sample(0..16).named("n"));
    let plan = pairwise(space).config(forked()).explain_runs(30).seed(1);
    let failure = plan.try_run(|(io, _, n)| {
        if io == Io::Direct && n > 2 {
            std::process::exit(3);
        }
    });
    let report = failure.unwrap_err().to_string();
    assert!(
        report.contains(
            "minimal case: io = Direct, flag = false, n = 3\ncause: io = Direct, n = 3\n"
        ),
        "{report}"
    );
    assert!(report.contains("\nerror: the process ended (exit "), "{report}");
}

#[test]
fn a_hang_times_out() {
    let config = ProptestConfig { timeout: 300, ..unsaved() };
    let failure = pairwise(each::<Io>()).config(config).explain(false).try_run(hangs_on_mmap);
    assert!(failure.unwrap_err().to_string().contains("\nerror: timed out after 300 ms"));
}

fn hangs_on_mmap(io: Io) {
    if io == Io::Mmap {
        std::thread::sleep(Duration::from_secs(60));
    }
}

#[covary::test(timeout = Duration::from_millis(250), config = unsaved(), explain = false)]
#[should_panic(expected = "minimal case: io = Mmap\nerror: timed out after 250 ms")]
fn the_option_timeout_forks_whatever_the_config_says(io: Io) {
    hangs_on_mmap(io);
}

#[covary::test(fork = false, config = forked())]
fn the_option_fork_wins_over_the_config(_io: Io) {
    assert_eq!(std::env::var_os("COVARY_CHILD"), None);
}

#[test]
fn messages_and_rejections_come_back_from_the_child() {
    let failure = pairwise((each::<Io>(), sample(0..2))).config(forked()).try_run(|(io, n)| {
        prop_assume!(n == 0);
        print!("no line end");
        prop_assert!(io != Io::Direct, "two\nlines");
        Ok(())
    });
    assert!(
        failure.unwrap_err().to_string().contains("\nerror: two\n  lines at tests/runner/fork.rs:")
    );
}

#[covary::test(fork, config = unsaved())]
#[should_panic(expected = "minimal case: io = Mmap, flag = true")]
fn the_attribute_forks_too(io: Io, flag: bool) {
    assert!(std::env::var_os("COVARY_CHILD").is_none() || io != Io::Mmap || !flag);
}
