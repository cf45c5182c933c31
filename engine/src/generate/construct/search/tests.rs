//! Each method alone, so that one that never wins a race is checked too.

use super::method::Method;
use super::*;
use crate::generate::construct::tests::assert_covers;

/// The sizes that one turn of each method finds, all checked.
fn sizes(shape: Shape, methods: Vec<impl Method>, max_rows: usize, work: u64) -> Vec<usize> {
    let (mut planner, mut budget) = (Planner::default(), Budget::new(u64::MAX));
    let mut random = Random::new(0);
    let turn = |mut method: Box<dyn Method + '_>| {
        method.doubt(max_rows, &mut planner)?;
        let (_, array) = method.run(max_rows, &mut planner, &mut budget, &mut random, work).array?;
        assert!(array[0].len() >= shape.factors);
        assert_covers(&array, &vec![shape.levels; array[0].len()], shape.strength);
        Some(array.len())
    };
    methods.into_iter().map(|method| Box::new(method) as _).filter_map(turn).collect()
}

fn shape(levels: usize, factors: usize, strength: usize) -> Shape {
    Shape { levels, factors, strength }
}

#[test]
fn every_group_gives_complete_arrays() {
    for (shape, max_rows) in [(shape(6, 5, 2), 60), (shape(3, 7, 2), 20), (shape(4, 4, 3), 130)] {
        for multiplied in [false, true] {
            let methods = Symmetric::all(shape, multiplied, &mut Budget::new(u64::MAX));
            assert!(!sizes(shape, methods, max_rows, 5_000).is_empty(), "{shape:?}");
        }
    }
}

#[test]
fn the_projective_group_gives_chateauneuf_colbourn_and_krehers_array() {
    let shape = shape(4, 8, 3);
    let methods = Symmetric::all(shape, false, &mut Budget::new(u64::MAX));
    assert_eq!(sizes(shape, methods, 88, 20_000).into_iter().min(), Some(88));
}

#[test]
fn near_misses_are_completed() {
    for shape in [shape(3, 16, 3), shape(4, 22, 3), shape(3, 12, 4)] {
        let sizes = sizes(shape, HashFamily::all(shape), usize::MAX, 10_000);
        assert!(sizes.len() > 2, "{shape:?}");
    }
}

#[test]
fn twin_blocks_share_their_rows() {
    let shape = shape(5, 9, 4);
    let sizes = sizes(shape, HashFamily::all(shape), 1125, 20_000_000);
    assert_eq!(sizes.into_iter().max(), Some(2 * 625 - 125));
}

#[test]
fn cyclotomy_finds_its_first_prime() {
    for (shape, rows) in [
        (shape(2, 17, 3), 19),
        (shape(2, 11, 4), 24),
        (shape(2, 20, 4), 46),
        (shape(3, 20, 3), 93),
        (shape(4, 9, 3), 152),
    ] {
        assert_eq!(sizes(shape, Cyclotomy::all(shape), usize::MAX, 1 << 30), [rows]);
    }
}

#[test]
fn a_point_is_on_a_hyperplane_if_their_product_is_zero() {
    for (shape, affine) in
        [(shape(4, 0, 3), false), (shape(3, 0, 4), true), (shape(5, 0, 3), false)]
    {
        let projective::ProjectiveSpace { field, vectors, usable, points_on, .. } =
            projective::ProjectiveSpace::new(shape, affine);
        for (plane, points) in vectors.iter().zip(points_on) {
            let terms = |point: usize| {
                vectors[point].iter().zip(plane).map(|(&a, &b)| field.multiply(a, b))
            };
            let on = (0..usable).filter(|&point| terms(point).fold(0, |a, b| field.add(a, b)) == 0);
            assert!(on.eq(points.into_iter().map(usize::from)), "{plane:?}");
        }
    }
}
