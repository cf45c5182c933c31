//! How long a failing sample of about 10,000 bytes takes from the first case to the report, beside
//! proptest. Run it with `--profile dev`, since tests are built that way.

use std::time::Instant;

use covary::prelude::*;
use proptest::collection::{SizeRange, vec};
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestError, TestRunner};

const SEEDS: u64 = 5;

type Fails = fn(&[u8]) -> bool;

fn config(seed: u64) -> ProptestConfig {
    ProptestConfig {
        failure_persistence: None,
        rng_seed: RngSeed::Fixed(seed),
        ..Default::default()
    }
}

/// The seconds that it took, and the length of the minimal value's text.
fn with_covary(
    name: &str,
    lengths: SizeRange,
    fails: Fails,
    seed: u64,
    forks: bool,
) -> (f64, usize) {
    let start = Instant::now();
    let plan = pairwise((each::<bool>(), sample(vec(any::<u8>(), lengths))));
    let plan = plan.name(format!("{name} {seed}")).config(config(seed)).fork(forks);
    let failure = plan.try_run(|(_, data)| assert!(!fails(&data))).expect_err("it fails");
    (start.elapsed().as_secs_f64(), failure.minimal_case().expect("it repeats").len())
}

fn with_proptest(lengths: SizeRange, fails: Fails, seed: u64) -> (f64, usize) {
    let start = Instant::now();
    let result = TestRunner::new(config(seed)).run(
        &(any::<bool>(), vec(any::<u8>(), lengths)),
        |(_, data)| {
            prop_assert!(!fails(&data));
            Ok(())
        },
    );
    let Err(TestError::Fail(_, minimal)) = result else { panic!("it fails") };
    (start.elapsed().as_secs_f64(), format!("{minimal:?}").len())
}

fn main() {
    let faults: [(&str, SizeRange, Fails); 4] = [
        ("One byte, of up to 20,000", (0..20_000).into(), |data| data.contains(&7)),
        ("One byte, of exactly 10,000", 10_000.into(), |data| data.contains(&7)),
        ("A length of 10,000", (0..20_000).into(), |data| data.len() >= 10_000),
        ("A sum over 10,000", 10_000.into(), |data| {
            data.iter().map(|&b| u32::from(b)).sum::<u32>() > 600_000
        }),
    ];
    // A child repeats all that comes before its plan, so each forked one gets a process of its own.
    if let Ok(which) = std::env::var("SHRINK_FORKED") {
        let (fault, seed) = which.split_once(' ').expect("two numbers");
        let (name, lengths, fails) = faults[fault.parse::<usize>().expect("a number")].clone();
        return print!(
            "{}",
            with_covary(name, lengths, fails, seed.parse().expect("a number"), true).0
        );
    }
    println!(
        "| The failure needs | Time | Under `fork` | Size of the minimal case |\n|---|---|---|---|"
    );
    for (index, (name, lengths, fails)) in faults.into_iter().enumerate() {
        let (mut times, mut sizes) = ([0.0; 3], [0; 2]);
        for seed in 0..SEEDS {
            let runs = [
                with_proptest(lengths.clone(), fails, seed),
                with_covary(name, lengths.clone(), fails, seed, false),
            ];
            for (at, (time, size)) in runs.into_iter().enumerate() {
                (times[at], sizes[at]) = (times[at] + time, sizes[at] + size);
            }
            let mut forked =
                std::process::Command::new(std::env::current_exe().expect("this program"));
            let output =
                forked.env("SHRINK_FORKED", format!("{index} {seed}")).output().expect("it starts");
            times[2] += String::from_utf8_lossy(&output.stdout).parse::<f64>().expect("its time");
        }
        let size = sizes[1] as f64 / sizes[0] as f64;
        println!(
            "| {name} | {:.1}× | {:.1}× | {size:.4}× |",
            times[1] / times[0],
            times[2] / times[0]
        );
    }
}
