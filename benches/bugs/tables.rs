//! The scores as Markdown.

use itertools::Itertools;

use crate::property::{CAP, Median, SEEDS, Score};

/// proptest's default number of cases.
const USUAL: u32 = 256;
/// A ratio to so few cases says little.
const FEW: u32 = 8;

pub(crate) fn heading(title: &str, columns: &[&str]) {
    println!("\n### {title}\n\n| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}

/// Names no bug unless `names_bugs`.
pub(crate) fn summary(scores: &[Score], names_bugs: bool) {
    println!("Cases until the first failure, as the median of {SEEDS} seeds.");
    found("Family", scores.iter(), |score| score.family.to_owned());
    let by_trigger = scores.iter().sorted_by_key(|score| score.trigger);
    found("Trigger", by_trigger, |score| format!("{:?}", score.trigger));
    losses(scores, names_bugs);
}

pub(crate) fn every_bug(scores: &[Score]) {
    medians("Every bug", scores);
}

/// A row for each run of scores in one `group`, and one for all.
fn found<'a>(column: &str, scores: impl Iterator<Item = &'a Score>, group: fn(&Score) -> String) {
    let within = [USUAL, CAP].map(|n| [format!("proptest in {n}"), format!("covary in {n}")]);
    let columns = [column, "Bugs"].into_iter().chain(within.iter().flatten().map(String::as_str));
    heading(&format!("Bugs found, by {}", column.to_lowercase()), &columns.collect_vec());
    let row = |name: &str, scores: &[&Score]| {
        let counts = [USUAL, CAP].map(|limit| {
            let is_found = |median: Median| median.is_some_and(|cases| cases <= limit);
            let proptest = scores.iter().filter(|score| is_found(score.proptest)).count();
            [proptest, scores.iter().filter(|score| is_found(score.covary)).count()]
        });
        println!("| {name} | {} | {} |", scores.len(), counts.iter().flatten().join(" | "));
    };
    let scores = scores.collect_vec();
    for members in scores.chunk_by(|a, b| group(a) == group(b)) {
        row(&group(members[0]), members);
    }
    row("All", &scores);
}

fn losses(scores: &[Score], names_bugs: bool) {
    let losses = scores.iter().filter(|score| ratio(score) > 1.0);
    let losses = losses.sorted_by(|a, b| ratio(b).total_cmp(&ratio(a))).collect_vec();
    if names_bugs {
        medians("Where proptest is sooner", losses.iter().copied());
    } else {
        println!("\nproptest is sooner on {} of the bugs.", losses.len());
    }
    print!("\nThe worst loss, where proptest needs over {FEW} cases: ");
    match losses.iter().find(|score| score.proptest > Some(FEW)) {
        Some(worst) => {
            let over = if worst.covary.is_none() { "over " } else { "" };
            let on = if names_bugs { format!(", on {}", worst.bug) } else { String::new() };
            println!("{over}{:.1} times{on}.", ratio(worst));
        }
        None => println!("none."),
    }
}

/// covary's cases over proptest's. A miss counts as one case past the cap.
fn ratio(score: &Score) -> f64 {
    let cases = |median: Median| f64::from(median.unwrap_or(CAP + 1));
    cases(score.covary) / cases(score.proptest)
}

fn medians<'a>(title: &str, scores: impl IntoIterator<Item = &'a Score>) {
    heading(title, &["Family", "Bug", "Trigger", "proptest", "covary"]);
    let cell = |median: Median| median.map_or("missed".to_owned(), |cases| cases.to_string());
    for Score { family, bug, trigger, proptest, covary } in scores {
        println!("| {family} | {bug} | {trigger:?} | {} | {} |", cell(*proptest), cell(*covary));
    }
}
