//! Factors, levels and constraints, and what must be covered. No user values live here.

mod cell;
mod definition;
mod family;
mod formula;
mod goal;
#[cfg(test)]
mod sample;

pub(crate) use cell::all_fixed;
pub use cell::{Cell, FactorId, LevelId, MAX_LEVELS, PartialRow, Row, fixed_cells};
pub use definition::{Factor, Group, Guard, LevelSpec, Model, NamedFormula};
pub use family::Family;
pub use formula::{Formula, LevelSet};
pub use goal::Goal;
