//! The classes of a collection.

use std::cmp::Ordering;
use std::rc::Rc;

use itertools::Itertools;

use super::lengths::{past_a_threshold, run_to_remove};
use super::nested::{MOST_SHAPES, Nested};
use super::operations::owed_runs;
use crate::error::Error;
use crate::model::{Cell, LevelId};
use crate::space::case::{Case, Datum, Elements};
use crate::space::data::{is_admitted, map_data};
use crate::space::domain::{DatumVisitor, Domain, OwedValue, Simpler};
use crate::space::pool::{Pool, Style};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum ListKind {
    Lengths(usize, usize),
    Repeated,
    Sorted,
}

const KINDS: [(ListKind, &str); 8] = [
    (ListKind::Lengths(0, 0), "empty"),
    (ListKind::Lengths(1, 1), "one"),
    (ListKind::Lengths(2, 2), "two"),
    (ListKind::Lengths(3, 15), "a few"),
    (ListKind::Lengths(16, 63), "many"),
    (ListKind::Lengths(64, usize::MAX), "very many"),
    (ListKind::Sorted, "sorted"),
    (ListKind::Repeated, "repeated"),
];

/// What a collection does with its elements.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Keeps {
    All,
    /// A set.
    Distinct,
    /// A map, of pairs.
    DistinctKeys,
}

#[derive(Clone)]
pub(super) struct Lists {
    pub(super) elements: Rc<Nested>,
    pub(super) keeps: Keeps,
    pub(super) longest: usize,
}

impl Lists {
    fn kinds(&self) -> impl Iterator<Item = (ListKind, &'static str)> {
        KINDS.into_iter().filter(|&(kind, _)| match kind {
            ListKind::Lengths(least, _) => least <= self.longest,
            ListKind::Sorted | ListKind::Repeated => self.keeps == Keeps::All && self.longest >= 3,
        })
    }

    fn kind(&self, class: LevelId) -> ListKind {
        self.kinds().nth(class.into()).expect("a class is one of the kinds").0
    }

    fn order(&self, first: &Case, second: &Case) -> Ordering {
        let key = self.elements.layout().arguments().first().map(|key| key.footprint.factors.end);
        self.elements.compare(
            first,
            second,
            key.filter(|_| self.keeps == Keeps::DistinctKeys).unwrap_or(usize::MAX),
        )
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
            (None, 0, ..90) | (None, _, ..13) => 4 + pool.below(40),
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
        let (style, nodes, favoured) = (pool.style, pool.nodes, self.favoured_variants(pool));
        // A structure grows past its thresholds only on distinct keys.
        if length >= 16
            && !matches!(style, Style::Keys(_))
            && pool.percent(if length >= 64 { 60 } else { 20 })
        {
            pool.style = pool.pick(&[Style::Plain, Style::Rising, Style::Small(length)]);
        }
        pool.room = pool.room.saturating_sub(length);
        pool.nodes = nodes.map(|nodes| nodes / length.max(1));
        let mut list: Vec<Rc<Case>> = Vec::with_capacity(length);
        // A set may have fewer values than that.
        for attempt in 0..length * 4 {
            let variant = (!favoured.is_empty()).then(|| (0, pool.pick(&favoured)));
            let element = Rc::new(self.elements.draw(variant, pool));
            match self.keeps {
                Keeps::All => list.push(element),
                _ => match list.binary_search_by(|own| self.order(own, &element)) {
                    Err(at) => list.insert(at, element),
                    Ok(_) if attempt >= length => pool.style = Style::Plain,
                    Ok(_) => {}
                },
            }
            if list.len() == length {
                break;
            }
        }
        while list.len() < length {
            list.push(Rc::clone(&list[0]));
        }
        (pool.style, pool.nodes) = (style, nodes);
        list
    }

