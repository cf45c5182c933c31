//! What a generator amounts to once it is placed: a model, its sites, and its named parts.

use std::cell::{OnceCell, RefCell};
use std::ops::Range;
use std::rc::Rc;

use covary_engine::{
    Cell, Error, ErrorKind, FactorId, Formula, Guard, LevelId, Model, PartialRow, Row, Solver,
};
use proptest::test_runner::Config;

use super::class::Class;
use super::extent::{Extent, Footprint};
use super::place::{Filling, Place};
use super::reading::Reading;
use crate::space::choice::{Choice, Erased, GivenValue, Members};
use crate::space::draw::Seed;
use crate::space::generator::{Form, Generator, LevelOrigin};
use crate::space::steering::is_steerable;
use crate::text::suggestion;

#[derive(Default)]
pub(crate) struct Layout {
    pub(crate) model: Model,
    /// One for each factor.
    pub(crate) origins: Vec<LevelOrigin>,
    /// For each factor, how many of its first levels are classes that covary chose.
    pub(super) own_classes: Vec<usize>,
    /// Each before those inside it.
    pub(crate) sites: Vec<Site>,
    /// Inner parts come before the one that holds them, so the whole space is last.
    pub(crate) parts: Vec<Part>,
    pub(crate) sequences: Vec<Sequence>,
    pub(in crate::space) rules: Vec<Rule>,
    /// One for each rule, once they have been asked.
    pub(super) formulas: Vec<Formula>,
    pub(in crate::space) dependencies: Vec<Dependency>,
    /// The names of what no factor has a say in.
    pub(crate) sampled: Vec<String>,
    /// For each of the plan's examples, the values that it gives to sites.
    pub(crate) given: Vec<Vec<(usize, Rc<GivenValue>)>>,
    /// Those values and the special ones, once they have been read.
    pub(in crate::space) seeds: OnceCell<Vec<Seed>>,
    /// The limits under which strategies draw.
    pub(in crate::space) config: Rc<Config>,
    /// Whether the model came finished, from a file, with its factors in a fixed order.
    pub(crate) is_from_file: bool,
    /// The test set that came with such a model.
    pub(crate) own_rows: Vec<PartialRow>,
    /// A vector of spaces whose unnamed members another process may have in another order.
    pub(crate) unsure_members: Option<String>,
    /// The constraints that ruled rows out while they were shown drawn values.
    pub(crate) judged_by_draws: Vec<String>,
    /// The factors that the outlines of strategies have shown.
    pub(crate) inferred: Vec<FactorId>,
    /// The values that constraints name, each with its site.
    pub(super) named_values: Vec<(usize, Choice)>,
    /// The factors whose levels the user listed, but that only some earlier values have.
    pub(super) listed_for_some_cases: Vec<FactorId>,
    /// Whether the whole value is mapped from its members.
    pub(in crate::space) is_mapped: bool,
    /// Whether a value tells if its row is negative, and so depends on more than its footprint.
    pub(in crate::space) shows_negativity: bool,
    /// Whether the roots of its trees have factors for their fields.
    pub(in crate::space) unfolds_trees: bool,
    /// As an element or a node, for its rules on levels. `None` if they leave no row.
    pub(super) solver: OnceCell<Option<RefCell<Solver>>>,
}

/// A value that is drawn for each case.
pub(crate) struct Site {
    pub(crate) name: String,
    /// Those that say what it is like. A sample has none.
    pub(crate) factors: Range<FactorId>,
    pub(crate) guard: Option<Guard>,
    /// False if each class is one fixed value, which is drawn only so that it can shrink.
    pub(crate) is_random: bool,
    /// Whether a value may be drawn first, or shrunk, and its levels then read off it. Else the
    /// levels are the user's classes, and pick the value.
    pub(crate) leads_its_levels: bool,
    /// What its space is made from, if that is other values of the case.
    pub(crate) parents: Option<Extent>,
    /// The site that it lies inside, or else itself.
    pub(in crate::space) outermost: usize,
    /// Whether it is the root of a tree, whose fields are placed.
    pub(in crate::space) is_root: bool,
    pub(in crate::space) generator: Generator,
    /// For a dependent list or text of which only the bounds vary: some of its spaces, the longest first.
    pub(in crate::space) probes: Vec<Generator>,
    pub(in crate::space) path: Vec<usize>,
}

/// A named member of a space: an argument, a field, a payload.
pub(crate) struct Part {
    /// Dotted. Empty for a whole space that has no name.
    pub(crate) name: String,
    pub(crate) place: Rc<Place>,
    pub(in crate::space) path: Vec<usize>,
    /// How many parts it lies inside.
    pub(super) depth: usize,
    pub(in crate::space) guard: Option<Guard>,
}

/// A sequence, whose causes may differ only by their positions.
pub(crate) struct Sequence {
    pub(crate) length: FactorId,
    pub(crate) elements: Vec<Footprint>,
}

