//! Explicit rows, and how the values in them are traced back to levels.

use std::any::{Any, TypeId, type_name};
use std::fmt::{self, Debug};
use std::rc::Rc;

use covary_engine::{
    Cell, Error, ErrorKind, FactorId, Guard, LevelId, PartialRow, Solver, fixed_cells,
};
use itertools::Itertools;

use super::choice::{Erased, GivenValue};
use super::example_parts::{GivenValues, is_number, taken_apart, value_at};
use super::generator::find_level;
use super::layout::{IsEqual, Layout, LevelSearch};

/// An [`Example`]: a row, or a part of one, that always runs, first, and counts toward coverage.
///
/// | Entry | Meaning |
/// |---|---|
/// | `io = Io::Mmap` | A covered member has this value, which must be exactly one of its levels. |
/// | `data = vec![0xff]` | A sampled member, or one of classes, gets exactly this value. |
/// | `size in "large"` | A factor has the class or alternative with this label. |
/// | `(Io::Mmap, 8)`, alone | The whole space has this value. |
///
/// What an example leaves out is chosen to cover the most. covary cannot tell which class a given
/// value belongs to, so such a row runs once with that value and once with a drawn one. A text or a
/// collection is also a seed, whose [near misses](crate::guide::text) are run.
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
        $crate::example!(@ $example.__value(::core::stringify!($first $(. $rest)*), $crate::__example_value!($value)); $($($more)*)?)
    };
    (@ $example:expr; $first:tt $(. $rest:tt)* in $label:expr $(, $($more:tt)*)?) => {
        $crate::example!(@ $example.__label(::core::stringify!($first $(. $rest)*), $label); $($($more)*)?)
    };
    (@ $example:expr; $value:expr) => { $example.__value("", $crate::__example_value!($value)) };
    ($($entries:tt)+) => { $crate::example!(@ $crate::Example::__new(); $($entries)+) };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __example_value {
    ($value:expr) => {{
        #[allow(unused_imports)]
        use $crate::__private::{Comparable as _, Incomparable as _};
        let value = $crate::__private::ExampleValue::new(move || $value);
        (&value).with_equality()
    }};
}

/// Makes an example's value, and compares it if its type can be.
#[expect(missing_debug_implementations, reason = "only the macros name it")]
pub struct ExampleValue<T> {
    make: Rc<dyn Fn() -> T>,
    are_equal: Option<fn(&T, &T) -> bool>,
}

impl<T> ExampleValue<T> {
    /// One that is not compared.
    pub fn new(make: impl Fn() -> T + 'static) -> Self {
        Self { make: Rc::new(make), are_equal: None }
    }
}

/// Method lookup tries this before [`Incomparable`], which needs one more reference.
pub trait Comparable<T> {
    /// The same value, to be compared by `==`.
    fn with_equality(&self) -> ExampleValue<T>;
}

impl<T: PartialEq> Comparable<T> for ExampleValue<T> {
    fn with_equality(&self) -> Self {
        Self { make: Rc::clone(&self.make), are_equal: Some(T::eq) }
    }
}

/// The fallback of [`Comparable`].
pub trait Incomparable<T> {
    /// The same value.
    fn with_equality(&self) -> ExampleValue<T>;
}

impl<T> Incomparable<T> for &ExampleValue<T> {
    fn with_equality(&self) -> ExampleValue<T> {
        ExampleValue { make: Rc::clone(&self.make), are_equal: None }
    }
}

/// A row that always runs. Make one with [`example!`](crate::example!).
#[derive(Clone)]
pub struct Example(Vec<(String, ExampleEntry)>);

#[derive(Clone)]
enum ExampleEntry {
    Value { given: Rc<GivenValue>, is_equal: Option<Rc<IsEqual>>, type_name: &'static str },
    Label(String),
}

impl Example {
    #[doc(hidden)]
    pub fn __new() -> Self {
        Self(Vec::new())
    }

    #[doc(hidden)]
    pub fn __value<T: Debug + 'static>(self, name: &str, value: ExampleValue<T>) -> Self {
        let (ExampleValue { make, are_equal }, given) = (&value, (value.make)());
        let (text, make) = (format!("{given:?}"), Rc::clone(make));
        // A NaN equals nothing, nor does a pointer that is made anew, so only their text can match.
        let is_equal = are_equal.filter(|are_equal| are_equal(&given, &make())).map(|are_equal| {
            let is_equal = move |level: &dyn Any| {
                level.downcast_ref().is_none_or(|level| are_equal(&given, level))
            };
            Rc::new(is_equal) as Rc<IsEqual>
        });
        let given = GivenValue {
            text,
            type_id: TypeId::of::<T>(),
            make: Box::new(move || Erased::new(make())),
            is_mapped: false,
        };
        self.with(
            name,
            ExampleEntry::Value { given: Rc::new(given), is_equal, type_name: type_name::<T>() },
        )
    }

