//! Why a cargo command failed: for errors in the code, or because cargo refused it.

use std::path::Path;

use cargo_metadata::Message;
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use itertools::Itertools;

use crate::output::tail;
use crate::process::Finished;

/// How libtest and rustc refuse the words after `--`, once cargo has started to build.
const OF_INNER_USAGE: [&str; 6] = [
    "error: Unrecognized option",
    "error: Argument to option",
    "error: Option '",
    "error: argument for --",
    "error: the option",
    "error: The \"",
];
/// What rustc notes if it lacks even `core` for the `--target`.
const NO_TARGET: &str = "target may not be installed";
/// How cargo and its argument parser refuse a command. They matter only where there is no JSON.
const OF_USAGE: [&str; 12] = [
    "error: no such command",
    "error: unexpected argument",
    "error: unrecognized subcommand",
    "error: invalid value",
    "error: a value is required",
    "error: the argument",
    "error: no library targets",
    "error: no bin target",
    "error: no test target",
    "error: no example target",
    "error: no bench target",
    "error: profile ",
];

pub(super) struct BuildErrors {
    /// One for each error, which is the same for one fault under any features.
    pub(super) identities: Vec<String>,
    /// Of the first.
    pub(super) text: String,
}

/// What cargo said, if the command failed for another reason than the code. `messages` are those of
/// a command that gives JSON, where cargo ends every build that it has started with one of its own.
pub(super) fn refusal(finished: &Finished, messages: Option<&[Message]>) -> Option<String> {
    let Finished { end, stderr, .. } = finished;
    let said = own_errors(stderr);
    let starts_as =
        |starts: &[&str], text: &str| starts.iter().any(|start| text.starts_with(start));
    let of_compiler = messages.into_iter().flatten().filter_map(compiler_error);
    let inner =
        of_compiler.filter_map(|error| Some((error.rendered.as_deref()?, error.spans.is_empty())));
    // A `compile_error!` may begin with any words, but it has a place.
    let is_of_usage = |&(text, has_no_place): &(&str, bool)| {
        has_no_place && starts_as(&OF_INNER_USAGE, text) || text.contains(NO_TARGET)
    };
    if let Some((inner, _)) = inner.chain([(said, true)]).find(is_of_usage) {
        return Some(tail(inner));
    }
    let is_refused = match messages {
        _ if end.code().is_none() => return Some(format!("it was ended by {end}")),
        Some(messages) => {
            !messages.iter().any(|message| matches!(message, Message::BuildFinished(_)))
        }
        None => starts_as(&OF_USAGE, said),
    };
    is_refused.then(|| tail(said))
}

impl BuildErrors {
    /// The compiler's, or else the tests', or else cargo's own. `root` is that of the workspace.
    pub(super) fn new(finished: &Finished, messages: Vec<Message>, root: &Path) -> Self {
        let errors = messages.iter().filter_map(compiler_error).collect_vec();
        if let Some(first) = errors.first() {
            let identities = errors.iter().map(|error| identity(error, root)).unique().collect();
            return Self {
                identities,
                text: first.rendered.clone().unwrap_or(first.message.clone()),
            };
        }
        let printed = messages.into_iter().filter_map(|message| match message {
            Message::TextLine(line) => Some(line),
            _ => None,
        });
        let printed = printed.collect_vec();
        // Tests end in any order, so the first is that by name.
        let is_failure = |line: &&String| line.starts_with("test ") && line.ends_with("... FAILED");
        let failed = printed.iter().filter(is_failure).sorted().cloned().collect_vec();
        if let Some(first) = failed.first() {
            return Self { text: headed(first, &printed.join("\n")), identities: failed };
        }
        let said = own_errors(&finished.stderr);
        let first = said.lines().next().filter(|line| line.starts_with("error"));
        let first = first.map_or(finished.end.to_string(), str::to_owned);
        // cargo's line is the same for every panic of a build script.
        let panic = said.lines().find_map(|line| line.split_once(" panicked at "));
        let place = panic.map_or("", |(_, place)| relative(place, root));
        Self { identities: vec![format!("{first} {place}")], text: headed(&first, said) }
    }
}

/// From cargo's first error on.
fn own_errors(stderr: &str) -> &str {
    let start = stderr.find("\nerror").filter(|_| !stderr.starts_with("error"));
    start.map_or(stderr, |at| &stderr[at + 1..])
}

fn headed(head: &str, printed: &str) -> String {
    let printed = tail(printed);
    if printed.starts_with(head) { printed } else { format!("{head}\n{printed}") }
}

fn compiler_error(message: &Message) -> Option<&Diagnostic> {
    let Message::CompilerMessage(compiled) = message else { return None };
    matches!(compiled.message.level, DiagnosticLevel::Error | DiagnosticLevel::Ice)
        .then_some(&compiled.message)
}

/// A message may list names that depend on the features, so its place counts where it has one.
fn identity(Diagnostic { message, code, spans, .. }: &Diagnostic, root: &Path) -> String {
    let primary = spans.iter().filter(|span| span.is_primary);
    let place = primary.map(|span| (relative(&span.file_name, root), span.line_start)).min();
    match (place, code) {
        (Some(place), Some(code)) => format!("{place:?} {}", code.code),
        (place, _) => format!("{place:?} {message}"),
    }
}

/// Seen from a dependent crate, the same file has its whole path.
fn relative<'a>(file: &'a str, root: &Path) -> &'a str {
    Path::new(file).strip_prefix(root).ok().and_then(Path::to_str).unwrap_or(file)
}
