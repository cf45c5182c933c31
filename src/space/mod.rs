//! Spaces, and the one kind of value that they all give: a row, and a record of choices below it.
//!
//! The folders know no value's type, and each uses only those before it:
//!
//! | Folder | Has |
//! |---|---|
//! | `choice` | The record, and the source of its choices |
//! | `steering` | How a proptest strategy is led to its special values |
//! | `generator` | What a space is: it builds the value of a record |
//! | `draw` | How a generator completes a draft of a record |
//! | `spelling` | A record as text |
//! | `layout` | A generator as a model, with a row for each record |
//! | `parsing` | A text as a draft |
//! | `case` | A row with its record, and all that the runner does with one |
//! | `shrink`, `case_text` | Simpler cases, and cases in files and lines |
//! | `body` | What a test draws while it runs |
//! | `tape` | Cases as bytes, for a fuzzer |
//!
//! The files beside them are what users write. Each makes a generator, and keeps its type.

mod body;
mod bounded;
mod boxed;
mod case;
mod case_text;
mod choice;
mod combinators;
mod compose;
mod constraint;
mod cover;
mod derived;
mod draw;
mod drawn;
pub(crate) mod either;
mod entries;
mod example;
mod example_parts;
mod generator;
mod labelled;
mod layout;
pub mod lending;
mod levels;
#[cfg(feature = "regex")]
mod matching;
pub mod of_type;
mod parsing;
#[cfg(feature = "quickcheck")]
mod quickcheck;
mod shrink;
mod spelling;
mod steering;
mod strategy;
#[cfg(any(covary_explore, test))]
#[cfg_attr(not(covary_explore), expect(dead_code, reason = "only its tests are built"))]
mod tape;
mod types;

pub(crate) use body::{Drawer, Steps};
pub use bounded::{Bounded, bounded};
pub use boxed::BoxedSpace;
pub(crate) use case::{
    Aim, Case, DRAWN, FreshCases, Note, Owed, Relation, Seeding, Unseen, argument_texts, describe,
    describe_in_full,
};
pub(crate) use case_text::{ReadCase, TIMEOUT, is_format_1};
pub(crate) use choice::Refusal;
pub use choice::{Erased, Members};
pub use combinators::{Space, row_is_negative};
pub use compose::{alternatives, sequences, subsets};
pub use constraint::{Constraint, names};
pub use cover::{Cover, each};
pub use derived::{
    Variant, arguments, converted, dependent, derived_enum, erased, instance_label, newtype,
    record, with_size,
};
#[cfg(feature = "order")]
pub(crate) use drawn::shrinking_levels;
pub use drawn::{ClassStrategy, OtherClassStrategy, classes, sample};
pub use example::{Comparable, Example, ExampleValue, Incomparable};
pub(crate) use generator::LevelOrigin;
pub use generator::{Generator, Intent, RuleParameter};
pub use labelled::{Labelled, labelled};
pub use layout::Class;
pub(crate) use layout::{Layout, Mode, lay_out};
pub(crate) use lending::with_what_is_lent;
pub use levels::{boundaries, values};
#[cfg(feature = "order")]
pub(crate) use levels::{has_fixed_order, is_hashed};
#[cfg(feature = "regex")]
pub use matching::{Matching, matching};
pub(crate) use parsing::Misfit;
#[cfg(feature = "quickcheck")]
pub use quickcheck::arbitrary;
#[cfg(feature = "quickcheck")]
pub(crate) use quickcheck::generator;
pub(crate) use shrink::Shrinker;
pub use strategy::RowStrategy;
#[cfg(feature = "quickcheck")]
pub(crate) use strategy::RowTree;
#[cfg(covary_explore)]
pub(crate) use tape::{Decoder, Tape, TapeWriter};
#[cfg(feature = "pict")]
pub(crate) use {generator::WholeModel, levels::of_model};
