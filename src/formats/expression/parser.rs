//! Applies a constraint's operators in their order, by Dijkstra's shunting yard. It keeps its own
//! stacks, so parentheses may nest to any depth.

use std::cmp::Ordering;

use covary_engine::{Error, Formula};

use super::allowance::Allowance;
use super::arithmetic::Arithmetic;
use super::comparison::Accepts;
use super::lexer::{Language, Lexeme, LexemeKind, Lexer};
use super::meaning::{Excerpt, Meanings, Operand, OperandValue};
use crate::formats::parameters::ParameterList;
use crate::input::{Warnings, past};

/// Of different logical operators within each other. What reads a formula recurses that deep.
const MAX_NESTING: usize = 256;
/// The solver is slow on many copies of one comparison, long before they fill the memory.
const MAX_REPEATS: usize = 10_000;

#[derive(Clone, Copy)]
enum Operator {
    Implies,
    Iff,
    Or,
    And,
    Equal,
    Unequal,
    Order(Accepts),
    Compute(Arithmetic),
}

/// Each with its spellings and its rank. A higher rank binds tighter, and equal ones group to the left.
const OPERATORS: [(&[&str], u8, Operator); 15] = [
    (&["=>", "->"], 0, Operator::Implies),
    (&["<=>", "<->"], 0, Operator::Iff),
    (&["||", "|", "or"], 1, Operator::Or),
    (&["&&", "&", "and"], 2, Operator::And),
    (&["=", "=="], 3, Operator::Equal),
    (&["!="], 3, Operator::Unequal),
    (&["<"], 4, Operator::Order(Ordering::is_lt)),
    (&["<="], 4, Operator::Order(Ordering::is_le)),
    (&[">"], 4, Operator::Order(Ordering::is_gt)),
    (&[">="], 4, Operator::Order(Ordering::is_ge)),
    (&["+"], 5, Operator::Compute(Arithmetic::Add)),
    (&["-"], 5, Operator::Compute(Arithmetic::Subtract)),
    (&["*"], 6, Operator::Compute(Arithmetic::Multiply)),
    (&["/"], 6, Operator::Compute(Arithmetic::Divide)),
    (&["%"], 6, Operator::Compute(Arithmetic::Remainder)),
];

