//! What a plan owes of its lists and trees beyond their classes.

use std::collections::HashSet;
use std::rc::Rc;

use covary_engine::lists::{sort, sorted_places};
use covary_engine::{Error, ErrorKind};

use super::making::{Case, Owed};
use crate::space::choice::{Choice, Keys};
use crate::space::draw::{owed_drafts, routes_to_levels};
use crate::space::generator::{Form, Generator};
use crate::space::layout::{Layout, simplest};
use crate::space::spelling::spell_draft;

/// A level that the user wrote: its argument's site, a hash of the way from there, and its index.
type Written = (usize, u64, usize);

/// So many lengths are remembered of the lists that passed.
const MOST_LENGTHS: usize = 64;

/// The levels inside lists and trees that no case has held so far.
#[derive(Default)]
pub(crate) struct Unseen {
    levels: HashSet<Written>,
    /// Each with a site, and a draft of it that holds some of them.
    routes: Vec<(usize, Choice)>,
    /// For each list that holds levels, by its site: the first few lengths at which it has passed.
    lengths: Vec<(usize, Vec<usize>)>,
}

impl Owed {
    pub(crate) fn is_a_run(&self) -> bool {
        self.keys.is_some()
    }

    /// Two lists that together have its runs of `strength`, if it has several.
    pub(crate) fn halves(&self, strength: usize) -> Option<[Rc<Self>; 2]> {
        let (all, overlap) = (self.draft.inner(), strength - 1);
        let middle = Some(all.len().checked_sub(overlap)? / 2)
            .filter(|&runs| runs > 0 && self.is_a_run())?;
        let half = |part: &[Choice]| {
            Rc::new(Self { number: None, draft: Choice::Span(part.into()), ..*self })
        };
        Some([&all[..middle + overlap], &all[middle..]].map(half))
    }

    /// Where it is a list, with so many elements of any kind before its own.
    pub(crate) fn after_others(&self, layout: &Layout, count: usize) -> Rc<Self> {
        let draft = match &*layout.sites[self.site].typical().form {
            Form::List(_, list) => {
                let others = vec![Choice::OPEN; count.min(list.longest - self.draft.inner().len())];
                Choice::span([&others, self.draft.inner()].concat())
            }
            _ => self.draft.clone(),
        };
        Rc::new(Self { number: self.number.filter(|_| count == 0), draft, ..*self })
    }
}

impl Unseen {
    pub(crate) fn new(layout: &Layout) -> Self {
        let mut unseen = Self::default();
        for site in layout.sites_that_owe() {
            let generator = layout.sites[site].typical();
            if matches!(&*generator.form, Form::List(element, _) if element.shaping().picks()) {
                unseen.lengths.push((site, Vec::new()));
            }
            for route in routes_to_levels(generator) {
                let count = unseen.levels.len();
                layout.written_in(site, &route, &mut |level| _ = unseen.levels.insert(level));
                unseen.routes.extend((unseen.levels.len() > count).then_some((site, route)));
            }
        }
        unseen.routes.reverse();
        unseen
    }

    pub(crate) fn note(&mut self, layout: &Layout, case: &Case) {
        let choice_at = |site: usize| {
            let site = Some(&layout.sites[site]).filter(|site| site.is_active(&case.row))?;
            site.typical_in(case.record.as_ref().ok()?)
        };
        for (site, lengths) in self.lengths.iter_mut().filter(|(_, all)| all.len() < MOST_LENGTHS) {
            let length = choice_at(*site).map(|list| list.inner().len());
            lengths.extend(length.filter(|length| !lengths.contains(length)));
        }
        if !self.levels.is_empty() {
            for site in 0..layout.sites.len() {
                if let Some(choice) = choice_at(site) {
                    layout.written_in(site, choice, &mut |level| _ = self.levels.remove(&level));
                }
            }
        }
    }

    /// How many elements before those of `owed` would give it a length that has passed, fewest first.
    pub(crate) fn paddings(&self, owed: &Owed) -> Vec<usize> {
        let lengths =
            self.lengths.iter().filter(|(site, _)| *site == owed.site).flat_map(|(_, all)| all);
        let mut counts = Vec::from_iter(
            lengths.filter_map(|length| length.checked_sub(owed.draft.inner().len())),
        );
        sort(&mut counts);
        counts
    }

