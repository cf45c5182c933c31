//! The formats of `generate`.

use std::fmt::Display;
use std::io::{self, Write};

use clap::ValueEnum;
use covary::suite::{Label, Suite};
use serde_json::Value;

use crate::error::CommandError;
use crate::github::GithubMatrix;
use crate::output::warn;

#[derive(Clone, Copy, Default, ValueEnum)]
pub(crate) enum Format {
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

impl Format {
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
                json(suite, out, ["[\n  ", ",\n  ", "\n]\n"], |_, label| json_string(label))
            }
            Self::Github => {
                let matrix = GithubMatrix::new(suite);
                json(suite, out, ["{\"include\": [", ", ", "]}\n"], |column, label| {
                    matrix.value(column, label)
                })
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

pub(crate) fn json_string(text: impl Display) -> Value {
    text.to_string().into()
}

fn json(
    suite: &Suite,
    out: &mut dyn Write,
    [open, between, close]: [&str; 3],
    value: impl Fn(usize, Label) -> Value,
) -> io::Result<()> {
    write!(out, "{open}")?;
    let keys: Vec<_> = suite.names().map(|name| json_string(name).to_string()).collect();
    for (index, row) in suite.rows().enumerate() {
        write!(out, "{}{{", if index == 0 { "" } else { between })?;
        for (column, (key, label)) in keys.iter().zip(row).enumerate() {
            write!(out, "{}{key}: {}", if column == 0 { "" } else { ", " }, value(column, label))?;
        }
        write!(out, "}}")?;
    }
    write!(out, "{close}")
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
