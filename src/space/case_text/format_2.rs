//! Reads the saved cases of formats 1 and 2, which have lines of `KIND NAME = TEXT`.
//!
//! A `level` line has a factor's label. A `recipe` line rebuilds a site's value, and a `value` line
//! has its `Debug` text. A recipe is `example`, `SEED-STEPS`, or `:WORD:WORD` for an ordinary type.
//! The words are an integer in decimal; `f` and the bits of an `f64` in hexadecimal; `t` and a
//! text's code points in hexadecimal, joined by `-`; or `l` and a list's length, and then its
//! elements. An element or a node is a hash of each of its levels' labels, and then its recipes,
//! with a letter for each step.

use std::rc::Rc;

use covary_engine::{LevelId, Random, Row};
use itertools::Itertools;
use proptest::prelude::Rng;

use crate::debug_text::{comparable, fingerprint};
use crate::output::one_line;
use crate::space::choice::{
    Choice, MOST_STEPS_TO_SIMPLEST, Recipe, ShrinkPath, ShrinkStep, Start, Whole,
};
use crate::space::generator::{Form, Generator, Strategies};
use crate::space::layout::{Layout, Mode, Site, drawing, place_whole};
use crate::space::parsing::{DraftReader, Misfit, is_same_value, level_in, position};
use crate::space::shrink::TreeWalk;

/// In place of a name: the seed of the plans inside the body.
pub(super) const NESTED_PLANS: &str = "(nested plans)";
/// What the ends of a range were called. They were in either order.
const RANGE_ENDS: [(&str, &str); 2] = [("one_end", "start"), ("other_end", "end")];
/// In a row: no line has said.
const UNKNOWN: LevelId = LevelId::MAX;

