//! Integer arithmetic and formats, against wider integers and the standard library.

use std::num::{NonZeroU32, NonZeroUsize};

use self::Bug::*;
use super::Properties;
use crate::property::{Trigger::*, property};

#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Bug {
    #[default]
    Off,
    MidpointSumWraps,
    DivisorOfZeroUnchecked,
    QuotientWraps,
    ExactQuotientRoundsDown,
    ZeroHasNoDigits,
    LeastValueStaysNegative,
    VarintEndsAt128,
    TwoBytesHold32768,
    FullMaskShiftWraps,
    AlignedValueMovesUp,
    AlignmentWraps,
    NoItemsMakeOnePage,
    RootThroughFloat,
    NoLeapYearEvery400,
    TeensTakeUnitSuffix,
    OneUnitHoldsU10000,
}

fn midpoint_rounds_down(bug: Bug, (a, b): (i64, i64)) {
    let middle = match bug {
        MidpointSumWraps => a.wrapping_add(b) >> 1,
        _ => (a & b) + ((a ^ b) >> 1),
    };
    assert_eq!(i128::from(middle), (i128::from(a) + i128::from(b)) >> 1);
}

fn divide_down(bug: Bug, a: i32, b: i32) -> Option<i32> {
    if b == 0 && bug != DivisorOfZeroUnchecked || (a, b) == (i32::MIN, -1) && bug != QuotientWraps {
        return None;
    }
    let is_inexact = a.wrapping_rem(b) != 0 || bug == ExactQuotientRoundsDown && a != 0;
    Some(a.wrapping_div(b).wrapping_sub((is_inexact && (a < 0) != (b < 0)).into()))
}

fn divides(bug: Bug, (a, b): (i32, i32)) {
    let wide = (i64::from(a) * i64::from(b.signum())).checked_div_euclid(i64::from(b).abs());
    assert_eq!(divide_down(bug, a, b), wide.and_then(|quotient| quotient.try_into().ok()));
}

fn decimal(bug: Bug, number: i64) -> String {
    let mut rest = match bug {
        LeastValueStaysNegative => i128::from(number.wrapping_abs()),
        _ => i128::from(number).abs(),
    };
    let mut text = String::from(if number == 0 && bug != ZeroHasNoDigits { "0" } else { "" });
    while rest > 0 {
        text.insert(0, char::from(b'0' + (rest % 10) as u8));
        rest /= 10;
    }
    if number < 0 { format!("-{text}") } else { text }
}

fn prints(bug: Bug, number: i64) {
    assert_eq!(decimal(bug, number), number.to_string());
}

