//! A case as text, for replay and for child processes.
//!
//! That is the level of each factor, and a recipe for each site that the row draws from, all in the
//! plan's stable order. A replay token has `1.SIGNATURE` before them: the format's version, and a
//! hash of the names and labels.

use std::rc::Rc;

use covary_engine::Row;
use itertools::Itertools;

use crate::debug_text::{comparable, fingerprint};
use crate::harness::ReplayToken;
use crate::plan::ResolvedPlan;
use crate::space::{Case, Draw, GivenValue, Layout, ShrinkPath, ShrinkStep};

const VERSION: &str = "1";
/// What the recipe of a datum starts with.
const DATUM: char = ':';
/// Each digit in base 32 holds five steps.
const STEPS_PER_DIGIT: usize = 5;
const RADIX: u32 = 1 << STEPS_PER_DIGIT;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum TokenForm {
    Token,
    /// For a child: a letter for each step, which is longer but takes no time.
    Request,
    /// A token of 0.1.0, which has everything in the declared order.
    FormerToken,
}

pub(super) fn header(plan: &ResolvedPlan) -> String {
    format!("{VERSION}.{:08x}", plan.order.signature(&plan.layout))
}

fn former_header(plan: &ResolvedPlan) -> String {
    let factors = plan.layout.model.factors.iter();
    let words = factors.flat_map(|f| f.levels.iter().map(|level| &level.label).chain([&f.name]));
    let mut words = words.chain(plan.layout.sites.iter().map(|site| &site.name));
    format!("{VERSION}.{:08x}", fingerprint(&words.join("\n")))
}

/// `None` unless `token` is a valid case of this very space.
pub(super) fn replayed(plan: &ResolvedPlan, token: &ReplayToken<'_>) -> Option<Case> {
    let form = match token.has_caller {
        true => (token.header == header(plan)).then_some(TokenForm::Token),
        false => (token.header == former_header(plan)).then_some(TokenForm::FormerToken),
    };
    decode(plan, token.first, token.second, form?)
}

/// The values that examples give to `site`.
pub(super) fn given_values(
    plan: &ResolvedPlan,
    site: usize,
) -> impl Iterator<Item = &Rc<GivenValue>> {
    let given = plan.examples.iter().flat_map(|example| &example.given);
    given.filter(move |(own, _)| *own == site).map(|(_, value)| value)
}

/// The levels, and the recipes. After those comes `nSEED`, if plans inside the body may matter.
pub(super) fn encode(
    plan: &ResolvedPlan,
    case: &Case,
    form: TokenForm,
    has_nested: bool,
) -> (String, String) {
    let recipe = |site: usize| match &case.draws[site] {
        Draw { given: Some(value), .. } => encode_given(plan, site, value),
        _ if plan.layout.sites[site].domain().is_some() => encode_site(&plan.layout, case, site),
        Draw { seed, path, .. } if form == TokenForm::Request => {
            format!("{seed:x}-{}", path.letters())
        }
        draw => encode_recipe(draw),
    };
    let nested = has_nested.then(|| format!("n{:x}", case.nested_seed));
    let recipes =
        active_sites(plan, &case.row, form).into_iter().map(recipe).chain(nested).join(".");
    (plan.order.stable_row(&case.row).iter().join("."), recipes)
}

/// `=INDEX_HASH`. Another process may have the examples in another order, and then the hash of
/// the value's text is right. Or it may print them differently, and then the index is.
fn encode_given(plan: &ResolvedPlan, site: usize, value: &Rc<GivenValue>) -> String {
    let index = given_values(plan, site).position(|known| Rc::ptr_eq(known, value));
    format!("={}_{}", index.expect("a given value comes from an example"), text_hash(value))
}

fn decode_given(plan: &ResolvedPlan, site: usize, text: &str) -> Option<Draw> {
    let (index, hash) = text.split_once('_').unwrap_or((text, ""));
    let by_index = given_values(plan, site).nth(index.parse().ok()?);
    let by_text =
        by_index.into_iter().chain(given_values(plan, site)).find(|own| text_hash(own) == hash);
    by_text.or(by_index).map(Draw::given)
}

fn text_hash(value: &GivenValue) -> String {
    format!("{:x}", fingerprint(&comparable(&value.text)))
}

