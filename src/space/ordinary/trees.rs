//! Recursive types. Wherever one occurs it is a datum, whose classes are its constructors.
//!
//! In an exhaustive plan its classes are its shapes instead, the smallest first.

use std::any::{TypeId, type_name};
use std::cell::RefCell;
use std::cmp::Ordering;
use std::collections::HashMap;
use std::fmt::Debug;
use std::rc::Rc;

use covary_engine::{Cell, Error, ErrorKind, LevelId, MAX_LEVELS};
use itertools::Itertools;

use super::nested::Nested;
use super::tree_draws::{draw_tree, earlier_tree};
use crate::space::builder::{BoxedSpace, LayoutBuilder, Survey};
use crate::space::case::{Case, Datum};
use crate::space::data::{is_admitted, map_data};
use crate::space::domain::{DatumVisitor, Domain, OwedValue, Simpler};
use crate::space::layout::Build;
use crate::space::pool::Pool;

/// The most nodes of a drawn tree, unless its type says otherwise.
const DEFAULT_SIZE: usize = 40;
/// By default, an exhaustive plan takes the largest size that has no more shapes than this.
const DEFAULT_SHAPES: usize = 1_000;

/// What `#[cover(size = N)]` on a type expands to.
pub fn with_size<T: 'static>(space: BoxedSpace<T>, size: usize) -> BoxedSpace<T> {
    space.wrap(move |builder, inner| {
        if let Some(survey) = builder.survey.as_mut().filter(|_| builder.open_types == 0) {
            survey.size = Some(size);
        }
        inner.place(builder)
    })
}

/// What a dry run of placing a type shows, if it comes to that type again.
#[derive(Clone)]
struct Recursion {
    constructors: Vec<String>,
    size: Option<usize>,
}

/// Places a type that has a name of its own, and may therefore hold itself.
pub(in crate::space) fn place_named_type<T: Debug + 'static>(
    builder: &mut LayoutBuilder,
    space: fn() -> BoxedSpace<T>,
) -> Result<Build<T>, Error> {
    if let Some(survey) = &mut builder.survey {
        survey.is_recursive |= survey.seen[0] == TypeId::of::<T>();
        if survey.seen.contains(&TypeId::of::<T>()) {
            return Ok(Build::new(|_| unreachable!("a dry run builds no value")));
        }
        survey.seen.push(TypeId::of::<T>());
        builder.open_types += 1;
        return space().place(builder).inspect(|_| builder.open_types -= 1);
    }
    let Some(Recursion { constructors, size }) = recursion(space) else {
        return space().place(builder);
    };
    let nodes = Nested::shared::<NodesOf<T>>(|| Nested::new(space));
    let mut trees = Trees {
        nodes: Rc::clone(&nodes),
        name: type_name::<T>(),
        classes: constructors.into(),
        size,
        shapes: None,
    };
    if builder.is_exhaustive {
        trees = trees.by_shapes()?;
    }
    builder.data(Rc::new(trees), move |datum| nodes.value(root(datum)))
}

/// Tells the nodes of `T` from the elements of a list of `T`.
struct NodesOf<T>(T);

fn recursion<T: 'static>(space: fn() -> BoxedSpace<T>) -> Option<Recursion> {
    thread_local!(static KNOWN: RefCell<HashMap<TypeId, Option<Recursion>>> = RefCell::default());
    let survey = || {
        let mut builder = LayoutBuilder::default();
        builder.survey =
            Some(Survey { seen: vec![TypeId::of::<T>()], is_recursive: false, size: None });
        // A mistake is reported when the type is placed in earnest.
        let _ = space().place(&mut builder);
        let Survey { is_recursive, size, .. } = builder.survey?;
        let first = builder.model.factors.first().filter(|own| {
            own.name == "value" && builder.sites.first().is_none_or(|site| site.factor != Some(0))
        });
        let labels = first.map(|own| own.levels.iter().map(|level| level.label.clone()).collect());
        is_recursive.then(|| Recursion { constructors: labels.unwrap_or_default(), size })
    };
    let known =
        KNOWN.with_borrow(|known| known.get(&TypeId::of::<T>()).cloned()).unwrap_or_else(survey);
    KNOWN.with_borrow_mut(|all| all.insert(TypeId::of::<T>(), known.clone()));
    known
}

