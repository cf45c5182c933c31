//! Sets of orders, as spaces.

use std::fmt::Debug;
use std::rc::Rc;
use std::time::Duration;

use covary_engine::{Effort, Error, ErrorKind, Request};
use itertools::Itertools;

use super::generate::{self, MAX_ITEMS, WantedOrders};
use super::precedence::{Order, Precedence, positions};
use super::shrink::FixedOrder;
use crate::debug_text::{comparable, natural_order};
use crate::space::{BoxedSpace, LevelOrigin, Space, has_fixed_order, is_hashed, shrinking_levels};

/// Every order of `items`, those nearest to the declared one first.
///
/// There may be up to 65,534, which is 8 items without [`before`](Orders::before) rules.
///
/// ```
/// use covary::{order, prelude::*};
///
/// assert_eq!(exhaustive(order::permutations(['a', 'b', 'c'])).rows().count(), 6);
/// ```
pub fn permutations<T>(items: impl IntoIterator<Item = T>) -> Orders<T> {
    Orders::new(items, WantedOrders::Permutations)
}

/// Orders that hold any `strength` of the `items` in each of their relative orders, with or
/// without others between: a sequence covering array.
///
/// ```
/// use covary::{order, prelude::*};
///
/// // Of 30! orders, 14 show every three items in all six ways.
/// assert_eq!(exhaustive(order::covering(0..30, 3)).rows().count(), 14);
/// ```
pub fn covering<T>(items: impl IntoIterator<Item = T>, strength: usize) -> Orders<T> {
    Orders::new(items, WantedOrders::Covering(strength))
}

/// Orders in which each item comes directly after each other one.
///
/// An even number `n` of items takes `n` orders, which hold each pair exactly once: a Tuscan
/// square. An odd number takes one order more.
///
/// ```
/// use covary::{order, prelude::*};
///
/// assert_eq!(exhaustive(order::adjacent(0..10)).rows().count(), 10);
/// ```
pub fn adjacent<T>(items: impl IntoIterator<Item = T>) -> Orders<T> {
    Orders::new(items, WantedOrders::Adjacent)
}

/// A [`Space`] of one factor, whose levels are orders of the same items. It comes from
/// [`permutations`], [`covering`] or [`adjacent`].
///
/// Any plan runs all of its orders. A failing one shrinks toward the declared order.
#[derive(Debug, Clone)]
#[must_use = "a space does nothing until a plan runs it"]
pub struct Orders<T> {
    items: Vec<T>,
    /// Whether the source spells out the order of the items.
    is_fixed: bool,
    /// Whether that order means nothing, so that they may be sorted.
    is_hashed: bool,
    kind: WantedOrders,
    rules: Result<Vec<(usize, usize)>, Error>,
    request: Request,
}

impl<T> Orders<T> {
    fn new(items: impl IntoIterator<Item = T>, kind: WantedOrders) -> Self {
        let (is_fixed, is_hashed) = (has_fixed_order(&items), is_hashed(&items));
        // Enough to refuse an endless list.
        let items = items.into_iter().take(MAX_ITEMS + 1).collect();
        Self {
            items,
            is_fixed,
            is_hashed,
            kind,
            rules: Ok(Vec::new()),
            request: Request::default(),
        }
    }

    /// Keeps `first` before `then` in every order, also while shrinking. All that the rules still
    /// allow is covered. A rule applies to every item that is equal to the one it names.
    pub fn before(mut self, first: T, then: T) -> Self
    where
        T: PartialEq + Debug,
    {
        let places =
            |item: &T| match self.items.iter().positions(|other| other == item).collect_vec() {
                none if none.is_empty() => {
                    let message = format!("`before` names {item:?}, which is not among the items");
                    Err(Error::new(ErrorKind::Constraint, message))
                }
                places => Ok(places),
            };
        self.rules = self.rules.and_then(|mut rules| {
            rules.extend(places(&first)?.into_iter().cartesian_product(places(&then)?));
            Ok(rules)
        });
        self
    }

    /// Where orders are searched for, picks others of the same coverage.
    pub fn seed(mut self, seed: u64) -> Self {
        self.request.seed = seed;
        self
    }

    /// Trades the time spent on planning against the number of orders.
    pub fn effort(mut self, effort: Effort) -> Self {
        self.request.effort = effort;
        self
    }

    /// Bounds the search for fewer orders by the clock, not by counted work. The orders then
    /// differ from run to run, so they cannot be replayed, sharded or forked.
    pub fn search_time(mut self, time: Duration) -> Self {
        self.request.time = Some(time);
        self
    }
}

impl<T: Clone + Debug> Orders<T> {
    /// Items from a hash set then give the same orders in each process.
    fn sort_items(&mut self) {
        let texts = self.texts();
        let sorted =
            (0..texts.len()).sorted_by(|&a, &b| natural_order(&texts[a], &texts[b])).collect_vec();
        let places = positions(&sorted);
        self.items = sorted.iter().map(|&item| self.items[item].clone()).collect();
        for (first, then) in self.rules.iter_mut().flatten() {
            (*first, *then) = (places[*first], places[*then]);
        }
    }

    fn texts(&self) -> Vec<String> {
        self.items.iter().map(|item| comparable(&format!("{item:?}"))).collect()
    }

    fn levels(&self) -> Result<Vec<FixedOrder<T>>, Error> {
        generate::check_items(self.items.len())?;
        let (precedence, declared) = Precedence::new(self.items.len(), &self.rules.clone()?)
            .map_err(|cycle| cycle_error(&cycle, |item| format!("{:?}", self.items[item])))?;
        let orders = generate::generate(self.kind, &precedence, &self.request)?;
        let items: Rc<[T]> = declared.iter().map(|&item| self.items[item].clone()).collect();
        let precedence = Rc::new(precedence);
        let level =
            |order| FixedOrder { items: items.clone(), precedence: precedence.clone(), order };
        Ok(orders.into_iter().map(level).collect())
    }
}

impl<T: Clone + Debug + 'static> Space for Orders<T> {
    type Value = Vec<T>;

    fn into_space(mut self) -> BoxedSpace<Vec<T>> {
        if self.is_hashed {
            self.sort_items();
        }
        let levels = self.levels();
        let is_timed = self.request.time.is_some() && self.request.effort != Effort::Fast;
        // A replay token knows levels by their labels, and must not fit those of another search.
        let label = move |number: usize, order: &Order| match is_timed {
            true => format!("order {}", order.iter().format("-")),
            false => format!("order {number}"),
        };
        let origin = match is_timed {
            true => LevelOrigin::Timed,
            false => LevelOrigin::Derived { inputs: self.texts(), is_fixed: self.is_fixed },
        };
        let labelled =
            |(level, number): (FixedOrder<T>, usize)| (label(number, &level.order), level);
        shrinking_levels(levels.map(|all| all.into_iter().zip(1..).map(labelled).collect()), origin)
    }
}

pub(super) fn cycle_error(cycle: &[usize], name: impl Fn(usize) -> String) -> Error {
    let cycle = cycle.iter().map(|&item| name(item)).join(" before ");
    Error::new(ErrorKind::Constraint, format!("no order has {cycle}; drop one of these rules"))
}
