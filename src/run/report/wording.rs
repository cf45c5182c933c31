//! The lines of a report.

use itertools::Itertools;

use super::cause::{Cause, rows_text};
use super::failure::{Failure, FailureParts};
use super::positions::folded;
use crate::fault::Fault;
use crate::harness::Invocation;
use crate::plan::ResolvedPlan;
use crate::run::case_runner::FailedCase;
use crate::run::diagnose::Diagnosis;
use crate::run::explain::{ExplainEnd, Explanation};
use crate::run::kept_case::KeptCase;
use crate::run::record::{Origin, RunRecord, Shortfall};
use crate::run::saved::{Saving, shown};
use crate::run::shared_cells::SharedCells;
use crate::run::shrink::Shrunk;
use crate::run::token;
use crate::space::describe;
use crate::text::{brief, counted, cut, grouped, indented, listed};

const SHARED_STATE: &str = "note: a case that had passed now fails too, so the cases share state and \
    this one may be innocent. It is not shrunk or saved, and the replay line runs it alone. If each \
    case has a new async runtime, that ends the tasks of earlier ones; `one_runtime` keeps them";

const NARROW: &str = "draw values that it takes, with `bounded`, `values` or a strategy";

pub(in crate::run) fn of_failure(
    plan: &ResolvedPlan,
    invocation: &Invocation,
    record: &RunRecord,
    diagnosis: &Diagnosis,
    saving: Option<Saving>,
) -> Failure {
    let (_, first) = &record.failures[0];
    let place = if invocation.env.is_rerun {
        "that case, in a process of its own".to_owned()
    } else {
        place(plan, record)
    };
    let mut lines = vec![format!("{} failed on {place}", invocation.name)];
    let mut parts = FailureParts::default();
    let as_it_failed = || {
        [
            format!("case: {}", describe(&plan.layout, &first.case)),
            error_line("error", &first.fault),
        ]
    };
    let shown = match diagnosis {
        Diagnosis::Repeats { shrunk, explanation } => {
            // Only a run that keeps going has failed rows to group.
            let failures = if plan.settings.keep_going { &record.failures[..] } else { &[] };
            let cause = |(culprit, positions)| {
                Cause::new(&plan.layout, culprit, positions, &shrunk.minimal.fault, failures)
            };
            let FailedCase { case, fault } = &shrunk.minimal;
            parts.minimal_case = Some(KeptCase::new(plan, case));
            parts.causes =
                folded(&plan.layout, &explanation.culprits).into_iter().map(cause).collect();
            lines.push(format!("minimal case: {}", describe(&plan.layout, case)));
            lines.push(error_line("error", fault));
            // A lone cause may only repeat the minimal case.
            if !matches!(&parts.causes[..], [only] if !only.is_telling) {
                lines.extend(parts.causes.iter().map(ToString::to_string));
            }
            lines.extend(unexplained(failures, explanation));
            lines
                .extend(notes(invocation, shrunk, explanation).map(|note| format!("note: {note}")));
            &shrunk.minimal
        }
        Diagnosis::Unsteady(other) => {
            lines.extend(as_it_failed());
            lines.extend(other.iter().map(|other| error_line("then", other)));
            lines.push(unsteady(other.is_some()).to_owned());
            parts.is_flaky = other.is_none();
            first
        }
        Diagnosis::SharedState => {
            lines.extend(as_it_failed());
            lines.push(SHARED_STATE.to_owned());
            first
        }
        Diagnosis::OfRowsOnly(shared) => {
            lines.extend(as_it_failed());
            lines.extend(shared_lines(plan, record, shared));
            first
        }
    };
    let file = if let Some(Saving::Saved(path)) = &saving { Some(path.as_path()) } else { None };
    let [levels, rest] = token::for_replay(plan, shown, &first.case, file);
    lines.extend(saving.map(saving_line));
    if !invocation.is_nested {
        lines.push(format!(
            "replay: {}",
            invocation.replay_line([&token::header(plan), &levels, &rest])
        ));
    }
    Failure::new(FailureParts {
        report: lines.join("\n"),
        site: Some(shown.fault.site.clone()),
        ..parts
    })
}

