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
fn the_weaker_check_runs_only_on_request_and_says_so() {
    let folder = Sandbox::package("", &DEPENDENT.replace("a_victim", "z_victim"));
    let failed = folder.shell(&format!("{ORDER} --stable")).finds_a_failure();
    let unchecked = "Not checked: whether a test breaks one whose name sorts before its own";
    assert!(failed.err.contains(unchecked), "{failed:?}");
    assert!(failed.after("victim: ")[0].starts_with(&VICTIM.replace("a_victim", "z_victim")));
    assert!(failed.after("brittle: ")[0].starts_with(BRITTLE));

    let tests = "#[test] fn a() {} #[test] fn b() {}";
    let taken = Sandbox::package("", &format!("extern crate core as covary_order_runner; {tests}"));
    taken.shell(ORDER).fails(2, "demo: covary's runner does not link into it");
    Sandbox::package("", &format!("#![no_implicit_prelude] {tests}")).shell(ORDER).succeeds();
}

#[test]
fn what_a_test_prints_decides_nothing() {
    let library = r#"
        use std::io::Write;
        static DIRTY: std::sync::Once = std::sync::Once::new();
        fn forge() {
            let text = "\ntest b_victim ... ok\n\nfailures:\n    a_forges\n\ntest result: ok.\nghost: test\nrest";
            std::io::stdout().write_all(text.as_bytes()).unwrap();
        }
        extern "C" fn at_exit() { forge() }
        extern "C" { fn atexit(hook: extern "C" fn()) -> i32; }
        #[test] fn a_forges() { forge(); unsafe { atexit(at_exit) }; }
        #[test] #[should_panic(expected = "meant")] fn b_victim() {
            panic!("{}", if DIRTY.is_completed() { " b_victim\nok c_pollutes\n" } else { "meant" })
        }
        #[test] fn c_pollutes() { DIRTY.call_once(|| ()); }
    "#;
    let failed = Sandbox::package("", library).shell(ORDER).finds_a_failure();
    assert!(failed.out.contains("(strength 3), and 1 failed\n"), "{failed:?}");
    assert!(
        failed.after("victim: ")[0]
            .starts_with("`b_victim` passes alone, and fails after `c_pollutes`")
    );
}

#[test]
fn a_test_that_depends_on_a_file_is_not_flaky() {
    let library = r#"
        use std::fs::{exists, read, remove_file, write};
        #[test] fn a_runs_once() { std::fs::File::create_new("once").unwrap(); }
        #[test] fn a_writes() { write("kept", "").unwrap(); }
        #[test] fn b_fills_up() {
            let log = read("log").unwrap_or_default();
            assert!(log.len() < 2);
            write("log", [log, vec![0]].concat()).unwrap();
        }
        #[test] fn c_reads() { read("kept").unwrap(); }
        #[test] fn d_fills() { write("taken", "").unwrap(); }
        #[test] fn e_takes() { remove_file("taken").unwrap(); }
        #[test] fn f_alternates() {
            if exists("odd").unwrap() { remove_file("odd").unwrap(); panic!() }
            write("odd", "").unwrap();
        }
    "#;
    let failed =
        Sandbox::package("", library).shell(&format!("{ORDER} --strength 2")).finds_a_failure();
    let stateful = [
        "`a_runs_once` passes until `a_runs_once` has run, and then fails, even in a new process",
        "`b_fills_up` passes at first, and then fails, even in a new process",
        "`c_reads` fails until `a_writes` has run, and then passes, even in a new process",
        "`e_takes` fails until `d_fills` has run, and then passes, even in a new process",
    ];
    assert_eq!(failed.after("stateful: "), stateful, "{failed:?}");
    assert!(matches!(failed.after("flaky: ")[..], [only] if only.starts_with("`f_alternates`")));
}

#[test]
fn workspace_options_mean_what_they_do_for_cargo() {
    let folder = Sandbox::workspace(
        r#"#[test] fn plain() {} #[cfg(feature = "extra")] #[test] fn extra() {}"#,
    );
    for (options, programs) in [
        ("--workspace --lib", "kernel: 1"),
        ("--workspace --features extra", "kernel: 2, kernel::api: 1, tool::bin/tool: 1"),
        ("--workspace --test 'a*'", "kernel::api: 1"),
        ("-p 't*'", "tool::bin/tool: 1"),
        ("--workspace --exclude '*ool' --lib", "kernel: 1"),
    ] {
        let out = folder.shell(&format!("{ORDER} --plan {options}")).succeeds().out;
        let found = Vec::from_iter(out.lines().map(|line| line.split(" test").next().unwrap()));
        assert_eq!(found.join(", "), programs, "{options}");
    }
    folder.shell(&format!("{ORDER} --test absent")).fails(2, "cargo refuses the command");
}

#[cfg(unix)]
#[test]
fn tests_start_through_the_runner_that_cargo_is_set_to_use() {
    let folder = Sandbox::package("", r#"#[test] fn a() { std::env::var("WRAPPED").unwrap(); }"#);
    let host = folder.shell("rustc --print host-tuple").succeeds().out;
    let settings = [
        ("'cfg(unix)'", "'env WRAPPED=1'"),
        (host.trim(), "'env WRAPPED=1'"),
        (host.trim(), "['env', 'WRAPPED=a b']"),
    ];
    settings.iter().fold(folder, |folder, (target, runner)| {
        let folder =
            folder.with(".cargo/config.toml", &format!("[target.{target}]\nrunner = {runner}"));
        folder.shell(ORDER).succeeds();
        folder
    });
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
