//! Types and constants as factors.

use std::any::{type_name, type_name_of_val};
use std::collections::{BTreeSet, VecDeque};
use std::sync::Mutex;

use covary::prelude::*;
use proptest::prelude::*;

use crate::{causes, failure_of, unsaved};

trait Engine {
    const LANES: usize;
    type Word: Default;
}

struct Naive;
struct Simd;

impl Engine for Naive {
    const LANES: usize = 1;
    type Word = u8;
}

impl Engine for Simd {
    const LANES: usize = 4;
    type Word = u32;
}

#[covary::test(config = unsaved())]
#[should_panic(expected = "cause: E = Simd, N = 16\n  fails for all 2 combinations of pad")]
fn a_report_names_the_type<#[cover(Naive, Simd)] E: Engine, #[cover(1, 4 * 4)] const N: usize>(
    pad: bool,
) {
    prop_assert!(E::LANES * [pad; N].len() < 64);
}

#[covary::test(config = unsaved(), fork)]
#[should_panic(expected = "minimal case: C = VecDeque<(u8, &'static str)>, flag = true")]
fn a_child_runs_the_same_type<#[cover(Vec<u8>, VecDeque<(u8, &'static str)>)] C>(flag: bool) {
    assert!(!flag || !type_name::<C>().contains("Deque"));
}

#[covary::test(exhaustive)]
#[require(|E, N| E != "Naive" || N < 16)]
#[example(E in "Simd", N = 16)]
fn rules_and_examples_name_them<
    #[cover(Naive, Simd, #[cfg(any())] Gone)] E,
    #[cover(1, 16)] const N: usize,
>()
where
    E: Engine,
{
    static SEEN: Mutex<Vec<(usize, usize)>> = Mutex::new(Vec::new());
    let mut seen = SEEN.lock().unwrap();
    seen.push((E::LANES, N));
    assert!([(4, 16), (1, 1), (4, 1)].starts_with(&seen));
}

#[covary::test(config = unsaved())]
#[should_panic(expected = "minimal case: T = u16, N = 2, words = [0, 256]")]
fn an_argument_has_the_type_of_its_row<
    #[cover(u8, u16)] T: Into<u32> + Copy,
    #[cover(1, 2)] const N: usize,
>(
    words: [T; N],
) {
    assert!(words.iter().skip(1).all(|&word| word.into() < 256));
}

#[covary::test(config = unsaved())]
#[should_panic(expected = "minimal case: E = Simd, lane = 3, word = 0")]
fn a_space_may_name_a_type<#[cover(Naive, Simd)] E: Engine>(
    #[cover(0..E::LANES)] lane: usize,
    #[sample(any::<<E as Engine>::Word>())] word: <E as Engine>::Word,
) {
    let _ = word;
    assert!(lane < E::LANES.min(3));
}

#[covary::test]
fn a_level_may_name_an_earlier_type<#[cover(u8, bool)] T, #[cover(Vec<T>, BTreeSet<T>)] C>(items: C)
where
    C: IntoIterator<Item = T>,
{
    assert!(items.into_iter().all(|item| type_name_of_val(&item) == type_name::<T>()));
}

fn width<E: Engine, const N: usize>(pad: bool) -> usize {
    E::LANES * N + usize::from(pad)
}

#[test]
fn the_builder_covers_types() {
    let widths = types![E in [Naive, Simd], const N: usize in [1, 16] => width::<E, N>];
    let plan = exhaustive((widths.named("width"), each::<bool>().named("pad")));
    assert!(plan.rows().map(|(width, pad)| width(pad)).eq([1, 2, 16, 17, 4, 5, 64, 65]));

    let plan = plan.require(constraint!(|E: Class, N: usize| E != "Simd" || N == 1));
    let failure = failure_of(plan, |(width, pad)| assert!(width(pad) < 17));
    assert_eq!(failure.minimal_case(), Some("width = <Naive, 16>, pad = true"));
    assert_eq!(causes(&failure), ["width.N = 16, pad = true"]);
}
