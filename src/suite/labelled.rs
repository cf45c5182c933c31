//! A generated suite, with names in place of positions.

use std::borrow::Cow;
use std::fmt;

use covary_engine::wording::listed_in_full;
use covary_engine::{Error, Factor, LevelId, LowerBound, Model, Row, Solver};
use itertools::Itertools;

use super::names::{NEGATIVE_MARK, Names, printed};
use super::records;
use super::report::Share;
use super::results::{UNDECIDED, forced_level};
use super::table::Table;
use super::unusable::{unusable_levels, unusable_warning};
use crate::text::{counted, grouped, listed};

/// Stands in a row for a result that the inputs do not decide.
const NO_LEVEL: LevelId = LevelId::MAX;

/// The rows of a plan as labels. It displays as tab-separated text under a header.
///
/// ```
/// # use covary::prelude::*;
/// let suite = exhaustive((values([1, 8]).named("threads"), values([3]).named("retries"))).suite()?;
/// assert_eq!(suite.to_string(), "threads\tretries\n1\t3\n8\t3\n");
/// # Ok::<(), covary::Error>(())
/// ```
#[derive(Clone)]
pub struct Suite {
    factors: Vec<Factor>,
    rows: Vec<Row>,
    strength: usize,
    lower_bound: LowerBound,
    shortfall: Option<Share>,
    warnings: Vec<Error>,
    /// If there are any, the last warning is about them.
    unusable: Vec<String>,
}

/// One cell of a [`Suite`]. It displays with a `~` in front if it is negative.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Label<'a> {
    /// The level's label, or each of its aliases in turn. It is empty where the factor does not
    /// exist, as under another variant, and `?` for a result that the row does not decide.
    pub text: &'a str,
    /// Whether the level is an invalid input.
    pub is_negative: bool,
}

/// The ways to show each level of a factor, which are taken in turn, and last that of no level.
struct Spellings<T>(Vec<(Vec<T>, usize)>);

impl<T> Spellings<T> {
    fn new<'a>(factor: &'a Factor, show: impl Fn(Label<'a>) -> T) -> Self {
        let levels = factor.levels.iter().map(|level| {
            let texts = [&level.label].into_iter().chain(&level.aliases);
            texts.map(|text| show(Label { text, is_negative: level.is_negative })).collect()
        });
        let text = if factor.is_result { UNDECIDED } else { "" };
        let no_level = vec![show(Label { text, is_negative: false })];
        Self(levels.chain([no_level]).map(|shown| (shown, 0)).collect())
    }

    fn next(&mut self, level: LevelId) -> &T {
        let no_level = self.0.len() - 1;
        let (shown, turn) = &mut self.0[usize::from(level).min(no_level)];
        let now = *turn;
        *turn = if now + 1 == shown.len() { 0 } else { now + 1 };
        &shown[now]
    }
}

/// What is known about a suite apart from its rows.
pub(crate) struct Facts {
    pub(crate) strength: usize,
    pub(crate) lower_bound: LowerBound,
    pub(crate) shortfall: Option<Share>,
    pub(crate) warnings: Vec<Error>,
}

impl Suite {
    pub(crate) fn new(model: &Model, mut rows: Vec<Row>, facts: Facts) -> Result<Self, Error> {
        let Facts { strength, lower_bound, shortfall, mut warnings } = facts;
        let unusable = unusable_levels(model, &rows)?;
        warnings.extend((!unusable.is_empty()).then(|| unusable_warning(&listed(&unusable))));
        let results = model.factors.iter().positions(|factor| factor.is_result).collect_vec();
        if !results.is_empty() {
            let mut solver = Solver::new(model)?;
            for (row, &result) in (0..rows.len()).cartesian_product(&results) {
                let forced = forced_level(model, &mut solver, &rows[row], result);
                rows[row][result] = forced.unwrap_or(NO_LEVEL);
            }
        }
        let factors = model.factors.iter().map(with_clear_aliases).collect();
        Ok(Self { factors, rows, strength, lower_bound, shortfall, warnings, unusable })
    }

