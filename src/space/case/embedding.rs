//! Puts a list or a tree of a case inside a larger one.

use covary_engine::Solver;

use super::making::Case;
use crate::space::choice::{Choice, Source, Style};
use crate::space::generator::{Form, Generator};
use crate::space::layout::{Layout, drawing};

/// The most elements that go before a list, and after it.
const MOST_AROUND: usize = 4;

impl Layout {
    /// `None` if the value at `site` has no parts, or this seed gives no valid case around it.
    pub(crate) fn embedded(
        &self,
        case: &Case,
        site: usize,
        solver: &mut Solver,
        seed: u64,
    ) -> Option<Case> {
        let (generator, part) = (&self.sites[site].generator, self.choice_at(case, site)?);
        let source = &mut self.source(seed, Style::Plain);
        let draft = match (&*generator.form, part) {
            (Form::List(_, list), Choice::Span(elements)) if !elements.is_empty() => {
                let [before, after] =
                    [(); 2].map(|()| vec![Choice::OPEN; source.below(MOST_AROUND + 1)]);
                let all = [&before, &**elements, &after].concat();
                Choice::span(
                    Some(all)
                        .filter(|all| (elements.len() + 1..=list.longest).contains(&all.len()))?,
                )
            }
            (Form::Node(_), _) => {
                let other = drawing(source, None).complete(generator, &Choice::OPEN).ok()?;
                with_subtree(generator, &other, (generator, part), source)?
            }
            _ => return None,
        };
        let whole = case.record.as_ref().ok()?.with_at(&self.sites[site].path, &draft)?;
        Some(self.adopt(&whole, Some(case), solver, source))
            .filter(|adopted| adopted.record.is_ok())
    }
}

/// `tree`, with a random node below its top replaced by `subtree`.
fn with_subtree(
    generator: &Generator,
    tree: &Choice,
    subtree: (&Generator, &Choice),
    source: &mut Source,
) -> Option<Choice> {
    let mut places = generator.inside(tree).into_iter().enumerate().collect::<Vec<_>>();
    places.retain(|(_, (part, inner))| part.nodes_in(inner) > 0);
    let (place, (part, inner)) = places.get(source.below(places.len()))?;
    let fits = part.recursive().is_some() && part.form_type == subtree.0.form_type;
    let deeper =
        if fits && source.percent(50) { None } else { with_subtree(part, inner, subtree, source) };
    tree.with_at(&[*place], &deeper.or_else(|| fits.then(|| subtree.1.clone()))?)
}
