//! What a space amounts to once it is placed: a model, its sites, and its named parts.

use std::any::{Any, TypeId};
use std::ops::Range;
use std::rc::Rc;

use covary_engine::{
    Cell, Error, ErrorKind, FactorId, Formula, Guard, Lack, LevelId, LevelSpec, Model, PartialRow,
};
use itertools::Itertools;

use super::anatomy::{Anatomy, Extent, Footprint};
use super::case::Case;
use super::sites::Sites;
use crate::debug_text::comparable;
use crate::text::{listed, suggestion};

/// Reads a value back from a case.
#[expect(missing_debug_implementations, reason = "only the macros name it")]
pub struct Build<T> {
    read: Rc<dyn Fn(&Case) -> T>,
    pub(super) anatomy: Anatomy,
}

impl<T> Build<T> {
    /// From a function of the case.
    pub fn new(read: impl Fn(&Case) -> T + 'static) -> Self {
        Self { read: Rc::new(read), anatomy: Anatomy::default() }
    }

    /// The value in `case`, whose draws must have been realized.
    pub fn get(&self, case: &Case) -> T {
        (self.read)(case)
    }

    /// This member's value as a field that `step` reaches, such as `.tls`.
    pub fn field(&self, step: &str) -> (String, Anatomy) {
        (step.to_owned(), self.anatomy.clone())
    }

    /// Promises that the value holds each of `fields` as it was built.
    pub fn with_fields(mut self, fields: Vec<(String, Anatomy)>) -> Self {
        self.anatomy.fields = fields.into();
        self
    }
}

impl<T> Clone for Build<T> {
    fn clone(&self) -> Self {
        Self { read: Rc::clone(&self.read), anatomy: self.anatomy.clone() }
    }
}

/// A named member of a space: an argument, a field, a payload.
pub(crate) struct Part {
    /// Dotted. Empty for a whole space that has no name.
    pub(crate) name: String,
    pub(crate) footprint: Footprint,
    /// How many parts it lies inside.
    pub(super) depth: usize,
    pub(super) guard: Option<Guard>,
    pub(super) type_id: TypeId,
    pub(super) type_name: &'static str,
    pub(super) value: Build<Box<dyn Any>>,
    pub(super) text: Build<String>,
    pub(super) anatomy: Anatomy,
}

/// A space that was made from the values of earlier ones.
pub(super) struct Dependency {
    pub(super) dependent: Footprint,
    pub(super) parents: Extent,
}

/// A sequence, from which shrinking can remove an element.
pub(crate) struct Sequence {
    pub(crate) length: FactorId,
    pub(crate) elements: Vec<Footprint>,
}

/// A constraint's closure, tied to the factors and sites that it is shown.
pub(super) struct Rule {
    pub(super) name: String,
    /// It applies only to the rows where this holds.
    pub(super) guard: Option<Guard>,
    /// What decides its answer.
    pub(super) read: Extent,
    /// What its arguments are made of, which is more where it reads only some of their fields.
    pub(super) built: Extent,
    pub(super) holds: Build<bool>,
    /// For a rule of covary's own, which need not be asked.
    pub(super) tie: Option<Tie>,
}

/// Keeps a dependent space to the levels that it has for the levels of its parents.
pub(super) struct Tie {
    /// The name of that space.
    pub(super) dependent: String,
    pub(super) formula: Formula,
    /// The parents' levels for which making the space failed. Another constraint must refuse them.
    pub(super) failures: Vec<(Vec<Cell>, Error)>,
    /// The parents' levels with which it never has a value.
    pub(super) lost: Vec<Cell>,
}

/// What another process can count on about the order of a factor's levels.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum LevelOrigin {
    /// They stand in the source or in a file, so each process has them in this order.
    Written,
    /// They were collected at run time, and only their labels tell them apart.
    Collected {
        /// Whether they came straight from a hash set.
        is_hashed: bool,
        /// Whether their type can hold no string that was made at run time.
        is_literal: bool,
    },
    /// They are numbered, and were worked out from `inputs`, which another process may have in
    /// another order. If `is_fixed`, they stand in an array or a range.
    Derived { inputs: Vec<String>, is_fixed: bool },
    /// A search by the clock chose them, so another process has others.
    Timed,
}

pub(crate) struct Layout {
    pub(crate) model: Model,
    /// One for each factor.
    pub(crate) origins: Vec<LevelOrigin>,
    pub(crate) sites: Sites,
    /// Inner parts come before the one that holds them, so the whole space is last.
    pub(crate) parts: Vec<Part>,
    /// Whether the model came finished, from a file, with its factors in a fixed order.
    pub(crate) is_from_file: bool,
    /// The test set that came with such a model.
    pub(crate) own_rows: Vec<PartialRow>,
    /// A vector of spaces whose unnamed members another process may have in another order.
    pub(crate) unsure_members: Option<String>,
    /// The constraints that ruled rows out while they were shown drawn values.
    pub(crate) judged_by_draws: Vec<String>,
    /// What the user must be told, since no test will: the levels that those constraints removed.
    pub(crate) cautions: Vec<String>,
    /// Whether the whole value is mapped from its members.
    pub(super) is_mapped: bool,
    pub(crate) sequences: Vec<Sequence>,
    pub(super) rules: Vec<(Rule, Formula)>,
    pub(super) dependencies: Vec<Dependency>,
    /// Whether a value tells if its row is negative, and so depends on more than its footprint.
    pub(super) shows_negativity: bool,
}

