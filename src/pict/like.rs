//! `LIKE` patterns.
//!
//! The usual greedy match: only the last `*` is ever given more text, since whatever an earlier
//! one could take, the last can take too. At most `pattern.len() * text.len()` steps.

/// Whether `pattern` matches all of `text`. `*` is any run of characters and `?` is one.
pub(super) fn matches(pattern: &str, text: &str) -> bool {
    let (mut pattern, mut text) = (pattern.chars(), text.chars());
    let mut last_star = None;
    loop {
        let wanted = pattern.next();
        if wanted == Some('*') {
            last_star = Some((pattern.clone(), text.clone()));
            continue;
        }
        match (wanted, text.next()) {
            (None, None) => return true,
            (Some(wanted), Some(found)) if wanted == '?' || wanted == found => {}
            _ => {
                let Some((after_star, untaken)) = &mut last_star else { return false };
                if untaken.next().is_none() {
                    return false;
                }
                (pattern, text) = (after_star.clone(), untaken.clone());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use itertools::{Itertools, repeat_n};

    fn by_definition(pattern: &[char], text: &[char]) -> bool {
        match pattern {
            [] => text.is_empty(),
            ['*', rest @ ..] => (0..=text.len()).any(|taken| by_definition(rest, &text[taken..])),
            [wanted, rest @ ..] => text.split_first().is_some_and(|(found, text)| {
                (*wanted == '?' || wanted == found) && by_definition(rest, text)
            }),
        }
    }

    #[test]
    fn every_short_pattern_matches_as_defined() {
        let words = |letters: &'static str| {
            (0..=4).flat_map(|length| repeat_n(letters.chars(), length).multi_cartesian_product())
        };
        for (pattern, text) in words("aé*?").cartesian_product(words("aé").collect_vec()) {
            let found = super::matches(&String::from_iter(&pattern), &String::from_iter(&text));
            assert_eq!(found, by_definition(&pattern, &text), "{pattern:?} on {text:?}");
        }
    }
}
