use std::io::Read;

use serde_json::{Value, json};

use crate::{Finished, MODEL, Sandbox};

const ODD: &str = "Na\"me|x; \"q\", a\tb, <b>|*\\, é\u{1}\nmax_size; 1\n";

fn uniform(factors: usize, levels: usize) -> String {
    let values = (0..levels).map(|level| level.to_string()).collect::<Vec<_>>().join(", ");
    (0..factors).map(|factor| format!("P{factor}: {values}\n")).collect()
}

#[test]
fn the_suite_goes_to_standard_output_and_its_size_to_standard_error() {
    let folder = Sandbox::new();
    let ran = folder.run("generate model.pict --strength max").succeeds();
    assert!(ran.out.starts_with("Os\tFs\tThreads\n"));
    assert_eq!(
        (ran.out.lines().count(), &*ran.err),
        (7, "6 rows at strength 3, which is minimal\n")
    );
    let piped = folder.pipe(MODEL, "generate - --strength 3 --quiet").succeeds();
    assert_eq!((piped.out, &*piped.err), (ran.out, ""));
}

#[test]
fn every_format_escapes_its_cells() {
    let print = |format: &str| {
        let line = format!("generate - --separator ; --alias / --format {format}");
        Sandbox::new().pipe(ODD, &line).succeeds().out
    };
    assert_eq!(print("tsv"), "Na\"me|x\tmax_size\n\"\"\"q\"\", a\tb, <b>|*\\, é\u{1}\"\t1\n");
    assert_eq!(print("csv"), "\"Na\"\"me|x\",max_size\n\"\"\"q\"\", a\tb, <b>|*\\, é\u{1}\",1\n");
    assert_eq!(
        print("markdown"),
        "| Na\"me\\|x | max_size |\n| --- | --- |\n| \"q\", a&#9;b, \\<b\\>\\|\\*\\\\, é&#1; | 1 |\n"
    );
    let rows = json!([{"Na\"me|x": "\"q\", a\tb, <b>|*\\, é\u{1}", "max_size": "1"}]);
    assert_eq!(print("json").parse::<Value>().unwrap(), rows);
    let matrix = print("github");
    assert_eq!(
        (matrix.parse::<Value>().unwrap(), matrix.lines().count()),
        (json!({"include": rows}), 1)
    );
}

#[test]
fn what_a_formats_reader_cannot_take_is_said() {
    let folder = Sandbox::new();
    folder.pipe(&uniform(2, 17), "generate - -f github").fails(2, "GitHub runs at most 256 jobs");
    let ran = folder.pipe("A: -1, =1+1", "generate - -f csv").succeeds();
    assert!(ran.err.starts_with("warning: a spreadsheet takes \"=1+1\" for a formula"), "{ran:?}");
}

#[test]
fn a_seed_decides_the_suite() {
    let run = |seed| {
        Sandbox::new().pipe(&uniform(6, 3), &format!("generate - -e fast --seed {seed}")).out
    };
    assert_eq!(run(1), run(1));
    assert_ne!(run(1), run(2));
}

#[test]
fn keep_completes_a_suite() {
    let folder = Sandbox::new().with("old.csv", "threads;OS;fs\r\n8;mac;ext4\r\n");
    let ran = folder.run("generate model.pict --keep old.csv").succeeds();
    assert_eq!(ran.out.lines().nth(1), Some("mac\text4\t8"));
    assert_eq!(folder.pipe(&ran.out, "generate model.pict --keep -").out, ran.out);
    let broken = folder.pipe("Os,Fs\nlinux,apfs\n", "generate model.pict --keep -");
    broken.fails(2, "<stdin>:2:1: the row breaks the constraint `IF [Fs]");
}

#[test]
fn max_rows_says_what_is_covered_even_when_quiet() {
    let ran = Sandbox::new().run("generate model.pict --max-rows 2 --quiet").succeeds();
    assert_eq!(ran.out.lines().count(), 3);
    assert_eq!(ran.err, "incomplete: 2 rows at strength 2, covering 6 of 11 tuples (54.5%)\n");
}

#[test]
fn mistakes_exit_with_2() {
    let folder = Sandbox::new().with("typo.pict", "Size: 1, 2\n[Sise] = 1;");
    let ran = folder.run("generate typo.pict");
    ran.fails(2, "");
    assert_eq!(ran.err, "typo.pict:2:1: unknown parameter `Sise`; did you mean `Size`?\n");
    folder.run("generate absent.pict").fails(2, "cannot read absent.pict");
    folder.run("generate model.pict --strength 4").fails(2, "use 3 or less");
    folder.run("generate model.pict --max-tuples 5").fails(2, "the limit is 5");
    folder.run("generate model.pict --time=-1").fails(2, "expected a number of seconds");
    folder.run("generate model.pict --effort fast --time 1").fails(2, "leave one of them out");
    folder.run("generate - --keep -").fails(2, "cannot both be standard input");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = Sandbox::new().with("wide.pict", &uniform(2, 200));
    for command in
        ["generate wide.pict -e fast", "generate wide.pict -e fast -f csv", "pict wide.pict"]
    {
        let mut child = folder.spawn(command);
        child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
        assert_eq!(Finished::of(child).succeeds().err, "");
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_prints_the_best_complete_suite() {
    // The handler is in place before the model is read, so this warning shows that it is.
    let folder = Sandbox::new().with("hard.pict", &format!("{}[P0] >= 0;", uniform(12, 4)));
    let mut child = folder.spawn("generate hard.pict --time 3600");
    child.stderr.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    let kill = format!("kill -INT {}", child.id());
    assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    folder.pipe(&Finished::of(child).succeeds().out, "coverage hard.pict -").succeeds();
}

#[test]
fn jobs_change_neither_rows_nor_coverage() {
    let folder = Sandbox::new().with("large.pict", &format!("{}Last: 1, 2", uniform(21, 6)));
    let generate = |jobs| folder.run(&format!("generate large.pict -s 4 -e fast --jobs {jobs}"));
    let rows = generate(1).succeeds().out.clone();
    assert!(generate(4).succeeds().out == rows);
    let fewer = rows.lines().take(5_000).collect::<Vec<_>>().join("\n");
    let coverage = |jobs| folder.pipe(&fewer, &format!("coverage large.pict - -s 4 -j {jobs}")).out;
    let report = coverage(1);
    assert!(report.contains("incomplete: ") && coverage(4) == report, "{report}");
    generate(0).fails(2, "--jobs");
}

#[test]
fn constraints_that_are_too_hard_say_how_to_allow_more() {
    let apart = (0..6).flat_map(|a| (0..a).map(move |b| format!("[P{a}] <> [P{b}];\n")));
    let folder = Sandbox::new().with("holes.pict", &(uniform(6, 5) + &apart.collect::<String>()));
    folder.run("generate holes.pict --max-conflicts 10").fails(
        2,
        "the constraints are too hard: the solver could not tell within 10 conflicts whether some \
         levels fit a valid row; simplify them, or raise `max_conflicts`",
    );
    folder.run("generate holes.pict").fails(2, "together leave no valid row");
}
