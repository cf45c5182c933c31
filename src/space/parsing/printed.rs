//! The record of a value that the user wrote, from its `Debug` text.

use std::rc::Rc;

use super::reader::DraftReader;
use crate::debug_text::comparable;
use crate::panic;
use crate::space::choice::{Choice, Source, Style};
use crate::space::generator::{Form, Generator};
use crate::space::layout::simplest;
use crate::space::spelling::{Spelt, is_bare_record};

/// `None` unless the generator has a value that prints as `text` before it is mapped.
pub(crate) fn read_printed(generator: &Generator, text: &str) -> Option<Choice> {
    let value = read_parts(generator, text)?;
    let printed = panic::catch(|| format!("{:?}", generator.unmapped().value(&value))).ok()?;
    (printed == text || comparable(&printed) == comparable(text)).then_some(value)
}

/// The record whose numbers, texts and variants are those in `text`, however its value prints.
pub(crate) fn read_parts(generator: &Generator, text: &str) -> Option<Choice> {
    let read = || simplest(generator, &read(generator, &Spelt::parse(text).ok()?)?, &Rc::default());
    panic::catch(read).ok()?
}

/// Like [`read_printed`], with the simplest value for each field that prints in a way of its own.
pub(crate) fn read_in_part(generator: &Generator, text: &str) -> Option<Choice> {
    let read = || {
        let draft = Some(draft_in_part(generator, &Spelt::parse(text).ok()?))
            .filter(|draft| *draft != Choice::OPEN)?;
        simplest(generator, &draft, &Rc::default())
    };
    panic::catch(read).ok()?
}

fn draft_in_part(generator: &Generator, spelt: &Spelt) -> Choice {
    let (shaping, mut items) = (generator.shaping(), spelt.items.iter().map(|(_, item)| item));
    let variant = |payload: &Generator| spelt.head.as_deref() == Some(payload.label());
    read(generator, spelt).unwrap_or_else(|| match &*shaping.form {
        Form::List(element, _) => {
            Choice::Span(items.map(|item| draft_in_part(element, item)).collect())
        }
        Form::Record(record) if record.members.len() == items.len() => Choice::Span(
            shaping
                .parts()
                .into_iter()
                .zip(items)
                .map(|(part, item)| draft_in_part(part, item))
                .collect(),
        ),
        Form::Variants(payloads) => {
            payloads.iter().position(variant).map_or(Choice::OPEN, |index| {
                let fields =
                    items.next().filter(|_| !is_bare_record(&payloads[index])).unwrap_or(spelt);
                Choice::variant(index, draft_in_part(&payloads[index], fields))
            })
        }
        _ => Choice::OPEN,
    })
}

fn read(generator: &Generator, spelt: &Spelt) -> Option<Choice> {
    let source = Source::new(0, Style::SIMPLEST, Rc::default());
    let mut reader =
        DraftReader { given: Vec::new(), is_same_plan: false, source, changes: Vec::new() };
    reader.read(generator, spelt, &Choice::OPEN, generator.label()).ok()
}
