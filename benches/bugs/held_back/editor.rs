//! A line editor with a bounded history, against a list of snapshots.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;

use self::{Bug::*, Op::*};
use crate::arguments::index_at;
use crate::property::{Properties, Trigger::*, property_of};

#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Bug {
    #[default]
    Off,
    FullHistoryDropsNewest,
    EmptyEditIsNotRecorded,
    RepeatedTextIsNotRecorded,
    CutOfNothingTakesTheRest,
    LongestCutWraps,
    UndoneCutGoesToTheEnd,
}

const HISTORY: usize = 16;

#[derive(Debug, Clone)]
enum Op {
    Insert(Index, String),
    Cut(Index, u32),
    Undo,
}

fn op() -> impl Strategy<Value = Op> {
    prop_oneof![
        4 => (any::<Index>(), "[a-z ]{0,12}").prop_map(|(at, text)| Insert(at, text)),
        2 => (any::<Index>(), any::<u32>()).prop_map(|(at, most)| Cut(at, most)),
        2 => Just(Undo),
    ]
}

#[derive(Default)]
struct Editor {
    bug: Bug,
    line: String,
    /// For each edit: its place, the text put in, and the text taken out.
    history: Vec<(usize, String, String)>,
}

impl Editor {
    fn replace(&mut self, at: usize, end: usize, text: &str) {
        let edit = (at, text.to_owned(), self.line[at..end].to_owned());
        self.line.replace_range(at..end, text);
        let is_repeat = !text.is_empty() && self.history.last().is_some_and(|last| last.1 == text);
        match self.bug {
            RepeatedTextIsNotRecorded if is_repeat => {}
            EmptyEditIsNotRecorded if at == end && text.is_empty() => {}
            _ => self.history.push(edit),
        }
        if self.history.len() > HISTORY {
            self.history.remove(if self.bug == FullHistoryDropsNewest { HISTORY } else { 0 });
        }
    }

    fn cut(&mut self, at: usize, most: u32) {
        let end = match self.bug {
            CutOfNothingTakesTheRest if most == 0 => u32::MAX,
            LongestCutWraps => most.wrapping_add(at as u32),
            _ => most.saturating_add(at as u32),
        };
        self.replace(at, self.line.len().min(end as usize), "");
    }

    fn undo(&mut self) {
        if let Some((at, put, taken)) = self.history.pop() {
            let is_short_cut = !taken.is_empty() && at < self.line.len();
            let at = if self.bug == UndoneCutGoesToTheEnd && is_short_cut {
                self.line.len()
            } else {
                at
            };
            self.line.replace_range(at..at + put.len(), &taken);
        }
    }
}

fn agrees_with_snapshots(bug: Bug, (ops,): (Vec<Op>,)) {
    let (mut editor, mut lines) = (Editor { bug, ..Editor::default() }, vec![String::new()]);
    for op in ops {
        let line = lines[lines.len() - 1].clone();
        let split = |at: Index| line.split_at(at.index(line.len() + 1));
        match op {
            Insert(at, text) => {
                let (left, right) = split(at);
                editor.replace(left.len(), left.len(), &text);
                lines.push([left, &text, right].concat());
            }
            Cut(at, most) => {
                let (left, right) = split(at);
                editor.cut(left.len(), most);
                lines.push([left, right.get(most as usize..).unwrap_or_default()].concat());
            }
            Undo => {
                editor.undo();
                lines.truncate(1.max(lines.len() - 1));
            }
        }
        lines.drain(..lines.len().saturating_sub(HISTORY + 1));
        assert_eq!(Some(&editor.line), lines.last());
    }
}

pub(super) fn all() -> Properties {
    let at = index_at(1, 3);
    let (put, cut) = (|text: &str| Insert(at, text.into()), |most| Cut(at, most));
    vec![property_of(
        (|| vec(op(), 1..30),),
        agrees_with_snapshots,
        [
            (
                FullHistoryDropsNewest,
                Chance,
                ([vec![put("ab"); HISTORY], vec![put("c"), Undo]].concat(),),
            ),
            (EmptyEditIsNotRecorded, Common, (vec![put("ab"), put(""), Undo],)),
            (RepeatedTextIsNotRecorded, Related, (vec![put("ab"), put("ab"), Undo],)),
            (CutOfNothingTakesTheRest, Options, (vec![put("ab"), cut(0)],)),
            (LongestCutWraps, Options, (vec![put("ab"), cut(u32::MAX)],)),
            (UndoneCutGoesToTheEnd, Twofold, (vec![put("abcde"), cut(1), Undo],)),
        ],
    )]
}
