//! What a test draws while it runs: values, and the steps of a model.

mod drawer;
mod steps;

pub(crate) use drawer::Drawer;
pub(crate) use steps::Steps;
