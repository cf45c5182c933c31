//! A record as a flat list of its choices, and the order in which records are simpler.

use std::cmp::Ordering;

use crate::space::choice::{Choice, Whole};
use crate::space::generator::{Form, Generator, Integers, Scalar, Simpler};

/// A new choice for the spot at an index.
pub(super) type Edit = (usize, Choice);

#[derive(Clone)]
pub(super) struct Spot {
    pub(super) choice: Choice,
    /// The one that shapes it.
    pub(super) generator: Generator,
    pub(super) is_node: bool,
    /// Whether it lies in a list or a tree.
    pub(super) is_nested: bool,
    /// The index after those of the spots inside it.
    pub(super) end: usize,
}

/// Each before those inside it.
pub(super) struct Spots(pub(super) Vec<Spot>);

impl Spots {
    pub(super) fn of(generator: &Generator, record: &Choice) -> Self {
        let mut spots = Self(Vec::new());
        spots.add(generator, record, false);
        spots
    }

    fn add(&mut self, generator: &Generator, choice: &Choice, is_nested: bool) {
        let (index, is_node) = (self.0.len(), generator.recursive().is_some());
        let (generator, is_nested) = (generator.shaping(), is_nested || is_node);
        let nests = is_nested || matches!(*generator.form, Form::List(..));
        self.0.push(Spot {
            choice: choice.clone(),
            generator: generator.clone(),
            is_node,
            is_nested,
            end: 0,
        });
        for (generator, inner) in generator.inside(choice) {
            self.add(&generator, inner, nests);
        }
        self.0[index].end = self.0.len();
    }

    /// The indices of those directly inside the one at `index`.
    pub(super) fn children(&self, index: usize) -> Vec<usize> {
        let (mut children, mut next) = (Vec::new(), index + 1);
        while next < self.0[index].end {
            children.push(next);
            next = self.0[next].end;
        }
        children
    }

    /// The indices of those for which `holds` does.
    pub(super) fn find(&self, holds: &dyn Fn(usize, &Spot) -> bool) -> Vec<usize> {
        (0..self.0.len()).filter(|&index| holds(index, &self.0[index])).collect()
    }

    /// The choice at `index`, with the edits that lie inside it.
    pub(super) fn edited(&self, index: usize, edits: &[Edit]) -> Choice {
        let Spot { choice, end, .. } = &self.0[index];
        let inside =
            Vec::from_iter(edits.iter().filter(|(at, _)| (index..*end).contains(at)).cloned());
        match inside.iter().find(|(at, _)| *at == index) {
            Some((_, new)) => new.clone(),
            None if inside.is_empty() => choice.clone(),
            None => choice.with_inner(
                self.children(index).into_iter().map(|child| self.edited(child, &inside)).collect(),
            ),
        }
    }
}

impl Spot {
    /// Whether their values can stand in for each other.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        self.generator.form_type == other.generator.form_type
    }

    /// A whole number, or a place in a range.
    pub(super) fn number(&self) -> Option<Whole> {
        match (&*self.generator.form, &self.choice) {
            (Form::Levels(levels), &Choice::Level(index)) if levels.is_range => {
                Some(Whole::of(index))
            }
            _ => self.choice.whole(),
        }
    }

    pub(super) fn with_number(&self, number: Whole) -> Choice {
        match self.choice {
            Choice::Level(_) => {
                Choice::Level(if number.is_negative { 0 } else { number.magnitude })
            }
            _ => Choice::Whole(number),
        }
    }

    pub(super) fn simpler(&self, number: usize) -> Simpler {
        match (&*self.generator.form, &self.choice) {
            (Form::Scalar(scalars, _), choice) => match scalars.scalar.simpler(choice, number) {
                Simpler::Is(simpler) if !scalars.admits(&simpler) => Simpler::Skip,
                simpler => simpler,
            },
            (Form::Levels(_), &Choice::Level(index)) => {
                let indices =
                    Integers { least: Whole::ZERO, greatest: Whole::of(index), has_zero: true };
                match indices.simpler(&Choice::Whole(Whole::of(index)), number) {
                    Simpler::Is(Choice::Whole(lower)) if !lower.is_negative => {
                        Simpler::Is(self.with_number(lower))
                    }
                    Simpler::Is(_) => Simpler::Skip,
                    other => other,
                }
            }
            _ => Simpler::End,
        }
    }

    pub(super) fn can_fall(&self) -> bool {
        !matches!(self.simpler(0), Simpler::End)
    }
}

/// Its nodes, and the elements and letters that it need not have. A lighter record is simpler.
pub(super) fn weight(generator: &Generator, choice: &Choice) -> usize {
    let at_top = match (&*generator.form, choice) {
        (Form::List(_, collection), Choice::Span(elements)) => elements.len() - collection.shortest,
        (Form::Scalar(..), Choice::Text(text)) if generator.is_text() => text.chars().count(),
        (Form::Node(_) | Form::InnerNode(_), _) => {
            return generator.recursive().map_or(0, |node| 1 + weight(node.body(), choice));
        }
        _ => 0,
    };
    at_top
        + generator
            .inside(choice)
            .iter()
            .map(|(generator, inner)| weight(generator, inner))
            .sum::<usize>()
}

/// Among records of one weight, the first choice that differs decides. Two values of one strategy
/// are equal here, since only its own tree knows which is simpler.
pub(super) fn simplicity(generator: &Generator, first: &Choice, second: &Choice) -> Ordering {
    let generator = generator.shaping();
    match (&*generator.form, first, second) {
        (Form::Negativity, ..) => Ordering::Equal,
        _ if first == second => Ordering::Equal,
        (Form::Scalar(scalars, _), ..) => scalars.scalar.simplicity(first, second),
        (_, Choice::Level(first), Choice::Level(second)) => first.cmp(second),
        (_, Choice::Recipe(first), Choice::Recipe(second)) => first.class.cmp(&second.class),
        (_, Choice::Variant(first, _), Choice::Variant(second, _)) if first != second => {
            first.cmp(second)
        }
        _ => first.inner().len().cmp(&second.inner().len()).then_with(|| {
            let pairs = generator.inside(first).into_iter().zip(second.inner());
            let mut orders =
                pairs.map(|((generator, first), second)| simplicity(&generator, first, second));
            orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
        }),
    }
}
