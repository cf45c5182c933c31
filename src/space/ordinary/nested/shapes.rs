//! What a plan can owe of a nested space: each of its levels, or each of its shapes.

use std::rc::Rc;

use covary_engine::{Cell, Exhaustive, Factor, Formula, LevelId, NamedFormula};
use itertools::Itertools;

use super::space::Nested;
use crate::space::case::Case;
use crate::space::data::set_datum;

/// No list of shapes grows past this, since no plan could have more.
pub(in crate::space) const MOST_SHAPES: usize = 70_000;

impl Nested {
    /// See `Domain::routes`.
    pub(in crate::space) fn routes(&self, seen: &mut Vec<usize>) -> Vec<(String, Vec<Cell>)> {
        let mut routes = Vec::new();
        for (id, factor) in self.layout().model.factors.iter().enumerate() {
            let levels =
                factor.levels.iter().zip(0..).filter(|&(_, level)| self.is_feasible((id, level)));
            let Some((site, domain)) = self.data_of(id) else {
                routes.extend(levels.map(|(own, level)| {
                    (format!("{} = {}", factor.name, own.label), vec![(id, level)])
                }));
                continue;
            };
            routes.extend(levels.map(|(own, level)| {
                (format!("{} in {}", factor.name, own.label), vec![(id, level)])
            }));
            // Below a cell that has a route of its own, the class gives way.
            let inner = if self.branches()[site] { domain.routes(seen) } else { Vec::new() };
            routes.extend(inner.into_iter().map(|(name, cells)| {
                (format!("{name} inside {}", factor.name), [cells, vec![(id, 0)]].concat())
            }));
        }
        routes
    }

    /// Each case that holds exactly `nodes` nodes, with its scalars at their simplest.
    pub(in crate::space) fn shapes(&self, nodes: usize) -> Vec<Rc<Case>> {
        if let Some(known) = self.known_shapes.borrow().get(&nodes) {
            return known.clone();
        }
        let (layout, mut model) = (self.layout(), self.layout().model.clone());
        for (id, factor) in
            layout.model.factors.iter().enumerate().filter(|&(id, _)| self.data_of(id).is_some())
        {
            let formula =
                Formula::In(id, [0, factor.levels.len() as LevelId].into_iter().collect());
            model.constraints.push(NamedFormula { name: String::new(), formula });
        }
        let mut shapes = Vec::new();
        for row in Exhaustive::new(&model).into_iter().flatten().take(MOST_SHAPES) {
            let children =
                layout.sites.active(&row).filter(|&site| self.branches()[site]).collect_vec();
            self.share_nodes(self.filled(row, None, None), &children, nodes, &mut shapes);
        }
        self.known_shapes.borrow_mut().insert(nodes, shapes.clone());
        shapes
    }

    fn share_nodes(
        &self,
        case: Case,
        children: &[usize],
        nodes: usize,
        shapes: &mut Vec<Rc<Case>>,
    ) {
        let Some((&site, rest)) = children.split_first() else {
            return shapes.extend((nodes == 0).then(|| Rc::new(case)));
        };
        let domain = self.layout().sites[site].domain().expect("a child is a datum");
        for own in if rest.is_empty() { nodes } else { 0 }..=nodes {
            for datum in domain.shapes(own) {
                if shapes.len() < MOST_SHAPES {
                    let mut case = case.clone();
                    set_datum(self.layout(), &mut case, site, datum);
                    self.share_nodes(case, rest, nodes - own, shapes);
                }
            }
        }
    }

    /// `Add(Lit(_), Neg(Lit(_)))`
    pub(in crate::space) fn shape_of(&self, case: &Case) -> String {
        let layout = self.layout();
        let word = |(id, factor): (usize, &Factor)| {
            let level = factor.level(case.row[id])?;
            let datum = self.data_of(id).and_then(|(site, _)| layout.sites.datum(case, site));
            Some(
                datum
                    .map_or_else(|| level.label.clone(), |(domain, datum)| domain.shape_of(&datum)),
            )
        };
        let words = layout.model.factors.iter().enumerate().filter_map(word).collect_vec();
        let is_variant = layout.model.factors.first().is_some_and(|first| first.name == "value");
        match words.split_first() {
            Some((first, [])) if is_variant => first.clone(),
            Some((first, rest)) if is_variant => format!("{first}({})", rest.join(", ")),
            _ => format!("({})", words.join(", ")),
        }
    }
}
