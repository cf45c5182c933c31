//! Where a property's arguments come from: their types alone, or a helper strategy for each.

use std::fmt::Debug;
use std::marker::PhantomData;

use covary::{Cover, Space, each, sample};
use proptest::prelude::{Arbitrary, Strategy, any};
use proptest::sample::Index;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

/// The same arguments, in the terms of each tool.
pub(crate) trait Arguments: 'static {
    type Value: Clone + Debug + 'static;

    fn strategy(&self) -> impl Strategy<Value = Self::Value>;
    fn space(&self) -> impl Space<Value = Self::Value>;
}

/// A type that both tools can draw.
pub(crate) trait Input: Arbitrary + Cover + Clone + Debug + 'static {}

impl<T: Arbitrary + Cover + Clone + Debug + 'static> Input for T {}

/// Arguments of which the tools know only the type.
pub(crate) struct Typed<T>(pub(crate) PhantomData<T>);

impl<T: Input> Arguments for Typed<T> {
    type Value = T;

    fn strategy(&self) -> impl Strategy<Value = T> {
        any::<T>()
    }

    fn space(&self) -> impl Space<Value = T> {
        each::<T>()
    }
}

/// A tuple of functions, one for each argument. Nothing is boxed, so both tools get each strategy
/// as it was written.
macro_rules! helpers {
    ($($at:tt $Helper:ident $S:ident),+) => {
        impl<$($Helper, $S),+> Arguments for ($($Helper,)+)
        where
            $($Helper: Fn() -> $S + 'static, $S: Strategy<Value: Clone> + 'static,)+
        {
            type Value = ($($S::Value,)+);

            fn strategy(&self) -> impl Strategy<Value = Self::Value> {
                ($(self.$at(),)+)
            }

            fn space(&self) -> impl Space<Value = Self::Value> {
                ($(sample(self.$at()),)+)
            }
        }
    };
}

helpers!(0 F A);
helpers!(0 F A, 1 G B);
helpers!(0 F A, 1 G B, 2 H C);

/// For witnesses: an index that picks `at` of `len` items. `Index` has no constructor, so this
/// draws until one does.
pub(crate) fn index_at(at: usize, len: usize) -> Index {
    let mut runner = TestRunner::deterministic();
    let draw = || any::<Index>().new_tree(&mut runner).expect("it has no filter").current();
    std::iter::repeat_with(draw).find(|index| index.index(len) == at).expect("the draws never end")
}
