//! A search tree against a `BTreeMap`, both drawn whole and built by inserts.

use std::cmp::Ordering::{Equal, Greater, Less};
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use covary::Cover;
use proptest::prelude::*;

use self::{Bug::*, Tree::*};
use super::Properties;
use crate::property::{Trigger::*, property};

#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Bug {
    #[default]
    Off,
    OrderChecksOnlyChildren,
    OrderAllowsEqualKeys,
    OrderHasSentinelBounds,
    InsertLosesSibling,
    InsertKeepsOldValue,
    InsertComparesBySubtraction,
    RemoveDropsOnlyChild,
    UnionPrefersSecond,
    SuccessorKeepsOldValue,
    SuccessorLosesChild,
    FloorSkipsEqualKey,
    FloorTakesZeroForNone,
    RangeEndWraps,
    RangeOmitsStart,
    WalkStackHolds16,
}

#[derive(Debug, Clone, Cover)]
pub(crate) enum Tree {
    Leaf,
    Node(Box<Tree>, i32, u8, Box<Tree>),
}

impl Arbitrary for Tree {
    type Parameters = ();
    type Strategy = BoxedStrategy<Self>;

    fn arbitrary_with((): ()) -> Self::Strategy {
        let nodes = |tree: BoxedStrategy<Self>| {
            (tree.clone(), any::<Entry>(), tree).prop_map(|(l, entry, r)| node(l, entry, r))
        };
        Just(Leaf).prop_recursive(4, 16, 2, nodes).boxed()
    }
}

type Entry = (i32, u8);
type Model = BTreeMap<i32, u8>;

fn node(left: Tree, (key, value): Entry, right: Tree) -> Tree {
    Node(Box::new(left), key, value, Box::new(right))
}

impl Tree {
    fn of(entries: &[Entry]) -> Self {
        entries.iter().fold(Leaf, |tree, &entry| tree.insert(Off, entry))
    }

    fn is_ordered(&self, bug: Bug) -> bool {
        let margin = i64::from(bug != OrderHasSentinelBounds);
        self.is_between(bug, i64::from(i32::MIN) - margin, i64::from(i32::MAX) + margin)
    }

    fn is_between(&self, bug: Bug, low: i64, high: i64) -> bool {
        let Node(left, key, _, right) = self else { return true };
        let key = i64::from(*key);
        let fits = (low < key || bug == OrderAllowsEqualKeys && low == key) && key < high;
        let (low, high) =
            if bug == OrderChecksOnlyChildren { (i64::MIN, i64::MAX) } else { (low, high) };
        fits && left.is_between(bug, low, key) && right.is_between(bug, key, high)
    }

    fn insert(self, bug: Bug, new: Entry) -> Self {
        let Node(left, key, value, right) = self else { return node(Leaf, new, Leaf) };
        let order = match bug {
            InsertComparesBySubtraction => new.0.wrapping_sub(key).cmp(&0),
            _ => new.0.cmp(&key),
        };
        match order {
            Less if bug == InsertLosesSibling => node(left.insert(bug, new), (key, value), Leaf),
            Less => node(left.insert(bug, new), (key, value), *right),
            Greater => node(*left, (key, value), right.insert(bug, new)),
            Equal if bug == InsertKeepsOldValue => Node(left, key, value, right),
            Equal => node(*left, new, *right),
        }
    }

    fn remove(self, bug: Bug, target: i32) -> Self {
        let Node(left, key, value, right) = self else { return Leaf };
        match target.cmp(&key) {
            Less => node(left.remove(bug, target), (key, value), *right),
            Greater => node(*left, (key, value), right.remove(bug, target)),
            Equal => match right.pop_least(bug) {
                None if bug == RemoveDropsOnlyChild => Leaf,
                None => *left,
                Some(((key, _), rest)) if bug == SuccessorKeepsOldValue => {
                    node(*left, (key, value), rest)
                }
                Some((successor, rest)) => node(*left, successor, rest),
            },
        }
    }

    fn pop_least(self, bug: Bug) -> Option<(Entry, Self)> {
        let Node(left, key, value, right) = self else { return None };
        Some(match left.pop_least(bug) {
            Some((least, rest)) => (least, node(rest, (key, value), *right)),
            None if bug == SuccessorLosesChild => ((key, value), Leaf),
            None => ((key, value), *right),
        })
    }

    /// Where both have a key, the value is from `self`.
    fn union(self, bug: Bug, other: Self) -> Self {
        let (base, added) = if bug == UnionPrefersSecond { (self, other) } else { (other, self) };
        added.walk(bug).into_iter().fold(base, |tree, entry| tree.insert(bug, entry))
    }

    /// The greatest key that is at most `target`.
    fn floor(&self, bug: Bug, target: i32) -> Option<i32> {
        let Node(left, key, _, right) = self else { return None };
        if *key > target || bug == FloorSkipsEqualKey && *key == target {
            return left.floor(bug, target);
        }
        let closer = right.floor(bug, target);
        closer.filter(|&closer| bug != FloorTakesZeroForNone || closer != 0).or(Some(*key))
    }

