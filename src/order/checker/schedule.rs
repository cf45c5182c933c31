//! Which orders a checker runs, and how one is written in a replay token.

use std::cmp::Ordering;
use std::collections::HashMap;

use covary_engine::{Error, ErrorKind, Random, Request};
use itertools::{Itertools, chain};

use crate::depth::Depth;
use crate::env::{Env, lowered};
use crate::harness::{Invocation, ReplayToken};
use crate::order::generate::{self, WantedOrders};
use crate::order::precedence::{Order, Precedence, positions};
use crate::order::space::cycle_error;
use crate::text::suggestion;

/// Enough for a polluter, its victim, and a cleaner that must not come between.
const STRENGTH: usize = 3;
/// The header of a replay token. The names of its tests follow.
const TOKEN_VERSION: &str = "order.1";

#[derive(Default)]
pub(crate) struct ScheduleOptions<'a> {
    pub(crate) names: Vec<String>,
    pub(crate) rules: Vec<(String, String)>,
    pub(super) first: Vec<String>,
    pub(super) last: Vec<String>,
    pub(super) sorting: Sorting<'a>,
    pub(super) is_once: bool,
    /// Whether tests can only be left out of the forward order, and not moved.
    pub(crate) is_fixed: bool,
    pub(crate) strength: Option<usize>,
    pub(crate) request: Request,
}

type Compare<'a> = dyn Fn(&str, &str) -> Ordering + 'a;

#[derive(Default)]
pub(super) enum Sorting<'a> {
    #[default]
    Declared,
    By(Box<Compare<'a>>),
    Shuffled,
}

/// Which orders were run.
#[derive(Debug, Clone, Copy)]
pub(super) enum OrdersRun {
    Replay,
    Forward,
    /// Parts of the forward order, and each test alone.
    Subsets,
    /// Each test alone too.
    Strength(usize),
}

/// The tests, numbered in their forward order.
pub(super) struct Schedule {
    pub(super) names: Vec<String>,
    /// Where each was declared.
    pub(super) declared: Vec<usize>,
    pub(super) precedence: Precedence,
    pub(super) is_fixed: bool,
    request: Request,
}

impl Schedule {
    pub(super) fn new(options: &ScheduleOptions<'_>, env: &Env) -> Result<Self, Error> {
        let names = &options.names;
        generate::check_items(names.len())?;
        if let Some(name) = names.iter().duplicates().next() {
            let message = format!("two tests are named `{name}`; give each its own name");
            return Err(Error::new(ErrorKind::Model, message));
        }
        let seed = env.seed.unwrap_or(options.request.seed);
        let mut sorted = (0..names.len()).collect_vec();
        match &options.sorting {
            Sorting::Declared => {}
            Sorting::By(compare) => sorted.sort_by(|&a, &b| compare(&names[a], &names[b])),
            Sorting::Shuffled => Random::new(seed).shuffle(&mut sorted),
        }
        let (precedence, forward) = Precedence::new(names.len(), &rules(options, &sorted)?)
            .map_err(|cycle| cycle_error(&cycle, |test| format!("`{}`", names[sorted[test]])))?;
        let declared = forward.into_iter().map(|test| sorted[test]).collect_vec();
        let names = declared.iter().map(|&test| names[test].clone()).collect();
        let mut request = options.request.clone();
        request.seed = seed;
        Ok(Self { names, declared, precedence, is_fixed: options.is_fixed, request })
    }

    /// The orders of all the tests, and what they cover.
    pub(super) fn orders(
        &self,
        options: &ScheduleOptions<'_>,
        invocation: &Invocation,
    ) -> Result<(Vec<Order>, OrdersRun), Error> {
        let tests = self.names.len();
        let forward = (0..tests).collect_vec();
        if options.is_once {
            if options.strength.is_some() {
                let message =
                    "`once` runs one order, which covers no `strength`; drop one of the two";
                return Err(Error::new(ErrorKind::Setting, message));
            }
            return Ok((vec![forward], OrdersRun::Forward));
        }
        if self.is_fixed {
            return Ok((self.subsets()?, OrdersRun::Subsets));
        }
        let planned = options.strength.unwrap_or(STRENGTH.min(tests));
        let strength = match invocation.env.depth {
            Some(Depth::Exhaustive) => tests,
            Some(Depth::Strength(Some(strength))) => strength.min(tests),
            _ => planned,
        };
        if strength < planned {
            invocation.tell(lowered(planned, strength));
        }
        let covering =
            generate::generate(WantedOrders::Covering(strength), &self.precedence, &self.request)?;
        // Triples keep one cleaner from between a polluter and its victim. If any number of tests
        // clean up, the victim must come directly after.
        let adjacent = match strength >= STRENGTH && strength < tests {
            true => generate::generate(WantedOrders::Adjacent, &self.precedence, &self.request)?,
            false => Vec::new(),
        };
        let orders = chain!([forward, self.reversed()], covering, adjacent).unique().collect();
        Ok((orders, OrdersRun::Strength(strength)))
    }

