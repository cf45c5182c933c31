//! Places a space: collects its factors, sites and rules, and finishes them as a [`Layout`].
//!
//! A space is a function that adds its factors to a [`LayoutBuilder`] and returns a [`Build`],
//! which reads them back from a case. Every combinator wraps one such function in another.

use std::any::{Any, TypeId, type_name};
use std::cell::RefCell;
use std::fmt::{self, Debug};
use std::rc::Rc;
use std::sync::Arc;

use covary_engine::{
    Cell, Error, ErrorKind, Factor, FactorId, Guard, Lack, LevelId, LevelSpec, MAX_LEVELS, Model,
    PartialRow,
};
use itertools::Itertools;
use proptest::test_runner::Config;

use super::anatomy::{Anatomy, Fields, Footprint};
use super::case::{Case, Datum};
use super::domain::Domain;
use super::layout::{Build, Dependency, Layout, LevelOrigin, Part, Rule, Sequence, joined};
use super::sites::{Grower, Site, SiteSource, Sites, datum_of};
use super::tabulate;
use crate::text::{brief, grouped};

type Placer<T> = dyn Fn(&mut LayoutBuilder) -> Result<Build<T>, Error>;
/// A constraint's names are looked up once the whole space is placed.
pub(super) type PendingRule = dyn FnOnce(&Layout) -> Result<Rule, Error>;

/// Any [`Space`](crate::Space) of `T`. It is cheap to clone.
///
/// ```
/// # use covary::prelude::*;
/// fn ports(with_system_ports: bool) -> covary::BoxedSpace<u16> {
///     match with_system_ports {
///         true => boundaries(..).named("port"),
///         false => values([8080, 8443]).named("port"),
///     }
/// }
///
/// assert!(ports(false).into_iter().eq([8080, 8443]));
/// ```
#[must_use = "a space does nothing until a plan runs it"]
pub struct BoxedSpace<T> {
    pub(super) name: Option<String>,
    pub(super) place: Rc<Placer<T>>,
    /// Whether it is of a type that has no values, so that a variant that holds it is left out.
    pub(super) is_uninhabited: bool,
    pub(super) shortcut: Option<Shortcut<T>>,
}

/// A way to draw from a space without laying it out, for one that is made anew for each case.
pub(super) enum Shortcut<T> {
    /// One factor of plain values. `last` is the index of its last level, if it has any.
    Listed {
        last: Option<u128>,
        nth: Rc<dyn Fn(u128) -> T>,
    },
    Sampled(Grower),
}

/// A space that places its own members. The macros build structs and argument lists with it.
pub fn record<T>(
    place: impl Fn(&mut LayoutBuilder) -> Result<Build<T>, Error> + 'static,
) -> BoxedSpace<T> {
    BoxedSpace { name: None, place: Rc::new(place), is_uninhabited: false, shortcut: None }
}

