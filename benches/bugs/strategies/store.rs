//! A key-value store with a write buffer, against a `BTreeMap`.

use std::collections::BTreeMap;

use proptest::collection::vec;
use proptest::prelude::*;

use self::{Bug::*, Op::*};
use crate::property::{Properties, Trigger::*, property_of};

#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Bug {
    #[default]
    Off,
    FullBufferDropsWrite,
    DeleteLeavesNoTombstone,
    FlushKeepsOlderValue,
    EmptyValueIsTombstone,
    CountOmitsLastKey,
    CountToGreatestKeyWraps,
    CountIgnoresTombstones,
}

const BUFFERED: usize = 14;
const LONGEST_VALUE: usize = 32;

#[derive(Debug, Clone)]
pub(crate) enum Op {
    Put(u16, Vec<u8>),
    Delete(u16),
    Count(u16, u16),
    Flush,
}

pub(crate) fn ops() -> impl Strategy<Value = Vec<Op>> {
    let op = prop_oneof![
        5 => (any::<u16>(), vec(any::<u8>(), 0..=LONGEST_VALUE)).prop_map(|(k, v)| Put(k, v)),
        2 => any::<u16>().prop_map(Delete),
        2 => any::<(u16, u16)>().prop_map(|(a, b)| Count(a.min(b), a.max(b))),
        1 => Just(Flush),
    ];
    vec(op, 0..25)
}

#[derive(Default)]
struct Store {
    bug: Bug,
    /// `None` is a tombstone.
    buffer: BTreeMap<u16, Option<Vec<u8>>>,
    disk: BTreeMap<u16, Vec<u8>>,
}

impl Store {
    fn write(&mut self, key: u16, value: Option<Vec<u8>>) {
        if self.buffer.len() == BUFFERED {
            self.flush();
            if self.bug == FullBufferDropsWrite {
                return;
            }
        }
        match value {
            None if self.bug == DeleteLeavesNoTombstone => self.buffer.remove(&key),
            _ => self.buffer.insert(key, value),
        };
    }

    fn flush(&mut self) {
        for (key, value) in std::mem::take(&mut self.buffer) {
            match value {
                Some(_) if self.bug == FlushKeepsOlderValue && self.disk.contains_key(&key) => None,
                Some(value) if self.bug != EmptyValueIsTombstone || !value.is_empty() => {
                    self.disk.insert(key, value)
                }
                _ => self.disk.remove(&key),
            };
        }
    }

    /// Of the keys in `first..=last`.
    fn count(&self, first: u16, last: u16) -> usize {
        let is_in = |key: u16| match self.bug {
            CountOmitsLastKey => (first..last).contains(&key),
            CountToGreatestKeyWraps => (first..last.wrapping_add(1)).contains(&key),
            _ => (first..=last).contains(&key),
        };
        let newer = self.buffer.iter().filter_map(|(key, value)| value.as_ref().map(|_| key));
        let older = self.disk.keys().filter(|key| match self.buffer.get(key) {
            Some(None) => self.bug == CountIgnoresTombstones,
            entry => entry.is_none(),
        });
        newer.chain(older).filter(|&&key| is_in(key)).count()
    }
}

fn agrees_with_a_map(bug: Bug, (ops,): (Vec<Op>,)) {
    let (mut store, mut model) = (Store { bug, ..Store::default() }, BTreeMap::new());
    for op in ops {
        match op {
            Put(key, value) => {
                store.write(key, Some(value.clone()));
                model.insert(key, value);
            }
            Delete(key) => {
                store.write(key, None);
                model.remove(&key);
            }
            Count(first, last) => {
                assert_eq!(store.count(first, last), model.range(first..=last).count())
            }
            Flush => store.flush(),
        }
    }
    store.flush();
    assert_eq!(store.disk, model);
}

pub(super) fn all() -> Properties {
    let put = |key| Put(key, vec![1]);
    vec![property_of(
        (ops,),
        agrees_with_a_map,
        [
            (FullBufferDropsWrite, Chance, ((0..15).map(put).collect(),)),
            (DeleteLeavesNoTombstone, Related, (vec![put(1), Flush, Delete(1)],)),
            (FlushKeepsOlderValue, Related, (vec![put(1), Flush, Put(1, vec![2])],)),
            (EmptyValueIsTombstone, Size, (vec![Put(1, vec![])],)),
            (CountOmitsLastKey, Related, (vec![put(5), Count(1, 5)],)),
            (CountToGreatestKeyWraps, Options, (vec![put(5), Count(1, u16::MAX)],)),
            (CountIgnoresTombstones, Twofold, (vec![put(5), Flush, Delete(5), Count(1, 9)],)),
        ],
    )]
}
