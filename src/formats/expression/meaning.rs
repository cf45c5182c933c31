//! Operands, and what each is as a condition or as a number.

use std::borrow::Cow;

use covary_engine::{Error, ErrorKind, FactorId, FilePlace};

use super::allowance::Allowance;
use super::arithmetic::{Arithmetic, Instruction};
use super::condition::Condition;
use super::lexer::Language;
use super::truth_table::TruthTable;
use crate::formats::parameters::{ParameterList, ValueType, boolean};
use crate::input::{Warnings, past, quoted};

/// The operands and operators of one integer expression.
const MAX_INSTRUCTIONS: usize = 1_000;

/// The text of one constraint.
pub(in crate::formats) struct Excerpt<'a> {
    pub(in crate::formats) text: &'a str,
    pub(in crate::formats) language: Language,
    /// Where a slice of `text` stands in its file.
    pub(in crate::formats) place: &'a dyn Fn(&str) -> FilePlace,
}

pub(super) struct Operand<'a> {
    /// Its first lexeme.
    pub(super) start: &'a str,
    pub(super) value: OperandValue<'a>,
}

pub(super) enum OperandValue<'a> {
    Parameter(FactorId),
    /// A bare word that is no parameter: an integer, a Boolean or a value.
    Word(Cow<'a, str>),
    /// What stood in quotes.
    Text(&'a str),
    Number(Vec<Instruction>),
    Condition(Condition),
}

/// What a constraint is read against.
pub(super) struct Meanings<'a> {
    pub(super) excerpt: &'a Excerpt<'a>,
    pub(super) parameters: &'a ParameterList,
    pub(super) allowance: &'a Allowance,
    pub(super) warnings: &'a Warnings,
}

/// Whether `word` is written as an integer, of whatever size.
pub(super) fn is_integer(word: &str) -> bool {
    let digits = word.strip_prefix('-').unwrap_or(word);
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
}

impl<'a> Meanings<'a> {
    pub(super) fn error(&self, part: &str, message: impl Into<String>) -> Error {
        Error::new(ErrorKind::Constraint, message).at((self.excerpt.place)(part))
    }

    pub(super) fn limit(&self, part: &str, message: String) -> Error {
        Error::new(ErrorKind::Limit, message).at((self.excerpt.place)(part))
    }

    pub(super) fn word(&self, word: &'a str) -> OperandValue<'a> {
        let parameter = self.parameters.get(word).filter(|_| !is_integer(word));
        parameter.map_or(OperandValue::Word(word.into()), OperandValue::Parameter)
    }

    /// The levels of the parameter `id` for which `holds` does.
    pub(super) fn levels_where(
        &self,
        start: &str,
        id: FactorId,
        holds: impl Fn(usize, &str) -> bool,
    ) -> Result<TruthTable, Error> {
        let levels = &self.parameters.factors[id].levels;
        self.allowance.spend_steps(levels.len()).map_err(|why| self.limit(start, why))?;
        TruthTable::new(vec![(id, levels.len())], |at| Ok(holds(at[0], &levels[at[0]].label)))
    }

    pub(super) fn condition(&self, operand: Operand) -> Result<Condition, Error> {
        match operand.value {
            OperandValue::Condition(condition) => Ok(condition),
            OperandValue::Parameter(id) if self.parameters.types[id] == ValueType::Boolean => {
                let is_true = |_, label: &str| boolean(label) == Some(true);
                Ok(self.levels_where(operand.start, id, is_true)?.into())
            }
            OperandValue::Word(ref word) if boolean(word).is_some() => {
                Ok(TruthTable::constant(boolean(word) == Some(true)).into())
            }
            _ => Err(self.misfit(
                &operand,
                "a condition is needed here; compare it, as in `a = 1` or `!(a = 1)`",
            )),
        }
    }

    pub(super) fn number(&self, operand: Operand) -> Result<Vec<Instruction>, Error> {
        match operand.value {
            OperandValue::Number(program) => Ok(program),
            OperandValue::Parameter(id) if self.parameters.types[id] == ValueType::Integer => {
                Ok(vec![Instruction::Parameter(id)])
            }
            OperandValue::Word(word) if is_integer(&word) => match word.parse() {
                Ok(number) => Ok(vec![Instruction::Constant(number)]),
                Err(_) => {
                    let message =
                        format!("{} does not fit 64 bits; use smaller numbers", quoted(&word));
                    Err(self.error(operand.start, message))
                }
            },
            _ => Err(self
                .misfit(&operand, "an integer is needed here; `=` and `!=` compare other things")),
        }
    }

    /// The error for an operand of the wrong type.
    fn misfit(&self, operand: &Operand, need: &str) -> Error {
        let what = match &operand.value {
            OperandValue::Parameter(id) => {
                let name = quoted(&self.parameters.factors[*id].name);
                format!("{name} {}", self.parameters.types[*id].phrase())
            }
            OperandValue::Word(word) if boolean(word).is_some() => {
                format!("{} is a Boolean", quoted(word))
            }
            OperandValue::Word(word) if word.parse::<f64>().is_ok_and(f64::is_finite) => {
                let kind = if is_integer(word) { "an integer" } else { "no integer" };
                format!("{} is {kind}", quoted(word))
            }
            OperandValue::Word(word) => {
                return self.error(operand.start, self.parameters.unknown(word));
            }
            OperandValue::Text(text) => format!("{} is text in quotes", quoted(text)),
            OperandValue::Number(_) => "this is a number".to_owned(),
            OperandValue::Condition(_) => "this is a condition".to_owned(),
        };
        self.error(operand.start, format!("{what}, but {need}"))
    }

    pub(super) fn compute(
        &self,
        left: Operand,
        operator: Arithmetic,
        right: Operand,
    ) -> Result<OperandValue<'a>, Error> {
        let (start, mut program) = (left.start, self.number(left)?);
        program.extend(self.number(right)?);
        program.push(Instruction::Apply(operator));
        if program.len() > MAX_INSTRUCTIONS {
            let message =
                past(MAX_INSTRUCTIONS, "operands and operators in one integer expression");
            return Err(self.limit(start, message));
        }
        Ok(OperandValue::Number(program))
    }

    /// `-operand`. Digits stay a word, since `-1` may be one of the values of a text.
    pub(super) fn negative(&self, operand: Operand) -> Result<OperandValue<'a>, Error> {
        match &operand.value {
            OperandValue::Word(word) if is_integer(word) && !word.starts_with('-') => {
                Ok(OperandValue::Word(format!("-{word}").into()))
            }
            _ => {
                let zero = Operand { start: operand.start, value: OperandValue::Word("0".into()) };
                self.compute(zero, Arithmetic::Subtract, operand)
            }
        }
    }
}
