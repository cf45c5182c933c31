//! A file that an option names for a command's result.

use std::fs::{self, File};
use std::io;
use std::path::Path;

pub(crate) struct OutputFile<'a> {
    path: &'a Path,
}

impl<'a> OutputFile<'a> {
    /// Makes sure, before the work, that it can be written and is none of the command's `others`.
    pub(crate) fn new<'o>(
        option: &str,
        path: &'a Path,
        others: impl IntoIterator<Item = &'o Path>,
    ) -> Result<Self, String> {
        let file = Self { path };
        if file.is_stream() {
            return Ok(file);
        }
        fs::create_dir_all(path.parent().unwrap_or(path))
            .and_then(|()| File::options().append(true).create(true).open(path))
            .map_err(|cause| file.trouble(&cause))?;
        // Opening a pipe to compare it would wait for its other end.
        let is_same = |other: &&Path| {
            other.is_file() && same_file::is_same_file(path, other).unwrap_or(false)
        };
        if let Some(other) = others.into_iter().find(is_same) {
            return Err(format!(
                "{option} would overwrite {}, which this command also uses; name another file",
                other.display()
            ));
        }
        Ok(file)
    }

    /// A pipe or a terminal, which keeps nothing of an earlier run and can be written only once.
    pub(crate) fn is_stream(&self) -> bool {
        self.path.metadata().is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
    }

    pub(crate) fn write(&self, text: &str) -> Result<(), String> {
        // A row may have removed the folder, as `make clean` does.
        fs::create_dir_all(self.path.parent().unwrap_or(self.path))
            .and_then(|()| fs::write(self.path, text))
            .map_err(|cause| self.trouble(&cause))
    }

    fn trouble(&self, cause: &io::Error) -> String {
        format!("cannot write {}: {cause}", self.path.display())
    }
}
