//! How a random collection is drawn: its length, its elements, and the pattern that they make.

use std::rc::Rc;

use covary_engine::LevelId;
use itertools::Itertools;

use super::bytes::text_as_bytes;
use super::lengths::past_a_threshold;
use super::lists::{Keeps, ListKind, Lists};
use crate::space::case::Case;
use crate::space::data::with_one_scalar_changed;
use crate::space::domain::Domain;
use crate::space::pool::{Pool, Style};

impl Lists {
    /// Of `kind`, or else in the pool's style.
    pub(super) fn draw_list(&self, kind: Option<ListKind>, pool: &mut Pool) -> Vec<Rc<Case>> {
        let is_free = pool.nodes.is_none() && pool.route.is_empty();
        let related = (is_free && pool.wants_relation()).then(|| self.related(pool)).flatten();
        if let Some(list) = related.filter(|list| kind.is_none_or(|kind| self.is_of(kind, list))) {
            return list;
        }
        let may_have_pattern = is_free && pool.style != Style::Plain && self.has_patterns();
        let pattern = kind.or_else(|| {
            (may_have_pattern && pool.percent(12))
                .then(|| pool.pick(&[ListKind::Sorted, ListKind::Repeated]))
        });
        let length = self.length(pattern, pool);
        pool.lengths.push(length);
        let mut list = self.draw_elements(length, pool);
        match pattern {
            Some(ListKind::Sorted) => {
                let order = self.order();
                list.sort_by(|first, second| order(first, second));
            }
            Some(ListKind::Repeated) => {
                let start = pool.below(length - 1) * pool.pick(&[0, 1]);
                let (element, end) = (Rc::clone(&list[start]), pool.pick(&[start + 2, length]));
                list[start..end].fill(element);
            }
            _ => {}
        }
        // What rises is one worst case of a sort or a search tree, and what falls is the other.
        let rises = pattern == Some(ListKind::Sorted) || pool.style == Style::Rising;
        if rises && may_have_pattern && kind != Some(ListKind::Sorted) && pool.percent(40) {
            list.reverse();
        }
        list
    }

    fn length(&self, kind: Option<ListKind>, pool: &mut Pool) -> usize {
        let number = pool
            .earlier(pool.wholes.len())
            .map(|at| pool.wholes[at])
            .filter(|own| !own.is_negative);
        let number =
            number.and_then(|own| usize::try_from(own.magnitude).ok()).filter(|&own| own <= 1_100);
        let earlier = pool.earlier(pool.lengths.len()).map(|at| pool.lengths[at]);
        let related = if pool.percent(50) { number.or(earlier) } else { earlier.or(number) };
        let related = related
            .filter(|_| pool.depth == 0 && pool.wants_relation())
            .map(|own| own.saturating_add_signed(pool.pick(&[-1, 0, 0, 0, 1, 1])));
        let length = match (kind, pool.depth, pool.below(100)) {
            (Some(ListKind::Lengths(least, most)), _, _)
                if related.is_some_and(|own| (least..=most).contains(&own)) =>
            {
                related.unwrap_or(least)
            }
            (Some(ListKind::Lengths(least, usize::MAX)), _, _) => past_a_threshold(least, pool),
            (Some(ListKind::Lengths(16, _)), _, ..50) => pool.pick(&[16, 17, 31, 32, 33, 63]),
            (Some(ListKind::Lengths(least, most)), _, _) => least + pool.below(most - least + 1),
            // A run of equal or rising elements has thresholds too, such as the end of its count.
            (Some(_), 0, 90..) => past_a_threshold(32, pool),
            (Some(_), _, ticket) => 3 + pool.below(if ticket < 70 { 6 } else { 40 }),
            (None, 0, _) if related.is_some() => related.unwrap_or(0),
            (None, 0, _) if pool.style == Style::Plain => pool.below(100),
            (None, 0, ..40) | (None, _, ..10) => pool.below(9),
            (None, 0, ..92) | (None, _, ..13) => 4 + pool.below(40),
            (None, 0, _) => past_a_threshold(32, pool),
            (None, _, _) => pool.below(4),
        };
        // A class is a promise, so only a free length gives way to the room that is left.
        let most = match pool.nodes.filter(|_| self.holds_nodes(&mut Vec::new())) {
            _ if kind.is_some() => usize::MAX,
            _ if !pool.route.is_empty() => return 1,
            Some(nodes) => nodes / self.elements.least_nodes().unwrap_or(usize::MAX).max(1),
            None => pool.room,
        };
        length.min(most).min(self.longest)
    }

