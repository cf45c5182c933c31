//! The real binaries, on files in a temporary folder.

#[cfg(target_os = "linux")]
mod cargo_explore;
mod cargo_features;
mod cargo_features_seeded;
mod cargo_order;
mod coverage;
mod formats;
mod generate;
mod github;
mod pict;
mod results;
#[cfg(unix)]
mod run;
#[cfg(unix)]
mod run_files;
#[cfg(unix)]
mod run_signals;
mod sizes;

use std::io::Write;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

const MODEL: &str =
    "Os: linux, mac\nFs: ext4, apfs\nThreads: 1, 8\n\nIF [Fs] = \"apfs\" THEN [Os] = \"mac\";\n";

/// A folder in which the commands run.
struct Sandbox(TempDir);

#[derive(Debug)]
struct Finished {
    code: Option<i32>,
    out: String,
    err: String,
}

impl Sandbox {
    /// With [`MODEL`] in `model.pict`.
    fn new() -> Self {
        Self(TempDir::new().unwrap()).with("model.pict", MODEL)
    }

    fn with(self, name: &str, text: &str) -> Self {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
        self
    }

    /// A package `demo`, with `more` in its manifest.
    fn package(more: &str, library: &str) -> Self {
        let manifest = format!("[package]\nname = 'demo'\nedition = '2021'\n{more}");
        Self(TempDir::new().unwrap()).with("Cargo.toml", &manifest).with("src/lib.rs", library)
    }

    /// A further package in the folder `name`.
    fn with_package(self, name: &str, more: &str, library: &str) -> Self {
        let manifest = format!("[package]\nname = '{name}'\nedition = '2021'\n{more}");
        self.with(&format!("{name}/Cargo.toml"), &manifest)
            .with(&format!("{name}/src/lib.rs"), library)
    }

    /// A workspace of the library `kernel`, with a test target `api`, and the program `tool`.
    fn workspace(library: &str) -> Self {
        let folder = Self::new()
            .with("Cargo.toml", "[workspace]\nresolver = '2'\nmembers = ['kernel', 'tool']")
            .with_package("kernel", "version = '1.2.3'\n[features]\nextra = []", library)
            .with("kernel/tests/api.rs", "#[test] fn api() {}");
        folder
            .with("tool/Cargo.toml", "[package]\nname = 'tool'\nedition = '2021'")
            .with("tool/src/main.rs", "fn main() {} #[test] fn tool() {}")
    }

    /// A file that is not there is empty.
    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap_or_default()
    }

    /// Runs a line as a shell would, with both commands installed.
    fn shell(&self, line: &str) -> Finished {
        let words = shell_words::split(line).unwrap();
        let installed = Path::new(env!("CARGO_BIN_EXE_cargo-covary")).parent().unwrap();
        let others = std::env::var_os("PATH").unwrap();
        let path = [installed.to_owned()].into_iter().chain(std::env::split_paths(&others));
        let mut command = Command::new(&words[0]);
        command
            .args(&words[1..])
            .current_dir(self.0.path())
            .env("PATH", std::env::join_paths(path).unwrap());
        // cargo would prefer a subcommand that is installed in its home.
        command.env("CARGO_HOME", self.0.path().join("home")).env_remove("CARGO_TARGET_DIR");
        Finished::of(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap())
    }

    fn spawn(&self, line: &str) -> Child {
        let mut command = Command::new(env!("CARGO_BIN_EXE_covary"));
        command.args(line.split(' ')).current_dir(self.0.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    fn run(&self, line: &str) -> Finished {
        self.pipe("", line)
    }

    fn pipe(&self, input: &str, line: &str) -> Finished {
        let mut child = self.spawn(line);
        // The command may end before it reads.
        _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        Finished::of(child)
    }
}

impl Finished {
    fn of(child: Child) -> Self {
        let output = child.wait_with_output().unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: output.status.code(), out, err }
    }

    #[track_caller]
    fn succeeds(self) -> Self {
        assert_eq!(self.code, Some(0), "{self:?}");
        self
    }

    #[track_caller]
    fn finds_a_failure(self) -> Self {
        assert_eq!(self.code, Some(1), "{self:?}");
        self
    }

    /// The rest of each line of standard output that starts with `label`.
    fn after(&self, label: &str) -> Vec<&str> {
        self.out.lines().filter_map(|line| line.trim_start().strip_prefix(label)).collect()
    }

    #[track_caller]
    fn fails(&self, code: i32, message: &str) {
        assert!(
            self.code == Some(code) && self.out.is_empty() && self.err.contains(message),
            "{self:?}"
        );
    }
}
