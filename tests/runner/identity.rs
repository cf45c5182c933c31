//! Two processes, or two runs, that must mean the same plan and the same levels.

use std::collections::HashSet;
use std::fmt;
use std::process::Command;

use covary::prelude::*;
use itertools::Itertools;
use proptest::prelude::*;
use tempfile::TempDir;

use crate::{Ran, lines_with, run_ignored, unsaved};

fn run(test: &str, variables: &[(&str, &str)]) -> Ran {
    run_ignored(&format!("identity::{test}"), &["--exact", "--nocapture"], variables)
}

fn variable(name: &str) -> String {
    std::env::var(name).unwrap_or_default()
}

/// What each of two shards printed. The second has its levels reversed.
fn shards(test: &str) -> [Ran; 2] {
    [("1/2", ""), ("2/2", "yes")]
        .map(|(shard, flip)| run(test, &[("COVARY_SHARD", shard), ("FLIP", flip)]))
}

fn rows_of(shards: &[Ran]) -> Vec<&str> {
    shards.iter().flat_map(|shard| lines_with(&shard.stdout, "row ")).sorted().collect()
}

fn flipped<T, const N: usize>(mut levels: [T; N]) -> Vec<T> {
    if !variable("FLIP").is_empty() {
        levels.reverse();
    }
    levels.into()
}

#[test]
fn levels_in_any_order_give_the_same_rows() {
    let rows = || {
        let set = |words: &'static str| words.split(' ').collect::<HashSet<_>>();
        let space = (values(set("a b c d")), values(set("x y z")), subsets(set("p q r")));
        pairwise(space.cover_filter("", |(a, b, _)| (*a, *b) != ("b", "y"))).rows().collect_vec()
    };
    assert!(std::iter::repeat_with(rows).take(8).all_equal());
}

#[test]
#[ignore = "run by the test below"]
fn subject_with_ports() {
    let own = if variable("FLIP").is_empty() { [40_001, 50_002] } else { [60_003, 30_004] };
    exhaustive(values(own).named("port")).run(|port| println!("\nrow {}", own[0] == port));
}

#[test]
fn a_shard_runs_every_row_if_its_labels_may_differ_in_the_others() {
    let shards = shards("subject_with_ports");
    assert_eq!(rows_of(&shards).into_iter().dedup().collect_vec(), ["row false", "row true"]);
    let notice = "this shard runs every row, since another process may have other levels of `port`";
    assert!(shards[1].stderr.contains(notice), "{}", shards[1].stderr);
}

#[test]
#[ignore = "run by the test below"]
fn subject_with_made_up_names() {
    let names = flipped(["Ab", "Zy"]).into_iter().map(str::to_owned).collect_vec();
    exhaustive(values(names.clone())).run(|name| println!("\nrow {}", names[0] == name));
}

#[test]
fn a_string_that_is_no_plain_word_may_differ_too() {
    let shards = shards("subject_with_made_up_names");
    assert_eq!(rows_of(&shards).into_iter().dedup().collect_vec(), ["row false", "row true"]);
}

#[test]
#[ignore = "run by the test below"]
fn subject_with_unnamed_members() {
    let member = |name| each::<bool>().cover_map(move |is_on| format!("{name}{}", u8::from(is_on)));
    let members = flipped(['a', 'b']).into_iter().map(member).collect_vec();
    exhaustive(members).run(|row| println!("\nrow {}", row.iter().sorted().join("")));
}

#[test]
fn shards_miss_no_row_of_members_that_only_their_positions_name() {
    assert_eq!(rows_of(&shards("subject_with_unnamed_members")).into_iter().dedup().count(), 4);
}

#[test]
#[ignore = "run by the test below"]
fn subject_with_examples() {
    let plan = pairwise(((0..3).named("n"), sample(Just(0)).named("given"))).cases(0);
    let plan =
        flipped([7, 8, 9]).into_iter().fold(plan, |plan, own| plan.example(example!(given = own)));
    plan.run(|(n, given)| println!("\nrow {n}\nrow {given}"));
}

