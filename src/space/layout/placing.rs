//! Places each form of generator.

use std::rc::Rc;

use covary_engine::{Error, ErrorKind, Guard, LevelId, MAX_LEVELS, Model};
use itertools::Itertools;
use proptest::test_runner::Config;

use super::builder::{LayoutBuilder, Mode, only};
use super::finished::{Layout, Part, Sequence};
use super::nested::{check_inside, drawing, simplest};
use super::place::{Place, PlaceKind};
use super::{rules, tabulate};
use crate::debug_text::natural_order;
use crate::space::choice::{Refusal, Source, Style};
use crate::space::draw::{NEGATIVE_INSIDE, has_negative_levels, most_distinct, shapes};
use crate::space::generator::{
    Collection, Form, Generator, LevelOrigin, Levels, Mistake, Record, Scalars, Strategies,
    WholeModel,
};
use crate::space::spelling::spell_draft;
use crate::space::steering::Outline;
use crate::text::{counted, first_duplicate};

/// `prop_flat_map` draws its inner value anew up to `cases` times while it shrinks. That number is
/// fixed here, since a saved path must lead to the same value under any setting.
const FLAT_MAP_REDRAWS: u32 = 256;
/// Each position's guard lists the longer lengths, so a sequence's model grows with the square.
const LONGEST_SEQUENCE: usize = 1000;
const _: () = assert!(LONGEST_SEQUENCE < MAX_LEVELS);

/// For a plan or a strategy, with its rules as constraints. Strategies draw under `config`.
pub(crate) fn lay_out(generator: &Generator, config: Config, mode: Mode) -> Result<Layout, Error> {
    let config = Rc::new(Config { cases: FLAT_MAP_REDRAWS, ..config });
    let layout = place_whole(generator, &config, mode, 0).and_then(|layout| {
        layout.sites.iter().try_for_each(|site| check_inside(&site.generator, &config))?;
        Ok(layout)
    });
    tabulate::with_constraints(layout.map_err(Refusal::into_error)?)
}

/// Its rules are bound, but not yet asked.
pub(crate) fn place_whole(
    generator: &Generator,
    config: &Rc<Config>,
    mode: Mode,
    dependents: usize,
) -> Result<Layout, Refusal> {
    let unfolds_trees = matches!(mode, Mode::Covering { .. } | Mode::Nested);
    let layout = Layout { config: Rc::clone(config), unfolds_trees, ..Layout::default() };
    let mut builder = LayoutBuilder::new(layout, mode, dependents);
    builder.name = generator.label().to_owned();
    builder.part(&mut |builder| builder.place(generator))?;
    let LayoutBuilder { mut layout, unbound, .. } = builder;
    if let Some(name) = first_duplicate(&mut layout.parts.iter().map(|part| &*part.name)) {
        let message = format!("two spaces are named `{name}`; give each its own name");
        return Err(Error::new(ErrorKind::Model, message).into());
    }
    for (rule, name, requirement) in unbound.iter().filter(|_| mode != Mode::Format2) {
        rules::bind(&mut layout, *rule, name, requirement)?;
    }
    Ok(layout)
}

type Placed = Result<Rc<Place>, Refusal>;

impl LayoutBuilder {
    /// Notes what `place` places as a part, under the name in hand.
    fn part(&mut self, place: &mut dyn FnMut(&mut Self) -> Placed) -> Placed {
        self.depth += 1;
        let place = place(self)?;
        self.depth -= 1;
        let (name, path, guard) = (self.name.clone(), self.path.clone(), self.guard.clone());
        self.layout.parts.push(Part {
            name,
            place: Rc::clone(&place),
            path,
            depth: self.depth,
            guard,
        });
        Ok(place)
    }

    /// Places the inner choice at `place` as a part. With a guard, it exists only where that holds.
    pub(super) fn member(
        &mut self,
        name: &str,
        place: usize,
        guard: Option<Guard>,
        generator: &Generator,
    ) -> Placed {
        let outer = self.enter(name, place, guard);
        let place = self.part(&mut |builder| builder.place(generator))?;
        self.leave(outer);
        Ok(place)
    }

