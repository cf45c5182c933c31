//! A construction whose size is known before it is built.

use std::rc::Rc;

use super::array::{Array, Head, Shape, power};
use super::catalogue::Entry;
use super::field::Field;
use super::{binary, linear, product, reduce};

/// Sizes saturate: a recipe too large to count is never the smallest.
#[derive(Debug, Clone)]
pub(super) struct ArrayRecipe {
    /// Its factors are the most that this recipe gives.
    pub(super) shape: Shape,
    pub(super) rows: usize,
    pub(super) head: Head,
    step: Rc<Construction>,
}

#[derive(Debug)]
enum Construction {
    Found(Array),
    Listed { entry: &'static Entry, ingredient: Option<ArrayRecipe> },
    ZeroSum,
    Bush,
    Feedback { affine: bool },
    Sperner,
    Paley,
    NordstromRobinson,
    Project { order: usize },
    Fuse(ArrayRecipe),
    Direct { left: ArrayRecipe, right: ArrayRecipe, dropped: (usize, usize) },
    Partitioned { left: ArrayRecipe, right: ArrayRecipe },
    OfLevels { high: ArrayRecipe, low: ArrayRecipe },
    Roux { triples: ArrayRecipe, pairs: ArrayRecipe, copies: usize },
    Power { base: ArrayRecipe, terms: usize },
}

impl ArrayRecipe {
    fn new(shape: Shape, rows: usize, head: Head, step: Construction) -> Self {
        Self { shape, rows, head, step: Rc::new(step) }
    }

    pub(super) fn found(shape: Shape, array: Array, head: Head) -> Self {
        Self::new(shape, array.len(), head, Construction::Found(array))
    }

    pub(super) fn listed(entry: &'static Entry, ingredient: Option<Self>) -> Self {
        let rows = entry.own_rows() + ingredient.as_ref().map_or(0, |part| part.rows);
        Self::new(entry.shape(), rows, Head::PLAIN, Construction::Listed { entry, ingredient })
    }

    pub(super) fn zero_sum(levels: usize, strength: usize) -> Self {
        let shape = Shape { levels, factors: strength + 1, strength };
        let head = Head { disjoint: 1, aligned: strength, flat: (strength == 2).into() };
        Self::new(shape, shape.least_rows(), head, Construction::ZeroSum)
    }

    pub(super) fn bush(order: usize, strength: usize) -> Self {
        let shape =
            Shape { levels: order, factors: linear::bush_columns(order, strength), strength };
        Self::new(
            shape,
            shape.least_rows(),
            Head { disjoint: 1, aligned: order, flat: 1 },
            Construction::Bush,
        )
    }

    pub(super) fn feedback(order: usize, affine: bool) -> Self {
        let factors = linear::feedback_columns(order, affine);
        let head = if affine { Head::aligned(order, factors) } else { Head::PLAIN };
        let shape = Shape { levels: order, factors, strength: 3 };
        Self::new(shape, linear::rows(order, 3, 2, affine), head, Construction::Feedback { affine })
    }

    pub(super) fn sperner(rows: usize) -> Self {
        let shape = Shape { levels: 2, factors: binary::sperner_columns(rows), strength: 2 };
        Self::new(shape, rows, Head::PLAIN, Construction::Sperner)
    }

    pub(super) fn paley(prime: usize) -> Self {
        let shape = Shape { levels: 2, factors: prime, strength: 3 };
        Self::new(shape, prime + 1, Head::PLAIN, Construction::Paley)
    }

    pub(super) fn nordstrom_robinson(strength: usize) -> Self {
        let shape = Shape { levels: 2, factors: strength + 9, strength };
        Self::new(shape, 2 << strength, Head::PLAIN, Construction::NordstromRobinson)
    }

    pub(super) fn project(order: usize, lost: usize) -> Self {
        let shape = Shape { levels: order - lost, factors: order + 1 + lost, strength: 2 };
        let head = Head::aligned(shape.levels, shape.factors);
        Self::new(shape, power(order, 2) - lost, head, Construction::Project { order })
    }

    /// This recipe with `levels` levels, which are no more than it has.
    pub(super) fn fuse(self, levels: usize) -> Self {
        if levels == self.shape.levels {
            return self;
        }
        let rows = self.rows - 2 * (self.shape.levels - levels);
        let head = Head { aligned: self.head.aligned, ..Head::PLAIN };
        Self::new(Shape { levels, ..self.shape }, rows, head, Construction::Fuse(self))
    }

    pub(super) fn direct(left: Self, right: Self) -> Self {
        let factors = left.shape.factors.saturating_mul(right.shape.factors);
        let from_left = left.disjoint_rows();
        let dropped = (from_left, right.disjoint_rows().min(left.shape.levels - from_left));
        let rows = (left.rows - dropped.0).saturating_add(right.rows - dropped.1);
        let shape = Shape { factors, ..left.shape };
        Self::new(shape, rows, Head::PLAIN, Construction::Direct { left, right, dropped })
    }

    pub(super) fn partitioned(left: Self, right: Self) -> Self {
        let factors = (left.shape.factors.saturating_mul(right.head.aligned))
            .saturating_add(left.head.aligned.saturating_mul(right.head.flat));
        let aligned = left.head.aligned.saturating_mul(right.head.aligned);
        let rows = left.rows.saturating_add(right.rows - left.shape.levels);
        let shape = Shape { factors, ..left.shape };
        Self::new(
            shape,
            rows,
            Head { aligned, ..Head::PLAIN },
            Construction::Partitioned { left, right },
        )
    }