#[test]
fn shards_run_each_example_once_in_whatever_order_they_came() {
    assert_eq!(
        rows_of(&shards("subject_with_examples")),
        [0, 1, 2, 7, 8, 9].map(|n| format!("row {n}"))
    );
}

#[cfg(feature = "order")]
#[test]
#[ignore = "run by the test below"]
fn subject_with_orders() {
    let orders = covary::order::permutations(flipped(['a', 'b', 'c']));
    exhaustive(orders).run(|order| println!("\nrow {order:?}"));
}

#[cfg(feature = "order")]
#[test]
fn shards_miss_no_order_of_items_that_came_in_another() {
    assert_eq!(rows_of(&shards("subject_with_orders")).into_iter().dedup().count(), 6);
}

#[test]
#[ignore = "run by the test below"]
fn subject_nests_plans() {
    exhaustive(values(flipped(["a", "b"]))).run(|outer| {
        exhaustive(0..2).run(|inner| println!("\nrow {outer}{inner}"));
        let on_a_thread = || exhaustive(2..4).run(|inner| println!("\nrow {outer}{inner}"));
        let named = std::thread::Builder::new().name("db::worker".to_owned());
        std::thread::scope(|scope| _ = named.spawn_scoped(scope, on_a_thread));
    });
}

#[test]
fn only_the_outermost_plan_is_sharded() {
    let all = ["a", "b"].into_iter().cartesian_product(0..4).map(|(a, b)| format!("row {a}{b}"));
    assert_eq!(rows_of(&shards("subject_nests_plans")), all.collect_vec());
}

#[test]
fn only_the_outermost_plan_is_saved_and_that_holds_what_the_inner_one_drew() {
    let (folder, unlucky) = (TempDir::new().unwrap(), std::cell::Cell::new(None));
    let report = || {
        let failure = exhaustive(0..2).name("outer").regressions(folder.path()).try_run(|outer| {
            let inner = pairwise((0..2, sample(any::<u64>().no_shrink()))).cases(0).explain(false);
            inner.regressions(folder.path()).run(|(_, drawn)| {
                unlucky.set(unlucky.get().or((outer == 1).then_some(drawn)));
                assert!(outer == 0 || unlucky.get() != Some(drawn));
            });
        });
        failure.unwrap_err().to_string()
    };
    let first = report();
    assert!(first.contains("\nminimal case: 1\n"), "{first}");
    assert_eq!((first.matches("saved: ").count(), first.matches("replay: ").count()), (1, 1));
    assert!(report().starts_with("outer failed on the case saved in"));
    assert_eq!(files(folder.path()).len(), 1);
}

#[test]
fn a_plan_on_a_thread_that_a_body_starts_is_not_saved() {
    let folder = TempDir::new().unwrap();
    exhaustive(0..1).run(|_| {
        let inner = || exhaustive(0..2).regressions(folder.path()).try_run(|n| assert_eq!(n, 0));
        let failure = std::thread::scope(|scope| scope.spawn(inner).join()).unwrap().unwrap_err();
        assert!(!failure.to_string().contains("saved: "), "{failure}");
    });
}

#[test]
#[ignore = "run by the test below"]
fn subject_draws() {
    let levels = values(HashSet::from(["a", "b", "c"]));
    exhaustive((levels, sample(any::<u64>()))).cases(9).run(|row| {
        exhaustive((0..1, sample(any::<u64>())))
            .cases(0)
            .run(|inner| println!("\nrow {row:?} {inner:?}"));
    });
}

#[test]
fn a_retry_under_nextest_draws_what_the_first_attempt_did() {
    let drawn = |id| rows_of(&[run("subject_draws", &[("NEXTEST_RUN_ID", id)])]).concat();
    assert_eq!(drawn("one run"), drawn("one run"));
    assert_ne!(drawn("one run"), drawn("another"));
}

