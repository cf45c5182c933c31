use std::fs;
use std::path::{Path, PathBuf};

use covary::Plan;
use covary::prelude::*;
use proptest::prelude::*;
use tempfile::TempDir;

use crate::{lines_with, run_ignored};

type Value = (&'static str, Vec<u8>);

fn plan(folder: &Path, modes: &[&'static str], longest: usize) -> Plan<Value> {
    let data = sample(prop::collection::vec(any::<u8>(), 0..longest));
    pairwise((values(modes.to_vec()).named("mode"), data.named("data")))
        .name("t")
        .regressions(folder)
}

fn buggy((mode, data): Value) {
    assert!(mode != "b = \n" || data.iter().all(|byte| *byte < 200));
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder.join("tests/runner/saved/t")).unwrap();
    entries.map(|entry| entry.unwrap().path()).collect()
}

fn with_a_saved_failure() -> TempDir {
    let folder = TempDir::new().unwrap();
    let report = plan(folder.path(), &["a", "b = \n"], 50).try_run(buggy).unwrap_err().to_string();
    assert_eq!(
        lines_with(&report, "saved: "),
        [format!("saved: {}", files(folder.path())[0].display())]
    );
    folder
}

fn first_value(plan: &Plan<Value>) -> Value {
    let mut first = None;
    plan.run(|value| _ = first.get_or_insert(value));
    first.unwrap()
}

#[test]
fn the_minimal_case_runs_first_even_after_levels_are_added_and_reordered() {
    let folder = with_a_saved_failure();
    let changed = plan(folder.path(), &["c", "b = \n", "d", "a"], 50);
    assert_eq!(first_value(&changed), ("b = \n", vec![200]));

    let report = changed.try_run(buggy).unwrap_err().to_string();
    assert!(report.starts_with("t failed on the case saved in "), "{report}");
    assert_eq!(files(folder.path()).len(), 1);
}

#[test]
fn a_saved_failure_does_not_wait_for_the_planning() {
    let (folder, (sender, suites)) = (TempDir::new().unwrap(), std::sync::mpsc::channel());
    let plan = pairwise(vec![0..3; 7]).name("t").regressions(folder.path()).explain(false);
    let plan = plan.on_progress(move |suite| sender.send(suite).unwrap());
    for was_planned in [true, false] {
        assert!(plan.try_run(|row| assert!(row[0] < 2)).is_err());
        assert_eq!(suites.try_iter().count() > 0, was_planned);
    }
}

#[test]
fn format_1_opens_however_an_editor_saved_it() {
    let text = "covary saved case, format 1\nlevel mode = \"b\"\nvalue data = [0]\nrecipe data = a86c7baeea6d5d72-vvvvvvvvvvvvtv1\n";
    for text in
        [text.to_owned(), format!("\u{feff}{}\r\n# why\r\n", text.replace('\n', " \r\n\r\n"))]
    {
        let folder = TempDir::new().unwrap();
        fs::create_dir_all(folder.path().join("tests/runner/saved/t")).unwrap();
        fs::write(folder.path().join("tests/runner/saved/t/old.txt"), text).unwrap();
        assert_eq!(first_value(&plan(folder.path(), &["a", "b"], 100)), ("b", vec![0]));
    }
}

#[test]
fn what_no_longer_fits_is_reported_and_kept() {
    let folder = with_a_saved_failure();
    let newer = files(folder.path())[0].with_file_name("newer.txt");
    fs::write(&newer, "covary saved case, version 2\n").unwrap();

    let report =
        |modes, most| plan(folder.path(), modes, most).try_run(|_| ()).unwrap_err().to_string();
    let reports = report(&["a", "c"], 50) + &report(&["a", "b = \n"], 1);
    for told in [
        r#".txt: `mode` has no level `"b = \n"` any more"#,
        "data = [200] cannot be rebuilt from its strategy",
        "newer.txt: it does not start with `covary saved case, format 3`",
    ] {
        assert!(reports.contains(told), "{reports}");
    }
    assert_eq!(files(folder.path()).len(), 2);
}

#[test]
#[ignore = "run by the test below"]
fn subject_that_rejects_its_saved_case() {
    let Some(folder) = std::env::var_os("SAVED_IN").map(PathBuf::from) else { return };
    plan(&folder, &["a", "b = \n"], 50).run(|(_, data)| {
        prop_assume!(data != [200]);
        Ok(())
    });
}

#[test]
fn a_saved_case_that_the_body_rejects_is_reported() {
    let folder = with_a_saved_failure();
    let variables = [("SAVED_IN", folder.path().to_str().unwrap())];
    let ran = run_ignored("subject_that_rejects_its", &[], &variables);
    assert!(!ran.passed && ran.stdout.contains(".txt: the test rejects it"), "{}", ran.stdout);
}

#[test]
fn a_case_that_cannot_be_written_is_in_the_report() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let report = plan(file.path(), &["a", "b = \n"], 50).try_run(buggy).unwrap_err().to_string();
    assert!(report.contains("\nnot saved ("), "{report}");
    assert!(report.contains(
        "\n  covary saved case, format 3\n  mode = \"b = \\n\"\n  data = `[200]` { recipe: "
    ));
}

