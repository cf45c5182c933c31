//! Constraints against direct evaluation, on every row.

use std::rc::Rc;

use covary::formats::Builder;
use covary::{ErrorKind, exhaustive};
use itertools::{Itertools, iproduct};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::{line, model, valid_rows};

/// The values of `a`, `b`, `c`, `p` and `s`. `None` is `b`'s invalid value.
type Values = (i64, Option<i64>, i64, bool, &'static str);

#[derive(Clone)]
struct Expression<T> {
    text: String,
    /// How tightly its outermost operator binds.
    rank: u8,
    value: Rc<dyn Fn(Values) -> T>,
}

type Number = Expression<Option<i64>>;
type Condition = Expression<bool>;

impl<T> std::fmt::Debug for Expression<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.text)
    }
}

impl<T: 'static> Expression<T> {
    fn new(text: impl ToString, rank: u8, value: impl Fn(Values) -> T + 'static) -> Self {
        Self { text: text.to_string(), rank, value: Rc::new(value) }
    }

    /// With no more parentheses than it needs beside an operator of `rank`.
    fn within(&self, rank: u8) -> String {
        if self.rank < rank { format!("({})", self.text) } else { self.text.clone() }
    }

    fn join<U: 'static>(self, (sign, rank, apply): Binary<T, U>, right: Self) -> Expression<U> {
        let text = format!("{} {sign} {}", self.within(rank.max(1)), right.within(rank + 1));
        Expression::new(text, rank, move |row| apply((self.value)(row), (right.value)(row)))
    }
}

type Binary<T, U> = (&'static str, u8, fn(T, T) -> U);

const ARITHMETIC: &[Binary<Option<i64>, Option<i64>>] = &[
    ("+", 5, |a, b| Some(a? + b?)),
    ("-", 5, |a, b| Some(a? - b?)),
    ("*", 6, |a, b| Some(a? * b?)),
    ("/", 6, |a, b| a?.checked_div(b?)),
    ("%", 6, |a, b| a?.checked_rem(b?)),
];
const COMPARISONS: &[Binary<Option<i64>, bool>] = &[
    ("=", 3, |a, b| a.is_some() && a == b),
    ("!=", 3, |a, b| a.is_none() || a != b),
    ("<", 4, |a, b| a.is_some() && a < b),
    ("<=", 4, |a, b| a.is_some() && a <= b),
    (">", 4, |a, b| b.is_some() && a > b),
    (">=", 4, |a, b| b.is_some() && a >= b),
];
const LOGIC: &[Binary<bool, bool>] = &[
    ("=>", 0, |a, b| !a || b),
    ("<=>", 0, |a, b| a == b),
    ("||", 1, |a, b| a || b),
    ("OR", 1, |a, b| a || b),
    ("&&", 2, |a, b| a && b),
    ("==", 3, |a, b| a == b),
    ("!=", 3, |a, b| a != b),
];

fn number() -> impl Strategy<Value = Number> {
    let parameters = vec![
        Number::new("a", 9, |row| Some(row.0)),
        Number::new("b", 9, |row| row.1),
        Number::new("c", 9, |row| Some(row.2)),
    ];
    let constant = (-3..4_i64).prop_map(|n| Number::new(n, 9, move |_| Some(n)));
    prop_oneof![3 => select(parameters), 1 => constant].prop_recursive(3, 6, 2, |inner| {
        let negated = inner.clone().prop_map(|own| {
            Number::new(format!("- {}", own.within(7)), 7, move |row| Some(-(own.value)(row)?))
        });
        let joined =
            (inner.clone(), select(ARITHMETIC), inner).prop_map(|(a, op, b)| a.join(op, b));
        prop_oneof![1 => negated, 6 => joined]
    })
}

fn condition() -> impl Strategy<Value = Condition> {
    let plain = vec![
        Condition::new("p", 9, |row| row.3),
        Condition::new("FALSE", 9, |_| false),
        Condition::new("s = \"x\"", 3, |row| row.4 == "x"),
        Condition::new("y != s", 3, |row| row.4 != "y"),
        Condition::new("\"x\" < s", 4, |row| "x" < row.4),
        Condition::new("b = many", 3, |row| row.1.is_none()),
    ];
    let compared = (number(), select(COMPARISONS), number()).prop_map(|(a, op, b)| a.join(op, b));
    prop_oneof![1 => select(plain), 2 => compared].prop_recursive(4, 10, 2, |inner| {
        let negated = inner.clone().prop_map(|own| {
            Condition::new(format!("!{}", own.within(7)), 7, move |row| !(own.value)(row))
        });
        let joined = (inner.clone(), select(LOGIC), inner).prop_map(|(a, op, b)| a.join(op, b));
        prop_oneof![1 => negated, 4 => joined]
    })
}

#[test]
fn a_constraint_allows_the_rows_for_which_it_is_true() {
    let builder =
        Builder::new().parameter("a", -2..3).parameter("b", [3, 0, -1]).invalid("b", ["many"]);
    let builder =
        builder.parameter("c", [1, 2]).parameter("p", [true, false]).parameter("s", ["y", "x"]);
    let all =
        iproduct!(-2..3, [Some(3), Some(0), Some(-1), None], [1, 2], [true, false], ["y", "x"]);
    let text = |(a, b, c, p, s): Values| {
        format!("{a} {} {c} {p} {s}", b.map_or("~many".to_owned(), |b| b.to_string()))
    };
    let config = Config {
        cases: 1_000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    let outcome = TestRunner::new(config).run(&condition(), |condition| {
        let wanted = all.clone().filter(|&row| (condition.value)(row)).collect_vec();
        let model = builder.clone().constraint(&condition.text).build()?;
        match exhaustive(model).try_rows() {
            Ok(rows) => prop_assert_eq!(
                rows.map(line).collect_vec(),
                wanted.into_iter().map(text).collect_vec()
            ),
            Err(error) => {
                prop_assert_eq!(error.kind(), ErrorKind::Constraint);
                prop_assert!(wanted.iter().all(|row| row.1.is_none()), "{}", error);
            }
        }
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn ctwedge_groups_implications_to_the_left() {
    let rows = |rule: &str| {
        valid_rows(&model(&format!(
            "Model m\nParameters: a: Boolean b: Boolean c: Boolean Constraints: # {rule} #"
        )))
    };
    assert_eq!(rows("a => b => c"), rows("(a => b) => c"));
    assert_ne!(rows("a => b => c"), rows("a => (b => c)"));
    assert_eq!(rows("a -> b <-> c"), rows("(a => b) <=> c"));
}

#[test]
fn two_parameters_of_text_compare_by_their_values() {
    let builder = Builder::new()
        .parameter("a", ["x", "y", "1"])
        .parameter("b", ["y", "x"])
        .parameter("n", [1]);
    let rows = |rule: &str| valid_rows(&builder.clone().constraint(rule).build().unwrap());
    assert_eq!(rows("a = b"), ["x x 1", "y y 1"]);
    assert_eq!(rows("a > b"), ["y x 1"]);
    assert_eq!(rows("n = a && b <= b"), ["1 x 1", "1 y 1"]);
}
