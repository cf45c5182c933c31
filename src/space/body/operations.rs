//! The operations of a model: which runs of them have passed, and which one case favours.

use std::any::TypeId;
use std::cell::RefCell;
use std::collections::HashSet;
use std::rc::Rc;

use covary_engine::LevelId;

use crate::output::one_line;
use crate::space::choice::{Choice, Source};
use crate::space::generator::{Form, Generator};

/// What the cases of one plan have done.
pub(crate) struct Steps {
    pub(super) strength: usize,
    pub(super) types: RefCell<Vec<(TypeId, Rc<Operations>)>>,
}

pub(super) struct Operations {
    pub(super) name: Rc<str>,
    pub(super) generator: Generator,
    pub(super) kinds: Vec<Operation>,
    /// Those of the cases that passed.
    pub(super) runs: RefCell<HashSet<Vec<LevelId>>>,
}

/// One variant. One that only wraps another enum is an operation for each variant of that.
pub(super) struct Operation {
    /// Its level, and those in the enums that it wraps.
    path: Vec<usize>,
    pub(super) label: String,
    pub(super) draft: Choice,
    pub(super) weight: usize,
    pub(super) has_fields: bool,
}

/// The steps that one case takes with one type.
pub(super) struct Stepping {
    pub(super) operations: Rc<Operations>,
    /// The last operations, one fewer than a run has.
    pub(super) recent: Vec<LevelId>,
    pub(super) new_runs: HashSet<Vec<LevelId>>,
    /// Until its steps end.
    pub(super) left: Option<usize>,
    pub(super) weights: Vec<usize>,
    /// In percent, that an operation is the one before.
    pub(super) persistence: usize,
}

impl Steps {
    pub(crate) fn new(strength: usize) -> Rc<Self> {
        Rc::new(Self { strength, types: RefCell::default() })
    }
}

impl Operation {
    pub(super) fn all_of(generator: &Generator) -> Result<Vec<Self>, String> {
        let (shaping, mut all) = (generator.shaping(), Vec::new());
        for (index, level) in shaping.levels()?.iter().enumerate() {
            let (label, weight) = (one_line(&level.label), level.weight as usize);
            let payload = shaping.parts().get(index).copied();
            match payload.and_then(wrapped_enum) {
                Some((wrapped, is_in_a_record)) => {
                    let around =
                        |draft| if is_in_a_record { Choice::span(vec![draft]) } else { draft };
                    all.extend(Self::all_of(wrapped)?.into_iter().map(|inner| Self {
                        path: [&[index], &inner.path[..]].concat(),
                        label: format!("{label}({})", inner.label),
                        draft: Choice::variant(index, around(inner.draft)),
                        weight: weight.saturating_mul(inner.weight).min(u32::MAX as usize),
                        ..inner
                    }));
                }
                None => {
                    let has_fields = payload.map_or(shaping.is_drawn(), |inner| inner.width() > 0);
                    let (path, draft) = (vec![index], shaping.pick(index));
                    all.push(Self { path, label, draft, weight, has_fields });
                }
            }
        }
        Ok(all)
    }

    /// The one operation of a type that has no levels.
    pub(super) fn any(label: &str) -> Self {
        let (path, label) = (Vec::new(), label.to_owned());
        Self { path, label, draft: Choice::OPEN, weight: 1, has_fields: true }
    }

    pub(super) fn is_of(&self, generator: &Generator, choice: &Choice) -> bool {
        match self.path[..] {
            [level] => generator.shaping().picked(choice) == Some(level),
            _ => choice.completes(&self.draft),
        }
    }
}

/// The enum that is all of a `payload`, and whether it is the one field of a record. A type's own
/// nodes do not count, or there would be no end.
fn wrapped_enum(payload: &Generator) -> Option<(&Generator, bool)> {
    let (field, is_in_a_record) = match (&*payload.form, &payload.parts()[..]) {
        (Form::Record(_), &[field]) => (field, true),
        _ => (payload, false),
    };
    let is_an_enum = !matches!(*field.form, Form::InnerNode(_))
        && matches!(*field.shaping().form, Form::Variants(_));
    is_an_enum.then_some((field, is_in_a_record))
}

impl Stepping {
    pub(super) fn count_as_run(&self) {
        self.operations.runs.borrow_mut().extend(self.new_runs.iter().cloned());
    }

    /// The operations that would make a new run.
    pub(super) fn novel(&self) -> Vec<usize> {
        let (known, mut run) = (self.operations.runs.borrow(), [&self.recent[..], &[0]].concat());
        let is_new = |&kind: &usize| {
            run[self.recent.len()] = kind as LevelId;
            !known.contains(&run) && !self.new_runs.contains(&run)
        };
        (0..self.operations.kinds.len()).filter(is_new).collect()
    }

    /// A stretch of few operations builds a state that a mix of all keeps undoing (Groce and others,
    /// "Swarm testing", 2012).
    pub(super) fn change_favour(&mut self, source: &mut Source) {
        let shares: &[usize] = if source.percent(25) { &[8] } else { &[1, 1, 16, 16, 48, 200] };
        self.weights =
            self.operations.kinds.iter().map(|kind| kind.weight * source.pick(shares)).collect();
        self.persistence = source.pick(&[0, 0, 0, 50, 85]);
    }

    /// Takes one out of `kinds`, by its weight.
    pub(super) fn pick(&self, kinds: &mut Vec<usize>, source: &mut Source) -> Option<usize> {
        let same = kinds.iter().position(|&kind| self.recent.last() == Some(&(kind as LevelId)));
        let mut ticket = source.below(kinds.iter().map(|&kind| self.weights[kind]).sum());
        let is_hit = |&kind: &usize| {
            ticket.checked_sub(self.weights[kind]).map(|rest| ticket = rest).is_none()
        };
        let place = same
            .filter(|_| source.percent(self.persistence))
            .or_else(|| kinds.iter().position(is_hit));
        Some(kinds.swap_remove(place?))
    }
}
