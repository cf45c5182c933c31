//! Counts worked out by hand. The engine's tests hold the verifier against brute force.

use super::*;
use crate::model::Guard;

fn pairs(model: &Model, rows: &[Row]) -> Measured {
    measure(model, &Goal::new(model, None).unwrap(), rows, 2).unwrap()
}

#[test]
fn an_invalid_row_covers_nothing_and_implied_exclusions_are_not_required() {
    // Together these rule out f0 = 1 with f2 = 1.
    let model = Model::of_widths(&[2, 2, 2])
        .excluding("a", &[(0, 1), (1, 0)])
        .excluding("b", &[(1, 1), (2, 1)]);
    let expected = Measured {
        feasible: 9,
        covered: 5,
        missing: vec![vec![(0, 0), (2, 1)], vec![(0, 1), (1, 1)]],
        invalid: vec![1],
        curve: vec![3, 3, 5],
    };
    assert_eq!(pairs(&model, &[vec![0, 0, 0], vec![1, 1, 1], vec![0, 1, 0]]), expected);
}

#[test]
fn a_variant_without_a_payload_counts_alone() {
    let mut model = Model::of_widths(&[2, 3]);
    model.factors[1].guard = Some(Guard { factor: 0, levels: [1].into_iter().collect() });
    let measured = pairs(&model, &[vec![1, 0], vec![1, 1], vec![1, 2]]);
    assert_eq!((measured.covered, measured.feasible, measured.missing), (3, 4, vec![vec![(0, 0)]]));
}

#[test]
fn a_tuple_beside_a_negative_level_does_not_count() {
    let mut model = Model::of_widths(&[1, 1, 2]);
    model.factors[2].levels[1].is_negative = true;
    let measured = pairs(&model, &[vec![0, 0, 1], vec![0, 0, 0]]);
    assert_eq!((measured.curve, measured.feasible), (vec![2, 5], 5));
}

#[test]
fn a_tuple_inside_a_longer_one_is_counted_once() {
    let mut model = Model::of_widths(&[2; 4]);
    model.stronger.push(Family::new(0..3, 3));
    assert_eq!(pairs(&model, &[]).feasible, 8 + 3 * 4);
}

#[test]
fn an_open_cell_covers_nothing() {
    let model = Model::of_widths(&[2; 3]);
    let rows = [vec![Some(0), None, Some(1)]];
    let measured = measure_partial(&model, &Goal::new(&model, None).unwrap(), &rows, 0).unwrap();
    assert_eq!((measured.covered, measured.feasible), (1, 12));
}

#[test]
fn a_tuple_that_two_families_require_is_counted_once() {
    let mut model = Model::of_widths(&[2; 4]);
    model.stronger.extend([Family::new([0, 1, 2], 3), Family::new([0, 1, 3], 3)]);
    assert_eq!(pairs(&model, &[]).feasible, 8 + 8 + 4);
}

#[test]
fn a_variant_that_no_valid_row_chooses_is_not_required() {
    let mut model = Model::of_widths(&[2, 3]).excluding("", &[(0, 0)]);
    model.factors[1].guard = Some(Guard { factor: 0, levels: [1].into_iter().collect() });
    assert_eq!(pairs(&model, &[]).feasible, 3);
}
