//! The options that say which model to cover and how. The comments here are help text.

use std::io::stdin;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use covary::formats::{Format, Reader, Row};
use covary::suite::Table;
use covary::{Effort, Plan, covering, pairwise, pict};

use crate::error::CommandError;
use crate::output::warn;

const STDIN: &str = "<stdin>";

/// What to cover.
#[derive(Args)]
pub(crate) struct ModelArgs {
    /// The model file: PICT, ACTS, CTWedge or DIMACS; `-` is standard input
    #[arg(index = 1)]
    pub(crate) model: PathBuf,
    /// Cover every combination of any N parameters, or of all with `max` [default: 2]
    #[arg(short, long, value_name = "N", value_parser = strength)]
    pub(crate) strength: Option<Strength>,
    /// Refuse a model with more tuples than this, in place of the limits on memory and time
    #[arg(long, value_name = "N")]
    pub(crate) max_tuples: Option<u64>,
    /// Let the solver meet this many dead ends in one question about the constraints [default: 100000]
    #[arg(long, value_name = "N")]
    pub(crate) max_conflicts: Option<u64>,
    /// Read the model in this format, whatever its name and content
    #[arg(long, value_name = "FORMAT", value_parser = format(), ignore_case = true, help_heading = SYNTAX)]
    pub(crate) model_format: Option<Format>,
    /// The mark between values: one character, `space` or `tab`
    #[arg(long, value_name = "MARK", default_value = ",", value_parser = mark, help_heading = SYNTAX)]
    pub(crate) separator: char,
    /// The mark between the names of one value
    #[arg(long, value_name = "MARK", default_value = "|", value_parser = mark, help_heading = SYNTAX)]
    pub(crate) alias: char,
    /// The mark before a negative value
    #[arg(long, value_name = "MARK", default_value = "~", value_parser = mark, help_heading = SYNTAX)]
    pub(crate) negative: char,
    /// Tell names and values apart by their letter case
    #[arg(long, help_heading = SYNTAX)]
    pub(crate) case_sensitive: bool,
}

const SYNTAX: &str = "Model syntax";

/// How to look for a suite.
#[derive(Args)]
pub(crate) struct SearchArgs {
    /// How hard to look for few rows
    #[arg(short, long, value_parser = effort())]
    pub(crate) effort: Option<Effort>,
    /// How long `best` searches
    #[arg(long, visible_alias = "search-time", value_name = "SECONDS", value_parser = seconds)]
    pub(crate) time: Option<Duration>,
    /// Another seed gives another suite of the same coverage
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub(crate) seed: u64,
}

/// How much of the machine to use.
#[derive(Args)]
pub(crate) struct JobsArg {
    /// The most threads that search; `best` has one more for its lower bound [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

impl JobsArg {
    pub(crate) fn apply(&self) {
        self.jobs.into_iter().for_each(covary_engine::limit_threads);
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Strength {
    Of(usize),
    Max,
}

fn strength(text: &str) -> Result<Strength, &'static str> {
    match text {
        "max" => Ok(Strength::Max),
        _ => text.parse().map(Strength::Of).or(Err("expected a whole number or `max`")),
    }
}

fn effort() -> impl TypedValueParser<Value = Effort> {
    PossibleValuesParser::new(["fast", "default", "best"]).map(|name| match name.as_str() {
        "fast" => Effort::Fast,
        "best" => Effort::Best,
        _ => Effort::Default,
    })
}

fn format() -> impl TypedValueParser<Value = Format> {
    let names = PossibleValuesParser::new(["pict", "acts", "acts-xml", "ctwedge", "dimacs"]);
    names.map(|name| match name.to_ascii_lowercase().as_str() {
        "acts" => Format::Acts,
        "acts-xml" => Format::ActsXml,
        "ctwedge" => Format::CtWedge,
        "dimacs" => Format::Dimacs,
        _ => Format::Pict,
    })
}

pub(crate) fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.strip_suffix('s').unwrap_or(text).parse().ok();
    let time = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.ok_or("expected a number of seconds, such as 5 or 0.5")
}

fn mark(text: &str) -> Result<char, &'static str> {
    crate::pict::mark(text).ok_or("expected one character, `space` or `tab`")
}

pub(crate) fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

impl ModelArgs {
    fn pict_reader(&self) -> pict::Reader {
        let reader = pict::Reader::new().separator(self.separator).alias(self.alias);
        reader.negative(self.negative).case_sensitive(self.case_sensitive)
    }

    pub(crate) fn model(&self) -> Result<pict::Model, CommandError> {
        let reader = Reader::new().pict(self.pict_reader());
        let reader = self.model_format.into_iter().fold(reader, Reader::format);
        let model = match &self.model {
            path if is_stdin(path) => reader.read(STDIN, stdin())?,
            path => reader.load(path)?,
        };
        warn(model.warnings());
        Ok(model)
    }

    /// `None` if the user named none.
    pub(crate) fn strength(&self, model: &pict::Model) -> Option<usize> {
        self.strength.map(|strength| match strength {
            Strength::Of(strength) => strength,
            Strength::Max => model.max_strength(),
        })
    }

    pub(crate) fn plan(&self) -> Result<Plan<Row>, CommandError> {
        Ok(self.plan_of(&self.model()?))
    }

    pub(crate) fn plan_of(&self, model: &pict::Model) -> Plan<Row> {
        let plan = match self.strength(model) {
            None => pairwise(model),
            Some(strength) => covering(model, strength),
        };
        let plan = self.max_conflicts.into_iter().fold(plan, Plan::max_conflicts);
        self.max_tuples.into_iter().fold(plan, Plan::max_tuples)
    }

    pub(crate) fn table(&self, path: &Path) -> Result<Table, CommandError> {
        if is_stdin(path) && is_stdin(&self.model) {
            return Err("the model and the rows cannot both be standard input".into());
        }
        let table = if is_stdin(path) { Table::read(STDIN, stdin()) } else { Table::load(path) };
        Ok(self.pict_reader().table(table?))
    }
}

impl SearchArgs {
    /// A time selects `best`.
    pub(crate) fn chosen_effort(&self) -> Result<Effort, &'static str> {
        match (self.effort, self.time) {
            (Some(Effort::Fast | Effort::Default), Some(_)) => {
                Err("--time is how long `--effort best` searches; leave one of them out")
            }
            (None, Some(_)) => Ok(Effort::Best),
            (effort, _) => Ok(effort.unwrap_or_default()),
        }
    }

    pub(crate) fn apply(&self, plan: Plan<Row>) -> Plan<Row> {
        self.time.into_iter().fold(plan.seed(self.seed), Plan::search_time)
    }
}
