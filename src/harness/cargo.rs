//! The cargo command that builds and runs this program again.
//!
//! A test binary is not told its target or its features, and a command without them may run
//! nothing and say "ok". cargo notes both beside the binary, in
//! `.fingerprint/PACKAGE-HASH/KIND-TARGET.json`. Where that is missing, the command names only the
//! package.

use std::fs;
use std::path::{Path, PathBuf};

use covary_engine::lists::Lists;
use itertools::Itertools;

/// How a note's name starts, with the subcommand and the flag that select such a target.
const KINDS: [(&str, &str, &str); 7] = [
    ("test-integration-test-", "test", "--test"),
    ("test-lib-", "test", "--lib"),
    ("test-bin-", "test", "--bin"),
    ("test-example-", "test", "--example"),
    ("test-bench-", "test", "--bench"),
    ("example-", "run", "--example"),
    ("bin-", "run", "--bin"),
];

/// `cargo SUBCOMMAND SELECTION`
pub(super) struct CargoCommand {
    pub(super) subcommand: &'static str,
    pub(super) selection: Vec<String>,
}

impl CargoCommand {
    /// `None` if nothing shows that cargo built this program.
    pub(super) fn of_this_program(package: Option<&str>) -> Option<Self> {
        let program = std::env::current_exe().ok()?;
        if program.file_stem()? == "rust_out" {
            let selection = ["-p", package?, "--doc"].map(str::to_owned).into();
            return Some(Self { subcommand: "test", selection });
        }
        Self::from_note(&program)
    }

    pub(super) fn of_any_test(package: Option<&str>) -> Self {
        let selection = package.map(|package| vec!["-p".to_owned(), package.to_owned()]);
        Self { subcommand: "test", selection: selection.unwrap_or_default() }
    }

    fn from_note(program: &Path) -> Option<Self> {
        let profile =
            program.ancestors().take(3).find(|folder| folder.join(".fingerprint").is_dir())?;
        let note = find_note(&profile.join(".fingerprint"), name_of(program)?)?;
        let (package, _) = note.parent()?.file_name()?.to_str()?.rsplit_once('-')?;
        let name = name_of(&note)?;
        let (target, subcommand, flag) =
            (KINDS.iter()).find_map(|&(start, subcommand, flag)| {
                Some((name.strip_prefix(start)?, subcommand, flag))
            })?;

        let mut selection = vec!["-p", package, flag];
        selection.extend((flag != "--lib").then_some(target));
        match profile.file_name()?.to_str()? {
            "debug" => {}
            "release" => selection.push("--release"),
            other => selection.extend(["--profile", other]),
        }
        let text = fs::read_to_string(&note).ok()?;
        let (enabled, declared) = (list(&text, "features"), list(&text, "declared_features"));
        if declared.contains(&"default") && !enabled.contains(&"default") {
            selection.push("--no-default-features");
        }
        let features = enabled.iter().filter(|&&feature| feature != "default").join(",");
        if !features.is_empty() {
            selection.extend_from_slice(&["--features", &features]);
        }
        Some(Self { subcommand, selection: selection.into_iter().map(str::to_owned).into_vec() })
    }
}

/// A test's file name ends in its hash. That of a binary or an example is just its target's, and
/// then the newest note of that target is its own.
fn find_note(fingerprints: &Path, program: &str) -> Option<PathBuf> {
    let hash = program.rsplit_once('-').map(|(_, hash)| hash).filter(|hash| hash.len() == 16);
    let is_own = |path: &PathBuf| {
        let target = name_of(path)
            .and_then(|name| name.strip_prefix("example-").or(name.strip_prefix("bin-")));
        path.extension().is_some_and(|extension| extension == "json")
            && (hash.is_some() || target == Some(program))
    };
    let mut newest = None;
    for folder in children(fingerprints) {
        if folder.to_string_lossy().ends_with(hash.unwrap_or_default()) {
            for note in children(&folder).into_iter().filter(is_own) {
                let modified = note.metadata().and_then(|file| file.modified()).ok();
                newest = newest.max(Some((modified, note)));
            }
        }
    }
    Some(newest?.1)
}

fn children(folder: &Path) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(folder) else { return Vec::new() };
    entries.filter_map(|entry| Some(entry.ok()?.path())).into_vec()
}

fn name_of(path: &Path) -> Option<&str> {
    path.file_stem()?.to_str()
}

/// A note holds each list as text inside a string: `"features":"[\"a\", \"b\"]"`.
fn list<'a>(note: &'a str, key: &str) -> Vec<&'a str> {
    let rest = note.split_once(&format!("\"{key}\":\"[")).map_or("", |(_, rest)| rest);
    rest.split(']').next().unwrap_or_default().split("\\\"").skip(1).step_by(2).into_vec()
}
