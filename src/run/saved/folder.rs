//! One test's folder of saved cases.
//!
//! Each case is a file of its own, named by its content and renamed into place. So two writers
//! cannot lose each other's work, and two branches never conflict. covary removes and overwrites
//! none.

use std::path::{Path, PathBuf};
use std::{fs, io};

use covary_engine::Error;
use covary_engine::lists::sort_by;
use itertools::Itertools;
use proptest::test_runner::FileFailurePersistence;

use super::labels::{fickle_factor, unlabelled_factor};
use crate::debug_text::fingerprint;
use crate::harness::{Invocation, package_root, slug};
use crate::output::write_whole;
use crate::plan::{ResolvedPlan, RunSettings};
use crate::run::case_runner::{CaseRunner, FailedCase};
use crate::space::{Case, Misfit, ReadCase};

const EXTENSION: &str = "txt";

pub(in crate::run) struct SavedFolder {
    path: PathBuf,
    /// Where 0.1.0 saved them, if that is elsewhere. It is only read.
    former_path: Option<PathBuf>,
}

pub(in crate::run) struct SavedCase {
    pub(in crate::run) path: PathBuf,
    pub(in crate::run) case: Case,
}

pub(in crate::run) enum Saving {
    Saved(PathBuf),
    Unwritable {
        path: PathBuf,
        cause: io::Error,
        text: String,
    },
    /// Only addresses tell the levels of this factor apart.
    Unlabelled(String),
    /// An earlier file shows that the labels of this factor do not last.
    Fickle {
        factor: String,
        earlier: PathBuf,
    },
}

impl SavedFolder {
    /// `None` if the run saves nothing.
    pub(in crate::run) fn of(invocation: &Invocation, settings: &RunSettings) -> Option<Self> {
        let persistence = settings.config.failure_persistence.as_ref()?;
        if invocation.is_nested
            || settings.rows_only
            || persistence.as_any().downcast_ref() == Some(&FileFailurePersistence::Off)
        {
            return None;
        }
        if invocation.command_line.is_some() {
            let path = settings.regressions.as_ref()?.join(portable(slug(&invocation.name)));
            return Some(Self { path, former_path: None });
        }
        let file = invocation.location.file();
        let package =
            package_root(&invocation.env, settings.compiled_root, file).unwrap_or_default();
        // The compiler names a source file from the workspace's root, which may lie higher up.
        let parts = Path::new(file).iter().collect_vec();
        let tails = (0..parts.len()).map(|skip| parts[skip..].iter().collect::<PathBuf>());
        let source = (tails.filter(|tail| tail.is_relative() && !tail.starts_with("..")))
            .find_or_last(|tail| package.join(tail).is_file())
            .unwrap_or_default()
            .with_extension("");
        let root = package
            .join(settings.regressions.as_deref().unwrap_or(Path::new("covary-regressions")));

        let names = source.iter().map(|name| name.to_string_lossy().into_owned());
        let names = names.chain([slug(&invocation.name)]);
        let path = root.join(names.map(portable).collect::<PathBuf>());
        let former_path = root.join(source).join(slug(&invocation.former_name));
        Some(Self { former_path: (former_path != path).then_some(former_path), path })
    }

    /// The cases that still fit. What does not is told to the user, and left where it is.
    pub(in crate::run) fn load(
        &self,
        plan: &ResolvedPlan,
        tell: &dyn Fn(String),
    ) -> Vec<SavedCase> {
        let load = |path: PathBuf| {
            let tell = |what: String| tell(format!("{}: {what}", shown(&path)));
            let ReadCase { case, changes } = read(&path, plan)
                .map_err(|misfit| tell(format!("kept, but not run: {}", misfit.why)))
                .ok()?;
            changes.into_iter().for_each(tell);
            Some(SavedCase { path, case })
        };
        self.files(tell).into_iter().filter_map(load).collect()
    }

    pub(in crate::run) fn case_named(&self, plan: &ResolvedPlan, stem: &str) -> Option<Case> {
        let path =
            self.files(&|_| ()).into_iter().find(|path| path.file_stem() == Some(stem.as_ref()))?;
        read(&path, plan).ok().map(|read| read.case)
    }

