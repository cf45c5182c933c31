//! Parameter lines: `Name @ 2: value | alias (weight), ~negative, <Earlier>`.

use std::collections::{HashMap, HashSet};

use covary_engine::{Factor, FactorId, LevelSpec, MAX_LEVELS};
use itertools::Itertools;

use super::number;
use super::source::{Line, ModelFile, trim};
use crate::input::{MAX_FILE_BYTES, MAX_FILE_MIB, MAX_NAMES, MAX_PARAMETERS, past, quoted};
use crate::text::suggestion;
use crate::{Error, ErrorKind};

/// Each different own order makes a list of up to all the parameters.
const MAX_ORDERS: usize = 32;

pub(super) struct Parameters<'a> {
    source: &'a ModelFile<'a>,
    pub(super) factors: Vec<Factor>,
    lines: Vec<Line<'a>>,
    by_key: HashMap<String, FactorId>,
    orders: HashSet<usize>,
    /// The number and the total length of the values and aliases so far.
    names: usize,
    bytes: usize,
}

impl<'a> Parameters<'a> {
    pub(super) fn new(source: &'a ModelFile<'a>) -> Self {
        let (factors, lines, by_key, orders) = Default::default();
        Self { source, factors, lines, by_key, orders, names: 0, bytes: 0 }
    }

    pub(super) fn find(&self, name: &str) -> Option<FactorId> {
        self.by_key.get(&*self.source.syntax.key(name)).copied()
    }

    /// What to say of a name that [`Self::find`] does not know.
    pub(super) fn unknown(&self, name: &str) -> String {
        let known = self.factors.iter().map(|factor| factor.name.as_str());
        format!("unknown parameter {}; {}", quoted(name), suggestion(trim(name), known))
    }

    pub(super) fn read(&mut self, line: Line<'a>) -> Result<(), Error> {
        let source = self.source;
        let error = |kind, part, message| source.error(kind, line, part, message);
        let separator = source.syntax.separator;
        let halves = line.text.split_once(':').or_else(|| line.text.split_once(separator));
        let Some((head, values)) = halves else {
            return Err(error(ErrorKind::Model, line.trimmed(), not_a_parameter(line.trimmed())));
        };
        let (name, strength) = split_order(trim(head));
        self.warn_of_no_break_space(line, name);
        if let Some(earlier) = self.find(name) {
            let message = format!(
                "line {} already has a parameter {}; rename one of them",
                self.lines[earlier].number,
                quoted(&self.factors[earlier].name)
            );
            return Err(error(ErrorKind::Model, name, message));
        }
        if self.factors.len() == MAX_PARAMETERS {
            return Err(error(ErrorKind::Limit, name, past(MAX_PARAMETERS, "parameters")));
        }

        self.orders.extend(strength);
        if self.orders.len() > MAX_ORDERS {
            return Err(error(ErrorKind::Limit, name, past(MAX_ORDERS, "different own orders")));
        }

        let mut levels = Vec::new();
        for item in values.split(separator).map(trim) {
            self.warn_of_no_break_space(line, item);
            let reused = item.strip_prefix('<').and_then(|item| item.strip_suffix('>'));
            let start = levels.len();
            match reused.and_then(|name| self.find(name)) {
                Some(earlier) => levels.extend_from_slice(&self.factors[earlier].levels),
                None => levels.push(self.level(line, item)),
            }
            self.count(&levels, start).map_err(|message| error(ErrorKind::Limit, item, message))?;
        }
        if levels.iter().all(|level| level.is_negative) {
            let message = format!("every value of {} is negative; add a valid one", quoted(name));
            return Err(error(ErrorKind::Model, name, message));
        }

        let mut labels = levels.iter().map(|level| (&level.label, level.is_negative)).duplicates();
        if let Some((label, _)) = labels.next().filter(|_| !source.syntax.is_lenient) {
            let message = || format!("{} is listed twice, and each is covered", quoted(label));
            source.warnings.add(|| error(ErrorKind::Model, name, message()));
        }

        let is_result = name.starts_with('$');
        let strength = strength.filter(|_| !is_result);
        self.by_key.insert(source.syntax.key(name).into_owned(), self.factors.len());
        self.factors.push(Factor { strength, is_result, ..Factor::new(name, levels) });
        self.lines.push(line);
        Ok(())
    }