#[derive(Clone)]
struct Trees {
    nodes: Rc<Nested>,
    name: &'static str,
    /// None for a struct, which has one class.
    classes: Rc<[String]>,
    size: Option<usize>,
    shapes: Option<Rc<ShapeClasses>>,
}

struct ShapeClasses {
    /// One for each class.
    values: Vec<Datum>,
    by_shape: HashMap<String, LevelId>,
}

fn root(datum: &Datum) -> &Case {
    let Datum::Tree(node) = datum else { unreachable!("a tree's site holds a tree") };
    node
}

impl Trees {
    fn by_shapes(self) -> Result<Self, Error> {
        self.check()?;
        let mut all = Vec::new();
        for size in 1..=self.size.unwrap_or(DEFAULT_SIZE) {
            let more = self.shapes(size);
            if self.size.is_none() && !all.is_empty() && all.len() + more.len() > DEFAULT_SHAPES {
                break;
            }
            all.extend(more);
            if all.len() >= MAX_LEVELS {
                let message = format!(
                    "`{}` has too many shapes of up to {size} nodes; give it a lower `#[cover(size = ..)]`",
                    self.name
                );
                return Err(Error::new(ErrorKind::Limit, message));
            }
        }
        let classes: Rc<[String]> = all.iter().map(|datum| self.shape_of(datum)).collect();
        let by_shape = classes.iter().cloned().zip(0..).collect();
        Ok(Self { classes, shapes: Some(Rc::new(ShapeClasses { values: all, by_shape })), ..self })
    }

    fn constructor(&self, class: Option<LevelId>) -> Option<Cell> {
        class.filter(|_| !self.classes.is_empty()).map(|level| (0, level))
    }

    /// The nearest trees of this type inside `datum`, or with `all`, every one.
    fn subtrees(&self, datum: &Datum, all: bool) -> Vec<Datum> {
        let mut found = Vec::new();
        self.map_inside(datum, &mut |domain, inner| {
            let is_tree = domain.identity() == self.identity();
            found.extend(is_tree.then(|| inner.clone()));
            (is_tree && !all).then(|| inner.clone())
        });
        found
    }
}

impl Domain for Trees {
    fn classes(&self) -> Vec<String> {
        if self.classes.is_empty() && self.shapes.is_none() {
            vec!["any".to_owned()]
        } else {
            self.classes.to_vec()
        }
    }

    fn fits(&self, class: LevelId, datum: &Datum) -> bool {
        self.class_of(datum) == Some(class)
    }

    fn class_of(&self, datum: &Datum) -> Option<LevelId> {
        match &self.shapes {
            Some(shapes) => shapes.by_shape.get(&self.shape_of(datum)).copied(),
            None => Some(if self.classes.is_empty() { 0 } else { root(datum).row[0] }),
        }
    }

    fn admits(&self, datum: &Datum) -> bool {
        matches!(datum, Datum::Tree(node) if is_admitted(self.nodes.layout(), node))
            && self.class_of(datum).is_some()
    }

    fn draw(&self, class: Option<LevelId>, pool: &mut Pool) -> Datum {
        if let Some(ShapeClasses { values: shapes, .. }) = self.shapes.as_deref() {
            let shape = &shapes[class.map_or_else(|| pool.below(shapes.len()), usize::from)];
            pool.depth += 1;
            let drawn = self.map_inside(shape, &mut |own, _| {
                (!own.holds_nodes(&mut Vec::new())).then(|| own.draw(None, pool))
            });
            pool.depth -= 1;
            return drawn.filter(|own| self.admits(own)).unwrap_or_else(|| shape.clone());
        }
        let is_fit = |own: &Datum| class.is_none_or(|class| self.fits(class, own));
        let wants_earlier = pool.route.is_empty() && pool.wants_relation();
        let earlier = wants_earlier.then(|| earlier_tree(&self.nodes, pool)).flatten();
        earlier.map(Datum::Tree).filter(is_fit).unwrap_or_else(|| {
            let most = self.size.unwrap_or(DEFAULT_SIZE);
            Datum::Tree(draw_tree(&self.nodes, self.constructor(class), most, pool))
        })
    }

