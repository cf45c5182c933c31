//! `cargo covary features`, on the real cargo.

use std::collections::BTreeSet;

use crate::Sandbox;

const FEATURES: &str = "cargo covary features";
const FOUR: &str = "[features]\na = []\nb = []\nc = []\nd = []\n";

/// The value of `--features` in each planned build.
fn planned(folder: &Sandbox, options: &str) -> Vec<String> {
    let plan = folder.shell(&format!("{FEATURES} --plan {options}")).succeeds();
    let features =
        |line: &str| line.split_once(" --features ").map_or("", |(_, own)| own).to_owned();
    plan.out.lines().map(features).collect()
}

#[test]
fn each_error_gets_its_cause_and_a_line_that_fails() {
    let library = r#"
        #[cfg(all(feature = "client", feature = "http1", not(feature = "http2")))]
        pub use missing::Connection;
        #[cfg(all(feature = "tls", not(any(feature = "client", feature = "http1", feature = "http2"))))]
        compile_error!("nothing to secure");
    "#;
    let folder =
        Sandbox::package("[features]\nclient = []\nhttp1 = []\nhttp2 = []\ntls = []\n", library);
    let manifest = folder.read("Cargo.toml");
    let failed = folder.shell(FEATURES).finds_a_failure();
    assert!(failed.out.starts_with("demo: 2 failures in "), "{failed:?}");
    let causes = [
        "`tls` on, with `client`, `http1` and `http2` off",
        "`client` and `http1` on, with `http2` off",
    ];
    assert_eq!(failed.after("cause: "), causes);
    for (line, error) in failed.after("replay: ").into_iter().zip(["nothing to secure", "missing"])
    {
        folder.shell(line).fails(101, error);
    }
    assert_eq!(folder.read("Cargo.toml"), manifest);
}

#[test]
fn a_failing_test_is_explained_too() {
    let library = r#"#[test] fn adds() { assert!(!cfg!(all(feature = "a", feature = "b"))); }"#;
    let folder = Sandbox::package("[features]\na = []\nb = []\n", library);
    let passed = folder.shell(FEATURES).succeeds();
    assert_eq!(passed.out, "demo: 4 builds passed, covering its 2 features at strength 2\n");
    let failed = folder.shell(&format!("{FEATURES} -- test --lib -- adds")).finds_a_failure();
    assert!(failed.out.contains("test adds ... FAILED"), "{failed:?}");
    assert_eq!(
        failed.after("replay: "),
        ["cargo test --lib --no-default-features --features a,b -- adds"]
    );
}

#[test]
fn features_that_exclude_each_other_are_one_cause() {
    let library = r#"const _: () = assert!(cfg!(feature = "a") as u8 + cfg!(feature = "b") as u8 + cfg!(feature = "c") as u8 <= 1);"#;
    let folder = Sandbox::package(FOUR, library);
    assert_eq!(
        folder.shell(FEATURES).finds_a_failure().after("cause: "),
        ["any two of `a`, `b` and `c` on"]
    );
    folder.shell(&format!("{FEATURES} --mutually-exclusive-features a,b,c")).succeeds();
}

#[test]
fn an_error_in_the_code_may_sound_like_a_refused_option() {
    let library = r#"#[cfg(feature = "a")] compile_error!("The \"a\" feature is gone");"#;
    assert_eq!(
        Sandbox::package(FOUR, library).shell(FEATURES).finds_a_failure().after("cause: "),
        ["`a` on"]
    );
}

#[test]
fn the_plan_follows_what_features_imply() {
    let manifest = "[dependencies]\nlog = { path = 'log', optional = true }\n\
                    hidden = { package = 'other', path = 'other', optional = true }\n\
                    [features]\nstrong = ['log/std']\nweak = ['log?/std']\nwrapped = ['dep:hidden']\n";
    let dependency =
        |name| format!("[package]\nname = '{name}'\nedition = '2021'\n[features]\nstd = []");
    let folder = Sandbox::package(manifest, "")
        .with("log/Cargo.toml", &dependency("log"))
        .with("log/src/lib.rs", "")
        .with("other/Cargo.toml", &dependency("other"))
        .with("other/src/lib.rs", "");
    let sets = planned(&folder, "--skip wrapped");
    let all = ["", "log", "log,weak", "strong", "strong,weak", "weak"];
    assert_eq!(Vec::from_iter(BTreeSet::from_iter(sets)), all);
}