/// `None` unless that is a valid case.
pub(super) fn decode(
    plan: &ResolvedPlan,
    levels: &str,
    recipes: &str,
    form: TokenForm,
) -> Option<Case> {
    let model = &plan.layout.model;
    let row: Row =
        levels.split_terminator('.').map(|level| level.parse().ok()).collect::<Option<_>>()?;
    if row.len() != model.factors.len() {
        return None;
    }
    let row = if form == TokenForm::FormerToken { row } else { plan.order.declared_row(&row) };
    let is_in_range =
        model.factors.iter().zip(&row).all(|(f, &level)| usize::from(level) < f.width());
    if !is_in_range || !model.allows(&row) {
        return None;
    }
    let mut draws = plan.layout.sites.iter().map(|_| Draw::new(0)).collect_vec();
    let mut recipes = recipes.split_terminator('.');
    for site in active_sites(plan, &row, form) {
        let recipe = recipes.next()?;
        draws[site] = match (recipe.strip_prefix('='), form) {
            (Some(given), _) => decode_given(plan, site, given)?,
            (None, TokenForm::Request) if !recipe.starts_with(DATUM) => {
                let (seed, letters) = recipe.split_once('-')?;
                Draw::along(u64::from_str_radix(seed, 16).ok()?, ShrinkPath::parse(letters))
            }
            (None, _) => decode_site(&plan.layout, site, recipe)?,
        };
    }
    let nested_seed = match recipes.at_most_one().ok()? {
        Some(seed) => u64::from_str_radix(seed.strip_prefix('n')?, 16).ok()?,
        None => 0,
    };
    Some(Case { row, draws, nested_seed })
}

fn active_sites(plan: &ResolvedPlan, row: &Row, form: TokenForm) -> Vec<usize> {
    let sites = &plan.layout.sites;
    match form {
        TokenForm::FormerToken => sites.active(row).collect(),
        _ => sites.by_name.iter().copied().filter(|&site| sites[site].is_active(row)).collect(),
    }
}

/// A strategy's recipe, or `:WORD:WORD` for a datum. That spells out the value, so it does not
/// depend on how this version draws.
pub(super) fn encode_site(layout: &Layout, case: &Case, site: usize) -> String {
    let Some((domain, datum)) = layout.sites.datum(case, site) else {
        return encode_recipe(&case.draws[site]);
    };
    let mut words = Vec::new();
    domain.encode(&datum, &mut words);
    format!("{DATUM}{}", words.join(&DATUM.to_string()))
}

pub(super) fn decode_site(layout: &Layout, site: usize, recipe: &str) -> Option<Draw> {
    let Some(words) = recipe.strip_prefix(DATUM) else { return decode_recipe(recipe) };
    let (domain, mut words) = (layout.sites[site].domain()?, words.split_terminator(DATUM));
    let datum = domain.decode(&mut words).filter(|datum| domain.admits(datum))?;
    words.next().is_none().then(|| Draw::of_datum(0, datum))
}

/// `SEED-STEPS`. The steps are bits, lowest first and 1 for simplify; a last 1 ends them.
pub(super) fn encode_recipe(draw: &Draw) -> String {
    let bits =
        draw.path.steps().map(|step| step == ShrinkStep::Simplify).chain([true]).collect_vec();
    let digit = |bits: &[bool]| {
        char::from_digit(bits.iter().rfold(0, |digit, &bit| digit << 1 | u32::from(bit)), RADIX)
    };
    let steps: String = bits.chunks(STEPS_PER_DIGIT).filter_map(digit).collect();
    format!("{:x}-{steps}", draw.seed)
}

pub(super) fn decode_recipe(recipe: &str) -> Option<Draw> {
    let (seed, steps) = recipe.split_once('-')?;
    let digits: Vec<u32> = steps.chars().map(|c| c.to_digit(RADIX)).collect::<Option<_>>()?;
    let bits = digits.iter().flat_map(|digit| (0..STEPS_PER_DIGIT).map(move |i| digit >> i & 1));
    let bits = bits.collect_vec();
    let step = |&bit: &u32| if bit == 1 { ShrinkStep::Simplify } else { ShrinkStep::Complicate };
    let path = bits[..bits.iter().rposition(|&bit| bit == 1)?].iter().map(step).collect();
    Some(Draw::along(u64::from_str_radix(seed, 16).ok()?, path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_short_path_survives_its_recipe() {
        for length in 0..=11 {
            let steps = std::iter::repeat_n([ShrinkStep::Simplify, ShrinkStep::Complicate], length);
            for path in steps.multi_cartesian_product().map(ShrinkPath::from_iter) {
                let draw = decode_recipe(&encode_recipe(&Draw::along(u64::MAX, path.clone())));
                assert_eq!(draw.map(|draw| (draw.seed, draw.path)), Some((u64::MAX, path)));
            }
        }
    }
}
