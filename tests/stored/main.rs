//! Files that released versions wrote, which every later one must open whole.
//!
//! `tests/stored/0.1.0` holds them as that version left them. Never edit or regenerate one.

mod former_names;
mod saved;
mod tables;

const RELEASED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/0.1.0");
