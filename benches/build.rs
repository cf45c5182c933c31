//! What covary costs to compile, in processor time: a cold build and each further test beside
//! proptest's, and a test over types and constants beside one plain `#[test]` for each combination.
//! The two sides take turns.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use itertools::{Itertools, iproduct};
use tempfile::TempDir;
use wait4::Wait4;

const TURNS: u32 = 3;
const FURTHER_TESTS: usize = 40;
/// Each test takes three of these.
const ARGUMENTS: [&str; 8] =
    ["bool", "u8", "u32", "i64", "String", "Vec<u8>", "Option<u16>", "(bool, usize)"];
const TYPES: [&str; 8] = ["u8", "u16", "u32", "u64", "i8", "i16", "i32", "i64"];
const BOUND: &str = "Default + Copy + Ord + std::fmt::Debug";
const BODY: &str = "{ let mut all = vec![T::default(); N]; if sort { all.sort() } \
                    assert_eq!(all, [T::default(); N]) }";

fn main() {
    let (alone, both) = (package(false), package(true));
    let cold = |package: &TempDir| {
        cargo(package.path(), "clean");
        cargo(package.path(), "build")
    };
    let (peer, own) = in_turns(|| cold(&alone), || cold(&both));
    println!("| proptest alone | With covary | Added |\n|---|---|---|");
    println!("| {peer:.1} s | {own:.1} s | {:.2} times |\n", (own - peer) / peer);

    let rebuild = |source: &str| {
        fs::write(both.path().join("src/lib.rs"), source).expect("the folder is ours");
        cargo(both.path(), "test --lib --no-run")
    };
    let many = 1 + FURTHER_TESTS;
    let [first, distinct, alike] = [(1, 1), (many, many), (many, 1)].map(|counts| {
        in_turns(|| rebuild(&tests(counts, by_proptest)), || rebuild(&tests(counts, by_covary)))
    });
    let each = |all: f64, first: f64| (all - first) / FURTHER_TESTS as f64;
    let further = |all: (f64, f64)| (each(all.0, first.0), each(all.1, first.1));
    println!("| Test | proptest | covary | Ratio |\n|---|---|---|---|");
    for (name, (peer, own)) in [
        ("The first", first),
        ("Each further one, of other types", further(distinct)),
        ("Each further one, of the same", further(alike)),
    ] {
        println!("| {name} | {:.0} ms | {:.0} ms | {:.2} |", 1e3 * peer, 1e3 * own, own / peer);
    }

    println!("\n| Combinations | Plain tests | covary | Ratio |\n|---|---|---|---|");
    for constants in [2, 16, 128] {
        let (peer, own) =
            in_turns(|| rebuild(&plain_tests(constants)), || rebuild(&covering_test(constants)));
        let combinations = TYPES.len() * constants;
        println!("| {combinations} | {peer:.1} s | {own:.1} s | {:.1} |", own / peer);
    }
}

fn tests((count, signatures): (usize, usize), as_test: fn(&str) -> String) -> String {
    let function = |(number, [a, b, c]): (usize, [&str; 3])| {
        let body = r#"assert!(!format!("{a:?}{b:?}{c:?}").is_empty());"#;
        as_test(&format!("fn test_{number}(a: {a}, b: {b}, c: {c}) {{ {body} }}"))
    };
    ARGUMENTS
        .into_iter()
        .array_combinations()
        .take(signatures)
        .cycle()
        .take(count)
        .enumerate()
        .map(function)
        .join("\n")
}

fn by_proptest(function: &str) -> String {
    format!("proptest::proptest! {{ #[test] {function} }}")
}

fn by_covary(function: &str) -> String {
    format!("#[covary::test] {function}")
}

fn plain_tests(constants: usize) -> String {
    let test = |(ty, n)| {
        format!("#[test] fn {ty}_{n}() {{ check::<{ty}, {n}>(false); check::<{ty}, {n}>(true) }}")
    };
    let tests = iproduct!(TYPES, 0..constants).map(test).join("\n");
    format!("fn check<T: {BOUND}, const N: usize>(sort: bool) {BODY}\n{tests}")
}

fn covering_test(constants: usize) -> String {
    let (types, constants) = (TYPES.join(", "), (0..constants).join(", "));
    format!(
        "#[covary::test] fn check<#[cover({types})] T: {BOUND}, \
         #[cover({constants})] const N: usize>(sort: bool) {BODY}"
    )
}

/// The mean seconds of each.
fn in_turns(peer: impl Fn() -> Duration, own: impl Fn() -> Duration) -> (f64, f64) {
    let (peers, owns): (Vec<_>, Vec<_>) = (0..TURNS).map(|_| (peer(), own())).unzip();
    let mean = |times: Vec<Duration>| (times.into_iter().sum::<Duration>() / TURNS).as_secs_f64();
    (mean(peers), mean(owns))
}

/// An empty library that depends on proptest, with its dependencies downloaded.
fn package(with_covary: bool) -> TempDir {
    let folder = TempDir::new().expect("there is a temporary folder");
    let covary = format!("covary.path = '{}'", env!("CARGO_MANIFEST_DIR"));
    let manifest = format!(
        "[package]\nname = 'user'\nedition = '2024'\n[dependencies]\nproptest = '1'\n{}",
        if with_covary { &covary } else { "" }
    );
    fs::create_dir(folder.path().join("src")).expect("the folder is ours");
    for (name, text) in [("Cargo.toml", &*manifest), ("src/lib.rs", "")] {
        fs::write(folder.path().join(name), text).expect("the folder is ours");
    }
    cargo(folder.path(), "fetch");
    folder
}

fn cargo(folder: &Path, line: &str) -> Duration {
    let mut command = Command::new(env!("CARGO"));
    command.args(line.split(' ')).current_dir(folder);
    // `clean` must never reach a target folder that other packages share.
    command.env("CARGO_TARGET_DIR", folder.join("target")).env("CARGO_INCREMENTAL", "0");
    let used = command.stderr(Stdio::null()).spawn().and_then(|mut cargo| cargo.wait4());
    let used = used.expect("cargo runs");
    assert!(used.status.success(), "`cargo {line}` failed in {}", folder.display());
    used.rusage.utime + used.rusage.stime
}
