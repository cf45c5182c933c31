//! Ties filters and constraints to the parts that they are shown, and to the fields that they read.
//!
//! A closure takes a whole struct, but its tokens show when it looks only at `net.tls`. It is then
//! asked about that field alone. The reading errs one way: any other use counts as the whole value.

use std::any::TypeId;
use std::rc::Rc;

use covary_engine::{Error, ErrorKind, Guard};
use itertools::Itertools;

use super::builder::{LayoutBuilder, joined};
use super::class::Class;
use super::extent::Extent;
use super::finished::{Argument, Layout, Part, Rule};
use super::place::{Place, PlaceKind};
use crate::space::choice::Members;
use crate::space::generator::{Form, Requirement, RuleParameter};
use crate::text::{listed, suggestion};

/// Macros that treat `value.field` as an expression. Another might take it apart.
#[rustfmt::skip]
const PLAIN_MACROS: [&str; 12] = [
    "assert", "assert_eq", "assert_ne", "cfg", "dbg", "eprintln", "format", "matches", "panic",
    "println", "unreachable", "vec",
];

/// The tokens of some code as one text, each ended by `\x01`. The compiler has already split them.
#[doc(hidden)]
#[macro_export]
macro_rules! __tokens {
    (@ ($($inner:tt)*)) => { ::core::concat!("(\x01", $crate::__tokens!($($inner)*), ")\x01") };
    (@ [$($inner:tt)*]) => { ::core::concat!("[\x01", $crate::__tokens!($($inner)*), "]\x01") };
    (@ {$($inner:tt)*}) => { ::core::concat!("{\x01", $crate::__tokens!($($inner)*), "}\x01") };
    (@ $token:tt) => { ::core::concat!(::core::stringify!($token), "\x01") };
    ($($token:tt)*) => { ::core::concat!($($crate::__tokens!(@ $token)),*) };
}

/// Adds the rules that were put on the generator of `place`.
pub(super) fn add(builder: &mut LayoutBuilder, place: &Rc<Place>) {
    let rule = |builder: &LayoutBuilder, name: String, holds| {
        let (guard, path, (read, built, arguments)) =
            (builder.guard.clone(), builder.path.clone(), Default::default());
        Rule { name, guard, path, read, built, arguments, holds, is_an_order: false, tie: None }
    };
    for requirement in &place.generator.requirements {
        let name = format!("`{}`", requirement.text.split_whitespace().join(" "));
        builder.unbound.push((
            builder.layout.rules.len(),
            builder.name.clone(),
            requirement.clone(),
        ));
        builder.layout.rules.push(rule(builder, name, Rc::clone(&requirement.holds)));
    }
    for filter in &place.generator.filters {
        let keeps = Rc::clone(&filter.keeps);
        let holds = Rc::new(move |mut values: Members| keeps(values.next_erased()));
        let [read, built] = [false, true]
            .map(|is_built| builder.layout.with_parents(Extent::from(&place.footprint), is_built));
        let arguments =
            vec![Argument::Value(filter.of.clone(), Rc::clone(place), builder.path.clone())];
        builder.layout.rules.push(Rule {
            read,
            built,
            arguments,
            is_an_order: filter.is_an_order,
            ..rule(builder, filter.name.clone(), holds)
        });
    }
}

/// Gives the rule at `index` its arguments, among the members of the space called `path`.
pub(super) fn bind(
    layout: &mut Layout,
    index: usize,
    path: &str,
    requirement: &Requirement,
) -> Result<(), Error> {
    for parameter in &requirement.parameters {
        let Rule { name, guard, .. } = &layout.rules[index];
        let (argument, read, built) = find_member(layout, path, guard.as_ref(), parameter.member)
            .and_then(|part| argument(layout, part, parameter, requirement.tokens))
            .map_err(|what| {
                Error::new(ErrorKind::Constraint, format!("the constraint {name} {what}"))
            })?;
        let rule = &mut layout.rules[index];
        rule.read.merge(&read);
        rule.built.merge(&built);
        rule.arguments.push(argument);
    }
    Ok(())
}

/// The member called `name` of the space at `path`, or that space itself. Failing those, the one
/// part inside it whose name ends so.
fn find_member<'a>(
    layout: &'a Layout,
    path: &str,
    guard: Option<&Guard>,
    name: &str,
) -> Result<&'a Part, String> {
    // A payload is no member: it is not always there.
    let chooser = |guard: Option<&Guard>| guard.map(|guard| guard.factor);
    let visible = layout.parts.iter().filter(|part| chooser(part.guard.as_ref()) == chooser(guard));
    let start = joined(path, "");
    let inside = visible
        .filter(|part| {
            !part.name.is_empty() && (part.name == path || part.name.starts_with(&start))
        })
        .collect_vec();
    let last_name = |part: &'a Part| part.name.rsplit('.').next().unwrap_or_default();
    let is_member =
        |part: &&'a Part| part.name == path || part.name == joined(path, last_name(part));
    let members = inside.iter().copied().filter(is_member).collect_vec();
    if let Some(member) = members.iter().find(|part| last_name(part) == name) {
        return Ok(member);
    }
    let ends_so = |part: &Part, spell: fn(&str) -> String| {
        let starts = part.name.match_indices('.').map(|(dot, _)| dot + 1).chain([0]);
        starts.map(|start| &part.name[start..]).any(|ending| spell(ending) == name)
    };
    let as_identifier = |name: &str| name.replace(|mark: char| !mark.is_alphanumeric(), "_");
    for spell in [str::to_owned, as_identifier] {
        match inside.iter().copied().filter(|part| ends_so(part, spell)).collect_vec()[..] {
            [] => {}
            [only] => return Ok(only),
            ref several => {
                return Err(format!(
                    "names `{name}`, which may be {}; say which, as in `{name} @ {:?}`",
                    listed(several.iter().map(|part| format!("`{}`", part.name))),
                    several[0].name
                ));
            }
        }
    }
    let known = members.iter().chain(&inside).map(|part| last_name(part)).unique().collect_vec();
    Err(format!("names `{name}`, which is no member of its space; {}", suggestion(name, known)))
}

