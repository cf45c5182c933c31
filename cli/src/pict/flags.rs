//! PICT's flags: `/o:3` or `-O:3`, each at most once.

use std::time::SystemTime;

use covary::pict::{Model, Reader, Row};
use covary::{Plan, covering, pairwise};

#[derive(Default)]
pub(crate) struct PictFlags {
    /// `usize::MAX` is `/o:max`.
    order: Option<usize>,
    separator: Option<char>,
    alias: Option<char>,
    pub(crate) negative: Option<char>,
    pub(crate) seed_file: Option<String>,
    pub(crate) seed: Option<u16>,
    is_case_sensitive: bool,
    pub(crate) statistics: bool,
    pub(crate) json: bool,
    pub(crate) verbose: bool,
    pub(crate) approximate: bool,
}

/// One character, or the name of one that is hard to type.
pub(crate) fn mark(text: &str) -> Option<char> {
    match text {
        "space" => Some(' '),
        "tab" => Some('\t'),
        _ => text.parse().ok(),
    }
}

/// The whole part of a number. Text, and a number below zero, count as 0.
fn whole(text: &str) -> u32 {
    text.trim().parse::<f64>().map_or(0, |number| number as u32)
}

impl PictFlags {
    pub(crate) fn parse(words: impl IntoIterator<Item: AsRef<str>>) -> Result<Self, String> {
        let (mut options, mut seen) = (Self::default(), Vec::new());
        for word in words {
            let word = word.as_ref();
            let unknown =
                || format!("Unknown option: {word}; `covary pict` alone lists the options");
            let mut letters = word.strip_prefix(['/', '-']).ok_or_else(unknown)?.chars();
            let letter = letters.next().ok_or_else(unknown)?.to_ascii_lowercase();
            if seen.contains(&letter) {
                return Err(format!("Option '{letter}' is given twice; remove one"));
            }
            seen.push(letter);
            let argument = match letters.as_str() {
                "" => None,
                // PICT takes a number that has no colon before it, as in `/r=5`, for 0.
                rest if "rx".contains(letter)
                    && !rest.starts_with(':')
                    && rest.chars().count() > 1 =>
                {
                    Some("0")
                }
                rest => Some(rest.strip_prefix(':').filter(|a| !a.is_empty()).ok_or_else(unknown)?),
            };
            options.set(letter, argument).ok_or_else(unknown)?;
        }
        Ok(options)
    }

    fn set(&mut self, letter: char, argument: Option<&str>) -> Option<()> {
        match (letter, argument) {
            ('o', Some("max")) => self.order = Some(usize::MAX),
            ('o', Some(order)) if whole(order) > 0 => self.order = Some(whole(order) as usize),
            ('d', Some(text)) => self.separator = Some(mark(text)?),
            ('a', Some(text)) => self.alias = Some(mark(text)?),
            ('n', Some(text)) => self.negative = Some(text.parse().ok()?),
            ('e', Some(path)) => self.seed_file = Some(path.to_owned()),
            ('r', Some(seed)) => self.seed = Some(whole(seed) as u16),
            ('r', None) => {
                self.seed =
                    Some(SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros() as u16);
            }
            ('c', None) => self.is_case_sensitive = true,
            ('s', None) => self.statistics = true,
            ('f', Some(format @ ("text" | "json"))) => self.json = format == "json",
            ('v', None) => self.verbose = true,
            // With these PICT trades coverage for speed, which there is no need to do.
            ('p', None) => {}
            ('x', _) => self.approximate = true,
            _ => return None,
        }
        Some(())
    }

    pub(crate) fn reader(&self) -> Reader {
        let mut reader = Reader::new().lenient(true).case_sensitive(self.is_case_sensitive);
        reader = self.separator.into_iter().fold(reader, Reader::separator);
        reader = self.alias.into_iter().fold(reader, Reader::alias);
        self.negative.into_iter().fold(reader, Reader::negative)
    }

    pub(crate) fn plan(&self, model: &Model) -> Plan<Row> {
        let plan = match self.order {
            None => pairwise(model),
            Some(usize::MAX) => covering(model, model.max_strength()),
            Some(order) => covering(model, order),
        };
        plan.seed(self.seed.unwrap_or(0).into())
    }

    /// Whether `/o` asks for more than `model` has units.
    pub(crate) fn exceeds(&self, model: &Model) -> bool {
        self.order.is_some_and(|order| order != usize::MAX && order > model.max_strength())
    }
}
