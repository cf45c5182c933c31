//! Properties written as for quickcheck.
//!
//! quickcheck's own loop passes when every case is discarded and keeps a failure's data private,
//! so covary uses only its `Arbitrary` and `Testable`.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::collections::HashMap;
use std::fmt::{self, Debug};
use std::ops::Deref;
use std::rc::Rc;

use proptest::strategy::ValueTree;
use quickcheck::{Arbitrary, Gen, QuickCheck, Testable};

use super::exits::returned_error;
use crate::fault::Fault;
use crate::panic::or_panic;
use crate::plan::Plan;
use crate::run::{Failure, Summary};
use crate::space::{Cover, RowStrategy, RowTree, Space, each, generator};
use crate::tester::Outcome;

pub(super) fn outcome(result: impl Testable) -> Outcome {
    // A `Testable` may itself be a property, which then gets the same arguments each time.
    let mut once = QuickCheck::new().rng(generator(0)).tests(1).max_tests(1);
    match once.quicktest(result) {
        Ok(0) => Outcome::Reject("discarded".to_owned()),
        Ok(_) => Outcome::Pass,
        Err(result) if result.is_error() => {
            // Only `Debug` shows the message.
            let text = format!("{result:?}");
            let message = text.split_once("err: Some(").map_or(&*text, |(_, message)| message);
            let message = message.strip_suffix(") }").unwrap_or(message);
            // That text has the error in quotes, which would hide its words.
            Outcome::Fail(returned_error(
                message.trim_matches('"'),
                &format!("returned an error: {message}"),
            ))
        }
        Err(_) => Outcome::Fail(Fault::plain("the property does not hold")),
    }
}

impl<T: Debug + 'static> Plan<T> {
    /// [`run`](Self::run) for a quickcheck property, which returns any `Testable`.
    ///
    /// A discard is a rejection, and never excuses a tuple. `QUICKCHECK_TESTS` sets the default
    /// for [`cases`](Self::cases), which is otherwise 100, or that of a given
    /// [`config`](Self::config).
    ///
    /// ```
    /// use covary::prelude::*;
    ///
    /// pairwise((each::<bool>(), arbitrary::<Vec<u8>>())).quickcheck(|(stable, mut data)| {
    ///     if stable { data.sort() } else { data.sort_unstable() }
    ///     data.is_sorted()
    /// });
    /// ```
    ///
    /// # Panics
    ///
    /// With the report, where [`try_quickcheck`](Self::try_quickcheck) gives a [`Failure`].
    #[track_caller]
    pub fn quickcheck<R: Testable>(&self, mut property: impl FnMut(T) -> R) {
        self.for_quickcheck().run_outcomes(&mut |value| outcome(property(value.take())));
    }

    /// [`quickcheck`](Self::quickcheck), with the result as data.
    ///
    /// # Errors
    ///
    /// If a case fails, if discards leave a tuple uncovered, or if the plan has a mistake.
    #[track_caller]
    pub fn try_quickcheck<R: Testable>(
        &self,
        mut property: impl FnMut(T) -> R,
    ) -> Result<Summary, Failure> {
        self.for_quickcheck().try_run_outcomes(&mut |value| outcome(property(value.take())))
    }
}

/// A random valid value of a [`Cover`] type, for plain `quickcheck!`. **It promises no coverage.**
///
/// It keeps the type's constraints, also while shrinking. To use any other space, implement
/// `Cover` with it on a type of your own.
///
/// ```
/// use covary::AnyRow;
///
/// fn holds(row: AnyRow<(Option<bool>, Option<bool>)>) -> bool {
///     let (a, b) = *row;
///     a.xor(b) == b.xor(a)
/// }
/// quickcheck::quickcheck(holds as fn(_) -> bool);
/// ```
pub struct AnyRow<T> {
    value: T,
    tree: RowTree<T>,
}

impl<T: Cover> AnyRow<T> {
    fn new(tree: RowTree<T>) -> Self {
        Self { value: tree.current(), tree }
    }

    /// The value.
    pub fn into_inner(self) -> T {
        self.value
    }
}

/// Laying a space out asks its constraints about every combination, so it is done once.
fn strategy_of<T: Cover>() -> RowStrategy<T> {
    thread_local!(static KNOWN: RefCell<HashMap<TypeId, Rc<dyn Any>>> = RefCell::default());
    let known = KNOWN.with_borrow(|known| known.get(&TypeId::of::<T>()).cloned());
    let strategy = known.unwrap_or_else(|| Rc::new(each::<T>().into_strategy()));
    KNOWN.with_borrow_mut(|known| known.insert(TypeId::of::<T>(), Rc::clone(&strategy)));
    strategy.downcast_ref().cloned().expect("a strategy is filed under its value's type")
}

impl<T: Cover> Arbitrary for AnyRow<T> {
    /// # Panics
    ///
    /// If the type's space has a mistake.
    fn arbitrary(generator: &mut Gen) -> Self {
        // `u64::arbitrary` favours a few special values, so the seed is put together from digits.
        let digits: [u64; 16] = std::array::from_fn(|digit| digit as u64);
        let seed = (0..16).fold(0, |seed, _| seed << 4 | generator.choose(&digits).unwrap_or(&0));
        Self::new(or_panic(strategy_of::<T>().tree_from(seed)))
    }

    fn shrink(&self) -> Box<dyn Iterator<Item = Self>> {
        let mut tree = self.tree.restarted();
        Box::new(std::iter::from_fn(move || {
            tree.propose(false).then(|| Self::new(tree.restarted()))
        }))
    }
}

impl<T: Cover> Clone for AnyRow<T> {
    fn clone(&self) -> Self {
        Self::new(self.tree.restarted())
    }
}

impl<T> Deref for AnyRow<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T: Debug> Debug for AnyRow<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}
