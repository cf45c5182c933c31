//! Learning, beside AALpy. See docs/benchmarks.md.
//!
//! `cargo bench --features learn --bench learn -- PART [DATA [PYTHON]]`

mod active;
mod passive;
mod search;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use cpu_time::ProcessTime;

const USAGE: &str = "arguments: search, or one of passive, noise and active followed by the data's \
                     folder and, to compare, a Python that has aalpy";

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|a| a != "--bench").collect();
    let peer = Peer(arguments.get(2).map(PathBuf::from));
    match (arguments.first().map(String::as_str), arguments.get(1).map(Path::new)) {
        (Some("passive"), Some(data)) => passive::clean(data, &peer),
        (Some("noise"), Some(data)) => passive::noisy(data),
        (Some("active"), Some(data)) => active::protocols(data, &peer),
        (Some("search"), None) => search::overhead(),
        _ => eprintln!("{USAGE}"),
    }
}

/// A Python that has AALpy, if one was given.
struct Peer(Option<PathBuf>);

impl Peer {
    /// The numbers that `peer.py` prints, or NaN without a peer.
    fn run<const N: usize>(&self, part: &str, files: &[&Path]) -> [f64; N] {
        let Some(python) = &self.0 else { return [f64::NAN; N] };
        let mut command = Command::new(python);
        command.args(["-c", include_str!("peer.py"), part]).args(files).env("PYTHONHASHSEED", "0");
        let output = command.output().expect("Python starts");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let text = String::from_utf8_lossy(&output.stdout);
        let numbers: Vec<f64> = text.split_whitespace().map(|n| n.parse().unwrap()).collect();
        numbers.try_into().expect("one number for each figure")
    }
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let start = ProcessTime::now();
    (work(), start.elapsed())
}

fn median(figures: impl IntoIterator<Item = f64>) -> f64 {
    let mut figures = Vec::from_iter(figures);
    figures.sort_by(f64::total_cmp);
    figures[figures.len() / 2]
}

fn read(path: &Path) -> String {
    std::fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}
