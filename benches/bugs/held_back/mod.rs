//! The same mix as [`crate::strategies`], in other subjects. Read only its totals while you work
//! on how covary draws values.

mod editor;
mod intervals;
mod permissions;
mod queries;
mod readings;
mod times;

use crate::property::Family;

pub(crate) fn families() -> Vec<Family> {
    vec![
        ("Times", times::all()),
        ("Readings", readings::all()),
        ("Intervals", intervals::all()),
        ("Editor", editor::all()),
        ("Queries", queries::all()),
        ("Permissions", permissions::all()),
    ]
}
