//! The rows that a greedy pass begins with: one for each tuple of the widest columns.
//!
//! The next columns need no search either. Take a field of `q` elements, where the widest columns
//! have at least `q` levels and the next ones at most. Each of those becomes a weighted sum of the
//! widest, modulo `q`. With the weights of a Cauchy matrix, any `t` of up to `q + 1` columns then
//! decide the others, as in a Reed-Solomon code, and so they hold every tuple.

use super::draft::Draft;
use crate::generate::construct::{Field, is_prime, next_order};
use crate::generate::layout::ColumnLayout;
use crate::lists::Lists;
use crate::model::LevelId;
use crate::random::Random;

/// Past this many times the least rows, sums were not seen to save any.
const MAX_PADDING: f64 = 1.75;

/// Fills an empty `draft`. Tells how many columns of the strongest family it now covers.
pub(in crate::generate) fn push_first_rows(
    layout: &ColumnLayout,
    draft: &mut Draft,
    random: &mut Random,
) -> usize {
    let Some(family) = layout.families.first() else { return 0 };
    let (columns, strength) = (&*family.columns, family.strength);
    let widths = columns.iter().map(|&column| layout.width(column)).into_vec();
    let field = field_order(&widths, strength).map(Field::new);
    let order = field.as_ref().map_or(0, |field| field.order);
    let mut weights = field.as_ref().map_or_else(Vec::new, |field| cauchy(field, strength));
    weights.truncate(columns.len() - strength);

    let (mut digits, mut cells) = (vec![0; strength], Vec::new());
    let mut covered = strength + weights.len();
    loop {
        cells.clear();
        for (place, &digit) in digits.iter().enumerate() {
            if digit < widths[place] {
                cells.push((columns[place], digit as LevelId));
            }
        }
        let row = draft.push();
        if !draft.set(row, &cells) {
            // The tuples that begin with the same infeasible cells are passed over too.
            let refused = cells.iter().find(|&&cell| !draft.set(row, &[cell]));
            for place in (0..strength).filter(|&p| refused.is_some_and(|cell| columns[p] > cell.0))
            {
                digits[place] = widths[place].max(order);
            }
            draft.pop();
            covered = strength;
        } else if let Some(field) = &field {
            for (place, weights) in (strength..).zip(&weights) {
                let term =
                    |(weight, digit): (&usize, &usize)| field.multiply(*weight, digit % order);
                let sum = weights.iter().zip(&digits).map(term).fold(0, |a, b| field.add(a, b));
                if sum < widths[place] {
                    if !draft.set(row, &[(columns[place], sum as LevelId)]) {
                        covered = covered.min(place);
                    }
                } else if !layout.columns[columns[place]].is_constrained {
                    draft.set(row, &[(columns[place], random.below(widths[place]) as LevelId)]);
                }
            }
        }
        let has_next = |&place: &usize| digits[place] + 1 < widths[place].max(order);
        let Some(place) = (0..strength).rfind(has_next) else { return covered };
        digits[place] += 1;
        digits[place + 1..].fill(0);
    }
}

/// The order of the field, if sums over one are likely to save rows.
fn field_order(widths: &[usize], strength: usize) -> Option<usize> {
    let order = next_order((*widths.get(strength)?).max(strength + 1));
    // Where the columns go on alike past the sums, growth itself finds sums modulo a prime, and
    // better ones for the later columns.
    if is_prime(order) && widths[0] == order && widths.get(order + 1) == Some(&order) {
        return None;
    }
    // One of the widest that has fewer levels than the field costs rows for those that it lacks.
    let padding: f64 = widths[..strength].iter().map(|&w| w.max(order) as f64 / w as f64).product();
    let affordable = (1.0 + greedy_excess(widths, strength)).min(MAX_PADDING);
    (padding <= affordable && strength > 1).then_some(order)
}

/// A low guess at the share of rows that growth alone adds to the first ones. It adds none for one
/// more column, and then a sixth for each doubling of the sets that are about as full as the first.
fn greedy_excess(widths: &[usize], strength: usize) -> f64 {
    // For each size, the sum over all sets so far of the eighth power of their tuples.
    let (mut sums, mut fullest, mut free) = (vec![0.0; strength + 1], 1.0, 0.0);
    sums[0] = 1.0;
    for (place, &width) in widths.iter().enumerate() {
        let weight = (0..3).fold(width as f64 / widths[strength - 1] as f64, |x, _| x * x);
        for size in (1..=strength).rev() {
            sums[size] += sums[size - 1] * weight;
        }
        fullest = if place < strength { sums[strength] } else { fullest };
        free = if place <= strength { sums[strength] } else { free };
    }
    let sets = 1.0 + (sums[strength] - free) / fullest;
    // Unlike a logarithm of the library's, this rounds alike on every platform.
    f64::from(((sets * sets) as u64).max(1).ilog2()) / 12.0
}

/// For each further column, its weights. No square part of this matrix is singular.
fn cauchy(field: &Field, strength: usize) -> Vec<Vec<usize>> {
    let mut columns = vec![vec![1; strength]];
    for shift in 0..field.order {
        let inverses = (0..strength).filter_map(|element| field.inverse(field.add(element, shift)));
        columns.push(inverses.into_vec());
        columns.pop_if(|weights| weights.len() < strength);
    }
    columns
}
