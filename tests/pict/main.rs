//! Model files and labelled suites, through the public API.

mod errors;
