//! Each row as a test of its own.
//!
//! ```sh
//! cargo run --example row_per_test --features row-per-test -- --list
//! cargo nextest run --example row_per_test --features row-per-test --partition count:1/3
//! ```

use std::io::{BufRead, BufReader, BufWriter, Write};
use std::process::ExitCode;

use covary::RowTests;
use covary::prelude::*;
use proptest::prelude::*;

#[derive(Debug, Cover)]
enum End {
    Lf,
    Crlf,
}

#[derive(Debug, Cover)]
struct Lines {
    #[cover(values([1, 7, 8192]))]
    write_buffer: usize,
    #[cover(values([1, 7, 8192]))]
    read_buffer: usize,
    end: End,
    flush_each: bool,
    #[sample(prop::collection::vec("[a-zé ]*", 0..9))]
    lines: Vec<String>,
}

fn round_trip(test: Lines) -> Result<(), TestCaseError> {
    let end = match test.end {
        End::Lf => "\n",
        End::Crlf => "\r\n",
    };
    let mut writer = BufWriter::with_capacity(test.write_buffer, Vec::new());
    for line in &test.lines {
        write!(writer, "{line}{end}")?;
        if test.flush_each {
            writer.flush()?;
        }
    }
    let text = writer.into_inner()?;
    let read = BufReader::with_capacity(test.read_buffer, &text[..]).lines();
    prop_assert_eq!(read.collect::<Result<Vec<_>, _>>()?, test.lines);
    Ok(())
}

fn main() -> ExitCode {
    RowTests::new().plan("lines", || pairwise(each()), round_trip).run()
}
