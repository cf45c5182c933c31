//! The classes of ordinary types, their bounds, and recursive types.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::num::NonZero;
use std::ops::Range;
use std::time::Duration;

use covary::prelude::*;
use itertools::Itertools;
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;

use crate::{all, error_of, set_of};

fn drawn<S: Space>(space: S, count: usize) -> Vec<S::Value> {
    let (strategy, mut runner) = (space.into_strategy(), TestRunner::deterministic());
    (0..count).map(|_| strategy.new_tree(&mut runner).unwrap().current()).collect()
}

macro_rules! has_the_ends {
    ($($type:ty)*) => {$(
        let values = all(each::<$type>());
        for wanted in [0, 1, <$type>::MIN, <$type>::MAX] {
            assert!(values.contains(&wanted), "{wanted} is not in {values:?}");
        }
        assert!(all(each::<NonZero<$type>>()).iter().any(|own| own.get() == <$type>::MAX));
    )*};
}

#[test]
fn each_integer_type_has_zero_one_and_its_ends() {
    has_the_ends!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);
}

#[test]
fn floats_have_their_special_values() {
    let (doubles, singles) = (all(each::<f64>()), all(each::<f32>()));
    for wanted in [0.0, -0.0, f64::INFINITY, f64::NEG_INFINITY] {
        assert!(doubles.iter().any(|own| own.to_bits() == wanted.to_bits()), "{doubles:?}");
        assert!(singles.iter().any(|&own| f64::from(own).to_bits() == wanted.to_bits()));
    }
    assert!(doubles.iter().any(|own| own.is_nan()) && singles.iter().any(|own| own.is_nan()));
}

#[test]
fn texts_have_each_kind_of_character() {
    let texts = all(each::<String>());
    assert_eq!(texts[0], "");
    for letters in [" \t", "\r\n", "\"'\\`%&", "0123456789"] {
        assert!(texts.iter().any(|own| own.contains(|c| letters.contains(c))), "{texts:?}");
    }
    assert!(texts.iter().any(|own| !own.is_ascii()) && texts.iter().any(|own| own.len() >= 32));
    assert!(all(each::<char>()).iter().any(|own| own.len_utf8() > 1));
}

#[test]
fn collections_have_each_length() {
    fn check(lengths: impl Iterator<Item = usize>) {
        let lengths = lengths.collect_vec();
        assert_eq!(lengths[..3], [0, 1, 2]);
        for (length, range) in lengths[3..].iter().zip([3..16, 16..64, 64..4_201]) {
            assert!(range.contains(length), "{lengths:?}");
        }
    }
    check(all(each::<Vec<bool>>()).iter().map(Vec::len));
    check(all(each::<VecDeque<String>>()).iter().map(VecDeque::len));
    check(all(each::<Box<[u8]>>()).iter().map(|own| own.len()));
    check(all(each::<BTreeSet<u32>>()).iter().map(BTreeSet::len));
    check(all(each::<HashSet<i64>>()).iter().map(HashSet::len));
    check(all(each::<BTreeMap<u16, bool>>()).iter().map(BTreeMap::len));
    check(all(each::<HashMap<String, u8>>()).iter().map(HashMap::len));
    let lists = all(each::<Vec<u64>>());
    assert!(lists[6].is_sorted() && !lists[7].iter().all_unique(), "{lists:?}");
}

#[test]
fn ranges_are_in_order_and_durations_reach_their_ends() {
    assert!(drawn(each::<Range<i8>>(), 500).iter().all(|own| own.start <= own.end));
    let durations = all(each::<Duration>());
    assert!(durations.contains(&Duration::ZERO) && durations.contains(&Duration::MAX));
}

#[test]
fn every_range_of_a_byte_keeps_its_bounds_and_has_both_ends() {
    for [low, high] in
        (i8::MIN..=i8::MAX).step_by(17).chain([-1, 0, 1, 2]).sorted().array_combinations()
    {
        let space = bounded::<i8>().range(low..=high);
        let values = all(space.clone());
        assert!(values.contains(&low) && values.contains(&high), "{low}..={high}: {values:?}");
        assert!(values.into_iter().chain(drawn(space, 20)).all(|own| (low..=high).contains(&own)));
    }
}

