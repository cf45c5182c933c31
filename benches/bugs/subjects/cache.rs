//! A cache that evicts the least recently used key, against a list in order of use.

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
    ZeroCapacityHoldsOne,
    EvictsNewest,
    GetDoesNotRefresh,
    OverwriteEvicts,
}

#[derive(Debug, Clone, Cover, Arbitrary)]
enum Op {
    Put(String, u32),
    Get(String),
}

struct Cache {
    bug: Bug,
    capacity: usize,
    clock: u64,
    /// Each value, and when it was last used.
    entries: BTreeMap<String, (u32, u64)>,
}

impl Cache {
    fn get(&mut self, key: &str) -> Option<u32> {
        self.clock += 1;
        let (value, used) = self.entries.get_mut(key)?;
        if self.bug != GetDoesNotRefresh {
            *used = self.clock;
        }
        Some(*value)
    }

    fn put(&mut self, key: String, value: u32) {
        if self.capacity == 0 && self.bug != ZeroCapacityHoldsOne {
            return;
        }
        let needs_room = !self.entries.contains_key(&key) || self.bug == OverwriteEvicts;
        if needs_room && self.entries.len() >= self.capacity {
            let times = self.entries.values().map(|&(_, used)| used);
            let victim = if self.bug == EvictsNewest { times.max() } else { times.min() };
            self.entries.retain(|_, &mut (_, used)| Some(used) != victim);
        }
        self.clock += 1;
        self.entries.insert(key, (value, self.clock));
    }
}

fn agrees_with_a_list(bug: Bug, (ops, capacity): (Vec<Op>, usize)) {
    let mut cache = Cache { bug, capacity, clock: 0, entries: BTreeMap::new() };
    let mut model: Vec<(String, u32)> = Vec::new();
    for op in ops {
        let (Put(key, _) | Get(key)) = &op;
        let held = model.iter().position(|(held, _)| held == key).map(|at| model.remove(at).1);
        let newest = match op {
            Put(_, value) => {
                cache.put(key.clone(), value);
                Some(value)
            }
            Get(_) => {
                assert_eq!(cache.get(key), held);
                held
            }
        };
        model.splice(..0, newest.map(|value| (key.clone(), value)));
        model.truncate(capacity);
        assert_eq!(cache.entries.len(), model.len());
    }
    assert!(model.into_iter().all(|(key, value)| cache.get(&key) == Some(value)));
}

pub(super) fn all() -> Properties {
    let put = |key: &str| Put(key.into(), 0);
    vec![property(
        agrees_with_a_list,
        [
            (ZeroCapacityHoldsOne, Boundary, (vec![put("a")], 0)),
            (EvictsNewest, Boundary, (vec![put("a"), put("b"), put("c")], 2)),
            (GetDoesNotRefresh, Related, (vec![put("a"), put("b"), Get("a".into()), put("c")], 2)),
            (OverwriteEvicts, Related, (vec![put("a"), put("b"), put("b")], 2)),
        ],
    )]
}
