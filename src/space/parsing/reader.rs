//! A text as a draft, for a generator that may have changed since it was written.

use std::rc::Rc;

use itertools::Itertools;

use crate::debug_text::{comparable, within_one_build};
use crate::output::one_line;
use crate::space::choice::{Choice, GivenValue, Recipe, Source};
use crate::space::draw::made_from;
use crate::space::generator::{Form, Generator, Member, Strategies};
use crate::space::layout::drawing;
use crate::space::spelling::Spelt;
use crate::space::spelling::{hash_of, is_bare_record};
use crate::text::brief;

/// Why a text is no case of a space.
#[derive(Debug, Clone)]
pub(crate) struct Misfit {
    pub(crate) why: String,
    /// The name of a member, and the label of its level that is gone, if that is why.
    pub(crate) lost_level: Option<(String, String)>,
}

impl From<String> for Misfit {
    fn from(why: String) -> Self {
        Self { why, lost_level: None }
    }
}

pub(crate) struct DraftReader<'a> {
    pub(crate) given: Vec<&'a Rc<GivenValue>>,
    /// Whether the text is of this very plan.
    pub(crate) is_same_plan: bool,
    /// For the parents of a dependent space.
    pub(crate) source: Source,
    /// What is not as it was saved.
    pub(crate) changes: Vec<String>,
}

/// Where `saved` is among `labels`, or else the only one that may be another spelling of it. A label
/// that is source text changes its spacing when the source is formatted.
pub(crate) fn position(labels: &[&str], saved: &str) -> Option<usize> {
    let tight = |text: &str| comparable(&one_line(text)).split_whitespace().join("");
    let only = |spell: &dyn Fn(&str) -> String, wanted: String| {
        labels.iter().positions(|label| spell(label) == wanted).exactly_one().ok()
    };
    let exact = labels.iter().position(|label| *label == saved);
    exact
        .or_else(|| only(&|label| one_line(&within_one_build(label)), saved.to_owned()))
        .or_else(|| only(&tight, tight(saved)))
}

pub(crate) fn level_in(labels: &[&str], saved: &str, name: &str) -> Result<usize, Misfit> {
    position(labels, saved).ok_or_else(|| Misfit {
        why: format!("`{name}` has no level `{}` any more", brief(saved)),
        lost_level: Some((name.to_owned(), saved.to_owned())),
    })
}

pub(crate) fn is_same_value(text: &str, saved: &str) -> bool {
    comparable(&one_line(text)) == comparable(saved)
}

