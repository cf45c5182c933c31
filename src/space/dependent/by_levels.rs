//! A dependent space whose parents have only levels, so that each of its forms is known beforehand.
//!
//! If all forms have the same plain factors, as `0..len` does, those become factors with the levels
//! of all the forms, and a constraint ties them to the parents. Otherwise each form is placed under
//! its parents' levels, as a payload is under its variant.

use std::collections::{HashMap, HashSet};
use std::fmt::Debug;
use std::rc::Rc;

use covary_engine::{Cell, Error, FactorId, Formula, Guard, Lack, LevelId, Model, Random, Row};
use itertools::Itertools;

use super::parents::Parents;
use crate::space::anatomy::Extent;
use crate::space::builder::{BoxedSpace, LayoutBuilder};
use crate::space::case::Case;
use crate::space::layout::{Build, Layout, LevelOrigin, Rule, Tie, joined};
use crate::space::tabulate::{count_combinations, first_row, guards};
use crate::text::grouped;

/// The most combinations of the parents' levels, and the most levels in all their forms.
const MOST_FORMS: u128 = 10_000;
const MOST_LEVELS: usize = 1_000_000;
/// The most forms that do not share their factors.
const MOST_SEPARATE_FORMS: usize = 256;

/// The dependent space for one combination of its parents' levels.
struct Form<T> {
    cells: Vec<Cell>,
    space: BoxedSpace<T>,
    layout: Layout,
    build: Build<T>,
}

pub(super) fn place<T: Debug + 'static>(
    builder: &mut LayoutBuilder,
    parents: Parents<T>,
) -> Result<Build<T>, Error> {
    let (forms, mut ties) = forms(builder, &parents)?;
    let Some(first) = forms.first() else {
        let failure = ties.failures.pop().map(|(_, error)| error);
        return Err(
            failure.unwrap_or_else(|| builder.emptiness("is empty for every earlier value"))
        );
    };
    let shares_factors = |form: &Form<T>| {
        let names =
            |layout: &Layout| layout.model.factors.iter().map(|own| own.name.clone()).collect_vec();
        is_plain(&form.layout) && names(&form.layout) == names(&first.layout)
    };
    let (build, footprint) = builder.measure(|builder| match forms.iter().all(shares_factors) {
        true => merge(builder, &forms, &mut ties),
        false => separate(builder, &forms, &mut ties),
    })?;
    let mut read = parents.read;
    read.merge(&Extent {
        factors: footprint.factors.filter(|id| ties.factors.contains(id)).collect(),
        sites: Vec::new(),
    });
    if !ties.clauses.is_empty() {
        let Ties { clauses, failures, empty, .. } = ties;
        let held: HashSet<_> = forms.iter().flat_map(|form| &form.cells).collect();
        let lost = empty.into_iter().filter(|cell| !held.contains(cell)).unique().collect();
        let dependent = builder.name().to_owned();
        let rule = Rule {
            name: format!("the levels that `{}` has", builder.name()),
            guard: builder.guard.clone(),
            built: read.clone(),
            read,
            holds: Build::new(|_| true),
            tie: Some(Tie { dependent, formula: Formula::All(clauses), failures, lost }),
        };
        builder.rules.push(Box::new(|_| Ok(rule)));
    }
    Ok(build)
}

/// The parts of a [`Tie`].
#[derive(Default)]
struct Ties {
    clauses: Vec<Formula>,
    /// The dependent's own factors that they name.
    factors: Vec<FactorId>,
    failures: Vec<(Vec<Cell>, Error)>,
    /// The parents' levels in the combinations that have no value.
    empty: Vec<Cell>,
}

impl Ties {
    /// In the rows that hold `cells`, `then` must hold.
    fn add(&mut self, cells: &[Cell], then: Option<Formula>) {
        let differs = |&(factor, level): &Cell| !Formula::In(factor, [level].into_iter().collect());
        self.clauses.push(Formula::Any(cells.iter().map(differs).chain(then).collect()));
    }
}

