//! How large a model's suites are, and what they save against random and exhaustive testing.

use std::collections::BTreeMap;
use std::fmt;
use std::time::{Duration, Instant};

use itertools::Itertools;

use super::{Share, plot, random};
use crate::coverage::measure;
use crate::engine::{Effort, Generated};
use crate::error::Error;
use crate::model::{Goal, Model};
use crate::solve::{RowCount, Solver};
use crate::text::{counted, grouped};

/// The strength above the plan's own is left out if it has more tuples than this.
const MAX_EXTRA_TUPLES: u128 = 5_000_000;
/// Odd, so that there is a median. Large models get few.
const TRIALS: u64 = 11;
const FEW_TRIALS: u64 = 3;
const MANY_TUPLES: u128 = 1_000_000;
const HISTOGRAM_BARS: usize = 12;
const HISTOGRAM_WIDTH: usize = 40;

/// One model's suites by strength, effort and seed. It displays as a report.
#[derive(Debug, Clone)]
pub struct Sizes {
    sizes: Vec<Size>,
    exhaustive: RowCount,
    strength: usize,
    effort: Effort,
    spread: Vec<usize>,
    curves: plot::Curves,
    /// The strength that was left out, and its number of tuples.
    skipped: Option<(usize, u128)>,
}

/// One generated suite, in figures.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Size {
    /// The strength covered.
    pub strength: usize,
    /// The effort spent.
    pub effort: Effort,
    /// The number of feasible tuples. The verifier found each of them in the suite.
    pub tuples: u64,
    /// The number of rows.
    pub rows: usize,
    /// No complete suite has fewer rows.
    pub lower_bound: usize,
    /// The time taken to generate it, by the clock.
    pub time: Duration,
    /// How many random valid rows cover as much, as a median. `None` if most trials gave up.
    pub random_rows: Option<usize>,
    /// The length of the median trial, whether or not it gave up.
    random_tried: usize,
}

impl Sizes {
    /// `generate` gives a complete suite for a goal, an effort and the seed's distance from the
    /// plan's own. `own` and `effort` are the plan's.
    pub(crate) fn new(
        model: &Model,
        (own, effort): (&Goal, Effort),
        seeds: usize,
        generate: impl Fn(&Goal, Effort, u64) -> Result<Generated, Error>,
    ) -> Result<Self, Error> {
        let (mut sizes, mut spread, mut skipped) = (Vec::new(), Vec::new(), None);
        let mut curves = plot::Curves::default();
        for strength in 1..=Goal::max_strength(model).min(own.strength + 1) {
            let goal = if strength == own.strength {
                own.clone()
            } else {
                Goal::new(model, Some(strength))?
            };
            let tuples = goal.tuples(model);
            if strength > own.strength && tuples > MAX_EXTRA_TUPLES {
                skipped = Some((strength, tuples));
                break;
            }
            let mut trials = Vec::new();
            for each in [Effort::Fast, Effort::Default, Effort::Best] {
                let start = Instant::now();
                let Generated { rows, lower_bound, .. } = generate(&goal, each, 0)?;
                let time = start.elapsed();
                let measured = measure(model, &goal, &rows, 0)?;
                assert!(Share::of(&measured).is_complete(), "covary generated an incomplete suite");
                if trials.is_empty() {
                    let seeds = 0..if tuples > MANY_TUPLES { FEW_TRIALS } else { TRIALS };
                    trials = seeds
                        .map(|seed| random::trial(model, &goal, rows.len(), seed))
                        .try_collect()?;
                    trials.sort_by_key(|trial: &Vec<u64>| {
                        (trial.last() != Some(&measured.feasible), trial.len())
                    });
                }
                let median = &trials[trials.len() / 2];
                sizes.push(Size {
                    strength,
                    effort: each,
                    tuples: measured.feasible,
                    rows: rows.len(),
                    lower_bound,
                    time,
                    random_rows: (median.last() == Some(&measured.feasible))
                        .then_some(median.len()),
                    random_tried: median.len(),
                });
                if (strength, each) == (own.strength, effort) {
                    spread.extend((seeds > 0).then_some(rows.len()));
                    curves = plot::Curves { covering: measured.curve, random: trials.clone() };
                }
            }
        }
        for seed in 1..seeds {
            spread.push(generate(own, effort, seed as u64)?.rows.len());
        }
        let exhaustive = Solver::new(model)?.count_rows(1_000_000);
        Ok(Self { sizes, exhaustive, strength: own.strength, effort, spread, curves, skipped })
    }

