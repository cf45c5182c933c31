//! From the text in a cell to the factor or level that it names.

use std::collections::HashMap;

use covary_engine::{Factor, LevelSpec};

use crate::input::fold;

pub(crate) const NEGATIVE_MARK: char = '~';

/// Finds a name as it is written, or else whatever its spaces and letter case, if that is clear.
#[derive(Default)]
pub(crate) struct Names {
    /// Those of `exact` that are one digit. The largest tables have nothing else, and need no hash.
    digits: [Option<usize>; 10],
    exact: HashMap<String, usize>,
    /// `None` where several differ only in spaces or letter case.
    loose: HashMap<String, Option<usize>>,
    /// By the bits of their values, and `None` where several are equal.
    numbers: HashMap<u64, Option<usize>>,
}

impl Names {
    /// Of equal names, the first counts.
    pub(crate) fn new(names: impl IntoIterator<Item = (String, usize)>) -> Self {
        let mut found = Self::default();
        for (name, id) in names {
            if !found.exact.contains_key(&name) {
                let claim = |slot: &mut Option<usize>| *slot = slot.filter(|&other| other == id);
                claim(found.loose.entry(fold(name.trim())).or_insert(Some(id)));
                if let Ok(number) = name.parse::<f64>() {
                    claim(found.numbers.entry(number.to_bits()).or_insert(Some(id)));
                }
                if let Some(digit) = digit(&name) {
                    found.digits[digit] = Some(id);
                }
                found.exact.insert(name, id);
            }
        }
        found
    }

    /// Labels outrank aliases. A negative level is found with the model's `mark`, with the one
    /// that covary prints, and with none. Of levels with one label, the first stands for all.
    pub(crate) fn of_levels(factor: &Factor, mark: char) -> Self {
        let levels = factor.levels.iter().zip(factor.first_of_label().into_iter().map(usize::from));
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
        digit(text).map_or_else(|| self.exact.get(text).copied(), |digit| self.digits[digit])
    }

    /// Finds `1` for the `1.0` or `1E+00` that a spreadsheet made of it. `3.10` may be a version
    /// and `1.000` a thousand, so those are not guessed at.
    pub(super) fn find_number(&self, text: &str) -> Option<usize> {
        let number = text.parse::<f64>().ok().filter(|number| number.abs() < 1e15)?;
        let is_grouped = text.rsplit_once('.').is_some_and(|(_, decimals)| decimals.len() == 3);
        let is_clear = text.contains(['e', 'E']) || (number.fract() == 0.0 && !is_grouped);
        self.numbers.get(&number.to_bits()).copied().flatten().filter(|_| is_clear)
    }

    pub(crate) fn find(&self, text: &str, is_case_sensitive: bool) -> Option<usize> {
        let loosely = || self.loose.get(&fold(text.trim())).copied().flatten();
        (self.find_exact(text).or_else(|| self.find_exact(text.trim())))
            .or_else(|| if is_case_sensitive { None } else { loosely() })
    }
}

fn digit(text: &str) -> Option<usize> {
    match *text.as_bytes() {
        [digit @ b'0'..=b'9'] => Some(usize::from(digit - b'0')),
        _ => None,
    }
}

/// One of `level`'s names as a suite shows it.
pub(super) fn printed(level: &LevelSpec, name: &str, mark: char) -> String {
    if level.is_negative { format!("{mark}{name}") } else { name.to_owned() }
}
