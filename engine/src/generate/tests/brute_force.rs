//! The engine and the verifier against brute force.

use std::collections::HashSet;

use super::*;
use crate::model::FactorId;
use crate::random::Random;
use crate::solve::RowCount;

/// The required sets of factors, straight from the definitions.
fn required_sets(model: &Model, strength: usize) -> Vec<Vec<FactorId>> {
    let (results, inputs): (Vec<_>, Vec<_>) =
        (0..model.factors.len()).partition(|&f| model.factors[f].is_result);
    let mut sets = results.into_iter().map(|result| vec![result]).collect_vec();
    for family in &model.stronger {
        sets.extend(family.factors.iter().copied().combinations(family.strength));
    }
    if model.groups.is_empty() {
        let strength_of = |&factor: &FactorId| model.factors[factor].strength.unwrap_or(strength);
        sets.extend(
            inputs
                .into_iter()
                .powerset()
                .filter(|set| set.iter().all(|f| strength_of(f) >= set.len())),
        );
        return sets;
    }
    let alone =
        inputs.into_iter().filter(|f| model.groups.iter().all(|group| !group.factors.contains(f)));
    let groups = model.groups.iter().map(|group| {
        let size = group.strength.unwrap_or(strength.min(group.factors.len()));
        group.factors.iter().copied().combinations(size).collect_vec()
    });
    for units in alone.map(|factor| vec![vec![factor]]).chain(groups).combinations(strength) {
        sets.extend(units.into_iter().multi_cartesian_product().map(|parts| parts.concat()));
    }
    sets
}

/// Whether `rows` hold each tuple that the `valid` rows do, and in a clean row if they do.
fn is_complete(model: &Model, strength: usize, valid: &[Row], rows: &[Row]) -> bool {
    let is_clean = |row: &&Row| model.negative_cells(row).next().is_none();
    let (clean_valid, clean_rows) =
        (valid.iter().filter(is_clean).collect_vec(), rows.iter().filter(is_clean).collect_vec());
    let (valid, rows) = (valid.iter().collect_vec(), rows.iter().collect_vec());
    required_sets(model, strength).iter().all(|set| {
        let tuples = |rows: &[&Row]| -> HashSet<u64> {
            rows.iter()
                .map(|row| set.iter().fold(0, |tuple, &f| tuple * 256 + u64::from(row[f])))
                .collect()
        };
        tuples(&valid) == tuples(&rows) && tuples(&clean_valid) == tuples(&clean_rows)
    })
}

#[test]
fn suites_of_random_models_are_valid_and_complete() {
    let mut checked = 0;
    for seed in 0..400 {
        let random = &mut Random::new(seed);
        let model = Model::sample(random);
        let valid = model.valid_rows();
        if Solver::new(&model).is_err() {
            continue;
        }
        let strength = 1 + random.below(Goal::max_strength(&model).min(4));
        let goal = Goal::new(&model, Some(strength)).unwrap();
        let some_cells = |_| {
            let row = &valid[random.below(valid.len())];
            row.iter().map(|&level| (random.below(3) > 0).then_some(level)).collect()
        };
        let keep = (0..seed % 3 * (seed % 4)).map(some_cells).collect_vec();
        let effort = if seed % 5 < 2 { Effort::Fast } else { Effort::Default };
        let request = Request { seed, effort, keep, wants_bound: true, ..Request::default() };
        let Generated { rows, lower_bound } = generate(&model, &goal, &request).unwrap();

        assert!(rows.iter().all(|row| model.allows(row)), "seed {seed}");
        assert!(is_complete(&model, strength, &valid, &rows), "seed {seed}");
        assert!((1..=rows.len()).contains(&lower_bound.rows), "seed {seed}");
        for (kept, row) in request.keep.iter().zip(&rows) {
            assert!(
                fixed_cells(kept).iter().all(|&(factor, level)| row[factor] == level),
                "seed {seed}"
            );
        }
        let measured = measure(&model, &goal, &rows, 1).unwrap();
        assert_eq!(
            (measured.covered, &measured.missing),
            (measured.feasible, &vec![]),
            "seed {seed}"
        );

        // The verifier must notice exactly when a row is missed.
        let mut fewer = rows.clone();
        fewer.remove(random.below(rows.len()));
        let partly = measure(&model, &goal, &fewer, usize::MAX).unwrap();
        assert_eq!(partly.feasible, measured.feasible, "seed {seed}");
        assert_eq!(partly.missing.len() as u64, partly.feasible - partly.covered, "seed {seed}");
        let is_still_complete = is_complete(&model, strength, &valid, &fewer);
        if is_still_complete || model.factors.iter().all(|factor| factor.guard.is_none()) {
            assert_eq!(partly.missing.is_empty(), is_still_complete, "seed {seed}");
        }
        checked += 1;
    }
    assert!(checked > 250);
}

