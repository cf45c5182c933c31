//! A case's arguments and the draws of its body as one record, so that each pass sees them all.

use std::rc::Rc;

use crate::space::case::{Case, Draw, Trace};
use crate::space::choice::{Choice, Erased, Source};
use crate::space::generator::{Form, Generator};
use crate::space::layout::{Layout, drawing};

pub(super) struct WholeCases {
    pub(super) generator: Generator,
    has_draws: bool,
}

impl WholeCases {
    /// For `failed`, and the cases that it shrinks to.
    pub(super) fn new(layout: &Layout, failed: &Case) -> Self {
        let (mut generator, has_draws) =
            (layout.root().generator.clone(), failed.trace.has_draws());
        if has_draws {
            let members = vec![generator, Generator::list_of_any()];
            generator = Generator::without_values(Form::record(
                members,
                &|_, _| String::new(),
                Box::new(Erased::new),
            ));
        }
        Self { generator, has_draws }
    }

    /// Each draw is made from its place among those of the case.
    pub(super) fn record(&self, case: &Case) -> Option<Choice> {
        let arguments = case.record.clone().ok()?;
        if !self.has_draws {
            return Some(arguments);
        }
        let mut draws = Vec::new();
        for Draw { name, generator, choice, is_spelt, .. } in case.trace.draws().iter() {
            let place = Some([Choice::Level(draws.len() as u128)].into());
            draws.push(match is_spelt {
                true => generator.made_as(name, place, choice.clone()),
                false => generator.made(place, choice.clone()),
            });
        }
        Some(Choice::span(vec![arguments, Choice::span(draws)]))
    }

    /// The draft of the arguments in an edited record of `best`, and the trace that goes with them.
    pub(super) fn parts<'d>(
        &self,
        draft: &'d Choice,
        best: &Case,
        source: &mut Source,
    ) -> Option<(&'d Choice, Rc<Trace>)> {
        let ([arguments, edited], true) = (draft.inner(), self.has_draws) else {
            return Some((draft, best.trace.again()));
        };
        let (known, mut draws) = (best.trace.draws(), Vec::new());
        for (place, element) in edited.inner().iter().enumerate() {
            let (draw, draft) = match element {
                Choice::Dependent(made) => match made.parents.as_deref()? {
                    [Choice::Level(place)] => (known.get(*place as usize)?, &made.choice),
                    _ => return None,
                },
                _ => (known.get(place)?, &Choice::OPEN),
            };
            let choice = match draft {
                _ if *draft == draw.choice || draw.choice == Choice::Absent => draw.choice.clone(),
                _ if draw.is_spelt => draft.clone(),
                _ => drawing(source, None)
                    .for_one_case(&draw.name)
                    .complete(&draw.generator, draft)
                    .ok()?,
            };
            draws.push(Draw { choice, ..draw.clone() });
        }
        Some((arguments, Trace::of(draws.into(), true)))
    }
}