#[test]
#[ignore = "run by the test below"]
fn subject_with_one_name_twice() {
    let fails = |bad: u8| {
        let plan = exhaustive(0..bad + 1).name("twin").config(unsaved());
        println!("\n{}", plan.try_run(|level| assert_ne!(level, bad)).unwrap_err());
    };
    fails(1);
    fails(2);
    std::thread::scope(|scope| _ = scope.spawn(|| fails(3)));
    let named = std::thread::Builder::new().name("db::worker".to_owned());
    named.spawn(move || fails(4)).unwrap().join().unwrap();
}

#[test]
fn a_token_replays_its_own_run_among_others_of_its_name_and_on_any_thread() {
    let first = run("subject_with_one_name_twice", &[]);
    let lines = lines_with(&first.stdout, "replay: COVARY_REPLAY=");
    assert_eq!(lines.len(), 4);
    for (index, line) in lines.iter().enumerate() {
        assert!(
            line.contains(" identity::subject_with_one_name_twice ") && line.contains("ignored")
        );
        assert!(line.contains(" -p covary --test runner "), "{line}");
        let token = line.split(['=', ' ']).nth(2).unwrap();
        let again = run("subject_with_one_name_twice", &[("COVARY_REPLAY", token)]);
        let headlines = lines_with(&again.stdout, "twin failed on ");
        let replayed = headlines.iter().positions(|line| line.ends_with("the replayed case"));
        assert_eq!((headlines.len(), replayed.collect_vec()), (4, vec![index]), "{}", again.stdout);
    }
}

#[derive(Clone, PartialEq)]
struct Secret(u32);

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("***")
    }
}

