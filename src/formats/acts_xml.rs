//! The XML that ACTS saves. An element that is not understood is an error, since it may be a
//! constraint or a relation.

use covary_engine::FactorId;
use itertools::Itertools;
use roxmltree::{Attribute, Document, Node, ParsingOptions};

use super::draft::ModelDraft;
use super::expression::{Excerpt, Language};
use super::parameters::ValueType;
use super::source::{SourceText, offset_in};
use crate::Error;
use crate::input::quoted;
use crate::pict::Model;
use crate::suite::Names;
use crate::text::{counted, grouped, suggestion};

const SECTIONS: &[&str] = &[
    "Parameters",
    "OutputParameters",
    "Relations",
    "Constraints",
    "Testset",
    "Header",
    "Stat-Data",
];

pub(super) fn is_likely(source: &SourceText) -> bool {
    let text = source.text().trim_start();
    let starts =
        |opening: &&str| text.get(..opening.len()).is_some_and(|s| s.eq_ignore_ascii_case(opening));
    ["<?xml", "<!", "<System"].iter().any(starts)
}

pub(super) fn read(source: &SourceText) -> Result<Model, Error> {
    // XML allows nothing before its declaration, not even a blank line.
    let text = source.text().trim_start();
    // A doctype says nothing about the model, unless its entities stand for a part of it.
    let options = ParsingOptions { allow_dtd: !text.contains("<!ENTITY"), ..Default::default() };
    let document = Document::parse_with_options(text, options)
        .map_err(|error| malformed(source, text, &error))?;
    let (root, mut file) =
        (document.root_element(), XmlFile { source, text, draft: ModelDraft::default() });
    if !is(root, "System") {
        return Err(file.error(root, "expected `<System>`, with which ACTS starts a model"));
    }
    let sections = file.children(root, SECTIONS)?;
    let items = |file: &XmlFile, section: &str, item: &str| -> Result<Vec<Node>, Error> {
        let sections = sections.iter().filter(|&&node| is(node, section));
        sections.map(|&node| file.children(node, &[item])).flatten_ok().collect()
    };
    for parameter in items(&file, "Parameters", "Parameter")? {
        file.parameter(parameter)?;
    }
    for relation in items(&file, "Relations", "Relation")? {
        file.relation(relation)?;
    }
    for constraint in items(&file, "Constraints", "Constraint")? {
        file.constraint(constraint)?;
    }
    let outputs = sections.iter().filter(|&&node| is(node, "OutputParameters"));
    let outputs = outputs.flat_map(Node::children).filter(Node::is_element).collect_vec();
    if let Some(&output) = outputs.first() {
        file.draft.warnings.add(|| file.error(output, "output parameters are ignored"));
    }
    let rows = items(&file, "Testset", "Testcase")?;
    if !rows.is_empty() {
        let columns = file.columns(&items(&file, "Header", "Value")?, &outputs);
        rows.iter().try_for_each(|&row| file.row(row, &columns))?;
    }
    let place = |node: Node| Some(source.place(&text[node.range()]));
    file.draft.finish(place(root), |index| place(rows[index]))
}

fn malformed(source: &SourceText, text: &str, error: &roxmltree::Error) -> Error {
    if let (roxmltree::Error::DtdDetected, Some(at)) = (error, text.find("<!ENTITY")) {
        return source.error(&text[at..], "entities are not read; write their text in their place");
    }
    let position = error.pos();
    let line = text.split('\n').nth(position.row as usize - 1).unwrap_or(text);
    let column =
        line.char_indices().nth(position.col as usize - 1).map_or(line.len(), |(at, _)| at);
    let what = error.to_string().replace(&format!(" at {position}"), "");
    let advice = "close each element, and write `&lt;`, `&amp;` and `&quot;` in a constraint";
    source.error(&line[column..], format!("this is not well-formed XML: {what}; {advice}"))
}

fn is(node: Node, name: &str) -> bool {
    node.tag_name().name().eq_ignore_ascii_case(name)
}

/// All the text of an element, which a comment may split.
fn content(node: Node) -> String {
    let texts = node.children().filter(Node::is_text).filter_map(|child| child.text());
    texts.collect::<String>().trim().to_owned()
}

struct XmlFile<'a> {
    source: &'a SourceText<'a>,
    /// What the nodes' ranges refer to.
    text: &'a str,
    draft: ModelDraft,
}

