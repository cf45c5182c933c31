//! Time and memory.

use itertools::Itertools;

use crate::Result;
use crate::table::{decimal, geometric_mean, heading, row};
use crate::tools::{Job, Run, Tools};

const FAST: &[&str] = &["--effort=fast"];
/// Each round runs every tool, so that a busy moment falls on them alike.
const ROUNDS: usize = 3;
/// Runs of milliseconds are noisier, and cheap to repeat.
const QUICK_RUNS: usize = 5;
const PICT_SECONDS: u32 = 120;
/// A run this long evens out its own noise, and is made once.
const STEADY_MS: f64 = 10_000.0;

fn median(runs: Vec<Run>) -> Option<Run> {
    let middle = runs.len() / 2;
    runs.into_iter().sorted_by(|a, b| a.cpu_ms.total_cmp(&b.cpu_ms)).nth(middle)
}

fn repeated(tools: &Tools, profile: &str, job: &Job, options: &[&str]) -> Result<Run> {
    let runs = (0..QUICK_RUNS).map(|_| tools.covary(profile, job, options)).try_collect()?;
    Ok(median(runs).ok_or("no run")?)
}

pub(crate) fn against_peers(tools: &mut Tools) -> Result {
    // A wrapper's start-up is not PICT's own time.
    let idle =
        (0..QUICK_RUNS).filter_map(|_| tools.pict(&Job::new("1x1", 1), PICT_SECONDS).transpose());
    let start_up = median(idle.try_collect()?).map(|run| run.cpu_ms);
    heading(
        "Effort fast beside PICT and LibreCA",
        &[
            "Model",
            "Strength",
            "Rows",
            "PICT rows",
            "LibreCA rows",
            "CPU ms",
            "Times PICT's speed",
            "LibreCA, times PICT's speed",
            "Times LibreCA's speed",
        ],
    );
    let mut ratios = Vec::new();
    for fields in tools.list("speed.tsv")? {
        let job = Job::new(&fields[0], fields[1].parse()?);
        let (mut ours, mut pict, mut libreca) = (Vec::new(), Vec::new(), Vec::new());
        for _ in 0..ROUNDS {
            if pict.iter().all(|run: &Run| run.cpu_ms < STEADY_MS) {
                pict.extend(tools.pict(&job, PICT_SECONDS)?);
            }
            for _ in 0..QUICK_RUNS {
                ours.push(tools.covary("release", &job, FAST)?);
                libreca.extend(tools.libreca(&job)?);
            }
        }
        let (ours, pict, libreca) = (median(ours).ok_or("no run")?, median(pict), median(libreca));
        let against_pict = |run: Option<Run>| Some((pict?.cpu_ms - start_up?) / run?.cpu_ms);
        let speeds = [
            against_pict(Some(ours)),
            against_pict(libreca),
            libreca.map(|run| run.cpu_ms / ours.cpu_ms),
        ];
        let rows = |run: Option<Run>| run.map(|run| run.rows as f64);
        row(&[
            &job.model,
            &job.strength,
            &ours.rows,
            &decimal(rows(pict), 0),
            &decimal(rows(libreca), 0),
            &decimal(ours.cpu_ms, 1),
            &decimal(speeds[0], 0),
            &decimal(speeds[1], 0),
            &decimal(speeds[2], 1),
        ]);
        ratios.push([
            speeds[0],
            speeds[1],
            speeds[2],
            rows(pict).map(|rows| ours.rows as f64 / rows),
        ]);
    }
    let mean = |column: usize, digits| {
        decimal(geometric_mean(ratios.iter().filter_map(|ratios| ratios[column])), digits)
    };
    row(&[
        &"Geometric mean",
        &"",
        &format!("{} of PICT's", mean(3, 2)),
        &"",
        &"",
        &"",
        &mean(0, 0),
        &mean(1, 0),
        &mean(2, 1),
    ]);
    println!("\nPICT's start-up of {} ms is subtracted.", decimal(start_up, 0));
    Ok(())
}

pub(crate) fn large(tools: &mut Tools) -> Result {
    heading(
        "Effort fast on large jobs, by the clock",
        &[
            "Model",
            "Strength",
            "Rows",
            "LibreCA rows",
            "ms",
            "With `--jobs 1`",
            "Times LibreCA's speed",
            "ms to verify",
            "MB",
        ],
    );
    let mut ratios = Vec::new();
    for fields in tools.list("large.tsv")? {
        let job = Job::new(&fields[0], fields[1].parse()?);
        let libreca = tools.libreca(&job)?;
        let alone = repeated(tools, "release", &job, &["--effort=fast", "--jobs=1"])?;
        let ours = repeated(tools, "release", &job, FAST)?;
        let ratio = libreca.map(|run| run.wall_ms / ours.wall_ms);
        row(&[
            &job.model,
            &job.strength,
            &ours.rows,
            &decimal(libreca.map(|run| run.rows as f64), 0),
            &decimal(ours.wall_ms, 0),
            &decimal(alone.wall_ms, 0),
            &decimal(ratio, 1),
            &decimal(ours.coverage_ms, 0),
            &decimal(ours.megabytes, 0),
        ]);
        ratios.extend(ratio);
    }
    println!("\nTimes LibreCA's speed: {}.", decimal(geometric_mean(ratios), 1));
    Ok(())
}

pub(crate) fn unoptimised(tools: &mut Tools) -> Result {
    heading(
        "Effort default in a debug build",
        &["Model", "Rows at strength 2", "CPU ms", "Rows at strength 3", "CPU ms"],
    );
    for model in ["2x20", "3x20", "5x20", "5x5_4x5_3x5_2x5", "5x10_2x10", "cohen/spins", "4x50"] {
        let run = |strength| repeated(tools, "debug", &Job::new(model, strength), &[]);
        let (pairs, triples) = (run(2)?, run(3)?);
        row(&[
            &model,
            &pairs.rows,
            &decimal(pairs.cpu_ms, 0),
            &triples.rows,
            &decimal(triples.cpu_ms, 0),
        ]);
    }
    Ok(())
}

pub(crate) fn growth(tools: &mut Tools) -> Result {
    heading(
        "Effort fast as models grow",
        &["Model", "Strength", "Tuples", "Rows", "CPU ms", "ns a tuple", "MB"],
    );
    let series = [
        (2, ["5x50_3x50", "5x160_3x160", "5x500_3x500"]),
        (3, ["5x20_3x20", "5x43_3x43", "5x93_3x93"]),
        (2, ["30x2_20x8", "95x2_63x8", "300x2_200x8"]),
    ];
    for (strength, models) in series {
        for model in models {
            let job = Job::new(model, strength);
            let tuples: usize = job
                .widths()?
                .into_iter()
                .combinations(strength)
                .map(|set| set.iter().product::<usize>())
                .sum();
            let run = repeated(tools, "release", &job, FAST)?;
            let each = decimal(run.cpu_ms * 1e6 / tuples as f64, 0);
            row(&[
                &model,
                &strength,
                &tuples,
                &run.rows,
                &decimal(run.cpu_ms, 0),
                &each,
                &decimal(run.megabytes, 0),
            ]);
        }
    }
    Ok(())
}
