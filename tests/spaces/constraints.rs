use covary::prelude::*;
use itertools::{Itertools, iproduct};
use proptest::prelude::*;
use proptest::test_runner::TestRunner;

use crate::{Codec, Io, all, error_of, set_of};

fn switches() -> impl Space<Value = (bool, bool, bool)> {
    (each().named("a"), each().named("b"), each().named("c"))
}

#[test]
fn random_rules_over_payloads_keep_exactly_the_rows_that_they_allow() {
    let everything = all(each::<(Codec, Option<Io>, bool)>());
    let tables = prop::collection::vec(prop::bool::weighted(0.6), everything.len());
    let check = |table: Vec<bool>| {
        let allowed = everything.iter().zip(table).filter(|(_, keep)| *keep);
        let allowed = allowed.map(|(value, _)| value.clone()).collect_vec();
        let kept = allowed.clone();
        let space = each().cover_filter("table", move |value| kept.contains(value));
        assert_eq!(all(space.clone()), allowed);

        let rows = pairwise(space).rows().collect_vec();
        assert!(rows.iter().all(|row| allowed.contains(row)));
        let pair = |(_, io, flag): &(Codec, Option<Io>, bool)| (*io, *flag);
        assert_eq!(set_of(&rows, pair), set_of(&allowed, pair));
        Ok(())
    };
    let config = ProptestConfig { cases: 32, failure_persistence: None, ..Default::default() };
    TestRunner::new_with_rng(config, TestRunner::deterministic().new_rng())
        .run(&tables, check)
        .unwrap();
}

#[test]
fn a_pair_that_rules_exclude_only_together_is_not_demanded() {
    let space = switches()
        .require(constraint!(|a: bool, b: bool| !a || b))
        .require(constraint!(|b: bool, c: bool| !b || c));
    let summary = pairwise(space).try_run(|(a, _, c)| assert!(!a || c)).unwrap();
    assert_eq!(summary.tuples(), Some(12 - 3));
}

#[test]
fn no_valid_row_names_the_rules_that_clash_and_no_other() {
    let space = switches()
        .require(constraint!(|a: bool, b: bool| a && b))
        .require(constraint!(|c: bool| c))
        .require(constraint!(|b: bool| !b));
    let error = error_of(pairwise(space));
    assert!(error.contains("`a && b` and `!b`") && !error.contains("`c`"), "{error}");
}

#[test]
fn wrong_names_and_types_are_errors() {
    let space = || (each::<Io>().named("io"), sample(any::<u8>()).named("data"));
    assert_eq!(
        error_of(pairwise(space()).require(constraint!(|oi: Io| oi != Io::Mmap))),
        "the constraint `oi != Io::Mmap` names `oi`, which is no member of its space; did you mean `io`?"
    );
    assert_eq!(
        error_of(pairwise(space()).require(constraint!(|io: bool| io))),
        "the constraint `io` takes `io` as `bool`, but it is `spaces::Io`"
    );
    let error = error_of(pairwise(space()).require(constraint!(|data: u8| data > 0)));
    assert!(error.contains("use `prop_assume!` in the body"), "{error}");
}

#[test]
fn a_rule_over_too_many_combinations_is_refused_before_it_is_asked() {
    let space = each::<[bool; 30]>().cover_filter("wide", |_| unreachable!());
    assert_eq!(
        error_of(pairwise(space)),
        "the constraint `wide` ranges over 1,073,741,824 combinations, past the limit of \
         1,000,000; split it into rules that each name fewer factors, or read single fields, as \
         in `net.tls`"
    );
}

#[test]
fn an_outer_rule_never_builds_what_an_inner_one_refuses() {
    let spans = (0..4_u8, 0..4_u8).cover_filter("ordered", |(low, high)| low <= high);
    let lengths =
        spans.cover_map(|(low, high)| high - low).cover_filter("long", |length| *length > 1);
    assert_eq!(all(lengths), [2, 3, 2]);
}

#[test]
fn a_rule_sees_a_class_as_its_class() {
    let space = || (each::<bool>().named("a"), classes![Just(0_u8), "some" => 1..9].named("size"));
    let rows = all(space().require(constraint!(|a: bool, size: Class| a == (size == "some"))));
    assert!(matches!(rows[..], [(false, 0), (true, 1..9)]));
    let rule = constraint!(|size: Class| size.index() == 0 && size.label() == "Just(0_u8)");
    assert_eq!(all(space().require(rule)), iproduct!([false, true], [0]).collect_vec());
    let rule = constraint!(|size: Class| size.index() == 1 && format!("{size:?}") == "some");
    assert!(matches!(all(space().require(rule))[..], [(false, 1..9), (true, 1..9)]));
}

