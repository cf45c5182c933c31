//! Subjects whose inputs come from helper strategies, laid out as those of [`crate::subjects`].

pub(crate) mod dates;
pub(crate) mod expressions;
pub(crate) mod frames;
mod money;
mod pages;
pub(crate) mod store;

use crate::property::Family;

pub(crate) fn families() -> Vec<Family> {
    vec![
        ("Dates", dates::all()),
        ("Money", money::all()),
        ("Pagination", pages::all()),
        ("Key-value store", store::all()),
        ("Expressions", expressions::all()),
        ("Frames", frames::all()),
    ]
}
