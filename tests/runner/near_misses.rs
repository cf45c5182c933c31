//! The values of examples and of `also`, as seeds.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Debug;

use covary::Plan;
use covary::prelude::*;
use itertools::Itertools;
use proptest::prelude::*;
use tempfile::TempDir;

use crate::{Io, failure_of, lines_with, run_ignored, unsaved};

const TIME: &str = "2024-02-29T23:59:07Z";

fn times() -> Plan<String> {
    pairwise(each::<String>().named("time")).example(example!(time = TIME.to_owned())).seed(1)
}

/// With the line of the summary on near misses.
fn run<T: Debug + 'static>(plan: Plan<T>) -> (Vec<T>, String) {
    let mut all = Vec::new();
    let summary = plan.config(unsaved()).try_run(|value| all.push(value)).unwrap().to_string();
    (all, lines_with(&summary, "  near misses: ").concat())
}

#[test]
fn each_token_is_dropped_and_doubled_and_gets_each_kind_of_character() {
    let (all, _) = run(times());
    let tokens = ["2024", "-", "02", "-", "29", "T", "23", ":", "59", ":", "07", "Z"];
    for (place, token) in tokens.iter().enumerate() {
        let (before, after) = (tokens[..place].concat(), tokens[place + 1..].concat());
        let middles = all.iter().filter_map(|own| own.strip_prefix(&before)?.strip_suffix(&after));
        let middles = middles.collect_vec();
        assert!(middles.contains(&"") && middles.contains(&&*token.repeat(2)), "{token}");
        for marks in [" \t", "\r\n", "\"'\\`%&"] {
            assert!(middles.iter().any(|own| own.contains(|letter| marks.contains(letter))));
        }
        assert!(middles.iter().any(|own| !own.is_ascii()), "{token}");
    }
    assert!(all.iter().any(|own| own.strip_prefix(TIME).is_some_and(|end| end.trim() != end)));
}

#[test]
fn a_seed_with_more_near_misses_than_cases_has_them_all() {
    let words = ('a'..='z').cartesian_product(["x", "y"]).map(|(a, b)| format!("{a}{b}"));
    let words = words.collect_vec();
    let text = words.join(" ");
    let seed = text.clone();
    let (all, line) =
        run(pairwise(each::<String>().named("text")).example(example!(text = seed.clone())));
    assert!(line.ends_with(" passed"), "{line}");
    for word in &words {
        assert!(all.contains(&text.replace(word, "")), "{word} was never dropped");
    }
}

#[test]
fn a_flaw_behind_valid_text_is_found_shrunk_and_saved() {
    let (folder, body) = (TempDir::new().unwrap(), |time: String| {
        let hour = time.strip_prefix("2024-02-29T").and_then(|rest| rest.split_once(':'));
        assert!(hour.is_none_or(|(hour, _)| !hour.is_empty()));
    });
    let plan = times().name("t").regressions(folder.path());
    let report = plan.try_run(body).unwrap_err().to_string();
    assert!(report.starts_with("t failed on a near miss after its 10 rows"), "{report}");
    assert!(report.contains("minimal case: time = \"2024-02-29T:\"\n"), "{report}");
    let report = plan.try_run(body).unwrap_err().to_string();
    assert!(report.starts_with("t failed on the case saved in "), "{report}");
}

#[test]
fn bytes_lists_and_maps_are_seeds_too() {
    let bytes = bounded::<Vec<u8>>().also([b"GET /a\r\n".to_vec()]);
    let (all, _) = run(pairwise(bytes));
    assert!(all.contains(&b" /a\r\n".to_vec()) && all.contains(&b"GET /a\n".to_vec()));
    assert!(all.iter().any(|own| own.starts_with(b"GET") && str::from_utf8(own).is_err()));

    let words = |all: &[&str]| all.iter().map(|&own| own.to_owned()).collect_vec();
    let plan = pairwise(each::<Vec<String>>().named("words"));
    let (all, _) = run(plan.example(example!(words = words(&["--jobs", "42"]))));
    for near in [&["42", "--jobs"][..], &["--jobs"], &["-jobs", "42"], &["--jobs", "4242"]] {
        assert!(all.contains(&words(near)), "{near:?}");
    }

    let map = |key: &str| BTreeMap::from([(key.to_owned(), 7_u8)]);
    let plan = pairwise(each::<BTreeMap<String, u8>>().named("map"));
    assert!(run(plan.example(example!(map = map("max-age")))).0.contains(&map("maxage")));
}

