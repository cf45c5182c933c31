//! A failing row, planted in a random space, makes the test red however it is run.
//!
//! The space comes from a seed, but its factors and levels are shuffled anew each time it is made.
//! So no position means the same in two processes.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::process::{Command, ExitCode};

use covary::prelude::*;
use covary::{BoxedSpace, Plan, RowTests};
use itertools::Itertools;
use libtest_mimic::{Arguments, Trial};
use proptest::prelude::*;
use proptest::test_runner::{RngAlgorithm, TestRng};
use tempfile::TempDir;

const SEEDS: u8 = 32;

/// The level of each factor, both by their true numbers.
type Levels = BTreeMap<usize, usize>;

struct Planted {
    /// For each factor, which kind of space it is and how many levels it has.
    factors: Vec<(usize, usize)>,
    is_exhaustive: bool,
    /// No valid row holds this.
    forbidden: Levels,
    /// Each row that holds this fails.
    failing: Levels,
}

impl Planted {
    fn new(seed: u8) -> Self {
        let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]);
        let mut below = |bound: usize| random.next_u32() as usize % bound;
        // The constraint is on the first two, and is quick to tabulate where those draw nothing.
        let factors = (0..2 + below(3))
            .map(|at| (below(if at < 2 { 5 } else { 9 }), 2 + below(2)))
            .collect_vec();
        let row: Levels = factors.iter().map(|&(_, levels)| below(levels)).enumerate().collect();
        let forbidden = [(0, (row[&0] + 1) % factors[0].1), (1, below(factors[1].1))].into();
        let (is_exhaustive, pair) = (below(2) == 0, below(factors.len() - 1));
        let failing =
            row.into_iter().filter(|(at, _)| is_exhaustive || [pair, pair + 1].contains(at));
        Self { failing: failing.collect(), factors, is_exhaustive, forbidden }
    }

    fn plan(&self) -> Plan<Levels> {
        let factor = |(at, &(kind, levels))| {
            space(kind, levels).cover_map(move |level| (at, level)).named(format!("f{at}"))
        };
        let forbidden = self.forbidden.clone();
        let rule = constraint!(move |f0: (usize, usize), f1: (usize, usize)| !holds(
            &[f0, f1].into(),
            &forbidden
        ));
        let space = shuffled(self.factors.iter().enumerate().map(factor))
            .require(rule)
            .cover_map(Levels::from_iter);
        let plan = if self.is_exhaustive { exhaustive(space) } else { pairwise(space) };
        plan.cases(0).explain(false).name("planted").regressions(variable("FOLDER"))
    }

    /// A summary says that each valid pair, or row, has reached the body.
    fn assert_covered_by(&self, reached: &[Levels]) {
        let strength = if self.is_exhaustive { self.factors.len() } else { 2 };
        let rows = self.factors.iter().map(|&(_, levels)| 0..levels).multi_cartesian_product();
        let rows = rows.map(|row| row.into_iter().enumerate().collect::<Levels>());
        for row in rows.filter(|row| !holds(row, &self.forbidden)) {
            for part in row.into_iter().combinations(strength).map(Levels::from_iter) {
                assert!(reached.iter().any(|own| holds(own, &part)), "{part:?} never ran");
            }
        }
    }

    fn check(&self, row: &Levels) {
        assert!(!holds(row, &self.forbidden), "an invalid row");
        assert!(variable("BUG") == "off" || !holds(row, &self.failing), "the planted row");
    }
}

#[derive(Debug, Cover)]
#[expect(dead_code, reason = "only the variant is looked at")]
#[cover(size = 2)]
enum Tree {
    Leaf(u8),
    Left(Box<Tree>),
    Right(Box<Tree>),
}

impl Tree {
    fn level(&self) -> usize {
        match self {
            Self::Leaf(_) => 0,
            Self::Left(_) => 1,
            Self::Right(_) => 2,
        }
    }
}

fn space(kind: usize, levels: usize) -> BoxedSpace<usize> {
    let functions: [fn() -> usize; 3] = [|| 0, || 1, || 2];
    let words = ["gzip", "zstd", "lz4"];
    match kind {
        0 => (0..levels).into_space(),
        1 => values(shuffled(words.into_iter().zip(0..levels))).cover_map(|(_, level)| level),
        2 => values(shuffled(functions.into_iter().take(levels))).cover_map(|level| level()),
        3 => values(shuffled(8080..8080 + levels)).cover_map(|port| port - 8080),
        8 => bounded::<u8>().range(..levels as u8).cover_map(usize::from),
        5 => bounded::<Vec<i64>>().longest(levels - 1).cover_map(|list| list.len()),
        6 if levels == 3 => each::<Tree>().cover_map(|tree| tree.level()),
        7 => sample(0..9)
            .cover_flat_map(move |drawn| values((0..levels).map(|level| (level, drawn))))
            .cover_map(|(level, _)| level),
        _ => one_of!["none" => values([0]), "some" => values(shuffled(1..levels))],
    }
}

