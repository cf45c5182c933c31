//! "a before b" rules, with all that follows from them.

use bitvec::vec::BitVec;
use itertools::Itertools;

/// Items by their numbers, in the order that they come.
pub(super) type Order = Vec<usize>;

/// A partial order, with its items renumbered so that `0, 1, 2, ..` keeps every rule.
#[derive(Debug)]
pub(super) struct Precedence {
    /// For each item, the items that must come before it. Empty if there are none.
    earlier: Vec<BitVec>,
}

impl Precedence {
    pub(super) fn none(items: usize) -> Self {
        Self { earlier: vec![BitVec::new(); items] }
    }

    /// Also gives the old number of each item: the declared order, in which an item that a rule
    /// needs sooner has moved forward. The error is a cycle, in old numbers.
    pub(super) fn new(items: usize, rules: &[(usize, usize)]) -> Result<(Self, Order), Order> {
        let mut needs = vec![Vec::new(); items];
        for (first, then) in rules.iter().copied().sorted_unstable() {
            needs[then].push(first);
        }
        let declared = sorted_by_need(&needs)?;
        let renumbered = positions(&declared);
        let mut precedence = Self::none(items);
        for (item, &old) in declared.iter().enumerate().filter(|&(_, &old)| !needs[old].is_empty())
        {
            let mut earlier = BitVec::repeat(false, item);
            for need in needs[old].iter().map(|&need| renumbered[need]) {
                earlier |= &precedence.earlier[need];
                earlier.set(need, true);
            }
            precedence.earlier[item] = earlier;
        }
        Ok((precedence, declared))
    }

    pub(super) fn items(&self) -> usize {
        self.earlier.len()
    }

    /// How many items must wait for another.
    pub(super) fn ruled_items(&self) -> usize {
        self.earlier.iter().filter(|earlier| !earlier.is_empty()).count()
    }

    pub(super) fn is_free(&self) -> bool {
        self.ruled_items() == 0
    }

    /// Whether `first` comes before `then` in every valid order.
    pub(super) fn requires(&self, first: usize, then: usize) -> bool {
        // Raw words, because bitvec's indexing is slow in an unoptimised build.
        const BITS: usize = usize::BITS as usize;
        first < then
            && (self.earlier[then].as_raw_slice().get(first / BITS))
                .is_some_and(|word| word >> (first % BITS) & 1 == 1)
    }

    /// What must come before `item`, in an order that is itself valid.
    pub(super) fn earlier(&self, item: usize) -> impl Iterator<Item = usize> {
        self.earlier[item].iter_ones()
    }

    /// `sequence` without repeats, and with whatever an item needs put in just before it.
    pub(super) fn completed(&self, sequence: impl IntoIterator<Item = usize>) -> Order {
        sequence.into_iter().flat_map(|item| self.earlier(item).chain([item])).unique().collect()
    }

    /// How many items at the start have a fixed place, and the rules among those that follow, up
    /// to the items at the end that have one.
    pub(super) fn movable(&self) -> (usize, Self) {
        let all = self.items();
        let is_fixed = |&item: &usize| {
            (0..all).all(|other| other == item || self.requires(other.min(item), other.max(item)))
        };
        let start = (0..all).take_while(is_fixed).count();
        let end = all - (start..all).rev().take_while(is_fixed).count();
        let inner = |earlier: &BitVec| match earlier.get(start..) {
            Some(rest) if rest.any() => rest.iter().by_vals().collect(),
            _ => BitVec::new(),
        };
        (start, Self { earlier: self.earlier[start..end].iter().map(inner).collect() })
    }
}

/// Where each item stands in `order`.
pub(super) fn positions(order: &[usize]) -> Vec<usize> {
    let mut positions = vec![0; order.len()];
    for (position, &item) in order.iter().enumerate() {
        positions[item] = position;
    }
    positions
}

/// A depth-first topological sort, on a stack of its own since a chain of rules may be long.
fn sorted_by_need(needs: &[Vec<usize>]) -> Result<Order, Order> {
    let (mut order, mut is_placed) = (Vec::new(), vec![false; needs.len()]);
    let mut is_entered = is_placed.clone();
    for root in 0..needs.len() {
        let mut path = vec![(root, needs[root].iter())];
        while let Some((item, rest)) = path.last_mut().filter(|(item, _)| !is_placed[*item]) {
            is_entered[*item] = true;
            match rest.find(|&&need| !is_placed[need]) {
                Some(&need) if is_entered[need] => {
                    let back = path.iter().rev().map(|(item, _)| *item);
                    let cycle = back.take_while_inclusive(|&item| item != need);
                    return Err([need].into_iter().chain(cycle).collect());
                }
                Some(&need) => path.push((need, needs[need].iter())),
                None => {
                    is_placed[*item] = true;
                    order.push(*item);
                    path.pop();
                }
            }
        }
    }
    Ok(order)
}
