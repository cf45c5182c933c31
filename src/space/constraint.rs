//! Constraints as users write them: closures over the named members of a space.

use std::any::{Any, TypeId, type_name};
use std::fmt::{self, Debug};
use std::marker::PhantomData;
use std::rc::Rc;

use covary_engine::{Error, ErrorKind, Guard, LevelSpec};
use itertools::Itertools;

use super::anatomy::{Extent, Footprint};
use super::builder::{BoxedSpace, record};
use super::layout::{Build, Layout, LevelOrigin, Part, Rule, find_level, joined, with_parents};
use crate::text::{listed, suggestion};

/// A [`Constraint`] from a closure whose parameters name members of a space, with their types.
///
/// Before anything runs, the closure is asked about every combination of what it reads: a whole
/// member, or only `net.tls` if that is all it says of a derived struct or a tuple. A factor of
/// [`classes!`](crate::classes!) or [`labelled!`](crate::labelled!) is best taken as a [`Class`].
///
/// ```
/// use covary::prelude::*;
///
/// let space = (each::<bool>().named("tls"), values([80, 443]).named("port"))
///     .require(constraint!(|tls: bool, port: i32| tls == (port == 443)));
/// assert!(exhaustive(space).rows().eq([(false, 80), (true, 443)]));
/// ```
///
/// A parameter may also name a member further inside, if only one has that name, with `_` for each
/// mark that an identifier cannot hold. `parameter @ "name"` spells a name out.
///
/// ```
/// use covary::prelude::*;
///
/// let features = subsets(["native-tls", "rustls", "http/2"])
///     .require(constraint!(|native_tls: bool, rustls: bool| !(native_tls && rustls)))
///     .require(constraint!(|h2 @ "http/2": bool, rustls: bool| !h2 || rustls));
/// assert_eq!(exhaustive(features).rows().count(), 4);
/// ```
#[macro_export]
macro_rules! constraint {
    ($(move)? |$($name:ident $(@ $member:literal)?: $type:ty),+ $(,)?| $body:expr) => {
        $crate::Constraint::__new(
            ::core::stringify!($body),
            ::std::vec![$($crate::__private::RuleParameter::of::<$type>(
                ::core::stringify!($name),
                ::core::marker::PhantomData,
            )$(.naming($member))?),+],
            move |next| {
                $(#[allow(non_snake_case)] let $name: $type = $crate::__private::RuleParameter::take(next(), ::core::marker::PhantomData);)+
                $body
            },
        )
    };
    ($($other:tt)*) => {
        ::core::compile_error!(
            "expected a closure with a type for each parameter, as in `|low: u8, high: u8| low <= high`"
        )
    };
}

type Predicate = dyn Fn(&mut dyn FnMut() -> Box<dyn Any>) -> bool;

/// A rule that valid rows keep. Make one with [`constraint!`](crate::constraint!).
///
/// ```
/// # use covary::prelude::*;
/// fn ordered() -> covary::Constraint {
///     constraint!(|low: i32, high: i32| low <= high)
/// }
///
/// let ranges = ((0..3).named("low"), (0..3).named("high")).require(ordered());
/// assert_eq!(exhaustive(ranges).rows().len(), 6);
/// ```
#[derive(Clone)]
pub struct Constraint {
    name: &'static str,
    parameters: Vec<RuleParameter>,
    holds: Rc<Predicate>,
}

/// A parameter of a constraint's closure, or of one that makes a dependent space.
#[derive(Debug, Clone)]
pub struct RuleParameter {
    /// What the closure calls it.
    pub(super) name: &'static str,
    member: &'static str,
    type_id: TypeId,
    type_name: &'static str,
}

impl RuleParameter {
    /// The marker carries a type that a macro cannot spell.
    pub fn of<T: 'static>(name: &'static str, _: PhantomData<T>) -> Self {
        let name = name.strip_prefix("r#").unwrap_or(name);
        Self { name, member: name, type_id: TypeId::of::<T>(), type_name: type_name::<T>() }
    }

    /// For a member that has another name than the parameter.
    pub fn naming(self, member: &'static str) -> Self {
        Self { member, ..self }
    }

    /// Unboxes an argument.
    pub fn take<T: 'static>(argument: Box<dyn Any>, _: PhantomData<T>) -> T {
        *argument.downcast().expect("a parameter's type is checked when it is bound")
    }
}

