use std::collections::BTreeSet;
use std::time::Duration;

use covary::order::{self, Orders};
use covary::prelude::*;
use itertools::Itertools;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestError, TestRunner};

type Order = Vec<usize>;

fn unsaved() -> Config {
    Config { failure_persistence: None, rng_seed: RngSeed::Fixed(0), ..Config::default() }
}

fn all(orders: Orders<usize>) -> Vec<Order> {
    exhaustive(orders).rows().collect()
}

fn is_before(order: &[usize], a: usize, b: usize) -> bool {
    order.iter().position(|&item| item == a) < order.iter().position(|&item| item == b)
}

fn sequences_in(orders: &[Order], strength: usize) -> BTreeSet<Order> {
    orders.iter().flat_map(|order| order.iter().copied().combinations(strength)).collect()
}

fn neighbours_in(orders: &[Order]) -> Vec<(usize, usize)> {
    orders.iter().flat_map(|order| order.iter().copied().tuple_windows()).sorted().collect()
}

proptest! {
    #![proptest_config(Config { cases: 60, ..unsaved() })]

    #[test]
    fn every_kind_agrees_with_brute_force(
        items in 1..=6_usize,
        strength in 1..=4_usize,
        rules in prop::collection::vec((0..6_usize, 0..6_usize), 0..5),
    ) {
        let rules = rules.into_iter().filter(|&(a, b)| a != b && a.max(b) < items).collect_vec();
        let ruled = |orders: Orders<_>| rules.iter().fold(orders, |o, &(a, b)| o.before(a, b));
        let keeps = |order: &Order| rules.iter().all(|&(a, b)| is_before(order, a, b));
        let valid = (0..items).permutations(items).filter(keeps).collect_vec();
        if valid.is_empty() {
            let error = exhaustive(ruled(order::adjacent(0..items))).try_rows().unwrap_err();
            prop_assert!(error.to_string().starts_with("no order has"));
            return Ok(());
        }

        prop_assert!(all(ruled(order::permutations(0..items))).iter().sorted().eq(&valid));
        let strength = strength.min(items);
        let covering = all(ruled(order::covering(0..items, strength).effort(Effort::Fast)));
        prop_assert_eq!(sequences_in(&covering, strength), sequences_in(&valid, strength));
        let adjacent = all(ruled(order::adjacent(0..items).effort(Effort::Fast)));
        prop_assert!(neighbours_in(&adjacent).iter().dedup().eq(neighbours_in(&valid).iter().dedup()));
        prop_assert!(covering.iter().chain(&adjacent).all(|order| valid.contains(order)));
    }
}

#[test]
fn the_search_keeps_rules_and_coverage() {
    let rules = [(5, 1), (1, 2), (3, 4)];
    let ruled = |orders: Orders<_>| all(rules.iter().fold(orders, |o, &(a, b)| o.before(a, b)));
    let valid = ruled(order::permutations(0..7));
    for strength in 2..=4 {
        let searched = ruled(order::covering(0..7, strength).seed(3));
        assert!(searched.iter().all(|order| valid.contains(order)));
        assert_eq!(sequences_in(&searched, strength), sequences_in(&valid, strength));
        assert!(
            searched.len()
                <= ruled(order::covering(0..7, strength).seed(3).effort(Effort::Fast)).len()
        );
    }
}

#[test]
fn sizes_do_not_grow() {
    for (strength, items, most) in
        [(2, 50, 2), (3, 4, 6), (3, 5, 7), (3, 16, 12), (3, 30, 14), (4, 6, 30)]
    {
        let orders = all(order::covering(0..items, strength));
        assert!(orders.len() <= most, "{} orders of {items} at {strength}", orders.len());
        assert_eq!(orders[0], (0..items).collect_vec());
        assert_eq!(
            sequences_in(&orders, strength).len(),
            (items + 1 - strength..=items).product::<usize>()
        );
    }
    assert_eq!(all(order::covering(0..1000, 3)).len(), 26);
}

