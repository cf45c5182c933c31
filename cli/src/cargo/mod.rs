//! `cargo covary`: checks of a package as it is, with no change to its source.

mod build_args;
mod explore;
mod features;
mod launch;
mod order;
mod packages;
mod targets;

use std::process::ExitCode;

use clap::Parser;

use crate::error::CommandError;
use crate::process::exit_on_interrupt;

/// Find the inputs, the sets of features and the orders of tests in which a package breaks.
#[derive(Parser)]
#[command(name = "cargo-covary", bin_name = "cargo covary", version, after_help = EXIT_CODES)]
enum CargoTask {
    /// Search the covary tests with the feedback of their code, as a fuzzer does
    Explore(Box<explore::ExploreArgs>),
    /// Build few sets of features that hold every triple; name the cause of each failure
    Features(Box<features::FeaturesArgs>),
    /// Run the tests in many orders, and say which depend on which
    Order(Box<order::OrderArgs>),
}

const EXIT_CODES: &str =
    "Exit codes: 0 for success, 1 for a failure that was found, 2 for an error.";

pub(crate) fn run() -> Result<ExitCode, CommandError> {
    let mut words = Vec::from_iter(std::env::args_os());
    if let Some(result) = [launch::stand_in, order::stand_in, explore::stand_in]
        .iter()
        .find_map(|command| command(&words[1..]))
    {
        return result;
    }
    // cargo repeats the subcommand's name.
    if words.get(1).is_some_and(|word| word == "covary") {
        words.remove(1);
    }
    let command = CargoTask::parse_from(words);
    exit_on_interrupt("interrupted")?;
    let has_failed = match command {
        CargoTask::Explore(args) => explore::run(&args)?,
        CargoTask::Features(args) => features::run(&args)?,
        CargoTask::Order(args) => order::run(&args)?,
    };
    Ok(ExitCode::from(u8::from(has_failed)))
}
