//! Runs `covary pict` on a folder of PICT's own test cases, and verifies each suite it prints.
//!
//! ```sh
//! cargo test --release -p covary-cli --test conformance -- FOLDER [OTHER COMMAND...]
//! ```
//!
//! `FOLDER/cases.jsonl` has one case a line: `folder`, `args`, `exit` and `pict_rows`. Another
//! command, such as PICT itself, is held to the same checks if one is given.
//!
//! | The cases with more rows than PICT's | Why |
//! |---|---|
//! | `arg010` with `/p`, at orders 1 and 2 | PICT leaves tuples out |
//! | `clus008`, `modl009` | One sub-model of every parameter is covered in pairs |
//! | `clus014`, `modl021` | PICT loses tuples where sub-models overlap or a constraint joins them |
//! | `seed015` | All 11 seeds are kept |

#[expect(dead_code, reason = "the checks need only the flags that say what to cover")]
#[path = "../src/pict/flags.rs"]
mod flags;

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Output};

use covary::suite::Table;
use serde_json::Value;

use flags::PictFlags;

type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

fn main() -> Fallible<ExitCode> {
    let mut words = std::env::args().skip(1);
    let folder = words.next().ok_or("give the folder that holds cases.jsonl")?;
    // Cargo starts a test in its package, so a relative path is from where the shell was.
    let folder = PathBuf::from(std::env::var_os("PWD").unwrap_or_default()).join(folder);
    let mut command: Vec<String> = words.collect();
    if command.is_empty() {
        command = vec![env!("CARGO_BIN_EXE_covary").to_owned(), "pict".to_owned()];
    }

    let (mut cases, mut failed, mut ratios) = (0, 0, Vec::new());
    for line in std::fs::read_to_string(folder.join("cases.jsonl"))?.lines() {
        let case: Value = serde_json::from_str(line)?;
        let args = case["args"].as_array().into_iter().flatten().filter_map(Value::as_str);
        let folder = folder.join(case["folder"].as_str().unwrap_or_default());
        let run = Invocation { command: &command, folder: &folder, args: args.collect() };
        cases += 1;
        match run.check(case["exit"].as_i64()) {
            Ok(rows) => {
                ratios.extend(rows.zip(case["pict_rows"].as_f64()).map(|(a, b)| a as f64 / b))
            }
            Err(problem) => {
                failed += 1;
                println!("FAILED {}\n{problem}", run.args.join(" "));
            }
        }
    }
    let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
    let count = |keep: fn(&&f64) -> bool| ratios.iter().filter(keep).count();
    println!(
        "{} of {cases} cases conform, and {} suites are verified",
        cases - failed,
        ratios.len()
    );
    println!(
        "rows against PICT's: {mean:.3} as a geometric mean; fewer in {}, more in {}",
        count(|&&ratio| ratio < 1.0),
        count(|&&ratio| ratio > 1.0)
    );
    Ok(ExitCode::from(u8::from(failed > 0 || cases == 0)))
}

struct Invocation<'a> {
    command: &'a [String],
    folder: &'a Path,
    args: Vec<&'a str>,
}

impl Invocation<'_> {
    fn output(&self, more: &[&str]) -> Fallible<Output> {
        let mut command = Command::new(&self.command[0]);
        command.args(&self.command[1..]).args(&self.args).args(more).current_dir(self.folder);
        Ok(command.output()?)
    }

    /// The number of rows, if a suite was printed.
    fn check(&self, exit: Option<i64>) -> Fallible<Option<usize>> {
        let output = self.output(&[])?;
        if output.status.code().map(i64::from) != exit {
            let said = String::from_utf8_lossy(&output.stderr);
            return Err(format!("expected exit {exit:?}, found {}\n{said}", output.status).into());
        }
        if !output.status.success() {
            return if output.stdout.is_empty() { Ok(None) } else { Err("printed rows".into()) };
        }
        let options = PictFlags::parse(&self.args[1..])?;
        if options.statistics {
            return Ok(None);
        }
        let model = options.reader().load(self.folder.join(self.args[0]))?;
        let plan = options.plan(&model);
        let text = String::from_utf8(output.stdout)?;
        let lines: Vec<Vec<&str>> = text.lines().map(|line| line.split('\t').collect()).collect();
        let (header, rows) = lines.split_first().ok_or("printed nothing")?;
        // A tab inside a name or a value leaves the text unreadable, but not the JSON.
        let width = plan.suite()?.names().len();
        let table = if lines.iter().all(|line| line.len() == width) {
            Table::new(header, rows)
        } else {
            json_table(&self.output(&["/f:json"])?.stdout)?
        };
        let coverage = plan.coverage(&options.reader().lenient(false).table(table))?;
        if coverage.is_complete() { Ok(Some(rows.len())) } else { Err(coverage.to_string().into()) }
    }
}

fn json_table(json: &[u8]) -> Fallible<Table> {
    let rows: Vec<Vec<Value>> = serde_json::from_slice(json)?;
    let column = |row: &Vec<Value>, key: &str| -> Vec<String> {
        row.iter().filter_map(|cell| cell[key].as_str()).map(str::to_owned).collect()
    };
    let names = column(rows.first().ok_or("printed no rows")?, "key");
    Ok(Table::new(names, rows.iter().map(|row| column(row, "value"))))
}
