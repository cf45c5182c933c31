//! The `covary` command: arguments and printing, over the library.

mod args;
mod commands;
mod error;
mod formats;
mod github;
mod output;
mod pict;
mod progress;

use std::process::ExitCode;

use clap::Parser;

use args::Command;

fn main() -> ExitCode {
    // PICT's flags follow rules of their own, which clap must not see.
    let mut words = std::env::args_os().skip(1);
    if words.next().is_some_and(|command| command == "pict") {
        return pict::run(&words.collect::<Vec<_>>());
    }
    let outcome = match Command::parse() {
        Command::Generate(args) => commands::generate(&args),
        Command::Coverage(args) => commands::coverage(&args),
        Command::Sizes(args) => commands::sizes(&args),
        Command::Pict { words } => Ok(pict::run(&words)),
    };
    outcome.unwrap_or_else(|failure| {
        output::say(failure);
        ExitCode::from(2)
    })
}