    /// A value that holds one of them, and that the constraints allow. Each is given once.
    pub(crate) fn next_owed(&mut self, layout: &Layout) -> Option<Owed> {
        while let Some((site, draft)) = self.routes.pop().filter(|_| !self.levels.is_empty()) {
            let owed = Owed { number: None, site, draft, keys: None };
            if self.has_a_level_of(layout, &owed)
                && simplest(layout.sites[site].typical(), &owed.draft, &layout.config).is_some()
            {
                return Some(owed);
            }
        }
        None
    }

    pub(crate) fn has_a_level_of(&self, layout: &Layout, owed: &Owed) -> bool {
        let mut has = false;
        layout.written_in(owed.site, &owed.draft, &mut |level| has |= self.levels.contains(&level));
        has
    }
}

impl Layout {
    /// By name, since another process may have them in another order.
    fn sites_that_owe(&self) -> Vec<usize> {
        let mut sites =
            sorted_places(self.sites.len(), &|a, b| self.sites[a].name.cmp(&self.sites[b].name));
        sites.retain(|&index| {
            let site = &self.sites[index];
            let owes = match &*site.typical().form {
                Form::Scalar(scalars, _) => !scalars.scalar.planned().is_empty(),
                form => matches!(form, Form::List(..) | Form::Node(_) | Form::InnerNode(_)),
            };
            owes && !site.is_root && !self.has_shapes(site)
        });
        sites
    }

    fn written_in(&self, site: usize, choice: &Choice, note: &mut dyn FnMut(Written)) {
        fn walk(
            generator: &Generator,
            choice: &Choice,
            way: u64,
            note: &mut dyn FnMut(u64, usize),
        ) {
            // Each node of a type counts as the same, however deep it lies.
            let way = generator
                .recursive()
                .map_or(way, |node| Rc::as_ptr(&node.body().form).addr() as u64);
            let generator = generator.shaping();
            let level = match &*generator.form {
                Form::Scalar(..) | Form::List(..) => {
                    generator.special().iter().position(|(_, special)| special == choice)
                }
                Form::Strategies(strategies) if strategies.labels.is_empty() => None,
                Form::Negativity => None,
                _ => generator.picked(choice),
            };
            level.into_iter().for_each(|level| note(way, level));
            for (place, (part, inner)) in generator.inside(choice).iter().enumerate() {
                let turn = match &*generator.form {
                    Form::List(..) => 0,
                    _ => level.unwrap_or(place) as u64,
                };
                walk(
                    part,
                    inner,
                    (way ^ way >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(turn + 1),
                    note,
                );
            }
        }
        let (outermost, generator) = (self.sites[site].outermost, self.sites[site].typical());
        walk(generator, choice, (site as u64) << 20, &mut |way, level| {
            note((outermost, way, level))
        });
    }

    /// The runs of operations and the positions in trees, at this strength.
    pub(crate) fn owed(&self, strength: usize) -> Result<Vec<Rc<Owed>>, Error> {
        let is_possible =
            |generator: &_, draft: &_| simplest(generator, draft, &self.config).is_some();
        let (mut all, mut entered, mut outermost) = (Vec::new(), Vec::new(), None);
        for index in self.sites_that_owe() {
            let site = &self.sites[index];
            if outermost.replace(site.outermost) != Some(site.outermost) {
                // The rows cover the fields of a root.
                let root = Some(&self.sites[site.outermost]).filter(|outermost| outermost.is_root);
                entered = Vec::from_iter(
                    root.and_then(|root| root.generator.recursive()).map(|node| node.type_id),
                );
            }
            let drafts = owed_drafts(site.typical(), strength, &mut entered, &is_possible)
                .map_err(|what| Error::new(ErrorKind::Limit, format!("`{}` {what}", site.name)))?;
            for (draft, keys) in drafts {
                all.push(Rc::new(Owed {
                    number: Some((strength, all.len())),
                    site: index,
                    draft,
                    keys,
                }));
            }
        }
        Ok(all)
    }

    /// `ops = [Put(_, _), Get(_)] with one key`
    pub(crate) fn owed_text(&self, owed: &Owed) -> String {
        let keys = owed.keys.map_or("", |keys| match keys {
            Keys::FirstFields => " with one key",
            Keys::None => " with different keys",
            Keys::All => " with all fields equal",
        });
        let site = &self.sites[owed.site];
        format!("{} = {}{keys}", site.name, spell_draft(site.typical(), &owed.draft))
    }
}
