//! From bytes to a case.

use std::rc::Rc;

use covary_engine::{Row, Solver};

use super::{END_OF_BYTES, END_OF_TEXT, ESCAPE, ESCAPED, GOES_ON, ScalarKind, width};
use crate::debug_text::fingerprint;
use crate::space::case::Case;
use crate::space::choice::{Choice, Recipe, Source, Start, Style, Whole};
use crate::space::draw::made_from;
use crate::space::generator::{Form, Generator, Member, Scalars};
use crate::space::layout::{Layout, drawing};
use crate::space::steering::state_before;

/// The most nodes of a tree whose type does not say.
const MOST_NODES: usize = 200;

#[derive(Clone)]
pub(crate) struct TapeReader {
    bytes: Rc<[u8]>,
    place: usize,
    /// Inside a tree, how many more it may have.
    nodes_left: Option<usize>,
    /// Whether what was read may have open places, or be refused.
    needs_a_check: bool,
}

pub(crate) struct Decoder<'a> {
    layout: &'a Layout,
    solver: Solver,
    /// Where no rule can refuse a record, its row tells the body nothing, and is not worked out.
    any_row: Option<Row>,
    source: Source,
}

impl<'a> Decoder<'a> {
    pub(crate) fn new(layout: &'a Layout, mut solver: Solver) -> Self {
        let is_ruled = |generator: &Generator| {
            !(generator.filters.is_empty()
                && generator.requirements.is_empty()
                && generator.marks.negative.is_empty())
                || matches!(*generator.form, Form::Dependent(_) | Form::Negativity)
        };
        let is_free = layout.model.constraints.is_empty()
            && !layout.root().generator.reachable().iter().any(is_ruled);
        let any_row = solver.complete(&[], &[]).filter(|_| is_free);
        Self { layout, solver, any_row, source: layout.source(0, Style::SIMPLEST) }
    }

    /// With the rest of the bytes, for its body.
    pub(crate) fn case(&mut self, bytes: &[u8]) -> (Case, TapeReader) {
        let mut tape =
            TapeReader { bytes: bytes.into(), place: 0, nodes_left: None, needs_a_check: false };
        let draft = tape.read(&self.layout.root().generator, &mut self.source);
        let case = match self.any_row.clone().filter(|_| !tape.needs_a_check) {
            Some(row) => {
                Case { row, record: Ok(draft), trace: Rc::default(), nested_seed: 0, seeding: None }
            }
            None => {
                self.source = self.layout.source(0, Style::SIMPLEST);
                self.layout.adopt(&draft, None, &mut self.solver, &mut self.source)
            }
        };
        (case, tape)
    }
}

impl TapeReader {
    pub(in crate::space) fn is_over(&self) -> bool {
        self.place >= self.bytes.len()
    }

    /// Whether a list has another element.
    pub(in crate::space) fn goes_on(&mut self) -> bool {
        self.bits(1) >= GOES_ON.into()
    }

    /// A draft. `source` is for the parents of dependent spaces.
    pub(in crate::space) fn read(&mut self, generator: &Generator, source: &mut Source) -> Choice {
        match &*generator.form {
            Form::Levels(levels) => Choice::Level(self.index(levels.last.unwrap_or(0))),
            Form::Scalar(scalars, _) => self.scalar(generator, scalars, source),
            Form::Strategies(strategies) => {
                let class = if strategies.classes() > 1 {
                    self.index(strategies.classes() as u128 - 1)
                } else {
                    0
                };
                let start = if strategies.fixed.is_some() {
                    Start::Seed(0)
                } else {
                    Start::Pinned(state_before(self.bits(16)))
                };
                let recipe = Recipe::new(class as usize, start, &source.config);
                // Its own code may panic at an extreme, and then has no such value.
                if strategies.builds(&recipe) {
                    Choice::Recipe(recipe.into())
                } else {
                    self.left_open()
                }
            }
            Form::Record(record) => self.members(&record.members, source),
            Form::Variants(payloads) if !payloads.is_empty() => {
                let index = self.index(payloads.len() as u128 - 1) as usize;
                Choice::variant(index, self.read(&payloads[index], source))
            }
            Form::List(element, list) if element.is_byte() && !list.is_array() => {
                self.needs_a_check |= list.distinct.is_some();
                let Form::Scalar(scalars, _) = &*element.form else { return self.left_open() };
                let ScalarKind::Whole(least, greatest) = ScalarKind::of(element, scalars) else {
                    return self.left_open();
                };
                let bytes = self.list_of_bytes().into_iter().take(list.longest);
                let byte =
                    |byte: u8| Choice::Whole(within(Whole::of(byte.into()), least, greatest));
                Choice::Span(bytes.map(byte).collect())
            }
            Form::List(element, list) => {
                let mut elements = Vec::new();
                while elements.len() < list.shortest
                    || elements.len() < list.longest
                        && !(self.nodes_left == Some(0) && element.holds_nodes())
                        && self.goes_on()
                {
                    elements.push(self.read(element, source));
                }
                Choice::span(elements)
            }
            _ => match generator.recursive() {
                Some(node) if self.nodes_left != Some(0) && !self.is_over() => {
                    let outer = self.nodes_left;
                    self.nodes_left = Some(
                        outer.unwrap_or(node.body().size.unwrap_or(MOST_NODES)).saturating_sub(1),
                    );
                    let choice = self.read(node.body(), source);
                    self.nodes_left = outer.and(self.nodes_left);
                    let is_too_large =
                        |size| outer.is_none() && choice.is_draft() && size < MOST_NODES;
                    if node.body().size.is_some_and(is_too_large) {
                        self.left_open()
                    } else {
                        choice
                    }
                }
                _ => self.left_open(),
            },
        }
    }

