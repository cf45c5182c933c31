//! A case as the text of a report.

use itertools::Itertools;

use super::case::Case;
use super::layout::{Layout, Part};
use crate::panic;

/// `io = Direct, data = [0, 0]`. Building the value may be the very thing that panics, and then
/// this gives the labels of its levels.
pub(crate) fn describe(layout: &Layout, case: &Case) -> String {
    let is_one_part = layout.parts.len() == 1 && layout.model.factors.len() > 1;
    let values = || layout.realize(case).is_ok().then(|| describe_values(layout, case));
    (panic::catch(values).ok().flatten().filter(|_| !is_one_part))
        .unwrap_or_else(|| layout.model.describe(case.row.iter().copied().enumerate()))
}

fn describe_values(layout: &Layout, case: &Case) -> String {
    let whole = layout.parts.last().expect("a layout holds the whole space");
    let text = |part: &Part| match part.name.as_str() {
        "" => part.text.get(case),
        name => format!("{name} = {}", part.text.get(case)),
    };
    match layout.arguments().into_iter().map(text).join(", ") {
        none if none.is_empty() => text(whole),
        members if layout.is_mapped => format!("{members}, which builds {}", whole.text.get(case)),
        members => members,
    }
}
