//! Seeds, kept rows, limits and errors.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::*;
use crate::model::all_fixed;
use crate::watch::{Progress, Watch};

fn constrained() -> Model {
    Model::of_widths(&[4, 4, 4, 3, 3, 3, 3, 3, 2, 2]).excluding("rule", &[(0, 0), (5, 1)])
}

fn refusal(model: &Model, strength: usize, request: &Request) -> String {
    let result = Goal::new(model, Some(strength)).and_then(|goal| generate(model, &goal, request));
    result.unwrap_err().to_string()
}

/// These rows are promised on every platform and in every profile. They may change in a release.
#[test]
fn a_seed_fixes_the_rows() {
    let digest = |seed| {
        let rows = verified(&constrained(), 2, &Request { seed, ..Request::default() }).rows;
        rows.concat()
            .into_iter()
            .fold(0_u32, |sum, level| sum.wrapping_mul(31).wrapping_add(level.into()))
    };
    assert_eq!([digest(0), digest(1)], [3_558_719_897, 1_625_447_290]);
}

#[test]
fn the_best_effort_without_a_time_is_repeatable() {
    let model = Model::of_widths(&[3, 3, 3, 2, 2, 2, 2, 2, 2]);
    let best = verified(&model, 2, &with_effort(Effort::Best));
    assert_eq!(best, verified(&model, 2, &with_effort(Effort::Best)));
    assert_eq!(best.rows.len(), 9);
}

#[test]
fn a_stopped_search_gives_its_smallest_complete_suite() {
    let (stop, sizes) = (Arc::new(AtomicBool::new(false)), Arc::new(Mutex::new(Vec::new())));
    let (flag, seen) = (stop.clone(), sizes.clone());
    let on_progress = move |progress: Progress| {
        let mut seen = seen.lock().unwrap();
        seen.push(progress.rows);
        flag.store(seen.len() > 1, Ordering::Relaxed);
    };
    let watch =
        Watch { on_progress: Some(Arc::new(on_progress)), stop: Some(stop), on_share_done: None };
    let request =
        Request { time: Some(Duration::from_secs(60)), watch, ..with_effort(Effort::Best) };
    let rows = verified(&constrained(), 2, &request).rows;
    let sizes = sizes.lock().unwrap();
    assert!(rows.len() < sizes[0] && sizes.iter().all(|&size| rows.len() <= size));
}

#[test]
fn a_suite_stays_as_it_is_when_a_level_is_added() {
    let old = verified(&Model::of_widths(&[4, 3, 2]), 2, &Request::default()).rows;
    let request = Request { keep: old.iter().map(all_fixed).collect(), ..Request::default() };
    let new = verified(&Model::of_widths(&[5, 3, 2]), 2, &request);
    assert_eq!((&new.rows[..12], new.rows.len(), new.lower_bound.rows), (&old[..], 15, 15));
}

#[test]
fn a_model_without_factors_has_one_empty_row() {
    let model = Model::default();
    assert_eq!(verified(&model, 1, &Request::default()).rows, [Row::new()]);
    assert_eq!(Exhaustive::new(&model).unwrap().collect_vec(), [Row::new()]);
}

#[test]
fn a_bad_request_says_what_to_change() {
    let (model, plain) = (constrained(), &Request::default());
    assert_eq!(
        refusal(&model, 0, plain),
        "strength 0 covers nothing of the model; use 1 for every level or 2 for every pair"
    );
    assert_eq!(
        refusal(&model, 11, plain),
        "strength 11 is too high: the model has 10 factors; use 10 or less"
    );
    assert_eq!(
        refusal(&Model::of_widths(&[2, 0]), 1, plain),
        "`f1` has no levels; give it at least one"
    );
    assert!(
        refusal(&Model::of_widths(&[65_536]), 1, plain)
            .contains("65,536 levels, and the limit is 65,535")
    );
    assert!(
        refusal(&Model::of_widths(&[9; 90]), 45, plain).contains("more tuples than can be counted")
    );
    assert_eq!(
        refusal(&model, 2, &Request { max_tuples: Some(100), ..Request::default() }),
        "strength 2 gives 430 tuples to cover, and the limit is 100; \
         lower the strength, or raise `max_tuples`"
    );

    let keep = vec![vec![Some(1)], vec![Some(0), None, None, None, None, Some(1)]];
    let request = Request { keep, ..Request::default() };
    assert_eq!(
        refusal(&model, 2, &request),
        "kept row 2 (f0 = 0, f5 = 1) breaks the constraint `rule`; change or remove it"
    );
    assert_eq!(
        refusal(&model, 2, &Request { max_rows: Some(1), ..request }),
        "`max_rows` = 1 has no room for the 2 rows to keep; raise it"
    );
}

#[test]
fn limits_follow_memory_and_time_and_not_the_tuples() {
    let plain = &Request::default();
    assert_eq!(
        refusal(&Model::of_widths(&[2; 26]), 26, plain),
        "strength 26 gives 67,108,864 tuples to cover, in about 67,108,864 rows and 16 GB, and the \
         limit is 3 GB; lower the strength, or set `max_tuples` to try anyway"
    );
    assert!(refusal(&Model::of_widths(&[14_000; 2]), 2, plain).contains("196,000,000 rows"));
    assert!(refusal(&Model::of_widths(&[2; 200]), 6, plain).contains("and the limit is"));
    assert!(refusal(&Model::of_widths(&[10; 100]), 4, plain).contains("limit is 10 minutes"));
    let is_accepted = |model: &Model, strength| {
        check_limits(model, &Goal::new(model, Some(strength)).unwrap(), None).is_ok()
    };
    assert!(is_accepted(&Model::of_widths(&[2; 200]), 4), "a billion tuples in few rows");
    let booleans = Model::of_widths(&[2; 26]);
    assert_eq!(check_measurable(&booleans, &Goal::new(&booleans, Some(26)).unwrap(), None), Ok(()));
    let chain = |model: Model, id| model.excluding("", &[(id, 0), (id + 1, 1)]);
    assert!(is_accepted(&(0..25).fold(Model::of_widths(&[2; 26]), chain), 26), "27 valid rows");
}
