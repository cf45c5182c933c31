//! How a random tree is grown: its size, its outline, and the parts that come again.

use std::any::TypeId;

use super::drawing::Drawing;
use super::judge::Checks;
use crate::space::choice::{Choice, Growth, Refusal, Source, Style, TreePlan};
use crate::space::generator::{Form, Generator, Member};

/// The most nodes of a drawn tree, unless its type says otherwise.
pub(super) const DEFAULT_SIZE: usize = 40;
/// Only rules that refuse each leaf lead so deep.
const DEEPEST: usize = 250;

impl Drawing<'_> {
    pub(super) fn node(
        &mut self,
        generator: &Generator,
        draft: &Choice,
    ) -> Result<Choice, Refusal> {
        let recursive = generator.recursive().expect("a type outlives its nodes");
        if let Some(error) = recursive.endlessness() {
            return Err(Refusal::mistake(error));
        } else if self.source.depth > DEEPEST {
            return Err(self.emptiness("has no finite value that its constraints allow"));
        }
        let (body, type_id, source) = (recursive.body(), recursive.type_id, &mut *self.source);
        let wants_earlier = matches!(draft, Choice::Open(None)) && source.wants_relation();
        let earlier = wants_earlier.then(|| earlier_tree(type_id, source)).flatten();

        let outer = (source.tree, source.style, self.checks, self.unfolds_tree);
        let mut tree = source.tree.unwrap_or_else(|| plan_root(body, source));
        let size = tree.nodes;
        (tree.nodes, tree.node) = (size.saturating_sub(1), (type_id, least_branch(body)));
        (source.tree, source.room) = (Some(tree), source.room.saturating_sub(1));
        source.depth += 1;
        if !std::mem::take(&mut self.unfolds_tree) {
            self.checks = Checks::All;
        }
        let draft = if let Choice::Open(_) = draft {
            earlier.as_ref().unwrap_or(&Choice::OPEN)
        } else {
            draft
        };
        let root = self.complete(body, draft);
        self.source.depth -= 1;
        (self.source.tree, self.source.style, self.checks, self.unfolds_tree) = outer;
        root.inspect(|root| self.source.earlier.trees.push((type_id, size, root.clone())))
    }

    /// Inside a tree, how many of its nodes each member gets.
    pub(super) fn shares(&mut self, members: &[Member], drafts: &[Choice]) -> Vec<usize> {
        let Some(tree) = self.source.tree else { return Vec::new() };
        let (mut shares, mut children, mut takers) = (Vec::new(), Vec::new(), Vec::new());
        for (place, Member { generator, .. }) in members.iter().enumerate() {
            shares.push(least_nodes(generator, drafts.get(place).unwrap_or(&Choice::OPEN)));
            children.extend(generator.holds_nodes().then_some(place));
            let is_alike = generator.recursive().is_some_and(|node| node.type_id == tree.node.0);
            takers.extend(is_alike.then_some(place));
        }
        if takers.is_empty() || tree.growth == Growth::Even {
            takers = children;
        }
        // A share that no constructor can spend would be lost.
        let (mut spare, step) = (tree.nodes.saturating_sub(shares.iter().sum()), tree.node.1);
        while spare > 0 && !takers.is_empty() {
            let (taker, share) = match tree.growth {
                Growth::Spine(Some(place)) => {
                    (takers[takers.len() - 1 - place.min(takers.len() - 1)], spare)
                }
                Growth::Spine(None) => (self.source.pick(&takers), spare),
                Growth::Even | Growth::Lean(_) => (
                    self.source.pick(&takers),
                    step * (1 + self.source.below(spare / step / 2 + 1)),
                ),
            };
            let share = if share + step > spare { spare } else { share };
            (shares[taker], spare) = (shares[taker] + share, spare - share);
        }
        // Annotations that are all the smallest are all equal, and then none can be mixed up.
        for (place, Member { generator, .. }) in members.iter().enumerate() {
            if let Growth::Lean(extra) = tree.growth
                && let Some(node) = generator.recursive().filter(|node| node.type_id != tree.node.0)
                && shares[place] == 1
                && least_branch(node.body()) <= extra
                && self.source.percent(40)
            {
                shares[place] += least_branch(node.body());
            }
        }
        shares
    }
}

