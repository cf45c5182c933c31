//! A model from code.

use std::fmt::Display;

use covary_engine::MAX_LEVELS;
use itertools::Itertools;

use super::draft::ModelDraft;
use super::expression::{Excerpt, Language};
use super::source::SourceText;
use crate::Error;
use crate::pict::Model;

/// Makes a [`Model`] at run time. The calls may come in any order, and [`build`](Self::build)
/// reports any mistake in them.
///
/// ```
/// use covary::formats::Builder;
/// use covary::pairwise;
///
/// let model = Builder::new()
///     .parameter("paper", ["A4", "A3"])
///     .parameter("copies", (1..=9).step_by(4))
///     .parameter("duplex", [false, true])
///     .invalid("copies", [0])
///     .constraint(r#"paper = "A3" => !duplex && copies * 2 < 12"#)
///     .keep_row([("paper", "A3"), ("copies", "5")])
///     .build()?;
///
/// let first = pairwise(model).rows().next().unwrap();
/// assert_eq!(format!("{first:?}"), "paper = A3, copies = 5, duplex = false");
/// # Ok::<(), covary::Error>(())
/// ```
#[derive(Debug, Clone, Default)]
#[must_use = "a builder does nothing until it is built"]
pub struct Builder {
    parameters: Vec<(String, Vec<String>)>,
    invalid: Vec<(String, Vec<String>)>,
    auxiliary: Vec<String>,
    relations: Vec<(Vec<String>, usize)>,
    constraints: Vec<String>,
    rows: Vec<Vec<(String, String)>>,
}

impl Builder {
    /// A model with nothing in it yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a parameter whose values are the texts of `values`: a list, a range or `[false, true]`.
    ///
    /// If all are integers, a constraint can compute with it. If all are `true` or `false`, it is a
    /// condition by itself.
    pub fn parameter(
        mut self,
        name: impl Display,
        values: impl IntoIterator<Item: Display>,
    ) -> Self {
        self.parameters.push((name.to_string(), texts(values)));
        self
    }

    /// Gives the parameter `name` more values, which the code under test should reject. A row has
    /// at most one, and the other tuples are covered in rows with none.
    pub fn invalid(mut self, name: impl Display, values: impl IntoIterator<Item: Display>) -> Self {
        self.invalid.push((name.to_string(), texts(values)));
        self
    }

    /// Says that the parameter `name` needs no coverage. Constraints may use it, and each row gives
    /// it a value that keeps them.
    pub fn auxiliary(mut self, name: impl Display) -> Self {
        self.auxiliary.push(name.to_string());
        self
    }

    /// Also covers every combination of any `strength` of these parameters. Relations may overlap.
    pub fn relation(mut self, names: impl IntoIterator<Item: Display>, strength: usize) -> Self {
        self.relations.push((texts(names), strength));
        self
    }

    /// Adds a condition that every row keeps, such as `os = "mac" => cores * 2 <= memory`.
    ///
    /// The operators, loosest first, are `=>` and `<=>`; `||`; `&&`; `=` and `!=`; `<`, `<=`, `>`
    /// and `>=`; `+` and `-`; `*`, `/` and `%`; and `!`. A name that is no plain word goes in
    /// backticks. `/` and `%` are Rust's, but with a divisor of 0 they give no number, for which
    /// only `!=` holds.
    pub fn constraint(mut self, text: impl Display) -> Self {
        self.constraints.push(text.to_string());
        self
    }

    /// Adds a row of names and values with which every suite starts. What it leaves out is chosen
    /// to cover the most.
    pub fn keep_row(mut self, row: impl IntoIterator<Item = (impl Display, impl Display)>) -> Self {
        let cells = row.into_iter().map(|(name, value)| (name.to_string(), value.to_string()));
        self.rows.push(cells.collect());
        self
    }

    /// The model.
    ///
    /// # Errors
    ///
    /// If a name or a value is unknown or repeated, a constraint or a kept row has a mistake, or
    /// the model is past a limit. An error in a constraint has its number, line and column.
    pub fn build(&self) -> Result<Model, Error> {
        let mut draft = ModelDraft::default();
        let invalid = self.invalid.iter().map(|(name, values)| (name, values)).into_group_map();
        for (name, valid) in &self.parameters {
            draft.parameters.add(
                name,
                valid,
                invalid.get(name).into_iter().flatten().copied().flatten(),
            )?;
        }
        for (name, _) in &self.invalid {
            draft.parameters.find(name)?;
        }
        for name in &self.auxiliary {
            let id = draft.parameters.find(name)?;
            draft.parameters.factors[id].needs_coverage = false;
        }
        for (names, strength) in &self.relations {
            let members = names.iter().map(|name| draft.parameters.find(name)).try_collect()?;
            draft.relate(members, *strength)?;
        }
        for (text, number) in self.constraints.iter().zip(1..) {
            let name = format!("constraint {number}");
            let source = SourceText::new(&name, text);
            let place = &|part: &str| source.place(part);
            draft.constrain(&Excerpt { text, language: Language::Acts, place }, None)?;
        }
        for row in &self.rows {
            draft.start_row()?;
            for (name, value) in row {
                draft.set_cell(draft.parameters.find(name)?, value)?;
            }
        }
        draft.finish(None, |_| None)
    }
}

/// It stops just past what a model may have, since a range may be endless.
fn texts(items: impl IntoIterator<Item: Display>) -> Vec<String> {
    items.into_iter().take(MAX_LEVELS + 1).map(|item| item.to_string()).collect()
}
