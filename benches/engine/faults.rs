//! Planted faults found by a covering suite, and by as many random rows.

use std::fs;

use itertools::Itertools;
use rand_pcg::Pcg64Mcg;
use rand_pcg::rand_core::{Rng, SeedableRng};

use crate::Result;
use crate::table::{heading, row};
use crate::tools::{Job, Tools};

const FAULTS: usize = 10_000;

pub(crate) fn planted(tools: &mut Tools) -> Result {
    heading(
        &format!("Of {FAULTS} planted faults, those found by covering / by as many random rows"),
        &["Model", "Strength", "Rows", "2 factors", "3 factors", "4 factors"],
    );
    let mut random = Pcg64Mcg::seed_from_u64(0);
    let mut below = |bound: usize| (random.next_u64() % bound as u64) as usize;
    for (model, strength) in ["2x30", "3x13", "5x5_4x5_3x5_2x5", "10x2_4x1_3x2_2x7"]
        .into_iter()
        .cartesian_product([2, 3])
    {
        let job = Job::new(model, strength);
        let (widths, runs) = (job.widths()?, tools.covary("release", &job, &[])?.rows);
        let text = fs::read_to_string(tools.output())?;
        let suite: Vec<Vec<usize>> = text
            .lines()
            .skip(1)
            .map(|line| line.split('\t').map(str::parse).collect())
            .try_collect()?;
        let [two, three, four] = [2, 3, 4].map(|size| {
            let (mut by_covering, mut by_random) = (0, 0);
            for _ in 0..FAULTS {
                // The fault shows in a row that has all of these levels.
                let factors = std::iter::repeat_with(|| below(widths.len()))
                    .unique()
                    .take(size)
                    .collect_vec();
                let fault =
                    factors.into_iter().map(|factor| (factor, below(widths[factor]))).collect_vec();
                by_covering += usize::from(
                    suite
                        .iter()
                        .any(|row| fault.iter().all(|&(factor, level)| row[factor] == level)),
                );
                by_random +=
                    usize::from((0..runs).any(|_| {
                        fault.iter().all(|&(factor, level)| below(widths[factor]) == level)
                    }));
            }
            format!("{by_covering} / {by_random}")
        });
        row(&[&model, &strength, &runs, &two, &three, &four]);
    }
    Ok(())
}
