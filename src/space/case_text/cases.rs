//! Whole cases as text: the lines of a file, or one line for another process.

use std::rc::Rc;

use covary_engine::{Row, Solver};

use super::format_2::{self, NESTED_PLANS};
use crate::debug_text::{comparable, fingerprint};
use crate::space::case::{Case, Trace};
use crate::space::choice::{Choice, GivenValue, Refusal, Style};
use crate::space::generator::Form;
use crate::space::layout::Layout;
use crate::space::parsing::{DraftReader, Misfit};
use crate::space::spelling::{Audience, Writer, is_bare_record};
use crate::space::spelling::{Spelt, atom};
use crate::text::cut;

const HEADER: &str = "covary saved case, format 3";
/// Both are read alike.
const EARLIER_HEADERS: [&str; 2] = ["covary saved case, format 1", "covary saved case, format 2"];
/// In place of a name: the draws of the body.
const DRAWS: &str = "(drawn)";
/// The same for the milliseconds after which the case was ended, which only the runner reads.
pub(crate) const TIMEOUT: &str = "(timeout in ms)";
/// In one line, these go before draws that are all there are, and before those that others follow.
const CLOSED: &str = "\t=";
const OPEN: &str = "\t+";
/// What the text of a case with no value starts with.
const REFUSED: char = '!';

pub(crate) struct ReadCase {
    pub(crate) case: Case,
    /// What is not as it was saved.
    pub(crate) changes: Vec<String>,
}

impl Layout {
    fn given_values(&self) -> Vec<&Rc<GivenValue>> {
        self.given.iter().flatten().map(|(_, value)| value).collect()
    }

