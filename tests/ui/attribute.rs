use covary::prelude::*;

#[require(|a| a)]
#[covary::test]
fn rule_above(a: bool) {}

#[covary::test(strenght = 2)]
fn unknown_option(a: bool) {}

#[covary::test(strength = 2, exhaustive)]
fn two_depths(a: bool) {}

#[covary::test]
#[require(|n| n > 0)]
fn rule_on_a_sample(a: bool, #[sample(0..9)] n: u8) {}

#[covary::test]
#[require(a != b)]
fn rule_is_no_closure(a: bool, b: bool) {}

#[covary::test]
#[example(c = true)]
fn unknown_in_example(a: bool, b: bool) {}

#[covary::test(strength_of([a, c], 2))]
fn unknown_in_option(a: bool, b: bool) {}

#[covary::test]
async fn no_runtime(a: bool) {}

#[covary::test]
fn generic<T>(a: T) {}

#[covary::test]
fn too_many_instances<
    #[cover(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10)] const A: u8,
    #[cover(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10)] const B: u8,
    #[cover(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10)] const C: u8,
>() {
}

#[covary::test]
#[require(|n| n > 0)]
fn rule_on_a_generic_value<#[cover(u8, u16)] T>(n: T) {}

#[covary::test]
fn values_of_rstest(#[values(1, 2)] n: u8) {}

#[covary::test]
#[sqlx::test]
async fn runtime_with_no_main(a: bool) {}

#[tokio::test]
#[covary::test]
async fn runtime_above(a: bool) {
    proptest::prop_assert!(a);
}

#[covary::test]
fn any_path(paths: Vec<std::path::PathBuf>) {}

#[covary::test]
fn bare_levels(#[cover(1, 2, 8)] threads: u8) {}

fn main() {}
