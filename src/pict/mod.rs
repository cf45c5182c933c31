//! Models in the language of Microsoft's PICT.
//!
//! A [`Model`] is a [`Space`](crate::Space) of [`Row`]s, so it has the plans, the runner, the
//! shrinking and the reports of a typed space.
//!
//! ```
//! use covary::{pairwise, pict};
//!
//! // Or `pict::Model::load("tests/disks.pict")?`.
//! let model: pict::Model = r#"
//!     Format: fat, ntfs
//!     Size:   1, 4, 64, ~0
//!     IF [Format] = "fat" THEN [Size] <= 4;
//! "#
//! .parse()?;
//!
//! for row in pairwise(model).rows() {
//!     let size: u32 = row.parse("Size")?;
//!     assert_eq!(size == 0, row.is_negative());
//!     assert!(&row["Format"] == "ntfs" || size <= 4);
//! }
//! # Ok::<(), covary::Error>(())
//! ```

mod constraints;
mod habits;
mod hints;
mod like;
mod model;
mod number;
mod parameters;
#[doc(hidden)]
pub mod program;
mod reader;
mod row;
mod scanner;
mod source;
mod submodels;
mod syntax;
mod terms;

pub use model::Model;
pub use reader::Reader;
pub use row::Row;
