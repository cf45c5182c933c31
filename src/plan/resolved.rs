//! A plan with everything settled: its options, the environment, and the source of its rows.
//!
//! It has lost its value's type, and nothing changes it while it runs.

use covary_engine::{
    Effort, Error, ErrorKind, FactorId, Family, Generated, Goal, Group, Measured, Model,
    NamedFormula, PartialRow, Request, Row, Solver, fixed_cells, why_infeasible,
};
use itertools::Itertools;

use super::options::{RowOptions, RunSettings};
use super::sources::{PlannedRows, RowSource, not_among};
use super::stable_order::StableOrder;
use super::strength::{goal, run_length, within_the_factors};
use crate::env::{Env, Shard};
use crate::space::{Layout, LevelOrigin};
use crate::text::{counted, grouped};

pub(crate) struct ResolvedPlan {
    pub(crate) layout: Layout,
    pub(crate) order: StableOrder,
    /// `None` in an exhaustive plan.
    pub(crate) goal: Option<Goal>,
    /// How many operations are run side by side. It is the strength that was asked for, however few
    /// the factors are.
    pub(crate) run_length: usize,
    /// That the strength is too high, unless the body turns out to take steps.
    pub(crate) unless_steps: Option<Error>,
    /// Its kept rows start with the examples.
    pub(crate) request: Request,
    /// Without one the rows are those of seed 0, and drawn values are new in each run.
    pub(crate) seed: Option<u64>,
    pub(crate) settings: RunSettings,
    pub(crate) shard: Option<Shard>,
    /// Whether a selection has ruled out rows that the whole test has.
    pub(crate) is_narrowed: bool,
    /// What its user must be told before it runs.
    pub(crate) notices: Vec<String>,
    /// What the summary says about the order of given rows.
    pub(crate) arrangement: Option<String>,
    /// About the tables of kept rows.
    #[cfg_attr(not(feature = "suite"), expect(dead_code, reason = "only a suite has tables"))]
    pub(super) warnings: Vec<Error>,
    source: RowSource,
    solver: Solver,
}

impl ResolvedPlan {
    /// Only the rows that keep `selection` count, as if the space had no others.
    pub(crate) fn new(
        mut layout: Layout,
        options: &RowOptions,
        settings: &RunSettings,
        env: &Env,
        selection: Option<NamedFormula>,
    ) -> Result<Self, Error> {
        let mut notices = Vec::new();
        let env = &match settings.rows_only {
            true => with_fixed_rows(env, options, &mut notices),
            false => env.clone(),
        };
        // A stored suite is that of the whole space at the plan's own strength.
        let file =
            options.suite_file.clone().filter(|_| selection.is_none() && env.depth.is_none());
        layout.model.max_conflicts = options.max_conflicts;
        if !options.tables.is_empty() {
            layout.model.merge_repeated_levels();
        }
        add_families(&mut layout, options)?;
        let (depth, unless_steps) = within_the_factors(&layout, options)?;
        let goal = goal(&layout.model, depth, env.depth, &mut notices)?;
        let run_length = run_length(options.depth, env.depth, &mut notices);
        let source = match (&goal, file) {
            (None, _) => RowSource::Exhaustive,
            (Some(_), None) => RowSource::Generated,
            (Some(_), Some(file)) => RowSource::Stored { file, update: env.update },
        };

        let mut solver = Solver::new(&layout.model)?;
        let mut examples = examples(&mut layout, options, &mut solver)?;
        let seed = env.seed.or(options.seed);
        let mut request = options.request.clone();
        request.seed = seed.unwrap_or(0);
        let (mut warnings, mut of_tables) = (Vec::new(), Vec::new());
        for table in &options.tables {
            of_tables.extend(table(&layout.model, &mut solver, &mut warnings)?);
        }
        request.keep.extend(not_among(&layout.own_rows, &of_tables));
        request.keep.extend(of_tables);
        // Examples and kept rows are right or wrong in the whole space, and so it is narrowed only now.
        let is_narrowed = selection.is_some();
        if is_narrowed {
            layout.model.constraints.extend(selection);
            solver = Solver::new(&layout.model)?;
            let mut is_selected = |row: &PartialRow| solver.is_feasible(&fixed_cells(row));
            let given = examples.into_iter().zip(std::mem::take(&mut layout.given));
            (examples, layout.given) = given.filter(|(row, _)| is_selected(row)).unzip();
            request.keep.retain(is_selected);
        }
        request.keep.splice(0..0, examples.clone());

        let order = StableOrder::new(&layout, &examples);
        let shard = shard(env, &order, &source, &mut notices);
        let settings = settings.under(env);
        if settings.ignores_fork_variables() {
            let notice = "PROPTEST_FORK and PROPTEST_TIMEOUT do not fork a closure; set `fork` or \
                          `timeout` on its plan";
            notices.push(notice.to_owned());
        }
        Ok(Self {
            layout,
            order,
            goal,
            run_length,
            unless_steps,
            request,
            seed,
            settings,
            shard,
            is_narrowed,
            notices,
            arrangement: None,
            warnings,
            source,
            solver,
        })
    }