#[test]
fn writers_at_once_lose_nothing() {
    let folder = TempDir::new().unwrap();
    std::thread::scope(|scope| {
        for bad in (0..8).chain(0..8) {
            let plan = || pairwise(0..8).name("t").regressions(folder.path());
            scope.spawn(move || plan().try_run(|level| assert_ne!(level, bad)).unwrap_err());
        }
    });
    assert_eq!(files(folder.path()).len(), 8);
}

#[test]
fn an_example_s_value_is_saved_as_such() {
    let folder = TempDir::new().unwrap();
    let plan = plan(folder.path(), &["a", "b"], 2).example(example!(data = vec![1_u8, 2, 3]));
    let fails = || plan.try_run(|(_, data)| assert!(data.len() < 3)).unwrap_err().to_string();
    assert!(fails().contains("minimal case: mode = \"a\", data = [1, 2, 3]"));
    assert!(fails().starts_with("t failed on the case saved in "));
}

#[test]
fn a_hash_set_is_rebuilt_though_it_prints_in_another_order() {
    let folder = TempDir::new().unwrap();
    let sets = sample(prop::collection::hash_set(any::<u8>(), 8).no_shrink());
    let plan = pairwise((0..2, sets)).name("t").regressions(folder.path()).explain(false);
    let mut seen = Vec::new();
    for _ in 0..2 {
        let _ = plan.try_run(|(_, set)| {
            seen.push(set);
            Err(TestCaseError::fail("always"))
        });
    }
    assert!(seen.iter().all(|set| *set == seen[0]));
}

#[test]
fn a_flat_mapped_value_is_rebuilt_whatever_the_number_of_cases() {
    for seed in 0..4 {
        let folder = TempDir::new().unwrap();
        let plan = |cases| {
            let lists = (1..20_usize).prop_flat_map(|length| vec![0..100_u8; length]);
            let plan =
                pairwise((values(["a"]), sample(lists))).config(ProptestConfig::with_cases(cases));
            plan.name("t").regressions(folder.path()).explain(false).seed(seed)
        };
        let is_light = |(_, list): Value| assert!(list.iter().filter(|&&n| n > 9).count() < 7);
        let saved = plan(256).try_run(is_light).unwrap_err();
        let first = first_value(&plan(30));
        assert_eq!(saved.minimal_case().unwrap(), format!("0 = \"a\", 1 = {:?}", first.1));
    }
}

#[test]
fn persistence_that_is_off_saves_nothing() {
    let folder = TempDir::new().unwrap();
    let config =
        ProptestConfig::with_failure_persistence(prop::test_runner::FileFailurePersistence::Off);
    let failure =
        exhaustive(0..2).regressions(folder.path()).config(config).try_run(|n| assert_eq!(n, 0));
    assert!(lines_with(&failure.unwrap_err().to_string(), "saved: ").is_empty());
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn a_plan_after_nested_ones_opens_its_own_cases_of_format_1_and_no_other_s() {
    let (root, mut seen) = (TempDir::new().unwrap(), Vec::new());
    let test = std::thread::current().name().unwrap().replace("::", ".");
    // Format 1 counted nested plans too.
    let folder = root.path().join(format!("tests/runner/saved/{test}-3"));
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("old.txt"), "covary saved case, format 1\nlevel size = 2\n").unwrap();
    fs::write(folder.join("new.txt"), "covary saved case, format 3\nflag = true\n").unwrap();
    pairwise(0..1).run(|_| pairwise(0..1).run(drop));
    exhaustive((0..3).named("size")).regressions(root.path()).run(|size| seen.push(size));
    assert_eq!(seen, [2, 0, 1, 2]);
}