#[test]
fn an_optional_dependency_is_varied_like_any_feature() {
    let manifest = "[dependencies]\nlog = { path = 'log', optional = true }\n\
                    time = { path = 'time', optional = true }\n[features]\nstd = []";
    let library = r#"#[cfg(all(feature = "log", not(feature = "std")))] use log::Gone;"#;
    let folder = Sandbox::package(manifest, library)
        .with_package("log", "", "")
        .with_package("time", "", "");
    let failed = folder.shell(FEATURES).finds_a_failure();
    assert_eq!(failed.after("cause: "), ["`log` on, with `std` off"]);
    assert_eq!(planned(&folder, "--optional-deps time"), ["", "std", "std,time", "time"]);
}

#[test]
fn a_dependencys_feature_turns_on_its_name_only_where_cargo_does() {
    let library = r#"#[cfg(all(feature = "std", not(feature = "log")))] compile_error!("alone");"#;
    for dependency in [
        "log = []\n[dependencies]\nlog = { path = 'log' }",
        "[target.'cfg(any())'.dependencies]\nlog = { path = 'log', optional = true }",
    ] {
        let folder =
            Sandbox::package(&format!("[features]\nstd = ['log/std']\n{dependency}"), library)
                .with_package("log", "[features]\nstd = []", "");
        let failed = folder.shell(FEATURES).finds_a_failure();
        assert_eq!(failed.after("cause: "), ["`std` on, with `log` off"], "{dependency}");
    }
}

/// Its `file` needs `std` of `log`, which only a dev-dependency turns on.
fn leaking(resolver: u8, more: &str) -> Sandbox {
    let manifest = format!(
        "resolver = '{resolver}'\n[dependencies]\nlog = '1'\n[dev-dependencies]\n\
         log = {{ version = '1', features = ['std'] }}\n[patch.crates-io]\nlog = {{ path = 'log' }}\n\
         [profile.own]\ninherits = 'dev'\n[features]\nfile = []\nwrong = []"
    );
    let log = r#"#[cfg(feature = "std")] pub fn write() {}"#;
    Sandbox::package(&manifest, &format!("#[cfg(feature = \"file\")] pub use log::write; {more}"))
        .with_package("log", "version = '1.0.0'\n[features]\nstd = []", log)
        .with(".cargo/config.toml", "[net]\noffline = true")
}

