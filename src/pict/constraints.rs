//! The grammar of constraints, by recursive descent straight into formulas.
//!
//! ```text
//! constraint := "IF" any "THEN" any [ "ELSE" any ] ";"  |  any ";"
//! any        := all { "OR" all }
//! all        := unary { "AND" unary }
//! unary      := "NOT" unary  |  "(" any ")"  |  term
//! ```
//!
//! An unknown name or a wrong type is reported only once the whole section has parsed, because a
//! later syntax error, such as a parameter below the constraints, is often its cause.

use covary_engine::{FactorId, Formula, LevelId, LevelSet, NamedFormula};

use super::hints::{self, Equality};
use super::parameters::Parameters;
use super::scanner::{Literal, Scanner, Section};
use super::source::{Line, ModelFile, trim};
use super::terms::{STEPS_PER_TERM, TermError, TermOperator, Terms};
use crate::input::{past, quoted};
use crate::text::suggestion;
use crate::{Error, ErrorKind};

const MAX_NESTING: usize = 256;

/// Each relation's spelling, and whether it negates. Longer ones come before their prefixes.
const RELATIONS: [(&str, TermOperator, bool); 6] = [
    ("=", TermOperator::Equal, false),
    ("<>", TermOperator::Equal, true),
    ("<=", TermOperator::AtMost, false),
    ("<", TermOperator::Less, false),
    (">=", TermOperator::AtLeast, false),
    (">", TermOperator::Greater, false),
];

/// `None` where an unknown name or a wrong type leaves the text without a meaning.
type Parsed = Result<Option<Formula>, Error>;

pub(super) fn read<'a>(
    source: &ModelFile,
    parameters: &Parameters,
    lines: impl Iterator<Item = Line<'a>>,
) -> Result<Vec<NamedFormula>, Error> {
    let section: Section = lines.collect();
    let mut parser = ConstraintParser {
        source,
        parameters,
        terms: Terms::new(source.syntax, &parameters.factors),
        scanner: Scanner::new(source, &section),
        last_equality: None,
        postponed: None,
    };
    let mut constraints = Vec::new();
    while !parser.scanner.rest().is_empty() {
        let start = parser.scanner.at;
        if let Some(formula) = parser.constraint()? {
            let (text, (line, _)) = (parser.scanner.since(start), parser.scanner.line(start));
            let name = format!("{} (line {})", quoted(text), line.number);
            constraints.push(NamedFormula { name, formula });
        }
    }
    parser.postponed.map_or(Ok(constraints), Err)
}

struct ConstraintParser<'a> {
    source: &'a ModelFile<'a>,
    parameters: &'a Parameters<'a>,
    terms: Terms<'a>,
    scanner: Scanner<'a>,
    last_equality: Option<Equality<'a>>,
    postponed: Option<Error>,
}

impl<'a> ConstraintParser<'a> {
    fn constraint(&mut self) -> Parsed {
        if !self.scanner.eat("IF") {
            let formula = self.any(0)?;
            return self.semicolon().map(|()| formula);
        }
        let condition = self.any(0)?;
        self.require("THEN", "AND, OR or THEN")?;
        let then = self.any(0)?;
        let otherwise = if self.scanner.eat("ELSE") { self.any(0)? } else { None };
        self.semicolon()?;
        Ok(condition.and_then(|condition| match (then, otherwise) {
            (Some(then), Some(otherwise)) => Some(Formula::All(vec![
                Formula::Any(vec![!condition.clone(), then]),
                Formula::Any(vec![condition, otherwise]),
            ])),
            (Some(then), None) => Some(Formula::Any(vec![!condition, then])),
            (None, otherwise) => Some(Formula::Any(vec![condition, otherwise?])),
        }))
    }

    fn require(&mut self, word: &str, wanted: &str) -> Result<(), Error> {
        if self.scanner.eat(word) { Ok(()) } else { Err(self.scanner.expected(wanted)) }
    }

