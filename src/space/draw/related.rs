//! Lists that are made from what the case holds already.

use covary_engine::lists::sort;

use super::trees::with_one_scalar_changed;
use crate::space::choice::{Choice, Source, Whole};
use crate::space::generator::{Form, Generator, spliced};

/// A draft from an earlier list of the same elements: all or a part of it, perhaps among others, in
/// another order, or with one element added, replaced or changed.
pub(super) fn related(element: &Generator, source: &mut Source) -> Option<Vec<Choice>> {
    let mut alike = Vec::new();
    for (type_id, earlier) in &source.earlier.lists {
        if *type_id == element.type_id {
            alike.push(earlier.clone());
        }
    }
    let Some(at) = source.one_of(alike.len()) else { return from_a_text(element, source) };
    let mut drafts = alike[at].inner().to_vec();
    let (length, place) = (drafts.len(), source.below(drafts.len() + 1));
    // What comes last often overrides the rest.
    let changed = length.checked_sub(1).map(|last| source.pick(&[place.min(last), last]));
    let has_pieces = element.is_text() || matches!(*element.form, Form::List(..));
    match (source.below(16), changed) {
        (0..3, _) => {}
        (3..5, _) => drafts.truncate(place),
        (5, _) => drop(drafts.drain(..place)),
        (6, _) => drafts = drafts[place..length.min(place + 1 + source.below(3))].to_vec(),
        (7, _) => drafts = among_others(&drafts, source),
        (8, _) if alike.len() > 1 && source.depth == 0 => {
            drafts = alike.iter().flat_map(Choice::inner).cloned().collect();
        }
        (8..11, Some(_))
            if has_pieces && matches!(drafts[0], Choice::Text(_) | Choice::Span(_)) =>
        {
            drafts = split_otherwise(&drafts, source)
        }
        (8..13, Some(place)) => drafts[place] = with_one_scalar_changed(&drafts[place], source),
        (13, Some(place)) => drafts[place] = Choice::OPEN,
        (14, Some(_)) => drafts.rotate_left(place),
        _ => drafts.push(Choice::OPEN),
    }
    Some(drafts).filter(|drafts| drafts.len() <= source.room.max(length))
}

/// The bytes of an earlier text, perhaps among others.
fn from_a_text(element: &Generator, source: &mut Source) -> Option<Vec<Choice>> {
    if !element.is_byte() || source.percent(50) {
        return None;
    }
    let at = source.one_of(source.earlier.texts.len())?;
    let bytes = source.earlier.texts[at].bytes().map(|byte| Choice::Whole(Whole::of(byte.into())));
    let bytes = Vec::from_iter(bytes);
    Some(if source.percent(50) { bytes } else { among_others(&bytes, source) })
}

fn among_others(inner: &[Choice], source: &mut Source) -> Vec<Choice> {
    let others = vec![Choice::OPEN; source.pick(&[1, 2, 4, 8, 20, 40])];
    let place = source.below(others.len() + 1);
    spliced(&others, place..place, inner)
}

/// The same content as `pieces`, which are texts or lists, with the borders elsewhere.
fn split_otherwise(pieces: &[Choice], source: &mut Source) -> Vec<Choice> {
    let (mut letters, mut elements) = (Vec::new(), Vec::new());
    for piece in pieces {
        match piece {
            Choice::Text(text) => letters.extend(text.chars()),
            _ => elements.extend_from_slice(piece.inner()),
        }
    }
    let (length, mut ends) = (letters.len() + elements.len(), vec![0]);
    ends.extend((0..source.below(pieces.len() + 2)).map(|_| source.below(length + 1)));
    ends.push(length);
    sort(&mut ends);
    let piece = |ends: &[usize]| match pieces[0] {
        Choice::Text(_) => Choice::Text(String::from_iter(&letters[ends[0]..ends[1]]).into()),
        _ => Choice::Span(elements[ends[0]..ends[1]].into()),
    };
    ends.windows(2).map(piece).collect()
}
