//! What a green test has reached: marks, observations, and cases for a time.

use std::time::Duration;

use covary::prelude::*;
use itertools::Itertools;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::{failure_of, run_ignored, unsaved};

fn marks(size: i32) -> Result<(), TestCaseError> {
    for _ in 0..2 {
        reached!("rest {}", size % 2);
    }
    if size == 3 {
        reached!("three");
    }
    Ok(())
}

#[test]
fn the_summary_counts_each_case_once_for_each_mark() {
    for fork in [false, true] {
        let summary = exhaustive(0..5).must_reach(["three"]).fork(fork).try_run(marks).unwrap();
        assert!(summary.reached().eq([("rest 0", 3), ("rest 1", 2), ("three", 1)]));
        assert!(summary.to_string().ends_with("\n  reached three: 1 case (20.0%)"), "{summary}");
    }
    let summary = exhaustive(0..1).try_run(|_| reached!()).unwrap();
    assert!(summary.reached().eq([(&*format!("{}:{}", file!(), line!() - 1), 1)]));
}

#[test]
fn a_mark_that_no_passing_case_reached_fails_the_test() {
    let failure = failure_of(exhaustive(0..5).name("marks").must_reach(["thre"]), marks);
    assert_eq!(
        failure.to_string(),
        "in 5 cases, marks never reached `thre`; did you mean `three`?"
    );
    let failure = failure_of(pairwise(each::<u8>()).name("even").must_reach(["odd"]), |number| {
        (number % 2 == 1).then(|| reached!("odd"));
        prop_assume!(number % 2 == 0);
        Ok(())
    });
    let hint = "if that takes valid input, give the test an example of it";
    assert_eq!(failure.to_string(), format!("in 2,000 cases, even never reached `odd`; {hint}"));
}

#[covary::test(config = unsaved(), must_reach = ["three"], exhaustive)]
#[ignore = "run by the test below"]
fn subject_in_shards(#[cover(0..5)] size: i32) -> Result<(), TestCaseError> {
    marks(size)
}

#[test]
fn a_shard_is_not_blamed_for_a_mark_on_the_row_of_another() {
    for shard in ["1/2", "2/2"] {
        assert!(run_ignored("reached::subject_in_shards", &[], &[("COVARY_SHARD", shard)]).passed);
    }
}

#[covary::test(config = unsaved(), keep_going, cases = 0)]
#[ignore = "run by the test below"]
fn subject_that_is_observed(
    #[cover(values(["a", "\"\\\n\u{1}é"]))] text: &'static str,
    flag: bool,
) {
    reached!("{text}");
    assert!(text == "a" || !flag, "{text}");
}

#[test]
fn each_case_is_a_line_of_json_with_the_fields_of_the_format() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new/cases.jsonl");
    run_ignored("reached::subject_that_is", &[], &[("COVARY_OBSERVE", path.to_str().unwrap())]);
    let text = std::fs::read_to_string(path).unwrap();
    let cases = text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()).collect_vec();
    let fields = "arguments coverage features how_generated metadata property representation run_start \
                  status status_reason timing type";
    assert!(cases.iter().all(|case| case.as_object().unwrap().keys().sorted().join(" ") == fields));
    let failed = cases.iter().filter(|case| case["status"] == "failed").exactly_one().unwrap();
    assert!(
        cases.len() == 4 && failed["status_reason"].as_str().unwrap().ends_with("\"\\\n\u{1}é")
    );
    assert_eq!(failed["arguments"], json!({ "text": r#""\"\\\n\u{1}é""#, "flag": "true" }));
    assert_eq!(failed["features"]["reached \"\\\n\u{1}é"], "yes");
    let slip = run_ignored("reached::subject_that_is", &[], &[("COVARY_OBSERVE", "1")]).stdout;
    assert!(
        slip.contains("COVARY_OBSERVE=1: expected the path of a file that ends in .jsonl"),
        "{slip}"
    );
}

#[test]
fn a_time_takes_the_place_of_the_count_but_not_of_the_rows() {
    let cases = |time| {
        pairwise((0..3, sample(".*"))).cases(9).cases_for(time).try_run(drop).unwrap().cases()
    };
    assert_eq!(cases(Duration::ZERO), 3);
    let mut count = 0;
    let plan = pairwise(sample(".*")).cases(9).cases_for(Duration::from_secs(3_600));
    failure_of(plan, |_| assert!((count += 1, count).1 != 500));
}
