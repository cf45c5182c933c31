//! Works on all the data of a case at once, however deep they lie.

use std::rc::Rc;

use covary_engine::{Random, Row};
use itertools::Itertools;

use super::case::{Case, Datum, Draw};
use super::domain::{DatumVisitor, Domain, OwedValue};
use super::layout::Layout;
use super::pool::Pool;

/// `case` with what `visit` replaces, and the classes that it then has. `None` if that is nothing.
pub(super) fn map_data(layout: &Layout, case: &Case, visit: &mut DatumVisitor<'_>) -> Option<Case> {
    let mut changed: Option<Case> = None;
    for site in layout.sites.active(&case.row) {
        let Some((domain, datum)) = layout.sites.datum(case, site) else { continue };
        if let Some(new) = visit(domain, &datum).or_else(|| domain.map_inside(&datum, visit)) {
            set_datum(layout, changed.get_or_insert_with(|| case.clone()), site, new);
        }
    }
    changed
}

/// Each datum before those inside it.
pub(super) fn all_data(layout: &Layout, case: &Case) -> Vec<(Rc<dyn Domain>, Datum)> {
    let mut all = Vec::new();
    map_data(layout, case, &mut |domain, datum| {
        all.push((Rc::clone(domain), datum.clone()));
        None
    });
    all
}

/// Also moves the site's factor to the datum's class.
pub(super) fn set_datum(layout: &Layout, case: &mut Case, site: usize, datum: Datum) {
    let own = &layout.sites[site];
    if let Some((factor, domain)) = own.factor.zip(own.domain()) {
        case.row[factor] = domain.class_of(&datum).unwrap_or(case.row[factor]);
    }
    case.draws[site] = Draw::of_datum(case.draws[site].seed, datum);
}

/// Whether the constraints allow the case's classes, and each datum is within its bounds.
pub(super) fn is_admitted(layout: &Layout, case: &Case) -> bool {
    let mut data = layout.sites.active(&case.row).filter_map(|site| layout.sites.datum(case, site));
    (layout.model.constraints.is_empty() || layout.model.allows(&case.row))
        && data.all(|(domain, datum)| domain.admits(&datum))
}

/// `case` with `datum` at `site`, if that is a valid case.
pub(super) fn with_datum(layout: &Layout, case: &Case, site: usize, datum: Datum) -> Option<Case> {
    let mut case = layout.sites[site].domain()?.admits(&datum).then(|| case.clone())?;
    set_datum(layout, &mut case, site, datum);
    (layout.model.allows(&case.row) && is_admitted(layout, &case)).then_some(case)
}

/// `case` with one of its numbers or texts drawn again, as a comparison or a hash may overlook it.
pub(super) fn with_one_scalar_changed(
    layout: &Layout,
    case: &Case,
    pool: &mut Pool,
) -> Option<Case> {
    let scalars = all_data(layout, case).iter().filter(|(_, own)| !own.is_composite()).count();
    let (chosen, mut seen) = (pool.below(scalars) + 1, 0);
    pool.depth += 1;
    let changed = map_data(layout, case, &mut |domain, datum| {
        seen += usize::from(!datum.is_composite());
        (!datum.is_composite() && seen == chosen).then(|| domain.draw(None, pool))
    });
    pool.depth -= 1;
    changed.filter(|case| is_admitted(layout, case))
}

/// A case on the levels of `row`, whose data are drawn in one style, whatever their classes there.
pub(super) fn styled_case(layout: &Layout, row: Row, random: &mut Random) -> Case {
    let case = layout.sites.unsettled_case(row, random);
    match layout.sites.has_data() {
        true => case_in_style(layout, case, None, &mut Pool::new(random.bits())),
        false => case,
    }
}

/// [`styled_case`], with an owed value at `site`. `None` if the constraints refuse its class.
pub(crate) fn owed_case(
    layout: &Layout,
    row: Row,
    site: usize,
    owed: &OwedValue,
    random: &mut Random,
) -> Option<Case> {
    let (mut case, mut pool) = (layout.sites.unsettled_case(row, random), Pool::new(random.bits()));
    set_datum(layout, &mut case, site, (owed.draw)(&mut pool));
    let case = case_in_style(layout, case, Some(site), &mut pool);
    (layout.model.allows(&case.row) && is_admitted(layout, &case)).then_some(case)
}

/// `case` with data from `pool` at each site but `done`. It falls back on the classes of the row
/// where the constraints refuse those that were drawn.
pub(super) fn case_in_style(
    layout: &Layout,
    case: Case,
    done: Option<usize>,
    pool: &mut Pool,
) -> Case {
    let sites = layout
        .sites
        .drawing_order(&case.row, pool)
        .into_iter()
        .filter(|&site| Some(site) != done)
        .collect_vec();
    let mut free = case.clone();
    for &site in &sites {
        let domain = layout.sites[site].domain().expect("only sites of data are drawn");
        set_datum(layout, &mut free, site, domain.draw(None, pool));
    }
    if layout.model.allows(&free.row) { free } else { layout.sites.settled(case, &sites, pool) }
}
