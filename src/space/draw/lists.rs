//! How a random collection is drawn: its length, its elements, and the pattern that they make.

use covary_engine::lists::sort_by;

use super::drawing::Drawing;
use super::related::related;
use crate::panic;
use crate::space::choice::{Choice, Keys, Refusal, Source, Style, Theme, Whole};
use crate::space::generator::{
    Collection, Form, Generator, ListKind, Scalars, Texts, past_a_threshold,
};

/// After so many repeats in a row a set is as long as it can be. A class is a promise, so below its
/// least length it takes many more.
const REPEATS: usize = 32;
const REPEATS_FOR_A_CLASS: usize = 4_096;
/// The most choices in a list, unless its class takes more.
const MOST_CHOICES: usize = 40_000;

/// The list being drawn.
#[derive(Clone, Copy)]
struct List<'a> {
    element: &'a Generator,
    collection: &'a Collection,
    class: Option<ListKind>,
}

/// How long a set can be, as far as its classes care.
pub(crate) fn most_distinct(
    drawing: &mut Drawing<'_>,
    element: &Generator,
    collection: &Collection,
) -> usize {
    let list = List { element, collection, class: Some(ListKind::Lengths(64, 64)) };
    drawing.elements(list, &[], 64).map_or(usize::MAX, |elements| elements.len())
}

