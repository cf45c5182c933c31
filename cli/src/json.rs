//! JSON that is printed as it is made, since a suite may have millions of rows.

use std::io::{self, Write};

use serde::{Serialize, Serializer};

/// An array of the items that its closure gives.
pub(crate) struct JsonArray<F>(pub(crate) F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for JsonArray<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

pub(crate) fn write_pretty(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, value)?;
    writeln!(out)
}
