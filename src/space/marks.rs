//! The marks that levels can carry: weights, and being negative.

use std::rc::Rc;

use covary_engine::Error;

use super::builder::{BoxedSpace, LayoutBuilder, record};
use super::layout::{Build, find_level};
use crate::text::counted;

/// Whether the row holds a level marked [`negative`](crate::Space::negative). It adds no factor.
///
/// ```
/// use covary::prelude::*;
///
/// let ports = values(["80", "8080", "http"]).negative(["http"]);
/// pairwise((ports, row_is_negative())).run(|(port, is_negative)| {
///     assert_eq!(port.parse::<u16>().is_err(), is_negative);
/// });
/// ```
pub fn row_is_negative() -> BoxedSpace<bool> {
    record(|builder| {
        builder.shows_negativity = true;
        let cells = Rc::clone(&builder.negative_cells);
        Ok(Build::new(move |case| {
            cells.borrow().iter().any(|&(factor, level)| case.row[factor] == level)
        }))
    })
}

pub(super) fn weigh<T: 'static>(space: BoxedSpace<T>, weights: Vec<u32>) -> BoxedSpace<T> {
    space.wrap(move |builder, inner| {
        let (build, factor) = place_one_choice(builder, inner, "weights")?;
        let levels = builder.model.factors[factor].levels.len();
        if weights.len() != levels || weights.contains(&0) {
            return Err(builder.error(format!(
                "has {} and the weights {weights:?}; give each level one weight of at least 1",
                counted(levels, "level")
            )));
        }
        for (level, &weight) in builder.model.factors[factor].levels.iter_mut().zip(&weights) {
            level.weight = weight;
        }
        Ok(build)
    })
}

pub(super) fn mark_negative<T: 'static>(space: BoxedSpace<T>, texts: Vec<String>) -> BoxedSpace<T> {
    space.wrap(move |builder, inner| {
        let (build, factor) = place_one_choice(builder, inner, "negative")?;
        for text in &texts {
            let level = find_level(&builder.model.factors[factor].levels, text)
                .map_err(|what| builder.error(what))?;
            builder.model.factors[factor].levels[usize::from(level)].is_negative = true;
            builder.negative_cells.borrow_mut().push((factor, level));
        }
        Ok(build)
    })
}

/// Places a space that is one choice, perhaps with payloads, and finds the factor that chooses.
fn place_one_choice<T: 'static>(
    builder: &mut LayoutBuilder,
    space: &BoxedSpace<T>,
    method: &str,
) -> Result<(Build<T>, usize), Error> {
    let (build, footprint) = builder.measure(|builder| space.place(builder))?;
    let first = footprint.factors.start;
    let is_free = |factor: &usize| {
        builder.model.factors[*factor].guard.as_ref().is_none_or(|guard| guard.factor < first)
    };
    match footprint.factors.filter(is_free).count() {
        1 => Ok((build, first)),
        count => Err(builder.error(format!(
            "has {}, but `{method}` applies to the levels of exactly one",
            counted(count, "factor")
        ))),
    }
}
