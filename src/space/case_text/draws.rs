//! The draws of a body as text.
//!
//! Only a running body has their generators. So a draw that is read gets one with the outline of its
//! text, which is enough to shrink it and to write it again.

use std::rc::Rc;

use itertools::Itertools;

use crate::space::case::{Draw, Note, Trace};
use crate::space::choice::{Choice, Erased, Source, Style, Whole};
use crate::space::generator::{Form, Generator, Integers, Levels, Scalar, Scalars, Texts};
use crate::space::parsing::{DraftReader, Misfit, position};
use crate::space::spelling::{Audience, Writer};
use crate::space::spelling::{Spelt, atom};

/// Beside a level, for where live data has other labels in the next run.
const PLACE: &str = "at-index";

impl Draw {
    /// `NAME: VALUE`
    fn spelt(&self, audience: Audience) -> String {
        let mut writer =
            Writer { audience, given: Vec::new(), text: format!("{}: ", atom(&self.name)) };
        writer.write(&self.generator, &self.choice, None);
        if let Some((_, index)) = self.listed_level() {
            writer.notes(&[(PLACE, index.to_string())]);
        }
        writer.text
    }

    fn of_spelt((name, spelt): &(Option<String>, Spelt)) -> Option<Self> {
        let (generator, choice) = match (&spelt.head, spelt.note(PLACE).map(str::parse::<u16>)) {
            (Some(label), Some(index)) => {
                let mut labels = vec![String::new(); index.ok()?.into()];
                let choice = Choice::Level(labels.len() as u128);
                labels.push(label.clone());
                (Generator::without_values(Form::Levels(Levels::of_labels(labels))), choice)
            }
            _ => outline(spelt),
        };
        let shown = Some(unnoted(spelt).into());
        Some(Self { name: name.as_deref()?.into(), generator, choice, is_spelt: true, shown })
    }

    /// The same draw, which no longer holds on to what its space was made from.
    pub(in crate::space) fn detached(self) -> Self {
        let shown = self.with_its_text();
        match (&*shown.generator.form, Spelt::parse(&format!("[{}]", shown.spelt(Audience::File))))
        {
            (Form::Levels(levels), _) => {
                let labels = Form::Levels(Levels::of_labels(levels.labels().to_vec()));
                Self { generator: Generator::without_values(labels), is_spelt: true, ..shown }
            }
            (_, Ok(list)) => Self::of_spelt(&list.items[0])
                .map_or(shown.clone(), |spelt| Self { shown: shown.shown, ..spelt }),
            (_, Err(_)) => shown,
        }
    }

    /// Its label and index, if it is one of a list of values.
    fn listed_level(&self) -> Option<(&str, usize)> {
        match (&*self.generator.form, &self.choice) {
            (Form::Levels(levels), &Choice::Level(index)) if !levels.is_range => {
                Some((levels.labels().get(index as usize)?, index as usize))
            }
            _ => None,
        }
    }

    /// As a draft for the generator that the body has now.
    pub(in crate::space) fn draft_for(
        &self,
        generator: &Generator,
        source: &Source,
    ) -> Result<Choice, Misfit> {
        if let (Some((label, index)), Form::Levels(levels)) =
            (self.listed_level(), &*generator.form)
            && !levels.is_range
        {
            let labels = levels.labels().iter().map(String::as_str).collect_vec();
            let moved = position(&labels, label).filter(|_| labels.get(index) != Some(&label));
            return match moved.or((index < labels.len()).then_some(index)) {
                Some(index) => Ok(Choice::Level(index as u128)),
                None => Err(format!("`{}` has no level `{label}` any more", self.name).into()),
            };
        } else if !self.is_spelt {
            return Ok(self.choice.clone());
        }
        let list = Spelt::parse(&format!("[{}]", self.spelt(Audience::File)))?;
        read_alone(generator, &list.items[0].1, &self.name, source)
    }

    /// For [`Trace::hear`].
    pub(in crate::space) fn message(&self) -> String {
        let shown =
            if self.choice == Choice::Absent { None } else { self.clone().with_its_text().shown };
        format!("drew\n[{}]\n{}", self.spelt(Audience::File), shown.unwrap_or_default())
    }
}

/// A value that is no part of a plan's record.
fn read_alone(
    generator: &Generator,
    spelt: &Spelt,
    name: &str,
    source: &Source,
) -> Result<Choice, Misfit> {
    let source = Source::new(0, Style::SIMPLEST, Rc::clone(&source.config));
    let mut reader =
        DraftReader { given: Vec::new(), is_same_plan: false, source, changes: Vec::new() };
    let draft = reader.read(generator, spelt, &Choice::OPEN, name)?;
    reader.changes.pop().map_or(Ok(draft), |change| Err(change.into()))
}

/// The draft for a value's `Debug` text, if that tells it.
#[cfg(any(covary_explore, test))]
pub(crate) fn draft_of_debug_text(
    generator: &Generator,
    text: &str,
    source: &Source,
) -> Option<Choice> {
    read_alone(generator, &Spelt::parse(text).ok()?, "", source).ok()
}