impl Drawing<'_> {
    pub(super) fn list(
        &mut self,
        element: &Generator,
        collection: &Collection,
        draft: &Choice,
        class: Option<&str>,
    ) -> Result<Choice, Refusal> {
        let kind = |class| collection.kind(class).ok_or_else(|| self.lack_of(class));
        let list = List { element, collection, class: class.map(kind).transpose()? };
        let elements = Choice::span(match draft {
            Choice::Span(drafts) => {
                let drafts = self.at_most(collection.longest, drafts);
                self.elements(list, drafts, collection.shortest)?
            }
            _ if self.source.wants_simplest() => self.elements(
                list,
                &[],
                list.class.map_or(0, ListKind::shortest).max(collection.shortest),
            )?,
            // A key that is a list is one element, which is the same each time.
            _ if class.is_none() && self.source.shares_key() && !element.holds_nodes() => {
                let style = std::mem::replace(&mut self.source.style, Style::Keys(Keys::All));
                let key =
                    self.elements(list, &[], 1.clamp(collection.shortest, collection.longest));
                (self.source.style, self.source.is_first_field) = (style, false);
                key?
            }
            _ => self.random_list(list)?,
        });
        self.source.earlier.lists.push((element.type_id, elements.clone()));
        Ok(elements)
    }

    fn random_list(&mut self, list: List<'_>) -> Result<Vec<Choice>, Refusal> {
        let (source, class) = (&mut *self.source, list.class);
        let is_free = source.tree.is_none();
        if is_free
            && source.wants_relation()
            && let Some(drafts) = related(list.element, source)
            && drafts.len() <= list.collection.longest
        {
            match self.elements(list, &drafts, list.collection.shortest) {
                Ok(related) if class.is_none_or(|class| class.holds(&related)) => {
                    self.source.earlier.lengths.push(related.len());
                    self.source.room = self.source.room.saturating_sub(related.len());
                    return Ok(related);
                }
                _ => {}
            }
        }
        let source = &mut *self.source;
        let may_have_pattern =
            is_free && source.style != Style::Plain && list.collection.has_patterns();
        let pattern = class.or_else(|| {
            (may_have_pattern && source.percent(12))
                .then(|| source.pick(&[ListKind::Sorted, ListKind::Repeated]))
        });
        if class.is_none()
            && let Some(steps) = self.few_steps(list)?
        {
            return Ok(steps);
        }
        let source = &mut *self.source;
        let length = length(List { class: pattern, ..list }, source);
        source.earlier.lengths.push(length);
        source.room = source.room.saturating_sub(length);
        let mut elements = self.of_length(list, length)?;
        let source = &mut *self.source;
        match pattern {
            Some(ListKind::Sorted) => sort_by(&mut elements, &Choice::order),
            Some(ListKind::Repeated) => {
                let start = source.below(length - 1) * source.pick(&[0, 1]);
                let (element, end) = (elements[start].clone(), source.pick(&[start + 2, length]));
                elements[start..end].fill(element);
            }
            _ => {}
        }
        // What rises is one worst case of a sort or a search tree, and what falls is the other.
        let rises = pattern == Some(ListKind::Sorted) || source.style == Style::Rising;
        if rises && may_have_pattern && class != Some(ListKind::Sorted) && source.percent(40) {
            elements.reverse();
        }
        Ok(elements)
    }

    /// Operations on what another list has built. Many of any kind would undo that, or jump past it.
    fn few_steps(&mut self, list: List<'_>) -> Result<Option<Vec<Choice>>, Refusal> {
        let (source, List { element, collection, .. }) = (&mut *self.source, list);
        let follows_another = source.depth == 0
            && source.style != Style::Plain
            && element.picks()
            && source.earlier.lists.iter().any(|(type_id, _)| *type_id != element.type_id);
        if !follows_another || !source.percent(40) {
            return Ok(None);
        }
        let style = source.style;
        let length = (2 + source.below(6)).clamp(collection.shortest, collection.longest);
        source.earlier.lengths.push(length);
        source.style = source.pick(&[style, Style::Related, Style::Small(4)]);
        let elements = self.elements(list, &[], length);
        self.source.style = style;
        elements.map(Some)
    }

    fn of_length(&mut self, list: List<'_>, length: usize) -> Result<Vec<Choice>, Refusal> {
        let (source, keeps_all) = (&mut *self.source, list.collection.distinct.is_none());
        // One long run, or a short period, is what fills a counter or finds a match at every place.
        let may_repeat = keeps_all && source.tree.is_none() && source.style != Style::Plain;
        let mut elements =
            match keeps_all.then(|| text_as_bytes(list.element, length, source)).flatten() {
                Some(bytes) => bytes,
                None if may_repeat
                    && length >= 8
                    && source.percent(if length > 250 {
                        60
                    } else if length >= 64 {
                        20
                    } else {
                        8
                    }) =>
                {
                    let period = source.pick(&[1, 1, 1, 2, 3, 7]);
                    self.elements(list, &[], period)?
                }
                None => {
                    let style = source.style;
                    // A structure grows past its thresholds only on distinct keys.
                    if length >= 16 && source.percent(if length >= 64 { 60 } else { 20 }) {
                        source.style =
                            source.pick(&[Style::Plain, Style::Rising, Style::Small(length)]);
                    }
                    let elements = self.elements(list, &[], length);
                    self.source.style = style;
                    return elements;
                }
            };
        let period = elements.len();
        for place in 0..length - period {
            elements.push(elements[place].clone());
        }
        // A search, or a path for uniform content, must notice the one that differs.
        if period < length && self.source.percent(30) {
            let anywhere = self.source.below(length);
            let place = self.source.pick(&[0, anywhere, anywhere, length - 1]);
            elements[place] = self.elements(list, &[], 1)?.swap_remove(0);
        }
        Ok(elements)
    }

    /// One for each of `drafts`, and then more up to `length`. A set may have fewer.
    fn elements(
        &mut self,
        list: List<'_>,
        drafts: &[Choice],
        length: usize,
    ) -> Result<Vec<Choice>, Refusal> {
        let (style, tree) = (self.source.style, self.source.tree);
        if let Some(tree) = &mut self.source.tree {
            tree.nodes /= length.max(drafts.len()).max(1);
        }
        let is_nested = usize::from(!list.collection.is_sequence);
        self.source.depth += is_nested;
        let elements = self.each_element(list, drafts, length);
        (self.source.style, self.source.tree) = (style, tree);
        self.source.depth -= is_nested;
        elements
    }

    fn each_element(
        &mut self,
        list: List<'_>,
        drafts: &[Choice],
        length: usize,
    ) -> Result<Vec<Choice>, Refusal> {
        let List { element, collection, class } = list;
        let favoured =
            if drafts.is_empty() { favoured_variants(element, self.source) } else { Vec::new() };
        let mut is_new = collection.distinct.map(|new| new());
        let (mut elements, mut place, mut repeats) = (Vec::with_capacity(length), 0, 0);
        while place < drafts.len() || elements.len() < length {
            let draft = match favoured.len() {
                _ if place < drafts.len() => &drafts[place],
                count @ 1.. if repeats == 0 => &favoured[self.source.below(count)],
                _ => &Choice::OPEN,
            };
            (self.source.is_first_field, place) = (true, place + 1);
            let choice = match collection.is_sequence {
                true => self.complete(element, draft),
                false => self.freely(element, draft),
            };
            let choice = match choice {
                // Its constraints may rule out a favoured variant.
                Err(Refusal::Empty(_)) if !favoured.is_empty() => {
                    self.defeats = 0;
                    return self.each_element(list, &[Choice::OPEN], length);
                }
                choice => choice?,
            };
            let is_kept = match &mut is_new {
                // A value that cannot be built fails its case later.
                Some(is_new) => panic::catch(|| is_new(element.value(&choice))) != Ok(false),
                None => true,
            };
            if is_kept {
                elements.push(choice);
                repeats = 0;
            } else if place > drafts.len() {
                let is_short = class.is_some_and(|class| elements.len() < class.shortest());
                repeats += 1;
                self.source.style = match self.source.style {
                    _ if repeats > if is_short { REPEATS_FOR_A_CLASS } else { REPEATS } => break,
                    Style::Simplest(_) => Style::Keys(Keys::None),
                    style if repeats < 4 => style,
                    _ => Style::Plain,
                };
            }
        }
        Ok(elements)
    }
}

