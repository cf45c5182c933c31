//! Times of day, against counts of seconds.

use proptest::prelude::*;

use self::Bug::*;
use crate::property::{Properties, Trigger::*, property_of};

#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Bug {
    #[default]
    Off,
    NoonIsMorning,
    SixtyMinutesDoNotCarry,
    MidnightDoesNotWrap,
    StartIsLeftOut,
    EmptyWindowIsAllDay,
    OvernightEndIsIncluded,
    FirstAttemptWraps,
    LongShiftWraps,
}

const DAY: u32 = 86_400;

prop_compose! {
    /// In seconds since midnight.
    fn time()(hour in 0..24u32, minute in 0..60u32, second in 0..60u32) -> u32 {
        3600 * hour + 60 * minute + second
    }
}

fn rounds_for_display(bug: Bug, (time,): (u32,)) {
    let (mut hour, mut minute) = (time / 3600, time / 60 % 60 + u32::from(time % 60 >= 30));
    if minute == 60 && bug != SixtyMinutesDoNotCarry {
        (hour, minute) = (if bug == MidnightDoesNotWrap { hour + 1 } else { (hour + 1) % 24 }, 0);
    }
    let is_pm = if bug == NoonIsMorning { hour > 12 } else { hour >= 12 };
    let dial = (hour + 11) % 12 + 1;
    assert!(minute < 60);
    assert_eq!(60 * (dial % 12 + 12 * u32::from(is_pm)) + minute, (time + 30) % DAY / 60);
}

/// Quiet hours include their start and not their end, and may pass midnight.
fn knows_quiet_hours(bug: Bug, (start, end, now): (u32, u32, u32)) {
    let has_started = if bug == StartIsLeftOut { now > start } else { now >= start };
    let is_quiet = if start < end || start == end && bug != EmptyWindowIsAllDay {
        has_started && now < end
    } else {
        has_started || now < end || bug == OvernightEndIsIncluded && now == end
    };
    assert_eq!(is_quiet, (now + DAY - start) % DAY < (end + DAY - start) % DAY);
}

fn backs_off(bug: Bug, (base, attempt): (u64, u8)) {
    const LONGEST: u64 = 60_000;
    let doublings =
        if bug == FirstAttemptWraps { attempt.wrapping_sub(1) } else { attempt.saturating_sub(1) };
    let factor = match bug {
        LongShiftWraps => 1u64.wrapping_shl(doublings.into()),
        _ => 2u64.saturating_pow(doublings.into()),
    };
    let expected = (1..attempt).fold(base, |wait, _| LONGEST.min(2 * wait));
    assert_eq!(base.saturating_mul(factor).min(LONGEST), expected);
}

pub(super) fn all() -> Properties {
    vec![
        property_of(
            (time,),
            rounds_for_display,
            [
                (NoonIsMorning, Chance, (12 * 3600,)),
                (SixtyMinutesDoNotCarry, Boundary, (3599,)),
                (MidnightDoesNotWrap, Twofold, (DAY - 1,)),
            ],
        ),
        property_of(
            (time, time, time),
            knows_quiet_hours,
            [
                (StartIsLeftOut, Related, (10, 20, 10)),
                (EmptyWindowIsAllDay, Related, (10, 10, 50)),
                (OvernightEndIsIncluded, Related, (20, 10, 10)),
            ],
        ),
        property_of(
            (|| 1..=5_000u64, any::<u8>),
            backs_off,
            [(FirstAttemptWraps, Boundary, (100, 0)), (LongShiftWraps, Chance, (100, 65))],
        ),
    ]
}