    fn semicolon(&mut self) -> Result<(), Error> {
        let scanner = &mut self.scanner;
        if scanner.eat(";") {
            return Ok(());
        }
        let (line, rest) = scanner.line(scanner.at);
        let starts_anew = ["IF", "[", "(", "NOT"].iter().any(|word| scanner.clone().eat(word));
        if rest.is_empty() || (starts_anew && trim(rest) == line.trimmed()) {
            return Err(scanner.error_after("a constraint ends with `;`; add it here"));
        }
        Err(scanner.expected("AND, OR or `;`"))
    }

    fn any(&mut self, depth: usize) -> Parsed {
        self.joined("OR", Formula::Any, |parser| {
            parser.joined("AND", Formula::All, |parser| parser.unary(depth))
        })
    }

    fn joined(
        &mut self,
        keyword: &str,
        join: fn(Vec<Formula>) -> Formula,
        part: impl Fn(&mut Self) -> Parsed,
    ) -> Parsed {
        let first = part(self)?;
        if !self.scanner.eat(keyword) {
            return Ok(first);
        }
        let mut parts = vec![first, part(self)?];
        while self.scanner.eat(keyword) {
            parts.push(part(self)?);
        }
        Ok(parts.into_iter().collect::<Option<_>>().map(join))
    }

    fn unary(&mut self, depth: usize) -> Parsed {
        if depth > MAX_NESTING {
            let message = past(MAX_NESTING, "levels of nesting in a constraint");
            return Err(self.scanner.fault(ErrorKind::Limit, self.scanner.at, message));
        }
        if self.scanner.eat("NOT") {
            Ok(self.unary(depth + 1)?.map(|inner| !inner))
        } else if self.scanner.eat("(") {
            let inner = self.any(depth + 1)?;
            self.require(")", "AND, OR or `)`").map(|()| inner)
        } else if self.scanner.eat("IsNegative") {
            self.is_negative()
        } else if self.scanner.eat("IsPositive") {
            Ok(self.is_negative()?.map(|inner| !inner))
        } else {
            self.term()
        }
    }

    /// What follows `IsNegative`.
    fn is_negative(&mut self) -> Parsed {
        self.require("(", "`(`")?;
        let start = self.scanner.at;
        let Some(name) = self.scanner.argument() else {
            return Err(self.scanner.error(start, "the function's `(` is never closed; add `)`"));
        };
        let factor = (!name.is_empty()).then(|| self.find(start, name));
        if factor == Some(None) {
            return Ok(None);
        }
        self.meaning(start, self.terms.is_negative(factor.flatten()))
    }

    fn term(&mut self) -> Parsed {
        let start = self.scanner.at;
        let Some(name) = self.scanner.name()? else {
            return Err(hints::no_term(&self.scanner, self.last_equality.as_ref()));
        };
        self.meaning(start, self.terms.spend(STEPS_PER_TERM))?;
        let written = self.scanner.since(start);
        let factor = self.find(start, &name);
        let relation = RELATIONS.iter().find(|(spelling, ..)| self.scanner.eat(spelling));
        let negates = relation.map_or_else(|| self.scanner.eat("NOT"), |&(.., negates)| negates);
        let formula = if let Some(&(_, relation, _)) = relation {
            let operand = self.scanner.at;
            let formula = self.operand(factor, relation)?;
            self.last_equality = (relation == TermOperator::Equal && !negates).then(|| Equality {
                name: written,
                literal: self.scanner.since(operand),
                is_numeric: factor.is_some_and(|factor| self.terms.is_numeric(factor)),
                end: self.scanner.end,
            });
            formula
        } else if self.scanner.eat("LIKE") {
            self.operand(factor, TermOperator::Like)?
        } else if self.scanner.eat("IN") {
            self.set(factor)?
        } else {
            return Err(self.scanner.expected("a relation such as `=`, `<>`, `<`, IN or LIKE"));
        };
        if let Some(Formula::In(factor, levels)) = &formula
            && levels.levels().len() == self.parameters.factors[*factor].levels.len()
        {
            let how_many = if negates { "no" } else { "every" };
            let message = || format!("{how_many} value satisfies {}", self.quote(start));
            self.source.warnings.add(|| self.scanner.error(start, message()));
        }
        Ok(formula.map(|formula| if negates { !formula } else { formula }))
    }

