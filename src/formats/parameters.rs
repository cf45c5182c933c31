//! The parameters of a model, and what their values are to a constraint.

use std::collections::HashMap;

use covary_engine::{Error, ErrorKind, Factor, FactorId, LevelSpec, MAX_LEVELS};
use itertools::Itertools;

use crate::input::{MAX_NAMES, MAX_PARAMETERS, past, quoted};
use crate::text::suggestion;

/// What all of a parameter's valid values are.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum ValueType {
    Boolean,
    Integer,
    Text,
}

#[derive(Default)]
pub(super) struct ParameterList {
    pub(super) factors: Vec<Factor>,
    pub(super) types: Vec<ValueType>,
    /// For each level, its value if it is an integer.
    pub(super) integers: Vec<Vec<Option<i64>>>,
    ids: HashMap<String, FactorId>,
    values: usize,
}

/// `true` or `false`, in any letter case.
pub(super) fn boolean(text: &str) -> Option<bool> {
    [false, true]
        .into_iter()
        .find(|&is| text.eq_ignore_ascii_case(if is { "true" } else { "false" }))
}

impl ValueType {
    /// Refuses a valid value that is not of the type that its file declares.
    pub(super) fn check(self, value: &str) -> Result<(), Error> {
        let wanted = match self {
            Self::Boolean if boolean(value).is_none() => "neither true nor false",
            Self::Integer if value.parse::<i64>().is_err() => "no integer of 64 bits",
            _ => return Ok(()),
        };
        let message = format!("{} is {wanted}; correct it, or make this an enum", quoted(value));
        Err(Error::new(ErrorKind::Model, message))
    }

    /// Follows a parameter's name in a message.
    pub(super) fn phrase(self) -> &'static str {
        match self {
            Self::Boolean => "is a Boolean",
            Self::Integer => "holds integers",
            Self::Text => "holds text",
        }
    }
}

impl ParameterList {
    pub(super) fn add(
        &mut self,
        name: &str,
        valid: impl IntoIterator<Item: Into<String>>,
        invalid: impl IntoIterator<Item: Into<String>>,
    ) -> Result<FactorId, Error> {
        let negative = |label| LevelSpec { is_negative: true, ..LevelSpec::new(label) };
        let levels = valid.into_iter().map(LevelSpec::new).chain(invalid.into_iter().map(negative));
        let levels = levels.take(MAX_LEVELS + 1).collect_vec();
        self.values += levels.len();
        self.check_limits(levels.len())?;
        self.check(name, &levels).map_err(|message| Error::new(ErrorKind::Model, message))?;

        let mut valid = levels.iter().filter(|level| !level.is_negative).map(|level| &level.label);
        self.types.push(if valid.clone().all(|label| boolean(label).is_some()) {
            ValueType::Boolean
        } else if valid.all(|label| label.parse::<i64>().is_ok()) {
            ValueType::Integer
        } else {
            ValueType::Text
        });
        self.integers.push(levels.iter().map(|level| level.label.parse().ok()).collect());
        self.ids.insert(name.to_owned(), self.factors.len());
        self.factors.push(Factor::new(name, levels));
        Ok(self.factors.len() - 1)
    }

    fn check_limits(&self, levels: usize) -> Result<(), Error> {
        let message = if levels > MAX_LEVELS {
            past(MAX_LEVELS, "values for one parameter")
        } else if self.values > MAX_NAMES {
            past(MAX_NAMES, "values")
        } else if self.factors.len() == MAX_PARAMETERS {
            past(MAX_PARAMETERS, "parameters")
        } else {
            return Ok(());
        };
        Err(Error::new(ErrorKind::Limit, message))
    }

    fn check(&self, name: &str, levels: &[LevelSpec]) -> Result<(), String> {
        if name.trim().is_empty() {
            Err("a parameter has no name; give it one".to_owned())
        } else if self.ids.contains_key(name) {
            Err(format!("two parameters are named {}; rename one", quoted(name)))
        } else if levels.iter().all(|level| level.is_negative) {
            Err(format!("{} has no valid value; give it at least one", quoted(name)))
        } else if let Some(label) = levels.iter().map(|level| &level.label).duplicates().next() {
            Err(format!("{} lists {} twice; remove one", quoted(name), quoted(label)))
        } else {
            Ok(())
        }
    }

    pub(super) fn get(&self, name: &str) -> Option<FactorId> {
        self.ids.get(name).copied()
    }

    pub(super) fn find(&self, name: &str) -> Result<FactorId, Error> {
        self.get(name).ok_or_else(|| Error::new(ErrorKind::Model, self.unknown(name)))
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.factors.iter().map(|factor| factor.name.as_str())
    }

    pub(super) fn labels(&self, id: FactorId) -> impl Iterator<Item = &str> + Clone {
        self.factors[id].levels.iter().map(|level| level.label.as_str())
    }

    /// What to say of a name that no parameter has.
    pub(super) fn unknown(&self, name: &str) -> String {
        format!("unknown parameter {}; {}", quoted(name), suggestion(name, self.names()))
    }

    /// What to say of a value that the parameter lacks.
    pub(super) fn unknown_value(&self, id: FactorId, value: &str) -> String {
        let (name, advice) = (quoted(&self.factors[id].name), suggestion(value, self.labels(id)));
        format!("{name} has no value {}; {advice}", quoted(value))
    }
}
