//! The text files of ACTS: sections such as `[Parameter]`, with one item on each line.

use covary_engine::FactorId;
use itertools::Itertools;

use super::draft::ModelDraft;
use super::expression::{Excerpt, Language};
use super::parameters::ValueType;
use super::source::SourceText;
use crate::Error;
use crate::input::quoted;
use crate::pict::Model;
use crate::text::{counted, grouped, suggestion};

#[derive(Clone, Copy, PartialEq)]
enum ActsSection {
    System,
    Parameter,
    /// CTLog's, for parameters that need no coverage.
    Auxiliar,
    Relation,
    Constraint,
    TestSet,
    Misc,
}

const SECTIONS: [(&str, ActsSection); 7] = [
    ("System", ActsSection::System),
    ("Parameter", ActsSection::Parameter),
    ("Auxiliar", ActsSection::Auxiliar),
    ("Relation", ActsSection::Relation),
    ("Constraint", ActsSection::Constraint),
    ("Test Set", ActsSection::TestSet),
    ("Misc", ActsSection::Misc),
];

pub(super) fn is_likely(source: &SourceText) -> bool {
    let section = |line| header(line).and_then(section_named);
    lines(source).next().and_then(section).is_some()
        || lines(source).any(|line| section(line) == Some(ActsSection::Parameter))
}

fn lines<'a>(source: &SourceText<'a>) -> impl Iterator<Item = &'a str> + use<'a> {
    source.lines().filter(|line| !line.starts_with("--"))
}

fn header(line: &str) -> Option<&str> {
    let uncommented = line.split_once("--").map_or(line, |(before, _)| before.trim_end());
    in_brackets(uncommented).filter(|name| !name.contains(['[', ']']))
}

fn in_brackets(text: &str) -> Option<&str> {
    Some(text.strip_prefix('[')?.strip_suffix(']')?.trim())
}

/// Also in the plural, in any letter case and with other spaces.
fn section_named(name: &str) -> Option<ActsSection> {
    let key = |name: &str| name.replace(char::is_whitespace, "").to_ascii_lowercase();
    let name = key(name);
    let stem = name.strip_suffix(['s', 'y']).unwrap_or(&name);
    SECTIONS.iter().find(|(heading, _)| key(heading) == stem).map(|&(_, section)| section)
}

/// Each section with its lines.
fn sections<'a>(source: &SourceText<'a>) -> Result<Vec<(ActsSection, Vec<&'a str>)>, Error> {
    let mut sections = Vec::new();
    for line in lines(source) {
        if let Some(name) = header(line) {
            let advice = || suggestion(name, SECTIONS.map(|(name, _)| name));
            let unknown =
                || source.error(name, format!("unknown section {}; {}", quoted(name), advice()));
            sections.push((section_named(name).ok_or_else(unknown)?, Vec::new()));
        } else if let Some((_, lines)) = sections.last_mut() {
            lines.push(line);
        } else {
            let message = "expected a section, such as `[System]`; a comment starts with `--`";
            return Err(source.error(line, message));
        }
    }
    Ok(sections)
}

pub(super) fn read(source: &SourceText) -> Result<Model, Error> {
    let mut file =
        ActsFile { source, draft: ModelDraft::default(), columns: None, rows: Vec::new() };
    let sections = sections(source)?;
    // Constraints may name the parameters of a later section.
    for (section, lines) in sections.iter().sorted_by_key(|(section, _)| {
        !matches!(section, ActsSection::Parameter | ActsSection::Auxiliar)
    }) {
        file.columns = None;
        for line in lines {
            match section {
                ActsSection::System => file.system(line),
                ActsSection::Parameter => file.parameter(line, true)?,
                ActsSection::Auxiliar => file.parameter(line, false)?,
                ActsSection::Relation => file.relation(line)?,
                ActsSection::Constraint => file.constraint(line)?,
                ActsSection::TestSet => file.test(line)?,
                ActsSection::Misc => {}
            }
        }
    }
    let ActsFile { draft, rows, .. } = file;
    draft.finish(Some(source.place(source.text())), |index| Some(source.place(rows[index])))
}

struct ActsFile<'a> {
    source: &'a SourceText<'a>,
    draft: ModelDraft,
    /// Those of the test set, once its first line is read.
    columns: Option<Vec<FactorId>>,
    /// The lines of the test set's rows.
    rows: Vec<&'a str>,
}

impl<'a> ActsFile<'a> {
    fn warn(&self, part: &str, message: &str) {
        self.draft.warnings.add(|| self.source.error(part, message));
    }

    fn system(&self, line: &str) {
        if !line.split_once(':').is_some_and(|(key, _)| key.trim().eq_ignore_ascii_case("name")) {
            self.warn(line, "`[System]` holds only `Name:`, so this line is ignored");
        }
    }

