//! What the stored formats share: writing a file whole, and text on one line.

use std::path::Path;
use std::{fs, io};

use crate::entropy::entropy;

/// Writes a draft and renames it into place, since another test or shard may be reading the file.
/// Missing folders are created. After an error, what the file held is unchanged.
pub(crate) fn write_whole(path: &Path, text: &str) -> io::Result<()> {
    let draft = path.with_extension(format!("{:x}.tmp", entropy()));
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(&draft, text)
        .and_then(|()| fs::rename(&draft, path))
        .inspect_err(|_| _ = fs::remove_file(&draft))
}

#[cfg(any(feature = "learn", feature = "suite"))]
pub(crate) fn unwritable(path: &Path, cause: &io::Error) -> covary_engine::Error {
    use covary_engine::{Error, ErrorKind};

    Error::new(ErrorKind::Io, format!("cannot write {}: {cause}", path.display()))
}

/// A hand-written `Debug` may hold tabs and line breaks, or spaces that editors strip. The result
/// is only ever compared, so it need not be turned back.
pub(crate) fn one_line(text: &str) -> String {
    let escape = |c: char| if c.is_control() { c.escape_default().to_string() } else { c.into() };
    text.chars().map(escape).collect::<String>().trim().to_owned()
}
