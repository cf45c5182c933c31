//! A record as text.

use std::rc::Rc;

use super::syntax::atom;
use crate::debug_text::{comparable, fingerprint, within_one_build};
use crate::space::choice::{Choice, GivenValue};
use crate::space::generator::{Form, Generator, Member};

/// Who is to read the text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Audience {
    /// People, and later builds. A strategy's value has its `Debug` text beside its recipe.
    File,
    /// The same, without what tells two values apart that print alike.
    Comparison,
    /// Another process of this build. A strategy's value is just `CLASS.RECIPE`.
    Process,
}

pub(crate) struct Writer<'a> {
    pub(crate) audience: Audience,
    pub(crate) given: Vec<&'a Rc<GivenValue>>,
    pub(crate) text: String,
}

/// With `_` for what is open.
pub(crate) fn spell_draft(generator: &Generator, draft: &Choice) -> String {
    let mut writer =
        Writer { audience: Audience::Comparison, given: Vec::new(), text: String::new() };
    writer.write(generator, draft, None);
    writer.text
}

/// What stands for an example's text in another process.
pub(crate) fn hash_of(given: &GivenValue) -> String {
    format!("{:x}", fingerprint(&comparable(&given.text)))
}

/// Whether its members stand directly in its variant's brackets.
pub(crate) fn is_bare_record(generator: &Generator) -> bool {
    matches!(*generator.form, Form::Record(_)) && generator.newtypes == Some(0)
}

impl Writer<'_> {
    fn label(&mut self, label: &str) {
        // A function has another address in each process.
        let is_address = self.audience == Audience::Process && label.contains("0x");
        self.text += &if is_address { atom(&within_one_build(label)) } else { atom(label) };
    }

    /// What `known` already says is left out.
    pub(crate) fn write(&mut self, generator: &Generator, choice: &Choice, known: Option<&Choice>) {
        let generator = generator.shaping();
        match (&*generator.form, choice) {
            _ if known == Some(choice) => self.text.push('_'),
            (_, Choice::Open(Some(class))) => self.label(class),
            (_, Choice::Given(given)) => {
                let index =
                    self.given.iter().position(|known| Rc::ptr_eq(known, given)).unwrap_or(0);
                self.label(&if self.audience == Audience::Process {
                    hash_of(given)
                } else {
                    given.text.clone()
                });
                self.notes(&[("example", index.to_string())]);
            }
            (Form::Levels(levels), &Choice::Level(index)) => self.label(&levels.label(index)),
            (Form::Scalar(scalars, _), _) if choice.is_scalar() => {
                self.text += &scalars.scalar.spell(choice)
            }
            (_, Choice::Recipe(recipe)) if self.audience == Audience::Process => {
                self.text += &format!("{}.{}", recipe.class, recipe.text());
            }
            (Form::Strategies(strategies), Choice::Recipe(recipe)) => {
                self.label(&strategies.text(recipe).unwrap_or_default());
                let class = strategies.labels.get(recipe.class).map(|label| ("class", atom(label)));
                self.notes(&Vec::from_iter(class.into_iter().chain([("recipe", recipe.text())])));
            }
            (Form::Variants(payloads), Choice::Variant(index, payload)) => {
                let (generator, known) =
                    (&payloads[*index], known.and_then(|known| known.inner().first()));
                self.label(generator.label());
                if !is_bare_record(generator) {
                    self.text.push('(');
                    self.write(generator, payload, known);
                    self.text.push(')');
                } else if !payload.inner().is_empty() {
                    self.items(generator, payload, known, " ");
                }
            }
            (_, Choice::Span(_)) => self.items(&generator, choice, known, ""),
            (_, Choice::Dependent(made)) => {
                self.write(
                    &Generator::of_made(made),
                    &made.choice,
                    known.and_then(|known| known.inner().first()),
                );
            }
            _ => self.text.push('_'),
        }
    }

    pub(crate) fn notes(&mut self, notes: &[(&str, String)]) {
        if self.audience != Audience::Comparison {
            let notes = Vec::from_iter(notes.iter().map(|(name, text)| format!("{name}: {text}")));
            self.text += &format!(" {{ {} }}", notes.join(", "));
        }
    }

    /// `gap` goes before a brace.
    fn items(&mut self, generator: &Generator, span: &Choice, known: Option<&Choice>, gap: &str) {
        let members =
            if let Form::Record(record) = &*generator.form { Some(&record.members) } else { None };
        let is_named = |(place, member): (usize, &Member)| *member.name != place.to_string();
        // A position is only a name where some are left out.
        let names = members.filter(|all| known.is_some() || all.iter().enumerate().any(is_named));
        let (open, close) = match (members, names) {
            _ if self.audience == Audience::Process => ("{ ".to_owned(), " }"),
            (_, Some(_)) => (format!("{gap}{{ "), " }"),
            (Some(_), _) => ("(".to_owned(), ")"),
            _ => ("[".to_owned(), "]"),
        };
        self.text += &open;
        let start = self.text.len();
        for (place, (generator, inner)) in generator.inside(span).into_iter().enumerate() {
            let known = known.and_then(|known| known.inner().get(place));
            if names.is_some() && known == Some(inner) {
                continue;
            } else if self.text.len() > start {
                self.text += ", ";
            }
            if let Some(members) = names {
                self.label(&members[place].name);
                self.text += if self.audience == Audience::Process { ":" } else { ": " };
            }
            self.write(&generator, inner, known);
        }
        self.text += close;
    }
}