impl<T: 'static> BoxedSpace<T> {
    pub(super) fn place(&self, builder: &mut LayoutBuilder) -> Result<Build<T>, Error> {
        (self.place)(builder)
    }

    /// `cover_map`, for a change that a report need not show.
    pub(super) fn convert<U>(self, convert: impl Fn(T) -> U + 'static) -> BoxedSpace<U> {
        self.convert_with(convert, |_| Rc::default())
    }

    /// The same, where `fields` gives those of the new value from the old one's anatomy.
    pub(super) fn convert_with<U>(
        self,
        convert: impl Fn(T) -> U + 'static,
        fields: fn(Anatomy) -> Fields,
    ) -> BoxedSpace<U> {
        let convert = Rc::new(convert);
        let shortcut = match &self.shortcut {
            Some(Shortcut::Listed { last, nth }) => {
                let (nth, convert) = (Rc::clone(nth), Rc::clone(&convert));
                Some(Shortcut::Listed { last: *last, nth: Rc::new(move |at| convert(nth(at))) })
            }
            _ => None,
        };
        let space = self.wrap(move |builder, inner| {
            let (build, footprint) = builder.measure(|builder| inner.place(builder))?;
            let (anatomy, convert) = (build.anatomy.clone(), Rc::clone(&convert));
            let mut converted = Build::new(move |case| convert(build.get(case)));
            converted.anatomy.fields = fields(Anatomy { footprint, ..anatomy });
            Ok(converted)
        });
        BoxedSpace { shortcut, ..space }
    }

    /// A conversion that a report shows beside the members that it was made from.
    pub(super) fn shown_as_mapped(self) -> Self {
        let shortcut = self.shortcut.clone();
        let space = self.wrap(|builder, inner| {
            builder.maps += 1;
            builder.is_mapped |= builder.depth == 1;
            inner.place(builder)
        });
        Self { shortcut, ..space }
    }

    /// A space of the same name that does something around placing this one.
    pub(super) fn wrap<U>(
        self,
        place: impl Fn(&mut LayoutBuilder, &Self) -> Result<Build<U>, Error> + 'static,
    ) -> BoxedSpace<U> {
        let (name, is_uninhabited) = (self.name.clone(), self.is_uninhabited);
        BoxedSpace { name, is_uninhabited, ..record(move |builder| place(builder, &self)) }
    }
}

impl<T: Debug + 'static> BoxedSpace<T> {
    /// A whole space from a finished model. It cannot be a member of another.
    pub(crate) fn from_model(
        model: Arc<Model>,
        own_rows: Arc<[PartialRow]>,
        build: impl Fn(&[LevelId]) -> T + 'static,
    ) -> Self {
        let build = Build::new(move |case| build(&case.row));
        record(move |builder| {
            if builder.depth > 1 {
                let message = "a model file is a whole space, and cannot be a member of another";
                return Err(Error::new(ErrorKind::Model, message));
            }
            builder.origins = vec![LevelOrigin::Written; model.factors.len()];
            (builder.model, builder.is_from_file) = (Model::clone(&model), true);
            builder.own_rows = own_rows.to_vec();
            Ok(build.clone())
        })
    }

    /// Its strategies draw under the limits in `config`.
    pub(crate) fn lay_out(
        &self,
        config: Config,
        is_exhaustive: bool,
    ) -> Result<(Layout, Build<T>), Error> {
        let (layout, build) =
            self.lay_out_with(LayoutBuilder { is_exhaustive, ..LayoutBuilder::default() }, config)?;
        layout.sites.iter().filter_map(Site::domain).try_for_each(|domain| domain.check())?;
        Ok((layout, build))
    }

    /// Leaves the spaces inside its lists and trees for later, since one may be this one.
    pub(super) fn lay_out_alone(&self, config: Config) -> Result<(Layout, Build<T>), Error> {
        self.lay_out_with(LayoutBuilder::default(), config)
    }

    pub(super) fn lay_out_as_dependent(&self) -> Result<(Layout, Build<T>), Error> {
        let builder = LayoutBuilder { is_dependent: true, ..LayoutBuilder::default() };
        self.lay_out_with(builder, Config::default())
    }

    fn lay_out_with(
        &self,
        mut builder: LayoutBuilder,
        config: Config,
    ) -> Result<(Layout, Build<T>), Error> {
        let build = builder.member("", self.clone())?;
        Ok((builder.finish(config)?, build))
    }
}

impl<T> Clone for BoxedSpace<T> {
    fn clone(&self) -> Self {
        let Self { name, place, is_uninhabited, shortcut } = self;
        let (name, place, shortcut) = (name.clone(), Rc::clone(place), shortcut.clone());
        Self { name, place, is_uninhabited: *is_uninhabited, shortcut }
    }
}

impl<T> Clone for Shortcut<T> {
    fn clone(&self) -> Self {
        match self {
            Self::Listed { last, nth } => Self::Listed { last: *last, nth: Rc::clone(nth) },
            Self::Sampled(grower) => Self::Sampled(Rc::clone(grower)),
        }
    }
}

