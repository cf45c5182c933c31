//! A case as the bytes that a fuzzer changes. Any bytes are some case, within its bounds.
//!
//! Values lie in them as they do in memory, so that a comparison which the fuzzer has traced shows it
//! what to write where. This is format 1 of a corpus. Missing bytes are zeros.
//!
//! | Choice | Bytes |
//! |---|---|
//! | An integer, a level, a variant | The fewest of 1, 2, 4, 8 or 16 that hold its range, the lowest first |
//! | A float, a `char` | Its bits |
//! | A text | Its UTF-8, and `FF` |
//! | A list of bytes | Those, and `FE A5`. `FE A6` stands for `FE`. |
//! | Another list, the steps of a model | A byte from `10` on before each element, and a lower one |
//! | A strategy | The first four words of its stream |
//!
//! The draws of the body follow the arguments.

mod reader;
mod writer;

pub(crate) use reader::{Decoder, TapeReader};
pub(crate) use writer::TapeWriter;

use std::any::TypeId;

use super::choice::{Choice, Whole};
use super::generator::{Generator, Scalars};

const END_OF_TEXT: u8 = 0xff;
const ESCAPE: u8 = 0xfe;
const END_OF_BYTES: u8 = 0xa5;
const ESCAPED: u8 = 0xa6;
const GOES_ON: u8 = 0x10;

/// What a body does with a tape.
pub(crate) enum Tape {
    /// It takes its draws from there.
    Played(TapeReader),
    /// It adds them.
    Recorded(TapeWriter),
}

#[derive(Clone, Copy)]
enum ScalarKind {
    Whole(Whole, Whole),
    Single,
    Double,
    Letter,
    Text,
}

impl ScalarKind {
    fn of(generator: &Generator, scalars: &Scalars) -> Self {
        let end = |is_low| {
            scalars.scalar.nearest(&Choice::Whole(Whole::signed(is_low, u128::MAX)))?.whole()
        };
        match end(true).zip(end(false)) {
            Some((least, greatest)) => Self::Whole(least, greatest),
            None if generator.form_type == TypeId::of::<f32>() => Self::Single,
            None if generator.form_type == TypeId::of::<f64>() => Self::Double,
            None if generator.form_type == TypeId::of::<char>() => Self::Letter,
            None => Self::Text,
        }
    }
}

/// How many bytes the numbers from `least` to `greatest` take.
fn width(least: Whole, greatest: Whole) -> usize {
    let most = greatest.magnitude.max(least.magnitude.saturating_sub(1));
    let bits = 128 - most.leading_zeros() + u32::from(least.is_negative);
    (bits.div_ceil(8).next_power_of_two() as usize).min(16)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use covary_engine::{Random, Solver};

    use super::*;
    use crate::env::Env;
    use crate::prelude::*;
    use crate::space::{Aim, describe_in_full};

    /// Corpora are kept, so these bytes must mean this case in every later release.
    #[test]
    fn format_1_of_a_corpus_opens() {
        type Value = (bool, u16, i8, f32, char, String, Vec<u8>, Vec<Option<u8>>);
        let plan = pairwise(each::<Value>()).resolve(&Env::default()).unwrap();
        let bytes =
            b"\x01\x34\x12\xfd\0\0\xc0\x3f\xe9\0\0\0GET\xffa\xfe\xa6\xfe\xa5\x10\x01\x07\x10\0\0";
        let (case, _) = Decoder::new(&plan.layout, plan.solver()).case(bytes);
        let (text, list) = ("GET".to_owned(), vec![Some(7), None]);
        let expected = (true, 0x1234, -3, 1.5, 'é', text, vec![b'a', 0xfe], list);
        assert_eq!(plan.layout.value(&case).take::<Value>(), expected);
    }

    #[test]
    fn each_case_comes_back_from_its_bytes_and_any_bytes_are_a_valid_case() {
        let numbers = (
            each::<(i8, u64, i128, f32, f64)>(),
            bounded::<i32>().range(-300..=7).also([9_000]),
            5..700,
        );
        let lists = each::<(Vec<u8>, Vec<Option<(char, String)>>, BTreeSet<u16>, [u8; 40])>();
        let ruled = (
            (0..4).named("low"),
            each::<u8>().named("high"),
            bounded::<String>().alphabet("ab").longest(3),
        );
        let space = (ruled, numbers, lists, sample(0..u64::MAX));
        let plan = pairwise(space).require(constraint!(|low: i32, high: u8| low < i32::from(high)));
        let plan = plan.resolve(&Env::default()).unwrap();
        let (layout, mut random) = (&plan.layout, Random::new(0));
        let mut decoder = Decoder::new(layout, Solver::new(&layout.model).unwrap());
        let mut taken = 0;
        for turn in 0..200 {
            let row =
                plan.solver().complete(&[], &layout.model.random_levels(&mut random)).unwrap();
            let case = layout.case(row, Aim::Style(4 * turn), &mut random);
            let (back, _) = decoder.case(&TapeWriter::of_case(layout, &case).bytes);
            assert!(
                case.refusal().is_some()
                    || describe_in_full(layout, &back) == describe_in_full(layout, &case)
            );
            let noise = Vec::from_iter(
                (0..random.below(400))
                    .map(|_| random.bits() as u8 | (random.below(2) as u8 * 0xf0)),
            );
            let (case, _) = decoder.case(&noise);
            if case.refusal().is_none() {
                type Ruled = (i32, u8, String);
                type Lists = (Vec<u8>, Vec<Option<(char, String)>>, BTreeSet<u16>, [u8; 40]);
                type Numbers = ((i8, u64, i128, f32, f64), i32, i32);
                let ((low, high, text), (_, small, place), _, _): (Ruled, Numbers, Lists, u64) =
                    layout.value(&case).take();
                assert!(
                    (-300..=7).contains(&small) && (5..700).contains(&place) && low < high.into()
                );
                assert!(text.len() <= 3 && text.chars().all(|letter| "ab".contains(letter)));
                taken += 1;
            }
        }
        assert!(taken > 150, "{taken}");
    }
}
