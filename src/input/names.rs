//! The user's names, as readers compare them and messages quote them.

/// `text` in upper case, character for character, which is how PICT ignores case.
pub(crate) fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_uppercase();
    }
    let upper = |letter: char| match letter.to_uppercase() {
        mut upper if upper.len() == 1 => upper.next().unwrap_or(letter),
        _ => letter,
    };
    text.chars().map(upper).collect()
}

/// The user's text in backticks, on one line and short enough for a message.
pub(crate) fn quoted(text: &str) -> String {
    const SHOWN: usize = 80;
    let mut letters = text.chars();
    let mut shown = String::from('`');
    for letter in letters.by_ref().take(SHOWN) {
        // With a separate accent, a word looks like the one that it fails to match.
        let is_accent = ('\u{300}'..='\u{36f}').contains(&letter);
        if letter.is_control() || is_accent || (letter.is_whitespace() && letter != ' ') {
            shown.extend(letter.escape_default());
        } else {
            shown.push(letter);
        }
    }
    shown + if letters.next().is_some() { "...`" } else { "`" }
}
