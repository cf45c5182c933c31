//! A model file once it is read.

use std::sync::Arc;

use crate::Error;

/// Parameters, and the constraints and sub-models or relations among them.
///
/// ```
/// let model: covary::pict::Model = "Os: linux, mac\nCores: 1, 8\n[Os] <> \"mac\" OR [Cores] > 1;".parse()?;
/// assert_eq!(covary::pairwise(model).rows().len(), 3);
/// # Ok::<(), covary::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Model {
    pub(crate) model: Arc<covary_engine::Model>,
    /// Its own test set, with which every suite starts.
    pub(crate) own_rows: Arc<[covary_engine::PartialRow]>,
    pub(crate) warnings: Vec<Error>,
}

impl Model {
    /// The highest strength that the model can be covered at: the number of its parameters,
    /// where a sub-model counts as one, and a result or a parameter that needs no coverage as none.
    pub fn max_strength(&self) -> usize {
        covary_engine::Goal::max_strength(&self.model)
    }

    /// For covary-cli, which is released with this crate. It is no API.
    #[doc(hidden)]
    pub fn indices(&self) -> &covary_engine::Model {
        &self.model
    }

    /// What is legal but probably a slip, such as a constraint on a value that does not exist.
    pub fn warnings(&self) -> &[Error] {
        &self.warnings
    }
}