#[test]
fn bounds_hold_for_related_values_too() {
    let space = (
        bounded::<f32>().range(-1.0..1.0),
        each::<f32>(),
        bounded::<String>().alphabet("ab/").longest(5),
        each::<String>(),
        bounded::<Vec<u8>>().of(bounded().range(10..20)).longest(4),
        each::<Vec<u8>>(),
    );
    let planned = pairwise(space.clone()).rows().collect_vec();
    for (float, _, text, _, list, _) in planned.into_iter().chain(drawn(space, 500)) {
        assert!((-1.0..1.0).contains(&float), "{float}");
        assert!(text.len() <= 5 && text.chars().all(|own| "ab/".contains(own)), "{text:?}");
        assert!(list.len() <= 4 && list.iter().all(|own| (10..20).contains(own)), "{list:?}");
    }
}

#[test]
fn special_values_are_classes_of_their_own() {
    let ports = all(bounded::<u16>().range(1024..).also([80, 8443]));
    assert!(ports.ends_with(&[80, 8443]), "{ports:?}");
    assert_eq!(all(bounded::<String>().also(["NUL".to_owned()])).last().unwrap(), "NUL");
}

#[test]
fn bounds_that_leave_no_value_are_an_error() {
    let error = error_of(pairwise(bounded::<u8>().range(5..5).named("size")));
    assert_eq!(error, "`size` has bounds that leave it no value");
}

#[test]
fn a_strategy_of_a_type_gives_related_values_and_plain_ones() {
    type Value = (Vec<u64>, u64, usize, String, String);
    let values = drawn(each::<Value>(), 400);
    let count = |holds: &dyn Fn(&Value) -> bool| values.iter().filter(|own| holds(own)).count();
    assert!(count(&|(list, key, ..)| *key > 1 << 20 && *key < u64::MAX && list.contains(key)) > 0);
    assert!(count(&|(list, _, index, ..)| list.len() > 20 && *index == list.len()) > 0);
    assert!(
        count(&|(.., first, second)| first.len() > 2
            && second != first
            && second.starts_with(first))
            > 0
    );
    assert!(count(&|(list, ..)| list.len() > 20 && list.iter().all(|own| *own > 1 << 40)) > 20);
}

#[test]
fn lists_fall_have_long_runs_and_end_at_round_lengths() {
    let lists = drawn(each::<Vec<u32>>(), 2_000);
    let falls = |list: &Vec<u32>| {
        list.len() > 16 && list.is_sorted_by(|a, b| a >= b) && !list.iter().all_equal()
    };
    assert!(lists.iter().any(falls));
    assert!(lists.iter().any(|list| list.len() > 255 && list.iter().all_equal()));
    assert!(lists.iter().any(|list| list.len() == 100));
}

#[test]
fn bytes_are_sometimes_text() {
    let texts = drawn(each::<Vec<u8>>(), 400).into_iter().flat_map(String::from_utf8).collect_vec();
    assert!(texts.iter().any(|text| text.contains("\r\n")));
    assert!(texts.iter().any(|text| text.chars().any(|letter| letter.len_utf8() > 2)));
}

#[test]
fn a_constraint_holds_inside_a_list() {
    #[derive(Debug, Cover)]
    #[require(|read, write| read || write)]
    struct Access {
        read: bool,
        write: bool,
    }
    let lists = all(each::<Vec<Access>>()).into_iter().chain(drawn(each::<Vec<Access>>(), 100));
    let seen = set_of(&lists.flatten().collect_vec(), |own| (own.read, own.write));
    assert!(seen.into_iter().eq([(false, true), (true, false), (true, true)]));
}

