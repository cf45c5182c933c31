//! The row that a record or a draft stands in.

use std::rc::Rc;

use covary_engine::{Cell, FactorId, LevelId, Model, Row};

use super::extent::keep_guards;
use super::place::{Place, PlaceKind};
use crate::space::choice::Choice;
use crate::space::draw::NEGATIVE_INSIDE;
use crate::space::generator::{Form, Generator};

pub(crate) struct Reading {
    /// It keeps the guards, but perhaps not the constraints.
    pub(crate) row: Row,
    /// Those that the record decides.
    pub(crate) cells: Vec<Cell>,
    /// The factors none of whose levels fits it.
    pub(crate) misfits: Vec<FactorId>,
}

struct RowReader<'a> {
    model: &'a Model,
    reading: Reading,
    /// Inside an outline a level is a position, whatever its label.
    is_in_outline: bool,
}

impl Reading {
    /// A value stays in the class that it has in `near`, if it fits there. What is open gets its
    /// first level.
    pub(crate) fn new(model: &Model, root: &Place, record: &Choice, near: &[LevelId]) -> Self {
        let reading = Self { row: near.to_vec(), cells: Vec::new(), misfits: Vec::new() };
        let mut reader = RowReader { model, reading, is_in_outline: false };
        reader.read(root, &root.generator, record);
        keep_guards(model, &mut reader.reading.row);
        reader.reading
    }
}

impl RowReader<'_> {
    /// `generator` made `choice`. It is another than the place's where it depends on earlier values.
    fn read(&mut self, place: &Place, generator: &Generator, choice: &Choice) {
        let generator = &generator.shaping();
        match (&place.kind, choice) {
            (_, Choice::Given(_) | Choice::Absent)
            | (PlaceKind::Drawn | PlaceKind::Negativity, _) => {}
            (_, Choice::Open(None)) => self.reading.row[place.footprint.factors.clone()].fill(0),
            (PlaceKind::Level { factor, indices }, &Choice::Level(index)) => {
                let is_alike =
                    self.is_in_outline || Rc::ptr_eq(&generator.form, &place.generator.form);
                match is_alike && indices.is_none() {
                    true => self.set(*factor, usize::try_from(index).ok()),
                    false => self.read_labels(generator, choice, &mut (*factor..)),
                }
            }
            (PlaceKind::Class(factor, classes), _) => {
                let near = usize::from(self.reading.row[*factor]);
                self.set(*factor, class_of(generator, choice, classes, near));
            }
            (PlaceKind::Shape(factor, shapes), _) => {
                let near = usize::from(self.reading.row[*factor]);
                let is_near = shapes.get(near).is_some_and(|shape| choice.completes(shape));
                let first = || shapes.iter().position(|shape| choice.completes(shape));
                self.set(*factor, is_near.then_some(near).or_else(first));
            }
            (PlaceKind::Members(places), Choice::Span(inner)) if inner.len() == places.len() => {
                self.read_each(places, generator, choice);
            }
            (PlaceKind::Variants(factor, payloads), &Choice::Variant(index, _)) => {
                self.set(*factor, Some(index));
                self.read_each(payloads.get(index..).unwrap_or_default(), generator, choice);
            }
            (PlaceKind::Sequence(factor, elements), Choice::Span(inner)) => {
                self.set(*factor, Some(inner.len()));
                self.read_each(elements, generator, choice);
            }
            (PlaceKind::Root(body), _) => self.read(body, generator, choice),
            (PlaceKind::Outline(outline), Choice::Dependent(made)) => {
                let outer = std::mem::replace(&mut self.is_in_outline, true);
                self.read(outline, &Generator::of_made(made), &made.choice);
                self.is_in_outline = outer;
            }
            (PlaceKind::Forms(forms), Choice::Dependent(made)) => {
                keep_guards(self.model, &mut self.reading.row);
                let (generator, form) =
                    (Generator::of_made(made), forms.form_in(&self.reading.row));
                if let Some(chooser) = forms.chooser {
                    self.set(chooser, form);
                }
                match form {
                    _ if !forms.shared.is_empty() => {
                        self.read_labels(
                            &generator,
                            &made.choice,
                            &mut place.footprint.factors.clone(),
                        );
                    }
                    Some(form) => self.read(&forms.places[form], &generator, &made.choice),
                    None => {}
                }
            }
            _ => self.reading.misfits.extend(place.footprint.factors.clone().take(1)),
        }
    }

    fn read_each(&mut self, places: &[Rc<Place>], generator: &Generator, choice: &Choice) {
        for (place, (generator, inner)) in places.iter().zip(generator.inside(choice)) {
            self.read(place, &generator, inner);
        }
    }

    /// Gives each pick in `choice` to the next of `factors`.
    fn read_labels(
        &mut self,
        generator: &Generator,
        choice: &Choice,
        factors: &mut dyn Iterator<Item = FactorId>,
    ) {
        let label = match (&*generator.form, choice) {
            (Form::Levels(levels), &Choice::Level(index)) => Some(levels.label(index)),
            (Form::Variants(payloads), &Choice::Variant(index, _)) => {
                Some(payloads[index].label().to_owned())
            }
            (Form::Levels(_) | Form::Variants(_), _) => {
                factors.next();
                return;
            }
            _ => None,
        };
        if let Some(label) = label
            && let Some(factor) = factors.next()
        {
            self.set(
                factor,
                self.model.factors[factor].levels.iter().position(|level| level.label == label),
            );
        }
        for (generator, inner) in generator.inside(choice) {
            self.read_labels(&generator, inner, factors);
        }
    }

    fn set(&mut self, factor: FactorId, level: Option<usize>) {
        match level.filter(|&level| level < self.model.factors[factor].levels.len()) {
            Some(level) => {
                self.reading.row[factor] = level as LevelId;
                self.reading.cells.push((factor, level as LevelId));
            }
            None => self.reading.misfits.push(factor),
        }
    }
}