/// `extent`, and all that its dependent spaces were made from.
pub(super) fn with_parents(dependencies: &[Dependency], mut extent: Extent) -> Extent {
    for Dependency { dependent, parents } in dependencies {
        if extent.meets(dependent) {
            extent.merge(parents);
        }
    }
    extent
}

impl Layout {
    /// The factors of the part or factor with this name.
    pub(crate) fn factors_named(&self, name: &str) -> Result<Range<FactorId>, Error> {
        let part = self.parts.iter().find(|part| part.name == name);
        let factor = || self.model.factors.iter().position(|factor| factor.name == name);
        match part.map(|part| part.footprint.factors.clone()).or_else(|| factor().map(|f| f..f + 1))
        {
            Some(factors) if !factors.is_empty() => Ok(factors),
            Some(_) => {
                Err(Error::new(ErrorKind::Model, format!("`{name}` has no levels to cover")))
            }
            None => Err(self.unknown_name(name, ErrorKind::Model)),
        }
    }

    pub(super) fn unknown_name(&self, name: &str, kind: ErrorKind) -> Error {
        let factors = self.model.factors.iter().map(|factor| factor.name.as_str());
        let parts = self.parts.iter().map(|part| part.name.as_str());
        let known = factors.chain(parts).filter(|name| !name.is_empty()).unique().collect_vec();
        Error::new(kind, format!("nothing is named `{name}`; {}", suggestion(name, known)))
    }

    /// The members of the whole space, if it has nothing else: a test's arguments.
    pub(crate) fn arguments(&self) -> Vec<&Part> {
        let members = self.parts.iter().filter(|part| part.depth == 1).collect_vec();
        let factors: usize = members.iter().map(|part| part.footprint.factors.len()).sum();
        if factors == self.model.factors.len() { members } else { Vec::new() }
    }

    /// Draws the case's values, so that it can be built. A drawn value that a constraint refuses
    /// is an error, since the constraint allowed its class.
    pub(crate) fn realize(&self, case: &Case) -> Result<(), Error> {
        for site in self.sites.active(&case.row) {
            self.sites.realize(case, site)?;
        }
        let is_broken = |rule: &&Rule| rule.sees_draws(self, &case.row) && !rule.holds.get(case);
        match self.rules.iter().map(|(rule, _)| rule).find(is_broken) {
            Some(rule) => Err(rule.disagreement(self, case)),
            None => Ok(()),
        }
    }
}

impl Rule {
    pub(super) fn drawn_sites(
        &self,
        layout: &Layout,
        row: &[LevelId],
    ) -> impl Iterator<Item = usize> {
        self.read.sites.iter().copied().filter(|&site| layout.sites[site].is_active(row))
    }

    pub(super) fn sees_draws(&self, layout: &Layout, row: &[LevelId]) -> bool {
        self.drawn_sites(layout, row).next().is_some()
    }

    /// Draws what its arguments hold. Tells whether each dependent value among them has one.
    pub(super) fn realize(&self, layout: &Layout, case: &Case) -> Result<bool, Error> {
        for &site in &self.built.sites {
            match layout.sites[site].is_active(&case.row).then(|| layout.sites.realize(case, site))
            {
                Some(Err(error)) if error.lacks(Lack::Draw) => return Ok(false),
                Some(Err(error)) => return Err(error),
                _ => {}
            }
        }
        Ok(true)
    }

    /// The constraint refuses `case`, and allows other values of the same classes.
    pub(super) fn disagreement(&self, layout: &Layout, case: &Case) -> Error {
        let drawn = self.drawn_sites(layout, &case.row).map(|index| {
            let site = &layout.sites[index];
            let text = layout.sites.text(case, index).unwrap_or_default();
            match site.factor {
                Some(factor) => {
                    let class = &layout.model.factors[factor].levels[usize::from(case.row[factor])];
                    format!("{} = {text} (in the class `{}`)", site.name, class.label)
                }
                None => format!("{} = {text} (sampled)", site.name),
            }
        });
        let message = format!(
            "the constraint {} cuts through a class: it refuses {}, and allows other values drawn \
             there. Constraints rule on levels: split the class where the answer changes, or use \
             `prop_assume!` in the body",
            self.name,
            listed(drawn)
        );
        Error::new(ErrorKind::Constraint, message)
    }
}

/// The level that `text`, the `Debug` text of a value or of a label, stands for.
pub(super) fn find_level(levels: &[LevelSpec], text: &str) -> Result<LevelId, String> {
    let labels = levels.iter().map(|level| level.label.as_str());
    let as_value = labels.clone().position(|label| label == text);
    let as_label = || labels.clone().position(|label| format!("{label:?}") == text);
    let is_reordered = |label: &str| text.contains('{') && comparable(label) == comparable(text);
    let reordered = || labels.clone().positions(is_reordered).exactly_one().ok();
    match as_value.or_else(as_label).or_else(reordered) {
        Some(level) => Ok(level as LevelId),
        None => Err(format!("has no level {text}; {}", suggestion(text.trim_matches('"'), labels))),
    }
}

pub(super) fn joined(path: &str, name: &str) -> String {
    if path.is_empty() { name.to_owned() } else { format!("{path}.{name}") }
}