#[derive(Debug, Cover)]
#[cover(size = 7)]
enum Tree<T> {
    Leaf(T),
    Fork(Box<Tree<T>>, Box<Tree<T>>),
}

impl<T> Tree<T> {
    fn shape(&self) -> String {
        match self {
            Self::Leaf(_) => ".".to_owned(),
            Self::Fork(left, right) => format!("({}{})", left.shape(), right.shape()),
        }
    }
}

#[test]
fn an_exhaustive_plan_has_every_shape_up_to_the_size_smallest_first() {
    let shapes = all(each::<Tree<u8>>()).iter().map(Tree::shape).collect_vec();
    assert!(shapes.iter().all_unique() && shapes.iter().map(String::len).is_sorted());
    // The Catalan numbers.
    assert_eq!(shapes.len(), 1 + 1 + 2 + 5);
    assert_eq!(all(each::<Tree<bool>>()).len(), 2 + 4 + 2 * 8 + 5 * 16);
}

#[test]
fn a_drawn_tree_keeps_to_its_size() {
    let leaves = set_of(&drawn(each::<Tree<u8>>(), 300), |own| own.shape().matches('.').count());
    assert!(leaves.into_iter().eq(1..=4));
}

#[test]
fn trees_are_sometimes_deep_and_sometimes_differ_in_one_leaf() {
    #[derive(Debug, Cover)]
    enum Sum {
        Term(u64),
        Add(Box<Sum>, Box<Sum>),
    }
    /// Each with its depth.
    fn leaves(sum: &Sum, depth: usize) -> Vec<(usize, u64)> {
        match sum {
            Sum::Term(term) => vec![(depth, *term)],
            Sum::Add(left, right) => [leaves(left, depth + 1), leaves(right, depth + 1)].concat(),
        }
    }
    let pairs = drawn(each::<(Sum, Sum)>(), 1_000);
    let pairs = pairs.iter().map(|(a, b)| (leaves(a, 0), leaves(b, 0))).collect_vec();
    assert!(pairs.iter().any(|(a, _)| a.iter().any(|&(depth, _)| depth > 16)));
    let differences = |a: &[_], b: &[_]| a.iter().zip(b).filter(|(a, b)| a != b).count();
    assert!(pairs.iter().any(|(a, b)| a.len() > 5 && a.len() == b.len() && differences(a, b) == 1));
}

#[test]
fn a_large_size_makes_no_tree_too_deep_for_the_stack() {
    #[derive(Debug, Cover)]
    #[cover(size = 5000)]
    enum Chain {
        End,
        Link(#[expect(dead_code)] Box<Chain>),
    }
    let depth = |chain: &Chain| format!("{chain:?}").matches("Link").count();
    let deepest = drawn(each::<Chain>(), 200).iter().map(depth).max().unwrap();
    assert!((64..128).contains(&deepest), "{deepest}");
}

#[test]
fn generic_types_may_hold_each_other() {
    #[derive(Debug, Cover)]
    struct Folder<T> {
        entries: Vec<Entry<T>>,
    }
    #[derive(Debug, Cover)]
    enum Entry<T> {
        File(T),
        Folder(Box<Folder<T>>),
    }
    fn depth<T>(folder: &Folder<T>) -> usize {
        let own =
            |entry: &Entry<T>| if let Entry::Folder(inner) = entry { depth(inner) } else { 0 };
        1 + folder.entries.iter().map(own).max().unwrap_or(0)
    }
    assert!(set_of(&drawn(each::<Folder<u8>>(), 300), depth).is_superset(&[1, 2, 3].into()));
    assert!(set_of(&all(each::<Folder<u8>>()), depth).is_superset(&[1, 2, 3].into()));
}

#[test]
fn a_type_with_no_finite_value_is_an_error() {
    #[derive(Debug, Cover)]
    struct Endless(#[expect(dead_code)] Box<Endless>);
    let error = error_of(pairwise(each::<Endless>()));
    assert!(
        error.ends_with("Endless` holds another, so none is finite; add a variant that does not"),
        "{error}"
    );
}
