use std::cell::Cell;
use std::collections::HashSet;
use std::process::Command;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use covary::order::{Checker, Failure, Finding};
use itertools::Itertools;

type Flags = HashSet<&'static str>;

fn sets(flag: &'static str) -> impl Fn(&mut Flags) {
    move |flags| _ = flags.insert(flag)
}

fn lines(report: &Failure) -> Vec<String> {
    let line = |finding: &Finding| match finding {
        Finding::Victim { test, polluters, cleaners, .. } => {
            format!(
                "{test} after {} unless {}",
                polluters.iter().sorted().join("+"),
                cleaners.join("|")
            )
        }
        Finding::Brittle { test, needs, .. } => format!("{test} needs {}", needs.join("+")),
        Finding::Flaky { test, .. } => format!("{test} is flaky"),
        Finding::Broken { test, .. } => format!("{test} is broken"),
        _ => unreachable!(),
    };
    report.findings().iter().map(line).sorted().collect()
}

/// Fails `tenths` times in ten, from a seeded generator that no order resets.
fn flaky(seed: u64, tenths: u64) -> impl Fn(&mut Flags) {
    let state = Cell::new(seed);
    move |_| {
        state.set(state.get().wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407));
        assert!((state.get() >> 33) % 10 >= tenths);
    }
}

#[test]
fn every_role_is_named_among_sixteen_tests_in_any_forward_order() {
    for seed in 0..12 {
        let mut checker = Checker::new(Flags::new)
            .test("victim", |flags| assert!(!flags.contains("dirt")))
            .test("polluter", sets("dirt"))
            .test("pair_victim", |flags| assert!(!(flags.contains("a") && flags.contains("b"))))
            .test("a", sets("a"))
            .test("b", sets("b"))
            .test("hidden", sets("mud"))
            .test("cleaner", |flags| _ = flags.remove("mud"))
            .test("mud_victim", |flags| assert!(!flags.contains("mud")))
            .test("setter", sets("ready"))
            .test("brittle", |flags| assert!(flags.contains("ready")))
            .test("coin", flaky(seed, 4 + seed % 4));
        for bystander in 0..5 {
            checker = checker.test(bystander.to_string(), |_| ());
        }
        let report =
            checker.shuffled().seed(seed).effort(covary::Effort::Fast).try_run().unwrap_err();
        let expected = [
            "brittle needs setter",
            "coin is flaky",
            "mud_victim after hidden unless cleaner",
            "pair_victim after a+b unless ",
            "victim after polluter unless ",
        ];
        assert_eq!(lines(&report), expected, "{report}");
    }
}

#[test]
fn a_brittle_test_is_one_finding_however_many_set_it_up() {
    let checker =
        Checker::new(Flags::new).test("brittle", |flags| assert!(flags.contains("ready")));
    let checker = ["a", "b", "c"].iter().fold(checker, |own, &name| own.test(name, sets("ready")));
    let report = checker.try_run().unwrap_err();
    let [Finding::Brittle { needs, alternatives, .. }] = report.findings() else {
        panic!("{report}")
    };
    assert!(*needs == ["a"] && *alternatives == [["b"], ["c"]], "{report}");
    let text = "agree)\n  it also passes after each of `b` and `c`\n";
    assert!(report.to_string().contains(text), "{report}");
}

#[test]
fn a_flaky_test_never_gets_another_blamed() {
    for (seed, tenths) in (0..30).cartesian_product([1, 5, 8]) {
        let checker = Checker::new(Flags::new).test("a", sets("a")).test("b", sets("b"));
        if let Err(report) = checker.test("coin", flaky(seed, tenths)).try_run() {
            assert!(lines(&report).iter().all(|line| line.starts_with("coin is ")), "{report}");
        }
    }
}

#[test]
fn separate_polluters_and_a_broken_test_each_get_a_finding() {
    let report = Checker::new(Flags::new)
        .test("victim", |flags| assert!(flags.is_empty()))
        .test("a", sets("a"))
        .test("b", sets("b"))
        .test("wrong", |flags| assert!(flags.len() > 9, "too few"))
        .try_run()
        .unwrap_err();
    assert_eq!(
        lines(&report),
        ["victim after a unless ", "victim after b unless ", "wrong is broken"]
    );
    assert!(report.to_string().contains("broken: `wrong` failed all "));
}

