//! Picks the smallest recipe for a shape.
//!
//! Dynamic programming over shapes: every ingredient has fewer factors, fewer levels or a lower
//! strength than its product, or is the one field that the shape's levels round up to. Factors are
//! divided at each step, so few shapes are visited, and no array is built.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::array::{Shape, power};
use super::catalogue;
use super::field::{is_prime, is_prime_power, next_order};
use super::product::power_copies;
use super::recipe::ArrayRecipe;
use crate::lists::{Lists, PushAll};
use crate::model::MAX_LEVELS;

#[derive(Default)]
pub(super) struct Planner {
    stock: Vec<ArrayRecipe>,
    known: HashMap<Shape, Option<ArrayRecipe>>,
}

impl Planner {
    /// Offers what a search has found, as a result and as an ingredient.
    pub(super) fn add(&mut self, found: ArrayRecipe) {
        self.stock.retain(|older| !found.outdoes(older));
        self.stock.push(found);
        self.known.clear();
    }

    /// The recipe with the fewest rows. It may have more factors than `shape`.
    pub(super) fn best(&mut self, shape: Shape) -> Option<ArrayRecipe> {
        if let Some(known) = self.known.get(&shape) {
            return known.clone();
        }
        let merit = |recipe: &ArrayRecipe| {
            let disjoint = recipe.clone().cut(shape.factors).disjoint_rows();
            (recipe.rows, Reverse((disjoint, recipe.head.aligned, recipe.shape.factors)))
        };
        let best = self.candidates(shape).into_iter().min_by_key(merit);
        self.known.insert(shape, best.clone());
        best
    }

    /// Whether no array can be smaller than the best recipe.
    pub(super) fn is_minimal(&mut self, shape: Shape) -> bool {
        (shape.levels, shape.strength) == (2, 2)
            || self.best(shape).is_some_and(|best| best.rows == shape.least_rows())
    }

    /// Whether some product is within a fifth of the best size, so that its ingredients matter.
    pub(super) fn has_close_product(&mut self, shape: Shape) -> bool {
        let Some(best) = self.best(shape) else { return true };
        let is_close = |recipe: &ArrayRecipe| recipe.rows - best.rows <= best.rows / 5;
        self.candidates(shape).iter().any(|recipe| recipe.has_ingredients() && is_close(recipe))
    }

    /// Every way to reach `shape` in one step from the best ingredients.
    pub(super) fn candidates(&mut self, shape: Shape) -> Vec<ArrayRecipe> {
        let mut recipes = self.basic(shape);
        let is_wide = |recipe: &ArrayRecipe| recipe.shape.factors >= shape.factors;
        let is_least = |recipe: &ArrayRecipe| is_wide(recipe) && recipe.rows == shape.least_rows();
        if (shape.levels, shape.strength) != (2, 2) && !recipes.iter().any(is_least) {
            match shape.strength {
                2 => recipes.push_all(self.products(shape, &recipes)),
                3 => recipes.push_all(self.roux(shape)),
                _ => {}
            }
            recipes.push_all(self.listed(shape));
            recipes.push_all(self.powers(shape));
            recipes.push_all(self.through_other_levels(shape));
        }
        recipes.retain(is_wide);
        recipes
    }

    /// The recipes that need no ingredient, even those with too few factors.
    fn basic(&self, shape: Shape) -> Vec<ArrayRecipe> {
        let Shape { levels, factors, strength } = shape;
        let mut recipes = vec![ArrayRecipe::zero_sum(levels, strength)];
        match (levels, strength) {
            (2, 2) => {
                recipes
                    .push_all((4..).map(ArrayRecipe::sperner).find(|r| r.shape.factors >= factors));
            }
            (2, 3) => {
                let prime = (factors.max(11)..).find(|&n| n % 4 == 3 && is_prime(n));
                recipes.push_all(prime.map(ArrayRecipe::paley));
            }
            (2, 5..=7) => recipes.push(ArrayRecipe::nordstrom_robinson(strength)),
            _ => {}
        }
        // Past twice the rows, a product of smaller fields is better.
        let first = next_order(levels);
        let orders = (first..=MAX_LEVELS)
            .take_while(|&order| order == first || power(order, strength) / 2 < shape.least_rows());
        for order in orders.filter(|&order| order > strength && is_prime_power(order)) {
            let lost = factors.saturating_sub(order + 1).min(order - levels);
            let orthogonal = match strength {
                2 if lost > 0 => ArrayRecipe::project(order, lost),
                _ => ArrayRecipe::bush(order, strength),
            };
            recipes.push(orthogonal.fuse(levels));
        }
        if strength == 3 && first <= MAX_LEVELS {
            for affine in [true, false] {
                recipes.push(ArrayRecipe::feedback(first, affine).fuse(levels));
            }
        }
        let fits =
            |found: &&ArrayRecipe| (found.shape.levels, found.shape.strength) == (levels, strength);
        recipes.push_all(self.stock.iter().filter(fits).cloned());
        recipes
    }

