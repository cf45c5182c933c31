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

/// Reads a model in any [`Format`].
///
/// The extensions `.pict`, `.acts`, `.xml`, `.ctw`, `.cnf` and `.dimacs` decide the format. Under
/// any other name the content does, and it is an error if that leaves a doubt.
///
/// ```
/// use covary::formats::{Format, Reader};
///
/// let text = "c concrete 2\np cnf 3 1\n-1 -2 3 0\n";
/// let model = Reader::new().format(Format::Dimacs).read("features", text.as_bytes())?;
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

    /// Reads only this format, whatever a file's name and content.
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

    /// Reads a model from `source`, as if it were a file of this `name`.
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
        let by_name = Format::of_extension(name);
        let likely = likeness(&source).filter(|&guess| Some(guess) != by_name);
        match (by_name, likely) {
            (format, None) => read(format.unwrap_or(Format::Pict)),
            // Any lines with a colon each are PICT, to which CTWedge's constraints are comments. So
            // that it reads as PICT is no sign that it is, even if the other reader finds a mistake.
            (None, Some(likely)) if read(Format::Pict).is_ok() => {
                let called = likely.name();
                let message = format!(
                    "this looks like {called} and also reads as PICT; name its format, as with \
                     --model-format, or end the file's name in `.{}` or `.pict`",
                    likely.extensions()[0]
                );
                Err(source.error(&text, message))
            }
            (None, Some(likely)) => read(likely),
            (Some(named), Some(likely)) if read(likely).is_ok() => {
                let message = format!(
                    "this is valid as {}, but the file's name says {}; name its format, as with \
                     --model-format, or end the name in `.{}`",
                    likely.name(),
                    named.name(),
                    likely.extensions()[0]
                );
                let mismatch = source.error(&text, message);
                let mut model = read(named).map_err(|_| mismatch.clone())?;
                model.warnings.insert(0, mismatch);
                Ok(model)
            }
            (Some(named), Some(_)) => read(named),
        }
    }
}

impl Format {
    const ALL: [Self; 5] = [Self::Pict, Self::Acts, Self::ActsXml, Self::CtWedge, Self::Dimacs];

    fn of_extension(file: &str) -> Option<Self> {
        let extension = Path::new(file).extension()?;
        let has_it = |format: &Self| {
            format.extensions().iter().any(|format| extension.eq_ignore_ascii_case(format))
        };
        Self::ALL.into_iter().find(has_it)
    }

    /// Those that no other format has, the usual one first.
    fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Pict => &["pict"],
            Self::Acts => &["acts"],
            Self::ActsXml => &["xml"],
            Self::CtWedge => &["ctw"],
            Self::Dimacs => &["cnf", "dimacs"],
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Pict => "PICT",
            Self::Acts => "ACTS",
            Self::ActsXml => "ACTS XML",
            Self::CtWedge => "CTWedge",
            Self::Dimacs => "DIMACS",
        }
    }
}

/// The format other than PICT that `source` looks like.
fn likeness(source: &SourceText) -> Option<Format> {
    if acts_xml::is_likely(source) {
        Some(Format::ActsXml)
    } else if ctwedge::is_likely(source) {
        Some(Format::CtWedge)
    } else if acts::is_likely(source) {
        Some(Format::Acts)
    } else {
        dimacs::is_likely(source).then_some(Format::Dimacs)
    }
}