    fn count_in(&self, bug: Bug, start: i32, end: i32) -> usize {
        let Node(left, key, _, right) = self else { return 0 };
        let is_late = if bug == RangeEndWraps { *key >= end.wrapping_add(1) } else { *key > end };
        if is_late {
            left.count_in(bug, start, end)
        } else if *key < start || bug == RangeOmitsStart && *key == start {
            right.count_in(bug, start, end)
        } else {
            left.count_in(bug, start, end) + 1 + right.count_in(bug, start, end)
        }
    }

    fn walk(&self, bug: Bug) -> Vec<Entry> {
        let (mut entries, mut stack, mut at) = (Vec::new(), Vec::new(), self);
        loop {
            while let Node(left, key, value, right) = at {
                if bug != WalkStackHolds16 || stack.len() < 16 {
                    stack.push(((*key, *value), right));
                }
                at = left;
            }
            let Some((entry, right)) = stack.pop() else { return entries };
            entries.push(entry);
            at = right;
        }
    }

    /// `None` if the keys are out of order.
    fn model(&self) -> Option<Model> {
        let entries = self.walk(Off);
        entries.is_sorted_by(|a, b| a.0 < b.0).then(|| Model::from_iter(entries))
    }
}

fn knows_its_order(bug: Bug, tree: Tree) {
    assert_eq!(tree.is_ordered(bug), tree.model().is_some());
}

fn inserts(bug: Bug, (tree, key, value): (Tree, i32, u8)) {
    let Some(mut model) = tree.model() else { return };
    model.insert(key, value);
    assert_eq!(tree.insert(bug, (key, value)).model(), Some(model));
}

fn removes(bug: Bug, (tree, key): (Tree, i32)) {
    let Some(mut model) = tree.model() else { return };
    model.remove(&key);
    assert_eq!(tree.remove(bug, key).model(), Some(model));
}

fn unites(bug: Bug, (first, second): (Tree, Tree)) {
    let (Some(preferred), Some(mut model)) = (first.model(), second.model()) else { return };
    model.extend(preferred);
    assert_eq!(first.union(bug, second).model(), Some(model));
}

fn removes_after_inserts(bug: Bug, (entries, key): (Vec<Entry>, i32)) {
    removes(bug, (Tree::of(&entries), key));
}

fn finds_the_floor(bug: Bug, (entries, target): (Vec<Entry>, i32)) {
    let floor = entries.iter().map(|entry| entry.0).filter(|&key| key <= target).max();
    assert_eq!(Tree::of(&entries).floor(bug, target), floor);
}

fn counts_a_range(bug: Bug, (entries, range): (Vec<Entry>, RangeInclusive<i32>)) {
    let count = Tree::of(&entries).count_in(bug, *range.start(), *range.end());
    assert_eq!(count, Model::from_iter(entries).keys().filter(|key| range.contains(key)).count());
}

fn walks_in_order(bug: Bug, entries: Vec<Entry>) {
    assert_eq!(Tree::of(&entries).walk(bug), Vec::from_iter(Model::from_iter(entries)));
}

pub(super) fn all() -> Properties {
    let keys = |keys: &[i32]| keys.iter().copied().zip(0..).collect::<Vec<Entry>>();
    let tree = |of: &[i32]| Tree::of(&keys(of));
    vec![
        property(
            knows_its_order,
            [
                (OrderChecksOnlyChildren, Related, node(tree(&[1, 3]), (2, 0), Leaf)),
                (OrderAllowsEqualKeys, Related, node(Leaf, (1, 0), tree(&[1]))),
                (OrderHasSentinelBounds, Boundary, tree(&[i32::MAX])),
            ],
        ),
        property(
            inserts,
            [
                (InsertLosesSibling, Common, (tree(&[2, 3]), 1, 0)),
                (InsertKeepsOldValue, Related, (tree(&[1]), 1, 9)),
                (InsertComparesBySubtraction, Boundary, (tree(&[1]), i32::MIN, 0)),
            ],
        ),
        property(removes, [(RemoveDropsOnlyChild, Related, (tree(&[2, 1]), 2))]),
        property(unites, [(UnionPrefersSecond, Related, (tree(&[1]), tree(&[2, 1])))]),
        property(
            removes_after_inserts,
            [
                (SuccessorKeepsOldValue, Related, (keys(&[1, 2]), 1)),
                (SuccessorLosesChild, Related, (keys(&[1, 2, 3]), 1)),
            ],
        ),
        property(
            finds_the_floor,
            [
                (FloorSkipsEqualKey, Related, (keys(&[1]), 1)),
                (FloorTakesZeroForNone, Boundary, (keys(&[-1, 0]), 1)),
            ],
        ),
        property(
            counts_a_range,
            [
                (RangeEndWraps, Boundary, (keys(&[1]), 0..=i32::MAX)),
                (RangeOmitsStart, Related, (keys(&[1]), 1..=2)),
            ],
        ),
        property(walks_in_order, [(WalkStackHolds16, Size, (0..17).map(|n| (-n, 0)).collect())]),
    ]
}
