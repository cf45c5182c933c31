//! A file that an option names for a command's result.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use same_file::Handle;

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

    /// A pipe, a terminal or this command's own output, which can be written only once.
    pub(crate) fn is_stream(&self) -> bool {
        self.path.metadata().is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
            || self.as_own_output().is_some()
    }

    /// Standard output or error, where a shell has sent that to this file. To open it again would
    /// empty it.
    fn as_own_output(&self) -> Option<Handle> {
        let file = self.path.is_file().then(|| Handle::from_path(self.path))?.ok()?;
        [Handle::stdout(), Handle::stderr()].into_iter().flatten().find(|output| *output == file)
    }

    pub(crate) fn write(&self, text: &str) -> Result<(), String> {
        if let Some(output) = self.as_own_output() {
            return output
                .as_file()
                .write_all(text.as_bytes())
                .map_err(|cause| self.trouble(&cause));
        }
        // A row may have removed the folder, as `make clean` does.
        fs::create_dir_all(self.path.parent().unwrap_or(self.path))
            .and_then(|()| fs::write(self.path, text))
            .map_err(|cause| self.trouble(&cause))
    }

    fn trouble(&self, cause: &io::Error) -> String {
        format!("cannot write {}: {cause}", self.path.display())
    }
}
