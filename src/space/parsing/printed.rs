//! The record of a value that the user wrote, from its `Debug` text.

use std::rc::Rc;

use super::reader::DraftReader;
use crate::debug_text::comparable;
use crate::panic;
use crate::space::choice::{Choice, Source, Style};
use crate::space::generator::Generator;
use crate::space::layout::simplest;
use crate::space::spelling::Spelt;

/// `None` unless the generator has a value that prints as `text` before it is mapped.
pub(crate) fn read_printed(generator: &Generator, text: &str) -> Option<Choice> {
    let (config, name) = (Rc::default(), generator.label());
    let source = Source::new(0, Style::SIMPLEST, Rc::clone(&config));
    let mut reader =
        DraftReader { given: Vec::new(), is_same_plan: false, source, changes: Vec::new() };
    let read = || {
        let draft = reader.read(generator, &Spelt::parse(text).ok()?, &Choice::OPEN, name).ok()?;
        let value = simplest(generator, &draft, &config)?;
        let printed = format!("{:?}", generator.unmapped().value(&value));
        (printed == text || comparable(&printed) == comparable(text)).then_some(value)
    };
    panic::catch(read).ok()?
}
