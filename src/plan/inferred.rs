//! Decides how many of the levels that its strategies show a test covers.
//!
//! They were not asked for, so they must cost little: their rows take the place of random cases.
//! Which are covered does not depend on the strength, or a higher one could cover less.
//! Rows that are listed, stored or named stay those of the levels that the user wrote.

use covary_engine::Error;
use covary_engine::lists::Lists;

use super::options::{RowOptions, RunSettings};
use super::resolved::ResolvedPlan;
use crate::depth::Depth;
use crate::env::Env;
use crate::space::{Generator, Layout, Mode, lay_out};

/// The rows that hold their pairs may be one in so many of the cases.
const CASES_PER_ROW: usize = 3;
/// An exhaustive test asks for more, so its rows may be this many for each of the cases.
const EXHAUSTIVE_ROWS_PER_CASE: usize = 4;

pub(super) fn laid_out(
    space: &Generator,
    options: &RowOptions,
    settings: &RunSettings,
    most_inferred: usize,
) -> Result<Layout, Error> {
    let mode = if let Depth::Exhaustive = options.depth {
        Mode::Exhaustive { most_inferred }
    } else {
        Mode::Covering { most_inferred }
    };
    lay_out(space, settings.config.clone(), mode)
}

pub(super) fn resolve_with_inferred(
    space: &Generator,
    options: &RowOptions,
    settings: &RunSettings,
    env: &Env,
) -> Result<ResolvedPlan, Error> {
    let options = &RowOptions { is_for_a_test: true, ..options.clone() };
    let cases = settings.under(env).cases();
    let is_fixed = settings.rows_only
        || options.suite_file.is_some()
        || !options.tables.is_empty()
        || options.request.max_rows.is_some();
    let (multiplied, most_rows) = match options.depth {
        Depth::Strength(_) => (2, cases / CASES_PER_ROW),
        Depth::Exhaustive => (usize::MAX, cases.saturating_mul(EXHAUSTIVE_ROWS_PER_CASE)),
    };
    let mut most = match options.depth {
        _ if is_fixed => 0,
        Depth::Strength(None) => most_rows,
        Depth::Strength(Some(_)) | Depth::Exhaustive => usize::MAX,
    };
    loop {
        let layout = laid_out(space, options, settings, most)?;
        let factors = &layout.model.factors;
        let levels = |factor: usize| factors[factor].levels.len();
        let widest = (0..factors.len()).map(levels).into_largest(multiplied.min(factors.len()));
        // With no other levels, a depth that the user wrote can only mean these.
        let are_asked_for = most == usize::MAX && layout.inferred.len() == factors.len();
        let fit = are_asked_for || widest.into_iter().fold(1, usize::saturating_mul) <= most_rows;
        match layout.inferred.iter().map(|&factor| levels(factor)).max() {
            Some(count) if !fit => most = most_rows.min(count - 1),
            _ => return ResolvedPlan::new(layout, options, settings, env, None),
        }
    }
}
