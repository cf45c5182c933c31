//! A simply typed lambda calculus with de Bruijn indices. Ill-typed terms are skipped.

use std::iter::successors;

use covary::Cover;
use proptest::prelude::*;

use self::{Bug::*, Term::*, Type::*};
use super::Properties;
use crate::property::{Trigger::*, property};

const MOST_STEPS: usize = 32;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Bug {
    #[default]
    Off,
    IfSwapsBranches,
    ShiftMovesBoundVariables,
    ShiftSkipsTheCutoff,
    SubstituteSkipsElse,
    SubstituteKeepsDepth,
    SubstituteCaptures,
    SubstituteKeepsOuterIndices,
    ConditionUnchecked,
    ElseUnchecked,
    ArgumentUnchecked,
    ContextReadFromOutside,
}

#[derive(Debug, Clone, PartialEq, Cover)]
pub(crate) enum Type {
    Bool,
    Fun(Box<Type>, Box<Type>),
}

#[derive(Debug, Clone, Cover)]
pub(crate) enum Term {
    Lit(bool),
    Var(u8),
    Lam(Type, Box<Term>),
    App(Box<Term>, Box<Term>),
    If(Box<Term>, Box<Term>, Box<Term>),
}

impl Arbitrary for Term {
    type Parameters = ();
    type Strategy = BoxedStrategy<Self>;

    fn arbitrary_with((): ()) -> Self::Strategy {
        let types = Just(Bool)
            .prop_recursive(2, 4, 2, |ty| (ty.clone(), ty).prop_map(|(from, to)| fun(from, to)))
            .boxed();
        let leaves = prop_oneof![any::<bool>().prop_map(Lit), any::<u8>().prop_map(Var)];
        let branches = move |term: BoxedStrategy<Self>| {
            prop_oneof![
                (types.clone(), term.clone()).prop_map(|(ty, body)| lam(ty, body)),
                (term.clone(), term.clone()).prop_map(|(f, x)| app(f, x)),
                (term.clone(), term.clone(), term).prop_map(|(c, yes, no)| cond(c, yes, no)),
            ]
        };
        leaves.prop_recursive(5, 32, 2, branches).boxed()
    }
}

fn fun(from: Type, to: Type) -> Type {
    Fun(Box::new(from), Box::new(to))
}

fn lam(ty: Type, body: Term) -> Term {
    Lam(ty, Box::new(body))
}

fn app(function: Term, argument: Term) -> Term {
    App(Box::new(function), Box::new(argument))
}

fn cond(test: Term, yes: Term, no: Term) -> Term {
    If(Box::new(test), Box::new(yes), Box::new(no))
}

impl Term {
    /// `context` has the innermost binder first.
    fn type_in(&self, bug: Bug, context: &[&Type]) -> Option<Type> {
        let type_of = |term: &Self| term.type_in(bug, context);
        match self {
            Lit(_) => Some(Bool),
            Var(index) if bug == ContextReadFromOutside => {
                context.iter().nth_back(usize::from(*index)).copied().cloned()
            }
            Var(index) => context.get(usize::from(*index)).copied().cloned(),
            Lam(ty, body) => Some(fun(ty.clone(), body.type_in(bug, &[&[ty], context].concat())?)),
            App(function, argument) => {
                let Fun(from, to) = type_of(function)? else { return None };
                (type_of(argument)? == *from || bug == ArgumentUnchecked).then_some(*to)
            }
            If(test, yes, no) => {
                let (test, yes, no) = (type_of(test)?, type_of(yes)?, type_of(no)?);
                let is_testable = test == Bool || bug == ConditionUnchecked;
                (is_testable && (yes == no || bug == ElseUnchecked)).then_some(yes)
            }
        }
    }

    /// Raises the indices from `cutoff` up.
    fn shift(&self, bug: Bug, by: u8, cutoff: u8) -> Self {
        let shift = |term: &Self| term.shift(bug, by, cutoff);
        match self {
            Var(index) if *index == cutoff && bug == ShiftSkipsTheCutoff => Var(*index),
            Var(index) if *index >= cutoff || bug == ShiftMovesBoundVariables => Var(index + by),
            Lit(_) | Var(_) => self.clone(),
            Lam(ty, body) => lam(ty.clone(), body.shift(bug, by, cutoff + 1)),
            App(function, argument) => app(shift(function), shift(argument)),
            If(test, yes, no) => cond(shift(test), shift(yes), shift(no)),
        }
    }

