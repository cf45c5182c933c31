//! The forms that a generator can have, and how each builds its value.

use std::any::{Any, TypeId};
use std::cell::{Cell, OnceCell};
use std::collections::HashSet;
use std::ops::Deref;
use std::rc::{Rc, Weak};
use std::sync::Arc;

use covary_engine::{Error, LevelSpec, Model, PartialRow};

use super::levels::{Levels, find_level};
use super::list::Collection;
use super::scalar::Scalars;
use super::strategies::Strategies;
use crate::space::choice::{Choice, Erased, Made, Members};
use crate::text::counted;

/// A space without its type. It is cheap to clone.
#[derive(Clone)]
#[expect(missing_debug_implementations, reason = "only the macros name it")]
pub struct Generator(Rc<Definition>);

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
    map: Option<Rc<dyn Fn(Erased) -> Erased>>,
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
    levels: OnceCell<Result<Vec<LevelSpec>, String>>,
    holds_nodes: OnceCell<bool>,
    least_nodes: OnceCell<Option<usize>>,
    width: OnceCell<usize>,
    is_drawn: OnceCell<bool>,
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
    pub(crate) file: Option<ModelFile>,
}

pub(crate) struct Member {
    /// Its own, or else its position.
    pub(crate) name: Rc<str>,
    /// How code reaches it in the value: `.tls`, `.0` or `[2]`.
    pub(crate) field: String,
    pub(crate) generator: Generator,
}

/// A finished model, whose factors are the members of a record.
pub(crate) struct ModelFile {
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
pub(crate) struct Filter {
    pub(crate) name: String,
    /// As it was before any later map.
    pub(crate) of: Generator,
    pub(crate) keeps: Rc<dyn Fn(Erased) -> bool>,
    /// Whether it is covary's own, on a pair that it keeps in one order or the other.
    pub(crate) is_an_order: bool,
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
        for (label, own) in options.iter().filter(|(_, own)| !own.is_uninhabited) {
            payloads.push(own.named(Some(own.name.as_deref().unwrap_or(label))));
        }
        Self::Variants(payloads)
    }
}