    /// `name (type) : value, [base choice] ; invalid`
    fn parameter(&mut self, line: &str, needs_coverage: bool) -> Result<(), Error> {
        let source = self.source;
        let parts = line.split_once(':').and_then(|(head, values)| {
            Some((head.trim_end().strip_suffix(')')?.rsplit_once('(')?, values))
        });
        let Some(((name, declared), values)) = parts else {
            let message =
                format!("{} is not a parameter; write `name (enum) : a, b`", quoted(line));
            return Err(source.error(line, message));
        };
        let (name, declared) = (name.trim_end(), self.value_type(declared.trim())?);
        let (valid, invalid) = values.split_once(';').unwrap_or((values, ""));
        if let Some(second) = invalid.find(';') {
            let message =
                "only one `;` may stand before the invalid values; separate values by `,`";
            return Err(source.error(&invalid[second..], message));
        }
        if let Some(dashes) = values.find(" --") {
            self.warn(
                &values[dashes + 1..],
                "a comment takes a whole line, so this is part of a value",
            );
        }
        let (valid, invalid) = (self.values(valid)?, self.values(invalid)?);
        valid.iter().try_for_each(|value| source.at(value, declared.check(value)))?;
        let id = source.at(line, self.draft.parameters.add(name, valid, invalid))?;
        self.draft.parameters.factors[id].needs_coverage = needs_coverage;
        Ok(())
    }

    fn value_type(&self, word: &str) -> Result<ValueType, Error> {
        match &*word.to_ascii_lowercase() {
            "int" | "integer" => Ok(ValueType::Integer),
            "bool" | "boolean" => Ok(ValueType::Boolean),
            "enum" => Ok(ValueType::Text),
            _ => {
                let message =
                    format!("unknown type {}; use `int`, `boolean` or `enum`", quoted(word));
                Err(self.source.error(word, message))
            }
        }
    }

    /// A base choice is a value like any other.
    fn values<'v>(&self, list: &'v str) -> Result<Vec<&'v str>, Error> {
        let values = list.trim().split_terminator(',').map(str::trim);
        let values = values.map(|value| in_brackets(value).unwrap_or(value)).collect_vec();
        match values.iter().find(|value| value.is_empty()) {
            Some(empty) => {
                Err(self.source.error(empty, "a value is empty; remove the spare comma"))
            }
            None => Ok(values),
        }
    }

    /// `label : (name, name, strength)`
    fn relation(&mut self, line: &str) -> Result<(), Error> {
        let source = self.source;
        let list = unlabelled(line).strip_prefix('(').and_then(|list| list.strip_suffix(')'));
        let halves = list.and_then(|list| list.rsplit_once(','));
        let parsed = halves.and_then(|(names, last)| Some((names, last.trim().parse().ok()?)));
        let Some((names, strength)) = parsed else {
            let message = format!("{} is not a relation; write `R1 : (a, b, c, 3)`", quoted(line));
            return Err(source.error(line, message));
        };
        let find = |name| source.at(name, self.draft.parameters.find(name));
        let members = names.split(',').map(str::trim).map(find).try_collect()?;
        source.at(line, self.draft.relate(members, strength))
    }

    fn constraint(&mut self, line: &str) -> Result<(), Error> {
        let (source, text) = (self.source, unlabelled(line));
        let excerpt = Excerpt { text, language: Language::Acts, place: &|part| source.place(part) };
        self.draft.constrain(&excerpt, Some(source.line(line)))
    }

    /// A line of names, or a row. Without names, a row has every parameter in order.
    fn test(&mut self, line: &'a str) -> Result<(), Error> {
        let (source, mut cells) = (self.source, line.split(',').map(str::trim).collect_vec());
        let columns = match &self.columns {
            Some(columns) => columns,
            None => match self.header_of(&cells)? {
                Some(columns) => {
                    self.columns = Some(columns);
                    return Ok(());
                }
                None => self.columns.insert((0..self.draft.parameters.factors.len()).collect()),
            },
        };
        while cells.len() > columns.len() && cells.last() == Some(&"") {
            cells.pop();
        }
        if cells.len() != columns.len() {
            let (has, wanted) = (counted(cells.len(), "value"), grouped(columns.len()));
            let message = format!("the row has {has} and needs {wanted}; write `*` for a free one");
            return Err(source.error(line, message));
        }
        source.at(line, self.draft.start_row())?;
        self.rows.push(line);
        let mut cells = columns.iter().zip(cells);
        cells.try_for_each(|(&id, cell)| source.at(cell, self.draft.set_cell(id, cell)))
    }

    /// `None` if the first cell is a value of the first parameter, or if no cell is a name.
    fn header_of(&self, cells: &[&str]) -> Result<Option<Vec<FactorId>>, Error> {
        let (names, parameters) = (self.draft.column_names(), &self.draft.parameters);
        let cells = cells.strip_suffix(&[""]).unwrap_or(cells);
        let found = cells.iter().map(|cell| names.find(cell, false)).collect_vec();
        let Some(stray) = found.iter().position(Option::is_none) else {
            return Ok(found.into_iter().collect());
        };
        if found.iter().all(Option::is_none)
            || parameters.labels(0).chain(["*"]).any(|label| label == cells[0])
        {
            return Ok(None);
        }
        Err(self.source.error(cells[stray], parameters.unknown(cells[stray])))
    }
}

/// `line` without its `label :`. A colon after an operator or a quote ends no label.
fn unlabelled(line: &str) -> &str {
    match line.split_once(':') {
        Some((label, rest)) if !label.contains(|c| "\"'`=<>!~()&|".contains(c)) => {
            rest.trim_start()
        }
        _ => line,
    }
}
