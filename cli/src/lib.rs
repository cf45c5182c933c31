//! The commands `covary` and `cargo covary`: arguments, processes and printing, over the library.
//! It is a library only so that the two programs can share it.

mod args;
mod cargo;
mod commands;
mod error;
mod feature_search;
mod formats;
mod github;
mod json;
mod model_args;
mod output;
mod output_file;
mod pict;
mod process;
mod progress;
mod run;
mod signals;

use std::process::ExitCode;

use clap::Parser;

use args::Command;
use error::CommandError;

#[doc(hidden)]
pub fn covary() -> ExitCode {
    // PICT's flags follow rules of their own, which clap must not see.
    let mut words = std::env::args_os().skip(1);
    if words.next().is_some_and(|command| command == "pict") {
        return pict::run(&words.collect::<Vec<_>>());
    }
    exit_code(match Command::parse() {
        Command::Generate(args) => commands::generate(&args),
        Command::Run(args) => run::run(&args),
        Command::Coverage(args) => commands::coverage(&args),
        Command::Sizes(args) => commands::sizes(&args),
        Command::Pict { words } => Ok(pict::run(&words)),
    })
}

#[doc(hidden)]
pub fn cargo_covary() -> ExitCode {
    exit_code(cargo::run())
}

fn exit_code(outcome: Result<ExitCode, CommandError>) -> ExitCode {
    outcome.unwrap_or_else(|failure| {
        output::say(failure);
        ExitCode::from(2)
    })
}
