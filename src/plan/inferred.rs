//! Decides how many of the levels that its strategies show a test covers.
//!
//! They were not asked for, so they must cost nothing: their rows take the place of random cases.
//! Rows that are listed, stored or named stay those of the levels that the user wrote.

use covary_engine::Error;
use covary_engine::lists::Lists;

use super::options::{RowOptions, RunSettings};
use super::resolved::ResolvedPlan;
use crate::depth::Depth;
use crate::env::Env;
use crate::space::{Generator, Layout, Mode, lay_out};

/// The rows may be one in so many of the cases.
const CASES_PER_ROW: usize = 3;

pub(super) fn laid_out(
    space: &Generator,
    options: &RowOptions,
    settings: &RunSettings,
    most_inferred: usize,
) -> Result<Layout, Error> {
    let mode = if let Depth::Exhaustive = options.depth {
        Mode::Exhaustive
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
    let rows = settings.under(env).cases() / CASES_PER_ROW;
    let is_fixed = settings.rows_only
        || options.suite_file.is_some()
        || !options.tables.is_empty()
        || options.request.max_rows.is_some();
    let (strength, mut most) = match env.depth.unwrap_or(options.depth) {
        Depth::Strength(strength) if !is_fixed => (strength.unwrap_or(2), rows),
        _ => (0, 0),
    };
    loop {
        let layout = laid_out(space, options, settings, most)?;
        let levels = |factor: usize| layout.model.factors[factor].levels.len();
        let widest = (0..layout.model.factors.len()).map(levels).into_largest(strength);
        match layout.inferred.iter().map(|&factor| levels(factor)).max() {
            Some(count) if widest.into_iter().fold(1, usize::saturating_mul) > rows => {
                most = count - 1
            }
            _ => return ResolvedPlan::new(layout, options, settings, env, None),
        }
    }
}
