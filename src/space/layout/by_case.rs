//! A dependent space that is made anew for each case, since it depends on drawn values.
//!
//! Its factors are those of its outline: what the spaces for a sample of those values all have.

use std::cmp::Reverse;
use std::mem::discriminant;
use std::rc::Rc;

use covary_engine::lists::sort_by_key;
use itertools::Itertools;

use super::builder::{LayoutBuilder, Mode, only};
use super::parents::Parents;
use super::place::{Place, PlaceKind};
use crate::space::choice::Refusal;
use crate::space::generator::{Form, Generator, LevelOrigin, PLACE, POSITIONS, special_class};

/// A list whose levels and length both follow drawn values is covered by place up to this length.
const MOST_PLACES: usize = 16;

impl LayoutBuilder {
    pub(super) fn by_case(
        &mut self,
        generator: &Generator,
        parents: &Parents<'_>,
    ) -> Result<PlaceKind, Refusal> {
        let mut read = parents.read.clone();
        read.sites.iter_mut().for_each(|site| *site = self.layout.sites[*site].outermost);
        let (site, start) = (self.layout.sites.len(), self.start());
        self.site(generator, false).parents = Some(read);
        if parents.probes.is_empty() {
            self.note_as_sampled();
            return Ok(PlaceKind::Drawn);
        }
        let outline = self.outline(&parents.probes)?;
        self.layout.sites[site].leads_its_levels = !self.since(start).factors.is_empty();
        self.layout.sites[site].probes = if_only_bounds_vary(&parents.probes);
        Ok(PlaceKind::Outline(outline))
    }

    fn outline(&mut self, probes: &[Generator]) -> Result<Rc<Place>, Refusal> {
        let (first, start) = (&probes[0], self.start());
        let names = |probe: &Generator| match &*probe.form {
            Form::Record(record) => {
                record.members.iter().map(|member| member.name.to_string()).collect()
            }
            _ => probe.parts().iter().map(|part| part.label().to_owned()).collect::<Vec<_>>(),
        };
        // Bounds that leave no value say nothing of those that do.
        let is_empty = |probe: &&Generator| matches!(*probe.form, Form::Mistake(_));
        let probes: Vec<_> = probes.iter().filter(|probe| !is_empty(probe)).cloned().collect();
        let first = probes.first().unwrap_or(first);
        let is_one_form =
            probes.iter().all(|probe| discriminant(&*probe.form) == discriminant(&*first.form));
        // Its rules may refuse whole levels, which no constraint of the plan knows.
        let is_alike = |probe: &Generator| {
            names(probe) == names(first)
                && probe.filters.is_empty()
                && probe.requirements.is_empty()
        };
        let kind = match &*first.form {
            Form::Levels(_) if is_one_form => self.positions(&probes)?,
            _ if !is_one_form || self.mode == Mode::Format2 => PlaceKind::Drawn,
            Form::Scalar(..) | Form::List(..) | Form::Strategies(_) => {
                self.shared_classes(&probes)?
            }
            Form::Record(_) | Form::Variants(_) if probes.iter().all(is_alike) => {
                let (names, mut places, mut factor) = (names(first), Vec::new(), None);
                if first.picks() {
                    factor = Some(self.marked_factor(names.clone(), first)?);
                }
                for (position, name) in names.iter().enumerate() {
                    let outer =
                        self.enter(name, 0, factor.and_then(|factor| only(factor, position)));
                    let parts: Vec<_> =
                        probes.iter().map(|probe| probe.parts()[position].clone()).collect();
                    places.push(self.outline(&parts)?);
                    self.leave(outer);
                }
                match factor {
                    Some(factor) => PlaceKind::Variants(factor, places),
                    None => PlaceKind::Members(places),
                }
            }
            _ => PlaceKind::Drawn,
        };
        if let PlaceKind::Drawn = kind {
            self.note_as_sampled();
        }
        Ok(self.finish_place(first, start, kind))
    }

