//! The one place that picks how a set of orders is made, and has it verified.

use covary_engine::{Budget, Effort, Error, ErrorKind, MAX_LEVELS, Random, Request, deadline_in};
use itertools::{Itertools, chain};

use super::few_rules::RuledItems;
use super::precedence::{Order, Precedence, positions};
use super::search::OrderSearch;
use super::{neighbours, triples, verify};
use crate::text::{counted, grouped};

pub(super) const MAX_ITEMS: usize = 5_000;
/// `n` adjacent orders of `n` items take `n^2` words, and `n^3` steps if rules name many of them.
const MAX_ADJACENT_ITEMS: usize = 2_000;
const MAX_RULED_ADJACENT_ITEMS: usize = 500;
/// Each layer of rules costs all the formula's orders again, so a deep one is left to the search.
const FEW_LAYERS: usize = 3;
/// The most that `items ^ strength` may be where no formula applies. Each takes 12 bytes.
const MAX_SLOTS: u64 = 1 << 25;
/// A formula's orders are verified, and perhaps improved, up to this many slots.
const CHEAP_SLOTS: u64 = 1 << 20;

/// Which orders are wanted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum WantedOrders {
    Permutations,
    Covering(usize),
    Adjacent,
}

pub(super) fn check_items(items: usize) -> Result<(), Error> {
    match items {
        0 => Err(Error::new(ErrorKind::Model, "there is nothing to put in order")),
        1..=MAX_ITEMS => Ok(()),
        _ => Err(limit(format!("more than {} items cannot be put in order", grouped(MAX_ITEMS)))),
    }
}

/// Of `request`, only the seed, the effort and the time count.
pub(super) fn generate(
    kind: WantedOrders,
    precedence: &Precedence,
    request: &Request,
) -> Result<Vec<Order>, Error> {
    let orders = match kind {
        WantedOrders::Permutations => permutations(precedence)?,
        WantedOrders::Covering(strength) => covering(precedence, strength, request)?,
        WantedOrders::Adjacent => adjacent(precedence, request)?,
    };
    let are_valid = orders.iter().all(|order| verify::is_valid(precedence, order));
    assert!(are_valid, "covary made an invalid order; please report it");
    Ok(orders)
}

fn limit(message: String) -> Error {
    Error::new(ErrorKind::Limit, message)
}

/// Those with the fewest swaps of neighbours come first, so the first to fail is a simplest one.
fn permutations(precedence: &Precedence) -> Result<Vec<Order>, Error> {
    let (mut all, mut layer) = (Vec::new(), vec![(0..precedence.items()).collect_vec()]);
    while !layer.is_empty() {
        let further = layer.iter().flat_map(|order: &Order| {
            let can_swap = |(&a, &b): (&usize, &usize)| a < b && !precedence.requires(a, b);
            order.iter().tuple_windows().positions(can_swap).map(move |at| {
                let mut order = order.clone();
                order.swap(at, at + 1);
                order
            })
        });
        // Long orders are refused sooner, since all of them are kept.
        let most = (MAX_LEVELS - 1).min(CHEAP_SLOTS as usize * 4 / precedence.items());
        let room = most.checked_sub(all.len() + layer.len()).ok_or_else(|| {
            limit(format!(
                "{} have more than {} orders; cover them at a strength with `order::covering`",
                counted(precedence.items(), "item"),
                grouped(most)
            ))
        })?;
        let next = further.unique().take(room + 1).sorted_unstable().collect();
        all.append(&mut layer);
        layer = next;
    }
    Ok(all)
}

fn adjacent(precedence: &Precedence, request: &Request) -> Result<Vec<Order>, Error> {
    let (items, ruled) = (precedence.items(), RuledItems::new(precedence));
    if items > if ruled.are_few() { MAX_ADJACENT_ITEMS } else { MAX_RULED_ADJACENT_ITEMS } {
        return Err(limit(format!(
            "adjacent orders take at most {} items, or {MAX_RULED_ADJACENT_ITEMS} if rules name \
             over a quarter of them, not {}; use `order::covering`, or check tests at strength 2",
            grouped(MAX_ADJACENT_ITEMS),
            grouped(items)
        )));
    }
    let orders = if precedence.is_free() {
        neighbours::zigzag(items)
    } else if ruled.are_few() && items.pow(3) as u64 > CHEAP_SLOTS {
        let mut random = Random::new(request.seed);
        let start = chain!([(0..items).collect()], ruled.most_neighbours(&mut random));
        neighbours::greedy(precedence, start.unique().collect(), &mut random)
    } else {
        let (mut random, work) = (Random::new(request.seed), items.pow(3) as u64 * 10);
        let mut budget = budget(request, work);
        let more_tries = (1..).take_while(|tries| {
            budget.spend_to(tries * work);
            !budget.is_spent()
        });
        let tries = [0].into_iter().chain(more_tries);
        let tries =
            tries.map(|_| neighbours::greedy(precedence, vec![(0..items).collect()], &mut random));
        tries.min_by_key(Vec::len).expect("there is a first try")
    };
    assert!(verify::holds_neighbours(precedence, &orders), "covary missed pairs; please report it");
    Ok(orders)
}

