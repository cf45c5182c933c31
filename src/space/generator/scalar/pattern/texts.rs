//! The classes of the texts that match a pattern, and of those that nearly do.

use std::cmp::Ordering;
use std::rc::Rc;

use covary_engine::Row;
use itertools::Itertools;
use regex_automata::meta::Regex;

use super::outline::{PatternModel, Slip};
use super::syntax::parse;
use crate::space::choice::{Choice, Source, Style};
use crate::space::generator::scalar::classes::ScalarClass;
use crate::space::generator::{FLAWS, Scalar, Scalars, Simpler, Texts, tokens};

/// How its texts are spelt and shrunk.
const TEXTS: Texts = Texts { is_char: false, longest: usize::MAX, alphabet: None };

pub(crate) struct Pattern {
    outline: PatternModel,
    matcher: Regex,
    /// They hold each level.
    singles: Vec<Row>,
    pairs: Vec<Row>,
}

#[derive(Clone)]
struct PatternTexts {
    pattern: Rc<Pattern>,
    /// Whether they are those that match.
    is_match: bool,
    /// Each with its slip, unless it matches.
    planned: Rc<[(Option<Slip>, Choice)]>,
}

impl Pattern {
    /// The error follows the pattern.
    pub(crate) fn new(pattern: &str) -> Result<Rc<Self>, String> {
        let (hir, matcher) = parse(pattern)?;
        let outline = PatternModel::new(&hir);
        let suite =
            |has_pairs| outline.suite(has_pairs).map_err(|why| format!("cannot be covered: {why}"));
        let (singles, pairs) = (suite(false)?, suite(true)?);
        Ok(Rc::new(Self { outline, matcher, singles, pairs }))
    }

    /// Each level is in a class, which a plan pairs with other factors. The pairs within the pattern
    /// are planned apart, since as classes they would multiply with those of another pattern.
    pub(crate) fn matches(self: &Rc<Self>) -> Scalars {
        let texts = |rows: &[Row]| {
            rows.iter().map(|row| self.outline.text_of(row, None)).unique().collect_vec()
        };
        let (classes, mut planned) = (texts(&self.singles), texts(&self.pairs));
        planned.retain(|text| !classes.contains(text));
        let planned = planned.into_iter().map(|text| (None, Choice::Text(text.into()))).collect();
        let classes =
            classes.into_iter().map(|text| (format!("{text:?}"), Choice::Text(text.into())));
        let texts = PatternTexts { pattern: Rc::clone(self), is_match: true, planned };
        Scalars::new(Box::new(texts), classes.collect(), Vec::new())
    }

    pub(crate) fn near_misses(self: &Rc<Self>) -> Scalars {
        let planned = self.outline.slips().into_iter().filter_map(|(slip, factor, number)| {
            let rows = self.singles.iter().chain(&self.pairs);
            let mut texts = rows.map(|row| self.outline.text_of(row, Some((factor, number))));
            Some((slip, texts.find(|text| !self.matcher.is_match(text))?))
        });
        let planned = planned.unique_by(|(_, text)| text.clone());
        let planned = planned.map(|(slip, text)| (Some(slip), Choice::Text(text.into()))).collect();
        let texts = PatternTexts { pattern: Rc::clone(self), is_match: false, planned };
        Scalars::new(Box::new(texts), Vec::new(), Vec::new())
    }
}

impl PatternTexts {
    fn is_of(&self, slip: Option<Slip>, choice: &Choice) -> bool {
        slip.is_none()
            || self.planned.iter().any(|planned| planned.0 == slip && planned.1 == *choice)
    }

    fn of_kind(&self, slip: Option<Slip>, source: &mut Source) -> Choice {
        if slip.is_some() {
            let all = self.planned.iter().filter(|planned| planned.0 == slip).collect_vec();
            return source.one_of(all.len()).map_or(Choice::Absent, |at| all[at].1.clone());
        }
        let text = self.pattern.outline.random_text(source);
        let flawed = (!self.is_match).then(|| {
            let place = source.below(tokens(text.as_bytes()).len());
            source.pick(&FLAWS).in_text(&text, place, source)
        });
        Choice::Text(flawed.flatten().unwrap_or(text).into())
    }
}

impl Scalar for PatternTexts {
    fn kinds(&self) -> Vec<ScalarClass> {
        let misses = [
            (Some(Slip::TooFew), "one too few"),
            (Some(Slip::TooMany), "one too many"),
            (Some(Slip::Outside), "just outside a class"),
            (None, "flawed"),
        ];
        let kinds = if self.is_match { &[(None, "any match")][..] } else { &misses };
        let weight = |slip: Option<Slip>| if slip.is_some() { 1 } else { 32 };
        ScalarClass::all(self, kinds, weight, Self::is_of, Self::of_kind)
    }

    fn planned(&self) -> Vec<Choice> {
        self.planned.iter().map(|(_, text)| text.clone()).collect()
    }

    fn admits(&self, choice: &Choice) -> bool {
        matches!(choice, Choice::Text(text) if self.pattern.matcher.is_match(&**text) == self.is_match)
    }

    /// First the text of each first level, which no removal of letters may lead to.
    fn simpler(&self, choice: &Choice, number: usize) -> Simpler {
        let Some(later) = number.checked_sub(1) else {
            let row = vec![0; self.pattern.singles[0].len()];
            let first = Choice::Text(self.pattern.outline.text_of(&row, None).into());
            return match TEXTS.simplicity(&first, choice) {
                Ordering::Less => Simpler::Is(first),
                _ => Simpler::Skip,
            };
        };
        TEXTS.simpler(choice, later)
    }

    fn simplicity(&self, first: &Choice, second: &Choice) -> Ordering {
        TEXTS.simplicity(first, second)
    }

    fn spell(&self, choice: &Choice) -> String {
        TEXTS.spell(choice)
    }

    fn read(&self, text: &str) -> Option<Choice> {
        TEXTS.read(text)
    }

    fn plain_letters(&self) -> &[char] {
        const { &TEXTS }.plain_letters()
    }

    fn in_style(&self, source: &mut Source) -> Option<Choice> {
        matches!(source.style, Style::Plain | Style::Small(_)).then(|| self.of_kind(None, source))
    }

    fn related(&self, source: &mut Source) -> Option<Choice> {
        TEXTS.related(source).filter(|_| self.is_match)
    }

    fn numbered(&self, number: usize) -> Choice {
        self.of_kind(None, &mut Source::new(number as u64, Style::Plain, Rc::default()))
    }
}
