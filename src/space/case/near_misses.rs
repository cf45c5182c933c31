//! The seeds of a plan, and the cases that each hold one near miss of one.

use std::rc::Rc;

use covary_engine::lists::sort_by_key;
use covary_engine::{Cell, Row};

use crate::space::choice::{Choice, Refusal, Source};
use crate::space::draw::Seed;
use crate::space::layout::{Layout, drawing};
use crate::space::parsing::read_printed;
use crate::space::spelling::spell_draft;

/// One of the flaws at one of the places of a seed.
pub(crate) struct NearMiss {
    /// The index of the example whose other values it keeps.
    pub(crate) example: Option<usize>,
    /// What a row must hold for the seed's site to be there.
    pub(crate) guard: Option<Cell>,
    /// Of its seed.
    pub(crate) size: usize,
    pub(crate) places: usize,
}

impl Layout {
    /// By name and text, since another process may have them in another order.
    fn seeds(&self) -> &[Seed] {
        self.seeds.get_or_init(|| {
            let mut all = Vec::new();
            for (example, given) in self.given.iter().enumerate() {
                for (site, given) in given {
                    let generator = &self.sites[*site].generator;
                    let value = read_printed(generator, &given.text);
                    all.extend(value.map(|read| Seed::new(*site, generator, read, Some(example))));
                }
            }
            for (site, place) in self.sites.iter().enumerate() {
                for (_, value) in place.generator.special() {
                    all.push(Seed::new(site, &place.generator, value.clone(), None));
                }
            }
            sort_by_key(&mut all, |Seed { site, value, example, .. }| {
                let (site, given) = (&self.sites[*site], example.map(|at| &self.given[at]));
                let company =
                    Vec::from_iter(given.into_iter().flatten().map(|entry| &entry.1.text));
                (&site.name, spell_draft(&site.generator, value), company)
            });
            all
        })
    }

    /// Lets any value of an example's type be drawn near it.
    pub(super) fn sow(&self, source: &mut Source) {
        for Seed { site, value, example, places, .. } in self.seeds() {
            // A dependent value brings its own space along, which another site need not share.
            let is_bound = || value.any(|choice| matches!(choice, Choice::Dependent(_)));
            if example.is_some() && *places > 0 && !is_bound() {
                source.seeds.push((self.sites[*site].generator.form_type, value.clone()));
            }
        }
    }

    /// They are known by their numbers.
    pub(crate) fn near_misses(&self) -> usize {
        self.seeds().iter().map(Seed::near_misses).sum()
    }

    /// With the number of that near miss among the seed's own.
    fn seed_of(&self, mut number: usize) -> Option<(&Seed, usize)> {
        for seed in self.seeds() {
            let Some(later) = number.checked_sub(seed.near_misses()) else {
                return Some((seed, number));
            };
            number = later;
        }
        None
    }

    pub(crate) fn near_miss(&self, number: usize) -> Option<NearMiss> {
        let (seed, _) = self.seed_of(number)?;
        let guard = self.sites[seed.site].guard.as_ref();
        let guard = guard.map(|guard| (guard.factor, guard.levels.levels()[0]));
        Some(NearMiss { example: seed.example, guard, size: seed.size, places: seed.places })
    }

    pub(super) fn with_near_miss(
        &self,
        row: &Row,
        number: usize,
        source: &mut Source,
    ) -> Result<(Row, Choice), Refusal> {
        let lack = || Refusal::empty("its space has no such near miss".to_owned());
        let (seed, number) = self.seed_of(number).ok_or_else(lack)?;
        let (site, mut drafts) = (&self.sites[seed.site], self.opened(false));
        let value = drawing(source, None).near_miss(&site.generator, &seed.value, number);
        let value = value.ok_or_else(lack)?;
        for (site, given) in seed.example.into_iter().flat_map(|at| &self.given[at]) {
            let is_read = |other: &&Seed| (other.site, other.example) == (*site, seed.example);
            let read = self.seeds().iter().find(is_read).map(|other| other.value.clone());
            drafts[*site] = read.or_else(|| Some(Choice::Given(Rc::clone(given))));
        }
        drafts[seed.site] = Some(value.clone());
        let (row, record) = self.near_row(row, drafts, source)?;
        // The space of a dependent value may have put another in its place.
        (record.at(&site.path) == Some(&value)).then_some((row, record)).ok_or_else(lack)
    }
}
