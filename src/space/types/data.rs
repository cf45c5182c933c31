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
    for CString: each::<Vec<std::num::NonZero<u8>>>() => CString::from;
    [T: Cover] for Rc<[T]>: each::<Vec<T>>() => Rc::from;
    [T: Cover] for Arc<[T]>: each::<Vec<T>>() => Arc::from;
    [T: ToOwned<Owned: Cover> + std::fmt::Debug + ?Sized + 'static] for Cow<'static, T>: each() => Cow::Owned;
    [T: Cover] for Wrapping<T>: each() => Wrapping;
    [T: Cover] for Saturating<T>: each() => Saturating;
    [T: Cover + Copy] for Cell<T>: each() => Cell::new;
    [T: Cover] for RefCell<T>: each() => RefCell::new;
    [T: Cover] for Mutex<T>: each() => Mutex::new;
    [T: Cover] for RwLock<T>: each() => RwLock::new;
    [T: Cover] for OnceCell<T>: each::<Option<T>>() => |inner| inner.map_or_else(Self::new, Self::from);
    [T: Cover] for OnceLock<T>: each::<Option<T>>() => |inner| inner.map_or_else(Self::new, Self::from);
    for RangeFull: each::<()>() => |()| ..;
    for Index: sample(any::<Index>()) => |index| index;
    for Duration: (each::<u64>().named("secs"), nanos()) => |(secs, nanos)| Self::new(secs, nanos);
    for SystemTime: (
        bounded().range(SECONDS).classes([("a leap day", 951_782_400), ("past 32 bits", 1 << 31)]).named("secs"),
        nanos(),
    ) => |(secs, nanos): (i64, u32)| {
        let whole = Duration::from_secs(secs.unsigned_abs());
        (if secs < 0 { Self::UNIX_EPOCH - whole } else { Self::UNIX_EPOCH + whole }) + Duration::new(0, nanos)
    };
    for Ipv4Addr: bounded::<u32>().classes([
        ("loopback", 0x7f00_0001),
        ("private", 0xc0a8_0001),
        ("link-local", 0xa9fe_0001),
        ("multicast", 0xe000_0001),
    ]) => Self::from_bits;
    for Ipv6Addr: bounded::<u128>().classes([
        ("mapped", 0xffff_7f00_0001),
        ("link-local", 0xfe80 << 112 | 1),
        ("multicast", 0xff02 << 112 | 1),
        ("two runs of zeros", 0x2001_0db8_0000_0000_0001_0000_0000_0001),
    ]) => Self::from_bits;
    for IpAddr: either(Self::V4, Self::V6) => |address| address;
    for SocketAddrV4: (each().named("ip"), each().named("port")) => |(ip, port)| Self::new(ip, port);
    for SocketAddrV6: (each().named("ip"), each().named("port")) => |(ip, port)| Self::new(ip, port, 0, 0);
    for SocketAddr: either(Self::V4, Self::V6) => |address| address;

    #[cfg(feature = "bytes")]
    for bytes::Bytes: each::<Vec<u8>>() => Self::from;
    #[cfg(feature = "bytes")]
    for bytes::BytesMut: each::<Vec<u8>>() => Self::from_iter;
    #[cfg(feature = "uuid")]
    for uuid::Uuid: bounded::<u128>().classes([
        ("version 1", 0xc232_ab00_9414_11ec_b3c8_9f6b_dece_d846),
        ("version 4", 0x9191_08f7_52d1_4320_9bac_f847_db41_48a8),
        ("version 7", 0x017f_22e2_79b0_7cc3_98c4_dc0c_0c07_398f),
    ]) => Self::from_u128;
}
