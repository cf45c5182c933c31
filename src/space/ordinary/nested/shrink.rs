//! The simplest element or node, and simpler ones than a given.

use std::rc::Rc;

use covary_engine::{Cell, Factor, FactorId, LevelId, Random, Row};
use itertools::Itertools;

use super::space::{LaidOutSpace, Nested};
use crate::space::case::{Case, Datum, Draw, ShrinkStep};
use crate::space::data::set_datum;
use crate::space::domain::Domain;

/// Shrinking tries this many of a factor's first levels, and of a strategy's steps back.
const TRIED: usize = 12;

impl Nested {
    /// With the first of the levels that take the fewest nodes.
    pub(in crate::space) fn simplest(&self, fixed: Option<Cell>) -> Case {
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
        let blank = || sites.unsettled_case(row.clone(), &mut Random::new(0));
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
    pub(in crate::space) fn simplifications(&self) -> usize {
        let LaidOutSpace { layout, data_sites, has_strategies, .. } = self.ready();
        let has_levels = data_sites.iter().any(Option::is_none);
        TRIED
            * (usize::from(has_levels) * data_sites.len()
                + usize::from(*has_strategies) * layout.sites.len())
    }

    /// `case` with an earlier level, or a strategy's value one step on. Its data are not touched.
    pub(in crate::space) fn simpler(&self, case: &Case, number: usize) -> Option<Case> {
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
}
