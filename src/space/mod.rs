//! Typed spaces: descriptions of factors that build a value from a row.
//!
//! From the bottom up: a `case` is one run's input, and `sites` draw its values. A `layout` is a
//! finished space, which the `builder` makes. A `domain` is a type whose values covary draws itself,
//! as `data`; `ordinary` has those. The rest is what users write.

mod anatomy;
mod builder;
mod case;
mod combinators;
mod compose;
mod constraint;
mod cover;
mod data;
mod data_shrink;
mod dependent;
mod derived;
mod describe;
mod domain;
mod drawn;
#[cfg(feature = "macros")]
pub(crate) mod either;
mod entries;
mod example;
mod fresh_cases;
mod generic;
mod labelled;
mod layout;
#[cfg(feature = "macros")]
pub mod lending;
mod level_search;
mod levels;
mod marks;
mod ordinary;
mod pool;
mod refusals;
mod relation;
mod shrink;
mod sites;
mod strategy;
mod tabulate;
mod tree_walk;
mod whole;

pub(crate) use builder::LayoutBuilder;
pub use builder::{BoxedSpace, record};
pub(crate) use case::{Case, Draw, GivenValue, ShrinkPath, ShrinkStep};
pub use combinators::Space;
pub use compose::{alternatives, sequences, subsets};
pub(crate) use constraint::names;
pub use constraint::{Class, Constraint, RuleParameter};
pub use cover::{Cover, each};
pub(crate) use data::owed_case;
pub use dependent::{Intent, dependent};
pub use derived::{
    ValuesOf, Variant, WithoutLevels, derived_enum, is_uninhabited, newtype, uninhabited_if,
};
pub(crate) use describe::{describe, describe_in_full};
pub(crate) use drawn::shrinking_levels;
pub use drawn::{ClassStrategy, OtherClassStrategy, classes, sample};
pub(crate) use example::ExampleRow;
pub use example::{Comparable, Example, ExampleValue, Incomparable};
pub(crate) use fresh_cases::FreshCases;
pub use generic::{Erased, converted, erased, instance_label, type_names};
pub use labelled::{Labelled, labelled};
pub use layout::Build;
pub(crate) use layout::{Layout, LevelOrigin};
pub use levels::{boundaries, values};
pub(crate) use levels::{has_fixed_order, is_hashed};
pub use marks::row_is_negative;
pub use ordinary::{Bounded, bounded, with_size};
pub(crate) use relation::DataRelation;
pub(crate) use shrink::Shrinker;
pub use strategy::RowStrategy;
#[cfg(feature = "quickcheck")]
pub(crate) use strategy::RowTree;
