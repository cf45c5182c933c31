//! A model file under the runner.

use covary::pairwise;
use proptest::test_runner::Config;

use crate::model;

const MODEL: &str = r#"
Format: fat | vfat, ntfs, ext4
Size:   1, 4, 64, ~-1
Quick:  false, true
$Mount: ok, slow

IF [Format] = "fat" THEN [Size] <= 4 AND [$Mount] = "ok";
"#;

#[test]
fn values_are_found_by_name_and_parsed() {
    let mut negatives = 0;
    for row in pairwise(model(MODEL)).rows() {
        let size: i32 = row.parse("size").unwrap();
        assert_eq!(size < 0, row.is_negative());
        assert_eq!(&row["$Mount"], if &row["Format"] == "fat" { "ok" } else { "?" });
        assert_eq!(row.get("Colour"), None);
        negatives += usize::from(row.is_negative());
    }
    assert_eq!(negatives, 3);
}

#[test]
fn a_wrong_name_or_type_is_explained() {
    let row = pairwise(model("Size: big")).rows().next().unwrap();
    let error = |name| row.parse::<u8>(name).unwrap_err().to_string();
    assert_eq!(error("Sise"), "unknown parameter `Sise`; did you mean `Size`?");
    assert_eq!(error("Size"), "`Size` is `big`, which is no u8: invalid digit found in string");
}

#[test]
fn a_failure_shrinks_through_valid_rows_to_its_cause() {
    let plan =
        pairwise(model(MODEL)).config(Config { failure_persistence: None, ..Config::default() });
    let failure = plan.try_run(|row| assert!(row.parse::<i32>("Size").unwrap() < 64)).unwrap_err();
    let report = failure.to_string();
    assert!(report.contains("minimal case: Format = ntfs, Size = 64, Quick = false"), "{report}");
    assert!(report.contains("cause: Size = 64\n"), "{report}");
}

#[test]
#[ignore = "run by the test below"]
fn subject_of_one_submodel() {
    let summary = pairwise(model("A: 0,1,2\nB: 0,1,2\nC: 0,1,2\n{A,B,C}\n")).try_run(|_| ());
    println!("\nrows: {}", summary.unwrap().rows());
}

#[test]
fn the_strength_in_the_environment_reaches_a_lone_submodel() {
    for (strength, rows, is_lowered) in
        [("1", 3, true), ("2", 9, false), ("3", 27, false), ("9", 27, false)]
    {
        let mut command = std::process::Command::new(std::env::current_exe().unwrap());
        command.args(["--ignored", "--nocapture", "subject_of_one_submodel"]);
        let output = command.env("COVARY_STRENGTH", strength).output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(text.contains(&format!("\nrows: {rows}\n")), "{text}");
        assert_eq!(text.contains("from strength 2 to strength 1"), is_lowered, "{text}");
    }
}
