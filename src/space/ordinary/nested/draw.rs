//! Draws one element or node.

use covary_engine::{Cell, Factor, FactorId, LevelId};
use itertools::Itertools;

use super::space::{FlatField, Nested};
use crate::space::case::{Case, Draw};
use crate::space::data::set_datum;
use crate::space::pool::{Growth, Pool};

/// From this depth on, leaves are as likely as branches, so that a tree ends before the stack does.
const DEEP: usize = 64;

/// The commonest long lists are of such elements, and the general way takes several times as long.
/// Nothing rules on their classes, so the row leaves those out.
fn draw_flat(fields: &[FlatField], pool: &mut Pool) -> Case {
    let mut case = Case {
        row: vec![0; fields.len()],
        draws: Vec::with_capacity(fields.len()),
        nested_seed: 0,
    };
    pool.depth += 1;
    let mut place = 0;
    while place < fields.len() {
        pool.is_first_field = place == 0;
        match &fields[place] {
            FlatField::Scalar(domain) => {
                case.draws.push(Draw::of_datum(0, domain.draw(None, pool)))
            }
            FlatField::Levels(count) => {
                case.row[place] =
                    (pool.key().unwrap_or_else(|| pool.below(*count)) % count) as LevelId;
            }
        }
        place += 1;
    }
    pool.depth -= 1;
    case
}

impl Nested {
    /// Inside a tree, it takes about `pool.nodes` nodes.
    pub(in crate::space) fn draw(&self, fixed: Option<Cell>, pool: &mut Pool) -> Case {
        if let (Some(fields), None, true) = (&self.ready().flat, fixed, pool.route.is_empty()) {
            return draw_flat(fields, pool);
        }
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
        let mut shares = budget.map_or(Vec::new(), |nodes| self.shares(&sites, nodes, pool));
        for (place, &site) in sites.iter().enumerate() {
            let own = &layout.sites[site];
            let class = fixed.filter(|cell| Some(cell.0) == own.factor).map(|cell| cell.1);
            if budget.is_some() && self.branches()[site] {
                pool.nodes = shares.pop();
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

    /// How many of `nodes` each child among `sites` gets, the last child first.
    fn shares(&self, sites: &[usize], nodes: usize, pool: &mut Pool) -> Vec<usize> {
        let children = sites.iter().rev().filter(|&&site| self.branches()[site]);
        let children =
            children.filter_map(|&site| self.layout().sites[site].domain()).collect_vec();
        let mut shares = children.iter().map(|own| own.least_nodes().unwrap_or(0)).collect_vec();
        let mut spare = nodes.saturating_sub(shares.iter().sum());
        let mut takers =
            children.iter().positions(|own| own.identity() == self.identity()).collect_vec();
        if takers.is_empty() || pool.growth == Growth::Even {
            takers = (0..children.len()).collect();
        }
        if takers.is_empty() {
            return shares;
        }
        // A share that no constructor can spend would be lost.
        let step = self.node_costs(0).iter().flatten().copied().filter(|&cost| cost > 0).min();
        let step = step.unwrap_or(1);
        while spare > 0 {
            let (taker, share) = match pool.growth {
                Growth::Spine(Some(place)) => (takers[place.min(takers.len() - 1)], spare),
                Growth::Spine(None) => (pool.pick(&takers), spare),
                Growth::Even | Growth::Lean => {
                    (pool.pick(&takers), step * (1 + pool.below(spare / step / 2 + 1)))
                }
            };
            let share = if share + step > spare { spare } else { share };
            (shares[taker], spare) = (shares[taker] + share, spare - share);
        }
        shares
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
        // With nodes to spend a leaf would waste them, and with none only the cheapest will do. A
        // shunned leaf stays possible, since the tree may shun them all.
        let nodes = pool
            .nodes
            .unwrap_or(usize::MAX)
            .max(costs.iter().flatten().min().copied().unwrap_or(0));
        let prefers_branches = pool.nodes.is_some_and(|nodes| nodes > 1) && pool.depth < DEEP;
        let shunned = pool.shunned;
        let weight = |level: usize| match costs[level] {
            Some(cost) if cost <= nodes => {
                let is_shunned = id == 0 && cost == 0 && shunned >> (level % 64) & 1 == 1;
                factor.levels[level].weight as usize
                    * if prefers_branches && cost > 0 { 256 } else { 1 }
                    * if is_shunned { 1 } else { 16 }
            }
            _ => 0,
        };
        let mut ticket = pool.below((0..count).map(weight).sum::<usize>().max(1));
        let is_hit =
            |&level: &usize| ticket.checked_sub(weight(level)).map(|rest| ticket = rest).is_none();
        (0..count).find(is_hit).unwrap_or(0) as LevelId
    }
}
