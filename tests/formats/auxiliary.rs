//! Parameters that need no coverage.

use covary::formats::{Builder, Model};
use covary::suite::Table;
use covary::{covering, exhaustive, pairwise};

use crate::verified;

/// `sum` follows from `a` and `b`, and cannot be 3. `spare` is free.
fn adder() -> Model {
    let inputs = Builder::new().parameter("a", 0..2).parameter("b", 0..2);
    let all = inputs.parameter("sum", 0..4).parameter("spare", 0..9).constraint("sum = a + b");
    all.auxiliary("sum").auxiliary("spare").build().unwrap()
}

#[test]
fn they_are_in_no_tuple_and_have_valid_values() {
    let plan = pairwise(adder());
    let suite = verified(&plan);
    assert_eq!((suite.len(), suite.warnings(), adder().max_strength()), (4, &[][..], 2));
    let summary = plan.try_run(|row| {
        let [a, b, sum] = ["a", "b", "sum"].map(|name| row.parse::<u8>(name).unwrap());
        assert_eq!(a + b, sum);
    });
    let summary = summary.unwrap();
    assert_eq!((summary.tuples(), Vec::from_iter(summary.covered())), (Some(4), vec!["a", "b"]));
}

#[test]
fn a_table_may_leave_them_out_but_may_not_get_them_wrong() {
    let plan = pairwise(adder());
    let inputs = Table::new(["a", "b"], [[0, 0], [0, 1], [1, 0], [1, 1]]);
    let coverage = plan.coverage(&inputs).unwrap();
    assert_eq!(coverage.warnings(), []);
    assert_eq!(
        coverage.to_string(),
        "strength 1: 4 of 4 tuples (100%)\nstrength 2: 4 of 4 tuples (100%)\ncomplete, in 4 rows\n"
    );
    assert_eq!(verified(&plan.clone().keep_rows(inputs)).len(), 4);
    let wrong = plan.coverage(&Table::new(["a", "b", "sum", "spare"], [[1, 1, 1, 0]])).unwrap();
    assert_eq!(
        wrong.invalid()[0].to_string(),
        "rows:2:1: the row breaks the constraint `sum = a + b`"
    );
}

#[test]
fn an_exhaustive_plan_has_each_combination_of_the_others_once() {
    let plan = exhaustive(adder());
    assert_eq!(
        verified(&plan.clone().max_rows(4)).summary(),
        "4 rows at strength 2, which is minimal"
    );
    assert_eq!(plan.try_run(|_| ()).unwrap().rows(), 4);
    assert!(plan.clone().max_rows(3).suite().unwrap_err().to_string().contains("has 4 valid rows"));
    assert_eq!(verified(&plan.keep_rows(Table::new(["a", "spare"], [[1, 7]]))).len(), 4);
    let sizes = pairwise(adder()).search_time(std::time::Duration::ZERO).sizes(1).unwrap();
    assert_eq!((sizes.exhaustive(), sizes.spread()), (Some(4), &[4][..]));
}

#[test]
fn to_ask_for_their_coverage_is_an_error() {
    let error = pairwise(adder()).strength_of(["a", "sum"], 2).suite().unwrap_err();
    assert_eq!(error.to_string(), "`sum` needs no coverage; take it out of the set {a, sum}");
    let error = covering(adder(), 3).suite().unwrap_err();
    assert!(error.to_string().starts_with("strength 3 is too high"), "{error}");
}
