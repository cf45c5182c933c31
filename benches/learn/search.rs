//! What the search itself costs, around code that does nothing.

use std::hint::black_box;
use std::time::Duration;

use covary::learn::from_examples;
use covary::values;

use crate::timed;

pub(crate) fn overhead() {
    println!("| Sequences | ns each | ns each, with `search_time` | Peak memory |");
    for length in [8, 10, 12] {
        let examples = from_examples(values("abcd".chars())).max_length(length);
        let runs =
            [examples.clone(), examples.search_time(Duration::from_secs(3600))].map(|examples| {
                let (agreement, time) =
                    timed(|| examples.run(|text| black_box(text).len() > length));
                (agreement.sequences(), time.as_nanos() as f64 / agreement.sequences() as f64)
            });
        println!("| {} | {:.1} | {:.1} | {} |", runs[0].0, runs[0].1, runs[1].1, peak_memory());
    }
}

fn peak_memory() -> String {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap_or("unknown").trim().into()
}