    /// Half of the lists favour some variants and lack others, as a run of one operation finds what
    /// a mix of all undoes (Groce and others, "Swarm testing", 2012).
    fn favoured_variants(&self, pool: &mut Pool) -> Vec<LevelId> {
        let first = self.elements.layout().model.factors.first();
        let choice = first.filter(|own| own.name == "value" && self.elements.data_of(0).is_none());
        let count = choice
            .filter(|_| pool.nodes.is_none() && pool.percent(50))
            .map_or(0, |own| own.levels.len().min(64));
        let tickets = |level| std::iter::repeat_n(level as LevelId, pool.pick(&[0, 1, 1, 3, 8]));
        (0..count)
            .flat_map(tickets)
            .filter(|&level| self.elements.is_feasible((0, level)))
            .collect()
    }

    fn draw_elements(&self, length: usize, pool: &mut Pool) -> Vec<Rc<Case>> {
        pool.room = pool.room.saturating_sub(length);
        let is_free = self.keeps == Keeps::All && pool.route.is_empty();
        if is_free && let Some(bytes) = text_as_bytes(&self.elements, length, pool) {
            return bytes;
        }
        // One long run, or a short period, is what fills a counter or finds a match at every place.
        let may_repeat = is_free && pool.nodes.is_none() && pool.style != Style::Plain;
        let is_periodic =
            may_repeat && length >= 64 && pool.percent(if length > 250 { 50 } else { 20 });
        let distinct = if is_periodic { pool.pick(&[1, 1, 1, 2, 3, 7]) } else { length };
        let mut list = self.draw_each(distinct, pool);
        // A set may have fewer values than its length.
        for at in 0..length - list.len() {
            list.push(Rc::clone(&list[at]));
        }
        list
    }

    fn draw_each(&self, length: usize, pool: &mut Pool) -> Vec<Rc<Case>> {
        let (style, nodes, favoured) = (pool.style, pool.nodes, self.favoured_variants(pool));
        // A structure grows past its thresholds only on distinct keys.
        if length >= 16
            && !matches!(style, Style::Keys(_))
            && pool.percent(if length >= 64 { 60 } else { 20 })
        {
            pool.style = pool.pick(&[Style::Plain, Style::Rising, Style::Small(length)]);
        }
        pool.nodes = nodes.map(|nodes| nodes / length.max(1));
        let (mut list, order) = (Vec::<Rc<Case>>::with_capacity(length), self.order());
        for attempt in 0..length * 4 {
            let variant = (!favoured.is_empty()).then(|| (0, pool.pick(&favoured)));
            let element = Rc::new(self.elements.draw(variant, pool));
            match self.keeps {
                Keeps::All => list.push(element),
                _ => match list.binary_search_by(|own| order(own, &element)) {
                    Err(at) => list.insert(at, element),
                    Ok(_) if attempt >= length => pool.style = Style::Plain,
                    Ok(_) => {}
                },
            }
            if list.len() == length {
                break;
            }
        }
        (pool.style, pool.nodes) = (style, nodes);
        list
    }

    /// An earlier list of the same elements, a part of it, or it with one element added, replaced or changed.
    fn related(&self, pool: &mut Pool) -> Option<Vec<Rc<Case>>> {
        let own =
            pool.lists.iter().positions(|(identity, _)| *identity == self.identity()).collect_vec();
        let at = pool.earlier(own.len())?;
        let mut list = pool.lists[own[at]].1.to_vec();
        let place = pool.below(list.len() + 1);
        match pool.below(10) {
            0..3 => {}
            3..5 => list.truncate(place),
            5 => drop(list.drain(..place)),
            6..8 if !list.is_empty() => {
                let place = place.min(list.len() - 1);
                let changed = with_one_scalar_changed(self.elements.layout(), &list[place], pool);
                list[place] = Rc::new(changed?);
            }
            8 => list.push(Rc::new(self.elements.draw(None, pool))),
            _ => drop(list.splice(
                place..list.len().min(place + 1),
                [Rc::new(self.elements.draw(None, pool))],
            )),
        }
        Some(list).filter(|list| list.len() <= self.longest)
    }
}
