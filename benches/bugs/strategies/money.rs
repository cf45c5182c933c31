//! Amounts of money: printing them, and sharing them out.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use self::Bug::*;
use crate::property::{Properties, Trigger::*, property_of};

#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Bug {
    #[default]
    Off,
    LeastAmountStaysNegative,
    SignLostUnderOneUnit,
    FractionNotPadded,
    ZeroWeightTakesRest,
    NothingGivesNoShares,
    FullDiscountIsRefused,
}

prop_compose! {
    /// Minor units, and the decimals of the currency.
    fn amount()(minor in any::<i64>(), decimals in select(vec![0u32, 2, 3])) -> (i64, u32) {
        (minor, decimals)
    }
}

fn prints(bug: Bug, ((minor, decimals),): ((i64, u32),)) {
    let size = if bug == LeastAmountStaysNegative {
        minor.wrapping_abs().into()
    } else {
        i128::from(minor).abs()
    };
    let (whole, part) = (size / 10i128.pow(decimals), size % 10i128.pow(decimals));
    let sign = if minor < 0 && (whole != 0 || bug != SignLostUnderOneUnit) { "-" } else { "" };
    let width = if bug == FractionNotPadded { 0 } else { decimals as usize };
    let text = match decimals {
        0 => format!("{sign}{whole}"),
        _ => format!("{sign}{whole}.{part:0width$}"),
    };
    assert_eq!(text.replace('.', "").parse(), Ok(minor));
}

fn weights() -> impl Strategy<Value = Vec<u64>> {
    vec(0..=100u64, 1..=8).prop_filter("all are zero", |weights| weights.iter().any(|&w| w > 0))
}

fn shares_out(bug: Bug, (cents, weights): (u64, Vec<u64>)) {
    let total: u64 = weights.iter().sum();
    let mut shares: Vec<u64> = weights.iter().map(|weight| cents * weight / total).collect();
    let rest = cents - shares.iter().sum::<u64>();
    let takers = (0..weights.len()).filter(|&at| weights[at] > 0 || bug == ZeroWeightTakesRest);
    takers.take(rest as usize).for_each(|at| shares[at] += 1);
    if bug == NothingGivesNoShares && cents == 0 {
        shares.clear();
    }
    assert_eq!((shares.iter().sum(), shares.len()), (cents, weights.len()));
    assert!(shares.iter().zip(&weights).all(|(&share, &weight)| weight > 0 || share == 0));
}

fn discounts(bug: Bug, (cents, rate): (u32, f64)) {
    let is_valid = if bug == FullDiscountIsRefused { rate < 1.0 } else { rate <= 1.0 };
    let price = is_valid.then(|| (f64::from(cents) * (1.0 - rate)).round() as u32);
    assert!(price.is_some_and(|price| price <= cents));
}

pub(super) fn all() -> Properties {
    vec![
        property_of(
            (amount,),
            prints,
            [
                (LeastAmountStaysNegative, Boundary, ((i64::MIN, 2),)),
                (SignLostUnderOneUnit, Boundary, ((-1, 2),)),
                (FractionNotPadded, Chance, ((105, 2),)),
            ],
        ),
        property_of(
            (|| 0..=1_000_000u64, weights),
            shares_out,
            [
                (ZeroWeightTakesRest, Boundary, (1, vec![0, 1, 1])),
                (NothingGivesNoShares, Boundary, (0, vec![1])),
            ],
        ),
        property_of(
            (|| 1..100_000u32, || 0.0..=1.0),
            discounts,
            [(FullDiscountIsRefused, Boundary, (500, 1.0))],
        ),
    ]
}
