//! Suites as names and labels: to print, to keep in a file, to measure and to size.
//!
//! Each type here comes from a [`Plan`](crate::Plan), over a typed space or a
//! model file alike.
//!
//! ```
//! use covary::prelude::*;
//! use covary::suite::Table;
//!
//! let plan = pairwise((values([1, 2]).named("threads"), each::<bool>().named("pinned")));
//! let rigs = Table::new(["threads", "pinned"], [["2", "true"], ["1", "true"]]);
//! assert_eq!(plan.coverage(&rigs)?.missing().len(), 2);
//!
//! let suite = plan.keep_rows(rigs).suite()?;
//! assert!(suite.to_string().starts_with("threads\tpinned\n2\ttrue\n1\ttrue\n"));
//! assert_eq!(suite.len(), 4);
//! # Ok::<(), covary::Error>(())
//! ```

mod kept;
mod labelled;
mod matched;
mod names;
mod plot;
mod printed;
mod random_baseline;
mod records;
mod report;
mod results;
mod sizes;
mod stored;
mod table;
mod unusable;

pub(crate) use labelled::Facts;
pub use labelled::{Label, Suite};
#[cfg(feature = "formats")]
pub(crate) use names::{NEGATIVE_MARK, Names};
pub(crate) use printed::PrintedGoal;
pub use report::{Coverage, Share};
#[cfg(feature = "pict")]
pub(crate) use results::{UNDECIDED, forced_level};
pub use sizes::{Size, Sizes};
pub(crate) use stored::stored_rows;
#[cfg(feature = "pict")]
pub(crate) use table::Dialect;
pub use table::Table;