pub(in crate::run) fn of_shortfall(
    plan: &ResolvedPlan,
    invocation: &Invocation,
    record: &RunRecord,
    shortfall: Shortfall,
) -> Failure {
    let (name, reason) = (&invocation.name, cut(&record.last_rejection, 2_000));
    let uncovered = |count: usize, noun| format!("left {} uncovered", counted(count, noun));
    let mut given = Vec::new();
    let (what, named, count) = match shortfall {
        Shortfall::Tuples { named, .. } | Shortfall::Rows { named, .. }
            if named.iter().any(Vec::is_empty) =>
        {
            return Failure::short(match record.reach.refusals().next() {
                Some(refusal) => format!("{name} {refusal}\nlast rejection: {reason}"),
                None => format!("{name} rejected every case\nlast rejection: {reason}\n{NARROW}"),
            });
        }
        Shortfall::Tuples { named, count } => (uncovered(count, "tuple"), named, count),
        Shortfall::Rows { named, count } => (uncovered(count, "row"), named, count),
        Shortfall::KeptRow { index, cells } => {
            for (site, value) in plan.layout.given.get(index).into_iter().flatten() {
                given.push(format!("{} = {}", plan.layout.sites[*site].name, brief(&value.text)));
            }
            (format!("could not run its given row {}", index + 1), vec![cells], 1)
        }
        Shortfall::RandomCases { wanted } => {
            return Failure::short(format!(
                "{name} rejected too many random cases: {} passed, of the {wanted} that it needs\n\
                 last rejection: {reason}\n{NARROW}, or lower `cases`, or raise `max_global_rejects`",
                grouped(record.cases_passed)
            ));
        }
        Shortfall::Variety(passed) => {
            let mut lines = vec![format!("{name} rejected all drawn values but {}:", passed.len())];
            lines.extend(passed.iter().map(|case| format!("  {}", describe(&plan.layout, case))));
            return Failure::short(format!(
                "{}\nlast rejection: {reason}\n{NARROW}",
                lines.join("\n")
            ));
        }
        Shortfall::Unreached(lacks) => {
            let cases = counted(record.cases_run, "case");
            return Failure::short(format!("in {cases}, {name} {}", lacks.join("\nit ")));
        }
        Shortfall::Inside(what) => {
            return Failure::short(format!(
                "{name} rejected every case tried for {what}\nlast rejection: {reason}\nto leave a \
                 level out, remove it, or say so in a constraint or by `#[cover(skip)]`"
            ));
        }
        Shortfall::Stale => {
            let mut lines = vec![format!(
                "{name} no longer runs {} as saved:",
                counted(record.stale.len(), "failure")
            )];
            lines.extend(
                record.stale.iter().map(|file| format!("  {}: {}", shown(&file.path), file.why)),
            );
            let command =
                invocation.update_line(record.stale.iter().map(|file| shown(&file.path)).collect());
            return Failure::short(format!(
                "{}\nedit each file, or update or retire them all: {command}",
                lines.join("\n")
            ));
        }
        Shortfall::ReplayMisfit(why) => {
            return Failure::short(format!(
                "{name} no longer runs the replayed case as it was: {why}"
            ));
        }
        Shortfall::Replay => {
            return Failure::short(format!("{name} rejected the replayed case: {reason}"));
        }
        Shortfall::Exit(fault) => {
            return Failure::short(format!(
                "{name} passed its cases, but its child process then failed, and no case was found \
                 that does this alone\n{}",
                error_line("error", &fault)
            ));
        }
    };
    let (depth, more) = (plan.depth_text(), count - named.len());
    let mut lines = vec![format!("{name} {what} ({depth}); it rejected every case tried for:")];
    for cells in named {
        let levels = (!cells.is_empty()).then(|| plan.layout.model.describe(cells));
        lines.push(format!("  {}", levels.iter().chain(&given).join(", ")));
    }
    lines.extend((more > 0).then(|| format!("  and perhaps {} more", grouped(more))));
    lines.push(format!("last rejection: {reason}"));
    lines.push(
        "a rejection excuses nothing: state a rule on levels as a constraint, and narrow a \
         strategy whose values are mostly rejected"
            .to_owned(),
    );
    Failure::short(lines.join("\n"))
}

fn place(plan: &ResolvedPlan, record: &RunRecord) -> String {
    let (total, depth) = (record.planned.total, plan.depth_text());
    let rows = counted(total, "row");
    match &record.failures[0].0 {
        Origin::Row(_) | Origin::StandIn | Origin::Random
            if plan.layout.model.factors.is_empty() =>
        {
            "a random case".to_owned()
        }
        _ if record.rows_failed > 1 => {
            format!("{} of {rows} ({depth})", grouped(record.rows_failed))
        }
        Origin::Row(number) => format!("row {} of {} ({depth})", grouped(number), grouped(total)),
        Origin::Persisted => "a seed in its `proptest-regressions`".to_owned(),
        Origin::Search => "a case that the search found".to_owned(),
        Origin::Replay => "the replayed case".to_owned(),
        Origin::Saved(path) => format!("the case saved in {}", shown(path)),
        Origin::StandIn => format!("a row that stood in for a rejected one ({depth})"),
        Origin::Owed => format!("a planned list, tree or text after its {rows} ({depth})"),
        Origin::NearMiss => format!("a near miss after its {rows} ({depth})"),
        Origin::Random => format!("a random case beside its {rows} ({depth})"),
    }
}

