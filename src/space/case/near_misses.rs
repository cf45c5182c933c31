//! The seeds of a plan, and the cases that each hold one near miss of one.

use std::rc::Rc;

use covary_engine::lists::sort_by_key;
use covary_engine::{Random, Row};

use super::making::{Aim, Case};
use crate::space::choice::{Choice, GivenValue, Refusal, Source};
use crate::space::draw::Seed;
use crate::space::generator::Generator;
use crate::space::layout::{Layout, drawing, simplest};
use crate::space::parsing::{read_in_part, read_printed};
use crate::space::spelling::spell_draft;

const NO_SUCH_NEAR_MISS: &str = "its space has no such near miss";

/// One of the flaws at one of the places of a seed.
pub(crate) struct NearMiss {
    /// The index of the example whose other values it keeps.
    pub(crate) example: Option<usize>,
    /// These three are its seed's.
    pub(crate) site: usize,
    pub(crate) size: usize,
    pub(crate) places: usize,
}

impl Layout {
    /// By name and text, since another process may have them in another order.
    fn seeds(&self) -> &[Seed] {
        self.seeds.get_or_init(|| {
            let mut all = Vec::new();
            for (example, given) in self.given.iter().enumerate() {
                all.extend(
                    given
                        .iter()
                        .filter_map(|(site, given)| self.seed_of_example(*site, given, example)),
                );
            }
            for (index, site) in self.sites.iter().enumerate().filter(|(_, site)| !site.is_root) {
                let generator = site.typical();
                for value in
                    Seed::specials(generator, &|draft| simplest(generator, draft, &self.config))
                {
                    all.push(Seed::new(index, generator, value, None));
                }
            }
            sort_by_key(&mut all, |Seed { site, generator, value, example, .. }| {
                let (site, given) = (&self.sites[*site], example.map(|at| &self.given[at]));
                let company =
                    Vec::from_iter(given.into_iter().flatten().map(|entry| &entry.1.text));
                (&site.name, spell_draft(generator, value), company)
            });
            all
        })
    }

    fn seed_of_example(&self, index: usize, given: &GivenValue, example: usize) -> Option<Seed> {
        let site =
            Some(&self.sites[index]).filter(|site| given.type_id == site.generator.form_type)?;
        let seed = |read: fn(&Generator, &str) -> Option<Choice>| {
            let mut generators = site.probes.iter().chain([&site.generator]);
            generators.find_map(|generator| {
                Some(Seed::new(index, generator, read(generator, &given.text)?, Some(example)))
            })
        };
        // The record of a value that went past a map would build another one.
        seed(read_printed)
            .map(|seed| Seed { is_whole: !given.is_mapped, ..seed })
            .or_else(|| seed(read_in_part).map(|seed| Seed { is_whole: false, ..seed }))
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
        Some(NearMiss {
            example: seed.example,
            site: seed.site,
            size: seed.size,
            places: seed.places,
        })
    }

    pub(super) fn with_near_miss(
        &self,
        row: &Row,
        number: usize,
        mut drafts: Vec<Option<Choice>>,
        source: &mut Source,
    ) -> Result<(Row, Choice), Refusal> {
        let lack = || Refusal::empty(NO_SUCH_NEAR_MISS.to_owned());
        let (seed, number) = self.seed_of(number).ok_or_else(lack)?;
        let site = &self.sites[seed.site];
        let value = drawing(source, None).near_miss(seed, number, !site.probes.is_empty());
        let value = value.ok_or_else(lack)?;
        for (site, given) in seed.example.into_iter().flat_map(|at| &self.given[at]) {
            let is_read = |other: &&Seed| {
                other.is_whole && (other.site, other.example) == (*site, seed.example)
            };
            let read = self.seeds().iter().find(is_read).map(|other| other.value.clone());
            drafts[*site] = read.or_else(|| Some(Choice::Given(Rc::clone(given))));
        }
        drafts[seed.site] = Some(value.clone());
        let (row, record) = self.near_row(row, drafts, source)?;
        // The space of a dependent value may have put another in its place.
        match site.typical_in(&record).is_some_and(|drawn| drawn.completes(&value)) {
            true => Ok((row, record)),
            false => Err(Refusal::empty("the earlier values leave no room for it".to_owned())),
        }
    }

    /// The near miss of this `number`, beside the other values of one of the cases that have
    /// `passed`. That with its seed is the likeliest to take it.
    pub(crate) fn near_miss_beside(
        &self,
        number: usize,
        passed: &[&Case],
        random: &mut Random,
    ) -> Option<Case> {
        let (seed, _) = self.seed_of(number)?;
        let (site, given) = (&self.sites[seed.site], seed.example.map(|at| &self.given[at]));
        let has_the_seed = |case: &&Case| match self.choice_at(case, seed.site) {
            Some(Choice::Given(value)) => {
                given.into_iter().flatten().any(|(_, given)| Rc::ptr_eq(given, value))
            }
            _ => case
                .record
                .as_ref()
                .is_ok_and(|record| site.typical_in(record) == Some(&seed.value)),
        };
        let mut all = passed.iter().copied().filter(|case| site.is_active(&case.row));
        let case = all.clone().find(has_the_seed).or(all.next())?;
        Some(self.case(
            case.row.clone(),
            Aim::NearMissIn(number, case.record.clone().ok()?),
            random,
        ))
    }
}

impl Case {
    /// Whether its flaw does not apply to its place, whatever the other values are.
    pub(crate) fn is_no_near_miss(&self) -> bool {
        matches!(self.refusal(), Some(Refusal::Empty(why)) if why.to_string() == NO_SUCH_NEAR_MISS)
    }
}
