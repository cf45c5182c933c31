//! Draws values: the places where a space has a strategy, and what each gives for a case.

use std::any::TypeId;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Deref;
use std::rc::Rc;

use covary_engine::{Error, ErrorKind, FactorId, Guard, Lack, LevelId, Random, Row};
use itertools::Itertools;
use proptest::strategy::Strategy;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use super::anatomy::Extent;
use super::case::{AnyTree, Case, Datum, Draw};
use super::domain::Domain;
use super::pool::Pool;
use crate::panic;

/// `prop_flat_map` draws its inner value anew up to `cases` times while it shrinks. That number is
/// fixed here, since a saved path must lead to the same value under any setting.
const FLAT_MAP_REDRAWS: u32 = 256;
/// A tree that is still not at its simplest value after this many steps may never be.
const STEPS_TO_SIMPLEST: usize = 100_000;

/// Grows a tree from a seed.
pub(super) type Grower = Rc<dyn Fn(u64, &Config) -> Result<Box<dyn AnyTree>, String>>;

pub(super) fn grower(strategy: impl Strategy<Tree: 'static, Value: 'static> + 'static) -> Grower {
    Rc::new(move |seed, config| {
        let mut random = Random::new(seed);
        let key = [(); 4].map(|()| random.bits().to_le_bytes());
        let rng = TestRng::from_seed(RngAlgorithm::ChaCha, key.as_flattened());
        match strategy.new_tree(&mut TestRunner::new_with_rng(config.clone(), rng)) {
            Ok(tree) => Ok(Box::new(tree)),
            Err(reason) => Err(reason.to_string()),
        }
    })
}

/// A place in a value that is drawn at random.
pub(crate) struct Site {
    pub(crate) name: String,
    /// The factor whose levels are the classes. A sample has none.
    pub(crate) factor: Option<FactorId>,
    pub(crate) guard: Option<Guard>,
    /// False if each class is one fixed value, and a strategy only so that it can shrink.
    pub(crate) is_random: bool,
    pub(super) type_id: TypeId,
    pub(super) source: SiteSource,
}

pub(super) enum SiteSource {
    /// One for each class.
    Strategies(Vec<Grower>),
    /// With the `Debug` text of the value.
    Data(Rc<dyn Domain>, Box<dyn Fn(&Case) -> String>),
    Dependent(DependentSource),
}

/// A strategy that is made from other values of the case.
pub(super) struct DependentSource {
    pub(super) parents: Extent,
    /// The strategy of a class, or `None` if it has no value.
    pub(super) grower: Box<DependentGrower>,
}

type DependentGrower = dyn Fn(&Case, LevelId) -> Result<Option<Grower>, Error>;

/// Draws one value of a case. Tells whether the last step of its path changed anything.
pub(super) fn realize(
    sites: &[Site],
    config: &Config,
    case: &Case,
    index: usize,
) -> Result<bool, Error> {
    let (site, draw) = (&sites[index], &case.draws[index]);
    let class = site.class_in(&case.row);
    match &site.source {
        SiteSource::Data(..) => Ok(false),
        SiteSource::Strategies(growers) => site.guarded(|| {
            draw.realize(class.into(), |seed| growers[usize::from(class)](seed, config))
        }),
        SiteSource::Dependent(DependentSource { parents, grower }) => {
            for &parent in parents.sites.iter().filter(|&&own| sites[own].is_active(&case.row)) {
                realize(sites, config, case, parent)?;
            }
            // An empty range panics, in proptest's code or in the subtraction before it.
            let mut mistake = None;
            let new_tree = |seed| match grower(case, class) {
                Ok(grower) => grower.ok_or("its space is empty")?(seed, config),
                Err(error) => Err(mistake.insert(error).to_string()),
            };
            let strategy = recipes_hash(sites, case, parents) ^ u64::from(class);
            let has_moved = site.guarded(|| draw.realize(strategy, new_tree));
            has_moved.map_err(|error| mistake.unwrap_or(error.for_lack_of(Lack::Draw)))
        }
    }
}

