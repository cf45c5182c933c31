//! DIMACS CNF: `p cnf VARIABLES CLAUSES`, then clauses of signed numbers, each ended by `0`.
//!
//! Some comments have a meaning. `c 17 NAME` names a variable, and `c 17$ NAME` a helper of the
//! encoding, which needs no coverage. After `c concrete N`, only the first N variables need it.

use std::collections::HashSet;

use covary_engine::{Error, ErrorKind, Formula, LevelId, LevelSet, NamedFormula};
use itertools::Itertools;

use super::draft::ModelDraft;
use super::source::SourceText;
use crate::input::{MAX_PARAMETERS, past, quoted};
use crate::pict::Model;
use crate::text::{counted, grouped};

pub(super) fn is_likely(source: &SourceText) -> bool {
    source.lines().any(is_header)
}

fn is_header(line: &str) -> bool {
    let mut words = line.split_whitespace();
    ["p", "cnf"]
        .iter()
        .all(|expected| words.next().is_some_and(|word| word.eq_ignore_ascii_case(expected)))
}

pub(super) fn read(source: &SourceText) -> Result<Model, Error> {
    let is_comment = |line: &&str| line.starts_with(['c', 'C']);
    let comments =
        source.lines().filter(is_comment).map(|line| line[1..].trim_start()).collect_vec();
    let mut lines = source.lines().filter(|line| !is_comment(line));
    let header = lines.next().unwrap_or(source.text());
    let (variables, promised) = counts(source, header)?;

    let mut draft = ModelDraft::default();
    let concrete = concrete(source, &comments, variables)?;
    let helpers: HashSet<_> =
        comments.iter().filter_map(|comment| helper_number(comment)).collect();
    for name in names(source, &comments, variables, &draft) {
        let id = source.at(header, draft.parameters.add(&name, ["0", "1"], [""; 0]))?;
        draft.parameters.factors[id].needs_coverage = id < concrete && !helpers.contains(&(id + 1));
    }
    // SATLIB's files end with `%` and a stray `0`.
    let words = lines.take_while(|&line| line != "%").flat_map(str::split_whitespace);
    draft.constraints = clauses(source, words, variables)?;
    if draft.constraints.len() != promised {
        let (promised, found) = (counted(promised, "clause"), grouped(draft.constraints.len()));
        let message = format!(
            "the header promises {promised} and the file has {found}; check that the file is \
             whole, and correct the header"
        );
        return Err(source.error(header, message));
    }
    draft.finish(Some(source.place(header)), |_| None)
}

/// The numbers of variables and of clauses.
fn counts(source: &SourceText, header: &str) -> Result<(usize, usize), Error> {
    let numbers = header.split_whitespace().skip(2).map(str::parse::<usize>).collect_tuple();
    match numbers.filter(|_| is_header(header)) {
        Some((Ok(variables), Ok(clauses))) if variables <= MAX_PARAMETERS => {
            Ok((variables, clauses))
        }
        Some((Ok(_), Ok(_))) => {
            source.at(header, Err(Error::new(ErrorKind::Limit, past(MAX_PARAMETERS, "variables"))))
        }
        _ => {
            let message =
                "expected the header `p cnf VARIABLES CLAUSES`; a comment starts with `c`";
            Err(source.error(header, message))
        }
    }
}

/// How many variables need coverage.
fn concrete(source: &SourceText, comments: &[&str], variables: usize) -> Result<usize, Error> {
    let mut found = None;
    for comment in comments {
        let Some((word, count)) = comment.split_whitespace().collect_tuple() else { continue };
        if !word.eq_ignore_ascii_case("concrete") || !count.ends_with(|c: char| c.is_ascii_digit())
        {
            continue;
        }
        let Some(number) = count.parse().ok().filter(|variable| (1..=variables).contains(variable))
        else {
            let most = grouped(variables);
            let message = format!("the number of concrete variables must be from 1 to {most}");
            return Err(source.error(count, message));
        };
        if found.replace(number).is_some_and(|earlier| earlier != number) {
            return Err(source.error(count, "an earlier line gives another number; remove one"));
        }
    }
    Ok(found.unwrap_or(variables))
}

fn helper_number(comment: &str) -> Option<usize> {
    comment.split_whitespace().next()?.strip_suffix('$')?.parse().ok()
}

/// A variable that no comment names is `x17`, which a shell and a header can both tell from a value.
fn names(
    source: &SourceText,
    comments: &[&str],
    variables: usize,
    draft: &ModelDraft,
) -> Vec<String> {
    let (mut given, mut taken) = (vec![None; variables], HashSet::new());
    for (number, name) in
        comments.iter().filter_map(|comment| comment.split_once(char::is_whitespace))
    {
        let number = number.strip_suffix('$').unwrap_or(number);
        let id = number.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
        let Some(slot) = id.and_then(|id| given.get_mut(id)) else { continue };
        let name = name.trim_start();
        if slot.is_none() && taken.insert(name) {
            *slot = Some(name);
        } else if *slot != Some(name) {
            let why = if slot.is_some() { "has a name already" } else { "shares it with another" };
            let message =
                || format!("the name {} is ignored: variable {number} {why}", quoted(name));
            draft.warnings.add(|| source.error(name, message()));
        }
    }
    let unnamed = |number: usize| {
        let mut name = format!("x{number}");
        while taken.contains(name.as_str()) {
            name.push('_');
        }
        name
    };
    given.iter().zip(1..).map(|(name, n)| name.map_or_else(|| unnamed(n), str::to_owned)).collect()
}

fn clauses<'a>(
    source: &SourceText,
    words: impl Iterator<Item = &'a str>,
    variables: usize,
) -> Result<Vec<NamedFormula>, Error> {
    let (mut clauses, mut literals, mut written) = (Vec::new(), Vec::new(), Vec::new());
    for word in words {
        written.push(word);
        match word.parse::<isize>() {
            Ok(0) => {
                let name =
                    format!("{} (line {})", quoted(&written.join(" ")), source.line(written[0]));
                let formula = Formula::Any(literals.split_off(0));
                clauses.push(NamedFormula { name, formula });
                written.clear();
            }
            Ok(literal) if literal.unsigned_abs() <= variables => {
                let level = LevelSet::from_iter([LevelId::from(literal > 0)]);
                literals.push(Formula::In(literal.unsigned_abs() - 1, level));
            }
            _ => {
                let (found, most) = (quoted(word), grouped(variables));
                let message = format!(
                    "expected a variable from 1 to {most}, its negation or the closing 0, but found {found}"
                );
                return Err(source.error(word, message));
            }
        }
    }
    match written.first() {
        Some(start) => Err(source.error(start, "the last clause has no end; close it with `0`")),
        None => Ok(clauses),
    }
}
