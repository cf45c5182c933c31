//! How the user's code failed, and whether two failures are the same one.

use std::collections::HashSet;

use itertools::Itertools;

/// How the site of an error with no place begins. Its wording follows.
const UNPLACED: &str = "returned an error";

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Fault {
    /// What tells this failure from others: a place in the source, where there is one.
    pub(crate) site: String,
    pub(crate) message: String,
}

impl Fault {
    /// A fault that has nothing to say but what it is.
    pub(crate) fn plain(site: impl Into<String>) -> Self {
        let site = site.into();
        Self { message: site.clone(), site }
    }

    /// An error that a closure returned, from no line that covary knows. Only its words can tell
    /// it from another, so they are the site, without numbers and quoted values.
    pub(crate) fn unplaced(message: &str) -> Self {
        const MOST_WORDS: usize = 16;
        let error = message.strip_prefix(UNPLACED).unwrap_or(message);
        let unquoted = error.split(['"', '`']).step_by(2);
        let words = unquoted.flat_map(|text| text.split(|letter: char| !letter.is_alphanumeric()));
        let words = words.filter(|word| word.len() > 1 && !word.contains(char::is_numeric));
        Self {
            site: format!("{UNPLACED}: {}", words.take(MOST_WORDS).join(" ")),
            message: message.to_owned(),
        }
    }

    /// Whether both are one failure. Errors with no place are, if they share half of their words,
    /// since the others may be values of the run.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        self.site == other.site
            || self.shared_words(other).is_some_and(|(shared, fewest)| 2 * shared >= fewest)
    }

    /// [`is_like`](Self::is_like), for shrinking. An error of one word may be just the value that
    /// is being shrunk.
    pub(crate) fn may_be_like(&self, other: &Self) -> bool {
        self.is_like(other) || self.shared_words(other).is_some_and(|(_, fewest)| fewest == 1)
    }

    /// For two errors with no place: how many words they share, and how many the shorter has.
    fn shared_words(&self, other: &Self) -> Option<(usize, usize)> {
        let (own, others) = (self.site.split_once(UNPLACED)?, other.site.split_once(UNPLACED)?);
        let [words, other_words] = [own.1, others.1].map(|text| {
            text.split(' ').skip(1).filter(|word| !word.is_empty()).collect::<HashSet<_>>()
        });
        let shared = words.intersection(&other_words).count();
        (own.0 == others.0).then_some((shared, words.len().min(other_words.len())))
    }
}
