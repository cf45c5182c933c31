//! The earlier members that a dependent space is made from, and which way it is then placed.

use std::rc::Rc;

use covary_engine::{LevelId, Random};

use super::builder::LayoutBuilder;
use super::extent::{Extent, keep_guards};
use super::finished::{Dependency, Layout};
use super::nested::drawing;
use super::place::Place;
use super::rules::read_by;
use crate::space::choice::{Choice, Refusal, Source, Style};
use crate::space::draw::made_from;
use crate::space::generator::{Dependent, Generator, Intent, Member};

/// How many values of the parents are tried, to see what kind of space they make.
const PROBES: usize = 48;
/// Spaces that make each other from levels are refused from this depth on.
const DEEPEST: usize = 32;

pub(super) struct Parents<'a> {
    dependent: &'a Dependent,
    members: &'a [Member],
    /// Those of the members before it.
    places: Vec<Rc<Place>>,
    /// What decides the dependent space.
    pub(super) read: Extent,
    /// All that the parents' values are made of.
    built: Extent,
    /// The space for some of those.
    pub(super) probes: Vec<Generator>,
}

impl Parents<'_> {
    /// That of the space that a flat map makes.
    pub(super) fn name(&self) -> Option<&str> {
        self.probes.first().filter(|_| self.dependent.source.is_none())?.name.as_deref()
    }

    /// The error is what the user's code said as it panicked.
    pub(super) fn space_in(
        &self,
        layout: &Layout,
        row: &[LevelId],
        seed: u64,
    ) -> Result<Generator, String> {
        let (mut source, mut done) =
            (Source::new(seed, Style::Classes, Rc::clone(&layout.config)), Vec::new());
        let mut drawing = drawing(&mut source, Some(layout));
        for (position, place) in self.places.iter().enumerate() {
            let is_parent = self.dependent.parents.iter().any(|&(parent, _)| parent == position);
            let draft = match is_parent || self.built.meets(&place.footprint) {
                true => layout.draft_of(place, row, &|_| None),
                false => Choice::Absent,
            };
            let member = drawing.member(self.members, position, &done, &draft);
            done.push(member.map_err(|refusal| refusal.into_error().to_string())?);
        }
        made_from(self.dependent, self.members, &done)
    }
}

impl LayoutBuilder {
    pub(super) fn parents<'a>(
        &self,
        dependent: &'a Dependent,
        members: &'a [Member],
        places: &[Rc<Place>],
    ) -> Parents<'a> {
        let (layout, mut read, mut built) = (&self.layout, Extent::default(), Extent::default());
        for &(parent, name) in dependent.parents {
            read.merge(&read_by(&places[parent], dependent.source, name));
            built.merge(&Extent::from(&places[parent].footprint));
        }
        let (read, built) = (layout.with_parents(read, false), layout.with_parents(built, true));
        let wanted = match dependent.intent {
            Intent::Sample => 0,
            _ if read.sites.is_empty() => 4,
            _ => PROBES,
        };
        let mut parents = Parents {
            dependent,
            members,
            places: places.to_vec(),
            read,
            built,
            probes: Vec::new(),
        };
        let mut random = Random::new(0);
        for _ in 0..2 * PROBES {
            if parents.probes.len() < wanted {
                let mut row = layout.model.random_levels(&mut random);
                keep_guards(&layout.model, &mut row);
                parents.probes.extend(parents.space_in(layout, &row, random.bits()));
            }
        }
        parents
    }

    pub(super) fn dependent(
        &mut self,
        generator: &Generator,
        parents: &Parents<'_>,
    ) -> Result<Rc<Place>, Refusal> {
        if self.dependents == DEEPEST {
            return Err(self
                .error("depends on levels without end; make the first of them a `sample`")
                .into());
        }
        let is_sample = match parents.dependent.intent {
            Intent::Either => {
                !parents.probes.is_empty() && parents.probes.iter().all(Generator::is_sample)
            }
            intent => intent == Intent::Sample,
        };
        let start = self.start();
        let kind = match is_sample || !parents.read.sites.is_empty() {
            true => self.by_case(generator, parents)?,
            false => self.by_levels(parents)?,
        };
        let (dependent, read, built) =
            (self.since(start), parents.read.clone(), parents.built.clone());
        self.layout.dependencies.push(Dependency { dependent, read, built });
        Ok(self.finish_place(generator, start, kind))
    }
}
