//! Collects the factors and sites of a layout, each under the name and the guard of where it goes.

use std::rc::Rc;

use covary_engine::{Error, ErrorKind, Factor, FactorId, Guard, LevelSpec, MAX_LEVELS};

use super::extent::Footprint;
use super::finished::{Layout, Site};
use super::place::{Place, PlaceKind};
use crate::space::choice::Refusal;
use crate::space::generator::{Generator, LevelOrigin, Requirement};
use crate::text::{brief, first_duplicate, grouped};

/// What a generator is laid out for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    /// A strategy gets a factor if its outline shows no more than so many levels.
    Covering { most_inferred: usize },
    /// The same, and a tree's levels are its shapes.
    Exhaustive { most_inferred: usize },
    /// As an element or a node, or as one form of a dependent space. No plan covers it.
    Nested,
    /// As the saved cases of format 2 have it. An ordinary type has no factor, a tree is one site,
    /// and each element of an array is placed.
    Format2,
}

pub(super) struct LayoutBuilder {
    pub(super) layout: Layout,
    pub(super) mode: Mode,
    /// Their names are looked up once the whole space is placed. Each with the place of its rule.
    pub(super) unbound: Vec<(usize, String, Requirement)>,
    /// Those of the spaces that the next one lies inside.
    pub(super) requirements: Vec<Requirement>,
    pub(super) filters_around: usize,
    /// How many times `cover_map` has been placed.
    pub(super) maps: usize,
    /// How many dependent spaces the next one lies inside. In one, `[0, len - 1]` may repeat a level.
    pub(super) dependents: usize,

    // Where the next factor goes.
    pub(super) name: String,
    pub(super) path: Vec<usize>,
    pub(super) guard: Option<Guard>,
    pub(super) depth: usize,
    /// The site of the tree that it lies inside.
    pub(super) root: Option<usize>,
}

impl LayoutBuilder {
    pub(super) fn new(layout: Layout, mode: Mode, dependents: usize) -> Self {
        let (unbound, requirements, name, path) = Default::default();
        Self {
            layout,
            mode,
            unbound,
            requirements,
            filters_around: 0,
            maps: 0,
            dependents,
            name,
            path,
            guard: None,
            depth: 0,
            root: None,
        }
    }

    /// Where the next factor and the next site go.
    pub(super) fn start(&self) -> (FactorId, usize) {
        (self.layout.model.factors.len(), self.layout.sites.len())
    }

    pub(super) fn since(&self, (factor, site): (FactorId, usize)) -> Footprint {
        Footprint { factors: factor..self.start().0, sites: site..self.start().1 }
    }

    /// For what was added since `start`. If that began with a site at this path, it is that site.
    pub(super) fn finish_place(
        &mut self,
        generator: &Generator,
        start: (FactorId, usize),
        kind: PlaceKind,
    ) -> Rc<Place> {
        let footprint = self.since(start);
        let this_site = self.layout.sites.get_mut(start.1).filter(|site| site.path == self.path);
        let site = this_site.map(|site| {
            site.factors = footprint.factors.clone();
            start.1
        });
        Rc::new(Place { generator: generator.clone(), footprint, site, kind })
    }

    /// What the space being placed is called in messages.
    pub(super) fn name(&self) -> &str {
        if self.name.is_empty() { "value" } else { &self.name }
    }

    /// Goes to the inner choice at `place`. [`leave`](Self::leave) takes what this gives.
    pub(super) fn enter(
        &mut self,
        name: &str,
        place: usize,
        guard: Option<Guard>,
    ) -> (String, Option<Guard>) {
        let (name, guard) = (joined(&self.name, name), guard.or_else(|| self.guard.clone()));
        self.path.push(place);
        (std::mem::replace(&mut self.name, name), std::mem::replace(&mut self.guard, guard))
    }

    pub(super) fn leave(&mut self, outer: (String, Option<Guard>)) {
        (self.name, self.guard) = outer;
        self.path.pop();
    }

    pub(super) fn error(&self, what: &str) -> Error {
        Error::new(ErrorKind::Model, format!("`{}` {what}", self.name()))
    }

    /// For a space with no value. Inside an alternative, the others still have some.
    pub(super) fn emptiness(&self, what: &str) -> Refusal {
        if self.guard.is_none() {
            Refusal::Empty(self.error(what))
        } else {
            self.error(what).into()
        }
    }

    /// Its first `own_classes` levels are of covary's choice.
    pub(super) fn factor(
        &mut self,
        labels: Vec<String>,
        origin: LevelOrigin,
        own_classes: usize,
    ) -> Result<FactorId, Refusal> {
        if labels.is_empty() {
            return Err(self.emptiness("has no levels; give it at least one"));
        } else if labels.len() >= MAX_LEVELS {
            return Err(self
                .error(&format!(
                    "has more than {} levels; pick some with `values` or `boundaries`, split them \
                     with `classes!`, or keep it random with `sample`",
                    grouped(MAX_LEVELS - 1)
                ))
                .into());
        } else if let Some(label) = first_duplicate(&mut labels.iter().map(String::as_str)) {
            return Err(self
                .error(&format!(
                    "has two levels that read `{}`; remove one, or label them: `\"label\" => ..` in \
                     `labelled!`, `classes!` or `one_of!`",
                    brief(label)
                ))
                .into());
        }
        let factor = Factor::new(self.name(), labels.into_iter().map(LevelSpec::new).collect());
        self.layout.model.factors.push(Factor { guard: self.guard.clone(), ..factor });
        self.layout.origins.push(origin);
        self.layout.own_classes.push(own_classes);
        Ok(self.layout.model.factors.len() - 1)
    }

    /// A factor of `classes`, if there are any.
    pub(super) fn classes(
        &mut self,
        classes: Vec<Rc<str>>,
        origin: LevelOrigin,
        own_classes: usize,
    ) -> Result<PlaceKind, Refusal> {
        if classes.is_empty() {
            return Ok(PlaceKind::Drawn);
        }
        let labels = classes.iter().map(|class| class.to_string()).collect();
        Ok(PlaceKind::Class(self.factor(labels, origin, own_classes)?, classes))
    }

    pub(super) fn site(&mut self, generator: &Generator, leads_its_levels: bool) -> &mut Site {
        let (index, factor) = (self.layout.sites.len(), self.layout.model.factors.len());
        self.layout.sites.push(Site {
            name: self.name().to_owned(),
            factors: factor..factor,
            guard: self.guard.clone(),
            is_random: true,
            leads_its_levels,
            parents: None,
            outermost: self.root.unwrap_or(index),
            is_root: false,
            generator: generator.clone(),
            probes: Vec::new(),
            path: self.path.clone(),
        });
        &mut self.layout.sites[index]
    }

    pub(super) fn note_as_sampled(&mut self) {
        self.layout.sampled.push(self.name().to_owned());
    }
}

pub(super) fn only(factor: FactorId, level: usize) -> Option<Guard> {
    Some(Guard { factor, levels: [level as _].into_iter().collect() })
}

pub(super) fn joined(path: &str, name: &str) -> String {
    if path.is_empty() { name.to_owned() } else { format!("{path}.{name}") }
}
