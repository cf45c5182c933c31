//! The formats of `generate`.

use std::collections::BTreeMap;
use std::io::{self, Write};

use clap::ValueEnum;
use covary::suite::{Label, Suite};
use serde_json::Value;

use crate::error::CommandError;
use crate::github::GithubMatrix;
use crate::json::{self, JsonArray};
use crate::output::warn;

#[derive(Clone, Copy, Default, ValueEnum)]
pub(crate) enum OutputFormat {
    /// Tab-separated, under a header
    #[default]
    Tsv,
    /// Comma-separated, under a header
    Csv,
    /// An array of objects whose values are strings
    Json,
    /// A table
    #[value(alias = "md")]
    Markdown,
    /// A GitHub Actions matrix on one line, for `fromJSON`; `true` and `false` are booleans
    Github,
}

impl OutputFormat {
    /// Objects, before anything is printed, to what the format's usual reader cannot take.
    pub(crate) fn check(self, suite: &Suite) -> Result<(), CommandError> {
        match self {
            Self::Github => GithubMatrix::new(suite).check().map(warn),
            Self::Csv => {
                let labels = suite.rows().flatten().filter(|label| !label.is_negative);
                let mut cells = suite.names().chain(labels.map(|label| label.text));
                warn(cells.find(|cell| is_formula(cell)).map(|cell| {
                    format!(
                        "a spreadsheet takes {cell:?} for a formula; import the columns as text"
                    )
                }));
                Ok(())
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn write(self, suite: &Suite, out: &mut dyn Write) -> io::Result<()> {
        match self {
            Self::Tsv => write!(out, "{suite}"),
            Self::Csv => csv(suite, out).map_err(|error| match error.into_kind() {
                csv::ErrorKind::Io(error) => error,
                other => io::Error::other(format!("{other:?}")),
            }),
            Self::Json => {
                let value = |_, label: Label| label.to_string().into();
                json::write_pretty(out, &JsonArray(|| objects(suite, value)))
            }
            Self::Github => {
                let matrix = GithubMatrix::new(suite);
                let jobs =
                    JsonArray(|| objects(suite, |column, label| matrix.value(column, label)));
                serde_json::to_writer(&mut *out, &BTreeMap::from([("include", jobs)]))?;
                writeln!(out)
            }
            Self::Markdown => markdown(suite, out),
        }
    }
}

fn is_formula(cell: &str) -> bool {
    cell.len() > 1 && cell.starts_with(['=', '+', '-', '@']) && cell.parse::<f64>().is_err()
}

fn csv(suite: &Suite, out: &mut dyn Write) -> csv::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    writer.write_record(suite.names())?;
    for row in suite.rows() {
        for label in row {
            match label.is_negative {
                true => writer.write_field(label.to_string())?,
                false => writer.write_field(label.text)?,
            }
        }
        writer.write_record(None::<&str>)?;
    }
    Ok(writer.flush()?)
}

/// An object for each row, with its keys in the model's order.
fn objects(suite: &Suite, value: impl Fn(usize, Label) -> Value) -> impl Iterator<Item = Value> {
    suite.rows().map(move |row| {
        let cells = suite.names().zip(row).enumerate();
        cells.map(|(column, (name, label))| (name, value(column, label))).collect()
    })
}

fn markdown(suite: &Suite, out: &mut dyn Write) -> io::Result<()> {
    let mut line = |cells: Vec<String>| writeln!(out, "| {} |", cells.join(" | "));
    line(suite.names().map(markdown_text).collect())?;
    line(suite.names().map(|_| "---".to_owned()).collect())?;
    suite.rows().try_for_each(|row| {
        line(row.iter().map(|label| markdown_text(&label.to_string())).collect())
    })
}

/// `text` with all that is markup inside a cell of a GitHub table escaped.
fn markdown_text(text: &str) -> String {
    let mut escaped = String::new();
    for (at, letter) in text.char_indices() {
        // An underscore inside a word is no emphasis, and names are full of them.
        let is_inner_underscore = letter == '_'
            && text[..at].ends_with(char::is_alphanumeric)
            && text[at + 1..].starts_with(char::is_alphanumeric);
        if letter.is_control() {
            escaped += &format!("&#{};", u32::from(letter));
        } else if r"\|`*_[]<>&~$".contains(letter) && !is_inner_underscore {
            escaped.extend(['\\', letter]);
        } else {
            escaped.push(letter);
        }
    }
    escaped
}
