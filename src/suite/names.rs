//! From the text in a cell to the factor or level that it names.

use std::collections::HashMap;

use super::table::NEGATIVE_MARK;
use crate::input::fold;
use crate::model::{Factor, Level};

/// Finds a name as it is written, or else whatever its spaces and letter case, if that is clear.
#[derive(Default)]
pub(super) struct Names {
    exact: HashMap<String, usize>,
    /// `None` where several differ only in spaces or letter case.
    loose: HashMap<String, Option<usize>>,
}

impl Names {
    /// Of equal names, the first counts.
    pub(super) fn new(names: impl IntoIterator<Item = (String, usize)>) -> Self {
        let mut found = Self::default();
        for (name, id) in names {
            if !found.exact.contains_key(&name) {
                let loose = found.loose.entry(fold(name.trim())).or_insert(Some(id));
                *loose = loose.filter(|&other| other == id);
                found.exact.insert(name, id);
            }
        }
        found
    }

    /// Labels outrank aliases. A negative level is found with the model's `mark`, with the one
    /// that covary prints, and with none.
    pub(super) fn of_levels(factor: &Factor, mark: char) -> Self {
        let levels = factor.levels.iter().zip(0..);
        let labels = levels.clone().map(|(level, id)| (level, &level.label, id));
        let aliases =
            levels.flat_map(|(level, id)| level.aliases.iter().map(move |a| (level, a, id)));
        let names = labels.chain(aliases);
        let marked = names.clone().map(|(level, name, id)| (printed(level, name, mark), id));
        let negatives = names.filter(|(level, ..)| level.is_negative);
        let others = negatives.flat_map(|(level, name, id)| {
            [(printed(level, name, NEGATIVE_MARK), id), (name.clone(), id)]
        });
        Self::new(marked.chain(others))
    }

    pub(super) fn find_exact(&self, text: &str) -> Option<usize> {
        self.exact.get(text).copied()
    }

    pub(super) fn find(&self, text: &str, is_case_sensitive: bool) -> Option<usize> {
        let loosely = || self.loose.get(&fold(text.trim())).copied().flatten();
        (self.find_exact(text).or_else(|| self.find_exact(text.trim())))
            .or_else(|| if is_case_sensitive { None } else { loosely() })
    }
}

/// One of `level`'s names as a suite shows it.
pub(super) fn printed(level: &Level, name: &str, mark: char) -> String {
    if level.is_negative { format!("{mark}{name}") } else { name.to_owned() }
}

/// For each level of `factor`, the first one with the same label. Model files may repeat a value.
pub(super) fn first_of_label(factor: &Factor) -> Vec<usize> {
    let mut firsts = HashMap::new();
    let levels = factor.levels.iter().enumerate();
    levels.map(|(id, l)| *firsts.entry((&l.label, l.is_negative)).or_insert(id)).collect()
}
