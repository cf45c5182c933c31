//! A case as the text of a report.

use itertools::Itertools;

use super::case::Case;
use super::layout::{Layout, Part};
use crate::panic;
use crate::text::cut;

/// The most characters that a report shows of one argument.
const SHOWN: usize = 1000;

/// `io = Direct, data = [0, 0]`, with long values cut.
pub(crate) fn describe(layout: &Layout, case: &Case) -> String {
    describe_within(layout, case, SHOWN)
}

pub(crate) fn describe_in_full(layout: &Layout, case: &Case) -> String {
    describe_within(layout, case, usize::MAX)
}

/// Building the value may be the very thing that panics, and then this gives the labels of its levels.
fn describe_within(layout: &Layout, case: &Case, most: usize) -> String {
    let is_one_part = layout.parts.len() == 1 && layout.model.factors.len() > 1;
    let values = || layout.realize(case).is_ok().then(|| describe_values(layout, case, most));
    (panic::catch(values).ok().flatten().filter(|_| !is_one_part))
        .unwrap_or_else(|| layout.model.describe(case.row.iter().copied().enumerate()))
}

fn describe_values(layout: &Layout, case: &Case, most: usize) -> String {
    let whole = layout.parts.last().expect("a layout holds the whole space");
    let value = |part: &Part| cut(&part.text.get(case), most);
    let text = |part: &Part| match part.name.as_str() {
        "" => value(part),
        name => format!("{name} = {}", value(part)),
    };
    match layout.arguments().into_iter().map(text).join(", ") {
        none if none.is_empty() => text(whole),
        members if layout.is_mapped => format!("{members}, which builds {}", value(whole)),
        members => members,
    }
}
