//! Regular expressions as spaces.

use std::collections::BTreeSet;

use covary::prelude::*;
use itertools::{Itertools, iproduct};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use regex_automata::meta::Regex;
use tempfile::TempDir;

use crate::{Io, failure_of, unsaved};

fn texts(space: impl Space<Value = String>, cases: u32) -> BTreeSet<String> {
    let mut all = BTreeSet::new();
    pairwise(space).config(unsaved()).cases(cases).run(|text| _ = all.insert(text));
    all
}

/// Pieces of a pattern, each with the texts that stand for its levels.
const PIECES: [(&str, &[&str]); 7] = [
    ("(?:x|y|z)", &["x", "y", "z"]),
    ("[b-dq]", &["b", "d", "q"]),
    ("m?", &["", "m"]),
    ("n{2,5}", &["nn", "nnn", "nnnnn"]),
    ("(?:on|off|)", &["on", "off", ""]),
    ("é*", &["", "é", "éé"]),
    ("(?:k[1-3]|j)", &["k1", "k3", "j"]),
];

#[test]
fn each_pair_of_levels_is_run_and_no_false_value() {
    let config = ProptestConfig { rng_seed: RngSeed::Fixed(7), cases: 12, ..unsaved() };
    proptest!(config, |(pieces in prop::collection::vec(prop::sample::select(&PIECES[..]), 2..6))| {
        let pattern = pieces.iter().map(|(piece, _)| piece).join("/");
        let (whole, all) = (Regex::new(&format!("^{pattern}$")).unwrap(), texts(matching(&pattern), 1));
        prop_assert!(all.iter().all(|text| whole.is_match(text)));
        let rows = all.iter().map(|text| text.split('/').collect_vec()).collect_vec();
        for (first, second) in (0..pieces.len()).flat_map(|last| (0..last).map(move |own| (own, last))) {
            for (a, b) in iproduct!(pieces[first].1, pieces[second].1) {
                prop_assert!(rows.iter().any(|row| (row[first], row[second]) == (a, b)), "{} {}", a, b);
            }
        }
    });
}

#[test]
fn a_text_matches_just_if_its_row_is_not_negative() {
    let patterns = [
        r"^(?i)\w+@[a-z]{2,3}(\.\pL+)*$",
        "(?-u:\\d)|.",
        "",
        "(a*)*b|^a$",
        "[^a]{3}",
        "(?x) a | b c",
    ];
    for pattern in patterns {
        let whole = Regex::new(&format!("^(?:{pattern})$")).unwrap();
        let space = (matching(pattern).near_misses(), row_is_negative());
        let plan = pairwise(space).config(unsaved()).cases(64);
        plan.run(|(text, is_negative)| assert_eq!(whole.is_match(&text), !is_negative));
    }
}

#[test]
fn each_bound_and_each_end_of_a_class_is_just_missed() {
    let all = texts(matching("[b-d]{2,3}=x+").near_misses(), 1);
    let halves = all.iter().filter_map(|text| text.split_once('=')).collect_vec();
    for count in [1, 4] {
        assert!(halves.iter().any(|(key, _)| key.len() == count), "{all:?}");
    }
    for letter in ['a', 'e'] {
        assert!(halves.iter().any(|(key, _)| key.starts_with(letter)), "{all:?}");
    }
    assert!(halves.iter().any(|(_, value)| value.is_empty()), "{all:?}");
}

#[test]
fn each_level_meets_each_of_another_argument() {
    let rows = pairwise((matching("(GET|PUT|POST) /[a-z]+"), each::<Io>())).rows().collect_vec();
    for (method, io) in iproduct!(["GET", "PUT", "POST"], [Io::Buffered, Io::Mmap, Io::Direct]) {
        assert!(rows.iter().any(|row| row.0.starts_with(method) && row.1 == io));
    }
    assert!(rows.len() <= 15);
}

#[test]
fn a_failure_is_shrunk_within_the_pattern_and_saved_as_its_text() {
    let (folder, body) = (TempDir::new().unwrap(), |date: String| assert!(!date.ends_with('9')));
    for config in [ProptestConfig::default(), ProptestConfig { fork: true, ..Default::default() }] {
        let plan = pairwise(matching("[0-9]{4}-[0-9]{2}").named("date")).config(config);
        let report =
            plan.name("t").regressions(folder.path()).try_run(body).unwrap_err().to_string();
        assert!(report.contains("minimal case: date = \"0000-09\"\n"), "{report}");
    }
}

#[test]
fn it_takes_examples_and_lives_in_lists() {
    let plan = pairwise(matching("[a-z]+(-[a-z]+)*").named("name"));
    let mut all = Vec::new();
    plan.example(example!(name = "max-age".to_owned())).run(|name| all.push(name));
    assert!(all[0] == "max-age" && all.contains(&"maxage".to_owned()));
    assert!(all.iter().all(|name| name.split('-').all(|word| !word.is_empty())));

    let lists = bounded::<Vec<String>>().of(matching("[0-9]{2}").near_misses());
    pairwise((lists, row_is_negative())).cases(32).run(|(list, is_negative)| {
        let is_valid = |own: &String| own.len() == 2 && own.bytes().all(|own| own.is_ascii_digit());
        assert_eq!(list.iter().all(is_valid), !is_negative);
    });
}

#[test]
fn a_body_that_rejects_all_near_misses_fails() {
    let space = (matching("a+").near_misses().named("text"), row_is_negative());
    let failure = failure_of(pairwise(space), |(_, is_negative)| {
        prop_assume!(!is_negative);
        Ok(())
    });
    assert!(failure.to_string().contains("text = near miss"), "{failure}");
}

#[test]
fn what_cannot_be_honoured_is_refused_with_its_place() {
    let error = |space| pairwise(space).try_rows().unwrap_err().to_string();
    for (pattern, why) in [
        (
            r"é\bb",
            "is refused at character 2: the only assertions are `^` at the start and `$` at the end",
        ),
        ("(^a)+", "is refused at character 2: the only assertions"),
        ("a(?=b)", "is refused at character 2: look-around"),
        ("a|[a&&b]", "is refused at character 3: the class has no character"),
        (r"a(?-u:\xff)", "is refused at character 7: pattern can match invalid UTF-8"),
        ("(a{1000}){1000}", "is too large to match"),
    ] {
        let error = error(matching(pattern).into_space());
        assert!(error.starts_with(&format!("the pattern `{pattern}` {why}")), "{error}");
    }
    assert!(error(matching("(?s).*").near_misses()).ends_with("so it has no near misses"));
}
