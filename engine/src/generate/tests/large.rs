//! What only large or hard jobs meet: threads, long lines, first rows by sums, the solver's limit.

use std::sync::{Arc, Mutex};

use super::*;
use crate::model::{Family, LevelId};
use crate::random::Random;
use crate::watch::Watch;

/// Mixed widths, with a few constraints and sometimes a stronger set.
fn shape(random: &mut Random) -> (Model, usize) {
    let strength = 2 + random.below(5);
    let (most_levels, more_factors) = [(13, 20), (7, 8), (5, 5), (3, 5), (2, 5)][strength - 2];
    let factors = strength + 2 + random.below(more_factors);
    let widths = (0..factors).map(|_| 2 + random.below(most_levels)).collect_vec();
    let mut model = Model::of_widths(&widths);
    for _ in 0..random.below(2) * 3 {
        let (one, other) = (random.below(factors), random.below(factors));
        model = model.excluding("", &[(one, 1), (other, random.below(widths[other]) as LevelId)]);
    }
    model
        .stronger
        .extend((random.below(4) == 0).then(|| Family::new(0..=strength + 1, strength + 1)));
    (model, strength)
}

#[test]
fn greedy_suites_are_complete_at_every_strength() {
    for seed in 0..40 {
        let (model, strength) = shape(&mut Random::new(seed));
        verified(&model, strength, &Request { seed, ..with_effort(Effort::Fast) });
    }
}

#[cfg(feature = "accelerated")]
#[test]
fn the_number_of_threads_changes_neither_rows_nor_counts() {
    use crate::cores::with_threads;
    use crate::coverage::{MeasureRequest, measure_partial};

    for seed in 100..160 {
        let random = &mut Random::new(seed);
        let (model, strength) = if seed < 115 { shape(random) } else { (Model::sample(random), 3) };
        let Ok(goal) = Goal::new(&model, Some(strength)) else { continue };
        let outcome = || {
            let rows = generate(&model, &goal, &with_effort(Effort::Fast)).ok()?.rows;
            let some = rows.iter().step_by(2).map(crate::model::all_fixed).collect_vec();
            let asked =
                MeasureRequest { max_listed: 50, wants_curve: true, ..MeasureRequest::default() };
            Some((rows, measure_partial(&model, &goal, &some, &asked).unwrap()))
        };
        let alone = outcome();
        for threads in [2, 5] {
            assert!(with_threads(threads, outcome) == alone, "seed {seed} on {threads} threads");
        }
    }
}

#[test]
fn sums_over_a_field_cover_narrower_factors_in_no_more_rows() {
    for (widths, strength) in [(&[9, 6, 5, 5, 5, 4][..], 3), (&[10, 9, 8, 8, 7, 6, 6, 5, 3], 3)] {
        let rows = verified(&Model::of_widths(widths), strength, &with_effort(Effort::Fast)).rows;
        assert_eq!(rows.len(), widths[..strength].iter().product::<usize>());
    }
}

#[test]
fn a_long_pass_tells_how_much_is_done() {
    let shares = Arc::new(Mutex::new(Vec::new()));
    let told = Arc::clone(&shares);
    let on_share_done = move |share| told.lock().unwrap().push(share);
    let watch = Watch { on_share_done: Some(Arc::new(on_share_done)), ..Watch::default() };
    let model = Model::of_widths(&[7, 6, 6, 6, 6, 6, 6, 6, 6, 6]);
    verified(&model, 3, &Request { watch, ..with_effort(Effort::Fast) });
    let shares = shares.lock().unwrap();
    assert!(shares.is_sorted() && shares.len() > 10 && shares.last() > Some(&0.8), "{shares:?}");
}

/// Each of the first factors is a pigeon, and needs a hole of its own while the last is at level 1.
fn pigeonhole(holes: usize, other_levels: usize) -> Model {
    let mut model = Model::of_widths(&[vec![holes; holes + 1], vec![2]].concat());
    for (pigeons, hole) in (0..=holes).combinations(2).cartesian_product(0..holes as LevelId) {
        model = model.excluding("", &[(pigeons[0], hole), (pigeons[1], hole), (holes + 1, 1)]);
    }
    if other_levels == 0 { model.excluding("", &[(holes + 1, 0)]) } else { model }
}

#[test]
fn constraints_that_are_too_hard_are_an_error_until_the_limit_is_raised() {
    let message = "the constraints are too hard: the solver could not tell within 20 conflicts \
                   whether some levels fit a valid row; simplify them, or raise `max_conflicts`";
    for (other_levels, strength) in [(0, 2), (1, 1), (1, 2), (1, 3)] {
        let mut model = Model { max_conflicts: Some(20), ..pigeonhole(5, other_levels) };
        let goal = Goal::new(&model, Some(strength)).unwrap();
        let request = with_effort(Effort::Fast);
        assert_eq!(generate(&model, &goal, &request).unwrap_err().to_string(), message);
        let measured = measure(&model, &goal, &[], 0).map_err(|error| error.to_string());
        // What the solver learns from many easy questions may settle the hard one.
        assert!(measured.as_ref().map_or_else(|error| error == message, |_| strength > 1));
        model.max_conflicts = None;
        let kind = generate(&model, &goal, &request).err().map(|error| error.kind());
        assert_eq!(kind, (other_levels == 0).then_some(ErrorKind::Constraint));
    }
}

#[test]
fn a_solver_that_gives_up_midway_never_leaves_an_incomplete_suite() {
    let mut outcomes = [0, 0];
    for seed in 0..120 {
        let random = &mut Random::new(seed);
        let exact = Model::of_clauses(24, 90, random);
        let model = Model { max_conflicts: Some(1 + seed % 6), ..exact.clone() };
        let goal = Goal::new(&model, Some(2 + usize::from(seed % 5 == 0))).unwrap();
        match generate(&model, &goal, &with_effort(Effort::Fast)) {
            Ok(Generated { rows, .. }) => {
                let measured = measure(&exact, &goal, &rows, 1).unwrap();
                assert_eq!((measured.missing, measured.invalid), (vec![], vec![]), "seed {seed}");
                outcomes[0] += 1;
            }
            Err(error) => outcomes[1] += usize::from(error.kind() == ErrorKind::Limit),
        }
    }
    assert!(outcomes.iter().all(|&count| count > 5), "{outcomes:?}");
}
