//! A bounded ring buffer, against a `VecDeque`.

use std::collections::VecDeque;

use covary::Cover;
use proptest_derive::Arbitrary;

use self::{Bug::*, Op::*};
use super::Properties;
use crate::property::{Trigger::*, property};

#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Bug {
    #[default]
    Off,
    MaskInPlaceOfRemainder,
    PopOfEmptyMovesOn,
    FullRingOverwrites,
    PeekAtLengthSucceeds,
    PeekIgnoresHead,
}

#[derive(Debug, Clone, Cover, Arbitrary)]
enum Op {
    Push(i32),
    Pop,
    Peek(usize),
}

struct Ring {
    bug: Bug,
    slots: Vec<i32>,
    head: usize,
    len: usize,
}

impl Ring {
    fn slot(&self, offset: usize) -> usize {
        match self.bug {
            MaskInPlaceOfRemainder => (self.head + offset) & (self.slots.len() - 1),
            _ => (self.head + offset) % self.slots.len(),
        }
    }

    /// Whether there was room.
    fn push(&mut self, item: i32) -> bool {
        let has_room = self.len < self.slots.len() + usize::from(self.bug == FullRingOverwrites);
        if has_room {
            let at = self.slot(self.len);
            self.slots[at] = item;
            self.len += 1;
        }
        has_room
    }

    fn pop(&mut self) -> Option<i32> {
        let item = self.peek(0);
        if item.is_some() || self.bug == PopOfEmptyMovesOn {
            (self.head, self.len) = (self.slot(1), self.len.wrapping_sub(1));
        }
        item
    }

    fn peek(&self, index: usize) -> Option<i32> {
        let is_held = match self.bug {
            PeekAtLengthSucceeds => self.len > 0 && index <= self.len,
            _ => index < self.len,
        };
        let ignores_head = self.bug == PeekIgnoresHead && index > 0;
        is_held.then(|| self.slots[if ignores_head { index } else { self.slot(index) }])
    }
}

fn agrees_with_a_deque(bug: Bug, (ops, capacity): (Vec<Op>, u8)) {
    let mut ring = Ring { bug, slots: vec![0; capacity.into()], head: 0, len: 0 };
    let mut model = VecDeque::new();
    for op in ops {
        match op {
            Push(item) => {
                let has_room = model.len() < capacity.into();
                assert_eq!(ring.push(item), has_room);
                model.extend(has_room.then_some(item));
            }
            Pop => assert_eq!(ring.pop(), model.pop_front()),
            Peek(index) => assert_eq!(ring.peek(index), model.get(index).copied()),
        }
        assert_eq!(ring.len, model.len());
    }
}

pub(super) fn all() -> Properties {
    vec![property(
        agrees_with_a_deque,
        [
            (MaskInPlaceOfRemainder, Common, (vec![Push(1), Push(2), Pop], 3)),
            (PopOfEmptyMovesOn, Common, (vec![Pop], 1)),
            (FullRingOverwrites, Boundary, (vec![Push(1), Push(2)], 1)),
            (PeekAtLengthSucceeds, Related, (vec![Push(1), Peek(1)], 2)),
            (PeekIgnoresHead, Related, (vec![Push(1), Push(2), Push(3), Pop, Peek(1)], 4)),
        ],
    )]
}
