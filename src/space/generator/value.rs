//! From a record to the value that the body gets.

use std::any::TypeId;

use super::definition::{Form, Generator};
use crate::space::choice::{Choice, Erased, Members};

impl Generator {
    /// The value of a complete record. It runs the user's code, which may panic.
    pub(crate) fn value(&self, choice: &Choice) -> Erased {
        let value = match (&*self.form, choice) {
            (Form::Dependent(_), Choice::Dependent(made)) => {
                Self::of_made(made).value(&made.choice)
            }
            (_, Choice::Given(given)) if given.is_mapped && given.type_id == self.type_id => {
                return (given.make)();
            }
            (_, Choice::Given(given)) => (given.make)(),
            (Form::Levels(levels), Choice::Level(index)) => (levels.nth)(*index),
            (Form::Scalar(_, make), _) => make(choice),
            (Form::Strategies(strategies), Choice::Recipe(recipe)) => strategies.value(recipe),
            (Form::Record(record), _) => (record.make)(self.inner_values(choice)),
            // A box for each byte would cost more than most bodies do.
            (Form::List(element, collection), Choice::Span(bytes))
                if self.form_type == TypeId::of::<Vec<u8>>()
                    && !collection.is_sequence
                    && element.map.is_none()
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
        match &self.map {
            Some(map) => map(value),
            None => value,
        }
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
