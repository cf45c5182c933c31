//! A case as the text of a report.

use itertools::Itertools;

use super::making::Case;
use crate::panic;
use crate::space::choice::Choice;
use crate::space::layout::{Layout, Part};
use crate::text::cut;

/// What a report calls the draws of a body.
pub(crate) const DRAWN: &str = "drawn";
/// The most characters that a report shows of one argument.
const SHOWN: usize = 1000;

/// `io = Direct, data = [0, 0]`, with long values cut.
pub(crate) fn describe(layout: &Layout, case: &Case) -> String {
    describe_within(layout, case, SHOWN)
}

pub(crate) fn describe_in_full(layout: &Layout, case: &Case) -> String {
    describe_within(layout, case, usize::MAX)
}

fn describe_within(layout: &Layout, case: &Case, most: usize) -> String {
    match case.trace.text().map(|draws| format!("{DRAWN} = {}", cut(&draws, most))) {
        Some(draws) if layout.root().generator.width() == 0 => draws,
        Some(draws) => format!("{}, {draws}", describe_arguments(layout, case, most)),
        None => describe_arguments(layout, case, most),
    }
}

/// Building the value may be the very thing that panics, and then this gives the labels of its levels.
fn describe_arguments(layout: &Layout, case: &Case, most: usize) -> String {
    let is_one_part =
        layout.parts.len() == 1 && layout.model.factors.len() > 1 && layout.sites.is_empty();
    let values =
        || describe_values(layout, case.record.as_ref().ok().filter(|_| !is_one_part)?, most);
    (panic::catch(values).ok().flatten()).unwrap_or_else(|| match layout.model.factors.is_empty() {
        true => layout.spelt_for_a_report(case),
        false => layout.model.describe(case.row.iter().copied().enumerate()),
    })
}

fn describe_values(layout: &Layout, record: &Choice, most: usize) -> Option<String> {
    let whole = layout.parts.last()?;
    let value = |part: &Part| {
        Some(cut(&format!("{:?}", part.place.generator.value(record.at(&part.path)?)), most))
    };
    let text = |part: &Part| match part.name.as_str() {
        "" => value(part),
        name => Some(format!("{name} = {}", value(part)?)),
    };
    // A tree reads best in one piece.
    let is_tree = whole.place.generator.recursive().is_some();
    match layout.arguments().into_iter().filter(|_| !is_tree).filter_map(text).join(", ") {
        none if none.is_empty() => text(whole),
        members if layout.is_mapped => Some(format!("{members}, which builds {}", value(whole)?)),
        members => Some(members),
    }
}

/// The name and the `Debug` text of each argument that can be built.
pub(crate) fn argument_texts(layout: &Layout, case: &Case) -> Vec<(String, String)> {
    let text = |part: &Part| {
        let choice = case.record.as_ref().ok()?.at(&part.path)?;
        let text = panic::catch(|| format!("{:?}", part.place.generator.value(choice))).ok()?;
        Some((part.name.clone(), cut(&text, SHOWN)))
    };
    layout.arguments().into_iter().filter_map(text).collect()
}