    fn left_open(&mut self) -> Choice {
        self.needs_a_check = true;
        Choice::OPEN
    }

    fn members(&mut self, members: &[Member], source: &mut Source) -> Choice {
        let mut drafts = Vec::with_capacity(members.len());
        for Member { generator, .. } in members {
            let Form::Dependent(dependent) = &*generator.form else {
                drafts.push(self.read(generator, source));
                continue;
            };
            for &(parent, _) in dependent.parents {
                match drawing(source, None).member(members, parent, &drafts, &drafts[parent]) {
                    Ok(choice) => drafts[parent] = choice,
                    Err(_) => return self.left_open(),
                }
            }
            let Ok(made) = made_from(dependent, members, &drafts) else { return self.left_open() };
            let parents =
                dependent.parents.iter().map(|&(parent, _)| drafts[parent].clone()).collect();
            drafts.push(made.made(Some(parents), self.read(&made, source)));
        }
        Choice::span(drafts)
    }

    fn scalar(&mut self, generator: &Generator, scalars: &Scalars, source: &Source) -> Choice {
        let text = |text: String| Choice::Text(text.into());
        let choice = match ScalarKind::of(generator, scalars) {
            ScalarKind::Whole(least, greatest) => {
                let unused = 128 - 8 * width(least, greatest) as u32;
                let bits = self.bits(width(least, greatest));
                let whole = if least.is_negative {
                    Whole::from((bits << unused) as i128 >> unused)
                } else {
                    Whole::of(bits)
                };
                Choice::Whole(within(whole, least, greatest))
            }
            ScalarKind::Single => Choice::Float(f32::from_bits(self.bits(4) as u32).into()),
            ScalarKind::Double => Choice::Float(f64::from_bits(self.bits(8) as u64)),
            ScalarKind::Letter => {
                let bits = self.bits(4) as u32;
                text(char::from_u32(bits).unwrap_or(char::from(bits as u8)).into())
            }
            ScalarKind::Text => text(self.text()),
        };
        if scalars.admits(&choice) {
            return choice;
        }
        if let Choice::Text(all) = &choice {
            let mut kept =
                Vec::from_iter(all.chars().filter(|&letter| scalars.admits(&text(letter.into()))));
            while !kept.is_empty() {
                let shorter = text(kept.iter().collect());
                if scalars.admits(&shorter) {
                    return shorter;
                }
                kept.truncate(kept.len() - kept.len().div_ceil(8));
            }
        }
        let seed = fingerprint(&scalars.scalar.spell(&choice)).into();
        scalars.draw(None, &mut Source::new(seed, Style::Classes, Rc::clone(&source.config)))
    }

    /// A byte that is no UTF-8 loses its top bit, so that all after it stay in their places.
    fn text(&mut self) -> String {
        let rest = self.bytes.get(self.place..).unwrap_or_default();
        let length = rest.iter().position(|&byte| byte == END_OF_TEXT).unwrap_or(rest.len());
        let mut text = String::with_capacity(length);
        for chunk in rest[..length].utf8_chunks() {
            text += chunk.valid();
            text.extend(chunk.invalid().iter().map(|&byte| char::from(byte & 0x7f)));
        }
        self.place += length + 1;
        text
    }

    fn list_of_bytes(&mut self) -> Vec<u8> {
        let mut all = Vec::new();
        while let Some(&byte) = self.bytes.get(self.place) {
            let next = self.bytes.get(self.place + 1).copied().filter(|_| byte == ESCAPE);
            self.place += 1 + usize::from(matches!(next, Some(END_OF_BYTES | ESCAPED)));
            if next == Some(END_OF_BYTES) {
                break;
            }
            all.push(byte);
        }
        all
    }

    fn index(&mut self, last: u128) -> u128 {
        let bits = self.bits(width(Whole::ZERO, Whole::of(last)));
        if bits <= last { bits } else { bits % (last + 1) }
    }

    fn bits(&mut self, count: usize) -> u128 {
        let (rest, mut bytes) = (self.bytes.get(self.place..).unwrap_or_default(), [0; 16]);
        let given = rest.len().min(count);
        bytes[..given].copy_from_slice(&rest[..given]);
        self.place += count;
        u128::from_le_bytes(bytes)
    }
}

fn within(whole: Whole, least: Whole, greatest: Whole) -> Whole {
    match (least..=greatest).contains(&whole) {
        true => whole,
        false => least.plus(Whole::of(whole.magnitude % (greatest.minus(least).magnitude + 1))),
    }
}
