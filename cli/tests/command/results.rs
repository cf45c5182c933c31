//! `covary run --results`

use crate::{MODEL, Sandbox};

const RESULTS: &str = "Os,Fs,Threads,Result\nlinux,ext4,1,success\nmac,ext4,8,success\n\
                       mac,apfs,1,success\nmac,apfs,8,failure\nlinux,ext4,8,cancelled\n";

#[test]
fn the_suspects_are_in_no_row_that_passed() {
    let as_saved = format!("\u{feff}Nightly run\n\n{}", RESULTS.to_uppercase().replace(',', ";"))
        .replace('\n', "\r\n");
    for table in [RESULTS, &as_saved] {
        let finished = Sandbox::new()
            .with("ci.csv", table)
            .run("run model.pict --results ci.csv")
            .finds_a_failure();
        let report = "1 of 4 rows failed\nleft out: 1 row with no result\nsuspect 1: Fs = apfs, Threads = 8\n  \
                      in 1 of 1 failed row, and in none that passed\n  it has failed in: Os = mac, Fs = apfs, Threads = 8\n";
        assert_eq!(finished.out, report);
    }
}

#[test]
fn a_deciding_row_holds_one_suspect_alone() {
    let folder = Sandbox::new()
        .with("model.pict", "A: 0, 1\nB: 0, 1\nC: 0, 1\n")
        .with("ci.csv", "A,B,C,exit\n0,0,0,0\n1,1,0,101\n");
    folder
        .run("run model.pict --results ci.csv")
        .fails(2, "name its column of results with --result-column");
    let finished =
        folder.run("run model.pict --results ci.csv --result-column exit").finds_a_failure();
    assert_eq!(finished.after("suspect "), ["1: A = 1", "2: B = 1"]);
    assert_eq!(finished.after("to decide, run: "), ["A = 1, B = 0, C = 0", "A = 0, B = 1, C = 0"]);
}

#[test]
fn a_result_that_is_not_understood_is_an_error() {
    let folder = Sandbox::new().with("ci.csv", &RESULTS.replace("failure", "broke"));
    folder.run("run model.pict --results ci.csv").fails(2, "ci.csv:5:");
}

/// The rows of a complete suite, each with the cells that `results` gives for its index.
fn with_results(model: &str, columns: &str, results: impl Fn(usize) -> &'static str) -> Sandbox {
    let folder = Sandbox::new().with("model.pict", model);
    let suite = folder.run("generate model.pict --format csv").succeeds().out;
    let cells = (0..).map(|line| if line == 0 { columns } else { results(line - 1) });
    let lines = suite.lines().zip(cells).map(|(line, cells)| format!("{line},{cells}\n"));
    folder.with("ci.csv", &String::from_iter(lines))
}

const JUDGE: &str = "run model.pict --results ci.csv";

#[test]
fn the_rows_that_passed_must_cover_the_model() {
    let with_negative =
        "A: 1, 2, ~0\nB: x, y\n$Sum: small, big\nIF [A] = 1 THEN [$Sum] = \"small\";";
    for model in [MODEL, with_negative] {
        let complete = with_results(model, "result", |_| "success").run(JUDGE).succeeds();
        assert!(complete.out.contains("\ncomplete: the rows that passed cover "), "{complete:?}");
    }
    let passed = with_results(MODEL, "result", |_| "ok");
    let deeper = passed.run(&format!("{JUDGE} --strength 3")).finds_a_failure();
    assert!(
        deeper.out.contains("incomplete: the rows that passed cover 5 of 6 tuples"),
        "{deeper:?}"
    );
    assert_eq!(deeper.after("missing: ").len(), 1);

    for word in ["cancelled", "skipped", "neutral", "stale", "action_required", "in_progress", ""] {
        let folder =
            with_results(MODEL, "conclusion", |row| if row == 1 { word } else { "success" });
        let short = folder.run(JUDGE).finds_a_failure();
        assert!(short.out.contains("left out: 1 row with no result\nincomplete: "), "{short:?}");
    }
    for word in ["timed_out", "startup_failure"] {
        let folder =
            with_results(MODEL, "conclusion", |row| if row == 1 { word } else { "success" });
        assert!(folder.run(JUDGE).finds_a_failure().out.starts_with("1 of 5 rows failed"));
    }
}

#[test]
fn two_columns_of_results_must_agree() {
    with_results(MODEL, "status,conclusion", |_| "completed,success").run(JUDGE).succeeds();
    with_results(MODEL, "started,Result,outcome", |_| "today,0,passed").run(JUDGE).succeeds();
    for other in ["ok,failure", "ok,cancelled"] {
        let folder =
            with_results(MODEL, "status,conclusion", |row| if row == 1 { other } else { "ok,ok" });
        folder.run(JUDGE).fails(2, "ci.csv:3:1: `status` says `ok`, but `conclusion` says `");
        folder.run(&format!("{JUDGE} --result-column conclusion")).finds_a_failure();
    }
}

#[test]
fn rows_that_differ_only_in_a_result_are_one_row() {
    let folder = Sandbox::new()
        .with("model.pict", "A: 1, 2\nB: 1, 2\n$R: x, y\n")
        .with("ci.csv", "A,B,$R,result\n1,1,x,pass\n1,1,y,fail\n");
    let finished = folder.run("run model.pict --results ci.csv").finds_a_failure();
    assert_eq!(finished.after("flaky: "), ["A = 1, B = 1 both passed and failed"]);
    folder.run("run model.pict --results ci.csv --shard 1/2").fails(2, "cannot be used with");
}
