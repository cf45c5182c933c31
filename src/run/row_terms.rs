//! The parts of a row's label, as every process spells them.

use crate::debug_text::fingerprint;
use crate::plan::ResolvedPlan;
use crate::space::Case;
use covary_engine::{FactorId, LevelId, Row};
use itertools::Itertools;
use std::rc::Rc;

/// What the label of one case is made of.
pub(super) struct RowTerms {
    names: Rc<LevelNames>,
    row: Row,
    /// The names and texts of an example's own values.
    given: Vec<(String, String)>,
}

/// Each factor's name and labels, as every process has them.
pub(super) struct LevelNames(Vec<(String, Vec<String>)>);

impl LevelNames {
    pub(super) fn of(plan: &ResolvedPlan) -> Rc<Self> {
        let (model, order) = (&plan.layout.model, &plan.order);
        let names = |factor: FactorId| {
            let labels = (0..).map_while(|level| order.label(model, factor, level));
            (order.name(factor).to_owned(), labels.map(str::to_owned).collect())
        };
        Rc::new(Self((0..model.factors.len()).map(names).collect()))
    }

    pub(super) fn of_case(self: &Rc<Self>, plan: &ResolvedPlan, case: &Case) -> RowTerms {
        RowTerms {
            names: Rc::clone(self),
            row: case.row.clone(),
            given: plan.layout.given_in(case),
        }
    }
}

impl RowTerms {
    pub(super) fn terms(&self) -> impl Iterator<Item = String> {
        let of_level = |((name, labels), &level): (&(String, Vec<String>), &LevelId)| {
            let label = labels.get(usize::from(level))?;
            let word = file_safe(label);
            // Some file systems do not tell letter cases apart.
            let is_shared = labels
                .iter()
                .any(|other| other != label && file_safe(other).eq_ignore_ascii_case(&word));
            let term = format!("{}={word}", file_safe(name));
            Some(if is_shared { format!("{term}-{:08x}", fingerprint(label)) } else { term })
        };
        let of_given = |(name, text): &(String, String)| {
            format!("{}=example-{:08x}", file_safe(name), fingerprint(text))
        };
        self.names
            .0
            .iter()
            .zip(&self.row)
            .filter_map(of_level)
            .chain(self.given.iter().map(of_given))
    }
}

/// `Some("a b")` as `Some_a_b`.
fn file_safe(text: &str) -> String {
    let words =
        text.split(|letter: char| !letter.is_ascii_alphanumeric() && !"_-+.".contains(letter));
    words.filter(|word| !word.is_empty()).join("_")
}
