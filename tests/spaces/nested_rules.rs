//! Constraints that read only some fields, or name a factor further inside.

use std::collections::BTreeSet;

use covary::prelude::*;

use crate::{Codec, Io, all, error_of};

#[derive(Debug, Clone, Cover)]
struct Side {
    io: Io,
    inner: Box<Inner>,
    switches: [bool; 24],
}

#[derive(Debug, Clone, Cover)]
struct Inner(Codec, (bool, bool));

#[derive(Debug, Cover)]
#[require(|near, far| near.io != Io::Mmap || far.inner.0 == Codec::None)]
#[require(|near, far| near.switches[3] || !far.inner.1.0)]
struct Link {
    near: Side,
    far: Side,
}

#[test]
fn a_rule_costs_only_the_fields_that_it_reads() {
    let rows: Vec<Link> = pairwise(each::<Link>()).rows().collect();
    let ruled: BTreeSet<_> =
        rows.iter().map(|own| (own.near.io, own.far.inner.0 == Codec::None)).collect();
    assert!(ruled.len() == 5 && !ruled.contains(&(Io::Mmap, false)));
    let ruled: BTreeSet<_> =
        rows.iter().map(|own| (own.near.switches[3], own.far.inner.1.0)).collect();
    assert!(ruled.len() == 3 && !ruled.contains(&(false, true)));
}

#[derive(Debug, Clone, Copy, PartialEq, Cover)]
struct Pair {
    a: bool,
    b: bool,
}

impl Pair {
    #[expect(clippy::misnamed_getters, reason = "a method need not read its namesake")]
    fn a(self) -> bool {
        self.b
    }
}

#[test]
fn any_other_use_of_a_value_counts_as_all_of_it() {
    macro_rules! other {
        ($pair:ident.a) => {
            $pair.b
        };
    }
    let rules = [
        constraint!(|pair: Pair| pair.a()),
        constraint!(|pair: Pair| other!(pair.a)),
        constraint!(|pair: Pair| format!("{pair:?}").contains("b: true")),
        constraint!(|pair: Pair| Pair { a: pair.a, ..pair }.b),
        constraint!(|pair: Pair| matches!(pair, Pair { b: true, .. })),
    ];
    for rule in rules {
        let rows = all(each::<Pair>().named("pair").require(rule.clone()));
        assert_eq!(rows, [Pair { a: false, b: true }, Pair { a: true, b: true }], "{rule:?}");
    }
    let swapped = each::<Pair>().cover_map(|Pair { a, b }| Pair { a: b, b: a }).named("pair");
    assert!(
        all(swapped.require(constraint!(|pair: Pair| pair.a)))
            .iter()
            .map(|own| own.a)
            .eq([true; 2])
    );
}

#[test]
fn a_rule_on_a_whole_wide_value_says_what_to_write() {
    let plan = pairwise(each::<Side>().named("side"))
        .require(constraint!(|side: Side| side.clone().io == Io::Mmap));
    assert!(error_of(plan).ends_with("or read single fields, as in `net.tls`"));
}

#[derive(Debug, Cover)]
#[require(|native_tls, rustls| !(native_tls && rustls))]
#[require(|h2 @ "http/2", io| !h2 || io == Io::Direct)]
struct Build {
    #[cover(subsets(["native-tls", "rustls", "http/2"]))]
    features: Vec<&'static str>,
    io: Io,
}

#[test]
fn a_rule_names_a_factor_that_is_no_identifier() {
    let rows = all(each::<Build>());
    assert_eq!(rows.len(), 3 * (3 + 1));
    assert!(rows.iter().all(|own| own.io == Io::Direct || !own.features.contains(&"http/2")));

    let plan = pairwise(subsets(["a-b", "a.b"])).require(constraint!(|a_b: bool| a_b));
    assert!(error_of(plan).contains("may be `a-b` and `a.b`; say which, as in `a_b @ \"a-b\"`"));
}
