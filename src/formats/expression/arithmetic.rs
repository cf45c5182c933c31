//! Integer expressions, in postfix order so that none is too deep to evaluate.
//!
//! `/` rounds toward zero and `%` has the sign of its left side, as in Rust and Java. A division by
//! zero gives no number, nor does an invalid value that is a word, nor anything computed from those.

use covary_engine::FactorId;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Instruction {
    Constant(i64),
    Parameter(FactorId),
    Apply(Arithmetic),
}

/// A result that does not fit 64 bits.
pub(super) struct Overflow;

impl Arithmetic {
    fn apply(self, left: i64, right: i64) -> Result<Option<i64>, Overflow> {
        let result = match self {
            Self::Divide | Self::Remainder if right == 0 => return Ok(None),
            Self::Add => left.checked_add(right),
            Self::Subtract => left.checked_sub(right),
            Self::Multiply => left.checked_mul(right),
            Self::Divide => left.checked_div(right),
            // The one case that wraps gives 0, which is exact.
            Self::Remainder => Some(left.wrapping_rem(right)),
        };
        result.map(Some).ok_or(Overflow)
    }
}

/// The value of `program`, where `value_of` gives those of the parameters. `stack` is only room.
pub(super) fn evaluate(
    program: &[Instruction],
    value_of: impl Fn(FactorId) -> Option<i64>,
    stack: &mut Vec<Option<i64>>,
) -> Result<Option<i64>, Overflow> {
    for instruction in program {
        let value = match *instruction {
            Instruction::Constant(number) => Some(number),
            Instruction::Parameter(id) => value_of(id),
            Instruction::Apply(operator) => match (stack.pop().flatten(), stack.pop().flatten()) {
                (Some(right), Some(left)) => operator.apply(left, right)?,
                _ => None,
            },
        };
        stack.push(value);
    }
    Ok(stack.pop().flatten())
}
