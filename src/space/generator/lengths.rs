//! What texts and lists share: the lengths worth drawing, and the runs to remove while shrinking.

use std::ops::Range;

use crate::space::choice::Source;

const ROUND: [usize; 6] = [50, 100, 200, 500, 1_000, 2_000];

/// At least `least`. Buffers, nodes and length fields end at a power of two, so this is at one,
/// just past it, or anywhere before the next. Pages and batches end at a round decimal number.
pub(crate) fn past_a_threshold(least: usize, source: &mut Source) -> usize {
    let doublings = source.pick(&[0, 0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 4, 4, 5, 6]);
    let power = (least.saturating_sub(1).next_power_of_two() << doublings).min(4_096);
    let anywhere = power + source.below(power);
    let round = ROUND.into_iter().find(|&round| round >= power).unwrap_or(power);
    let threshold = source.pick(&[power, power, power, round]);
    source
        .pick(&[threshold - 1, threshold, threshold, threshold + 1, threshold + 1, anywhere])
        .clamp(least, 4_200)
}

/// The run with this `number` among those of a whole `length`, of its halves, and so on down to
/// single places. Past the last, it gives by how much.
pub(crate) fn run_to_remove(length: usize, mut number: usize) -> Result<Range<usize>, usize> {
    let mut size = length;
    while size > 0 {
        let count = length.div_ceil(size);
        if number < count {
            // From the end, since what comes late in a list seldom matters to what comes early.
            let end = length - number * size;
            return Ok(end.saturating_sub(size)..end);
        }
        (number, size) = (number - count, if size == 3 { 2 } else { size / 2 });
    }
    Err(number)
}
