//! The values that the user has added to a number, a text or a collection.

use super::{Form, Generator, special_class};
use crate::space::choice::Choice;

impl Generator {
    /// With their labels. They are its last classes.
    pub(crate) fn special(&self) -> &[(String, Choice)] {
        match &*self.form {
            Form::Scalar(scalars, _) => &scalars.special,
            Form::List(_, collection) => &collection.special,
            _ => &[],
        }
    }

    /// The one whose class has this label.
    pub(crate) fn special_of(&self, class: &str) -> Option<&Choice> {
        let mut all = self.special().iter().enumerate();
        let found =
            all.find(|(place, (label, _))| label == class || special_class(*place) == class);
        found.map(|(_, (_, value))| value)
    }
}
