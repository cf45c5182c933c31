//! Why a space gave no value.

use covary_engine::{Error, ErrorKind};

#[derive(Debug, Clone)]
pub(crate) enum Refusal {
    /// It has none for these earlier values, or for these levels. Others may do.
    Empty(Error),
    /// The user must mend it.
    Mistake(Error),
}

impl Refusal {
    pub(crate) fn empty(message: String) -> Self {
        Self::Empty(Error::new(ErrorKind::Model, message))
    }

    pub(crate) fn mistake(message: String) -> Self {
        Self::Mistake(Error::new(ErrorKind::Model, message))
    }

    pub(crate) fn of_rule(name: &str, panic: &str) -> Self {
        Self::Mistake(Error::new(ErrorKind::Constraint, format!("the constraint {name} {panic}")))
    }

    pub(crate) fn into_error(self) -> Error {
        let (Self::Empty(error) | Self::Mistake(error)) = self;
        error
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::Mistake(error)
    }
}
