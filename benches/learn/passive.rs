//! DFAs from labelled strings, in the Abbadingo layout.

use std::path::{Path, PathBuf};

use covary::learn::{Machine, from_examples};
use covary::values;
use itertools::Itertools;
use rand_pcg::Pcg64Mcg;
use rand_pcg::rand_core::{Rng, SeedableRng};

use crate::{Peer, median, read, timed};

const ROWS: [(usize, usize); 5] = [(16, 300), (16, 600), (32, 800), (32, 1500), (64, 4456)];
const NOISE: f64 = 0.05;

type LabelledWords = Vec<(Vec<u8>, bool)>;

pub(crate) fn clean(data: &Path, peer: &Peer) {
    println!("| States, examples | covary | RPNI | EDSM | covary, ms | EDSM, ms | Ratio |");
    for row in ROWS {
        let runs = files(data, row).map(|[train, test]| {
            let examples = sample(&train);
            let (dfa, time) = timed(|| learn(&examples, 0.0));
            let [rpni, _, edsm, seconds] = peer.run("passive", &[&train, &test]);
            [accuracy(&dfa, &test), rpni, edsm, time.as_secs_f64() * 1e3, seconds * 1e3]
        });
        let [ours, rpni, edsm, our_time, their_time] = medians(&runs);
        println!(
            "| {}, {} | {ours:.4} | {rpni:.4} | {edsm:.4} | {our_time:.1} | {their_time:.0} | {:.0} |",
            row.0,
            row.1,
            their_time / our_time
        );
    }
}

pub(crate) fn noisy(data: &Path) {
    println!("| States, examples | BLUE* | EDSM | BLUE*, states | EDSM, states | BLUE*, ms |");
    for row in ROWS {
        let runs =
            files(data, row).into_iter().cartesian_product(0..5).map(|([train, test], seed)| {
                let examples = flipped(sample(&train), seed);
                let (blue, time) = timed(|| learn(&examples, NOISE));
                let edsm = learn(&examples, 0.0);
                let [blue_states, edsm_states] = [&blue, &edsm].map(|dfa| dfa.states() as f64);
                let time = time.as_secs_f64() * 1e3;
                [accuracy(&blue, &test), accuracy(&edsm, &test), blue_states, edsm_states, time]
            });
        let [blue, edsm, blue_states, edsm_states, time] = medians(&runs.collect_vec());
        println!(
            "| {}, {} | {blue:.3} | {edsm:.3} | {blue_states} | {edsm_states} | {time:.0} |",
            row.0, row.1
        );
    }
}

fn files(data: &Path, (states, examples): (usize, usize)) -> [[PathBuf; 2]; 5] {
    std::array::from_fn(|seed| {
        ["train", "test"].map(|end| data.join(format!("samples/{states}_{examples}_{seed}.{end}")))
    })
}

fn sample(path: &Path) -> LabelledWords {
    let example = |line: &str| {
        let numbers: Vec<u8> = line.split_whitespace().map(|n| n.parse().unwrap()).collect();
        (numbers[2..].to_vec(), numbers[0] == 1)
    };
    read(path).lines().skip(1).map(example).collect()
}

fn flipped(mut examples: LabelledWords, seed: u64) -> LabelledWords {
    let mut random = Pcg64Mcg::seed_from_u64(seed);
    examples.sort_by_cached_key(|_| random.next_u64());
    let wrong = (examples.len() as f64 * NOISE).round() as usize;
    examples[..wrong].iter_mut().for_each(|(_, accepted)| *accepted ^= true);
    examples
}

fn learn(sample: &LabelledWords, noise: f64) -> Machine<u8> {
    let mut examples = from_examples(values([0, 1])).noise(noise);
    for (word, accepted) in sample {
        examples = examples.example(word.iter().copied(), *accepted);
    }
    examples.machine()
}

fn accuracy(dfa: &Machine<u8>, test: &Path) -> f64 {
    let test = sample(test);
    let right = test.iter().filter(|(word, accepted)| dfa.accepts(word.clone()) == *accepted);
    right.count() as f64 / test.len() as f64
}

fn medians<const N: usize>(runs: &[[f64; N]]) -> [f64; N] {
    std::array::from_fn(|column| median(runs.iter().map(|run| run[column])))
}
