//! A plan without its value's type, and the one place that its rows come from.

use std::collections::HashSet;
use std::rc::Rc;

use itertools::Itertools;

use crate::coverage::{self, Measured};
use crate::engine::{self, Effort, Exhaustive, Generated, Request};
use crate::error::{Error, ErrorKind};
use crate::model::{
    Cell, Constraint, FactorId, Family, Goal, Group, LevelId, Model, PartialRow, Row, fixed_cells,
};
use crate::random::Random;
use crate::solve::{RowCount, Solver, why_infeasible};
use crate::space::{Case, Draw, Example, ExampleRow, Layout};
use crate::text::{counted, grouped};

const MAX_EXHAUSTIVE_ROWS: usize = 1_000_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Depth {
    /// `None` is 2, or 1 for one factor.
    Strength(Option<usize>),
    Exhaustive,
}

// Tables and suite files are functions here, since the code that reads them is optional.

/// Gives the rows of a table to keep, and adds its warnings.
type KeptTable = dyn Fn(&Model, &mut Solver, &mut Vec<Error>) -> Result<Vec<PartialRow>, Error>;
/// Gives a job's rows, from a file or through it.
type StoredRows = dyn Fn(&Job, &Goal, bool) -> Result<Vec<Row>, Error>;

#[derive(Clone)]
pub(crate) struct SuiteFile {
    /// Its last argument is `update`.
    pub(super) rows: Rc<StoredRows>,
    /// Whether to generate the suite and write the file, in place of reading it.
    pub(crate) update: bool,
}

/// The options that decide a plan's rows.
#[derive(Clone)]
pub(crate) struct Options {
    pub(crate) depth: Depth,
    pub(crate) seed: Option<u64>,
    pub(crate) request: Request,
    pub(crate) examples: Vec<Example>,
    pub(crate) stronger: Vec<(Vec<String>, usize)>,
    pub(crate) groups: Vec<(Vec<String>, usize)>,
    pub(crate) tables: Vec<Rc<KeptTable>>,
    pub(crate) suite_file: Option<SuiteFile>,
}

impl Options {
    pub(super) fn new(depth: Depth) -> Self {
        let (request, examples, stronger, groups, tables) = Default::default();
        Self { depth, seed: None, request, examples, stronger, groups, tables, suite_file: None }
    }
}

pub(crate) struct Job {
    pub(crate) layout: Layout,
    /// `None` in an exhaustive plan.
    pub(crate) goal: Option<Goal>,
    /// Its kept rows start with the examples.
    pub(crate) request: Request,
    pub(crate) examples: Vec<ExampleRow>,
    pub(crate) solver: Solver,
    /// Without one the rows are those of seed 0, and drawn values are new in each run.
    pub(crate) seed: Option<u64>,
    /// The job's own rows in another order, and what the summary says of it.
    pub(crate) arranged: Option<(Vec<Row>, String)>,
    pub(crate) suite_file: Option<SuiteFile>,
    /// About the tables of kept rows.
    pub(super) warnings: Vec<Error>,
}

/// A job's rows. The first complete its kept rows, in order.
pub(crate) struct Planned {
    pub(crate) count: usize,
    pub(crate) rows: Box<dyn Iterator<Item = Row>>,
}

impl Planned {
    pub(crate) fn none() -> Self {
        Self { count: 0, rows: Box::new(std::iter::empty()) }
    }
}

