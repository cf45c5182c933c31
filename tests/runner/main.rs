//! The runner, through each of its front ends.

mod attributes;
#[cfg(feature = "async")]
mod awaited;
mod challenge;
mod composed;
#[cfg(unix)]
mod crashes;
mod dependent;
mod draws;
mod environment;
mod explain;
mod fork;
mod generics;
mod identity;
mod inside_lists;
mod labelled;
#[cfg(feature = "regex")]
mod matching;
mod minimal_value;
mod moved;
mod near_misses;
mod no_less;
mod ordinary_rust;
mod other_types;
mod output;
#[path = "../../benches/explain/planted.rs"]
mod planted;
#[cfg(feature = "quickcheck")]
mod quickcheck;
mod reached;
mod reports;
mod rows;
mod rows_only;
mod saved;
mod should_panic;
mod shrink;
mod steering;
mod steps;
mod tutorial;
mod types;

use std::fmt::Debug;
use std::process::Command;

use covary::prelude::*;
use covary::{Failure, Plan, Verdict};
use itertools::Itertools;
use proptest::prelude::*;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Cover)]
enum Io {
    Buffered,
    Mmap,
    Direct,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Cover)]
enum Codec {
    None,
    Lz4,
    Zstd {
        #[cover(values([1, 22]))]
        level: u8,
        dict: bool,
    },
}

/// Saves no failure.
fn unsaved() -> ProptestConfig {
    ProptestConfig { failure_persistence: None, ..ProptestConfig::default() }
}

/// `p0`, `p1` and so on.
fn numbered(factors: usize, levels: u8) -> impl Space<Value = Vec<u8>> {
    (0..factors).map(|index| (0..levels).named(format!("p{index}"))).collect::<Vec<_>>()
}

#[track_caller]
fn failure_of<T: Debug + 'static, V: Verdict>(plan: Plan<T>, test: impl FnMut(T) -> V) -> Failure {
    plan.config(unsaved()).try_run(test).expect_err("the test fails")
}

fn causes(failure: &Failure) -> Vec<String> {
    let condition =
        |cause: &covary::Cause| cause.to_string().lines().next().unwrap()[7..].to_owned();
    failure.causes().iter().map(condition).sorted().collect()
}

fn lines_with<'a>(text: &'a str, start: &str) -> Vec<&'a str> {
    text.lines().filter(|line| line.starts_with(start)).collect()
}

/// What a test of this binary did in a process of its own.
struct Ran {
    passed: bool,
    stdout: String,
    stderr: String,
}

/// Runs the ignored tests that match `filter`, as `cargo test` would.
fn run_ignored(filter: &str, arguments: &[&str], variables: &[(&str, &str)]) -> Ran {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args([filter, "--ignored"]).args(arguments).env("RUST_BACKTRACE", "0");
    let output = command.envs(variables.iter().copied()).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran {
        passed: output.status.success(),
        stdout: text(output.stdout),
        stderr: text(output.stderr),
    }
}
