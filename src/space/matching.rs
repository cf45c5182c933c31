//! The texts that match a regular expression.

use std::rc::Rc;

use covary_engine::{Error, ErrorKind};

use super::boxed::BoxedSpace;
use super::choice::{Choice, Erased};
use super::combinators::Space;
use super::compose::alternatives;
use super::generator::{Form, Mistake, Pattern, Scalars};
use crate::text::brief;

/// The texts that match the whole of `pattern`, in the syntax of the crate regex. Each alternative,
/// each end of a class and each bound of a repeat is [covered in pairs](crate::guide::text).
///
/// ```
/// use covary::prelude::*;
///
/// pairwise(matching(r"[+-]?[0-9]{1,4}")).run(|number| assert!(number.parse::<i16>().is_ok()));
/// ```
pub fn matching(pattern: &str) -> Matching {
    Matching { pattern: pattern.to_owned() }
}

/// A [`Space`] of texts, from [`matching`].
#[derive(Debug, Clone)]
#[must_use = "a space does nothing until a plan runs it"]
pub struct Matching {
    pattern: String,
}

impl Matching {
    /// Has two alternatives: `valid`, and a [negative](Space::negative) `near miss`, whose texts
    /// never match.
    ///
    /// ```
    /// use covary::prelude::*;
    ///
    /// let space = (matching("[0-9]{4}").near_misses(), row_is_negative());
    /// pairwise(space).run(|(pin, is_invalid)| {
    ///     assert_eq!(pin.len() == 4 && pin.bytes().all(|byte| byte.is_ascii_digit()), !is_invalid);
    /// });
    /// ```
    pub fn near_misses(self) -> BoxedSpace<String> {
        self.space(|pattern| {
            let misses = pattern.near_misses();
            if misses.labels().is_empty() {
                return Err("matches each text that was tried, so it has no near misses".to_owned());
            }
            let both = vec![("valid", texts(pattern.matches())), ("near miss", texts(misses))];
            Ok(alternatives(both).negative(["near miss"]))
        })
    }

    fn space(
        &self,
        make: fn(Rc<Pattern>) -> Result<BoxedSpace<String>, String>,
    ) -> BoxedSpace<String> {
        Pattern::new(&self.pattern).and_then(make).unwrap_or_else(|what| {
            let message = format!("the pattern `{}` {what}", brief(&self.pattern));
            BoxedSpace::of(Form::Mistake(Mistake::Whole(Error::new(ErrorKind::Model, message))))
        })
    }
}

impl Space for Matching {
    type Value = String;

    fn into_space(self) -> BoxedSpace<String> {
        self.space(|pattern| Ok(texts(pattern.matches())))
    }
}

fn texts(scalars: Scalars) -> BoxedSpace<String> {
    BoxedSpace::of(Form::Scalar(scalars, |choice| {
        let Choice::Text(text) = choice else { unreachable!("a record fits its generator") };
        Erased::new(String::from(&**text))
    }))
}