/// How a constraint sees a factor of [`classes!`](crate::classes!): as the class, not as a value
/// drawn from it, since sampling cannot decide a rule that cuts through a class. Any other factor
/// can be seen in this way too, such as one of [`labelled!`](crate::labelled!) levels or of types.
///
/// Compare it with a label: `size == "large"`. A label that the factor does not have panics, so a
/// misspelt one cannot silently change what is covered.
///
/// ```
/// # use covary::prelude::*;
/// let size = classes!["small" => 0..24, "large" => 24..4096].named("size");
/// exhaustive((each::<bool>().named("inline"), size))
///     .require(constraint!(|inline: bool, size: Class| !inline || size == "small"))
///     .run(|(inline, size)| assert!(!inline || size < 24));
/// ```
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
pub(crate) fn names(labels: Vec<String>) -> BoxedSpace<Class> {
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
        let (mut read, mut built, mut arguments) =
            (Extent::default(), Extent::default(), Vec::new());
        for parameter in &self.parameters {
            let argument = find_member(layout, path, guard.as_ref(), parameter.member)
                .and_then(|part| argument(layout, part, parameter, self.name))
                .map_err(|what| {
                    Error::new(ErrorKind::Constraint, format!("the constraint {name} {what}"))
                })?;
            read.merge(&argument.read);
            built.merge(&argument.built);
            arguments.push(argument.value);
        }
        let holds = Build::new(move |case| {
            let mut arguments = arguments.iter();
            (self.holds)(&mut || arguments.next().expect("one for each parameter").get(case))
        });
        Ok(Rule { name, guard, read, built, holds, tie: None })
    }
}

/// The member called `name` of the space at `path`, or that space itself. Failing those, the one
/// part inside it whose name ends so.
fn find_member<'a>(
    layout: &'a Layout,
    path: &str,
    guard: Option<&Guard>,
    name: &str,
) -> Result<&'a Part, String> {
    // A payload is no member: it is not always there.
    let chooser = |guard: Option<&Guard>| guard.map(|guard| guard.factor);
    let visible = layout.parts.iter().filter(|part| chooser(part.guard.as_ref()) == chooser(guard));
    let start = joined(path, "");
    let inside = visible
        .filter(|part| {
            !part.name.is_empty() && (part.name == path || part.name.starts_with(&start))
        })
        .collect_vec();
    let last_name = |part: &'a Part| part.name.rsplit('.').next().unwrap_or_default();
    let is_member =
        |part: &&'a Part| part.name == path || part.name == joined(path, last_name(part));
    let members = inside.iter().copied().filter(is_member).collect_vec();
    if let Some(member) = members.iter().find(|part| last_name(part) == name) {
        return Ok(member);
    }
    let ends_so = |part: &Part, spell: fn(&str) -> String| {
        let starts = part.name.match_indices('.').map(|(dot, _)| dot + 1).chain([0]);
        starts.map(|start| &part.name[start..]).any(|ending| spell(ending) == name)
    };
    let as_identifier = |name: &str| name.replace(|mark: char| !mark.is_alphanumeric(), "_");
    for spell in [str::to_owned, as_identifier] {
        match inside.iter().copied().filter(|part| ends_so(part, spell)).collect_vec()[..] {
            [] => {}
            [only] => return Ok(only),
            ref several => {
                return Err(format!(
                    "names `{name}`, which may be {}; say which, as in `{name} @ {:?}`",
                    listed(several.iter().map(|part| format!("`{}`", part.name))),
                    several[0].name
                ));
            }
        }
    }
    let known = members.iter().chain(&inside).map(|part| last_name(part)).unique().collect_vec();
    Err(format!("names `{name}`, which is no member of its space; {}", suggestion(name, known)))
}

struct RuleArgument {
    value: Build<Box<dyn Any>>,
    read: Extent,
    built: Extent,
}

fn argument(
    layout: &Layout,
    part: &Part,
    parameter: &RuleParameter,
    source: &str,
) -> Result<RuleArgument, String> {
    let (name, factors) = (parameter.member, &part.footprint.factors);
    if factors.is_empty() {
        return Err(format!(
            "names `{name}`, which has no levels. Constraints rule on levels; for a condition on \
             a sampled value, use `prop_assume!` in the body"
        ));
    }
    if parameter.type_id == TypeId::of::<Class>() && factors.len() == 1 {
        let (factor, read) = (factors.start, Footprint { factors: factors.clone(), sites: 0..0 });
        let levels = layout.model.factors[factor].levels.as_slice().into();
        let class = Class { name: name.into(), levels, index: 0 };
        let value = Build::new(move |case| {
            Box::new(Class { index: case.row[factor].into(), ..class.clone() }) as Box<dyn Any>
        });
        Ok(RuleArgument { value, read: Extent::from(&read), built: Extent::from(&read) })
    } else if parameter.type_id == part.type_id {
        let built = with_parents(&layout.dependencies, Extent::from(&part.footprint));
        let read = match layout.shows_negativity {
            true => built.clone(),
            false => {
                with_parents(&layout.dependencies, part.anatomy.read_by(source, parameter.name))
            }
        };
        Ok(RuleArgument { value: part.value.clone(), read, built })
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
        let read = with_parents(&builder.dependencies, Extent::from(&footprint));
        let rule = Rule {
            name: format!("`{name}`"),
            guard: builder.guard.clone(),
            built: read.clone(),
            read,
            tie: None,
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
