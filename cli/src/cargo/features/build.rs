//! One cargo command for a set of features, and what tells its failure from others.

use cargo_metadata::Message;
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};

use crate::cargo::packages::cargo;
use crate::output::tail;
use crate::process::{self, Finished};

/// The subcommands that take `--message-format json`.
const SPEAK_JSON: [&str; 12] =
    ["b", "bench", "build", "c", "check", "clippy", "d", "doc", "run", "rustc", "t", "test"];
/// The options that would make every build the same one.
const OWN_OPTIONS: [&str; 9] = [
    "--all-features",
    "--features",
    "-F",
    "--no-default-features",
    "--workspace",
    "--all",
    "--package",
    "-p",
    "--manifest-path",
];

pub(super) struct CargoLine<'a> {
    /// The user's words up to any `--`, and the package.
    before: Vec<String>,
    after: &'a [String],
}

pub(super) struct BuildError {
    /// The same for one fault under any features.
    pub(super) identity: String,
    pub(super) text: String,
}

impl<'a> CargoLine<'a> {
    pub(super) fn new(command: &'a [String], package: Vec<String>) -> Result<Self, String> {
        let command = command.strip_prefix(&["cargo".to_owned()]).unwrap_or(command);
        let (own, after) =
            command.split_at(command.iter().position(|word| word == "--").unwrap_or(command.len()));
        let names = own.iter().filter_map(|word| word.split('=').next());
        if let Some(name) =
            names.into_iter().find(|name| OWN_OPTIONS.contains(name) || name.starts_with("-F"))
        {
            return Err(format!(
                "covary chooses the package and the features, so leave `{name}` out of the cargo command; see `cargo covary features --help`"
            ));
        }
        let check =
            own.first().is_none_or(|word| word.starts_with('-')).then(|| "check".to_owned());
        Ok(Self { before: check.into_iter().chain(own.to_vec()).chain(package).collect(), after })
    }

    /// For a shell.
    pub(super) fn text(&self, features: &str) -> String {
        format!("cargo {}", shell_words::join(self.words(features, None)))
    }

    /// `None` if it passes.
    pub(super) fn build(&self, features: &str) -> Result<Option<BuildError>, String> {
        let has_format = self.before.iter().any(|word| word.starts_with("--message-format"));
        let json = (SPEAK_JSON.contains(&&*self.before[0]) && !has_format)
            .then_some("--message-format=json");
        let mut command = cargo();
        command.args(self.words(features, json)).env("CARGO_TERM_COLOR", "never");
        let finished = process::run(command, None)?;
        if let Some(line) = finished.stderr.lines().next().filter(|line| {
            line.starts_with("error: no such command")
                || line.starts_with("error: unexpected argument")
        }) {
            return Err(format!(
                "cargo refuses `{}`: {}",
                self.text(features),
                &line["error: ".len()..]
            ));
        }
        Ok((finished.end.code() != Some(0)).then(|| first_error(&finished)))
    }

    fn words<'w>(
        &'w self,
        features: &'w str,
        format: Option<&'w str>,
    ) -> impl Iterator<Item = &'w str> {
        let features =
            (!features.is_empty()).then_some(["--features", features]).into_iter().flatten();
        let own = ["--no-default-features"].into_iter().chain(features).chain(format);
        self.before
            .iter()
            .map(String::as_str)
            .chain(own)
            .chain(self.after.iter().map(String::as_str))
    }
}

/// The compiler's first, or else a test's, or else cargo's own.
fn first_error(Finished { end, stdout, stderr }: &Finished) -> BuildError {
    let mut printed = Vec::new();
    for message in Message::parse_stream(stdout.as_bytes()).flatten() {
        match message {
            Message::CompilerMessage(own)
                if matches!(own.message.level, DiagnosticLevel::Error | DiagnosticLevel::Ice) =>
            {
                return of_compiler(own.message);
            }
            Message::TextLine(line) => printed.push(line),
            _ => {}
        }
    }
    // Tests end in any order, so the first is that by name.
    let failed = printed
        .iter()
        .filter(|line| line.starts_with("test ") && line.ends_with("... FAILED"))
        .min();
    let own = stderr.find("\nerror").map_or(&**stderr, |at| &stderr[at + 1..]);
    let (identity, printed) = match failed {
        Some(line) => (line.clone(), printed.join("\n")),
        None => (
            own.lines()
                .find(|line| line.starts_with("error"))
                .map_or(end.to_string(), str::to_owned),
            own.to_owned(),
        ),
    };
    let printed = tail(&printed);
    BuildError {
        text: if printed.starts_with(&identity) {
            printed
        } else {
            format!("{identity}\n{printed}")
        },
        identity,
    }
}

/// A message may list names that depend on the features, so its place counts where it has one.
fn of_compiler(Diagnostic { message, code, spans, rendered, .. }: Diagnostic) -> BuildError {
    let place = spans
        .iter()
        .filter(|span| span.is_primary)
        .map(|span| (&span.file_name, span.line_start))
        .min();
    let identity = match (place, code) {
        (Some(place), Some(code)) => format!("{place:?} {}", code.code),
        (place, _) => format!("{place:?} {message}"),
    };
    BuildError { identity, text: rendered.unwrap_or(message) }
}
