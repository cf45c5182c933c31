//! The two ways to write a dependent space: a flat map, and a member that names earlier ones.

use std::any::Any;
use std::fmt::Debug;
use std::rc::Rc;

use covary_engine::{Error, Random};
use proptest::test_runner::Config;

use super::parents::Parents;
use super::{by_case, by_levels};
use crate::space::anatomy::Extent;
use crate::space::builder::{BoxedSpace, LayoutBuilder, Shortcut, record};
use crate::space::constraint::RuleParameter;
use crate::space::layout::{Build, Dependency, with_parents};

/// How many values of the parents are tried, to see what kind of space they make.
const PROBES: usize = 64;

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

/// What a member expands to whose space names earlier ones. `source` is its text.
pub fn dependent<T: Debug + 'static>(
    source: &'static str,
    parameters: Vec<RuleParameter>,
    intent: Intent,
    make: impl Fn(&mut dyn FnMut() -> Box<dyn Any>) -> BoxedSpace<T> + 'static,
) -> BoxedSpace<T> {
    let make = Rc::new(make);
    record(move |builder| {
        let (mut read, mut built, mut values) = (Extent::default(), Extent::default(), Vec::new());
        for RuleParameter { name, .. } in &parameters {
            let mut siblings = builder.parts.iter().filter(|part| part.depth + 1 == builder.depth);
            let parent = (siblings.rfind(|part| part.name.rsplit('.').next() == Some(name)))
                .expect("the macros name only earlier members");
            read.merge(&parent.anatomy.read_by(source, name));
            built.merge(&Extent::from(&parent.footprint));
            values.push(parent.value.clone());
        }
        let make = Rc::clone(&make);
        let space = Build::new(move |case| {
            let mut values = values.iter();
            make(&mut || values.next().expect("one for each parameter").get(case))
        });
        place(builder, Parents { read, built, space }, intent)
    })
}

pub(in crate::space) fn flat_map<P: Debug + 'static, T: Debug + 'static>(
    parent: BoxedSpace<P>,
    make: impl Fn(P) -> BoxedSpace<T> + 'static,
) -> BoxedSpace<T> {
    let make = Rc::new(make);
    record(move |builder| {
        let (value, make) = (builder.member("0", parent.clone())?, Rc::clone(&make));
        let extent = Extent::from(&value.anatomy.footprint);
        let space = Build::new(move |case| make(value.get(case)));
        let parents = Parents { read: extent.clone(), built: extent, space };
        let name = probe(builder, &parents).and_then(|space| space.name);
        let child = record(move |builder| {
            let Parents { read, built, space } = &parents;
            let own = Parents { read: read.clone(), built: built.clone(), space: space.clone() };
            place(builder, own, Intent::Either)
        });
        // The value is the dependent's, but it is made of the parent too.
        Ok(builder.member("1", BoxedSpace { name, ..child })?.with_fields(Vec::new()))
    })
}

fn place<T: Debug + 'static>(
    builder: &mut LayoutBuilder,
    parents: Parents<T>,
    intent: Intent,
) -> Result<Build<T>, Error> {
    if builder.survey.is_some() {
        return Ok(Build::new(|_| unreachable!("a dry run builds no value")));
    }
    let [read, built] =
        [parents.read, parents.built].map(|own| with_parents(&builder.dependencies, own));
    let parents = Parents { read: read.clone(), built, space: parents.space };
    let (build, dependent) = builder.measure(|builder| {
        let is_sample = |space: BoxedSpace<T>| matches!(space.shortcut, Some(Shortcut::Sampled(_)));
        match intent {
            Intent::Sample => Ok(by_case::sampled(builder, parents)),
            Intent::Either if probe(builder, &parents).is_some_and(is_sample) => {
                Ok(by_case::sampled(builder, parents))
            }
            _ if parents.read.sites.is_empty() => by_levels::place(builder, parents),
            Intent::Either if probe(builder, &parents).is_some_and(has_no_factor) => {
                Ok(by_case::sampled(builder, parents))
            }
            _ => by_case::by_position(builder, parents),
        }
    })?;
    builder.dependencies.push(Dependency { dependent, parents: read });
    Ok(build)
}

fn has_no_factor<T: Debug + 'static>(space: BoxedSpace<T>) -> bool {
    let is_listed = matches!(space.shortcut, Some(Shortcut::Listed { .. }));
    let layout = || space.lay_out_alone(Config::default());
    !is_listed && layout().is_ok_and(|(layout, _)| layout.model.factors.is_empty())
}

/// The dependent space for some value of its parents.
fn probe<T>(builder: &LayoutBuilder, parents: &Parents<T>) -> Option<BoxedSpace<T>> {
    let mut random = Random::new(0);
    (0..PROBES).filter(|_| builder.survey.is_none()).find_map(|_| {
        let row = builder.model.random_levels(&mut random);
        parents.space_in(builder, row, &mut random).ok()
    })
}
