//! What a space amounts to: a model, the sites where values are drawn, and its named parts.

use std::any::{Any, TypeId, type_name};
use std::cell::RefCell;
use std::fmt::Debug;
use std::ops::Range;
use std::rc::Rc;

use itertools::Itertools;
use proptest::test_runner::Config;

use super::constraint::{Bound, Pending};
use super::drawn::Site;
use super::{BoxedSpace, Case, Draw, Space, record, tabulate};
use crate::error::{Error, ErrorKind};
use crate::model::{Cell, Factor, FactorId, Guard, Level, LevelId, MAX_LEVELS, Model, Row};
use crate::random::Random;
use crate::text::{grouped, suggestion};

/// `prop_flat_map` draws its inner value anew up to `cases` times while it shrinks. That number is
/// fixed here, since a saved path must lead to the same value under any setting.
const FLAT_MAP_REDRAWS: u32 = 256;

/// Reads a value back from a case.
#[expect(missing_debug_implementations, reason = "only the macros name it")]
pub struct Build<T>(Rc<dyn Fn(&Case) -> T>);

impl<T> Build<T> {
    /// From a function of the case.
    pub fn new(build: impl Fn(&Case) -> T + 'static) -> Self {
        Self(Rc::new(build))
    }

    /// The value in `case`, whose draws must have been realized.
    pub fn get(&self, case: &Case) -> T {
        (self.0)(case)
    }
}

impl<T> Clone for Build<T> {
    fn clone(&self) -> Self {
        Self(Rc::clone(&self.0))
    }
}

/// The factors and sites that one space added. They are always contiguous.
#[derive(Debug, Clone)]
pub(crate) struct Extent {
    pub(crate) factors: Range<FactorId>,
    pub(crate) sites: Range<usize>,
}

/// A named member of a space: an argument, a field, a payload.
pub(crate) struct Part {
    /// Dotted. Empty for a whole space that has no name.
    pub(crate) name: String,
    pub(crate) extent: Extent,
    /// How many parts it lies inside.
    depth: usize,
    pub(super) guard: Option<Guard>,
    pub(super) type_id: TypeId,
    pub(super) type_name: &'static str,
    pub(super) value: Build<Box<dyn Any>>,
    pub(super) text: Build<String>,
}

/// A sequence, from which shrinking can remove an element.
pub(super) struct List {
    pub(super) length: FactorId,
    pub(super) elements: Vec<Extent>,
}

/// Collects the factors of a space.
#[derive(Default)]
#[expect(missing_debug_implementations, reason = "only the macros name it")]
pub struct Layout {
    pub(crate) model: Model,
    pub(crate) sites: Vec<Site>,
    /// Inner parts come before the one that holds them, so the whole space is last.
    pub(crate) parts: Vec<Part>,
    /// The limits under which strategies draw.
    pub(crate) config: Config,
    /// Whether a search by the clock chose some levels, so that another process has others.
    pub(crate) is_timed: bool,
    pub(super) lists: Vec<List>,
    pub(super) constraints: Vec<Bound>,
    /// Shared with the spaces that ask whether a row is negative, which may be placed first.
    pub(super) negative_cells: Rc<RefCell<Vec<Cell>>>,
    is_mapped: bool,

    // Where the next factor goes.
    pub(super) path: String,
    pub(super) guard: Option<Guard>,
    pub(super) open_types: Vec<TypeId>,
    pub(super) pending: Vec<Pending>,
    depth: usize,
}

/// A space, laid out.
pub(crate) struct Built<T> {
    pub(crate) layout: Layout,
    pub(crate) build: Build<T>,
}

impl<T: Debug + 'static> Built<T> {
    pub(crate) fn new(space: &BoxedSpace<T>, config: Config) -> Result<Self, Error> {
        let config = Config { cases: FLAT_MAP_REDRAWS, ..config };
        let mut layout = Layout { config, ..Layout::default() };
        let build = layout.member("", space.clone())?;
        if let Some(name) = layout.parts.iter().map(|part| &part.name).duplicates().next() {
            let message = format!("two spaces are named `{name}`; give each its own name");
            return Err(Error::new(ErrorKind::Model, message));
        }
        for pending in std::mem::take(&mut layout.pending) {
            let bound = pending.bind(&layout)?;
            let constraint = tabulate::tabulate(&layout, &bound)?;
            layout.model.constraints.push(constraint);
            layout.constraints.push(bound);
        }
        Ok(Self { layout, build })
    }
}

