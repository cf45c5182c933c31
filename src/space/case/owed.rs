//! What a plan owes of its lists and trees beyond their classes.

use std::collections::HashSet;
use std::rc::Rc;

use covary_engine::lists::sorted_places;
use covary_engine::{Error, ErrorKind};

use super::making::{Case, Owed};
use crate::space::choice::{Choice, Keys};
use crate::space::draw::{owed_drafts, routes_to_levels};
use crate::space::generator::{Form, Generator};
use crate::space::layout::{Layout, simplest};
use crate::space::spelling::spell_draft;

/// A level that the user wrote: its argument's site, the address of its form, and its place there.
type Written = (usize, usize, usize);

/// The levels inside lists and trees that no case has held so far.
#[derive(Default)]
pub(crate) struct Unseen {
    levels: HashSet<Written>,
    /// Each with a site, and a draft of it that holds some of them.
    routes: Vec<(usize, Choice)>,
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
        let draft = match &*layout.sites[self.site].generator.form {
            Form::List(_, list) => {
                let others = vec![Choice::OPEN; count.min(list.longest - self.draft.inner().len())];
                Choice::span([&others, self.draft.inner()].concat())
            }
            _ => self.draft.clone(),
        };
        Rc::new(Self { draft, ..*self })
    }
}

impl Unseen {
    pub(crate) fn new(layout: &Layout) -> Self {
        let mut unseen = Self::default();
        for site in layout.sites_that_owe() {
            for route in routes_to_levels(&layout.sites[site].generator) {
                let count = unseen.levels.len();
                layout.written_in(site, &route, &mut |level| _ = unseen.levels.insert(level));
                unseen.routes.extend((unseen.levels.len() > count).then_some((site, route)));
            }
        }
        unseen.routes.reverse();
        unseen
    }

    pub(crate) fn note(&mut self, layout: &Layout, case: &Case) {
        if !self.levels.is_empty() {
            for site in layout.active_sites(&case.row) {
                if let Some(choice) = layout.choice_at(case, site) {
                    layout.written_in(site, choice, &mut |level| _ = self.levels.remove(&level));
                }
            }
        }
    }

    /// A value that holds one of them, and that the constraints allow. Each is given once.
    pub(crate) fn next_owed(&mut self, layout: &Layout) -> Option<Owed> {
        while let Some((site, draft)) = self.routes.pop().filter(|_| !self.levels.is_empty()) {
            let mut is_wanted = false;
            layout.written_in(site, &draft, &mut |level| is_wanted |= self.levels.contains(&level));
            if is_wanted
                && simplest(&layout.sites[site].generator, &draft, &layout.config).is_some()
            {
                return Some(Owed { number: None, site, draft, keys: None });
            }
        }
        None
    }
}

impl Layout {
    /// By name, since another process may have them in another order.
    fn sites_that_owe(&self) -> Vec<usize> {
        let mut sites =
            sorted_places(self.sites.len(), &|a, b| self.sites[a].name.cmp(&self.sites[b].name));
        sites.retain(|&index| {
            let site = &self.sites[index];
            let owes = match &*site.generator.form {
                Form::Scalar(scalars, _) => !scalars.scalar.planned().is_empty(),
                form => matches!(form, Form::List(..) | Form::Node(_) | Form::InnerNode(_)),
            };
            owes && !site.is_root && !self.has_shapes(site)
        });
        sites
    }

    fn written_in(&self, site: usize, choice: &Choice, note: &mut dyn FnMut(Written)) {
        fn walk(generator: &Generator, choice: &Choice, note: &mut dyn FnMut(usize, usize)) {
            let generator = generator.shaping();
            let level = match &*generator.form {
                Form::Scalar(..) | Form::List(..) => {
                    generator.special().iter().position(|(_, special)| special == choice)
                }
                Form::Strategies(strategies) if strategies.labels.is_empty() => None,
                Form::Negativity => None,
                _ => generator.picked(choice),
            };
            level.into_iter().for_each(|level| note(Rc::as_ptr(&generator.form).addr(), level));
            generator.inside(choice).iter().for_each(|(part, inner)| walk(part, inner, note));
        }
        let site = &self.sites[site];
        walk(&site.generator, choice, &mut |form, level| note((site.outermost, form, level)));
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
            let drafts = owed_drafts(&site.generator, strength, &mut entered, &is_possible)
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
        format!("{} = {}{keys}", site.name, spell_draft(&site.generator, &owed.draft))
    }
}
