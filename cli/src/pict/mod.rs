//! `covary pict`: PICT's flags, output and exit codes, for scripts that call it.

mod flags;

use std::ffi::OsString;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use covary::suite::Label;
use covary::suite::{Suite, Table};
use covary::{Error, ErrorKind, Plan};
use serde_json::{Value, json};

use crate::json::{JsonArray, write_pretty};
use crate::output::{print, say};
use crate::progress::Spinner;
use flags::PictFlags;
pub(crate) use flags::mark;

const BYTE_ORDER_MARK: &str = "\u{feff}";
const USAGE: &str = "\
Usage: covary pict MODEL [options]

Options:
 /o:N, /o:max  Cover every combination of any N parameters (2 if not given)
 /d:C          The mark between values: one character, space or tab (, if not given)
 /a:C          The mark between the names of one value (| if not given)
 /n:C          The mark before a negative value (~ if not given)
 /e:FILE       Start with the rows of this tab-separated file
 /r, /r:N      Take the random seed from the clock, or take N
 /c            Tell names and values apart by their letter case
 /s            Print statistics in place of the rows
 /f:json       Print JSON in place of text
";

/// The failing exit codes.
#[derive(Clone, Copy)]
enum Exit {
    Generation = 2,
    Options = 3,
    Model = 4,
    Constraints = 5,
    Seeds = 6,
}

impl Exit {
    fn because(self, cause: impl Display) -> Self {
        let source = if matches!(self, Self::Generation) { "Generation" } else { "Input" };
        say(format_args!("{source} Error: {cause}"));
        self
    }
}

pub(crate) fn run(words: &[OsString]) -> ExitCode {
    let outcome = match words {
        [model, flags @ ..] if model != "/?" && model != "-?" => {
            PictFlags::parse(flags.iter().map(|flag| flag.to_string_lossy()))
                .map_err(|problem| Exit::Options.because(problem))
                .and_then(|options| generate(Path::new(model), &options))
        }
        _ => {
            _ = print(|out| out.write_all(USAGE.as_bytes()));
            Err(Exit::Options)
        }
    };
    outcome.map_or_else(|exit| ExitCode::from(exit as u8), |()| ExitCode::SUCCESS)
}

/// Of several faults, PICT reports the first among parameters, seeds, order and constraints.
fn generate(path: &Path, options: &PictFlags) -> Result<(), Exit> {
    let (reader, name) = (options.reader(), path.display().to_string());
    let unreadable = |cause| Exit::Model.because(format_args!("cannot read {name}: {cause}"));
    let mut file = BufReader::new(File::open(path).map_err(unreadable)?);
    let is_marked = file.fill_buf().map_err(unreadable)?.starts_with(BYTE_ORDER_MARK.as_bytes());
    let model = match reader.read(&name, file) {
        Err(error) if error.kind() != ErrorKind::Constraint => {
            return Err(Exit::Model.because(error));
        }
        model => model,
    };
    let seeds = options.seed_file.as_ref().map(Table::load).transpose();
    let seeds = seeds.map_err(|error| Exit::Seeds.because(error))?;
    let model = model.map_err(|error| {
        let parameters = path.is_file().then(|| reader.clone().skip_constraints(true).load(path));
        match parameters {
            Some(Ok(model)) if options.exceeds(&model) => {
                let most = model.max_strength();
                Exit::Model.because(format_args!("the order is too high; use {most} or less"))
            }
            _ => Exit::Constraints.because(error),
        }
    })?;
    warn(model.warnings());

    let plan = seeds
        .map(|seeds| reader.table(seeds))
        .into_iter()
        .fold(options.plan(&model), Plan::keep_rows);
    let (start, spinner) = (Instant::now(), Spinner::start("generating", true));
    let suite =
        plan.clone().__on_share_done(spinner.gauge()).on_progress(spinner.follower("")).suite();
    drop(spinner);
    let (suite, time) = (suite.map_err(failed)?, start.elapsed());
    warn(&suite.warnings_in_full());
    if let Some(seed) = options.seed {
        say(format_args!("Used seed: {seed}"));
    }
    if options.verbose {
        say(suite.summary());
    }

    let printed = if options.statistics {
        let tuples = plan.coverage(&Table::from(&suite)).map_err(failed)?.required().feasible;
        print(|out| statistics(&suite, tuples, time, options.approximate, out))
    } else if options.json {
        print(|out| json(&suite, out))
    } else {
        let start = if is_marked { BYTE_ORDER_MARK } else { "" };
        print(|out| text(&suite, start, options.negative.unwrap_or('~'), out))
    };
    printed.map(drop).map_err(|failure| Exit::Generation.because(failure))
}

fn failed(error: Error) -> Exit {
    let exit = match error.kind() {
        ErrorKind::Model => Exit::Model,
        ErrorKind::Constraint => Exit::Constraints,
        ErrorKind::Rows => Exit::Seeds,
        _ => Exit::Generation,
    };
    exit.because(error)
}

fn warn(warnings: &[Error]) {
    for warning in warnings {
        let source = match warning.kind() {
            ErrorKind::Constraint => "Constraints",
            ErrorKind::Rows => "Seeding",
            _ => "Input",
        };
        say(format_args!("{source} Warning: {warning}"));
    }
}

/// Tabs between the cells, and never a quote.
fn text(suite: &Suite, start: &str, negative: char, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{start}{}", suite.names().collect::<Vec<_>>().join("\t"))?;
    let mut line = String::new();
    for row in suite.rows() {
        line.clear();
        for label in row {
            line.push('\t');
            line.extend(label.is_negative.then_some(negative));
            line.push_str(label.text);
        }
        writeln!(out, "{}", &line[1..])?;
    }
    Ok(())
}

fn json(suite: &Suite, out: &mut dyn Write) -> io::Result<()> {
    let cell = |(name, label): (&str, Label)| json!({ "key": name, "value": label.text });
    let cells = |row| Value::from_iter(suite.names().zip(row).map(cell));
    write_pretty(out, &JsonArray(|| suite.rows().map(cells)))
}

fn statistics(
    suite: &Suite,
    tuples: u64,
    time: Duration,
    approximate: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    writeln!(out, "{:16}{tuples}", "Combinations:")?;
    if approximate {
        writeln!(out, "{:16}{tuples} (100%)", "Covered:")?;
    }
    writeln!(out, "Generated tests:{}", suite.len())?;
    let seconds = time.as_secs();
    writeln!(out, "Generation time:{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}
