//! The values that a constraint names, such as 8443 in `port == 8443`.
//!
//! No draw would hit one, and the rows that need it would be lost. So each becomes a class.

use super::builder::LayoutBuilder;
use super::rules::split_tokens;
use crate::space::choice::{Choice, Refusal};
use crate::space::generator::{Requirement, Scalars};

const SUFFIXES: [&str; 14] = [
    "u8", "u16", "u32", "u64", "u128", "usize", "i8", "i16", "i32", "i64", "i128", "isize", "f32",
    "f64",
];
/// Constants that are classes already.
const ENDS: [&str; 5] = ["MIN", "MAX", "INFINITY", "NEG_INFINITY", "NAN"];

impl LayoutBuilder {
    /// Those that the constraints around the scalar in hand name, and that are no class yet.
    pub(super) fn named_values(&self, scalars: &Scalars) -> Result<Vec<Choice>, Refusal> {
        let mut values = Vec::new();
        for requirement in &self.requirements {
            let tokens = split_tokens(requirement.tokens);
            let Some(name) = self.name_in(requirement).filter(|name| tokens.contains(name)) else {
                continue;
            };
            if let Some(other) =
                unseen_equal(&tokens, name, requirement).filter(|_| scalars.special.is_empty())
            {
                return Err(self.error(&format!(
                    "is compared with `{other}` in a constraint, and no draw would hit that value; name it in the space, as in `bounded().also([{other}])`"
                )).into());
            }
            for value in literals(&tokens, scalars) {
                let is_single =
                    |label| scalars.class(label).is_some_and(|class| scalars.has_one_value(class));
                if scalars.admits(&value)
                    && !scalars.class_of(&value).is_some_and(is_single)
                    && !values.contains(&value)
                {
                    values.push(value);
                }
            }
        }
        Ok(values)
    }

    /// What the closure would call the scalar in hand: by a parameter, or as a field inside one.
    fn name_in<'a>(&'a self, requirement: &'a Requirement) -> Option<&'a str> {
        let last = self.name.rsplit('.').next()?;
        let parameter = requirement
            .parameters
            .iter()
            .find(|parameter| self.name.split('.').any(|part| part == parameter.member))?;
        // A variant's payload is reached by a pattern, under any name.
        Some(if last == parameter.member || self.guard.is_some() { parameter.name } else { last })
    }
}

/// With the neighbours of a number in a strict comparison.
fn literals(tokens: &[&str], scalars: &Scalars) -> Vec<Choice> {
    let mut values = Vec::new();
    for (at, &token) in tokens.iter().enumerate() {
        let (before, after) = (tokens[..at].last().copied(), tokens.get(at + 1).copied());
        if token.starts_with(['"', '\'']) {
            values.extend(scalars.scalar.read(token));
        } else if token.starts_with(|letter: char| letter.is_ascii_digit()) && before != Some(".") {
            let sign = if before == Some("-") { "-" } else { "" };
            let Some(value) = scalars.scalar.read(&format!("{sign}{}", decimal(token))) else {
                continue;
            };
            if let (Some(whole), true) = (
                value.whole(),
                [before, after].iter().any(|neighbour| matches!(neighbour, Some("<" | ">"))),
            ) {
                values.extend([-1, 1].map(|by| Choice::Whole(whole.offset(by))));
            }
            values.push(value);
        }
    }
    values
}

fn decimal(number: &str) -> String {
    let plain = number.replace('_', "");
    let radix =
        [("0x", 16), ("0o", 8), ("0b", 2)].into_iter().find(|(start, _)| plain.starts_with(start));
    let suffixes = &SUFFIXES[..if radix.is_some() { 12 } else { SUFFIXES.len() }];
    let digits = suffixes.iter().find_map(|suffix| plain.strip_suffix(suffix)).unwrap_or(&plain);
    match radix.and_then(|(_, radix)| u128::from_str_radix(&digits[2..], radix).ok()) {
        Some(value) => value.to_string(),
        None => digits.to_owned(),
    }
}

/// A constant or a captured variable that the value called `name` is to equal.
fn unseen_equal(tokens: &[&str], name: &str, requirement: &Requirement) -> Option<String> {
    let is_in_path = |token: &&&str| {
        **token == "::" || token.starts_with(|letter: char| letter.is_alphabetic() || letter == '_')
    };
    for at in (1..tokens.len() - 1).filter(|&at| tokens[at] == "==") {
        let path = match (tokens[at - 1] == name, tokens[at + 1] == name) {
            (true, _) => at + 1..at + 1 + tokens[at + 1..].iter().take_while(is_in_path).count(),
            (_, true) => at - tokens[..at].iter().rev().take_while(is_in_path).count()..at,
            _ => continue,
        };
        let is_whole = tokens[..path.start].last() != Some(&".")
            && !matches!(tokens.get(path.end), Some(&("." | "(" | "[" | "!")));
        let is_known = |last: &&str| {
            ENDS.contains(last)
                || requirement.parameters.iter().any(|parameter| parameter.name == *last)
        };
        // A pattern or a `let` may have bound a name in lower case.
        let is_bound = |last: &&str| {
            last.contains(char::is_lowercase)
                && tokens.iter().filter(|other| *other == last).count() > 1
        };
        if tokens[path.clone()]
            .last()
            .is_some_and(|last| is_whole && !is_known(last) && !is_bound(last))
        {
            return Some(tokens[path].concat());
        }
    }
    None
}