    /// The same plan, which runs just these of its `total` rows, in this order.
    #[cfg(any(feature = "fixture", feature = "pict", feature = "row-per-test"))]
    pub(crate) fn with_rows(self, rows: Vec<(usize, Row)>, total: usize) -> Self {
        Self { source: RowSource::Given { rows, total }, ..self }
    }

    #[cfg(feature = "fixture")]
    pub(crate) fn with_remark(self, remark: String) -> Self {
        Self { arrangement: Some(remark), ..self }
    }

    /// Asking changes a solver, so each user gets its own.
    pub(crate) fn solver(&self) -> Solver {
        self.solver.clone()
    }

    /// This run's share of rows that cover all that the plan promises, or an error.
    pub(crate) fn rows(&self) -> Result<PlannedRows, Error> {
        match (self.shard, &self.source) {
            (None, _) | (_, RowSource::Given { .. }) => self.suite(),
            (Some(Shard { number, count }), _) => {
                let rows = self.rows_to_split()?;
                Ok(PlannedRows::new(rows.total, rows.skip(number - 1).step_by(count)))
            }
        }
    }

    /// All rows, for processes none of which sees them all pass. Each plans for itself, so each
    /// must get the same rows in the same order, and they are verified now.
    pub(crate) fn rows_to_split(&self) -> Result<PlannedRows, Error> {
        let is_generated =
            matches!(self.source, RowSource::Generated | RowSource::Stored { update: true, .. });
        let is_timed =
            is_generated && self.request.effort != Effort::Fast && self.request.time.is_some();
        if is_timed || self.layout.origins.contains(&LevelOrigin::Timed) {
            let way_out = match self.source {
                RowSource::Stored { update: true, .. } => {
                    "update the file from a plain test with this plan"
                }
                _ => "drop `search_time`, or use a `suite_file`",
            };
            let message = format!(
                "a search with a `search_time` finds other rows in each process, so they cannot be \
                 split between processes; {way_out}"
            );
            return Err(Error::new(ErrorKind::Setting, message));
        }
        let Some(goal) = &self.goal else {
            let (model, request) = self.in_stable_order();
            let (rows, order) = (
                PlannedRows::exhaustive(&model, &request.keep, request.max_rows)?,
                self.order.clone(),
            );
            return Ok(PlannedRows::new(
                rows.total,
                rows.map(move |(place, row)| {
                    (order.declared_index(place), order.declared_row(&row))
                }),
            ));
        };
        let rows = self.suite()?.map(|(_, row)| row).collect_vec();
        let measured = covary_engine::measure(&self.layout.model, goal, &rows, 0)?;
        assert_eq!(measured.covered, measured.feasible, "covary missed tuples; please report it");
        let rows = rows
            .into_iter()
            .enumerate()
            .sorted_by_key(|&(index, _)| self.order.stable_index(index));
        Ok(PlannedRows::new(rows.len(), rows))
    }

    fn suite(&self) -> Result<PlannedRows, Error> {
        let (model, Request { keep, max_rows, .. }) = (&self.layout.model, &self.request);
        let rows = match (&self.source, &self.goal) {
            (RowSource::Given { rows, total }, _) => {
                return Ok(PlannedRows::new(*total, rows.clone().into_iter()));
            }
            (RowSource::Exhaustive, _) | (_, None) => {
                return PlannedRows::exhaustive(model, keep, *max_rows);
            }
            (RowSource::Generated, Some(goal)) => self.generate_all(goal)?.rows,
            (RowSource::Stored { file, update }, Some(goal)) => {
                file(model, goal, keep, update.then(|| self.generate_all(goal)).transpose()?)?
            }
        };
        Ok(PlannedRows::new(rows.len(), rows.into_iter().enumerate()))
    }

