//! Standard output and standard error, either of which may be closed.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, Write};

use crate::error::CommandError;

/// Writes to standard output, and tells whether the reader stayed to the end. One that leaves
/// early, as `head` does, is no failure.
pub(crate) fn print(
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<bool, CommandError> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Ok(()) => Ok(true),
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(false),
        Err(error) => Err(format!("cannot write the output: {error}").into()),
    }
}

/// One line on standard error. Unlike `eprintln!`, it does not panic on a closed pipe.
pub(crate) fn say(line: impl Display) {
    _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}

pub(crate) fn warn(warnings: impl IntoIterator<Item: Display>) {
    warnings.into_iter().for_each(|warning| say(format_args!("warning: {warning}")));
}

/// The last lines of what a program printed, as far as a report shows them.
pub(crate) fn tail(printed: &str) -> String {
    const SHOWN: usize = 40;
    let lines = Vec::from_iter(printed.trim_end().lines());
    lines[lines.len().saturating_sub(SHOWN)..].join("\n")
}
