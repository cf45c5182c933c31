//! Lower bounds against the true minimum, and efforts against each other.

use std::time::Duration;

use super::*;
use crate::coverage::{Exhibit, check_bound};
use crate::model::{Cell, Family};
use crate::random::Random;

/// For each tuple that the verifier requires, the valid rows that would count for it, as bits.
fn wants(model: &Model, goal: &Goal, valid: &[Row]) -> Vec<u128> {
    let holders = |tuple: &[Cell], is_clean_only: bool| {
        let holds = |row: &Row| {
            tuple.iter().all(|&(factor, level)| row[factor] == level)
                && !(is_clean_only && model.negative_cells(row).next().is_some())
        };
        valid.iter().positions(holds).fold(0_u128, |rows, row| rows | 1 << row)
    };
    let tuples = measure(model, goal, &[], usize::MAX).unwrap().missing;
    let want = |tuple: &Vec<Cell>| match holders(tuple, true) {
        0 => holders(tuple, false),
        clean => clean,
    };
    tuples.iter().map(want).sorted_by_key(|rows| rows.count_ones()).dedup().collect()
}

/// Whether `size` rows that are not `banned` can meet all the `wants`.
fn can_meet(wants: &[u128], size: usize, mut banned: u128) -> bool {
    let Some(&first) = wants.first() else { return true };
    let apart = wants.iter().fold((0, 0), |(used, count), &want| match want & !banned & used {
        0 => (used | want, count + 1),
        _ => (used, count),
    });
    apart.1 <= size
        && (0..128).map(|row| 1 << row).filter(|row| first & row != 0).any(|row| {
            let rest = wants.iter().copied().filter(|want| want & row == 0).collect_vec();
            let is_met = banned & row == 0 && can_meet(&rest, size - 1, banned);
            banned |= row;
            is_met
        })
}

#[test]
fn no_suite_is_smaller_than_the_bound_and_small_plain_models_are_settled() {
    let (mut checked, mut by_solver) = (0, 0);
    for seed in 0..300 {
        let random = &mut Random::new(seed);
        let is_plain = seed % 3 == 0;
        let model = if is_plain { Model::of_clauses(6, 5, random) } else { Model::sample(random) };
        let valid = model.valid_rows();
        if valid.len() > 40 || Solver::new(&model).is_err() {
            continue;
        }
        let strength =
            if is_plain { 2 } else { 1 + random.below(Goal::max_strength(&model).min(3)) };
        let keep = valid.iter().take(seed as usize % 3).map(crate::model::all_fixed).collect();
        let request = Request { seed, keep, ..with_effort(Effort::Best) };
        let Generated { rows, lower_bound } = verified(&model, strength, &request);
        let wants = wants(&model, &Goal::new(&model, Some(strength)).unwrap(), &valid);
        assert!(lower_bound.rows == 1 || !can_meet(&wants, lower_bound.rows - 1, 0), "seed {seed}");
        assert!(!is_plain || rows.len() == lower_bound.rows, "seed {seed}");
        checked += 1;
        by_solver += usize::from(lower_bound.source() == Some("by the SAT solver"));
    }
    assert!(checked > 150 && by_solver > 5, "{checked} checked, {by_solver} by the solver");
}

#[test]
fn twins_and_factors_that_need_no_coverage_leave_the_bound_true() {
    for seed in 0..100 {
        let random = &mut Random::new(seed);
        let mut model = Model::of_clauses(6, 1 + random.below(6), random);
        model.factors[..1 + random.below(2)].iter_mut().for_each(|f| f.needs_coverage = false);
        if Solver::new(&model).is_ok() {
            let Generated { rows, lower_bound } = verified(&model, 2, &with_effort(Effort::Best));
            let valid = model.valid_rows().into_iter().unique_by(|row| model.covered_inputs(row));
            let wants = wants(&model, &Goal::new(&model, Some(2)).unwrap(), &valid.collect_vec());
            assert_eq!(rows.len(), lower_bound.rows, "seed {seed}");
            assert!(!can_meet(&wants, rows.len() - 1, 0), "seed {seed}");
        }
    }
}

#[test]
fn switches_that_exclude_each_other_count_as_one_wide_factor() {
    let mut model = Model::of_widths(&[2; 12]);
    for [one, other] in (0..7).array_combinations().chain((7..12).array_combinations()) {
        model = model.excluding("", &[(one, 1), (other, 1)]);
    }
    let Generated { rows, lower_bound } = verified(&model, 2, &Request::default());
    assert_eq!((rows.len(), lower_bound), (35, LowerBound::certified(35)));
}

#[test]
fn kept_rows_do_not_raise_the_bound() {
    let request = Request { keep: vec![vec![Some(0), Some(0)]; 3], ..Request::default() };
    let Generated { rows, lower_bound } = verified(&Model::of_widths(&[2, 2]), 2, &request);
    assert_eq!((rows.len(), lower_bound.rows), (6, 4));
}

#[test]
fn the_verifier_refuses_a_false_certificate() {
    let model = Model::of_widths(&[2, 2, 2, 2]).excluding("", &[(0, 1), (2, 1)]);
    let rows = [vec![1, 1, 0, 0], vec![0, 0, 1, 1], vec![1, 0, 0, 1], vec![1, 0, 1, 0]];
    let check = |exhibits: &[(&[usize], usize)]| {
        let exhibit =
            |&(set, row): &(&[usize], usize)| Exhibit { factors: set.into(), rows: vec![row] };
        let exhibits = exhibits.iter().map(exhibit).collect_vec();
        check_bound(&model, &[Family::new(0..4, 2)], &rows, &exhibits).map_err(|e| e.to_string())
    };
    assert_eq!(check(&[(&[0, 1], 0), (&[2, 3], 1), (&[0, 1], 2), (&[0, 1], 2)]), Ok(3));
    let refusal = |exhibits| check(exhibits).unwrap_err();
    assert!(
        refusal(&[(&[0, 1], 0), (&[2, 3], 2)]).contains("a row for (f2 = 0) that it can share")
    );
    assert!(
        refusal(&[(&[0, 1], 0), (&[0, 3], 2)]).contains("(f0 = 1, f1 = 1, f3 = 1), but one does")
    );
    assert!(refusal(&[(&[0, 1, 2], 0)]).contains("a tuple that it need not hold"));
    assert!(refusal(&[(&[0, 2], 3)]).contains("a tuple that it need not hold"));
}

#[test]
fn more_effort_never_gives_more_rows_however_short_the_time() {
    let samples = (0..120).map(|seed| Model::sample(&mut Random::new(seed)));
    for model in samples.chain([Model::of_widths(&[6; 30])]) {
        if Solver::new(&model).is_err() {
            continue;
        }
        let size = |effort, time| {
            let strength = Goal::max_strength(&model).min(2);
            verified(&model, strength, &Request { time, ..with_effort(effort) }).rows.len()
        };
        let (fast, default) = (size(Effort::Fast, None), size(Effort::Default, None));
        assert!(
            default <= fast && size(Effort::Default, Some(Duration::ZERO)) <= fast,
            "{model:?}"
        );
        assert!(size(Effort::Best, Some(Duration::ZERO)) <= default, "{model:?}");
    }
}
