//! Why a command could not do its work.

pub(crate) type CommandError = Box<dyn std::error::Error>;
