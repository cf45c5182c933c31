//! A saved case as text: a header, and then lines of `KIND NAME = TEXT`.
//!
//! A level is known by its label. A drawn value is rebuilt from its recipe, and its `Debug` text
//! shows whether that still gives the same.

use covary_engine::{Cell, Error, LevelId, Random};
use itertools::Itertools;

use crate::debug_text::{comparable, fingerprint, has_address, may_vary_as_built};
use crate::output::one_line;
use crate::plan::ResolvedPlan;
use crate::run::case_runner::FailedCase;
use crate::run::token;
use crate::space::{Case, Draw, Layout};

const HEADER: &str = "covary saved case, format 1";
/// The same, but a recipe may spell out a datum. Only a case that has one gets this header.
const HEADER_WITH_DATA: &str = "covary saved case, format 2";
/// In place of a recipe: the value is an example's.
const FROM_EXAMPLE: &str = "example";

/// In place of a site's name: the seed of the plans inside the body.
const NESTED_PLANS: &str = "(nested plans)";

pub(super) struct ReadCase {
    pub(super) case: Case,
    /// Whether each drawn value came from its recipe.
    pub(super) is_whole: bool,
    /// What is not as it was saved.
    pub(super) changes: Vec<String>,
}

/// One line of a saved case.
struct SavedLine<'a> {
    kind: &'a str,
    name: &'a str,
    text: &'a str,
}

pub(super) fn write(
    layout: &Layout,
    FailedCase { case, fault }: &FailedCase,
) -> Result<String, Error> {
    let has_data = layout.sites.active(&case.row).any(|site| layout.sites[site].domain().is_some());
    let mut lines = vec![if has_data { HEADER_WITH_DATA } else { HEADER }.to_owned()];
    for (factor, &level) in layout.model.factors.iter().zip(&case.row) {
        if let Some(level) = factor.level(level) {
            lines.push(format!("level {} = {}", stored_name(&factor.name), one_line(&level.label)));
        }
    }
    for site in layout.sites.active(&case.row) {
        let (name, draw) = (stored_name(&layout.sites[site].name), &case.draws[site]);
        let recipe = if draw.given.is_some() {
            FROM_EXAMPLE.into()
        } else {
            token::encode_site(layout, case, site)
        };
        lines.push(format!("value {name} = {}", one_line(&layout.sites.text(case, site)?)));
        lines.push(format!("recipe {name} = {recipe}"));
    }
    if fault.is_after_nested() {
        lines.push(format!(
            "recipe {NESTED_PLANS} = {}",
            token::encode_recipe(&Draw::new(case.nested_seed))
        ));
    }
    Ok(lines.join("\n") + "\n")
}

/// The same for two texts whose levels and values read alike, whatever their recipes.
pub(super) fn values_fingerprint(text: &str) -> u32 {
    fingerprint(
        &text.lines().filter(|line| !line.starts_with("recipe ")).map(comparable).join("\n"),
    )
}

/// A factor whose name, or whose level in `row`, only an address tells from another's.
pub(super) fn unlabelled_factor<'a>(layout: &'a Layout, row: &[LevelId]) -> Option<&'a str> {
    fn is_ambiguous<'t>(own: &str, all: impl Iterator<Item = &'t String>) -> bool {
        has_address(own) && all.filter(|other| comparable(other) == comparable(own)).count() > 1
    }
    let factors = &layout.model.factors;
    let unlabelled = factors.iter().zip(row).find(|&(factor, &level)| {
        let labels = factor.levels.iter().map(|level| &level.label);
        is_ambiguous(&factor.name, factors.iter().map(|other| &other.name))
            || factor.level(level).is_some_and(|level| is_ambiguous(&level.label, labels))
    });
    unlabelled.map(|(factor, _)| &*factor.name)
}

/// A factor whose level in the saved `text` is gone, and whose level in `row` differs from it only as
/// one temporary path or port does from the next.
pub(super) fn fickle_factor<'a>(
    text: &str,
    layout: &'a Layout,
    row: &[LevelId],
) -> Option<&'a str> {
    let shape =
        |label: &str| label.split(char::is_alphanumeric).filter(|own| !own.is_empty()).join(" ");
    let lines = saved_lines(text).ok()?;
    let mut gone =
        lines.iter().filter(|line| line.kind == "level" && find_cell(layout, line).is_err());
    gone.find_map(|line| {
        let mut cells = layout.model.factors.iter().zip(row);
        let (factor, &level) = cells.find(|(factor, _)| stored_name(&factor.name) == line.name)?;
        let label = one_line(&factor.level(level)?.label);
        let is_alike = may_vary_as_built(&label)
            && may_vary_as_built(line.text)
            && shape(&label) == shape(line.text);
        is_alike.then_some(&*factor.name)
    })
}