    /// The suites by rising strength, and within each by rising effort.
    pub fn suites(&self) -> &[Size] {
        &self.sizes
    }

    /// The number of valid rows, unless it is too large or too slow to count.
    pub fn exhaustive(&self) -> Option<u128> {
        match self.exhaustive {
            RowCount::Exact(count) => Some(count),
            RowCount::AtLeast(_) => None,
        }
    }

    /// The number of rows for each seed, at the plan's own strength and effort.
    pub fn spread(&self) -> &[usize] {
        &self.spread
    }

    /// An SVG picture of coverage against rows, for the plan's own suite and for random rows.
    pub fn plot(&self) -> String {
        plot::Plot { curves: &self.curves, strength: self.strength }.to_string()
    }

    fn write_table(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let header =
            ["strength", "tuples", "effort", "rows", "lower bound", "time", "random rows", ""];
        let line = |size: &Size| {
            let more = if size.random_rows.is_some() { "" } else { "over " };
            [
                size.strength.to_string(),
                grouped(size.tuples),
                name(size.effort),
                grouped(size.rows),
                grouped(size.lower_bound),
                format!("{:.1} ms", size.time.as_secs_f64() * 1e3),
                format!("{more}{}", grouped(size.random_tried)),
                if size.rows <= size.lower_bound { "minimal" } else { "" }.to_owned(),
            ]
        };
        let lines = [header.map(str::to_owned)]
            .into_iter()
            .chain(self.sizes.iter().map(line))
            .collect_vec();
        let width = |column: usize| lines.iter().map(|line| line[column].len()).max().unwrap_or(0);
        for line in &lines {
            let mut cells =
                line.iter().enumerate().map(|(at, cell)| format!("{cell:>0$}", width(at)));
            writeln!(f, "{}", cells.join("  ").trim_end())?;
        }
        Ok(())
    }

    fn write_histogram(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((&least, &most)) = self.spread.iter().minmax().into_option() else {
            return Ok(());
        };
        let (seeds, strength, effort) =
            (counted(self.spread.len(), "seed"), self.strength, name(self.effort));
        writeln!(f, "\nrows over {seeds}, at strength {strength} and {effort} effort:")?;
        let step = (most - least) / HISTOGRAM_BARS + 1;
        let mut bars: BTreeMap<_, usize> =
            (least..=most).step_by(step).map(|low| (low, 0)).collect();
        for &rows in &self.spread {
            *bars.entry(rows - (rows - least) % step).or_default() += 1;
        }
        let range = |low: usize| match step {
            1 => grouped(low),
            _ => format!("{} to {}", grouped(low), grouped(low + step - 1)),
        };
        let tallest = bars.values().copied().fold(HISTOGRAM_WIDTH, usize::max);
        let width = bars.keys().map(|&low| range(low).len()).max().unwrap_or(0);
        for (low, count) in bars {
            let bar = "#".repeat((count * HISTOGRAM_WIDTH).div_ceil(tallest));
            writeln!(f, "  {:>width$} |{bar} {count}", range(low))?;
        }
        Ok(())
    }
}

fn name(effort: Effort) -> String {
    format!("{effort:?}").to_lowercase()
}

impl fmt::Display for Sizes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_table(f)?;
        if let Some((strength, tuples)) = self.skipped {
            let tuples = grouped(tuples);
            writeln!(
                f,
                "strength {strength} has up to {tuples} tuples, and is left out unless asked for"
            )?;
        }
        writeln!(f, "\nrandom rows: how many random valid rows cover as much, as a median")?;
        let (bound, rows) = match self.exhaustive {
            RowCount::Exact(rows) => ("", rows),
            RowCount::AtLeast(rows) => ("at least ", rows),
        };
        if rows < 10_u128.pow(15) {
            writeln!(f, "exhaustive: {bound}{}", counted(rows, "valid row"))?;
        } else {
            writeln!(f, "exhaustive: at least 10^{} valid rows", rows.ilog10())?;
        }
        self.write_histogram(f)
    }
}
