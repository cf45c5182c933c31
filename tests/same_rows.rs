//! `.ci/run` runs this with and without the engine's feature `accelerated`.

use covary::prelude::*;

/// The plan is large enough for threads, and for rows that are scored in batches.
#[test]
fn a_large_plan_has_the_same_rows_in_every_build() {
    let factors = [7_u32, 6, 6, 6, 6, 6, 6, 6, 6, 5, 5, 4, 3, 3, 2, 2].map(|levels| 0..levels);
    let rows = covering(factors, 5).effort(Effort::Fast).rows();
    let mix = |sum: u32, level| sum.wrapping_mul(31).wrapping_add(level);
    assert_eq!((rows.len(), rows.flatten().fold(0, mix)), (25_426, 1_865_867_645));
}