/// What waits for the operand on its right. Each text is a lexeme.
enum Waiting<'a> {
    Parenthesis(&'a str),
    Not(&'a str),
    Minus(&'a str),
    Binary { left: Operand<'a>, rank: u8, operator: Operator },
}

pub(in crate::formats) fn formula(
    excerpt: &Excerpt,
    parameters: &ParameterList,
    allowance: &Allowance,
    warnings: &Warnings,
) -> Result<Formula, Error> {
    let meanings = Meanings { excerpt, parameters, allowance, warnings };
    let lexer = Lexer::new(excerpt.text, excerpt.language);
    let start = lexer.peek().written;
    let whole = ExpressionParser { meanings: &meanings, lexer, waiting: Vec::new() }.whole()?;
    let condition = meanings.condition(whole)?;
    if condition.repeats(1) > MAX_REPEATS {
        let of = "comparisons that `<=>` repeats in one constraint; give a part of it a Boolean \
                  parameter of its own";
        return Err(meanings.limit(start, past(MAX_REPEATS, of)));
    }
    condition.formula(true, allowance).map_err(|why| meanings.limit(start, why))
}

struct ExpressionParser<'a> {
    meanings: &'a Meanings<'a>,
    lexer: Lexer<'a>,
    waiting: Vec<Waiting<'a>>,
}

impl<'a> ExpressionParser<'a> {
    fn whole(&mut self) -> Result<Operand<'a>, Error> {
        let mut operand = self.operand()?;
        loop {
            let next = self.lexer.advance();
            let is_spelled =
                |spellings: &[&str]| spellings.iter().any(|spelling| next.is(spelling));
            if let Some(&(_, rank, operator)) =
                OPERATORS.iter().find(|operator| is_spelled(operator.0))
            {
                if rank == 0 {
                    operand = self.reduce(operand, 1)?;
                    self.check_chain(next, operator)?;
                }
                let left = self.reduce(operand, rank)?;
                self.waiting.push(Waiting::Binary { left, rank, operator });
                operand = self.operand()?;
                continue;
            }
            if !next.is(")") && !next.is_end() {
                return Err(self.unexpected(next, "an operator"));
            }
            operand = self.reduce(operand, 0)?;
            let (part, message) = match self.waiting.pop() {
                None if next.is_end() => return Ok(operand),
                None => (next.written, "this `)` closes nothing; remove it, or add its `(`"),
                Some(Waiting::Parenthesis(open)) if next.is_end() => {
                    (open, "this `(` is never closed; add `)`")
                }
                Some(_) => continue,
            };
            return Err(self.meanings.error(part, message));
        }
    }

    fn unexpected(&self, found: Lexeme, wanted: &str) -> Error {
        let advice = match found.written {
            "--" => "; a comment takes a whole line, and two minus signs need a space",
            _ => "",
        };
        self.meanings.error(found.written, found.in_place_of(wanted) + advice)
    }

    /// Goes past any prefixes, and gives the word or text after them.
    fn operand(&mut self) -> Result<Operand<'a>, Error> {
        loop {
            let next = self.lexer.advance();
            let (start, meanings) = (next.written, self.meanings);
            let value = match next.kind {
                LexemeKind::Word if !self.is_negation(next) => meanings.word(start),
                LexemeKind::Text => OperandValue::Text(next.content()),
                LexemeKind::Name => {
                    let unknown =
                        || meanings.error(start, meanings.parameters.unknown(next.content()));
                    OperandValue::Parameter(
                        meanings.parameters.get(next.content()).ok_or_else(unknown)?,
                    )
                }
                _ => {
                    self.waiting.push(match start {
                        "(" => Waiting::Parenthesis(start),
                        "-" => Waiting::Minus(start),
                        _ if next.is_word() || matches!(start, "!" | "~") => Waiting::Not(start),
                        _ => return Err(self.unexpected(next, "a parameter, a value or `(`")),
                    });
                    continue;
                }
            };
            return Ok(Operand { start, value });
        }
    }

    /// `not` may be a parameter or a value too, and then no operand follows it.
    fn is_negation(&self, word: Lexeme) -> bool {
        let next = self.lexer.peek();
        let is_operator = (next.is("and") || next.is("or"))
            && self.meanings.parameters.get(next.written).is_none();
        let is_symbol = matches!(next.kind, LexemeKind::Symbol | LexemeKind::End);
        word.is("not") && !is_operator && (!is_symbol || matches!(next.written, "(" | "!" | "~"))
    }

    /// Nothing says how ACTS groups `a => b => c`, and the two ways differ.
    fn check_chain(&self, at: Lexeme, operator: Operator) -> Result<(), Error> {
        match (self.waiting.last(), operator) {
            (Some(Waiting::Binary { operator: Operator::Iff, .. }), Operator::Iff) => Ok(()),
            (Some(Waiting::Binary { .. }), _)
                if self.meanings.excerpt.language == Language::Acts =>
            {
                let message = "a chain with `=>` can be grouped in two ways; add parentheses";
                Err(self.meanings.error(at.written, message))
            }
            _ => Ok(()),
        }
    }

    /// Applies to `right` all that waits with the rank `least` or more, back to a parenthesis.
    fn reduce(&mut self, mut right: Operand<'a>, least: u8) -> Result<Operand<'a>, Error> {
        let is_due = |waiting: &mut Waiting| match waiting {
            Waiting::Binary { rank, .. } => *rank >= least,
            other => !matches!(other, Waiting::Parenthesis(_)),
        };
        while let Some(waiting) = self.waiting.pop_if(is_due) {
            let (start, value) = match waiting {
                Waiting::Not(start) => {
                    (start, OperandValue::Condition(!self.meanings.condition(right)?))
                }
                Waiting::Minus(start) => (start, self.meanings.negative(right)?),
                Waiting::Binary { left, operator, .. } => {
                    (left.start, self.apply(left, operator, right)?)
                }
                Waiting::Parenthesis(_) => unreachable!("it is never due"),
            };
            right = Operand { start, value };
        }
        Ok(right)
    }

    fn apply(
        &self,
        left: Operand,
        operator: Operator,
        right: Operand,
    ) -> Result<OperandValue<'a>, Error> {
        let (meanings, start) = (self.meanings, left.start);
        let side = |operand| meanings.condition(operand);
        let condition = match operator {
            Operator::Compute(operator) => return meanings.compute(left, operator, right),
            Operator::Order(accepts) => meanings.ordered(left, accepts, right)?,
            Operator::Equal => meanings.equal(left, right)?,
            Operator::Unequal => !meanings.equal(left, right)?,
            Operator::And => side(left)?.and(side(right)?),
            Operator::Or => side(left)?.or(side(right)?),
            Operator::Implies => (!side(left)?).or(side(right)?),
            Operator::Iff => !side(left)?.differs_from(side(right)?),
        };
        if condition.depth > MAX_NESTING {
            return Err(
                meanings.limit(start, past(MAX_NESTING, "levels of nesting in a constraint"))
            );
        }
        Ok(OperandValue::Condition(condition))
    }
}