/// The forms that have a value. The ties rule out the levels of the others.
fn forms<T: Debug + 'static>(
    builder: &LayoutBuilder,
    parents: &Parents<T>,
) -> Result<(Vec<Form<T>>, Ties), Error> {
    let (model, factors) = (&builder.model, &parents.read.factors);
    let too_many = |what: String| {
        builder.error(format!("{what}; depend on fewer levels, or keep it random with `sample`"))
    };
    if count_combinations(model, factors) > MOST_FORMS {
        return Err(too_many(format!("depends on over {} combinations", grouped(MOST_FORMS))));
    }
    let (mut forms, mut ties, mut levels) = (Vec::new(), Ties::default(), 0);
    for row in rows(model, factors, first_row(model, builder.guard.as_ref())) {
        let cells = factors.iter().map(|&factor| (factor, row[factor])).collect_vec();
        let choosers =
            guards(model, builder.guard.as_ref()).map(|own| (own.factor, row[own.factor]));
        let all_cells = choosers.chain(cells.iter().copied()).collect_vec();
        let made = parents.space_in(builder, row, &mut Random::new(0));
        let form = made.map(|space| (space.lay_out_as_dependent(), space));
        let why = match form {
            Ok((Ok((layout, build)), space)) => {
                levels += layout.model.factors.iter().map(|own| own.levels.len()).sum::<usize>();
                if levels > MOST_LEVELS {
                    return Err(too_many(format!(
                        "has over {} levels in all",
                        grouped(MOST_LEVELS)
                    )));
                }
                forms.push(Form { cells, space, layout, build });
                continue;
            }
            Ok((Err(error), _)) => (!error.lacks(Lack::Levels)).then(|| error.to_string()),
            Err(panic) => Some(panic),
        };
        ties.add(&cells, None);
        ties.empty.extend(&cells);
        let failure =
            |why| builder.error(format!("cannot be made for {}: {why}", model.describe(cells)));
        ties.failures.extend(why.map(|why| (all_cells, failure(why))));
    }
    Ok((forms, ties))
}

/// `start` with each combination of the levels of `factors`.
fn rows(model: &Model, factors: &[FactorId], start: Row) -> Vec<Row> {
    factors.iter().fold(vec![start], |rows, &id| {
        let (factor, mut longer) = (&model.factors[id], Vec::new());
        let count = factor.levels.len() as LevelId;
        for mut row in rows {
            let exists = factor.guard.as_ref().is_none_or(|guard| guard.holds(&row));
            for level in if exists { 0..count } else { count..count + 1 } {
                row[id] = level;
                longer.push(row.clone());
            }
        }
        longer
    })
}

/// Whether its factors are just lists of labels.
fn is_plain(layout: &Layout) -> bool {
    let mut levels = layout.model.factors.iter().flat_map(|factor| &factor.levels);
    layout.sites.is_empty()
        && layout.model.constraints.is_empty()
        && layout.model.factors.iter().all(|factor| factor.guard.is_none())
        && levels.all(|level| level.weight == 1 && !level.is_negative)
        && (layout.origins.iter())
            .all(|own| matches!(own, LevelOrigin::Written | LevelOrigin::Collected { .. }))
}

