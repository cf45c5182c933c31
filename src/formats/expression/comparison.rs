//! What `=`, `<` and the like mean for each pair of operands.
//!
//! `!=` is the negation of `=`. What is no number equals nothing, and is neither less nor greater.

use std::cmp::Ordering;

use covary_engine::{Error, FactorId};
use itertools::Itertools;

use super::arithmetic::{Instruction, Overflow, evaluate};
use super::condition::Condition;
use super::lexer::Language;
use super::meaning::{Meanings, Operand, OperandValue, is_integer};
use super::truth_table::TruthTable;
use crate::formats::parameters::{ValueType, boolean};
use crate::input::quoted;
use crate::text::{closest, grouped};

/// The most combinations of values that the parameters of one comparison may have.
const MAX_COMBINATIONS: usize = 10_000_000;

/// Whether an order of the left side to the right one makes a comparison true.
pub(super) type Accepts = fn(Ordering) -> bool;

impl Meanings<'_> {
    pub(super) fn equal(&self, left: Operand, right: Operand) -> Result<Condition, Error> {
        use OperandValue::{Parameter, Text, Word};
        let (start, right) = (left.start, self.disambiguated(&left, right));
        let table = match (&left.value, &right.value) {
            (&Parameter(id), Word(_) | Text(_)) => self.is_value(id, &right)?,
            (Word(_) | Text(_), &Parameter(id)) => self.is_value(id, &left)?,
            (&Parameter(a), &Parameter(b)) if self.are_equal_by_label(a, b) => {
                let are_booleans =
                    [a, b].map(|id| self.parameters.types[id]) == [ValueType::Boolean; 2];
                let are_equal =
                    |a: &str, b: &str| a == b || are_booleans && a.eq_ignore_ascii_case(b);
                self.by_labels(start, [a, b], are_equal)?
            }
            _ if self.is_condition(&left) || self.is_condition(&right) => {
                return Ok(!self.condition(left)?.differs_from(self.condition(right)?));
            }
            _ => self.by_numbers(left, Ordering::is_eq, right)?,
        };
        if table.is_never_true() {
            self.warnings.add(|| self.error(start, "the two sides are never equal"));
        }
        Ok(table.into())
    }

    /// Integers compare by value, and texts by code point.
    pub(super) fn ordered(
        &self,
        left: Operand,
        accepts: Accepts,
        right: Operand,
    ) -> Result<Condition, Error> {
        use OperandValue::{Parameter, Text};
        let holds_text = |id: FactorId| self.parameters.types[id] == ValueType::Text;
        for side in [&left, &right] {
            if let Parameter(id) = side.value
                && holds_text(id)
                && self
                    .parameters
                    .labels(id)
                    .any(|label| label.parse::<f64>().is_ok_and(f64::is_finite))
            {
                let message =
                    "not all its values are integers, so they are ordered as text: 10 before 9";
                self.warnings.add(|| self.error(side.start, message));
            }
        }
        let table = match (&left.value, &right.value) {
            (&Parameter(id), &Text(text)) if holds_text(id) => {
                self.levels_where(left.start, id, |_, label| accepts(label.cmp(text)))
            }
            (&Text(text), &Parameter(id)) if holds_text(id) => {
                self.levels_where(left.start, id, |_, label| accepts(text.cmp(label)))
            }
            (&Parameter(a), &Parameter(b)) if holds_text(a) && holds_text(b) => {
                self.by_labels(left.start, [a, b], |a, b| accepts(a.cmp(b)))
            }
            _ => self.by_numbers(left, accepts, right),
        };
        table.map(Condition::from)
    }

    /// Settles a bare word that is a parameter, and a value of the one across the `=` too. Only on
    /// the right in CTWedge, where values have no quotes, is it the value.
    fn disambiguated<'o>(&self, left: &Operand, right: Operand<'o>) -> Operand<'o> {
        let (&OperandValue::Parameter(a), &OperandValue::Parameter(b)) =
            (&left.value, &right.value)
        else {
            return right;
        };
        let sides = [(right.start, a), (left.start, b)];
        let is_value =
            |(word, owner): &(&str, FactorId)| self.parameters.labels(*owner).contains(word);
        let Some((side, (word, owner))) = sides.into_iter().find_position(is_value) else {
            return right;
        };
        let is_value = side == 0 && self.excerpt.language == Language::CtWedge;
        self.warnings.add(|| {
            let [both, owner] = [word, &self.parameters.factors[owner].name].map(quoted);
            let reading = match is_value {
                true => "the value; for the parameter, rename one of them",
                false => "the parameter; for the value, put it in double quotes",
            };
            self.error(
                word,
                format!("{both} is a parameter and a value of {owner}, and is read as {reading}"),
            )
        });
        if is_value { Operand { value: OperandValue::Text(right.start), ..right } } else { right }
    }

    fn is_condition(&self, operand: &Operand) -> bool {
        match &operand.value {
            OperandValue::Condition(_) => true,
            OperandValue::Parameter(id) => self.parameters.types[*id] == ValueType::Boolean,
            OperandValue::Word(word) => boolean(word).is_some(),
            OperandValue::Text(_) | OperandValue::Number(_) => false,
        }
    }

    fn are_equal_by_label(&self, a: FactorId, b: FactorId) -> bool {
        let types = [a, b].map(|id| self.parameters.types[id]);
        types.contains(&ValueType::Text) || types == [ValueType::Boolean; 2]
    }

    /// Where the parameter `id` has the value `literal`. One that it lacks is a slip, unless it is
    /// just another integer.
    fn is_value(&self, id: FactorId, literal: &Operand) -> Result<TruthTable, Error> {
        let (text, is_bare) = match &literal.value {
            OperandValue::Word(word) => (&**word, true),
            OperandValue::Text(text) => (*text, false),
            _ => unreachable!("a literal is a word or a text"),
        };
        let (value_type, integers) = (self.parameters.types[id], &self.parameters.integers[id]);
        let is_number = is_bare && value_type == ValueType::Integer && is_integer(text);
        let number = text.parse::<i64>().ok().filter(|_| is_number);
        let has_any_case = boolean(text).is_some()
            && (value_type == ValueType::Boolean
                || is_bare && !self.parameters.labels(id).contains(&text));
        let table = self.levels_where(literal.start, id, |level, label| {
            label == text
                || number.is_some() && integers[level] == number
                || has_any_case && label.eq_ignore_ascii_case(text)
        })?;
        if is_number || !table.is_never_true() {
            return Ok(table);
        }
        let is_meant_as_name = is_bare
            && closest(text, self.parameters.labels(id)).is_none()
            && closest(text, self.parameters.names()).is_some();
        Err(self.error(
            literal.start,
            match is_meant_as_name {
                true => self.parameters.unknown(text),
                false => self.parameters.unknown_value(id, text),
            },
        ))
    }

    fn by_labels(
        &self,
        start: &str,
        ids: [FactorId; 2],
        holds: impl Fn(&str, &str) -> bool,
    ) -> Result<TruthTable, Error> {
        // Long labels take longer to compare.
        let longest = ids.iter().flat_map(|&id| self.parameters.labels(id)).map(str::len).max();
        let axes = self.axes(start, ids, 3 + longest.unwrap_or(0) / 64)?;
        let [a, b] =
            ids.map(|id| (&self.parameters.factors[id].levels, usize::from(axes[0].0 != id)));
        TruthTable::new(axes, |at| Ok(holds(&a.0[at[a.1]].label, &b.0[at[b.1]].label)))
    }

    fn by_numbers(
        &self,
        left: Operand,
        accepts: Accepts,
        right: Operand,
    ) -> Result<TruthTable, Error> {
        let (start, mut programs) = (left.start, [self.number(left)?, self.number(right)?]);
        let steps = programs[0].len() + programs[1].len() + 1;
        let mut named = (programs.iter_mut().flatten())
            .filter_map(|step| if let Instruction::Parameter(id) = step { Some(id) } else { None })
            .collect_vec();
        let axes = self.axes(start, named.iter().map(|id| **id), steps)?;
        // From here on, the programs name a parameter by its axis.
        for id in &mut named {
            **id = axes.iter().position(|axis| axis.0 == **id).expect("each has an axis");
        }
        let (ids, mut stack) = (axes.iter().map(|axis| axis.0).collect_vec(), Vec::new());
        TruthTable::new(axes, |levels| {
            let value_of = |axis: usize| self.parameters.integers[ids[axis]][levels[axis]];
            let mut side = |program| {
                evaluate(program, value_of, &mut stack)
                    .map_err(|Overflow| self.overflow(start, &ids, levels))
            };
            let sides = side(&programs[0])?.zip(side(&programs[1])?);
            Ok(sides.is_some_and(|(left, right)| accepts(left.cmp(&right))))
        })
    }

    fn overflow(&self, start: &str, ids: &[FactorId], levels: &[usize]) -> Error {
        let cells = ids.iter().zip(levels).map(|(&id, &level)| {
            let factor = &self.parameters.factors[id];
            format!(" for {}", quoted(&format!("{} = {}", factor.name, factor.levels[level].label)))
        });
        let cells = cells.take(8).join(" and");
        self.error(start, format!("the arithmetic overflows 64 bits{cells}; use smaller numbers"))
    }

    /// The axes of a table over `ids`, once its `steps` for each combination are paid. The widest
    /// comes last, where it costs no clauses.
    fn axes(
        &self,
        start: &str,
        ids: impl IntoIterator<Item = FactorId>,
        steps: usize,
    ) -> Result<Vec<(FactorId, usize)>, Error> {
        let axes = ids.into_iter().unique().map(|id| (id, self.parameters.factors[id].width()));
        let axes = axes.sorted_by_key(|&(_, width)| width).collect_vec();
        let combinations = axes.iter().fold(1, |all: usize, axis| all.saturating_mul(axis.1));
        if combinations > MAX_COMBINATIONS {
            let message = format!(
                "the parameters of this comparison are past the limit of {} combinations of \
                 values; use fewer values, or give a partial result a parameter of its own",
                grouped(MAX_COMBINATIONS)
            );
            return Err(self.limit(start, message));
        }
        let paid = self.allowance.spend_steps(combinations.saturating_mul(steps));
        paid.map(|()| axes).map_err(|why| self.limit(start, why))
    }
}