    /// Removes the binder that is `depth` binders out, and puts `value` for its variable.
    fn substitute(&self, bug: Bug, depth: u8, value: &Self) -> Self {
        let put = |term: &Self| term.substitute(bug, depth, value);
        match self {
            Var(index) if *index == depth && bug == SubstituteCaptures => value.clone(),
            Var(index) if *index == depth => value.shift(bug, depth, 0),
            Var(index) if *index > depth && bug != SubstituteKeepsOuterIndices => Var(index - 1),
            Lit(_) | Var(_) => self.clone(),
            Lam(ty, body) if bug == SubstituteKeepsDepth => lam(ty.clone(), put(body)),
            Lam(ty, body) => lam(ty.clone(), body.substitute(bug, depth + 1, value)),
            App(function, argument) => app(put(function), put(argument)),
            If(test, yes, no) if bug == SubstituteSkipsElse => {
                If(Box::new(put(test)), Box::new(put(yes)), no.clone())
            }
            If(test, yes, no) => cond(put(test), put(yes), put(no)),
        }
    }

    /// Reduces the leftmost, outermost redex, if there is one.
    fn step(&self, bug: Bug) -> Option<Self> {
        let mut next = self.clone();
        let children = match &mut next {
            Lit(_) | Var(_) => return None,
            Lam(_, body) => vec![body],
            App(function, argument) => match &**function {
                Lam(_, body) => return Some(body.substitute(bug, 0, argument)),
                _ => vec![function, argument],
            },
            If(test, yes, no) => match **test {
                Lit(test) if test != (bug == IfSwapsBranches) => return Some((**yes).clone()),
                Lit(_) => return Some((**no).clone()),
                _ => vec![test, yes, no],
            },
        };
        children.into_iter().find_map(|child| child.step(bug).map(|reduced| **child = reduced))?;
        Some(next)
    }
}

/// The model: an evaluator with environments, which never shifts or substitutes.
#[derive(Clone)]
enum Value<'a> {
    Truth(bool),
    Closure(&'a Term, Vec<Value<'a>>),
}

fn evaluate<'a>(term: &'a Term, scope: &[Value<'a>]) -> Value<'a> {
    match term {
        Lit(truth) => Value::Truth(*truth),
        Var(index) => scope[usize::from(*index)].clone(),
        Lam(_, body) => Value::Closure(body, scope.to_vec()),
        App(function, argument) => {
            let Value::Closure(body, outer) = evaluate(function, scope) else { panic!("stuck") };
            evaluate(body, &[vec![evaluate(argument, scope)], outer].concat())
        }
        If(test, yes, no) => {
            evaluate(if truth(test, scope) == Some(true) { yes } else { no }, scope)
        }
    }
}

fn truth<'a>(term: &'a Term, scope: &[Value<'a>]) -> Option<bool> {
    match evaluate(term, scope) {
        Value::Truth(truth) => Some(truth),
        Value::Closure(..) => None,
    }
}

fn steps_keep_type_and_value(bug: Bug, term: Term) {
    let Some(ty) = term.type_in(bug, &[]) else { return };
    let value = truth(&term, &[]);
    for next in successors(term.step(bug), |term| term.step(bug)).take(MOST_STEPS) {
        assert_eq!(next.type_in(bug, &[]).as_ref(), Some(&ty));
        assert_eq!(truth(&next, &[]), value);
    }
}

fn typed_terms_are_never_stuck(bug: Bug, term: Term) {
    let Some(ty) = term.type_in(bug, &[]) else { return };
    for next in successors(Some(term), |term| term.step(bug)).take(MOST_STEPS) {
        assert_eq!(next.type_in(bug, &[]).as_ref(), Some(&ty));
        assert!(matches!(next, Lit(_) | Lam(..)) || next.step(bug).is_some());
    }
}

pub(super) fn all() -> Properties {
    let function = || lam(Bool, Lit(true));
    let on_bool = |body, argument| app(lam(Bool, body), argument);
    let on_function = |body, argument| app(lam(fun(Bool, Bool), body), argument);
    let under_a_binder = || lam(Bool, on_bool(lam(fun(Bool, Bool), Var(1)), Var(0)));
    vec![
        property(
            steps_keep_type_and_value,
            [
                (IfSwapsBranches, Common, cond(Lit(true), Lit(true), Lit(false))),
                (
                    ShiftMovesBoundVariables,
                    Related,
                    on_function(lam(fun(Bool, Bool), Var(1)), lam(Bool, Var(0))),
                ),
                (ShiftSkipsTheCutoff, Related, under_a_binder()),
                (SubstituteSkipsElse, Related, on_bool(cond(Var(0), Var(0), Var(0)), Lit(true))),
                (SubstituteKeepsDepth, Related, on_function(lam(Bool, Var(0)), function())),
                (SubstituteCaptures, Related, under_a_binder()),
                (SubstituteKeepsOuterIndices, Related, lam(Bool, on_bool(Var(1), Lit(true)))),
            ],
        ),
        property(
            typed_terms_are_never_stuck,
            [
                (ConditionUnchecked, Common, cond(function(), Lit(true), Lit(true))),
                (ElseUnchecked, Common, cond(Lit(false), Lit(true), function())),
                (ArgumentUnchecked, Common, on_bool(Var(0), function())),
                (ContextReadFromOutside, Related, on_function(lam(Bool, Var(0)), function())),
            ],
        ),
    ]
}
