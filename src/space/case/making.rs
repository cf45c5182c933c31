//! Makes cases: from a row, or from a draft.
//!
//! Invariant: a case's row is valid, and its record holds each level of that row.

use std::rc::Rc;

use covary_engine::{Cell, Error, LevelId, Random, Row, Solver};

use super::trace::Trace;
use crate::space::choice::{
    Choice, Erased, Keys, PLAIN_TURN, Recipe, Refusal, Source, Start, Style,
};
use crate::space::draw::common_keys;
use crate::space::generator::Form;
use crate::space::layout::{Layout, Reading, Site, drawing};

/// How often a row is drawn while its values fall into other levels.
const TRIES: usize = 8;
/// How often a case that must have a value is drawn anew.
const INSISTENT_TRIES: usize = 1024;

#[derive(Clone)]
pub(crate) struct Case {
    pub(crate) row: Row,
    pub(in crate::space) record: Result<Choice, Refusal>,
    pub(crate) trace: Rc<Trace>,
    /// From which the body and any plans inside it draw, and what the case lacks on another row.
    pub(crate) nested_seed: u64,
    /// Unless it was read or changed.
    pub(crate) seeding: Option<Rc<Seeding>>,
}

/// All that a drawn case follows from. It is short, whatever the values.
pub(crate) struct Seeding {
    pub(crate) row: Row,
    pub(crate) aim: Aim,
    pub(crate) seed: u64,
}

/// What a case is drawn for.
#[derive(Clone)]
pub(crate) enum Aim {
    /// Values that lie in the row's classes.
    Row,
    /// The same, but for those that the example of this index gives.
    Example(usize),
    /// Values in the style whose turn this is, whatever their classes.
    Style(usize),
    Owed(Rc<Owed>),
    /// The near miss of this number.
    NearMiss(usize),
    /// The same, with the other values of this record of the row.
    NearMissIn(usize, Choice),
    /// This record of the row, with one value changed.
    Nearby(Choice),
}

/// A kind of value that must be run: some operations in a row, or a constructor in a position.
pub(crate) struct Owed {
    /// The plan's strength, and its place among all that such a plan owes, if it is one of those.
    pub(crate) number: Option<(usize, usize)>,
    pub(crate) site: usize,
    pub(super) draft: Choice,
    /// For runs of operations.
    pub(super) keys: Option<Keys>,
}

impl Case {
    pub(crate) fn is_plain(&self) -> bool {
        self.seeding.as_ref().is_some_and(
            |seeding| matches!(seeding.aim, Aim::Style(turn) if turn % 4 == PLAIN_TURN),
        )
    }

    /// `other`, whose body is to draw as this one's does.
    pub(super) fn passing_on(&self, other: Self) -> Self {
        Self { trace: self.trace.again(), nested_seed: self.nested_seed, ..other }
    }

    /// One whose body makes the first `count` of these draws again, and then draws from `seed`.
    pub(crate) fn branch(&self, count: usize, seed: u64) -> Self {
        let trace = Trace::of(self.trace.draws()[..count].into(), false);
        Self { trace, nested_seed: seed, seeding: None, ..self.clone() }
    }

    /// Why it has no value, if it has none.
    pub(crate) fn refusal(&self) -> Option<&Refusal> {
        self.record.as_ref().err()
    }
}

impl Layout {
    /// It runs the user's code, which may panic.
    pub(crate) fn value(&self, case: &Case) -> Erased {
        let record = case.record.as_ref().expect("a case with no value is not run");
        self.root().generator.value(record)
    }

    pub(in crate::space) fn source(&self, seed: u64, style: Style) -> Source {
        Source::new(seed, style, Rc::clone(&self.config))
    }

    pub(crate) fn case(&self, row: Row, aim: Aim, random: &mut Random) -> Case {
        self.seeded(Seeding { row, aim, seed: random.bits() }).0
    }

    /// Draws anew while a dependent value or a filter has none.
    pub(crate) fn case_with_a_value(&self, draw: &mut dyn FnMut() -> Case) -> Result<Case, Error> {
        let mut tries = 0..INSISTENT_TRIES;
        loop {
            let case = draw();
            match case.refusal() {
                None => return Ok(case),
                Some(Refusal::Empty(_)) if tries.next().is_some() => {}
                Some(refusal) => return Err(refusal.clone().into_error()),
            }
        }
    }