    fn place(&mut self, generator: &Generator) -> Placed {
        self.maps += usize::from(generator.is_shown_as_mapped);
        self.layout.is_mapped |= generator.is_shown_as_mapped && self.depth == 1;
        let start = self.start();
        self.requirements.extend_from_slice(&generator.requirements);
        self.filters_around += generator.filters.len();
        let kind = self.by_form(generator)?;
        self.filters_around -= generator.filters.len();
        self.requirements.truncate(self.requirements.len() - generator.requirements.len());
        let place = self.finish_place(generator, start, kind);
        if !generator.marks.is_empty() && self.mode != Mode::Format2 {
            self.mark(&place)?;
        }
        rules::add(self, &place);
        Ok(place)
    }

    fn by_form(&mut self, generator: &Generator) -> Result<PlaceKind, Refusal> {
        match &*generator.form {
            Form::Levels(levels) => self.levels(levels),
            Form::Scalar(scalars, _) => self.scalar(generator, scalars),
            Form::Strategies(strategies) if strategies.labels.is_empty() => {
                self.sample(generator, strategies)
            }
            Form::Strategies(strategies) => {
                self.site(generator, false).is_random = strategies.fixed.is_none();
                let classes = strategies.labels.iter().map(|label| label[..].into()).collect();
                self.classes(classes, strategies.fixed.clone().unwrap_or(LevelOrigin::Written), 0)
            }
            Form::Record(Record { file: Some(file), .. }) => self.model_file(generator, file),
            Form::Record(record) => self.record(record),
            Form::Variants(payloads) if payloads.is_empty() => {
                Err(self.emptiness("has no values, so no row can hold it"))
            }
            Form::Variants(payloads) => {
                let labels = payloads.iter().map(|payload| payload.label().to_owned()).collect();
                let (factor, mut places) =
                    (self.factor(labels, LevelOrigin::Written, 0)?, Vec::new());
                for (level, payload) in payloads.iter().enumerate() {
                    places.push(self.member(payload.label(), 0, only(factor, level), payload)?);
                }
                Ok(PlaceKind::Variants(factor, places))
            }
            Form::List(element, collection) => self.list(generator, element, collection),
            Form::Node(_) | Form::InnerNode(_) => self.tree(generator),
            Form::Negativity => {
                self.layout.shows_negativity = true;
                Ok(PlaceKind::Negativity)
            }
            Form::Mistake(Mistake::Empty(what)) => Err(self.emptiness(what)),
            Form::Mistake(Mistake::Whole(error)) => Err(error.clone().into()),
            Form::Dependent(_) => unreachable!("its record places a dependent member"),
        }
    }

    fn scalar(&mut self, generator: &Generator, scalars: &Scalars) -> Result<PlaceKind, Refusal> {
        let site = self.layout.sites.len();
        self.site(generator, true);
        if self.mode == Mode::Format2 {
            return Ok(PlaceKind::Drawn);
        }
        let (mut classes, named) = (scalars.labels(), self.named_values(scalars)?);
        let kinds = classes.len() - scalars.special.len();
        classes.splice(kinds..kinds, named.iter().map(|value| scalars.scalar.spell(value).into()));
        let own_classes = kinds + named.len();
        self.layout.named_values.extend(named.into_iter().map(|value| (site, value)));
        self.classes(classes, LevelOrigin::Written, own_classes)
    }

    fn sample(
        &mut self,
        generator: &Generator,
        strategies: &Strategies,
    ) -> Result<PlaceKind, Refusal> {
        let most = match self.mode {
            Mode::Covering { most_inferred } | Mode::Exhaustive { most_inferred } => most_inferred,
            Mode::Nested | Mode::Format2 => 0,
        };
        let config = Rc::clone(&self.layout.config);
        // A filter would have to be asked about each level, on a sample of values.
        let is_free = most > 0
            && self.filters_around == 0
            && self.dependents == 0
            && generator.marks.is_empty();
        let inferred = if is_free { strategies.inferred(&config) } else { &[] };
        let classes = Vec::from_iter(
            inferred
                .iter()
                .filter(|_| (2..=most).contains(&inferred.len()))
                .map(|class| class.label[..].into()),
        );
        self.site(generator, !classes.is_empty());
        if classes.is_empty() || matches!(strategies.survey(0, &config).outline, Outline::Union(_))
        {
            self.note_as_sampled();
        }
        self.layout.inferred.extend((!classes.is_empty()).then_some(self.start().0));
        let count = classes.len();
        self.classes(classes, LevelOrigin::Written, count)
    }

