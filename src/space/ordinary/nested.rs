//! A space inside a list or a tree. It has a layout of its own, and each element or node is a case
//! of that layout, so whatever a space can do works at any depth.

use std::any::{Any, TypeId};
use std::cell::{Cell as Flag, OnceCell, RefCell};
use std::cmp::Ordering;
use std::collections::HashMap;
use std::fmt::Debug;
use std::rc::Rc;

use itertools::Itertools;
use proptest::test_runner::Config;

use crate::debug_text::{comparable, fingerprint};
use crate::error::Error;
use crate::model::{Cell, Factor, FactorId, LevelId, Row};
use crate::panic::or_panic;
use crate::solve::Solver;
use crate::space::builder::BoxedSpace;
use crate::space::case::{Case, Datum, Draw, ShrinkPath, ShrinkStep};
use crate::space::data::set_datum;
use crate::space::domain::Domain;
use crate::space::layout::{Build, Layout};
use crate::space::pool::Pool;

/// Shrinking tries this many of a factor's first levels, and of a strategy's steps back.
const TRIED: usize = 12;

type LayOut = dyn Fn() -> Result<(Layout, Build<Box<dyn Any>>), Error>;

/// It is laid out when it is first used, since it may hold itself.
pub(super) struct Nested {
    lay_out: Box<LayOut>,
    ready: OnceCell<Result<LaidOutSpace, Error>>,
    /// For each factor and level, the fewest nodes that it takes. `None` if none is finite.
    node_costs: OnceCell<Vec<Vec<Option<usize>>>>,
    /// For each site, whether it can hold a node.
    branches: OnceCell<Vec<bool>>,
    is_checked: Flag<bool>,
    is_being_costed: Flag<bool>,
    pub(super) known_shapes: RefCell<HashMap<usize, Vec<Rc<Case>>>>,
}

struct LaidOutSpace {
    layout: Layout,
    build: Build<Box<dyn Any>>,
    /// Only for a model with constraints or negative levels.
    solver: Option<RefCell<Solver>>,
    /// For each factor, the site of data whose classes it has.
    data_sites: Vec<Option<usize>>,
    has_strategies: bool,
}

