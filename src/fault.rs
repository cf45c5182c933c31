//! How the user's code failed, and whether two failures are the same one.

use std::time::Duration;

use covary_engine::lists::Lists;

/// How the site of an error with no place begins. Its wording follows.
const UNPLACED: &str = "returned an error";

/// How that of a hang begins. Its milliseconds follow.
const TIMED_OUT: &str = "timed out after ";
/// Joins the site of a body to that of the failed plan inside it.
const NESTED: &str = ", after a nested plan ";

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

    pub(crate) fn timed_out(timeout: Duration) -> Self {
        Self::plain(format!("{TIMED_OUT}{} ms", timeout.as_millis()))
    }

    /// After which the case was ended, if it was.
    pub(crate) fn timeout(&self) -> Option<Duration> {
        self.site
            .strip_prefix(TIMED_OUT)?
            .strip_suffix(" ms")?
            .parse()
            .ok()
            .map(Duration::from_millis)
    }

    /// An error that a closure returned, from no line that covary knows. Only its words can tell
    /// it from another, so they are the site, without numbers and quoted values.
    pub(crate) fn unplaced(message: &str) -> Self {
        const MOST_WORDS: usize = 16;
        let error = message.strip_prefix(UNPLACED).unwrap_or(message);
        let mut words = Vec::new();
        for unquoted in error.split(['"', '`']).step_by(2) {
            for word in unquoted.split(|letter: char| !letter.is_alphanumeric()) {
                if words.len() < MOST_WORDS && word.len() > 1 && !word.contains(char::is_numeric) {
                    words.push(word);
                }
            }
        }
        Self { site: format!("{UNPLACED}: {}", words.join(" ")), message: message.to_owned() }
    }

    /// The same, as it came from a plan inside the body that failed at `site`. The body's own site
    /// is just where that plan ran.
    pub(crate) fn after_nested(self, site: &str) -> Self {
        Self { site: format!("{}{NESTED}{site}", self.site), ..self }
    }

    /// If its site is one of `sites`, it takes the first of those.
    pub(crate) fn unify(&mut self, sites: &[String]) {
        if sites.contains(&self.site) {
            self.site.clone_from(&sites[0]);
        }
    }

    /// Whether both are one failure. Errors with no place are, if each shares half of its words,
    /// since the others may be values of the run.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        self.site == other.site
            || self.words(other).is_some_and(|(shared, _, most)| 2 * shared >= most)
    }

    /// [`is_like`](Self::is_like), for shrinking, under which a message loses words. An error of
    /// one word may be just the value that is being shrunk.
    pub(crate) fn may_be_like(&self, other: &Self) -> bool {
        let is_close = |(shared, fewest, _)| fewest <= 1 || 5 * shared >= 4 * fewest;
        self.is_like(other) || self.words(other).is_some_and(is_close)
    }

    /// For two errors with no place: how many words they share, and how many the shorter and the
    /// longer has.
    fn words(&self, other: &Self) -> Option<(usize, usize, usize)> {
        let (mine, others) = (self.site.split_once(UNPLACED)?, other.site.split_once(UNPLACED)?);
        let [first, second] =
            [mine.1, others.1].map(|text| text.split_whitespace().skip(1).into_set());
        let (fewest, most) = (first.len().min(second.len()), first.len().max(second.len()));
        let shared = first.iter().filter(|word| second.contains(word)).count();
        (mine.0 == others.0).then_some((shared, fewest, most))
    }
}
