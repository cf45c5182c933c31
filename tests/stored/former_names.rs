//! The deprecated names do what their successors do.
#![expect(deprecated)]

use std::time::Duration;

use covary::prelude::*;
use covary::suite::Table;

fn rigs() -> Table {
    Table::new(["threads", "tls"], [["8", "true"]])
}

#[test]
fn keep_is_keep_rows() {
    let plan = pairwise((values([1, 8]).named("threads"), each::<bool>().named("tls")));
    assert_eq!(plan.keep(rigs()).rows().next(), Some((8, true)));
}

#[test]
fn time_is_search_time() {
    let (plan, time) = (pairwise(vec![0..4; 9]).effort(Effort::Best), Duration::ZERO);
    assert!(plan.clone().time(time).rows().eq(plan.search_time(time).rows()));
}

#[covary::test(keep = rigs(), time = Duration::ZERO, strength = 1, max_rows = 2)]
fn a_test_takes_both_as_options(#[cover(values([1, 8]))] threads: u8, tls: bool) {
    assert_eq!(threads == 8, tls);
}