/// A space that was made from the values of earlier ones.
pub(in crate::space) struct Dependency {
    pub(in crate::space) dependent: Footprint,
    pub(super) read: Extent,
    pub(super) built: Extent,
}

/// A closure, tied to the factors and sites that it is shown.
pub(in crate::space) struct Rule {
    pub(super) name: String,
    /// It applies only to the rows where this holds.
    pub(super) guard: Option<Guard>,
    /// Of the generator that it was put on.
    pub(in crate::space) path: Vec<usize>,
    /// What decides its answer.
    pub(in crate::space) read: Extent,
    /// What its arguments are made of, which is more where it reads only some of their fields.
    pub(super) built: Extent,
    pub(super) arguments: Vec<Argument>,
    pub(super) holds: Rc<dyn Fn(Members) -> bool>,
    /// Whether it only orders a range's ends, so that a few values settle each of its answers.
    pub(super) is_an_order: bool,
    /// For a rule of covary's own, which need not be asked.
    pub(super) tie: Option<Tie>,
}

pub(super) enum Argument {
    /// What the generator builds at that place and path.
    Value(Generator, Rc<Place>, Vec<usize>),
    Class(Class, FactorId),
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

impl Site {
    /// The generator that stands for its values.
    pub(in crate::space) fn typical(&self) -> &Generator {
        self.probes.first().unwrap_or(&self.generator)
    }

    /// Its choice in `record`, as one of its [`typical`](Self::typical) generator.
    pub(in crate::space) fn typical_in<'a>(&self, record: &'a Choice) -> Option<&'a Choice> {
        match record.at(&self.path)? {
            Choice::Dependent(made) if !self.probes.is_empty() => Some(&made.choice),
            choice => Some(choice),
        }
    }

    pub(crate) fn is_active(&self, row: &[LevelId]) -> bool {
        self.guard.as_ref().is_none_or(|guard| guard.holds(row))
    }
}

impl Layout {
    pub(in crate::space) fn root(&self) -> &Place {
        &self.parts.last().expect("a layout holds the whole space").place
    }

    /// The draft that `row` makes of a place, with those that `of_site` gives.
    pub(in crate::space) fn draft_of(
        &self,
        place: &Place,
        row: &[LevelId],
        of_site: &dyn Fn(usize) -> Option<Choice>,
    ) -> Choice {
        place.draft(row, &Filling { is_negative: self.is_shown_negative(row), of_site })
    }

    pub(in crate::space) fn is_shown_negative(&self, row: &[LevelId]) -> bool {
        self.shows_negativity && self.model.negative_cells(row).next().is_some()
    }

    /// A valid row that holds `cells`, and no other negative level unless it must.
    pub(crate) fn complete_cleanly(
        &self,
        solver: &mut Solver,
        cells: &[Cell],
        near: &[LevelId],
    ) -> Option<Row> {
        let row = solver.complete(cells, near)?;
        if self.model.negative_cells(&row).all(|cell| cells.contains(&cell)) {
            return Some(row);
        }
        let mut clean = solver.clone();
        self.model.negative_levels().for_each(|cell| clean.forbid(&[cell]));
        clean.complete(cells, near).or(Some(row))
    }

    /// The same for a row in which `site` exists. A constraint may rule out some levels of its guard.
    pub(crate) fn row_with_site(
        &self,
        solver: &mut Solver,
        site: usize,
        near: &[LevelId],
    ) -> Option<Row> {
        let Some(Guard { factor, levels }) = &self.sites[site].guard else {
            return self.complete_cleanly(solver, &[], near);
        };
        levels
            .levels()
            .iter()
            .find_map(|&level| self.complete_cleanly(solver, &[(*factor, level)], near))
    }

    pub(in crate::space) fn read(&self, record: &Choice, near: &[LevelId]) -> Reading {
        Reading::new(&self.model, self.root(), record, near)
    }

    /// For each site, what `record` has there, if the levels of its row `old` that say what that is
    /// like are those of `new` too.
    pub(in crate::space) fn kept(
        &self,
        record: &Choice,
        old: &[LevelId],
        new: &[LevelId],
    ) -> Vec<Option<Choice>> {
        let kept = |site: &Site| {
            let is_alike =
                site.is_active(old) && old[site.factors.clone()] == new[site.factors.clone()];
            record.at(&site.path).filter(|_| is_alike).cloned()
        };
        self.sites.iter().map(kept).collect()
    }

    /// `extent`, and all that its dependent spaces were made from, or else read.
    pub(super) fn with_parents(&self, mut extent: Extent, is_built: bool) -> Extent {
        for Dependency { dependent, read, built } in &self.dependencies {
            if extent.meets(dependent) {
                extent.merge(if is_built { built } else { read });
            }
        }
        extent
    }

