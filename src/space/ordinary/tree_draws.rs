//! How a random tree is grown: its size, its outline, and the parts that come again.

use std::rc::Rc;

use covary_engine::Cell;

use super::nested::Nested;
use crate::space::case::Case;
use crate::space::data::with_one_scalar_changed;
use crate::space::pool::{Growth, Pool, Style};

/// A tree of about `most` nodes or fewer, with `constructor` at its root.
pub(super) fn draw_tree(
    nodes: &Nested,
    constructor: Option<Cell>,
    most: usize,
    pool: &mut Pool,
) -> Rc<Case> {
    let outer = (pool.nodes, pool.style, pool.growth, pool.shunned);
    let size = pool.nodes.unwrap_or_else(|| plan_root(most.max(1), pool));
    pool.nodes = Some(size.saturating_sub(1));
    pool.room = pool.room.saturating_sub(1);
    let root = Rc::new(nodes.draw(constructor, pool));
    (pool.nodes, pool.style, pool.growth, pool.shunned) = outer;
    pool.trees.push((nodes.identity(), size, Rc::clone(&root)));
    root
}

/// An earlier tree or subtree of the same type that fits here, as in `x - x`. A whole tree
/// often differs from it in one number or text.
pub(super) fn earlier_tree(nodes: &Nested, pool: &mut Pool) -> Option<Rc<Case>> {
    let at = pool.earlier(pool.trees.len())?;
    let (identity, size, root) = pool.trees[at].clone();
    match (pool.nodes, pool.percent(40)) {
        _ if identity != nodes.identity() => None,
        (Some(room), _) => (size == room).then_some(root),
        (None, true) => Some(root),
        (None, false) => with_one_scalar_changed(nodes.layout(), &root, pool).map(Rc::new),
    }
}

/// Sets the growth and the style of a whole tree, and gives its size.
fn plan_root(most: usize, pool: &mut Pool) -> usize {
    let up_to = |bound: usize, pool: &mut Pool| {
        let bound = bound.min(most);
        1 + pool.below(bound).max(pool.below(bound))
    };
    match (pool.depth, pool.style, pool.below(100)) {
        (1.., _, _) => up_to(5, pool),
        (_, Style::Plain, _) => up_to(most, pool),
        // Depth has thresholds as length does, and an even tree stays far below them.
        (_, Style::Rising, ..40) | (_, _, ..3) => {
            pool.growth = Growth::Spine(pool.pick(&[Some(0), Some(usize::MAX), None]));
            most
        }
        // Most faults show in a small tree, and a large one is seldom well formed. A number or a
        // text in it is often a name, which means nothing unless it comes again.
        (_, Style::Small(_), _) | (_, _, ..65) if pool.style != Style::Rising => {
            (pool.growth, pool.style) = (Growth::Lean, Style::Small(pool.pick(&[1, 1, 2, 2, 3])));
            pool.shunned = pool.random.bits();
            most.min(pool.pick(&[3, 4, 5, 6, 6, 7, 7, 7, 8, 9]))
        }
        _ => up_to(pool.pick(&[4, 6, 8, 8, 12, 20, most]), pool),
    }
}
