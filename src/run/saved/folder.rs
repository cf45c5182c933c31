//! One test's folder of saved cases.
//!
//! Each case is a file of its own, named by its content and renamed into place. So two writers
//! cannot lose each other's work, and two branches never conflict. No failure's file is ever
//! removed: an update keeps the old text beside the new.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use covary_engine::lists::sort_by;
use covary_engine::{Error, ErrorKind};
use itertools::Itertools;
use proptest::test_runner::FileFailurePersistence;

use super::labels::{fickle_factor, unlabelled_factor};
use crate::debug_text::fingerprint;
use crate::harness::{Invocation, package_root, slug};
use crate::output::write_whole;
use crate::plan::{ResolvedPlan, RunSettings};
use crate::run::case_runner::FailedCase;
use crate::space::{Case, Misfit, ReadCase, TIMEOUT, is_format_1};

const EXTENSION: &str = "txt";
/// How the name of a case begins that a search has kept for its coverage, and not as a failure.
const EXPLORED: &str = "explored-";

pub(in crate::run) struct SavedFolder {
    path: PathBuf,
    /// Where those of format 1 were saved, if that is elsewhere. It may now be another plan's folder.
    former_path: Option<PathBuf>,
}

pub(in crate::run) struct SavedCase {
    pub(in crate::run) path: PathBuf,
    pub(in crate::run) case: Case,
}

/// A saved case that no longer runs as it did.
pub(in crate::run) struct StaleFile {
    pub(in crate::run) path: PathBuf,
    pub(in crate::run) why: String,
    /// The text of the case that runs in its place, if one does.
    pub(in crate::run) update: Option<String>,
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
    /// Earlier files show that the labels of this factor do not last.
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

    /// The cases that can run, and the files that are not as they were saved.
    pub(in crate::run) fn load(
        &self,
        plan: &ResolvedPlan,
    ) -> Result<(Vec<SavedCase>, Vec<StaleFile>), Error> {
        let (mut cases, mut stale) = (Vec::new(), Vec::new());
        for path in self.files()? {
            match read(&path, plan) {
                Ok(ReadCase { case, changes }) => {
                    let (why, text) = (changes.join("; "), || {
                        plan.layout.file_text(&case, case.nested_seed != 0)
                    });
                    stale.extend((!why.is_empty()).then(|| StaleFile {
                        path: path.clone(),
                        why,
                        update: Some(text()),
                    }));
                    cases.push(SavedCase { path, case });
                }
                // It may just lie outside the selection, and the next whole run tells.
                Err(_) if plan.is_narrowed => {}
                Err(Misfit { why, .. }) => stale.push(StaleFile { path, why, update: None }),
            }
        }
        Ok((cases, stale))
    }

    pub(in crate::run) fn case_named(&self, plan: &ResolvedPlan, stem: &str) -> Option<Case> {
        let path =
            self.files().ok()?.into_iter().find(|path| path.file_stem() == Some(stem.as_ref()))?;
        read(&path, plan).ok().map(|read| read.case)
    }

