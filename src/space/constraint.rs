//! Constraints as users write them: closures over the named members of a space.

use std::any::{Any, TypeId, type_name};
use std::fmt::{self, Debug};
use std::marker::PhantomData;
use std::rc::Rc;

use itertools::Itertools;

use super::builder::{BoxedSpace, record};
use super::layout::{Build, Footprint, Layout, LevelOrigin, Part, Rule, find_level, joined};
use crate::error::{Error, ErrorKind};
use crate::model::{Guard, LevelSpec};
use crate::text::suggestion;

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
            ::std::vec![$($crate::__private::RuleParameter::of::<$type>(
                ::core::stringify!($name),
                ::core::marker::PhantomData,
            )),+],
            move |next| {
                $(let $name: $type = $crate::__private::RuleParameter::take(next(), ::core::marker::PhantomData);)+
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
    parameters: Vec<RuleParameter>,
    holds: Rc<Predicate>,
}

/// A constraint's parameter.
#[derive(Debug, Clone)]
pub struct RuleParameter {
    name: &'static str,
    type_id: TypeId,
    type_name: &'static str,
}

impl RuleParameter {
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
    levels: Rc<[LevelSpec]>,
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
    record(move |builder| {
        let factor = builder.factor(
            labels.clone(),
            LevelOrigin::Collected { is_hashed: false, is_literal: true },
        )?;
        let levels = builder.model.factors[factor].levels.as_slice().into();
        let class = Class { name: builder.name().into(), levels, index: 0 };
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

impl Constraint {
    #[doc(hidden)]
    pub fn __new(
        name: &'static str,
        parameters: Vec<RuleParameter>,
        holds: impl Fn(&mut dyn FnMut() -> Box<dyn Any>) -> bool + 'static,
    ) -> Self {
        Self { name, parameters, holds: Rc::new(holds) }
    }

    pub(super) fn apply_to<T: 'static>(self, space: BoxedSpace<T>) -> BoxedSpace<T> {
        space.wrap(move |builder, inner| {
            let build = inner.place(builder)?;
            let (path, guard, constraint) =
                (builder.path.clone(), builder.guard.clone(), self.clone());
            builder.rules.push(Box::new(move |layout| constraint.bind(layout, &path, guard)));
            Ok(build)
        })
    }

    fn bind(self, layout: &Layout, path: &str, guard: Option<Guard>) -> Result<Rule, Error> {
        let name = format!("`{}`", self.name.split_whitespace().join(" "));
        let (mut factors, mut sites, mut arguments) = (Vec::new(), Vec::new(), Vec::new());
        for parameter in &self.parameters {
            let (argument, footprint) = find_member(layout, path, guard.as_ref(), parameter.name)
                .and_then(|part| argument(layout, part, parameter))
                .map_err(|what| {
                    Error::new(ErrorKind::Constraint, format!("the constraint {name} {what}"))
                })?;
            factors.extend(footprint.factors);
            sites.extend(footprint.sites);
            arguments.push(argument);
        }
        let holds = Build::new(move |case| {
            let mut arguments = arguments.iter();
            (self.holds)(&mut || arguments.next().expect("one for each parameter").get(case))
        });
        let factors = factors.into_iter().sorted_unstable().dedup().collect();
        Ok(Rule { name, guard, factors, sites, holds })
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
    parameter: &RuleParameter,
) -> Result<(Build<Box<dyn Any>>, Footprint), String> {
    let name = parameter.name;
    if part.footprint.factors.is_empty() {
        return Err(format!(
            "names `{name}`, which has no levels. Constraints rule on levels; for a condition on \
             a sampled value, use `prop_assume!` in the body"
        ));
    }
    let factor = part.footprint.factors.start;
    let has_classes = layout.sites.of_factor(factor).is_some();
    if parameter.type_id == TypeId::of::<Class>()
        && has_classes
        && part.footprint.factors.len() == 1
    {
        let levels = layout.model.factors[factor].levels.as_slice().into();
        let class = Class { name: name.into(), levels, index: 0 };
        let build = Build::new(move |case| {
            Box::new(Class { index: case.row[factor].into(), ..class.clone() }) as Box<dyn Any>
        });
        Ok((build, Footprint { sites: 0..0, ..part.footprint.clone() }))
    } else if parameter.type_id == part.type_id {
        Ok((part.value.clone(), part.footprint.clone()))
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
    space.wrap(move |builder, inner| {
        let (build, footprint) = builder.measure(|builder| inner.place(builder))?;
        let (keep, value) = (Rc::clone(&keep), build.clone());
        let rule = Rule {
            name: format!("`{name}`"),
            guard: builder.guard.clone(),
            factors: footprint.factors.collect(),
            sites: footprint.sites.collect(),
            holds: Build::new(move |case| keep(&value.get(case))),
        };
        builder.rules.push(Box::new(|_| Ok(rule)));
        Ok(build)
    })
}

impl Debug for Constraint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Constraint").field(&self.name).finish()
    }
}