    /// The names of the factors.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.factors.iter().map(|factor| factor.name.as_str())
    }

    /// The rows, each with a label for every name. Kept rows come first.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = Vec<Label<'_>>> {
        let mut cells = self.factors.iter().map(|f| Spellings::new(f, |label| label)).collect_vec();
        self.rows.iter().map(move |row| {
            cells.iter_mut().zip(row).map(|(spellings, &level)| *spellings.next(level)).collect()
        })
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// The strength at which the factors are covered, apart from those that have their own.
    pub fn strength(&self) -> usize {
        self.strength
    }

    /// No complete suite has fewer rows than this, whichever rows it keeps. The smallest may have
    /// more. The verifier has checked the bound, unless the [`summary`](Self::summary) names
    /// another source.
    pub fn lower_bound(&self) -> usize {
        self.lower_bound.rows
    }

    /// Whether the suite is complete and is known to be as small as any can be.
    pub fn is_minimal(&self) -> bool {
        self.shortfall.is_none() && self.len() == self.lower_bound.rows
    }

    /// The coverage reached, if [`max_rows`](crate::Plan::max_rows) left the suite incomplete.
    pub fn shortfall(&self) -> Option<Share> {
        self.shortfall
    }

    /// The size in one line, such as `12 rows at strength 2; the lower bound is 9`.
    pub fn summary(&self) -> String {
        let size = format!("{} at strength {}", counted(self.len(), "row"), self.strength);
        let source = self.lower_bound.source().map_or_else(String::new, |by| format!(" ({by})"));
        match self.shortfall {
            Some(share) => format!("incomplete: {size}, covering {share}"),
            None if self.is_minimal() => format!("{size}, which is minimal{source}"),
            None => format!("{size}; the lower bound is {}{source}", grouped(self.lower_bound())),
        }
    }

    /// What is probably a slip: ignored columns of kept rows, and levels that no row can hold.
    pub fn warnings(&self) -> &[Error] {
        &self.warnings
    }

    /// For `covary pict`: with every level that no row can hold, and not only the first eight.
    #[doc(hidden)]
    pub fn warnings_in_full(&self) -> Vec<Error> {
        let mut warnings = self.warnings.clone();
        if let Some(last) = warnings.last_mut().filter(|_| !self.unusable.is_empty()) {
            *last = unusable_warning(&listed_in_full(&self.unusable));
        }
        warnings
    }
}

/// `factor` without the aliases that a reader would take for another level.
fn with_clear_aliases(factor: &Factor) -> Factor {
    let mut clear = factor.clone();
    if factor.levels.iter().any(|level| !level.aliases.is_empty()) {
        let (names, firsts) = (Names::of_levels(factor, NEGATIVE_MARK), factor.first_of_label());
        for ((level, original), &first) in clear.levels.iter_mut().zip(&factor.levels).zip(&firsts)
        {
            let read = |alias: &String| names.find_exact(&printed(original, alias, NEGATIVE_MARK));
            level.aliases.retain(|alias| read(alias) == Some(usize::from(first)));
        }
    }
    clear
}

impl<'a> Label<'a> {
    fn marked(self) -> Cow<'a, str> {
        if self.is_negative {
            format!("{NEGATIVE_MARK}{}", self.text).into()
        } else {
            self.text.into()
        }
    }
}

impl fmt::Display for Label<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.marked())
    }
}

impl fmt::Display for Suite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut line = String::new();
        records::write(&mut line, self.names());
        let field = |label: Label| records::field(&label.marked()).into_owned();
        let mut cells = self.factors.iter().map(|f| Spellings::new(f, field)).collect_vec();
        for row in &self.rows {
            f.write_str(&line)?;
            line.clear();
            let fields = cells.iter_mut().zip(row).map(|(spellings, &id)| spellings.next(id));
            records::join(&mut line, fields);
        }
        f.write_str(&line)
    }
}

impl From<&Suite> for Table {
    fn from(suite: &Suite) -> Self {
        Self::of_text("suite", suite.to_string())
    }
}

impl fmt::Debug for Suite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
