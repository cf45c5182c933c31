//! Advice for a syntax error that comes from another language, such as `!=` or `&&`.

use super::source::strip_keyword;

/// By the text at which each stops the parser.
const HABITS: &[(&[&str], &str)] = &[
    (&["!="], "write `<>` for \"not equal\""),
    (&["="], "the relations are `=`, `<>`, `<`, `<=`, `>` and `>=`"),
    (&["&", ","], "join conditions with AND"),
    (&["|"], "join alternatives with OR"),
    (&["!"], "write NOT"),
    (&["#", "//"], "a comment takes a line of its own, which starts with `#`"),
    (&["'", "“", "”", "„", "‘"], "text goes in plain double quotes"),
    (&["+", "-", "*", "/"], "there is no arithmetic, so list the combinations"),
    (&["\u{a0}"], "replace this no-break space by a plain one"),
    (&["IF"], "an IF starts a constraint and cannot be nested, so join conditions with AND"),
    (&["THEN", "ELSE"], "the form is `IF a THEN b ELSE c;`"),
];

/// What to add to a syntax error at the start of `rest`.
pub(super) fn advice(rest: &str) -> String {
    let is_next = |word: &&str| strip_keyword(rest, word).is_some();
    let habit = HABITS.iter().find(|(words, _)| words.iter().any(is_next));
    habit.map(|(_, advice)| format!("; {advice}")).unwrap_or_default()
}
