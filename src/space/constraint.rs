//! Constraints as users write them: closures over the named members of a space.

use std::any::{Any, TypeId, type_name};
use std::fmt::{self, Debug};
use std::marker::PhantomData;
use std::rc::Rc;

use itertools::Itertools;

use super::layout::{Extent, Part, joined};
use super::levels::find_level;
use super::{BoxedSpace, Build, Case, Layout};
use crate::error::{Error, ErrorKind};
use crate::model::{FactorId, Guard, Level, LevelId};
use crate::text::{listed, suggestion};

/// A [`Constraint`] from a closure whose parameters name members of a space, with their types.
///
/// The closure is asked about every combination of those members before anything runs, so it
/// should name only those that it needs. A factor of [`classes!`](crate::classes!) is best taken
/// as a [`Class`].
///
/// ```
/// use covary::prelude::*;
///
/// let space = (each::<bool>().named("tls"), values([80, 443]).named("port"))
///     .require(constraint!(|tls: bool, port: i32| tls == (port == 443)));
/// assert!(exhaustive(space).rows().eq([(false, 80), (true, 443)]));
/// ```
#[macro_export]
macro_rules! constraint {
    ($(move)? |$($name:ident: $type:ty),+ $(,)?| $body:expr) => {
        $crate::Constraint::__new(
            ::core::stringify!($body),
            ::std::vec![$($crate::__private::Parameter::of::<$type>(
                ::core::stringify!($name),
                ::core::marker::PhantomData,
            )),+],
            move |next| {
                $(let $name: $type = $crate::__private::Parameter::take(next(), ::core::marker::PhantomData);)+
                $body
            },
        )
    };
}

type Predicate = dyn Fn(&mut dyn FnMut() -> Box<dyn Any>) -> bool;

/// A rule that valid rows keep. Make one with [`constraint!`](crate::constraint!).
#[derive(Clone)]
pub struct Constraint {
    name: &'static str,
    parameters: Vec<Parameter>,
    holds: Rc<Predicate>,
}

/// A constraint's parameter.
#[derive(Debug, Clone)]
pub struct Parameter {
    name: &'static str,
    type_id: TypeId,
    type_name: &'static str,
}

impl Parameter {
    /// The marker carries a type that a macro cannot spell.
    pub fn of<T: 'static>(name: &'static str, _: PhantomData<T>) -> Self {
        let name = name.strip_prefix("r#").unwrap_or(name);
        Self { name, type_id: TypeId::of::<T>(), type_name: type_name::<T>() }
    }

    /// Unboxes an argument.
    pub fn take<T: 'static>(argument: Box<dyn Any>, _: PhantomData<T>) -> T {
        *argument.downcast().expect("a parameter's type is checked when it is bound")
    }
}

/// How a constraint sees a factor of [`classes!`](crate::classes!): as the class, not as a value
/// drawn from it, since sampling cannot decide a rule that cuts through a class.
///
/// Compare it with a label: `size == "large"`. A label that the factor does not have panics, so a
/// misspelt one cannot silently change what is covered.
#[derive(Clone)]
pub struct Class {
    name: Rc<str>,
    levels: Rc<[Level]>,
    index: usize,
}

impl Class {
    /// The class's position in its list, from 0.
    pub fn index(&self) -> usize {
        self.index
    }

    /// The label that the class was given, or else its source text.
    pub fn label(&self) -> &str {
        &self.levels[self.index].label
    }
}

/// One factor whose levels are only names.
pub(crate) fn labelled(labels: Vec<String>) -> BoxedSpace<Class> {
    super::record(move |layout| {
        let factor = layout.factor(labels.clone())?;
        let levels = layout.model.factors[factor].levels.as_slice().into();
        let class = Class { name: layout.name().into(), levels, index: 0 };
        Ok(Build::new(move |case| Class { index: case.row[factor].into(), ..class.clone() }))
    })
}

impl PartialEq<&str> for Class {
    #[track_caller]
    fn eq(&self, label: &&str) -> bool {
        match find_level(&self.levels, &format!("{label:?}")) {
            Ok(level) => usize::from(level) == self.index,
            Err(what) => panic!("`{}` {what}", self.name),
        }
    }
}

impl Debug for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.label())
    }
}

/// A constraint whose names are looked up once the whole space is placed.
pub(super) enum Pending {
    Named { constraint: Constraint, path: String, guard: Option<Guard> },
    Bound(Bound),
}

/// A constraint that knows its factors.
pub(super) struct Bound {
    pub(super) name: String,
    /// It applies only to the rows where this holds.
    pub(super) guard: Option<Guard>,
    /// In rising order.
    pub(super) factors: Vec<FactorId>,
    /// The sites whose drawn values it is shown.
    pub(super) sites: Vec<usize>,
    pub(super) holds: Build<bool>,
}

impl Constraint {
    #[doc(hidden)]
    pub fn __new(
        name: &'static str,
        parameters: Vec<Parameter>,
        holds: impl Fn(&mut dyn FnMut() -> Box<dyn Any>) -> bool + 'static,
    ) -> Self {
        Self { name, parameters, holds: Rc::new(holds) }
    }

