//! Signatures and bodies as people write them.

use std::borrow::Cow;
use std::error::Error;

use covary::prelude::*;
use proptest::prelude::*;

use crate::unsaved;

#[covary::test(config = unsaved())]
#[cfg_attr(any(), require(|gone| gone))]
#[cfg_attr(test, require(|kept, width| kept || width < 9))]
#[should_panic(expected = "minimal case: kept = true, width = 9\n")]
fn conditions_on_arguments<
    #[cfg(any())]
    #[cover(Gone)] T,
>(
    #[cfg(any())] gone: Gone,
    #[cfg(test)] kept: bool,
    #[cfg(not(test))] other: std::collections::HashMap<Gone, Gone>,
    #[cfg_attr(test, cover(values([1, 9])))]
    #[cfg_attr(not(test), cover(values([2])))]
    width: u8,
) {
    assert!(width < 9, "{kept}");
}

covertest! {
    #![proptest_config(unsaved())]

    #[test]
    #[cfg_attr(test, should_panic(expected = "minimal case: kept = 2\n"))]
    fn conditions_in_covertest(#[cfg(not(test))] gone in gone(), #[cfg(test)] kept in values([1, 2])) {
        prop_assert!(kept < 2);
    }
}

#[covary::test]
fn lifetimes_and_references<'a>(
    #[cover(values(["a", "bc"]))] word: &'a str,
    #[cover(values([Cow::Borrowed("d")]))] cow: Cow<'a, str>,
    #[sample("[e-f]{2}")] drawn: &str,
    text: &str,
    bytes: &mut [u8],
    flag: &bool,
) {
    bytes.fill(u8::from(*flag));
    assert!([word, &cow, drawn, text].concat().len() >= 4);
}

fn load(number: u8) -> Result<u8, Box<dyn Error>> {
    if number == 2 { Err("no such record".into()) } else { Ok(number) }
}

#[covary::test(config = unsaved())]
#[should_panic(
    expected = "minimal case: number = 2\nerror: returned an error: \"no such record\" at tests"
)]
fn a_boxed_error_beside_the_macros_of_proptest(#[cover(0..3)] number: u8) {
    prop_assume!(load(0)? == 0);
    prop_assert!(load(number)? < 3);
}

#[covary::test(config = unsaved())]
#[should_panic(
    expected = "minimal case: number = 1\nerror: assertion failed: load(number)? < 1 at tests"
)]
fn an_assertion_keeps_its_text(#[cover(0..2)] number: u8) {
    prop_assert!(load(number)? < 1);
}

#[covary::test(config = unsaved())]
#[should_panic(
    expected = "minimal case: flag = true, number = 4\nerror: returned an error: \"four\" at tests"
)]
fn a_declared_error_beside_them(
    flag: bool,
    #[sample(0..9)] number: u8,
) -> Result<(), Box<dyn Error>> {
    prop_assume!(number != 2);
    if !flag {
        return Ok(());
    }
    if load(number)? >= 4 { Err("four".into()) } else { Ok(()) }
}

#[test]
fn a_closure_borrows_its_locals() {
    let (names, limit, mut seen) = (vec!["a".to_owned(), "b".to_owned()], 3, Vec::new());
    let indices = 0..names.len();
    covertest!(|(name in values(&names), other in (&indices).prop_map(|at| &names[at]), #[cfg(not(test))] gone: Gone, number in any::<u8>().prop_map(|n| n % limit))| {
        prop_assert!(number < limit);
        seen.push(format!("{name}{other}"));
    });
    seen.sort();
    seen.dedup();
    assert_eq!(seen, ["aa", "ab", "ba", "bb"]);
}

#[test]
#[should_panic(expected = "minimal case: name = \"b\", number = 17")]
fn what_a_closure_borrows_is_shrunk() {
    let (names, offset) = (["a".to_owned(), "b".to_owned()], 10);
    covertest!(unsaved(), |(name in values(names.iter()), number in (0..100).prop_map(|n| n + offset))| {
        prop_assert!(name == "a" || number < 17);
    });
}

#[tokio::test]
#[covary::test(config = unsaved())]
#[should_panic(expected = "minimal case: flag = true")]
async fn the_runtime_s_attribute_may_come_first(flag: bool) {
    assert!(!tokio::spawn(async move { flag }).await.unwrap());
}

#[covary::test]
fn the_body_has_the_name_of_its_test(_flag: bool) {
    fn inside() {}
    assert!(
        std::any::type_name_of_val(&inside)
            .ends_with("::the_body_has_the_name_of_its_test::inside")
    );
}

#[test]
fn a_closure_borrows_a_strategy() {
    let (digits, mut greatest) = (0..10u8, 0);
    covertest!(|(digit in &digits, _flag in each::<bool>())| { greatest = greatest.max(digit); });
    assert!((1..10).contains(&greatest));
}

#[covary::test]
fn a_boxed_error_leaves_a_repeated_element(flag: bool) {
    let parse = |text: &str| -> Result<bool, Box<dyn std::error::Error>> { Ok(text.parse()?) };
    assert_eq!(vec![parse(&flag.to_string())?; 2], [flag, flag]);
}