impl<T> Debug for BoxedSpace<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BoxedSpace").field("name", &self.name).finish_non_exhaustive()
    }
}

/// Collects the factors of a space.
#[derive(Default)]
#[expect(missing_debug_implementations, reason = "only the macros name it")]
pub struct LayoutBuilder {
    pub(super) model: Model,
    origins: Vec<LevelOrigin>,
    pub(super) sites: Vec<Site>,
    pub(super) parts: Vec<Part>,
    pub(super) dependencies: Vec<Dependency>,
    pub(super) sequences: Vec<Sequence>,
    pub(super) rules: Vec<Box<PendingRule>>,
    /// Shared with the spaces that ask whether a row is negative, which may be placed first.
    pub(super) negative_cells: Rc<RefCell<Vec<Cell>>>,
    /// How many times `cover_map` has been placed.
    pub(super) maps: usize,
    pub(super) unsure_members: Option<String>,
    pub(super) is_exhaustive: bool,
    /// Whether the space was made from earlier values, so that `[0, len - 1]` may repeat a level.
    pub(super) is_dependent: bool,
    pub(super) survey: Option<Survey>,
    pub(super) shows_negativity: bool,
    is_from_file: bool,
    own_rows: Vec<PartialRow>,
    is_mapped: bool,

    // Where the next factor goes.
    pub(super) path: String,
    pub(super) guard: Option<Guard>,
    /// In a survey, how many named types it lies inside, apart from the first.
    pub(super) open_types: usize,
    pub(super) depth: usize,
}

/// A dry run of placing a type, to see whether it holds itself.
pub(super) struct Survey {
    /// The type itself comes first.
    pub(super) seen: Vec<TypeId>,
    pub(super) is_recursive: bool,
    pub(super) size: Option<usize>,
}