    /// With how many elements and nodes it has.
    pub(crate) fn seeded(&self, seeding: Seeding) -> (Case, usize) {
        let (Seeding { row, aim, seed }, mut drafts) = (&seeding, vec![None; self.sites.len()]);
        let source = &mut self.source(*seed, Style::Plain);
        source.take_turn(if let Aim::Style(turn) = aim { Some(*turn) } else { None });
        self.sow(source);
        let drawn = match aim {
            Aim::Row => self.on_row(row, drafts, source),
            Aim::Example(index) => {
                for (site, value) in self.given.get(*index).into_iter().flatten() {
                    drafts[*site] = Some(Choice::Given(Rc::clone(value)));
                }
                self.on_row(row, drafts, source)
            }
            // It falls back on the classes of the row where the constraints refuse those that were drawn.
            Aim::Style(_) => match self.near_row(row, self.opened(true), source) {
                Err(Refusal::Empty(_)) if self.has_own_classes() => {
                    self.on_row(row, drafts, source)
                }
                drawn => drawn,
            },
            Aim::Owed(owed) => self.with_owed(row, owed, source),
            Aim::NearMiss(number) => self.with_near_miss(row, *number, self.opened(false), source),
            Aim::NearMissIn(number, record) => {
                self.with_near_miss(row, *number, self.kept(record, row, row), source)
            }
            Aim::Nearby(record) => self.near_record(row, record, source),
        };
        let case = self.case_of(row, drawn, source.random.bits());
        (Case { seeding: Some(Rc::new(seeding)), ..case }, source.elements())
    }

    pub(super) fn case_of(
        &self,
        row: &Row,
        drawn: Result<(Row, Choice), Refusal>,
        nested_seed: u64,
    ) -> Case {
        let (row, record) = match drawn {
            Ok((row, record)) => (row, Ok(record)),
            Err(refusal) => (row.clone(), Err(refusal)),
        };
        Case { row, record, trace: Rc::default(), nested_seed, seeding: None }
    }

    /// The case that proptest drew from a seed that it saved as `line`, if any site is a sample.
    pub(crate) fn persisted(&self, line: &str, row: Row) -> Option<Case> {
        let (mut start, mut drafts) = (Start::of_persisted(line)?, vec![None; self.sites.len()]);
        for site in self.active_sites(&row) {
            if let Form::Strategies(strategies) = &*self.sites[site].generator.form
                && strategies.labels.is_empty()
            {
                drafts[site] = Some(Choice::Recipe(Rc::new(Recipe::new(0, start, &self.config))));
                start = strategies.start_after(start, &self.config);
            }
        }
        let has_samples = drafts.iter().any(Option::is_some);
        has_samples.then(|| {
            self.case_of(&row, self.near_row(&row, drafts, &mut self.source(0, Style::Plain)), 0)
        })
    }

    /// Drafts that leave the sites free of their levels, and perhaps the roots of trees too.
    pub(super) fn opened(&self, opens_roots: bool) -> Vec<Option<Choice>> {
        let opens = |site: &Site| {
            site.leads_its_levels && (opens_roots || !site.is_root) && !self.has_shapes(site)
        };
        self.sites.iter().map(|site| opens(site).then_some(Choice::OPEN)).collect()
    }

    pub(super) fn has_shapes(&self, site: &Site) -> bool {
        !self.unfolds_trees && site.generator.recursive().is_some()
    }

    fn with_owed(
        &self,
        row: &Row,
        owed: &Owed,
        source: &mut Source,
    ) -> Result<(Row, Choice), Refusal> {
        let (style, site) = (source.style, &self.sites[owed.site]);
        // A subtree is drawn with the rest of its tree, so that they share its size.
        let value = if self.sites[site.outermost].is_root && owed.keys.is_none() {
            owed.draft.clone()
        } else {
            source.style = owed.keys.map_or(style, Style::Keys);
            source.common_keys =
                if owed.is_a_run() { common_keys(site.typical()) } else { Vec::new() };
            let value = drawing(source, None).complete(site.typical(), &owed.draft)?;
            source.style = style;
            source.earlier.lengths.push(value.inner().len());
            value
        };
        let mut drafts = self.opened(false);
        drafts[owed.site] = Some(value.clone());
        let (row, record) = self.near_row(row, drafts, source).or_else(|_| {
            let mut drafts = vec![None; self.sites.len()];
            drafts[owed.site] = Some(value.clone());
            self.near_row(row, drafts, source)
        })?;
        // The space of a dependent list may have cut it.
        match site.probes.is_empty() || site.typical_in(&record) == Some(&value) {
            true => Ok((row, record)),
            false => Err(Refusal::empty("the earlier values leave no room for it".to_owned())),
        }
    }

