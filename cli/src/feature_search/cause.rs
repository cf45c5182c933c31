//! The sets of features that fail in one way.

use covary_engine::Formula;

use super::rules::{FeatureSet, all_on};

/// Some features fail together, unless others are on too.
#[derive(Debug, Clone)]
pub(crate) struct FeatureCause {
    /// A set that fails, and from which nothing can be dropped.
    pub(crate) on: FeatureSet,
    /// With all of any one of these added, the error is gone.
    pub(crate) unless: Vec<FeatureSet>,
    /// The largest set inside the cause that was seen to fail so, if the search came to its end.
    pub(crate) widest: Option<FeatureSet>,
    /// Which error it is.
    pub(super) error: String,
    /// Whether it has hidden another error, so that other causes must be tried outside it.
    pub(super) hides_others: bool,
}

impl FeatureCause {
    pub(super) fn holds(&self, set: &FeatureSet) -> bool {
        self.on.is_subset(set) && !self.unless.iter().any(|cure| cure.is_subset(set))
    }

    pub(super) fn formula(&self) -> Formula {
        Formula::All(
            self.unless.iter().map(|cure| !all_on(cure)).chain([all_on(&self.on)]).collect(),
        )
    }
}
