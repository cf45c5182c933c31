//! Lists of bytes that are text. Uniform bytes are hardly ever UTF-8, and hold no word or line.

use std::rc::Rc;

use super::nested::Nested;
use super::scalars::ScalarDomain;
use super::text::Texts;
use crate::space::case::{Case, Datum, Draw};
use crate::space::domain::Domain;
use crate::space::pool::{Pool, Style};
use crate::space::whole::Whole;

thread_local! {
    static TEXTS: ScalarDomain<Texts> =
        ScalarDomain::new(Texts { is_char: false, longest: 64, alphabet: None }, Vec::new());
}

/// Now and then, if the elements are bytes. The text may end in the middle of a letter.
pub(super) fn text_as_bytes(
    elements: &Nested,
    length: usize,
    pool: &mut Pool,
) -> Option<Vec<Rc<Case>>> {
    let suits_text = matches!(pool.style, Style::Classes | Style::Related | Style::Cluster);
    if !(suits_text && elements.is_byte() && pool.percent(60)) {
        return None;
    }
    let (mut bytes, lengths) = (Vec::new(), pool.lengths.len());
    while bytes.len() < length.min(64) {
        if let Datum::Text(text) = TEXTS.with(|texts| texts.draw(None, pool)) {
            bytes.extend(text.bytes());
        }
    }
    // The pieces are no values of the case, so no index is to be made from their lengths.
    pool.lengths.truncate(lengths);
    let element = |byte: u8| {
        let draw = Draw::of_datum(0, Datum::Whole(Whole::of(byte.into())));
        Rc::new(Case { row: vec![0], draws: vec![draw], nested_seed: 0 })
    };
    let period: Vec<_> = bytes.into_iter().take(length).map(element).collect();
    Some(period.into_iter().cycle().take(length).collect())
}