    /// An earlier list of the same elements, a part of it, or it with one element changed or added.
    fn related(&self, pool: &mut Pool) -> Option<Vec<Rc<Case>>> {
        let own =
            pool.lists.iter().positions(|(identity, _)| *identity == self.identity()).collect_vec();
        let at = pool.earlier(own.len())?;
        let mut list = pool.lists[own[at]].1.to_vec();
        let place = pool.below(list.len() + 1);
        match pool.below(8) {
            0..3 => {}
            3..5 => list.truncate(place),
            5 => drop(list.drain(..place)),
            6 => list.push(Rc::new(self.elements.draw(None, pool))),
            _ => drop(list.splice(
                place..list.len().min(place + 1),
                [Rc::new(self.elements.draw(None, pool))],
            )),
        }
        Some(list).filter(|list| list.len() <= self.longest)
    }

    fn is_of(&self, kind: ListKind, list: &[Rc<Case>]) -> bool {
        let mut neighbours =
            list.iter().tuple_windows().map(|(first, second)| self.order(first, second));
        match kind {
            ListKind::Lengths(least, most) => (least..=most).contains(&list.len()),
            ListKind::Sorted => list.len() >= 3 && neighbours.all(Ordering::is_le),
            ListKind::Repeated => list.len() >= 3 && neighbours.any(Ordering::is_eq),
        }
    }
}

fn elements(datum: &Datum) -> &[Rc<Case>] {
    if let Datum::List(list) = datum { list } else { &[] }
}

impl Domain for Lists {
    fn classes(&self) -> Vec<String> {
        self.kinds().map(|(_, label)| label.to_owned()).collect()
    }

    fn fits(&self, class: LevelId, datum: &Datum) -> bool {
        self.is_of(self.kind(class), elements(datum))
    }

    fn has_one_value(&self, class: LevelId) -> bool {
        self.kind(class) == ListKind::Lengths(0, 0)
    }

    fn class_of(&self, datum: &Datum) -> Option<LevelId> {
        self.kinds()
            .position(|(kind, _)| self.is_of(kind, elements(datum)))
            .map(|class| class as LevelId)
    }

    fn admits(&self, datum: &Datum) -> bool {
        matches!(datum, Datum::List(list) if list.len() <= self.longest)
            && elements(datum).iter().all(|element| is_admitted(self.elements.layout(), element))
    }

    fn draw(&self, class: Option<LevelId>, pool: &mut Pool) -> Datum {
        let is_free = pool.nodes.is_none() && pool.route.is_empty();
        let mut kind = class.filter(|_| pool.route.is_empty()).map(|class| self.kind(class));
        let related = (is_free && pool.wants_relation()).then(|| self.related(pool)).flatten();
        if kind.is_none()
            && is_free
            && pool.style != Style::Plain
            && self.kinds().count() == KINDS.len()
            && pool.percent(12)
        {
            kind = Some(pool.pick(&[ListKind::Sorted, ListKind::Repeated]));
        }
        let list = related
            .filter(|list| kind.is_none_or(|kind| self.is_of(kind, list)))
            .unwrap_or_else(|| {
                let length = self.length(kind, pool);
                pool.lengths.push(length);
                let mut list = self.draw_elements(length, pool);
                match kind {
                    Some(ListKind::Sorted) => {
                        list.sort_by(|first, second| self.order(first, second))
                    }
                    Some(ListKind::Repeated) => {
                        let start = pool.below(length - 1) * pool.pick(&[0, 1]);
                        let (element, end) =
                            (Rc::clone(&list[start]), pool.pick(&[start + 2, length]));
                        list[start..end].fill(element);
                    }
                    _ => {}
                }
                list
            });
        let list = Elements::from(list);
        pool.lists.push((self.identity(), Rc::clone(&list)));
        Datum::List(list)
    }

    fn simplest(&self, class: Option<LevelId>) -> Datum {
        let length = class.map_or(0, |class| {
            if let ListKind::Lengths(least, _) = self.kind(class) { least } else { 3 }
        });
        let element = (length > 0).then(|| Rc::new(self.elements.simplest(None)));
        Datum::List(element.into_iter().cycle().take(length).collect())
    }

