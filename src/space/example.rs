//! Explicit rows, and how the values in them are traced back to levels.

use std::any::{Any, TypeId, type_name};
use std::fmt::{self, Debug};
use std::rc::Rc;

use itertools::Itertools;

use super::layout::Part;
use super::levels::find_level;
use super::tabulate::{count_combinations, first_row};
use super::{Case, Given, Layout};
use crate::error::{Error, ErrorKind};
use crate::model::{Cell, FactorId, LevelId, PartialRow};
use crate::random::Random;

/// An [`Example`]: a row, or a part of one, that always runs, first, and counts toward coverage.
///
/// | Entry | Meaning |
/// |---|---|
/// | `io = Io::Mmap` | A covered member has this value, which must be one of its levels. |
/// | `data = vec![0xff]` | A sampled member, or one of classes, gets exactly this value. |
/// | `size in "large"` | A factor has the class or alternative with this label. |
/// | `(Io::Mmap, 8)`, alone | The whole space has this value. |
///
/// What an example leaves out is chosen to cover the most. covary cannot tell which class a given
/// value belongs to, so such a row runs once with that value and once with a drawn one.
///
/// ```
/// use covary::prelude::*;
///
/// let space = (values([1, 2, 8]).named("threads"), each::<bool>().named("pinned"));
/// let plan = pairwise(space).example(example!(threads = 8, pinned = true));
/// assert_eq!(plan.rows().next(), Some((8, true)));
/// ```
#[macro_export]
macro_rules! example {
    (@ $example:expr;) => { $example };
    (@ $example:expr; $first:tt $(. $rest:tt)* = $value:expr $(, $($more:tt)*)?) => {
        $crate::example!(@ $example.__value(::core::stringify!($first $(. $rest)*), move || $value); $($($more)*)?)
    };
    (@ $example:expr; $first:tt $(. $rest:tt)* in $label:expr $(, $($more:tt)*)?) => {
        $crate::example!(@ $example.__label(::core::stringify!($first $(. $rest)*), $label); $($($more)*)?)
    };
    (@ $example:expr; $value:expr) => { $example.__value("", move || $value) };
    ($($entries:tt)+) => { $crate::example!(@ $crate::Example::__new(); $($entries)+) };
}

/// A row that always runs. Make one with [`example!`](crate::example!).
#[derive(Clone)]
pub struct Example(Vec<(String, Entry)>);

#[derive(Clone)]
enum Entry {
    Value { given: Rc<Given>, type_id: TypeId, type_name: &'static str },
    Label(String),
}

/// An example in the terms of a layout.
pub(crate) struct ExampleRow {
    pub(crate) cells: PartialRow,
    /// The values that it gives to sites.
    pub(crate) given: Vec<(usize, Rc<Given>)>,
}

impl Example {
    #[doc(hidden)]
    pub fn __new() -> Self {
        Self(Vec::new())
    }

    #[doc(hidden)]
    pub fn __value<T: Debug + 'static>(self, name: &str, make: impl Fn() -> T + 'static) -> Self {
        let text = format!("{:?}", make());
        let given = Given { text, make: Box::new(move || Box::new(make()) as Box<dyn Any>) };
        let (type_id, type_name) = (TypeId::of::<T>(), type_name::<T>());
        self.with(name, Entry::Value { given: Rc::new(given), type_id, type_name })
    }

    #[doc(hidden)]
    pub fn __label(self, name: &str, label: &str) -> Self {
        self.with(name, Entry::Label(format!("{label:?}")))
    }

    fn with(mut self, name: &str, entry: Entry) -> Self {
        self.0.push((name.replace("r#", "").replace(' ', ""), entry));
        self
    }

    pub(crate) fn resolve(&self, layout: &Layout) -> Result<ExampleRow, Error> {
        let mut row = ExampleRow { cells: vec![None; layout.model.factors.len()], given: vec![] };
        let error = |what: String| Error::new(ErrorKind::Rows, format!("in {self:?}: {what}"));
        for (name, entry) in &self.0 {
            for (factor, level) in row.read(layout, name, entry).map_err(error)? {
                if row.cells[factor].replace(level).is_some_and(|other| other != level) {
                    let name = &layout.model.factors[factor].name;
                    return Err(error(format!("`{name}` is given two levels")));
                }
            }
        }
        // A constraint on a class can only be kept if the value's class is known.
        for &(site, _) in &row.given {
            let name = &layout.sites[site].name;
            let Some(factor) = layout.sites[site].factor else { continue };
            let is_ruled = layout.constraints.iter().any(|bound| bound.factors.contains(&factor));
            if is_ruled && row.cells[factor].is_none() {
                return Err(error(format!(
                    "a constraint rules on the class of `{name}`, so say which class its value \
                     is in: add `{name} in \"label\"`"
                )));
            }
        }
        Ok(row)
    }
}

