//! The shapes of a recursive type, which an exhaustive plan has as its levels.
//!
//! A shape is a draft that has every pick made, and its numbers, texts and samples open.

use std::any::TypeId;
use std::collections::HashMap;

use covary_engine::{Error, ErrorKind, MAX_LEVELS};

use super::members::made_from;
use super::owed::{Target, routes};
use super::trees::DEFAULT_SIZE;
use crate::space::choice::Choice;
use crate::space::generator::{Form, Generator, Member};

/// By default, a plan takes the largest size that has no more shapes than this.
const DEFAULT_SHAPES: usize = 1_000;

/// The simplest value of a draft, if the generator's constraints allow any.
type Simplest<'a> = &'a dyn Fn(&Generator, &Choice) -> Option<Choice>;

struct TooMany;
type Drafts = Result<Vec<Choice>, TooMany>;

/// The smallest first. They hold each level of the type, or else there is an error.
pub(crate) fn shapes(tree: &Generator, simplest: Simplest<'_>) -> Result<Vec<Choice>, Error> {
    let node = tree.recursive().expect("only a recursive type has shapes");
    let (name, size) = (node.type_name, node.body().size);
    let nodes = |route: &Choice| Some(tree.nodes_in(&simplest(tree, route)?));
    let needed = routes(tree, Target::Levels, &mut Vec::new()).iter().filter_map(nodes).max();
    let needed = needed.max(node.least_nodes.get()).unwrap_or(1);
    let refusal = |what: String| Err(Error::new(ErrorKind::Limit, format!("`{name}` {what}")));
    if let Some(size) = size.filter(|&size| size < needed) {
        return refusal(format!(
            "has variants that no shape of up to {size} nodes holds; give it `#[cover(size = \
             {needed})]`, or cover it at a strength"
        ));
    }
    let (mut shaper, mut all) = (Shaper { simplest, known: HashMap::new() }, Vec::new());
    for nodes in 1..=size.unwrap_or(DEFAULT_SIZE.max(needed)) {
        let more = shaper.shapes(tree, nodes).ok();
        let count = more.as_ref().map_or(usize::MAX, |more| all.len() + more.len());
        if size.is_none() && nodes > needed && count > DEFAULT_SHAPES {
            break;
        } else if count >= MAX_LEVELS {
            return refusal(match nodes > needed {
                true => format!(
                    "has too many shapes of up to {nodes} nodes; give it a lower `#[cover(size = ..)]`"
                ),
                false => format!(
                    "needs shapes of {needed} nodes to hold each of its variants, and has too many \
                     of those; cover it at a strength"
                ),
            });
        }
        all.extend(more.unwrap_or_default());
    }
    Ok(all)
}

struct Shaper<'a> {
    simplest: Simplest<'a>,
    /// Those of each type's body, by its nodes.
    known: HashMap<(TypeId, usize), Vec<Choice>>,
}

impl Shaper<'_> {
    /// With exactly so many nodes.
    fn shapes(&mut self, generator: &Generator, nodes: usize) -> Drafts {
        let mut all = Vec::new();
        match (&*generator.form, generator.recursive()) {
            _ if generator.least_nodes().is_none_or(|least| nodes < least) => {}
            _ if nodes > 0 && !generator.holds_nodes() => {}
            (_, Some(node)) => match self.known.get(&(node.type_id, nodes)) {
                Some(known) => all = known.clone(),
                None => {
                    all = self.shapes(node.body(), nodes - 1)?;
                    self.known.insert((node.type_id, nodes), all.clone());
                }
            },
            (Form::Variants(payloads), _) => {
                for (index, payload) in payloads.iter().enumerate() {
                    let shapes = self.shapes(payload, nodes)?;
                    all.extend(shapes.into_iter().map(|shape| Choice::variant(index, shape)));
                }
            }
            (Form::Record(record), _) => {
                all = self.side_by_side(&generator.parts(), 0, nodes)?;
                for place in 0..record.members.len() {
                    all = self.with_dependent(all, &record.members, place)?;
                }
            }
            (Form::List(element, collection), _)
                if element.holds_nodes() || collection.is_sequence =>
            {
                // Each element counts as at least one node, or there would be no end to them.
                let least = usize::from(!collection.is_sequence);
                for length in collection.shortest
                    ..=collection.longest.min(nodes.checked_div(least).unwrap_or(usize::MAX))
                {
                    all = within_limit(
                        [all, self.side_by_side(&vec![element; length], least, nodes)?].concat(),
                    )?;
                }
            }
            _ => match generator.levels().map_or(0, <[_]>::len) {
                0 => all.push(Choice::OPEN),
                count => all.extend((0..count).map(|level| generator.pick(level))),
            },
        }
        if !(generator.filters.is_empty() && generator.requirements.is_empty()) {
            all.retain(|shape| (self.simplest)(generator, shape).is_some());
        }
        within_limit(all)
    }

    /// Spans of one shape for each of `parts`, each with at least `least` nodes.
    fn side_by_side(&mut self, parts: &[&Generator], least: usize, nodes: usize) -> Drafts {
        let Some((first, rest)) = parts.split_first() else {
            return Ok(Vec::from_iter((nodes == 0).then(|| Choice::span(Vec::new()))));
        };
        let mut all = Vec::new();
        for taken in least..=if first.holds_nodes() { nodes } else { 0 } {
            let ends = self.side_by_side(rest, least, nodes - taken)?;
            for start in if ends.is_empty() { Vec::new() } else { self.shapes(first, taken)? } {
                let joined = |end: &Choice| {
                    Choice::span([std::slice::from_ref(&start), end.inner()].concat())
                };
                all.extend(ends.iter().map(joined));
                all = within_limit(all)?;
            }
        }
        Ok(all)
    }

    /// Where the member at `place` depends only on picks, each of `spans` with each of its shapes.
    fn with_dependent(&mut self, spans: Vec<Choice>, members: &[Member], place: usize) -> Drafts {
        let Form::Dependent(dependent) = &*members[place].generator.form else { return Ok(spans) };
        let mut all = Vec::new();
        for span in spans {
            let mut done = span.inner().to_vec();
            if dependent.parents.iter().any(|&(parent, _)| done[parent].is_draft()) {
                all.push(span);
            } else if let Ok(made) = made_from(dependent, members, &done) {
                let is_empty = (self.simplest)(&made, &Choice::OPEN).is_none();
                for shape in if is_empty { Vec::new() } else { self.shapes(&made, 0)? } {
                    done[place] = made.made(Some([].into()), shape);
                    all.push(Choice::span(done.clone()));
                }
                all = within_limit(all)?;
            }
        }
        Ok(all)
    }
}

fn within_limit(drafts: Vec<Choice>) -> Drafts {
    if drafts.len() < 4 * MAX_LEVELS { Ok(drafts) } else { Err(TooMany) }
}