impl LayoutBuilder {
    /// Places `space` as a part called `name`, unless it has a name of its own.
    pub fn member<T: Debug + 'static>(
        &mut self,
        name: &str,
        space: BoxedSpace<T>,
    ) -> Result<Build<T>, Error> {
        let name = joined(&self.path, space.name.as_deref().unwrap_or(name));
        let outer = std::mem::replace(&mut self.path, name);
        self.depth += 1;
        let (mut build, footprint) = self.measure(|builder| space.place(builder))?;
        build.anatomy.footprint = footprint.clone();
        self.depth -= 1;
        let (for_value, for_text) = (build.clone(), build.clone());
        self.parts.push(Part {
            name: std::mem::replace(&mut self.path, outer),
            footprint,
            anatomy: build.anatomy.clone(),
            depth: self.depth,
            guard: self.guard.clone(),
            type_id: TypeId::of::<T>(),
            type_name: type_name::<T>(),
            value: Build::new(move |case| Box::new(for_value.get(case)) as Box<dyn Any>),
            text: Build::new(move |case| format!("{:?}", for_text.get(case))),
        });
        Ok(build)
    }

    pub(super) fn measure<R>(
        &mut self,
        place: impl FnOnce(&mut Self) -> Result<R, Error>,
    ) -> Result<(R, Footprint), Error> {
        let (factor, site) = (self.model.factors.len(), self.sites.len());
        let placed = place(self)?;
        let factors = factor..self.model.factors.len();
        Ok((placed, Footprint { factors, sites: site..self.sites.len() }))
    }

    /// Places factors that exist only where `guard` holds.
    pub(super) fn under<R>(&mut self, guard: Guard, place: impl FnOnce(&mut Self) -> R) -> R {
        let outer = self.guard.replace(guard);
        let placed = place(self);
        self.guard = outer;
        placed
    }

    /// What the space being placed is called in messages.
    pub(super) fn name(&self) -> &str {
        if self.path.is_empty() { "value" } else { &self.path }
    }

    pub(super) fn error(&self, what: impl AsRef<str>) -> Error {
        Error::new(ErrorKind::Model, format!("`{}` {}", self.name(), what.as_ref()))
    }

    /// The error for a space with no value. Inside an alternative, the others still have some.
    pub(super) fn emptiness(&self, what: &str) -> Error {
        let error = self.error(what);
        if self.guard.is_none() { error.for_lack_of(Lack::Levels) } else { error }
    }

    pub(super) fn factor(
        &mut self,
        labels: Vec<String>,
        origin: LevelOrigin,
    ) -> Result<FactorId, Error> {
        if labels.is_empty() {
            return Err(self.emptiness("has no levels; give it at least one"));
        }
        if labels.len() >= MAX_LEVELS {
            return Err(self.error(format!(
                "has more than {} levels; pick some with `values` or `boundaries`, split them \
                 with `classes!`, or keep it random with `sample`",
                grouped(MAX_LEVELS - 1)
            )));
        }
        if let Some(label) = labels.iter().duplicates().next() {
            return Err(self.error(format!(
                "has two levels that read `{}`; remove one, or label them: `\"label\" => ..` in \
                 `labelled!`, `classes!` or `one_of!`",
                brief(label)
            )));
        }
        let factor = Factor::new(self.name(), labels.into_iter().map(LevelSpec::new).collect());
        self.model.factors.push(Factor { guard: self.guard.clone(), ..factor });
        self.origins.push(origin);
        Ok(self.model.factors.len() - 1)
    }

    /// A site with a grower for each level of `factor`, or with one if there is none.
    pub(super) fn site<T: 'static>(
        &mut self,
        factor: Option<FactorId>,
        growers: Vec<Grower>,
    ) -> Build<T> {
        self.site_of_trees(factor, SiteSource::Strategies(growers))
    }

    pub(super) fn site_of_trees<T: 'static>(
        &mut self,
        factor: Option<FactorId>,
        source: SiteSource,
    ) -> Build<T> {
        let index = self.sites.len();
        self.add_site::<T>(factor, source);
        Build::new(move |case| case.draws[index].value())
    }

    /// A factor of the domain's classes, and a site for its data.
    pub(super) fn data<T: Debug + 'static>(
        &mut self,
        domain: Rc<dyn Domain>,
        convert: impl Fn(&Datum) -> T + 'static,
    ) -> Result<Build<T>, Error> {
        let factor = self.factor(domain.classes(), LevelOrigin::Written)?;
        let (index, own) = (self.sites.len(), Rc::clone(&domain));
        let build = Build::new(move |case| match &case.draws[index] {
            draw if draw.given.is_some() => draw.value(),
            draw => convert(&datum_of(&*own, case.row[factor], draw)),
        });
        let for_text = build.clone();
        let text = Box::new(move |case: &Case| format!("{:?}", for_text.get(case)));
        self.add_site::<T>(Some(factor), SiteSource::Data(domain, text));
        Ok(build)
    }

    fn add_site<T: 'static>(&mut self, factor: Option<FactorId>, source: SiteSource) {
        let (name, guard) = (self.name().to_owned(), self.guard.clone());
        let type_id = TypeId::of::<T>();
        self.sites.push(Site { name, factor, guard, is_random: true, type_id, source });
    }

    fn finish(self, config: Config) -> Result<Layout, Error> {
        let Self {
            model, origins, sites, parts, sequences, rules, is_from_file, is_mapped, ..
        } = self;
        if let Some(name) = parts.iter().map(|part| &part.name).duplicates().next() {
            let message = format!("two spaces are named `{name}`; give each its own name");
            return Err(Error::new(ErrorKind::Model, message));
        }
        let unruled = Layout {
            model,
            origins,
            sites: Sites::new(sites, config),
            parts,
            is_from_file,
            own_rows: self.own_rows,
            unsure_members: self.unsure_members,
            judged_by_draws: Vec::new(),
            cautions: Vec::new(),
            is_mapped,
            sequences,
            rules: Vec::new(),
            dependencies: self.dependencies,
            shows_negativity: self.shows_negativity,
        };
        let rules = rules.into_iter().map(|bind| bind(&unruled)).try_collect()?;
        tabulate::with_rules(unruled, rules)
    }
}
