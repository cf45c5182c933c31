//! A nested space's layout, its valid rows, and what each level costs in nodes.

use std::any::{Any, TypeId};
use std::cell::{OnceCell, RefCell};
use std::cmp::Ordering;
use std::collections::HashMap;
use std::fmt::Debug;
use std::rc::Rc;

use covary_engine::{Cell, Error, Factor, FactorId, LevelId, Row, Solver};
use itertools::Itertools;
use proptest::test_runner::Config;

use crate::panic::or_panic;
use crate::space::builder::BoxedSpace;
use crate::space::case::{Case, Datum};
use crate::space::domain::Domain;
use crate::space::layout::{Build, Layout};
use crate::space::sites::Site;

type LayOut = dyn Fn() -> Result<(Layout, Build<Box<dyn Any>>), Error>;

/// It is laid out when it is first used, since it may hold itself.
pub(in crate::space) struct Nested {
    lay_out: Box<LayOut>,
    ready: OnceCell<Result<LaidOutSpace, Error>>,
    /// For each factor and level, the fewest nodes that it takes. `None` if none is finite.
    node_costs: OnceCell<Vec<Vec<Option<usize>>>>,
    /// For each site, whether it can hold a node.
    branches: OnceCell<Vec<bool>>,
    is_checked: std::cell::Cell<bool>,
    is_being_costed: std::cell::Cell<bool>,
    pub(super) known_shapes: RefCell<HashMap<usize, Vec<Rc<Case>>>>,
}

pub(super) struct LaidOutSpace {
    pub(super) layout: Layout,
    build: Build<Box<dyn Any>>,
    /// Only for a model with constraints or negative levels.
    pub(super) solver: Option<RefCell<Solver>>,
    /// For each factor, the site of data whose classes it has.
    pub(super) data_sites: Vec<Option<usize>>,
    pub(super) has_strategies: bool,
    /// What each factor is, if none has a guard, a rule or a weight, and each site is a scalar.
    pub(super) flat: Option<Vec<FlatField>>,
    /// Whether it is one number, of just the values that a byte has.
    is_byte: bool,
}

pub(super) enum FlatField {
    Levels(usize),
    Scalar(Rc<dyn Domain>),
}

/// Sorting a long list spends most of its time here, and the general way takes several times as long.
fn compare_flat(fields: &[FlatField], first: &Case, second: &Case) -> Ordering {
    let (mut place, mut site, mut order) = (0, 0, Ordering::Equal);
    while place < fields.len() && matches!(order, Ordering::Equal) {
        if let FlatField::Scalar(domain) = &fields[place] {
            if let (Some(own), Some(other)) = (&first.draws[site].datum, &second.draws[site].datum)
            {
                order = domain.compare(own, other);
            }
            site += 1;
        } else {
            order = first.row[place].cmp(&second.row[place]);
        }
        place += 1;
    }
    order
}

impl Nested {
    pub(in crate::space) fn new<T: Debug + 'static>(
        space: impl Fn() -> BoxedSpace<T> + 'static,
    ) -> Rc<Self> {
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
    pub(in crate::space) fn shared<Key: 'static>(new: impl FnOnce() -> Rc<Self>) -> Rc<Self> {
        thread_local!(static KNOWN: RefCell<HashMap<TypeId, Rc<Nested>>> = RefCell::default());
        KNOWN.with_borrow_mut(|known| {
            Rc::clone(known.entry(TypeId::of::<Key>()).or_insert_with(new))
        })
    }

    pub(in crate::space) fn identity(&self) -> usize {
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
            let is_scalar = |site: &Site| site.domain().is_some_and(|own| own.identity() == 0);
            let field = |(id, factor): (FactorId, &Factor)| {
                let is_plain =
                    factor.guard.is_none() && factor.levels.iter().all(|own| own.weight == 1);
                let domain =
                    layout.sites.of_data_factor(id).and_then(|site| layout.sites[site].domain());
                is_plain.then(|| {
                    domain
                        .cloned()
                        .map_or(FlatField::Levels(factor.levels.len()), FlatField::Scalar)
                })
            };
            let flat: Option<Vec<_>> = layout.model.factors.iter().enumerate().map(field).collect();
            let flat = flat.filter(|_| {
                is_free && layout.sites.iter().all(|site| site.guard.is_none() && is_scalar(site))
            });
            let is_byte = matches!(flat.as_deref(), Some([FlatField::Scalar(own)])
                if (0..=256).all(|number| own.admits(&Datum::Whole(number.into())) == (number < 256)));
            Ok(LaidOutSpace { layout, build, solver, data_sites, has_strategies, flat, is_byte })
        })
    }

    pub(super) fn ready(&self) -> &LaidOutSpace {
        self.try_ready().as_ref().expect("a nested space is checked when its plan is laid out")
    }

    pub(in crate::space) fn layout(&self) -> &Layout {
        &self.ready().layout
    }

    pub(in crate::space) fn is_byte(&self) -> bool {
        self.ready().is_byte
    }

    /// Tells whether this was the first check.
    pub(in crate::space) fn check(&self) -> Result<bool, Error> {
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

    pub(in crate::space) fn value<T: 'static>(&self, case: &Case) -> T {
        let LaidOutSpace { layout, build, has_strategies, .. } = self.ready();
        if *has_strategies || !layout.model.constraints.is_empty() {
            or_panic(layout.realize(case));
        }
        *build.get(case).downcast().expect("a nested space has its list's or tree's type")
    }

    /// The domain whose classes are the levels of `factor`, with its site.
    pub(in crate::space) fn data_of(&self, factor: FactorId) -> Option<(usize, &Rc<dyn Domain>)> {
        let site = self.ready().data_sites[factor]?;
        Some((site, self.layout().sites[site].domain()?))
    }

    pub(in crate::space) fn branches(&self) -> &[bool] {
        self.branches.get_or_init(|| {
            let holds_nodes = |domain: &Rc<dyn Domain>| domain.holds_nodes(&mut Vec::new());
            self.layout().sites.iter().map(|site| site.domain().is_some_and(holds_nodes)).collect()
        })
    }

    /// The fewest nodes inside one of its values. No smallest value holds its own type, so a way
    /// that comes back here is none.
    pub(in crate::space) fn least_nodes(&self) -> Option<usize> {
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

    pub(super) fn node_costs(&self, factor: FactorId) -> &[Option<usize>] {
        &self.node_costs.get_or_init(|| self.cost_levels())[factor]
    }

    /// A valid row with `fixed`, and otherwise with the level that `pick` gives each factor.
    pub(super) fn row(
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

    pub(in crate::space) fn is_feasible(&self, cell: Cell) -> bool {
        self.row(Some(cell), |_, _| 0).is_some()
            && self.node_costs(cell.0)[usize::from(cell.1)].is_some()
    }

    /// As a derived `Ord` does, over the first `factors` factors.
    pub(in crate::space) fn compare(
        &self,
        first: &Case,
        second: &Case,
        factors: usize,
    ) -> Ordering {
        if let Some(fields) = &self.ready().flat {
            return compare_flat(&fields[..factors.min(fields.len())], first, second);
        }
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
}
