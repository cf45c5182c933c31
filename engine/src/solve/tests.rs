//! The solver against brute force.

use itertools::Itertools;

use super::*;
use crate::error::ErrorKind;
use crate::model::{Cell, Formula, LevelId, Model, NamedFormula, Row};
use crate::random::Random;

fn holds_cells(row: &Row, cells: &[Cell]) -> bool {
    cells.iter().all(|&(factor, level)| row[factor] == level)
}

/// Asks random questions, forbidding more as it goes.
fn check_against_brute_force(model: &Model, solver: &mut Solver, random: &mut Random) {
    let mut valid = model.valid_rows();
    let level =
        |factor: usize, random: &mut Random| random.below(model.factors[factor].width()) as LevelId;
    assert_eq!(solver.count_rows(u128::MAX), RowCount::Exact(valid.len() as u128));
    for round in 0..12 {
        let factors = (0..random.below(4)).map(|_| random.below(model.factors.len())).collect_vec();
        let cells = factors.into_iter().map(|factor| (factor, level(factor, random))).collect_vec();
        let near = (0..model.factors.len()).map(|factor| level(factor, random)).collect_vec();
        let differences = |row: &&Row| row.iter().zip(&near).map(|(a, b)| a != b).collect_vec();
        let nearest = valid.iter().filter(|row| holds_cells(row, &cells)).min_by_key(differences);
        assert_eq!(solver.is_feasible(&cells), nearest.is_some());
        assert_eq!(solver.complete(&cells, &near).as_ref(), nearest);
        if round % 4 == 3 {
            let levels = model.factors.iter().enumerate();
            let all = levels.flat_map(|(id, factor)| {
                (0..factor.width() as LevelId).map(move |level| (id, level))
            });
            let dead = all.filter(|&(factor, level)| valid.iter().all(|row| row[factor] != level));
            assert_eq!(solver.dead_levels(), dead.collect_vec());
            solver.forbid(&cells);
            valid.retain(|row| !holds_cells(row, &cells));
        }
    }
}

#[test]
fn answers_match_brute_force() {
    for seed in 0..300 {
        let random = &mut Random::new(seed);
        let model = Model::sample(random);
        if let Ok(mut solver) = Solver::new(&model) {
            check_against_brute_force(&model, &mut solver, random);
        }
    }
}

#[test]
fn factors_may_be_wider_than_a_word() {
    for seed in 0..12 {
        let random = &mut Random::new(seed);
        let mut model = Model::of_widths(&[3, [64, 65, 130][seed as usize % 3], 2, 3]);
        for _ in 0..3 {
            let formula = Formula::Any((0..2).map(|_| model.sample_formula(2, random)).collect());
            model.constraints.push(NamedFormula { name: String::new(), formula });
        }
        match Solver::new(&model) {
            Ok(mut solver) => check_against_brute_force(&model, &mut solver, random),
            Err(_) => assert!(model.valid_rows().is_empty()),
        }
    }
}

#[test]
fn a_formula_too_large_to_tabulate_gets_helpers() {
    for seed in 0..2 {
        let random = &mut Random::new(seed);
        let model = Model::tangled(random);
        let mut solver = Solver::new(&model).unwrap();
        assert!(solver.clauses.spans.len() > model.factors.len());
        check_against_brute_force(&model, &mut solver, random);
    }
}

#[test]
fn a_conflict_that_propagation_cannot_see_is_found() {
    // Five pigeons, and a fifth hole that the last factor can close.
    let mut model = Model::of_widths(&[5, 5, 5, 5, 5, 2]);
    for (pigeon, hole) in (0..5).cartesian_product(0..5) {
        for other in 0..pigeon {
            model = model.excluding("shared", &[(pigeon, hole), (other, hole)]);
        }
        model = model.excluding("closed", &[(pigeon, 4), (5, 1)]);
    }
    let mut solver = Solver::new(&model).unwrap();
    assert_eq!(solver.dead_levels(), [(5, 1)]);
    assert_eq!(solver.count_rows(0), RowCount::Exact(120));
}

#[test]
fn only_the_clashing_constraints_are_named() {
    let model = Model::of_widths(&[2, 2, 3])
        .excluding("a", &[(0, 0)])
        .excluding("bystander", &[(2, 1), (1, 0)])
        .excluding("b", &[(0, 1), (1, 0)])
        .excluding("c", &[(1, 1)]);
    let error = Solver::new(&model).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Constraint);
    assert_eq!(
        error.to_string(),
        "the constraints `a`, `b` and `c` together leave no valid row; loosen or remove one"
    );

    let mut model = Model::of_widths(&[2]).excluding("a", &[(0, 0)]);
    model.factors[0].levels[1].is_negative = true;
    assert_eq!(
        Solver::new(&model).unwrap_err().to_string(),
        "the constraint `a` leaves no valid row without a negative level; loosen or remove it"
    );
}

#[test]
fn huge_products_are_counted_without_walking_them() {
    let count = |model: &Model| Solver::new(model).unwrap().count_rows(1_000);
    let pairs = (0..30).fold(Model::of_widths(&[2; 60]), |model, pair| {
        model.excluding("", &[(2 * pair, 1), (2 * pair + 1, 1)])
    });
    assert_eq!(count(&pairs), RowCount::Exact(3_u128.pow(30)));
    let rising = (1..100).fold(Model::of_widths(&[2; 100]), |model, next| {
        model.excluding("", &[(next - 1, 1), (next, 0)])
    });
    assert_eq!(count(&rising), RowCount::Exact(101));
    assert_eq!(count(&Model::of_widths(&[2; 200])), RowCount::AtLeast(u128::MAX));
}
