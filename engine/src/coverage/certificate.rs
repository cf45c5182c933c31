//! Checks a lower bound: so many required tuples, of which no two fit one row.
//!
//! Different tuples of one set of factors never do. For the others, batsat is asked about the
//! verifier's own encoding, once for all the tuples that differ only in their last cell.

use super::encoding::Encoding;
use super::referee::{Among, Referee, solver_fault};
use super::validity::are_valid;
use crate::error::Error;
use crate::lists::{Lists, count_distinct};
use crate::model::{Cell, FactorId, Family, Model, Row};

/// The tuples that some rows of a suite have on one set of factors.
#[derive(Debug, Clone)]
pub(crate) struct Exhibit {
    pub(crate) factors: Vec<FactorId>,
    /// Their positions. The rows show that the tuples are feasible.
    pub(crate) rows: Vec<usize>,
}

/// The number of rows that the `exhibits` prove any suite for `families` to need.
///
/// Tuples that clean rows show must be in clean rows, so only those need keep them apart.
pub(crate) fn check_bound(
    model: &Model,
    families: &[Family],
    rows: &[Row],
    exhibits: &[Exhibit],
) -> Result<usize, Error> {
    let is_required = |Exhibit { factors, .. }: &Exhibit| {
        let set = Family::new(factors.iter().copied(), factors.len());
        families.iter().any(|family| family.implies(&set))
    };
    let mut shown = Vec::new();
    for exhibit in exhibits {
        for &row in &exhibit.rows {
            shown.push(&rows[row][..]);
        }
    }
    if !exhibits.iter().all(is_required) || !are_valid(model, &shown) {
        return Err(solver_fault("bounds the suite by a tuple that it need not hold"));
    }
    if let [Exhibit { factors, rows: shown }] = exhibits {
        let widths = factors.iter().map(|&f| (f, model.factors[f].width() as u64)).into_vec();
        let number = |&row: &usize| {
            widths.iter().fold(0, |number, &(f, width)| number * width + u64::from(rows[row][f]))
        };
        return Ok(count_distinct(shown.iter().map(number).into_vec()));
    }

    let mut tuples = Vec::new();
    for Exhibit { factors, rows: shown } in exhibits {
        for &row in shown {
            tuples.push(factors.iter().map(|&factor| (factor, rows[row][factor])).into_vec());
        }
    }
    let tuples = tuples.into_iter().into_set();
    let is_clean = model.negative_levels().next().is_none()
        || shown.iter().all(|row| model.negative_cells(row).next().is_none());
    let among = if is_clean { Among::CleanRows } else { Among::ValidRows };
    let mut bundles: Vec<Bundle> = Vec::new();
    for (&ending, stem) in tuples.iter().filter_map(|tuple| tuple.split_last()) {
        match bundles.last_mut() {
            Some(bundle) if bundle.stem == stem => bundle.endings.push(ending),
            _ => bundles.push(Bundle { stem, endings: vec![ending] }),
        }
    }
    check_within(model, among, &bundles)?;
    check_between(model, among, &bundles).map(|()| tuples.len())
}

/// Tuples that differ only in their last cell.
struct Bundle<'a> {
    stem: &'a [Cell],
    endings: Vec<Cell>,
}

fn check_within(model: &Model, among: Among, bundles: &[Bundle]) -> Result<(), Error> {
    let mut referee = Referee::new(model);
    for Bundle { stem, endings } in bundles {
        for (index, &ending) in endings.iter().enumerate() {
            let later = endings[index + 1..].iter().copied().filter(|later| later.0 != ending.0);
            referee.confirm(among, &[stem, &[ending][..]].concat(), &later.into_vec())?;
        }
    }
    Ok(())
}

fn check_between(model: &Model, among: Among, bundles: &[Bundle]) -> Result<(), Error> {
    let mut encoding = Encoding::new(model);
    if among == Among::CleanRows {
        encoding.add([encoding.clean]);
    }
    // Implies that the row holds a tuple of an earlier bundle.
    let mut earlier = encoding.variable();
    encoding.add([!earlier]);
    for Bundle { stem, endings } in bundles {
        let (this, either) = (encoding.variable(), encoding.variable());
        for &cell in *stem {
            let has = encoding.has(cell);
            encoding.add([!this, has]);
        }
        let endings = endings.iter().map(|&cell| encoding.has(cell)).into_vec();
        encoding.add(endings.into_iter().chain([!this]));
        if !encoding.refutes(&[this, earlier])? {
            let cells = model.describe(stem.iter().copied());
            return Err(solver_fault(&format!("counts a row for ({cells}) that it can share")));
        }
        encoding.add([!either, this, earlier]);
        earlier = either;
    }
    Ok(())
}