    pub(in crate::run) fn save(
        &self,
        runner: &mut CaseRunner<'_>,
        failed: &FailedCase,
    ) -> Result<Saving, Error> {
        if let Some(factor) = unlabelled_factor(runner.layout, &failed.case.row) {
            return Ok(Saving::Unlabelled(factor.to_owned()));
        }
        let files = self.files(&|_| ());
        for earlier in &files {
            if let Err(misfit) = read(earlier, runner.plan)
                && let Some(factor) = fickle_factor(&misfit, runner.layout, &failed.case.row)
            {
                return Ok(Saving::Fickle { factor: factor.to_owned(), earlier: earlier.clone() });
            }
        }
        let text = runner.layout.file_text(&failed.case, failed.fault.is_after_nested());
        // Two seeds that shrink to one value are one case. But two values may print alike, so a
        // file of this name counts only if it fails too.
        let name = format!("{:08x}", runner.layout.fingerprint(&failed.case));
        let is_namesake = |path: &PathBuf| {
            path.file_name().is_some_and(|own| own.to_string_lossy().starts_with(&name))
        };
        for path in files.into_iter().filter(is_namesake) {
            let is_same_text = fs::read_to_string(&path).is_ok_and(|own| own == text);
            let fails_too = match read(&path, runner.plan) {
                _ if is_same_text => true,
                Ok(ReadCase { case, .. }) => runner.test(&case)?.fails_like(&failed.fault),
                _ => false,
            };
            if fails_too {
                return Ok(Saving::Saved(path));
            }
        }
        let mut path = self.path.join(format!("{name}.{EXTENSION}"));
        if path.exists() && fs::read_to_string(&path).ok().as_ref() != Some(&text) {
            path.set_file_name(format!("{name}-{:08x}.{EXTENSION}", fingerprint(&text)));
        }
        Ok(match write_whole(&path, &text) {
            Ok(()) => Saving::Saved(path),
            Err(cause) => Saving::Unwritable { path, cause, text },
        })
    }

    fn files(&self, tell: &dyn Fn(String)) -> Vec<PathBuf> {
        let list = |folder: &PathBuf| -> Vec<PathBuf> {
            let paths =
                fs::read_dir(folder).and_then(|all| all.map_ok(|own| own.path()).try_collect());
            paths.unwrap_or_else(|error| {
                use io::ErrorKind::{InvalidFilename, NotADirectory, NotFound};
                if !matches!(error.kind(), NotFound | NotADirectory | InvalidFilename) {
                    tell(format!("cannot read the saved cases in {}: {error}", shown(folder)));
                }
                Vec::new()
            })
        };
        let is_case = |path: &PathBuf| path.extension().is_some_and(|own| own == EXTENSION);
        let folders = std::iter::once(&self.path).chain(&self.former_path);
        let mut files = folders.flat_map(list).filter(is_case).collect_vec();
        sort_by(&mut files, &Ord::cmp);
        files
    }
}

#[cfg(feature = "row-per-test")]
pub(crate) fn has_saved_cases(invocation: &Invocation, settings: &RunSettings) -> bool {
    SavedFolder::of(invocation, settings).is_some_and(|folder| !folder.files(&|_| ()).is_empty())
}

fn read(path: &Path, plan: &ResolvedPlan) -> Result<ReadCase, Misfit> {
    plan.layout.read_file(
        &fs::read_to_string(path).map_err(|error| error.to_string())?,
        &mut plan.solver(),
    )
}

pub(in crate::run) fn shown(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    path.strip_prefix(here).unwrap_or(path).display().to_string()
}

/// A folder's name that Windows can check out. It has names for its devices, whatever their
/// extension, drops a last dot, and has little room for a path.
fn portable(name: String) -> String {
    const LONGEST: usize = 100;
    const DEVICES: [&str; 4] = ["CON", "PRN", "AUX", "NUL"];
    let stem = name.split('.').next().unwrap_or_default().to_uppercase();
    let port = stem.strip_prefix("COM").or(stem.strip_prefix("LPT"));
    let is_port = port.is_some_and(|rest| rest.chars().exactly_one().is_ok_and(char::is_numeric));
    let name = if is_port || DEVICES.contains(&&*stem) { format!("_{name}") } else { name };
    if name.len() > LONGEST {
        let start = name.char_indices().take_while(|&(at, _)| at < LONGEST - 12).map(|(_, c)| c);
        format!("{}-{:08x}", start.collect::<String>(), fingerprint(&name))
    } else if name.is_empty() || name.ends_with('.') {
        name + "_"
    } else {
        name
    }
}
