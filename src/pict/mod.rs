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
mod hints;
mod like;
mod number;
mod parameters;
mod reader;
mod row;
mod scanner;
mod source;
mod submodels;
mod terms;

use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

pub use reader::Reader;
pub use row::Row;

use crate::{Error, model};

/// A model file: parameters, sub-models and constraints.
#[derive(Debug, Clone)]
pub struct Model {
    pub(crate) model: Arc<model::Model>,
    warnings: Vec<Error>,
}

impl Model {
    /// Reads the file at `path`. [`Reader`] has the options.
    ///
    /// # Errors
    ///
    /// If the file cannot be read or is not a valid model. The error gives line and column.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Reader::new().load(path)
    }

    /// The highest strength that the model can be covered at: the number of its parameters,
    /// where a sub-model counts as one and a result as none.
    pub fn max_strength(&self) -> usize {
        model::Goal::max_strength(&self.model)
    }

    /// What is legal but probably a slip, such as a constraint on a value that does not exist.
    pub fn warnings(&self) -> &[Error] {
        &self.warnings
    }
}

impl FromStr for Model {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Reader::new().read("model", text.as_bytes())
    }
}
