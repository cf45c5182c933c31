//! What covary costs to compile: a cold build beside proptest's, and a test over types and
//! constants beside one plain `#[test]` for each combination. The two sides take turns.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use itertools::{Itertools, iproduct};
use tempfile::TempDir;

const TURNS: u32 = 3;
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
    println!("| {peer:.1} s | {own:.1} s | {:.1} times |\n", (own - peer) / peer);

    println!("| Combinations | Plain tests | covary | Ratio |\n|---|---|---|---|");
    let rebuild = |source: &str| {
        fs::write(both.path().join("src/lib.rs"), source).expect("the folder is ours");
        cargo(both.path(), "test --lib --no-run")
    };
    for constants in [2, 16, 128] {
        let (peer, own) =
            in_turns(|| rebuild(&plain_tests(constants)), || rebuild(&covering_test(constants)));
        let combinations = TYPES.len() * constants;
        println!("| {combinations} | {peer:.1} s | {own:.1} s | {:.1} |", own / peer);
    }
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
    let start = Instant::now();
    let mut command = Command::new(env!("CARGO"));
    command.args(line.split(' ')).current_dir(folder);
    // `clean` must never reach a target folder that other packages share.
    command.env("CARGO_TARGET_DIR", folder.join("target")).env("CARGO_INCREMENTAL", "0");
    let output = command.output().expect("cargo starts");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    start.elapsed()
}
