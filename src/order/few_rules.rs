//! Orders of many items, few of which a rule names. The formulas for free items are mended, since a
//! search takes `n^3` steps.

use covary_engine::Random;
use itertools::{Itertools, chain};

use super::precedence::{Order, Precedence};
use super::{neighbours, triples, verify};

/// The items that any rule names.
pub(super) struct RuledItems<'a> {
    precedence: &'a Precedence,
    /// For each such item, the length of the longest chain of rules that leads up to it.
    depths: Vec<Option<usize>>,
}

impl<'a> RuledItems<'a> {
    pub(super) fn new(precedence: &'a Precedence) -> Self {
        let mut depths = vec![None; precedence.items()];
        for item in 0..precedence.items() {
            depths[item] =
                precedence.earlier(item).map(|first| *depths[first].get_or_insert(0) + 1).max();
        }
        Self { precedence, depths }
    }

    pub(super) fn are_few(&self) -> bool {
        self.depths.iter().flatten().count() * 4 <= self.depths.len()
    }

    /// How many depths there are. No rule relates two items of the same one.
    pub(super) fn layers(&self) -> usize {
        self.depths.iter().flatten().max().map_or(0, |deepest| deepest + 1)
    }

    /// Orders that hold every valid triple.
    ///
    /// An order of the formula is mended once for each layer, which stays in place while the others
    /// go to either end. That keeps each triple with at most one ruled item. For the rest, `search`
    /// orders the ruled items and one more, which stands for all the free ones.
    pub(super) fn triples<E>(
        &self,
        search: impl FnOnce(&Precedence) -> Result<Vec<Order>, E>,
    ) -> Result<Vec<Order>, E> {
        let mended = |order: Order| {
            let around = |layer: usize| {
                let place = |&item: &usize| self.depths[item].unwrap_or(layer);
                order.iter().copied().sorted_by_key(place).collect_vec()
            };
            match verify::is_valid(self.precedence, &order) {
                true => vec![order],
                false => (0..self.layers()).map(around).collect(),
            }
        };
        let (ruled, free): (Order, Order) =
            (0..self.depths.len()).partition(|&item| self.depths[item].is_some());
        let is_rule =
            |&[first, then]: &[usize; 2]| self.precedence.requires(ruled[first], ruled[then]);
        let rules =
            (0..ruled.len()).array_combinations().filter(is_rule).map(<(_, _)>::from).collect_vec();
        // The numbers keep the rules already, so they do not change.
        let (among_ruled, _) =
            Precedence::new(ruled.len() + 1, &rules).expect("they have no cycle");
        let whole = |order: Order| {
            let items =
                order.iter().flat_map(|&at| ruled.get(at).map_or(&free[..], std::slice::from_ref));
            items.copied().collect()
        };
        let of_formula = triples::orders(self.depths.len()).into_iter().flat_map(mended);
        Ok(chain!(search(&among_ruled)?.into_iter().map(whole), of_formula).unique().collect())
    }

    /// Valid orders in which nearly every item directly follows each other.
    ///
    /// An order of the formula is cut between its ruled items, and the pieces are sorted. The cuts
    /// are random, since an item that lost many neighbours would need an order for each.
    pub(super) fn most_neighbours(&self, random: &mut Random) -> Vec<Order> {
        let mended = |order: Order| {
            let ruled = order.iter().positions(|&item| self.depths[item].is_some()).collect_vec();
            let cuts = ruled.iter().tuple_windows().map(|(a, b)| a + 1 + random.below(b - a));
            let pieces = chain!([0], cuts, [order.len()]).tuple_windows().zip(&ruled);
            let sorted = pieces.sorted_by_key(|&(_, &at)| self.depths[order[at]]);
            sorted.flat_map(|((start, end), _)| &order[start..end]).copied().collect()
        };
        neighbours::zigzag(self.depths.len()).into_iter().map(mended).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::order::generate::{WantedOrders, generate};
    use covary_engine::Request;

    #[test]
    fn the_mended_formulas_hold_all_that_the_rules_allow() {
        for seed in 0..40 {
            let mut random = Random::new(seed);
            let items = 6 + random.below(10);
            let mut rule = |_| {
                let first = random.below(items - 1);
                (first, first + 1 + random.below(items - first - 1))
            };
            let rules = (0..1 + seed % 4).map(&mut rule).collect_vec();
            let (precedence, _) = Precedence::new(items, &rules).unwrap();
            let ruled = RuledItems::new(&precedence);
            let triples = ruled
                .triples(|few| generate(WantedOrders::Covering(3), few, &Request::default()))
                .unwrap();
            let start = ruled.most_neighbours(&mut random);
            let adjacent = neighbours::greedy(&precedence, start, &mut random);
            assert!(chain!(&triples, &adjacent).all(|order| verify::is_valid(&precedence, order)));
            assert!(verify::holds_sequences(&precedence, &triples, 3), "seed {seed}");
            assert!(verify::holds_neighbours(&precedence, &adjacent), "seed {seed}");
        }
    }
}
