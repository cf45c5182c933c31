//! Finds the root of the package whose test is running.

use std::backtrace::Backtrace;
use std::path::{Path, PathBuf};

use crate::env::Env;

/// cargo and nextest say where it is. For a test binary that was started by hand, it is where the
/// package was when it was `compiled`, or else the folder whose manifest is nearest to `source`.
pub(crate) fn package_root(env: &Env, compiled: Option<&str>, source: &str) -> Option<PathBuf> {
    let compiled = || compiled.map(PathBuf::from).filter(|root| root.is_dir());
    let by_source = || {
        let source = beside_the_program(source).or_else(|| in_the_debug_information(source))?;
        source.ancestors().find(|folder| folder.join("Cargo.toml").is_file()).map(Path::to_owned)
    };
    env.package_root.clone().or_else(compiled).or_else(by_source)
}

/// The compiler names a source file from the workspace's root, which as a rule holds `target`.
fn beside_the_program(source: &str) -> Option<PathBuf> {
    let starts = [std::env::current_exe(), std::env::current_dir()];
    let folders = starts.iter().flatten().flat_map(|start| start.ancestors());
    folders.map(|folder| folder.join(source)).find(|path| path.is_file())
}

/// Each frame of a full backtrace has a line `at PATH:LINE:COLUMN`.
fn in_the_debug_information(source: &str) -> Option<PathBuf> {
    let trace = format!("{:#}", Backtrace::force_capture());
    let places =
        trace.lines().filter_map(|line| line.trim().strip_prefix("at ")?.rsplitn(3, ':').last());
    places.map(PathBuf::from).find(|path| path.ends_with(source) && path.is_file())
}
