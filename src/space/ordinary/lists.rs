//! The classes of a collection.

use std::cmp::Ordering;
use std::rc::Rc;

use covary_engine::{Cell, Error, LevelId};
use itertools::Itertools;

use super::lengths::run_to_remove;
use super::nested::{MOST_SHAPES, Nested};
use super::operations::owed_runs;
use crate::space::case::{Case, Datum, Elements};
use crate::space::data::{is_admitted, map_data};
use crate::space::domain::{DatumVisitor, Domain, OwedValue, Simpler};
use crate::space::pool::Pool;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum ListKind {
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
            ListKind::Sorted | ListKind::Repeated => self.has_patterns(),
        })
    }

    /// Whether `sorted` and `repeated` are among its classes.
    pub(super) fn has_patterns(&self) -> bool {
        self.keeps == Keeps::All && self.longest >= 3
    }

    fn kind(&self, class: LevelId) -> ListKind {
        self.kinds().nth(class.into()).expect("a class is one of the kinds").0
    }

    /// Compares elements, and those of a map by their keys.
    pub(super) fn order(&self) -> impl Fn(&Case, &Case) -> Ordering {
        let factors = match self.keeps {
            Keeps::DistinctKeys => {
                self.elements.layout().arguments().first().map(|key| key.footprint.factors.end)
            }
            Keeps::All | Keeps::Distinct => None,
        };
        move |first, second| self.elements.compare(first, second, factors.unwrap_or(usize::MAX))
    }

    pub(super) fn is_of(&self, kind: ListKind, list: &[Rc<Case>]) -> bool {
        let mut neighbours =
            list.iter().tuple_windows().map(|(first, second)| self.order()(first, second));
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
        let kind = class.filter(|_| pool.route.is_empty()).map(|class| self.kind(class));
        let list = Elements::from(self.draw_list(kind, pool));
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
