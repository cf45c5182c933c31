//! Large arrays from small ones. Each costs one step a cell.

use itertools::Itertools;

use super::array::{Array, Head, cell, digits, normalize};
use super::field::Field;
use crate::lists::{Lists, PushAll};
use crate::model::{LevelId, PartialRow};

/// Strength 2, with a column for each pair of columns: `left` tells apart those that differ in the
/// first, and `right` the rest.
///
/// Either array covers the pairs of equal levels for the other, so the first `dropped.0` disjoint
/// rows of `left` and `dropped.1` of `right` go, as long as they stand for different levels.
pub(super) fn direct(
    mut left: Array,
    mut right: Array,
    levels: usize,
    dropped: (usize, usize),
    columns: usize,
) -> Array {
    normalize(&mut left, levels);
    normalize(&mut right, levels);
    for level in right.iter_mut().flatten().flatten() {
        *level = (levels - 1) as LevelId - *level;
    }
    let pairs = (0..left[0].len()).cartesian_product(0..right[0].len()).take(columns);
    stack(&left[dropped.0..], &right[dropped.1..], &pairs.into_vec())
}

/// The product of partitioned arrays (Colbourn, Martirosyan, Mullen, Shasha, Sherwood and Yucas,
/// 2006), in which the two heads become one. It keeps the pairs with an aligned column of `right`,
/// and those of an aligned with a flat one. Pairs of two aligned columns are aligned, and first.
pub(super) fn partitioned(
    (mut left, left_head): (Array, Head),
    (mut right, right_head): (Array, Head),
    levels: usize,
    columns: usize,
) -> Array {
    normalize(&mut left, levels);
    normalize(&mut right, levels);
    let flat = right_head.aligned..right_head.aligned + right_head.flat;
    let pairs = (0..left[0].len()).cartesian_product(0..flat.start);
    let pairs = pairs.chain((0..left_head.aligned).cartesian_product(flat.clone()));
    let pairs = pairs.take(columns).into_vec();
    let head = left[..levels].iter().map(|row| {
        pairs.iter().map(|&(i, j)| if j < flat.start { row[i] } else { cell(0) }).into_vec()
    });
    head.followed_by(stack(&left[levels..], &right[levels..], &pairs))
}

fn stack(left: &[PartialRow], right: &[PartialRow], pairs: &[(usize, usize)]) -> Array {
    let upper = left.iter().map(|row| pairs.iter().map(|pair| row[pair.0]).into_vec());
    let lower = right.iter().map(|row| pairs.iter().map(|pair| row[pair.1]).into_vec());
    upper.followed_by(lower)
}

/// Any strength, with a level for each pair of levels and a row for each pair of rows.
pub(super) fn of_levels(high: &Array, low: &Array, low_levels: usize) -> Array {
    let join = |(high, low): (&Option<LevelId>, &Option<LevelId>)| {
        Some((*high)? * low_levels as LevelId + (*low)?)
    };
    let row = |(high, low): (&PartialRow, &PartialRow)| high.iter().zip(low).map(join).into_vec();
    high.iter().cartesian_product(low).map(row).into_vec()
}

/// Strength 3 with twice the columns (Roux, 1987; Chateauneuf and Kreher, 2002): `triples` twice,
/// then `pairs` beside each of its shifts.
pub(super) fn double(triples: &Array, pairs: &Array, levels: usize) -> Array {
    copy_columns(triples, pairs, levels, 2, &|level, shift, copy| (level + shift * copy) % levels)
}

/// Strength 3 with up to `q` copies of each column (Colbourn, Martirosyan, Tran and Walker, 2006).
/// Across the copies, `triples` gives the constants, `pairs` the lines, and the last rows the
/// parabolas.
pub(super) fn multiply(triples: &Array, pairs: &Array, field: &Field, copies: usize) -> Array {
    let line = |level, slope, copy| field.add(level, field.multiply(slope, copy));
    let mut array = copy_columns(triples, pairs, field.order, copies, &line);
    let columns = array[0].len();
    for number in field.order.pow(2)..field.order.pow(3) {
        let terms = digits(number, field.order, 3);
        let at = |copy| cell(line(terms[0], line(terms[1], terms[2], copy), copy));
        array.push((0..copies).map(at).cycle().take(columns).into_vec());
    }
    array
}

fn copy_columns(
    triples: &Array,
    pairs: &Array,
    levels: usize,
    copies: usize,
    shifted: &dyn Fn(usize, usize, usize) -> usize,
) -> Array {
    let row = |shift: usize, source: &PartialRow| {
        let copy =
            |column: usize| cell(shifted(source[column / copies]?.into(), shift, column % copies));
        (0..source.len() * copies).map(copy).into_vec()
    };
    let mut rows = triples.iter().map(|source| row(0, source)).into_vec();
    for shift in 1..levels {
        rows.push_all(pairs.iter().map(|source| row(shift, source)));
    }
    rows
}

/// How many copies [`power`] needs, for polynomials of `terms` terms.
///
/// A tuple splits its columns by level, and Turán's theorem bounds the pairs across the parts. Each
/// such pair of polynomials agrees at fewer than `terms` points.
pub(super) fn power_copies(levels: usize, strength: usize, terms: usize) -> usize {
    let parts = (0..levels.min(strength)).map(|part| (strength + part) / levels.min(strength));
    let across = (strength * strength - parts.map(|size| size * size).sum::<usize>()) / 2;
    across * (terms - 1) + 1
}

/// Any strength, with a column for each polynomial (Hartman, 2005). Each copy of `base` evaluates
/// them at another point to choose its columns, and the copies share their `disjoint` rows.
pub(super) fn power(
    (mut base, disjoint): (Array, usize),
    levels: usize,
    field: &Field,
    (terms, copies): (usize, usize),
    columns: usize,
) -> Array {
    normalize(&mut base, levels);
    let mut array = Array::new();
    for point in 0..copies {
        let choice = field.dot_products(&field.powers(point).take(terms).into_vec());
        let rows = &base[if point == 0 { 0 } else { disjoint }..];
        array.push_all(rows.iter().map(|row| choice[..columns].iter().map(|&i| row[i]).into_vec()));
    }
    array
}
