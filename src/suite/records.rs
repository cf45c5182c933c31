//! Delimited text as records of fields, and back.

use std::borrow::Cow;

use csv_core::{ReadFieldResult, ReaderBuilder};

/// More than a model can have factors. The rest of a longer record is not stored.
const MAX_FIELDS: usize = 100_000;

#[derive(Debug, Clone, Default)]
pub(super) struct RecordField<'a> {
    pub(super) text: Cow<'a, str>,
    /// Where it starts in the file, in bytes.
    pub(super) offset: usize,
}

/// The records of `text`, none of them empty. Blank lines are passed over.
pub(super) fn read(
    text: &str,
    delimiter: u8,
    quoting: bool,
) -> impl Iterator<Item = Vec<RecordField<'_>>> {
    let mut reader = ReaderBuilder::new().delimiter(delimiter).quoting(quoting).build();
    let (mut rest, mut buffer) = (text.as_bytes(), [0; 256]);
    std::iter::from_fn(move || {
        let line_ends = rest.iter().take_while(|byte| b"\r\n".contains(byte)).count();
        let mut offset = text.len() - rest.len() + line_ends;
        let (mut record, mut bytes) = (Vec::new(), Vec::new());
        loop {
            let (result, read, written) = reader.read_field(rest, &mut buffer);
            rest = &rest[read..];
            bytes.extend_from_slice(&buffer[..written]);
            match result {
                ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => {}
                ReadFieldResult::End => return None,
                ReadFieldResult::Field { record_end } => {
                    if record.len() < MAX_FIELDS {
                        // Only a quoted field differs from the file's own text.
                        let written = text.get(offset..offset + bytes.len());
                        let text = match written.filter(|written| written.as_bytes() == bytes) {
                            Some(written) => Cow::Borrowed(written),
                            None => String::from_utf8_lossy(&bytes).into_owned().into(),
                        };
                        record.push(RecordField { text, offset });
                    }
                    if record_end {
                        return Some(record);
                    }
                    bytes.clear();
                    offset = text.len() - rest.len();
                }
            }
        }
    })
}

/// Appends one line of tab-separated text.
pub(super) fn write(out: &mut String, texts: impl IntoIterator<Item: AsRef<str>>) {
    join(out, texts.into_iter().map(|text| field(text.as_ref()).into_owned()));
}

/// Quotes `text` only where a reader would otherwise get it wrong, so that `cut` and `awk` see a
/// quote inside a value as it is.
pub(super) fn field(text: &str) -> Cow<'_, str> {
    match text.starts_with('"') || text.contains(['\t', '\n', '\r']) {
        true => format!("\"{}\"", text.replace('"', "\"\"")).into(),
        false => text.into(),
    }
}

/// Appends a line of what [`field`] gave.
pub(super) fn join(out: &mut String, fields: impl Iterator<Item: AsRef<str>>) {
    let start = out.len();
    for field in fields {
        out.push_str(field.as_ref());
        out.push('\t');
    }
    out.truncate(start.max(out.len().saturating_sub(1)));
    out.push_str(if out.len() == start { "\"\"\n" } else { "\n" });
}
