//! Bodies that know only their planned rows, as those with snapshots do.

use std::collections::HashSet;

use covary::prelude::*;
use covary::row_label;
use itertools::Itertools;
use proptest::prelude::*;

use crate::{Codec, Io, failure_of, run_ignored};

#[covary::test(rows_only, exhaustive)]
fn a_snapshot_for_each_row(#[cover(values([2, 16]))] radix: u32) {
    insta::with_settings!({ snapshot_suffix => row_label() }, {
        insta::assert_debug_snapshot!('a'.to_digit(radix));
    });
}

fn options() -> impl Space<Value = (Io, Codec, u64)> {
    (each::<Io>().named("io"), each::<Codec>().named("codec"), sample(any::<u64>()).named("salt"))
}

#[test]
fn each_row_runs_once_with_the_same_values_even_if_it_fails() {
    let folder = tempfile::tempdir().unwrap();
    let plan = pairwise(options()).rows_only(true).regressions(folder.path());
    let (mut passing, mut failing) = (Vec::new(), Vec::new());
    plan.run(|row| passing.push(row));
    let failure = plan.try_run(|row| {
        failing.push(row.clone());
        assert!(row.0 != Io::Mmap || row.1 != Codec::Lz4);
    });
    assert!(
        failure
            .unwrap_err()
            .to_string()
            .contains("\nin no row that passed: `io = Mmap, codec = Lz4`\n")
    );
    assert_eq!((passing.len(), &passing), (plan.rows().count(), &failing));
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn the_report_says_what_the_failed_rows_share() {
    let plan = exhaustive((each::<Io>().named("io"), each::<bool>().named("sync"))).rows_only(true);
    let failure = failure_of(plan, |(io, _)| assert_ne!(io, Io::Mmap));
    let report = failure.to_string();
    assert!(
        report.contains("failed on 2 of 6 rows (exhaustive)\ncase: io = Mmap, sync = false\n"),
        "{report}"
    );
    assert!(report.contains("\nfailed: rows 3 and 4\nshared by the failed rows: io = Mmap\nin no row that passed: `io = Mmap`\n"), "{report}");
    assert!(failure.causes().is_empty() && !failure.is_flaky());
}

#[test]
fn a_rejected_row_is_not_green() {
    let plan = pairwise((0..2, 0..2, 0..2)).rows_only(true);
    let mut runs = 0;
    let failure = failure_of(plan, |_| {
        runs += 1;
        prop_assume!(runs > 1);
        Ok(())
    });
    assert!(failure.to_string().contains("left 3 tuples uncovered"), "{failure}");
    assert_eq!(runs, 4);
}

#[covary::test(rows_only)]
#[ignore = "another test runs it"]
fn prints_its_rows(_io: Io, _a: bool, _b: bool, #[sample(any::<u64>())] salt: u64) {
    println!("ran {} with {salt}", row_label());
}

#[test]
fn the_environment_does_not_change_the_rows() {
    let rows = |variables| {
        let ran = run_ignored("rows_only::prints_its_rows", &["--nocapture"], variables);
        (crate::lines_with(&ran.stdout, "ran ").join("\n"), ran.stderr)
    };
    let (plain, _) = rows(&[]);
    let (varied, notices) = rows(&[("COVARY_SEED", "7"), ("COVARY_STRENGTH", "3")]);
    assert_eq!((plain.lines().count(), &plain), (6, &varied));
    assert!(notices.contains("COVARY_STRENGTH and COVARY_SEED are ignored under `rows_only`"));
}

#[test]
fn labels_are_distinct_file_names_that_ignore_the_order_of_levels() {
    let long = "x".repeat(300);
    let texts = ["a/b", "a b", "A_B", "", "é", "..", "c,d=e", &long, &format!("{long}y")]
        .map(str::to_owned);
    let labels = |texts: &[String]| {
        let mut labels = HashSet::new();
        let space = (values(texts.to_vec()).named("text"), each::<Codec>().named("codec"));
        exhaustive(space).run(|_| assert!(labels.insert(row_label().to_lowercase())));
        labels
    };
    let all = labels(&texts);
    assert_eq!(all, labels(&texts.into_iter().rev().collect_vec()));
    assert!(all.contains("text=c_d_e,codec=zstd,codec.zstd.level=22,codec.zstd.dict=true"));
    let is_safe = |letter: char| letter.is_ascii_alphanumeric() || "_-.,=".contains(letter);
    assert!(all.iter().all(|label| label.len() <= 120 && label.chars().all(is_safe)));
}

#[test]
fn an_example_and_a_nested_plan_get_labels_of_their_own() {
    let mut labels = Vec::new();
    let plan = exhaustive(classes!["small" => 0..9].named("size")).example(example!(size = 3));
    plan.rows_only(true)
        .run(|_| exhaustive(values([1]).named("inner")).run(|_| labels.push(row_label())));
    assert!(labels[0].starts_with("size=small,size=example-"), "{labels:?}");
    assert_eq!(labels[1], "size=small,inner=1");
}

#[test]
#[should_panic(expected = "`row_label` is for the body of a covary test")]
fn there_is_no_label_outside_a_body() {
    row_label();
}

#[test]
fn a_row_with_no_levels_has_a_label_too() {
    pairwise(sample("[a-z]")).rows_only(true).run(|_| assert_eq!(covary::row_label(), "row"));
}