    fn quote(&self, start: usize) -> String {
        quoted(self.scanner.since(start))
    }

    /// The right side of a relation.
    fn operand(&mut self, left: Option<FactorId>, relation: TermOperator) -> Parsed {
        let start = self.scanner.at;
        let Some(name) = self.scanner.name()? else {
            let levels = self.literal(left, relation)?;
            return Ok(left.zip(levels).map(|(f, set)| Formula::In(f, LevelSet::from_iter(set))));
        };
        let Some((left, right)) = left.zip(self.find(start, &name)) else { return Ok(None) };
        self.meaning(start, self.terms.against_parameter(left, relation, right))
    }

    /// What follows `IN`.
    fn set(&mut self, factor: Option<FactorId>) -> Parsed {
        self.require("{", "a set, as in `{1, 2}`")?;
        let mut levels = Vec::new();
        loop {
            levels.extend(self.literal(factor, TermOperator::Equal)?.into_iter().flatten());
            if !self.scanner.eat(",") {
                self.require("}", "`,` or `}`")?;
                return Ok(factor.map(|factor| Formula::In(factor, LevelSet::from_iter(levels))));
            }
        }
    }

    /// Reads a literal, and gives the levels that stand in `relation` to it.
    fn literal(
        &mut self,
        factor: Option<FactorId>,
        relation: TermOperator,
    ) -> Result<Option<Vec<LevelId>>, Error> {
        let start = self.scanner.at;
        let Some(literal) = self.scanner.literal()? else {
            return Err(self.scanner.expected("a number, or text in double quotes"));
        };
        let Some(factor) = factor else { return Ok(None) };
        let levels = self.meaning(start, self.terms.against_literal(factor, relation, &literal))?;
        if levels.as_ref().is_some_and(Vec::is_empty) {
            let message = || self.no_match(start, factor, relation, &literal);
            self.source.warnings.add(|| self.scanner.error(start, message()));
        }
        Ok(levels)
    }

    fn no_match(
        &self,
        start: usize,
        of: FactorId,
        relation: TermOperator,
        literal: &Literal,
    ) -> String {
        let factor = &self.parameters.factors[of];
        let (name, written) = (quoted(&factor.name), self.scanner.since(start));
        if relation != TermOperator::Equal {
            return format!("no value of {name} satisfies the comparison with {}", quoted(written));
        }
        let text = if let Literal::Text(text) = literal { text } else { written };
        let advice = match factor.levels.iter().find(|l| l.aliases.iter().any(|a| a == text)) {
            Some(level) => format!("constraints see only its first name, {}", quoted(&level.label)),
            None => suggestion(text, factor.levels.iter().map(|level| level.label.as_str())),
        };
        format!("{name} has no value {}; {advice}", quoted(text))
    }

    fn find(&mut self, start: usize, name: &str) -> Option<FactorId> {
        let factor = self.parameters.find(name);
        let unknown = || self.parameters.unknown(name);
        if factor.is_none() && self.source.syntax.is_lenient {
            let message =
                || format!("the constraint is dropped, or this branch of it: {}", unknown());
            self.source.warnings.add(|| self.scanner.error(start, message()));
        } else if factor.is_none() {
            self.postponed.get_or_insert_with(|| self.scanner.error(start, unknown()));
        }
        factor
    }

    fn meaning<T>(&mut self, start: usize, term: Result<T, TermError>) -> Result<Option<T>, Error> {
        match term {
            Ok(meaning) => Ok(Some(meaning)),
            Err(TermError::Limit(message)) => {
                Err(self.scanner.fault(ErrorKind::Limit, start, message))
            }
            Err(TermError::Mismatch(message)) => {
                self.postponed.get_or_insert_with(|| self.scanner.error(start, message));
                Ok(None)
            }
        }
    }
}
