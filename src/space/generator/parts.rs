//! The generators inside a generator, and those of the choices inside a record.

use std::collections::HashSet;
use std::rc::Rc;

use itertools::Itertools;

use super::definition::{Form, Generator, Recursive};
use crate::debug_text::fingerprint;
use crate::space::choice::{Choice, Made};

impl Generator {
    /// The generator of the choice at `place` inside `choice`.
    pub(crate) fn inner(&self, choice: &Choice, place: usize) -> Option<Self> {
        match (&*self.form, choice) {
            (Form::List(element, _), _) => Some(element.clone()),
            (Form::Record(record), _) => Some(record.members.get(place)?.generator.clone()),
            (Form::Variants(payloads), Choice::Variant(index, _)) => payloads.get(*index).cloned(),
            (Form::Dependent(_), Choice::Dependent(made)) => Some(Self::of_made(made)),
            _ => self.recursive()?.body().inner(choice, place),
        }
    }

    /// Each choice directly inside `choice`, with its generator.
    pub(crate) fn inside<'a>(&self, choice: &'a Choice) -> Vec<(Self, &'a Choice)> {
        let mut all = Vec::with_capacity(choice.inner().len());
        for inner in choice.inner() {
            all.extend(self.inner(choice, all.len()).map(|generator| (generator, inner)));
        }
        all
    }

    /// `choice` of this generator, which was made from `parents`.
    pub(crate) fn made(&self, parents: Option<Rc<[Choice]>>, choice: Choice) -> Choice {
        Choice::Dependent(Rc::new(Made { generator: self.0.clone(), parents, choice, kind: 0 }))
    }

    /// The same for an element of a [`list_of_any`](Self::list_of_any), which messages call `name`.
    /// A value from a child process has a generator of just its own variant, so every variant is the
    /// first, and only the labels tell two apart.
    pub(crate) fn made_as(
        &self,
        name: &str,
        parents: Option<Rc<[Choice]>>,
        choice: Choice,
    ) -> Choice {
        let labels = self.reachable().iter().map(Self::label).chain([name]).join(" ");
        let (generator, kind) = (self.0.clone(), fingerprint(&labels));
        Choice::Dependent(Rc::new(Made { generator, parents, choice, kind }))
    }

    pub(crate) fn of_made(made: &Made) -> Self {
        Self(Rc::clone(&made.generator).downcast().expect("only `made` fills this in"))
    }

    pub(crate) fn recursive(&self) -> Option<Rc<Recursive>> {
        match &*self.form {
            Form::Node(recursive) => Some(Rc::clone(recursive)),
            Form::InnerNode(recursive) => recursive.upgrade(),
            _ => None,
        }
    }

    /// The generator whose form shapes its record: for a node, that of the type's body.
    pub(crate) fn shaping(&self) -> Self {
        self.recursive().map_or_else(|| self.clone(), |recursive| recursive.body().shaping())
    }

    /// The generators that its form names, apart from the body of a node.
    pub(crate) fn parts(&self) -> Vec<&Self> {
        match &*self.form {
            Form::Record(record) => record.members.iter().map(|member| &member.generator).collect(),
            Form::Variants(payloads) => payloads.iter().collect(),
            Form::List(element, _) => vec![element],
            _ => Vec::new(),
        }
    }

    /// Itself and all that it can hold, each once.
    pub(crate) fn reachable(&self) -> Vec<Self> {
        let (mut all, mut seen, mut next) = (vec![self.clone()], HashSet::new(), 0);
        while let Some(generator) = all.get(next).cloned() {
            let body = generator.recursive().map(|recursive| recursive.body().clone());
            for inner in generator.parts().into_iter().chain(&body) {
                if seen.insert(Rc::as_ptr(&inner.0).addr() as u64) {
                    all.push(inner.clone());
                }
            }
            next += 1;
        }
        all
    }
}