    /// Text pasted from a document has them, and they look like the spaces that are trimmed.
    fn warn_of_no_break_space(&self, line: Line, text: &str) {
        if text.trim().len() < text.len() {
            let message = || format!("{} has a no-break space, which is part of it", quoted(text));
            self.source.warnings.add(|| self.source.error(ErrorKind::Model, line, text, message()));
        }
    }

    fn level(&self, line: Line, item: &str) -> LevelSpec {
        let syntax = self.source.syntax;
        let (names, weight) = split_weight(item);
        if weight < 1.0 {
            let message = || format!("a negative weight counts as 1: this is {}", quoted(names));
            self.source.warnings.add(|| self.source.error(ErrorKind::Model, line, item, message()));
        }
        let mut names = names.split(syntax.alias).map(trim).take(MAX_NAMES + 1);
        let primary = names.next().unwrap_or_default();
        let negative = primary.strip_prefix(syntax.negative);
        LevelSpec {
            label: negative.map_or(primary, trim).to_owned(),
            aliases: names.map(str::to_owned).collect(),
            weight: (weight as u32).max(1),
            is_negative: negative.is_some(),
        }
    }

    /// Holds a parameter's `levels`, which are new from `start` on, against the limits.
    fn count(&mut self, levels: &[LevelSpec], start: usize) -> Result<(), String> {
        for level in &levels[start..] {
            self.names += 1 + level.aliases.len();
            self.bytes += level.label.len() + level.aliases.iter().map(String::len).sum::<usize>();
        }
        if levels.len() > MAX_LEVELS {
            Err(past(MAX_LEVELS, "values for one parameter"))
        } else if self.names > MAX_NAMES {
            Err(past(MAX_NAMES, "values and aliases"))
        } else if self.bytes > MAX_FILE_BYTES {
            Err(past(MAX_FILE_MIB, "MiB of values"))
        } else {
            Ok(())
        }
    }

    /// Checks the section as a whole. `next` is the line after it.
    pub(super) fn finish(&self, next: Option<Line>) -> Result<(), Error> {
        let source = self.source;
        let Some(&first) = self.lines.first() else {
            let line = next.unwrap_or(Line { number: 1, text: "" });
            let message = "a model starts with its parameters, as in `Size: small, large`";
            return Err(source.error(ErrorKind::Model, line, line.trimmed(), message));
        };
        // With the wrong separator each line is one long value, and one row covers everything.
        let is_one_value_with = |mark: char| {
            let is_joined = |factor: &Factor| factor.levels[0].label.contains(mark);
            self.factors.iter().all(|factor| factor.levels.len() == 1)
                && self.factors.iter().any(is_joined)
        };
        match [';', '\t', '，', '、'].into_iter().find(|&mark| is_one_value_with(mark)) {
            Some(mark) if !source.syntax.is_lenient && source.syntax.separator == ',' => {
                let message = format!(
                    "every parameter has just one value, because values are separated by ',' and \
                     this file uses {mark:?}; change the file or set the separator"
                );
                Err(source.error(ErrorKind::Model, first, first.trimmed(), message))
            }
            _ => Ok(()),
        }
    }
}

fn not_a_parameter(text: &str) -> String {
    let advice = if text.ends_with(';') {
        "if it is the first constraint, put it in parentheses"
    } else {
        "write `Name: value, value`, or start a title or comment with `#`"
    };
    format!("{} is not a parameter; {advice}", quoted(text))
}

/// `Name @ 3` as the name and its own order.
fn split_order(head: &str) -> (&str, Option<usize>) {
    let order = |(name, order)| Some((trim(name), number::parse(trim(order))?));
    match head.split_once('@').and_then(order) {
        Some((name, order)) => (name, (order >= 1.0).then_some(order as usize)),
        None => (head, None),
    }
}

/// `value (3)` as the value and its weight. Any other parenthesis is part of the value.
fn split_weight(item: &str) -> (&str, f64) {
    let weight = |(names, weight)| Some((trim(names), number::parse(trim(weight))?));
    let halves = item.strip_suffix(')').and_then(|item| item.rsplit_once('('));
    halves.and_then(weight).filter(|(_, weight)| weight.abs() >= 1.0).unwrap_or((item, 1.0))
}
