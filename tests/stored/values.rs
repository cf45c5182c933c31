//! Saved failures of format 2, which spell out the values of ordinary types.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;
use std::ops::Range;
use std::time::Duration;

use covary::prelude::*;
use covary::{Labelled, Plan};
use proptest::prelude::*;

use crate::WRITTEN_BY_0_2_0;

#[derive(Debug, PartialEq, Cover)]
enum Op {
    Put { key: u64, text: String, sync: bool },
    Delete(u64),
    Scan(Option<Range<i8>>),
    Flush,
}

#[derive(Debug, PartialEq, Cover)]
enum Expr {
    Lit(i32),
    Neg(Box<Expr>),
    Add(Box<Expr>, Box<Expr>),
    Call(String, Vec<Expr>),
}

#[derive(Debug, PartialEq, Cover)]
struct Layer {
    #[cover(values([1, 8]))]
    threads: u8,
    limit: u16,
    parent: Option<Box<Layer>>,
}

#[derive(Debug, PartialEq, Cover)]
struct Slice {
    #[cover(values([1, 4]))]
    len: usize,
    #[cover(0..len)]
    start: usize,
    text: String,
    #[cover(0..=text.len())]
    cut: usize,
    #[sample(start..100)]
    end: usize,
}

#[derive(Debug, PartialEq, Cover)]
struct Packet {
    #[cover(classes!["low" => 0..1024, "high" => 1024..])]
    port: u16,
    #[sample("[a-z]{0,8}")]
    name: String,
}

/// Asserts that the first value of a run is the one that was saved, which `is_bug` made fail.
fn opens<T: Debug + 'static>(plan: Plan<T>, saved: &str, is_bug: impl Fn(&T) -> bool) {
    let (plan, mut first) = (plan.regressions(WRITTEN_BY_0_2_0), None);
    plan.run(|value| _ = first.get_or_insert(value));
    assert_eq!(format!("{:?}", first.as_ref().unwrap()), saved);
    assert!(is_bug(&first.unwrap()));
}

#[test]
fn numbers() {
    let plan = pairwise(each::<(u128, i64, f32, f64, Duration)>());
    opens(
        plan,
        "(1267650600228229401496703205377, -70001, NaN, -1.0, 1ns)",
        |&(wide, low, single, double, time)| {
            wide > 1 << 100 && low < -70_000 && single.is_nan() && double < -0.5 && !time.is_zero()
        },
    );
}

#[test]
fn text() {
    let space = (each::<String>().named("text"), each::<char>().named("letter"), each::<String>());
    opens(pairwise(space), r#"("\"\n", '\u{88f1e}', "")"#, |(text, letter, _)| {
        text.contains('\n') && text.contains('"') && letter.len_utf8() == 4
    });
}

#[test]
fn a_list_of_operations() {
    opens(
        pairwise(each::<Vec<Op>>().named("ops")),
        r#"[Flush, Scan(Some(-1..0)), Put { key: 500, text: "é", sync: true }]"#,
        |ops| {
            ops.iter()
                .any(|op| matches!(op, Op::Put { key: 500.., sync: true, text } if text.len() > 1))
                && ops.iter().any(|op| matches!(op, Op::Scan(Some(Range { start: ..0, .. }))))
                && ops.contains(&Op::Flush)
        },
    );
}

#[test]
fn maps_and_sets() {
    let plan = pairwise(each::<(BTreeMap<String, Vec<u8>>, BTreeSet<i16>)>());
    opens(plan, r#"({"": [], "a": [10]}, {0, 1, 2})"#, |(map, set)| {
        map.len() > 1 && map.values().flatten().any(|&byte| byte > 9) && set.len() > 2
    });
}

#[test]
fn trees() {
    let space = (each::<Expr>().named("expr"), each::<Layer>().named("layer"));
    opens(
        pairwise(space),
        r#"(Call("", [Neg(Add(Lit(0), Lit(-1)))]), Layer { threads: 1, limit: 0, parent: Some(Layer { threads: 8, limit: 7, parent: None }) })"#,
        |(expr, layer)| {
            let text = format!("{expr:?}");
            ["Add", "[Neg", "Lit(-"].iter().all(|part| text.contains(part))
                && layer
                    .parent
                    .as_ref()
                    .is_some_and(|parent| parent.threads == 8 && parent.limit > 6)
        },
    );
}

#[test]
fn a_shape() {
    let plan = exhaustive(each::<Option<Expr>>());
    opens(plan, "Some(Add(Lit(1), Neg(Lit(0))))", |expr| {
        format!("{expr:?}").contains("Add(Lit(1), Neg")
    });
}

#[test]
fn a_long_array() {
    let plan = covering(each::<[u8; 40]>().named("page"), 1);
    let mut page = [0; 40];
    (page[3], page[37]) = (1, 200);
    opens(plan, &format!("{page:?}"), |page| page[3] > 0 && page[37] >= 200);
}

fn is_odd(Slice { start, text, cut, end, .. }: &Slice) -> bool {
    *start == 2 && text.len() > 4 && (2..text.len()).contains(cut) && *end > 40
}

#[test]
fn dependent_values() {
    opens(
        pairwise(each::<Slice>()),
        r#"Slice { len: 4, start: 2, text: "日aa日", cut: 2, end: 41 }"#,
        is_odd,
    );
}

#[test]
fn dependent_values_in_a_list() {
    opens(
        pairwise(each::<Vec<Slice>>()),
        r#"[Slice { len: 4, start: 2, text: "aaaaa", cut: 2, end: 42 }]"#,
        |all| all.iter().any(is_odd),
    );
}

#[test]
fn labelled_values() {
    let steps = labelled!["double" => |n: u32| n * 2, "plus one" => |n| n + 1];
    let files = values([Labelled::new("a.txt", 1), Labelled::new("b (2).txt", 2)]);
    let sizes = bounded::<u32>().range(..1_000).also([4_096]);
    let plan = pairwise((steps.named("step"), files.named("file"), sizes.named("size")));
    opens(plan, "(plus one, b (2).txt, 4096)", |(step, file, size)| step(*size) + **file == 4_099);
}

#[test]
fn a_strategy_inside_a_list() {
    let space = (each::<Vec<Packet>>(), bounded::<Vec<u32>>().of(sample(any::<u32>())));
    opens(
        pairwise(space),
        r#"([Packet { port: 5224, name: "epg" }], [1034])"#,
        |(packets, keys)| {
            packets.iter().any(|own| own.port > 5_000 && own.name.len() > 2)
                && keys.iter().any(|&key| key > 1_000)
        },
    );
}

#[test]
fn a_mapped_sample_that_depends_on_a_level() {
    let places =
        values([9, 9_000]).cover_flat_map(|len| sample(0..len).cover_map(move |at| (len, at)));
    opens(pairwise(places), "(9000, 1235)", |&(_, at)| at > 1_234);
}

#[test]
fn a_mapped_sample_that_depends_on_a_drawn_value() {
    let places = sample(1..9_000).cover_flat_map(|len| sample(0..len).cover_map(move |at| [at]));
    opens(pairwise((each::<bool>(), places)), "(false, [1235])", |&(_, [at])| at > 1_234);
}