impl ExampleRow {
    /// The cells that one entry fixes.
    fn read(&mut self, layout: &Layout, name: &str, entry: &Entry) -> Result<Vec<Cell>, String> {
        let part = match name {
            "" => layout.parts.last(),
            _ => layout.parts.iter().find(|part| part.name == name),
        };
        let level_of = |text: &str| {
            let factor = layout.model.factors.iter().position(|factor| factor.name == name);
            let factor = factor.ok_or_else(|| match part {
                Some(_) => format!("`{name}` has no labelled levels; give it a value with `=`"),
                None => layout.unknown_name(name, ErrorKind::Rows).to_string(),
            })?;
            let level = find_level(&layout.model.factors[factor].levels, text);
            Ok(vec![(factor, level.map_err(|what| format!("`{name}` {what}"))?)])
        };
        let (part, given, type_id, type_name) = match (part, entry) {
            (_, Entry::Label(label)) => return level_of(label),
            (None, Entry::Value { given, .. }) => return level_of(&given.text),
            (Some(part), Entry::Value { given, type_id, type_name }) => {
                (part, given, type_id, type_name)
            }
        };
        let own_site = part.extent.sites.clone().find(|&site| layout.sites[site].name == name);
        match own_site.map(|site| (site, layout.sites[site].type_id)) {
            Some((site, drawn)) if drawn == *type_id => {
                self.given.push((site, Rc::clone(given)));
                Ok(part
                    .guard
                    .iter()
                    .map(|guard| (guard.factor, guard.levels.levels()[0]))
                    .collect())
            }
            Some((_, drawn)) if drawn == part.type_id => {
                Err(format!("`{name}` is `{}`, but its value is `{type_name}`", part.type_name))
            }
            _ => Search::new(layout, part, &given.text).run(),
        }
    }
}

/// Finds the levels at which a part prints as `target`. Spaces can map their values in any way,
/// so there is no inverse to call.
struct Search<'a> {
    layout: &'a Layout,
    part: &'a Part,
    target: &'a str,
    case: Case,
}

impl<'a> Search<'a> {
    /// Past this many combinations only the guided search is tried.
    const MAX_TRIED: u128 = 100_000;

    fn new(layout: &'a Layout, part: &'a Part, target: &'a str) -> Self {
        let row = first_row(&layout.model, part.guard.as_ref());
        Self { layout, part, target, case: layout.case(row, &mut Random::new(0)) }
    }

    fn run(mut self) -> Result<Vec<Cell>, String> {
        let factors = self.part.extent.factors.clone().collect_vec();
        let is_small = count_combinations(&self.layout.model, &factors) <= Self::MAX_TRIED;
        if (is_small && self.try_all(&factors)) || self.follow_text(&factors) {
            return Ok(factors.into_iter().map(|factor| (factor, self.case.row[factor])).collect());
        }
        let hint = if self.part.extent.sites.is_empty() && is_small {
            "add it to the levels, or pick one of them"
        } else {
            "name its members one by one"
        };
        let name = if self.part.name.is_empty() { "the space" } else { &self.part.name };
        Err(format!("no valid row gives {name} = {}; {hint}", self.target))
    }

    fn levels(&self, id: FactorId) -> std::ops::Range<LevelId> {
        let factor = &self.layout.model.factors[id];
        let count = factor.levels.len() as LevelId;
        let exists = factor.guard.as_ref().is_none_or(|guard| guard.holds(&self.case.row));
        if exists { 0..count } else { count..count + 1 }
    }

    /// The part's text, unless it is drawn or its own constraints refuse it.
    fn text(&self) -> Option<String> {
        let (layout, extent, row) = (self.layout, &self.part.extent, &self.case.row);
        let is_drawn = extent.sites.clone().any(|site| layout.sites[site].is_active(row));
        let is_valid = (layout.constraints.iter().zip(&layout.model.constraints))
            .filter(|(bound, _)| bound.factors.iter().all(|factor| extent.factors.contains(factor)))
            .all(|(_, constraint)| constraint.formula.holds(row));
        (is_valid && !is_drawn).then(|| self.part.text.get(&self.case))
    }

    fn try_all(&mut self, factors: &[FactorId]) -> bool {
        let Some((&factor, rest)) = factors.split_first() else {
            return self.text().as_deref() == Some(self.target);
        };
        self.levels(factor).any(|level| {
            self.case.row[factor] = level;
            self.try_all(rest)
        })
    }

    /// Fields print in the order of their factors, so each factor in turn takes the level that
    /// makes the longest start of the text right.
    fn follow_text(&mut self, factors: &[FactorId]) -> bool {
        for (index, &factor) in factors.iter().enumerate() {
            let set = |search: &mut Self, level| {
                search.case.row[factor] = level;
                for &later in &factors[index + 1..] {
                    search.case.row[later] = search.levels(later).start;
                }
                let text = search.text().unwrap_or_default();
                text.bytes().zip(search.target.bytes()).take_while(|(a, b)| a == b).count()
            };
            let best = self.levels(factor).rev().max_by_key(|&level| set(self, level));
            set(self, best.expect("a factor has levels"));
        }
        self.text().as_deref() == Some(self.target)
    }
}

impl Debug for Example {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entries = self.0.iter().map(|(name, entry)| match entry {
            Entry::Value { given, .. } if name.is_empty() => given.text.clone(),
            Entry::Value { given, .. } => format!("{name} = {}", given.text),
            Entry::Label(label) => format!("{name} in {label}"),
        });
        write!(f, "example({})", entries.format(", "))
    }
}
