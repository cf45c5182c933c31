//! Suite sizes, against PICT's and the best known.

use itertools::Itertools;

use crate::Result;
use crate::table::{decimal, geometric_mean, heading, row};
use crate::tools::{Job, Tools};

const PICT_SECONDS: u32 = 10;

struct Entry {
    job: Job,
    best_known: usize,
}

fn is_real(model: &str) -> bool {
    model.starts_with("ibm/") || (model.starts_with("cohen/") && !is_synthetic(model))
}

fn is_synthetic(model: &str) -> bool {
    model.starts_with("cohen/syn")
}

/// The entries of `sizes.tsv` that are `wanted`, by model and strength.
fn listed(tools: &Tools, wanted: impl Fn(&str, usize) -> bool) -> Result<Vec<Entry>> {
    let entry = |fields: Vec<String>| {
        Ok(Entry { job: Job::new(&fields[0], fields[1].parse()?), best_known: fields[3].parse()? })
    };
    tools
        .list("sizes.tsv")?
        .into_iter()
        .map(entry)
        .filter_ok(|entry| wanted(&entry.job.model, entry.job.strength))
        .collect()
}

fn constrained_pairs(tools: &Tools) -> Result<Vec<Entry>> {
    listed(tools, |model, strength| strength == 2 && (is_real(model) || is_synthetic(model)))
}

fn real_triples(tools: &Tools) -> Result<Vec<Entry>> {
    listed(tools, |model, strength| strength == 3 && is_real(model))
}

fn feature_models(tools: &Tools) -> Result<Vec<Entry>> {
    listed(tools, |model, _| model.starts_with("cnf/"))
}

pub(crate) fn fast(tools: &mut Tools) -> Result {
    let large = listed(tools, |model, strength| {
        strength == 3 && ["cohen/apache", "cohen/gcc"].contains(&model)
    })?;
    compare(tools, "cnf", feature_models(tools)?, &["--effort=fast"])?;
    compare(tools, "apache and gcc, strength 3", large, &["--effort=fast"])
}

pub(crate) fn default(tools: &mut Tools) -> Result {
    let shapes =
        listed(tools, |model, _| model.starts_with("classic/") || model.starts_with("scale/"))?;
    let synthetic = listed(tools, |model, strength| strength == 3 && is_synthetic(model))?;
    let options = &["--effort=default"];
    compare(tools, "cohen and ibm, strength 2", constrained_pairs(tools)?, options)?;
    compare(tools, "Real models, strength 3", real_triples(tools)?, options)?;
    compare(tools, "cnf", feature_models(tools)?, options)?;
    compare(tools, "classic and scale", shapes, options)?;
    compare(tools, "Synthetic models, strength 3", synthetic, options)
}

pub(crate) fn best(tools: &mut Tools) -> Result {
    let shapes =
        listed(tools, |model, _| model.starts_with("classic/") && model != "classic/tcas")?;
    compare(tools, "The pairwise.org shapes", shapes, &["--effort=best", "--time=5"])?;
    compare(
        tools,
        "cohen and ibm, strength 2",
        constrained_pairs(tools)?,
        &["--effort=best", "--time=5"],
    )?;
    compare(
        tools,
        "Real models, strength 3",
        real_triples(tools)?,
        &["--effort=best", "--time=10"],
    )?;
    compare(tools, "cnf", feature_models(tools)?, &["--effort=best", "--time=60"])
}

pub(crate) fn uniform(tools: &mut Tools) -> Result {
    let entry = |fields: Vec<String>| -> Result<Entry> {
        let job = Job::new(&fields[..2].join("x"), fields[2].parse()?);
        Ok(Entry { job, best_known: fields[3].parse()? })
    };
    let entries: Vec<_> = tools.list("uniform.tsv")?.into_iter().map(entry).try_collect()?;
    let (pairs, higher) = entries.into_iter().partition(|entry| entry.job.strength == 2);
    compare(tools, "Uniform shapes, strength 2", pairs, &["--effort=best", "--time=5"])?;
    compare(tools, "Uniform shapes, strength 3 and 4", higher, &["--effort=best", "--time=5"])
}

/// PICT's rows. It takes minutes on the synthetic models' triples, so those come from the list.
fn pict_rows(tools: &mut Tools, job: &Job) -> Result<Option<usize>> {
    if !is_synthetic(&job.model) || job.strength == 2 {
        return tools.pict_rows(job, PICT_SECONDS);
    }
    let list = tools.list("sizes.tsv")?;
    let fields =
        list.iter().find(|fields| fields[0] == job.model && fields[1] == job.strength.to_string());
    Ok(fields.and_then(|fields| fields[2].parse().ok()))
}

fn compare(tools: &mut Tools, title: &str, entries: Vec<Entry>, options: &[&str]) -> Result {
    let title = format!("{title}: `{}`", options.join(" "));
    heading(&title, &["Model", "Strength", "Rows", "Best known", "PICT", "Seconds", "MB"]);
    let (mut ours, mut picts, mut above_pict, mut slowest) = (Vec::new(), Vec::new(), 0, 0.0_f64);
    for Entry { job, best_known } in &entries {
        let run = tools.covary("release", job, options)?;
        let (pict, seconds) = (pict_rows(tools, job)?, run.wall_ms / 1e3);
        let shown = decimal(pict.map(|rows| rows as f64), 0);
        row(&[
            &job.model,
            &job.strength,
            &run.rows,
            best_known,
            &shown,
            &decimal(seconds, 3),
            &decimal(run.megabytes, 0),
        ]);
        ours.push(run.rows as f64 / *best_known as f64);
        picts.extend(pict.map(|rows| rows as f64 / *best_known as f64));
        above_pict += usize::from(pict.is_some_and(|rows| run.rows > rows));
        slowest = slowest.max(seconds);
    }
    println!(
        "\n{} of the best known on {} models, the slowest in {slowest:.2} s. PICT: {} on the {} that it answered; fewer rows than ours on {above_pict}.",
        decimal(geometric_mean(ours), 3),
        entries.len(),
        decimal(geometric_mean(picts.iter().copied()), 2),
        picts.len(),
    );
    Ok(())
}