    #[doc(hidden)]
    pub fn __label(self, name: &str, label: &str) -> Self {
        self.with(name, ExampleEntry::Label(format!("{label:?}")))
    }

    fn with(mut self, name: &str, entry: ExampleEntry) -> Self {
        self.0.push((name.replace("r#", "").replace(' ', ""), entry));
        self
    }

    /// Gives the cells that it fixes, and adds its other values to those of `layout`.
    pub(crate) fn resolve(
        &self,
        layout: &mut Layout,
        solver: &mut Solver,
    ) -> Result<PartialRow, Error> {
        let (mut cells, mut given) = (vec![None; layout.model.factors.len()], Vec::new());
        let error = |what: String| Error::new(ErrorKind::Rows, format!("in {self:?}: {what}"));
        let two_levels = |factor: FactorId| {
            error(format!("`{}` is given two levels", layout.model.factors[factor].name))
        };
        for (name, entry) in &self.0 {
            for (factor, level) in entry.read(layout, name, &mut given).map_err(error)? {
                if cells[factor].replace(level).is_some_and(|other| other != level) {
                    return Err(two_levels(factor));
                }
            }
        }
        // A value's site must exist, and those of one sequence share a length.
        let guards =
            Vec::from_iter(given.iter().filter_map(|(site, _)| layout.sites[*site].guard.as_ref()));
        for &Guard { factor, levels } in &guards {
            let suits_all = |level: &LevelId| {
                cells[*factor].is_none_or(|fixed| fixed == *level)
                    && guards
                        .iter()
                        .all(|other| other.factor != *factor || other.levels.contains(*level))
            };
            let suiting = levels.levels().iter().copied().filter(suits_all).collect_vec();
            let is_feasible = |level: &&LevelId| {
                solver.is_feasible(&[fixed_cells(&cells), vec![(*factor, **level)]].concat())
            };
            let level = suiting.iter().find_or_first(is_feasible);
            cells[*factor] = Some(*level.ok_or_else(|| two_levels(*factor))?);
        }
        // A constraint on a class can only be kept if the value's class is known.
        for &(index, _) in &given {
            let site = &layout.sites[index];
            let (name, Some(factor)) = (&site.name, site.factors.clone().next()) else { continue };
            let is_ruled = layout.rules.iter().any(|rule| {
                rule.read.factors.contains(&factor)
                    && !(site.leads_its_levels && rule.read.sites.contains(&index))
            });
            if is_ruled && cells[factor].is_none() {
                return Err(error(format!(
                    "a constraint rules on the class of `{name}`, so say which class its value \
                     is in: add `{name} in \"label\"`"
                )));
            }
        }
        layout.given.push(given);
        layout.seeds.take();
        Ok(cells)
    }
}

impl ExampleEntry {
    /// The cells that it fixes. A value for a site goes into `values`.
    fn read(
        &self,
        layout: &Layout,
        name: &str,
        values: &mut GivenValues,
    ) -> Result<Vec<Cell>, String> {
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
        let (part, given, is_equal, type_name) = match (part, self) {
            (_, Self::Label(label)) => return level_of(label),
            (None, Self::Value { given, .. }) => return level_of(&given.text),
            (Some(part), Self::Value { given, is_equal, type_name }) => {
                (part, given, is_equal, type_name)
            }
        };
        let generator = part.place.generator.as_of_type(given.type_id);
        let is_taken_as_it_is = |&site: &usize| {
            given.type_id == layout.sites[site].generator.form_type
                || given.type_id != generator.type_id
                || is_number(&given.text)
        };
        match part.place.site.filter(is_taken_as_it_is) {
            Some(site) => {
                let value = value_at(&layout.sites[site], given).ok_or_else(|| {
                    format!("`{name}` is `{}`, but its value is `{type_name}`", generator.type_name)
                })?;
                values.push((site, value));
                Ok(Vec::new())
            }
            // Its value cannot be built without its parents, but its labels are known.
            None if layout
                .dependencies
                .iter()
                .any(|dependency| dependency.dependent == part.place.footprint) =>
            {
                level_of(&given.text)
            }
            None => match is_equal
                .as_deref()
                .and_then(|is_equal| taken_apart(layout, part, given, is_equal))
            {
                Some((cells, inside)) => {
                    values.extend(inside);
                    Ok(cells)
                }
                None => LevelSearch::new(layout, part, &given.text, is_equal.as_deref()).run(),
            },
        }
    }
}

impl Debug for Example {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entries = self.0.iter().map(|(name, entry)| match entry {
            ExampleEntry::Value { given, .. } if name.is_empty() => given.text.clone(),
            ExampleEntry::Value { given, .. } => format!("{name} = {}", given.text),
            ExampleEntry::Label(label) => format!("{name} in {label}"),
        });
        write!(f, "example({})", entries.format(", "))
    }
}