/// The same for two cases only if they have the same values in `extent`, whatever those print.
fn recipes_hash(sites: &[Site], case: &Case, extent: &Extent) -> u64 {
    let mut hasher = DefaultHasher::new();
    extent.factors.iter().for_each(|&factor| case.row[factor].hash(&mut hasher));
    for &site in extent.sites.iter().filter(|&&site| sites[site].is_active(&case.row)) {
        let (Draw { seed, path, given, datum, .. }, mut words) = (&case.draws[site], Vec::new());
        if let Some((domain, datum)) = sites[site].domain().zip(datum.as_ref()) {
            domain.encode(datum, &mut words);
        }
        (seed, path.letters(), given.as_ref().map(Rc::as_ptr), words).hash(&mut hasher);
    }
    hasher.finish()
}

/// The datum that `draw` holds, or else the one that its seed gives in `class`.
pub(super) fn datum_of(domain: &dyn Domain, class: LevelId, draw: &Draw) -> Datum {
    draw.datum.clone().unwrap_or_else(|| domain.draw(Some(class), &mut Pool::new(draw.seed)))
}

impl Site {
    pub(crate) fn is_active(&self, row: &[LevelId]) -> bool {
        self.guard.as_ref().is_none_or(|guard| guard.holds(row))
    }

    pub(crate) fn domain(&self) -> Option<&Rc<dyn Domain>> {
        if let SiteSource::Data(domain, _) = &self.source { Some(domain) } else { None }
    }

    /// What its strategy is made from, if that is other values of the case.
    pub(crate) fn parents(&self) -> Option<&Extent> {
        if let SiteSource::Dependent(own) = &self.source { Some(&own.parents) } else { None }
    }

    pub(super) fn class_in(&self, row: &[LevelId]) -> LevelId {
        self.factor.map_or(0, |factor| row[factor])
    }

    /// Runs the site's strategy. It may panic on a value that only shrinking reaches, which must
    /// not cost the report of the failure in hand.
    fn guarded<R>(&self, draw: impl FnOnce() -> Result<R, String>) -> Result<R, Error> {
        panic::catch(draw).unwrap_or_else(|fault| Err(fault.message)).map_err(|reason| {
            let message = format!("cannot draw a value for `{}`: {reason}", self.name);
            Error::new(ErrorKind::Model, message)
        })
    }
}

/// All the sites of a space. A case has a [`Draw`] for each, in the same order.
pub(crate) struct Sites {
    sites: Vec<Site>,
    /// Their indices in the order of their names, which is the same in each process.
    pub(crate) by_name: Vec<usize>,
    /// The limits under which strategies draw.
    config: Config,
}

impl Sites {
    pub(super) fn new(sites: Vec<Site>, config: Config) -> Self {
        let by_name = (0..sites.len()).sorted_by_key(|&site| &sites[site].name).collect();
        Self { sites, by_name, config: Config { cases: FLAT_MAP_REDRAWS, ..config } }
    }

    /// `row`, with fresh draws. Its data lie in its classes, and may be related within those.
    pub(crate) fn case(&self, row: Row, random: &mut Random) -> Case {
        let case = self.unsettled_case(row, random);
        if !self.has_data() {
            return case;
        }
        let mut pool = Pool::new(random.bits());
        let sites = self.drawing_order(&case.row, &mut pool);
        self.settled(case, &sites, &mut pool)
    }

    /// `case` with a datum of its class at each of `sites`.
    pub(super) fn settled(&self, mut case: Case, sites: &[usize], pool: &mut Pool) -> Case {
        for &site in sites {
            let class = self[site].class_in(&case.row);
            case.draws[site].datum = self[site].domain().map(|own| own.draw(Some(class), pool));
        }
        case
    }

    /// The row's sites of data. Later values follow earlier ones, so the order changes from case to
    /// case. Lists mostly come first, as an index or a key is more often made from a list than a
    /// list from it.
    pub(super) fn drawing_order(&self, row: &[LevelId], pool: &mut Pool) -> Vec<usize> {
        let lists_lead = pool.percent(75);
        let active = self.by_name.iter().filter(|&&site| self[site].is_active(row));
        let ranked = active.filter_map(|&site| {
            let is_scalar = self[site].domain()?.identity() == 0;
            Some((lists_lead && is_scalar, pool.random.bits(), site))
        });
        ranked.sorted_unstable().map(|(.., site)| site).collect()
    }

