//! A cause as data: the rows and values that fail, and how that was checked.

use covary_engine::{Factor, FactorId, LevelId, Row};

use super::region::Region;
use crate::run::case_runner::FailedCase;
use crate::space::{Layout, Relation};

pub(in crate::run) struct Culprit {
    pub(in crate::run) region: Region,
    /// The drawn values that matter, by site.
    pub(in crate::run) values: Vec<(usize, String)>,
    /// The sites whose values do not, and how many others failed there.
    pub(in crate::run) free_sites: Vec<(usize, usize)>,
    /// Each stands for the values and classes of its two sites. With how many sources failed.
    pub(in crate::run) relations: Vec<(Relation, usize)>,
    /// The lists and trees that also failed inside larger ones, and in how many.
    pub(in crate::run) patterns: Vec<(usize, usize)>,
    /// Factors whose values leave their levels as they shrink. One value speaks for all that fail.
    pub(super) shrunk: Vec<FactorId>,
    pub(in crate::run) check: Check,
    /// The case that it was found from.
    pub(in crate::run) lead: FailedCase,
}

/// The rows inside a region that were tried. None of them passed.
#[derive(Default)]
pub(in crate::run) struct Check {
    pub(in crate::run) failed: Vec<Row>,
    /// Rejected, or failed with another error.
    pub(in crate::run) undecided: usize,
    /// Whether some of the failures were only worded much like the lead's.
    pub(in crate::run) has_other_wording: bool,
    /// `None` if the rows are all that there are.
    pub(in crate::run) strength: Option<usize>,
    pub(in crate::run) is_finished: bool,
}

impl Culprit {
    /// One that blames nothing yet.
    pub(super) fn new(lead: FailedCase) -> Self {
        let (region, values, free_sites, relations, patterns, shrunk, check) = Default::default();
        Self { region, values, free_sites, relations, patterns, shrunk, check, lead }
    }

    pub(in crate::run) fn is_related(&self, site: usize) -> bool {
        self.relations
            .iter()
            .any(|(relation, _)| relation.target == site || relation.source == site)
    }

    /// Whether it holds for no other case than its lead's.
    pub(in crate::run) fn is_one_case(&self, layout: &Layout) -> bool {
        let row = &self.lead.case.row;
        let is_fixed = |(id, factor): (FactorId, &Factor)| {
            let is_open = factor.levels.len() > 1 && factor.level(row[id]).is_some();
            !is_open
                || layout.follows_a_value(id)
                || self.region.0.get(&id).is_some_and(|chosen| chosen.len() == 1)
        };
        let is_pinned = |site: &usize| self.values.iter().any(|(pinned, _)| pinned == site);
        self.relations.is_empty()
            && self.patterns.is_empty()
            && layout.model.factors.iter().enumerate().all(is_fixed)
            && layout.active_sites(row).iter().all(is_pinned)
    }

    pub(in crate::run) fn accounts_for(&self, failed: &FailedCase) -> bool {
        let holds = |(factor, levels): (&FactorId, &Vec<LevelId>)| {
            levels.contains(&failed.case.row[*factor]) || self.shrunk.contains(factor)
        };
        self.lead.fault.is_like(&failed.fault) && self.region.0.iter().all(holds)
    }

    /// Among the rows that failed inside it, the one that is least like its lead's.
    pub(in crate::run) fn farthest_case(&self, layout: &Layout) -> Option<FailedCase> {
        let FailedCase { case, fault } = &self.lead;
        let distance = |row: &&Row| row.iter().zip(&case.row).filter(|(a, b)| a != b).count();
        let row =
            self.check.failed.iter().filter(|_| self.check.is_finished).max_by_key(distance)?;
        Some(FailedCase { case: layout.moved(case, row.clone()), fault: fault.clone() })
    }
}
