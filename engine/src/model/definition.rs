//! A model and its parts, and which rows it allows.

use itertools::Itertools;

use super::cell::{Cell, FactorId, LevelId, MAX_LEVELS};
use super::family::Family;
use super::formula::{Formula, LevelSet};
use crate::error::{Error, ErrorKind};
use crate::lists::{Lists, first_equals};
use crate::random::Random;
use crate::wording::{brief, counted, grouped};

/// Factors, and the rules that their rows keep.
#[derive(Debug, Clone, Default)]
pub struct Model {
    /// A row has one level for each, in this order.
    pub factors: Vec<Factor>,
    /// The user's constraints. Those that guards and negative levels imply are not listed.
    pub constraints: Vec<NamedFormula>,
    /// Factors to cover at a higher strength than the rest.
    pub stronger: Vec<Family>,
    /// Factors that are covered alone; only the combinations found are crossed with the rest.
    pub groups: Vec<Group>,
    /// The dead ends after which the SAT solver gives up one question, and the work ends in an
    /// error. The default is 100,000.
    pub max_conflicts: Option<u64>,
}

/// One input, with finitely many choices.
#[derive(Debug, Clone)]
pub struct Factor {
    /// How messages call it.
    pub name: String,
    /// Earlier levels are simpler.
    pub levels: Vec<LevelSpec>,
    /// The factor exists only in rows where this earlier factor has one of these levels, as a
    /// payload does under its variant. In other rows it has the extra level [`Self::absent`].
    ///
    /// Treating that level as any other is exact: a tuple that holds it is implied by one that
    /// holds the guarding level instead, and every shorter tuple extends to a full one.
    pub guard: Option<Guard>,
    /// Replaces the suite's strength for this factor: a tuple is required when it is no longer
    /// than the least strength among its factors. Ignored in a model with groups.
    pub strength: Option<usize>,
    /// An expected outcome, not an input: each level is needed once, and in no longer tuple.
    pub is_result: bool,
    /// Without it the factor is in no required tuple. Rows still give it a level that is valid.
    pub needs_coverage: bool,
}

/// The condition under which a factor exists.
#[derive(Debug, Clone)]
pub struct Guard {
    /// It comes before the guarded factor.
    pub factor: FactorId,
    /// Those under which the guarded factor exists.
    pub levels: LevelSet,
}

/// One choice of a factor.
#[derive(Debug, Clone)]
pub struct LevelSpec {
    /// How messages and tables spell it.
    pub label: String,
    /// Other spellings of the label.
    pub aliases: Vec<String>,
    /// Steers the cells that cover nothing new. At least 1.
    pub weight: u32,
    /// An invalid input. A row holds at most one, and it covers no tuple that a clean row can.
    pub is_negative: bool,
}

/// A constraint.
#[derive(Debug, Clone)]
pub struct NamedFormula {
    /// How messages call it: its source text or its place.
    pub name: String,
    /// It holds in every valid row.
    pub formula: Formula,
}

/// Factors that are covered alone, and then count as one.
#[derive(Debug, Clone)]
pub struct Group {
    /// Its members.
    pub factors: Vec<FactorId>,
    /// Without one, the suite's strength, or the group's size if that is less.
    pub strength: Option<usize>,
}

impl LevelSpec {
    /// A level of weight 1 that is not negative.
    pub fn new(label: impl Into<String>) -> Self {
        Self { label: label.into(), aliases: Vec::new(), weight: 1, is_negative: false }
    }
}

impl Factor {
    /// An input that always exists, and is covered at the suite's strength.
    pub fn new(name: impl Into<String>, levels: Vec<LevelSpec>) -> Self {
        let name = name.into();
        Self { name, levels, guard: None, strength: None, is_result: false, needs_coverage: true }
    }

    /// Whether its levels are combined with those of other factors.
    #[doc(hidden)]
    pub fn is_covered_input(&self) -> bool {
        self.needs_coverage && !self.is_result
    }

    /// For each level, the first one with the same label. Model files may repeat a value.
    #[doc(hidden)]
    pub fn first_of_label(&self) -> Vec<LevelId> {
        let label = |level: usize| (&self.levels[level].label, self.levels[level].is_negative);
        let firsts = first_equals(self.levels.len(), &|one, other| label(one).cmp(&label(other)));
        firsts.iter().map(|&first| first as LevelId).into_vec()
    }

    /// Whether two of its levels read alike.
    #[doc(hidden)]
    pub fn repeats_a_label(&self) -> bool {
        self.first_of_label().iter().enumerate().any(|(level, &first)| usize::from(first) != level)
    }

    /// The level of a guarded factor in the rows where it does not exist.
    pub fn absent(&self) -> Option<LevelId> {
        self.guard.as_ref().map(|_| self.levels.len() as LevelId)
    }