pub(super) fn read(
    text: &str,
    plan: &ResolvedPlan,
    random: &mut Random,
) -> Result<ReadCase, String> {
    let (lines, sites) = (saved_lines(text)?, &plan.layout.sites);
    let levels = lines.iter().filter(|line| line.kind == "level");
    let cells: Vec<Cell> = levels.map(|line| find_cell(&plan.layout, line)).try_collect()?;
    let row = plan.solver().complete(&cells, &[]).ok_or("the constraints now rule it out")?;

    let mut read =
        ReadCase { case: sites.case(row.clone(), random), is_whole: true, changes: Vec::new() };
    let nested = lines.iter().find(|line| (line.kind, line.name) == ("recipe", NESTED_PLANS));
    if let Some(draw) = nested.and_then(|line| token::decode_recipe(line.text)) {
        read.case.nested_seed = draw.seed;
    }
    for site in sites.active(&row) {
        let name = stored_name(&sites[site].name);
        let find = |kind| {
            lines.iter().find(|line| line.kind == kind && line.name == name).map(|line| line.text)
        };
        let (value, mut rebuilt) = (find("value"), read.case.clone());
        let text =
            value.and_then(|value| rebuild(plan, site, value, find("recipe")?)).and_then(|draw| {
                rebuilt.draws[site] = draw;
                sites.text(&rebuilt, site).ok()
            });
        // Another value from the same recipe is as good as a fresh one. It is also right if only
        // its text has changed.
        match text {
            Some(_) => read.case = rebuilt,
            None => read.is_whole = false,
        }
        if let Some(value) =
            value.filter(|value| !text.is_some_and(|text| is_same_value(&text, value)))
        {
            let change = "cannot be rebuilt from its strategy, so it is drawn afresh";
            read.changes.push(format!("{name} = {value} {change}"));
        }
    }
    Ok(read)
}

fn rebuild(plan: &ResolvedPlan, site: usize, value: &str, recipe: &str) -> Option<Draw> {
    if recipe != FROM_EXAMPLE {
        return token::decode_site(&plan.layout, site, recipe);
    }
    token::given_values(plan, site)
        .filter(|given| is_same_value(&given.text, value))
        .find_or_first(|given| one_line(&given.text) == value)
        .map(Draw::given)
}

fn is_same_value(text: &str, saved: &str) -> bool {
    comparable(&one_line(text)) == comparable(saved)
}

fn stored_name(name: &str) -> String {
    one_line(name).replace('=', r"\u{3d}")
}

fn saved_lines(text: &str) -> Result<Vec<SavedLine<'_>>, String> {
    let lines = text.trim_start_matches('\u{feff}').lines().map(str::trim).zip(1..);
    let mut lines = lines.filter(|(line, _)| !line.is_empty() && !line.starts_with('#'));
    let is_header =
        |line: &str| [HEADER, HEADER_WITH_DATA].iter().any(|own| own.eq_ignore_ascii_case(line));
    if lines.next().is_none_or(|(line, _)| !is_header(line)) {
        return Err(format!("it does not start with `{HEADER}`; did a newer covary write it?"));
    }
    lines
        .map(|(line, number)| match line.find(' ').zip(line.find('=')) {
            Some((gap, sign)) if ["level", "value", "recipe"].contains(&&line[..gap]) => {
                let (name, text) = (line[gap..sign].trim(), line[sign + 1..].trim());
                Ok(SavedLine { kind: &line[..gap], name, text })
            }
            _ => Err(format!("line {number} is not `level`, `value` or `recipe NAME = TEXT`")),
        })
        .collect()
}

fn find_cell(
    layout: &Layout,
    SavedLine { name, text, .. }: &SavedLine<'_>,
) -> Result<Cell, String> {
    let factors = &layout.model.factors;
    let id = position(factors.iter().map(|factor| stored_name(&factor.name)), name)
        .ok_or_else(|| format!("there is no factor `{name}` any more"))?;
    let level = position(factors[id].levels.iter().map(|level| one_line(&level.label)), text)
        .ok_or_else(|| format!("`{name}` has no level `{text}` any more"))?;
    Ok((id, level as LevelId))
}

/// Where `saved` is among `texts`, or else the only one that may be another spelling of it. A label
/// that is source text changes its spacing when the source is formatted.
fn position(mut texts: impl Iterator<Item = String> + Clone, saved: &str) -> Option<usize> {
    let tight = |text: &str| comparable(text).split_whitespace().join("");
    let respelled = texts.clone().positions(|text| tight(&text) == tight(saved));
    texts.position(|text| text == saved).or_else(|| respelled.exactly_one().ok())
}
