//! Picks the next operation of a model, among those that its precondition allows.
//!
//! A *run* is as many operations in a row as the plan's strength, or fewer at the start. Each step
//! first tries the operations that would make a new run. The runner then comes back to that state
//! for the others, so no run that was possible there is left out.

use std::any::TypeId;
use std::cell::RefCell;
use std::rc::Rc;

use covary_engine::{Error, LevelId};

use super::drawer::{Drawer, name_of, refuse_negative_levels};
use super::operations::{Operation, Operations, Stepping};
use crate::space::case::{Draw, Note};
use crate::space::choice::{Choice, Erased, Refusal, Style};
use crate::space::draw::MOST_RUNS;
use crate::space::generator::Generator;
use crate::space::layout::simplest;
use crate::text::grouped;

/// How many values of an operation the precondition is shown, before that counts as not possible.
const TRIES: usize = 6;
/// With one in so many, a step changes which operations it favours.
const PHASE: usize = 40;

type Precondition<'a> = dyn FnMut(&Erased) -> bool + 'a;

impl Drawer {
    /// `None` where the steps end.
    pub(crate) fn step(
        &mut self,
        (type_id, space): (TypeId, fn() -> Generator),
        is_possible: &mut Precondition<'_>,
    ) -> Result<Option<Erased>, Error> {
        let index = self.stepping_of(type_id, space)?;
        let operations = Rc::clone(&self.steppings[index].operations);
        let (name, generator) = (Rc::clone(&operations.name), operations.generator.clone());
        self.source.depth = 1;
        let next = self.next_step(index, is_possible);
        self.source.depth = 0;
        let (choice, value) = next?.unzip();
        let (choice, stepping) = (choice.unwrap_or(Choice::Absent), &mut self.steppings[index]);
        if value.is_none() {
            (stepping.recent, stepping.left) = (Vec::new(), None);
        } else {
            let kind = operations.kinds.iter().position(|kind| kind.is_of(&generator, &choice));
            stepping.recent.push(kind.unwrap_or(0) as LevelId);
            let run = stepping.recent.clone();
            if stepping.recent.len() == self.steps.strength {
                stepping.recent.remove(0);
            }
            if !operations.runs.borrow().contains(&run) && stepping.new_runs.insert(run.clone()) {
                self.note(Note::NewRun(generator.type_name.to_owned(), run, self.count));
            }
        }
        self.record(&generator, &choice, true);
        self.add(Draw { name, generator, choice, is_spelt: false, shown: None });
        Ok(value)
    }

    fn stepping_of(&mut self, type_id: TypeId, space: fn() -> Generator) -> Result<usize, Error> {
        let known = self
            .steps
            .types
            .borrow()
            .iter()
            .find(|known| known.0 == type_id)
            .map(|known| Rc::clone(&known.1));
        let operations = match known {
            Some(known) => known,
            None => {
                let operations = Rc::new(self.operations(space())?);
                self.steps.types.borrow_mut().push((type_id, Rc::clone(&operations)));
                operations
            }
        };
        if let Some(index) =
            self.steppings.iter().position(|stepping| Rc::ptr_eq(&stepping.operations, &operations))
        {
            return Ok(index);
        }
        let (recent, new_runs, weights) = Default::default();
        self.steppings.push(Stepping {
            operations,
            recent,
            new_runs,
            left: None,
            weights,
            persistence: 0,
        });
        Ok(self.steppings.len() - 1)
    }

    fn operations(&self, generator: Generator) -> Result<Operations, Error> {
        let name = name_of(&generator);
        let mistake = |what: String| Refusal::mistake(format!("`{name}` {what}")).into_error();
        refuse_negative_levels(&name, &generator.reachable())?;
        let mut kinds = Operation::all_of(&generator).map_err(mistake)?;
        kinds.retain(|kind| simplest(&generator, &kind.draft, &self.source.config).is_some());
        if kinds.is_empty() {
            kinds.push(Operation::any(&name));
        }
        let (count, length) = (kinds.len(), self.steps.strength);
        if length > 2 && count.checked_pow(length as u32).is_none_or(|runs| runs > MOST_RUNS) {
            return Err(mistake(format!(
                "has {count} operations, whose runs of {length} are past the limit of {}; lower the \
                 strength",
                grouped(MOST_RUNS)
            )));
        }
        let labels = kinds.iter().map(|kind| kind.label.clone()).collect();
        self.note(Note::Operations(generator.type_name.to_owned(), labels));
        Ok(Operations { name, generator, kinds, runs: RefCell::default() })
    }

    fn next_step(
        &mut self,
        index: usize,
        is_possible: &mut Precondition<'_>,
    ) -> Result<Option<(Choice, Erased)>, Error> {
        let operations = Rc::clone(&self.steppings[index].operations);
        let Operations { name, generator, kinds, .. } = &*operations;
        while let Some(draft) = self.next_draft(name, generator, true) {
            if draft.choice == Choice::Absent {
                return Ok(None);
            } else if let Some(choice) = self.follow(&draft, generator) {
                let value = generator.value(&choice);
                if is_possible(&value) {
                    return Ok(Some((choice, value)));
                }
                self.note(Note::Misfit(format!("its precondition refuses the step {value:?}")));
            }
        }
        if self.is_closed {
            return Ok(None);
        }
        let (stepping, source) = (&mut self.steppings[index], &mut self.source);
        if stepping.left.is_none() || source.below(PHASE) == 0 {
            stepping.change_favour(source);
        }
        let longest = source.pick(&[8, 24, 48, 48, 48, 100, 100, 100, 200, 400]);
        let left = stepping.left.unwrap_or_else(|| 1 + source.below(longest));
        stepping.left = Some(left.saturating_sub(1));
        let novel = stepping.novel();
        let usual = (0..kinds.len()).filter(|kind| left > 0 && !novel.contains(kind)).collect();
        for mut candidates in [novel, usual] {
            while let Some(kind) = self.steppings[index].pick(&mut candidates, &mut self.source) {
                if let Some(found) = self.possible_value(&operations, kind, is_possible)? {
                    return Ok(Some(found));
                }
            }
        }
        Ok(None)
    }

    /// A precondition mostly asks for a key that was used before, or for a small index.
    fn possible_value(
        &mut self,
        Operations { name, generator, kinds, .. }: &Operations,
        kind: usize,
        is_possible: &mut Precondition<'_>,
    ) -> Result<Option<(Choice, Erased)>, Error> {
        let usual = self.source.style;
        let styles = [
            usual,
            Style::Related,
            Style::Small(4),
            Style::Related,
            Style::Related,
            Style::Small(1),
        ];
        for style in styles.into_iter().cycle().take(TRIES) {
            let known = (self.source.earlier.wholes.len(), self.source.earlier.texts.len());
            let choice = match self.complete(name, generator, &kinds[kind].draft, style) {
                Ok(choice) => choice,
                Err(Refusal::Empty(_)) => continue,
                Err(Refusal::Mistake(error)) => return Err(error),
            };
            let value = generator.value(&choice);
            if is_possible(&value) {
                return Ok(Some((choice, value)));
            } else if !kinds[kind].has_fields {
                break;
            }
            self.source.earlier.wholes.truncate(known.0);
            self.source.earlier.texts.truncate(known.1);
        }
        Ok(None)
    }
}
