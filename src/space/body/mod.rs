//! What a test draws while it runs: values, and the steps of a model.

mod drawer;
mod operations;
mod steps;

pub(crate) use drawer::Drawer;
pub(crate) use operations::Steps;
