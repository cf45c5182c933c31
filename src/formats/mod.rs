//! Models from the files of other tools, and models that are built at run time.
//!
//! A [`Reader`] takes ACTS text and XML, CTWedge, DIMACS and PICT, and a [`Builder`] takes the same
//! things from code. Both give a [`Model`], which is a [`Space`](crate::Space) of [`Row`]s. Those
//! two are the types of [`pict`](crate::pict), where `Model::load` and `parse` read only PICT.
//!
//! ```
//! use covary::formats::Reader;
//! use covary::pairwise;
//!
//! let text = "
//!     Model Printer
//!     Parameters:
//!         copies: [1 .. 9] step 4
//!         pages: { 1, 20, 50 }
//!         duplex: Boolean
//!     Constraints:
//!         ## copies * pages <= 100 #
//! ";
//! // Or `Reader::new().load("tests/printer.ctw")?`.
//! let model = Reader::new().read("printer.ctw", text.as_bytes())?;
//!
//! for row in pairwise(model).rows() {
//!     assert!(row.parse::<u32>("copies")? * row.parse::<u32>("pages")? <= 100);
//! }
//! # Ok::<(), covary::Error>(())
//! ```
//!
//! # Limits
//!
//! [Those of PICT's language](crate::pict#limits) on files, parameters, values, strength and tuples hold here too.
//!
//! | What | Limit |
//! |---|---|
//! | Combinations of the parameters in one comparison, such as 300 × 300 for `low <= high` | 10,000,000 |
//! | Steps to evaluate the constraints: each comparison's combinations, times its operands and operators | 100,000,000 |
//! | Operands and operators in one integer expression | 1,000 |
//! | Comparisons that `<=>` repeats in one constraint, as in a chain of 100 | 10,000 |
//! | Terms that the constraints become | 4,000,000 |
//! | Nesting of different logical operators. Parentheses alone do not count. | 256 |
//! | Relations | 10,000 |
//! | Cells of a test set | 32,000,000 |
//!
//! The first two are checked before a comparison is evaluated. A comparison of two parameters becomes at most two terms
//! for each value of the narrower one, and a term counts once more for every 32 values in it. A chain of n conditions
//! joined by `<=>` repeats each about n times, and each `<=>` nested in another operator doubles what is inside it.
//!
//! To sum more parameters than that allows, give the partial sums parameters of their own, which need no coverage.

mod acts;
mod acts_xml;
mod builder;
mod ctwedge;
mod dimacs;
mod draft;
mod expression;
mod parameters;
mod reader;
mod source;

pub use crate::pict::{Model, Row};
pub use builder::Builder;
pub use reader::{Format, Reader};