#[test]
fn one_rule_costs_a_long_list_few_orders() {
    // Without the rule there are 400.
    assert!(all(order::adjacent(0..400).before(7, 3)).len() < 460);
    assert!(all(order::covering(0..400, 3).before(7, 3)).len() < 60);
}

#[test]
fn an_even_number_of_items_has_each_pair_adjacent_exactly_once() {
    for items in [2, 4, 10, 26] {
        let orders = all(order::adjacent(0..items));
        let pairs = (0..items).cartesian_product(0..items).filter(|(a, b)| a != b).collect_vec();
        assert_eq!((orders.len(), neighbours_in(&orders)), (items, pairs));
    }
}

#[test]
fn each_order_runs_once_and_crosses_with_other_factors() {
    let summary = exhaustive(order::covering(0..30, 3)).try_run(|_| ()).unwrap();
    assert_eq!((summary.rows(), summary.cases()), (14, 14));
    assert_eq!(pairwise((order::adjacent(0..4), each::<bool>())).rows().count(), 8);
}

#[test]
fn a_failing_order_shrinks_until_only_what_matters_is_out_of_place() {
    let orders = order::covering(0..12, 3).before(2, 9).named("steps");
    let failure = exhaustive(orders).config(unsaved()).try_run(|order| {
        assert!(is_before(&order, 2, 9), "a rule was broken");
        assert!(is_before(&order, 4, 5));
    });
    let failure = failure.unwrap_err();
    assert_eq!(failure.minimal_case(), Some("steps = [0, 1, 2, 3, 5, 4, 6, 7, 8, 9, 10, 11]"));
    assert_eq!(failure.causes().len(), 1, "{failure}");
    assert!(!failure.to_string().contains("note:"), "{failure}");
}

#[test]
fn a_shrunk_order_is_saved_and_runs_first() {
    let folder = tempfile::tempdir().unwrap();
    let plan = exhaustive(order::adjacent(0..8)).name("saved").regressions(folder.path());
    let run =
        || plan.try_run(|order| assert!(!order.windows(2).contains(&&[6, 2][..]))).unwrap_err();
    let (first, second) = (run(), run());
    assert!(second.to_string().starts_with("saved failed on the case saved in"), "{second}");
    assert_eq!(first.minimal_case(), second.minimal_case());
}

#[test]
fn orders_shrink_in_plain_proptest_too() {
    let strategy = order::permutations("abcde".chars()).into_strategy();
    let result = TestRunner::new(unsaved()).run(&strategy, |order| {
        prop_assert!(order[0] == 'a');
        Ok(())
    });
    let Err(TestError::Fail(_, minimal)) = result else { panic!("{result:?}") };
    assert_eq!(String::from_iter(minimal), "bacde");
}

#[test]
fn a_timed_search_is_complete() {
    let orders = all(order::covering(0..7, 4).search_time(Duration::from_millis(20)));
    assert_eq!(sequences_in(&orders, 4).len(), 7 * 6 * 5 * 4);
}

#[test]
fn mistakes_are_named() {
    let says = |orders: Orders<usize>, text: &str| {
        let error = exhaustive(orders).try_rows().unwrap_err().to_string();
        assert!(error.contains(text), "{error}");
    };
    let cycle = order::adjacent(0..4).before(0, 1).before(1, 2).before(2, 0);
    says(cycle, "no order has 0 before 1 before 2 before 0;");
    says(order::adjacent(0..4).before(0, 7), "`before` names 7, which is not among the items");
    says(order::covering(0..3, 4), "the strength for 3 items is from 1 to 3, not 4");
    says(order::covering(0..0, 2), "there is nothing to put in order");
    says(order::covering(0.., 3), "more than 5,000 items");
    says(order::covering(0..100, 5), "100 items at strength 5 are past the limit");
    says(order::permutations(0..1000), "1,000 items have more than 4,194 orders");
}
