//! Tells a file's format, and hands it to the reader of that.

use std::io::Read;
use std::path::Path;

use super::source::SourceText;
use super::{acts, acts_xml, ctwedge, dimacs};
use crate::pict::{self, Model};
use crate::{Error, input};

/// The language of a model file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// That of Microsoft's PICT.
    Pict,
    /// The text files of NIST's ACTS, with sections such as `[Parameter]`.
    Acts,
    /// The XML that ACTS saves.
    ActsXml,
    /// CTWedge, which starts with `Model`.
    CtWedge,
    /// DIMACS CNF: Boolean variables and clauses, as for a feature model.
    Dimacs,
}

/// Reads a model in any [`Format`], which it tells by the content. A file that is a valid PICT model
/// is always taken for one.
///
/// ```
/// use covary::formats::{Format, Reader};
///
/// let text = "c concrete 2\np cnf 3 1\n-1 -2 3 0\n";
/// let model = Reader::new().format(Format::Dimacs).read("features.cnf", text.as_bytes())?;
/// assert_eq!(covary::pairwise(model).rows().count(), 4);
/// # Ok::<(), covary::Error>(())
/// ```
#[derive(Debug, Clone, Default)]
#[must_use]
pub struct Reader {
    format: Option<Format>,
    pict: pict::Reader,
}

impl Reader {
    /// A reader of every format.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads only this format, whatever a file looks like.
    pub fn format(self, format: Format) -> Self {
        Self { format: Some(format), ..self }
    }

    /// Reads PICT files with these options. The other formats have none.
    pub fn pict(self, pict: pict::Reader) -> Self {
        Self { pict, ..self }
    }

    /// Reads the file at `path`.
    ///
    /// # Errors
    ///
    /// If the file cannot be read or is not a valid model. The error gives line and column.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Model, Error> {
        let path = path.as_ref();
        self.read(&path.display().to_string(), input::open(path)?)
    }

    /// Reads a model from `source`, which messages call `name`.
    ///
    /// # Errors
    ///
    /// As [`load`](Self::load).
    pub fn read(&self, name: &str, source: impl Read) -> Result<Model, Error> {
        let text = input::read_text(input::MAX_FILE_MIB, name, source)?;
        let source = SourceText::new(name, &text);
        let read = |format| match format {
            Format::Pict => self.pict.read(name, text.as_bytes()),
            Format::Acts => acts::read(&source),
            Format::ActsXml => acts_xml::read(&source),
            Format::CtWedge => ctwedge::read(&source),
            Format::Dimacs => dimacs::read(&source),
        };
        if let Some(format) = self.format {
            return read(format);
        }
        let Some((format, called)) = likeness(&source) else { return read(Format::Pict) };
        // Any lines with a colon each are PICT, to which CTWedge's constraints are comments.
        let Ok(mut model) = read(Format::Pict) else { return read(format) };
        if read(format).is_ok() {
            let message = format!(
                "this is read as a PICT model, and is valid as {called} too; name its format to choose"
            );
            model.warnings.insert(0, source.error(&text, message));
        }
        Ok(model)
    }
}

/// The format other than PICT that `source` looks like, and its name.
fn likeness(source: &SourceText) -> Option<(Format, &'static str)> {
    if acts_xml::is_likely(source) {
        Some((Format::ActsXml, "ACTS XML"))
    } else if ctwedge::is_likely(source) {
        Some((Format::CtWedge, "CTWedge"))
    } else if acts::is_likely(source) {
        Some((Format::Acts, "ACTS"))
    } else {
        dimacs::is_likely(source).then_some((Format::Dimacs, "DIMACS"))
    }
}
