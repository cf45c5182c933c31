//! What numbers and texts have in common: which of their kinds are classes, and how one is drawn.

use std::cell::OnceCell;
use std::cmp::Ordering;
use std::rc::Rc;

use crate::space::choice::{Choice, Source, Style};

/// How often a kind is drawn before its bounds are taken to leave it no value.
const TRIES: usize = 48;

/// One of a value's numbered simplifications.
pub(crate) enum Simpler {
    Is(Choice),
    /// This number gives none, but a later one may.
    Skip,
    End,
}

/// A type of scalar within some bounds. Each method takes a choice of any kind.
pub(crate) trait Scalar {
    /// The narrowest first. Together they hold every value.
    fn kinds(&self) -> Vec<ScalarClass>;
    /// The values that a plan owes beyond its classes.
    fn planned(&self) -> Vec<Choice> {
        Vec::new()
    }
    fn admits(&self, choice: &Choice) -> bool;
    /// The boldest come first. It need not be admitted.
    fn simpler(&self, choice: &Choice, number: usize) -> Simpler;
    /// `Less` if the first is the simpler.
    fn simplicity(&self, first: &Choice, second: &Choice) -> Ordering;
    /// As Rust would write it.
    fn spell(&self, choice: &Choice) -> String;
    fn read(&self, text: &str) -> Option<Choice>;

    // What these give need not be admitted.

    /// `None` for a style that draws by kind.
    fn in_style(&self, source: &mut Source) -> Option<Choice>;
    /// Made from an earlier value.
    fn related(&self, source: &mut Source) -> Option<Choice>;
    /// Other numbers give other values, as far as the type has them.
    fn numbered(&self, number: usize) -> Choice;
    /// The nearest to one that is out of bounds.
    fn nearest(&self, _choice: &Choice) -> Option<Choice> {
        None
    }
    /// The letters that all others shrink to, if it has letters.
    fn plain_letters(&self) -> &[char] {
        &[]
    }
}

pub(crate) struct ScalarClass {
    label: Rc<str>,
    /// How much there is to try in it. 0 for a single value.
    weight: usize,
    holds: Box<dyn Fn(&Choice) -> bool>,
    /// What it gives need not be admitted.
    draw: Box<dyn Fn(&mut Source) -> Choice>,
}

impl ScalarClass {
    pub(super) fn all<S: Clone + 'static, K: Copy + 'static>(
        scalar: &S,
        kinds: &[(K, &str)],
        weight: fn(K) -> usize,
        holds: fn(&S, K, &Choice) -> bool,
        draw: fn(&S, K, &mut Source) -> Choice,
    ) -> Vec<Self> {
        let mut all = Vec::new();
        for &(kind, label) in kinds {
            let (first, second) = (scalar.clone(), scalar.clone());
            let holds = Box::new(move |choice: &Choice| holds(&first, kind, choice));
            let draw = Box::new(move |source: &mut Source| draw(&second, kind, source));
            all.push(Self { label: label.into(), weight: weight(kind), holds, draw });
        }
        all
    }
}

pub(crate) struct Scalars {
    pub(crate) scalar: Box<dyn Scalar>,
    /// The user's own values, with their labels. They are the last classes.
    pub(crate) special: Vec<(String, Choice)>,
    /// Single values that covary has chosen. They go before those.
    chosen: Vec<(String, Choice)>,
    classes: OnceCell<ClassList>,
}

struct ClassList {
    /// Each kind that has a value within the bounds, with one of them.
    all: Vec<(ScalarClass, Choice)>,
    /// Each class as many times as its weight.
    tickets: Vec<usize>,
}

impl Scalars {
    pub(crate) fn new(
        scalar: Box<dyn Scalar>,
        chosen: Vec<(String, Choice)>,
        special: Vec<(String, Choice)>,
    ) -> Self {
        Self { scalar, special, chosen, classes: OnceCell::new() }
    }

    fn classes(&self) -> &ClassList {
        self.classes.get_or_init(|| {
            let (mut all, mut source) = (Vec::new(), Source::new(0, Style::Classes, Rc::default()));
            for kind in self.scalar.kinds() {
                let is_fit = |drawn: &Choice| self.scalar.admits(drawn) && (kind.holds)(drawn);
                let witness = (0..TRIES).map(|_| (kind.draw)(&mut source)).find(is_fit);
                all.extend(witness.map(|witness| (kind, witness)));
            }
            for (label, value) in self.chosen.iter().chain(&self.special) {
                let (first, second) = (value.clone(), value.clone());
                let holds = Box::new(move |choice: &Choice| *choice == first);
                let draw = Box::new(move |_: &mut Source| second.clone());
                all.push((
                    ScalarClass { label: label[..].into(), weight: 0, holds, draw },
                    value.clone(),
                ));
            }
            let mut tickets = Vec::new();
            for (class, (kind, _)) in all.iter().enumerate() {
                tickets.resize(tickets.len() + kind.weight.max(1), class);
            }
            ClassList { all, tickets }
        })
    }