impl<T: Debug + 'static> BoxedSpace<T> {
    /// A whole space from a finished model. It cannot be a member of another.
    pub(crate) fn from_model(model: Model, build: impl Fn(&[LevelId]) -> T + 'static) -> Self {
        let build = Build::new(move |case| build(&case.row));
        record(move |layout| {
            if layout.depth > 1 {
                let message = "a model file is a whole space, and cannot be a member of another";
                return Err(Error::new(ErrorKind::Model, message));
            }
            layout.model = model.clone();
            Ok(build.clone())
        })
    }
}

impl Layout {
    /// Places `space` as a part called `name`, unless it has a name of its own.
    pub fn member<S: Space>(&mut self, name: &str, space: S) -> Result<Build<S::Value>, Error> {
        let space = space.into_space();
        let name = self.child_name(space.name.as_deref().unwrap_or(name));
        let outer = std::mem::replace(&mut self.path, name);
        self.depth += 1;
        let (build, extent) = self.measure(|layout| space.place(layout))?;
        self.depth -= 1;
        let (for_value, for_text) = (build.clone(), build.clone());
        self.parts.push(Part {
            name: std::mem::replace(&mut self.path, outer),
            extent,
            depth: self.depth,
            guard: self.guard.clone(),
            type_id: TypeId::of::<S::Value>(),
            type_name: type_name::<S::Value>(),
            value: Build::new(move |case| Box::new(for_value.get(case)) as Box<dyn Any>),
            text: Build::new(move |case| format!("{:?}", for_text.get(case))),
        });
        Ok(build)
    }

    pub(super) fn child_name(&self, name: &str) -> String {
        joined(&self.path, name)
    }

