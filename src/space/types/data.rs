//! The types that wrap a number, a text or another value.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell, RefCell};
use std::ffi::{CString, OsString};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV4, SocketAddrV6};
use std::num::{Saturating, Wrapping};
use std::ops::RangeFull;
use std::rc::Rc;
use std::sync::{Arc, Mutex, OnceLock, RwLock};
use std::time::{Duration, SystemTime};

use proptest::arbitrary::any;
use proptest::sample::Index;

use super::cover;
use crate::space::{BoxedSpace, Cover, Space, alternatives, bounded, each, sample};

/// From the year 1601 to 9999, which each platform can hold.
const SECONDS: std::ops::RangeInclusive<i64> = -11_644_473_600..=253_402_300_799;

#[inline]
pub(super) fn nanos() -> BoxedSpace<u32> {
    bounded().range(..1_000_000_000).named("nanos")
}

/// The seconds are rounded down, so that the nanoseconds are never negative.
pub(super) fn secs_and_nanos(nanos: i128) -> (i128, i128) {
    (nanos.div_euclid(1_000_000_000), nanos.rem_euclid(1_000_000_000))
}

/// Prints as a value of [`either`] is spelt.
#[derive(Debug)]
enum Version<A, B> {
    V4(A),
    V6(B),
}

fn either<A: Cover, B: Cover, T: std::fmt::Debug + 'static>(
    v4: fn(A) -> T,
    v6: fn(B) -> T,
) -> BoxedSpace<T> {
    alternatives(vec![("V4", each().convert(v4)), ("V6", each().convert(v6))])
}

cover! {
    for Box<str>: each::<String>() => Box::from;
    for Rc<str>: each::<String>() => Rc::from;
    for Arc<str>: each::<String>() => Arc::from;
    for OsString: each::<String>() => OsString::from;
    for CString: each::<Vec<std::num::NonZero<u8>>>() => CString::from, parts |text| text.as_bytes();
    [T: Cover] for Rc<[T]>: each::<Vec<T>>() => Rc::from;
    [T: Cover] for Arc<[T]>: each::<Vec<T>>() => Arc::from;
    [T: ToOwned<Owned: Cover> + std::fmt::Debug + ?Sized + 'static] for Cow<'static, T>: each() => Cow::Owned;
    [T: Cover] for Wrapping<T>: each() => Wrapping, parts |number| number.0;
    [T: Cover] for Saturating<T>: each() => Saturating, parts |number| number.0;
    [T: Cover + Copy] for Cell<T>: each() => Cell::new, parts |cell| cell.get();
    [T: Cover] for RefCell<T>: each() => RefCell::new, parts |cell| cell.borrow();
    [T: Cover] for Mutex<T>: each() => Mutex::new;
    [T: Cover] for RwLock<T>: each() => RwLock::new;
    [T: Cover] for OnceCell<T>: each::<Option<T>>() => |inner| inner.map_or_else(Self::new, Self::from), parts |cell| cell.get();
    [T: Cover] for OnceLock<T>: each::<Option<T>>() => |inner| inner.map_or_else(Self::new, Self::from), parts |cell| cell.get();
    for RangeFull: each::<()>() => |()| ..;
    for Index: sample(any::<Index>()) => |index| index;
    for Duration: (each::<u64>().named("secs"), nanos()) => |(secs, nanos)| Self::new(secs, nanos),
        parts |time| (time.as_secs(), time.subsec_nanos());
    for SystemTime: (
        bounded().range(SECONDS).classes([("a leap day", 951_782_400), ("past 32 bits", 1 << 31)]).named("secs"),
        nanos(),
    ) => |(secs, nanos): (i64, u32)| {
        let whole = Duration::from_secs(secs.unsigned_abs());
        (if secs < 0 { Self::UNIX_EPOCH - whole } else { Self::UNIX_EPOCH + whole }) + Duration::new(0, nanos)
    }, parts |time| secs_and_nanos(match time.duration_since(Self::UNIX_EPOCH) {
        Ok(after) => after.as_nanos() as i128,
        Err(before) => -(before.duration().as_nanos() as i128),
    });
    for Ipv4Addr: bounded::<u32>().classes([
        ("loopback", 0x7f00_0001),
        ("private", 0xc0a8_0001),
        ("link-local", 0xa9fe_0001),
        ("multicast", 0xe000_0001),
    ]) => Self::from_bits, parts |ip| ip.to_bits();
    for Ipv6Addr: bounded::<u128>().classes([
        ("mapped", 0xffff_7f00_0001),
        ("link-local", 0xfe80 << 112 | 1),
        ("multicast", 0xff02 << 112 | 1),
        ("two runs of zeros", 0x2001_0db8_0000_0000_0001_0000_0000_0001),
    ]) => Self::from_bits, parts |ip| ip.to_bits();
    for IpAddr: either(Self::V4, Self::V6) => |address| address, parts |address| match address {
        Self::V4(ip) => Version::V4(ip.to_bits()),
        Self::V6(ip) => Version::V6(ip.to_bits()),
    };
    for SocketAddrV4: (each().named("ip"), each().named("port")) => |(ip, port)| Self::new(ip, port),
        parts |address| (address.ip().to_bits(), address.port());
    for SocketAddrV6: (each().named("ip"), each().named("port")) => |(ip, port)| Self::new(ip, port, 0, 0),
        parts |address| (address.ip().to_bits(), address.port());
    for SocketAddr: either(Self::V4, Self::V6) => |address| address, parts |address| match address.ip() {
        IpAddr::V4(ip) => Version::V4((ip.to_bits(), address.port())),
        IpAddr::V6(ip) => Version::V6((ip.to_bits(), address.port())),
    };

    #[cfg(feature = "bytes")]
    for bytes::Bytes: each::<Vec<u8>>() => Self::from, parts |bytes| &bytes[..];
    #[cfg(feature = "bytes")]
    for bytes::BytesMut: each::<Vec<u8>>() => Self::from_iter, parts |bytes| &bytes[..];
    #[cfg(feature = "uuid")]
    for uuid::Uuid: bounded::<u128>().classes([
        ("version 1", 0xc232_ab00_9414_11ec_b3c8_9f6b_dece_d846),
        ("version 4", 0x9191_08f7_52d1_4320_9bac_f847_db41_48a8),
        ("version 7", 0x017f_22e2_79b0_7cc3_98c4_dc0c_0c07_398f),
    ]) => Self::from_u128, parts |id| id.as_u128();
}
