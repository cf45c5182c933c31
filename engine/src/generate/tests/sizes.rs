//! How good the suites are, apart from being complete.

use super::*;
use crate::coverage::{MeasureRequest, measure_partial};
use crate::model::{Family, Group, all_fixed};

fn size(model: &Model, strength: usize) -> (usize, usize) {
    let generated = verified(model, strength, &Request::default());
    (generated.rows.len(), generated.lower_bound.rows)
}

#[test]
fn small_models_reach_their_bound_with_every_seed() {
    for (widths, least) in [(&[2, 2, 3][..], 6), (&[10, 5, 5, 4], 50)] {
        for seed in 0..100 {
            let generated =
                verified(&Model::of_widths(widths), 2, &Request { seed, ..Request::default() });
            assert_eq!(
                (generated.rows.len(), generated.lower_bound.rows),
                (least, least),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn search_and_constructions_beat_the_greedy_pass() {
    assert_eq!(size(&Model::of_widths(&[2; 100]), 2), (10, 10));
    assert_eq!(size(&Model::of_widths(&[7, 7, 7, 7, 7, 7, 7, 2, 2, 3]), 2), (49, 49));
    let model =
        Model::of_widths(&[4, 4, 4, 3, 3, 3, 3, 3, 2, 2, 2, 2]).excluding("", &[(0, 0), (5, 1)]);
    let greedy = verified(&model, 2, &with_effort(Effort::Fast)).rows.len();
    assert!(size(&model, 2).0 < greedy);
}

#[test]
fn mixed_strength_costs_only_its_tuples_and_a_group_keeps_to_few_combinations() {
    let mut model = Model::of_widths(&[3; 5]);
    model.stronger.push(Family::new(0..3, 3));
    assert_eq!(size(&model, 2), (27, 27));

    let mut model = Model::of_widths(&[3, 3, 3, 2, 4, 3]);
    model.groups.push(Group { factors: vec![0, 1, 2, 3], strength: Some(2) });
    let rows = verified(&model, 2, &Request::default()).rows;
    assert_eq!((rows.len(), rows.iter().unique_by(|row| &row[..4]).count()), (36, 9));
}

#[test]
fn each_negative_level_needs_rows_of_its_own() {
    let mut model = Model::of_widths(&[4, 4, 3]);
    model.factors.iter_mut().for_each(|factor| factor.levels[0].is_negative = true);
    assert_eq!(size(&model, 2), (9 + 3 * 3, 9 + 3 * 3));
}

#[test]
fn no_row_adds_more_than_the_one_before() {
    let mut model = Model::of_widths(&[5, 4, 3, 3, 3, 2, 2, 2]).excluding("", &[(0, 1), (3, 1)]);
    model.factors[1].levels[3].is_negative = true;
    for effort in [Effort::Fast, Effort::Default] {
        let rows = verified(&model, 3, &with_effort(effort)).rows;
        let (goal, rows) =
            (Goal::new(&model, Some(3)).unwrap(), rows.iter().map(all_fixed).collect_vec());
        let asked = MeasureRequest::curve();
        let curve = measure_partial(&model, &goal, &rows, &asked).unwrap().curve;
        let gains = [0].iter().chain(&curve).tuple_windows().map(|(before, after)| after - before);
        assert!(gains.chain([1]).is_sorted_by(|a, b| a >= b));
    }
}

#[test]
fn free_cells_follow_the_weights() {
    for (weights, expected) in [([1, 1, 1], 10..=14), ([6, 1, 1], 20..=24)] {
        let mut model = Model::of_widths(&[6, 6, 3]);
        for (level, weight) in model.factors[2].levels.iter_mut().zip(weights) {
            level.weight = weight;
        }
        for effort in [Effort::Fast, Effort::Default] {
            let rows = verified(&model, 2, &with_effort(effort)).rows;
            let first = rows.iter().filter(|row| row[2] == 0).count();
            assert!(expected.contains(&first), "{first} of {} with {weights:?}", rows.len());
        }
    }
}

#[test]
fn a_cut_suite_covers_more_than_the_first_rows_of_a_complete_one() {
    let model = Model::of_widths(&[4, 4, 4, 4, 4, 4, 3, 3, 3, 2]);
    let goal = Goal::new(&model, Some(3)).unwrap();
    let covered = |rows: &[Row]| measure(&model, &goal, rows, 0).unwrap().covered;
    let cut =
        generate(&model, &goal, &Request { max_rows: Some(20), ..Request::default() }).unwrap();
    assert_eq!(cut.rows.len(), 20);
    assert!(covered(&cut.rows) > covered(&verified(&model, 3, &Request::default()).rows[..20]));
}

#[test]
fn free_cells_do_not_move_in_step() {
    let model = Model::of_widths(&[10, 10, 2, 2, 2, 2, 2]);
    for effort in [Effort::Fast, Effort::Default] {
        let rows = verified(&model, 2, &with_effort(effort)).rows;
        let seen = rows.iter().unique_by(|row| &row[2..]).count();
        assert!(seen >= 26, "{seen} of the switches' 32 combinations");
    }
}

#[test]
fn a_search_that_watches_few_tuples_ends_with_all_of_them() {
    let model =
        Model::of_widths(&[&[4, 3, 3][..], &[2; 15]].concat()).excluding("", &[(0, 0), (9, 1)]);
    let (goal, request) = (Goal::new(&model, Some(3)).unwrap(), with_effort(Effort::Fast));
    let first = verified(&model, 3, &request).rows;
    let (families, solver) = (&goal.families[..], &mut Solver::new(&model).unwrap());
    let layout = layout::ColumnLayout::new(&model, families, solver);
    // Copies leave few tuples scarce, as in a model of many more factors.
    let rows = [&first[..], &first, &first, &first].concat();
    let (max_rows, deadline) = (None, None);
    let stage = Stage {
        model: &model,
        families,
        kept: &[],
        max_rows,
        request: &request,
        deadline,
        bounds_suite: false,
    };
    let is_settled = false.into();
    let run = stage_run::StageRun::new(stage, &layout, None, 1, &is_settled);
    let shrunk = run.shrink_watched(solver, rows, &mut crate::budget::Budget::new(20_000_000), 0);
    let measured = measure(&model, &goal, &shrunk, 1).unwrap();
    assert_eq!((measured.missing, measured.invalid), (vec![], vec![]));
    assert!(shrunk.len() < 2 * first.len(), "{} rows from 4 times {}", shrunk.len(), first.len());
}