    pub(super) fn apply_to<T: 'static>(self, space: BoxedSpace<T>) -> BoxedSpace<T> {
        space.wrap(move |layout, inner| {
            let build = inner.place(layout)?;
            let (path, guard) = (layout.path.clone(), layout.guard.clone());
            layout.pending.push(Pending::Named { constraint: self.clone(), path, guard });
            Ok(build)
        })
    }

    fn bind(self, layout: &Layout, path: &str, guard: Option<Guard>) -> Result<Bound, Error> {
        let name = format!("`{}`", self.name.split_whitespace().join(" "));
        let (mut factors, mut sites, mut arguments) = (Vec::new(), Vec::new(), Vec::new());
        for parameter in &self.parameters {
            let (argument, extent) = find_member(layout, path, guard.as_ref(), parameter.name)
                .and_then(|part| argument(layout, part, parameter))
                .map_err(|what| {
                    Error::new(ErrorKind::Constraint, format!("the constraint {name} {what}"))
                })?;
            factors.extend(extent.factors);
            sites.extend(extent.sites);
            arguments.push(argument);
        }
        let holds = Build::new(move |case| {
            let mut arguments = arguments.iter();
            (self.holds)(&mut || arguments.next().expect("one for each parameter").get(case))
        });
        let factors = factors.into_iter().sorted_unstable().dedup().collect();
        Ok(Bound { name, guard, factors, sites, holds })
    }
}

/// The member called `name` of the space at `path`, or that space itself.
fn find_member<'a>(
    layout: &'a Layout,
    path: &str,
    guard: Option<&Guard>,
    name: &str,
) -> Result<&'a Part, String> {
    // A payload is no member: it is not always there.
    let chooser = |guard: Option<&Guard>| guard.map(|guard| guard.factor);
    let visible = layout.parts.iter().filter(|part| chooser(part.guard.as_ref()) == chooser(guard));
    let last_name = |part: &'a Part| part.name.rsplit('.').next().unwrap_or_default();
    let members = visible
        .filter(|part| part.name == path || part.name == joined(path, last_name(part)))
        .filter(|part| !part.name.is_empty())
        .collect_vec();
    members.iter().copied().find(|part| last_name(part) == name).ok_or_else(|| {
        let hint = suggestion(name, members.iter().map(|part| last_name(part)));
        format!("names `{name}`, which is no member of its space; {hint}")
    })
}

fn argument(
    layout: &Layout,
    part: &Part,
    parameter: &Parameter,
) -> Result<(Build<Box<dyn Any>>, Extent), String> {
    let name = parameter.name;
    if part.extent.factors.is_empty() {
        return Err(format!(
            "names `{name}`, which has no levels. Constraints rule on levels; for a condition on \
             a sampled value, use `prop_assume!` in the body"
        ));
    }
    let factor = part.extent.factors.start;
    let has_classes = layout.sites.iter().any(|site| site.factor == Some(factor));
    if parameter.type_id == TypeId::of::<Class>() && has_classes && part.extent.factors.len() == 1 {
        let levels = layout.model.factors[factor].levels.as_slice().into();
        let class = Class { name: name.into(), levels, index: 0 };
        let build = Build::new(move |case| {
            Box::new(Class { index: case.row[factor].into(), ..class.clone() }) as Box<dyn Any>
        });
        Ok((build, Extent { sites: 0..0, ..part.extent.clone() }))
    } else if parameter.type_id == part.type_id {
        Ok((part.value.clone(), part.extent.clone()))
    } else {
        Err(format!("takes `{name}` as `{}`, but it is `{}`", parameter.type_name, part.type_name))
    }
}

pub(super) fn filter<T: 'static>(
    space: BoxedSpace<T>,
    name: String,
    keep: impl Fn(&T) -> bool + 'static,
) -> BoxedSpace<T> {
    let keep = Rc::new(keep);
    space.wrap(move |layout, inner| {
        let (build, extent) = layout.measure(|layout| inner.place(layout))?;
        let (keep, value) = (Rc::clone(&keep), build.clone());
        layout.pending.push(Pending::Bound(Bound {
            name: format!("`{name}`"),
            guard: layout.guard.clone(),
            factors: extent.factors.collect(),
            sites: extent.sites.collect(),
            holds: Build::new(move |case| keep(&value.get(case))),
        }));
        Ok(build)
    })
}

impl Pending {
    pub(super) fn bind(self, layout: &Layout) -> Result<Bound, Error> {
        match self {
            Self::Named { constraint, path, guard } => constraint.bind(layout, &path, guard),
            Self::Bound(bound) => Ok(bound),
        }
    }
}

impl Bound {
    pub(super) fn drawn_sites(
        &self,
        layout: &Layout,
        row: &[LevelId],
    ) -> impl Iterator<Item = usize> {
        self.sites.iter().copied().filter(|&site| layout.sites[site].is_active(row))
    }

    pub(super) fn sees_draws(&self, layout: &Layout, row: &[LevelId]) -> bool {
        self.drawn_sites(layout, row).next().is_some()
    }

    /// The constraint refuses `case`, and allows other values of the same classes.
    pub(super) fn disagreement(&self, layout: &Layout, case: &Case) -> Error {
        let drawn = self.drawn_sites(layout, &case.row).map(|index| {
            let site = &layout.sites[index];
            let text = layout.drawn_text(case, index).unwrap_or_default();
            match site.factor {
                Some(factor) => {
                    let class = &layout.model.factors[factor].levels[usize::from(case.row[factor])];
                    format!("{} = {text} (in the class `{}`)", site.name, class.label)
                }
                None => format!("{} = {text} (sampled)", site.name),
            }
        });
        let message = format!(
            "the constraint {} cuts through a class: it refuses {}, and allows other values drawn \
             there. Constraints rule on levels: split the class where the answer changes, or use \
             `prop_assume!` in the body",
            self.name,
            listed(drawn)
        );
        Error::new(ErrorKind::Constraint, message)
    }
}

impl Debug for Constraint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Constraint").field(&self.name).finish()
    }
}