#[test]
fn a_list_in_also_is_a_class_that_must_pass() {
    let lists = || bounded::<Vec<u8>>().longest(5).also([vec![9, 8, 7]]).named("list");
    let rows = pairwise((lists(), each::<Io>())).rows().collect_vec();
    assert_eq!(rows.iter().filter(|(list, _)| *list == [9, 8, 7]).count(), 3);

    let rejects = |list: &[u8]| {
        prop_assume!(list != [9, 8, 7]);
        Ok(())
    };
    let report = failure_of(pairwise(lists()), |list| rejects(&list)).to_string();
    assert!(report.contains("list = [9, 8, 7]"), "{report}");
    let nested = pairwise(bounded::<Vec<_>>().of(lists()).named("lists"));
    let report = failure_of(nested, |all| all.iter().try_for_each(|own| rejects(own))).to_string();
    assert!(report.contains("lists = [[9, 8, 7]]"), "{report}");

    let too_long = pairwise(bounded::<Vec<u8>>().longest(1).also([vec![1, 2]]));
    let error = too_long.try_rows().unwrap_err().to_string();
    assert!(
        error.starts_with("the collection [1, 2] in `also` lies outside its bounds"),
        "{error}"
    );
    let set = || bounded::<HashSet<u8>>().also([HashSet::from_iter(0..20)]);
    assert!(pairwise(set()).rows().contains(&HashSet::from_iter(0..20)));
}

#[test]
fn none_leaves_the_bounds_the_filters_or_the_constraints() {
    let path = bounded::<String>().alphabet("ab/").longest(6).also(["a/b/a".to_owned()]);
    let path = path.cover_filter("relative", |path| !path.starts_with('/')).named("path");
    let digits = bounded::<Vec<u8>>().of(bounded().range(b'0'..=b'9')).longest(4).named("digits");
    let plan = pairwise((path, digits, each::<bool>().named("flag")))
        .require(constraint!(|path: String, flag: bool| flag || !path.ends_with('/')))
        .example(example!(digits = b"123".to_vec()));
    let (all, summary) = run(plan);
    assert!(all.iter().any(|(path, ..)| path == "a/b//a"), "{summary}");
    for (path, digits, flag) in all {
        assert!(path.len() <= 6 && path.chars().all(|own| "ab/".contains(own)), "{path}");
        assert!(!path.starts_with('/') && (flag || !path.ends_with('/')), "{path}");
        assert!(digits.len() <= 4 && digits.iter().all(u8::is_ascii_digit), "{digits:?}");
    }
}

#[test]
fn a_sample_gets_none() {
    let space = (sample("[a-z]{3}").named("word"), each::<u8>());
    let (all, summary) = run(pairwise(space).example(example!(word = TIME.to_owned())));
    assert!(all.iter().all(|(word, _)| word == TIME || word.len() == 3));
    assert_eq!(summary, "");
}

#[test]
fn the_rest_of_its_example_stays() {
    let space =
        (each::<String>().named("text"), each::<u32>().named("radix"), each::<Io>().named("io"));
    let example = example!(text = "ff_ff".to_owned(), radix = 7_316_u32, io = Io::Direct);
    let (all, _) = run(pairwise(space).example(example));
    assert!(all.contains(&("ffff".to_owned(), 7_316, Io::Direct)));
}

#[test]
fn a_seed_inside_a_list_is_drawn_near() {
    let names = bounded::<Vec<String>>().of(bounded().also([TIME.to_owned()]));
    let (all, _) = run(pairwise(names).seed(1));
    assert!(all.concat().iter().filter(|own| own.contains("-29T") && *own != TIME).count() > 20);
}

