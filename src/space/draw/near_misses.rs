//! Values that differ a little from a *seed*: one that the user wrote in an example or in `also`.

use super::drawing::Drawing;
use super::owed::routes_to_levels;
use super::trees::with_one_scalar_changed;
use crate::space::choice::{Choice, Source, Style, Whole};
use crate::space::generator::{FLAWS, Flaw, Form, Generator, spliced, tokens};

/// How often the details of a flaw are drawn while they leave the space, or change nothing.
const TRIES: usize = 4;

/// A value that the user wrote for a site.
pub(crate) struct Seed {
    pub(crate) site: usize,
    /// That of its site, or one of its probes.
    pub(crate) generator: Generator,
    pub(crate) value: Choice,
    /// Whether that is all of what the user wrote.
    pub(crate) is_whole: bool,
    /// The index of its example, unless it is of `also`.
    pub(crate) example: Option<usize>,
    pub(crate) places: usize,
    pub(crate) size: usize,
}

impl Seed {
    pub(crate) fn new(
        site: usize,
        generator: &Generator,
        value: Choice,
        example: Option<usize>,
    ) -> Self {
        let (places, size) = (places(generator, &value), size(&value));
        Self { site, generator: generator.clone(), value, is_whole: true, example, places, size }
    }

    /// The special values of `generator`, and its simplest value around each text or list that is
    /// special further inside.
    pub(crate) fn specials(
        generator: &Generator,
        simplest: &dyn Fn(&Choice) -> Option<Choice>,
    ) -> Vec<Choice> {
        fn holds_one(generator: &Generator, draft: &Choice) -> bool {
            let shaping = generator.shaping();
            let is_one = shaping.special().iter().any(|(_, special)| special == draft);
            is_one && places(&shaping, draft) > 0
                || generator.inside(draft).iter().any(|(part, inner)| holds_one(part, inner))
        }
        let mut all = Vec::from_iter(generator.special().iter().map(|(_, value)| value.clone()));
        if generator.reachable()[1..].iter().any(|part| !part.special().is_empty()) {
            let routes = routes_to_levels(generator).split_off(all.len());
            all.extend(
                routes.iter().filter(|route| holds_one(generator, route)).filter_map(simplest),
            );
        }
        all
    }

    /// One for each of its places with each flaw.
    pub(crate) fn near_misses(&self) -> usize {
        self.places * FLAWS.len()
    }
}

impl Drawing<'_> {
    /// The near miss of this `number`, if its generator has such a value. That of a dependent value
    /// is only a draft, since its bounds are yet to be made.
    pub(crate) fn near_miss(
        &mut self,
        seed: &Seed,
        number: usize,
        is_dependent: bool,
    ) -> Option<Choice> {
        let (place, flaw) = (number / FLAWS.len(), FLAWS[number % FLAWS.len()]);
        (0..TRIES).find_map(|_| {
            let draft = flawed(&seed.generator, &seed.value, place, flaw, self.source)?;
            let value = if is_dependent {
                draft.clone()
            } else {
                self.complete(&seed.generator, &draft).ok()?
            };
            (value.completes(&draft) && value != seed.value).then_some(value)
        })
    }

    pub(super) fn may_have_seeds(&self, generator: &Generator) -> bool {
        match &*generator.form {
            _ if matches!(
                self.source.style,
                Style::Simplest(_) | Style::Plain | Style::Keys(_)
            ) =>
            {
                false
            }
            Form::Scalar(scalars, _)
                if scalars.special.is_empty() && self.source.seeds.is_empty() =>
            {
                false
            }
            Form::List(..) | Form::Node(_) => true,
            Form::Scalar(..) => generator.is_text(),
            _ => false,
        }
    }

    /// Now and then, a seed with up to three flaws.
    pub(super) fn near_a_seed(&mut self, generator: &Generator) -> Option<Choice> {
        let source = &mut *self.source;
        // Inside a tree, a seed that holds nodes could come again without end.
        if source.tree.is_some() && generator.holds_nodes() {
            return None;
        }
        let mut seeds = Vec::from_iter(generator.special().iter().map(|(_, value)| value.clone()));
        for (type_id, seed) in &source.seeds {
            seeds.extend((*type_id == generator.form_type).then(|| seed.clone()));
        }
        if seeds.is_empty() || !source.percent(if source.depth == 0 { 60 } else { 20 }) {
            return None;
        }
        let mut draft = seeds.swap_remove(source.below(seeds.len()));
        source.room = source.room.checked_sub(size(&draft))?;
        for _ in 0..source.pick(&[0, 1, 1, 1, 1, 2, 2, 3]) {
            let place = Some(places(generator, &draft)).filter(|&count| count > 0)?;
            let (place, flaw) = (source.below(place), source.pick(&FLAWS));
            draft = flawed(generator, &draft, place, flaw, source).unwrap_or(draft);
        }
        self.by_form(generator, &draft).ok().filter(|value| value.completes(&draft))
    }
}

