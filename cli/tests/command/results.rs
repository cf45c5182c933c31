//! `covary run --results`

use crate::Sandbox;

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