impl XmlFile<'_> {
    fn error(&self, node: Node, message: impl Into<String>) -> Error {
        self.source.error(&self.text[node.range()], message)
    }

    fn at<T>(&self, node: Node, result: Result<T, Error>) -> Result<T, Error> {
        self.source.at(&self.text[node.range()], result)
    }

    /// The elements in `parent`, which may have only these `names`, and no text.
    fn children<'d, 't>(
        &self,
        parent: Node<'d, 't>,
        names: &[&str],
    ) -> Result<Vec<Node<'d, 't>>, Error> {
        let is_stray = |node: &Node| match node.is_element() {
            true => !names.iter().any(|name| is(*node, name)),
            false => node.is_text() && node.text().is_some_and(|text| !text.trim().is_empty()),
        };
        let Some(stray) = parent.children().find(is_stray) else {
            return Ok(parent.children().filter(Node::is_element).collect());
        };
        let (name, owner) = (stray.tag_name().name(), quoted(parent.tag_name().name()));
        Err(self.error(
            stray,
            match stray.is_element() {
                true => format!(
                    "{owner} has no element {}; {}",
                    quoted(name),
                    suggestion(name, names.iter().copied())
                ),
                false => format!("{owner} holds only elements; remove this text"),
            },
        ))
    }

    fn attribute<'d, 't>(
        &self,
        node: Node<'d, 't>,
        name: &str,
    ) -> Result<Attribute<'d, 't>, Error> {
        let found = node.attributes().find(|attribute| attribute.name().eq_ignore_ascii_case(name));
        let owner = node.tag_name().name();
        found.ok_or_else(|| {
            self.error(node, format!("`{owner}` lacks the attribute `{name}`; add it"))
        })
    }

    fn parameter(&mut self, node: Node) -> Result<(), Error> {
        let name = self.attribute(node, "name")?.value().trim();
        let declared = match self.attribute(node, "type")?.value().trim() {
            "0" => ValueType::Integer,
            "1" => ValueType::Text,
            "2" => ValueType::Boolean,
            other => {
                let advice = "use 0 for integers, 1 for an enum or 2 for a Boolean";
                return Err(self.error(node, format!("unknown type {}; {advice}", quoted(other))));
            }
        };
        let (mut valid, mut invalid) = (Vec::new(), Vec::new());
        for list in self.children(node, &["values", "basechoices", "invalidValues"])? {
            if is(list, "values") {
                for value in self.children(list, &["value"])? {
                    let label = content(value);
                    self.at(value, declared.check(&label))?;
                    valid.push(label);
                }
            } else if is(list, "invalidValues") {
                let values = self.children(list, &["invalidValue", "value"])?;
                invalid.extend(values.into_iter().map(content).filter(|label| !label.is_empty()));
            }
        }
        let added = self.draft.parameters.add(name, valid, invalid);
        self.at(node, added).map(drop)
    }

    fn relation(&mut self, node: Node) -> Result<(), Error> {
        let strength = self.attribute(node, "Strength")?.value().trim().parse();
        let strength =
            strength.map_err(|_| self.error(node, "`Strength` must be a whole number"))?;
        let find = |member| {
            self.at(
                member,
                self.draft.parameters.find(self.attribute(member, "name")?.value().trim()),
            )
        };
        let members = self.children(node, &["Parameter"])?.into_iter().map(find).try_collect()?;
        let related = self.draft.relate(members, strength);
        self.at(node, related)
    }

    fn constraint(&mut self, node: Node) -> Result<(), Error> {
        self.children(node, &["Parameters"])?;
        let (source, attribute) = (self.source, self.attribute(node, "text")?);
        let (text, escaped) = (attribute.value(), &self.text[attribute.range_value()]);
        let place = &|part: &str| {
            source.place(after_characters(escaped, text[..offset_in(text, part)].chars().count()))
        };
        let excerpt = Excerpt { text, language: Language::Acts, place };
        self.draft.constrain(&excerpt, Some(source.line(escaped)))
    }

    /// The parameter of each value in a row. The row's number and the outputs have none, nor has the
    /// name that ACTS leaves in the header when a parameter is renamed or removed.
    fn columns(&self, header: &[Node], outputs: &[Node]) -> Vec<Option<FactorId>> {
        let (names, parameters) = (self.draft.column_names(), &self.draft.parameters);
        if header.is_empty() {
            let inputs = (0..parameters.factors.len()).map(Some);
            return [None].into_iter().chain(inputs).chain(outputs.iter().map(|_| None)).collect();
        }
        let outputs = outputs.iter().filter_map(|output| output.attribute("name"));
        let outputs = Names::new(outputs.map(str::to_owned).zip(0..));
        let column = |(index, &node): (usize, &Node)| {
            let name = content(node);
            let found = names.find(&name, false);
            let is_number = index == 0 && name.is_empty();
            if found.is_none() && !is_number && outputs.find(&name, false).is_none() {
                let unknown = || parameters.unknown(&name);
                let message = || format!("this column of the test set is ignored: {}", unknown());
                self.draft.warnings.add(|| self.error(node, message()));
            }
            found
        };
        header.iter().enumerate().map(column).collect()
    }

    fn row(&mut self, node: Node, columns: &[Option<FactorId>]) -> Result<(), Error> {
        let values = self.children(node, &["Value"])?;
        if values.len() != columns.len() {
            let (has, wanted) = (counted(values.len(), "value"), grouped(columns.len()));
            let message =
                format!("the row has {has} and needs {wanted}: its number, then one for each name");
            return Err(self.error(node, message));
        }
        let started = self.draft.start_row();
        self.at(node, started)?;
        for (value, id) in
            values.into_iter().zip(columns).filter_map(|(value, id)| Some((value, (*id)?)))
        {
            let set = self.draft.set_cell(id, &content(value));
            self.at(value, set)?;
        }
        Ok(())
    }
}

/// The rest of an attribute as it is written, after `count` characters of its value.
fn after_characters(mut escaped: &str, count: usize) -> &str {
    for _ in 0..count {
        let length = match escaped.chars().next() {
            Some('&') => escaped.find(';').map_or(1, |end| end + 1),
            Some('\r') if escaped.starts_with("\r\n") => 2,
            first => first.map_or(0, char::len_utf8),
        };
        escaped = &escaped[length..];
    }
    escaped
}
