//! Gives one run of a body its values: from the drafts of its case, and then from a source.

use std::cell::RefCell;
use std::collections::HashSet;
use std::rc::Rc;

use covary_engine::Error;
use itertools::Itertools;

use super::operations::{Stepping, Steps};
use crate::space::case::{Case, Draw, Note, Trace};
use crate::space::choice::{Choice, Erased, Refusal, Source, Style};
use crate::space::generator::{Form, Generator, LevelOrigin};
use crate::space::layout::{Layout, drawing};
#[cfg(covary_explore)]
use crate::space::tape::Tape;
use crate::text::without_paths;

/// Past its drafts a closed case draws the simplest value. A loop that draws until it likes one would
/// never end, so that is only done so many times.
const SIMPLEST_DRAWS: usize = 16;
/// However much the case holds already, the next draw may have so many elements.
const LEAST_ROOM: usize = 64;

pub(crate) struct Drawer {
    trace: Rc<Trace>,
    drafts: Rc<[Draw]>,
    /// How many of those were taken or passed over.
    used: usize,
    pub(super) is_closed: bool,
    simplest_left: usize,
    /// Those of the draws so far, each once, in order.
    names: Vec<Rc<str>>,
    pub(super) count: usize,
    pub(super) source: Source,
    /// That of the arguments, until the source has learnt of their values.
    arguments: Option<Choice>,
    pub(super) steps: Rc<Steps>,
    pub(super) steppings: Vec<Stepping>,
    reached: RefCell<HashSet<String>>,
    /// In a child process, it sends a message to the parent.
    tell: Option<fn(&str)>,
    #[cfg(covary_explore)]
    pub(crate) tape: Option<Tape>,
}

impl Drawer {
    pub(crate) fn new(
        layout: &Layout,
        case: &Case,
        steps: &Rc<Steps>,
        tell: Option<fn(&str)>,
    ) -> Self {
        let mut source = layout.source(case.nested_seed ^ 0x64_7261_7773, Style::Plain);
        source.take_turn(None);
        Self {
            trace: Rc::clone(&case.trace),
            drafts: case.trace.draws(),
            used: 0,
            is_closed: case.trace.is_closed(),
            simplest_left: SIMPLEST_DRAWS,
            names: Vec::new(),
            count: 0,
            source,
            arguments: case.record.clone().ok(),
            steps: Rc::clone(steps),
            steppings: Vec::new(),
            reached: RefCell::default(),
            tell,
            #[cfg(covary_explore)]
            tape: None,
        }
    }

    pub(crate) fn draw(&mut self, generator: &Generator) -> Result<Erased, Error> {
        let (name, parts) = (name_of(generator), generator.reachable());
        refuse_negative_levels(&name, &parts)?;
        let draft =
            self.next_draft(&name, generator, false).filter(|draft| draft.choice != Choice::Absent);
        let choice = match draft.and_then(|draft| self.follow(&draft, generator)) {
            Some(choice) => choice,
            None if self.is_closed && self.simplest_left > 0 => {
                self.simplest_left -= 1;
                self.complete(&name, generator, &Choice::OPEN, Style::SIMPLEST)
                    .map_err(Refusal::into_error)?
            }
            None => self
                .complete(&name, generator, &Choice::OPEN, self.source.style)
                .map_err(Refusal::into_error)?,
        };
        self.record(generator, &choice, false);
        let value = generator.value(&choice);
        let draw =
            Draw { name, generator: generator.clone(), choice, is_spelt: false, shown: None };
        // A copy of a live handle would keep it open behind the body's back.
        self.add(if parts.iter().any(may_hold_live_data) { draw.detached() } else { draw });
        Ok(value)
    }

    pub(crate) fn note(&self, note: Note) {
        if let Note::Reached(label) = &note
            && !self.reached.borrow_mut().insert(label.clone())
        {
            return;
        }
        self.tell.into_iter().for_each(|tell| tell(&note.message()));
        self.trace.note(note);
    }

    /// For when the body has ended.
    pub(crate) fn finish(&mut self, has_passed: bool) {
        self.pass_over(self.drafts.len());
        for stepping in self.steppings.iter().filter(|_| has_passed) {
            stepping.count_as_run();
        }
    }

    pub(super) fn add(&mut self, draw: Draw) {
        if !self.names.contains(&draw.name) {
            self.names.push(Rc::clone(&draw.name));
        }
        self.count += 1;
        self.tell.into_iter().for_each(|tell| tell(&draw.message()));
        self.trace.add(draw);
    }