impl Nested {
    pub(super) fn new<T: Debug + 'static>(space: impl Fn() -> BoxedSpace<T> + 'static) -> Rc<Self> {
        let lay_out = Box::new(move || {
            let (layout, build) = space().lay_out_alone(Config::default())?;
            Ok((layout, Build::new(move |case| Box::new(build.get(case)) as Box<dyn Any>)))
        });
        let (ready, node_costs, branches, is_checked, is_being_costed, known_shapes) =
            Default::default();
        Rc::new(Self {
            lay_out,
            ready,
            node_costs,
            branches,
            is_checked,
            is_being_costed,
            known_shapes,
        })
    }

    /// One for each `Key` on a thread, which is what ends the recursion of a type.
    pub(super) fn shared<Key: 'static>(new: impl FnOnce() -> Rc<Self>) -> Rc<Self> {
        thread_local!(static KNOWN: RefCell<HashMap<TypeId, Rc<Nested>>> = RefCell::default());
        KNOWN.with_borrow_mut(|known| {
            Rc::clone(known.entry(TypeId::of::<Key>()).or_insert_with(new))
        })
    }

    pub(super) fn identity(&self) -> usize {
        std::ptr::from_ref(self).addr()
    }

    fn try_ready(&self) -> &Result<LaidOutSpace, Error> {
        self.ready.get_or_init(|| {
            let (layout, build) = (self.lay_out)()?;
            let is_free = layout.model.constraints.is_empty()
                && layout.model.negative_levels().next().is_none();
            let solver =
                (!is_free).then(|| Solver::new(&layout.model)).transpose()?.map(RefCell::new);
            let data_sites = (0..layout.model.factors.len())
                .map(|factor| layout.sites.of_data_factor(factor))
                .collect();
            let has_strategies = layout.sites.iter().any(|site| site.domain().is_none());
            Ok(LaidOutSpace { layout, build, solver, data_sites, has_strategies })
        })
    }

    fn ready(&self) -> &LaidOutSpace {
        self.try_ready().as_ref().expect("a nested space is checked when its plan is laid out")
    }

    pub(super) fn layout(&self) -> &Layout {
        &self.ready().layout
    }

    /// Tells whether this was the first check.
    pub(super) fn check(&self) -> Result<bool, Error> {
        let ready = self.try_ready().as_ref().map_err(Error::clone)?;
        if self.is_checked.replace(true) {
            return Ok(false);
        }
        let mut domains = ready.layout.sites.iter().filter_map(|site| site.domain());
        domains
            .try_for_each(|domain| domain.check())
            .inspect_err(|_| self.is_checked.set(false))?;
        Ok(true)
    }

    pub(super) fn value<T: 'static>(&self, case: &Case) -> T {
        let LaidOutSpace { layout, build, has_strategies, .. } = self.ready();
        if *has_strategies || !layout.model.constraints.is_empty() {
            or_panic(layout.realize(case));
        }
        *build.get(case).downcast().expect("a nested space has its list's or tree's type")
    }

    /// The domain whose classes are the levels of `factor`, with its site.
    pub(super) fn data_of(&self, factor: FactorId) -> Option<(usize, &Rc<dyn Domain>)> {
        let site = self.ready().data_sites[factor]?;
        Some((site, self.layout().sites[site].domain()?))
    }

    pub(super) fn branches(&self) -> &[bool] {
        self.branches.get_or_init(|| {
            let holds_nodes = |domain: &Rc<dyn Domain>| domain.holds_nodes(&mut Vec::new());
            self.layout().sites.iter().map(|site| site.domain().is_some_and(holds_nodes)).collect()
        })
    }

    /// The fewest nodes inside one of its values. No smallest value holds its own type, so a way
    /// that comes back here is none.
    pub(super) fn least_nodes(&self) -> Option<usize> {
        let costs = match self.node_costs.get() {
            Some(costs) => costs,
            None if self.is_being_costed.replace(true) => return None,
            None => &Some(self.cost_levels()).inspect(|_| self.is_being_costed.set(false))?,
        };
        let factors = self.layout().model.factors.iter().zip(costs);
        factors
            .filter(|(factor, _)| factor.guard.is_none())
            .map(|(_, own)| own.iter().flatten().min())
            .sum()
    }

    fn cost_levels(&self) -> Vec<Vec<Option<usize>>> {
        let factors = &self.layout().model.factors;
        let own = |(id, factor): (FactorId, &Factor)| {
            vec![
                self.data_of(id).map_or(Some(0), |(_, domain)| domain.least_nodes());
                factor.levels.len()
            ]
        };
        let mut costs = factors.iter().enumerate().map(own).collect_vec();
        for (id, factor) in factors.iter().enumerate().rev() {
            let (least, Some(guard)) = (costs[id].iter().flatten().min().copied(), &factor.guard)
            else {
                continue;
            };
            for &level in guard.levels.levels() {
                let cost = &mut costs[guard.factor][usize::from(level)];
                *cost = cost.zip(least).map(|(sum, least)| sum + least);
            }
        }
        costs
    }

    fn node_costs(&self, factor: FactorId) -> &[Option<usize>] {
        &self.node_costs.get_or_init(|| self.cost_levels())[factor]
    }

    /// A valid row with `fixed`, and otherwise with the level that `pick` gives each factor.
    fn row(
        &self,
        fixed: Option<Cell>,
        mut pick: impl FnMut(FactorId, &Factor) -> LevelId,
    ) -> Option<Row> {
        let factors = &self.layout().model.factors;
        let above = |&(factor, _): &Cell| {
            factors[factor].guard.as_ref().map(|own| (own.factor, own.levels.levels()[0]))
        };
        let cells = std::iter::successors(fixed, above).collect_vec();
        let mut row = Row::with_capacity(factors.len());
        for (id, factor) in factors.iter().enumerate() {
            row.push(match cells.iter().find(|cell| cell.0 == id) {
                Some(&(_, level)) => level,
                None if factor.guard.as_ref().is_some_and(|guard| !guard.holds(&row)) => {
                    factor.levels.len() as LevelId
                }
                None => pick(id, factor),
            });
        }
        match &self.ready().solver {
            Some(solver) if !self.layout().model.allows(&row) => {
                solver.borrow_mut().complete(fixed.as_slice(), &row)
            }
            _ => Some(row),
        }
    }

    pub(super) fn is_feasible(&self, cell: Cell) -> bool {
        self.row(Some(cell), |_, _| 0).is_some()
            && self.node_costs(cell.0)[usize::from(cell.1)].is_some()
    }

    /// Inside a tree, it takes about `pool.nodes` nodes.
    pub(super) fn draw(&self, fixed: Option<Cell>, pool: &mut Pool) -> Case {
        assert!(pool.depth < 500, "the constraints leave a recursive type no finite value");
        let (layout, budget) = (self.layout(), pool.nodes);
        let fixed = pool
            .route
            .pop()
            .or(fixed)
            .filter(|&cell| self.ready().solver.is_none() || self.is_feasible(cell));
        let (mut route, mut fields) = (std::mem::take(&mut pool.route), 0);
        pool.depth += 1;
        let pick = |id: FactorId, factor: &Factor| {
            if self.ready().data_sites[id].is_some() {
                return 0;
            }
            (pool.is_first_field, fields) = (fields == 0, fields + 1);
            self.pick_level(id, factor, pool)
        };
        let row = self.row(fixed, pick).expect("a nested model has a valid row");
        let mut case = layout.sites.unsettled_case(row, &mut pool.random);
        let sites = layout
            .sites
            .active(&case.row)
            .filter(|&site| layout.sites[site].domain().is_some())
            .collect_vec();
        let mut children =
            budget.map_or(0, |_| sites.iter().filter(|&&site| self.branches()[site]).count());
        let mut nodes_left = budget.unwrap_or(0);
        for (place, &site) in sites.iter().enumerate() {
            let own = &layout.sites[site];
            let class = fixed.filter(|cell| Some(cell.0) == own.factor).map(|cell| cell.1);
            if budget.is_some() && self.branches()[site] {
                let share = if children == 1 {
                    nodes_left
                } else {
                    pool.below(2 * nodes_left / children + 1).min(nodes_left)
                };
                (pool.nodes, nodes_left, children) =
                    (Some(share), nodes_left - share, children - 1);
            }
            if class.is_some() {
                pool.route = std::mem::take(&mut route);
            }
            pool.is_first_field = place == 0;
            self.draw_datum(&mut case, site, class, pool);
        }
        (pool.depth, pool.nodes) = (pool.depth - 1, budget);
        case
    }

    /// In the pool's style, unless a constraint refuses the class that this gives.
    fn draw_datum(&self, case: &mut Case, site: usize, class: Option<LevelId>, pool: &mut Pool) {
        let (layout, own) = (self.layout(), &self.layout().sites[site]);
        let Some((factor, domain)) = own.factor.zip(own.domain()) else { return };
        let allowed = case.row[factor];
        set_datum(layout, case, site, domain.draw(class, pool));
        if self.ready().solver.is_some() && !layout.model.allows(&case.row) {
            (case.row[factor], case.draws[site].datum) =
                (allowed, Some(domain.draw(Some(allowed), pool)));
        }
    }

    fn pick_level(&self, id: FactorId, factor: &Factor, pool: &mut Pool) -> LevelId {
        let (count, costs) = (factor.levels.len(), self.node_costs(id));
        if let Some(key) = pool.key().filter(|key| costs[key % count] == Some(0)) {
            return (key % count) as LevelId;
        }
        // With nodes to spend a leaf would waste them, and with none only the cheapest will do.
        let nodes = pool
            .nodes
            .unwrap_or(usize::MAX)
            .max(costs.iter().flatten().min().copied().unwrap_or(0));
        let prefers_branches = pool.nodes.is_some_and(|nodes| nodes > 1);
        let weight = |level: usize| match costs[level] {
            Some(cost) if cost <= nodes => {
                factor.levels[level].weight as usize
                    * if prefers_branches && cost > 0 { 8 } else { 1 }
            }
            _ => 0,
        };
        let mut ticket = pool.below((0..count).map(weight).sum::<usize>().max(1));
        let is_hit =
            |&level: &usize| ticket.checked_sub(weight(level)).map(|rest| ticket = rest).is_none();
        (0..count).find(is_hit).unwrap_or(0) as LevelId
    }

    /// With the first of the levels that take the fewest nodes.
    pub(super) fn simplest(&self, fixed: Option<Cell>) -> Case {
        let cheapest = |id, _: &Factor| {
            self.node_costs(id)
                .iter()
                .position_min_by_key(|own| own.unwrap_or(usize::MAX))
                .unwrap_or(0) as LevelId
        };
        let row = self.row(fixed, cheapest).or_else(|| self.row(None, cheapest));
        self.filled(row.expect("a nested model has a valid row"), fixed, None)
    }

    /// A case on `row`. Each site keeps its value in `old`, or takes over one that `row` has
    /// dropped, as a key does when `Put(key, _)` becomes `Get(key)`, or else gets its simplest.
    pub(super) fn filled(&self, row: Row, fixed: Option<Cell>, old: Option<&Case>) -> Case {
        let (layout, sites) = (self.layout(), &self.layout().sites);
        let blank = || sites.unsettled_case(row.clone(), &mut crate::random::Random::new(0));
        let mut case = old.map_or_else(blank, |old| sites.moved(old, row.clone()));
        let is_dropped = |&site: &usize| !sites[site].is_active(&row);
        let dropped = old.into_iter().flat_map(|old| {
            sites.active(&old.row).filter(is_dropped).filter_map(|site| sites.datum(old, site))
        });
        let mut dropped = dropped.collect_vec();
        for site in sites.active(&row) {
            let Some(domain) = sites[site].domain().filter(|_| case.draws[site].datum.is_none())
            else {
                continue;
            };
            let class = sites[site].class_in(&row);
            let is_bound = self.ready().solver.is_some()
                || fixed.is_some_and(|cell| Some(cell.0) == sites[site].factor);
            let fits = |(own, datum): &(&Rc<dyn Domain>, Datum)| {
                !is_bound && own.identity() == domain.identity() && domain.admits(datum)
            };
            let kept = dropped.iter().position(fits).map(|at| dropped.remove(at).1);
            let datum = kept.unwrap_or_else(|| domain.simplest(is_bound.then_some(class)));
            if is_bound {
                case.draws[site].datum = Some(datum)
            } else {
                set_datum(layout, &mut case, site, datum)
            }
        }
        case
    }

    /// How many numbers [`simpler`](Self::simpler) takes.
    pub(super) fn simplifications(&self) -> usize {
        let LaidOutSpace { layout, data_sites, has_strategies, .. } = self.ready();
        let has_levels = data_sites.iter().any(Option::is_none);
        TRIED
            * (usize::from(has_levels) * data_sites.len()
                + usize::from(*has_strategies) * layout.sites.len())
    }

    /// `case` with an earlier level, or a strategy's value one step on. Its data are not touched.
    pub(super) fn simpler(&self, case: &Case, number: usize) -> Option<Case> {
        let data_sites = &self.ready().data_sites;
        let factors = if data_sites.iter().any(Option::is_none) { data_sites.len() } else { 0 };
        let (place, step) = (number / TRIED, number % TRIED);
        if place >= factors {
            return self.walked(case, place - factors, step);
        }
        let costs = self.node_costs(place);
        let is_simpler = data_sites[place].is_none()
            && step < usize::from(case.row[place])
            && costs
                .get(usize::from(case.row[place]))
                .is_some_and(|&now| costs[step].is_some() && costs[step] <= now);
        let keep = |id: FactorId, factor: &Factor| {
            if factor.level(case.row[id]).is_some() { case.row[id] } else { 0 }
        };
        let row =
            self.row(Some((place, step as LevelId)).filter(|_| is_simpler).map(Some)?, keep)?;
        (row < case.row).then(|| self.filled(row, None, Some(case)))
    }

    /// proptest's walk from a failing value: a step forward, and then ever more steps back.
    fn walked(&self, case: &Case, site: usize, steps_back: usize) -> Option<Case> {
        let sites = &self.layout().sites;
        if sites[site].domain().is_some() || !sites[site].is_active(&case.row) {
            return None;
        }
        let (Draw { seed, path, .. }, mut simpler) = (&case.draws[site], case.clone());
        let steps = path
            .steps()
            .chain([ShrinkStep::Simplify])
            .chain(vec![ShrinkStep::Complicate; steps_back]);
        simpler.draws[site] = Draw::along(*seed, steps.collect());
        (sites.realize(&simpler, site) == Ok(true) && self.layout().realize(&simpler).is_ok())
            .then_some(simpler)
    }

    /// As a derived `Ord` does, over the first `factors` factors.
    pub(super) fn compare(&self, first: &Case, second: &Case, factors: usize) -> Ordering {
        let sites = &self.layout().sites;
        let by_factor = |factor: FactorId| match self.data_of(factor) {
            Some((site, domain)) if sites[site].is_active(&first.row) => {
                let [first, second] = [first, second].map(|case| case.draws[site].datum.as_ref());
                first
                    .zip(second)
                    .map_or(Ordering::Equal, |(first, second)| domain.compare(first, second))
            }
            _ => first.row[factor].cmp(&second.row[factor]),
        };
        let seeds = |case: &Case| {
            sites
                .active(&case.row)
                .filter(|&site| sites[site].domain().is_none())
                .map(|site| case.draws[site].seed)
                .collect_vec()
        };
        let order = (0..factors.min(first.row.len())).map(by_factor).find(|order| order.is_ne());
        order.unwrap_or_else(|| {
            if self.ready().has_strategies {
                seeds(first).cmp(&seeds(second))
            } else {
                Ordering::Equal
            }
        })
    }

    /// A level is written as a hash of its label, so that it survives a new order of the levels.
    pub(super) fn encode(&self, case: &Case, words: &mut Vec<String>) {
        let layout = self.layout();
        for (id, factor) in
            layout.model.factors.iter().enumerate().filter(|&(id, _)| self.data_of(id).is_none())
        {
            words.extend(factor.level(case.row[id]).map(|level| label_hash(&level.label)));
        }
        for site in layout.sites.active(&case.row) {
            match layout.sites.datum(case, site) {
                Some((domain, datum)) => domain.encode(&datum, words),
                None => words.push(format!(
                    "{:x}-{}",
                    case.draws[site].seed,
                    case.draws[site].path.letters()
                )),
            }
        }
    }

    pub(super) fn decode(&self, words: &mut dyn Iterator<Item = &str>) -> Option<Case> {
        let (layout, mut row) = (self.layout(), Row::new());
        for (id, factor) in layout.model.factors.iter().enumerate() {
            let level = match &factor.guard {
                Some(guard) if !guard.holds(&row) => factor.levels.len(),
                _ if self.data_of(id).is_some() => 0,
                _ => words.next().and_then(|word| {
                    factor.levels.iter().position(|own| label_hash(&own.label) == word)
                })?,
            };
            row.push(level as LevelId);
        }
        let mut case = layout.sites.unsettled_case(row.clone(), &mut crate::random::Random::new(0));
        for site in layout.sites.active(&row) {
            match layout.sites[site].domain() {
                Some(domain) => set_datum(layout, &mut case, site, domain.decode(words)?),
                None => {
                    let (seed, letters) = words.next()?.split_once('-')?;
                    case.draws[site] = Draw::along(
                        u64::from_str_radix(seed, 16).ok()?,
                        ShrinkPath::parse(letters),
                    );
                }
            }
        }
        Some(case)
    }
}

fn label_hash(label: &str) -> String {
    format!("{:x}", fingerprint(&comparable(label)))
}
