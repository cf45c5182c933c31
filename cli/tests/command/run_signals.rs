//! Signals, in each phase of a command, and the ends of its children.

use std::io::Read;
use std::process::{Child, Command};

use itertools::Itertools;

use crate::run::{run, wait_for_the_end_of, wait_until, with_script};
use crate::{Finished, Sandbox};

fn send(signal: &str, child: &Child) {
    let kill = format!("kill -{signal} {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

/// No solver refutes in a lifetime that 20 pigeons fit in 19 holes. Reading it gives a warning.
fn pigeons() -> String {
    let seat = |pigeon: usize, hole: usize| pigeon * 19 + hole + 1;
    let seated = (0..20).map(|pigeon| (0..19).map(|hole| seat(pigeon, hole)).join(" "));
    let pairs = (0..19).cartesian_product((0..20).array_combinations());
    let apart = pairs.map(|(hole, [a, b])| format!("-{} -{}", seat(a, hole), seat(b, hole)));
    let clauses = seated.chain(apart).collect_vec();
    format!("c 1 a\nc 1 b\np cnf 380 {}\n{} 0\n", clauses.len(), clauses.join(" 0\n"))
}

#[test]
fn a_signal_ends_the_planning_and_the_solver() {
    let wide = (0..30).map(|n| format!("P{n}: 1, 2, 3, 4, 5, 6\n")).join("") + "[P0] >= 0;";
    let folder = Sandbox::new().with("wide.pict", &wide).with("pigeons.cnf", &pigeons());
    for (line, signal) in [
        ("run wide.pict --effort best --time 3600 -- true", "TERM"),
        ("run pigeons.cnf -- true", "INT"),
        ("generate pigeons.cnf --effort best", "INT"),
    ] {
        let mut child = folder.spawn(line);
        // The handler is in place before the model is read, so a warning shows that it is.
        child.stderr.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        send(signal, &child);
        Finished::of(child).fails(130, "");
    }
}

#[test]
fn a_hangup_ends_a_run_unless_it_is_under_nohup() {
    let folder = with_script("kill -HUP $PPID");
    let outlived = folder.shell("nohup covary run model.pict -- sh test.sh").succeeds();
    assert!(outlived.out.starts_with("9 rows covered"), "{outlived:?}");

    // These tests may be under `nohup` themselves.
    if folder.shell("sh -c 'kill -HUP $$'").code.is_none() {
        run(&folder, "").fails(130, "interrupted");
    }
}

#[test]
fn a_row_has_a_session_of_its_own_and_so_no_terminal_to_be_stopped_by() {
    let folder = with_script("ps -o stat= -p $$ > state").with("model.pict", "A: 1");
    run(&folder, "").succeeds();
    assert!(folder.read("state").contains('s'), "{}", folder.read("state"));
}

/// The row's own process ends at once at `SIGTERM`, and its child needs a while.
fn with_server(then: &str) -> Sandbox {
    let server = "trap 'echo asked >> log; sleep 0.1; echo cleaned >> log; exit' TERM\n\
                  sleep 600 & echo $$ > pid; wait";
    let script = format!("sh server.sh &\nuntil [ -s pid ]; do sleep 0.01; done\n{then}");
    with_script(&script).with("server.sh", server).with("model.pict", "A: 1")
}

#[test]
fn the_whole_group_is_asked_once_and_gets_its_time() {
    for (then, code) in [("", 0), ("kill -STOP $(cat pid)", 0), ("kill -TERM $PPID; wait", 130)] {
        let folder = with_server(then);
        assert_eq!(run(&folder, "").code, Some(code), "{then}");
        assert_eq!(folder.read("log"), "asked\ncleaned\n", "{then}");
    }
}

#[test]
fn a_signal_ends_every_job_and_blames_none() {
    let folder = with_script("trap '' TERM; echo $$ >> pids; sleep 600");
    let child = folder.spawn("run model.pict --jobs 3 -- sh test.sh");
    wait_until("three rows", || folder.read("pids").lines().count() == 3);
    send("TERM", &child);
    Finished::of(child).fails(130, "interrupted");
    folder.read("pids").lines().for_each(wait_for_the_end_of);
    assert_eq!(folder.read("covary-runs/model/journal.jsonl").lines().count(), 1);
}
