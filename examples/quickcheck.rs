//! The same spaces under quickcheck: covered options beside an `Arbitrary` argument.

use covary::prelude::*;
use proptest::prelude::ProptestConfig;
use quickcheck::TestResult;

#[derive(Debug, Clone, Copy, PartialEq, Cover)]
enum Sort {
    Stable,
    Unstable,
    /// Planted bug: it takes a set, so it drops duplicates.
    ByTree,
}

fn sort(mut data: Vec<u8>, how: Sort, descending: bool) -> Vec<u8> {
    match how {
        Sort::Stable => data.sort(),
        Sort::Unstable => data.sort_unstable(),
        Sort::ByTree => data = std::collections::BTreeSet::from_iter(data).into_iter().collect(),
    }
    if descending {
        data.reverse();
    }
    data
}

// `cargo test --example quickcheck --features quickcheck` runs this one.
#[covary::quickcheck(exhaustive)]
fn is_sorted(how: Sort, descending: bool, #[arbitrary] data: Vec<u8>) -> bool {
    sort(data, how, descending).is_sorted_by(|a, b| if descending { a >= b } else { a <= b })
}

fn main() {
    let space =
        (each().named("how"), each().named("descending"), arbitrary::<Vec<u8>>().named("data"));
    // An example should leave no saved failure behind.
    let config = ProptestConfig { failure_persistence: None, ..ProptestConfig::default() };
    let plan = pairwise(space).name("keeps_every_item").config(config);
    let outcome = plan.try_quickcheck(|(how, descending, data)| {
        if data.is_empty() {
            return TestResult::discard();
        }
        TestResult::from_bool(data.len() == sort(data, how, descending).len())
    });
    println!("{}", outcome.expect_err("the bug is planted"));
}
