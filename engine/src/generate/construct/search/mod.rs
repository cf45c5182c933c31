//! Shares a budget among the searches for a shape and for its ingredients.

mod block_search;
mod blueprint;
mod cyclotomy;
mod hash_family;
mod head;
mod method;
mod orbits;
mod patch;
mod projective;
mod race;
mod starters;
mod subsets;
mod symmetric;
mod symmetry;
#[cfg(test)]
mod tests;

use super::array::{Head, Shape};
use super::field::next_order;
use super::planner::Planner;
use super::recipe::ArrayRecipe;
use crate::budget::Budget;
use crate::lists::{Lists, PushAll};
use crate::random::Random;
use cyclotomy::Cyclotomy;
use hash_family::HashFamily;
use method::SHORTEST_TURN;
use race::Race;
use symmetric::Symmetric;

pub(super) use blueprint::{Blueprint, BlueprintKind};

/// How many times less work goes to what rarely wins.
const LONG_ODDS: u64 = 8;

/// Adds to the stock of `planner` until the budget ends, or no search can improve on it. Arrays of
/// more than `max_rows` rows are of no use. Gives all that it has added, in order.
pub(super) fn improve(
    shape: Shape,
    max_rows: usize,
    planner: &mut Planner,
    budget: &mut Budget,
    random: &mut Random,
) -> Vec<Blueprint> {
    let mut added = Vec::new();
    if budget.left() < SHORTEST_TURN || planner.is_minimal(shape) {
        return added;
    }
    let mut parts = ingredients(shape);
    parts.retain(|&part| !planner.is_minimal(part));
    let shapes = [&[shape], &parts[..]].concat();
    let mut races = shapes.iter().map(|&shape| races(shape, budget)).concatenated();
    // All ingredients together get as much work as the shape, if a product has a chance.
    let judge_parts = |planner: &mut Planner| {
        parts.len() as u64 * if planner.has_close_product(shape) { 1 } else { LONG_ODDS }
    };
    let mut part_odds = judge_parts(planner);
    while budget.left() > 0 && !planner.is_minimal(shape) {
        let claim =
            |race: &&mut Race| race.claim() * if race.shape == shape { 1 } else { part_odds };
        let Some(race) = races.iter_mut().filter(|race| race.is_open()).min_by_key(claim) else {
            break;
        };
        let to_beat = planner.best(race.shape).map_or(usize::MAX, |best| best.rows - 1);
        if let Some((blueprint, mut array)) =
            race.take_turn(to_beat.min(max_rows), planner, budget, random)
        {
            let head = match race.shape.strength {
                2 => head::arrange(&mut array, race.shape.levels, budget, random),
                _ => Head::PLAIN,
            };
            planner.add(ArrayRecipe::found(blueprint.shape, array, head));
            added.push(blueprint);
            part_odds = judge_parts(planner);
        }
    }
    added
}

fn races(shape: Shape, budget: &mut Budget) -> [Race; 4] {
    // Pairs need so few orbits that a starter with a symmetry of its own is rarely free enough.
    let multiplied_odds = if shape.strength == 2 { LONG_ODDS } else { 1 };
    [
        Race::new(shape, 1, Cyclotomy::all(shape)),
        Race::new(shape, 1, HashFamily::all(shape)),
        Race::new(shape, 1, Symmetric::all(shape, false, budget)),
        Race::new(shape, multiplied_odds, Symmetric::all(shape, true, budget)),
    ]
}

/// The shapes that arrays of `shape` are made of.
fn ingredients(shape: Shape) -> Vec<Shape> {
    let Shape { levels, factors, strength } = shape;
    let order = next_order(levels);
    let narrow = |factors| Shape { factors, ..shape };
    let mut shapes = Vec::new();
    match strength {
        2 => {
            let by_field = |&factors: &usize| Some(factors.div_ceil(order + 1));
            let parts = std::iter::successors(by_field(&factors), by_field).take_while(|&n| n > 2);
            let root = (factors - 1).isqrt() + 1;
            let parts = parts.followed_by([factors.div_ceil(order), root]).into_iter();
            let orthogonal_factors = if levels == order { order + 1 } else { 3 };
            shapes.push_all(parts.filter(|&n| n > orthogonal_factors).map(narrow));
        }
        3 => {
            for copies in [2, levels].into_iter().filter(|&copies| factors > 4 * copies) {
                let triples = narrow(factors.div_ceil(copies));
                shapes.push_all([triples, Shape { strength: 2, ..triples }]);
            }
        }
        _ => {}
    }
    if levels < order && strength > 2 {
        shapes.push(Shape { levels: order, ..shape });
    }
    // The levels that a group leaves alone. Two have a closed form, and many are rare.
    let fixed = 3..=symmetry::most_fixed(levels).min(4);
    shapes.push_all(fixed.map(|levels| Shape { levels, ..shape }));
    shapes.into_iter().into_distinct()
}