type Fields<'a> = std::str::SplitTerminator<'a, char>;
/// The draft of a site, from its generator and its class.
type OfSite<'a, 'r> =
    dyn FnMut(&mut DraftReader<'r>, &Site, &Generator, usize) -> Result<Choice, Misfit> + 'a;

/// A draft of the whole, and the seed of the plans inside the body.
pub(super) fn read(
    today: &Layout,
    lines: &[(&str, usize)],
    reader: &mut DraftReader<'_>,
) -> Result<(Choice, u64), Misfit> {
    let mut entries = Vec::new();
    for (line, number) in lines {
        let entry =
            line.split_once(' ').and_then(|(kind, rest)| Some((kind, rest.split_once('=')?)));
        let (kind, (name, text)) = (entry
            .filter(|(kind, _)| ["level", "value", "recipe"].contains(kind)))
        .ok_or_else(|| format!("line {number} is not `level`, `value` or `recipe NAME = TEXT`"))?;
        let renamed =
            |part| RANGE_ENDS.iter().find(|(old, _)| *old == part).map_or(part, |(_, new)| *new);
        entries.push((
            kind,
            name.trim().split('.').map(renamed).join(".").replace(r"\u{3d}", "="),
            text.trim(),
        ));
    }
    let find = |kind, name: &str| {
        entries
            .iter()
            .find(|entry| entry.0 == kind && entry.1 == one_line(name))
            .map(|entry| entry.2)
    };
    let layout = lay_out(&today.root().generator, reader)?;
    let names = layout.model.factors.iter().map(|factor| &*factor.name).collect_vec();
    let mut row = vec![UNKNOWN; names.len()];
    for (_, name, label) in entries.iter().filter(|entry| entry.0 == "level") {
        match position(&names, name) {
            Some(factor) => {
                let labels = layout.model.factors[factor]
                    .levels
                    .iter()
                    .map(|level| &*level.label)
                    .collect_vec();
                row[factor] = level_in(&labels, label, name)? as LevelId;
            }
            // The class of an ordinary type follows from its value.
            None if layout.sites.iter().any(|site| one_line(&site.name) == *name) => {}
            None => return Err(format!("there is no factor `{name}` any more").into()),
        }
    }
    let draft =
        fill(&layout, row, reader, &mut |reader, site @ Site { name, .. }, generator, class| {
            let (Some(value), Some(recipe)) = (find("value", name), find("recipe", name)) else {
                return Ok(Choice::OPEN);
            };
            let read = match recipe.strip_prefix(':') {
                Some(words) => of_words(generator, &mut words.split_terminator(':'), reader),
                None if recipe == "example" => {
                    let given = reader.given.iter().filter(|given| {
                        generator.takes(given) && is_same_value(&given.text, value)
                    });
                    given
                        .find_or_first(|given| one_line(&given.text) == value)
                        .map(|&given| Choice::Given(Rc::clone(given)))
                }
                None => Recipe::parse(recipe, class, Rc::clone(&reader.source.config))
                    .and_then(|recipe| of_recipe(site, generator, recipe)),
            };
            match (read, &*generator.form) {
                (Some(Choice::Recipe(recipe)), Form::Strategies(strategies))
                    if site.parents.is_none() || generator.is_sample() =>
                {
                    Ok(reader.checked(strategies, Recipe::clone(&recipe), Some(value), name))
                }
                (read, _) => read.ok_or_else(|| {
                    format!("`{name}` cannot have the value {value} any more").into()
                }),
            }
        })?;
    let nested = find("recipe", NESTED_PLANS)
        .and_then(|recipe| u64::from_str_radix(recipe.split('-').next()?, 16).ok());
    Ok((draft, nested.unwrap_or(0)))
}

fn lay_out(generator: &Generator, reader: &DraftReader<'_>) -> Result<Layout, Misfit> {
    place_whole(generator, &reader.source.config, Mode::Format2, 0)
        .map_err(|refusal| refusal.into_error().to_string().into())
}

/// The draft of `row`, with what `of_site` gives each site in turn.
fn fill<'r>(
    layout: &Layout,
    mut row: Row,
    reader: &mut DraftReader<'r>,
    of_site: &mut OfSite<'_, 'r>,
) -> Result<Choice, Misfit> {
    for (id, factor) in layout.model.factors.iter().enumerate() {
        let is_absent = factor.guard.as_ref().is_some_and(|guard| !guard.holds(&row));
        row[id] = factor.absent().filter(|_| is_absent).unwrap_or(row[id]);
    }
    let mut drafts = vec![None; layout.sites.len()];
    let whole = |drafts: &[Option<Choice>]| {
        layout.draft_of(layout.root(), &row, &|site| drafts[site].clone())
    };
    for (index, site) in layout.sites.iter().enumerate().filter(|(_, site)| site.is_active(&row)) {
        let mut generator = site.generator.clone();
        if let Form::Dependent(_) = *generator.form {
            let record = drawing(&mut reader.source, Some(layout))
                .complete(&layout.root().generator, &whole(&drafts));
            let record = record.map_err(|refusal| refusal.into_error().to_string())?;
            generator = record
                .at(&site.path)
                .and_then(|made| generator.inner(made, 0))
                .unwrap_or(generator);
        }
        let class =
            site.factors.clone().next().map(|factor| row[factor]).filter(|&level| level != UNKNOWN);
        drafts[index] = Some(of_site(reader, site, &generator, class.unwrap_or(0).into())?);
    }
    Ok(whole(&drafts))
}

fn of_words(
    generator: &Generator,
    words: &mut Fields<'_>,
    reader: &mut DraftReader<'_>,
) -> Option<Choice> {
    if let Some(node) = generator.recursive() {
        return of_element(&lay_out(node.body(), reader).ok()?, words, reader);
    }
    let (word, hex) = (words.next()?, |digits| u64::from_str_radix(digits, 16).ok());
    let letter = |code| char::from_u32(hex(code)?.try_into().ok()?);
    let scalar = match (word.split_at_checked(1)?, &*generator.form) {
        (("l", length), Form::List(element, collection)) => {
            let (length, layout) = (length.parse::<u16>().ok()?, lay_out(element, reader).ok()?);
            let elements =
                (0..length).map(|_| of_element(&layout, words, reader)).collect::<Option<Vec<_>>>();
            return elements.filter(|all| all.len() <= collection.longest).map(Choice::span);
        }
        (("f", bits), _) => Choice::Float(f64::from_bits(hex(bits)?)),
        (("t", codes), _) => Choice::Text(
            codes.split_terminator('-').map(letter).collect::<Option<String>>()?.into(),
        ),
        _ => Choice::Whole(Whole::parse(word)?),
    };
    matches!(&*generator.form, Form::Scalar(scalars, _) if scalars.admits(&scalar))
        .then_some(scalar)
}

