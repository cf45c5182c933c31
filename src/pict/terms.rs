//! The meaning of one term, such as `[Size] >= 10`, as a formula over levels.
//!
//! Equality is one look-up, so that a model of many plain rules is read in linear time. Other
//! relations try each value, once for each different literal, within a budget for the whole file.

use std::cell::{Cell, OnceCell, RefCell};
use std::cmp::Ordering;
use std::collections::hash_map::{Entry, HashMap};

use covary_engine::{Factor, FactorId, Formula, LevelId, LevelSet};

use super::scanner::Literal;
use super::syntax::FileSyntax;
use super::{like, number};
use crate::input::{past, quoted};

/// A step is about one comparison of short values. All of them take well under a second.
const MAX_STEPS: usize = 50_000_000;
const STEPS_PER_LOOK_UP: usize = 10;
pub(super) const STEPS_PER_TERM: usize = 24;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum TermOperator {
    Equal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Like,
}

/// Why a term has no meaning.
pub(super) enum TermError {
    Mismatch(String),
    Limit(String),
}

/// One parameter's values, in the forms in which they are compared.
struct ComparableValues {
    texts: Vec<String>,
    numbers: Vec<Option<f64>>,
    by_text: HashMap<String, Vec<LevelId>>,
    by_number: HashMap<u64, Vec<LevelId>>,
    /// The answers for other relations, by the literal as it prints.
    tried: RefCell<HashMap<(TermOperator, String), Vec<LevelId>>>,
    bytes: usize,
    /// Both hold where only negative values are words, as in `1, 2, ~many`.
    is_numeric: bool,
    is_textual: bool,
}

pub(super) struct Terms<'a> {
    syntax: &'a FileSyntax,
    factors: &'a [Factor],
    values: Vec<OnceCell<ComparableValues>>,
    steps: Cell<usize>,
}

/// Equal for equal numbers, and for `nan` and `nan`.
fn identity(number: f64) -> u64 {
    if number.is_nan() { u64::MAX } else { (number + 0.0).to_bits() }
}

impl TermOperator {
    fn accepts(self, ordering: Option<Ordering>) -> bool {
        ordering.is_some_and(|ordering| match self {
            Self::Equal | Self::Like => ordering.is_eq(),
            Self::Less => ordering.is_lt(),
            Self::AtMost => ordering.is_le(),
            Self::Greater => ordering.is_gt(),
            Self::AtLeast => ordering.is_ge(),
        })
    }
}

impl ComparableValues {
    fn new(factor: &Factor, syntax: &FileSyntax) -> Self {
        let labels = factor.levels.iter().map(|level| level.label.as_str());
        let texts: Vec<_> = labels.clone().map(|label| syntax.key(label).into_owned()).collect();
        let numbers: Vec<_> = labels.map(number::parse).collect();
        let (mut by_text, mut by_number) =
            (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
        for ((text, number), level) in texts.iter().zip(&numbers).zip(0..) {
            by_text.entry(text.clone()).or_default().push(level);
            if let Some(number) = *number {
                by_number.entry(identity(number)).or_default().push(level);
            }
        }
        let mut levels = factor.levels.iter().zip(&numbers);
        Self {
            is_numeric: levels.all(|(level, number)| level.is_negative || number.is_some()),
            is_textual: numbers.contains(&None),
            bytes: texts.iter().map(|text| text.len() + 1).sum(),
            tried: RefCell::default(),
            texts,
            numbers,
            by_text,
            by_number,
        }
    }
}

impl<'a> Terms<'a> {
    pub(super) fn new(syntax: &'a FileSyntax, factors: &'a [Factor]) -> Self {
        let values = factors.iter().map(|_| OnceCell::new()).collect();
        Self { syntax, factors, values, steps: 0.into() }
    }

    fn values(&self, factor: FactorId) -> &ComparableValues {
        self.values[factor]
            .get_or_init(|| ComparableValues::new(&self.factors[factor], self.syntax))
    }

    pub(super) fn is_numeric(&self, factor: FactorId) -> bool {
        self.values(factor).is_numeric
    }

    pub(super) fn spend(&self, steps: usize) -> Result<(), TermError> {
        self.steps.set(self.steps.get().saturating_add(steps));
        if self.steps.get() > MAX_STEPS {
            return Err(TermError::Limit(past(MAX_STEPS, "steps to evaluate its constraints")));
        }
        Ok(())
    }

    /// The levels of `factor` that stand in `relation` to `literal`.
    pub(super) fn against_literal(
        &self,
        factor: FactorId,
        relation: TermOperator,
        literal: &Literal,
    ) -> Result<Vec<LevelId>, TermError> {
        let values = self.values(factor);
        let problem = match literal {
            _ if relation == TermOperator::Like && !values.is_textual => {
                "holds numbers, and LIKE matches text; use `<`, `>` or IN"
            }
            Literal::Number(_) if relation == TermOperator::Like => {
                "is matched with a number; put the pattern in double quotes"
            }
            Literal::Number(_) if !values.is_numeric => {
                "holds text, since not all its values are numbers; put this one in double quotes"
            }
            Literal::Text(_) if !values.is_textual => {
                "holds numbers; write this one without quotes"
            }
            Literal::Number(_) => return self.select(values, relation, literal),
            Literal::Text(text) => {
                return self.select(values, relation, &Literal::Text(self.syntax.key(text)));
            }
        };
        Err(TermError::Mismatch(format!("{} {problem}", quoted(&self.factors[factor].name))))
    }

