//! The tutorial's report is what its test prints.

use proptest::sample::select;

use super::*;

#[derive(Debug, Clone, Copy)]
enum Rounding {
    Down,
    Nearest,
    Up,
}

#[test]
fn the_tutorial_shows_the_real_report_and_summary() {
    let plan = pairwise((
        sample(0..1_000_000_u32).named("cents"),
        sample(select(vec![1, 5, 10, 100])).named("step"),
        sample(select(vec![Rounding::Down, Rounding::Nearest, Rounding::Up])).named("rounding"),
        sample(any::<bool>()).named("is_refund"),
    ));
    let summary = plan.try_run(|_| ()).unwrap().to_string();
    let failure = failure_of(plan.name("stays_within_a_step"), |(cents, _, rounding, _)| {
        assert!(cents > 0 || !matches!(rounding, Rounding::Up));
    });
    let report = failure.to_string();
    let lines =
        report.lines().filter(|line| !line.starts_with("error") && !line.starts_with("replay"));
    for line in lines.chain(summary.lines()) {
        assert!(include_str!("../../docs/tutorial.md").contains(line), "{report}\n{summary}");
    }
}
