//! libtest's command line, as libtest-mimic takes it. That knows one filter and fewer options.

use libtest_mimic::Arguments;

/// Each of these and the word after it.
const WITH_A_VALUE: [&str; 7] =
    ["--color", "--format", "--logfile", "--shuffle-seed", "--skip", "--test-threads", "-Z"];
/// They change nothing about which rows run and pass.
const IGNORED: [&str; 7] = [
    "--ensure-time",
    "--exclude-should-panic",
    "--fail-fast",
    "--force-run-in-process",
    "--report-time",
    "--shuffle",
    "--shuffle-seed",
];

/// The options, and apart from them the filters. `threads` is libtest's variable, which its option
/// wins over. On a mistake this exits, with a message.
pub(super) fn parse(
    mut words: impl Iterator<Item = String>,
    threads: Option<&str>,
) -> (Arguments, Vec<String>) {
    let (mut options, mut filters) = (Vec::from_iter(words.next()), Vec::new());
    while let Some(word) = words.next() {
        let value = WITH_A_VALUE.contains(&&*word).then(|| words.next()).flatten();
        match word.split('=').next().unwrap_or_default() {
            "--" => filters.extend(words.by_ref()),
            "--no-capture" | "--nocapture" => {}
            name if IGNORED.contains(&name) => {}
            name if name.starts_with('-') => options.extend([word].into_iter().chain(value)),
            _ => filters.push(word),
        }
    }
    let has_threads = options.iter().any(|word| word.starts_with("--test-threads"));
    options.extend(threads.filter(|_| !has_threads).map(|count| format!("--test-threads={count}")));
    (Arguments::from_iter(options), filters)
}
