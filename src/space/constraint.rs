//! Constraints as users write them: closures over the named members of a space.

use std::any::{TypeId, type_name};
use std::fmt::{self, Debug};
use std::marker::PhantomData;
use std::rc::Rc;

use covary_engine::LevelSpec;

use super::boxed::BoxedSpace;
use super::choice::{Erased, Members};
use super::generator::{Form, Generator, LevelOrigin, Levels, Requirement, RuleParameter};
use super::layout::Class;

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
    ($(move)? |$($name:ident $(@ $member:literal)?: $type:ty),+ $(,)?| $($body:tt)+) => {
        $crate::Constraint::__new(
            ::core::stringify!($($body)+),
            $crate::__tokens!($($body)+),
            $crate::__private::std::vec![$($crate::__private::RuleParameter::of::<$type>(
                ::core::stringify!($name),
                ::core::marker::PhantomData,
            )$(.naming($member))?),+],
            move |mut members| {
                $(#[allow(non_snake_case)] let $name: $type = members.next_as(::core::marker::PhantomData);)+
                $($body)+
            },
        )
    };
    ($($other:tt)*) => {
        ::core::compile_error!(
            "expected a closure with a type for each parameter, as in `|low: u8, high: u8| low <= high`"
        )
    };
}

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
pub struct Constraint(Requirement);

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
}

/// One factor whose levels are only names, as those of a type parameter are.
pub fn names(name: &str, labels: &[&str]) -> BoxedSpace<Class> {
    let levels = labels.iter().map(|&label| LevelSpec::new(label)).collect();
    let class = Class { name: name.into(), levels, index: 0 };
    let nth = Box::new(move |index| Erased::new(Class { index: index as usize, ..class.clone() }));
    let origin = LevelOrigin::Collected { is_hashed: false, is_literal: true };
    BoxedSpace::of(Form::Levels(Levels::new(labels.len(), nth, origin)))
}

impl Constraint {
    #[doc(hidden)]
    pub fn __new(
        text: &'static str,
        tokens: &'static str,
        parameters: Vec<RuleParameter>,
        holds: impl Fn(Members) -> bool + 'static,
    ) -> Self {
        Self(Requirement { text, tokens, parameters, holds: Rc::new(holds) })
    }

    pub(super) fn apply_to(self, generator: &Generator) -> Generator {
        generator.changed(&mut |definition| definition.requirements.push(self.0.clone()))
    }
}

impl Debug for Constraint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Constraint").field(&self.0.text).finish()
    }
}
