//! The procedural macros, documented here so that their examples can use this crate.

/// Derives [`Cover`](trait@crate::Cover) for a struct or an enum.
///
/// Each field is covered on its own. An enum's variants are the levels of one factor, simplest
/// first, and a variant's fields count only in the rows that choose it.
///
/// | On | Attribute | Meaning |
/// |---|---|---|
/// | a field | none | The levels or classes of its type, or else its `Arbitrary`. |
/// | a field | `#[cover(SPACE)]` | The values of that [`Space`](crate::Space), which may name earlier fields. |
/// | a field | `#[sample(STRATEGY)]` | Steered, from that proptest strategy. |
/// | a field | `#[arbitrary]` | Random, from quickcheck's `Arbitrary`. |
/// | a struct or variant | `#[require(CLOSURE)]` | A constraint over the fields that it names. |
/// | a variant | `#[cover(weight = N)]` | See [`weights`](crate::Space::weights). |
/// | a variant | `#[cover(negative)]` | See [`negative`](crate::Space::negative). |
/// | a variant | `#[cover(skip)]` | It is never chosen. |
/// | a recursive type | `#[cover(size = N)]` | Its values have up to that many nodes. |
///
/// ```
/// use covary::prelude::*;
///
/// #[derive(Debug, Cover)]
/// enum Codec {
///     None,
///     #[require(|level, dict| level > 1 || !dict)]
///     Zstd { #[cover(values([1, 22]))] level: u8, dict: bool },
/// }
///
/// assert_eq!(exhaustive(each::<Codec>()).rows().count(), 4);
/// ```
pub use covary_macros::Cover;
/// `proptest!` or `quickcheck!`, with [that one word changed](crate::guide::moving).
///
/// An argument `in` a [`Space`](crate::Space) is covered. One `in` a strategy is steered, and so are
/// a range and `name: Type`, which mean what they do in `proptest!`. A function takes the `#[require]`
/// and `#[example]` of [`test`](macro@crate::test), and its options as `#[covary(..)]`. The
/// closure form, `covertest!(|(n in 0..limit)| ..)`, may borrow locals.
///
/// ```
/// use covary::prelude::*;
/// use proptest::prelude::*;
///
/// covertest! {
///     #![proptest_config(ProptestConfig::with_cases(50))]
///
///     # /*
///     #[test]
///     # */
///     #[covary(exhaustive)]
///     #[require(|radix, upper| radix > 10 || !upper)]
///     fn parses(radix in values([2, 10, 16]), upper in each::<bool>(), digit in 0..2u32) {
///         let symbol = char::from_digit(digit, radix).unwrap();
///         let symbol = if upper { symbol.to_ascii_uppercase() } else { symbol };
///         prop_assert_eq!(symbol.to_digit(radix), Some(digit));
///     }
/// }
/// # parses();
/// ```
pub use covary_macros::covertest;
/// [`test`](macro@crate::test) for a quickcheck property: the same arguments, rules and options,
/// and a body that returns any `Testable`.
///
/// ```test_harness
/// #[covary::quickcheck(strength = 2)]
/// fn sorts(stable: bool, reverse: bool, #[arbitrary] mut data: Vec<u8>) -> bool {
///     if reverse { data.reverse() }
///     if stable { data.sort() } else { data.sort_unstable() }
///     data.is_sorted()
/// }
/// ```
#[cfg(feature = "quickcheck")]
pub use covary_macros::quickcheck;
/// A constraint on a test or a derived type. It goes below the attribute that reads it; see
/// [`test`](macro@crate::test).
pub use covary_macros::require;
/// Turns a function into a test that covers its arguments.
///
/// ```test_harness
/// use covary::prelude::*;
/// use proptest::prelude::*;
///
/// #[covary::test(strength = 2)]
/// #[require(|width, size| width > 1 || size != "large")]
/// #[example(width = 8, data = vec![0xff])]
/// fn chunks_add_up(
///     reverse: bool,
///     #[cover(values([1, 2, 8]))] width: usize,
///     #[cover(classes!["small" => 0..16, "large" => 16..256])] size: usize,
///     #[sample(any::<Vec<u8>>())] mut data: Vec<u8>,
/// ) {
///     data.resize(size, 0);
///     if reverse {
///         data.reverse();
///     }
///     prop_assert_eq!(data.chunks(width).map(<[u8]>::len).sum::<usize>(), size);
/// }
/// ```
///
/// An argument takes the attributes of a [derived](macro@crate::Cover) field, and its space may
/// name earlier arguments. A generic parameter lists its types or constants, as in
/// `fn t<#[cover(u8, i64)] T, #[cover(1, 16)] const N: usize>(..)`. The body may panic,
/// use `prop_assert!`, `prop_assume!` and `?`, or return a `Result<(), E>`.
///
/// `#[require]` is a closure whose parameters name arguments, which it takes by value. An argument
/// of `classes!` or `labelled!`, and a type, reach it as a [`Class`](crate::Class). `#[example]` takes the entries of
/// [`example!`](crate::example!).
///
/// # Options
///
/// | Option | Meaning |
/// |---|---|
/// | `strength = N`, `exhaustive` | How much to cover. The default is 2, or 1 for one factor. |
/// | `strength_of([a, b, c], N)`, `group([a, b], N)` | As on [`Plan`](crate::Plan). |
/// | `seed`, `effort`, `search_time`, `max_rows`, `max_tuples`, `max_conflicts` | `= value`, as on `Plan`. |
/// | `keep_rows`, `suite_file` | The same, with the feature `suite`. |
/// | `cases`, `cases_for`, `must_reach`, `config`, `timeout`, `name`, `regressions` | `= value`, as on `Plan`. |
/// | `explain_runs`, `explain_time` | `= value`, as on `Plan`. |
/// | `explain`, `fork`, `keep_going`, `rows_only` | `= true` or `= false`, as on `Plan`. Alone, each means `true`. |
/// | `block_on = function` | Runs the future of an `async fn`. |
/// | `one_runtime` | All cases share one runtime. It needs the feature `async`. |
///
/// An `async fn` may instead have its runtime's attribute, such as `#[tokio::test]`, below this
/// one. Each case then gets a new runtime, unless `one_runtime` is set.
pub use covary_macros::test;
/// Types and constants as factors, for the builder. Each value is the expression after `=>`, with
/// the names standing for one row's levels, as a [`Labelled`](crate::Labelled).
///
/// A constraint takes a type as a [`Class`](crate::Class), and a constant as its value. The
/// expression is compiled for every combination, of which there may be 1,024.
///
/// ```
/// use covary::prelude::*;
///
/// fn fills<T: Default + Copy, const N: usize>(extra: usize) {
///     assert!([T::default(); N].iter().chain(&vec![T::default(); extra]).count() == N + extra);
/// }
///
/// let checks = types![T in [u8, f64], const N: usize in [0, 16] => fills::<T, N>];
/// pairwise((checks, 0..3))
///     .require(constraint!(|T: Class, N: usize| T != "f64" || N > 0))
///     .run(|(check, extra)| check(extra));
/// ```
pub use covary_macros::types;
/// The space of an enum that you cannot derive on. It fails to compile if a variant is missing.
///
/// A payload's fields are given spaces; `_`, or a field's name alone, takes every value of its
/// type. A last `..` leaves the other variants out, as a `#[non_exhaustive]` enum needs.
///
/// ```
/// use std::io::SeekFrom;
///
/// use covary::prelude::*;
///
/// let seeks = variants![
///     SeekFrom::Start(values([0, 1])),
///     SeekFrom::Current(-1..=1),
///     SeekFrom::End(values([0])),
/// ];
/// assert_eq!(exhaustive(seeks).rows().count(), 6);
/// ```
pub use covary_macros::variants;
