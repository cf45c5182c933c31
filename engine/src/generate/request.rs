//! What a caller may ask of the engine.

use std::time::Duration;

use super::bound::LowerBound;
use crate::model::{PartialRow, Row};
use crate::watch::Watch;

/// How hard to look for a small suite. Every effort covers the same tuples.
///
/// ```
/// # use covary::prelude::*;
/// let rows = |effort| pairwise([0..5, 0..4, 0..4, 0..3, 0..3, 0..3, 0..3, 0..3, 0..3]).effort(effort).rows().len();
/// assert_eq!(rows(Effort::Default), 20);
/// assert!(rows(Effort::Fast) > 20);
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Effort {
    /// One greedy pass, or a construction where that gives fewer rows.
    Fast,
    /// Also a short search, bounded by counted work.
    #[default]
    Default,
    /// Also a long search, and a proof of the lower bound. With a `search_time` it makes one search
    /// on each core, as far as memory allows. Without one it makes four, of counted work.
    Best,
}

/// How [`generate`](crate::generate()) is to search.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Request {
    /// Fixes every random choice.
    pub seed: u64,
    /// How hard to look for a small suite.
    pub effort: Effort,
    /// Bounds the search by the clock instead of counted work. `Effort::Fast` has no search.
    pub time: Option<Duration>,
    /// Rows to begin with. Cells past the end of one are open.
    pub keep: Vec<PartialRow>,
    /// Gives up coverage to stay within this many rows.
    pub max_rows: Option<usize>,
    /// Replaces the limits on memory and time.
    pub max_tuples: Option<u64>,
    /// Whether the lower bound will be shown, and so is worth some work. It changes no row.
    pub wants_bound: bool,
    /// Who follows the search.
    pub watch: Watch,
}

/// A suite, and how small one could be.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Generated {
    /// The kept rows, completed, and then the others in order of what they add.
    pub rows: Vec<Row>,
    /// No complete suite has fewer rows.
    pub lower_bound: LowerBound,
}

impl Default for Request {
    fn default() -> Self {
        Self {
            seed: 0,
            effort: Effort::Default,
            time: None,
            keep: Vec::new(),
            max_rows: None,
            max_tuples: None,
            wants_bound: false,
            watch: Watch::default(),
        }
    }
}