/// The fewest nodes of any value that completes `draft`. A complete one takes no share.
fn least_nodes(generator: &Generator, draft: &Choice) -> usize {
    if matches!(draft, Choice::Open(_)) || !generator.holds_nodes() || !draft.is_draft() {
        return generator.least_nodes().unwrap_or(0);
    }
    let inside = generator.inside(draft).into_iter().map(|(part, inner)| least_nodes(&part, inner));
    usize::from(generator.recursive().is_some()) + inside.sum::<usize>()
}

/// The fewest nodes below any branch of a type.
fn least_branch(body: &Generator) -> usize {
    let Form::Variants(payloads) = &*body.form else { return 1 };
    payloads.iter().filter_map(Generator::least_nodes).filter(|&nodes| nodes > 0).min().unwrap_or(1)
}

/// An earlier tree or subtree of the same type that fits here, as in `x - x`. A whole tree
/// often differs from it in one number or text.
fn earlier_tree(wanted: TypeId, source: &mut Source) -> Option<Choice> {
    let at = source.one_of(source.earlier.trees.len())?;
    let (type_id, size, root) = source.earlier.trees[at].clone();
    match (source.tree, source.percent(40)) {
        _ if type_id != wanted => None,
        (Some(tree), _) => (size == tree.nodes).then_some(root),
        (None, true) => Some(root),
        (None, false) => Some(with_one_scalar_changed(&root, source)),
    }
}

/// A comparison or a hash may overlook just that number or text.
pub(super) fn with_one_scalar_changed(choice: &Choice, source: &mut Source) -> Choice {
    fn scalars(choice: &Choice) -> usize {
        usize::from(choice.is_scalar()) + choice.inner().iter().map(scalars).sum::<usize>()
    }
    let (mut inner, mut chosen) = (choice.inner().to_vec(), source.below(scalars(choice)));
    for place in &mut inner {
        let Some(later) = chosen.checked_sub(scalars(place)) else {
            *place = with_one_scalar_changed(place, source);
            return choice.with_inner(inner);
        };
        chosen = later;
    }
    match choice {
        Choice::Whole(whole) if source.percent(50) => {
            Choice::Whole(whole.offset(source.pick(&[-1, 1])))
        }
        _ if choice.is_scalar() => Choice::OPEN,
        _ => choice.clone(),
    }
}

/// It may also set the style of the whole tree.
fn plan_root(body: &Generator, source: &mut Source) -> TreePlan {
    let most = body.size.unwrap_or(DEFAULT_SIZE).max(1);
    let up_to = |bound: usize, source: &mut Source| {
        let bound = bound.min(most);
        1 + source.below(bound).max(source.below(bound))
    };
    let mut tree =
        TreePlan { nodes: most, growth: Growth::Even, shunned: 0, node: (body.type_id, 1) };
    match (source.depth, source.style, source.below(100)) {
        (_, Style::Simplest(_), _) => tree.nodes = 0,
        (1.., _, _) => tree.nodes = up_to(5, source),
        (_, Style::Plain, _) => tree.nodes = up_to(source.pick(&[6, 10, 16, most]), source),
        // Depth has thresholds as length does, and an even tree stays far below them.
        (_, Style::Rising, ..40) | (_, _, ..3) => {
            tree.growth = Growth::Spine(source.pick(&[Some(0), Some(usize::MAX), None]));
        }
        // Most faults show in a small tree, and a large one is seldom well formed. A number or a
        // text in it is often a name, which means nothing unless it comes again.
        (_, Style::Small(_), _) | (_, _, ..65) if source.style != Style::Rising => {
            source.style = Style::Small(source.pick(&[1, 1, 2, 2, 2, 3]));
            tree.nodes = most.min(source.pick(&[3, 4, 5, 6, 6, 7, 7, 7, 8, 9]));
            (tree.growth, tree.shunned) =
                (Growth::Lean(most / tree.nodes - 1), source.random.bits());
        }
        _ => tree.nodes = up_to(source.pick(&[4, 6, 8, 8, 12, 20, most]), source),
    }
    tree
}