    fn near_record(
        &self,
        row: &Row,
        record: &Choice,
        source: &mut Source,
    ) -> Result<(Row, Choice), Refusal> {
        let (mut drafts, sites) = (self.kept(record, row, row), self.active_sites(row));
        let changed = sites[source.below(sites.len())];
        let (site, old) = (&self.sites[changed], drafts[changed].take());
        let new = old.and_then(|old| drawing(source, None).nearby(&site.generator, &old));
        drafts[changed] = new.or(self.opened(true).swap_remove(changed));
        self.near_row(row, drafts, source)
    }

    fn complete(
        &self,
        row: &[LevelId],
        drafts: &[Option<Choice>],
        source: &mut Source,
    ) -> Result<Choice, Refusal> {
        let draft = self.draft_of(self.root(), row, &|site| drafts[site].clone());
        match self.sites.is_empty() {
            true => Ok(draft),
            false => drawing(source, Some(self)).complete(&self.root().generator, &draft),
        }
    }

    /// A record that holds just `row`. Each site has its draft, unless that does not fit its levels.
    pub(super) fn on_row(
        &self,
        row: &Row,
        mut drafts: Vec<Option<Choice>>,
        source: &mut Source,
    ) -> Result<(Row, Choice), Refusal> {
        let mut missed = 0;
        for _ in 0..TRIES {
            let record = self.complete(row, &drafts, source)?;
            if !self.has_own_classes() {
                return Ok((row.clone(), record));
            }
            let Reading { row: read, misfits, .. } = self.read(&record, row);
            let is_missed =
                |factor: &usize| read[*factor] != row[*factor] || misfits.contains(factor);
            let Some(factor) = (0..row.len()).find(is_missed) else { return Ok((read, record)) };
            for (site, draft) in self.sites.iter().zip(&mut drafts) {
                draft.take_if(|_| site.factors.clone().any(|factor| is_missed(&factor)));
            }
            missed = factor;
        }
        Err(Refusal::empty(format!(
            "no value was drawn for {}",
            self.model.describe(vec![(missed, row[missed])])
        )))
    }

    /// A record from `row` and the drafts of some sites, with the row that it then stands in.
    pub(super) fn near_row(
        &self,
        row: &Row,
        drafts: Vec<Option<Choice>>,
        source: &mut Source,
    ) -> Result<(Row, Choice), Refusal> {
        let record = self.complete(row, &drafts, source)?;
        let read = if self.has_own_classes() { self.read(&record, row).row } else { row.clone() };
        if read != *row && !self.model.allows(&read) {
            return Err(Refusal::empty("the constraints rule its classes out".to_owned()));
        } else if self.model.negative_cells(&read).next().is_some()
            && self.root().generator.negatives_in(&record) > 1
        {
            return Err(Refusal::empty("it has two negative levels".to_owned()));
        } else if self.is_shown_negative(&read) != self.is_shown_negative(row) {
            return self.on_row(&read, self.kept(&record, &read, &read), source);
        }
        Ok((read, record))
    }

    /// The case that completes a draft of the whole. Where its levels break a constraint, those that
    /// it leaves open give way, and then those that it shares with `near`.
    pub(in crate::space) fn adopt(
        &self,
        draft: &Choice,
        near: Option<&Case>,
        solver: &mut Solver,
        source: &mut Source,
    ) -> Case {
        let first = vec![0; self.model.factors.len()];
        let Reading { row, mut cells, .. } =
            self.read(draft, near.map_or(&first, |near| &near.row));
        let mut drafts = self.kept(draft, &row, &row);
        let valid = match self.model.allows(&row) {
            true => Some(row.clone()),
            false => {
                cells.retain(|&(factor, level): &Cell| {
                    near.is_none_or(|near| near.row[factor] != level)
                });
                solver.complete(&cells, &row).inspect(|valid| {
                    drafts = self.kept(draft, &row, valid);
                    drafts
                        .iter_mut()
                        .for_each(|draft| _ = draft.take_if(|draft| *draft == Choice::OPEN));
                })
            }
        };
        let ruled_out = || Refusal::empty("the constraints now rule it out".to_owned());
        let drawn =
            valid.ok_or_else(ruled_out).and_then(|valid| self.near_row(&valid, drafts, source));
        match near {
            Some(near) => near.passing_on(self.case_of(&near.row, drawn, 0)),
            None => self.case_of(&row, drawn, 0),
        }
    }
}
