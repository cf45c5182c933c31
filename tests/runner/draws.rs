//! Values that a body draws as it goes.

use std::fs;
use std::rc::Rc;

use covary::prelude::*;
use itertools::Itertools;
use proptest::prelude::*;
use tempfile::TempDir;

use crate::{causes, failure_of, lines_with, run_ignored, unsaved};

/// Fails once the element that is taken out of a list of three is its last, and large.
fn takes_the_last((mut list, _): (Vec<u16>, bool)) {
    while !list.is_empty() {
        let at = draw((0..list.len()).named("at"));
        let factor = draw(each::<u32>());
        assert!(at < 2 || list.remove(at) < 100 || factor < 7);
        list.pop();
    }
}

fn lists() -> covary::Plan<(Vec<u16>, bool)> {
    pairwise((each().named("list"), each().named("flag"))).seed(0)
}

#[test]
fn draws_are_shrunk_and_shown_beside_the_arguments() {
    for fork in [false, true] {
        let failure = failure_of(lists().fork(fork), takes_the_last);
        let minimal = "list = [0, 0, 100], flag = false, drawn = [at = 2, 7]";
        assert_eq!(failure.minimal_case(), Some(minimal), "{failure}");
        assert_eq!(causes(&failure)[0], "list = [0, 0, 100], drawn = [at = 2, 7]", "{failure}");
    }
}

#[test]
fn a_draw_is_steered_to_its_ends_and_to_earlier_values() {
    let found = |body: fn()| {
        failure_of(pairwise(()).seed(0), |()| body()).minimal_case().unwrap().to_owned()
    };
    assert_eq!(found(|| assert_ne!(draw(0..1_000_000), 999_999)), "drawn = [999999]");
    assert_eq!(found(|| assert_ne!(draw(sample(5..1_000_000)), 999_999)), "drawn = [999999]");
    let meet = || {
        let [first, second] = [(); 2].map(|()| draw(each::<u64>()));
        assert!(first != second || first < 1_000_003);
    };
    assert_eq!(found(meet), "drawn = [1000003, 1000003]");
}

#[test]
fn a_saved_case_has_its_draws_and_is_red_once_they_no_longer_fit() {
    let folder = tempfile::tempdir().unwrap();
    let plan = || pairwise(()).name("drawn").regressions(folder.path());
    let body = |most: u8, is_mended: bool| {
        move |()| {
            let file = draw(values(["a.txt", "b.txt"].map(String::from)));
            let (size, text) = (draw((0..=most).named("size")), draw(sample("[x-z]{2}")));
            assert!(is_mended || file == "a.txt" || size < 200, "{text}");
        }
    };
    let report = plan().try_run(body(255, false)).unwrap_err().to_string();
    let saved = fs::read_to_string(&lines_with(&report, "saved: ")[0][7..]).unwrap();
    let start =
        r#"`(drawn)` = [String: "b.txt" { at-index: 1 }, size: 200, String: "xx" { recipe: "#;
    assert!(saved.lines().nth(1).unwrap().starts_with(start), "{saved}");
    let again = plan().try_run(body(255, false)).unwrap_err().to_string();
    assert!(again.starts_with("drawn failed on the case saved in"), "{again}");
    plan().run(body(255, true));
    let narrowed = plan().try_run(body(100, false)).unwrap_err().to_string();
    assert!(narrowed.contains("`size` has no level `200` any more"), "{narrowed}");
    let gone = plan().try_run(drop).unwrap_err().to_string();
    assert!(gone.contains("the body no longer draws its `String`"), "{gone}");
}

#[test]
fn live_data_is_not_kept_alive_and_may_have_other_labels_in_each_run() {
    let mut serial = 0;
    let failure = failure_of(pairwise(()), |()| {
        let handles = (0..4).map(|_| (serial += 1, Rc::new(serial)).1).collect_vec();
        let handle = draw(values(handles.clone()));
        let (other, _) = draw((values(handles.clone()), 0..2));
        let is_third = Rc::ptr_eq(&handle, &handles[2]);
        drop((handle, other));
        assert!(handles.iter().all(|own| Rc::strong_count(own) == 1), "kept alive");
        assert!(!is_third, "the third");
    });
    assert!(failure.to_string().contains("the third") && !failure.is_flaky(), "{failure}");
}

