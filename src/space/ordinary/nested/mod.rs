//! A space inside a list or a tree. It has a layout of its own, and each element or node is a case
//! of that layout, so whatever a space can do works at any depth.

mod draw;
mod shapes;
mod shrink;
mod space;
mod words;

pub(super) use shapes::MOST_SHAPES;
pub(super) use space::Nested;
