//! `covary run`, on shell scripts.

use std::collections::HashSet;
use std::process::Command;
use std::thread::sleep;
use std::time::Duration;

use serde_json::{Value, json};

use crate::{Finished, Sandbox};

const MODEL: &str = "Os: linux, mac, bsd\nFs: ext4, zfs, xfs\nThreads: 1, 8\nCache: on, off\n";
const PLANTED: &str = "if [ $Fs = zfs ] && [ $Threads = 8 ]; then echo 'lock lost' >&2; exit 3; fi";
const RUN: &str = "covary run model.pict";

/// `sh test.sh` notes its row in `calls`, and then runs `script`.
pub(crate) fn with_script(script: &str) -> Sandbox {
    let script = format!("echo $Os $Fs $Threads $Cache >> calls\n{script}\n");
    Sandbox::new().with("model.pict", MODEL).with("test.sh", &script)
}

pub(crate) fn run(folder: &Sandbox, options: &str) -> Finished {
    folder.shell(&format!("{RUN} {options} -- sh test.sh"))
}

fn take_calls(folder: &Sandbox) -> Vec<String> {
    let calls = folder.read("calls").lines().map(str::to_owned).collect();
    std::fs::write(folder.0.path().join("calls"), "").unwrap();
    calls
}

fn planned_rows(folder: &Sandbox) -> HashSet<String> {
    let suite = folder.run("generate model.pict").out;
    suite.lines().skip(1).map(|row| row.replace('\t', " ")).collect()
}

pub(crate) fn wait_until(what: &str, is_so: impl Fn() -> bool) {
    let waits = (0..3_000).take_while(|_| !is_so()).map(|_| sleep(Duration::from_millis(10)));
    assert!(waits.count() < 3_000, "{what} never came");
}

pub(crate) fn wait_for_the_end_of(pid: &str) {
    wait_until("the end of the command's child", || {
        let state =
            Command::new("ps").args(["-o", "stat=", "-p", pid.trim()]).output().unwrap().stdout;
        matches!(state.trim_ascii(), [] | [b'Z', ..])
    });
}

#[test]
fn each_row_runs_once() {
    let folder = with_script("");
    let finished = run(&folder, "--jobs 3").succeeds();
    assert!(finished.out.starts_with("9 rows covered all 37 tuples (strength 2)"), "{finished:?}");
    assert_eq!(finished.err.matches(" of 9 passed: Os = ").count(), 9);
    let calls = take_calls(&folder);
    assert_eq!((calls.len(), HashSet::from_iter(calls)), (9, planned_rows(&folder)));
}

