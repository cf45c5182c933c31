//! This program as cargo's runner, which learns how each test program is to be started.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::{Command, ExitCode};

use itertools::chain;
use serde::{Deserialize, Serialize};

use crate::error::CommandError;

/// The first argument where it is the runner of a test program.
pub(super) const DESCRIBE: &str = "--describe-launch";

/// How cargo would have started a test program.
#[derive(Serialize, Deserialize)]
pub(super) struct Launch {
    /// Which of the platforms that cargo builds for.
    pub(super) platform: usize,
    pub(super) program: PathBuf,
    pub(super) folder: PathBuf,
    pub(super) variables: BTreeMap<String, String>,
    /// The words that cargo puts before the program, where its configuration has a runner.
    #[serde(skip)]
    pub(super) runner: Vec<OsString>,
}

impl Launch {
    /// Starts its program as cargo would.
    pub(super) fn command(&self) -> Command {
        let Self { program, folder, variables, .. } = self;
        let mut words = chain(self.runner.iter().map(OsString::as_os_str), [program.as_os_str()]);
        let mut command = Command::new(words.next().unwrap_or_default());
        command.args(words).current_dir(folder).envs(variables);
        // These would change the order, or mix a test's output with libtest's.
        for name in ["RUST_TEST_SHUFFLE", "RUST_TEST_SHUFFLE_SEED", "RUST_TEST_NOCAPTURE"] {
            command.env_remove(name);
        }
        command
    }
}

/// `None` unless cargo has called this program as a runner.
pub(super) fn stand_in(words: &[OsString]) -> Option<Result<ExitCode, CommandError>> {
    match words {
        [first, platform, program, ..] if first == DESCRIBE => Some(describe(platform, program)),
        _ => None,
    }
}

fn describe(platform: &OsStr, program: &OsStr) -> Result<ExitCode, CommandError> {
    let variables = std::env::vars_os()
        .filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
    let launch = Launch {
        platform: platform.to_string_lossy().parse()?,
        program: program.into(),
        folder: std::env::current_dir()?,
        variables: variables.collect(),
        runner: Vec::new(),
    };
    writeln!(io::stdout(), "{}", serde_json::to_string(&launch)?)?;
    Ok(ExitCode::SUCCESS)
}