#[test]
fn an_example_must_be_exactly_one_level() {
    let keys = || values([1, 2]).cover_map(Secret).named("key");
    let first = |example| pairwise(keys()).example(example).try_rows().map(|mut rows| rows.next());
    assert_eq!(first(example!(key = Secret(2))), Ok(Some(Secret(2))));
    let error = first(example!(key = Secret(0))).unwrap_err().to_string();
    assert!(error.contains("no valid row gives key = ***"), "{error}");

    #[derive(Debug)]
    struct Opaque(#[expect(dead_code)] Secret);
    let plan = pairwise(keys().cover_map(Opaque)).example(example!(key = Opaque(Secret(2))));
    let error = plan.try_rows().unwrap_err().to_string();
    assert!(error.contains("key = Opaque(***) fits both (key = 1) and (key = 2)"), "{error}");
    let lone = values([1]).cover_map(|n| Opaque(Secret(n))).named("key");
    let error = pairwise(lone).example(example!(key = Opaque(Secret(0)))).try_rows().unwrap_err();
    assert!(error.to_string().contains("prints too little to show which level it is"), "{error}");
}

/// The paths of the saved cases under `folder`.
fn files(folder: &std::path::Path) -> Vec<std::path::PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

#[test]
fn values_that_print_alike_are_each_saved_once() {
    let folder = TempDir::new().unwrap();
    let keys = sample((0..1000_u32).prop_map(Secret));
    let plan = pairwise((0..2, keys)).name("t").regressions(folder.path()).explain(false);
    for (bad, saved) in [(3, 1), (3, 1), (7, 2), (7, 2), (3, 2)] {
        plan.try_run(|(_, key)| assert_ne!(key.0 / 100, bad)).unwrap_err();
        assert_eq!(files(folder.path()).len(), saved);
    }
}

#[test]
fn a_value_that_prints_differently_each_time_is_saved_once() {
    let folder = TempDir::new().unwrap();
    let stamped = sample((0..9).prop_map(|n| (n, std::time::Instant::now())));
    let plan = pairwise((0..2, stamped)).name("t").regressions(folder.path()).explain(false);
    (0..3).for_each(|_| _ = plan.try_run(|(_, (n, _))| assert!(n < 5)).unwrap_err());
    assert_eq!(files(folder.path()).len(), 1);
}

#[test]
fn a_level_that_prints_differently_each_time_is_saved_only_twice() {
    let folder = TempDir::new().unwrap();
    let report = || {
        let scratch = TempDir::new().unwrap();
        let plan = exhaustive(values([scratch.path().join("db")]).named("path")).name("t");
        plan.regressions(folder.path()).try_run(|_| Err(TestCaseError::fail("no"))).unwrap_err()
    };
    report();
    // So far, a level may just have been edited.
    assert!(report().to_string().contains("\nsaved: "));
    assert!(report().to_string().contains("not saved: the labels of `path` seem to change"));
    assert_eq!(files(folder.path()).len(), 2);
}

#[test]
fn addresses_are_saved_only_beside_a_name() {
    let (folder, levels) =
        (TempDir::new().unwrap(), [u8::is_ascii as fn(&u8) -> bool, u8::is_ascii_digit]);
    let report = exhaustive(values(levels).named("f"))
        .regressions(folder.path())
        .try_run(|f| assert!(f(&0)));
    assert!(
        report
            .unwrap_err()
            .to_string()
            .contains("\nnot saved: only addresses tell the levels of `f` apart")
    );

    let named = exhaustive(values(["any", "digit"].into_iter().zip(levels))).name("t");
    let report =
        || named.clone().regressions(folder.path()).try_run(|(_, f)| assert!(f(&0))).unwrap_err();
    assert!(
        report().to_string().contains("\nsaved: ")
            && report().to_string().contains("the case saved in")
    );
}

#[test]
#[ignore = "run by the test below"]
fn subject_with_edited_digits() {
    let digits = values([0]).cover_map(|_| ());
    let drawn = sample(Just(variable("NUMBER").parse::<u8>().unwrap_or(0))).named("n");
    pairwise((digits, drawn)).regressions(variable("FOLDER")).run(|(_, n)| assert_ne!(n, 12));
}

#[test]
fn a_saved_value_with_the_same_digits_in_another_order_is_noticed() {
    let folder = TempDir::new().unwrap();
    let with = |number| {
        run(
            "subject_with_edited_digits",
            &[("NUMBER", number), ("FOLDER", folder.path().to_str().unwrap())],
        )
    };
    assert!(!with("12").passed);
    assert!(with("21").stderr.contains("n = 12 cannot be rebuilt from its strategy"));
}

#[test]
fn folders_have_names_that_windows_allows_and_those_of_the_first_release_are_read() {
    let long = "x".repeat(300);
    for (name, start) in
        [("aux::reads", "_aux.reads"), ("COM1", "_COM1"), ("end.", "end._"), (&long, "xxx")]
    {
        let folder = TempDir::new().unwrap();
        let plan = pairwise(0..3).name(name).regressions(folder.path());
        let report = || plan.try_run(|level| assert_ne!(level, 2)).unwrap_err().to_string();
        report();
        let saved = files(folder.path())[0].parent().unwrap().to_owned();
        let own = saved.file_name().unwrap().to_str().unwrap();
        assert!(own.starts_with(start) && own.len() <= 100, "{own}");
        if cfg!(unix) && name != long {
            let text = "covary saved case, format 1\nlevel value = 2\n";
            std::fs::write(&files(folder.path())[0], text).unwrap();
            std::fs::rename(&saved, saved.with_file_name(name.replace("::", "."))).unwrap();
        }
        assert!(report().contains(" failed on the case saved in "));
    }
}

#[covary::test(regressions = "README.md")]
#[ignore = "run by the test below"]
fn subject_cannot_save(flag: bool) {
    assert!(!flag || variable("BUGGY").is_empty());
}

#[test]
fn a_failure_is_saved_under_the_package_s_root_wherever_the_test_runs() {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--ignored", "subject_cannot_save"]).env("BUGGY", "1");
    let elsewhere = tempfile::tempdir().unwrap();
    let output = command.env_remove("CARGO_MANIFEST_DIR").current_dir(&elsewhere).output();
    let report = String::from_utf8(output.unwrap().stdout).unwrap();
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("README.md");
    assert!(report.contains(&format!("put this in {}", folder.display())), "{report}");
}
