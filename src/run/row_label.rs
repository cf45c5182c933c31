//! Gives a test's body a name for its row.

use itertools::Itertools;

use super::running::Bodies;
use crate::debug_text::fingerprint;

/// With a test's name and an extension, a label must still fit a file's name.
const LONGEST: usize = 120;

/// A name for the row that the calling body runs, such as `codec=Zstd,level=22`. It is made for
/// snapshots: it can be part of a file's name on any system, and each row has its own.
///
/// It holds the labels of the row's levels, and nothing that is drawn. So it stays the same when
/// other levels are added or reordered, unless one differs from it only in letter case or marks:
/// both then end in a hash. So does a long one, which is cut. The one row of a plan with no levels is
/// `row`.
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
    let Bodies(bodies) = Bodies::of_thread();
    assert!(!bodies.is_empty(), "`row_label` is for the body of a covary test, on its own thread");
    let label = bodies.iter().flat_map(|body| body.row.terms()).join(",");
    if label.is_empty() {
        return "row".to_owned();
    }
    if label.len() <= LONGEST {
        return label;
    }
    format!("{}-{:08x}", &label[..LONGEST - 9], fingerprint(&label))
}
