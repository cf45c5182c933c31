//! What the derive and `variants!` build their spaces with.

use std::fmt::Debug;
use std::marker::PhantomData;

use super::builder::BoxedSpace;
use super::combinators::Space;
use super::compose::alternatives;
use super::cover::Cover;

/// The space of a struct or a variant that `wrap` makes of its one unnamed field.
pub fn newtype<T: 'static, U: 'static>(field: BoxedSpace<T>, wrap: fn(T) -> U) -> BoxedSpace<U> {
    field.convert_with(wrap, |own| [(".0".to_owned(), own)].into()).shown_as_mapped()
}

/// Tells whether a field's type has no values. For one with no levels at all, the trait
/// [`WithoutLevels`] answers, so that the compiler reports that mistake once and not twice.
#[derive(Debug)]
pub struct ValuesOf<T: ?Sized>(PhantomData<T>);

impl<T: Cover> ValuesOf<T> {
    /// The answer.
    pub const ARE_NONE: bool = T::__IS_UNINHABITED;
}

/// The fallback of [`ValuesOf`].
pub trait WithoutLevels {
    /// Never used, since the derive fails to compile.
    const ARE_NONE: bool = false;
}

impl<T: ?Sized> WithoutLevels for ValuesOf<T> {}

/// Whether `space` is of a type that has no values.
pub fn is_uninhabited<T>(space: &BoxedSpace<T>) -> bool {
    space.is_uninhabited
}

/// `space`, which has no values if one of its fields has none.
pub fn uninhabited_if<T>(is_uninhabited: bool, space: BoxedSpace<T>) -> BoxedSpace<T> {
    BoxedSpace { is_uninhabited, ..space }
}

/// A variant of a derived enum.
#[expect(missing_debug_implementations, reason = "only the macros name it")]
pub struct Variant<T> {
    /// Its name.
    pub label: &'static str,
    /// Its values.
    pub space: BoxedSpace<T>,
    /// From `#[cover(weight = N)]`.
    pub weight: u32,
    /// From `#[cover(negative)]`.
    pub is_negative: bool,
}

/// What a derived enum expands to.
pub fn derived_enum<T: Debug + 'static>(mut variants: Vec<Variant<T>>) -> BoxedSpace<T> {
    variants.retain(|own| !own.space.is_uninhabited);
    let mut space =
        alternatives(variants.iter().map(|own| (own.label, own.space.clone())).collect());
    if variants.iter().any(|own| own.weight != 1) {
        space = space.weights(variants.iter().map(|own| own.weight));
    }
    if variants.iter().any(|own| own.is_negative) {
        space = space.negative(variants.iter().filter(|own| own.is_negative).map(|own| own.label));
    }
    space
}