/// `near` if that fits, and else the first of `classes` that does.
fn class_of(
    generator: &Generator,
    choice: &Choice,
    classes: &[Rc<str>],
    near: usize,
) -> Option<usize> {
    if let (Form::Strategies(strategies), Choice::Recipe(recipe)) = (&*generator.form, choice)
        && strategies.labels.is_empty()
    {
        return recipe.aim.or(Some(near));
    }
    let position = |label: &str| classes.iter().position(|class| **class == *label);
    if let Some(negative) = position(NEGATIVE_INSIDE).filter(|_| generator.negatives_in(choice) > 0)
    {
        return Some(negative);
    }
    let fits = |class: &Rc<str>| match (&*generator.form, choice, &**class) {
        (_, Choice::Open(label), _) => label.as_ref() == Some(class),
        (.., NEGATIVE_INSIDE) => false,
        (Form::Scalar(scalars, _), ..) => match scalars.class(class) {
            Some(class) => scalars.fits(class, choice),
            None => scalars.named(class).as_ref() == Some(choice),
        },
        (Form::List(_, collection), ..) if collection.kind(class).is_some() => {
            collection.kind(class).is_some_and(|kind| kind.holds(choice.inner()))
        }
        (Form::List(..), ..) if generator.special_of(class).is_some() => {
            generator.special_of(class) == Some(choice)
        }
        (Form::Strategies(strategies), Choice::Recipe(recipe), _) => {
            strategies.labels.get(recipe.class).is_some_and(|label| *label == **class)
        }
        (Form::Levels(_), &Choice::Level(index), "first") => index == 0,
        (Form::Levels(levels), &Choice::Level(index), "last") => Some(index) == levels.last,
        (Form::Levels(levels), &Choice::Level(index), label) if label != "any" => {
            levels.index_of_class(label) == Some(index)
        }
        (.., label) => label == "any",
    };
    match &*generator.form {
        _ if classes.get(near).is_some_and(fits) => Some(near),
        Form::Scalar(scalars, _) => {
            let named =
                classes.iter().position(|class| scalars.class(class).is_none() && fits(class));
            named
                .or_else(|| scalars.class_of(choice).and_then(position))
                .or_else(|| classes.iter().position(fits))
        }
        _ => {
            let special = |class| generator.special_of(class) == Some(choice);
            classes
                .iter()
                .position(|class| special(class))
                .or_else(|| classes.iter().position(fits))
        }
    }
}
