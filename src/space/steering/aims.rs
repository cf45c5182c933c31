//! Which words of a strategy's stream to pin, and to what. Each aim gives a seed of that stream.

use super::following::{Follower, Wish};
use super::outline::Outline;
use super::pins::FARTHEST;
use super::shares::PICK;
use super::specials::{CORNERS, SPECIALS};
use super::survey::Survey;
use crate::space::choice::Source;

/// How often a value is drawn to learn how many words a gap in its outline reads.
const TRIES_AT_A_GAP: usize = 6;
/// No try is made after those before have read so many words.
const WORDS_AT_A_GAP: usize = 300;

/// Draws the value of a seed, and tells how many words that read.
pub(crate) type Measure<'a> = &'a dyn Fn(u128) -> usize;

/// Some draws at their ends or extremes, or with `corners` as many as can be.
pub(crate) fn to_extremes(
    survey: &Survey,
    corners: bool,
    source: &mut Source,
    measure: Measure<'_>,
) -> u128 {
    let Survey { outline, words, found, .. } = survey;
    let (chance, kinds, loyalty) = match corners {
        true => (source.pick(&[70, 100, 100]), CORNERS, source.pick(&[0, 0, 0, 100])),
        false => (source.pick(&[20, 35, 50, 75, 100]), SPECIALS, 45),
    };
    let wish = Wish {
        chance,
        kinds,
        favourite: (source.below(kinds), loyalty),
        skipped: if source.percent(50) { source.below(survey.numbers.max(2) - 1) } else { 0 },
        is_one_sided: !corners && source.percent(20),
        ..Wish::default()
    };
    if survey.has_gaps
        && source.percent(65)
        && let Some(seed) = across_a_gap(outline, wish, source, measure)
    {
        return seed;
    }
    let mut aim = Follower::new(source, wish);
    if aim.source.percent(95) && aim.follow(outline) {
        return aim.seed();
    } else if !found.is_empty() && aim.source.percent(80) {
        let known = std::mem::replace(&mut aim.place, 0);
        (aim.parts, aim.wish.chance, aim.wish.skipped) = (0, 90, 0);
        for (place, draw) in
            found[aim.source.below(found.len())].iter().filter(|place| place.0 >= known)
        {
            aim.place = *place;
            aim.follow(draw);
        }
        if aim.parts > 0 {
            return aim.seed();
        }
        aim.place = known;
    }
    let reach = aim
        .source
        .pick(&[1, 1, 2, 2, 4, 8, 24, *words])
        .min(words.saturating_sub(aim.place).max(2));
    for _ in 0..aim.source.pick(&[1, 1, 2, 2, 3, 4, 6]).min(reach) {
        let place = aim.place + aim.source.below(reach);
        aim.pin_blindly(place);
    }
    aim.seed()
}

/// Short lists, which a walk can afford.
pub(crate) fn to_something_short(survey: &Survey, source: &mut Source) -> u128 {
    let mut aim = Follower::new(source, Wish::default());
    if !aim.follow(&survey.outline) && !aim.has_met_a_list {
        for place in aim.place..aim.place + 6 {
            let top = aim.source.pick(&[0, 0, 0, 0, 2, 3, 4]);
            aim.pins.pin(place, !(u32::MAX >> top), 0);
        }
    }
    aim.seed()
}

/// Short lists in which numbers repeat, if the outline shows two that can.
pub(crate) fn to_repeats(
    survey: &Survey,
    source: &mut Source,
    measure: Measure<'_>,
) -> Option<u128> {
    let (outline, wish) = (&survey.outline, Wish { repeats: true, ..Wish::default() });
    let mut aim = Follower::new(source, wish);
    aim.follow(outline);
    match aim.has_repeated {
        false if survey.has_gaps => across_a_gap(outline, wish, source, measure),
        has_repeated => has_repeated.then(|| aim.seed()),
    }
}

/// Follows an outline that has a part which it cannot follow. Where that part ends shows in how
/// many words the whole has read, so the same aim is taken again with that length.
fn across_a_gap(
    outline: &Outline,
    wish: Wish,
    source: &mut Source,
    measure: Measure<'_>,
) -> Option<u128> {
    let (start, mut gap, mut seed) = (source.random.clone(), PICK as isize, None);
    let mut spent = 0;
    for _ in 0..TRIES_AT_A_GAP {
        source.random = start.clone();
        let mut aim = Follower { gap: Some(gap), ..Follower::new(source, wish) };
        let is_worth_it = aim.follow(outline)
            && if wish.repeats { aim.has_repeated } else { aim.gap.is_some() || aim.is_past_a_gap };
        if !is_worth_it || aim.place >= FARTHEST {
            break;
        }
        aim.pin_chars();
        let new = *seed.insert(aim.seed());
        let words = if aim.gap.is_none() { measure(new) } else { aim.place };
        if words == aim.place || spent > WORDS_AT_A_GAP {
            break;
        }
        (gap, spent) = (gap + words as isize - aim.place as isize, spent + words);
    }
    seed
}
