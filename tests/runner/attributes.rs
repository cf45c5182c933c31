use std::num::ParseIntError;
use std::sync::atomic::{AtomicUsize, Ordering};

use covary::prelude::*;
use proptest::prelude::*;

use crate::{Codec, Io, unsaved};

#[covary::test(strength = 2, config = unsaved())]
#[require(|io, codec| io != Io::Mmap || codec == Codec::None)]
#[require(|threads, size| threads > 1 || size != "Just(0)")]
#[should_panic(
    expected = "minimal case: io = Direct, codec = None, threads = 2, size = 0, data = []"
)]
fn arguments_of_every_kind(
    io: Io,
    codec: Codec,
    #[cover(values([1, 2, 8]))] threads: u8,
    #[cover(classes![Just(0), 1..4096])] size: usize,
    #[sample(any::<Vec<u8>>())] data: Vec<u8>,
) {
    if io == Io::Mmap {
        assert_eq!(codec, Codec::None);
        return;
    }
    prop_assume!(data.len() < 90);
    prop_assert!(io != Io::Direct || size > 0, "{threads}");
}

#[covary::test(exhaustive, config = unsaved(), explain = false)]
#[example(text = "x".to_owned(), r#type = true)]
#[should_panic(
    expected = "row 1 of 2 (exhaustive)\nminimal case: type = false, text = \"x\"\nerror: returned an error: ParseIntError"
)]
fn a_result_and_an_example(
    r#type: bool,
    #[sample("[0-9]")] text: String,
) -> Result<(), ParseIntError> {
    text.parse::<u8>().map(|number| assert!(r#type || number < 10))
}

#[covary::test(strength_of([a, b, c], 3), config = unsaved(), keep_going)]
#[should_panic(expected = "cause: a = true, b = true, c = true")]
fn mixed_strength(a: bool, b: bool, c: bool, _d: bool, (_e, _f): (bool, Io)) {
    assert!(!(a && b && c));
}

#[covary::test(group([a, b], 1), seed = 3, effort = Effort::Fast, max_rows = 4)]
fn a_group_keeps_few_combinations(a: bool, b: bool, _c: bool) {
    static SEEN: AtomicUsize = AtomicUsize::new(0);
    let combination = 1 << (2 * usize::from(a) + usize::from(b));
    assert!((SEEN.fetch_or(combination, Ordering::Relaxed) | combination).count_ones() <= 2);
}

#[covary::test]
fn the_body_can_tell_a_negative_row(
    #[cover(classes!["digits" => "[0-9]", "junk" => "[a-z]"].negative(["junk"]))] text: String,
    #[cover(row_is_negative())] is_negative: bool,
) {
    assert_eq!(text.parse::<u8>().is_err(), is_negative);
}

#[covary::test(config = unsaved())]
#[should_panic(expected = "cause: a = true, m = true")]
#[rustfmt::skip]
fn more_than_twelve_arguments(
    a: bool, _b: bool, _c: bool, _d: bool, _e: bool, _f: bool, _g: bool,
    _h: bool, _i: bool, _j: bool, _k: bool, _l: bool, m: bool,
) {
    assert!(!(a && m));
}

#[covary::test(config = unsaved())]
#[tokio::test]
#[should_panic(expected = "minimal case: io = Mmap")]
async fn async_on_tokio(io: Io) {
    let same = tokio::spawn(async move { io }).await?;
    prop_assert_ne!(same, Io::Mmap);
}

fn block_on<F: Future>(future: F) -> F::Output {
    tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(future)
}

#[covary::test(block_on = block_on, config = unsaved())]
#[should_panic(expected = "minimal case: io = Direct")]
async fn async_on_any_runtime(io: Io) -> Result<(), TestCaseError> {
    tokio::task::yield_now().await;
    prop_assert_ne!(io, Io::Direct);
    Ok(())
}

covertest! {
    #![proptest_config(unsaved())]

    #[test]
    #[covary(exhaustive)]
    #[require(|io, size| io != Io::Buffered || size == "big")]
    #[example(n = 7)]
    #[should_panic(expected = "minimal case: io = Mmap, size = 0, n = 5, flag = false, 4 = (0, 0)")]
    fn covertest_takes_the_syntax_of_proptest(
        io in each::<Io>(),
        size in classes![Just(0_u8), "big" => 1..9],
        mut n in 0..100_u32,
        flag: bool,
        (_x, _y) in (0..9, 0..9),
    ) {
        n += 1;
        prop_assert!(size > 0 || n <= 5, "{io:?} and {flag}");
    }
}

#[test]
fn covertest_takes_a_closure() {
    let mut runs = 0;
    covertest!(|(_a in values(0..3), _b in (each::<bool>(), each::<bool>()))| runs += 1);
    assert_eq!(runs, 6);
    covertest!(ProptestConfig::with_cases(10), |(_a in values(0..3), _b: u8)| runs += 1);
    assert_eq!(runs, 16);
}