impl Job {
    pub(super) fn new(mut layout: Layout, options: &Options) -> Result<Self, Error> {
        for (names, strength) in &options.stronger {
            let factors = members(&layout, names, *strength)?;
            layout.model.stronger.push(Family::new(factors, *strength));
        }
        for (names, strength) in &options.groups {
            let factors = members(&layout, names, *strength)?;
            layout.model.groups.push(Group { factors, strength: Some(*strength) });
        }
        if layout.model.factors.is_empty() {
            let message = "nothing is covered, since every argument is only sampled; list the levels \
                           of one with `values([..])`, or use plain `proptest!`";
            return Err(Error::new(ErrorKind::Model, message));
        }
        let goal = match options.depth {
            Depth::Strength(strength) => Some(Goal::new(&layout.model, strength)?),
            Depth::Exhaustive => None,
        };
        let mut solver = Solver::new(&layout.model)?;
        let examples: Vec<ExampleRow> =
            options.examples.iter().map(|example| example.resolve(&layout)).try_collect()?;
        for (example, row) in options.examples.iter().zip(&examples) {
            if !solver.is_feasible(&fixed_cells(&row.cells)) {
                let why = why_infeasible(&layout.model, &fixed_cells(&row.cells));
                return Err(Error::new(ErrorKind::Rows, format!("{example:?} {why}")));
            }
        }
        let mut request = Request { seed: options.seed.unwrap_or(0), ..options.request.clone() };
        request.keep.splice(0..0, examples.iter().map(|example| example.cells.clone()));
        let mut warnings = Vec::new();
        for table in &options.tables {
            request.keep.extend(table(&layout.model, &mut solver, &mut warnings)?);
        }
        let (seed, suite_file) = (options.seed, options.suite_file.clone());
        Ok(Self {
            layout,
            goal,
            request,
            examples,
            solver,
            seed,
            arranged: None,
            suite_file,
            warnings,
        })
    }

    /// Rows that cover all that the plan promises, or an error.
    pub(crate) fn rows(&mut self) -> Result<Planned, Error> {
        if let Some((rows, _)) = &self.arranged {
            return Ok(Planned { count: rows.len(), rows: Box::new(rows.clone().into_iter()) });
        }
        let Some(goal) = &self.goal else { return self.all_rows() };
        let rows = match &self.suite_file {
            Some(file) => (file.rows)(self, goal, file.update)?,
            None => self.generate(goal)?.rows,
        };
        Ok(Planned { count: rows.len(), rows: Box::new(rows.into_iter()) })
    }

    pub(super) fn generate(&self, goal: &Goal) -> Result<Generated, Error> {
        let generated = engine::generate(&self.layout.model, goal, &self.request)?;
        if let Some(share) = self.shortfall(goal, &generated.rows)? {
            let message = format!(
                "stopped at max_rows = {}: {} of {} covered; raise `max_rows`, or lower the \
                 strength",
                generated.rows.len(),
                grouped(share.covered),
                counted(share.feasible, "tuple")
            );
            return Err(Error::new(ErrorKind::Limit, message));
        }
        Ok(generated)
    }

    /// The coverage that `rows` reach, if `max_rows` has cut them short of the goal.
    pub(super) fn shortfall(&self, goal: &Goal, rows: &[Row]) -> Result<Option<Measured>, Error> {
        if self.request.max_rows.is_none_or(|max_rows| rows.len() < max_rows) {
            return Ok(None);
        }
        let measured = coverage::measure(&self.layout.model, goal, rows, 0)?;
        Ok((measured.covered < measured.feasible).then_some(measured))
    }

    fn all_rows(&mut self) -> Result<Planned, Error> {
        let model = &self.layout.model;
        let limit = self.request.max_rows.unwrap_or(MAX_EXHAUSTIVE_ROWS);
        let all = Exhaustive::new(model)?;
        let count = match engine::count_rows(model, limit as u128)? {
            RowCount::AtLeast(count) if count <= limit as u128 => {
                match all.clone().take(limit.saturating_add(1)).count() {
                    count if count > limit => RowCount::AtLeast(count as u128),
                    count => RowCount::Exact(count as u128),
                }
            }
            count => count,
        };
        let count = match count {
            RowCount::Exact(count) if count <= limit as u128 => count as usize,
            RowCount::Exact(count) => return Err(too_many_rows(grouped(count), limit)),
            RowCount::AtLeast(count) => {
                return Err(too_many_rows(format!("at least {}", grouped(count)), limit));
            }
        };

        let complete = |kept: &Vec<Option<LevelId>>| {
            self.solver.complete(&fixed_cells(kept), &[]).ok_or_else(|| {
                let (row, why) =
                    (model.describe(fixed_cells(kept)), why_infeasible(model, &fixed_cells(kept)));
                Error::new(ErrorKind::Rows, format!("the kept row {row} {why}"))
            })
        };
        let first: Vec<Row> = self.request.keep.iter().map(complete).try_collect()?;
        let done: HashSet<Row> = first.iter().cloned().collect();
        let count = count + first.len() - done.len();
        let rest = all.filter(move |row| done.is_empty() || !done.contains(row));
        Ok(Planned { count, rows: Box::new(first.into_iter().chain(rest)) })
    }

