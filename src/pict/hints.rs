//! What a constraint's author probably meant, where the grammar only knows what it expected.

use itertools::Itertools;

use super::number;
use super::scanner::{Literal, Scanner};
use super::source::trim;
use crate::Error;
use crate::input::quoted;

/// The last term of the form `[name] = literal`.
pub(super) struct Equality<'a> {
    /// Both as written.
    pub(super) name: &'a str,
    pub(super) literal: &'a str,
    pub(super) is_numeric: bool,
    /// The offset at which it ends.
    pub(super) end: usize,
}

/// The error where a term should start and does not.
pub(super) fn no_term(scanner: &Scanner, last: Option<&Equality>) -> Error {
    let (line, rest) = scanner.line(scanner.at);
    if trim(rest) == line.trimmed() && !rest.is_empty() {
        if line.is_submodel() {
            let message = "sub-models come before constraints; move this line above the first one";
            return scanner.error(scanner.at, message);
        }
        if rest.split_once([':', ',']).is_some_and(|(name, _)| !name.contains(['[', '"'])) {
            let message = "parameters come before constraints; move this line above the first one";
            return scanner.error(scanner.at, message);
        }
    }
    last.and_then(|last| bare_alternatives(scanner, last))
        .unwrap_or_else(|| scanner.expected("a parameter in brackets, as in `[Size] = 1`"))
}

/// `[A] = 1 OR 2`.
fn bare_alternatives(scanner: &Scanner, last: &Equality) -> Option<Error> {
    if !trim(scanner.since(last.end.min(scanner.end))).eq_ignore_ascii_case("OR") {
        return None;
    }
    let mut ahead = scanner.clone();
    let mut literals = vec![last.literal];
    loop {
        let start = ahead.at;
        let Ok(Some(Literal::Number(_) | Literal::Text(_))) = ahead.literal() else { break };
        literals.push(ahead.since(start));
        if !ahead.eat("OR") {
            break;
        }
    }
    let retyped = literals.iter().map(|&literal| match literal.trim_matches('"') {
        bare if last.is_numeric && number::parse(bare).is_some() => bare,
        _ => literal,
    });
    let set = quoted(&format!("{} IN {{{}}}", last.name, retyped.format(", ")));
    let message = format!("OR joins whole conditions, not values; write {set}");
    (literals.len() > 1).then(|| scanner.error(scanner.at, message))
}