    /// `row` with only a seed for each site, so its levels may still be changed in place.
    pub(super) fn unsettled_case(&self, row: Row, random: &mut Random) -> Case {
        let mut draws = self.iter().map(|_| Draw::new(0)).collect_vec();
        self.by_name.iter().for_each(|&site| draws[site].seed = random.bits());
        Case { row, draws, nested_seed: random.bits() }
    }

    /// `case` on another row. A site whose class changes draws anew from the same seed.
    pub(crate) fn moved(&self, case: &Case, row: Row) -> Case {
        let draw = |(site, draw): (&Site, &Draw)| match site.factor {
            Some(factor) if row[factor] != case.row[factor] => Draw::new(draw.seed),
            _ => draw.clone(),
        };
        let draws = self.iter().zip(&case.draws).map(draw).collect();
        Case { row, draws, nested_seed: case.nested_seed }
    }

    /// The sites that `row` draws from.
    pub(crate) fn active(&self, row: &[LevelId]) -> impl Iterator<Item = usize> {
        self.iter().positions(|site| site.is_active(row))
    }

    /// Whether `row` can give other values when it is drawn again.
    pub(crate) fn is_random(&self, row: &[LevelId]) -> bool {
        self.active(row).any(|site| self[site].is_random)
    }

    /// The site whose classes are the levels of `factor`.
    pub(crate) fn of_factor(&self, factor: FactorId) -> Option<usize> {
        self.iter().position(|site| site.factor == Some(factor))
    }

    /// Whether covary itself has put values into classes: those of data, or the places of a list.
    pub(crate) fn has_own_classes(&self) -> bool {
        self.iter()
            .any(|site| site.factor.is_some() && !matches!(site.source, SiteSource::Strategies(_)))
    }

    pub(crate) fn has_data(&self) -> bool {
        self.iter().any(|site| site.domain().is_some())
    }

    /// The site of data whose classes are the levels of `factor`.
    pub(crate) fn of_data_factor(&self, factor: FactorId) -> Option<usize> {
        self.of_factor(factor).filter(|&site| self[site].domain().is_some())
    }

    /// `None` for a strategy's value, and for an example's.
    pub(crate) fn datum(&self, case: &Case, site: usize) -> Option<(&Rc<dyn Domain>, Datum)> {
        let (own, draw) = (&self[site], &case.draws[site]);
        let domain = own.domain().filter(|_| draw.given.is_none())?;
        Some((domain, datum_of(&**domain, own.class_in(&case.row), draw)))
    }

    pub(super) fn realize(&self, case: &Case, site: usize) -> Result<bool, Error> {
        realize(self, &self.config, case, site)
    }

    /// Simplifies one value of `case` by up to `steps` steps, and tells how many moved it.
    pub(super) fn simplify(
        &self,
        case: &mut Case,
        site: usize,
        steps: usize,
    ) -> Result<usize, Error> {
        self.realize(case, site)?;
        self[site].guarded(|| Ok(case.draws[site].simplify(steps)))
    }

    /// `case` with the value that a site's strategy shrinks to when nothing stops it.
    pub(crate) fn with_simplest(&self, case: &Case, site: usize) -> Result<Case, Error> {
        let mut case = case.clone();
        case.draws[site] = Draw::new(case.draws[site].seed);
        match self[site].domain() {
            Some(domain) => {
                case.draws[site].datum = Some(domain.simplest(Some(self[site].class_in(&case.row))))
            }
            None => drop(self.simplify(&mut case, site, STEPS_TO_SIMPLEST)?),
        }
        // A mapped value is made only when it is read, and that too may panic.
        self.text(&case, site).map(|_| case)
    }

    /// The `Debug` text of a drawn value.
    pub(crate) fn text(&self, case: &Case, site: usize) -> Result<String, Error> {
        self.realize(case, site)?;
        self[site].guarded(|| match &self[site].source {
            SiteSource::Data(_, text) => Ok(text(case)),
            _ => Ok(case.draws[site].text()),
        })
    }

    /// How long the text of the case's drawn values is, which is roughly what they cost to make.
    pub(crate) fn size(&self, case: &Case) -> usize {
        self.active(&case.row).flat_map(|site| self.text(case, site)).map(|text| text.len()).sum()
    }
}

impl Deref for Sites {
    type Target = [Site];

    fn deref(&self) -> &[Site] {
        &self.sites
    }
}
