//! `cargo covary features` on random packages, with the real cargo as the judge.

use std::collections::BTreeSet;

use covary_engine::Random;
use itertools::Itertools;

use crate::Sandbox;

/// The last is also the name of a dependency.
const NAMES: [&str; 4] = ["a", "b", "c", "log"];

type Features = BTreeSet<String>;

/// A random graph of features, and up to two faults of at most three features each.
fn random_package(random: &mut Random) -> (Sandbox, String) {
    let mut manifest = format!("resolver = '{}'\n[features]\n", 1 + random.below(2));
    let (log, edges) = match random.below(3) {
        0 => ("log = []\n[dependencies]\nlog = { path = 'log' }", ["log/std", "log"]),
        1 => ("[dependencies]\nlog = { path = 'log', optional = true }", ["log/std", "log?/std"]),
        _ => (
            "log = ['dep:log']\n[dependencies]\nlog = { path = 'log', optional = true }",
            ["log/std", "dep:log"],
        ),
    };
    for name in &NAMES[..3] {
        let others = NAMES[..3].iter().chain(&edges).filter(|other| *other != name);
        let implied = others.filter(|_| random.below(6) == 0).collect_vec();
        manifest += &format!("{name} = {implied:?}\n");
    }
    manifest +=
        &format!("{log}\n[dev-dependencies]\nlog = {{ path = 'log', features = ['std'] }}\n");

    let mut library = String::new();
    for fault in 0..random.below(4).min(2) {
        let mut names = NAMES;
        random.shuffle(&mut names);
        let (on, off) = names[..2 + random.below(2)].split_at(1 + random.below(2));
        let on = on.iter().map(|name| format!("feature = {name:?}"));
        let all = on.chain(off.iter().map(|name| format!("not(feature = {name:?})"))).join(", ");
        // The compiler stops after the first kind, so that hides the second.
        library += &match random.below(2) {
            0 => format!("#[cfg(all({all}))] compile_error!(\"fault {fault}\");\n"),
            _ => format!("#[cfg(all({all}))] pub const FAULT_{fault}: u8 = \"\";\n"),
        };
    }
    let folder =
        Sandbox::package(&manifest, &library).with_package("log", "[features]\nstd = []", "");
    (folder, manifest + &library)
}

/// Each set that cargo can be made to turn on, and whether it builds.
fn all_sets(folder: &Sandbox) -> Vec<(Features, bool)> {
    let cargo = |command: &str, features: &str| {
        folder.shell(&format!("cargo {command} --no-default-features --features '{features}'"))
    };
    let turned_on = NAMES.map(|name| {
        let listed = cargo("tree --edges normal --depth 0 --format {f}", name).succeeds().out;
        Features::from_iter(listed.trim().split(',').map(str::to_owned))
    });
    let unions =
        turned_on.iter().powerset().map(|sets| sets.into_iter().flatten().cloned().collect());
    let judge = |set: Features| {
        let builds = cargo("check", &set.iter().join(",")).code == Some(0);
        (set, builds)
    };
    unions.unique().map(judge).collect()
}

/// Reads `` `a` and `b` on, with `c` off, unless `d` and `e` are on together ``.
fn holds(cause: &str, set: &Features) -> bool {
    let is_on = |part: &str| {
        part.split('`').skip(1).step_by(2).map(|name| set.contains(name)).collect_vec()
    };
    if cause.starts_with("any two of") {
        return is_on(cause).iter().filter(|&&own| own).count() >= 2;
    }
    let mut parts = cause.split("unless ");
    let first = parts.next().unwrap();
    let (on, off) = first.split_once(" on").unwrap_or(("", first));
    !is_on(on).contains(&false)
        && !is_on(off).contains(&true)
        && parts.all(|together| is_on(together).contains(&false))
}

fn check(seed: u64) {
    let (folder, source) = random_package(&mut Random::new(seed));
    let (finished, sets) = (folder.shell("cargo covary features --quiet"), all_sets(&folder));
    let context = format!("seed {seed}:\n{source}\n{}{}", finished.out, finished.err);
    let all_build = sets.iter().all(|&(_, builds)| builds);
    assert_eq!(finished.code, Some(i32::from(!all_build)), "{context}");

    let causes = finished.after("cause: ");
    for (set, builds) in &sets {
        assert_eq!(causes.iter().any(|cause| holds(cause, set)), !builds, "{set:?} in {context}");
    }
    for line in finished.after("replay: ") {
        assert_eq!(folder.shell(line).code, Some(101), "{context}");
    }
}

#[test]
fn the_causes_hold_just_the_sets_that_cargo_fails_to_build() {
    (0..6).for_each(check);
}

#[test]
#[ignore = "takes minutes"]
fn so_they_do_in_many_more_packages() {
    (6..150).for_each(check);
}
