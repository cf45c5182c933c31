//! Files that released versions wrote, which every later one must open whole.
//!
//! Each folder holds them as the version of its name left them. Never edit or regenerate one.

mod format_3;
mod saved;
mod tables;
mod values;

const RELEASED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/0.1.0");
const WRITTEN_BY_0_2_0: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/0.2.0");
const WRITTEN_BY_0_3_0: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/0.3.0");
