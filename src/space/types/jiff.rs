//! The types of jiff.

use ::jiff::civil::{Date, DateTime, Time, Weekday};
use ::jiff::tz::{Offset, TimeZone};
use ::jiff::{SignedDuration, Span, Timestamp, ZonedDateTime};

use super::calendar::{days, offsets, seconds};
use super::cover;
use super::data::{nanos, secs_and_nanos};
use crate::space::{Space, bounded, each};

const EPOCH: Date = Date::constant(1970, 1, 1);
const IN_RANGE: &str = "its space keeps it in range";

fn day_of(date: Date) -> i32 {
    (date - EPOCH).get_days()
}

fn clock_of(time: Time) -> (i64, i32) {
    (time.duration_since(Time::midnight()).as_secs(), time.subsec_nanosecond())
}

cover! {
    for Date: days(day_of(Self::MIN)..=day_of(Self::MAX)) => |days| EPOCH + Span::new().days(days), parts |date| day_of(*date);
    for Time: (seconds(), nanos()) => |(secs, nanos)| Self::midnight() + std::time::Duration::new(secs.into(), nanos),
        parts |time| clock_of(*time);
    for DateTime: (each().named("date"), each().named("time")) => |(date, time)| Self::from_parts(date, time),
        parts |time| (day_of(time.date()), clock_of(time.time()));
    for Timestamp: (
        bounded()
            .range(Self::MIN.as_second()..=Self::MAX.as_second())
            .classes([("a leap day", 951_782_400), ("past 32 bits", 1 << 31)])
            .named("secs"),
        nanos(),
    ) => |(secs, nanos)| Self::new(secs, nanos as i32).expect(IN_RANGE),
        parts |time| secs_and_nanos(time.as_nanosecond());
    for SignedDuration: (each::<i64>().named("secs"), nanos()) => |(secs, nanos)| Self::new(secs, if secs < 0 { -(nanos as i32) } else { nanos as i32 }),
        parts |time| (time.as_secs(), time.subsec_nanos().abs());
    for Offset: offsets(Self::MAX.seconds()) => |secs| Self::from_seconds(secs).expect(IN_RANGE), parts |offset| offset.seconds();
    for ZonedDateTime: (each().named("time"), each().named("offset")) => |(time, offset)| Self::new(time, TimeZone::fixed(offset)),
        parts |time| (secs_and_nanos(time.timestamp().as_nanosecond()), time.offset().seconds());
    for Weekday: 0..7_i8 => |day| Self::from_monday_zero_offset(day).expect(IN_RANGE);
}
