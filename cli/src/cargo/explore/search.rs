//! Runs libFuzzer on one plan, and follows how far it gets.

use std::fs::{self, File};
use std::process::Stdio;
use std::thread;
use std::time::{Duration, Instant};

use indicatif::HumanCount;

use super::explored_plan::{Answer, ExploredPlan, entries, text, trouble};
use crate::output::{say, tail};
use crate::process::{Process, ProcessEnd, read_end};

const POLL: Duration = Duration::from_millis(10);
/// The time to the first line of progress. Each later one takes half as long again.
const FIRST_NEWS: Duration = Duration::from_secs(2);
const LONGEST_SILENCE: Duration = Duration::from_secs(60);
/// libFuzzer's first line of figures is within so many bytes of the end of its log.
const LOG_END: u64 = 1 << 20;

#[derive(Default, Clone, Copy)]
pub(super) struct Figures {
    pub(super) cases: u64,
    pub(super) time: Duration,
    /// The edges of the code that were reached, and how many of them the search has added.
    pub(super) edges: u64,
    pub(super) new_edges: u64,
}

impl Figures {
    pub(super) fn speed(&self) -> HumanCount {
        HumanCount((self.cases as f64 / self.time.as_secs_f64().max(0.001)) as u64)
    }
}

/// Gives the report of a failure, if there is one.
pub(super) fn search(
    plan: &ExploredPlan<'_>,
    time: Duration,
    workers: usize,
) -> Result<(Figures, Option<String>), String> {
    let (scratch, start) = (plan.scratch(), Instant::now());
    for folder in [plan.inputs(), plan.found()] {
        fs::create_dir_all(&folder).map_err(trouble(&folder))?;
    }
    // A run that was interrupted may have left one.
    if let Some(report) = diagnose(plan)? {
        return Ok((Figures::default(), Some(report)));
    }
    let mut processes = Vec::new();
    for worker in 0..workers {
        let arguments = [
            format!("tally-{worker}"),
            format!("-artifact_prefix={}/", text(&plan.found())),
            "-timeout=0".to_owned(),
            "-max_len=16384".to_owned(),
            // How near a comparison came is a slower guide, and a further one.
            format!("-use_value_profile={}", worker % 2),
            text(&plan.inputs()),
            text(&scratch.join("seeds")),
        ];
        let log = scratch.join(format!("log-{worker}"));
        let mut command = plan.test.command("search", &plan.name_in_test, &arguments);
        command.stdout(Stdio::null()).stderr(File::create(&log).map_err(trouble(&log))?);
        processes.push(Process::start(command, Some(time))?);
    }
    let (mut first_edges, mut next_news) = (None, FIRST_NEWS);
    let (worker, end) = loop {
        let ends = processes.iter().map(Process::end).collect::<Result<Vec<_>, _>>()?;
        if let Some(end) =
            ends.into_iter().enumerate().find_map(|(worker, end)| Some((worker, end?)))
        {
            break end;
        } else if start.elapsed() >= next_news {
            let now = figures(plan, workers, start, &mut first_edges);
            let Figures { cases, edges, new_edges, .. } = now;
            say(format_args!(
                "{}: {} s, {} cases, {} a second, {edges} edges ({new_edges} new)",
                plan.name(),
                now.time.as_secs(),
                HumanCount(cases),
                now.speed()
            ));
            next_news += (next_news / 2).clamp(FIRST_NEWS, LONGEST_SILENCE);
        }
        thread::sleep(POLL);
    };
    processes.iter().for_each(Process::ask_to_end);
    drop(processes);
    let (figures, has_found) =
        (figures(plan, workers, start, &mut first_edges), !entries(&plan.found()).is_empty());
    let last_words = || tail(&log_end(plan, worker));
    match (diagnose(plan)?, end) {
        (report @ Some(_), _) => Ok((figures, report)),
        (None, _) if has_found => Ok((
            figures,
            Some(format!(
                "{}\nit failed in the search, and then passed alone; look for state that its cases share, and for leaks",
                last_words()
            )),
        )),
        (None, ProcessEnd::TimedOut(_)) if figures.edges > 0 => Ok((figures, None)),
        (None, ProcessEnd::TimedOut(_)) => {
            Err("the time was over before the search had begun; give it a longer --time".to_owned())
        }
        (None, end) => Err(format!("{}\nthe search ended early ({end})", last_words())),
    }
}

/// Has the test shrink, explain and save the first input that was found and still fails.
fn diagnose(plan: &ExploredPlan<'_>) -> Result<Option<String>, String> {
    for path in entries(&plan.found()) {
        match plan.ask("diagnose", &[text(&path)])? {
            // Until it passes, it is tried first, also where the test saves no case.
            Answer::Failed(report) => return Ok(Some(report)),
            Answer::Short(report) => return Err(report),
            Answer::Passed(_) => {
                let kept = plan.inputs().join(path.file_name().unwrap_or_default());
                fs::rename(&path, kept).map_err(trouble(&path))?;
            }
        }
    }
    Ok(None)
}

fn log_end(plan: &ExploredPlan<'_>, worker: usize) -> String {
    let log = File::open(plan.scratch().join(format!("log-{worker}")));
    log.and_then(|log| read_end(log, LOG_END)).unwrap_or_default()
}

/// libFuzzer writes `#CASES EVENT cov: EDGES ..` for each event. The first is `INITED`.
fn figures(
    plan: &ExploredPlan<'_>,
    workers: usize,
    start: Instant,
    first_edges: &mut Option<u64>,
) -> Figures {
    let mut all = Figures { time: start.elapsed(), ..Figures::default() };
    for worker in 0..workers {
        let tally = fs::read_to_string(plan.scratch().join(format!("tally-{worker}")));
        let mut cases = tally.ok().and_then(|text| text.parse().ok()).unwrap_or(0);
        for line in log_end(plan, worker).lines() {
            if let [count, event, "cov:", edges, ..] =
                line.split_whitespace().collect::<Vec<_>>()[..]
                && let (Ok(count), Ok(edges)) =
                    (count.trim_start_matches('#').parse(), edges.parse())
            {
                *first_edges = first_edges.or((event == "INITED").then_some(edges));
                (cases, all.edges) = (cases.max(count), all.edges.max(edges));
            }
        }
        all.cases += cases;
    }
    Figures { new_edges: all.edges.saturating_sub(first_edges.unwrap_or(all.edges)), ..all }
}
