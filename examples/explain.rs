//! Two bugs in one function, told apart by their causes.

use covary::prelude::*;
use proptest::prelude::*;

#[derive(Debug, PartialEq, Cover)]
enum Os {
    Linux,
    Mac,
    Windows,
}

#[derive(Debug, PartialEq, Cover)]
enum Fs {
    Native,
    Fat32,
    Network,
}

#[derive(Debug, Cover)]
struct Mount {
    os: Os,
    fs: Fs,
    cache: bool,
    read_only: bool,
    #[cover(classes!["small" => 0..4096, "large" => 4096..1_000_000])]
    size_mib: u32,
}

fn mount(Mount { os, fs, cache, read_only, size_mib }: Mount) {
    assert!(os == Os::Linux || fs != Fs::Network || !cache, "the cache lock timed out");
    assert!(fs != Fs::Fat32 || read_only || size_mib <= 32_768, "the cluster count overflowed");
}

fn main() {
    // An example should leave no saved failure behind.
    let config = ProptestConfig { failure_persistence: None, ..ProptestConfig::default() };
    let plan = covering(each(), 3).name("mounts").config(config).seed(1).keep_going(true);
    let failure = plan.try_run(mount).expect_err("both bugs are planted");
    println!("{failure}\n");

    for cause in failure.causes() {
        let factors: Vec<&str> = cause.levels().map(|(name, _)| name).collect();
        println!("as data: {factors:?}, checked by {:?}", cause.evidence());
    }
}