/// The orders in which a passing checker ran the tests `c`, `a`, `bb` and `d`.
fn orders(options: impl for<'a> Fn(Checker<'a, ()>) -> Checker<'a, ()>) -> Vec<String> {
    let log = &Mutex::new(Vec::new());
    let mut checker = Checker::new(|| log.lock().unwrap().push(String::new()));
    for name in ["c", "a", "bb", "d"] {
        checker =
            checker.test(name, move |_| log.lock().unwrap().last_mut().unwrap().push_str(name));
    }
    options(checker).run();
    log.lock().unwrap().clone()
}

#[test]
fn tests_run_alone_then_forward_then_reversed_then_covering() {
    let orders = orders(|checker| checker);
    assert_eq!(orders[..6], ["d", "bb", "a", "c", "cabbd", "dbbac"]);
    let triples = orders[4..].iter().flat_map(|order| order.chars().dedup().combinations(3));
    assert_eq!(triples.unique().count(), 4 * 3 * 2);
}

#[test]
fn the_user_can_choose_the_order() {
    assert_eq!(orders(|checker| checker.once(true)), ["cabbd"]);
    assert_eq!(orders(|checker| checker.once(true).sorted_by_name()), ["abbcd"]);
    assert_eq!(
        orders(|checker| checker.once(true).sorted_by(|a, b| b.len().cmp(&a.len()))),
        ["bbcad"]
    );
    assert_eq!(
        orders(|checker| checker.once(true).sorted_by_name().first("d").last("a")),
        ["dbbca"]
    );
    let shuffled = |seed| orders(|checker| checker.once(true).shuffled().seed(seed));
    assert_eq!(shuffled(1), shuffled(1));
    assert!((0..9).map(shuffled).unique().count() > 4);
}

#[test]
fn pins_and_rules_hold_in_every_order() {
    assert!(orders(|checker| checker.first("d")).iter().all(|order| order.starts_with('d')));
    for order in orders(|checker| checker.before("d", "c").last("a")) {
        assert!(order.find('c').is_none_or(|c| order[..c].contains('d')), "{order}");
        assert!(order.find('a').is_none_or(|a| a == 4), "{order}");
    }
}

#[test]
fn a_declared_need_is_no_finding() {
    let checker = Checker::new(Flags::new)
        .test("reads", |flags| assert!(flags.contains("ready") && !flags.contains("dirt")))
        .test("prepares", sets("ready"))
        .test("soils", sets("dirt"))
        .before("prepares", "reads");
    assert_eq!(lines(&checker.try_run().unwrap_err()), ["reads after soils unless "]);
}

#[test]
fn child_processes_clean_statics_and_survive_a_crash() {
    static IS_DIRTY: AtomicBool = AtomicBool::new(false);
    let report = Checker::new(|| ())
        .test("exits", |_| {
            if IS_DIRTY.load(Ordering::Relaxed) {
                std::process::exit(3);
            }
        })
        .test("soils", |_| IS_DIRTY.store(true, Ordering::Relaxed))
        .test("moves", |_| std::env::set_current_dir("src").unwrap())
        .timeout(Duration::from_secs(60))
        .try_run()
        .unwrap_err();
    assert_eq!(lines(&report), ["exits after soils unless "]);
    assert!(report.to_string().contains("error: the process ended"), "{report}");
    assert!(!IS_DIRTY.load(Ordering::Relaxed));
}

#[test]
fn a_static_that_nothing_resets_fails_with_advice() {
    static IS_READY: AtomicBool = AtomicBool::new(false);
    let failure = Checker::new(|| ())
        .test("prepares", |_| IS_READY.store(true, Ordering::Relaxed))
        .test("reads", |_| assert!(IS_READY.load(Ordering::Relaxed)))
        .try_run()
        .unwrap_err();
    assert!(failure.to_string().ends_with("such as a static, set `fork`."), "{failure}");
}

#[test]
fn a_pass_says_what_ran() {
    let two = Checker::new(|| ()).test("reads", |_| ()).test("writes", |_| ());
    let summary = two.try_run().unwrap();
    assert_eq!((summary.tests(), summary.orders()), (2, 2));
    assert_eq!(summary.to_string(), "ran 2 tests alone and in 2 orders (strength 2)");
    assert_eq!(two.once(true).try_run().unwrap().to_string(), "ran 2 tests in 1 order (forward)");
}

#[test]
#[ignore = "fails on purpose, for the test below"]
fn planted() {
    Checker::new(Flags::new)
        .test("sees, a/b", |flags| assert!(flags.is_empty(), "found dirt"))
        .test("idle", |_| ())
        .test("soils", sets("dirt"))
        .run();
}