#[test]
fn the_summary_counts_only_those_that_ran() {
    let count = |line: &str, what: &str| -> usize {
        let words = line.split([' ', ',']).collect_vec();
        words[words.iter().position(|word| *word == what).expect(line) - 1].parse().unwrap()
    };
    let (all, line) = run(times());
    assert!((150..=all.len()).contains(&count(&line, "passed")), "{line}");
    assert!(line.ends_with(" passed"), "{line}");

    let mut cases = 0;
    let summary = times().cases(8).try_run(|time| {
        cases += 1;
        prop_assume!(!time.contains("29T") || time == TIME);
        Ok(())
    });
    let line = lines_with(&summary.unwrap().to_string(), "  near misses: ").concat();
    assert!(count(&line, "passed") + count(&line, "rejected") <= 32 && cases < 100, "{line}");
    assert!(line.ends_with(", 358 not tried within `cases`"), "{line}");
    assert_eq!(run(times().rows_only(true)).1, "");
}

/// Too long for its value to be the replay token.
#[covary::test(config = unsaved(), seed = 2)]
#[example(text = "word ".repeat(50))]
#[ignore = "run by the test below"]
fn planted(text: String) {
    let words = text.split_terminator(' ').collect_vec();
    assert!(words.iter().filter(|own| **own == "word").count() != 49 || !words.contains(&""));
}

#[test]
fn one_is_found_in_a_shard_and_in_a_child_and_is_replayed() {
    let run = |name, value: &str| {
        let ran = run_ignored("near_misses::planted", &[], &[(name, value)]);
        assert!(!ran.passed, "{}", ran.stdout);
        ran.stdout + &ran.stderr
    };
    assert!(run("PROPTEST_FORK", "true").contains("failed on a near miss"));
    let report = run("COVARY_SHARD", "1/2");
    let token = report.split("COVARY_REPLAY=").nth(1).unwrap().split(' ').next().unwrap();
    assert!(token.contains(".miss."), "{report}");
    assert!(run("COVARY_REPLAY", token).contains("failed on the replayed case"));
}

#[test]
fn each_number_goes_to_the_greatest_of_each_type() {
    let (all, _) = run(times());
    for greatest in [255, 65_535, i32::MAX as u64, u32::MAX.into(), i64::MAX as u64, u64::MAX] {
        assert!(all.contains(&TIME.replace("59", &greatest.to_string())), "{greatest}");
    }
}

#[derive(Debug, Clone, Cover)]
#[cover(size = 9)]
enum Sum {
    Digit(#[cover(bounded().range(..10))] u8),
    Add(Box<Sum>, Box<Sum>),
}

impl Sum {
    fn digits(&self) -> Vec<u8> {
        match self {
            Self::Digit(digit) => vec![*digit],
            Self::Add(left, right) => [left.digits(), right.digits()].concat(),
        }
    }
}

#[test]
fn a_strict_precondition_is_led_on_by_what_it_took_and_no_bound_is_left() {
    let mut passed = HashSet::new();
    let plan = pairwise((each::<Sum>(), each::<Io>())).config(unsaved()).cases(64).seed(1);
    plan.run(|(sum, _)| {
        let digits = sum.digits();
        assert!(digits.len() <= 5 && digits.iter().all(|digit| *digit < 10), "{sum:?}");
        prop_assume!(digits.iter().all(|digit| [4, 9].contains(digit)));
        passed.insert(digits);
        Ok(())
    });
    // Of independent draws of four digits, one in 700 would be such a mix.
    let mixes = passed.iter().filter(|all| all.len() >= 4 && !all.iter().all_equal());
    assert!(mixes.count() >= 5, "{passed:?}");
}

#[derive(Debug, Clone, PartialEq, Cover)]
enum Body {
    Empty,
    Text(String, Option<u16>),
}

#[derive(Debug, Clone, PartialEq, Cover)]
#[require(|port, tls| port != 80 || !tls)]
struct Message {
    port: u16,
    tls: bool,
    body: Body,
    headers: Vec<(String, u8)>,
}

#[test]
fn a_value_that_is_given_whole_runs_first_and_is_a_seed() {
    let message = |text: &str| Message {
        port: 8_443,
        tls: true,
        body: Body::Text(text.to_owned(), Some(700)),
        headers: vec![("Host".to_owned(), 7)],
    };
    let space = || (each::<Message>().named("message"), each::<(i64, char)>().named("pair"));
    let given = example!(message = message("a=1;b"), pair = (-70_i64, 'é'));
    let (all, _) = run(pairwise(space()).example(given));
    assert_eq!(all[0], (message("a=1;b"), (-70, 'é')));
    assert!(all.contains(&(message("a=;b"), (-70, 'é'))));

    let refused = example!(message = Message { port: 80, ..message("") });
    let failure = pairwise(space()).example(refused).try_run(|_| ()).unwrap_err();
    assert!(failure.to_string().contains("name its members"), "{failure}");
}

#[test]
fn a_whole_value_whose_text_hides_a_field_is_not_taken_for_another() {
    #[derive(Cover)]
    struct Login {
        user: String,
        pin: u16,
    }
    impl Debug for Login {
        fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            f.debug_struct("Login").field("user", &self.user).finish()
        }
    }
    let login = example!(login = Login { user: "root".to_owned(), pin: 4_711 });
    let plan = pairwise(each::<Login>().named("login")).example(login).config(unsaved());
    let failure = plan.try_run(|login| assert_ne!(login.pin, 4_711)).unwrap_err();
    assert!(failure.to_string().contains("derive `PartialEq`, or name its"), "{failure}");
}

