//! What the stored formats share: writing a file whole, and text on one line.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

/// Writes a draft and renames it into place, since another test or shard may be reading the file.
/// Missing folders are created. After an error, what the file held is unchanged.
pub(crate) fn write_whole(path: &Path, text: &str) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    // tempfile's own files are for their owner alone, and these belong to a repository.
    let create = |draft: &Path| File::create_new(draft);
    let mut draft = tempfile::Builder::new().suffix(".tmp").make_in(folder, create)?;
    draft.write_all(text.as_bytes())?;
    Ok(draft.into_temp_path().persist(path)?)
}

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
