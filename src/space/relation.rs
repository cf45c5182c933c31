//! How one datum of a case may follow from another.

use super::case::{Case, Datum};
use super::data::with_datum;
use super::layout::Layout;
use super::whole::Whole;

/// The datum at `target` is the one at `source`, or its length, and then `offset` more.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct DataRelation {
    pub(crate) target: usize,
    pub(crate) source: usize,
    is_length: bool,
    offset: i8,
}

impl DataRelation {
    /// Those that hold in `case`, the plainest first.
    pub(crate) fn between(layout: &Layout, case: &Case, target: usize, source: usize) -> Vec<Self> {
        let Some((_, own)) = layout.sites.datum(case, target) else { return Vec::new() };
        let kinds = [0, 1, -1].into_iter().flat_map(|offset| [(false, offset), (true, offset)]);
        let relations = kinds.map(|(is_length, offset)| Self { target, source, is_length, offset });
        let holds = |relation: &Self| {
            relation.wanted(layout, case).is_some_and(|wanted| wanted.is_same_scalar(&own))
        };
        relations.filter(holds).collect()
    }

    /// That the target equals the source, and that it is its length.
    pub(crate) fn plainest(target: usize, source: usize) -> [Self; 2] {
        [false, true].map(|is_length| Self { target, source, is_length, offset: 0 })
    }

    fn wanted(self, layout: &Layout, case: &Case) -> Option<Datum> {
        let (domain, source) = layout.sites.datum(case, self.source)?;
        let whole = match (self.is_length, self.offset) {
            (false, 0) => {
                let is_alike = layout.sites[self.target].domain()?.identity() == domain.identity();
                return is_alike.then_some(source);
            }
            (false, _) => source.whole()?,
            (true, _) => Whole::from(source.length()?),
        };
        Some(Datum::Whole(whole.offset(self.offset)))
    }

    /// `case` with the target that its source calls for, if that is a valid case.
    pub(crate) fn imposed(self, layout: &Layout, case: &Case) -> Option<Case> {
        with_datum(layout, case, self.target, self.wanted(layout, case)?)
    }

    /// `ops.len() + 1`
    pub(crate) fn right_side(self, layout: &Layout) -> String {
        let (name, length) =
            (&layout.sites[self.source].name, if self.is_length { ".len()" } else { "" });
        match self.offset {
            0 => format!("{name}{length}"),
            ..0 => format!("{name}{length} - {}", -self.offset),
            _ => format!("{name}{length} + {}", self.offset),
        }
    }
}