    fn listed(&mut self, shape: Shape) -> Option<ArrayRecipe> {
        let entry = catalogue::find(shape)?;
        let ingredient = match entry.ingredient() {
            Some(part) => Some(self.best(part)?),
            None => None,
        };
        Some(ArrayRecipe::listed(entry, ingredient))
    }

    /// Products of one of the `basic` recipes with whatever gives the remaining factors.
    fn products(&mut self, shape: Shape, basic: &[ArrayRecipe]) -> Vec<ArrayRecipe> {
        let mut recipes = Vec::new();
        for right in basic.iter().filter(|right| right.shape.factors < shape.factors) {
            let factors = shape.factors.div_ceil(right.shape.factors);
            if let Some(left) = self.best(Shape { factors, ..shape }) {
                recipes.push(ArrayRecipe::direct(left.cut(factors), right.clone()));
            }
            if right.head.aligned < 2 {
                continue;
            }
            // How far flat columns help depends on the head of `left`, so widen it until it fits.
            let mut factors = shape.factors.div_ceil(right.head.aligned + right.head.flat);
            while let Some(left) = self.best(Shape { factors, ..shape }) {
                factors = left.shape.factors + 1;
                let used = left.shape.factors.min(shape.factors.div_ceil(right.head.aligned));
                let product = ArrayRecipe::partitioned(left.cut(used), right.clone());
                if product.shape.factors >= shape.factors {
                    recipes.push(product);
                    break;
                }
            }
        }
        recipes
    }

    fn roux(&mut self, shape: Shape) -> Vec<ArrayRecipe> {
        let many = (shape.levels > 2 && is_prime_power(shape.levels)).then_some(shape.levels);
        let recipe = |copies: usize| {
            let triples = Shape { factors: shape.factors.div_ceil(copies), ..shape };
            let pairs = Shape { strength: 2, ..triples };
            Some(ArrayRecipe::roux(self.best(triples)?, self.best(pairs)?, copies))
        };
        [2].into_iter().chain(many).filter_map(recipe).into_vec()
    }

    fn powers(&mut self, shape: Shape) -> Vec<ArrayRecipe> {
        let mut recipes = Vec::new();
        for terms in (2..=4).filter(|_| shape.strength > 2) {
            let copies = power_copies(shape.levels, shape.strength, terms);
            let wide =
                |&order: &usize| power(order, terms) >= shape.factors && is_prime_power(order);
            if let Some(order) = (copies..shape.factors).find(wide) {
                let base = self.best(Shape { factors: order, ..shape });
                recipes.push_all(base.map(|base| ArrayRecipe::power(base.cut(order), terms)));
            }
        }
        recipes
    }

    /// Where no field has this many levels: the next one that does, and the pairs of divisors.
    fn through_other_levels(&mut self, shape: Shape) -> Vec<ArrayRecipe> {
        let order = next_order(shape.levels);
        if order == shape.levels || order > MAX_LEVELS {
            return Vec::new();
        }
        let mut best = |levels| self.best(Shape { levels, ..shape });
        let fused = best(order).map(|recipe| recipe.fuse(shape.levels));
        let divisors = (2..=shape.levels.isqrt()).filter(|&low| shape.levels.is_multiple_of(low));
        let product = |low| Some(ArrayRecipe::of_levels(best(shape.levels / low)?, best(low)?));
        divisors.filter_map(product).followed_by(fused)
    }
}