fn shuffled<T>(items: impl Iterator<Item = T>) -> Vec<T> {
    items.sorted_by_cached_key(|_| RandomState::new().hash_one(())).collect()
}

fn holds(row: &Levels, part: &Levels) -> bool {
    part.iter().all(|(factor, level)| row[factor] == *level)
}

fn variable(name: &str) -> String {
    std::env::var(format!("PLANTED_{name}")).unwrap_or_default()
}

fn subject(seed: u8) -> ExitCode {
    let planted = Planted::new(seed);
    if variable("WAY") == "rows" {
        let plan = move || Planted::new(seed).plan();
        return RowTests::new().plan("planted", plan, move |row| planted.check(&row)).run();
    }
    let mut reached = Vec::new();
    planted.plan().fork(variable("WAY") == "fork").run(|row| {
        planted.check(&row);
        reached.push(row);
    });
    if variable("WAY") == "plain" {
        planted.assert_covered_by(&reached);
    }
    ExitCode::SUCCESS
}

/// Runs the subject for one seed, with its saved failures in a folder of its own.
struct Subject {
    seed: u8,
    bug: &'static str,
    folder: TempDir,
}

impl Subject {
    fn new(seed: u8, bug: &'static str) -> Self {
        Self { seed, bug, folder: TempDir::new().unwrap() }
    }

    /// Whether it passed, and what it printed.
    fn run(&self, variable: (&str, &str), arguments: &[&str]) -> (bool, String) {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command
            .env("PLANTED_SEED", self.seed.to_string())
            .env("PLANTED_FOLDER", self.folder.path());
        command.envs([("PLANTED_BUG", self.bug), ("RUST_BACKTRACE", "0"), variable]);
        let output = command.args(arguments).output().unwrap();
        (
            output.status.success(),
            String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
        )
    }

    /// The whole test is all of `parts`. It must fail if and only if the bug is on, and for that.
    #[track_caller]
    fn assert_whole(&self, parts: impl IntoIterator<Item = (bool, String)>) -> String {
        let failed =
            parts.into_iter().filter(|(passed, _)| !passed).map(|(_, text)| text).collect_vec();
        assert_eq!(failed.is_empty(), self.bug == "off", "seed {}: {failed:?}", self.seed);
        assert!(failed.iter().all(|text| text.contains("the planted row")), "{failed:?}");
        failed.concat()
    }
}

fn every_way(seed: u8, bug: &'static str) {
    let fresh = || Subject::new(seed, bug);
    let (subject, plain) = (fresh(), ("PLANTED_WAY", "plain"));
    let report = subject.assert_whole([subject.run(plain, &[])]);
    subject.assert_whole([fresh().run(("PLANTED_WAY", "fork"), &[])]);
    subject
        .assert_whole(["1/3", "2/3", "3/3"].map(|shard| fresh().run(("COVARY_SHARD", shard), &[])));

    // As nextest does: one process lists the rows, and another runs each. A name has the factors in
    // the order of its own process, and is also known with them in another.
    let rows = ("PLANTED_WAY", "rows");
    let (_, list) = fresh().run(rows, &["--list"]);
    let names = list.lines().filter_map(|line| line.strip_suffix(": test"));
    subject.assert_whole(names.map(|name| fresh().run(rows, &["--exact", name])));

    if let Some((_, line)) = report.split_once("replay: COVARY_REPLAY=") {
        let token = line.split(' ').next().unwrap();
        let replayed = subject.assert_whole([fresh().run(("COVARY_REPLAY", token), &[])]);
        assert!(replayed.contains("failed on the replayed case"), "{replayed}");

        let again = subject.assert_whole([subject.run(plain, &[])]);
        let is_saved = again.contains("failed on the case saved in");
        let has_addresses = Planted::new(seed).factors.iter().any(|&(kind, _)| kind == 2);
        assert!(
            is_saved != has_addresses && again.contains("not saved: only") != is_saved,
            "{again}"
        );
    }
}

fn main() -> ExitCode {
    if let Ok(seed) = variable("SEED").parse() {
        return subject(seed);
    }
    let trial = |name: &str, bug: &'static str, seeds: u8| {
        Trial::test(name, move || {
            (0..seeds).for_each(|seed| every_way(seed, bug));
            Ok(())
        })
    };
    let trials = vec![
        trial("a_planted_row_is_red_in_every_way", "on", SEEDS),
        trial("without_it_every_way_is_green", "off", SEEDS / 4),
    ];
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