    pub(in crate::run) fn save(
        &self,
        plan: &ResolvedPlan,
        failed: &FailedCase,
        fails_too: &mut dyn FnMut(&Case) -> Result<bool, Error>,
    ) -> Result<Saving, Error> {
        if let Some(factor) = unlabelled_factor(&plan.layout, &failed.case.row) {
            return Ok(Saving::Unlabelled(factor.to_owned()));
        }
        let files = self.files().unwrap_or_default();
        let lost_a_fickle_level = |earlier| {
            let misfit = read(earlier, plan).err()?;
            let factor = fickle_factor(&misfit, &plan.layout, &failed.case.row)?;
            Some((misfit.lost_level, factor, earlier))
        };
        // One label that is gone may just have been edited.
        let lost = files.iter().map(PathBuf::as_path).filter_map(lost_a_fickle_level);
        if let Some((_, factor, earlier)) = lost.unique_by(|(level, ..)| level.clone()).nth(1) {
            return Ok(Saving::Fickle { factor: factor.to_owned(), earlier: earlier.to_owned() });
        }
        let mut text = plan.layout.file_text(&failed.case, failed.needs_nested_seed());
        text += &timeout_line(failed.fault.timeout());
        // Two seeds that shrink to one value are one case. But two values may print alike, so a
        // file of this name counts only if it fails too.
        let name = format!("{:08x}", plan.layout.fingerprint(&failed.case));
        let is_namesake = |path: &PathBuf| {
            path.file_name().is_some_and(|stem| stem.to_string_lossy().starts_with(&name))
        };
        for path in files.into_iter().filter(is_namesake) {
            let is_same_text = fs::read_to_string(&path).is_ok_and(|stored| stored == text);
            let is_the_same = match read(&path, plan) {
                _ if is_same_text => true,
                Ok(ReadCase { case, .. }) => fails_too(&case)?,
                _ => false,
            };
            if is_the_same {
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

    /// That of the cases which were saved for taking too long.
    pub(in crate::run) fn longest_timeout(&self) -> Option<Duration> {
        self.files().ok()?.iter().filter_map(|path| timeout_in(path)).max()
    }

    /// Saves `cases` in place of those that an earlier search has left, and says where they are.
    #[cfg(covary_explore)]
    pub(in crate::run) fn keep_explored(
        &self,
        plan: &ResolvedPlan,
        cases: &[Case],
    ) -> Result<String, Error> {
        let failed = |cause| {
            Error::new(ErrorKind::Io, format!("cannot write to {}: {cause}", shown(&self.path)))
        };
        let mut earlier = self.files()?;
        earlier.retain(|path| is_explored(path));
        for case in cases {
            if let Some(factor) = unlabelled_factor(&plan.layout, &case.row) {
                return Err(Error::new(
                    ErrorKind::Model,
                    format!("only addresses tell the levels of `{factor}` apart; give each a name"),
                ));
            }
            let path = self
                .path
                .join(format!("{EXPLORED}{:08x}.{EXTENSION}", plan.layout.fingerprint(case)));
            write_whole(&path, &plan.layout.file_text(case, false)).map_err(failed)?;
            earlier.retain(|other| *other != path);
        }
        earlier.iter().try_for_each(fs::remove_file).map_err(failed)?;
        Ok(format!("{} in {}", crate::text::counted(cases.len(), "case"), shown(&self.path)))
    }

    fn files(&self) -> Result<Vec<PathBuf>, Error> {
        use io::ErrorKind::{InvalidFilename, NotADirectory, NotFound, Unsupported};
        let mut files = Vec::new();
        for folder in std::iter::once(&self.path).chain(&self.former_path) {
            let list =
                |entries: fs::ReadDir| entries.map_ok(|entry| files.push(entry.path())).collect();
            match fs::read_dir(folder).and_then(list) {
                Ok(()) => {}
                Err(error)
                    if matches!(
                        error.kind(),
                        NotFound | NotADirectory | InvalidFilename | Unsupported
                    ) => {}
                Err(error) => {
                    let message =
                        format!("cannot read the saved cases in {}: {error}", shown(folder));
                    return Err(Error::new(ErrorKind::Io, message));
                }
            }
        }
        files.retain(|path| path.extension().is_some_and(|extension| extension == EXTENSION));
        files.retain(|path| {
            path.starts_with(&self.path)
                || fs::read_to_string(path).is_ok_and(|text| is_format_1(&text))
        });
        sort_by(&mut files, &Ord::cmp);
        Ok(files)
    }

    /// The old text stays where it was, under a name that is not read.
    pub(in crate::run) fn update(&self, stale: &StaleFile) -> Result<String, Error> {
        let free = (1..)
            .map(|number| stale.path.with_extension(format!("retired-{number}")))
            .find(|path| !path.exists());
        let (path, retired) = (shown(&stale.path), free.expect("some name is free"));
        let failed = |cause| Error::new(ErrorKind::Io, format!("cannot retire {path}: {cause}"));
        fs::rename(&stale.path, &retired).map_err(failed)?;
        let Some(text) = &stale.update else {
            return Ok(format!("retired {path} as {}", shown(&retired)));
        };
        let new = self.path.join(stale.path.file_name().unwrap_or_default());
        write_whole(&new, &(text.clone() + &timeout_line(timeout_in(&retired)))).map_err(failed)?;
        Ok(format!("updated {}; the old text is in {}", shown(&new), shown(&retired)))
    }
}

/// The next search may remove such a file, so a failure that it shows needs one of its own.
pub(in crate::run) fn is_explored(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(EXPLORED))
}

fn timeout_line(limit: Option<Duration>) -> String {
    limit.map(|limit| format!("`{TIMEOUT}` = {}\n", limit.as_millis())).unwrap_or_default()
}

fn timeout_in(path: &Path) -> Option<Duration> {
    let text = fs::read_to_string(path).ok()?;
    let (_, rest) = text.split_once(&format!("`{TIMEOUT}` ="))?;
    rest.split_whitespace().next()?.parse().ok().map(Duration::from_millis)
}

#[cfg(feature = "row-per-test")]
pub(crate) fn has_saved_cases(invocation: &Invocation, settings: &RunSettings) -> bool {
    SavedFolder::of(invocation, settings).is_some_and(|folder| folder.files() != Ok(Vec::new()))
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