#[test]
fn exhaustive_rows_and_their_count_match_brute_force() {
    for seed in 0..300 {
        let model = Model::sample(&mut Random::new(seed));
        let valid = model.valid_rows();
        let has_clean_row = valid.iter().any(|row| model.negative_cells(row).next().is_none());
        match Exhaustive::new(&model) {
            Ok(rows) => {
                assert!(has_clean_row, "seed {seed}");
                assert_eq!(rows.collect_vec(), valid, "seed {seed}");
                assert_eq!(
                    count_rows(&model, 0),
                    Ok(RowCount::Exact(valid.len() as u128)),
                    "seed {seed}"
                );
            }
            Err(error) => {
                assert!(!has_clean_row && error.kind() == ErrorKind::Constraint, "seed {seed}")
            }
        }
    }
}

#[test]
fn a_count_within_the_cap_is_checked_against_a_wrong_solver() {
    let model = Model::of_widths(&[2, 3, 2]).excluding("", &[(0, 0), (1, 1)]);
    assert_eq!(count_rows(&model, 10), Ok(RowCount::Exact(10)));
    let mut wrong = Solver::new(&model).unwrap();
    wrong.forbid(&[(0, 1), (1, 2), (2, 1)]);
    let error = exhaustive::count_rows_by(wrong, &model, 10).unwrap_err().to_string();
    assert!(error.contains("no valid row holds (f0 = 1, f1 = 2, f2 = 1), but one does"), "{error}");
}

#[test]
fn the_search_keeps_rows_valid_under_helper_variables() {
    let model = Model::tangled(&mut Random::new(0));
    let rows = verified(&model, 2, &Request::default()).rows;
    assert!(is_complete(&model, 2, &model.valid_rows(), &rows));
}

#[test]
fn wide_and_many_columns_are_covered() {
    let fast = &with_effort(Effort::Fast);
    verified(&Model::of_widths(&[2, 70, 3, 66, 2]).excluding("", &[(1, 69), (3, 1)]), 2, fast);
    verified(
        &Model::of_widths(&[130, 2, 2, 3, 2]).excluding("", &[(0, 64), (1, 1), (3, 0)]),
        3,
        fast,
    );
    verified(&Model::of_widths(&[[3; 10], [2; 10], [2; 10], [2; 10]].concat()), 3, fast);
    verified(&Model::of_widths(&[3, 2, 2, 2, 2, 2, 2, 2]), 6, fast);
}

#[test]
fn pairs_under_many_clauses_are_covered_despite_dead_ends() {
    let mut checked = 0;
    for seed in 0..60 {
        let random = &mut Random::new(seed);
        let (factors, clauses) = if seed % 2 == 0 { (10, 22) } else { (40, 110) };
        let model = Model::of_clauses(factors, clauses, random);
        let Ok(mut solver) = Solver::new(&model) else { continue };
        let row = solver.complete(&[], &model.random_levels(random)).unwrap();
        let kept = row.iter().enumerate().map(|(id, &level)| (id % 3 == 0).then_some(level));
        let keep = vec![kept.collect_vec(); seed as usize % 3];
        for effort in [Effort::Fast, Effort::Default] {
            let request = Request { seed, keep: keep.clone(), ..with_effort(effort) };
            let rows = verified(&model, 2, &request).rows;
            let is_kept = |other: &Row| (0..factors).step_by(3).all(|id| other[id] == row[id]);
            assert!(rows[..keep.len()].iter().all(is_kept), "seed {seed}");
            assert!(
                factors > 10 || is_complete(&model, 2, &model.valid_rows(), &rows),
                "seed {seed}"
            );
        }
        checked += 1;
    }
    assert!(checked > 30, "{checked}");
}