fn of_element(
    layout: &Layout,
    words: &mut Fields<'_>,
    reader: &mut DraftReader<'_>,
) -> Option<Choice> {
    let mut row = Row::new();
    for factor in &layout.model.factors {
        row.push(match &factor.guard {
            Some(guard) if !guard.holds(&row) => factor.absent()?,
            _ => {
                let hash = u32::from_str_radix(words.next()?, 16).ok()?;
                factor
                    .levels
                    .iter()
                    .position(|level| fingerprint(&comparable(&level.label)) == hash)?
                    as LevelId
            }
        });
    }
    let draft = fill(layout, row, reader, &mut |reader, site, generator, class| {
        let mut read = || {
            if !matches!(*site.generator.form, Form::Strategies(_) | Form::Dependent(_)) {
                return of_words(generator, words, reader);
            }
            let ((seed, letters), mut path) =
                (words.next()?.split_once('-')?, ShrinkPath::default());
            letters.bytes().for_each(|letter| {
                path.push(if letter == b's' {
                    ShrinkStep::Simplify
                } else {
                    ShrinkStep::Complicate
                })
            });
            let (seed, config) =
                (u64::from_str_radix(seed, 16).ok()?, Rc::clone(&reader.source.config));
            of_recipe(
                site,
                generator,
                Recipe { path, ..Recipe::new(class, Start::Seed(seed), &config) },
            )
        };
        read().ok_or_else(|| String::new().into())
    });
    draft.ok()
}

/// A recipe was that of a strategy also where a space was made for each case.
fn of_recipe(site: &Site, generator: &Generator, mut recipe: Recipe) -> Option<Choice> {
    match &*generator.form {
        Form::Strategies(_) if site.parents.is_none() || generator.is_sample() => {}
        // A mapped sample was a strategy of its whole space, which drew the sample's seed first.
        Form::Strategies(strategies) => {
            let answers = std::mem::take(&mut recipe.path);
            recipe.start = Start::Seed(
                Random::new(recipe.start.runner(&recipe.config).rng().next_u64()).bits(),
            );
            recipe = after_answers(strategies, recipe, &answers)?;
        }
        // It drew a place in the class `first`, `last` or `any`.
        Form::Levels(levels) => {
            let last = levels.last?;
            let places =
                [0..=0, last..=last, 0..=last].get(std::mem::take(&mut recipe.class))?.clone();
            return Some(Choice::Level(
                Strategies::new(Vec::new(), vec![Box::new(places)], None).value(&recipe).take(),
            ));
        }
        _ => return None,
    }
    Some(Choice::Recipe(recipe.into()))
}

/// The steps of that outer strategy answered its proposals: the simplest value, and then a walk.
fn after_answers(strategies: &Strategies, start: Recipe, answers: &ShrinkPath) -> Option<Recipe> {
    let (mut walk, mut simplest) = (TreeWalk::new(strategies, &start), start.clone());
    let is_accepted =
        |place: usize| place == answers.len() || answers.step(place) == ShrinkStep::Simplify;
    strategies.simplify(&mut simplest, MOST_STEPS_TO_SIMPLEST).ok()?;
    if answers.is_empty() || is_accepted(1) {
        return Some(if answers.is_empty() { start } else { simplest });
    }
    for place in 2..=answers.len() {
        if walk.propose().is_some() && is_accepted(place) {
            walk.accept();
        }
    }
    Some(walk.best)
}