    /// `row` with fresh draws, and with the values of the example at `index` if there is one.
    pub(crate) fn case(&self, row: Row, index: Option<usize>, random: &mut Random) -> Case {
        let mut case = self.layout.case(row, random);
        for (site, value) in
            index.and_then(|i| self.examples.get(i)).into_iter().flat_map(|e| &e.given)
        {
            case.draws[*site] = Draw::given(value);
        }
        case
    }

    /// A valid row that holds `cells`, and no other negative level unless it must.
    pub(crate) fn complete_cleanly(&mut self, cells: &[Cell], near: &[LevelId]) -> Option<Row> {
        let row = self.solver.complete(cells, near)?;
        if self.layout.model.negative_cells(&row).all(|cell| cells.contains(&cell)) {
            return Some(row);
        }
        let mut clean = self.solver.clone();
        for (id, factor) in self.layout.model.factors.iter().enumerate() {
            let negative = factor.levels.iter().positions(|level| level.is_negative);
            negative.for_each(|level| clean.forbid(&[(id, level as LevelId)]));
        }
        clean.complete(cells, near).or(Some(row))
    }

    /// Checks rows that are to be split between processes, none of which sees them all pass.
    /// Each process plans for itself, so each must get the same rows, and they must be complete.
    pub(crate) fn check_before_split(&self, planned: &mut Planned) -> Result<(), Error> {
        let is_stored = self.suite_file.as_ref().is_some_and(|file| !file.update);
        let searches = self.goal.is_some() && !is_stored && self.request.effort != Effort::Fast;
        if (searches && self.request.time.is_some()) || self.layout.is_timed {
            let message = "a search with a `time` finds other rows in each process, so they cannot \
                           be split between processes; drop `time`, or use a `suite_file`";
            return Err(Error::new(ErrorKind::Setting, message));
        }
        let Some(goal) = &self.goal else { return Ok(()) };
        let rows = planned.rows.by_ref().collect_vec();
        let measured = coverage::measure(&self.layout.model, goal, &rows, 0)?;
        assert_eq!(measured.covered, measured.feasible, "covary missed tuples; please report it");
        planned.rows = Box::new(rows.into_iter());
        Ok(())
    }

    /// Keeps only the rows that satisfy one more constraint.
    pub(crate) fn restrict(&mut self, constraint: Constraint) -> Result<(), Error> {
        let mut model = self.layout.model.clone();
        model.constraints.push(constraint);
        self.solver = Solver::new(&model)?;
        self.layout.model = model;
        // A stored suite is that of the whole space, and a part must not replace it.
        self.suite_file = None;
        Ok(())
    }

    /// `strength 2`, or `exhaustive`.
    pub(crate) fn depth_text(&self) -> String {
        match &self.goal {
            Some(goal) => format!("strength {}", goal.strength),
            None => "exhaustive".to_owned(),
        }
    }
}

fn too_many_rows(count: String, limit: usize) -> Error {
    let message = format!(
        "the space has {count} valid rows, past the limit of {}; cover it at a strength instead, \
         or raise the limit with `max_rows`",
        grouped(limit)
    );
    Error::new(ErrorKind::Limit, message)
}

fn members(layout: &Layout, names: &[String], strength: usize) -> Result<Vec<FactorId>, Error> {
    let factors = names.iter().map(|name| layout.factors_named(name)).flatten_ok();
    let factors =
        factors.process_results(|factors| factors.sorted_unstable().dedup().collect_vec())?;
    if (1..=factors.len()).contains(&strength) {
        return Ok(factors);
    }
    let message = format!(
        "[{}] has {}, so its strength is from 1 to that, not {strength}",
        names.join(", "),
        counted(factors.len(), "factor")
    );
    Err(Error::new(ErrorKind::Model, message))
}
