//! The forms that a generator can have, and how one is made from another.

use std::any::{Any, TypeId};
use std::cell::{Cell, OnceCell};
use std::ops::Deref;
use std::rc::{Rc, Weak};
use std::sync::Arc;

use covary_engine::{Error, LevelSpec, Model, PartialRow};

use super::levels::Levels;
use super::list::Collection;
use super::scalar::Scalars;
use super::strategies::Strategies;
use crate::space::choice::{Choice, Erased, Members};

/// A space without its type. It is cheap to clone.
#[derive(Clone)]
#[expect(missing_debug_implementations, reason = "only the macros name it")]
pub struct Generator(pub(super) Rc<Definition>);

#[derive(Clone)]
#[expect(missing_debug_implementations, reason = "users cannot name it")]
pub struct Definition {
    pub(crate) form: Rc<Form>,
    pub(crate) name: Option<Rc<str>>,
    /// The type that the form builds, which an example can give.
    pub(crate) form_type: TypeId,
    /// The type after the maps.
    pub(crate) type_id: TypeId,
    pub(crate) type_name: &'static str,
    /// In the order in which they apply.
    pub(crate) maps: Vec<Map>,
    pub(crate) inverse: Option<Inverse>,
    /// Whether a report shows the value beside the members that it was made from.
    pub(crate) is_shown_as_mapped: bool,
    /// How many newtypes lie around the form's value, unless a map has hidden it.
    pub(crate) newtypes: Option<usize>,
    pub(crate) marks: Marks,
    pub(crate) filters: Vec<Filter>,
    pub(crate) requirements: Vec<Requirement>,
    /// Whether its type has no values, so that a variant that holds it is left out.
    pub(crate) is_uninhabited: bool,
    /// The most nodes, if it turns out to be a recursive type.
    pub(crate) size: Option<usize>,
    pub(crate) known: Known,
}

/// What is worked out once for a generator.
#[derive(Clone, Default)]
pub(crate) struct Known {
    pub(super) levels: OnceCell<Result<Vec<LevelSpec>, String>>,
    pub(super) holds_nodes: OnceCell<bool>,
    pub(super) least_nodes: OnceCell<Option<usize>>,
    pub(super) width: OnceCell<usize>,
    pub(super) is_drawn: OnceCell<bool>,
    /// Its layout as an element or a node, which `layout/` keeps here.
    pub(crate) layout: OnceCell<Rc<dyn Any>>,
    pub(crate) is_being_laid_out: Cell<bool>,
    pub(crate) is_checked: Cell<bool>,
}

pub(crate) enum Form {
    Levels(Levels),
    Scalar(Scalars, fn(&Choice) -> Erased),
    Strategies(Strategies),
    Record(Record),
    /// Each payload has its variant's label as its name.
    Variants(Vec<Generator>),
    List(Generator, Collection),
    /// A value of a recursive type. Its record is that of the type's body.
    Node(Rc<Recursive>),
    /// The same inside that type, which must not own itself.
    InnerNode(Weak<Recursive>),
    /// Only as a member of a record.
    Dependent(Dependent),
    /// Whether the row is negative.
    Negativity,
    Mistake(Mistake),
}

pub(crate) struct Record {
    pub(crate) members: Vec<Member>,
    pub(crate) make: Box<dyn Fn(Members) -> Erased>,
    pub(crate) has_dependents: bool,
    /// For a vector of spaces, whose order another process need not share.
    pub(crate) was_collected: bool,
    pub(crate) file: Option<WholeModel>,
}

pub(crate) struct Member {
    /// Its own, or else its position.
    pub(crate) name: Rc<str>,
    /// How code reaches it in the value: `.tls`, `.0` or `[2]`.
    pub(crate) field: String,
    pub(crate) generator: Generator,
}

/// A finished model, whose factors are the members of a record.
pub(crate) struct WholeModel {
    pub(crate) model: Arc<Model>,
    /// The test set that came with it.
    pub(crate) own_rows: Arc<[PartialRow]>,
}