impl DraftReader<'_> {
    /// What the text leaves out is as in `known`. Messages call the value `name`.
    pub(crate) fn read(
        &mut self,
        generator: &Generator,
        spelt: &Spelt,
        known: &Choice,
        name: &str,
    ) -> Result<Choice, Misfit> {
        let (head, shaping) = (spelt.head.as_deref().unwrap_or_default(), generator.shaping());
        let misfit = || {
            Misfit::from(format!("`{name}` cannot have the value that was saved for it any more"))
        };
        let labels =
            || shaping.levels().unwrap_or_default().iter().map(|level| &*level.label).collect_vec();
        if let Some(given) = self.example(generator, spelt) {
            return Ok(given);
        }
        match &*shaping.form {
            _ if spelt.is_blank => Ok(known.clone()),
            Form::Strategies(_) if self.is_same_plan => {
                let read = |(class, text): (&str, &str)| {
                    Recipe::parse(text, class.parse().ok()?, Rc::clone(&self.source.config))
                };
                head.split_once('.')
                    .and_then(read)
                    .map(|recipe| Choice::Recipe(recipe.into()))
                    .ok_or_else(misfit)
            }
            Form::Strategies(strategies) => {
                let class = spelt.note("class").filter(|_| !strategies.labels.is_empty());
                let class = class.map_or(Ok(0), |class| level_in(&labels(), class, name))?;
                let recipe = spelt
                    .note("recipe")
                    .and_then(|text| Recipe::parse(text, class, Rc::clone(&self.source.config)));
                Ok(self.checked(
                    strategies,
                    recipe.ok_or_else(misfit)?,
                    spelt.head.as_deref(),
                    name,
                ))
            }
            // It was a strategy's, or an example's, and its `Debug` text may tell the value.
            Form::Record(_) | Form::Variants(_) | Form::List(..) if is_noted(&shaping, spelt) => {
                self.read(generator, &Spelt::parse(head).map_err(|_| misfit())?, known, name)
            }
            Form::Levels(levels) if levels.is_range => levels
                .index_of_number(head)
                .map(Choice::Level)
                .ok_or_else(|| Misfit::from(format!("`{name}` has no level `{head}` any more"))),
            Form::Levels(_) if spelt.head.is_some() => {
                Ok(Choice::Level(level_in(&labels(), head, name)? as u128))
            }
            Form::Scalar(scalars, _) => {
                scalars.scalar.read(head).filter(|read| scalars.admits(read)).ok_or_else(misfit)
            }
            Form::Variants(payloads) if spelt.head.is_some() => {
                let index = level_in(&labels(), head, name)?;
                let (payload, known) =
                    (&payloads[index], known.inner().first().unwrap_or(&Choice::OPEN));
                Ok(Choice::variant(
                    index,
                    match &spelt.items[..] {
                        [] => known.clone(),
                        [(None, first), ..] if !is_bare_record(payload) => {
                            self.read(payload, first, known, name)?
                        }
                        [(_, first), ..] if !matches!(*payload.shaping().form, Form::Record(_)) => {
                            self.read(payload, first, known, name)?
                        }
                        _ => {
                            self.read(payload, &Spelt { head: None, ..spelt.clone() }, known, name)?
                        }
                    },
                ))
            }
            Form::List(element, collection)
                if spelt.head.is_none() && spelt.items.len() <= collection.longest =>
            {
                let mut elements = Vec::new();
                for (place, (key, item)) in spelt.items.iter().enumerate() {
                    // As `Debug` prints the entry of a map.
                    let entry = key.as_ref().map(|key| {
                        let key = Spelt { head: Some(key.clone()), ..Spelt::default() };
                        Spelt { items: vec![(None, key), (None, item.clone())], ..Spelt::default() }
                    });
                    elements.push(self.read(
                        element,
                        entry.as_ref().unwrap_or(item),
                        known.inner().get(place).unwrap_or(&Choice::OPEN),
                        name,
                    )?);
                }
                Ok(Choice::span(elements))
            }
            Form::Record(record) if spelt.head.is_some() && spelt.items.is_empty() => {
                self.members(&record.members, &[(None, spelt.clone())], known, name)
            }
            Form::Record(record) => self.members(&record.members, &spelt.items, known, name),
            Form::Negativity => Ok(known.clone()),
            _ => Err(misfit()),
        }
    }

    /// Another process may have the examples in another order, and then the text is right. Or it
    /// may print them differently, and then the index is.
    fn example(&self, generator: &Generator, spelt: &Spelt) -> Option<Choice> {
        let (saved, index) =
            (spelt.head.as_deref()?, spelt.note("example")?.parse::<usize>().ok()?);
        let at_index = self.given.get(index).copied();
        let fits = |given: &&Rc<GivenValue>| {
            generator.takes(given) && (is_same_value(&given.text, saved) || hash_of(given) == saved)
        };
        let by_text = at_index.into_iter().chain(self.given.iter().copied()).find(fits);
        by_text
            .or(at_index.filter(|_| self.is_same_plan))
            .map(|given| Choice::Given(Rc::clone(given)))
    }

    /// Another value from the same recipe still runs, since only its text may have changed.
    pub(crate) fn checked(
        &mut self,
        strategies: &Strategies,
        recipe: Recipe,
        saved: Option<&str>,
        name: &str,
    ) -> Choice {
        if let Some(saved) = saved.filter(|saved| {
            !strategies.text(&recipe).is_some_and(|text| is_same_value(&text, saved))
        }) {
            self.changes
                .push(format!("{name} = {} cannot be rebuilt from its strategy", brief(saved)));
        }
        Choice::Recipe(Rc::new(recipe))
    }

    /// A member that the text lacks stays open, and an item that no member is named for is dropped.
    /// Where both happen the member may have been renamed, so it gets that item if it fits.
    fn members(
        &mut self,
        members: &[Member],
        items: &[(Option<String>, Spelt)],
        known: &Choice,
        outer: &str,
    ) -> Result<Choice, Misfit> {
        let names = members.iter().map(|member| &*member.name).collect_vec();
        let (mut own_items, mut spare) = (vec![None; members.len()], Vec::new());
        for (place, (name, item)) in items.iter().enumerate() {
            let member = match name {
                Some(name) if names.get(place) != Some(&&**name) => position(&names, name),
                _ => Some(place).filter(|&place| place < members.len()),
            };
            match member.filter(|&member| own_items[member].is_none()) {
                Some(member) => own_items[member] = Some(item),
                None => spare.push(item),
            }
        }
        let (mut drafts, mut moved) = (Vec::new(), None);
        for (place, item) in own_items.into_iter().enumerate() {
            let known = known.inner().get(place).unwrap_or(&Choice::OPEN);
            // A position is no name to keep, and none to show.
            let is_position = names[place].parse() == Ok(place);
            let name = if is_position && !outer.is_empty() { outer } else { names[place] };
            let mut read = item.map(|item| self.member(members, &drafts, item, known, name));
            if let Some(Err(misfit)) =
                read.take_if(|read| read.is_err() && is_position && items.len() != members.len())
            {
                moved = Some(misfit);
                spare.extend(item);
            }
            let mut candidates =
                0..if read.is_none() && !self.is_same_plan { spare.len() } else { 0 };
            if let Some((at, draft)) = candidates.find_map(|at| {
                Some((at, self.member(members, &drafts, spare[at], known, name).ok()?))
            }) {
                (read, _) = (Some(Ok(draft)), spare.remove(at));
            }
            drafts.push(read.unwrap_or_else(|| Ok(known.clone()))?);
        }
        match moved.filter(|_| !spare.is_empty() && items.len() < members.len()) {
            Some(misfit) => Err(misfit),
            None => Ok(Choice::span(drafts)),
        }
    }

    /// The member after those whose drafts are `earlier`.
    fn member(
        &mut self,
        members: &[Member],
        earlier: &[Choice],
        item: &Spelt,
        known: &Choice,
        name: &str,
    ) -> Result<Choice, Misfit> {
        let generator = &members[earlier.len()].generator;
        let Form::Dependent(dependent) = &*generator.form else {
            return self.read(generator, item, known, name);
        };
        if let Some(given) = self.example(generator, item) {
            return Ok(given);
        }
        let (mut drawing, mut done) = (drawing(&mut self.source, None), Vec::new());
        for (place, draft) in earlier.iter().enumerate() {
            done.push(
                drawing
                    .member(members, place, &done, draft)
                    .map_err(|refusal| refusal.into_error().to_string())?,
            );
        }
        let made = made_from(dependent, members, &done)
            .map_err(|why| format!("`{name}` cannot be made: {why}"))?;
        let known = if let Choice::Dependent(known) = known { &known.choice } else { known };
        let parents = dependent.parents.iter().map(|&(parent, _)| done[parent].clone()).collect();
        Ok(made.made(Some(parents), self.read(&made, item, known, name)?))
    }
}

/// Whether it is a `Debug` text with a recipe or an example, and not a variant with such a field.
fn is_noted(generator: &Generator, spelt: &Spelt) -> bool {
    let is_variant = |head: &str| generator.parts().iter().any(|part| part.label() == head);
    spelt.note("recipe").or(spelt.note("example")).is_some()
        && spelt.head.as_deref().is_some_and(|head| !is_variant(head))
}
