//! Reproduces the tables of `docs/benchmarks.md`, by running the `covary` command and its peers.
//!
//! ```text
//! cargo bench --bench engine -- FOLDER [--pict COMMAND] [--libreca BINARY] [TABLE]...
//! ```
//!
//! FOLDER holds the models and `speed.tsv`, `sizes.tsv` and `uniform.tsv`. Without names, all the
//! tables are printed. Every suite of ours must pass `covary coverage`.

mod faults;
mod sizes;
mod speed;
mod table;
mod tools;

use std::path::PathBuf;

use tools::Tools;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;
type Measure = fn(&mut Tools) -> Result;

const TABLES: [(&str, Measure); 8] = [
    ("speed", speed::against_peers),
    ("debug", speed::unoptimised),
    ("growth", speed::growth),
    ("faults", faults::planted),
    ("fast", sizes::fast),
    ("default", sizes::default),
    ("best", sizes::best),
    ("uniform", sizes::uniform),
];

fn main() -> Result {
    let (mut pict, mut libreca, mut words) = (None, None, Vec::new());
    let mut args = std::env::args().skip(1);
    while let Some(arg) = args.next() {
        match arg.as_str() {
            "--bench" => {}
            "--pict" => pict = Some(args.next().ok_or("--pict needs a command")?),
            "--libreca" => libreca = Some(args.next().ok_or("--libreca needs a binary")?),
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
    let mut tools = Tools::new(PathBuf::from(folder), pict, libreca)?;
    for (name, measure) in TABLES {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            measure(&mut tools)?;
        }
    }
    Ok(())
}
