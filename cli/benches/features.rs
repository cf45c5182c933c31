//! The failures that `cargo covary features` finds, beside cargo-hack's sets of up to two features.
//!
//! `cargo bench -p covary-cli --bench features -- FOLDER...` takes the folders of packages, and needs
//! `cargo hack`. Each command that a tool names is judged here, so both are held to one rule.
//!
//! The manual's figure is of bytemuck 1.23.0, chrono 0.4.19, cvss 2.2.0, der 0.5.1, derive_more 0.99.11,
//! futures-util 0.3.8, gimli 0.26.1, hyper 0.14.3, hyper-util 0.1.1, log 0.4.22, nix 0.24.0, nom 6.0.0,
//! object 0.26.0, rand 0.7.3, regex 1.10.0, time 0.3.0, tokio-util 0.6.0, toml 0.8.0, tower 0.4.13,
//! tower-http 0.1.0 and tracing-subscriber 0.2.15.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::{Command, Output};

use cargo_metadata::Message;
use cargo_metadata::diagnostic::DiagnosticLevel;
use itertools::Itertools;
use regex::Regex;

/// The errors of each command that failed.
type Failures = BTreeMap<String, Vec<String>>;

fn main() {
    println!(
        "| Package | cargo-hack's builds | covary's | To explain | Share | Both find | Only cargo-hack | Only covary |"
    );
    println!("|---|---|---|---|---|---|---|---|");
    for folder in std::env::args().skip(1).filter(|word| !word.starts_with('-')) {
        compare(Path::new(&folder));
    }
}

fn compare(folder: &Path) {
    let powerset = "hack check --feature-powerset --depth 2 --optional-deps --print-command-list";
    let listed = printed(&run("cargo", powerset, folder));
    let of_hack = failures(listed.lines(), folder);

    let output = run(env!("CARGO_BIN_EXE_cargo-covary"), "features", folder);
    assert_ne!(output.status.code(), Some(2), "{}", String::from_utf8_lossy(&output.stderr));
    let report = printed(&output);
    let of_covary =
        failures(report.lines().filter_map(|line| line.strip_prefix("  replay: ")), folder);
    let count = |pattern: &str| {
        let found = Regex::new(pattern).expect("it is valid").captures(&report);
        found.map_or(0, |own| own[1].replace(',', "").parse().expect("it is a number"))
    };
    let (builds, explaining): (usize, usize) =
        (count(r"([\d,]+) build"), count(r"([\d,]+) more build"));

    // A failure is a first error. The other tool has found it if one of its commands shows it.
    let only = |tool: &str, own: &Failures, other: &Failures| {
        let firsts = own.iter().map(|(line, errors)| (&errors[0], line)).unique_by(|own| own.0);
        let missed = firsts.filter(|(error, _)| !other.values().any(|all| all.contains(error)));
        missed.inspect(|(error, line)| eprintln!("only {tool}: {error}: {line}")).count()
    };
    let (only_hack, only_covary) =
        (only("cargo-hack", &of_hack, &of_covary), only("covary", &of_covary, &of_hack));
    println!(
        "| {} | {} | {builds} | {explaining} | {:.2} | {} | {only_hack} | {only_covary} |",
        folder.file_name().unwrap_or_default().display(),
        listed.lines().count(),
        (builds + explaining) as f64 / listed.lines().count() as f64,
        of_hack.values().map(|errors| &errors[0]).unique().count() - only_hack,
    );
}

fn failures<'a>(lines: impl Iterator<Item = &'a str>, folder: &Path) -> Failures {
    let mut failures = Failures::new();
    for line in lines {
        let words = line.strip_prefix("cargo ").expect("it is a cargo line");
        let output = run("cargo", &format!("{words} --message-format=json"), folder);
        if !output.status.success() {
            failures.insert(line.to_owned(), errors(&output));
        }
    }
    failures
}

/// The place and the code of each. There is at least one.
fn errors(output: &Output) -> Vec<String> {
    let place = |message| match message {
        Message::CompilerMessage(own) if own.message.level == DiagnosticLevel::Error => {
            let spans = own.message.spans.iter().filter(|span| span.is_primary);
            let place = spans.map(|span| (&span.file_name, span.line_start)).min();
            Some(format!(
                "{place:?} {}",
                own.message.code.map_or(own.message.message, |own| own.code)
            ))
        }
        _ => None,
    };
    let errors = Message::parse_stream(&*output.stdout).flatten().filter_map(place).collect_vec();
    if errors.is_empty() { vec!["cargo's own".to_owned()] } else { errors }
}

fn run(program: &str, line: &str, folder: &Path) -> Output {
    let words = shell_words::split(line).expect("it is quoted for a shell");
    Command::new(program).args(words).current_dir(folder).output().expect("the program starts")
}

fn printed(output: &Output) -> String {
    String::from_utf8_lossy(&output.stdout).into_owned()
}
