//! Writes each case as a line of JSON, in Hypothesis's format for observations.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use covary_engine::Error;
use itertools::Itertools;

use crate::harness::Invocation;
use crate::output::unwritable;
use crate::space::{Case, DRAWN, Layout, argument_texts, describe};
use crate::tester::Outcome;

pub(super) struct Observations {
    path: PathBuf,
    file: Option<File>,
    property: String,
    run_start: f64,
    /// The marks so far. Each case says of them whether it got there.
    marks: Vec<String>,
}

impl Observations {
    pub(super) fn of(invocation: &Invocation) -> Option<Self> {
        let path = invocation.env.observe.clone();
        let path = path.filter(|_| !invocation.is_nested && invocation.env.child.is_none())?;
        let run_start = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64();
        Some(Self {
            path,
            file: None,
            property: invocation.name.clone(),
            run_start,
            marks: Vec::new(),
        })
    }

    pub(super) fn add(
        &mut self,
        layout: &Layout,
        case: &Case,
        outcome: &Outcome,
        origin: &str,
        time: Duration,
    ) -> Result<(), Error> {
        let (status, reason) = match outcome {
            Outcome::Pass => ("passed", ""),
            Outcome::Reject(reason) => ("gave_up", &**reason),
            Outcome::Fail(fault) => ("failed", &*fault.message),
        };
        let reached = case.trace.reached();
        self.marks = self.marks.iter().chain(&reached).unique().take(100).cloned().collect();
        let marks = self.marks.iter().chain(&reached).unique();
        let marks = marks.map(|mark| {
            (
                format!("reached {mark}"),
                if reached.contains(mark) { "yes" } else { "no" }.to_owned(),
            )
        });
        let levels = layout.model.factors.iter().zip(&case.row).enumerate();
        // Nothing tells in which inferred class a random value lies.
        let levels = levels.filter(|(id, _)| !layout.inferred.contains(id));
        let levels = levels.filter_map(|(_, (factor, &level))| {
            Some((factor.name.clone(), factor.level(level)?.label.clone()))
        });
        let drawn = case.trace.text().map(|text| (DRAWN.to_owned(), text));
        let fields = [
            ("type", quoted("test_case")),
            ("run_start", self.run_start.to_string()),
            ("property", quoted(&self.property)),
            ("status", quoted(status)),
            ("status_reason", quoted(reason)),
            ("representation", quoted(&describe(layout, case))),
            ("arguments", object(argument_texts(layout, case).into_iter().chain(drawn))),
            ("how_generated", quoted(origin)),
            ("features", object(levels.chain(marks))),
            ("coverage", "null".to_owned()),
            ("timing", format!("{{\"execute:test\":{}}}", time.as_secs_f64())),
            ("metadata", "{}".to_owned()),
        ];
        let line = format!(
            "{{{}}}\n",
            fields.iter().map(|(name, value)| format!("\"{name}\":{value}")).join(",")
        );
        self.append(&line).map_err(|cause| unwritable(&self.path, &cause))
    }

    /// In one write, since other tests add to the same file.
    fn append(&mut self, line: &str) -> std::io::Result<()> {
        let file = match self.file.take() {
            Some(file) => file,
            None => {
                self.path.parent().map_or(Ok(()), fs::create_dir_all)?;
                File::options().create(true).append(true).open(&self.path)?
            }
        };
        self.file.insert(file).write_all(line.as_bytes())
    }
}

fn object(entries: impl Iterator<Item = (String, String)>) -> String {
    format!(
        "{{{}}}",
        entries.map(|(name, text)| format!("{}:{}", quoted(&name), quoted(&text))).join(",")
    )
}

fn quoted(text: &str) -> String {
    let escaped = |letter: char| match letter {
        '"' | '\\' | '\0'..' ' | '\u{85}' | '\u{2028}' | '\u{2029}' => {
            format!("\\u{:04x}", u32::from(letter))
        }
        _ => letter.to_string(),
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}
