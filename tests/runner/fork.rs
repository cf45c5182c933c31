use std::collections::HashSet;
use std::io::Write;
use std::sync::OnceLock;
use std::time::Duration;

use covary::prelude::*;
use proptest::prelude::*;

use crate::{Io, numbered, run_ignored, unsaved};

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
            "minimal case: io = Direct, flag = false, n = 3\nerror: the process ended (exit status: 3)\n\
             cause: io = Direct, n = 3\n"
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

#[test]
fn a_child_sees_the_state_that_earlier_plans_left() {
    let mut written = Vec::new();
    exhaustive(0..3).run(|n| written.push(n));
    exhaustive(0..2).fork(true).run(|_| written.clear());
    let seen =
        exhaustive(0..2).config(forked()).try_run(|_| assert!(written.is_empty(), "{written:?}"));
    assert!(seen.unwrap_err().to_string().contains(": [0, 1, 2]\n"));
}

/// The child has the backends in the other order.
fn backends() -> [(&'static str, bool); 2] {
    let mut backends = [("good", true), ("broken", false)];
    if std::env::var_os("COVARY_CHILD").is_some() {
        backends.reverse();
    }
    backends
}

#[test]
fn a_child_finds_its_plan_by_name_and_not_by_position() {
    for (name, works) in backends() {
        let result = exhaustive(0..2).name(name).config(forked()).try_run(|_| assert!(works));
        assert_eq!(result.is_ok(), works);
    }
}

#[test]
#[ignore = "run by the test below"]
fn subject_with_twins() {
    for works in HashSet::from([true, false]) {
        exhaustive(0..2).config(forked()).explain(false).run(|_| assert!(works, "the broken twin"));
    }
}

#[test]
fn plans_that_only_their_order_tells_apart_all_run() {
    for _ in 0..16 {
        let ran = run_ignored("subject_with_twins", &[], &[]);
        assert!(!ran.passed && ran.stdout.contains("the broken twin"), "{}", ran.stdout);
    }
}

#[test]
fn a_forked_plan_leaves_no_state_for_the_next() {
    static MODE: OnceLock<u8> = OnceLock::new();
    let with_mode = |mode| move |_| assert_eq!(*MODE.get_or_init(|| mode), mode);
    for mode in [1, 2] {
        exhaustive(0..2).config(forked()).run(with_mode(mode));
    }
    for mode in [3, 4] {
        assert_eq!(exhaustive(0..2).config(forked()).try_run(with_mode(mode)).unwrap().rows(), 2);
    }
}

#[test]
fn a_child_knows_an_example_by_its_value() {
    let plan = backends()
        .into_iter()
        .fold(pairwise((0..2, sample(Just("")).named("name"))), |plan, (name, works)| {
            plan.example(example!(name = name, 0 = i32::from(works)))
        });
    let failure = plan.config(forked()).try_run(|row| assert_ne!(row, (0, "broken")));
    assert_eq!(failure.unwrap_err().minimal_case(), Some("0 = 0, name = \"broken\""));
}

#[test]
fn a_child_with_other_levels_is_refused_with_advice() {
    let failure = exhaustive(values([0, std::process::id()])).fork(true).try_run(|_| ());
    if std::env::var_os("COVARY_CHILD").is_none() {
        let report = failure.unwrap_err().to_string();
        assert!(report.contains("it made no plan with the same name and levels"), "{report}");
    }
}

#[test]
fn a_crash_as_the_child_exits_is_a_failure_of_the_case_that_caused_it() {
    struct AtExit;
    impl Drop for AtExit {
        fn drop(&mut self) {
            std::process::abort()
        }
    }
    thread_local!(static GUARD: AtExit = const { AtExit });
    let failure = exhaustive(numbered(2, 2)).config(forked()).try_run(|row| {
        if row == [1, 0] {
            GUARD.with(|_| ());
        }
    });
    let report = failure.unwrap_err().to_string();
    assert!(report.contains("\nminimal case: p0 = 1, p1 = 0\n"), "{report}");
    assert!(report.contains("\nerror: after the body returned, the process ended"), "{report}");
}

#[covary::test(timeout = Duration::from_secs(60))]
fn the_body_s_standard_input_is_empty(_flag: bool) {
    assert_eq!(std::io::read_to_string(std::io::stdin())?, "");
}

#[test]
#[ignore = "run by the test below"]
fn subject_captures_state() {
    let mut seen = Vec::new();
    exhaustive(0..3).config(ProptestConfig::with_cases(9)).run(|n| seen.push(n));
    assert_eq!(seen, [0, 1, 2]);
}

#[covary::test]
#[ignore = "run by the test below"]
fn subject_captures_nothing(_flag: bool) {
    assert!(std::env::var_os("COVARY_CHILD").is_some());
}

#[test]
fn proptest_s_variables_fork_a_test_function_and_not_a_closure() {
    for variable in [("PROPTEST_FORK", "true"), ("PROPTEST_TIMEOUT", "60000")] {
        let ran = run_ignored("subject_captures", &[], &[variable]);
        assert!(ran.passed && ran.stdout.contains("2 passed"), "{}", ran.stdout);
        assert_eq!(ran.stderr.matches("do not fork a closure").count(), 1, "{}", ran.stderr);
    }
}
