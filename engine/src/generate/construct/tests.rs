//! Every construction against a brute-force check.

use std::sync::atomic::{AtomicUsize, Ordering};

use itertools::{Itertools, iproduct};

use super::array::Array;
use super::recipe::ArrayRecipe;
use super::*;

/// Open cells cover nothing.
pub(super) fn assert_covers(array: &Array, widths: &[usize], strength: usize) {
    for row in array {
        assert_eq!(row.len(), widths.len());
        assert!(row.iter().zip(widths).all(|(cell, &w)| cell.is_none_or(|l| usize::from(l) < w)));
    }
    for columns in (0..widths.len()).combinations(strength.min(widths.len())) {
        let mut seen = vec![false; columns.iter().map(|&column| widths[column]).product()];
        'rows: for row in array {
            let mut index = 0;
            for &column in &columns {
                let Some(level) = row[column] else { continue 'rows };
                index = index * widths[column] + level as usize;
            }
            seen[index] = true;
        }
        assert!(!seen.contains(&false), "{widths:?} at {strength}: {columns:?} lack a tuple");
    }
}

/// Checks the size, the coverage and the head that `recipe` promises.
fn assert_keeps_promise(recipe: &ArrayRecipe) {
    let Shape { levels, factors, strength } = recipe.shape;
    let array = recipe.build(factors);
    assert_eq!(array.len(), recipe.rows, "{recipe:?}");
    assert_covers(&array, &vec![levels; factors], strength);
    for column in 0..factors {
        let head = array[..levels].iter().map(|row| row[column]).collect_vec();
        let distinct = if column < recipe.head.aligned { levels } else { recipe.head.disjoint };
        assert!(head[..distinct].iter().flatten().all_unique(), "{recipe:?}");
        if (recipe.head.aligned..recipe.head.aligned + recipe.head.flat).contains(&column) {
            assert!(head[0].is_some() && head.iter().all_equal(), "{recipe:?}");
        }
    }
}

fn rows(levels: usize, factors: usize, strength: usize, work: u64) -> usize {
    let widths = vec![levels; factors];
    let array = construct(&widths, strength, usize::MAX, Budget::new(work), 0).unwrap();
    assert_covers(&array, &widths, strength);
    array.len()
}

#[test]
fn every_candidate_keeps_its_promise() {
    let pairs = iproduct!(2..=7, [2, 3, 4, 6, 9, 10, 15, 24, 37], [2]);
    let wide = [(3, 55, 2), (10, 13, 2), (10, 14, 2), (12, 5, 2), (14, 19, 2), (2, 27, 3)];
    let triples = iproduct!(2..=4, [3, 4, 5, 7, 13], [3]).chain([(5, 11, 3), (6, 6, 3)]);
    let higher = [(2, 5, 4), (3, 6, 5), (5, 6, 4), (4, 6, 4)];
    for (levels, factors, strength) in pairs.chain(wide).chain(triples).chain(higher) {
        for recipe in Planner::default().candidates(Shape { levels, factors, strength }) {
            assert_keeps_promise(&recipe.cut(factors));
        }
    }
}

#[test]
fn fields_give_their_full_width() {
    for order in [2, 3, 4, 5, 7, 8, 9, 11, 16, 25, 27] {
        assert_keeps_promise(&ArrayRecipe::bush(order, 2));
        for lost in (1..order - 1).take(3) {
            assert_keeps_promise(&ArrayRecipe::project(order, lost));
        }
    }
    for order in [4, 5, 8] {
        assert_keeps_promise(&ArrayRecipe::bush(order, 3));
    }
    for (order, affine) in iproduct!([2, 3, 4, 5], [false, true]) {
        assert_keeps_promise(&ArrayRecipe::feedback(order, affine));
    }
}

#[test]
fn closed_forms_reach_their_published_sizes() {
    let published = [
        ((2, 100, 2), 10),
        ((3, 4, 2), 9),
        ((3, 15, 2), 15),
        ((4, 24, 2), 28),
        ((7, 63, 2), 91),
        ((9, 100, 2), 160),
        ((10, 13, 2), 120),
        ((2, 11, 3), 12),
        ((2, 20, 3), 18),
        ((4, 6, 3), 64),
        ((4, 21, 3), 127),
        ((5, 21, 3), 245),
        ((6, 5, 4), 1296),
        ((2, 14, 5), 64),
        ((2, 15, 6), 128),
        ((2, 16, 7), 256),
    ];
    for ((levels, factors, strength), size) in published {
        assert_eq!(rows(levels, factors, strength, 0), size, "{levels}x{factors} at {strength}");
    }
}

#[test]
fn mixed_widths_are_covered() {
    for (widths, strength) in iproduct!([&[4, 1, 3, 2, 4, 3][..], &[1, 5, 5, 2], &[3, 2]], 2..=3) {
        let array = construct(widths, strength, usize::MAX, Budget::new(0), 0).unwrap();
        assert_covers(&array, widths, strength);
    }
}

#[test]
fn nothing_larger_than_asked_is_built() {
    let rows = |widths: &[usize], strength, max_rows| {
        construct(widths, strength, max_rows, Budget::new(0), 0).map(|array| array.len())
    };
    assert_eq!(rows(&[3; 13], 2, 15), Some(15));
    assert_eq!(rows(&[3; 13], 2, 14), None);
    assert_eq!(rows(&[60_000; 500], 6, 1 << 30), None);
    assert_eq!(rows(&[], 2, 100), None);
    assert_eq!(rows(&[1, 7], 2, 100), None);
}

#[test]
fn every_find_keeps_its_promise() {
    let pairs = [(3, 7, 2), (4, 30, 2), (6, 5, 2), (6, 40, 2), (9, 12, 2)];
    let higher = [(2, 14, 3), (3, 9, 3), (4, 8, 3), (6, 5, 3), (2, 7, 4), (3, 7, 4), (2, 7, 5)];
    for (seed, (levels, factors, strength)) in pairs.into_iter().chain(higher).enumerate() {
        let shape = Shape { levels, factors, strength };
        let mut planner = Planner::default();
        let random = &mut Random::new(seed as u64);
        search::improve(shape, usize::MAX, &mut planner, &mut Budget::new(1_500_000), random);
        let recipes = planner.candidates(shape);
        assert!(!recipes.is_empty(), "{shape:?}");
        recipes.into_iter().for_each(|recipe| assert_keeps_promise(&recipe.cut(factors)));
    }
}

#[test]
fn searches_reach_published_sizes() {
    let published = [((4, 6, 2), 19), ((6, 4, 2), 37), ((3, 6, 3), 33), ((3, 10, 4), 159)];
    for ((levels, factors, strength), size) in published {
        let found = rows(levels, factors, strength, 3_000_000);
        assert_eq!(found, size, "{levels}x{factors} at {strength}");
    }
}

#[test]
fn a_seed_decides_the_result() {
    let array = |seed| construct(&[3; 40], 2, usize::MAX, Budget::new(10_000_000), seed);
    assert_eq!(array(1), array(1));
    assert_ne!(array(1), array(2));
}

#[test]
fn an_endless_search_stops_when_told() {
    let looks = AtomicUsize::new(0);
    let should_stop = || looks.fetch_add(1, Ordering::Relaxed) >= 3;
    let budget = Budget::new(u64::MAX).stopped_by(&should_stop);
    assert_covers(&construct(&[6; 9], 2, usize::MAX, budget, 0).unwrap(), &[6; 9], 2);
}