fn merge<T: 'static>(
    builder: &mut LayoutBuilder,
    forms: &[Form<T>],
    ties: &mut Ties,
) -> Result<Build<T>, Error> {
    // For each form and factor, its own level for each merged one that it has.
    let mut own_levels = vec![Vec::new(); forms.len()];
    let first = builder.model.factors.len();
    for (place, factor) in forms[0].layout.model.factors.iter().enumerate() {
        let labels_of = |form: &Form<T>| {
            form.layout.model.factors[place]
                .levels
                .iter()
                .map(|own| own.label.clone())
                .collect_vec()
        };
        let mut labels = forms.iter().flat_map(labels_of).unique().collect_vec();
        // `low..10` must not get its simplest levels last because a high `low` came first.
        let numbers = |labels: &[String]| {
            labels.iter().map(|own| own.parse::<i128>().ok()).collect::<Option<Vec<_>>>()
        };
        if forms.iter().all(|form| numbers(&labels_of(form)).is_some_and(|own| own.is_sorted())) {
            labels.sort_by_key(|label| label.parse::<i128>().ok());
        }
        let levels: HashMap<String, LevelId> =
            labels.iter().cloned().zip(0..=LevelId::MAX).collect();
        let path = builder.path.clone();
        if forms[0].layout.model.factors.len() > 1 {
            builder.path = joined(&path, &factor.name);
        }
        let id = builder.factor(labels, merged_origin(forms, place))?;
        builder.path = path;
        ties.factors.push(id);
        for (form, own_levels) in forms.iter().zip(&mut own_levels) {
            let own: HashMap<LevelId, LevelId> =
                labels_of(form).iter().map(|label| levels[label]).zip(0..).collect();
            if own.len() < levels.len() {
                ties.add(&form.cells, Some(Formula::In(id, own.keys().copied().collect())));
            }
            own_levels.push(own);
        }
    }
    let builds = forms.iter().map(|form| form.build.clone()).zip(own_levels).collect_vec();
    let form_of = finder(forms);
    Ok(Build::new(move |case| {
        let (build, own_levels) = &builds[form_of(case)];
        let row =
            own_levels.iter().zip(&case.row[first..]).map(|(own, level)| own[level]).collect();
        build.get(&Case { row, draws: Vec::new(), nested_seed: 0 })
    }))
}

/// The forms come in the order of their parents' levels, which another process need not share.
fn merged_origin<T>(forms: &[Form<T>], factor: FactorId) -> LevelOrigin {
    let (mut is_any_hashed, mut are_all_literal) = (false, true);
    for form in forms {
        if let LevelOrigin::Collected { is_hashed, is_literal } = form.layout.origins[factor] {
            is_any_hashed |= is_hashed;
            are_all_literal &= is_literal;
        }
    }
    LevelOrigin::Collected { is_hashed: is_any_hashed, is_literal: are_all_literal }
}

fn separate<T: Debug + 'static>(
    builder: &mut LayoutBuilder,
    forms: &[Form<T>],
    ties: &mut Ties,
) -> Result<Build<T>, Error> {
    if forms.len() > MOST_SEPARATE_FORMS {
        return Err(builder.error(format!(
            "has factors of its own for each of {} earlier values, past the limit of \
             {MOST_SEPARATE_FORMS}; depend on fewer levels, or keep it random with `sample`",
            grouped(forms.len())
        )));
    }
    let label = |form: &Form<T>| {
        let label = |&(id, level): &Cell| Some(&builder.model.factors[id].level(level)?.label);
        form.cells.iter().filter_map(label).join(", ")
    };
    let labels = forms.iter().map(label).collect_vec();
    // A guard names one factor, so several parents need one that stands for them all.
    let choosers = match forms[0].cells[..] {
        [_] => forms.iter().map(|form| form.cells[0]).collect_vec(),
        _ => {
            let origin = LevelOrigin::Collected { is_hashed: false, is_literal: false };
            let id = builder.factor(labels.clone(), origin)?;
            ties.factors.push(id);
            for (form, level) in forms.iter().zip(0..) {
                ties.add(&form.cells, Some(Formula::In(id, [level].into_iter().collect())));
            }
            (0..forms.len()).map(|level| (id, level as LevelId)).collect()
        }
    };
    let (mut builds, outer) = (Vec::new(), std::mem::replace(&mut builder.is_dependent, true));
    for ((form, label), (factor, level)) in forms.iter().zip(&labels).zip(choosers) {
        let guard = Guard { factor, levels: [level].into_iter().collect() };
        let space = BoxedSpace { name: None, ..form.space.clone() };
        builds.push(builder.under(guard, |builder| builder.member(label, space))?);
    }
    builder.is_dependent = outer;
    let form_of = finder(forms);
    Ok(Build::new(move |case| builds[form_of(case)].get(case)))
}

/// Gives the place of a case's form.
fn finder<T>(forms: &[Form<T>]) -> Rc<dyn Fn(&Case) -> usize> {
    let factors = forms[0].cells.iter().map(|&(factor, _)| factor).collect_vec();
    let places: HashMap<_, _> = forms.iter().map(|form| form.cells.clone()).zip(0..).collect();
    Rc::new(move |case| places[&factors.iter().map(|&id| (id, case.row[id])).collect_vec()])
}
