//! The walk over a generator and its draft, and the choices that hold no others.

use std::rc::Rc;

use super::judge::{Checks, Judge};
use super::owed::{NEGATIVE_INSIDE, negative_draft};
use crate::space::choice::{Choice, Growth, Refusal, Source, Style, TreePlan};
use crate::space::generator::{Form, Generator, Levels, Mistake, POSITIONS, Scalars};

/// From this depth on, leaves are as likely as branches, so that a tree ends before the stack does.
const DEEP: usize = 64;

pub(crate) struct Drawing<'a> {
    pub(crate) source: &'a mut Source,
    /// It is `All` inside each list, inner tree and space that is made for one case.
    pub(super) checks: Checks,
    /// Whether the row reaches into the next tree.
    pub(super) unfolds_tree: bool,
    pub(super) judge: Judge,
    /// How many dependent spaces the next value lies inside.
    pub(super) dependents: usize,
    /// How often a rule has refused all that it was shown.
    pub(super) defeats: usize,
    /// Of the argument in hand, for messages.
    pub(super) name: Rc<str>,
}

impl<'a> Drawing<'a> {
    pub(crate) fn new(
        source: &'a mut Source,
        judge: Judge,
        checks: Checks,
        unfolds_tree: bool,
    ) -> Self {
        Self {
            source,
            checks,
            unfolds_tree,
            judge,
            dependents: 0,
            defeats: 0,
            name: "value".into(),
        }
    }

    /// For a space that a body has just made, and that messages call `name`.
    pub(crate) fn for_one_case(self, name: &Rc<str>) -> Self {
        Self { dependents: 1, name: Rc::clone(name), ..self }
    }

    pub(crate) fn complete(
        &mut self,
        generator: &Generator,
        draft: &Choice,
    ) -> Result<Choice, Refusal> {
        match draft {
            Choice::Absent => Ok(Choice::Absent),
            _ if self.may_refuse(generator) => self.until_kept(generator, draft),
            _ => self.by_form(generator, draft),
        }
    }

    /// Completes what no row has a say in.
    pub(super) fn freely(
        &mut self,
        generator: &Generator,
        draft: &Choice,
    ) -> Result<Choice, Refusal> {
        let outer = std::mem::replace(&mut self.checks, Checks::All);
        let choice = self.complete(generator, draft);
        self.checks = outer;
        choice
    }

    pub(super) fn by_form(
        &mut self,
        generator: &Generator,
        draft: &Choice,
    ) -> Result<Choice, Refusal> {
        let class = match draft {
            Choice::Given(given) if generator.takes(given) => {
                return Ok(draft.clone());
            }
            Choice::Open(Some(class)) if **class == *NEGATIVE_INSIDE => {
                let draft = negative_draft(generator, self.source);
                return self.by_form(generator, &draft);
            }
            Choice::Open(Some(class)) => match generator.special_of(class) {
                Some(special) => return self.by_form(generator, special),
                None => Some(&**class),
            },
            Choice::Open(None) if self.may_have_seeds(generator) => {
                match self.near_a_seed(generator) {
                    Some(near) => return Ok(near),
                    None => None,
                }
            }
            _ => None,
        };
        match &*generator.form {
            Form::Scalar(scalars, _) => match self.common_key(generator, scalars, draft) {
                Some(key) => self.scalar(scalars, &key, None),
                None => self.scalar(scalars, draft, class),
            },
            Form::Levels(levels) => self.level(generator, levels, draft, class),
            Form::Strategies(strategies) => {
                self.recipe(generator, strategies, draft).inspect(|choice| {
                    if let Choice::Recipe(recipe) = choice {
                        self.source.earlier.recipes.push((generator.form_type, Rc::clone(recipe)));
                    }
                })
            }
            Form::Record(record) => match (draft, self.source.depth, &self.source.tree) {
                (Choice::Open(_), 1.., None) if !record.has_dependents => {
                    self.open_members(&record.members)
                }
                _ => self.members(&record.members, draft),
            },
            Form::Variants(payloads) if payloads.is_empty() => Err(self.emptiness("has no values")),
            Form::Variants(payloads) => {
                let (index, payload) = match draft {
                    Choice::Variant(index, payload) if *index < payloads.len() => {
                        (*index, &**payload)
                    }
                    _ => (self.pick(generator, payloads.len()), &Choice::OPEN),
                };
                Ok(Choice::variant(index, self.complete(&payloads[index], payload)?))
            }
            Form::List(element, collection) => self.list(element, collection, draft, class),
            Form::Node(_) | Form::InnerNode(_) => self.node(generator, draft),
            Form::Negativity => Ok(Choice::Level((*draft == Choice::Level(1)).into())),
            Form::Mistake(Mistake::Empty(what)) => Err(self.emptiness(what)),
            Form::Mistake(Mistake::Whole(error)) => Err(Refusal::Mistake(error.clone())),
            Form::Dependent(_) => unreachable!("its record makes a dependent member"),
        }
    }

    pub(super) fn emptiness(&self, what: &str) -> Refusal {
        Refusal::empty(format!("cannot draw a value for `{}`: it {what}", self.name))
    }

    pub(super) fn lack_of(&self, class: &str) -> Refusal {
        self.emptiness(&format!("has none in the class `{class}`"))
    }

