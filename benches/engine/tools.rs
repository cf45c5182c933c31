//! Runs the generators as whole processes, and measures them.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use itertools::Itertools;
use tempfile::TempDir;
use wait4::Wait4;

use crate::Result;
use crate::translate::as_cocoa;

/// The exit code of `timeout` when it ends the command.
const TIMED_OUT: i32 = 124;

pub(crate) struct Tools {
    folder: PathBuf,
    scratch: TempDir,
    /// Where cargo puts a folder for each profile.
    target: PathBuf,
    pub(crate) peers: Peers,
    pict_rows: HashMap<Job, Option<usize>>,
}

/// What the options name. Each may be missing.
#[derive(Default)]
pub(crate) struct Peers {
    pub(crate) pict: Option<String>,
    pub(crate) libreca: Option<String>,
    /// The folder of the competition's models.
    pub(crate) competition: Option<String>,
}

/// A model and a strength. The model is a path, or a name in the folder, or a shape such as `4x15_3x17`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Job {
    pub(crate) model: String,
    pub(crate) strength: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct Run {
    pub(crate) rows: usize,
    pub(crate) cpu_ms: f64,
    pub(crate) wall_ms: f64,
    pub(crate) megabytes: f64,
    /// For a suite of ours, how long `covary coverage` took by the clock.
    pub(crate) coverage_ms: f64,
}

impl Job {
    pub(crate) fn new(model: &str, strength: usize) -> Self {
        Self { model: model.to_owned(), strength }
    }

    /// The number of levels of each factor of a shape.
    pub(crate) fn widths(&self) -> Result<Vec<usize>> {
        let mut widths = Vec::new();
        for part in self.model.split('_') {
            let (levels, factors) = part.split_once('x').ok_or("not a shape")?;
            widths.extend(vec![levels.parse::<usize>()?; factors.parse()?]);
        }
        Ok(widths)
    }
}

impl Tools {
    /// Builds the command, in both profiles.
    pub(crate) fn new(folder: PathBuf, peers: Peers) -> Result<Self> {
        for profile in ["--profile=release", "--profile=dev"] {
            if !Command::new(env!("CARGO"))
                .args(["build", "--package=covary-cli", profile])
                .status()?
                .success()
            {
                return Err("the command did not build".into());
            }
        }
        let target =
            std::env::current_exe()?.ancestors().nth(3).ok_or("no target folder")?.to_owned();
        Ok(Self { folder, scratch: TempDir::new()?, target, peers, pict_rows: HashMap::new() })
    }

    /// The fields of each line of one of the folder's lists, after its header.
    pub(crate) fn list(&self, name: &str) -> Result<Vec<Vec<String>>> {
        let path = self.folder.join(name);
        let text =
            fs::read_to_string(&path).map_err(|error| format!("{}: {error}", path.display()))?;
        Ok(text.lines().skip(1).map(|line| line.split('\t').map(str::to_owned).collect()).collect())
    }

    /// Where the last run left its suite.
    pub(crate) fn output(&self) -> PathBuf {
        self.scratch.path().join("suite.tsv")
    }

    /// The lower bound that the last run of covary gave for its `rows`.
    pub(crate) fn lower_bound(&self, rows: usize) -> Result<usize> {
        let messages = fs::read_to_string(self.messages())?;
        if messages.contains("which is minimal") {
            return Ok(rows);
        }
        let (_, rest) = messages.rsplit_once("the lower bound is ").ok_or("no lower bound")?;
        Ok(rest.split_whitespace().next().unwrap_or("").replace(',', "").parse()?)
    }

    fn messages(&self) -> PathBuf {
        self.scratch.path().join("messages.txt")
    }