fn unsteady(has_failed_again: bool) -> &'static str {
    if has_failed_again {
        "note: it failed again with another error, so it has no minimal case and no cause; if the \
         first failure leaves state behind, such as a poisoned lock, set `fork`"
    } else {
        "flaky: the failure did not repeat, so it has no minimal case and no cause; look for \
         shared state, clocks or other randomness"
    }
}

fn shared_lines(plan: &ResolvedPlan, record: &RunRecord, shared: &SharedCells) -> Vec<String> {
    let described = |cells: &Vec<_>| plan.layout.model.describe(cells.iter().copied());
    let mut lines = Vec::new();
    if record.failures.len() > 1 {
        lines.extend(rows_text(record.failures.iter()).map(|rows| format!("failed: {rows}")));
        lines.push(match described(&shared.by_all) {
            none if none.is_empty() => "shared by the failed rows: no level".to_owned(),
            cells => format!("shared by the failed rows: {cells}"),
        });
    }
    let suspects = shared.suspects.iter().map(|cells| format!("`{}`", described(cells)));
    lines.extend(
        (!shared.suspects.is_empty())
            .then(|| format!("in no row that passed: {}", listed(suspects))),
    );
    lines
        .push("note: only the planned rows ran, so nothing was shrunk, proved or saved".to_owned());
    lines
}

/// The failed rows that no cause accounts for, by their error.
fn unexplained(failures: &[(Origin, FailedCase)], explanation: &Explanation) -> Vec<String> {
    let is_open = |failed| !explanation.culprits.iter().any(|culprit| culprit.accounts_for(failed));
    let open = failures.iter().filter(|(_, failed)| is_open(failed)).collect_vec();
    let line = |site: &String| {
        let rows =
            rows_text(open.iter().copied().filter(|(_, failed)| failed.fault.site == *site))?;
        Some(format!("no cause found for {rows}: {site}"))
    };
    open.iter().map(|(_, failed)| &failed.fault.site).unique().filter_map(line).collect()
}

fn notes(
    invocation: &Invocation,
    shrunk: &Shrunk,
    explanation: &Explanation,
) -> impl Iterator<Item = String> {
    let [shrink_limits, explain_limits] = match invocation.command_line {
        Some(_) => ["`--explain-runs` or `--explain-time`"; 2],
        None => ["`max_shrink_iters` or `max_shrink_time`", "`explain_runs` or `explain_time`"],
    };
    let of_shrinking = (!shrunk.is_done).then(|| {
        format!(
            "shrinking stopped after {}, so the case may not be minimal; raise {shrink_limits}",
            counted(shrunk.runs, "run")
        )
    });
    let of_explaining = explanation.end.as_ref().map(|end| match end {
        ExplainEnd::Error(error) => format!("explaining stopped: {error}"),
        ExplainEnd::BudgetIsSpent => format!(
            "explaining stopped after {}, so causes may be missing or too narrow; raise \
             {explain_limits}",
            counted(explanation.runs, "run")
        ),
        ExplainEnd::Unsteady(_) | ExplainEnd::MinimalIsUnsteady(_) => {
            "explaining stopped at another failure, which did not repeat".to_owned()
        }
    });
    [shrunk.refusal.as_ref().map(ToString::to_string), of_shrinking, of_explaining]
        .into_iter()
        .flatten()
}

pub(in crate::run) fn error_line(label: &str, fault: &Fault) -> String {
    format!("{label}: {}", indented(&fault.message, "  "))
}

pub(in crate::run) fn saving_line(saving: Saving) -> String {
    match saving {
        Saving::Saved(path) => format!("saved: {}", shown(&path)),
        Saving::Unwritable { path, cause, text } => {
            let text = text.lines().map(|line| format!("\n  {line}")).join("");
            format!("not saved ({cause}); to keep it, put this in {}:{text}", shown(&path))
        }
        Saving::Fickle { factor, earlier } => format!(
            "not saved: the labels of `{factor}` seem to change with each run, as {} fits none of \
             them; label its levels, or else delete that file",
            shown(&earlier)
        ),
        Saving::Unlabelled(factor) => format!(
            "not saved: only addresses tell the levels of `{factor}` apart, and the next build has \
             others; give each a name, as in `values([(\"name\", level), ..])`"
        ),
    }
}
