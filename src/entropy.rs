//! Numbers that no seed fixes.

use std::hash::{BuildHasher, RandomState};

/// Another number at each call, and in each process.
pub(crate) fn entropy() -> u64 {
    RandomState::new().hash_one(())
}
