//! Counts worked out by hand, and the referee against brute force and against a wrong solver. The
//! engine's tests hold the counts against brute force.

use itertools::Itertools;

use super::referee::{Among, Referee};
use super::survey::measure_by;
use super::*;
use crate::error::Error;
use crate::model::{
    Cell, Family, Goal, Guard, LevelId, Model, NamedFormula, PartialRow, Row, all_fixed,
};
use crate::random::Random;
use crate::solve::Solver;

fn pairs(model: &Model, rows: &[Row]) -> Measured {
    let rows = rows.iter().map(all_fixed).collect_vec();
    let asked = MeasureRequest { max_listed: 2, ..MeasureRequest::curve() };
    measure_partial(model, &Goal::new(model, None).unwrap(), &rows, &asked).unwrap()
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
    let goal = Goal::new(&model, None).unwrap();
    let measured = measure_partial(&model, &goal, &rows, &MeasureRequest::default()).unwrap();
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

fn holds(row: &Row, cells: &[Cell]) -> bool {
    cells.iter().all(|&(factor, level)| row[factor] == level)
}

/// Some models have factors wide enough for each way to encode a set of levels.
fn sample(random: &mut Random) -> Model {
    if random.below(4) > 0 {
        return Model::sample(random);
    }
    let mut model = Model::of_widths(&[16, 7, 3]);
    for _ in 0..2 {
        let formula = model.sample_formula(2, random);
        model.constraints.push(NamedFormula { name: String::new(), formula });
    }
    model
}

/// A cell for each of `count` different factors.
fn some_cells(model: &Model, count: usize, random: &mut Random) -> Vec<Cell> {
    let mut factors = (0..model.factors.len()).collect_vec();
    random.shuffle(&mut factors);
    let cell = |factor: usize| (factor, random.below(model.factors[factor].width()) as LevelId);
    factors.into_iter().take(count).map(cell).collect()
}

/// Measures pairs with a solver that wrongly rules out the `denied` cells.
fn fooled(model: &Model, denied: &[Cell], rows: &[PartialRow]) -> Result<Measured, Error> {
    let mut solver = Solver::new(model)?;
    solver.forbid(denied);
    measure_by(solver, model, &Goal::new(model, None)?, rows, &MeasureRequest::default())
}

#[test]
fn the_referee_agrees_with_brute_force() {
    let mut verdicts = [0, 0];
    for seed in 0..300 {
        let random = &mut Random::new(seed);
        let model = sample(random);
        let (valid, mut referee) = (model.valid_rows(), Referee::new(&model));
        // Some referees are asked enough to renew their encoding.
        for _ in 0..if seed % 100 == 0 { 1_000 } else { 20 } {
            let prefix = some_cells(&model, random.below(4), random);
            let endings = some_cells(&model, 1 + random.below(2), random);
            let among = [Among::ValidRows, Among::CleanRows][random.below(2)];
            let exists = |prefix: &[Cell]| {
                valid.iter().any(|row| {
                    holds(row, prefix)
                        && endings.iter().any(|&cell| holds(row, &[cell]))
                        && (among == Among::ValidRows || model.negative_cells(row).count() == 0)
                })
            };
            let is_confirmed = referee.confirm(among, &prefix, &endings).is_ok();
            assert_eq!(is_confirmed, !exists(&prefix), "seed {seed}");
            assert!(!is_confirmed || !exists(&referee.reason(&prefix)), "seed {seed}");
            verdicts[usize::from(is_confirmed)] += 1;
        }
    }
    assert!(verdicts.iter().all(|&count| count > 1_000), "{verdicts:?}");
}

#[test]
fn a_wrong_infeasible_is_an_error_that_names_the_tuple() {
    let rows = [vec![0, 0], vec![0, 1], vec![1, 0]].each_ref().map(all_fixed);
    assert_eq!(
        fooled(&Model::of_widths(&[2, 2]), &[(0, 1), (1, 1)], &rows).unwrap_err().to_string(),
        "covary's solver says that no valid row holds (f0 = 1, f1 = 1), but one does, so the rows \
         cannot be trusted; this is a bug in covary, please report it"
    );
}

#[test]
fn a_tuple_is_not_wrongly_left_to_a_negative_row() {
    let mut model = Model::of_widths(&[2, 2, 2]);
    model.factors[2].levels[1].is_negative = true;
    let denied = [(0, 1), (1, 1), (2, 0)];
    let rows =
        model.valid_rows().iter().filter(|row| !holds(row, &denied)).map(all_fixed).collect_vec();
    let error = fooled(&model, &denied, &rows).unwrap_err().to_string();
    assert!(error.contains("no row without a negative level holds (f0 = 1, f1 = 1)"), "{error}");
}

#[test]
fn a_partial_row_is_not_wrongly_called_invalid() {
    let row = vec![Some(1), Some(1), Some(1), None];
    let error = fooled(&Model::of_widths(&[2; 4]), &[(0, 1), (1, 1), (2, 1)], &[row]).unwrap_err();
    assert!(error.to_string().contains("(f0 = 1, f1 = 1, f2 = 1)"), "{error}");
}

#[test]
fn a_wrong_solver_never_passes_rows_that_miss_a_tuple() {
    let mut caught = 0;
    for seed in 0..600 {
        let random = &mut Random::new(seed);
        let model = sample(random);
        let denied = some_cells(&model, 1 + random.below(3), random);
        // All that an engine with the same solver could give.
        let rows = model.valid_rows().into_iter().filter(|row| !holds(row, &denied)).collect_vec();
        let Ok(truth) = measure(&model, &Goal::new(&model, None).unwrap(), &rows, 0) else {
            assert!(Solver::new(&model).is_err(), "seed {seed}");
            continue;
        };
        match fooled(&model, &denied, &rows.iter().map(all_fixed).collect_vec()) {
            Ok(measured) => assert_eq!(measured, truth, "seed {seed}"),
            Err(_) => caught += 1,
        }
    }
    assert!(caught > 100, "{caught}");
}

#[test]
fn an_exhaustive_list_passes_only_with_every_valid_row() {
    let mut checked = 0;
    for seed in 0..300 {
        let random = &mut Random::new(seed);
        let model = sample(random);
        let valid = model.valid_rows();
        if valid.is_empty() {
            continue;
        }
        assert_eq!(check_exhaustive(&model, valid.clone()), Ok(valid.len()), "seed {seed}");
        for index in [0, random.below(valid.len()), valid.len() - 1] {
            let (mut fewer, mut more) = (valid.clone(), valid.clone());
            more.insert(index, fewer.remove(index));
            assert!(check_exhaustive(&model, fewer).is_err(), "seed {seed}");
            let error = check_exhaustive(&model, more).unwrap_err().to_string();
            assert!(error.contains("twice or out of order"), "seed {seed}");
        }
        checked += 1;
    }
    assert!(checked > 200);
}

#[test]
fn counts_match_a_list_of_all_tuples_across_chunks_and_wide_factors() {
    let shapes: [(&[usize], usize); 6] = [
        (&[3, 64, 64, 63, 64, 2, 7], 2),
        (&[2, 300, 3, 65, 2], 2),
        (&[70, 2, 3, 66], 3),
        (&[256, 2, 257], 1),
        (&[2, 3, 2, 4, 2, 3, 2], 5),
        (&[2; 140], 2),
    ];
    for (seed, (widths, strength)) in (0..).zip(shapes) {
        let (model, random) = (Model::of_widths(widths), &mut Random::new(seed));
        let cell = |random: &mut Random, width| {
            (random.below(9) > 0).then(|| random.below(width) as LevelId)
        };
        let count = if widths.len() > 100 { 12 } else { 400 };
        let rows: Vec<PartialRow> =
            (0..count).map(|_| widths.iter().map(|&width| cell(random, width)).collect()).collect();
        let (mut added, mut missing) = (vec![0; rows.len()], Vec::new());
        for set in (0..widths.len()).combinations(strength) {
            let mut seen = std::collections::HashSet::new();
            for (row, added) in rows.iter().zip(&mut added) {
                let tuple: Option<Vec<Cell>> = set.iter().map(|&f| Some((f, row[f]?))).collect();
                *added += u64::from(tuple.is_some_and(|tuple| seen.insert(tuple)));
            }
            let cells = set.iter().map(|&f| (0..widths[f] as LevelId).map(move |level| (f, level)));
            missing.extend(cells.multi_cartesian_product().filter(|tuple| !seen.contains(tuple)));
        }
        missing.sort_unstable();
        let curve = (1..=rows.len()).map(|rows| added[..rows].iter().sum::<u64>()).collect_vec();
        let goal = Goal::new(&model, Some(strength)).unwrap();
        for wants_curve in [false, true] {
            let asked =
                MeasureRequest { max_listed: usize::MAX, wants_curve, ..MeasureRequest::default() };
            let measured = measure_partial(&model, &goal, &rows, &asked).unwrap();
            assert_eq!(Some(&measured.covered), curve.last(), "{widths:?}");
            assert_eq!(measured.feasible, measured.covered + missing.len() as u64, "{widths:?}");
            assert!(measured.missing == missing, "{widths:?}");
            assert!(!wants_curve || measured.curve == curve, "{widths:?}");
        }
    }
}
