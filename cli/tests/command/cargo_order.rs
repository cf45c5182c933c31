//! `cargo covary order`, on the real cargo.

use crate::Sandbox;

const ORDER: &str = "cargo covary order";

/// It passes in the order of the names.
const DEPENDENT: &str = r#"
    #![deny(warnings)]
    #![forbid(unstable_features)]
    #![cfg(test)]
    use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
    static DIRTY: AtomicBool = AtomicBool::new(false);
    static READY: AtomicBool = AtomicBool::new(false);

    #[test] fn a_victim() -> Result<(), &'static str> { if DIRTY.load(SeqCst) { Err("dirty") } else { Ok(()) } }
    #[test] fn b_sets_up() { READY.store(true, SeqCst); }
    #[test] fn c_brittle() { println!("noise"); assert!(READY.load(SeqCst), "not ready"); }
    #[test] fn d_pollutes() { DIRTY.store(true, SeqCst); }
    #[test] #[should_panic(expected = "meant")] fn e_panics() { panic!("meant"); }
    #[test] #[ignore] fn f_ignored() { panic!("broken"); }
    #[test] fn g_runs_as_under_cargo() {
        assert!(std::path::Path::new("Cargo.toml").exists());
        assert_eq!(std::env::var("CARGO_PKG_NAME").unwrap(), "demo");
    }
"#;
const VICTIM: &str = "`a_victim` passes alone, and fails after `d_pollutes` ";
const BRITTLE: &str = "`c_brittle` fails alone, and passes after `b_sets_up` ";

#[test]
fn dependent_tests_are_named_and_their_orders_replay() {
    let folder = Sandbox::package("", DEPENDENT);
    folder.shell("cargo test --lib -- --test-threads=1").succeeds();
    let failed = folder.shell(ORDER).finds_a_failure();
    assert!(failed.out.starts_with("demo: 6 tests alone and in "), "{failed:?}");
    assert!(failed.out.contains(", and 2 failed\n") && !failed.out.contains("noise"), "{failed:?}");
    assert!(
        failed.after("victim: ")[0].starts_with(VICTIM)
            && failed.after("brittle: ")[0].starts_with(BRITTLE)
    );
    for (line, error) in failed.after("replay: ").into_iter().zip(["dirty", "not ready"]) {
        assert!(folder.shell(line).finds_a_failure().out.contains(error), "{line}");
    }
    let again = folder.shell("cargo test --lib --no-run").succeeds();
    assert!(!again.err.contains("Compiling"), "{again:?}");

    let selected = |options: &str| folder.shell(&format!("{ORDER} {options}"));
    selected("--before b_sets_up c_brittle -- --skip pollutes").succeeds();
    assert_eq!(selected("victim pollutes").finds_a_failure().after("victim: ").len(), 1);
    let ignored = selected("-- --ignored").finds_a_failure();
    assert!(ignored.after("broken: ")[0].starts_with("`f_ignored`"), "{ignored:?}");
    folder.shell(ignored.after("replay: ")[0]).finds_a_failure();
    selected("nothing").fails(2, "there are no tests that the filters select");
    selected("--before b_set_up c_brittle").fails(2, "did you mean `b_sets_up`?");
}

#[test]
fn without_the_runner_it_says_what_was_not_checked() {
    // A module of the runner's name keeps it from being linked.
    for (more, options) in [("mod covary_order_runner {}", ""), ("", "--stable")] {
        let library = DEPENDENT.replace("a_victim", "z_victim") + more;
        let failed =
            Sandbox::package("", &library).shell(&format!("{ORDER} {options}")).finds_a_failure();
        assert!(
            failed
                .err
                .contains("Not checked: whether a test breaks one whose name sorts before its own"),
            "{failed:?}"
        );
        assert!(
            failed.after("victim: ")[0].starts_with(&VICTIM.replace("a_victim", "z_victim")),
            "{failed:?}"
        );
        assert!(failed.after("brittle: ")[0].starts_with(BRITTLE));
    }
}

#[test]
fn a_test_that_ends_its_process_is_a_victim_too() {
    let tests = r#"
        static DIRTY: std::sync::Once = std::sync::Once::new();
        #[test] fn exits() { if DIRTY.is_completed() { std::process::exit(0) } }
        #[test] fn other() {}
        #[test] fn pollutes() { DIRTY.call_once(|| ()); }
    "#;
    let folder =
        Sandbox::package("[[test]]\nname = 'own'\nharness = false", "#[test] fn passes() {}")
            .with("tests/quits.rs", tests)
            .with("tests/own.rs", "fn main() {}");
    let failed = folder.shell(ORDER).finds_a_failure();
    assert!(
        failed.err.contains("not checked, as it has a harness of its own: --test own"),
        "{failed:?}"
    );
    assert!(
        failed.out.contains("demo ran 1 test") && failed.out.contains("demo::quits ran 3 tests"),
        "{failed:?}"
    );
    assert!(
        failed.after("victim: ")[0].starts_with("`exits` passes alone, and fails after `pollutes`")
    );
}

#[test]
fn odd_cases_get_a_clear_message() {
    Sandbox::package("", "")
        .shell(ORDER)
        .fails(2, "there are no tests; doctests and ignored tests do not count");
    Sandbox::package("", "fn").shell(ORDER).fails(2, "demo: its tests do not build");
}