    fn common_key(
        &mut self,
        generator: &Generator,
        scalars: &Scalars,
        draft: &Choice,
    ) -> Option<Choice> {
        if self.source.common_keys.is_empty() || !self.source.shares_key() || *draft != Choice::OPEN
        {
            return None;
        }
        let fits =
            |(type_id, key): &&(_, Choice)| *type_id == generator.form_type && scalars.admits(key);
        let (_, key) = self.source.common_keys.iter().find(fits)?.clone();
        self.source.key().map(|_| key)
    }

    fn scalar(
        &mut self,
        scalars: &Scalars,
        draft: &Choice,
        class: Option<&str>,
    ) -> Result<Choice, Refusal> {
        // A field takes over that of another variant, as a key does when `Put(key, _)` becomes `Get(key)`.
        let kept = match draft {
            Choice::Open(_) => None,
            _ if scalars.admits(draft) => Some(draft.clone()),
            _ => (draft.inner().iter().find(|inner| scalars.admits(inner)).cloned())
                .or_else(|| scalars.scalar.nearest(draft).filter(|near| scalars.admits(near))),
        };
        let choice = match (kept, class) {
            (Some(kept), _) => kept,
            (None, None) => scalars.draw(None, self.source),
            (None, Some(class)) => match scalars.class(class) {
                Some(class) => scalars.draw(Some(class), self.source),
                None => scalars.named(class).ok_or_else(|| self.lack_of(class))?,
            },
        };
        let earlier = &mut self.source.earlier;
        match &choice {
            Choice::Whole(whole) => earlier.wholes.push(*whole),
            Choice::Float(float) => earlier.floats.push(*float),
            Choice::Text(text) => {
                earlier.lengths.push(text.len());
                earlier.lengths.extend((!text.is_ascii()).then(|| text.chars().count()));
                earlier.texts.push(Rc::clone(text));
            }
            _ => {}
        }
        Ok(choice)
    }

    fn level(
        &mut self,
        generator: &Generator,
        levels: &Levels,
        draft: &Choice,
        mut class: Option<&str>,
    ) -> Result<Choice, Refusal> {
        let Some(last) = levels.last else { return Err(self.emptiness("is empty")) };
        let is_varied =
            !matches!(self.source.style, Style::Simplest(_) | Style::Keys(_) | Style::Plain);
        if class.is_none() && self.dependents > 0 && is_varied && generator.marks.is_empty() {
            class = Some(self.source.pick(&POSITIONS));
        }
        Ok(Choice::Level(match (draft, class, usize::try_from(last).ok()) {
            (Choice::Level(index), ..) => last.min(*index),
            (_, Some("first"), _) => 0,
            (_, Some("last"), _) => last,
            (_, Some(class), _) if class != "any" => {
                levels.index_of_class(class).ok_or_else(|| self.lack_of(class))?
            }
            (.., Some(last @ ..usize::MAX)) => self.pick(generator, last + 1) as u128,
            _ if self.source.wants_simplest() => 0,
            _ => self.source.up_to(last),
        }))
    }

    /// One of `count` levels, by weight. A negative one comes only where a row asks for it.
    pub(super) fn pick(&mut self, generator: &Generator, count: usize) -> usize {
        let holds_nodes = generator.holds_nodes();
        if generator.marks.is_empty() && !holds_nodes {
            // Half of the small trees have one literal or operator throughout, and so are few.
            if let Some(TreePlan {
                growth: Growth::Lean(_),
                shunned: luck @ ..0x8000_0000_0000_0000,
                ..
            }) = self.source.tree
            {
                return (luck >> 32) as usize % count;
            }
            return match self.source.style {
                Style::Simplest(_) => 0,
                Style::Keys(_) => self.source.key().unwrap_or(0) % count,
                _ => self.source.below(count),
            };
        }
        let (payloads, mut costs) = (generator.parts(), Vec::with_capacity(count));
        for level in 0..count {
            let cost = payloads.get(level).map_or(Some(0), |payload| payload.least_nodes());
            costs.push(cost.filter(|_| !generator.is_negative(level)).unwrap_or(usize::MAX));
        }
        let cheapest = costs.iter().copied().min().unwrap_or(0);
        match self.source.key().map(|key| key % count) {
            Some(level) if costs[level] == 0 => return level,
            _ if self.source.wants_simplest() => {
                return costs.iter().position(|&cost| cost == cheapest).unwrap_or(0);
            }
            _ => {}
        }
        // With nodes to spend a leaf would waste them, and with none only the cheapest will do. A
        // shunned leaf stays possible, since the tree may shun them all.
        let tree = self.source.tree.filter(|_| holds_nodes);
        let nodes = tree.map_or(usize::MAX - 1, |tree| tree.nodes).max(cheapest);
        let prefers_branches = tree.is_some_and(|tree| tree.nodes > 1) && self.source.depth < DEEP;
        let (levels, mut totals) = (generator.levels().unwrap_or_default(), vec![0]);
        for (level, &cost) in costs.iter().enumerate() {
            let is_shunned = tree.is_some_and(|tree| tree.shunned >> (level % 64) & 1 == 1);
            let share = match cost {
                0 if is_shunned => 1,
                _ if cost > nodes => 0,
                1.. if prefers_branches => 16 * 256,
                _ => 16,
            };
            totals.push(
                totals[level] + share * levels.get(level).map_or(1, |spec| spec.weight as usize),
            );
        }
        let ticket = self.source.below(totals[count]);
        totals.partition_point(|&total| total <= ticket) - 1
    }
}
