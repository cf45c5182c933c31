//! A binary codec and an escaper of text, against their decoders.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest_derive::Arbitrary;

use self::{Bug::*, Frame::*};
use crate::property::{Properties, Trigger::*, property_of};

#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Bug {
    #[default]
    Off,
    VarintOf128TakesOneByte,
    ZeroTakesNoBytes,
    LongestBodyIsRefused,
    PlusIsLeftBare,
    PercentIsLeftBare,
    OuterSpaceIsTrimmed,
}

const LONGEST: usize = 255;

#[derive(Debug, Clone, PartialEq, Arbitrary)]
pub(crate) enum Frame {
    Ping,
    Ack(u64),
    Data(#[proptest(strategy = "vec(any::<u8>(), 0..=LONGEST)")] Vec<u8>),
}

fn encode(bug: Bug, frame: &Frame) -> Vec<u8> {
    let (tag, mut number, body) = match frame {
        Ping => return vec![0],
        Ack(id) => (1, *id, &[][..]),
        Data(body) => (2, body.len() as u64, &body[..]),
    };
    let mut bytes = vec![tag];
    while number >= 128 + u64::from(bug == VarintOf128TakesOneByte) {
        bytes.push(number as u8 | 128);
        number >>= 7;
    }
    bytes.extend((number != 0 || bug != ZeroTakesNoBytes).then_some(number as u8));
    [&bytes, body].concat()
}

fn decode(bug: Bug, bytes: &[u8]) -> Option<Frame> {
    let (&tag, rest) = bytes.split_first()?;
    if tag == 0 {
        return Some(Ping);
    }
    let (digits, body) = rest.split_at(rest.iter().position(|&byte| byte < 128)? + 1);
    let number = digits.iter().rfold(0, |number, byte| number << 7 | u64::from(byte & 127));
    let fits = body.len() + usize::from(bug == LongestBodyIsRefused) <= LONGEST;
    match tag {
        1 => Some(Ack(number)),
        _ => (fits && number == body.len() as u64).then(|| Data(body.to_vec())),
    }
}

fn round_trips(bug: Bug, (frame,): (Frame,)) {
    assert_eq!(decode(bug, &encode(bug, &frame)), Some(frame));
}

fn escapes(bug: Bug, (text,): (String,)) {
    let escape = |letter: char| match letter {
        ' ' => "+".to_owned(),
        '+' if bug == PlusIsLeftBare => "+".to_owned(),
        '%' if bug == PercentIsLeftBare => "%".to_owned(),
        _ if letter.is_alphanumeric() => letter.to_string(),
        _ => format!("%{:02X}", letter as u8),
    };
    let text_to_send = if bug == OuterSpaceIsTrimmed { text.trim() } else { &text };
    let escaped = text_to_send.chars().map(escape).collect::<String>().replace('+', " ");
    let mut parts = escaped.split('%');
    let start = parts.next().unwrap_or_default().to_owned();
    let plain = parts.fold(start, |plain, part| {
        let byte = u8::from_str_radix(&part[..2], 16).expect("two digits follow");
        format!("{plain}{}{}", char::from(byte), &part[2..])
    });
    assert_eq!(plain, text);
}

pub(super) fn all() -> Properties {
    vec![
        property_of(
            (any::<Frame>,),
            round_trips,
            [
                (VarintOf128TakesOneByte, Boundary, (Ack(128),)),
                (ZeroTakesNoBytes, Boundary, (Ack(0),)),
                (LongestBodyIsRefused, Size, (Data(vec![0; LONGEST]),)),
            ],
        ),
        property_of(
            (|| "[ -~]{0,16}",),
            escapes,
            [
                (PlusIsLeftBare, Chance, ("a+b".into(),)),
                (PercentIsLeftBare, Chance, ("5%".into(),)),
                (OuterSpaceIsTrimmed, Chance, ("a ".into(),)),
            ],
        ),
    ]
}
