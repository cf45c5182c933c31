//! The types of chrono.

use ::chrono::{
    DateTime, FixedOffset, Month, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, Utc, Weekday,
};

use super::calendar::{days, offsets, seconds};
use super::cover;
use super::data::nanos;
use crate::space::{Space, bounded, each};

const EPOCH: NaiveDate = NaiveDate::from_ymd_opt(1970, 1, 1).unwrap();
const IN_RANGE: &str = "its space keeps it in range";

fn day_of(date: NaiveDate) -> i32 {
    (date - EPOCH).num_days() as i32
}

cover! {
    for NaiveDate: days(day_of(Self::MIN)..=day_of(Self::MAX)) => |days| EPOCH + TimeDelta::days(days.into());
    for NaiveTime: (seconds(), nanos()) => |(secs, nanos)| Self::from_num_seconds_from_midnight_opt(secs, nanos).expect(IN_RANGE);
    for NaiveDateTime: (each().named("date"), each().named("time")) => |(date, time)| Self::new(date, time);
    for DateTime<Utc>: each::<NaiveDateTime>() => |time| time.and_utc();
    for FixedOffset: offsets(86_399) => |secs| Self::east_opt(secs).expect(IN_RANGE);
    for DateTime<FixedOffset>: (each().named("utc"), each().named("offset")) => |(utc, offset)| Self::from_naive_utc_and_offset(utc, offset);
    for TimeDelta: bounded().range(-i64::MAX..).classes([("a second", 1_000), ("a day", 86_400_000)]) => Self::milliseconds;
    for Weekday: 0..7_u8 => |day| Self::try_from(day).expect(IN_RANGE);
    for Month: 1..=12_u8 => |month| Self::try_from(month).expect(IN_RANGE);
}
