//! The values that a dependent space is made from.

use covary_engine::{Error, Random, Row};
use proptest::test_runner::Config;

use crate::panic;
use crate::space::anatomy::Extent;
use crate::space::builder::{BoxedSpace, LayoutBuilder};
use crate::space::case::{Case, Draw};
use crate::space::layout::Build;
use crate::space::sites::realize;

pub(super) struct Parents<T> {
    /// What decides the dependent space.
    pub(super) read: Extent,
    /// All that the parents' values are made of.
    pub(super) built: Extent,
    pub(super) space: Build<BoxedSpace<T>>,
}

impl<T> Parents<T> {
    /// The dependent space in a case on `row`, before the layout is finished. The error is what the
    /// user's code said as it panicked.
    pub(super) fn space_in(
        &self,
        builder: &LayoutBuilder,
        row: Row,
        random: &mut Random,
    ) -> Result<BoxedSpace<T>, String> {
        let draws = builder.sites.iter().map(|_| Draw::new(random.bits())).collect();
        let case = Case { row, draws, nested_seed: 0 };
        let make = || -> Result<_, Error> {
            for &site in &self.built.sites {
                if builder.sites[site].is_active(&case.row) {
                    realize(&builder.sites, &Config::default(), &case, site)?;
                }
            }
            Ok(self.space.get(&case))
        };
        panic::catch(make).map_err(|fault| fault.message)?.map_err(|error| error.to_string())
    }
}