fn varint(bug: Bug, mut number: u32) -> Vec<u8> {
    let mut bytes = Vec::new();
    while number >= 0x80 + u32::from(bug == VarintEndsAt128) {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
    bytes
}

fn varint_round_trips(bug: Bug, number: u32) {
    let bytes = varint(bug, number);
    assert_eq!(bytes.iter().rfold(0, |high, byte| high << 7 | u32::from(byte & 0x7F)), number);
}

fn narrowest_form_round_trips(bug: Bug, number: i64) {
    let stored = match number {
        -128..=127 => i64::from(number as i8),
        -32_768..=32_767 => i64::from(number as i16),
        32_768 if bug == TwoBytesHold32768 => i64::from(number as i16),
        _ => number,
    };
    assert_eq!(stored, number);
}

fn masks_low_bits(bug: Bug, (word, bits): (u64, u32)) {
    let mask = match bits {
        ..64 => (1 << bits) - 1,
        64 if bug == FullMaskShiftWraps => 1u64.wrapping_shl(bits) - 1,
        _ => u64::MAX,
    };
    assert_eq!(u128::from(word & mask), u128::from(word) % (1 << bits.min(64)));
}

fn aligns_up(bug: Bug, (offset, unit): (u64, NonZeroU32)) {
    let unit = u64::from(unit.get());
    let gap = unit - offset % unit;
    let aligned = match bug {
        AlignedValueMovesUp => offset.checked_add(gap),
        AlignmentWraps => Some(offset.wrapping_add(gap % unit)),
        _ => offset.checked_add(gap % unit),
    };
    assert_eq!(aligned, offset.checked_next_multiple_of(unit));
}

fn counts_pages(bug: Bug, (items, per_page): (usize, NonZeroUsize)) {
    let is_empty = items == 0 && bug != NoItemsMakeOnePage;
    let pages = if is_empty { 0 } else { items.saturating_sub(1) / per_page + 1 };
    assert_eq!(pages, items.div_ceil(per_page.get()));
}

fn takes_the_root(bug: Bug, number: u64) {
    let guess = (number as f64).sqrt() as u64;
    let is_over = guess.checked_mul(guess).is_none_or(|square| square > number);
    assert_eq!(guess - u64::from(is_over && bug != RootThroughFloat), number.isqrt());
}

fn knows_leap_years(bug: Bug, year: u16) {
    let divides = |period| year.is_multiple_of(period);
    let is_leap = divides(4) && !divides(100) || divides(400) && bug != NoLeapYearEvery400;
    let leaps_until = |year: u32| year / 4 - year / 100 + year / 400;
    let next_cycle = u32::from(year) + 400;
    assert_eq!(is_leap, leaps_until(next_cycle) > leaps_until(next_cycle - 1));
}

fn picks_the_ordinal_suffix(bug: Bug, number: u32) {
    let is_teen = number / 10 % 10 == 1 && bug != TeensTakeUnitSuffix;
    let takes_th = is_teen || !(1..=3).contains(&(number % 10));
    let text = number.to_string();
    let ends_in = |ends: [&str; 3]| ends.iter().any(|end| text.ends_with(end));
    assert_eq!(takes_th, ends_in(["11", "12", "13"]) || !ends_in(["1", "2", "3"]));
}

fn encodes_utf16(bug: Bug, letter: char) {
    let code = u32::from(letter);
    let units = if code < 0x1_0000 + u32::from(bug == OneUnitHoldsU10000) {
        vec![code as u16]
    } else {
        vec![0xD800 | ((code - 0x1_0000) >> 10) as u16, 0xDC00 | (code & 0x3FF) as u16]
    };
    assert_eq!(units, letter.encode_utf16(&mut [0; 2]));
}

pub(super) fn all() -> Properties {
    let eight = NonZeroU32::new(8).expect("not zero");
    vec![
        property(midpoint_rounds_down, [(MidpointSumWraps, Common, (i64::MAX, 1))]),
        property(
            divides,
            [
                (DivisorOfZeroUnchecked, Boundary, (1, 0)),
                (QuotientWraps, Boundary, (i32::MIN, -1)),
                (ExactQuotientRoundsDown, Related, (-6, 3)),
            ],
        ),
        property(
            prints,
            [(ZeroHasNoDigits, Boundary, 0), (LeastValueStaysNegative, Boundary, i64::MIN)],
        ),
        property(varint_round_trips, [(VarintEndsAt128, Boundary, 128)]),
        property(narrowest_form_round_trips, [(TwoBytesHold32768, Boundary, 32_768)]),
        property(masks_low_bits, [(FullMaskShiftWraps, Boundary, (1, 64))]),
        property(
            aligns_up,
            [
                (AlignedValueMovesUp, Related, (16, eight)),
                (AlignmentWraps, Boundary, (u64::MAX, eight)),
            ],
        ),
        property(counts_pages, [(NoItemsMakeOnePage, Boundary, (0, NonZeroUsize::MIN))]),
        property(takes_the_root, [(RootThroughFloat, Boundary, u64::MAX)]),
        property(knows_leap_years, [(NoLeapYearEvery400, Chance, 2000)]),
        property(picks_the_ordinal_suffix, [(TeensTakeUnitSuffix, Chance, 112)]),
        property(encodes_utf16, [(OneUnitHoldsU10000, Boundary, '\u{10000}')]),
    ]
}