    fn simplest(&self, class: Option<LevelId>) -> Datum {
        match self.shapes.as_deref() {
            Some(ShapeClasses { values: shapes, .. }) => {
                shapes[class.map_or(0, usize::from)].clone()
            }
            None => Datum::Tree(Rc::new(self.nodes.simplest(self.constructor(class)))),
        }
    }

    /// The smallest tree, each subtree from the top down, and then earlier levels in the root.
    fn simpler(&self, datum: &Datum, number: usize) -> Simpler {
        let (simplest, subtrees) = (self.simplest(None), self.subtrees(datum, true));
        let others = number.saturating_sub(1 + subtrees.len());
        match number.checked_sub(1).map(|at| subtrees.get(at)) {
            None if self.subtrees(&simplest, true).len() < subtrees.len() => Simpler::Is(simplest),
            None => Simpler::Skip,
            Some(Some(subtree)) => Simpler::Is(subtree.clone()),
            Some(None) if others >= self.nodes.simplifications() => Simpler::End,
            Some(None) => self
                .nodes
                .simpler(root(datum), others)
                .map_or(Simpler::Skip, |own| Simpler::Is(Datum::Tree(Rc::new(own)))),
        }
    }

    fn compare(&self, first: &Datum, second: &Datum) -> Ordering {
        self.nodes.compare(root(first), root(second), usize::MAX)
    }

    fn encode(&self, datum: &Datum, words: &mut Vec<String>) {
        self.nodes.encode(root(datum), words);
    }

    fn decode(&self, words: &mut dyn Iterator<Item = &str>) -> Option<Datum> {
        Some(Datum::Tree(Rc::new(self.nodes.decode(words)?)))
    }

    fn identity(&self) -> usize {
        self.nodes.identity()
    }

    fn map_inside(&self, datum: &Datum, visit: &mut DatumVisitor<'_>) -> Option<Datum> {
        map_data(self.nodes.layout(), root(datum), visit).map(|node| Datum::Tree(Rc::new(node)))
    }

    fn check(&self) -> Result<(), Error> {
        let is_first = self.nodes.check()?;
        if is_first && self.least_nodes().is_none() {
            let message = format!(
                "each value of `{}` holds another, so none is finite; add a variant that does not",
                self.name
            );
            return Err(Error::new(ErrorKind::Model, message));
        }
        Ok(())
    }

    fn least_nodes(&self) -> Option<usize> {
        Some(1 + self.nodes.least_nodes()?)
    }

    fn holds_nodes(&self, _: &mut Vec<usize>) -> bool {
        true
    }

    fn routes(&self, seen: &mut Vec<usize>) -> Vec<(String, Vec<Cell>)> {
        if seen.contains(&self.identity()) {
            return Vec::new();
        }
        seen.push(self.identity());
        self.nodes.routes(seen)
    }

    fn shapes(&self, nodes: usize) -> Vec<Datum> {
        nodes.checked_sub(1).map_or(Vec::new(), |inside| {
            self.nodes.shapes(inside).into_iter().map(Datum::Tree).collect()
        })
    }

    fn shape_of(&self, datum: &Datum) -> String {
        self.nodes.shape_of(root(datum))
    }

    fn owed(&self, _: usize) -> Vec<OwedValue> {
        let routes = if self.shapes.is_some() { Vec::new() } else { self.routes(&mut Vec::new()) };
        routes
            .into_iter()
            .map(|(name, route)| OwedValue::along(self.clone(), name, route))
            .collect_vec()
    }
}