    /// Runs of elements go, from long to short. Then each element gets earlier levels.
    fn simpler(&self, datum: &Datum, number: usize) -> Simpler {
        let (old, each) = (elements(datum), self.elements.simplifications());
        let (run, new) = match run_to_remove(old.len(), number) {
            Ok(run) => (run, None),
            Err(rest) if rest >= old.len() * each => return Simpler::End,
            Err(rest) => match self.elements.simpler(&old[rest / each], rest % each) {
                Some(element) => (rest / each..rest / each + 1, Some(Rc::new(element))),
                None => return Simpler::Skip,
            },
        };
        Simpler::Is(Datum::List(
            old[..run.start].iter().chain(&new).chain(&old[run.end..]).cloned().collect(),
        ))
    }

    fn compare(&self, first: &Datum, second: &Datum) -> Ordering {
        let (first, second) = (elements(first), elements(second));
        let mut orders =
            first.iter().zip(second).map(|(a, b)| self.elements.compare(a, b, usize::MAX));
        orders.find(|order| order.is_ne()).unwrap_or(first.len().cmp(&second.len()))
    }

    fn encode(&self, datum: &Datum, words: &mut Vec<String>) {
        words.push(format!("l{}", elements(datum).len()));
        elements(datum).iter().for_each(|element| self.elements.encode(element, words));
    }

    fn decode(&self, words: &mut dyn Iterator<Item = &str>) -> Option<Datum> {
        let length: u16 = words.next()?.strip_prefix('l')?.parse().ok()?;
        let list =
            (0..length).map(|_| self.elements.decode(words).map(Rc::new)).collect::<Option<_>>()?;
        Some(Datum::List(list)).filter(|own| self.admits(own))
    }

    fn identity(&self) -> usize {
        // That of a tree is the even address of its nodes' space.
        self.elements.identity() + 1
    }

    fn map_inside(&self, datum: &Datum, visit: &mut DatumVisitor<'_>) -> Option<Datum> {
        let mut changed = None;
        for (at, element) in elements(datum).iter().enumerate() {
            if let Some(new) = map_data(self.elements.layout(), element, visit) {
                changed.get_or_insert_with(|| elements(datum).to_vec())[at] = Rc::new(new);
            }
        }
        changed.map(|list| Datum::List(list.into()))
    }

    fn check(&self) -> Result<(), Error> {
        self.elements.check().map(drop)
    }

    fn holds_nodes(&self, seen: &mut Vec<usize>) -> bool {
        let is_new = !seen.contains(&self.identity());
        seen.push(self.identity());
        is_new
            && self
                .elements
                .layout()
                .sites
                .iter()
                .filter_map(|site| site.domain())
                .any(|own| own.holds_nodes(seen))
    }

    fn routes(&self, seen: &mut Vec<usize>) -> Vec<(String, Vec<Cell>)> {
        if self.longest == 0 { Vec::new() } else { self.elements.routes(seen) }
    }

    /// Each element counts as at least one node, or there would be no end to them.
    fn shapes(&self, nodes: usize) -> Vec<Datum> {
        if nodes == 0 || !self.holds_nodes(&mut Vec::new()) {
            return Vec::from_iter((nodes == 0).then(|| self.simplest(None)));
        }
        let with_first = |own: usize| {
            self.elements.shapes(own).into_iter().cartesian_product(self.shapes(nodes - own))
        };
        let joined = |(first, rest): (Rc<Case>, Datum)| {
            Datum::List([first].iter().chain(elements(&rest)).cloned().collect())
        };
        let is_short = |own: &Datum| elements(own).len() <= self.longest;
        (1..=nodes).flat_map(with_first).map(joined).filter(is_short).take(MOST_SHAPES).collect()
    }

    fn shape_of(&self, datum: &Datum) -> String {
        match self.holds_nodes(&mut Vec::new()) {
            true => format!(
                "[{}]",
                elements(datum).iter().map(|own| self.elements.shape_of(own)).join(", ")
            ),
            false => "_".to_owned(),
        }
    }

    fn owed(&self, strength: usize) -> Vec<OwedValue> {
        let routes = if self.holds_nodes(&mut Vec::new()) {
            self.routes(&mut Vec::new())
        } else {
            Vec::new()
        };
        let routed =
            routes.into_iter().map(|(name, route)| OwedValue::along(self.clone(), name, route));
        owed_runs(&self.elements, strength, self.longest).into_iter().chain(routed).collect()
    }
}
