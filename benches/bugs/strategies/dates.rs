//! Calendar dates, against counts of days and of birthdays.

use proptest::prelude::*;

use self::Bug::*;
use crate::property::{Properties, Trigger::*, property_of};

#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Bug {
    #[default]
    Off,
    NewYearKeepsYear,
    LeapDayForgotten,
    EveryCenturyLeaps,
    AgeIgnoresDay,
    BirthdayCountsADayLate,
    DayOfBirthIsRefused,
}

/// The year, the month and the day.
type Date = (i32, u8, u8);

fn days_in(bug: Bug, year: i32, month: u8) -> u8 {
    let skips_leap = year % 100 == 0 && year % 400 != 0 && bug != EveryCenturyLeaps;
    match month {
        2 => 28 + u8::from(year % 4 == 0 && !skips_leap && bug != LeapDayForgotten),
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}

prop_compose! {
    pub(crate) fn date()(year in 1900..=2100, month in 1..=12u8)
        (year in Just(year), month in Just(month), day in 1..=days_in(Off, year, month)) -> Date {
        (year, month, day)
    }
}

fn day_of_year((year, month, day): Date) -> u32 {
    (1..month).map(|month| u32::from(days_in(Off, year, month))).sum::<u32>() + u32::from(day)
}

fn steps_a_day(bug: Bug, (today @ (year, month, day),): (Date,)) {
    let next = match month {
        _ if day < days_in(bug, year, month) => (year, month, day + 1),
        12 if bug == NewYearKeepsYear => (year, 1, 1),
        12 => (year + 1, 1, 1),
        _ => (year, month + 1, 1),
    };
    assert!(next > today && next.2 <= days_in(Off, next.0, next.1));
    assert_eq!(
        day_of_year(next),
        if (month, day) == (12, 31) { 1 } else { day_of_year(today) + 1 }
    );
}

fn knows_age(bug: Bug, (born, today): (Date, Date)) {
    let is_early = match bug {
        AgeIgnoresDay => today.1 < born.1,
        BirthdayCountsADayLate => (today.1, today.2) <= (born.1, born.2),
        _ => (today.1, today.2) < (born.1, born.2),
    };
    let is_born = if bug == DayOfBirthIsRefused { born < today } else { born <= today };
    let birthdays = (born.0..).take_while(|&year| (year, born.1, born.2) <= today).count() as i32;
    let age = is_born.then(|| today.0 - born.0 - i32::from(is_early));
    assert_eq!(age, (birthdays > 0).then_some(birthdays - 1));
}

pub(super) fn all() -> Properties {
    vec![
        property_of(
            (date,),
            steps_a_day,
            [
                (NewYearKeepsYear, Twofold, ((1999, 12, 31),)),
                (LeapDayForgotten, Boundary, ((2024, 2, 28),)),
                (EveryCenturyLeaps, Twofold, ((2100, 2, 28),)),
            ],
        ),
        property_of(
            (date, date),
            knows_age,
            [
                (AgeIgnoresDay, Chance, ((1990, 5, 20), (2000, 5, 10))),
                (BirthdayCountsADayLate, Related, ((1990, 5, 20), (2000, 5, 20))),
                (DayOfBirthIsRefused, Related, ((1990, 5, 20), (1990, 5, 20))),
            ],
        ),
    ]
}
