//! The types of chrono.

use ::chrono::{
    DateTime, FixedOffset, Month, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, Timelike, Utc,
    Weekday,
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

fn clock_of(time: NaiveTime) -> (u32, u32) {
    (time.num_seconds_from_midnight(), time.nanosecond())
}

fn day_and_clock_of(time: NaiveDateTime) -> (i32, (u32, u32)) {
    (day_of(time.date()), clock_of(time.time()))
}

cover! {
    for NaiveDate: days(day_of(Self::MIN)..=day_of(Self::MAX)) => |days| EPOCH + TimeDelta::days(days.into()),
        parts |date| day_of(*date);
    for NaiveTime: (seconds(), nanos()) => |(secs, nanos)| Self::from_num_seconds_from_midnight_opt(secs, nanos).expect(IN_RANGE),
        parts |time| clock_of(*time);
    for NaiveDateTime: (each().named("date"), each().named("time")) => |(date, time)| Self::new(date, time),
        parts |time| day_and_clock_of(*time);
    for DateTime<Utc>: each::<NaiveDateTime>() => |time| time.and_utc(), parts |time| day_and_clock_of(time.naive_utc());
    for FixedOffset: offsets(86_399) => |secs| Self::east_opt(secs).expect(IN_RANGE), parts |offset| offset.local_minus_utc();
    for DateTime<FixedOffset>: (each().named("utc"), each().named("offset")) => |(utc, offset)| Self::from_naive_utc_and_offset(utc, offset),
        parts |time| (day_and_clock_of(time.naive_utc()), time.offset().local_minus_utc());
    for TimeDelta: bounded().range(-i64::MAX..).classes([("a second", 1_000), ("a day", 86_400_000)]) => Self::milliseconds,
        parts |delta| delta.num_milliseconds();
    for Weekday: 0..7_u8 => |day| Self::try_from(day).expect(IN_RANGE);
    for Month: 1..=12_u8 => |month| Self::try_from(month).expect(IN_RANGE);
}