    /// Each level of the lists, or else each place. Of a range or a long list, its first, last and any.
    fn positions(&mut self, probes: &[Generator]) -> Result<PlaceKind, Refusal> {
        let mut all = Vec::new();
        for probe in probes {
            match &*probe.form {
                Form::Levels(levels) if !levels.is_range => all.push(levels.labels()),
                Form::Levels(levels) if probes.iter().all(|other| matches!(&*other.form, Form::Levels(probed) if probed.last == levels.last && probed.last < Some(MOST_PLACES as u128))) => all.push(levels.labels()),
                _ => {}
            }
        }
        let longest = all.iter().map(|labels| labels.len()).max().unwrap_or(0);
        let places = || (1..=longest).map(|place| format!("{PLACE}{place}")).collect_vec();
        let union = |lists: &[&[String]]| lists.concat().into_iter().unique().collect_vec();
        let classes = if all.len() < probes.len() || longest == 0 || self.mode == Mode::Format2 {
            Vec::new()
        } else if all.iter().all(|labels| labels.len() == longest) {
            let labels = if all.iter().all_equal() { all[0].to_vec() } else { places() };
            return Ok(PlaceKind::Level {
                factor: self.marked_factor(labels, &probes[0])?,
                indices: None,
            });
        } else if union(&all[..all.len() / 2]).len() == union(&all).len() {
            union(&all)
        } else if longest <= MOST_PLACES {
            places()
        } else {
            Vec::new()
        };
        if classes.is_empty() {
            return self.classes(POSITIONS.map(Rc::from).into(), LevelOrigin::Written, 0);
        }
        self.layout.listed_for_some_cases.push(self.start().0);
        let (origin, count) =
            (LevelOrigin::Collected { is_hashed: false, is_literal: false }, classes.len());
        self.classes(classes.into_iter().map(Rc::from).collect(), origin, count)
    }

    fn marked_factor(&mut self, labels: Vec<String>, probe: &Generator) -> Result<usize, Refusal> {
        let factor = self.factor(labels, LevelOrigin::Written, 0)?;
        let marked = probe.levels().map_err(|what| self.error(what))?;
        for (level, marked) in self.layout.model.factors[factor].levels.iter_mut().zip(marked) {
            (level.weight, level.is_negative) = (marked.weight, marked.is_negative);
        }
        Ok(factor)
    }

    /// Each class that any of them has.
    fn shared_classes(&mut self, probes: &[Generator]) -> Result<PlaceKind, Refusal> {
        let mut classes: Vec<Rc<str>> = Vec::new();
        for probe in probes {
            let labels = match &*probe.form {
                Form::Scalar(scalars, _) => scalars
                    .labels()
                    .split_at(scalars.labels().len() - scalars.special.len())
                    .0
                    .to_vec(),
                Form::List(_, collection) => {
                    collection.kinds().iter().map(|&(_, label)| label.into()).collect()
                }
                _ => probe
                    .levels()
                    .unwrap_or_default()
                    .iter()
                    .map(|level| level.label[..].into())
                    .collect(),
            };
            for label in labels {
                classes.extend((!classes.contains(&label)).then_some(label));
            }
        }
        let own_classes = if let Form::Strategies(_) = *probes[0].form { 0 } else { classes.len() };
        classes.extend((0..probes[0].special().len()).map(|place| special_class(place).into()));
        self.classes(classes, LevelOrigin::Written, own_classes)
    }
}

/// Those of `probes` that have values, the longest first, if they are texts or lists of one kind.
fn if_only_bounds_vary(probes: &[Generator]) -> Vec<Generator> {
    let outline = |probe: &Generator| {
        let of_part = |part: &Generator| match &*part.form {
            Form::Levels(levels) => {
                (part.form_type, levels.last, levels.last.map(|last| levels.label(last)))
            }
            _ => (part.form_type, Some(part.parts().len() as u128), None),
        };
        probe.reachable().iter().map(of_part).collect_vec()
    };
    let longest = |probe: &Generator| match &*probe.form {
        Form::List(_, collection) => Some(collection.longest).filter(|_| !collection.is_sequence),
        _ => probe.is_text().then_some(0),
    };
    let mut probes = probes.to_vec();
    probes.retain(|probe| !matches!(*probe.form, Form::Mistake(_)));
    sort_by_key(&mut probes, |probe| Reverse(longest(probe)));
    let are_alike = probes.iter().all(|probe| longest(probe).is_some())
        && probes.iter().map(outline).all_equal();
    if are_alike { probes } else { Vec::new() }
}
