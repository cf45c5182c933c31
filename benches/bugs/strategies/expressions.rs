//! A simplifier of arithmetic, against evaluation.

use proptest::prelude::*;

use self::{Bug::*, Expr::*};
use crate::property::{Properties, Trigger::*, property_of};

#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Bug {
    #[default]
    Off,
    DoubleNegationKeepsOne,
    AnyTwoVariablesCancel,
    NegationSaturates,
    ZeroMinusKeepsSign,
    OneOverDropsDivision,
    FoldingDivisionOverflows,
    TimesZeroHidesFailure,
    EqualTermsDivideToOne,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Expr {
    Number(i32),
    Variable(usize),
    Negate(Box<Expr>),
    Binary(char, Box<Expr>, Box<Expr>),
}

const VARIABLES: [i32; 3] = [0, 7, -3];

fn binary(sign: char, a: Expr, b: Expr) -> Expr {
    Binary(sign, a.into(), b.into())
}

pub(crate) fn expr() -> impl Strategy<Value = Expr> {
    let leaf = prop_oneof![any::<i32>().prop_map(Number), (0..3usize).prop_map(Variable)];
    leaf.prop_recursive(4, 32, 2, |inner| {
        let sign = prop::sample::select(vec!['+', '-', '*', '/']);
        prop_oneof![
            1 => inner.clone().prop_map(|a| Negate(a.into())),
            4 => (sign, inner.clone(), inner).prop_map(|(sign, a, b)| binary(sign, a, b)),
        ]
    })
}

/// Only division can fail.
fn eval(expr: &Expr) -> Option<i32> {
    match expr {
        Number(n) => Some(*n),
        Variable(at) => Some(VARIABLES[*at]),
        Negate(a) => Some(eval(a)?.wrapping_neg()),
        Binary('+', a, b) => Some(eval(a)?.wrapping_add(eval(b)?)),
        Binary('-', a, b) => Some(eval(a)?.wrapping_sub(eval(b)?)),
        Binary('*', a, b) => Some(eval(a)?.wrapping_mul(eval(b)?)),
        Binary(_, a, b) => eval(a)?.checked_div(eval(b)?),
    }
}

fn simplify(bug: Bug, expr: Expr) -> Expr {
    match expr {
        Negate(a) => match simplify(bug, *a) {
            Negate(a) if bug != DoubleNegationKeepsOne => *a,
            Negate(a) => Negate(a),
            Number(n) if bug == NegationSaturates => Number(n.saturating_neg()),
            Number(n) => Number(n.wrapping_neg()),
            a => Negate(a.into()),
        },
        Binary(sign, a, b) => match (sign, simplify(bug, *a), simplify(bug, *b)) {
            ('/', Number(a), Number(b)) if b != 0 && bug == FoldingDivisionOverflows => {
                Number(a / b)
            }
            ('+' | '-', a, Number(0)) | ('*' | '/', a, Number(1)) | ('+', Number(0), a) => a,
            ('-', Number(0), b) if bug == ZeroMinusKeepsSign => b,
            ('/', Number(1), b) if bug == OneOverDropsDivision => b,
            ('*', Number(_) | Variable(_), Number(0)) => Number(0),
            ('*', _, Number(0)) if bug == TimesZeroHidesFailure => Number(0),
            ('-', Variable(a), Variable(b)) if a == b || bug == AnyTwoVariablesCancel => Number(0),
            ('/', a @ Binary(..), b) if a == b && bug == EqualTermsDivideToOne => Number(1),
            (sign, a, b) => binary(sign, a, b),
        },
        leaf => leaf,
    }
}

fn keeps_the_value(bug: Bug, (expr,): (Expr,)) {
    assert_eq!(eval(&expr), eval(&simplify(bug, expr)));
}

pub(super) fn all() -> Properties {
    let failing = || binary('/', Variable(1), Variable(0));
    vec![property_of(
        (expr,),
        keeps_the_value,
        [
            (DoubleNegationKeepsOne, Chance, (Negate(Negate(Variable(1).into()).into()),)),
            (AnyTwoVariablesCancel, Chance, (binary('-', Variable(1), Variable(2)),)),
            (NegationSaturates, Options, (Negate(Number(i32::MIN).into()),)),
            (ZeroMinusKeepsSign, Options, (binary('-', Number(0), Variable(1)),)),
            (OneOverDropsDivision, Options, (binary('/', Number(1), Variable(1)),)),
            (FoldingDivisionOverflows, Twofold, (binary('/', Number(i32::MIN), Number(-1)),)),
            (TimesZeroHidesFailure, Twofold, (binary('*', failing(), Number(0)),)),
            (EqualTermsDivideToOne, Related, (binary('/', failing(), failing()),)),
        ],
    )]
}
