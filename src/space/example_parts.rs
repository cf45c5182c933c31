//! Takes apart a struct, a tuple or a variant that an example gives whole, where some of it is drawn.
//!
//! There is no way into a user's value but its `Debug` text. So that is read as a record, which must
//! then build an equal value, since the text may leave something out. A type such as `Duration` tells
//! its parts instead.

use std::any::TypeId;
use std::rc::Rc;

use covary_engine::Cell;

use super::choice::{Choice, GivenValue};
use super::generator::{Generator, Inverse};
use super::layout::{IsEqual, Layout, Part, Reading, Site, first_row};
use super::parsing::{read_parts, read_printed};
use crate::debug_text::comparable;
use crate::panic;

/// The values that an example gives, each with its site.
pub(super) type GivenValues = Vec<(usize, Rc<GivenValue>)>;

/// The levels of `whole`, and what it has at each site of `part`.
pub(super) fn taken_apart(
    layout: &Layout,
    part: &Part,
    whole: &GivenValue,
    is_equal: &IsEqual,
) -> Option<(Vec<Cell>, GivenValues)> {
    let (place, text) = (&part.place, &whole.text);
    let generator = place.generator.as_of_type(whole.type_id);
    if place.footprint.sites.is_empty() || generator.type_id != whole.type_id {
        return None;
    }
    let parts_of = |inverse: &Inverse| (inverse.parts)((whole.make)().as_any());
    let record = match place.generator.inverse.as_ref().and_then(parts_of) {
        Some(parts) => read_parts(generator, &parts),
        None => read_printed(generator, text),
    }?;
    let is_same = panic::catch(|| {
        let again = generator.value(&record);
        comparable(&format!("{again:?}")) == comparable(text) && is_equal(again.as_any())
    });
    let near = first_row(&layout.model, part.guard.as_ref());
    let Reading { row, cells, misfits } = Reading::new(&layout.model, place, &record, &near);
    if !is_same.ok()? || !misfits.is_empty() {
        return None;
    }
    let mut values = Vec::new();
    for index in layout.active_sites(&row) {
        if place.footprint.sites.contains(&index) {
            let site = &layout.sites[index];
            values.push((index, given_at(site, record.at(site.path.strip_prefix(&*part.path)?)?)));
        }
    }
    Some((cells, values))
}

pub(super) fn is_number(text: &str) -> bool {
    text.parse::<f64>().is_ok()
}

/// What `given` stands for at `site`, or `None` if its type does not tell.
pub(super) fn value_at(site: &Site, given: &Rc<GivenValue>) -> Option<Rc<GivenValue>> {
    let (generator, type_id) = (&site.generator, given.type_id);
    // Nothing tells the compiler the type of a field, so `4` there is an `i32` and `"a"` a `&str`.
    let is_bare_number = [TypeId::of::<i32>(), TypeId::of::<f64>()].contains(&type_id);
    let (value, is_literal) = if type_id == generator.form_type {
        (Rc::clone(given), is_bare_number)
    } else if is_number(&given.text) && generator.maps_up_to(type_id) > 0 {
        (as_mapped(Rc::clone(given)), is_bare_number)
    } else if is_bare_number || type_id == TypeId::of::<&str>() {
        (given_at(site, &read_printed(generator, &given.text)?), true)
    } else {
        return None;
    };
    let value = past_the_maps(generator, value);
    // A literal could as well mean another number or text that a map makes of it.
    let is_rival = |text: &String| {
        comparable(text) != comparable(&value.text)
            && if is_number(&value.text) { is_number(text) } else { text.starts_with('"') }
    };
    (!is_literal || !texts_after_maps(generator, &value).iter().any(is_rival)).then_some(value)
}

/// Where a map gives its type again, `given` is still the value that the body is to get.
fn past_the_maps(generator: &Generator, given: Rc<GivenValue>) -> Rc<GivenValue> {
    let last = generator.maps_up_to(given.type_id).checked_sub(1).filter(|_| !given.is_mapped);
    let is_kept = |last: usize| {
        let texts = texts_after_maps(generator, &given);
        texts.get(last).is_some_and(|text| comparable(text) == comparable(&given.text))
    };
    if last.is_none_or(is_kept) { given } else { as_mapped(given) }
}

/// How `given` prints after each map that it passes, up to one that panics.
fn texts_after_maps(generator: &Generator, given: &GivenValue) -> Vec<String> {
    let mut value = Some((given.make)());
    let maps = generator.maps.iter().skip(generator.maps_skipped_by(given));
    Vec::from_iter(maps.map_while(|map| {
        let before = value.take()?;
        let text = || format!("{:?}", value.insert((map.apply)(before)));
        panic::catch(text).ok()
    }))
}

fn as_mapped(given: Rc<GivenValue>) -> Rc<GivenValue> {
    let (text, type_id) = (given.text.clone(), given.type_id);
    Rc::new(GivenValue { text, type_id, make: Box::new(move || (given.make)()), is_mapped: true })
}

fn given_at(site: &Site, choice: &Choice) -> Rc<GivenValue> {
    let (generator, choice) = (site.generator.unmapped(), choice.clone());
    let (text, type_id) = (format!("{:?}", generator.value(&choice)), generator.form_type);
    Rc::new(GivenValue {
        text,
        type_id,
        make: Box::new(move || generator.value(&choice)),
        is_mapped: false,
    })
}
