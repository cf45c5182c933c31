//! Negative levels: covers with them forbidden, then covers what is left.
//!
//! The first stage puts each tuple that a clean row can hold into one. So whatever the second
//! stage still finds open needs a negative level, and no tuple counts only beside one needlessly.

use itertools::Itertools;

use super::stage::{Stage, StageRows};
use crate::error::Error;
use crate::lists::{Lists, PushAll};
use crate::model::{all_fixed, fixed_cells};
use crate::solve::Solver;

pub(super) fn cover(stage: Stage, solver: &mut Solver) -> Result<StageRows, Error> {
    let negatives = stage.model.negative_levels().into_vec();
    let mut clean_solver =
        if negatives.is_empty() { None } else { Some(solver.without(&negatives)) };
    let Some(clean_solver) = &mut clean_solver else { return stage.run(solver) };
    if !clean_solver.is_feasible(&[]) {
        return stage.run(solver);
    }
    let is_clean =
        stage.kept.iter().map(|row| clean_solver.is_feasible(&fixed_cells(row))).into_vec();
    let kept_where = |wanted: bool| {
        let rows =
            stage.kept.iter().zip(&is_clean).filter(move |&(_, &is_clean)| is_clean == wanted);
        rows.map(|(row, _)| row.clone())
    };

    let clean_kept = kept_where(true).into_vec();
    let clean = Stage { kept: &clean_kept, max_rows: None, ..stage }
        .with_time_share(70)
        .run(clean_solver)?;
    let kept = clean.rows.iter().map(all_fixed).followed_by(kept_where(false));
    let all = Stage { kept: &kept, max_rows: None, bounds_suite: false, ..stage }.run(solver)?;
    let lower_bound = match stage.bounds_suite && stage.request.wants_bound {
        true => clean.lower_bound.plus_negatives(stage.model, stage.families, &all.rows)?,
        false => clean.lower_bound,
    };

    let mut clean_rows = clean.rows.into_iter();
    let mut negative_rows = all.rows.into_iter().skip(clean_rows.len());
    let next_kept =
        |&is_clean: &bool| if is_clean { clean_rows.next() } else { negative_rows.next() };
    let mut rows = is_clean.iter().filter_map(next_kept).into_vec();
    // The stages cover different tuples, so merging by gain keeps the whole in order.
    let with_gains = |gains: Vec<u64>, unknown| gains.into_iter().chain(std::iter::repeat(unknown));
    let clean_rows = clean_rows.zip(with_gains(clean.gains, u64::MAX));
    let negative_rows = negative_rows.zip(with_gains(all.gains, 0));
    rows.push_all(clean_rows.merge_by(negative_rows, |a, b| a.1 >= b.1).map(|(row, _)| row));
    Ok(StageRows { rows, gains: Vec::new(), lower_bound })
}
