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

/// The warnings about a command for rows like `row`, unless a value would not reach it.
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
    let words = words.iter().filter_map(|word| word.to_str());
    let mut warnings = Vec::new();
    for found in words.flat_map(|word| PLACEHOLDER.captures_iter(word)) {
        let (braced, text) = (&found[0], &found[2]);
        let Some(unknown) = row.parse::<String>(text).err().filter(|_| found[1].is_empty()) else {
            continue;
        };
        let slips = row.iter().filter_map(|(name, _)| Some((slips(text, name)?, name)));
        if let Some((_, name)) = slips.min() {
            return Err(format!(
                "`{braced}` names no parameter, so no value would take its place; did you mean \
                 `{{{name}}}`? If it is meant as it stands, move it into a script"
            ));
        }
        if text.chars().all(|letter| letter.is_alphanumeric() || letter == '_') {
            warnings.push(format!("`{braced}` stays as it is: {unknown}"));
        }
    }
    Ok(warnings)
}

/// How many letters `text` is from `name`, if it nearly spells that. Braces also hold code and
/// counts, as in `{print $1}`, `{{.Os}}` and `a{2}`, which must pass.
fn slips(text: &str, name: &str) -> Option<usize> {
    let is_part = |letter: char| letter.is_alphanumeric() || letter == '_' || name.contains(letter);
    let is_like_a_name = text.trim().starts_with(is_part)
        && text.contains(char::is_alphabetic)
        && text
            .chars()
            .all(|letter| is_part(letter) || letter.is_whitespace() || "-.".contains(letter));
    let [text, name] = [text, name]
        .map(|word| word.to_lowercase().replace(|word: char| !word.is_alphanumeric(), ""));
    let length = text.chars().count().max(name.chars().count());
    let distance = is_like_a_name.then(|| strsim::osa_distance(&text, &name))?;
    (distance < length && distance <= (length / 3).max(1)).then_some(distance)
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