    fn reader(&self, is_same_plan: bool) -> DraftReader<'_> {
        DraftReader {
            given: self.given_values(),
            is_same_plan,
            source: self.source(0, Style::SIMPLEST),
            changes: Vec::new(),
        }
    }

    /// Whether a file has a line for each member, and not one for the whole.
    fn has_a_line_for_each_member(&self) -> bool {
        let whole = &self.root().generator;
        whole.name.is_none()
            && (is_bare_record(whole)
                || matches!(*whole.form, Form::Record(_)) && whole.newtypes.is_none())
    }

    fn lines(&self, case: &Case, audience: Audience) -> String {
        let (whole, record) =
            (&self.root().generator, case.record.as_ref().unwrap_or(&Choice::Absent));
        let mut writer = Writer { audience, given: self.given_values(), text: String::new() };
        let mut line = |name: &str, generator, choice| {
            writer.text += &format!("{} = ", atom(name));
            writer.write(generator, choice, None);
            writer.text.push('\n');
        };
        match &*whole.form {
            Form::Record(fields) if self.has_a_line_for_each_member() => {
                fields
                    .members
                    .iter()
                    .zip(record.inner())
                    .for_each(|(member, choice)| line(&member.name, &member.generator, choice));
            }
            _ => line(whole.name.as_deref().unwrap_or("value"), whole, record),
        }
        if case.trace.has_draws() {
            let audience =
                if audience == Audience::Process { Audience::Comparison } else { audience };
            writer.text += &format!("{} = {}\n", atom(DRAWS), case.trace.spelt(audience));
        }
        writer.text
    }

    /// For where building its values may be what crashes.
    pub(crate) fn spelt_for_a_report(&self, case: &Case) -> String {
        cut(&self.lines(case, Audience::Process).trim_end().replace('\n', ", "), 1_000)
    }

    /// With the seed of the plans inside the body, if they matter.
    pub(crate) fn file_text(&self, case: &Case, has_nested: bool) -> String {
        let nested = if has_nested {
            format!("{} = {:x}\n", atom(NESTED_PLANS), case.nested_seed)
        } else {
            String::new()
        };
        format!("{HEADER}\n{}{nested}", self.lines(case, Audience::File))
    }

    /// The same for two cases whose values read alike, whatever their recipes.
    pub(crate) fn fingerprint(&self, case: &Case) -> u32 {
        fingerprint(
            &Vec::from_iter(self.lines(case, Audience::Comparison).lines().map(comparable))
                .join("\n"),
        )
    }

    pub(crate) fn read_file(&self, text: &str, solver: &mut Solver) -> Result<ReadCase, Misfit> {
        let lines = Vec::from_iter(lines_of(text));
        let is_header =
            |header: &str| lines.first().is_some_and(|(line, _)| header.eq_ignore_ascii_case(line));
        let mut reader = self.reader(false);
        let mut trace = Trace::of([].into(), true);
        let (draft, nested_seed) = match is_header(HEADER) {
            true => self.read_lines(&lines[1..], &mut reader, &mut trace)?,
            false if EARLIER_HEADERS.into_iter().any(is_header) => {
                format_2::read(self, &lines[1..], &mut reader)?
            }
            false => {
                return Err(format!(
                    "it does not start with `{HEADER}`; did a newer covary write it?"
                )
                .into());
            }
        };
        let case =
            Case { nested_seed, trace, ..self.adopt(&draft, None, solver, &mut reader.source) };
        match case.refusal() {
            Some(refusal) => Err(refusal.clone().into_error().to_string().into()),
            None => Ok(ReadCase { case, changes: reader.changes }),
        }
    }

    fn read_lines(
        &self,
        lines: &[(&str, usize)],
        reader: &mut DraftReader<'_>,
        trace: &mut Rc<Trace>,
    ) -> Result<(Choice, u64), Misfit> {
        let (mut whole, mut nested_seed) = (Spelt::default(), 0);
        for (line, number) in lines {
            match Spelt::parse_line(line)
                .map_err(|what| format!("line {number} {what}; expected `NAME = VALUE`"))?
            {
                (name, Spelt { head: Some(seed), .. }) if name == NESTED_PLANS => {
                    nested_seed = u64::from_str_radix(&seed, 16)
                        .map_err(|_| format!("line {number} has no seed"))?;
                }
                (name, _) if name == TIMEOUT => {}
                (name, list) if name == DRAWS => {
                    *trace = Trace::of_spelt(&list, true).ok_or_else(|| {
                        format!("line {number} has a draw that is not `NAME: VALUE`")
                    })?;
                }
                (name, value) => whole.items.push((Some(name), value)),
            }
        }
        let (generator, mut name) = (&self.root().generator, "");
        if !self.has_a_line_for_each_member() {
            name = generator.name.as_deref().unwrap_or("value");
            let found = whole.items.iter().position(|(key, _)| key.as_deref() == Some(name));
            if let Some(line) = found
                .or((whole.items.len() == 1 && !is_bare_record(&generator.shaping())).then_some(0))
            {
                whole = whole.items.swap_remove(line).1;
            }
        }
        Ok((reader.read(generator, &whole, &Choice::OPEN, name)?, nested_seed))
    }

    /// All of a case that its row does not say.
    pub(crate) fn spell_beside_row(&self, case: &Case) -> String {
        let mut writer =
            Writer { audience: Audience::Process, given: self.given_values(), text: String::new() };
        match &case.record {
            Ok(_) if self.sites.is_empty() => {}
            Ok(record) => writer.write(
                &self.root().generator,
                record,
                Some(&self.draft_of(self.root(), &case.row, &|_| None)),
            ),
            Err(refusal) => {
                return format!("{REFUSED}{}", atom(&refusal.clone().into_error().to_string()));
            }
        }
        match case.trace.is_closed() {
            true if !case.trace.has_draws() => writer.text,
            is_closed => {
                let mark = if is_closed { CLOSED } else { OPEN };
                writer.text + mark + &case.trace.spelt(Audience::File)
            }
        }
    }

    /// `None` unless that is a case. `row` must be valid.
    pub(crate) fn read_beside_row(
        &self,
        row: Row,
        text: &str,
        nested_seed: u64,
        solver: &mut Solver,
    ) -> Option<Case> {
        let known = self.draft_of(self.root(), &row, &|_| None);
        let open = text.split_once(OPEN);
        let (text, draws) = open.or(text.split_once(CLOSED)).unwrap_or((text, "[]"));
        let trace = Trace::of_spelt(&Spelt::parse(draws).ok()?, open.is_none())?;
        let mut case = Case { row, record: Ok(known.clone()), trace, nested_seed, seeding: None };
        if let Some(reason) = text.strip_prefix(REFUSED) {
            case.record = Err(Refusal::empty(Spelt::parse(reason).ok()?.head?));
        } else if !self.sites.is_empty() {
            let mut reader = self.reader(true);
            let draft =
                reader.read(&self.root().generator, &Spelt::parse(text).ok()?, &known, "").ok()?;
            case = Some(self.adopt(&draft, Some(&case), solver, &mut reader.source))
                .filter(|case| case.record.is_ok())?;
        }
        Some(case)
    }
}

pub(crate) fn is_format_1(text: &str) -> bool {
    lines_of(text).next().is_some_and(|(line, _)| line.eq_ignore_ascii_case(EARLIER_HEADERS[0]))
}

/// Those that say something, with their numbers.
fn lines_of(text: &str) -> impl Iterator<Item = (&str, usize)> {
    let lines = text.trim_start_matches('\u{feff}').lines().map(str::trim).zip(1..);
    lines.filter(|(line, _)| !line.is_empty() && !line.starts_with('#'))
}
