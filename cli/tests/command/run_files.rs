//! What `covary run` does to files that are there already.

use serde_json::Value;

use crate::run::{run, with_script};

#[test]
fn a_folder_of_the_users_keeps_its_files() {
    let own = [("model/.gitignore", "secret.env\n"), ("model/run-0002.log", "mine\n")];
    let folder = own.iter().fold(with_script(""), |folder, (name, text)| folder.with(name, text));
    for _ in 0..2 {
        run(&folder, "--output .").succeeds();
        assert_eq!(own.map(|(name, _)| folder.read(name)), own.map(|(_, text)| text));
    }
    assert_eq!(std::fs::read_dir(folder.0.path().join("model")).unwrap().count(), 2 + 1 + 9);

    let folder = with_script("").with("model/notes", "");
    run(&folder, "--output .").succeeds();
    assert!(!folder.0.path().join("model/.gitignore").exists());
    run(&folder, "").succeeds();
    assert_eq!(folder.read("covary-runs/model/.gitignore"), "*\n");

    let folder = with_script("").with("model/journal.jsonl", "{\"day\": 1}\n");
    run(&folder, "--output .").fails(2, "journal.jsonl is no journal of covary's");
    assert_eq!(folder.read("model/journal.jsonl"), "{\"day\": 1}\n");
}

#[test]
fn a_refused_call_leaves_the_journal_and_its_logs() {
    let (journal, log) = ("covary-runs/model/journal.jsonl", "covary-runs/model/run-0001.log");
    let earlier = include_str!("../stored/0.2.0/journal.jsonl");
    let folder = with_script("").with(journal, earlier).with(log, "printed");
    for (words, message) in [
        ("--strength 9 -- true", "strength"),
        ("--keep absent.csv -- true", "cannot read absent.csv"),
        ("--json . -- true", "cannot write ."),
        ("-- no-such-program", "there is no such program"),
        ("-- echo {Thraeds}", "did you mean `{Threads}`?"),
        ("--resume -- true", "it is of another command"),
    ] {
        folder.run(&format!("run model.pict {words}")).fails(2, message);
        assert_eq!([folder.read(journal), folder.read(log)], [earlier, "printed"], "{words}");
    }
    assert_eq!(std::fs::read_dir(folder.0.path().join("covary-runs/model")).unwrap().count(), 2);
}

#[test]
fn a_report_is_checked_before_any_row_runs() {
    let folder = with_script("").with("rows.csv", "Os\nmac\n");
    let inputs = ["model.pict", "test.sh", "rows.csv"];
    let before = inputs.map(|name| folder.read(name));
    for (options, message) in [
        ("--junit test.sh/report.xml", "cannot write test.sh/report.xml"),
        ("--json ./model.pict", "--json would overwrite model.pict"),
        ("--junit test.sh", "--junit would overwrite test.sh"),
        ("--keep rows.csv --json rows.csv", "--json would overwrite rows.csv"),
        ("--junit both --json both", "--json would overwrite both"),
    ] {
        run(&folder, options).fails(2, message);
    }
    assert_eq!(
        (inputs.map(|name| folder.read(name)), folder.read("calls")),
        (before, String::new())
    );

    run(&folder, "--junit new/folder/report.xml").succeeds();
    assert!(folder.read("new/folder/report.xml").contains(r#"failures="0" errors="0""#));
    let piped = run(&folder, "--json /dev/stdout").succeeds();
    assert_eq!(piped.out.matches("\"version\"").count(), 1, "{piped:?}");
}

#[test]
fn a_run_that_does_not_end_leaves_no_green_report() {
    let reports = "--json report.json --junit report.xml";
    for (model, script) in
        [("A: 1", "kill -TERM $PPID; sleep 9"), ("A: 1", "kill -KILL $PPID"), ("A", "")]
    {
        let folder = with_script("");
        run(&folder, reports).succeeds();
        let folder = folder.with("model.pict", model).with("test.sh", script);
        assert_ne!(run(&folder, reports).code, Some(0));
        let json: Value = serde_json::from_str(&folder.read("report.json")).unwrap();
        assert_eq!(json["passed"], false, "{script}");
        assert!(
            folder
                .read("report.xml")
                .contains(r#"<error message="the run did not come to its end""#)
        );
    }
}

#[test]
fn junit_is_xml_whatever_a_row_prints_or_is_called() {
    let printed =
        r"\000\001\010\013\033[31m\037\177\377\376]]>&<\357\277\277\357\277\276\355\240\200";
    let folder = with_script(&format!("printf '{printed}'; exit 1"))
        .with("model.pict", "A\u{ffff}: \u{fffe}\u{1}");
    run(&folder, "--no-save --junit report.xml --name '\u{ffff}<'").finds_a_failure();
    let report = folder.read("report.xml");
    let document = roxmltree::Document::parse(&report).unwrap();
    assert!(
        document.descendants().any(|node| node.text().is_some_and(|own| own.contains("]]>&<")))
    );
}

#[test]
fn a_bad_path_for_one_report_turns_the_other_red() {
    let folder = with_script("");
    run(&folder, "--junit report.xml").succeeds();
    run(&folder, "--junit report.xml --json test.sh/report.json").fails(2, "cannot write");
    assert!(folder.read("report.xml").contains("the run did not come to its end"));
}

#[test]
fn a_report_on_standard_output_keeps_the_log_that_it_goes_to() {
    let folder = with_script("").with("ci.log", "earlier\n");
    folder.shell("sh -c 'covary run model.pict --json /dev/stdout -- true >> ci.log'").succeeds();
    let log = folder.read("ci.log");
    assert!(log.starts_with("earlier\n{") && log.matches("\"version\"").count() == 1, "{log}");
}
