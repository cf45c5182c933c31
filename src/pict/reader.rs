//! The options of the language, and a file's three sections.

use std::io::Read;
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

use super::model::Model;
use super::parameters::Parameters;
use super::source::{Line, ModelFile, strip_keyword, trim, trim_start};
use super::syntax::FileSyntax;
use super::{constraints, submodels};
use crate::input::{self, past, quoted};
use crate::suite::{Dialect, Table};
use crate::{Error, ErrorKind};

const MAX_SUBMODELS: usize = 10_000;

/// Reads model files that use other marks or rules than the usual ones.
///
/// ```
/// let text = "Price: 0,99; 1,49\nTax: none; full";
/// let model = covary::pict::Reader::new().separator(';').read("prices", text.as_bytes())?;
/// # Ok::<(), covary::Error>(())
/// ```
#[derive(Debug, Clone, Default)]
#[must_use]
pub struct Reader {
    syntax: FileSyntax,
    skips_constraints: bool,
}

impl Reader {
    /// A reader of the usual language.
    pub fn new() -> Self {
        Self::default()
    }

    /// The mark between values, `,` by default. PICT's `/d`.
    pub fn separator(self, separator: char) -> Self {
        Self { syntax: FileSyntax { separator, ..self.syntax }, ..self }
    }

    /// The mark between the names of one value, `|` by default. PICT's `/a`.
    pub fn alias(self, alias: char) -> Self {
        Self { syntax: FileSyntax { alias, ..self.syntax }, ..self }
    }

    /// The mark before a negative value, `~` by default. PICT's `/n`.
    pub fn negative(self, negative: char) -> Self {
        Self { syntax: FileSyntax { negative, ..self.syntax }, ..self }
    }

    /// Whether names and values differ when their letter case does. PICT's `/c`.
    pub fn case_sensitive(self, is_case_sensitive: bool) -> Self {
        Self { syntax: FileSyntax { is_case_sensitive, ..self.syntax }, ..self }
    }

    /// Whether to do as PICT does with a constraint or sub-model that names an unknown parameter:
    /// drop it, or that branch of it, with one of the model's [warnings](Model::warnings). By default
    /// it is an error.
    pub fn lenient(self, is_lenient: bool) -> Self {
        Self { syntax: FileSyntax { is_lenient, ..self.syntax }, ..self }
    }

    /// For `covary pict`: whether to stop reading where the constraints begin.
    #[doc(hidden)]
    pub fn skip_constraints(self, skips_constraints: bool) -> Self {
        Self { skips_constraints, ..self }
    }

    /// Reads the file at `path`.
    ///
    /// # Errors
    ///
    /// As [`Model::load`].
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Model, Error> {
        let path = path.as_ref();
        self.read(&path.display().to_string(), input::open(path)?)
    }

    /// Reads a model from `source`, which messages call `name`.
    ///
    /// # Errors
    ///
    /// As [`Model::load`].
    pub fn read(&self, name: &str, source: impl Read) -> Result<Model, Error> {
        let text = input::read_text(input::MAX_FILE_MIB, name, source)?;
        let source = ModelFile::new(name, &self.syntax);
        let mut lines = Line::all(&text).peekable();

        let mut parameters = Parameters::new(&source);
        let is_parameter = |line: &Line| !line.is_submodel() && !self.opens_constraints(line);
        while let Some(line) = lines.next_if(is_parameter) {
            parameters.read(line)?;
        }
        parameters.finish(lines.peek().copied())?;

        let mut groups = Vec::new();
        while let Some(line) = lines.next_if(|line| !self.opens_constraints(line)) {
            if !line.is_submodel() {
                let message = format!(
                    "{} is neither a sub-model, as in `{{ A, B }} @ 2`, nor a constraint; \
                     parameters come before sub-models",
                    quoted(line.trimmed())
                );
                return Err(source.error(ErrorKind::Model, line, line.trimmed(), message));
            }
            if groups.len() == MAX_SUBMODELS {
                let message = past(MAX_SUBMODELS, "sub-models");
                return Err(source.error(ErrorKind::Limit, line, line.trimmed(), message));
            }
            groups.extend(submodels::read(&source, &parameters, line)?);
        }

        let lines = lines.take_while(|_| !self.skips_constraints);
        let constraints = constraints::read(&source, &parameters, lines)?;
        let factors = parameters.factors;
        let model = covary_engine::Model { factors, constraints, groups, ..Default::default() };
        Ok(Model {
            model: Arc::new(model),
            own_rows: Arc::default(),
            warnings: source.warnings.into_list(),
        })
    }

    /// Makes `table` follow this reader's negative mark and letter case.
    ///
    /// Under a [lenient](Self::lenient) reader it is one of PICT's seed files: plain tabs, up to
    /// the first blank line, and what does not fit the model is dropped with a warning.
    pub fn table(&self, table: Table) -> Table {
        let FileSyntax { negative, is_case_sensitive, is_lenient, .. } = self.syntax;
        table.in_dialect(Dialect { negative, is_case_sensitive, is_lenient })
    }

    /// No marker ends the parameters, so the first constraint is known by how it starts.
    fn opens_constraints(&self, line: &Line) -> bool {
        let text = line.trimmed();
        let after_if = strip_keyword(text, "IF");
        let mut term = trim_start(after_if.unwrap_or(text));
        while let Some(rest) = term.strip_prefix('(').or_else(|| strip_keyword(term, "NOT")) {
            term = trim_start(rest);
        }
        let names_parameter = |rest: &str| trim(rest).starts_with([':', self.syntax.separator]);
        let function = ["IsNegative", "IsPositive"].iter().find_map(|f| strip_keyword(term, f));
        if let Some(rest) = function.map(trim_start) {
            // PICT's own tests require it to refuse a first constraint that starts with a function.
            if self.syntax.is_lenient && term.len() == text.len() && !text.contains([':', ',']) {
                return false;
            }
            let call = rest.strip_prefix('(').and_then(|rest| rest.split_once(')'));
            if call.map_or(rest.is_empty(), |(_, rest)| !names_parameter(rest)) {
                return true;
            }
        }
        let Some((before, inside)) = text.split_once('[') else {
            let is_open_call = function.is_some_and(|rest| trim_start(rest).starts_with('('));
            return term.is_empty() || (after_if.is_some() && is_open_call);
        };
        let Some((_, after)) = inside.split_once(']') else { return false };
        if after_if.is_some() || text.starts_with(['(', '[']) {
            return !before.contains(':');
        }
        term.starts_with('[') && !names_parameter(after)
    }
}

impl Model {
    /// Reads the file at `path`, in PICT's language. [`Reader`] has the options.
    ///
    /// # Errors
    ///
    /// If the file cannot be read or is not a valid model. The error gives line and column.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Reader::new().load(path)
    }
}

impl FromStr for Model {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Reader::new().read("model", text.as_bytes())
    }
}
