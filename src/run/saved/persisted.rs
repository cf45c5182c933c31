//! The seeds that proptest has saved for a test's source file.

use std::path::Path;

use crate::harness::{Invocation, package_root};
use crate::plan::RunSettings;

const NAME: &str = "proptest-regressions";

/// Each as its line.
pub(in crate::run) fn persisted_seeds(
    invocation: &Invocation,
    settings: &RunSettings,
) -> Vec<String> {
    let (config, file) = (&settings.config, invocation.location.file());
    // proptest's own search prints a complaint for a test outside `src`, so it is asked only if it
    // may find something.
    let root = package_root(&invocation.env, settings.compiled_root, file).unwrap_or_default();
    let beside = Path::new(file).with_extension(NAME);
    let may_exist = settings.has_config
        || root.join(NAME).exists()
        || root.ancestors().any(|folder| folder.join(&beside).exists());
    let persistence = config
        .failure_persistence
        .as_ref()
        .filter(|_| may_exist && invocation.command_line.is_none());
    let seeds =
        persistence.map(|store| store.load_persisted_failures2(config.source_file.or(Some(file))));
    seeds.into_iter().flatten().map(|seed| seed.to_string()).collect()
}