/// With what the closure reads of it, and all that it is made of.
fn argument(
    layout: &Layout,
    part: &Part,
    parameter: &RuleParameter,
    tokens: &str,
) -> Result<(Argument, Extent, Extent), String> {
    let (name, Place { generator, footprint, .. }) = (parameter.member, &*part.place);
    if footprint.factors.clone().all(|factor| layout.inferred.contains(&factor))
        && !generator.holds_nodes()
    {
        return Err(format!(
            "names `{name}`, which has no levels. Constraints rule on levels; for a condition on \
             a sampled value, use `prop_assume!` in the body"
        ));
    }
    let mut factors = layout.model.factors[footprint.factors.clone()].iter();
    // The fields of a tree's root lie inside its class.
    let is_one_choice =
        factors.len() == 1 || generator.recursive().is_some() && generator.shaping().picks();
    if let Some(factor) =
        factors.next().filter(|_| parameter.type_id == TypeId::of::<Class>() && is_one_choice)
    {
        let read = Extent { factors: vec![footprint.factors.start], sites: Vec::new() };
        let class = Class { name: name.into(), levels: factor.levels.as_slice().into(), index: 0 };
        Ok((Argument::Class(class, footprint.factors.start), read.clone(), read))
    } else if parameter.type_id == generator.type_id {
        let tokens = Some(tokens).filter(|_| !layout.shows_negativity);
        let read = layout.with_parents(read_by(&part.place, tokens, parameter.name), false);
        let built = layout.with_parents(Extent::from(footprint), true);
        Ok((
            Argument::Value(generator.clone(), Rc::clone(&part.place), part.path.clone()),
            read,
            built,
        ))
    } else {
        Err(format!(
            "takes `{name}` as `{}`, but it is `{}`",
            parameter.type_name, generator.type_name
        ))
    }
}

/// What the code with these tokens reads of the value at `place`, which it calls `name`.
pub(super) fn read_by(place: &Place, tokens: Option<&str>, name: &str) -> Extent {
    let tokens = split_tokens(tokens.unwrap_or(name));
    let is_word =
        |token: &str| token.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
    let mut extent = Extent::default();
    for (at, &token) in tokens.iter().enumerate() {
        let is_unknown_macro = matches!(tokens[at + 1..], ["!", "(" | "[" | "{", ..])
            && is_word(token)
            && !["if", "return", "match"].contains(&token)
            && !PLAIN_MACROS.contains(&token);
        // A format string may name it, and so may code that another macro has handed in whole.
        if is_unknown_macro || !is_word(token) && token.contains(name) || !tokens.contains(&name) {
            return Extent::from(&place.footprint);
        } else if token == name && !tokens[..at].ends_with(&["."]) {
            extent.merge(&Extent::from(&reached(place, &steps(&tokens[at + 1..])).footprint));
        }
    }
    extent
}

pub(super) fn split_tokens(tokens: &str) -> Vec<&str> {
    tokens.split('\x01').map(|token| token.trim_start_matches("r#")).collect()
}

/// The fields that `tokens` start with, as in `.tls`, `.0` and `[2]`.
fn steps(mut tokens: &[&str]) -> Vec<String> {
    let mut steps = Vec::new();
    loop {
        match tokens {
            [".", _, "(" | "::", ..] => return steps,
            // `.0.1` has one number in it.
            [".", fields, rest @ ..] => {
                steps.extend(fields.split('.').map(|field| format!(".{field}")));
                tokens = rest;
            }
            ["[", index, "]", rest @ ..] => {
                steps.push(format!("[{index}]"));
                tokens = rest;
            }
            _ => return steps,
        }
    }
}

fn reached<'a>(place: &'a Place, steps: &[String]) -> &'a Place {
    let newtypes = place.generator.newtypes.and_then(|count| steps.split_at_checked(count));
    let Some((_, steps)) = newtypes.filter(|(outer, _)| outer.iter().all(|step| step == ".0"))
    else {
        return place;
    };
    match (&place.kind, &*place.generator.form, steps) {
        (PlaceKind::Root(body), _, [_, ..]) => reached(body, steps),
        (PlaceKind::Members(places), Form::Record(record), [step, rest @ ..]) => {
            let member = record.members.iter().position(|member| member.field == *step);
            member.map_or(place, |member| reached(&places[member], rest))
        }
        _ => place,
    }
}