    /// The forward order, and parts of it in which any two tests run without any one between them.
    fn subsets(&self) -> Result<Vec<Order>, Error> {
        if !self.declared.is_sorted() {
            let message = "the tests cannot be moved here, and a `before` rule needs another order than that of their names";
            return Err(Error::new(ErrorKind::Constraint, message));
        }
        // A test's number differs from that of each of two others in some bit. So one part leaves out
        // the tests that agree with it in both of those bits, and keeps the two.
        let tests = self.names.len();
        let bits = 0..tests.next_power_of_two().ilog2();
        let sides = bits.cartesian_product([0, 1]).collect_vec();
        let without = |[(a, a_side), (b, b_side)]: [(u32, usize); 2]| {
            let kept = (0..tests).filter(|test| test >> a & 1 != a_side || test >> b & 1 != b_side);
            self.precedence.completed(kept).into_iter().sorted_unstable().collect_vec()
        };
        let parts = sides.into_iter().array_combinations_with_replacement().map(without);
        Ok(chain!([(0..tests).collect()], parts.filter(|part| part.len() > 1)).unique().collect())
    }

    /// As far back to front as the rules allow.
    fn reversed(&self) -> Order {
        let mut order = Order::new();
        for test in 0..self.names.len() {
            let need = order.iter().rposition(|&other| self.precedence.requires(other, test));
            order.insert(need.map_or(0, |at| at + 1), test);
        }
        order
    }

    pub(super) fn replay_command(&self, invocation: &Invocation, order: &[usize]) -> String {
        let names = order.iter().map(|&test| word(&self.names[test])).join(",");
        invocation.replay_line([TOKEN_VERSION, &names, ""])
    }

    /// The order in the replay token, if there is one and it is this test's.
    pub(super) fn replayed(&self, invocation: &Invocation) -> Result<Option<Order>, Error> {
        let error = |what: &str| invocation.replay_error(what);
        let names = match invocation.replay_token()? {
            None => return Ok(None),
            Some(ReplayToken { header: TOKEN_VERSION, first, second: "", .. }) => first,
            Some(_) => return Err(error("expected a token from a `replay:` line")),
        };
        let words = self.names.iter().map(|name| word(name)).collect_vec();
        let find = |name| {
            let unknown = || error(&no_such_test(name, &words));
            words.iter().position(|word| word == name).ok_or_else(unknown)
        };
        let order: Order = names.split(',').map(find).try_collect()?;
        Ok(Some(self.precedence.completed(order)))
    }
}

/// The `before` rules and the pins, as pairs of places in `sorted`.
fn rules(options: &ScheduleOptions<'_>, sorted: &[usize]) -> Result<Vec<(usize, usize)>, Error> {
    let places: HashMap<&String, usize> = options.names.iter().zip(positions(sorted)).collect();
    let find = |name: &String| {
        let unknown = || Error::new(ErrorKind::Constraint, no_such_test(name, &options.names));
        places.get(name).copied().ok_or_else(unknown)
    };
    let first: Order = options.first.iter().unique().map(find).try_collect()?;
    let last: Order = options.last.iter().unique().map(find).try_collect()?;
    let mut rules = first.iter().chain(&last).copied().tuple_windows().collect_vec();
    for test in (0..sorted.len()).filter(|test| !first.contains(test) && !last.contains(test)) {
        rules.extend(first.last().map(|&first| (first, test)));
        rules.extend(last.first().map(|&last| (test, last)));
    }
    for (first, then) in &options.rules {
        rules.push((find(first)?, find(then)?));
    }
    Ok(rules)
}

fn no_such_test(name: &str, known: &[String]) -> String {
    format!("no test is named `{name}`; {}", suggestion(name, known.iter().map(String::as_str)))
}

/// A name with none of a token's separators in it.
fn word(name: &str) -> String {
    let keep = |c: char| match c.is_alphanumeric() || "_-.:".contains(c) {
        true => c.to_string(),
        false => format!("={:x}=", u32::from(c)),
    };
    name.chars().map(keep).collect()
}
