//! What the macros build their spaces with.

use std::fmt::Debug;

use itertools::Itertools;

use super::boxed::BoxedSpace;
use super::choice::{Erased, Members};
use super::generator::{Dependent, Form, Generator, Intent};

/// The space of a struct or a variant, from those of its fields.
pub fn record<T: Debug + 'static>(
    fields: &[(&str, &Generator)],
    make: impl Fn(Members) -> T + 'static,
) -> BoxedSpace<T> {
    BoxedSpace::of(of_fields(fields, Box::new(move |fields| Erased::new(make(fields)))))
}

/// The same for a test's arguments. They keep one type, so all tests share the code of a plan.
pub fn arguments(arguments: &[(&str, &Generator)]) -> BoxedSpace<Members> {
    BoxedSpace::of(of_fields(arguments, Box::new(Erased::new)))
}

fn of_fields(fields: &[(&str, &Generator)], make: Box<dyn Fn(Members) -> Erased>) -> Form {
    let mut members = Vec::new();
    for (place, &(name, generator)) in fields.iter().enumerate() {
        members.push(generator.named(Some(name).filter(|name| name.parse() != Ok(place))));
    }
    Form::record(members, &|_, name| format!(".{name}"), make)
}

/// The space of a struct or a variant that `wrap` makes of its one unnamed field.
pub fn newtype<T: 'static, U: Debug + 'static>(
    field: BoxedSpace<T>,
    wrap: fn(T) -> U,
) -> BoxedSpace<U> {
    BoxedSpace::new(field.wrap(wrap, Some(1)).generator.shown_as_mapped())
}

/// A member whose space names the earlier ones that are its `parents`, in code of these `tokens`.
pub fn dependent<T: 'static>(
    tokens: &'static str,
    parents: &'static [(usize, &'static str)],
    intent: Intent,
    make: impl Fn(Members) -> BoxedSpace<T> + 'static,
) -> BoxedSpace<T> {
    let make = Box::new(move |parents| make(parents).generator);
    BoxedSpace::of(Form::Dependent(Dependent { parents, source: Some(tokens), intent, make }))
}

/// A variant of a derived enum.
#[expect(missing_debug_implementations, reason = "only the macros name it")]
pub struct Variant {
    /// Its name.
    pub label: &'static str,
    /// Its values.
    pub generator: Generator,
    /// From `#[cover(weight = N)]`.
    pub weight: u32,
    /// From `#[cover(negative)]`.
    pub is_negative: bool,
}

/// What a derived enum expands to.
pub fn derived_enum<T: 'static>(variants: &[Variant], has_skipped: bool) -> BoxedSpace<T> {
    fn marked(choice: Generator, variants: &[Variant], has_skipped: bool) -> Generator {
        choice.changed(&mut |definition| {
            let (mut weights, marks) = (Vec::new(), &mut definition.marks);
            for variant in variants.iter().filter(|variant| !variant.generator.is_uninhabited) {
                weights.push(variant.weight);
                let label = variant.generator.name.as_deref().unwrap_or(variant.label);
                marks.negative.extend(variant.is_negative.then(|| format!("{label:?}")));
            }
            marks.weights = Some(weights).filter(|all| all.iter().any(|&weight| weight != 1));
            // A skipped variant has values, which nothing must drop in silence.
            definition.is_uninhabited &= !has_skipped;
        })
    }
    fn form(variants: &[Variant]) -> Form {
        Form::variants(
            variants.iter().map(|variant| (variant.label, variant.generator.clone())).collect(),
        )
    }
    BoxedSpace::new(marked(BoxedSpace::<T>::of(form(variants)).generator, variants, has_skipped))
}

/// What `#[cover(size = N)]` expands to.
pub fn with_size<T>(space: BoxedSpace<T>, size: usize) -> BoxedSpace<T> {
    BoxedSpace::new(space.generator.changed(&mut |definition| definition.size = Some(size)))
}

/// `space`, for a member whose type differs from row to row.
pub fn erased<T: Debug + 'static>(space: BoxedSpace<T>) -> BoxedSpace<Erased> {
    space.wrap(Erased::new, Some(0))
}

/// `cover_map`, for a change that a report need not show.
pub fn converted<U: Debug + 'static>(
    space: BoxedSpace<Members>,
    convert: impl Fn(Members) -> U + 'static,
) -> BoxedSpace<U> {
    space.convert(convert)
}

/// `<Simd, 16>`
pub fn instance_label(levels: &[&dyn Debug]) -> String {
    format!("<{:?}>", levels.iter().format(", "))
}