    fn levels(&mut self, levels: &Levels) -> Result<PlaceKind, Refusal> {
        let (mut labels, mut indices) = (levels.labels().to_vec(), None);
        // Only a literal's label shows that two values are the same.
        if self.dependents > 0
            && matches!(levels.origin, LevelOrigin::Collected { is_literal: true, .. })
        {
            let (firsts, kept) = (0..)
                .zip(levels.labels())
                .unique_by(|(_, label)| label.as_str())
                .map(|(index, label)| (index, label.clone()))
                .unzip();
            (indices, labels) = (Some(firsts), kept);
        }
        Ok(PlaceKind::Level { factor: self.factor(labels, levels.origin.clone(), 0)?, indices })
    }

    fn record(&mut self, record: &Record) -> Result<PlaceKind, Refusal> {
        let (maps, start, mut places) = (self.maps, self.start(), Vec::new());
        for (position, member) in record.members.iter().enumerate() {
            let place = match &*member.generator.form {
                Form::Dependent(dependent) => {
                    let parents = self.parents(dependent, &record.members, &places);
                    let outer = self.enter(parents.name().unwrap_or(&member.name), position, None);
                    let place =
                        self.part(&mut |builder| builder.dependent(&member.generator, &parents))?;
                    self.leave(outer);
                    place
                }
                _ => self.member(&member.name, position, None, &member.generator)?,
            };
            places.push(place);
        }
        // A vector may have been filled from a hash map. Its members are then known by positions
        // that differ in each process, which matters unless they are all alike.
        if record.was_collected {
            let factors = &self.layout.model.factors[self.since(start).factors];
            let members = factors.chunks(factors.len().div_ceil(places.len().max(1)).max(1));
            let labels = members.map(|member| {
                member.iter().flat_map(|factor| &factor.levels).map(|level| &level.label).join("\n")
            });
            if self.maps > maps || !labels.is_sorted_by(|a, b| natural_order(a, b).is_le()) {
                self.layout.unsure_members = Some(self.name().to_owned());
            }
        }
        Ok(PlaceKind::Members(places))
    }

    fn model_file(
        &mut self,
        generator: &Generator,
        file: &WholeModel,
    ) -> Result<PlaceKind, Refusal> {
        if self.depth > 1 {
            let message = "a model file is a whole space, and cannot be a member of another";
            return Err(Error::new(ErrorKind::Model, message).into());
        }
        let mut places = Vec::new();
        for (factor, member) in generator.parts().into_iter().enumerate() {
            places.push(self.finish_place(
                member,
                (0, 0),
                PlaceKind::Level { factor, indices: None },
            ));
        }
        self.layout.origins = vec![LevelOrigin::Written; places.len()];
        (self.layout.model, self.layout.is_from_file) = (Model::clone(&file.model), true);
        self.layout.own_rows = file.own_rows.to_vec();
        Ok(PlaceKind::Members(places))
    }

    fn list(
        &mut self,
        generator: &Generator,
        element: &Generator,
        collection: &Collection,
    ) -> Result<PlaceKind, Refusal> {
        let (longest, mut places) = (collection.longest, Vec::new());
        if collection.is_sequence {
            if longest > LONGEST_SEQUENCE {
                return Err(self
                    .error(&format!(
                        "has up to {longest} elements, past the limit of {LONGEST_SEQUENCE}; keep \
                         long sequences random with `sample`"
                    ))
                    .into());
            }
            let labels = (0..=longest).map(|length| format!("length {length}")).collect();
            let length = self.factor(labels, LevelOrigin::Written, 0)?;
            for position in 0..longest {
                let guard = Guard {
                    factor: length,
                    levels: (position as LevelId + 1..=longest as LevelId).collect(),
                };
                places.push(self.member(&position.to_string(), position, Some(guard), element)?);
            }
            let elements = places.iter().map(|place| place.footprint.clone()).collect();
            self.layout.sequences.push(Sequence { length, elements });
            return Ok(PlaceKind::Sequence(length, places));
        }
        if element.is_uninhabited || self.mode == Mode::Format2 && collection.is_array() {
            for position in 0..collection.shortest {
                places.push(self.member(&position.to_string(), position, None, element)?);
            }
            return Ok(PlaceKind::Members(places));
        }
        self.site(generator, true);
        let mut reach = usize::MAX;
        if collection.distinct.is_some()
            && matches!(self.mode, Mode::Covering { .. } | Mode::Exhaustive { .. })
        {
            let mut source = Source::new(0, Style::Plain, Rc::clone(&self.layout.config));
            reach = most_distinct(&mut drawing(&mut source, None), element, collection);
        }
        let kinds = collection.kinds().into_iter().filter(|(kind, _)| kind.shortest() <= reach);
        self.with_negative_class(generator, kinds.map(|(_, label)| label).collect())
    }