#[test]
fn values_stay_text() {
    let value = r#"$(touch hacked) 'a' "b" * {Other}"#;
    let folder = Sandbox::new()
        .with("model.pict", &format!("File name: {value}\nOther: x\n"))
        .with("test.sh", r#"printf '%s\n' "$1" "$File_name" "$2" > seen"#);
    let finished =
        folder.shell(&format!("{RUN} -- sh test.sh '<{{File name}}>' {{unset}}")).succeeds();
    assert_eq!(folder.read("seen"), format!("<{value}>\n{value}\n{{unset}}\n"));
    assert!(finished.err.contains("`{unset}` stays as it is: unknown parameter `unset`"));
    assert!(!folder.0.path().join("hacked").exists());
}

#[test]
fn a_placeholder_that_nearly_spells_a_parameter_is_an_error() {
    let folder = Sandbox::new().with("model.pict", "File system: a\nnative-tls: b\nOs: c\nN: d\n");
    let slips = [
        ("{File sytem}", "File system"),
        ("{File_system}", "File system"),
        ("--tls={native-tsl}", "native-tls"),
        ("{ Os }", "Os"),
        ("{Oss}", "Os"),
    ];
    for (slip, meant) in slips {
        let refused = folder.shell(&format!("{RUN} -- touch '{slip}'"));
        refused.fails(2, &format!("so no value would take its place; did you mean `{{{meant}}}`?"));
    }
    let code = r#"'{}' 'a{2}' '{x}' '{print $1}' '{{.Os}}' '{"Os": 1}' '${Oss}' '{a,b}'"#;
    folder.shell(&format!("{RUN} -- true {code}")).succeeds();
}

#[test]
fn a_failure_is_explained_saved_and_replayed() {
    let folder = with_script(PLANTED);
    let failed = run(&folder, "").finds_a_failure();
    assert_eq!(failed.after("minimal case: "), ["Os = linux, Fs = zfs, Threads = 8, Cache = on"]);
    assert_eq!(failed.after("cause: "), ["Fs = zfs, Threads = 8"]);
    assert!(
        failed.out.contains("error: exit status: 3; covary-runs/model/run-")
            && failed.out.contains("\n  lock lost\n")
    );
    assert!(failed.err.contains("a further run FAILED: Os = linux, Fs = zfs"), "{failed:?}");

    // Only the first failure and the minimal case are tried again, to see that they are steady.
    let calls = take_calls(&folder);
    assert!(calls.len() - HashSet::<&String>::from_iter(&calls).len() <= 2, "{calls:?}");

    for line in [failed.after("replay: ")[0], &format!("{RUN} -- sh test.sh")] {
        folder.shell(line).finds_a_failure();
        assert_eq!(take_calls(&folder)[0], "linux zfs 8 on", "{line}");
    }
    let folder = folder.with("test.sh", "");
    folder.shell(failed.after("replay: ")[0]).succeeds();
}

#[test]
fn jobs_do_not_change_the_causes() {
    let folder = with_script(&format!("{PLANTED}\n[ $Os$Cache != bsdoff ]"));
    for options in ["--jobs 1", "--jobs 5", "--jobs 5 --keep-going"] {
        let failed = run(&folder, &format!("--no-save {options}")).finds_a_failure();
        let causes = HashSet::from_iter(failed.after("cause: "));
        assert_eq!(causes, HashSet::from(["Fs = zfs, Threads = 8", "Os = bsd, Cache = off"]));
    }
}

#[test]
fn explaining_runs_rows_side_by_side_and_within_its_budget() {
    let count_others = "touch busy.$$; sleep 0.05; ls busy.* | wc -l >> crowds; rm busy.$$";
    let folder = with_script(&format!("{count_others}\n{PLANTED}"));
    run(&folder, "--jobs 4 --keep-going --no-save").finds_a_failure();
    let crowds = folder.read("crowds");
    assert!(crowds.lines().skip(9).any(|count| count.trim() != "1"), "{crowds}");

    take_calls(&folder);
    let failed = run(&folder, "--explain-runs 2 --keep-going --no-save").finds_a_failure();
    assert!(take_calls(&folder).len() <= 9 + 2 * 2 + 2, "{failed:?}");
    assert!(failed.out.contains("--explain-runs"), "{failed:?}");
}

#[test]
fn a_pattern_tells_failures_apart() {
    let folder = with_script("[ $Fs = ext4 ] || { echo \"$$ error: $Fs is full\"; exit 1; }");
    let as_one = run(&folder, "--no-save").finds_a_failure();
    assert_eq!(as_one.after("cause: ").len(), 1, "{as_one:?}");
    let apart = run(&folder, r"--no-save --failure-pattern 'error: (\w+)'").finds_a_failure();
    assert_eq!(HashSet::from_iter(apart.after("cause: ")), HashSet::from(["Fs = zfs", "Fs = xfs"]));
    assert!(apart.out.contains(r#"exit status: 1, with "xfs""#), "{apart:?}");
}

#[test]
fn a_rejected_row_covers_nothing() {
    let folder = with_script("[ $Os$Fs != macxfs ] || exit 125");
    let short = run(&folder, "").finds_a_failure();
    assert!(
        short.out.contains("left 1 tuple uncovered")
            && short.out.contains("  Os = mac, Fs = xfs\n"),
        "{short:?}"
    );
}

#[test]
fn a_failure_that_does_not_repeat_is_still_one() {
    let folder = with_script("[ -e failed ] || { touch failed; exit 1; }");
    run(&folder, "--json results.json").finds_a_failure();
    assert_eq!(serde_json::from_str::<Value>(&folder.read("results.json")).unwrap()["flaky"], true);
}

#[test]
fn the_shards_run_every_row_and_one_of_them_fails() {
    let folder = with_script(PLANTED);
    let shard =
        |part| run(&folder, &format!("--shard {part}/3 -k --no-save --explain-runs 0")).code;
    assert!([1, 2, 3].map(shard).contains(&Some(1)));
    assert!(HashSet::from_iter(take_calls(&folder)).is_superset(&planned_rows(&folder)));
    run(&folder, "--shard 4/3").fails(2, "--shard: ");
}

#[test]
fn a_timeout_ends_the_children_too() {
    let folder =
        with_script("[ $Os != bsd ] || { trap '' TERM; sleep 600 & echo $! > pid; wait; }");
    let failed = run(&folder, "--timeout 1.5 --explain-runs 0").finds_a_failure();
    assert!(failed.out.contains("error: timed out after 1.5s"), "{failed:?}");
    wait_for_the_end_of(&folder.read("pid"));
}

#[test]
fn an_interrupted_run_leaves_no_process_and_goes_on_later() {
    let folder =
        with_script("if [ $(wc -l < calls) = 4 ]; then sleep 600 & echo $! > pid; wait; fi");
    let child = folder.spawn("run model.pict -- sh test.sh");
    wait_until("the fourth row", || folder.read("pid").ends_with('\n'));
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    Finished::of(child).fails(130, "run the same command with --resume");
    wait_for_the_end_of(&folder.read("pid"));

    folder.shell(&format!("{RUN} --resume -- true")).fails(2, "it is of another command");
    let resumed = run(&folder, "--resume").succeeds();
    assert!(
        resumed.err.contains("resuming after 3 runs") && resumed.out.starts_with("9 rows covered")
    );
    assert_eq!(take_calls(&folder).len(), 9 + 1);

    // What a finished run saw must not stand for a new one.
    let folder = folder.with("test.sh", PLANTED);
    run(&folder, "--resume").finds_a_failure();
}

#[test]
fn a_journal_that_0_2_0_wrote_is_resumed() {
    let journal = include_str!("../stored/0.2.0/journal.jsonl");
    let folder = with_script("").with("covary-runs/model/journal.jsonl", journal);
    let resumed = run(&folder, "--resume --strength 4").succeeds();
    assert!(resumed.err.contains("resuming after 3 runs"), "{resumed:?}");
    let calls = take_calls(&folder);
    assert_eq!(calls.len(), 3 * 3 * 2 * 2 - 3);
    for done in ["linux ext4 8 off", "mac zfs 1 off", "linux xfs 1 on"] {
        assert!(!calls.contains(&done.to_owned()), "{done}");
    }
}

#[test]
fn reports_for_other_programs_hold_every_row() {
    let folder = Sandbox::new()
        .with("model.pict", "Tag: <b>&\", plain\nSize: 1, 2\n")
        .with("test.sh", "printf '\\033[1m]]>'; [ \"$Tag\" = plain ]");
    run(&folder, "--keep-going --junit report.xml --json report.json").finds_a_failure();
    let report: Value = serde_json::from_str(&folder.read("report.json")).unwrap();
    assert_eq!((&report["version"], &report["passed"]), (&json!(1), &json!(false)));
    assert_eq!(report["causes"][0]["values"], json!({ "Tag": ["<b>&\""] }));
    for row in report["rows"].as_array().unwrap() {
        assert_eq!(
            row["outcome"],
            if row["values"]["Tag"] == "plain" { "passed" } else { "failed" }
        );
        assert!(folder.read(row["output"].as_str().unwrap()).ends_with("]]>"));
    }
    let junit = folder.read("report.xml");
    assert!(junit.contains(r#"tests="5" skipped="0" failures="3""#), "{junit}");
    assert!(
        junit.contains("Tag = &lt;b&gt;&amp;&quot;")
            && !junit.contains(['\x1b'])
            && !junit.contains("]]>")
    );
}

#[test]
fn a_missing_program_is_an_error() {
    let folder = with_script("");
    folder
        .shell(&format!("{RUN} -- no-such-program"))
        .fails(2, "cannot run `no-such-program`: there is no such program");
    assert!(!folder.0.path().join("covary-regressions").exists());
}

#[test]
fn a_time_is_for_the_best_effort() {
    run(&with_script(""), "--effort fast --time 1")
        .fails(2, "--time is how long `--effort best` searches");
}
