//! Every `COVARY_` environment variable. They win over the options in code.

use std::ffi::OsStr;
use std::num::NonZeroUsize;

use itertools::Itertools;

use super::token::fingerprint;
use crate::error::{Error, ErrorKind};
use crate::plan::Depth;
use crate::text::suggestion;

/// Set by covary itself, in a child process: which of the test's runs the child is to serve.
pub(super) const CHILD: &str = "COVARY_CHILD";
pub(crate) const PATH: &str = "COVARY_PATH";
pub(crate) const REPLAY: &str = "COVARY_REPLAY";

const KNOWN: [&str; 9] = [
    "COVARY_EXPLAIN",
    "COVARY_KEEP_GOING",
    PATH,
    REPLAY,
    "COVARY_SEED",
    "COVARY_SHARD",
    "COVARY_STRENGTH",
    "COVARY_SUMMARY",
    "COVARY_UPDATE",
];

#[derive(Debug, Clone, Default)]
pub(crate) struct Env {
    pub(crate) child: Option<usize>,
    pub(crate) depth: Option<Depth>,
    pub(crate) explain: Option<bool>,
    pub(crate) keep_going: Option<bool>,
    /// A pattern that selects some of a fixture's combinations.
    pub(crate) path: Option<String>,
    pub(crate) replay: Option<String>,
    pub(crate) seed: Option<u64>,
    pub(crate) shard: Option<Shard>,
    pub(crate) summary: bool,
    /// Whether to rewrite what is stored: kept suites and snapshots.
    pub(crate) update: bool,
}

/// Part `number` of `count`, both from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Shard {
    pub(crate) number: usize,
    pub(crate) count: usize,
}

impl Env {
    /// An unknown name or a bad value is an error, so that a slip cannot quietly run less.
    pub(crate) fn read() -> Result<Self, Error> {
        let mut env = Self::default();
        for (name, value) in std::env::vars_os() {
            let (name, value) = (name.to_string_lossy(), value.to_string_lossy());
            if name.starts_with("COVARY_") && !value.trim().is_empty() {
                env.set(&name, value.trim()).map_err(|what| {
                    Error::new(ErrorKind::Setting, format!("{name}={value}: {what}"))
                })?;
            }
        }
        Ok(env)
    }

    fn set(&mut self, name: &str, value: &str) -> Result<(), String> {
        match name {
            CHILD => self.child = child_ordinal(value),
            "COVARY_EXPLAIN" => self.explain = Some(switch(value)?),
            "COVARY_KEEP_GOING" => self.keep_going = Some(switch(value)?),
            PATH => self.path = Some(value.to_owned()),
            REPLAY => self.replay = Some(value.to_owned()),
            "COVARY_SEED" => {
                self.seed = Some(value.parse().map_err(|_| "expected a whole number, such as 7")?);
            }
            "COVARY_SHARD" => {
                self.shard =
                    Some(shard(value).ok_or("expected i/n with i from 1 to n, as in 2/4")?);
            }
            "COVARY_STRENGTH" if value.eq_ignore_ascii_case("exhaustive") => {
                self.depth = Some(Depth::Exhaustive);
            }
            "COVARY_STRENGTH" => {
                let strength: NonZeroUsize =
                    value.parse().map_err(|_| "expected a number from 1 up, or `exhaustive`")?;
                self.depth = Some(Depth::Strength(Some(strength.get())));
            }
            "COVARY_SUMMARY" => self.summary = switch(value)?,
            "COVARY_UPDATE" => self.update = switch(value)?,
            _ => return Err(format!("covary has no such variable; {}", suggestion(name, KNOWN))),
        }
        Ok(())
    }
}

/// The notice that a test covers less than its code asks.
pub(crate) fn lowered(planned: usize, now: usize) -> String {
    format!("COVARY_STRENGTH lowers this test from strength {planned} to strength {now}")
}

/// The value of [`CHILD`] for a process with this command line. A program that the child starts
/// inherits the variable, and must not take itself for a child too.
pub(super) fn child_value(
    ordinal: usize,
    command_line: impl Iterator<Item: AsRef<OsStr>>,
) -> String {
    let words = command_line.map(|word| word.as_ref().to_string_lossy().into_owned()).join("\n");
    format!("{ordinal}/{:08x}", fingerprint(&words))
}

fn child_ordinal(value: &str) -> Option<usize> {
    let ordinal = value.split_once('/')?.0.parse().ok()?;
    (child_value(ordinal, std::env::args_os()) == value).then_some(ordinal)
}

fn switch(value: &str) -> Result<bool, &'static str> {
    match value.to_ascii_lowercase().as_str() {
        "1" | "true" | "on" | "yes" => Ok(true),
        "0" | "false" | "off" | "no" => Ok(false),
        _ => Err("expected 1 or 0"),
    }
}

fn shard(value: &str) -> Option<Shard> {
    let (number, count) = value.split_once('/')?;
    let (number, count) = (number.trim().parse().ok()?, count.trim().parse().ok()?);
    (1..=count).contains(&number).then_some(Shard { number, count })
}
