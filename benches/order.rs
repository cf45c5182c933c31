//! The sizes of covering orders, and what a fixture saves by ordering its rows.
//!
//! Every figure is counted here, from the orders and the applies themselves.

use std::cell::Cell;

use covary::fixture::{Fixture, Level};
use covary::order;
use covary::prelude::*;
use cpu_time::ProcessTime;
use itertools::Itertools;

fn main() {
    println!(
        "| Strength | Items | `Fast` | `Default` | `Best` | CPU seconds at `Best` | Shuffles |"
    );
    println!("|---|---|---|---|---|---|---|");
    let triples = [5, 8, 10, 16, 30, 1000].map(|items| (3, items));
    for (strength, items) in triples.into_iter().chain([(4, 6), (4, 8), (4, 10)]) {
        let [(fast, _), (default, _), (best, seconds)] =
            [Effort::Fast, Effort::Default, Effort::Best]
                .map(|effort| size(items, strength, effort));
        let shuffles = shuffles_needed(items, strength);
        println!(
            "| {strength} | {items} | {fast} | {default} | {best} | {seconds:.2} | {shuffles} |"
        );
    }

    println!("\n| Levels | Costs | Strength | Rows | Unordered | Sorted | With `cost` | Saving |");
    println!("|---|---|---|---|---|---|---|---|");
    transitions(&[3, 3, 3, 3], &[1, 1, 1, 1], 2);
    transitions(&[4, 3, 3, 2, 2, 2], &[100, 10, 1, 1, 1, 1], 2);
    transitions(&[4, 3, 3, 2, 2, 2], &[1, 1, 1, 10, 1, 100], 2);
    transitions(&[3; 8], &[1, 1, 50, 1, 1, 200, 1, 10], 3);
}

fn size(items: usize, strength: usize, effort: Effort) -> (usize, f64) {
    let start = ProcessTime::now();
    let orders =
        exhaustive(order::covering(0..items, strength).effort(effort)).rows().collect_vec();
    let seconds = start.elapsed().as_secs_f64();
    assert!(orders_needed(&orders, strength).is_some(), "a sequence is missing");
    (orders.len(), seconds)
}

/// The peer: how many random orders it takes, as the median of five tries.
fn shuffles_needed(items: usize, strength: usize) -> String {
    if items > 100 {
        return "-".to_owned();
    }
    let needed = |seed| {
        let shuffled = proptest::strategy::Just((0..items).collect_vec());
        let shuffles = (0..512, sample(proptest::strategy::Strategy::prop_shuffle(shuffled)));
        let orders = exhaustive(shuffles).seed(seed).rows().map(|(_, order)| order).collect_vec();
        orders_needed(&orders, strength).unwrap_or(usize::MAX)
    };
    (0..5).map(needed).sorted().nth(2).unwrap().to_string()
}

/// How many of the first orders it takes to hold every sequence, if they do.
fn orders_needed(orders: &[Vec<usize>], strength: usize) -> Option<usize> {
    let items = orders[0].len();
    let mut needed = 0;
    let places = orders.iter().map(|order| (0..items).sorted_by_key(|&at| order[at]).collect_vec());
    let places = places.collect_vec();
    for prefix in (0..items).permutations(strength - 1) {
        let last = prefix[strength - 2];
        let mut open = (0..items).filter(|item| !prefix.contains(item)).collect_vec();
        let mut holders = places
            .iter()
            .zip(1..)
            .filter(|(at, _)| prefix.iter().is_sorted_by_key(|&item| at[item]));
        while !open.is_empty() {
            let (at, number) = holders.next()?;
            open.retain(|&item| at[item] < at[last]);
            needed = needed.max(number);
        }
    }
    Some(needed)
}

fn transitions(widths: &[usize], costs: &[u32], strength: usize) {
    // The peer: the same rows as the engine gives them, on the same stack of levels.
    let factors = widths.iter().map(|&width| 0..width).collect_vec();
    let rows = covering(factors, strength).rows().collect_vec();
    let step = |(from, to): (&Vec<usize>, &Vec<usize>)| {
        costs[from.iter().zip(to).take_while(|(a, b)| a == b).count()..].iter().sum::<u32>()
    };
    let unordered = costs.iter().sum::<u32>() + rows.iter().tuple_windows().map(step).sum::<u32>();

    let [sorted, nested] = [false, true].map(|tells_costs| {
        let (spent, mut context) = (&Cell::new(0), ());
        let mut fixture = Fixture::new(&mut context).strength(strength).check(|_| ());
        for (factor, (&width, &cost)) in widths.iter().zip(costs).enumerate() {
            let apply = move |_: &mut ()| spent.set(spent.get() + cost);
            let levels = (0..width).map(|level| Level::new(level.to_string(), apply, |_| ()));
            fixture = fixture.factor(factor.to_string(), levels);
            if tells_costs {
                fixture = fixture.cost(factor.to_string(), cost);
            }
        }
        assert_eq!(fixture.try_run().unwrap().rows(), rows.len());
        spent.get()
    });
    println!(
        "| {} | {} | {strength} | {} | {unordered} | {sorted} | {nested} | {:.1}× |",
        widths.iter().format(" "),
        costs.iter().format(" "),
        rows.len(),
        f64::from(unordered) / f64::from(nested)
    );
}