#[test]
fn a_dev_dependency_hides_nothing() {
    for (resolver, command) in
        [(1, "check --profile own"), (1, "test --lib"), (2, "check --all-targets")]
    {
        let folder = leaking(resolver, "");
        folder.shell(&format!("cargo {command} --features file")).succeeds();
        let failed = folder
            .shell(&format!("{FEATURES} --skip wrong -- {command} --locked"))
            .finds_a_failure();
        assert_eq!(failed.after("cause: "), ["`file` on"], "{failed:?}");
        folder.shell(failed.after("replay: ")[0]).fails(101, "log::write");
    }
    let folder = leaking(1, r#"#[cfg(feature = "wrong")] compile_error!("anywhere");"#);
    let failed = folder.shell(&format!("{FEATURES} --features log/std")).finds_a_failure();
    assert_eq!(
        failed.after("replay: "),
        ["cargo check --no-default-features --features log/std,wrong"]
    );
    let plan = folder.shell(&format!("{FEATURES} --plan")).succeeds();
    assert!(plan.err.contains("may turn on more features than a dependent crate gets"), "{plan:?}");
}

#[test]
fn every_kind_of_package_builds_under_resolver_1() {
    let manifest = "resolver = '1'\n[dependencies]\nlog = { path = 'log' }\n";
    let program = Sandbox::package(manifest, "")
        .with_package("log", "", "")
        .with("src/main.rs", "fn main() {}");
    program.shell(FEATURES).succeeds();
    let own = program.read("Cargo.toml");
    let with_macro = program.with("Cargo.toml", &format!("{own}[lib]\nproc-macro = true"));
    with_macro.shell(FEATURES).succeeds();
    let alone = with_macro.with("Cargo.toml", &own);
    std::fs::remove_file(alone.0.path().join("src/lib.rs")).unwrap();
    alone.shell(FEATURES).succeeds();
}

#[test]
fn sets_that_cargo_did_not_build_as_asked_are_no_success() {
    let manifest = |own: &str| {
        format!(
            "[dev-dependencies]\ndemo = {{ path = '.', {own} }}\n[features]\ndefault = ['std']\nstd = []\nmock = []"
        )
    };
    let command = format!("{FEATURES} --skip mock,default -- check --tests");
    let folder = Sandbox::package(&manifest("features = ['mock']"), "");
    let refused = folder.shell(&command);
    assert_eq!(refused.code, Some(2), "{refused:?}");
    assert!(refused.out.contains("not checked: cargo did not switch `std` as the builds asked"));

    let folder =
        folder.with("src/lib.rs", r#"#[cfg(not(feature = "std"))] compile_error!("no std");"#);
    assert_eq!(folder.shell(&command).finds_a_failure().after("cause: "), ["`std` off"]);
    Sandbox::package(&manifest("default-features = false, features = ['mock']"), "")
        .shell(&command)
        .succeeds();
}

#[test]
fn packages_and_targets_are_selected_as_by_cargo() {
    let folder = Sandbox::workspace("");
    let checked = |options: &str| {
        let out = folder.shell(&format!("{FEATURES} {options}")).succeeds().out;
        Vec::from_iter(out.lines().map(|line| line.split(':').next().unwrap())).join(" ")
    };
    for (options, packages) in [
        ("--workspace -- check --lib", "kernel"),
        ("--workspace -- check --test=a* --bin tool", "kernel tool"),
        ("-p 'k*' -F kernel/extra", "kernel"),
        ("-p kernel@1.2 -F extra", "kernel"),
        ("--workspace --exclude '*nel' --exclude gone", "tool"),
    ] {
        assert_eq!(checked(options), packages, "{options}");
    }
    let id = folder.shell("cargo pkgid -p tool").succeeds().out;
    assert_eq!(checked(&format!("-p {id}")), "tool");
    folder.shell(&format!("{FEATURES} -p kernel@1.3")).fails(2, "no package `kernel@1.3`");
}

#[test]
fn a_package_is_not_confused_with_another_of_its_name() {
    let manifest = "version = '2.0.0'\n[workspace]\nmembers = ['sub']\nexclude = ['old']\n\
                    default-members = ['.', 'sub']\n[dependencies]\nold = { package = 'demo', path = 'old' }\n\
                    [features]\na = []";
    let folder = Sandbox::package(manifest, r#"#[cfg(feature = "a")] compile_error!("planted");"#)
        .with_package("sub", "", "")
        .with("old/Cargo.toml", "[package]\nname = 'demo'\nversion = '1.0.0'\nedition = '2021'")
        .with("old/src/lib.rs", "");
    let failed = folder.shell(&format!("{FEATURES} -p demo")).finds_a_failure();
    assert_eq!(failed.after("cause: "), ["`a` on"]);
    folder.shell(failed.after("replay: ")[0]).fails(101, "planted");
}

#[test]
fn options_and_the_manifest_shape_the_plan() {
    let sets = |metadata: &str, options| {
        let folder = Sandbox::package(&format!("{FOUR}[package.metadata.covary]\n{metadata}"), "");
        Vec::from_iter(BTreeSet::from_iter(planned(&folder, options))).join(" ")
    };
    for (metadata, options, expected) in [
        ("skip = ['a', 'b']", "--skip a,b", " c c,d d"),
        ("features = ['d']\ninclude-features = ['a']", "-F d --include-features a", "d d,a"),
        ("group-features = [['a', 'b', 'c']]", "--group-features a,b,c", " a,b,c d d,a,b,c"),
        (
            "mutually-exclusive-features = [['a', 'b', 'c']]\nat-least-one-of = [['a', 'b']]",
            "--mutually-exclusive-features a,b,c --at-least-one-of a,b",
            "a a,d b b,d",
        ),
    ] {
        assert_eq!([sets(metadata, ""), sets("", options)], [expected; 2]);
    }
}

#[test]
fn a_workspace_has_a_job_for_each_package_and_set() {
    let folder = Sandbox::package("[features]\na = []\n[workspace]\nmembers = ['inner']", "")
        .with("inner/Cargo.toml", "[package]\nname = 'inner'\nedition = '2021'\n[features]\nb = []")
        .with("inner/src/lib.rs", "#[cfg(feature = \"b\")] compile_error!(\"planted\");");
    folder.shell(FEATURES).succeeds();
    assert_eq!(
        folder.shell(&format!("{FEATURES} --workspace")).finds_a_failure().after("cause: "),
        ["`b` on"]
    );

    let matrix = folder.shell(&format!("{FEATURES} --workspace --plan github")).succeeds().out;
    let matrix: serde_json::Value = serde_json::from_str(&matrix).unwrap();
    let jobs = matrix["include"].as_array().unwrap();
    let fails =
        |job: &&serde_json::Value| folder.shell(job["command"].as_str().unwrap()).code != Some(0);
    let failed =
        Vec::from_iter(jobs.iter().filter(fails).map(|job| [&job["package"], &job["features"]]));
    assert!(jobs.len() == 4 && failed == [["inner", "b"]], "{matrix}");
}

#[test]
fn odd_cases_get_a_clear_message() {
    let plain = Sandbox::package("", "").shell(FEATURES).succeeds();
    assert!(
        plain.err.starts_with("demo: it has no features, so there is one build\n"),
        "{plain:?}"
    );

    let broken = Sandbox::package("[features]\na = []", "fn").shell(FEATURES).finds_a_failure();
    assert!(
        broken.out.starts_with("demo: every one of 2 builds failed; mend that first"),
        "{broken:?}"
    );

    let folder = Sandbox::package(FOUR, "")
        .with(".cargo/config.toml", "[alias]\nall = 'check --all-features'");
    for (options, message) in [
        ("--skip e", "there is no feature `e`"),
        ("-p dmeo", "the workspace has no package `dmeo`; did you mean `demo`?"),
        ("-- check --all-features", "leave `--all-features` out"),
        ("-- all", "leave `--all-features` out"),
        ("-F absent/std", "there is no feature `absent/std`"),
        ("-- +nightly check", "`cargo +nightly covary features ..`"),
        ("-- chekc", "no such command"),
        ("-- check --lbi", "unexpected argument"),
        ("-- check --bin absent", "no bin target named `absent`"),
        ("-- check --profile absent", "profile `absent` is not defined"),
        ("-- check --target sparcv9-sun-solaris", "target may not be installed"),
        ("-- test --lib -- --test-threads=0", "must not be 0"),
        ("-- test --lib -- --absent", "Unrecognized option"),
        ("--include-features a -- check --examples", "the command compiles none of its targets"),
        ("-F a,b --mutually-exclusive-features a,b", "no set of features is valid"),
    ] {
        folder.shell(&format!("{FEATURES} {options}")).fails(2, message);
    }
    let forced = folder.shell(&format!("{FEATURES} --plan -F a --mutually-exclusive-features a,b"));
    assert_eq!(forced.err, "demo: never on, as features would clash: b\n");
    let slip = Sandbox::package("[package.metadata.covary]\nskips = []", "");
    slip.shell(FEATURES).fails(2, "in [package.metadata.covary]: unknown field `skips`");
    Sandbox::new().shell(FEATURES).fails(2, "could not find `Cargo.toml`");
}