    /// The sites that `row` draws, without those inside others.
    pub(crate) fn active_sites(&self, row: &[LevelId]) -> Vec<usize> {
        let is_active =
            |&site: &usize| self.sites[site].outermost == site && self.sites[site].is_active(row);
        (0..self.sites.len()).filter(is_active).collect()
    }

    /// Whether `row` can give other values when it is drawn again.
    pub(crate) fn is_random(&self, row: &[LevelId]) -> bool {
        self.sites.iter().any(|site| site.is_random && !site.is_root && site.is_active(row))
    }

    /// The site that `factor` says something of.
    pub(crate) fn site_of(&self, factor: FactorId) -> Option<usize> {
        self.sites.iter().position(|site| site.factors.contains(&factor))
    }

    /// Whether the level of `factor` may change as a value is shrunk.
    pub(crate) fn follows_a_value(&self, factor: FactorId) -> bool {
        self.site_of(factor).is_some_and(|site| self.sites[site].leads_its_levels)
    }

    /// Whether covary itself has sorted some values into levels, so that no row has them all.
    pub(crate) fn has_own_classes(&self) -> bool {
        self.sites.iter().any(|site| site.leads_its_levels)
    }

    /// Whether each level of `factor` stands for many values.
    pub(crate) fn has_classes(&self, factor: FactorId) -> bool {
        self.sites.iter().any(|site| !site.is_root && site.factors.contains(&factor))
    }

    /// The names of the samples that are only ever drawn plainly.
    pub(crate) fn unsteered(&self) -> Vec<String> {
        let is_plain = |site: &&Site| matches!(&*site.generator.form, Form::Strategies(strategies) if !strategies.may_steer || !is_steerable());
        self.sites.iter().filter(is_plain).map(|site| site.name.clone()).collect()
    }

    /// How many of its sites hold lists or trees, which are slow to draw.
    pub(crate) fn collections(&self) -> usize {
        self.sites.iter().filter(|site| !site.is_root && site.generator.holds_a_list()).count()
    }

    /// Whether covary chose this level, and not the user.
    pub(crate) fn is_own_class(&self, (factor, level): Cell) -> bool {
        self.own_classes.get(factor).is_some_and(|&count| {
            usize::from(level) < count
                || count > 0 && self.model.factors[factor].level(level).is_none()
        })
    }

    /// Whether this level must pass, though not with each other one.
    pub(crate) fn is_listed_for_some_cases(&self, (factor, level): Cell) -> bool {
        self.listed_for_some_cases.contains(&factor)
            && self.model.factors[factor].level(level).is_some()
    }

    /// The factors of the part or factor with this name.
    pub(crate) fn factors_named(&self, name: &str) -> Result<Range<FactorId>, Error> {
        let part = self.parts.iter().find(|part| part.name == name);
        let factor = || self.model.factors.iter().position(|factor| factor.name == name);
        match part
            .map(|part| part.place.footprint.factors.clone())
            .or_else(|| factor().map(|id| id..id + 1))
        {
            Some(factors) if !factors.is_empty() => Ok(factors),
            Some(_) => {
                Err(Error::new(ErrorKind::Model, format!("`{name}` has no levels to cover")))
            }
            None => Err(self.unknown_name(name, ErrorKind::Model)),
        }
    }

    pub(in crate::space) fn unknown_name(&self, name: &str, kind: ErrorKind) -> Error {
        let mut known: Vec<_> =
            self.model.factors.iter().map(|factor| factor.name.as_str()).collect();
        for part in &self.parts {
            known.extend(
                (!part.name.is_empty() && !known.contains(&&*part.name)).then_some(&*part.name),
            );
        }
        Error::new(kind, format!("nothing is named `{name}`; {}", suggestion(name, known)))
    }

    /// The members of the whole space, if it has nothing else: a test's arguments.
    pub(crate) fn arguments(&self) -> Vec<&Part> {
        let members: Vec<_> = self.parts.iter().filter(|part| part.depth == 1).collect();
        let factors: usize = members.iter().map(|part| part.place.footprint.factors.len()).sum();
        if factors == self.model.factors.len() { members } else { Vec::new() }
    }
}

impl Rule {
    /// Without a record, its arguments must have only levels in `row`. It cannot look into an
    /// example's value, and lets that pass.
    pub(super) fn holds(&self, layout: &Layout, row: &[LevelId], record: Option<&Choice>) -> bool {
        let mut values = Vec::with_capacity(self.arguments.len());
        for argument in &self.arguments {
            values.push(match (argument, record) {
                (Argument::Class(class, factor), _) => {
                    Erased::new(Class { index: row[*factor].into(), ..class.clone() })
                }
                (Argument::Value(generator, place, _), None) => {
                    generator.value(&layout.draft_of(place, row, &|_| None))
                }
                (Argument::Value(generator, _, path), Some(record)) => match record.at(path) {
                    Some(choice) => generator.value(choice),
                    None => return true,
                },
            });
        }
        (self.holds)(Members::new(values))
    }
}
