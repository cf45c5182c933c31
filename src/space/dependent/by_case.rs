//! A dependent space that is made anew for each case, and drawn from as a strategy.

use std::fmt::Debug;
use std::rc::Rc;

use covary_engine::{Error, ErrorKind, Lack, LevelId};
use proptest::strategy::Strategy;
use proptest::test_runner::Config;

use super::parents::Parents;
use crate::space::builder::{BoxedSpace, LayoutBuilder, Shortcut};
use crate::space::case::Case;
use crate::space::layout::{Build, LevelOrigin};
use crate::space::sites::{DependentSource, Grower, SiteSource, grower};
use crate::space::strategy::RowStrategy;

/// Its levels differ from case to case, so their positions are what can be covered.
const POSITIONS: [&str; 3] = ["first", "last", "any"];

pub(super) fn sampled<T: Debug + 'static>(
    builder: &mut LayoutBuilder,
    Parents { built, space, .. }: Parents<T>,
) -> Build<T> {
    let name = builder.name().to_owned();
    let grower = Box::new(move |case: &Case, _| sampler(&space.get(case), &name));
    builder.site_of_trees(None, SiteSource::Dependent(DependentSource { parents: built, grower }))
}

fn sampler<T: Debug + 'static>(space: &BoxedSpace<T>, name: &str) -> Result<Option<Grower>, Error> {
    if let Some(Shortcut::Sampled(grower)) = &space.shortcut {
        return Ok(Some(Rc::clone(grower)));
    }
    match space.lay_out_alone(Config::default()) {
        Ok((layout, _)) if layout.model.factors.is_empty() => {
            Ok(Some(grower(RowStrategy::new(space))))
        }
        Err(error) if error.lacks(Lack::Levels) => Ok(None),
        Err(error) => Err(error),
        Ok(_) => {
            let message = format!(
                "`{name}` is a sample for some earlier values and has levels for others, which \
                 would not be covered; make it one or the other"
            );
            Err(Error::new(ErrorKind::Model, message))
        }
    }
}

pub(super) fn by_position<T: Debug + 'static>(
    builder: &mut LayoutBuilder,
    Parents { built, space, .. }: Parents<T>,
) -> Result<Build<T>, Error> {
    let factor = builder.factor(POSITIONS.map(str::to_owned).into(), LevelOrigin::Written)?;
    let refusal = builder.error(
        "depends on a drawn value, so it can be covered only as a range, `values` or \
         `boundaries`; make it one of those, or keep it random with `sample`",
    );
    let grower = Box::new(move |case: &Case, class: LevelId| {
        let Some(Shortcut::Listed { last, nth }) = space.get(case).shortcut else {
            return Err(refusal.clone());
        };
        let places = last.map(|last| [0..=0, last..=last, 0..=last][usize::from(class)].clone());
        Ok(places.map(|places| grower(places.prop_map(move |at| nth(at)))))
    });
    let source = SiteSource::Dependent(DependentSource { parents: built, grower });
    Ok(builder.site_of_trees(Some(factor), source))
}
