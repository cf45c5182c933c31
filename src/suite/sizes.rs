//! How large a model's suites are, and what they save against random and exhaustive testing.

use std::fmt;
use std::time::{Duration, Instant};

use covary_engine::{
    Effort, Error, Exhaustive, Generated, Goal, Measured, Model, Request, RowCount, Solver,
    generate,
};
use itertools::Itertools;

use super::printed::PrintedGoal;
use super::{plot, random_baseline};
use crate::text::{counted, grouped};

/// The strength above the plan's own is left out if it has more tuples than this.
const MAX_EXTRA_TUPLES: u128 = 5_000_000;
/// What the best effort gets beyond the time that the default took, unless the plan says.
const EXTRA_TIME: Duration = Duration::from_secs(1);
const MAX_LISTED_ROWS: u128 = 1_000_000;
const HISTOGRAM_BARS: usize = 12;
const HISTOGRAM_WIDTH: usize = 40;

/// One model's suites by strength, effort and seed. It displays as a report.
///
/// ```
/// # use covary::prelude::*;
/// let sizes = pairwise((0..3, 0..3, 0..3)).sizes(1)?;
/// let pairs = sizes.suites().iter().find(|size| size.strength == 2).unwrap();
/// assert_eq!((pairs.tuples, pairs.rows, pairs.lower_bound), (27, 9, 9));
/// # Ok::<(), covary::Error>(())
/// ```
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
    bound_source: Option<&'static str>,
}

impl Sizes {
    pub(crate) fn new(
        model: &Model,
        wanted: &Goal,
        request: &Request,
        seeds: usize,
    ) -> Result<Self, Error> {
        let mut sizes = Self {
            sizes: Vec::new(),
            exhaustive: exhaustive_rows(model)?,
            strength: wanted.strength,
            effort: request.effort,
            spread: Vec::new(),
            curves: plot::Curves::default(),
            skipped: None,
        };
        for strength in 1..wanted.strength {
            sizes.add_strength(model, &Goal::new(model, Some(strength))?, request)?;
        }
        let mut again = sizes.add_strength(model, wanted, request)?;
        let printed = PrintedGoal::new(model, wanted)?;
        for _ in 0..seeds {
            let suite = printed.generate(&again, |goal| generate(model, goal, &again))?;
            sizes.spread.push(suite.rows.len());
            again.seed = again.seed.wrapping_add(1);
        }
        // There may be no higher strength.
        if let Ok(higher) = Goal::new(model, Some(wanted.strength + 1)) {
            let tuples = higher.tuples(model);
            if tuples > MAX_EXTRA_TUPLES.min(request.max_tuples.unwrap_or(u64::MAX).into()) {
                sizes.skipped = Some((higher.strength, tuples));
            } else {
                sizes.add_strength(model, &higher, request)?;
            }
        }
        Ok(sizes)
    }

    /// Adds a suite for each effort, and gives the request made for the plan's own effort.
    fn add_strength(
        &mut self,
        model: &Model,
        goal: &Goal,
        given: &Request,
    ) -> Result<Request, Error> {
        let (mut trials, mut last_time, mut asked) = (Vec::new(), Duration::ZERO, given.clone());
        let printed = PrintedGoal::new(model, goal)?;
        for effort in [Effort::Fast, Effort::Default, Effort::Best] {
            let time =
                (effort == Effort::Best).then(|| given.time.unwrap_or(last_time + EXTRA_TIME));
            let mut request = given.clone();
            (request.effort, request.time) = (effort, time);
            (request.max_rows, request.wants_bound) = (None, true);
            let start = Instant::now();
            let Generated { rows, lower_bound } =
                printed.generate(&request, |goal| generate(model, goal, &request))?;
            last_time = start.elapsed();
            let Measured { covered, feasible, curve, .. } = printed.measure(&rows)?;
            assert_eq!(covered, feasible, "covary missed tuples; please report it");
            if trials.is_empty() {
                trials = random_baseline::trials(model, goal, rows.len())?;
            }
            let median = &trials[trials.len() / 2];
            self.sizes.push(Size {
                strength: goal.strength,
                effort,
                tuples: feasible,
                rows: rows.len(),
                lower_bound: lower_bound.rows,
                bound_source: lower_bound.source(),
                time: last_time,
                random_rows: (median.last() == Some(&feasible)).then_some(median.len()),
                random_tried: median.len(),
            });
            if (goal.strength, effort) == (self.strength, self.effort) {
                self.curves = plot::Curves { covering: curve, random: trials.clone() };
                asked = request;
            }
        }
        Ok(asked)
    }

    /// The suites by rising strength, and within each by rising effort.
    pub fn suites(&self) -> &[Size] {
        &self.sizes
    }

    /// The number of valid rows, unless it is too large or too slow to count. Those that differ
    /// only in results or in factors that need no coverage count as one.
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
        self.curves.plot(self.strength)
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
                match (size.rows == size.lower_bound, size.bound_source) {
                    (true, None) => "minimal".to_owned(),
                    (true, Some(source)) => format!("minimal {source}"),
                    (false, None) => String::new(),
                    (false, Some(source)) => format!("bound {source}"),
                },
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
        let lows = (least..=most).step_by(step);
        let mut bars = vec![0; (most - least) / step + 1];
        for &rows in &self.spread {
            bars[(rows - least) / step] += 1;
        }
        let range = |low: usize| match step {
            1 => grouped(low),
            _ => format!("{} to {}", grouped(low), grouped(low + step - 1)),
        };
        let tallest = bars.iter().copied().fold(HISTOGRAM_WIDTH, usize::max);
        let width = lows.clone().map(|low| range(low).len()).max().unwrap_or(0);
        for (low, count) in lows.zip(bars) {
            let bar = "#".repeat((count * HISTOGRAM_WIDTH).div_ceil(tallest));
            writeln!(f, "  {:>width$} |{bar} {count}", range(low))?;
        }
        Ok(())
    }
}

/// The size of the model's exhaustive plan.
fn exhaustive_rows(model: &Model) -> Result<RowCount, Error> {
    let others = model.factors.iter().filter(|factor| !factor.is_covered_input());
    let most_alike = others.map(|factor| factor.width() as u128).fold(1, u128::saturating_mul);
    Ok(match Solver::new(model)?.count_rows(MAX_LISTED_ROWS) {
        count if most_alike == 1 => count,
        RowCount::Exact(..=MAX_LISTED_ROWS) => {
            let tests = Exhaustive::new(model)?.map(|row| model.covered_inputs(&row));
            RowCount::Exact(tests.unique().count() as u128)
        }
        RowCount::Exact(rows) | RowCount::AtLeast(rows) => {
            RowCount::AtLeast(rows.div_ceil(most_alike))
        }
    })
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