pub(crate) struct Recursive {
    pub(crate) type_id: TypeId,
    pub(crate) type_name: &'static str,
    pub(crate) body: OnceCell<Generator>,
    /// `None` if no value is finite.
    pub(crate) least_nodes: Cell<Option<usize>>,
}

pub(crate) struct Dependent {
    /// The earlier members that it is made from, by position and by what `source` calls them.
    pub(crate) parents: &'static [(usize, &'static str)],
    /// The tokens of the code that makes it, if they are known.
    pub(crate) source: Option<&'static str>,
    pub(crate) intent: Intent,
    pub(crate) make: Box<dyn Fn(Members) -> Generator>,
}

/// What the user asked of a dependent space.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Intent {
    /// To cover its levels.
    Cover,
    /// To leave it random.
    Sample,
    /// Whichever the space turns out to be for.
    Either,
}

/// Reported when the space is used.
pub(crate) enum Mistake {
    /// What follows the space's name, where it has no value.
    Empty(&'static str),
    Whole(Error),
}

#[derive(Clone, Default)]
pub(crate) struct Marks {
    pub(crate) weights: Option<Vec<u32>>,
    /// The `Debug` texts of values or labels.
    pub(crate) negative: Vec<String>,
}

#[derive(Clone)]
pub(crate) struct Map {
    pub(crate) apply: Rc<dyn Fn(Erased) -> Erased>,
    pub(crate) gives: TypeId,
}

#[derive(Clone)]
pub(crate) struct Filter {
    pub(crate) name: String,
    /// As it was before any later map.
    pub(crate) of: Generator,
    pub(crate) keeps: Rc<dyn Fn(Erased) -> bool>,
    /// Whether it is covary's own, on a pair that it keeps in one order or the other.
    pub(crate) is_an_order: bool,
}

/// The way back through the map of a type whose `Debug` text hides what it was made of.
#[derive(Clone)]
pub(crate) struct Inverse {
    /// As it was before any later map.
    of: Generator,
    /// The `Debug` text of a value's plain parts.
    pub(crate) parts: fn(&dyn Any) -> Option<String>,
}

/// A closure over named members.
#[derive(Clone)]
pub(crate) struct Requirement {
    pub(crate) text: &'static str,
    pub(crate) tokens: &'static str,
    pub(crate) parameters: Vec<RuleParameter>,
    pub(crate) holds: Rc<dyn Fn(Members) -> bool>,
}

/// A parameter of a constraint's closure.
#[derive(Debug, Clone)]
pub struct RuleParameter {
    /// What the closure calls it.
    pub(crate) name: &'static str,
    pub(crate) member: &'static str,
    pub(crate) type_id: TypeId,
    pub(crate) type_name: &'static str,
}

impl Deref for Generator {
    type Target = Definition;

    #[inline(always)]
    fn deref(&self) -> &Definition {
        &self.0
    }
}

impl Form {
    /// `field` tells how code reaches the member of a position and a name.
    pub(crate) fn record(
        generators: Vec<Generator>,
        field: &dyn Fn(usize, &str) -> String,
        make: Box<dyn Fn(Members) -> Erased>,
    ) -> Self {
        let (mut members, mut has_dependents) = (Vec::new(), false);
        for (place, generator) in generators.into_iter().enumerate() {
            let name = generator.name.clone().unwrap_or_else(|| place.to_string().into());
            has_dependents |= matches!(*generator.form, Self::Dependent(_));
            members.push(Member { field: field(place, &name), name, generator });
        }
        Self::Record(Record { members, make, has_dependents, was_collected: false, file: None })
    }

    /// One of a type with no values is left out. One that has a name goes by that.
    pub(crate) fn variants(options: Vec<(&str, Generator)>) -> Self {
        let mut payloads = Vec::new();
        for (label, payload) in options.iter().filter(|(_, payload)| !payload.is_uninhabited) {
            payloads.push(payload.named(Some(payload.name.as_deref().unwrap_or(label))));
        }
        Self::Variants(payloads)
    }
}

impl Generator {
    pub(crate) fn new(form: Form, type_id: TypeId, type_name: &'static str) -> Self {
        let is_uninhabited = match &form {
            Form::Variants(payloads) => payloads.is_empty(),
            Form::Record(record) => {
                record.members.iter().any(|member| member.generator.is_uninhabited)
            }
            Form::List(element, collection) => collection.is_array() && element.is_uninhabited,
            _ => false,
        };
        Self(Rc::new(Definition {
            form: Rc::new(form),
            name: None,
            form_type: type_id,
            type_id,
            type_name,
            maps: Vec::new(),
            inverse: None,
            is_shown_as_mapped: false,
            newtypes: Some(0),
            marks: Marks::default(),
            filters: Vec::new(),
            requirements: Vec::new(),
            is_uninhabited,
            size: None,
            known: Known::default(),
        }))
    }

