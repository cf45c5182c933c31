//! What given rows cover of a model, and what they miss.

use std::borrow::Cow;
use std::fmt;

use covary_engine::{Error, Goal, MeasureRequest, Measured, Model, Solver, Watch, measure_partial};

use super::matched::MatchedTable;
use super::printed::as_printed;
use super::table::Table;
use crate::text::{counted, grouped};

/// How many missing tuples and invalid rows are recorded, and how many of each are displayed.
const MAX_MISSING: usize = 100_000;
const MAX_INVALID: usize = 1_000;
const SHOWN: usize = 100;

/// A number of covered tuples, out of the feasible ones.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Share {
    /// The feasible tuples that some valid row holds.
    pub covered: u64,
    /// The tuples that some valid row could hold.
    pub feasible: u64,
}

/// What rows cover, as measured by a verifier that shares no logic with the generators.
///
/// It displays as a report with the first 100 missing tuples and invalid rows. `{:#}` lists all
/// that [`missing`](Self::missing) and [`invalid`](Self::invalid) hold.
///
/// ```
/// # use covary::prelude::*;
/// use covary::suite::Table;
///
/// let plan = pairwise((values([1, 8]).named("threads"), each::<bool>().named("tls")));
/// let coverage = plan.coverage(&Table::new(["threads", "tls"], [["8", "true"], ["9", "true"]]))?;
/// assert_eq!(coverage.required().to_string(), "1 of 4 tuples (25.0%)");
/// assert_eq!((coverage.invalid().len(), coverage.is_complete()), (1, false));
/// # Ok::<(), covary::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Coverage {
    rows: usize,
    by_strength: Vec<Share>,
    required: Share,
    missing: Vec<String>,
    invalid_rows: usize,
    invalid: Vec<Error>,
    warnings: Vec<Error>,
}

impl Share {
    pub(crate) fn of(measured: &Measured) -> Self {
        Self { covered: measured.covered, feasible: measured.feasible }
    }

    /// Whether nothing is missing.
    pub fn is_complete(&self) -> bool {
        self.covered == self.feasible
    }

    /// Rounded down, so that only a complete suite reads 100%.
    pub(super) fn percent(&self) -> String {
        if self.is_complete() {
            return "100%".to_owned();
        }
        let tenths = u128::from(self.covered) * 1000 / u128::from(self.feasible);
        format!("{}.{}%", tenths / 10, tenths % 10)
    }
}

impl Coverage {
    pub(crate) fn new(
        model: &Model,
        goal: &Goal,
        table: &Table,
        watch: &Watch,
    ) -> Result<Self, Error> {
        let (mut matched, mut solver) = (MatchedTable::new(model, table)?, Solver::new(model)?);
        if let Some(names) = matched.lacking_columns() {
            matched.warnings.add(|| matched.error(0, format!("there is no column for {names}")));
        }
        let (valid, invalid): (Vec<_>, Vec<_>) = std::mem::take(&mut matched.rows)
            .into_iter()
            .partition(|row| matched.is_valid(row, &mut solver));
        let count = valid.len() + invalid.len();
        let mut rows = valid.into_iter().map(|row| row.cells).collect();
        let model = as_printed(model, &mut rows)?;

        let mut asked = MeasureRequest::listing(MAX_MISSING);
        asked.watch = watch.clone();
        let measured = measure_partial(&model, goal, &rows, &asked)?;
        let required = Share::of(&measured);
        let plain = without_special_strengths(&model);
        // Rows that hold every combination of some factors hold every one of fewer.
        let is_implied = matches!(plain, Cow::Borrowed(_))
            && model.factors.iter().all(|factor| factor.guard.is_none() && !factor.is_result)
            && u128::from(required.covered) == goal.tuples(&model)
            && model.negative_levels().next().is_none();
        let mut by_strength = Vec::new();
        for strength in 1..=goal.strength {
            let plain_goal = Goal::new(&plain, Some(strength))?;
            if goal.groups.is_empty() && plain_goal.families == goal.families {
                by_strength.push(required);
            } else if is_implied {
                let tuples = plain_goal.tuples(&plain).try_into().unwrap_or(u64::MAX);
                by_strength.push(Share { covered: tuples, feasible: tuples });
            } else if plain_goal.tuples(&plain) <= goal.tuples(&model).max(10_000_000) {
                by_strength.push(Share::of(&measure_partial(
                    &plain,
                    &plain_goal,
                    &rows,
                    &MeasureRequest::default(),
                )?));
            } else {
                // Near full strength, the strengths in the middle have far more tuples.
                break;
            }
        }
        Ok(Self {
            rows: count,
            by_strength,
            required,
            missing: measured.missing.into_iter().map(|tuple| model.describe(tuple)).collect(),
            invalid_rows: invalid.len(),
            invalid: invalid.iter().take(MAX_INVALID).map(|row| matched.fault(row)).collect(),
            warnings: matched.warnings.into_list(),
        })
    }

