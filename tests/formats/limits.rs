//! Large and deep input works, or is refused by the name of a limit.

use covary::formats::Builder;
use covary::suite::Table;
use covary::{Effort, ErrorKind, covering, pairwise};
use itertools::Itertools;

use crate::{model, read, valid_rows, verified};

fn switches(count: usize) -> Builder {
    (0..count).fold(Builder::new(), |builder, n| builder.parameter(format!("s{n}"), [false, true]))
}

/// `s0 || (s1 && (s0 || ..))`, with the two `operators` in turn.
fn nested(depth: usize, operators: [&str; 2]) -> String {
    let opened = (0..depth).map(|at| format!("s{} {} (", at % 2, operators[at % 2])).join("");
    format!("{opened}s0{}", ")".repeat(depth))
}

#[test]
fn only_a_change_of_operator_counts_as_nesting() {
    let rows = |rule: String| valid_rows(&switches(2).constraint(rule).build().unwrap());
    let first = ["true false", "true true"];
    assert_eq!(rows(format!("{}s0{}", "(".repeat(100_000), ")".repeat(100_000))), first);
    assert_eq!(rows(format!("{}s0", "!".repeat(100_000))), first);
    assert_eq!(rows(nested(20_000, ["&&", "&&"])), ["true true"]);
    assert_eq!(rows(nested(256, ["||", "&&"])), first);
}

#[test]
fn a_long_chain_of_equivalences_is_a_parity() {
    let chain = (0..40).map(|n| format!("s{n}")).join(" <=> ");
    let plan = covering(switches(40).constraint(chain).build().unwrap(), 1).effort(Effort::Fast);
    let falses = plan.rows().map(|row| row.iter().filter(|(_, own)| own.text == "false").count());
    assert_eq!(falses.map(|count| count % 2).dedup().collect_vec(), [0]);
}

#[test]
fn two_wide_parameters_compare() {
    let builder = Builder::new().parameter("low", 0..300).parameter("high", 0..300);
    let plan = pairwise(builder.constraint("low <= high").build().unwrap());
    let coverage = plan.coverage(&Table::new(["low", "high"], [[7, 7], [8, 7]])).unwrap();
    assert_eq!((coverage.required().feasible, coverage.invalid().len()), (300 * 301 / 2, 1));
}

#[test]
fn each_limit_is_named() {
    let wide = || switches(2).parameter("a", 0..3_000).parameter("b", 0..3_000);
    let many_terms = (0..500).fold(switches(1), |own, _| own.constraint(["s0"; 100].join(" <=> ")));
    let cases = [
        (wide().parameter("c", 0..2).constraint("a + b > c"), "10,000,000 combinations of values"),
        (wide().constraint("a * a + b * b + a + b > 1"), "100,000,000 steps"),
        (
            wide().constraint(format!("a{} > 1", " + 1".repeat(100_000))),
            "1,000 operands and operators",
        ),
        (
            wide().constraint(format!("{}a > 1", "- ".repeat(100_000))),
            "1,000 operands and operators",
        ),
        (wide().constraint(nested(257, ["||", "&&"])), "256 levels of nesting"),
        (wide().constraint(nested(200, ["<=>", "&&"])), "10,000 comparisons that `<=>` repeats"),
        (wide().constraint(["s0"; 101].join(" <=> ")), "10,000 comparisons that `<=>` repeats"),
        (many_terms, "4,000,000 terms"),
        ((0..17).fold(wide(), |own, n| own.parameter(n, 0..60_000)), "1,000,000 values"),
        ((0..10_001).fold(wide(), |own, _| own.relation(["a"], 1)), "10,000 relations"),
        (switches(65_536), "65,535 parameters"),
    ];
    for (builder, limit) in cases {
        let error = builder.build().unwrap_err();
        assert!(error.kind() == ErrorKind::Limit && error.to_string().contains(limit), "{error}");
    }
}

#[test]
fn deep_xml_is_an_error() {
    let error = read(&format!("<System>{}", "<a>".repeat(200_000))).unwrap_err();
    assert!(error.position().is_some(), "{error}");
}

#[test]
fn a_model_of_many_variables_reads_back() {
    let clauses = (3..20_000).map(|variable| format!("-{variable} 1 0\n")).join("");
    let plan = pairwise(model(&format!("c concrete 2\np cnf 20000 19997\n{clauses}")));
    let suite = verified(&plan.effort(Effort::Fast));
    assert_eq!((suite.len(), suite.names().len()), (4, 20_000));
}