    /// Runs `covary generate` as built in `profile`, and then verifies its suite.
    pub(crate) fn covary(&self, profile: &str, job: &Job, options: &[&str]) -> Result<Run> {
        let model = self.model_file(job)?;
        let command = |profile: &str, action: &str| {
            let mut command = Command::new(self.target.join(profile).join("covary"));
            command.arg(action).arg(&model).arg(format!("--strength={}", job.strength));
            command
        };
        let run = self.measure(
            command(profile, "generate").args(options).stdout(File::create(self.output())?),
            1,
        )?;
        let start = Instant::now();
        let verdict = command("release", "coverage").arg(self.output()).output()?;
        if !verdict.status.success() {
            return Err(
                format!("{}: {}", job.model, String::from_utf8_lossy(&verdict.stdout)).into()
            );
        }
        Ok(Run {
            coverage_ms: start.elapsed().as_secs_f64() * 1e3,
            ..run.ok_or("covary timed out")?
        })
    }

    /// `None` without PICT, or if it gives no answer in time.
    pub(crate) fn pict(&self, job: &Job, seconds: u32) -> Result<Option<Run>> {
        let Some(pict) = &self.peers.pict else { return Ok(None) };
        let mut command = Command::new("timeout");
        command.arg(seconds.to_string()).args(pict.split_whitespace()).arg(self.model_file(job)?);
        self.measure(
            command.arg(format!("/o:{}", job.strength)).stdout(File::create(self.output())?),
            1,
        )
    }

    /// PICT is deterministic, so each job is run once for all the tables of sizes.
    pub(crate) fn pict_rows(&mut self, job: &Job, seconds: u32) -> Result<Option<usize>> {
        if !self.pict_rows.contains_key(job) {
            let rows = self.pict(job, seconds)?.map(|run| run.rows);
            self.pict_rows.insert(job.clone(), rows);
        }
        Ok(self.pict_rows[job])
    }

    pub(crate) fn libreca(&self, job: &Job) -> Result<Option<Run>> {
        let Some(libreca) = &self.peers.libreca else { return Ok(None) };
        let (model, text) = (
            self.scratch.path().join("model.cocoa"),
            as_cocoa(&fs::read_to_string(self.model_file(job)?)?),
        );
        fs::write(&model, &text)?;
        let mut command = Command::new(libreca);
        command.arg(model).args(["-s", &job.strength.to_string(), "-o"]).arg(self.output());
        self.measure(
            command.arg(if text.contains("$assert") { "-c" } else { "-n" }).stdout(Stdio::null()),
            4,
        )
    }

    fn model_file(&self, job: &Job) -> Result<PathBuf> {
        if job.model.starts_with("features/") {
            let (path, mut xz) = (self.scratch.path().join("features.cnf"), Command::new("xz"));
            xz.arg("-dc").arg(self.folder.join(format!("{}.cnf.xz", job.model)));
            let is_unpacked = xz.stdout(File::create(&path)?).status()?.success();
            return if is_unpacked { Ok(path) } else { Err(format!("{xz:?} failed").into()) };
        }
        if Path::new(&job.model).is_absolute() {
            return Ok(job.model.clone().into());
        }
        if job.model.contains('/') {
            return Ok(self.folder.join(format!("{}.pict", job.model)));
        }
        let path = self.scratch.path().join("shape.pict");
        let line = |(factor, levels)| format!("p{factor}: {}\n", (0..levels).join(", "));
        fs::write(&path, job.widths()?.into_iter().enumerate().map(line).join(""))?;
        Ok(path)
    }

    /// `None` if `timeout` ended the command.
    fn measure(&self, command: &mut Command, header_lines: usize) -> Result<Option<Run>> {
        let start = Instant::now();
        let used = command.stderr(File::create(self.messages())?).spawn()?.wait4()?;
        let wall_ms = start.elapsed().as_secs_f64() * 1e3;
        match used.status.code() {
            Some(0) => Ok(Some(Run {
                rows: BufReader::new(File::open(self.output())?).lines().skip(header_lines).count(),
                cpu_ms: (used.rusage.utime + used.rusage.stime).as_secs_f64() * 1e3,
                wall_ms,
                megabytes: used.rusage.maxrss as f64 / 1e6,
                coverage_ms: 0.0,
            })),
            Some(TIMED_OUT) => Ok(None),
            _ => Err(format!("{command:?} ended with {}", used.status).into()),
        }
    }
}
