//! Whether a merge is allowed, and how much speaks for it.
//!
//! Source: BLUE* (Sebban, Janodet and Tantini). A state takes the label of most of its examples,
//! and a one-sided test of proportions refuses a merge that misclassifies too many of them. Here
//! the proportion is tested against the stated share of wrong labels, among the examples that the
//! merge brings together, and the merges that pass are ranked by evidence as in EDSM.
//! Without noise every example is certain, no label is outvoted, and this is plain EDSM.

use super::prefix_tree::Votes;

/// The normal quantile at which one right merge in ten is refused. Refusing a right merge costs a
/// state, while making a wrong one spoils the DFA.
const QUANTILE: f64 = 1.28;

/// The labels that a fold brought together.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct MergeEvidence {
    /// Pairs of nodes whose labels agree.
    agreements: i64,
    /// Examples that met one from the other side, and those of them that are now outvoted.
    met: i64,
    outvoted: i64,
}

impl MergeEvidence {
    pub(super) fn add(&mut self, kept: Votes, added: Votes) {
        let met = i64::from(kept.margin.abs().min(added.margin.abs()));
        self.met += met;
        match kept.margin.signum() * added.margin.signum() {
            1 => self.agreements += 1,
            -1 => self.outvoted += met,
            _ => {}
        }
    }

    /// `None` if more examples are outvoted than `noise` explains.
    pub(super) fn score(self, noise: f64) -> Option<i64> {
        if self.outvoted == 0 {
            return Some(self.agreements);
        }
        // Two labels of one state differ if exactly one of them is wrong.
        let share = 2.0 * noise * (1.0 - noise);
        let expected = self.met as f64 * share;
        let allowed = expected + QUANTILE * (expected * (1.0 - share)).sqrt();
        // An agreement is one bit of evidence, and a wrong label takes this many to explain. The
        // integer logarithm is the same on every platform.
        let bits = i64::from((noise.recip() as u64).ilog2()) + 1;
        (self.outvoted as f64 <= allowed).then_some(self.agreements - bits * self.outvoted)
    }
}
