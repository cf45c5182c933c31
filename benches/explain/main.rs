//! Precision and recall of the reported causes, on 1,000 failing models with planted ones.

mod planted;

use itertools::Itertools;
use planted::Score;

const MODELS: usize = 1000;

fn main() {
    let scored = (0..).filter_map(|seed| Some((seed, planted::score(seed)?))).take(MODELS);
    let (seeds, scores): (Vec<u64>, Vec<Score>) = scored.unzip();
    let total = |count: fn(&Score) -> usize| scores.iter().map(count).sum::<usize>() as f64;
    let runs = scores.iter().map(|score| score.runs).sorted().collect_vec();
    let wrong =
        seeds.iter().zip(&scores).filter(|(_, score)| !score.is_exact()).map(|(seed, _)| seed);

    println!("models: {MODELS}, from {} seeds", seeds[MODELS - 1] + 1);
    println!("exactly right: {:.1}%", 100.0 * total(|s| s.is_exact().into()) / MODELS as f64);
    println!("precision: {:.1}%", 100.0 * total(|s| s.right) / total(|s| s.reported));
    println!("recall: {:.1}%", 100.0 * total(|s| s.right) / total(|s| s.planted));
    println!("runs of the body, in all: median {}, most {}", runs[MODELS / 2], runs[MODELS - 1]);
    println!("seeds that came out wrong: {}", wrong.format(" "));
}