    /// The classes of a list or an inner tree.
    fn with_negative_class<'a>(
        &mut self,
        generator: &'a Generator,
        mut classes: Vec<&'a str>,
    ) -> Result<PlaceKind, Refusal> {
        let has_negative = matches!(self.mode, Mode::Covering { .. } | Mode::Exhaustive { .. })
            && has_negative_levels(generator);
        if self.mode == Mode::Format2 {
            classes.clear();
        } else if has_negative && classes.is_empty() {
            classes.push("any");
        }
        let own_classes = classes.len();
        if self.mode != Mode::Format2 {
            classes.extend(generator.special().iter().map(|(label, _)| label.as_str()));
        }
        let negative = classes.len();
        classes.extend(has_negative.then_some(NEGATIVE_INSIDE));
        let kind = self.classes(
            classes.into_iter().map(Rc::from).collect(),
            LevelOrigin::Written,
            own_classes,
        )?;
        if let (PlaceKind::Class(factor, _), true) = (&kind, has_negative) {
            self.layout.model.factors[*factor].levels[negative].is_negative = true;
        }
        Ok(kind)
    }

    fn tree(&mut self, generator: &Generator) -> Result<PlaceKind, Refusal> {
        let node = generator.recursive().expect("a type outlives its nodes");
        if let Some(error) = node.endlessness() {
            return Err(Refusal::mistake(error));
        }
        let (site, is_inner) = (self.layout.sites.len(), self.root.is_some());
        let is_root = self.layout.unfolds_trees && !is_inner;
        self.site(generator, true).is_root = is_root;
        if is_root {
            self.root = Some(site);
            let body = self.place(node.body())?;
            self.root = None;
            return Ok(PlaceKind::Root(body));
        } else if !matches!(self.mode, Mode::Exhaustive { .. }) {
            return self.with_negative_class(generator, Vec::new());
        }
        let config = Rc::clone(&self.layout.config);
        check_inside(generator, &config)?;
        let shapes = shapes(generator, &|generator, draft| simplest(generator, draft, &config))?;
        let labels = shapes.iter().map(|shape| spell_draft(generator, shape)).collect();
        let factor = self.factor(labels, LevelOrigin::Written, 0)?;
        for (level, shape) in self.layout.model.factors[factor].levels.iter_mut().zip(&shapes) {
            level.is_negative = generator.negatives_in(shape) > 0;
        }
        Ok(PlaceKind::Shape(factor, shapes))
    }

    /// Marks the levels of a space that is one choice, perhaps with payloads.
    fn mark(&mut self, place: &Place) -> Result<(), Error> {
        let (marks, factors) = (&place.generator.marks, place.footprint.factors.clone());
        let all = &mut self.layout.model.factors[factors.clone()];
        let free = all.iter().filter(|factor| {
            factor.guard.as_ref().is_none_or(|guard| guard.factor < factors.start)
        });
        let marked = match free.count() {
            1 => marks.apply_to(&mut all[0].levels),
            count => {
                let method = if marks.weights.is_some() { "weights" } else { "negative" };
                Err(format!(
                    "has {}, but `{method}` applies to the levels of exactly one",
                    counted(count, "factor")
                ))
            }
        };
        marked.map_err(|what| self.error(&what))
    }
}
