//! `covary run --results`: the verdict on rows that ran elsewhere.

use std::path::Path;
use std::process::ExitCode;

use covary::suite::Table;
use covary_engine::wording::{counted, grouped};
use covary_engine::{Error, ErrorKind, Factor, LevelId, LevelSpec, Model, Row};
use itertools::{Itertools, chain};

use super::args::RunArgs;
use super::suspects;
use crate::error::CommandError;
use crate::output::{print, warn};

/// The usual names of a column of results.
const COLUMNS: [&str; 4] = ["result", "outcome", "status", "conclusion"];
/// How many uncovered tuples are named.
const SHOWN: usize = 10;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum RowResult {
    Passed,
    Failed,
    Undecided,
}

/// What a cell may say, beside an exit code. It has all of GitHub's conclusions and statuses.
const WORDS: [(&str, Option<RowResult>); 4] = [
    ("pass passed ok success true 0", Some(RowResult::Passed)),
    ("fail failed failure error timeout timed_out startup_failure false", Some(RowResult::Failed)),
    (
        "skip skipped cancelled canceled rejected 125 neutral stale action_required \
         queued requested waiting pending in_progress",
        Some(RowResult::Undecided),
    ),
    // These leave it to another column.
    ("completed null", None),
];

#[derive(Default)]
struct Results {
    passed: Vec<Row>,
    failed: Vec<Row>,
    undecided: usize,
}

/// As after a run, it is a success only if no row failed and those that passed cover the model.
pub(super) fn judge(args: &RunArgs, table: &Path) -> Result<ExitCode, CommandError> {
    let (model, table) = (args.target.model()?, args.target.table(table)?);
    let Results { passed, failed, undecided } =
        Results::read(model.indices(), &table, args.result_column.as_deref())?;
    let coverage = args.target.plan_of(&model).coverage(&as_table(model.indices(), &passed))?;

    let decided = counted(passed.len() + failed.len(), "row");
    let mut lines = vec![format!("{} of {decided} failed", grouped(failed.len()))];
    if undecided > 0 {
        lines.push(format!("left out: {} with no result", counted(undecided, "row")));
    }
    if failed.is_empty() {
        let share = coverage.required();
        let verdict = if coverage.is_complete() { "complete" } else { "incomplete" };
        lines.push(format!("{verdict}: the rows that passed cover {share}"));
        let shown = coverage.missing().iter().take(SHOWN);
        let more = share.feasible - share.covered - shown.len() as u64;
        lines.extend(shown.map(|tuple| format!("  missing: {tuple}")));
        lines.extend((more > 0).then(|| format!("  and {} more", grouped(more))));
    } else {
        let strength = args.target.strength(&model).unwrap_or(2);
        lines.extend(suspects::describe(model.indices(), strength, &passed, &failed)?);
    }
    print(|out| writeln!(out, "{}", lines.join("\n")))?;
    Ok(ExitCode::from(u8::from(!failed.is_empty() || !coverage.is_complete())))
}

impl Results {
    /// `column` names the one with the results, in place of all that have a usual name.
    fn read(model: &Model, table: &Table, column: Option<&str>) -> Result<Self, Error> {
        let words = WORDS.iter().flat_map(|&(words, result)| {
            words.split(' ').map(move |word| (word.to_owned(), result))
        });
        let codes = (1..=255).map(|code| (code.to_string(), Some(RowResult::Failed)));
        let (levels, meanings): (Vec<_>, Vec<_>) = chain(words, codes)
            .unique_by(|(word, _)| word.clone())
            .map(|(word, result)| (LevelSpec::new(word), result))
            .unzip();
        let names = column.map_or(COLUMNS.to_vec(), |name| vec![name]);
        let is_free = |name: &&&str| {
            !model.factors.iter().any(|factor| factor.name.eq_ignore_ascii_case(name))
        };
        let columns = names.iter().filter(is_free).map(|&name| Factor::new(name, levels.clone()));

        let mut results = Self::default();
        let take = |row, cells: &[(&str, LevelId)]| {
            let meaning = |&(_, level): &(&str, LevelId)| meanings[usize::from(level)];
            let mut said =
                cells.iter().filter(|cell| meaning(cell).is_some()).unique_by(|cell| meaning(cell));
            if let Some((first, second)) = said.next_tuple() {
                let [first, second] = [first, second].map(|&(name, level)| {
                    format!("`{name}` says `{}`", levels[usize::from(level)].label)
                });
                return Err(format!(
                    "{first}, but {second}; name the column that counts with --result-column"
                ));
            }
            match cells.iter().find_map(meaning) {
                Some(RowResult::Passed) => results.passed.push(row),
                Some(RowResult::Failed) => results.failed.push(row),
                Some(RowResult::Undecided) | None => results.undecided += 1,
            }
            Ok(())
        };
        let Some(warnings) = table.read_with(model, columns.collect(), take)? else {
            let names = names.iter().map(|name| format!("`{name}`")).join(" or ");
            let message = format!(
                "the table has no column {names} beside the model's; name its column of results \
                 with --result-column"
            );
            return Err(Error::new(ErrorKind::Rows, message));
        };
        warn(warnings);
        match results.passed.is_empty() && results.failed.is_empty() {
            true => Err(Error::new(ErrorKind::Rows, "the table has no row that passed or failed")),
            false => Ok(results),
        }
    }
}

/// It leaves out the result parameters, which follow from the others.
fn as_table(model: &Model, rows: &[Row]) -> Table {
    let inputs = || model.factors.iter().enumerate().filter(|(_, factor)| !factor.is_result);
    let label = |level: &LevelSpec| match level.is_negative {
        true => format!("~{}", level.label),
        false => level.label.clone(),
    };
    let labels = |row: &Row| {
        inputs().map(|(id, factor)| label(&factor.levels[usize::from(row[id])])).collect_vec()
    };
    Table::new(inputs().map(|(_, factor)| &factor.name), rows.iter().map(labels))
}
