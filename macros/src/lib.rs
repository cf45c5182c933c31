//! The derive and attribute macros of covary. Use them through that crate.