    /// The number of levels, the absent one included.
    pub fn width(&self) -> usize {
        self.levels.len() + usize::from(self.guard.is_some())
    }

    /// `None` for the absent level.
    pub fn level(&self, level: LevelId) -> Option<&LevelSpec> {
        self.levels.get(usize::from(level))
    }
}

impl Guard {
    /// Whether the guarded factor exists in `row`.
    pub fn holds(&self, row: &[LevelId]) -> bool {
        self.levels.contains(row[self.factor])
    }
}

impl Model {
    pub(crate) fn conflict_limit(&self) -> u64 {
        self.max_conflicts.unwrap_or(100_000)
    }

    /// Refuses a factor with no levels or with too many.
    pub(crate) fn check_levels(&self) -> Result<(), Error> {
        for factor in &self.factors {
            let name = &factor.name;
            if factor.levels.is_empty() {
                let message = format!("`{name}` has no levels; give it at least one");
                return Err(Error::new(ErrorKind::Model, message));
            }
            if factor.width() > MAX_LEVELS {
                let message = format!(
                    "`{name}` has {}, and the limit is {}; cover classes of its values instead",
                    counted(factor.width(), "level"),
                    grouped(MAX_LEVELS),
                );
                return Err(Error::new(ErrorKind::Limit, message));
            }
        }
        Ok(())
    }

    /// Text cannot tell two levels of one label apart, so this leaves the first to stand for both.
    #[doc(hidden)]
    pub fn merge_repeated_levels(&mut self) {
        for (id, factor) in self.factors.iter().enumerate().filter(|(_, f)| f.repeats_a_label()) {
            let formula = Formula::In(id, factor.first_of_label().into_iter().collect());
            self.constraints.push(NamedFormula { name: factor.name.clone(), formula });
        }
    }

    /// The levels that `row` gives to the covered inputs. Rows that agree in them are one test.
    #[doc(hidden)]
    pub fn covered_inputs(&self, row: &[LevelId]) -> Vec<LevelId> {
        let cells = self.factors.iter().zip(row);
        cells.filter(|(factor, _)| factor.is_covered_input()).map(|(_, &level)| level).into_vec()
    }

    /// A level for each factor, by weight. The solver makes a valid row of it.
    #[doc(hidden)]
    pub fn random_levels(&self, random: &mut Random) -> Vec<LevelId> {
        let pick = |factor: &Factor| {
            let weights = factor.levels.iter().map(|level| level.weight as usize);
            let ticket = random.below(weights.clone().sum());
            let totals = weights.scan(0, |total, weight| {
                *total += weight;
                Some(*total)
            });
            totals.take_while(|&total| total <= ticket).count() as LevelId
        };
        self.factors.iter().map(pick).into_vec()
    }

    /// Every negative level.
    pub fn negative_levels(&self) -> impl Iterator<Item = Cell> {
        self.factors.iter().enumerate().flat_map(|(id, factor)| {
            let negatives = factor.levels.iter().positions(|level| level.is_negative);
            negatives.map(move |level| (id, level as LevelId))
        })
    }

    /// The cells of `row` that hold a negative level.
    pub fn negative_cells(&self, row: &[LevelId]) -> impl Iterator<Item = Cell> {
        row.iter().copied().enumerate().filter(|&(factor, level)| {
            self.factors[factor].level(level).is_some_and(|level| level.is_negative)
        })
    }

    /// Whether `row` keeps every constraint and guard, and has at most one negative level.
    pub fn allows(&self, row: &[LevelId]) -> bool {
        self.is_well_formed(row) && self.constraints.iter().all(|rule| rule.formula.holds(row))
    }

    /// Whether `row` keeps every guard, and has at most one negative level.
    pub(crate) fn is_well_formed(&self, row: &[LevelId]) -> bool {
        let keeps_guard = |(factor, &level): (&Factor, &LevelId)| {
            let exists = factor.guard.as_ref().is_none_or(|guard| guard.holds(row));
            exists == factor.level(level).is_some()
        };
        self.factors.iter().zip(row).all(keeps_guard) && self.negative_cells(row).count() <= 1
    }

    /// `io = Mmap, threads = 8`. Absent factors are left out.
    pub fn describe(&self, cells: impl IntoIterator<Item = Cell>) -> String {
        self.describe_list(&cells.into_iter().into_vec())
    }

    fn describe_list(&self, cells: &[Cell]) -> String {
        let named = |&(factor, level): &Cell| {
            let factor = &self.factors[factor];
            Some(format!("{} = {}", factor.name, brief(&factor.level(level)?.label)))
        };
        cells.iter().filter_map(named).into_vec().join(", ")
    }
}
