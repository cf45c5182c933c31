//! The benchmark models in the languages of the peers.

use itertools::Itertools;

/// A benchmark model in LibreCA's language. Their constraints are all of the form
/// `[a] = 1 OR [b] <> 2;`.
pub(crate) fn as_cocoa(text: &str) -> String {
    let term = |term: &str| match term.trim_start_matches('[').split_once("] <> ") {
        Some((factor, level)) => format!("(!{factor}={level})"),
        None => format!("({})", term.replace("] = ", "=").replace('[', "")),
    };
    let line = |line: &str| match line.strip_suffix(';') {
        Some(constraint) => {
            format!("$assert {};\n", constraint.split(" OR ").map(term).join(" || "))
        }
        None => format!("{line};\n"),
    };
    text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).map(line).collect()
}