impl Generator {
    pub(crate) fn new(form: Form, type_id: TypeId, type_name: &'static str) -> Self {
        let is_uninhabited = match &form {
            Form::Variants(payloads) => payloads.is_empty(),
            Form::Record(record) => record.members.iter().any(|own| own.generator.is_uninhabited),
            Form::List(element, collection) => collection.is_array() && element.is_uninhabited,
            _ => false,
        };
        Self(Rc::new(Definition {
            form: Rc::new(form),
            name: None,
            form_type: type_id,
            type_id,
            type_name,
            map: None,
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
        self.changed(&mut |own| {
            own.filters.last_mut().into_iter().for_each(|last| last.is_an_order = true)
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
        let map = match self.map.clone() {
            Some(first) => Rc::new(move |value| map(first(value))),
            None => map,
        };
        self.changed(&mut |definition| {
            (definition.type_id, definition.type_name) = (type_id, type_name);
            definition.map = Some(Rc::clone(&map));
            definition.newtypes = definition.newtypes.zip(newtypes).map(|(old, new)| old + new);
        })
    }

    pub(crate) fn unmapped(&self) -> Self {
        self.changed(&mut |definition| definition.map = None)
    }

    /// Whether it is just a strategy.
    pub(crate) fn is_sample(&self) -> bool {
        matches!(&*self.form, Form::Strategies(own) if own.labels.is_empty())
            && self.map.is_none()
            && self.filters.is_empty()
    }

    /// The value of a complete record. It runs the user's code, which may panic.
    pub(crate) fn value(&self, choice: &Choice) -> Erased {
        let value = match (&*self.form, choice) {
            (Form::Dependent(_), Choice::Dependent(made)) => {
                Self::of_made(made).value(&made.choice)
            }
            (_, Choice::Given(given)) => (given.make)(),
            (Form::Levels(levels), Choice::Level(index)) => (levels.nth)(*index),
            (Form::Scalar(_, make), _) => make(choice),
            (Form::Strategies(strategies), Choice::Recipe(recipe)) => strategies.value(recipe),
            (Form::Record(record), _) => (record.make)(self.inner_values(choice)),
            // A box for each byte would cost more than most bodies do.
            (Form::List(element, _), Choice::Span(bytes))
                if self.form_type == TypeId::of::<Vec<u8>>()
                    && element.map.is_none()
                    && matches!(*element.form, Form::Scalar(..)) =>
            {
                Erased::new(Vec::from_iter(
                    bytes.iter().map(|byte| byte.whole().map_or(0, |own| own.magnitude as u8)),
                ))
            }
            (Form::List(_, collection), _) => (collection.make)(self.inner_values(choice)),
            (Form::Variants(payloads), Choice::Variant(index, payload)) => {
                payloads[*index].value(payload)
            }
            (Form::Negativity, Choice::Level(index)) => Erased::new(*index == 1),
            _ => self.recursive().expect("a record fits its generator").body().value(choice),
        };
        match &self.map {
            Some(map) => map(value),
            None => value,
        }
    }

    fn inner_values(&self, choice: &Choice) -> Members {
        let (inner, mut values) = (choice.inner(), Vec::with_capacity(choice.inner().len()));
        while values.len() < inner.len() {
            let place = values.len();
            values.push(match &*self.form {
                Form::Record(record) => record.members[place].generator.value(&inner[place]),
                Form::List(element, _) => element.value(&inner[place]),
                _ => unreachable!("only a record or a list has several values"),
            });
        }
        Members::new(values)
    }

    /// The generator of the choice at `place` inside `choice`.
    pub(crate) fn inner(&self, choice: &Choice, place: usize) -> Option<Self> {
        match (&*self.form, choice) {
            (Form::List(element, _), _) => Some(element.clone()),
            (Form::Record(record), _) => Some(record.members.get(place)?.generator.clone()),
            (Form::Variants(payloads), Choice::Variant(index, _)) => payloads.get(*index).cloned(),
            (Form::Dependent(_), Choice::Dependent(made)) => Some(Self::of_made(made)),
            _ => self.recursive()?.body().inner(choice, place),
        }
    }

    /// Each choice directly inside `choice`, with its generator.
    pub(crate) fn inside<'a>(&self, choice: &'a Choice) -> Vec<(Self, &'a Choice)> {
        let mut all = Vec::with_capacity(choice.inner().len());
        for inner in choice.inner() {
            all.extend(self.inner(choice, all.len()).map(|generator| (generator, inner)));
        }
        all
    }

    /// `choice` of this generator, which was made from `parents`.
    pub(crate) fn made(&self, parents: Option<Rc<[Choice]>>, choice: Choice) -> Choice {
        Choice::Dependent(Rc::new(Made { generator: self.0.clone(), parents, choice }))
    }

    pub(crate) fn of_made(made: &Made) -> Self {
        Self(Rc::clone(&made.generator).downcast().expect("only `made` fills this in"))
    }

    pub(crate) fn recursive(&self) -> Option<Rc<Recursive>> {
        match &*self.form {
            Form::Node(recursive) => Some(Rc::clone(recursive)),
            Form::InnerNode(recursive) => recursive.upgrade(),
            _ => None,
        }
    }

    /// The generator whose form shapes its record: for a node, that of the type's body.
    pub(crate) fn shaping(&self) -> Self {
        self.recursive().map_or_else(|| self.clone(), |recursive| recursive.body().shaping())
    }

    /// The generators that its form names, apart from the body of a node.
    pub(crate) fn parts(&self) -> Vec<&Self> {
        match &*self.form {
            Form::Record(record) => record.members.iter().map(|own| &own.generator).collect(),
            Form::Variants(payloads) => payloads.iter().collect(),
            Form::List(element, _) => vec![element],
            _ => Vec::new(),
        }
    }

    /// Itself and all that it can hold, each once.
    pub(crate) fn reachable(&self) -> Vec<Self> {
        let (mut all, mut seen, mut next) = (vec![self.clone()], HashSet::new(), 0);
        while let Some(generator) = all.get(next).cloned() {
            let body = generator.recursive().map(|recursive| recursive.body().clone());
            for inner in generator.parts().into_iter().chain(&body) {
                if seen.insert(Rc::as_ptr(&inner.0).addr() as u64) {
                    all.push(inner.clone());
                }
            }
            next += 1;
        }
        all
    }

    /// The levels among which it picks, with their marks. The error follows its name.
    pub(crate) fn levels(&self) -> Result<&[LevelSpec], &str> {
        let levels = self.known.levels.get_or_init(|| {
            let mut levels: Vec<_> = self.labels().into_iter().map(LevelSpec::new).collect();
            self.marks.apply_to(&mut levels).map(|()| levels)
        });
        levels.as_deref().map_err(String::as_str)
    }

    fn labels(&self) -> Vec<String> {
        match &*self.form {
            Form::Levels(levels) => levels.labels().to_vec(),
            Form::Strategies(strategies) => strategies.labels.clone(),
            Form::Variants(payloads) => {
                payloads.iter().map(Self::label).map(String::from).collect()
            }
            _ => Vec::new(),
        }
    }

    pub(crate) fn label(&self) -> &str {
        self.name.as_deref().unwrap_or_default()
    }

    /// The place among its [`levels`](Self::levels) that `choice` has picked.
    pub(crate) fn picked(&self, choice: &Choice) -> Option<usize> {
        match choice {
            Choice::Open(Some(label)) => self.labels().iter().position(|own| *own == **label),
            Choice::Level(index) => usize::try_from(*index).ok(),
            Choice::Variant(index, _) => Some(*index),
            Choice::Recipe(recipe) => Some(recipe.class),
            _ => None,
        }
    }

    /// The draft of the level at `index`.
    pub(crate) fn pick(&self, index: usize) -> Choice {
        match &*self.form {
            Form::Variants(_) => Choice::variant(index, Choice::OPEN),
            Form::Strategies(own) => Choice::Open(Some(own.labels[index].as_str().into())),
            _ => Choice::Level(index as u128),
        }
    }

    pub(crate) fn is_negative(&self, index: usize) -> bool {
        !self.marks.negative.is_empty()
            && self.levels().is_ok_and(|all| all.get(index).is_some_and(|own| own.is_negative))
    }

    /// How many levels that are marked negative were picked in `choice`.
    pub(crate) fn negatives_in(&self, choice: &Choice) -> usize {
        let shaping = self.shaping();
        let mut count = shaping.picked(choice).map_or(0, |index| shaping.is_negative(index).into());
        for (generator, inner) in self.inside(choice) {
            count += generator.negatives_in(inner);
        }
        count
    }

    /// Whether some of its choices are no levels.
    pub(crate) fn is_drawn(&self) -> bool {
        *self.known.is_drawn.get_or_init(|| match &*self.form {
            Form::Levels(_) | Form::Negativity | Form::Mistake(_) => false,
            Form::List(_, collection) if !collection.is_sequence => true,
            Form::Record(_) | Form::Variants(_) | Form::List(..) => {
                self.parts().into_iter().any(Self::is_drawn)
            }
            _ => true,
        })
    }

    /// How many choices its longest smallest value has, roughly.
    pub(crate) fn width(&self) -> usize {
        *self.known.width.get_or_init(|| {
            let widths = self.parts().into_iter().map(Self::width);
            match &*self.form {
                Form::Record(_) => widths.sum(),
                Form::List(element, collection) => 1 + collection.shortest * element.width(),
                _ => 1 + widths.max().unwrap_or(0),
            }
        })
    }

    /// Whether it is a text of any length, and not one letter.
    pub(crate) fn is_text(&self) -> bool {
        self.form_type == TypeId::of::<String>() && matches!(*self.form, Form::Scalar(..))
    }

    /// Whether it picks among [`levels`](Self::levels).
    pub(crate) fn picks(&self) -> bool {
        matches!(*self.form, Form::Levels(_) | Form::Variants(_))
    }

    /// Whether covary alone sorts its values into classes.
    pub(crate) fn is_ordinary(&self) -> bool {
        let has_rules = !(self.filters.is_empty() && self.requirements.is_empty());
        match &*self.form {
            Form::Scalar(scalars, _) => scalars.special.is_empty(),
            Form::List(_, collection) => !collection.is_sequence && collection.special.is_empty(),
            Form::Record(_) => !has_rules && self.parts().into_iter().all(Self::is_ordinary),
            _ => false,
        }
    }

    pub(crate) fn holds_a_list(&self) -> bool {
        matches!(*self.form, Form::List(..) | Form::Node(_) | Form::InnerNode(_))
            || self.parts().into_iter().any(Self::holds_a_list)
    }

    pub(crate) fn holds_dependents(&self) -> bool {
        matches!(*self.form, Form::Dependent(_))
            || self.parts().into_iter().any(Self::holds_dependents)
    }

    pub(crate) fn holds_nodes(&self) -> bool {
        *self.known.holds_nodes.get_or_init(|| {
            matches!(*self.form, Form::Node(_) | Form::InnerNode(_))
                || self.parts().into_iter().any(Self::holds_nodes)
        })
    }

    pub(crate) fn nodes_in(&self, choice: &Choice) -> usize {
        match self.recursive() {
            Some(node) => 1 + node.body().nodes_in(choice),
            None => self.inside(choice).iter().map(|(own, inner)| own.nodes_in(inner)).sum(),
        }
    }

    /// The fewest nodes of recursive types that a value has, or `None` if none is finite.
    pub(crate) fn least_nodes(&self) -> Option<usize> {
        *self.known.least_nodes.get_or_init(|| self.least_nodes_by(Self::least_nodes))
    }

    /// The same, from what `of_part` says of each part.
    pub(super) fn least_nodes_by(&self, of_part: fn(&Self) -> Option<usize>) -> Option<usize> {
        match &*self.form {
            _ if !self.holds_nodes() => Some(0),
            Form::Record(_) => self.parts().into_iter().map(of_part).sum(),
            Form::Variants(payloads) => payloads.iter().filter_map(of_part).min(),
            Form::List(_, Collection { shortest: 0, .. }) => Some(0),
            Form::List(element, collection) => Some(collection.shortest * of_part(element)?),
            _ => self.recursive()?.least_nodes.get(),
        }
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

impl Marks {
    pub(crate) fn is_empty(&self) -> bool {
        self.weights.is_none() && self.negative.is_empty()
    }

    /// The error follows the name of the space.
    pub(crate) fn apply_to(&self, levels: &mut [LevelSpec]) -> Result<(), String> {
        if let Some(weights) = &self.weights {
            if weights.len() != levels.len() || weights.contains(&0) {
                return Err(format!(
                    "has {} and the weights {weights:?}; give each level one weight of at least 1",
                    counted(levels.len(), "level")
                ));
            }
            levels.iter_mut().zip(weights).for_each(|(level, &weight)| level.weight = weight);
        }
        for text in &self.negative {
            levels[usize::from(find_level(levels, text)?)].is_negative = true;
        }
        Ok(())
    }
}
