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
