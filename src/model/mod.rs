//! Factors, levels and constraints, and what must be covered. No user values live here.

mod cell;
mod definition;
mod depth;
mod family;
mod formula;
mod goal;
#[cfg(test)]
mod sample;

pub(crate) use cell::{
    Cell, FactorId, LevelId, MAX_LEVELS, PartialRow, Row, all_fixed, fixed_cells,
};
pub(crate) use definition::{Factor, Group, Guard, LevelSpec, Model, NamedFormula};
pub(crate) use depth::Depth;
pub(crate) use family::Family;
pub(crate) use formula::{Formula, LevelSet};
pub(crate) use goal::Goal;
