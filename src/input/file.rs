//! Files and streams as text.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use covary_engine::{Error, ErrorKind, FilePlace};

use crate::text::grouped;

pub(crate) fn open(path: &Path) -> Result<File, Error> {
    File::open(path).map_err(|cause| unreadable(&path.display().to_string(), &cause))
}

fn unreadable(file: &str, cause: &std::io::Error) -> Error {
    Error::new(ErrorKind::Io, format!("cannot read {file}: {cause}"))
}

/// The UTF-8 text of `source` without byte order marks. Messages call it `file`.
pub(crate) fn read_text(max_mib: usize, file: &str, source: impl Read) -> Result<String, Error> {
    let (mut bytes, max_bytes) = (Vec::new(), (max_mib as u64) << 20);
    let mut source = source.take(max_bytes + 1);
    source.read_to_end(&mut bytes).map_err(|cause| unreadable(file, &cause))?;
    if bytes.len() as u64 > max_bytes {
        let message = format!("{file} is past the limit of {} MiB for one file", grouped(max_mib));
        return Err(Error::new(ErrorKind::Limit, message));
    }
    let not_utf8 = |before: &str| {
        let line = before.rsplit('\n').next().unwrap_or_default();
        Error::new(ErrorKind::Io, "the file is not UTF-8 text; save it as UTF-8").at(FilePlace {
            file: file.to_owned(),
            line: before.matches('\n').count() + 1,
            column: line.chars().count() + 1,
        })
    };
    let mut text = String::from_utf8(bytes).map_err(|error| {
        not_utf8(error.as_bytes().utf8_chunks().next().map_or("", |chunk| chunk.valid()))
    })?;
    // UTF-16 of plain letters is valid UTF-8, in which every other character is NUL.
    if let Some(nul) = text.find('\0') {
        return Err(not_utf8(&text[..nul]));
    }
    // Files that were joined keep a mark where each began.
    if text.contains('\u{feff}') {
        text.retain(|letter| letter != '\u{feff}');
    }
    // Spreadsheets still offer the classic Mac line end.
    Ok(if text.contains('\n') { text } else { text.replace('\r', "\n") })
}