fn length(List { element, collection, class }: List<'_>, source: &mut Source) -> usize {
    let number = source.one_of(source.earlier.wholes.len()).map(|at| source.earlier.wholes[at]);
    let number = number.filter(|number| !number.is_negative && number.magnitude <= 1_100);
    let number = number.map(|number| number.magnitude as usize);
    let earlier = source.one_of(source.earlier.lengths.len()).map(|at| source.earlier.lengths[at]);
    let related = if source.percent(50) { number.or(earlier) } else { earlier.or(number) };
    let related = related.filter(|_| source.depth == 0 && source.wants_relation());
    let related =
        related.map(|length| length.saturating_add_signed(source.pick(&[-1, 0, 0, 0, 1, 1])));
    let threshold = if let Theme::Threshold(near @ ..=256) = source.theme() { near } else { 0 };
    let length = match (class, related, source.depth, source.below(100)) {
        (None, ..) if collection.is_sequence => source.below(collection.longest + 1),
        (Some(ListKind::Lengths(least, most)), Some(length), ..)
            if (least..=most).contains(&length) =>
        {
            length
        }
        (Some(ListKind::Lengths(least, usize::MAX)), ..) => past_a_threshold(least, source),
        (Some(ListKind::Lengths(16, _)), .., ..50) => source.pick(&[16, 17, 31, 32, 33, 63]),
        (Some(ListKind::Lengths(least, most)), ..) => least + source.below(most - least + 1),
        // A run of equal or rising elements has thresholds too, such as the end of its count.
        (Some(_), _, 0, 90..) => past_a_threshold(32, source),
        (Some(_), .., ticket) => 3 + source.below(if ticket < 70 { 6 } else { 40 }),
        (None, Some(length), ..) => length,
        (None, _, 0, ..40) if threshold > 0 => source.beside(threshold),
        (None, _, 0, _) if source.style == Style::Plain => source.below(100),
        (None, _, 0, ..40) | (None, .., ..10) => source.below(9),
        (None, _, 0, ..92) | (None, .., ..13) => 4 + source.below(40),
        (None, _, 0, _) => past_a_threshold(32, source),
        (None, ..) => source.below(4),
    };
    // A class is a promise, so only a free length gives way to the room that is left.
    let most = match (class, source.tree.filter(|_| element.holds_nodes())) {
        (Some(_), _) => usize::MAX,
        (None, Some(tree)) => tree.nodes / element.least_nodes().unwrap_or(usize::MAX).max(1),
        (None, None) => source.room,
    };
    let most =
        most.min(MOST_CHOICES / element.width().max(1)).max(class.map_or(0, ListKind::shortest));
    length.min(most).clamp(collection.shortest, collection.longest)
}

/// Half of the lists favour some variants and lack others, as a run of one operation finds what
/// a mix of all undoes (Groce and others, "Swarm testing", 2012).
fn favoured_variants(element: &Generator, source: &mut Source) -> Vec<Choice> {
    let is_varied = !matches!(source.style, Style::Simplest(_) | Style::Keys(_));
    let mut tickets = Vec::new();
    if element.picks() && is_varied && source.tree.is_none() && source.percent(50) {
        for level in 0..element.levels().map_or(0, <[_]>::len).min(64) {
            let count = if element.is_negative(level) { 0 } else { source.pick(&[0, 1, 1, 3, 8]) };
            tickets.resize(tickets.len() + count, element.pick(level));
        }
    }
    tickets
}

/// Uniform bytes are hardly ever UTF-8, and hold no word or line. So now and then bytes are text,
/// which may end in the middle of a letter.
fn text_as_bytes(element: &Generator, length: usize, source: &mut Source) -> Option<Vec<Choice>> {
    thread_local!(static TEXTS: Scalars = {
        Scalars::new(Box::new(Texts { is_char: false, longest: 64, alphabet: None }), Vec::new(), Vec::new())
    });
    let (Form::Scalar(scalars, _), byte) = (&*element.form, |byte| Choice::Whole(Whole::of(byte)))
    else {
        return None;
    };
    let suits_text = matches!(source.style, Style::Classes | Style::Related | Style::Cluster);
    let is_byte =
        || [0, 255, 256].map(|end| scalars.scalar.admits(&byte(end))) == [true, true, false];
    let has_rules = !(element.filters.is_empty() && element.requirements.is_empty());
    if !suits_text || has_rules || !is_byte() || !source.percent(60) {
        return None;
    }
    let mut bytes = Vec::new();
    while bytes.len() < length.min(64) {
        if let Choice::Text(text) = TEXTS.with(|texts| texts.draw(None, source)) {
            bytes.extend(text.bytes().map(|code| byte(code.into())));
            source.earlier.texts.push(text);
        }
    }
    bytes.truncate(length);
    Some(bytes)
}
