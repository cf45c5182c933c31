//! The passes that change a record's outline: its picks, its lists and its trees.

use std::collections::HashSet;
use std::ops::Range;

use covary_engine::lists::sort_by;

use super::company::{equals, lowered_numbers};
use super::search::Search;
use super::spots::{Edit, Spot, Spots, simplicity};
use crate::space::choice::{Choice, Recipe, Whole};
use crate::space::generator::{Form, run_to_remove};

/// Up to so many earlier levels of a range are each tried. A longer one is searched as a number is.
const EACH_TRIED: usize = 64;
/// Perhaps only some values of an earlier class fail, so it gets a few chances.
const DRAWS_PER_CLASS: u64 = 4;
/// Moves of two picks are tried among this many, and this many of their levels.
const PAIRED: usize = 6;
/// How far apart two members may be that change places.
const FARTHEST_SWAP: usize = 8;
/// A tree of up to so many choices is tried in up to so many other arrangements.
const MOST_REARRANGED: usize = 48;
const ARRANGEMENTS: usize = 400;

/// What may be simpler than a spot's pick. Each gets its payload as far as that fits.
fn other_picks(Spot { choice, generator, is_node, .. }: &Spot) -> Vec<Choice> {
    let mut picks = Vec::new();
    match (&*generator.form, choice) {
        (Form::Levels(levels), &Choice::Level(index))
            if !levels.is_range || index <= EACH_TRIED as u128 =>
        {
            picks.extend((0..index).map(Choice::Level));
        }
        // A later constructor may have fewer children.
        (Form::Variants(payloads), Choice::Variant(variant, payload)) => {
            for index in (0..if *is_node { payloads.len() } else { *variant })
                .filter(|index| index != variant)
            {
                picks.extend([Choice::Variant(index, payload.clone()), generator.pick(index)]);
            }
        }
        (Form::Strategies(strategies), Choice::Recipe(recipe)) => {
            for class in 0..recipe.class {
                for draw in 0..if strategies.fixed.is_some() { 1 } else { DRAWS_PER_CLASS } {
                    picks.push(Choice::Recipe(
                        Recipe::new(class, recipe.start.varied(draw), &recipe.config).into(),
                    ));
                }
            }
        }
        _ => {}
    }
    picks
}

