//! The tutorial's report is what its test prints.

use super::*;

#[derive(Debug, Clone, Copy, Cover)]
enum Rounding {
    Down,
    Nearest,
    Up,
}

#[test]
fn the_tutorial_shows_the_real_report_and_summary() {
    let plan = pairwise((
        boundaries(0..1_000_000_u32).named("cents"),
        values([1, 5, 10, 100]).named("step"),
        each::<Rounding>().named("rounding"),
        each::<bool>().named("is_refund"),
    ));
    let summary = plan.try_run(|_| ()).unwrap().to_string();
    let failure = failure_of(plan.name("stays_within_a_step"), |(cents, _, rounding, _)| {
        assert!(cents > 0 || !matches!(rounding, Rounding::Up));
    });
    let report = failure.to_string();
    let lines =
        report.lines().filter(|line| !line.starts_with("error") && !line.starts_with("replay"));
    for line in lines.chain(summary.split(';').take(1)) {
        assert!(include_str!("../../docs/tutorial.md").contains(line), "{line}");
    }
}
