//! Finds the labels that a later run would not know again, so that no file is saved in vain.

use covary_engine::LevelId;
use itertools::Itertools;

use crate::debug_text::{comparable, has_address, may_vary_as_built};
use crate::output::one_line;
use crate::space::{Layout, Misfit};

/// A factor whose name, or whose level in `row`, only an address tells from another's.
pub(super) fn unlabelled_factor<'a>(layout: &'a Layout, row: &[LevelId]) -> Option<&'a str> {
    fn is_ambiguous<'t>(label: &str, all: impl Iterator<Item = &'t String>) -> bool {
        has_address(label) && all.filter(|other| comparable(other) == comparable(label)).count() > 1
    }
    let factors = &layout.model.factors;
    let unlabelled = factors.iter().zip(row).find(|&(factor, &level)| {
        let labels = factor.levels.iter().map(|level| &level.label);
        is_ambiguous(&factor.name, factors.iter().map(|other| &other.name))
            || factor.level(level).is_some_and(|level| is_ambiguous(&level.label, labels))
    });
    unlabelled.map(|(factor, _)| &*factor.name)
}

/// A factor whose level in an `earlier` file is gone, and whose level in `row` differs from it only
/// as one temporary path or port does from the next.
pub(super) fn fickle_factor<'a>(
    earlier: &Misfit,
    layout: &'a Layout,
    row: &[LevelId],
) -> Option<&'a str> {
    let shape =
        |label: &str| label.split(char::is_alphanumeric).filter(|word| !word.is_empty()).join(" ");
    let (name, lost) = earlier.lost_level.as_ref().filter(|(_, lost)| may_vary_as_built(lost))?;
    layout.model.factors.iter().zip(row).find_map(|(factor, &level)| {
        let label = one_line(&factor.level(level)?.label);
        let is_named = factor.name == *name || factor.name.split('.').any(|part| part == name);
        (is_named && may_vary_as_built(&label) && shape(&label) == shape(lost))
            .then_some(&*factor.name)
    })
}