#[test]
fn a_rejected_draw_is_drawn_again_and_a_loop_of_draws_ends() {
    let summary = exhaustive(0..3).try_run(|_| {
        prop_assume!(draw(0..4) % 2 == 1);
        Ok(())
    });
    assert!(summary.unwrap().cases() >= 256);
    let failure = failure_of(pairwise(()), |()| {
        let odd = std::iter::repeat_with(|| draw(each::<u8>())).find(|own| own % 2 == 1);
        assert!(odd < Some(9));
    });
    assert_eq!(failure.minimal_case(), Some("drawn = [9]"));
}

#[test]
fn a_draw_that_cannot_be_made_says_why() {
    let report = |body: fn()| failure_of(pairwise(()), |()| body()).to_string();
    let empty = report(|| _ = draw((0..0).named("index")));
    assert!(empty.contains("cannot draw a value for `index`: it is empty"), "{empty}");
    let negative = report(|| _ = draw(values([1, 0]).negative([0])));
    assert!(negative.contains("`i32` has negative levels, which a body cannot draw"), "{negative}");
    let outside = std::thread::spawn(|| draw(0..2)).join().unwrap_err();
    assert_eq!(
        outside.downcast_ref::<String>().unwrap(),
        "`draw` is for the body of a covary test, on its own thread"
    );
}

#[covary::test(config = unsaved())]
#[ignore = "run by the test below"]
fn subject_that_aborts() {
    if draw(each::<Vec<(u8, String)>>()).iter().any(|(size, text)| *size > 40 && !text.is_ascii()) {
        std::process::abort();
    }
}

#[covary::test(config = unsaved())]
#[ignore = "run by the test below"]
fn subject_that_panics(flag: bool) {
    assert!(!flag || draw(each::<(i8, Option<char>)>()).0 > -5);
}

#[covary::test(config = unsaved(), explain = false)]
#[ignore = "run by the test below"]
fn subject_that_aborts_after_long_draws() {
    let long = bounded::<String>().also(["\u{10ffff}".repeat(20_000)]);
    if draw(long).len() > 70_000 {
        std::process::abort();
    }
}

#[test]
#[cfg(unix)]
fn a_crash_after_long_draws_has_a_short_replay_line() {
    let (name, folder) = ("draws::subject_that_aborts_after_long_draws", TempDir::new().unwrap());
    let settings =
        [("TMPDIR", folder.path().to_str().unwrap()), ("PROPTEST_MAX_SHRINK_ITERS", "1")];
    let crash = run_ignored(name, &[], &settings).stderr;
    assert!(crash.contains("minimal case: drawn = "), "{crash}");
    assert!(crash.lines().all(|line| line.len() < 2_000), "{crash}");

    use std::os::unix::fs::PermissionsExt;
    let files = std::fs::read_dir(folder.path()).unwrap().flatten();
    let replays = files.filter(|file| file.file_name().to_string_lossy().contains("covary-replay"));
    let modes = Vec::from_iter(replays.map(|file| file.metadata().unwrap().permissions().mode()));
    assert!(!modes.is_empty() && modes.iter().all(|mode| mode & 0o077 == 0), "{modes:?}");
}

#[test]
fn draws_survive_a_crash_and_a_replay() {
    let crash = run_ignored("draws::subject_that_aborts", &[], &[]).stderr;
    assert!(!cfg!(unix) || crash.contains(r#"minimal case: drawn = [[(41, "é")]]"#), "{crash}");
    let report = run_ignored("draws::subject_that_panics", &[], &[]).stdout;
    let line = lines_with(&report, "replay: COVARY_REPLAY=")[0];
    let token = line[22..].split(' ').next().unwrap();
    let again = run_ignored("draws::subject_that_panics", &[], &[("COVARY_REPLAY", token)]).stdout;
    assert!(
        again.contains("the replayed case\nminimal case: flag = true, drawn = [(-5, None)]"),
        "{again}"
    );
}