    /// One that only gives records an outline.
    pub(crate) fn without_values(form: Form) -> Self {
        Self::new(form, TypeId::of::<Form>(), "")
    }

    /// The same for a list whose elements each have their own generator, as [`made`](Self::made).
    pub(crate) fn list_of_any() -> Self {
        let make = Box::new(|_| Self::list_of_any());
        let element =
            Form::Dependent(Dependent { parents: &[], source: None, intent: Intent::Either, make });
        let element = Self::new(element, TypeId::of::<Dependent>(), "");
        Self::new(Form::List(element, Collection::new(Erased::new)), TypeId::of::<Collection>(), "")
    }

    pub(crate) fn changed(&self, change: &mut dyn FnMut(&mut Definition)) -> Self {
        let mut definition = Definition { known: Known::default(), ..Definition::clone(self) };
        change(&mut definition);
        Self(Rc::new(definition))
    }

    pub(crate) fn with_inverse(&self, parts: fn(&dyn Any) -> Option<String>) -> Self {
        let inverse = Inverse { of: self.clone(), parts };
        self.changed(&mut |definition| definition.inverse = Some(inverse.clone()))
    }

    /// As it was when it had this type, if it knows, and else as it is.
    pub(crate) fn as_of_type(&self, type_id: TypeId) -> &Self {
        let earlier = self.inverse.as_ref().map(|inverse| &inverse.of);
        earlier.filter(|of| of.type_id == type_id && self.type_id != type_id).unwrap_or(self)
    }

    pub(crate) fn shown_as_mapped(&self) -> Self {
        self.changed(&mut |definition| definition.is_shown_as_mapped = true)
    }

    /// With a filter, which messages call `name`.
    pub(crate) fn filtered(&self, name: &str, keeps: Rc<dyn Fn(Erased) -> bool>) -> Self {
        let filter =
            Filter { name: format!("`{name}`"), of: self.clone(), keeps, is_an_order: false };
        self.changed(&mut |definition| definition.filters.push(filter.clone()))
    }

    /// The same, where its last filter only asks that its two members be in order.
    pub(crate) fn ordered_by_its_filter(&self) -> Self {
        self.changed(&mut |definition| {
            definition.filters.last_mut().into_iter().for_each(|last| last.is_an_order = true)
        })
    }

    pub(crate) fn named(&self, name: Option<&str>) -> Self {
        self.changed(&mut |definition| definition.name = name.map(Rc::from))
    }

    pub(crate) fn mapped(
        &self,
        map: Rc<dyn Fn(Erased) -> Erased>,
        (type_id, type_name): (TypeId, &'static str),
        newtypes: Option<usize>,
    ) -> Self {
        self.changed(&mut |definition| {
            (definition.type_id, definition.type_name) = (type_id, type_name);
            definition.maps.push(Map { apply: Rc::clone(&map), gives: type_id });
            definition.newtypes = definition.newtypes.zip(newtypes).map(|(old, new)| old + new);
        })
    }

    pub(crate) fn unmapped(&self) -> Self {
        self.changed(&mut |definition| definition.maps.clear())
    }
}

impl Recursive {
    pub(crate) fn body(&self) -> &Generator {
        self.body.get().expect("a type is not drawn from inside its own `space`")
    }

    /// The error for a type with no finite value.
    pub(crate) fn endlessness(&self) -> Option<String> {
        self.least_nodes.get().is_none().then(|| {
            format!(
                "each value of `{}` holds another, so none is finite; add a variant that does not",
                self.type_name
            )
        })
    }
}
