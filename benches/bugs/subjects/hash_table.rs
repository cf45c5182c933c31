//! A hash table with linear probing, against a `BTreeMap`.

use std::collections::BTreeMap;

use covary::Cover;
use proptest_derive::Arbitrary;

use self::{Bug::*, Op::*};
use super::Properties;
use crate::property::{Trigger::*, property};

#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Bug {
    #[default]
    Off,
    ClearKeepsLength,
    OverwriteCountsTwice,
    RemoveLeavesNoTombstone,
    ZeroKeyMeansVacant,
    GreatestKeyMeansTombstone,
    ProbeComparesOnlyHashByte,
    GrowthSkipsLastSlot,
}

#[derive(Debug, Clone, Cover, Arbitrary)]
enum Op {
    Put(u64, u16),
    Remove(u64),
    Get(u64),
    Clear,
}

#[derive(Clone, Copy, PartialEq)]
enum Slot {
    Vacant,
    Tombstone,
    Full(u64, u16),
}

struct Table {
    bug: Bug,
    slots: Vec<Slot>,
    len: usize,
}

fn hash(key: u64) -> usize {
    (key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 40) as usize
}

impl Table {
    fn new(bug: Bug, slots: usize) -> Self {
        Self { bug, slots: vec![Slot::Vacant; slots], len: 0 }
    }

    /// The slot that holds `key`, or the vacant one where it belongs.
    fn probe(&self, key: u64) -> usize {
        let ends_search = |&at: &usize| match self.slots[at] {
            Slot::Vacant => true,
            Slot::Tombstone => false,
            Slot::Full(held, _) if self.bug == ProbeComparesOnlyHashByte => {
                hash(held) as u8 == hash(key) as u8
            }
            Slot::Full(held, _) => held == key,
        };
        (hash(key)..).map(|at| at % self.slots.len()).find(ends_search).expect("a vacant slot")
    }

    fn get(&self, key: u64) -> Option<u16> {
        let Slot::Full(_, value) = self.slots[self.probe(key)] else { return None };
        Some(value)
    }

    fn put(&mut self, key: u64, value: u16) {
        if self.slots.iter().filter(|&&slot| slot == Slot::Vacant).count() <= self.slots.len() / 4 {
            self.grow();
        }
        let at = self.probe(key);
        self.len += usize::from(self.slots[at] == Slot::Vacant || self.bug == OverwriteCountsTwice);
        self.slots[at] = match (self.bug, key) {
            (ZeroKeyMeansVacant, 0) => Slot::Vacant,
            (GreatestKeyMeansTombstone, u64::MAX) => Slot::Tombstone,
            _ => Slot::Full(key, value),
        };
    }

    fn grow(&mut self) {
        let old = std::mem::replace(self, Self::new(self.bug, 2 * self.slots.len())).slots;
        for slot in &old[..old.len() - usize::from(self.bug == GrowthSkipsLastSlot)] {
            if let Slot::Full(key, value) = *slot {
                self.put(key, value);
            }
        }
    }

    fn remove(&mut self, key: u64) -> Option<u16> {
        let (at, value) = (self.probe(key), self.get(key)?);
        self.slots[at] =
            if self.bug == RemoveLeavesNoTombstone { Slot::Vacant } else { Slot::Tombstone };
        self.len -= 1;
        Some(value)
    }

    fn clear(&mut self) {
        self.slots.fill(Slot::Vacant);
        if self.bug != ClearKeepsLength {
            self.len = 0;
        }
    }
}

fn agrees_with_a_map(bug: Bug, ops: Vec<Op>) {
    let (mut table, mut model) = (Table::new(bug, 8), BTreeMap::new());
    for op in ops {
        match op {
            Put(key, value) => {
                table.put(key, value);
                model.insert(key, value);
            }
            Remove(key) => assert_eq!(table.remove(key), model.remove(&key)),
            Get(key) => assert_eq!(table.get(key), model.get(&key).copied()),
            Clear => {
                table.clear();
                model.clear();
            }
        }
        assert_eq!(table.len, model.len());
    }
    assert!(model.into_iter().all(|(key, value)| table.get(key) == Some(value)));
}

pub(super) fn all() -> Properties {
    let twin = (2..).find(|&key| hash(key) as u8 == hash(1) as u8).expect("a collision");
    let of_last_slot = (1..).filter(|&key| hash(key) % 8 == 7);
    vec![property(
        agrees_with_a_map,
        [
            (ClearKeepsLength, Common, vec![Put(1, 0), Clear]),
            (OverwriteCountsTwice, Related, vec![Put(1, 0), Put(1, 0)]),
            (RemoveLeavesNoTombstone, Related, vec![Put(1, 0), Put(twin, 0), Remove(1)]),
            (ZeroKeyMeansVacant, Boundary, vec![Put(0, 0)]),
            (GreatestKeyMeansTombstone, Boundary, vec![Put(u64::MAX, 0)]),
            (ProbeComparesOnlyHashByte, Chance, vec![Put(1, 0), Get(twin)]),
            (GrowthSkipsLastSlot, Size, of_last_slot.take(7).map(|key| Put(key, 0)).collect()),
        ],
    )]
}
