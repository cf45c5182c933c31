//! Defines the generator of a type that may hold itself.
//!
//! The types whose `space` is running are open. One that is asked for again is recursive, and so is
//! each that lies on the way to it: the strongly connected components of Tarjan (1972).

use std::any::TypeId;
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use super::definition::{Form, Generator, Recursive};

struct NamedType {
    recursive: Rc<Recursive>,
    /// `None` while it is open.
    generator: Option<Generator>,
    /// The place of the first type that it leads back to, while that is still being defined.
    leads_back_to: Option<usize>,
}

#[derive(Default)]
struct Types {
    /// All that the outermost open type has met, in that order.
    met: Vec<NamedType>,
    /// The places of the open ones.
    open: Vec<usize>,
}

thread_local!(static TYPES: RefCell<Types> = RefCell::default());

/// Closes the innermost open type, also if its `space` panics.
struct Closing;

impl Drop for Closing {
    fn drop(&mut self) {
        TYPES.with_borrow_mut(|types| {
            types.open.pop();
            if types.open.is_empty() {
                types.met.clear();
            }
        });
    }
}

pub(crate) fn of_named_type(
    type_id: TypeId,
    type_name: &'static str,
    define: fn() -> Generator,
) -> Generator {
    let place = match TYPES.with_borrow_mut(|types| types.open(type_id, type_name)) {
        Ok(place) => place,
        Err(known) => return known,
    };
    let closing = Closing;
    let body = define().named(None);
    let (generator, leads_back_to) = TYPES.with_borrow_mut(|types| types.finish(place, body));
    drop(closing);
    TYPES.with_borrow_mut(|types| types.lead_back(leads_back_to));
    generator
}

impl Types {
    /// Gives the place of a type that is new, and else its generator.
    fn open(&mut self, type_id: TypeId, type_name: &'static str) -> Result<usize, Generator> {
        let Some(place) = self.met.iter().position(|met| met.recursive.type_id == type_id) else {
            let (body, least_nodes) = (OnceCell::new(), Cell::new(None));
            let recursive = Rc::new(Recursive { type_id, type_name, body, least_nodes });
            self.open.push(self.met.len());
            self.met.push(NamedType { recursive, generator: None, leads_back_to: None });
            return Ok(self.met.len() - 1);
        };
        let known = &self.met[place];
        let inner = || Form::InnerNode(Rc::downgrade(&known.recursive));
        let (generator, first) = match &known.generator {
            Some(generator) => (generator.clone(), known.leads_back_to),
            None => (Generator::new(inner(), type_id, type_name), Some(place)),
        };
        self.lead_back(first);
        Err(generator)
    }

    /// The innermost open type leads back to the one at `first`.
    fn lead_back(&mut self, first: Option<usize>) {
        if let Some((&open, first)) = self.open.last().zip(first) {
            let known = &mut self.met[open].leads_back_to;
            *known = Some(known.map_or(first, |known| known.min(first)));
        }
    }

    fn finish(&mut self, place: usize, mut generator: Generator) -> (Generator, Option<usize>) {
        let NamedType { recursive, leads_back_to, .. } = &self.met[place];
        if leads_back_to.is_some() {
            recursive.body.get_or_init(|| generator);
            let form = Form::Node(Rc::clone(recursive));
            generator = Generator::new(form, recursive.type_id, recursive.type_name);
        }
        if *leads_back_to == Some(place) {
            close_cycle(&mut self.met[place..]);
        }
        self.met[place].generator = Some(generator.clone());
        (generator, self.met[place].leads_back_to)
    }
}

/// Counts the fewest nodes of each type that leads back, until no count falls.
fn close_cycle(types: &mut [NamedType]) {
    fn least_so_far(generator: &Generator) -> Option<usize> {
        generator.least_nodes_by(least_so_far)
    }
    let mut has_fallen = true;
    while std::mem::take(&mut has_fallen) {
        for NamedType { recursive, .. } in types.iter().filter(|met| met.leads_back_to.is_some()) {
            let least = least_so_far(recursive.body()).map(|inside| inside + 1);
            has_fallen |= recursive.least_nodes.replace(least) != least;
        }
    }
    types.iter_mut().for_each(|met| met.leads_back_to = None);
}