#[covary::test(cases = 0, must_reach = "given", timeout = 0)]
#[example(message.port in "any", message.port = 8_443, message.body.Text.0 = "a=1")]
fn a_literal_takes_the_type_of_its_field(message: Message) {
    if matches!(&message, Message { port: 8_443, body: Body::Text(text, _), .. } if text == "a=1") {
        reached!("given");
    }
}

/// Whether the near miss of [`PAIR`] with the greatest `u16` runs, from each of some seeds.
fn always_runs<T: std::fmt::Debug + 'static>(
    plan: covary::Plan<T>,
    texts: impl Fn(T) -> Option<Vec<String>>,
) -> bool {
    (0..6).all(|seed| {
        let mut has_run = false;
        plan.clone().seed(seed).cases(100).run(|value| {
            let texts =
                texts(value).ok_or(proptest::prelude::TestCaseError::reject("it is assumed"))?;
            has_run |= texts.iter().any(|text| text == "key=65535;x");
            Ok(())
        });
        has_run
    })
}

const PAIR: &str = "key=12;x";

#[test]
fn the_values_drawn_beside_a_near_miss_do_not_lose_it() {
    let plan = pairwise((each::<String>().named("text"), (0..9).named("mode"), each::<u8>()));
    let plan = plan.example(example!(text = PAIR.to_owned()));
    assert!(always_runs(plan.clone(), |(text, _, number)| (number % 2 == 0).then(|| vec![text])));
    let rule = constraint!(|text: String, mode: i32| mode == 3 || !text.contains(';'));
    assert!(always_runs(plan.require(rule), |(text, ..)| Some(vec![text])));
}

#[test]
fn a_seed_may_be_dependent_or_inside_a_list() {
    let text = |most| bounded::<String>().longest(most);
    let lengths = || bounded::<usize>().range(30..=50);
    let given = pairwise(lengths().cover_flat_map(move |most| text(most).named("text")));
    assert!(always_runs(given.example(example!(text = PAIR.to_owned())), |text| Some(vec![text])));
    let special = lengths().cover_flat_map(move |most| text(most).also([PAIR.to_owned()]));
    assert!(always_runs(pairwise(special), |text| Some(vec![text])));
    let elements = bounded::<Vec<String>>().of(text(50).also([PAIR.to_owned()])).longest(3);
    assert!(always_runs(pairwise(elements), Some));
}

#[test]
fn a_field_that_prints_in_a_way_of_its_own_hides_no_other() {
    use std::net::Ipv4Addr;
    use std::time::Duration;

    let plan = pairwise(each::<Vec<(String, Ipv4Addr, Duration)>>().named("all")).example(
        example!(all = vec![(PAIR.to_owned(), Ipv4Addr::LOCALHOST, Duration::from_millis(1_500))]),
    );
    assert!(always_runs(plan, |all| Some(all.into_iter().map(|entry| entry.0).collect())));
}
