//! A value with one small change, which a precondition that took the old one is likely to take too.

use super::drawing::Drawing;
use super::near_misses::{flawed, places};
use super::trees::{DEFAULT_SIZE, with_one_scalar_changed};
use crate::space::choice::{Choice, Growth, Style, TreePlan};
use crate::space::generator::{FLAWS, Generator};

impl Drawing<'_> {
    /// A draft, or `None` where a new value will do as well.
    pub(crate) fn nearby(&mut self, generator: &Generator, old: &Choice) -> Option<Choice> {
        if generator.holds_nodes() && self.source.percent(75) {
            return self.grafted(generator, old);
        }
        let (source, count) = (&mut *self.source, places(generator, old));
        match count > 0 && source.percent(75) {
            true => flawed(generator, old, source.below(count), source.pick(&FLAWS), source),
            false => old.any(Choice::is_scalar).then(|| with_one_scalar_changed(old, source)),
        }
    }

    /// With a few new nodes in place of one subtree, which mostly stays below them.
    fn grafted(&mut self, generator: &Generator, old: &Choice) -> Option<Choice> {
        let mut all = nodes(generator, old);
        // Annotations, such as types, are nodes too, and would outnumber the others.
        let outermost = all.first()?.1.type_id;
        let takes_any = self.source.percent(25);
        all.retain(|(_, node)| takes_any || node.type_id == outermost);
        let (path, node) = all[self.source.below(all.len())].clone();
        let (source, type_id) = (&mut *self.source, node.recursive()?.type_id);
        let style = Style::Small(source.pick(&[1, 2, 3]));
        let size = source.pick(&[1, 3, 3, 3, 4, 5]);
        let plan =
            TreePlan { nodes: size, growth: Growth::Lean(2), shunned: 0, node: (type_id, 1) };
        let outer = (source.tree.replace(plan), std::mem::replace(&mut source.style, style));
        let new = self.freely(&node, &Choice::OPEN);
        (self.source.tree, self.source.style) = outer;

        let mut new = new.ok()?;
        let mut below = nodes(&node, &new).split_off(1);
        below.retain(|(_, inner)| inner.type_id == node.type_id);
        // Another part of the old tree is likelier to suit than a new one.
        let alike = all[self.source.below(all.len())].clone();
        for (chance, (from, part)) in [(35, &alike), (80, &(path.clone(), node.clone()))] {
            if part.type_id == node.type_id && !below.is_empty() && self.source.percent(chance) {
                let (to, _) = below.swap_remove(self.source.below(below.len()));
                new = new.with_at(&to, old.at(from)?)?;
            }
        }
        let grown = old.with_at(&path, &new)?;
        let fits = |(path, node): &(Vec<usize>, Generator)| {
            let most = node.shaping().size.unwrap_or(DEFAULT_SIZE);
            grown.at(path).is_some_and(|tree| node.nodes_in(tree) <= most)
        };
        nodes(generator, &grown).iter().all(fits).then_some(grown)
    }
}

/// The path to each node in `choice`, with its generator. One comes before those below it.
fn nodes(generator: &Generator, choice: &Choice) -> Vec<(Vec<usize>, Generator)> {
    let mut all = Vec::from_iter(generator.recursive().map(|_| (Vec::new(), generator.clone())));
    for (place, (generator, inner)) in generator.inside(choice).into_iter().enumerate() {
        for (path, node) in nodes(&generator, inner) {
            all.push(([&[place], &path[..]].concat(), node));
        }
    }
    all
}
