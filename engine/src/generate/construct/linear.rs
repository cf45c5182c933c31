//! Arrays whose columns are linear forms.
//!
//! A block gives each column a vector of length `t` over GF(q), and has one row for each vector
//! `x`: the dot products with `x`. It covers a set of `t` columns exactly when their vectors are
//! independent. Blocks that cover every set between them are a covering perfect hash family
//! (Sherwood, Martirosyan and Colbourn, 2006). Building costs one look-up a cell.

use super::array::{Array, cell, digits, power};
use super::field::Field;
use crate::lists::{Lists, PushAll};

/// One vector for each column.
pub(super) type BlockVectors = Vec<Vec<usize>>;

/// The rows of `blocks` blocks. They share the zero row, and all the constant rows if every vector
/// starts with 1, which is called affine.
pub(super) fn rows(order: usize, strength: usize, blocks: usize, affine: bool) -> usize {
    let shared = if affine { order } else { 1 };
    (power(order, strength) - shared).saturating_mul(blocks).saturating_add(shared)
}

/// Some first blocks, taken two by two, whose vectors agree in their first coordinates. The second
/// of a pair then repeats rows of the first (Colbourn and Lanus, 2018).
#[derive(Clone, Copy, Default)]
pub(super) struct Twins {
    pub(super) pairs: usize,
    pub(super) coordinates: usize,
}

impl Twins {
    /// The other block of its pair, if it is in one.
    pub(super) fn partner(self, block: usize) -> Option<usize> {
        (block < 2 * self.pairs).then_some(block ^ 1)
    }

    /// The rows that they save in an affine family.
    pub(super) fn saved_rows(self, order: usize) -> usize {
        self.pairs * power(order, self.coordinates).saturating_sub(order)
    }
}

pub(super) fn expand(field: &Field, blocks: &[BlockVectors], twins: Twins) -> Array {
    let affine = blocks.iter().all(|block| block.iter().all(|vector| vector[0] == 1));
    let shared = if affine { field.order } else { 1 };
    let mut array = Array::new();
    for (index, block) in blocks.iter().enumerate() {
        let columns: Vec<_> = block.iter().map(|vector| field.dot_products(vector)).into_vec();
        let first = match twins.partner(index) {
            _ if index == 0 => 0,
            Some(earlier) if earlier < index => power(field.order, twins.coordinates),
            _ => shared,
        };
        let row = |row: usize| columns.iter().map(|column| cell(column[row])).into_vec();
        array.push_all((first..columns[0].len()).map(row));
    }
    array
}

/// In characteristic 2, the tangents of a conic meet in one more point.
pub(super) fn bush_columns(order: usize, strength: usize) -> usize {
    order + 1 + usize::from(strength == 3 && order.is_multiple_of(2))
}

/// Bush's orthogonal array (1952): polynomials evaluated at each element, then their leading
/// coefficient. The first `q` columns are aligned, and the rest flat.
pub(super) fn bush(field: &Field, strength: usize, columns: usize) -> Array {
    let curve = (0..field.order).map(|element| field.powers(element).take(strength).into_vec());
    let axes = (0..strength).rev().map(|axis| (0..strength).map(|i| (i == axis).into()).into_vec());
    expand(field, &[curve.chain(axes).take(columns).into_vec()], Twins::default())
}

/// The orthogonal array of `t + 1` columns, for any number of levels: all tuples, and their
/// alternating sum. The first `t` columns are aligned.
pub(super) fn zero_sum(levels: usize, strength: usize) -> Array {
    let row = |number| {
        let mut row = digits(number, levels, strength);
        for column in 1..strength {
            row[column] = (row[column] + row[0]) % levels;
        }
        row.push(row.iter().fold(0, |sum, level| (level + levels - sum) % levels));
        row.into_iter().map(cell).into_vec()
    };
    (0..power(levels, strength)).map(row).into_vec()
}

/// The points of the projective plane, less those on two lines if the blocks must be affine.
pub(super) fn feedback_columns(order: usize, affine: bool) -> usize {
    let points = order.saturating_mul(order + 1).saturating_add(1);
    if affine { points - 2 * order } else { points }
}

/// Strength 3 in two blocks: the states of a linear feedback shift register, forwards and
/// backwards (Raaphorst, Moura and Stevens, 2014). Reversal turns each line into a conic, so three
/// points are collinear in one block at most.
pub(super) fn feedback(field: &Field, affine: bool, columns: usize) -> Array {
    let points = feedback_columns(field.order, false);
    let states = (0..power(field.order, 3))
        .map(|taps| register_states(field, &digits(taps, field.order, 3), points))
        .find(|states| states.len() == points)
        .expect("every finite field has a primitive cubic");
    // The first two states start with zero. Pairing them with each other loses two columns only.
    let pairs = (0..points).map(|i| [&states[i], &states[(points + 1 - i) % points]]);
    let pairs = pairs.filter(|pair| !affine || pair.iter().all(|state| state[0] != 0));
    let (forwards, backwards) =
        pairs.take(columns).map(|[a, b]| (leading_one(field, a), leading_one(field, b))).unzip();
    expand(field, &[forwards, backwards], Twins::default())
}

/// The powers of `x` modulo a cubic, highest coefficient first, until one is a scalar. Gives up
/// after more than `limit` of them.
fn register_states(field: &Field, taps: &[usize], limit: usize) -> Vec<[usize; 3]> {
    let mut states = vec![[0, 0, 1]];
    while states.len() <= limit {
        let [high, middle, low] = states[states.len() - 1];
        let fed = |shifted, tap: usize| field.add(shifted, field.multiply(high, taps[tap]));
        match [fed(middle, 2), fed(low, 1), fed(0, 0)] {
            [0, 0, _] => break,
            next => states.push(next),
        }
    }
    states
}

/// The multiple of `vector` that starts with 1, if there is one.
fn leading_one(field: &Field, vector: &[usize]) -> Vec<usize> {
    let scalar = field.inverse(vector[0]).unwrap_or(1);
    vector.iter().map(|&coordinate| field.multiply(scalar, coordinate)).into_vec()
}