    pub(super) fn of_levels(high: Self, low: Self) -> Self {
        let levels = high.shape.levels * low.shape.levels;
        let shape =
            Shape { levels, factors: high.shape.factors.min(low.shape.factors), ..low.shape };
        Self::new(
            shape,
            high.rows.saturating_mul(low.rows),
            Head::PLAIN,
            Construction::OfLevels { high, low },
        )
    }

    /// More than two `copies` need a field.
    pub(super) fn roux(triples: Self, pairs: Self, copies: usize) -> Self {
        let levels = triples.shape.levels;
        let parabolas = if copies > 2 { power(levels, 2).saturating_mul(levels - 1) } else { 0 };
        let rows = pairs.rows.saturating_mul(levels - 1).saturating_add(parabolas);
        let factors = triples.shape.factors.min(pairs.shape.factors).saturating_mul(copies);
        let (shape, rows) = (Shape { factors, ..triples.shape }, rows.saturating_add(triples.rows));
        Self::new(shape, rows, Head::PLAIN, Construction::Roux { triples, pairs, copies })
    }

    /// The factors of `base` must be the order of a field with a point for each copy.
    pub(super) fn power(base: Self, terms: usize) -> Self {
        let copies = product::power_copies(base.shape.levels, base.shape.strength, terms);
        let disjoint = base.disjoint_rows();
        let rows = (base.rows - disjoint).saturating_mul(copies).saturating_add(disjoint);
        let shape = Shape { factors: power(base.shape.factors, terms), ..base.shape };
        Self::new(
            shape,
            rows,
            Head { disjoint, ..Head::PLAIN },
            Construction::Power { base, terms },
        )
    }

    /// This recipe with its first `factors` columns only.
    pub(super) fn cut(mut self, factors: usize) -> Self {
        self.shape.factors = factors;
        self.head.aligned = self.head.aligned.min(factors);
        self.head.flat = self.head.flat.min(factors - self.head.aligned);
        self
    }

    /// Whether it makes `other` needless. A better head saves less than a row for each level.
    pub(super) fn outdoes(&self, other: &Self) -> bool {
        let (shape, head) = (self.shape, self.head);
        Shape { factors: other.shape.factors, ..shape } == other.shape
            && shape.factors >= other.shape.factors
            && (head.aligned >= other.head.aligned && self.rows <= other.rows
                || self.rows + shape.levels <= other.rows)
    }

    /// Whether better ingredients would improve it.
    pub(super) fn has_ingredients(&self) -> bool {
        use Construction::{Direct, Fuse, Partitioned, Roux};
        matches!(*self.step, Direct { .. } | Partitioned { .. } | Roux { .. } | Fuse(_))
    }

    pub(super) fn disjoint_rows(&self) -> usize {
        if self.head.aligned == self.shape.factors { self.shape.levels } else { self.head.disjoint }
    }

    /// The first `columns` columns.
    pub(super) fn build(&self, columns: usize) -> Array {
        let Shape { levels, strength, .. } = self.shape;
        let whole = |recipe: &Self| recipe.build(recipe.shape.factors);
        let mut array = match &*self.step {
            Construction::Found(array) => array.clone(),
            Construction::Listed { entry, ingredient } => {
                let build = |part: &Self| part.build(entry.shape().factors);
                entry.blueprint().build(ingredient.as_ref().map_or_else(Vec::new, build))
            }
            Construction::ZeroSum => linear::zero_sum(levels, strength),
            Construction::Bush => linear::bush(&Field::new(levels), strength, columns),
            Construction::Feedback { affine } => {
                linear::feedback(&Field::new(levels), *affine, columns)
            }
            Construction::Sperner => binary::sperner(self.rows, columns),
            Construction::Paley => binary::paley(self.rows - 1, columns),
            Construction::NordstromRobinson => {
                binary::nordstrom_robinson(self.shape.strength, columns)
            }
            Construction::Project { order } => reduce::project(&Field::new(*order), order - levels),
            Construction::Fuse(source) => {
                let mut array = source.build(columns);
                for levels in (levels + 1..=source.shape.levels).rev() {
                    reduce::fuse(&mut array, levels);
                }
                array
            }
            Construction::Direct { left, right, dropped } => {
                product::direct(whole(left), whole(right), levels, *dropped, columns)
            }
            Construction::Partitioned { left, right } => {
                let (left, right) = ((whole(left), left.head), (whole(right), right.head));
                product::partitioned(left, right, levels, columns)
            }
            Construction::OfLevels { high, low } => {
                product::of_levels(&high.build(columns), &low.build(columns), low.shape.levels)
            }
            Construction::Roux { triples, pairs, copies } => {
                let [triples, pairs] = [triples, pairs].map(|r| r.build(columns.div_ceil(*copies)));
                match copies {
                    2 => product::double(&triples, &pairs, levels),
                    _ => product::multiply(&triples, &pairs, &Field::new(levels), *copies),
                }
            }
            Construction::Power { base, terms } => {
                let field = Field::new(base.shape.factors);
                let copies = product::power_copies(levels, strength, *terms);
                let base = (whole(base), base.disjoint_rows());
                product::power(base, levels, &field, (*terms, copies), columns)
            }
        };
        for row in &mut array {
            row.truncate(columns);
        }
        array
    }
}