    pub(crate) fn labels(&self) -> Vec<Rc<str>> {
        self.classes().all.iter().map(|(kind, _)| Rc::clone(&kind.label)).collect()
    }

    pub(crate) fn class(&self, label: &str) -> Option<usize> {
        let all = &self.classes().all;
        let special = || (0..self.special.len()).find(|&place| special_class(place) == label);
        let special = || special().map(|place| all.len() - self.special.len() + place);
        all.iter().position(|(kind, _)| *kind.label == *label).or_else(special)
    }

    /// The one value of a class that a constraint has named.
    pub(crate) fn named(&self, label: &str) -> Option<Choice> {
        self.scalar.read(label).filter(|value| self.admits(value))
    }

    pub(crate) fn fits(&self, class: usize, choice: &Choice) -> bool {
        (self.classes().all[class].0.holds)(choice)
    }

    pub(crate) fn has_one_value(&self, class: usize) -> bool {
        self.classes().all[class].0.weight == 0
    }

    /// The label of the user's own value, or else of the first class that fits.
    pub(crate) fn class_of(&self, choice: &Choice) -> Option<&str> {
        let special = self.special.iter().chain(&self.chosen).find(|(_, value)| value == choice);
        let first = || self.classes().all.iter().find(|(kind, _)| (kind.holds)(choice));
        special.map(|(label, _)| &**label).or_else(|| Some(&*first()?.0.label))
    }

    pub(crate) fn admits(&self, choice: &Choice) -> bool {
        self.scalar.admits(choice) || self.special.iter().any(|(_, value)| value == choice)
    }

    fn is_fit(&self, class: Option<usize>, choice: &Choice) -> bool {
        self.admits(choice) && class.is_none_or(|class| self.fits(class, choice))
    }

    /// In `class`, or else in the source's style.
    pub(crate) fn draw(&self, class: Option<usize>, source: &mut Source) -> Choice {
        match (source.style, class) {
            (Style::Simplest(_), _) => return self.simplest(class),
            // Most values are drawn here, as the elements of plain lists.
            (Style::Plain, None) => match self.scalar.in_style(source) {
                Some(drawn) if self.scalar.admits(&drawn) => return drawn,
                _ => return self.in_class(None, source),
            },
            _ => {}
        }
        let is_fit = |choice: &Choice| self.is_fit(class, choice);
        let drawn = match source.key() {
            Some(key) => Some(self.scalar.numbered(key)).filter(is_fit),
            None if source.wants_relation() => {
                std::iter::from_fn(|| self.scalar.related(source)).take(3).find(is_fit)
            }
            None => None,
        };
        if let Some(drawn) = drawn {
            return drawn;
        }
        match self.scalar.in_style(source) {
            Some(drawn) if is_fit(&drawn) => drawn,
            _ => self.in_class(class, source),
        }
    }

    fn in_class(&self, class: Option<usize>, source: &mut Source) -> Choice {
        let ClassList { all, tickets } = self.classes();
        // The rows have had each argument in each class, so a class with more to give comes more often.
        let class = class.unwrap_or_else(|| match source.depth {
            0 => source.pick(tickets),
            _ => source.below(all.len()),
        });
        let (kind, witness) = &all[class];
        let mut drawn = (0..TRIES).map(|_| (kind.draw)(source));
        drawn.find(|choice| self.is_fit(Some(class), choice)).unwrap_or_else(|| witness.clone())
    }

    pub(crate) fn simplest(&self, class: Option<usize>) -> Choice {
        let (mut best, mut number) = (self.classes().all[class.unwrap_or(0)].1.clone(), 0);
        loop {
            match self.scalar.simpler(&best, number) {
                Simpler::Is(simpler) if self.is_fit(class, &simpler) => best = simpler,
                Simpler::End => return best,
                _ => number += 1,
            }
        }
    }
}

/// What the user's own value is called where it differs from case to case.
pub(crate) fn special_class(place: usize) -> String {
    format!("special value {}", place + 1)
}