fn covering(
    precedence: &Precedence,
    strength: usize,
    request: &Request,
) -> Result<Vec<Order>, Error> {
    let items = precedence.items();
    if !(1..=items).contains(&strength) {
        let message = format!(
            "the strength for {} is from 1 to {items}, not {strength}",
            counted(items, "item")
        );
        return Err(Error::new(ErrorKind::Model, message));
    }
    // Items that are pinned to either end cost nothing, and must not rule out a formula.
    let (start, movable) = precedence.movable();
    let whole = |order: Order| {
        let end = start + order.len();
        (0..start).chain(order.into_iter().map(|item| start + item)).chain(end..items).collect()
    };
    let orders = sequences(&movable, strength.min(movable.items()), request)?;
    Ok(orders.into_iter().map(whole).collect())
}

fn sequences(
    precedence: &Precedence,
    strength: usize,
    request: &Request,
) -> Result<Vec<Order>, Error> {
    let (items, is_free) = (precedence.items(), precedence.is_free());
    let declared = (0..items).collect_vec();
    let slots = (items as u64).saturating_pow(strength as u32);
    let ruled = RuledItems::new(precedence);
    let is_search_slow = slots > if ruled.layers() <= FEW_LAYERS { CHEAP_SLOTS } else { MAX_SLOTS };
    let start = match strength {
        0 | 1 => return Ok(vec![declared]),
        2 if is_free => return Ok(vec![declared, (0..items).rev().collect()]),
        _ if strength == items => return permutations(precedence),
        3 if is_free && slots > CHEAP_SLOTS => return Ok(declared_first(triples::orders(items))),
        2 | 3 if !is_free && ruled.are_few() && is_search_slow => {
            return ruled.triples(|few| sequences(few, 3, request));
        }
        // A few rules spoil little of the formula, and the rest is filled in.
        3 if slots <= MAX_SLOTS && precedence.ruled_items() * 4 <= items => {
            triples::orders(items).into_iter().map(|order| precedence.completed(order)).collect()
        }
        _ if slots <= MAX_SLOTS => vec![declared],
        _ => {
            return Err(limit(format!(
                "{} at strength {strength} are past the limit of {} for items ^ strength; lower \
                 the strength (strength 3 has no such limit if `before` rules name few of them)",
                counted(items, "item"),
                grouped(MAX_SLOTS)
            )));
        }
    };
    let (least, budget) =
        (if is_free { (1..=strength).product() } else { 2 }, budget(request, slots));
    let orders = OrderSearch::new(precedence, strength, start, request.seed).reduce(least, budget);
    let orders = if is_free { declared_first(orders) } else { orders };
    let is_complete = verify::holds_sequences(precedence, &orders, strength);
    assert!(is_complete, "covary missed sequences; please report it");
    Ok(orders)
}

/// Counted work grows with the job's `size` up to a cap, so that a small job ends soon.
fn budget(request: &Request, size: u64) -> Budget<'static> {
    let deadline = deadline_in(request.time);
    match (request.effort, deadline) {
        (Effort::Fast, _) => Budget::new(0),
        (_, Some(_)) => Budget::new(u64::MAX).until(deadline),
        (Effort::Best, None) => Budget::new((size * 250_000).min(1_000_000_000)),
        (_, None) => Budget::new((size * 1_000).min(2_000_000)),
    }
}

/// Renames the items so that the first order is the declared one. Without rules, that is free.
fn declared_first(orders: Vec<Order>) -> Vec<Order> {
    let names = positions(&orders[0]);
    orders.iter().map(|order| order.iter().map(|&item| names[item]).collect()).collect()
}
