//! The `learn` feature, through its public API.

mod active;
mod examples;
mod hints;
mod look_alikes;
mod machine;
mod search;
mod snapshot;

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use covary::learn::{self, Examples};
use covary::values;
use itertools::{Itertools, repeat_n};
use rand_pcg::Pcg64Mcg;
use rand_pcg::rand_core::{Rng, SeedableRng};

/// A random machine to learn, with an output in each state.
struct RandomMachine {
    next: Vec<Vec<usize>>,
    outputs: Vec<usize>,
}

impl RandomMachine {
    fn new(seed: u64, states: usize, symbols: usize, outputs: usize) -> Self {
        let mut random = Pcg64Mcg::seed_from_u64(seed);
        let mut draw = |count, bound| {
            (0..count).map(|_| random.next_u32() as usize % bound).collect::<Vec<_>>()
        };
        let next = (0..states).map(|_| draw(symbols, states)).collect();
        Self { next, outputs: draw(states, outputs) }
    }

    fn output(&self, word: &[usize]) -> usize {
        self.outputs[word.iter().fold(0, |state, &symbol| self.next[state][symbol])]
    }

    fn accepts(&self, word: &[usize]) -> bool {
        self.output(word) == 1
    }
}

/// Every word up to a length, shortest first.
fn words(symbols: usize, max_length: usize) -> impl Iterator<Item = Vec<usize>> {
    (0..=max_length).flat_map(move |n| repeat_n(0..symbols, n).multi_cartesian_product())
}

fn over(symbols: &str) -> Examples<char> {
    learn::from_examples(values(symbols.chars()))
}

fn count(text: &[char], symbol: char) -> usize {
    text.iter().filter(|&&other| other == symbol).count()
}

fn scratch(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("learn-{name}"))
}

/// Runs an ignored test of this binary in a process with other variables.
fn run_with(test: &str, variables: &[(&str, &str)]) -> Output {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--exact", "--ignored", test]).envs(variables.iter().copied()).output().unwrap()
}
