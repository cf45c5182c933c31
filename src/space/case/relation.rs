//! How one drawn value of a case may follow from another.

use covary_engine::Solver;

use super::making::Case;
use crate::space::choice::{Choice, Style, Whole};
use crate::space::generator::Form;
use crate::space::layout::Layout;

/// The value at `target` is the one at `source`, or its length, and then `offset` more.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Relation {
    pub(crate) target: usize,
    pub(crate) source: usize,
    is_length: bool,
    offset: i8,
}

impl Relation {
    /// Those that hold in `case`, the plainest first.
    pub(crate) fn between(layout: &Layout, case: &Case, target: usize, source: usize) -> Vec<Self> {
        let mut relations = Vec::new();
        for (is_length, offset) in
            [(false, 0), (true, 0), (false, 1), (true, 1), (false, -1), (true, -1)]
        {
            let relation = Self { target, source, is_length, offset };
            let wanted = relation.wanted(layout, case).filter(|wanted| wanted.is_scalar());
            relations.extend(
                (wanted.is_some() && wanted.as_ref() == layout.choice_at(case, target))
                    .then_some(relation),
            );
        }
        relations
    }

    /// That the target equals the source, and that it is its length.
    pub(crate) fn plainest(target: usize, source: usize) -> [Self; 2] {
        [false, true].map(|is_length| Self { target, source, is_length, offset: 0 })
    }

    fn wanted(self, layout: &Layout, case: &Case) -> Option<Choice> {
        // One recipe gives other values under another strategy.
        let is_opaque = |choice: &Choice| matches!(choice, Choice::Recipe(_) | Choice::Given(_));
        let (source, target) =
            (layout.choice_at(case, self.source)?, layout.choice_at(case, self.target)?);
        let [from, to] = [self.source, self.target].map(|site| &layout.sites[site].generator);
        let whole = match (self.is_length, self.offset, source) {
            _ if is_opaque(target) => return None,
            (false, 0, _) => {
                let is_alike =
                    source.is_scalar() && target.is_scalar() || from.form_type == to.form_type;
                return (is_alike && !source.any(is_opaque)).then(|| source.clone());
            }
            (false, ..) => source.whole()?,
            (true, _, Choice::Text(text)) => Whole::from(text.len()),
            (true, _, Choice::Span(elements)) if matches!(*from.form, Form::List(..)) => {
                Whole::from(elements.len())
            }
            (true, ..) => return None,
        };
        target.whole().map(|_| Choice::Whole(whole.offset(self.offset)))
    }

    /// `case` with the target that its source calls for, if that is a valid case on the same levels.
    pub(crate) fn imposed(self, layout: &Layout, case: &Case, solver: &mut Solver) -> Option<Case> {
        let (wanted, mut drafts) = (
            self.wanted(layout, case)?,
            layout.kept(case.record.as_ref().ok()?, &case.row, &case.row),
        );
        drafts[self.target] = Some(wanted.clone());
        let draft = layout.draft_of(layout.root(), &case.row, &|site| drafts[site].clone());
        let imposed =
            layout.adopt(&draft, Some(case), solver, &mut layout.source(0, Style::SIMPLEST));
        let is_kept = |site: usize| match site == self.target {
            true => layout.choice_at(&imposed, site) == Some(&wanted),
            false => layout.choice_at(&imposed, site) == layout.choice_at(case, site),
        };
        let mut factors = 0..case.row.len();
        let keeps_levels = factors.all(|factor| {
            imposed.row[factor] == case.row[factor] || layout.follows_a_value(factor)
        });
        (keeps_levels && is_kept(self.target) && is_kept(self.source)).then_some(imposed)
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
