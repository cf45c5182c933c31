//! Reproduces the tables of `docs/benchmarks.md`, by running the `covary` command and its peers.
//!
//! ```text
//! cargo bench --bench engine -- FOLDER [--pict COMMAND] [--libreca BINARY]
//!     [--competition FOLDER] [TABLE]...
//! ```
//!
//! FOLDER holds the models and the lists of published results. Without names, all the
//! tables are printed. Every suite of ours must pass `covary coverage`.

mod faults;
mod published;
mod sizes;
mod speed;
mod table;
mod tools;
mod translate;

use std::path::PathBuf;

use tools::{Peers, Tools};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;
type Measure = fn(&mut Tools) -> Result;

const TABLES: [(&str, Measure); 17] = [
    ("speed", speed::against_peers),
    ("large", speed::large),
    ("debug", speed::unoptimised),
    ("growth", speed::growth),
    ("faults", faults::planted),
    ("fast", sizes::fast),
    ("default", sizes::default),
    ("best", sizes::best),
    ("uniform", sizes::uniform),
    ("features-fast", published::features_fast),
    ("features-speed", published::features_speed),
    ("features-default", published::features_default),
    ("features-best", published::features_best),
    ("high-constrained", published::high_constrained),
    ("high-uniform", published::high_uniform),
    ("competition-best", published::competition_best),
    ("competition-fast", published::competition_fast),
];

fn main() -> Result {
    let (mut peers, mut words) = (Peers::default(), Vec::new());
    let mut args = std::env::args().skip(1);
    while let Some(arg) = args.next() {
        match arg.as_str() {
            "--bench" => {}
            "--pict" => peers.pict = Some(args.next().ok_or("--pict needs a command")?),
            "--libreca" => peers.libreca = Some(args.next().ok_or("--libreca needs a binary")?),
            "--competition" => {
                peers.competition = Some(args.next().ok_or("--competition needs a folder")?)
            }
            _ => words.push(arg),
        }
    }
    let Some((folder, wanted)) = words.split_first() else {
        println!("Skipped: give the folder of benchmark models, as docs/benchmarks.md shows.");
        return Ok(());
    };
    let names = TABLES.map(|(name, _)| name);
    if let Some(unknown) = wanted.iter().find(|name| !names.contains(&name.as_str())) {
        return Err(format!("no table `{unknown}`; the tables are {}", names.join(", ")).into());
    }
    let mut tools = Tools::new(PathBuf::from(folder), peers)?;
    for (name, measure) in TABLES {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            measure(&mut tools)?;
        }
    }
    Ok(())
}
