//! Draws again until the filters and constraints of a generator keep the value.

use super::drawing::Drawing;
use super::judge::{Checks, Ruling};
use crate::panic;
use crate::space::choice::{Choice, Refusal, Style};
use crate::space::generator::{Form, Generator};

/// How often one value is drawn, and how many of those keep the case's style.
const TRIES: usize = 256;
const TRIES_IN_STYLE: usize = 4;
/// Rules inside rules would multiply their tries, so after so many defeats each gets one.
const MOST_DEFEATS: usize = 4;

impl Drawing<'_> {
    pub(super) fn may_refuse(&self, generator: &Generator) -> bool {
        let has_rules = !(generator.filters.is_empty() && generator.requirements.is_empty());
        match (self.checks, &*generator.form) {
            (Checks::None, _) => false,
            (Checks::OfDrawn, _) => has_rules && generator.is_drawn(),
            (Checks::All, Form::Record(record)) => has_rules || record.has_dependents,
            (Checks::All, _) => has_rules,
        }
    }

    pub(super) fn until_kept(
        &mut self,
        generator: &Generator,
        draft: &Choice,
    ) -> Result<Choice, Refusal> {
        let (style, room, mut repaired) = (self.source.style, self.source.room, None);
        let mut attempt = 0;
        let result = loop {
            let drawn = self.by_form(generator, repaired.take().as_ref().unwrap_or(draft));
            let refusal = match drawn
                .and_then(|choice| Ok((self.verdict(generator, draft, &choice)?, choice)))
            {
                Ok((Ruling::Kept, choice)) => break Ok(choice),
                Ok((Ruling::Refused(rule, valid), _)) => {
                    repaired = valid;
                    self.emptiness(&format!("has none that the constraint {rule} allows"))
                }
                Err(mistake @ Refusal::Mistake(_)) => break Err(mistake),
                Err(empty) => empty,
            };
            attempt += 1;
            let is_stuck = self.defeats >= MOST_DEFEATS || !draft.is_draft();
            if attempt == TRIES || is_stuck && (repaired.is_none() || attempt > 1) {
                self.defeats += 1;
                break Err(refusal);
            }
            self.source.room = room;
            let is_steady = matches!(style, Style::Simplest(_) | Style::Keys(_));
            match attempt {
                _ if repaired.is_some() && attempt == 1 => {}
                _ if attempt == TRIES - 1 => self.source.style = Style::SIMPLEST,
                ..TRIES_IN_STYLE if !is_steady => {}
                ..TRIES_IN_STYLE => self.source.style = Style::Small(2 << attempt),
                _ => self.source.take_turn(Some(attempt)),
            }
        };
        self.source.style = style;
        result
    }

    fn verdict(
        &mut self,
        generator: &Generator,
        draft: &Choice,
        choice: &Choice,
    ) -> Result<Ruling, Refusal> {
        let has_rules_on_levels = self.checks == Checks::All && !generator.is_drawn();
        if !generator.requirements.is_empty()
            || has_rules_on_levels && !generator.filters.is_empty()
        {
            return (self.judge)(generator, [draft, choice], self.checks, self.source);
        }
        let skipped =
            if let Choice::Given(given) = choice { generator.maps_skipped_by(given) } else { 0 };
        for filter in generator.filters.iter().filter(|filter| filter.of.maps.len() >= skipped) {
            let keeps = panic::catch(|| (filter.keeps)(filter.of.value(choice)));
            if !keeps.map_err(|fault| Refusal::of_rule(&filter.name, &fault.message))? {
                // A row's classes, or an example, say which is which.
                let may_swap = filter.is_an_order
                    && !draft.any(|part| matches!(part, Choice::Open(Some(_)) | Choice::Given(_)));
                let swapped =
                    may_swap.then(|| Choice::Span(choice.inner().iter().rev().cloned().collect()));
                return Ok(Ruling::Refused(filter.name.clone(), swapped));
            }
        }
        Ok(Ruling::Kept)
    }
}
