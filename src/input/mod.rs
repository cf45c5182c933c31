//! What the readers of users' files share.

mod file;
#[cfg(feature = "pict")]
mod limits;
#[cfg(feature = "suite")]
mod names;
#[cfg(feature = "suite")]
mod remarks;

pub(crate) use file::{open, read_text};
#[cfg(feature = "pict")]
pub(crate) use limits::{MAX_FILE_BYTES, MAX_FILE_MIB, MAX_NAMES, MAX_PARAMETERS, past};
#[cfg(feature = "suite")]
pub(crate) use names::{fold, quoted};
#[cfg(feature = "suite")]
pub(crate) use remarks::{Places, Warnings};