    pub(super) fn measure<R>(
        &mut self,
        place: impl FnOnce(&mut Self) -> Result<R, Error>,
    ) -> Result<(R, Extent), Error> {
        let (factor, site) = (self.model.factors.len(), self.sites.len());
        let placed = place(self)?;
        let factors = factor..self.model.factors.len();
        Ok((placed, Extent { factors, sites: site..self.sites.len() }))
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

    pub(crate) fn error(&self, what: impl AsRef<str>) -> Error {
        Error::new(ErrorKind::Model, format!("`{}` {}", self.name(), what.as_ref()))
    }

    pub(super) fn factor(&mut self, labels: Vec<String>) -> Result<FactorId, Error> {
        if labels.is_empty() {
            return Err(self.error("has no levels; give it at least one"));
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
                "has two levels that read `{label}`; remove one, or label them: `\"label\" => ..` \
                 in `classes!` or `one_of!`"
            )));
        }
        let factor = Factor::new(self.name(), labels.into_iter().map(Level::new).collect());
        self.model.factors.push(Factor { guard: self.guard.clone(), ..factor });
        Ok(self.model.factors.len() - 1)
    }

    pub(super) fn note_mapped(&mut self) {
        self.is_mapped |= self.depth == 1;
    }

    fn whole(&self) -> &Part {
        self.parts.last().expect("a layout holds the whole space")
    }

    /// The factors of the part or factor with this name.
    pub(crate) fn factors_named(&self, name: &str) -> Result<Range<FactorId>, Error> {
        let part = self.parts.iter().find(|part| part.name == name);
        let factor = || self.model.factors.iter().position(|factor| factor.name == name);
        match part.map(|part| part.extent.factors.clone()).or_else(|| factor().map(|f| f..f + 1)) {
            Some(factors) if !factors.is_empty() => Ok(factors),
            Some(_) => {
                Err(Error::new(ErrorKind::Model, format!("`{name}` has no levels to cover")))
            }
            None => Err(self.unknown_name(name, ErrorKind::Model)),
        }
    }

    pub(super) fn unknown_name(&self, name: &str, kind: ErrorKind) -> Error {
        let factors = self.model.factors.iter().map(|factor| factor.name.as_str());
        let parts = self.parts.iter().map(|part| part.name.as_str());
        let known = factors.chain(parts).filter(|name| !name.is_empty()).unique().collect_vec();
        Error::new(kind, format!("nothing is named `{name}`; {}", suggestion(name, known)))
    }

    /// The members of the whole space, if it has nothing else: a test's arguments.
    pub(crate) fn arguments(&self) -> Vec<&Part> {
        let members = self.parts.iter().filter(|part| part.depth == 1).collect_vec();
        let factors: usize = members.iter().map(|part| part.extent.factors.len()).sum();
        if factors == self.model.factors.len() { members } else { Vec::new() }
    }

    /// `io = Direct, data = [0, 0]`
    pub(crate) fn describe(&self, case: &Case) -> Result<String, Error> {
        self.realize(case)?;
        let whole = self.whole();
        let arguments = self.arguments();
        let text = |part: &Part| match part.name.as_str() {
            "" => part.text.get(case),
            name => format!("{name} = {}", part.text.get(case)),
        };
        let members = arguments.iter().map(|part| text(part)).join(", ");
        Ok(if self.parts.len() == 1 && self.model.factors.len() > 1 {
            self.model.describe(case.row.iter().copied().enumerate())
        } else if arguments.is_empty() {
            text(whole)
        } else if self.is_mapped {
            format!("{members}, which builds {}", whole.text.get(case))
        } else {
            members
        })
    }

    /// `row`, with fresh draws. Each site has its own random stream.
    pub(crate) fn case(&self, row: Row, random: &mut Random) -> Case {
        Case { row, draws: self.sites.iter().map(|_| Draw::new(random.bits())).collect() }
    }

    /// `case` on another row. A site whose class changes draws anew from the same seed.
    pub(crate) fn moved(&self, case: &Case, row: Row) -> Case {
        let draw = |(site, draw): (&Site, &Draw)| match site.factor {
            Some(factor) if row[factor] != case.row[factor] => Draw::new(draw.seed),
            _ => draw.clone(),
        };
        let draws = self.sites.iter().zip(&case.draws).map(draw).collect();
        Case { row, draws }
    }

    /// A level for each factor, by weight. The solver makes a valid row of it.
    pub(crate) fn random_levels(&self, random: &mut Random) -> Row {
        let pick = |factor: &Factor| {
            let weights = factor.levels.iter().map(|level| level.weight as usize);
            let ticket = random.below(weights.clone().sum());
            let totals = weights.scan(0, |total, weight| {
                *total += weight;
                Some(*total)
            });
            totals.take_while(|&total| total <= ticket).count() as LevelId
        };
        self.model.factors.iter().map(pick).collect()
    }

    /// The sites that `row` draws from.
    pub(crate) fn active_sites(&self, row: &[LevelId]) -> impl Iterator<Item = usize> {
        self.sites.iter().positions(|site| site.is_active(row))
    }

    /// Whether `row` can give other values when it is drawn again.
    pub(crate) fn is_random(&self, row: &[LevelId]) -> bool {
        self.active_sites(row).any(|site| self.sites[site].is_random)
    }

    /// Draws the case's values, so that it can be built. A drawn value that a constraint refuses
    /// is an error, since the constraint allowed its class.
    pub(crate) fn realize(&self, case: &Case) -> Result<(), Error> {
        for site in self.active_sites(&case.row) {
            self.realize_site(case, site)?;
        }
        let broken = |bound: &&Bound| bound.sees_draws(self, &case.row) && !bound.holds.get(case);
        match self.constraints.iter().find(broken) {
            Some(bound) => Err(bound.disagreement(self, case)),
            None => Ok(()),
        }
    }

    /// Tells whether the last step of the draw's path changed anything.
    pub(super) fn realize_site(&self, case: &Case, index: usize) -> Result<bool, Error> {
        let site = &self.sites[index];
        let level = site.factor.map_or(0, |factor| case.row[factor]);
        let new_tree = |seed| site.sources[usize::from(level)](seed, &self.config);
        site.guarded(|| case.draws[index].realize(level, new_tree))
    }

    /// `case` with the value that a site's strategy shrinks to when nothing stops it.
    pub(crate) fn with_simplest(&self, case: &Case, site: usize) -> Result<Case, Error> {
        let mut case = case.clone();
        case.draws[site] = Draw::new(case.draws[site].seed);
        self.realize_site(&case, site)?;
        self.sites[site].guarded(|| {
            case.draws[site].simplify_fully();
            // A mapped value is made only when it is read, and that too may panic.
            Ok(case.draws[site].text())
        })?;
        Ok(case)
    }

    /// The `Debug` text of a drawn value.
    pub(crate) fn drawn_text(&self, case: &Case, site: usize) -> Result<String, Error> {
        self.realize_site(case, site)?;
        self.sites[site].guarded(|| Ok(case.draws[site].text()))
    }
}

pub(super) fn joined(path: &str, name: &str) -> String {
    if path.is_empty() { name.to_owned() } else { format!("{path}.{name}") }
}