#[test]
fn the_replay_line_runs_the_order_again() {
    let run = |token: &str| {
        let mut test = Command::new(std::env::current_exe().unwrap());
        let output =
            test.args(["--ignored", "planted"]).env("COVARY_REPLAY", token).output().unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    };
    let report = run("");
    let line = report.lines().find_map(|line| line.split_once("COVARY_REPLAY=")).unwrap().1;
    let token = &shlex::split(line).unwrap()[0];
    let replayed = run(token);
    assert!(replayed.contains("failed in the replayed order\n`sees, a/b` failed"), "{replayed}");
    assert!(replayed.contains("COVARY_REPLAY runs one order"), "{replayed}");
    assert!(run(&token.replace("soils", "soil")).contains("did you mean `soils`?"));
}

#[test]
fn mistakes_are_named() {
    let two = || Checker::new(|| ()).test("reads", |_| ()).test("writes", |_| ());
    let error =
        |checker: Checker<'_, ()>| checker.try_run().unwrap_err().error().unwrap().to_string();
    assert_eq!(error(two().first("raeds")), "no test is named `raeds`; did you mean `reads`?");
    assert!(error(two().test("reads", |_| ())).starts_with("two tests are named `reads`"));
    assert!(error(two().once(true).strength(2)).starts_with("`once` runs one order"));
    let cycle = error(two().first("reads").before("writes", "reads"));
    assert!(cycle.starts_with("no order has `reads` before `writes` before `reads`"), "{cycle}");
    assert_eq!(error(Checker::new(|| ())), "there is nothing to put in order");
    let no_state = error(Checker::new(|| panic!("no database")).test("reads", |_| ()));
    assert!(
        no_state.starts_with("cannot make the tests' state") && no_state.ends_with("no database")
    );
}

#[test]
fn a_polluter_is_found_when_every_other_test_cleans_up() {
    for (polluter, victim) in (0..9).cartesian_product(0..9).filter(|(a, b)| a != b) {
        let checker = (0..9).fold(Checker::new(|| false), |checker, own| {
            checker.test(own.to_string(), move |is_dirty| {
                assert!(own != victim || !*is_dirty);
                *is_dirty = own == polluter;
            })
        });
        let found = lines(&checker.effort(covary::Effort::Fast).try_run().unwrap_err());
        assert!(
            found.len() == 1 && found[0].starts_with(&format!("{victim} after {polluter} unless "))
        );
    }
}

#[test]
fn each_test_has_a_thread_of_its_own_name_and_fresh_locals() {
    thread_local!(static IS_MARKED: Cell<bool> = const { Cell::new(false) });
    for forks in [false, true] {
        let test = |name| {
            move |_: &mut Flags| {
                assert_eq!(
                    (IS_MARKED.replace(true), std::thread::current().name()),
                    (false, Some(name))
                );
            }
        };
        Checker::new(Flags::new).fork(forks).test("a", test("a")).test("b", test("b")).run();
    }
}

#[test]
fn a_child_knows_tests_by_their_names() {
    let mut tests = [("soils", true), ("reads", false), ("idles", false)];
    tests.rotate_left(usize::from(std::env::var_os("COVARY_CHILD").is_some()));
    let checker = tests.into_iter().fold(Checker::new(|| false), |checker, (name, soils)| {
        checker.test(name, move |is_dirty| {
            *is_dirty |= soils;
            assert!(name != "reads" || !*is_dirty);
        })
    });
    assert_eq!(lines(&checker.fork(true).try_run().unwrap_err()), ["reads after soils unless "]);
}

#[test]
fn the_victims_of_one_polluter_share_an_entry_of_the_report() {
    let checker = ["a", "b", "c"].into_iter().fold(Checker::new(Flags::new), |checker, name| {
        checker.test(name, |flags| assert!(flags.is_empty()))
    });
    let report = checker.test("soils", sets("dirt")).try_run().unwrap_err();
    let text = report.to_string();
    assert_eq!((report.findings().len(), text.matches("victim: ").count()), (3, 1));
    assert!(
        text.contains("each of `a`, `b` and `c` passes alone, and fails after `soils`"),
        "{text}"
    );
}

#[test]
#[should_panic]
#[ignore = "run by the test below"]
fn subject_with_a_mistake() {
    Checker::new(|| ()).test("a", |_| ()).before("a", "typo").run();
}

#[test]
#[cfg(unix)]
fn a_mistake_is_not_the_panic_that_a_test_should_have() {
    let mut command = std::process::Command::new(std::env::current_exe().unwrap());
    let output = command.args(["subject_with_a_mistake", "--ignored"]).output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(!output.status.success() && said.contains("not the panic that its"), "{said}");
}