impl Search<'_> {
    pub(super) async fn lower_pick(&mut self, index: usize) {
        for pick in other_picks(&self.spots.0[index]) {
            if self.attempt_one(index, pick).await {
                return;
            }
        }
    }

    /// Two factors that must be equal, say, can only fall together.
    pub(super) async fn lower_pairs_of_picks(&mut self, index: usize) {
        let few = |spot: &Spot| Vec::from_iter(other_picks(spot).into_iter().take(PAIRED));
        let firsts = few(&self.spots.0[index]);
        if firsts.is_empty() {
            return;
        }
        let others = self.spots.find(&|_, spot| spot.generator.picked(&spot.choice) > Some(0));
        let end = self.spots.0[index].end;
        for &other in others.iter().take(PAIRED).filter(|&&other| other >= end) {
            for second in few(&self.spots.0[other]) {
                for first in &firsts {
                    if self.attempt(&[(index, first.clone()), (other, second.clone())]).await {
                        return;
                    }
                }
            }
        }
    }

    /// Tries a spot at its simplest, a node as each of its subtrees, and a list without its parts.
    pub(super) async fn prune(&mut self, index: usize) {
        let Spot { choice, generator, is_node, .. } = self.spots.0[index].clone();
        // A strategy takes many steps to its simplest value, and has a pass of its own for that.
        let is_cheap = !choice.any(|inner| matches!(inner, Choice::Recipe(_)));
        let is_list = matches!(*generator.form, Form::List(..));
        if is_cheap && (is_node || is_list) && self.attempt_with_twins(index, Choice::OPEN).await {
            return;
        }
        let mut inner = index + 1;
        while is_node && self.spot(index).is_some_and(|spot| inner < spot.end) {
            let (outer, subtree) = (&self.spots.0[index], self.spots.0[inner].clone());
            let is_promoted = subtree.is_node
                && subtree.is_like(outer)
                && self.attempt_with_twins(index, subtree.choice).await;
            inner = if is_promoted { index + 1 } else { inner + 1 };
        }
        if is_list && is_cheap && !choice.inner().is_empty() {
            self.attempt_one(index, Choice::span(vec![Choice::OPEN; choice.inner().len()])).await;
        }
        if let Some(sum) = self.spot(index).as_ref().and_then(wrapped_sum) {
            self.attempt_one(index, Choice::span(vec![Choice::Whole(sum)])).await;
        }
        self.remove_runs(index, false).await;
    }

    /// Alone, and then with each equal list or tree.
    async fn attempt_with_twins(&mut self, index: usize, new: Choice) -> bool {
        let twins = equals(&self.spots, index);
        let edits: Vec<Edit> = [index].iter().chain(&twins).map(|&at| (at, new.clone())).collect();
        self.attempt(&edits[..1]).await || !twins.is_empty() && self.attempt(&edits).await
    }

    /// From long runs to single elements. Numbers that were the list's length or an index past the
    /// run may have to fall with it: those outside the list, or else those inside too.
    pub(super) async fn remove_runs(&mut self, index: usize, has_own_indices: bool) {
        let mut number = 0;
        while let Some(Spot { choice, generator, end, .. }) = self.spot(index)
            && let (Form::List(_, collection), elements) = (&*generator.form, choice.inner())
            && let (Ok(run), false) = (run_to_remove(elements.len(), number), collection.is_array())
        {
            let (length, lost) = (elements.len(), run.len());
            let mut companies = [run.end.max(length - 1), run.end]
                .map(|least| lowered_numbers(&self.spots, least..=length + 1, lost));
            companies.iter_mut().for_each(|edits| {
                edits.retain(|(at, _)| has_own_indices || !(index..end).contains(at))
            });
            // To remove the run after it gave the same list.
            let is_repeat = elements.get(run.end..run.end + lost) == Some(&elements[run.clone()]);
            let mut is_removed = !is_repeat
                && !has_own_indices
                && self.attempt_with_twins(index, without(&choice, &run)).await;
            for mut edits in companies.into_iter().filter(|edits| !edits.is_empty() && !is_repeat) {
                if !is_removed {
                    edits.push((index, without(&self.spots.edited(index, &edits), &run)));
                    is_removed = self.attempt(&edits).await;
                }
            }
            number += usize::from(!is_removed);
        }
    }

    /// Moves all of a list or a text to the start of the next like it, which leaves it to be removed.
    pub(super) async fn join(&mut self, index: usize) {
        let first = self.spots.0[index].clone();
        let is_list =
            matches!(*first.generator.form, Form::List(..)) && !first.choice.inner().is_empty();
        let is_text = first.generator.is_text() && first.can_fall();
        let mut later = first.end..if is_list || is_text { self.spots.0.len() } else { 0 };
        let Some(next) = later.find(|&next| self.spots.0[next].is_like(&first)) else { return };
        let (empty, joined) = match (&first.choice, &self.spots.0[next].choice) {
            (Choice::Text(start), Choice::Text(end)) => {
                (Choice::Text("".into()), Choice::Text(format!("{start}{end}").into()))
            }
            (Choice::Span(start), Choice::Span(end)) => {
                (Choice::span(Vec::new()), Choice::span([&**start, &**end].concat()))
            }
            _ => return,
        };
        self.attempt(&[(index, empty), (next, joined)]).await;
    }

    /// Puts the simpler of two like members or elements first.
    pub(super) async fn sort(&mut self, index: usize) {
        let Spot { choice: Choice::Span(inner), generator, .. } = self.spots.0[index].clone()
        else {
            return;
        };
        if let Form::List(element, _) = &*generator.form {
            let mut sorted = inner.to_vec();
            sort_by(&mut sorted, &|first, second| simplicity(element, first, second));
            if *sorted == *inner || self.attempt_one(index, Choice::span(sorted)).await {
                return;
            }
        }
        let mut children = self.spots.children(index);
        for first in 0..children.len() {
            for second in first + 1..=first + FARTHEST_SWAP {
                let Some((&first, &second)) = children.get(first).zip(children.get(second)) else {
                    break;
                };
                let [early, late] = [first, second].map(|at| self.spots.0[at].clone());
                if early.is_like(&late)
                    && simplicity(&early.generator, &late.choice, &early.choice).is_lt()
                    && self.attempt(&[(first, late.choice), (second, early.choice)]).await
                {
                    children = self.spot(index).map_or(Vec::new(), |_| self.spots.children(index));
                }
            }
        }
    }

    /// Two trees of the same parts may both fail while each tree between them passes. So swaps of
    /// like parts are tried in a row, the fewest first.
    pub(super) async fn rearrange(&mut self, index: usize) {
        let Spot { choice, generator, is_node, end, .. } = self.spots.0[index].clone();
        if !is_node || end - index > MOST_REARRANGED {
            return;
        }
        let (mut seen, mut all, mut next) = (HashSet::from([choice.digest()]), vec![choice], 0);
        while next < all.len() && !self.attempt_one(index, all[next].clone()).await {
            if all.len() < ARRANGEMENTS {
                let swapped = with_one_swap(&Spots::of(&generator, &all[next]));
                all.extend(swapped.into_iter().filter(|new| seen.insert(new.digest())));
            }
            next += 1;
        }
    }
}

fn with_one_swap(spots: &Spots) -> Vec<Choice> {
    let mut all = Vec::new();
    for (first, early) in spots.0.iter().enumerate() {
        for second in spots.find(&|at, late| at >= early.end && late.is_like(early)) {
            let late = spots.0[second].choice.clone();
            all.push(spots.edited(0, &[(first, late), (second, early.choice.clone())]));
        }
    }
    all
}

/// Of a list of several integers, in the arithmetic of their type. A checksum sees only that.
fn wrapped_sum(list: &Spot) -> Option<Whole> {
    let (Form::List(element, _), elements @ [_, _, ..]) =
        (&*list.generator.form, list.choice.inner())
    else {
        return None;
    };
    let Form::Scalar(scalars, _) = &*element.form else { return None };
    let end =
        |is_low| scalars.scalar.nearest(&Choice::Whole(Whole::signed(is_low, u128::MAX)))?.whole();
    let (least, mut sum) = (end(true)?, Whole::ZERO);
    let count = end(false)?.minus(least).magnitude.checked_add(1)?;
    for element in elements {
        sum = sum.plus(element.whole()?);
    }
    let Whole { is_negative, magnitude } = sum.minus(least);
    let above = if is_negative { count - magnitude % count } else { magnitude };
    Some(least.plus(Whole::of(above % count)))
}

fn without(list: &Choice, run: &Range<usize>) -> Choice {
    Choice::span([&list.inner()[..run.start], &list.inner()[run.end..]].concat())
}
