//! A byte buffer with a read position, against a pair of lists: the bytes read, and the rest.

use covary::Cover;
use proptest_derive::Arbitrary;

use self::{Bug::*, Op::*};
use super::Properties;
use crate::property::{Trigger::*, property};

#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Bug {
    #[default]
    Off,
    CompactKeepsPosition,
    ReadEndWraps,
    ReadOfZeroTakesAll,
    SeekToEndRefused,
}

#[derive(Debug, Clone, Cover, Arbitrary)]
enum Op {
    Append(Vec<u8>),
    Read(usize),
    Seek(usize),
    Compact,
}

#[derive(Default)]
struct Cursor {
    bug: Bug,
    bytes: Vec<u8>,
    position: usize,
}

impl Cursor {
    fn read(&mut self, most: usize) -> &[u8] {
        let start = self.position;
        let end = match self.bug {
            ReadEndWraps => start.wrapping_add(most),
            ReadOfZeroTakesAll if most == 0 => usize::MAX,
            _ => start.saturating_add(most),
        };
        self.position = end.min(self.bytes.len());
        &self.bytes[start..self.position]
    }

    /// Whether the position exists.
    fn seek(&mut self, to: usize) -> bool {
        let exists = to < self.bytes.len() + usize::from(self.bug != SeekToEndRefused);
        if exists {
            self.position = to;
        }
        exists
    }

    /// Forgets the bytes before the position.
    fn compact(&mut self) {
        self.bytes.drain(..self.position);
        if self.bug != CompactKeepsPosition {
            self.position = 0;
        }
    }
}

fn agrees_with_two_lists(bug: Bug, ops: Vec<Op>) {
    let mut cursor = Cursor { bug, ..Cursor::default() };
    let (mut read, mut rest) = (Vec::new(), Vec::new());
    for op in ops {
        match op {
            Append(bytes) => {
                cursor.bytes.extend(&bytes);
                rest.extend(bytes);
            }
            Read(most) => {
                let taken = Vec::from_iter(rest.drain(..most.min(rest.len())));
                assert_eq!(cursor.read(most), taken);
                read.extend(taken);
            }
            Seek(to) => {
                let exists = to <= read.len() + rest.len();
                assert_eq!(cursor.seek(to), exists);
                if exists {
                    read.append(&mut rest);
                    rest = read.split_off(to);
                }
            }
            Compact => {
                cursor.compact();
                read.clear();
            }
        }
    }
    assert_eq!(cursor.bytes[cursor.position..], rest);
}

pub(super) fn all() -> Properties {
    vec![property(
        agrees_with_two_lists,
        [
            (CompactKeepsPosition, Common, vec![Append(vec![1]), Read(1), Compact]),
            (ReadEndWraps, Boundary, vec![Append(vec![1]), Read(1), Read(usize::MAX)]),
            (ReadOfZeroTakesAll, Boundary, vec![Append(vec![1]), Read(0)]),
            (SeekToEndRefused, Related, vec![Append(vec![1]), Seek(1)]),
        ],
    )]
}
