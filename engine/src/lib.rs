//! Covering arrays under constraints, on indices alone. This is the engine of
//! [covary](https://docs.rs/covary), which is the crate to write tests with.
//!
//! A [`Model`] has factors, their levels, and constraints. A [`Goal`] says which tuples of levels
//! are required. [`generate()`] makes rows that hold them, and [`measure`] checks any rows by logic
//! of its own.
//!
//! ```
//! use covary_engine::{Factor, Goal, LevelSpec, Model, Request, generate, measure};
//!
//! let switch = |name| Factor::new(name, vec![LevelSpec::new("off"), LevelSpec::new("on")]);
//! let model = Model { factors: ["tls", "ipv6", "proxy"].map(switch).into(), ..Model::default() };
//! let pairs = Goal::new(&model, Some(2))?;
//!
//! let rows = generate(&model, &pairs, &Request::default())?.rows;
//! assert_eq!(rows.len(), 4);
//!
//! let measured = measure(&model, &pairs, &rows, 0)?;
//! assert_eq!((measured.covered, measured.feasible), (12, 12));
//! # Ok::<(), covary_engine::Error>(())
//! ```
//!
//! | To | See |
//! |---|---|
//! | list every valid row | [`Exhaustive`], [`count_rows`] |
//! | complete a partial row, or learn why none holds it | [`Solver`], [`why_infeasible`] |
//!
//! One model, seed and version give the same rows on every platform, unless the [`Request`] has a
//! time. An index that its model does not have is a caller's mistake, and may panic.

mod bits;
mod budget;
mod cores;
mod coverage;
mod error;
mod generate;
#[doc(hidden)]
pub mod lists;
mod model;
mod random;
mod search_limit;
mod solve;
mod watch;
#[doc(hidden)]
pub mod wording;

pub use cores::limit_threads;
pub use coverage::{MeasureRequest, Measured, measure, measure_partial};
pub use error::{Error, ErrorKind};
pub use generate::{Effort, Exhaustive, Generated, LowerBound, Request, count_rows, generate};
pub use model::{
    Cell, Factor, FactorId, Family, Formula, Goal, Group, Guard, LevelId, LevelSet, LevelSpec,
    MAX_LEVELS, Model, NamedFormula, PartialRow, Row,
};
pub use solve::{RowCount, Solver, why_infeasible};
pub use watch::{Progress, Watch};

// Hidden names serve covary alone, which pins this crate's version.
#[doc(hidden)]
pub use {
    budget::{Budget, deadline_in},
    error::FilePlace,
    generate::{check_long_list, check_measurable},
    model::fixed_cells,
    random::Random,
    solve::Partial,
};
