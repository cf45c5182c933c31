//! A level as a constraint sees it, by its label.

use std::fmt::{self, Debug};
use std::rc::Rc;

use covary_engine::LevelSpec;

use crate::space::generator::find_level;

/// How a constraint sees a factor of [`classes!`](crate::classes!): as the class, not as a value
/// drawn from it, since sampling cannot decide a rule that cuts through a class. Any other factor
/// can be seen in this way too, such as one of [`labelled!`](crate::labelled!) levels or of types.
///
/// Compare it with a label: `size == "large"`. A label that the factor does not have panics, so a
/// misspelt one cannot silently change what is covered.
///
/// ```
/// # use covary::prelude::*;
/// let size = classes!["small" => 0..24, "large" => 24..4096].named("size");
/// exhaustive((each::<bool>().named("inline"), size))
///     .require(constraint!(|inline: bool, size: Class| !inline || size == "small"))
///     .run(|(inline, size)| assert!(!inline || size < 24));
/// ```
#[derive(Clone)]
pub struct Class {
    pub(crate) name: Rc<str>,
    pub(crate) levels: Rc<[LevelSpec]>,
    pub(crate) index: usize,
}

impl Class {
    /// The class's position in its list, from 0.
    pub fn index(&self) -> usize {
        self.index
    }

    /// The label that the class was given, or else its source text.
    pub fn label(&self) -> &str {
        &self.levels[self.index].label
    }
}

impl PartialEq<&str> for Class {
    #[track_caller]
    fn eq(&self, label: &&str) -> bool {
        match find_level(&self.levels, &format!("{label:?}")) {
            Ok(level) => usize::from(level) == self.index,
            Err(what) => panic!("`{}` {what}", self.name),
        }
    }
}

impl Debug for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.label())
    }
}
