//! Writes random records with the `csv` crate and reads them back, over ten of its options.

use covary::prelude::*;
use csv::{QuoteStyle, ReaderBuilder, Terminator, WriterBuilder};
use proptest::collection::vec;
use proptest::prelude::*;

#[derive(Debug, Cover)]
#[require(|delimiter, line_end| line_end != LineEnd::Byte(delimiter))]
// Rows of different lengths are an error unless both sides allow them.
#[require(|shape, flexible| shape == Shape::Rectangle || flexible)]
// With no quotes, nothing protects a delimiter or a line end inside a field.
#[require(|quote_style, fields| !matches!(quote_style, QuoteStyle::Never) || fields == Fields::Plain)]
struct Options {
    #[cover(values([',', '\t', ';']))]
    delimiter: char,
    #[cover(values(['"', '\'']))]
    quote: char,
    #[cover(variants![
        QuoteStyle::Necessary, QuoteStyle::Always, QuoteStyle::NonNumeric, QuoteStyle::Never, ..
    ])]
    quote_style: QuoteStyle,
    quote_in_field: QuoteInField,
    line_end: LineEnd,
    has_headers: bool,
    flexible: bool,
    #[cover(values([None, Some('#')]))]
    comment: Option<char>,
    #[cover(values([8192, 2, 16]))]
    write_buffer: usize,
    #[cover(values([8192, 1, 16]))]
    read_buffer: usize,
    shape: Shape,
    fields: Fields,
}

#[derive(Debug, PartialEq, Cover)]
enum QuoteInField {
    Doubled,
    Escaped(#[cover(values(['\\', '$']))] char),
}

#[derive(Debug, PartialEq, Cover)]
enum LineEnd {
    Crlf,
    Byte(#[cover(values(['\n', ';']))] char),
}

#[derive(Debug, PartialEq, Cover)]
enum Shape {
    Rectangle,
    Ragged,
}

#[derive(Debug, PartialEq, Cover)]
enum Fields {
    Plain,
    Awkward,
}

type Records = Vec<Vec<String>>;

impl Options {
    /// The random records, cut down to the shape and the characters that this row asks for.
    fn fit(&self, mut records: Records) -> Records {
        let width = records[0].len();
        for record in &mut records {
            if self.shape == Shape::Rectangle {
                record.resize(width, "0".to_owned());
            }
            if self.fields == Fields::Plain {
                record.iter_mut().for_each(|field| field.retain(char::is_alphanumeric));
            }
        }
        records
    }

    fn terminator(&self) -> Terminator {
        match self.line_end {
            LineEnd::Crlf => Terminator::CRLF,
            LineEnd::Byte(end) => Terminator::Any(end as u8),
        }
    }

    fn escape(&self) -> Option<u8> {
        match self.quote_in_field {
            QuoteInField::Doubled => None,
            QuoteInField::Escaped(escape) => Some(escape as u8),
        }
    }

    fn write(&self, records: &Records) -> Result<Vec<u8>, TestCaseError> {
        let mut writer = WriterBuilder::new()
            .delimiter(self.delimiter as u8)
            .quote(self.quote as u8)
            .quote_style(self.quote_style)
            .double_quote(self.escape().is_none())
            .escape(self.escape().unwrap_or(b'\\'))
            .terminator(self.terminator())
            .flexible(self.flexible)
            .comment(self.comment.map(|comment| comment as u8))
            .buffer_capacity(self.write_buffer)
            .from_writer(Vec::new());
        records.iter().try_for_each(|record| writer.write_record(record))?;
        Ok(writer.into_inner()?)
    }

    fn read(&self, text: &[u8]) -> Result<Records, TestCaseError> {
        let mut reader = ReaderBuilder::new()
            .delimiter(self.delimiter as u8)
            .quote(self.quote as u8)
            .double_quote(self.escape().is_none())
            .escape(self.escape())
            .terminator(self.terminator())
            .has_headers(self.has_headers)
            .flexible(self.flexible)
            .comment(self.comment.map(|comment| comment as u8))
            .buffer_capacity(self.read_buffer)
            .from_reader(text);
        let mut records = Vec::from_iter(self.has_headers.then_some(reader.headers()?.clone()));
        for record in reader.records() {
            records.push(record?);
        }
        Ok(records.iter().map(|record| record.iter().map(str::to_owned).collect()).collect())
    }
}

fn main() -> Result<(), covary::Failure> {
    // The escape characters are left out: the writer does not escape them, so they cannot come back.
    let records = vec(vec("[a1é ,;\t\r\n\"'#]{0,6}", 1..5), 1..5);
    let space = (each::<Options>().named("options"), sample(records).named("records"));
    let combinations = exhaustive(space.clone()).try_rows()?.len();

    for strength in [2, 3] {
        let summary = covering(space.clone(), strength).try_run(|(options, records)| {
            let records = options.fit(records);
            prop_assert_eq!(options.read(&options.write(&records)?)?, records);
            Ok(())
        })?;
        println!("{} rows instead of {combinations}: {summary}", summary.rows());
    }
    Ok(())
}
