//! Puts a factor's labels in an order on which several processes agree.
//!
//! Two things differ between processes, and each needs the opposite cure:
//!
//! | Labels | In another process | Cure |
//! |---|---|---|
//! | `red`, `green`, from a hash set | The same texts in another order | Sort them |
//! | `port 50113`, `port 41022` | Other texts in the same order | Leave them as they are |
//!
//! One process cannot see which it has. Both cures agree if the texts that look changeable came in
//! sorted order. Otherwise the result has a `doubt`, and the plan is not split between processes.

use itertools::Itertools;

use crate::debug_text::{comparable, natural_order, within_one_build};

#[derive(Debug, Clone)]
pub(super) struct SortedTexts {
    /// The texts in their declared order, in a form that each process has.
    pub(super) keys: Vec<String>,
    /// The declared position of each, in the stable order.
    pub(super) declared: Vec<usize>,
    /// The reverse of that.
    pub(super) stable: Vec<usize>,
    /// The declared position of one that another process might put in another place.
    pub(super) doubt: Option<usize>,
}

impl SortedTexts {
    pub(super) fn as_declared(keys: Vec<String>) -> Self {
        let declared = (0..keys.len()).collect_vec();
        Self { keys, stable: declared.clone(), declared, doubt: None }
    }

    /// By `rank`, and then by text. Those that `may_vary` go last, as their place among the others
    /// might. If `is_shuffled`, the order in which they came agrees only by chance.
    pub(super) fn new<'a, R: Ord>(
        texts: impl Iterator<Item = &'a str> + Clone,
        rank: impl Fn(usize) -> R,
        may_vary: impl Fn(&str) -> bool,
        is_shuffled: bool,
    ) -> Self {
        // The most lasting form that still tells them apart.
        let forms: [fn(&str) -> String; 3] = [comparable, within_one_build, str::to_owned];
        let keys = (forms.into_iter().map(|form| texts.clone().map(form).collect_vec()))
            .find_or_last(|keys| keys.iter().all_unique())
            .unwrap_or_default();
        let varies = keys.iter().map(|key| may_vary(key)).collect_vec();
        let groups = (0..keys.len()).map(|at| (rank(at), varies[at])).collect_vec();
        let declared = (0..keys.len())
            .sorted_by(|&a, &b| {
                groups[a].cmp(&groups[b]).then_with(|| natural_order(&keys[a], &keys[b]))
            })
            .collect_vec();
        let stable = (0..keys.len()).sorted_unstable_by_key(|&place| declared[place]).collect();
        let is_unsure = |&(a, b): &(usize, usize)| {
            varies[a] && groups[a] == groups[b] && (is_shuffled || a > b)
        };
        let doubt = declared.iter().copied().tuple_windows().find(is_unsure).map(|(a, _)| a);
        Self { keys, declared, stable, doubt }
    }
}