    /// Shrinking removes draws, and leaves those behind that they had led to. Such drafts are passed
    /// over, but not one of a name that the body drew earlier: that starts its next round.
    pub(super) fn next_draft(
        &mut self,
        name: &Rc<str>,
        generator: &Generator,
        is_step: bool,
    ) -> Option<Draw> {
        if let Some(choice) = self.played(generator, is_step) {
            return Some(Draw {
                name: Rc::clone(name),
                generator: generator.clone(),
                choice,
                is_spelt: false,
                shown: None,
            });
        }
        let earlier = &self.names
            [..self.names.iter().position(|known| known == name).unwrap_or(self.names.len())];
        let ends_the_search = |draft: &&Draw| draft.name == *name || earlier.contains(&draft.name);
        let (skipped, draft) = self.drafts[self.used..].iter().find_position(ends_the_search)?;
        let draft = (draft.name == *name).then(|| draft.clone())?;
        self.pass_over(self.used + skipped);
        self.used += 1;
        Some(draft)
    }

    fn pass_over(&mut self, end: usize) {
        if let Some(draft) =
            self.drafts[self.used..end].iter().find(|draft| draft.choice != Choice::Absent)
        {
            self.note(Note::Misfit(format!("the body no longer draws its `{}`", draft.name)));
        }
        self.used = end;
    }

    /// The record that `draft` stands for, if `generator` has it.
    pub(super) fn follow(&mut self, draft: &Draw, generator: &Generator) -> Option<Choice> {
        let choice = draft
            .draft_for(generator, &self.source)
            .map_err(|misfit| misfit.why)
            .and_then(|read| {
                let choice = self.complete(&draft.name, generator, &read, Style::SIMPLEST);
                choice.map_err(|refusal| refusal.into_error().to_string())
            });
        choice.map_err(|why| self.note(Note::Misfit(why))).ok()
    }

    pub(super) fn complete(
        &mut self,
        name: &Rc<str>,
        generator: &Generator,
        draft: &Choice,
        style: Style,
    ) -> Result<Choice, Refusal> {
        if let Some(arguments) = self.arguments.take() {
            remember(&arguments, &mut self.source);
        }
        let usual = std::mem::replace(&mut self.source.style, style);
        self.source.room = self.source.room.max(LEAST_ROOM);
        let choice = drawing(&mut self.source, None).for_one_case(name).complete(generator, draft);
        self.source.style = usual;
        choice
    }
}

#[cfg(covary_explore)]
impl Drawer {
    fn played(&mut self, generator: &Generator, is_step: bool) -> Option<Choice> {
        let Some(Tape::Played(tape)) = &mut self.tape else { return None };
        self.is_closed = true;
        // Once it has run out, a loop that draws until it likes a value must not get zeros for ever.
        let is_over = tape.is_over();
        match is_step && !tape.goes_on() {
            true => Some(Choice::Absent),
            false => (!is_over).then(|| tape.read(generator, &mut self.source)),
        }
    }

    pub(super) fn record(&mut self, generator: &Generator, choice: &Choice, is_step: bool) {
        if let Some(Tape::Recorded(tape)) = &mut self.tape {
            if is_step {
                tape.goes_on(*choice != Choice::Absent);
            }
            tape.write(generator, choice);
        }
    }
}

#[cfg(not(covary_explore))]
impl Drawer {
    fn played(&mut self, _: &Generator, _: bool) -> Option<Choice> {
        None
    }

    pub(super) fn record(&mut self, _: &Generator, _: &Choice, _: bool) {}
}

/// So that later values can be made from those in `choice`.
fn remember(choice: &Choice, source: &mut Source) {
    match choice {
        Choice::Whole(whole) => source.earlier.wholes.push(*whole),
        Choice::Text(text) => source.earlier.texts.push(Rc::clone(text)),
        _ => choice.inner().iter().take(LEAST_ROOM).for_each(|inner| remember(inner, source)),
    }
}

/// Its own, or else that of its type without any path.
pub(super) fn name_of(generator: &Generator) -> Rc<str> {
    generator.name.clone().unwrap_or_else(|| without_paths(generator.type_name).into())
}

/// Only a row asks for those, so they would never run.
pub(super) fn refuse_negative_levels(name: &str, parts: &[Generator]) -> Result<(), Error> {
    if parts.iter().all(|part| part.marks.negative.is_empty()) {
        return Ok(());
    }
    let why =
        format!("`{name}` has negative levels, which a body cannot draw; make it an argument");
    Err(Refusal::mistake(why).into_error())
}

fn may_hold_live_data(generator: &Generator) -> bool {
    matches!(&*generator.form, Form::Levels(levels) if matches!(levels.origin, LevelOrigin::Collected { is_literal: false, .. }))
}
