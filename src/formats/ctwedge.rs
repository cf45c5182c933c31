//! CTWedge.
//!
//! ```text
//! model  := "Model" name "Parameters" ":" { word ":" domain [ ";" ] } [ "Constraints" ":" { "#" expression "#" } ]
//! domain := "Boolean"  |  "{" value { [ "," ] value } "}"  |  "[" integer ".." integer "]" [ "step" integer ]
//! ```

use covary_engine::MAX_LEVELS;

use super::draft::ModelDraft;
use super::expression::{Excerpt, Language, Lexeme, Lexer};
use super::source::{SourceText, offset_in};
use crate::Error;
use crate::pict::Model;

pub(super) fn is_likely(source: &SourceText) -> bool {
    let mut lexer = Lexer::new(source.text(), Language::CtWedge);
    let starts_with_model = lexer.eat("Model");
    // In PICT, the first name may be `Model`, `Model year` or `Parameters`.
    let is_pict = source.lines().next().is_some_and(|line| line.contains([':', ',']));
    let has_comment = source.text().trim_start().starts_with('/');
    (starts_with_model && (!is_pict || has_comment || skip_name(&mut lexer)))
        || (source.lines().any(is_constraint) && source.lines().any(has_domain))
}

/// To PICT, this is a comment.
fn is_constraint(line: &str) -> bool {
    line.len() > 1 && line.starts_with('#') && line.ends_with('#')
}

/// To PICT, this is a parameter with odd values. A sub-model has no colon before its braces.
fn has_domain(line: &str) -> bool {
    let domain = line.split_once(':').map_or("", |(_, rest)| rest.trim().trim_end_matches(';'));
    let is_list = domain.starts_with('{') && domain.ends_with('}');
    let is_range = domain.starts_with('[') && domain.contains("..");
    !line.starts_with('#') && (domain == "Boolean" || is_list || is_range)
}

/// Goes past the model's name and `Parameters:`, and tells whether that came.
fn skip_name(lexer: &mut Lexer) -> bool {
    loop {
        let is_keyword = lexer.eat("Parameters");
        if is_keyword && lexer.eat(":") {
            return true;
        }
        if !is_keyword
            && lexer.next_if(|token| !token.is_end() && !token.is(":") && !token.is("#")).is_none()
        {
            return false;
        }
    }
}

pub(super) fn read(source: &SourceText) -> Result<Model, Error> {
    let lexer = Lexer::new(source.text(), Language::CtWedge);
    let mut file = CtWedgeFile { source, lexer, draft: ModelDraft::default() };
    file.require("Model", "`Model` and its name")?;
    if !skip_name(&mut file.lexer) {
        return Err(file.expected("`Parameters:` after the model's name"));
    }
    while !file.lexer.peek().is_end() && !file.opens_constraints() {
        file.parameter()?;
    }
    while !file.lexer.peek().is_end() {
        file.constraint()?;
    }
    file.draft.finish(Some(source.place(source.text())), |_| None)
}

struct CtWedgeFile<'a> {
    source: &'a SourceText<'a>,
    lexer: Lexer<'a>,
    draft: ModelDraft,
}

impl CtWedgeFile<'_> {
    fn expected(&self, wanted: &str) -> Error {
        let found = self.lexer.peek();
        self.source.error(found.written, found.in_place_of(wanted))
    }

    fn require(&mut self, word: &str, wanted: &str) -> Result<(), Error> {
        if self.lexer.eat(word) { Ok(()) } else { Err(self.expected(wanted)) }
    }

    /// Goes past `Constraints:`, unless that is a parameter.
    fn opens_constraints(&mut self) -> bool {
        let mut ahead = self.lexer.clone();
        let opens = ahead.eat("Constraints")
            && ahead.eat(":")
            && !["Boolean", "{", "["].iter().any(|domain| ahead.peek().is(domain));
        if opens {
            self.lexer = ahead;
        }
        opens
    }

    fn parameter(&mut self) -> Result<(), Error> {
        let Some(name) = self.lexer.next_if(Lexeme::is_word) else {
            return Err(self.expected("a parameter, as in `size: { 1, 2 }`, or `Constraints:`"));
        };
        self.require(":", "`:` after the parameter's name")?;
        let values = if self.lexer.eat("Boolean") {
            vec![false.to_string(), true.to_string()]
        } else if self.lexer.eat("[") {
            self.range()?
        } else {
            self.require("{", "`Boolean`, `{ a, b }` or `[1 .. 9]`")?;
            self.values()?
        };
        self.lexer.eat(";");
        self.source
            .at(name.written, self.draft.parameters.add(name.written, values, [""; 0]))
            .map(drop)
    }

    /// What follows `{`.
    fn values(&mut self) -> Result<Vec<String>, Error> {
        let mut values = Vec::new();
        while !self.lexer.eat("}") {
            let value = match self.lexer.peek() {
                sign if sign.is("-") => self.integer()?.to_string(),
                _ => match self.lexer.next_if(|token| token.is_word() || token.is_text()) {
                    Some(value) => value.content().to_owned(),
                    None => return Err(self.expected("a value or `}`")),
                },
            };
            values.push(value);
            // `x86-64` would be the two values `x86` and `-64`.
            if self.lexer.touches_last() && !self.lexer.peek().is(",") && !self.lexer.peek().is("}")
            {
                let found = self.lexer.peek();
                let advice = "a value with such marks goes in double quotes";
                let message = format!("{}; {advice}", found.in_place_of("`,` or `}`"));
                return Err(self.source.error(found.written, message));
            }
            self.lexer.eat(",");
        }
        Ok(values)
    }

    /// What follows `[`. It stops just past the most values that a parameter may have.
    fn range(&mut self) -> Result<Vec<String>, Error> {
        let (start, low) = (self.lexer.peek().written, self.integer()?);
        self.require("..", "`..`")?;
        let high = self.integer()?;
        self.require("]", "`]`")?;
        let mut ahead = self.lexer.clone();
        // The next parameter may be named `step`.
        let step = if ahead.eat("step") && !ahead.peek().is(":") {
            self.lexer = ahead;
            self.integer()?
        } else {
            1
        };
        if low > high || step < 1 {
            let message =
                "a range must rise; put its lower end first, and give a step of 1 or more";
            return Err(self.source.error(start, message));
        }
        let values = std::iter::successors(Some(low), |value| value.checked_add(step));
        let values = values.take_while(|&value| value <= high).take(MAX_LEVELS + 1);
        Ok(values.map(|value| value.to_string()).collect())
    }

    fn integer(&mut self) -> Result<i64, Error> {
        let sign = if self.lexer.eat("-") { "-" } else { "" };
        let number = format!("{sign}{}", self.lexer.peek().written).parse();
        let number = number.map_err(|_| self.expected("an integer of 64 bits"))?;
        self.lexer.advance();
        Ok(number)
    }

    fn constraint(&mut self) -> Result<(), Error> {
        let (source, opening) = (self.source, self.lexer.peek().written);
        self.require("#", "a constraint between two `#`")?;
        while self.lexer.next_if(|token| !token.is_end() && !token.is("#")).is_some() {}
        let closing = self.lexer.advance();
        let [start, end] = [opening, closing.written].map(|mark| offset_in(source.text(), mark));
        let text = &source.text()[start + 1..end];
        let excerpt =
            Excerpt { text, language: Language::CtWedge, place: &|part| source.place(part) };
        self.draft.constrain(&excerpt, Some(source.line(opening)))?;
        match closing.is_end() {
            true => Err(source.error(opening, "this constraint has no end; close it with `#`")),
            false => Ok(()),
        }
    }
}
