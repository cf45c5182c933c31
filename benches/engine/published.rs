//! Sizes and bounds against those that other tools have published.

use std::path::absolute;

use itertools::Itertools;

use crate::Result;
use crate::table::{decimal, geometric_mean, heading, row};
use crate::tools::{Job, Tools};

/// Feature models this large are also timed.
const MANY_VARIABLES: usize = 5_000;

/// A job with the published rows, and the published lower bound if there is one.
type Entry = (Job, usize, Option<usize>);

fn feature_models(tools: &Tools, rows_field: usize) -> Result<Vec<Entry>> {
    let entry = |fields: Vec<String>| {
        let job = Job::new(&format!("features/{}", fields[0]), 2);
        Ok((job, fields[rows_field].parse()?, Some(fields[5].parse()?)))
    };
    tools.list("features/published.tsv")?.into_iter().map(entry).collect()
}

pub(crate) fn features_fast(tools: &mut Tools) -> Result {
    let entries = feature_models(tools, 8)?;
    compare(tools, "Feature models, against Sammy's first suite", entries, &["--effort=fast"])
}

pub(crate) fn features_speed(tools: &mut Tools) -> Result {
    heading("Effort fast on the largest feature models", &["Model", "Seconds", "MB"]);
    for fields in tools.list("features/published.tsv")? {
        if fields[1].parse::<usize>()? >= MANY_VARIABLES {
            let job = Job::new(&format!("features/{}", fields[0]), 2);
            let run = tools.covary("release", &job, &["--effort=fast"])?;
            row(&[&job.model, &decimal(run.wall_ms / 1e3, 1), &decimal(run.megabytes, 0)]);
        }
    }
    Ok(())
}

pub(crate) fn features_default(tools: &mut Tools) -> Result {
    compare(tools, "Feature models", feature_models(tools, 6)?, &["--effort=default"])
}

pub(crate) fn features_best(tools: &mut Tools) -> Result {
    compare(tools, "Feature models", feature_models(tools, 6)?, &["--time=60"])
}

pub(crate) fn high_constrained(tools: &mut Tools) -> Result {
    let lines = tools.list("high-constrained.tsv")?.into_iter().filter(|fields| fields[1] == "4");
    let entry = |fields: Vec<String>| Ok((Job::new(&fields[0], 4), fields[2].parse()?, None));
    compare(tools, "Real systems", lines.map(entry).collect::<Result<_>>()?, &["--time=60"])
}

pub(crate) fn high_uniform(tools: &mut Tools) -> Result {
    let entry = |fields: Vec<String>| {
        Ok((Job::new(&fields[..2].join("x"), fields[2].parse()?), fields[4].parse()?, None))
    };
    let entries = tools.list("high-uniform.tsv")?.into_iter().map(entry).collect::<Result<_>>()?;
    compare(tools, "Uniform shapes", entries, &["--time=30"])
}

/// The competition's jobs that have a size in `rows_field`, and those that have none.
fn competition(tools: &Tools, rows_field: usize) -> Result<(Vec<Entry>, Vec<Job>)> {
    let (mut entries, mut unanswered) = (Vec::new(), Vec::new());
    let Some(folder) = &tools.peers.competition else { return Ok((entries, unanswered)) };
    for fields in tools.list("competition.tsv")? {
        // This model's ACTS file names values that it does not declare.
        let file = match fields[0].as_str() {
            name @ "INDUSTRIAL_12" => format!("CTWedge/{name}.ctw"),
            name => format!("ACTS/{name}.txt"),
        };
        let job = Job::new(&absolute(folder)?.join(file).to_string_lossy(), fields[1].parse()?);
        match fields[rows_field].parse() {
            Ok(rows) => entries.push((job, rows, None)),
            Err(_) => unanswered.push(job),
        }
    }
    Ok((entries, unanswered))
}

pub(crate) fn competition_best(tools: &mut Tools) -> Result {
    let (entries, _) = competition(tools, 2)?;
    let pairs = entries.into_iter().filter(|(job, ..)| job.strength == 2);
    compare(tools, "The competition's pairs, against its best", pairs.collect_vec(), &["--time=2"])
}

pub(crate) fn competition_fast(tools: &mut Tools) -> Result {
    let ((entries, unanswered), options) = (competition(tools, 3)?, &["--effort=fast"]);
    compare(tools, "The competition, against CAgen", entries, options)?;
    for job in &unanswered {
        tools.covary("release", job, options)?;
    }
    println!("Also answered, where CAgen has no size: {}.", unanswered.len());
    Ok(())
}

fn compare(tools: &Tools, title: &str, entries: Vec<Entry>, options: &[&str]) -> Result {
    let header = ["Model", "Strength", "Rows", "Published", "Bound", "Published", "Seconds", "MB"];
    heading(&format!("{title}: `{}`", options.join(" ")), &header);
    let (mut sizes, mut bounds, mut minimal) = (Vec::new(), Vec::new(), 0);
    let (mut our_sum, mut their_sum) = (0, 0);
    for (job, published, published_bound) in &entries {
        let run = tools.covary("release", job, options)?;
        let bound = tools.lower_bound(run.rows)?;
        row(&[
            &job.model.rsplit('/').next().unwrap_or_default(),
            &job.strength,
            &run.rows,
            published,
            &bound,
            &decimal(published_bound.map(|bound| bound as f64), 0),
            &decimal(run.wall_ms / 1e3, 1),
            &decimal(run.megabytes, 0),
        ]);
        sizes.push(run.rows as f64 / *published as f64);
        (our_sum, their_sum) = (our_sum + run.rows, their_sum + published);
        bounds.extend(published_bound.map(|published| bound as f64 / published as f64));
        minimal += usize::from(bound == run.rows);
    }
    println!(
        "\nRows: {} of the published, {} in sum, at worst {}, and more on {} of {}. Bounds: {} of the published. Proved minimal: {minimal}.",
        decimal(geometric_mean(sizes.iter().copied()), 3),
        decimal(our_sum as f64 / their_sum as f64, 3),
        decimal(sizes.iter().copied().reduce(f64::max), 2),
        sizes.iter().filter(|&&ratio| ratio > 1.0).count(),
        sizes.len(),
        decimal(geometric_mean(bounds), 3),
    );
    Ok(())
}
