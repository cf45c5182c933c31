//! Levels that are known by a label, and not by what they print.

use std::fmt::{self, Debug};
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use super::boxed::BoxedSpace;
use super::choice::Erased;
use super::generator::{Form, LevelOrigin, Levels};

/// One factor whose levels need neither `Debug` nor `Clone`: trait objects, closures, secrets or
/// large inputs. Reports show only the label, or else the entry's source text.
///
/// A level's expression is evaluated anew for each case. Its values are [`Labelled`], except under
/// `#[cover(labelled![..])]`, where the argument or field has the plain type.
///
/// ```
/// use covary::prelude::*;
///
/// let steps = labelled!["double" => |n: u32| n * 2, "square" => |n| n * n];
/// pairwise((steps, 2..5)).run(|(step, n)| assert!(step(n) > n, "{}", step.label()));
/// ```
#[macro_export]
macro_rules! labelled {
    ($($entries:tt)+) => {
        $crate::__entries!(__labelled; $($entries)+)
    };
}

// One `match` makes every level, so that each is coerced to their common type.
#[doc(hidden)]
#[macro_export]
macro_rules! __labelled {
    ($([$($attribute:tt)*] $label:expr => $level:expr;)*) => {
        $crate::__private::labelled(
            $crate::__private::std::vec![$($($attribute)* ($label)),*],
            $crate::__private::std::boxed::Box::new(move |wanted| match wanted {
                $($($attribute)* label if label == $label => $level,)*
                _ => ::core::unreachable!("a label is the same each time"),
            }),
        )
    };
}

/// What [`labelled!`](crate::labelled!) expands to.
pub fn labelled<T: 'static>(
    labels: Vec<&str>,
    make: Box<dyn Fn(&str) -> T>,
) -> BoxedSpace<Labelled<T>> {
    let texts = Vec::from_iter(labels.iter().map(|&label| label.to_owned()));
    let labels: Vec<Arc<str>> = labels.into_iter().map(Arc::from).collect();
    let nth = Box::new(move |at: u128| {
        let label = Arc::clone(&labels[at as usize]);
        Erased::new(Labelled { value: make(&label), label })
    });
    let levels = Levels::new(texts.len(), nth, LevelOrigin::Written);
    BoxedSpace::of(Form::Levels(Levels { labels: texts.into(), ..levels }))
}

/// A value that prints as its label, and dereferences to the value.
///
/// [`labelled!`](crate::labelled!) gives these. So can you, for levels that are found at run time:
///
/// ```
/// use covary::Labelled;
/// use covary::prelude::*;
///
/// let files = vec![("empty.bin", vec![]), ("zeros.bin", vec![0_u8; 70_000])];
/// let places = files.iter().enumerate().map(|(at, (name, _))| Labelled::new(name, at));
/// exhaustive(values(places)).run(|at| assert!(files[*at].1.iter().all(|byte| *byte == 0)));
/// ```
#[derive(Clone)]
pub struct Labelled<T> {
    label: Arc<str>,
    value: T,
}

impl<T> Labelled<T> {
    /// `value`, to be known as `label`.
    pub fn new(label: impl fmt::Display, value: T) -> Self {
        Self { label: label.to_string().into(), value }
    }

    /// What reports call the value.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// The value itself.
    pub fn into_inner(self) -> T {
        self.value
    }
}

impl<T> Deref for Labelled<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> DerefMut for Labelled<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.value
    }
}

impl<T> Debug for Labelled<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.label)
    }
}