    /// Whether every row is valid and every required tuple is in one of them.
    pub fn is_complete(&self) -> bool {
        self.required.is_complete() && self.invalid_rows == 0
    }

    /// The share of all that the plan requires, with its groups and mixed strengths.
    pub fn required(&self) -> Share {
        self.required
    }

    /// The share of all tuples of 1 factor, of 2 factors and so on, up to the plan's strength. It
    /// ends early where a lower strength has too many tuples to measure.
    pub fn by_strength(&self) -> &[Share] {
        &self.by_strength
    }

    /// The first 100,000 required tuples that are not covered, such as `io = Mmap, threads = 8`.
    pub fn missing(&self) -> &[String] {
        &self.missing
    }

    /// What is wrong with each of the first 1,000 invalid rows. They cover nothing.
    pub fn invalid(&self) -> &[Error] {
        &self.invalid
    }

    /// Lines and columns that were ignored, and columns that are lacking.
    pub fn warnings(&self) -> &[Error] {
        &self.warnings
    }
}

fn without_special_strengths(model: &Model) -> Cow<'_, Model> {
    let mut plain = Cow::Borrowed(model);
    let has_own = model.factors.iter().any(|factor| factor.strength.is_some());
    if has_own || !model.stronger.is_empty() || !model.groups.is_empty() {
        let plain = plain.to_mut();
        plain.stronger.clear();
        plain.groups.clear();
        plain.factors.iter_mut().for_each(|factor| factor.strength = None);
    }
    plain
}

/// `212 of 240 tuples (88.3%)`
impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (covered, feasible) = (grouped(self.covered), counted(self.feasible, "tuple"));
        write!(f, "{covered} of {feasible} ({})", self.percent())
    }
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (share, strength) in self.by_strength.iter().zip(1..) {
            writeln!(f, "strength {strength}: {share}")?;
        }
        if self.by_strength.last() != Some(&self.required) {
            writeln!(f, "required: {}", self.required)?;
        }
        let (missing, invalid) =
            (self.required.feasible - self.required.covered, self.invalid_rows);
        list(f, "invalid row", invalid as u64, &self.invalid)?;
        list(f, "missing tuple", missing, &self.missing)?;
        let rows = counted(self.rows, "row");
        match (missing, invalid) {
            (0, 0) => writeln!(f, "complete, in {rows}"),
            _ => {
                let (missing, invalid) = (counted(missing, "tuple"), grouped(invalid));
                writeln!(f, "incomplete: {missing} missing, {invalid} of {rows} invalid")
            }
        }
    }
}

fn list(
    f: &mut fmt::Formatter,
    noun: &str,
    count: u64,
    items: &[impl fmt::Display],
) -> fmt::Result {
    let shown = if f.alternate() { items } else { &items[..items.len().min(SHOWN)] };
    if count > 0 {
        writeln!(f, "{}:", counted(count, noun))?;
    }
    shown.iter().try_for_each(|item| writeln!(f, "  {item}"))?;
    match count - shown.len() as u64 {
        0 => Ok(()),
        more => writeln!(f, "  and {} more", grouped(more)),
    }
}
