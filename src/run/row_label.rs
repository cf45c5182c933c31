//! Gives a test's body a name for its row.

use std::rc::Rc;

use covary_engine::{FactorId, LevelId, Row};
use itertools::Itertools;

use super::running::Bodies;
use crate::debug_text::fingerprint;
use crate::plan::ResolvedPlan;
use crate::space::Case;

/// With a test's name and an extension, a label must still fit a file's name.
const LONGEST: usize = 120;

/// What the label of one case is made of.
pub(super) struct RowTerms {
    names: Rc<LevelNames>,
    row: Row,
    /// The names and texts of an example's own values.
    given: Vec<(String, String)>,
}

/// Each factor's name and labels, as every process has them.
pub(super) struct LevelNames(Vec<(String, Vec<String>)>);

/// A name for the row that the calling body runs, such as `codec=Zstd,level=22`. It is made for
/// snapshots: it can be part of a file's name on any system, and each row has its own.
///
/// It holds the labels of the row's levels, and nothing that is drawn. So it stays the same when
/// other levels are added or reordered, unless one differs from it only in letter case or marks:
/// both then end in a hash. So does a long one, which is cut.
///
/// ```
/// use covary::prelude::*;
///
/// let mut labels = Vec::new();
/// let space = (values(["a/b"]).named("path"), each::<bool>().named("deep"));
/// exhaustive(space).rows_only(true).run(|_| labels.push(covary::row_label()));
/// assert_eq!(labels, ["path=a_b,deep=false", "path=a_b,deep=true"]);
/// ```
///
/// # Panics
///
/// If this thread is not running a test's body.
#[track_caller]
pub fn row_label() -> String {
    let label = Bodies::of_thread().0.iter().flat_map(|own| own.row.terms()).join(",");
    assert!(!label.is_empty(), "`row_label` is for the body of a covary test, on its own thread");
    if label.len() <= LONGEST {
        return label;
    }
    format!("{}-{:08x}", &label[..LONGEST - 9], fingerprint(&label))
}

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
    fn terms(&self) -> impl Iterator<Item = String> {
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