fn outline(spelt: &Spelt) -> (Generator, Choice) {
    let scalar = |scalar: Box<dyn Scalar>| {
        let choice = scalar.read(spelt.head.as_deref().filter(|_| spelt.items.is_empty())?)?;
        Some((
            Form::Scalar(Scalars::new(scalar, Vec::new(), Vec::new()), |_| Erased::new(())),
            choice,
        ))
    };
    let [least, greatest] = [true, false].map(|is_low| Whole::signed(is_low, u128::MAX));
    let texts = || Box::new(Texts { is_char: false, longest: usize::MAX, alphabet: None });
    if let Some((form, choice)) = scalar(Box::new(Integers { least, greatest, has_zero: true })) {
        return (Generator::without_values(form), choice);
    } else if let Some((form, choice)) = scalar(texts()) {
        return (Generator::new(form, std::any::TypeId::of::<String>(), "text"), choice);
    }
    let (mut members, mut choices) = (Vec::new(), Vec::new());
    for (name, item) in &spelt.items {
        let (generator, choice) = outline(item);
        members.push(generator.named(name.as_deref()));
        choices.push(choice);
    }
    if spelt.head.is_none() && members.iter().all(|member| member.name.is_none()) {
        let elements =
            members.iter().zip(choices).map(|(member, choice)| member.made_as("", None, choice));
        let list = if spelt.is_blank { Choice::Absent } else { Choice::span(elements.collect()) };
        return (Generator::list_of_any(), list);
    }
    let record = Generator::without_values(Form::record(
        members,
        &|_, _| String::new(),
        Box::new(Erased::new),
    ));
    match spelt.head.as_deref().filter(|_| !spelt.is_blank) {
        Some(label) => (
            Generator::without_values(Form::variants(vec![(label, record)])),
            Choice::variant(0, Choice::span(choices)),
        ),
        None if spelt.is_blank => (record, Choice::Absent),
        None => (record, Choice::span(choices)),
    }
}

/// Its text, with a strategy's value or a level as just that.
fn unnoted(spelt: &Spelt) -> String {
    let head = spelt.head.clone().unwrap_or_default();
    let mut items = spelt.items.iter().map(|(name, item)| match name {
        Some(name) => format!("{name}: {}", unnoted(item)),
        None => unnoted(item),
    });
    match spelt.items.first() {
        _ if spelt.note(PLACE).or(spelt.note("recipe")).is_some() => head,
        None if !head.is_empty() => head,
        Some((Some(_), _)) => format!("{head} {{ {} }}", items.join(", ")).trim_start().to_owned(),
        _ if head.is_empty() => format!("[{}]", items.join(", ")),
        _ => format!("{head}({})", items.join(", ")),
    }
}

impl Trace {
    /// `[NAME: VALUE, ..]`
    pub(super) fn spelt(&self, audience: Audience) -> String {
        format!("[{}]", self.draws().iter().map(|draw| draw.spelt(audience)).join(", "))
    }

    pub(super) fn of_spelt(list: &Spelt, is_closed: bool) -> Option<Rc<Self>> {
        Some(Self::of(list.items.iter().map(Draw::of_spelt).collect::<Option<_>>()?, is_closed))
    }

    /// Takes in a message of the child process that runs its case.
    pub(crate) fn hear(&self, message: &str) -> Option<()> {
        let (kind, rest) = message.split_once('\n')?;
        let (first, others) = rest.split_once('\n').unwrap_or((rest, ""));
        self.note(match kind {
            "drew" => {
                let draw = Draw::of_spelt(Spelt::parse(first).ok()?.items.first()?)?;
                self.add(Draw { shown: Some(others.into()), ..draw });
                return Some(());
            }
            "operations" => {
                Note::Operations(first.to_owned(), others.lines().map(str::to_owned).collect())
            }
            "run" => {
                let (draws, run) = others.split_once('\n')?;
                let run = run.split(' ').map(|level| level.parse().ok()).collect::<Option<_>>()?;
                Note::NewRun(first.to_owned(), run, draws.parse().ok()?)
            }
            "reached" => Note::Reached(rest.to_owned()),
            "nested" => Note::NestedPlan,
            _ => Note::Misfit(rest.to_owned()),
        });
        Some(())
    }
}

impl Note {
    /// For [`Trace::hear`].
    pub(in crate::space) fn message(&self) -> String {
        match self {
            Self::NestedPlan => "nested\n".to_owned(),
            Self::Operations(name, labels) => format!("operations\n{name}\n{}", labels.join("\n")),
            Self::NewRun(name, run, draws) => {
                format!("run\n{name}\n{draws}\n{}", run.iter().format(" "))
            }
            Self::Reached(label) => format!("reached\n{label}"),
            Self::Misfit(why) => format!("misfit\n{why}"),
        }
    }
}
