//! The types of jiff.

use ::jiff::civil::{Date, DateTime, Time, Weekday};
use ::jiff::tz::{Offset, TimeZone};
use ::jiff::{SignedDuration, Span, Timestamp, ZonedDateTime};

use super::calendar::{days, offsets, seconds};
use super::cover;
use super::data::nanos;
use crate::space::{Space, bounded, each};

const EPOCH: Date = Date::constant(1970, 1, 1);
const IN_RANGE: &str = "its space keeps it in range";

cover! {
    for Date: days((Self::MIN - EPOCH).get_days()..=(Self::MAX - EPOCH).get_days()) => |days| EPOCH + Span::new().days(days);
    for Time: (seconds(), nanos()) => |(secs, nanos)| Self::midnight() + std::time::Duration::new(secs.into(), nanos);
    for DateTime: (each().named("date"), each().named("time")) => |(date, time)| Self::from_parts(date, time);
    for Timestamp: (
        bounded()
            .range(Self::MIN.as_second()..=Self::MAX.as_second())
            .classes([("a leap day", 951_782_400), ("past 32 bits", 1 << 31)])
            .named("secs"),
        nanos(),
    ) => |(secs, nanos)| Self::new(secs, nanos as i32).expect(IN_RANGE);
    for SignedDuration: (each::<i64>().named("secs"), nanos()) => |(secs, nanos)| Self::new(secs, if secs < 0 { -(nanos as i32) } else { nanos as i32 });
    for Offset: offsets(Self::MAX.seconds()) => |secs| Self::from_seconds(secs).expect(IN_RANGE);
    for ZonedDateTime: (each().named("time"), each().named("offset")) => |(time, offset)| Self::new(time, TimeZone::fixed(offset));
    for Weekday: 0..7_i8 => |day| Self::from_monday_zero_offset(day).expect(IN_RANGE);
}
