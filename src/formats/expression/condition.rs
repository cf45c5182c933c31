//! Comparisons joined by logic, and the formula of that.
//!
//! Negations are pushed down to the truth tables, so that a comparison gives clauses whether it must
//! hold or fail. A run of one operator is one node, however it is bracketed.

use covary_engine::Formula;

use super::allowance::Allowance;
use super::truth_table::TruthTable;

pub(super) struct Condition {
    node: ConditionNode,
    is_negated: bool,
    /// How many nodes lie below it on the longest way down.
    pub(super) depth: usize,
}

enum ConditionNode {
    Table(TruthTable),
    Joined(Junction, Vec<Condition>),
}

#[derive(Clone, Copy, PartialEq)]
enum Junction {
    All,
    /// An odd number of the parts hold.
    Odd,
}

impl From<TruthTable> for Condition {
    fn from(table: TruthTable) -> Self {
        Self { node: ConditionNode::Table(table), is_negated: false, depth: 0 }
    }
}

impl std::ops::Not for Condition {
    type Output = Self;

    fn not(self) -> Self {
        Self { is_negated: !self.is_negated, ..self }
    }
}

impl Condition {
    pub(super) fn and(self, other: Self) -> Self {
        self.joined(Junction::All, other)
    }

    pub(super) fn or(self, other: Self) -> Self {
        !(!self).and(!other)
    }

    pub(super) fn differs_from(self, other: Self) -> Self {
        let is_negated = self.is_negated != other.is_negated;
        let [left, right] = [self, other].map(|side| Self { is_negated: false, ..side });
        Self { is_negated, ..left.joined(Junction::Odd, right) }
    }

    fn joined(self, junction: Junction, other: Self) -> Self {
        let [(mut parts, depth), (mut more, other_depth)] =
            [self, other].map(|side| match side.node {
                ConditionNode::Joined(inner, parts) if inner == junction && !side.is_negated => {
                    (parts, side.depth)
                }
                _ => {
                    let depth = side.depth + 1;
                    (vec![side], depth)
                }
            });
        // Moving the shorter list keeps `a && (b && (c && ..))` linear.
        if parts.len() < more.len() {
            std::mem::swap(&mut parts, &mut more);
        }
        parts.append(&mut more);
        let node = ConditionNode::Joined(junction, parts);
        Self { node, is_negated: false, depth: depth.max(other_depth) }
    }

    /// About how many more tables its formula has than it does, if it is itself written `times` times.
    pub(super) fn repeats(&self, times: usize) -> usize {
        let (parts, times) = match &self.node {
            ConditionNode::Table(_) => return times - 1,
            ConditionNode::Joined(Junction::All, parts) => (parts, times),
            ConditionNode::Joined(Junction::Odd, parts) => {
                (parts, times.saturating_mul(parts.len()))
            }
        };
        parts.iter().fold(0, |sum, part| sum.saturating_add(part.repeats(times)))
    }

    /// Holds where the condition is `wanted`. An error is the text of a limit.
    pub(super) fn formula(&self, wanted: bool, allowance: &Allowance) -> Result<Formula, String> {
        let wanted = wanted != self.is_negated;
        match &self.node {
            ConditionNode::Table(table) => table.formula(wanted, allowance),
            ConditionNode::Joined(Junction::Odd, parts) => parity(parts, wanted, allowance),
            ConditionNode::Joined(Junction::All, parts) => {
                let mut formulas = Vec::with_capacity(parts.len());
                for part in parts {
                    formulas.push(part.formula(wanted, allowance)?);
                }
                Ok(if wanted { Formula::All(formulas) } else { Formula::Any(formulas) })
            }
        }
    }
}

/// Each side of `<=>` is written twice. By halves, a chain of n takes n² terms and not 2ⁿ.
fn parity(parts: &[Condition], is_odd: bool, allowance: &Allowance) -> Result<Formula, String> {
    if let [only] = parts {
        return only.formula(is_odd, allowance);
    }
    let (left, right) = parts.split_at(parts.len() / 2);
    let mut clauses = Vec::new();
    for is_left_odd in [true, false] {
        let unless = parity(left, !is_left_odd, allowance)?;
        clauses.push(Formula::Any(vec![unless, parity(right, is_odd != is_left_odd, allowance)?]));
    }
    Ok(Formula::All(clauses))
}
