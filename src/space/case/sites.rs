//! Reads and changes one drawn value of a case, and keeps the others.

use covary_engine::{LevelId, Row};

use super::making::Case;
use crate::panic;
use crate::space::choice::{Choice, Refusal, Source, Style};
use crate::space::layout::Layout;
use crate::space::spelling::spell_draft;
use crate::space::steering::is_one_value;

impl Layout {
    pub(super) fn choice_at<'a>(&self, case: &'a Case, site: usize) -> Option<&'a Choice> {
        let site = Some(&self.sites[site]).filter(|site| site.is_active(&case.row))?;
        case.record.as_ref().ok()?.at(&site.path)
    }

    /// The `Debug` text of a drawn value, or its record's if building it panics.
    pub(crate) fn text(&self, case: &Case, site: usize) -> String {
        let generator = &self.sites[site].generator;
        let choice = self.choice_at(case, site).unwrap_or(&Choice::Absent);
        let text = panic::catch(|| format!("{:?}", generator.unmapped().value(choice)));
        text.unwrap_or_else(|_| spell_draft(generator, choice))
    }

    /// The `Debug` text of the one value that this `level` of a strategy's `factor` has, if it is so.
    pub(crate) fn only_value(&self, case: &Case, factor: usize, level: LevelId) -> Option<String> {
        let label = &self.model.factors[factor].level(level)?.label;
        let site = self.site_of(factor).filter(|_| self.inferred.contains(&factor))?;
        let mut row = case.row.clone();
        row[factor] = level;
        let case = is_one_value(label).then(|| self.redrawn(case, row, Some(site), 0))?;
        self.choice_at(&case, site).map(|_| self.text(&case, site))
    }

    /// How long the text of the case's drawn values is, which is roughly what they cost to make.
    pub(crate) fn size(&self, case: &Case) -> usize {
        self.active_sites(&case.row).into_iter().map(|site| self.text(case, site).len()).sum()
    }

    /// The same for two cases that differ only in the levels outside their drawn values.
    pub(crate) fn digest_of_draws(&self, case: &Case) -> u64 {
        let drawn = (0..self.sites.len()).filter_map(|site| self.choice_at(case, site).cloned());
        let of_the_body = case.trace.draws();
        Choice::span(drawn.chain(of_the_body.iter().map(|draw| draw.choice.clone())).collect())
            .digest()
    }

    /// The name of a drawn value that holds a number too large for a size or a count.
    pub(crate) fn large_number(&self, case: &Case) -> Option<&str> {
        let is_large =
            |choice: &Choice| choice.whole().is_some_and(|whole| whole.magnitude >= 1 << 24);
        let site = (0..self.sites.len())
            .rfind(|&site| self.choice_at(case, site).is_some_and(|drawn| drawn.any(is_large)))?;
        Some(&self.sites[site].name)
    }

    /// The names and texts of the values that an example has given to `case`.
    pub(crate) fn given_in(&self, case: &Case) -> Vec<(String, String)> {
        let mut given = Vec::new();
        for &(site, _) in self.given.iter().flatten() {
            if let Some(Choice::Given(value)) = self.choice_at(case, site) {
                let entry = (self.sites[site].name.clone(), value.text.clone());
                given.extend((!given.contains(&entry)).then_some(entry));
            }
        }
        given
    }

    /// `case` on another row. A value whose levels change is drawn anew, the same each time.
    pub(crate) fn moved(&self, case: &Case, row: Row) -> Case {
        self.redrawn(case, row, None, case.nested_seed)
    }

    /// `case` on `row`, with a new value at `site`.
    pub(crate) fn redrawn(&self, case: &Case, row: Row, site: Option<usize>, seed: u64) -> Case {
        let mut source = self.source(seed, Style::Plain);
        source.take_turn(None);
        self.with_site_from(case, row, site, &mut source)
    }

    /// `case` with the simplest value of its levels at `site`, unless making that panics.
    pub(crate) fn with_simplest(&self, case: &Case, site: usize) -> Option<Case> {
        let source = &mut self.source(case.nested_seed, Style::SIMPLEST);
        let simplest = self.with_site_from(case, case.row.clone(), Some(site), source);
        let generator = self.sites[site].generator.unmapped();
        let is_built = self
            .choice_at(&simplest, site)
            .is_none_or(|drawn| panic::catch(|| generator.value(drawn)).is_ok());
        Some(simplest)
            .filter(|redrawn| is_built && !matches!(redrawn.refusal(), Some(Refusal::Mistake(_))))
    }

    fn with_site_from(
        &self,
        case: &Case,
        row: Row,
        open: Option<usize>,
        source: &mut Source,
    ) -> Case {
        let mut drafts =
            self.kept(case.record.as_ref().unwrap_or(&Choice::Absent), &case.row, &row);
        for (site, draft) in self.sites.iter().zip(&mut drafts) {
            draft.take_if(|_| Some(site.outermost) == open || case.record.is_err());
        }
        case.passing_on(self.case_of(&row, self.on_row(&row, drafts, source), 0))
    }
}
