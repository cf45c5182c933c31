//! Takes apart a struct, a tuple or a variant that an example gives whole, where some of it is drawn.
//!
//! There is no way into a user's value but its `Debug` text. So that is read as a record, which must
//! then build an equal value, since the text may leave something out. A type such as `Duration` tells
//! its parts instead.

use std::any::TypeId;
use std::rc::Rc;

use covary_engine::Cell;

use super::choice::{Choice, GivenValue};
use super::generator::Inverse;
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

/// Nothing tells the compiler the type of a field, so `4` there is an `i32` and `"a"` a `&str`.
pub(super) fn literal_at(site: &Site, given: &GivenValue) -> Option<Rc<GivenValue>> {
    let untyped = [TypeId::of::<i32>(), TypeId::of::<f64>(), TypeId::of::<&str>()];
    let choice =
        untyped.contains(&given.type_id).then(|| read_printed(&site.generator, &given.text));
    Some(given_at(site, &choice??))
}

/// Where the maps of `site` keep its type, `given` is still the value that the body is to get.
pub(super) fn past_the_maps(site: &Site, given: Rc<GivenValue>) -> Rc<GivenValue> {
    let (generator, (text, type_id)) = (&site.generator, (given.text.clone(), given.type_id));
    let mapped =
        || comparable(&format!("{:?}", generator.value(&Choice::Given(Rc::clone(&given)))));
    if generator.type_id != type_id
        || generator.newtypes.is_some()
        || panic::catch(mapped) == Ok(comparable(&text))
    {
        return given;
    }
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
