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
//!
//! # Limits
//!
//! | What | Limit |
//! |---|---|
//! | A model file | 32 MiB |
//! | A suite file | 2 GiB |
//! | Parameters | 65,535 |
//! | Values of one parameter | 65,535 |
//! | Values and aliases in all, with those that `<Other>` copies | 1,000,000, and 32 MiB |
//! | Nesting of parentheses and `NOT` | 256 |
//! | Sub-models | 10,000 |
//! | Different own strengths | 32 |
//! | Steps to evaluate the constraints: 34 for a plain term, and 2 for each value that a new `<` or `>` tries | 50,000,000 |
//! | Strength | 256 |
//! | Tuples | As many as fit [the engine's memory and time](crate::guide::coverage#limits) |
//! | Cells of a suite file: rows times parameters, where a row counts as 16 or more | 32,000,000, or two for each of its bytes up to 1,000,000,000 |
//!
//! Input past a limit is refused at once, with a message that names it.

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
