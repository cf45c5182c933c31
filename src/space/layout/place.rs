//! Where a generator's picks stand in a row, and the draft that a row makes of them.

use std::collections::HashMap;
use std::rc::Rc;

use covary_engine::{FactorId, LevelId, Row};

use super::extent::Footprint;
use crate::space::choice::Choice;
use crate::space::generator::Generator;

pub(crate) struct Place {
    pub(crate) generator: Generator,
    pub(crate) footprint: Footprint,
    pub(crate) site: Option<usize>,
    pub(crate) kind: PlaceKind,
}

pub(crate) enum PlaceKind {
    Level {
        factor: FactorId,
        /// Each level's index in the generator, if some of those are left out.
        indices: Option<Vec<u128>>,
    },
    /// With the labels of the factor's levels.
    Class(FactorId, Vec<Rc<str>>),
    Shape(FactorId, Vec<Choice>),
    /// No factor has a say in it.
    Drawn,
    Members(Vec<Rc<Place>>),
    Variants(FactorId, Vec<Rc<Place>>),
    /// The factor is the length.
    Sequence(FactorId, Vec<Rc<Place>>),
    /// The root of a tree.
    Root(Rc<Place>),
    /// What a space has in common for all the drawn values that it depends on.
    Outline(Rc<Place>),
    Forms(Forms),
    Negativity,
}

/// A dependent space, for each combination of the levels that it depends on.
pub(crate) struct Forms {
    pub(super) parents: Vec<FactorId>,
    pub(super) by_levels: HashMap<Row, usize>,
    /// A factor with a level for each form.
    pub(super) chooser: Option<FactorId>,
    pub(super) places: Vec<Rc<Place>>,
    /// Where all forms share their factors, the places are in rows of their own. This has, for each
    /// form and factor, its own level for each shared one.
    pub(super) shared: Vec<Vec<HashMap<LevelId, LevelId>>>,
}

/// What a row cannot say by itself.
pub(crate) struct Filling<'a> {
    pub(crate) is_negative: bool,
    /// The draft of a site, where that is not to be the row's.
    pub(crate) of_site: &'a dyn Fn(usize) -> Option<Choice>,
}

impl Forms {
    pub(super) fn form_in(&self, row: &[LevelId]) -> Option<usize> {
        self.by_levels
            .get(&self.parents.iter().map(|&factor| row[factor]).collect::<Row>())
            .copied()
    }
}

impl Place {
    /// A cell that has no level stays open.
    pub(crate) fn draft(&self, row: &[LevelId], filling: &Filling<'_>) -> Choice {
        self.site
            .and_then(filling.of_site)
            .or_else(|| self.of_row(row, filling))
            .unwrap_or(Choice::OPEN)
    }

    fn of_row(&self, row: &[LevelId], filling: &Filling<'_>) -> Option<Choice> {
        let level = |factor: &FactorId| {
            Some(row[*factor]).filter(|&level| level != LevelId::MAX).map(usize::from)
        };
        let span = |places: &[Rc<Self>]| {
            Choice::Span(places.iter().map(|place| place.draft(row, filling)).collect())
        };
        Some(match &self.kind {
            PlaceKind::Level { factor, indices: None } => Choice::Level(level(factor)? as u128),
            PlaceKind::Level { factor, indices: Some(all) } => {
                Choice::Level(*all.get(level(factor)?)?)
            }
            PlaceKind::Class(factor, classes) => Choice::Open(classes.get(level(factor)?).cloned()),
            PlaceKind::Shape(factor, shapes) => shapes.get(level(factor)?)?.clone(),
            PlaceKind::Drawn => Choice::OPEN,
            PlaceKind::Members(places) => span(places),
            PlaceKind::Variants(factor, payloads) => {
                Choice::variant(level(factor)?, payloads.get(level(factor)?)?.draft(row, filling))
            }
            PlaceKind::Sequence(factor, elements) => span(elements.get(..level(factor)?)?),
            PlaceKind::Root(place) | PlaceKind::Outline(place) => place.draft(row, filling),
            PlaceKind::Negativity => Choice::Level(filling.is_negative.into()),
            PlaceKind::Forms(forms) => {
                let form = forms.form_in(row)?;
                let draft = match forms.shared.get(form) {
                    None => forms.places[form].draft(row, filling),
                    Some(shared) => {
                        let cells = shared.iter().zip(&row[self.footprint.factors.clone()]);
                        let row = cells.map(|(places, level)| {
                            places.get(level).copied().unwrap_or(LevelId::MAX)
                        });
                        forms.places[form].draft(&row.collect::<Row>(), filling)
                    }
                };
                forms.places[form].generator.made(None, draft)
            }
        })
    }
}
