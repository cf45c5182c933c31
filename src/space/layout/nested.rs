//! Generators that no row reaches: elements, nodes, and spaces that are made for one case.
//!
//! Each has a layout of its own, in which its constraints find their members, and a solver finds
//! the levels that they allow.

use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;

use covary_engine::Solver;
use proptest::test_runner::Config;

use super::builder::Mode;
use super::extent::first_row;
use super::finished::Layout;
use super::placing::place_whole;
use super::tabulate::model_of_levels;
use crate::panic;
use crate::space::choice::{Choice, Refusal, Source, Style};
use crate::space::draw::{Checks, Drawing, Ruling};
use crate::space::generator::{Form, Generator};

/// For a draft from a valid row of `layout`, or else for one that no row has a say in.
pub(crate) fn drawing<'a>(source: &'a mut Source, layout: Option<&Layout>) -> Drawing<'a> {
    let checks = if layout.is_some() { Checks::OfDrawn } else { Checks::All };
    Drawing::new(source, judge, checks, layout.is_some_and(|layout| layout.unfolds_trees))
}

/// For asking the rules of `layout`.
pub(super) fn unchecked<'a>(source: &'a mut Source, layout: &Layout) -> Drawing<'a> {
    Drawing::new(source, judge, Checks::None, layout.unfolds_trees)
}

/// The simplest record of a draft that the generator's rules keep, if one is found.
pub(crate) fn simplest(
    generator: &Generator,
    draft: &Choice,
    config: &Rc<Config>,
) -> Option<Choice> {
    drawing(&mut Source::new(0, Style::Simplest(0), Rc::clone(config)), None)
        .complete(generator, draft)
        .ok()
}

/// `None` while it is being made, which may take values of the same generator.
fn layout_of(generator: &Generator, config: &Rc<Config>) -> Result<Option<Rc<Layout>>, Refusal> {
    let known = &generator.known;
    if known.layout.get().is_none() && !known.is_being_laid_out.replace(true) {
        // A copy, since the generator will own the layout.
        let layout = place_whole(&generator.changed(&mut |_| ()), config, Mode::Nested, 0);
        known.is_being_laid_out.set(false);
        let layout: Rc<dyn Any> = Rc::new(layout?);
        known.layout.get_or_init(|| layout);
    }
    Ok(known.layout.get().and_then(|layout| Rc::clone(layout).downcast().ok()))
}

/// Finds any mistake in the elements and nodes that `generator` can hold.
pub(super) fn check_inside(generator: &Generator, config: &Rc<Config>) -> Result<(), Refusal> {
    for outer in generator.reachable() {
        let inner = match (&*outer.form, outer.recursive()) {
            (Form::List(element, _), _) if !element.is_uninhabited => element.clone(),
            (Form::Node(_), Some(node)) => node.body().clone(),
            _ => continue,
        };
        if inner.known.is_checked.replace(true) {
            continue;
        }
        let source = &mut Source::new(0, Style::Simplest(0), Rc::clone(config));
        let checked = layout_of(&inner, config)
            .and_then(|_| drawing(source, None).complete(&inner, &Choice::OPEN));
        let is_unclear = |part: &Generator| {
            !(part.marks.negative.is_empty() || part.levels().is_ok_and(|all| !all.is_empty()))
        };
        let error = match checked {
            Err(refusal) => refusal.into_error(),
            Ok(_) if !inner.reachable().iter().any(is_unclear) => continue,
            Ok(_) => {
                let why = "inside a list or a tree, only the levels of `values`, `classes!`, `one_of!` or an enum can be negative";
                Refusal::mistake(why.to_owned()).into_error()
            }
        };
        inner.known.is_checked.set(false);
        return Err(error.into());
    }
    Ok(())
}

fn judge(
    generator: &Generator,
    [draft, record]: [&Choice; 2],
    checks: Checks,
    source: &mut Source,
) -> Result<Ruling, Refusal> {
    let Some(layout) = layout_of(generator, &source.config)? else { return Ok(Ruling::Kept) };
    let row = layout.read(record, &first_row(&layout.model, None)).row;
    for rule in layout.rules.iter().filter(|rule| rule.path.is_empty() && rule.tie.is_none()) {
        let is_on_levels = rule.read.sites.is_empty();
        if is_on_levels && checks != Checks::All {
            continue;
        }
        let holds = panic::catch(|| rule.holds(&layout, &row, Some(record)));
        if !holds.map_err(|fault| Refusal::of_rule(&rule.name, &fault.message))? {
            let mended = match (draft.is_draft(), is_on_levels) {
                (false, _) => None,
                (true, true) => repaired(&layout, draft, record, &row),
                (true, false) => with_a_named_value(&layout, draft, record, source),
            };
            return Ok(Ruling::Refused(rule.name.clone(), mended));
        }
    }
    Ok(Ruling::Kept)
}

/// Half of the time, `record` with a value that a constraint names, in a place that `draft` left open.
fn with_a_named_value(
    layout: &Layout,
    draft: &Choice,
    record: &Choice,
    source: &mut Source,
) -> Option<Choice> {
    let (site, value) = layout.named_values.get(source.below(2 * layout.named_values.len()))?;
    let path = &layout.sites[*site].path;
    matches!(draft.at(path), None | Some(Choice::Open(None)))
        .then(|| record.with_at(path, value))?
}

/// A draft with valid levels near those of `record`, and with all that `draft` has picked.
fn repaired(layout: &Layout, draft: &Choice, record: &Choice, row: &[u16]) -> Option<Choice> {
    let solver = layout
        .solver
        .get_or_init(|| Solver::new(&model_of_levels(layout).ok()?).ok().map(RefCell::new));
    let valid = layout.complete_cleanly(
        &mut solver.as_ref()?.borrow_mut(),
        &layout.read(draft, row).cells,
        row,
    )?;
    let kept = layout.kept(record, row, &valid);
    Some(layout.draft_of(layout.root(), &valid, &|site| kept[site].clone()))
}