    /// As [`Self::against_literal`], for a literal of the right type and letter case.
    fn select(
        &self,
        values: &ComparableValues,
        relation: TermOperator,
        literal: &Literal,
    ) -> Result<Vec<LevelId>, TermError> {
        if relation == TermOperator::Equal {
            let levels = match literal {
                Literal::Number(number) => values.by_number.get(&identity(*number)),
                Literal::Text(text) => values.by_text.get(&**text),
            };
            self.spend(STEPS_PER_LOOK_UP + levels.map_or(0, Vec::len))?;
            return Ok(levels.cloned().unwrap_or_default());
        }
        let mut tried = values.tried.borrow_mut();
        let levels = match tried.entry((relation, format!("{literal:?}"))) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(self.try_each(values, relation, literal)?),
        };
        self.spend(4 * STEPS_PER_LOOK_UP + levels.len() / 4)?;
        Ok(levels.clone())
    }

    fn try_each(
        &self,
        values: &ComparableValues,
        relation: TermOperator,
        literal: &Literal,
    ) -> Result<Vec<LevelId>, TermError> {
        self.spend(match literal {
            Literal::Number(_) => 2 * values.numbers.len(),
            Literal::Text(pattern) if relation == TermOperator::Like => {
                values.bytes.saturating_mul(pattern.len() + 1)
            }
            Literal::Text(_) => 2 * values.texts.len() + values.bytes / 32,
        })?;
        let holds = |level: usize| match literal {
            Literal::Number(number) => {
                relation.accepts(values.numbers[level].and_then(|value| value.partial_cmp(number)))
            }
            Literal::Text(pattern) if relation == TermOperator::Like => {
                like::matches(pattern, &values.texts[level])
            }
            Literal::Text(text) => relation.accepts(Some(values.texts[level].as_str().cmp(text))),
        };
        Ok((0..values.texts.len()).filter(|&level| holds(level)).map(|l| l as LevelId).collect())
    }

    /// `[left] relation [right]`, as one alternative for each level of `right`.
    pub(super) fn against_parameter(
        &self,
        left: FactorId,
        relation: TermOperator,
        right: FactorId,
    ) -> Result<Formula, TermError> {
        let (lefts, rights) = (self.values(left), self.values(right));
        let as_numbers = lefts.is_numeric && rights.is_numeric && relation != TermOperator::Like;
        let name = |factor: FactorId| quoted(&self.factors[factor].name);
        if left == right {
            let message = format!("{} is compared with itself; name another parameter", name(left));
            return Err(TermError::Mismatch(message));
        }
        if !(as_numbers || lefts.is_textual && rights.is_textual) {
            let (numeric, other) = if lefts.is_textual { (right, left) } else { (left, right) };
            let (numeric, other) = (name(numeric), name(other));
            return Err(TermError::Mismatch(match relation {
                TermOperator::Like => format!("{numeric} holds numbers, and LIKE matches text"),
                _ => {
                    format!("{numeric} holds numbers and {other} text, so they cannot be compared")
                }
            }));
        }
        let mut alternatives = Vec::new();
        for ((text, number), level) in rights.texts.iter().zip(&rights.numbers).zip(0..) {
            self.spend(2 * STEPS_PER_TERM + text.len())?;
            let literal = match *number {
                Some(number) if as_numbers => Literal::Number(number),
                None if as_numbers && relation != TermOperator::Equal => continue,
                _ => Literal::Text(text.into()),
            };
            let levels = self.select(lefts, relation, &literal)?;
            if !levels.is_empty() {
                let this = Formula::In(right, LevelSet::from_iter([level]));
                let those = Formula::In(left, LevelSet::from_iter(levels));
                alternatives.push(Formula::All(vec![this, those]));
            }
        }
        Ok(Formula::Any(alternatives))
    }

    /// Whether `factor`, or else any input, has a negative level.
    pub(super) fn is_negative(&self, factor: Option<FactorId>) -> Result<Formula, TermError> {
        let inputs = (0..self.factors.len()).filter(|&input| !self.factors[input].is_result);
        let mut alternatives = Vec::new();
        for factor in factor.map_or_else(|| inputs.collect(), |factor| vec![factor]) {
            let levels = &self.factors[factor].levels;
            self.spend(STEPS_PER_TERM + levels.len())?;
            let negative = levels.iter().zip(0..).filter(|(level, _)| level.is_negative);
            let negative: LevelSet = negative.map(|(_, level)| level).collect();
            if !negative.levels().is_empty() {
                alternatives.push(Formula::In(factor, negative));
            }
        }
        self.spend(self.factors.len() * usize::from(factor.is_none()))?;
        Ok(Formula::Any(alternatives))
    }
}
