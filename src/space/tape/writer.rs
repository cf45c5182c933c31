//! From a case to bytes. A value that they cannot hold, such as one that a strategy has shrunk, gives
//! some other value.

use proptest::prelude::Rng;

use super::{END_OF_BYTES, END_OF_TEXT, ESCAPE, ESCAPED, ScalarKind, width};
use crate::space::case::Case;
use crate::space::case_text::draft_of_debug_text;
use crate::space::choice::{Choice, Source, Style, Whole};
use crate::space::generator::{Form, Generator};
use crate::space::layout::Layout;

pub(crate) struct TapeWriter {
    pub(crate) bytes: Vec<u8>,
    source: Box<Source>,
}

impl TapeWriter {
    /// One that has the arguments of `case`.
    pub(crate) fn of_case(layout: &Layout, case: &Case) -> Self {
        let mut writer =
            Self { bytes: Vec::new(), source: layout.source(0, Style::SIMPLEST).into() };
        case.record.iter().for_each(|record| writer.write(&layout.root().generator, record));
        writer
    }

    /// Says whether a list has another element.
    pub(in crate::space) fn goes_on(&mut self, goes_on: bool) {
        self.bytes.push(if goes_on { 0x80 } else { 0 });
    }

    pub(in crate::space) fn write(&mut self, generator: &Generator, choice: &Choice) {
        let generator = generator.shaping();
        match (&*generator.form, choice) {
            (_, Choice::Given(given)) => {
                let draft = draft_of_debug_text(&generator, &given.text, &self.source);
                self.write(&generator, &draft.unwrap_or(Choice::Absent));
            }
            (Form::Levels(levels), Choice::Level(index)) => {
                self.index(*index, levels.last.unwrap_or(0))
            }
            (Form::Scalar(scalars, _), _) => match (ScalarKind::of(&generator, scalars), choice) {
                (
                    ScalarKind::Whole(least, greatest),
                    &Choice::Whole(Whole { is_negative, magnitude }),
                ) => {
                    self.bits(
                        if is_negative { magnitude.wrapping_neg() } else { magnitude },
                        width(least, greatest),
                    );
                }
                (ScalarKind::Single, Choice::Float(float)) => {
                    self.bits((*float as f32).to_bits().into(), 4)
                }
                (ScalarKind::Double, Choice::Float(float)) => self.bits(float.to_bits().into(), 8),
                (ScalarKind::Letter, Choice::Text(text)) => {
                    self.bits(text.chars().next().map_or(0, u128::from), 4)
                }
                (_, Choice::Text(text)) => self.bytes.extend(text.bytes().chain([END_OF_TEXT])),
                _ => {}
            },
            (Form::Strategies(strategies), Choice::Recipe(recipe)) => {
                if strategies.classes() > 1 {
                    self.index(recipe.class as u128, strategies.classes() as u128 - 1);
                }
                let mut runner = recipe.start.runner(&recipe.config);
                for _ in 0..if strategies.fixed.is_some() { 0 } else { 4 } {
                    self.bits(runner.rng().next_u32().into(), 4);
                }
            }
            (Form::List(element, list), Choice::Span(elements))
                if element.is_byte() && !list.is_array() =>
            {
                for byte in
                    elements.iter().filter_map(Choice::whole).map(|whole| whole.magnitude as u8)
                {
                    self.bytes.push(byte);
                    self.bytes.extend((byte == ESCAPE).then_some(ESCAPED));
                }
                self.bytes.extend([ESCAPE, END_OF_BYTES]);
            }
            (Form::List(element, list), Choice::Span(elements)) => {
                for place in 0..list.longest.min(elements.len() + 1) {
                    if place >= list.shortest {
                        self.goes_on(place < elements.len());
                    }
                    elements.get(place).into_iter().for_each(|first| self.write(element, first));
                }
            }
            (form, _) => {
                if let (Form::Variants(payloads), Choice::Variant(index, _)) = (form, choice) {
                    self.index(*index as u128, payloads.len() as u128 - 1);
                }
                generator.inside(choice).iter().for_each(|(part, inner)| self.write(part, inner));
            }
        }
    }

    fn index(&mut self, index: u128, last: u128) {
        self.bits(index, width(Whole::ZERO, Whole::of(last)));
    }

    fn bits(&mut self, bits: u128, count: usize) {
        self.bytes.extend(&bits.to_le_bytes()[..count]);
    }
}
