//! Draws the members of a record, of which later ones may depend on earlier.

use std::rc::Rc;

use covary_engine::lists::sorted_places;

use super::drawing::Drawing;
use super::judge::Checks;
use crate::panic;
use crate::space::choice::{Choice, Members, Refusal, Style};
use crate::space::generator::{Dependent, Form, Generator, Member};

/// Spaces that make each other end at this depth at the latest.
const DEEPEST: usize = 100;

impl Drawing<'_> {
    /// The same as [`members`](Self::members) for an open draft of independent members inside a list,
    /// where most of a case's time goes.
    pub(super) fn open_members(&mut self, members: &[Member]) -> Result<Choice, Refusal> {
        let (mut done, mut rest) = (Vec::with_capacity(members.len()), members);
        while let [member, later @ ..] = rest {
            done.push(self.complete(&member.generator, &Choice::OPEN)?);
            rest = later;
        }
        Ok(Choice::span(done))
    }

    pub(super) fn members(
        &mut self,
        members: &[Member],
        draft: &Choice,
    ) -> Result<Choice, Refusal> {
        let drafts = match draft {
            Choice::Span(drafts) => self.at_most(members.len(), drafts),
            Choice::Open(_) => &[],
            // The lone field of another variant.
            _ => std::slice::from_ref(draft),
        };
        let (order, shares, tree) =
            (self.order(members), self.shares(members, drafts), self.source.tree);
        let (mut done, mut turn) = (vec![Choice::Absent; members.len()], 0);
        while turn < members.len() {
            let place = if order.is_empty() { turn } else { order[turn] };
            if let (Some(tree), Some(&nodes)) = (&mut self.source.tree, shares.get(place)) {
                tree.nodes = nodes;
            }
            let draft = drafts.get(place).unwrap_or(&Choice::OPEN);
            let member = self.member(members, place, &done, draft);
            self.source.tree = tree;
            done[place] = member?;
            turn += 1;
        }
        Ok(Choice::span(done))
    }

    pub(super) fn at_most<'d>(&mut self, count: usize, drafts: &'d [Choice]) -> &'d [Choice] {
        let spare = drafts.len().saturating_sub(count);
        self.source.has_cut |= spare > 0;
        if self.source.keeps_last { &drafts[spare..] } else { &drafts[..drafts.len() - spare] }
    }

    /// Later values follow earlier ones, so the order changes from case to case. Lists and texts mostly come
    /// first, as an index or a key is more often made from a list than a list from it. It does not
    /// depend on the order of the members, which another process need not share. Empty if that will do.
    fn order(&mut self, members: &[Member]) -> Vec<usize> {
        if self.source.depth > 0 || self.source.wants_simplest() || members.len() < 2 {
            return Vec::new();
        }
        let (lists_lead, salt) = (self.source.percent(75), self.source.random.bits());
        let mut keys = Vec::with_capacity(members.len());
        for (place, Member { name, generator, .. }) in members.iter().enumerate() {
            let luck = mixed(name.as_bytes(), salt);
            keys.push(match &*generator.form {
                Form::Dependent(_) => (2, place as u64),
                _ => (
                    u8::from(lists_lead && !generator.holds_a_list() && !generator.is_text()),
                    luck,
                ),
            });
        }
        sorted_places(keys.len(), &|a, b| keys[a].cmp(&keys[b]))
    }

    /// The member at `place`, where `done` has those that it depends on.
    pub(crate) fn member(
        &mut self,
        members: &[Member],
        place: usize,
        done: &[Choice],
        draft: &Choice,
    ) -> Result<Choice, Refusal> {
        let Member { name, generator, .. } = &members[place];
        if self.source.depth == 0 && (generator.name.is_some() || &*self.name == "value") {
            self.name = Rc::clone(name);
        }
        let is_given = matches!(draft, Choice::Given(given) if generator.takes(given));
        let (Form::Dependent(dependent), false) =
            (&*generator.form, is_given || matches!(draft, Choice::Absent))
        else {
            return self.complete(generator, draft);
        };
        let parents: Rc<[Choice]> =
            dependent.parents.iter().map(|&(at, _)| done[at].clone()).collect();
        let (known, draft) = match draft {
            Choice::Dependent(made) if made.parents.is_none() => {
                let generator = Generator::of_made(made);
                return Ok(generator.made(Some(parents), self.complete(&generator, &made.choice)?));
            }
            Choice::Dependent(made) => {
                (Some(made).filter(|made| made.parents.as_ref() == Some(&parents)), &made.choice)
            }
            _ => (None, draft),
        };
        let generator = match known {
            _ if self.dependents == DEEPEST => return Err(self.emptiness("lies too deep")),
            Some(made) => Generator::of_made(made),
            None => made_from(dependent, members, done).map_err(|why| {
                Refusal::empty(format!("cannot draw a value for `{}`: {why}", self.name))
            })?,
        };
        let (style, checks) = (self.source.style, std::mem::replace(&mut self.checks, Checks::All));
        match self.source.room.checked_sub(1) {
            Some(room) => self.source.room = room,
            None if generator.holds_dependents() => self.source.style = Style::SIMPLEST,
            None => {}
        }
        self.dependents += 1;
        let choice = self.complete(&generator, draft);
        (self.dependents, self.source.style, self.checks) = (self.dependents - 1, style, checks);
        Ok(generator.made(Some(parents), choice?))
    }
}

fn mixed(name: &[u8], salt: u64) -> u64 {
    let [first, rest @ ..] = name else { return salt };
    mixed(rest, (salt ^ salt >> 32 ^ *first as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15))
}

/// The space for the values in `done`. The error is what the user's code said as it panicked, as
/// the subtraction in `0..len - 1` may.
pub(crate) fn made_from(
    dependent: &Dependent,
    members: &[Member],
    done: &[Choice],
) -> Result<Generator, String> {
    let value = |&(place, _): &(usize, _)| members[place].generator.value(&done[place]);
    panic::catch(|| (dependent.make)(Members::new(dependent.parents.iter().map(value).collect())))
        .map_err(|fault| fault.message)
}
