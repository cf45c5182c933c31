//! From a record to the value that the body gets.

use std::any::TypeId;

use super::definition::{Form, Generator};
use crate::space::choice::{Choice, Erased, GivenValue, Members};

impl Generator {
    /// The value of a complete record. It runs the user's code, which may panic.
    pub(crate) fn value(&self, choice: &Choice) -> Erased {
        let mut maps = &*self.maps;
        let mut value = match (&*self.form, choice) {
            (Form::Dependent(_), Choice::Dependent(made)) => {
                Self::of_made(made).value(&made.choice)
            }
            (_, Choice::Given(given)) => {
                maps = &maps[self.maps_skipped_by(given)..];
                (given.make)()
            }
            (Form::Levels(levels), Choice::Level(index)) => (levels.nth)(*index),
            (Form::Scalar(_, make), _) => make(choice),
            (Form::Strategies(strategies), Choice::Recipe(recipe)) => strategies.value(recipe),
            (Form::Record(record), _) => (record.make)(self.inner_values(choice)),
            // A box for each byte would cost more than most bodies do.
            (Form::List(element, collection), Choice::Span(bytes))
                if self.form_type == TypeId::of::<Vec<u8>>()
                    && !collection.is_sequence
                    && element.maps.is_empty()
                    && matches!(*element.form, Form::Scalar(..)) =>
            {
                Erased::new(Vec::from_iter(
                    bytes.iter().map(|byte| byte.whole().map_or(0, |whole| whole.magnitude as u8)),
                ))
            }
            (Form::List(_, collection), _) => (collection.make)(self.inner_values(choice)),
            (Form::Variants(payloads), Choice::Variant(index, payload)) => {
                payloads[*index].value(payload)
            }
            (Form::Negativity, Choice::Level(index)) => Erased::new(*index == 1),
            _ => self.recursive().expect("a record fits its generator").body().value(choice),
        };
        while let [map, later @ ..] = maps {
            (value, maps) = ((map.apply)(value), later);
        }
        value
    }

    /// Whether `given` can stand for what its form or one of its maps builds.
    pub(in crate::space) fn takes(&self, given: &GivenValue) -> bool {
        given.type_id == self.form_type || self.maps_skipped_by(given) > 0
    }

    pub(in crate::space) fn maps_skipped_by(&self, given: &GivenValue) -> usize {
        if given.is_mapped { self.maps_up_to(given.type_id) } else { 0 }
    }

    /// How many maps there are up to the last that gives this type.
    pub(in crate::space) fn maps_up_to(&self, type_id: TypeId) -> usize {
        self.maps.iter().rposition(|map| map.gives == type_id).map_or(0, |last| last + 1)
    }

    fn inner_values(&self, choice: &Choice) -> Members {
        let (inner, mut values) = (choice.inner(), Vec::with_capacity(choice.inner().len()));
        while values.len() < inner.len() {
            let place = values.len();
            values.push(match &*self.form {
                Form::Record(record) => record.members[place].generator.value(&inner[place]),
                Form::List(element, _) => element.value(&inner[place]),
                _ => unreachable!("only a record or a list has several values"),
            });
        }
        Members::new(values)
    }
}
