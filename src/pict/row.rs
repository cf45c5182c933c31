//! A model file as a space, and the row that a test gets from it.

use std::any::type_name;
use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::fmt::{self, Debug, Display};
use std::ops::Index;
use std::str::FromStr;
use std::sync::Arc;

use covary_engine::{FactorId, LevelId, Solver};
use itertools::Itertools;

use super::model::Model;
use crate::input::{fold, quoted};
use crate::panic::or_panic;
use crate::space::{BoxedSpace, Space, WholeModel, of_model};
use crate::suite::{Label, UNDECIDED, forced_level};
use crate::text::suggestion;
use crate::{Error, ErrorKind};

/// One value for each parameter of a [`Model`]. `row["Name"]` is the value's text.
///
/// A value comes by its first name and without a negative mark. A result parameter, such as
/// `row["$Price"]`, has the value that the constraints force, or else `?`. The letter case of a
/// parameter's name does not matter.
///
/// ```
/// let model: covary::pict::Model = "Os: linux, mac\nCores: 1, 8".parse()?;
/// let row = covary::exhaustive(model).rows().last().unwrap();
/// assert_eq!((&row["Os"], row.parse::<u8>("Cores")?), ("mac", 8));
/// # Ok::<(), covary::Error>(())
/// ```
#[derive(Clone)]
pub struct Row {
    model: Arc<covary_engine::Model>,
    ids: Arc<HashMap<String, FactorId>>,
    /// `None` for a result that the inputs do not decide.
    levels: Vec<Option<LevelId>>,
}

impl Row {
    /// The value of the parameter `name`, or `None` if there is no such parameter.
    pub fn get(&self, name: &str) -> Option<&str> {
        Some(self.label(self.find(name).ok()?).text)
    }

    /// The value of the parameter `name` as a Rust value, such as `row.parse::<u32>("Size")?`.
    ///
    /// # Errors
    ///
    /// If there is no such parameter, or its value does not parse.
    pub fn parse<T: FromStr<Err: Display>>(&self, name: &str) -> Result<T, Error> {
        let text = self.label(self.find(name)?).text;
        text.parse().map_err(|cause| {
            let (name, text, wanted) = (quoted(name), quoted(text), type_name::<T>());
            Error::new(ErrorKind::Model, format!("{name} is {text}, which is no {wanted}: {cause}"))
        })
    }

    /// Whether the row holds a negative value, which the code under test should reject.
    pub fn is_negative(&self) -> bool {
        self.iter().any(|(_, label)| label.is_negative)
    }

    /// Each parameter's name and value, in the model's order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, Label<'_>)> {
        let factors = self.model.factors.iter().enumerate();
        factors.map(|(id, factor)| (factor.name.as_str(), self.label(id)))
    }

    fn find(&self, name: &str) -> Result<FactorId, Error> {
        let names = || self.model.factors.iter().map(|factor| factor.name.as_str());
        let folded = || names().positions(|known| fold(known) == fold(name)).exactly_one().ok();
        self.ids.get(name).copied().or_else(folded).ok_or_else(|| {
            let advice = suggestion(name, names());
            Error::new(ErrorKind::Model, format!("unknown parameter {}; {advice}", quoted(name)))
        })
    }

    fn label(&self, factor: FactorId) -> Label<'_> {
        match self.levels[factor].and_then(|level| self.model.factors[factor].level(level)) {
            Some(level) => Label { text: &level.label, is_negative: level.is_negative },
            None => Label { text: UNDECIDED, is_negative: false },
        }
    }
}

/// Panics, and suggests a name, if there is no such parameter.
impl Index<&str> for Row {
    type Output = str;

    #[track_caller]
    fn index(&self, name: &str) -> &str {
        self.label(or_panic(self.find(name))).text
    }
}

/// `Drink = ~sand, Cups = 2`
impl Debug for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cells =
            self.iter().format_with(", ", |(name, label), f| f(&format_args!("{name} = {label}")));
        write!(f, "{cells}")
    }
}

impl Space for &Model {
    type Value = Row;

    fn into_space(self) -> BoxedSpace<Row> {
        let (model, solver) = (Arc::clone(&self.model), OnceCell::new());
        let names = model.factors.iter().map(|factor| factor.name.clone());
        let ids = Arc::new(names.zip(0..).collect());
        let file = WholeModel { model: Arc::clone(&model), own_rows: Arc::clone(&self.own_rows) };
        of_model(file).convert(move |row| {
            let level = |(id, factor): (FactorId, &covary_engine::Factor)| {
                if !factor.is_result {
                    return Some(row[id]);
                }
                let new = || RefCell::new(Solver::new(&model).expect("this row is valid"));
                forced_level(&model, &mut solver.get_or_init(new).borrow_mut(), &row, id)
            };
            let levels = model.factors.iter().enumerate().map(level).collect();
            Row { model: Arc::clone(&model), ids: Arc::clone(&ids), levels }
        })
    }
}

impl Space for Model {
    type Value = Row;

    fn into_space(self) -> BoxedSpace<Row> {
        (&self).into_space()
    }
}
