//! Boils a corpus down to a few cases that reach the same edges.

use std::collections::HashSet;
use std::fs;

use itertools::Itertools;

use super::explored_plan::{Answer, ExploredPlan, entries, silence, text, trouble};
use crate::process;

/// Says how many cases were saved, and where.
pub(super) fn distill(plan: &ExploredPlan<'_>) -> Result<String, String> {
    let mut inputs =
        [plan.inputs(), plan.scratch().join("seeds")].map(|folder| entries(&folder)).concat();
    inputs.sort_by_key(|path| path.metadata().map_or(0, |file| file.len()));
    // libFuzzer's own merge starts its program anew, which a test cannot be. This is its inner step: it
    // adds a line `FT INDEX EDGE..` for each input that the control file lists.
    let (control, count) = (plan.scratch().join("control"), inputs.len());
    let list = inputs.iter().map(|path| text(path)).join("\n");
    fs::write(&control, format!("{count}\n0\n{list}\n")).map_err(trouble(&control))?;
    let arguments = ["tally", "-merge_inner=2", "-use_counters=0", "-timeout=0"].map(str::to_owned);
    let files = [
        format!("-merge_control_file={}", text(&control)),
        format!("-artifact_prefix={}/", text(&plan.found())),
    ];
    let finished = process::run(
        plan.test.command("search", &plan.name_in_test, &[&arguments[..], &files].concat()),
        None,
    )?;
    let lines = fs::read_to_string(&control).map_err(trouble(&control))?;
    let edges = lines.lines().filter_map(|line| line.strip_prefix("FT "));
    let edges = edges.map(|line| line.split(' ').skip(1).collect::<HashSet<_>>()).collect_vec();
    if edges.len() < count {
        return Err(silence(&finished));
    }
    match plan
        .ask("keep", &cover(edges).into_iter().map(|index| text(&inputs[index])).collect_vec())?
    {
        Answer::Passed(report) => Ok(report),
        Answer::Failed(report) | Answer::Short(report) => {
            Err(format!("cannot distill it: {report}"))
        }
    }
}

/// The places of few sets that hold all that any does: each time, the first that adds the most.
fn cover(mut sets: Vec<HashSet<&str>>) -> Vec<usize> {
    let mut chosen = Vec::new();
    while let Some(best) = (0..sets.len())
        .rev()
        .max_by_key(|&input| sets[input].len())
        .filter(|&input| !sets[input].is_empty())
    {
        let taken = std::mem::take(&mut sets[best]);
        sets.iter_mut().for_each(|set| set.retain(|edge| !taken.contains(edge)));
        chosen.push(best);
    }
    chosen
}
