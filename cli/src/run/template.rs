//! How a row reaches the command: as variables, and in its arguments. No shell sees either.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::process::Command;
use std::sync::LazyLock;

use covary::pict::Row;
use regex::{Captures, Regex};

/// It is 1 in a row that holds a negative value, and else 0.
const IS_NEGATIVE: &str = "ROW_IS_NEGATIVE";

/// With a `$` before it, it is a shell's.
static PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(\$?)\{([^{}]+)\}").expect("it is valid"));

pub(super) fn command(words: &[OsString], row: &Row) -> Command {
    let mut words = words.iter().map(|word| filled(word, row));
    let mut command = Command::new(words.next().unwrap_or_default());
    command.args(words).env(IS_NEGATIVE, u8::from(row.is_negative()).to_string());
    command.envs(row.iter().map(|(name, label)| (variable(name), label.text)));
    command
}

/// The warnings about a command for rows like `row`, unless it cannot tell their parameters apart.
pub(super) fn check(words: &[OsString], row: &Row) -> Result<Vec<String>, String> {
    let mut names = HashMap::new();
    for (name, _) in row.iter() {
        if let Some(other) = names.insert(variable(name), name) {
            return Err(format!(
                "`{other}` and `{name}` would both be the variable {}; rename one",
                variable(name)
            ));
        }
    }
    let is_a_name =
        |text: &str| text.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
    let found = words
        .iter()
        .filter_map(|word| word.to_str())
        .flat_map(|word| PLACEHOLDER.captures_iter(word));
    let slips = found.filter(|own| own[1].is_empty() && is_a_name(&own[2]));
    Ok(slips
        .filter_map(|own| {
            Some(format!("`{}` stays as it is: {}", &own[0], row.parse::<String>(&own[2]).err()?))
        })
        .collect())
}

fn filled(word: &OsStr, row: &Row) -> OsString {
    let value = |found: &Captures<'_>| {
        row.get(&found[2]).filter(|_| found[1].is_empty()).unwrap_or(&found[0]).to_owned()
    };
    word.to_str()
        .map_or(word.into(), |word| PLACEHOLDER.replace_all(word, value).into_owned().into())
}

/// `File system` as `File_system`.
fn variable(name: &str) -> String {
    name.trim_start_matches('$').replace(|letter: char| !letter.is_alphanumeric(), "_")
}
