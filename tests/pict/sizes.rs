//! Sizes by strength, effort and seed, and following a search.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use covary::{Effort, covering, pairwise};

use crate::{model, verified};

#[test]
fn sizes_agree_with_the_formulas_and_with_the_suites() {
    let plan = pairwise((0..3, 0..3, 0..3, 0..3)).search_time(Duration::from_millis(10));
    let sizes = plan.sizes(5).unwrap();
    let default = sizes.suites().iter().filter(|size| size.effort == Effort::Default);
    let figures = default.map(|size| (size.strength, size.tuples, size.rows, size.lower_bound));
    assert_eq!(figures.collect::<Vec<_>>(), [(1, 12, 3, 3), (2, 54, 9, 9), (3, 108, 27, 27)]);
    assert_eq!(
        (sizes.suites().len(), sizes.exhaustive(), sizes.spread()),
        (9, Some(81), &[9; 5][..])
    );

    let report = sizes.to_string();
    assert!(report.contains("exhaustive: 81 valid rows\n"), "{report}");
    assert!(
        report.ends_with("over 5 seeds, at strength 2 and default effort:\n  9 |##### 5\n"),
        "{report}"
    );
    let plot = sizes.plot();
    assert!(plot.contains("covering: 100% in 9 rows") && plot.ends_with("</svg>\n"), "{plot}");
}

#[test]
fn random_rows_are_what_the_coupon_collector_needs() {
    // The median for 100 equally likely coupons is 497, and a trial's deviation is 126.
    let sizes = covering(0..100, 1).sizes(0).unwrap();
    let random = sizes.suites()[0].random_rows.unwrap();
    assert!((400..620).contains(&random), "{sizes}");
}

#[test]
fn random_rows_are_found_where_few_are_valid() {
    let parameters = (0..24).map(|index| format!("P{index}: 0, 1\n"));
    let constraints = (1..24).map(|index| format!("[P{index}] = [P0];\n"));
    let sizes =
        covering(model(&parameters.chain(constraints).collect::<String>()), 1).sizes(1).unwrap();
    assert_eq!(sizes.exhaustive(), Some(2));
    assert!(sizes.suites()[0].random_rows.is_some_and(|rows| rows <= 4), "{sizes}");
}

#[test]
fn a_stopped_search_gives_a_complete_suite() {
    let stop = Arc::new(AtomicBool::new(false));
    let plan =
        pairwise(vec![0..4; 12]).effort(Effort::Best).search_time(Duration::from_secs(3_600));
    let plan = plan.stop_when(Arc::clone(&stop)).on_progress(move |progress| {
        assert!(progress.rows >= progress.lower_bound);
        stop.store(true, Ordering::Relaxed);
    });
    assert!(verified(&plan).summary().ends_with("; the lower bound is 16"));
}
