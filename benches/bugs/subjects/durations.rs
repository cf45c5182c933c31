//! Timeouts, deadlines and clocks, against whole nanoseconds.

use std::time::Duration;

use self::Bug::*;
use super::Properties;
use crate::property::{Trigger::*, property};

const NANOS_PER_SECOND: u32 = 1_000_000_000;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Bug {
    #[default]
    Off,
    LongTimeoutWraps,
    ShortTimeoutBecomesZero,
    WholeSecondNotCarried,
    DeadlineNowStillWaits,
    BackoffShiftWraps,
    ClockShows60Minutes,
}

fn timeout_never_ends_early(bug: Bug, timeout: Duration) {
    let millis = match timeout.as_millis() {
        0 if bug == ShortTimeoutBecomesZero => 0,
        whole => whole + u128::from(!timeout.subsec_nanos().is_multiple_of(1_000_000)),
    };
    let millis = match bug {
        LongTimeoutWraps => millis as u32,
        _ => millis.try_into().unwrap_or(u32::MAX),
    };
    assert!(millis == u32::MAX || Duration::from_millis(millis.into()) >= timeout);
}

fn adds(bug: Bug, (a, b): (Duration, Duration)) {
    let Some(sum) = a.checked_add(b) else { return };
    let (mut seconds, mut nanos) = (a.as_secs() + b.as_secs(), a.subsec_nanos() + b.subsec_nanos());
    if nanos >= NANOS_PER_SECOND + u32::from(bug == WholeSecondNotCarried) {
        (seconds, nanos) = (seconds + 1, nanos - NANOS_PER_SECOND);
    }
    assert_eq!((seconds, nanos), (sum.as_secs(), sum.subsec_nanos()));
}

fn waits_only_before_the_deadline(bug: Bug, (now, deadline): (Duration, Duration)) {
    let wait = deadline.checked_sub(now);
    let wait = wait.filter(|wait| !wait.is_zero() || bug == DeadlineNowStillWaits);
    assert_eq!(wait.is_some(), now.as_nanos() < deadline.as_nanos());
}

fn backoff_never_falls(bug: Bug, (base, attempt): (Duration, u32)) {
    let delay = |attempt: u32| {
        base.saturating_mul(match bug {
            BackoffShiftWraps => 1u32.wrapping_shl(attempt),
            _ => 1 << attempt.min(31),
        })
    };
    assert!(delay(attempt) <= delay(attempt.saturating_add(1)));
}

fn clock_rounds_to_minutes(bug: Bug, time: Duration) {
    let seconds = u128::from(time.as_secs());
    let (hours, minutes) = match bug {
        ClockShows60Minutes => (seconds / 3600, (seconds % 3600 + 30) / 60),
        _ => ((seconds + 30) / 3600, (seconds + 30) / 60 % 60),
    };
    assert!(minutes < 60 && (hours * 3600 + minutes * 60).abs_diff(seconds) <= 30);
}

pub(super) fn all() -> Properties {
    let (second, half) = (Duration::from_secs(1), Duration::from_millis(500));
    vec![
        property(
            timeout_never_ends_early,
            [
                (LongTimeoutWraps, Common, Duration::from_millis(1 << 32)),
                (ShortTimeoutBecomesZero, Boundary, Duration::from_nanos(1)),
            ],
        ),
        property(adds, [(WholeSecondNotCarried, Related, (half, half))]),
        property(waits_only_before_the_deadline, [(DeadlineNowStillWaits, Related, (half, half))]),
        property(backoff_never_falls, [(BackoffShiftWraps, Boundary, (second, 31))]),
        property(clock_rounds_to_minutes, [(ClockShows60Minutes, Chance, 3590 * second)]),
    ]
}
