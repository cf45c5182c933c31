//! The real binary, on files in a temporary folder.

mod coverage;
mod generate;
mod github;
mod pict;
mod sizes;

use std::io::Write;
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

const MODEL: &str =
    "Os: linux, mac\nFs: ext4, apfs\nThreads: 1, 8\n\nIF [Fs] = \"apfs\" THEN [Os] = \"mac\";\n";

/// A folder that starts with [`MODEL`] in `model.pict`.
struct ModelFolder(TempDir);

#[derive(Debug)]
struct Finished {
    code: Option<i32>,
    out: String,
    err: String,
}

impl ModelFolder {
    fn new() -> Self {
        Self(TempDir::new().unwrap()).with("model.pict", MODEL)
    }

    fn with(self, name: &str, text: &str) -> Self {
        std::fs::write(self.0.path().join(name), text).unwrap();
        self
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
    fn fails(&self, code: i32, message: &str) {
        assert!(
            self.code == Some(code) && self.out.is_empty() && self.err.contains(message),
            "{self:?}"
        );
    }
}