    /// The same rows in whatever order the levels came. `max_rows` may cut them short.
    pub(super) fn generate(&self, goal: &Goal) -> Result<Generated, Error> {
        if self.layout.is_from_file && self.layout.given.is_empty() {
            return covary_engine::generate(&self.layout.model, goal, &self.request);
        }
        let (model, request) = self.in_stable_order();
        let generated = covary_engine::generate(&model, &self.order.stable_goal(goal), &request)?;
        let row = |index| self.order.declared_row(&generated.rows[self.order.stable_index(index)]);
        let rows = (0..generated.rows.len()).map(row).collect();
        Ok(Generated { rows, ..generated })
    }

    fn in_stable_order(&self) -> (Model, Request) {
        let kept = |place| {
            self.order.stable_partial_row(&self.request.keep[self.order.declared_index(place)])
        };
        let mut request = self.request.clone();
        request.keep = (0..request.keep.len()).map(kept).collect();
        (self.order.stable_model(&self.layout.model), request)
    }

    fn generate_all(&self, goal: &Goal) -> Result<Generated, Error> {
        let generated = self.generate(goal)?;
        let Some(share) = self.shortfall(goal, &generated.rows)? else { return Ok(generated) };
        let message = format!(
            "stopped at max_rows = {}: {} of {} covered; raise `max_rows`, or lower the strength",
            generated.rows.len(),
            grouped(share.covered),
            counted(share.feasible, "tuple")
        );
        Err(Error::new(ErrorKind::Limit, message))
    }

    /// The coverage that `rows` reach, if `max_rows` has cut them short of the goal.
    fn shortfall(&self, goal: &Goal, rows: &[Row]) -> Result<Option<Measured>, Error> {
        if self.request.max_rows.is_none_or(|max_rows| rows.len() < max_rows) {
            return Ok(None);
        }
        let measured = covary_engine::measure(&self.layout.model, goal, rows, 0)?;
        Ok((measured.covered < measured.feasible).then_some(measured))
    }

    /// `strength 2` or `exhaustive`, and whether only classes of some values are run.
    pub(crate) fn depth_text(&self) -> String {
        match (&self.goal, self.layout.has_own_classes()) {
            (Some(goal), false) => format!("strength {}", goal.strength),
            (Some(goal), true) => format!("strength {} over classes", goal.strength),
            (None, _) if self.layout.model.factors.is_empty() => "no levels".to_owned(),
            (None, false) => "exhaustive".to_owned(),
            (None, true) => "exhaustive over classes".to_owned(),
        }
    }
}

/// `env`, for a body that knows only the rows and the values that its own options give.
fn with_fixed_rows(env: &Env, options: &RowOptions, notices: &mut Vec<String>) -> Env {
    if env.depth.is_some() || env.seed.is_some() {
        notices.push("COVARY_STRENGTH and COVARY_SEED are ignored under `rows_only`".to_owned());
    }
    Env { depth: None, seed: Some(options.seed.unwrap_or(0)), ..env.clone() }
}

fn add_families(layout: &mut Layout, options: &RowOptions) -> Result<(), Error> {
    for (names, strength) in &options.stronger {
        let factors = members(layout, names, *strength)?;
        layout.model.stronger.push(Family::new(factors, *strength));
    }
    for (names, strength) in &options.groups {
        let factors = members(layout, names, *strength)?;
        layout.model.groups.push(Group { factors, strength: Some(*strength) });
    }
    Ok(())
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

fn examples(
    layout: &mut Layout,
    options: &RowOptions,
    solver: &mut Solver,
) -> Result<Vec<PartialRow>, Error> {
    let mut rows = Vec::new();
    for example in &options.examples {
        let row = example.resolve(layout, solver)?;
        if !solver.is_feasible(&fixed_cells(&row)) {
            let why = why_infeasible(&layout.model, &fixed_cells(&row));
            return Err(Error::new(ErrorKind::Rows, format!("{example:?} {why}")));
        }
        rows.push(row);
    }
    Ok(rows)
}

/// To run every row is right whatever the other shards do. A file's rows are known by their labels.
fn shard(
    env: &Env,
    order: &StableOrder,
    source: &RowSource,
    notices: &mut Vec<String>,
) -> Option<Shard> {
    let shard = env.shard?;
    let is_read = matches!(source, RowSource::Stored { update: false, .. });
    let Some(doubted) = order.doubt.as_ref().filter(|_| !is_read) else { return Some(shard) };
    notices.push(format!(
        "this shard runs every row, since another process may have other {doubted}, or \
         the same in another order; to split the rows, list them in sorted order, or name them"
    ));
    None
}
