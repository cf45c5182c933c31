//! The generators.

mod construct;