#[test]
fn only_a_single_factor_is_a_class() {
    let first_level = constraint!(|a: Class| a.index() == 0);
    assert_eq!(all(each::<bool>().named("a").require(first_level.clone())), [false]);
    let error = error_of(pairwise(each::<[bool; 2]>().named("a").require(first_level)));
    assert!(
        error.contains("takes `a` as `") && error.ends_with("but it is `[bool; 2]`"),
        "{error}"
    );
}

#[test]
#[should_panic(expected = "`size` has no level \"smal\"; did you mean `small`?")]
fn a_misspelt_class_cannot_pass_for_false() {
    let sizes = classes!["small" => 0..9_u8, "large" => 9..99].named("size");
    all(sizes.require(constraint!(|size: Class| size != "smal")));
}

#[test]
fn a_refused_value_is_drawn_again_and_never_reaches_the_body() {
    let sizes = classes!["any" => 0..1000_u32].cover_filter("not 7", |size| *size != 7);
    let summary = pairwise(sizes).cases(20_000).seed(1).try_run(|size| assert_ne!(size, 7));
    assert_eq!(summary.unwrap().cases(), 20_000);
}

#[test]
fn a_rule_on_drawn_values_cannot_take_a_class_away() {
    let sizes = classes!["small" => 0..100_u8, "large" => 100..200].named("size");
    let rule = constraint!(|size: u8| size >= 100);
    assert_eq!(format!("{rule:?}"), r#"Constraint("size >= 100")"#);
    assert!(error_of(pairwise(sizes.require(rule))).starts_with("no row has `size = small`"));
}

#[test]
fn a_level_that_a_rule_allows_only_for_rare_draws_still_runs() {
    for allows in [|size| size < 24, |size| size > 65_400] as [fn(u32) -> bool; 2] {
        let space = (each::<bool>().named("inline"), sample(0..65_536_u32).named("size"));
        let space = space.cover_filter("fits", move |&(inline, size)| !inline || allows(size));
        assert!(matches!(all(space)[..], [(false, _), (true, size)] if allows(size)));
    }
    let space = (each::<bool>(), each::<bool>(), sample(0..1000));
    let rows = all(space.cover_filter("rare", |&(a, b, n)| !(a && b) || n >= 995));
    assert!(matches!(rows[..], [_, _, _, (true, true, 995..)]));
}

#[test]
fn a_level_is_not_given_up_on_a_sample_of_values_that_a_rule_tells_apart() {
    let space = (each::<bool>().named("inline"), sample(any::<u64>()).named("size"));
    let space =
        space.cover_filter("fits", |&(inline, size)| size % 2 == 0 && (!inline || size == 1 << 40));
    let error = error_of(pairwise(space));
    assert!(
        error.starts_with(
            "the constraint `fits` refused each value that was drawn with inline = true"
        ),
        "{error}"
    );
}

#[test]
fn a_level_is_never_removed_on_a_sample_of_values() {
    let space = ((0..3).named("n"), each::<bool>().named("flag"), sample(any::<u64>()));
    let error = error_of(pairwise(
        space.clone().cover_filter("one key", |&(n, _, key)| n < 2 || key == 77),
    ));
    assert!(
        error.starts_with("no row has `n = 2`: the constraint `one key` refused it"),
        "{error}"
    );
    let summary =
        pairwise(space.cover_filter("a pair", |&(n, flag, _)| n < 2 || flag)).try_run(|_| ());
    assert!(
        summary.unwrap().to_string().contains("rows left out on a sample of values: by `a pair`")
    );
}

#[test]
fn a_rule_holds_whatever_an_earlier_one_refuses_in_another_alternative() {
    let name = one_of![(0..9).cover_filter("never", |_| false), values([0])];
    let space = (name.named("name"), each::<bool>().named("a"), each::<bool>().named("b"));
    let rows = all(space.require(constraint!(|a: bool, b: bool| !(a && b))));
    assert_eq!(rows, [(0, false, false), (0, false, true), (0, true, false)]);
}
