//! What the body of a case draws and notes as it runs.
//!
//! Only the first run writes a trace. Each later one takes those draws for its drafts.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use covary_engine::LevelId;
use itertools::Itertools;

use crate::panic;
use crate::space::choice::Choice;
use crate::space::generator::Generator;

/// One value that a body drew, or else `Choice::Absent` where its steps ended.
#[derive(Clone)]
pub(in crate::space) struct Draw {
    /// That of its space or its type. A draft is taken by the next draw of its name.
    pub(in crate::space) name: Rc<str>,
    pub(in crate::space) generator: Generator,
    pub(in crate::space) choice: Choice,
    /// Whether the generator only has the outline of a text, and builds nothing.
    pub(in crate::space) is_spelt: bool,
    /// What a report says of it, if that cannot be built.
    pub(in crate::space) shown: Option<Rc<str>>,
}

#[derive(Debug, Clone)]
pub(crate) enum Note {
    /// The label of a mark.
    Reached(String),
    /// A type that steps are drawn from, and the labels of its operations.
    Operations(String, Vec<String>),
    /// Operations of that type that had not run in a row before, and how many draws came before the
    /// last of them.
    NewRun(String, Vec<LevelId>, usize),
    /// Why a draft was not taken.
    Misfit(String),
    /// The body began a plan of its own, which draws from the case's nested seed.
    NestedPlan,
}

#[derive(Default)]
pub(crate) struct Trace {
    drafts: Rc<[Draw]>,
    /// Whether what follows the drafts is as simple as can be, and not random.
    is_closed: bool,
    made: RefCell<Option<Vec<Draw>>>,
    notes: RefCell<Vec<Note>>,
    is_being_written: Cell<bool>,
}

impl Draw {
    fn text(&self) -> String {
        let built = || {
            let value = panic::catch(|| format!("{:?}", self.generator.value(&self.choice)));
            self.beside_its_name(value.unwrap_or_else(|_| "_".to_owned()))
        };
        self.shown.as_deref().map_or_else(built, str::to_owned)
    }

    /// Only a name that the user gave is worth showing.
    pub(in crate::space) fn beside_its_name(&self, value: String) -> String {
        match &self.generator.name {
            Some(name) => format!("{name} = {value}"),
            None => value,
        }
    }

    /// The same, for a reader who lacks its generator.
    pub(in crate::space) fn with_its_text(self) -> Self {
        Self { shown: Some(self.text().into()), ..self }
    }
}

impl Trace {
    pub(in crate::space) fn of(drafts: Rc<[Draw]>, is_closed: bool) -> Rc<Self> {
        Rc::new(Self { drafts, is_closed, ..Self::default() })
    }

    /// What the body has drawn, or else is to draw.
    pub(in crate::space) fn draws(&self) -> Rc<[Draw]> {
        match self.made.try_borrow().as_deref() {
            Ok(Some(made)) => made[..].into(),
            _ => Rc::clone(&self.drafts),
        }
    }

    pub(crate) fn is_closed(&self) -> bool {
        self.is_closed || self.made.try_borrow().is_ok_and(|made| made.is_some())
    }

    pub(crate) fn has_draws(&self) -> bool {
        self.made.borrow().as_ref().map_or(!self.drafts.is_empty(), |made| !made.is_empty())
    }

    /// For another case, whose body is to draw the same.
    pub(in crate::space) fn again(&self) -> Rc<Self> {
        Self::of(self.draws(), self.is_closed())
    }

    /// Runs `body`, which must not unwind.
    pub(crate) fn during(&self, body: &mut dyn FnMut()) {
        let is_first = self.made.borrow().is_none();
        if is_first {
            self.made.replace(Some(Vec::new()));
        }
        self.is_being_written.set(is_first);
        body();
        self.is_being_written.set(false);
    }

    pub(in crate::space) fn add(&self, draw: Draw) {
        if self.is_being_written.get() {
            self.made.borrow_mut().get_or_insert_default().push(draw);
        }
    }

    pub(crate) fn note(&self, note: Note) {
        if self.is_being_written.get() {
            self.notes.borrow_mut().push(note);
        }
    }

    pub(crate) fn notes(&self) -> Vec<Note> {
        self.notes.borrow().clone()
    }

    /// Why its body did not draw as it was to, if it did not.
    pub(crate) fn misfit(&self) -> Option<String> {
        self.notes()
            .into_iter()
            .find_map(|note| if let Note::Misfit(why) = note { Some(why) } else { None })
    }

    pub(crate) fn has_nested_plans(&self) -> bool {
        self.notes
            .try_borrow()
            .is_ok_and(|all| all.iter().any(|note| matches!(note, Note::NestedPlan)))
    }

    /// The labels of the marks that it reached, each once.
    pub(crate) fn reached(&self) -> Vec<String> {
        let label = |note| if let Note::Reached(label) = note { Some(label) } else { None };
        self.notes().into_iter().filter_map(label).collect()
    }

    /// `[Open, handle = 0, Close]`, if it has any draws.
    pub(crate) fn text(&self) -> Option<String> {
        let draws = self.draws();
        let mut texts = draws.iter().filter(|draw| draw.choice != Choice::Absent).map(Draw::text);
        Some(texts.join(", ")).filter(|all| !all.is_empty()).map(|all| format!("[{all}]"))
    }
}