/// Its choices and the bytes of its texts, which is roughly what it costs to run.
pub(crate) fn size(choice: &Choice) -> usize {
    let bytes = if let Choice::Text(text) = choice { text.len() } else { 0 };
    1 + bytes + choice.inner().iter().map(size).sum::<usize>()
}

/// Those of a list of bytes.
fn bytes(generator: &Generator, choice: &Choice) -> Option<Vec<u8>> {
    let (Form::List(element, _), Choice::Span(elements)) = (&*generator.form, choice) else {
        return None;
    };
    let byte = |element: &Choice| u8::try_from(element.whole()?.magnitude).ok();
    element.is_byte().then(|| elements.iter().map(byte).collect())?
}

/// How many tokens it has at its top, and whether the choices inside it have more.
fn own_places(generator: &Generator, choice: &Choice) -> (usize, bool) {
    match (bytes(generator, choice), &*generator.form, choice) {
        (Some(bytes), ..) => (tokens(&bytes).len(), false),
        (_, _, Choice::Text(text)) if generator.is_text() => (tokens(text.as_bytes()).len(), false),
        (_, Form::List(..), Choice::Span(elements)) => (elements.len() + 1, true),
        _ => (0, true),
    }
}

/// The tokens of all the texts and lists in `choice`, and their ends.
pub(super) fn places(generator: &Generator, choice: &Choice) -> usize {
    let (at_top, has_more) = own_places(&generator.shaping(), choice);
    let inside = if has_more { generator.inside(choice) } else { Vec::new() };
    at_top + inside.iter().map(|(generator, inner)| places(generator, inner)).sum::<usize>()
}

/// A draft, which the generator need not admit.
pub(super) fn flawed(
    generator: &Generator,
    choice: &Choice,
    place: usize,
    flaw: Flaw,
    source: &mut Source,
) -> Option<Choice> {
    let (generator, mut elements) = (generator.shaping(), choice.inner().to_vec());
    if let Some(mut later) = place.checked_sub(own_places(&generator, choice).0) {
        for (at, (generator, inner)) in generator.inside(choice).into_iter().enumerate() {
            let Some(rest) = later.checked_sub(places(&generator, inner)) else {
                elements[at] = flawed(&generator, inner, later, flaw, source)?;
                return Some(choice.with_inner(elements));
            };
            later = rest;
        }
        return None;
    } else if let Choice::Text(text) = choice {
        return Some(Choice::Text(flaw.in_text(text, place, source)?.into()));
    } else if let Some(bytes) = bytes(&generator, choice) {
        let bytes = flaw.in_bytes(&bytes, place, false, source)?.into_iter();
        return Some(Choice::Span(
            bytes.map(|byte| Choice::Whole(Whole::of(byte.into()))).collect(),
        ));
    }
    let token = |at: usize| at..elements.len().min(at + 1);
    Some(Choice::span(match flaw {
        Flaw::PutIn(_) => spliced(&elements, place..place, &[Choice::OPEN]),
        Flaw::Replaced | Flaw::Instead(_) => spliced(&elements, token(place), &[Choice::OPEN]),
        Flaw::Nudged => {
            let new = with_one_scalar_changed(elements.get(place)?, source);
            spliced(&elements, token(place), &[new])
        }
        _ => {
            let room = source.room / elements.iter().map(size).max()?;
            let tokens = Vec::from_iter((place..=elements.len()).map(token));
            flaw.rearrange(&elements, &tokens, room, source)?
        }
    }))
}
