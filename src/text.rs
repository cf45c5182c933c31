//! Phrases that messages share.

use std::collections::HashSet;

use covary_engine::lists::Lists;
use itertools::Itertools;

pub(crate) use covary_engine::wording::{brief, counted, cut, grouped, listed};

/// An error's message under a heading, with its later lines indented. It may quote long values.
pub(crate) fn indented(message: &str, indent: &str) -> String {
    let lines = message.trim_end().split('\n').map(|line| cut(line, 2_000));
    cut(&lines.format(&format!("\n{indent}")).to_string(), 20_000)
}

pub(crate) fn first_duplicate<'a>(mut texts: &mut dyn Iterator<Item = &'a str>) -> Option<&'a str> {
    let mut seen = HashSet::new();
    (&mut texts).find(|text| !seen.insert(*text))
}

/// The known name that `unknown` most likely misspells.
pub(crate) fn closest<'a>(
    unknown: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    // Edit distance is quadratic, and nobody mistypes a name this long.
    const LONGEST: usize = 100;
    let unknown = unknown.to_lowercase();
    let (mut best, mut too_far) = (None, unknown.chars().count().div_ceil(3) + 1);
    for name in known {
        if name.len().max(unknown.len()) <= LONGEST {
            let distance = strsim::osa_distance(&unknown, &name.to_lowercase());
            if distance < too_far {
                (best, too_far) = (Some(name), distance);
            }
        }
    }
    best
}

/// What to say after an unknown name: the likely one, or else the choices.
pub fn suggestion<'a>(unknown: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    suggestion_among(unknown, &known.into_iter().into_vec())
}

fn suggestion_among(unknown: &str, known: &[&str]) -> String {
    if let Some(name) = closest(unknown, known.iter().copied()) {
        return format!("did you mean `{name}`?");
    }
    match listed(known.iter().map(|name| format!("`{}`", brief(name)))) {
        choices if choices.is_empty() => "there are none to choose from".to_owned(),
        choices => format!("the choices are {choices}"),
    }
}

/// `Vec<Op>` for `alloc::vec::Vec<app::Op>`.
pub(crate) fn without_paths(type_name: &str) -> String {
    let paths = type_name.split_inclusive(|mark: char| "<>()[],;& ".contains(mark));
    paths.filter_map(|path| path.rsplit("::").next()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_near_name_is_suggested_and_a_far_one_is_not() {
        assert_eq!(suggestion("Sise", ["Type", "Size"]), "did you mean `Size`?");
        assert_eq!(suggestion("Colour", ["Type", "Size"]), "the choices are `Type` and `Size`");
    }
}
