//! The types that wrap ordinary ones, those of other crates, and those with only an `Arbitrary`.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell, RefCell};
use std::ffi::{CString, OsString};
use std::net::{Ipv4Addr, SocketAddr};
use std::num::Wrapping;
use std::ops::RangeFull;
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use covary::prelude::*;
use proptest::prelude::*;
use proptest::sample::Index;

/// Each of its values can be built, and its rows hold one for each of `wanted`.
#[track_caller]
fn assert_has<T: Cover>(wanted: &[&str]) {
    let mut texts = Vec::new();
    pairwise(each::<T>()).cases(64).run(|value| texts.push(format!("{value:?}")));
    for part in wanted {
        assert!(texts.iter().any(|text| text.contains(part)), "no {part} in {texts:?}");
    }
}

#[test]
fn the_standard_library_s_data_has_classes() {
    assert_has::<(Cow<'static, str>, Arc<str>, OsString, CString)>(&[r#"("", "#]);
    assert_has::<(Wrapping<u8>, Cell<i8>, RefCell<bool>, Mutex<u8>, OnceCell<u8>, RangeFull)>(&[
        "(255, Cell",
        "-128",
    ]);
    assert_has::<SocketAddr>(&["0.0.0.0:0", "127.0.0.1:65535", "[::1]:0", "[::ffff:127.0.0.1]:1"]);
    assert_has::<SystemTime>(&[]);
    let mut places = Vec::new();
    pairwise(each::<Index>()).run(|index| places.push(index.index(1 << 40)));
    assert!(places.contains(&0) && places.contains(&((1 << 40) - 1)));
}

#[covary::test]
fn a_precondition_may_refuse_their_classes(address: Ipv4Addr) {
    prop_assume!(!address.is_loopback());
    assert_eq!(address.to_string().parse(), Ok(address));
}

#[test]
#[cfg(all(feature = "bytes", feature = "serde_json", feature = "url", feature = "uuid"))]
fn so_have_bytes_json_urls_and_ids() {
    assert_has::<(bytes::Bytes, bytes::BytesMut)>(&[r#"(b"", b"")"#]);
    assert_has::<serde_json::Value>(&[
        "Null",
        "Number(18446744073709551615)",
        "Array [Object {",
        "Array []",
    ]);
    assert_has::<url::Url>(&[
        "Ipv6(2001:db8::1)",
        "xn--",
        "port: Some(65535)",
        r#"query: Some("")"#,
    ]);
    assert_has::<uuid::Uuid>(&["00000000-0000-0000-0000-000000000000", "-4320-"]);
}

#[test]
#[cfg(all(feature = "chrono", feature = "jiff"))]
fn dates_have_leap_days_and_offsets() {
    let days = [
        "2000-02-29",
        "2024-02-29",
        "1900-03-01",
        "2021-01-31",
        "2020-12-31",
        "2038-01-19",
        "0000-01-01",
    ];
    assert_has::<chrono::NaiveDate>(&days);
    assert_has::<chrono::DateTime<chrono::FixedOffset>>(&["+05:45", "23:59:59"]);
    assert_has::<(chrono::TimeDelta, chrono::Weekday, chrono::Month)>(&["Sun, December"]);
    assert_has::<jiff::civil::DateTime>(&days);
    assert_has::<jiff::ZonedDateTime>(&["-00:30", "2000-02-2"]);
    assert_has::<(jiff::SignedDuration, jiff::civil::Weekday)>(&["Sunday"]);
}

#[derive(Debug, proptest_derive::Arbitrary)]
struct Percent(#[proptest(strategy = "0..=100_u8")] u8);

#[derive(Debug, Cover)]
struct Discount {
    share: Percent,
    is_final: bool,
}

#[covary::test(config = crate::unsaved())]
#[should_panic(
    expected = "minimal case: discount = Discount { share: Percent(100), is_final: true }, more = []"
)]
fn a_type_without_cover_uses_its_arbitrary(discount: Discount, more: Vec<Percent>) {
    assert!(discount.share.0 < 100 || !discount.is_final || more.len() > 200);
}

#[cfg(feature = "quickcheck")]
mod of_quickcheck {
    use quickcheck::{Arbitrary, Gen};

    #[derive(Debug, Clone)]
    struct Even(u8);

    impl Arbitrary for Even {
        fn arbitrary(generator: &mut Gen) -> Self {
            Self(u8::arbitrary(generator) & !1)
        }
    }

    #[covary::quickcheck]
    fn is_used_too(number: Even, others: Vec<Even>) -> bool {
        others.iter().chain([&number]).all(|own| own.0 % 2 == 0)
    }

    #[covary::test]
    fn also_under_the_other_attribute(number: Even) {
        assert_eq!(number.0 % 2, 0);
    }
}

/// Gives each of its rows' values back as an example, which must then run first.
#[track_caller]
fn assert_takes_examples<T: Cover + Clone + PartialEq>() {
    for value in pairwise(each::<T>()).seed(1).rows().take(24) {
        let (given, plan) = (value.clone(), pairwise(each::<T>().named("x")));
        let plan = plan.effort(covary::Effort::Fast).example(example!(x = given.clone()));
        assert_eq!(plan.rows().next(), Some(value));
    }
}

macro_rules! assert_take_examples {
    ($($type:ty),*) => { $(assert_takes_examples::<$type>();)* };
}

#[test]
fn an_example_may_give_the_standard_library_s_data() {
    use std::net::{IpAddr, Ipv6Addr, SocketAddrV4, SocketAddrV6};
    assert_take_examples!(Arc<str>, OsString, CString, Cow<'static, str>, Arc<[i8]>);
    assert_take_examples!(Wrapping<i8>, Cell<u8>, RefCell<String>, OnceCell<u8>);
    assert_take_examples!(std::time::Duration, SystemTime, std::num::Saturating<u8>);
    assert_take_examples!(Ipv4Addr, Ipv6Addr, IpAddr, SocketAddrV4, SocketAddrV6, SocketAddr);
}

#[test]
#[cfg(all(feature = "bytes", feature = "chrono", feature = "jiff", feature = "uuid"))]
fn an_example_may_give_bytes_dates_and_ids() {
    use chrono::{DateTime, FixedOffset, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, Utc};
    use jiff::{SignedDuration, Timestamp, ZonedDateTime, civil, tz::Offset};
    assert_take_examples!(bytes::Bytes, bytes::BytesMut, uuid::Uuid);
    assert_take_examples!(NaiveDate, NaiveTime, NaiveDateTime, TimeDelta, chrono::Month);
    assert_take_examples!(FixedOffset, DateTime<Utc>, DateTime<FixedOffset>);
    assert_take_examples!(civil::Date, civil::Time, civil::DateTime, Offset);
    assert_take_examples!(Timestamp, SignedDuration, ZonedDateTime);
}

#[test]
fn an_example_past_a_map_of_one_s_own_is_told_what_to_give() {
    let space = each::<u32>().cover_map(|number| format!("#{number}")).named("tag");
    let error = pairwise(space).example(example!(tag = "#77".to_owned())).try_rows().unwrap_err();
    assert!(error.to_string().ends_with("give the value that the map takes"), "{error}");
}

#[test]
fn a_duration_inside_an_option_is_given_by_the_member_that_the_error_names() {
    let time = std::time::Duration::new(91_231, 77);
    let plan = || pairwise(each::<Option<std::time::Duration>>().named("timeout"));
    let error = plan().example(example!(timeout = Some(time))).try_rows().unwrap_err();
    assert!(error.to_string().ends_with("as in `timeout.Some = ..`"), "{error}");
    assert_eq!(plan().example(example!(timeout.Some = time)).rows().next(), Some(Some(time)));
}

#[covary::test(must_reach = ["given"])]
#[example(port.Some = 9_123)]
fn a_literal_is_taken_for_a_payload(port: Option<u16>) {
    if port == Some(9_123) {
        reached!("given");
    }
}
