//! Models in the language of Microsoft's PICT.

mod constraints;
mod hints;
mod like;
mod number;
mod parameters;
mod reader;
mod scanner;
mod source;
mod submodels;
mod terms;

use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

pub use reader::Reader;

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
