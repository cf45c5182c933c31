//! Failures saved in the repository, which run first from then on.
//!
//! Each case is a file of its own, named by its content and renamed into place. So two writers
//! cannot lose each other's work, and two branches never conflict. covary removes none.

use std::path::{Path, PathBuf};
use std::{fs, io};

use itertools::Itertools;

use super::identity::Identity;
use super::token;
use crate::error::Error;
use crate::model::{Cell, LevelId};
use crate::output::{one_line, write_whole};
use crate::plan::{Job, Settings};
use crate::random::Random;
use crate::space::{Case, Draw};

const HEADER: &str = "covary saved case, format 1";
const EXTENSION: &str = "txt";
/// In place of a recipe: the value is an example's.
const FROM_EXAMPLE: &str = "example";

/// One test's folder of saved cases.
pub(super) struct Store(pub(super) PathBuf);

pub(super) struct Saved {
    pub(super) path: PathBuf,
    pub(super) case: Case,
}

impl Store {
    pub(super) fn of(identity: &Identity, settings: &Settings) -> Option<Self> {
        settings.config.failure_persistence.as_ref()?;
        let package = PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
        // The compiler names a source file from the workspace's root, which may lie higher up.
        let parts = Path::new(identity.file).iter().collect_vec();
        let tails = (0..parts.len()).map(|skip| parts[skip..].iter().collect::<PathBuf>());
        let source = (tails.filter(|tail| tail.is_relative() && !tail.starts_with("..")))
            .find_or_last(|tail| package.join(tail).is_file())
            .unwrap_or_default();
        let root = settings.regressions.clone().unwrap_or(package.join("covary-regressions"));
        Some(Self(root.join(source.with_extension("")).join(identity.slug())))
    }

    /// The cases that still fit. Whatever does not is told to the user, and left where it is.
    pub(super) fn load(
        &self,
        job: &mut Job,
        random: &mut Random,
        identity: &Identity,
    ) -> Vec<Saved> {
        let list = |entries: fs::ReadDir| entries.map_ok(|entry| entry.path()).try_collect();
        let paths: Vec<PathBuf> = fs::read_dir(&self.0).and_then(list).unwrap_or_else(|error| {
            if !matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) {
                identity
                    .tell(format!("cannot read the saved cases in {}: {error}", shown(&self.0)));
            }
            Vec::new()
        });
        let read = |path: PathBuf| {
            let tell = |what: String| identity.tell(format!("{}: {what}", shown(&path)));
            let text = fs::read_to_string(&path).map_err(|error| error.to_string());
            let case = text.and_then(|text| parse(&text, job, random, &tell));
            let case = case.map_err(|why| tell(format!("kept, but not run: {why}"))).ok()?;
            Some(Saved { path, case })
        };
        let is_case = |path: &PathBuf| path.extension().is_some_and(|own| own == EXTENSION);
        paths.into_iter().filter(is_case).sorted_unstable().filter_map(read).collect()
    }

    /// What the report says about it: where the case is, or else the text to save by hand.
    pub(super) fn save(&self, job: &Job, case: &Case) -> Result<String, Error> {
        let text = write(job, case)?;
        // Two seeds that shrink to one value are one case.
        let values = text.lines().filter(|line| !line.starts_with("recipe ")).join("\n");
        let path = self.0.join(format!("{:08x}.{EXTENSION}", token::fingerprint(&values)));
        Ok(match write_whole(&path, &text) {
            Ok(()) => format!("saved: {}", shown(&path)),
            Err(error) => {
                let text = text.lines().map(|line| format!("\n  {line}")).join("");
                format!("not saved ({error}); to keep it, put this in {}:{text}", shown(&path))
            }
        })
    }
}

pub(super) fn shown(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    path.strip_prefix(here).unwrap_or(path).display().to_string()
}

/// Order is ignored, since a hash map prints its entries in a new one each time.
fn is_same_value(text: &str, other: &str) -> bool {
    text == other || text.bytes().counts() == other.bytes().counts()
}

fn stored_name(name: &str) -> String {
    one_line(name).replace('=', r"\u{3d}")
}

fn write(job: &Job, case: &Case) -> Result<String, Error> {
    let mut lines = vec![HEADER.to_owned()];
    for (factor, &level) in job.layout.model.factors.iter().zip(&case.row) {
        if let Some(level) = factor.level(level) {
            lines.push(format!("level {} = {}", stored_name(&factor.name), one_line(&level.label)));
        }
    }
    for site in job.layout.active_sites(&case.row) {
        let (name, draw) = (stored_name(&job.layout.sites[site].name), &case.draws[site]);
        let recipe =
            if draw.given.is_some() { FROM_EXAMPLE.into() } else { token::encode_recipe(draw) };
        lines.push(format!("value {name} = {}", one_line(&job.layout.drawn_text(case, site)?)));
        lines.push(format!("recipe {name} = {recipe}"));
    }
    Ok(lines.join("\n") + "\n")
}

/// One line of a saved case: `kind name = text`.
struct Entry<'a> {
    kind: &'a str,
    name: &'a str,
    text: &'a str,
}

fn entries(text: &str) -> Result<Vec<Entry<'_>>, String> {
    let lines = text.trim_start_matches('\u{feff}').lines().map(str::trim).zip(1..);
    let mut lines = lines.filter(|(line, _)| !line.is_empty() && !line.starts_with('#'));
    if lines.next().is_none_or(|(line, _)| !line.eq_ignore_ascii_case(HEADER)) {
        return Err(format!("it does not start with `{HEADER}`; did a newer covary write it?"));
    }
    let entry = |line: &'_ str| -> Option<(usize, usize)> { line.find(' ').zip(line.find('=')) };
    lines
        .map(|(line, number)| match entry(line) {
            Some((gap, sign)) if ["level", "value", "recipe"].contains(&&line[..gap]) => {
                let (name, text) = (line[gap..sign].trim(), line[sign + 1..].trim());
                Ok(Entry { kind: &line[..gap], name, text })
            }
            _ => Err(format!("line {number} is not `level`, `value` or `recipe NAME = TEXT`")),
        })
        .collect()
}

fn parse(
    text: &str,
    job: &mut Job,
    random: &mut Random,
    tell: &dyn Fn(String),
) -> Result<Case, String> {
    let entries = entries(text)?;
    let levels = entries.iter().filter(|entry| entry.kind == "level");
    let cells: Vec<Cell> = levels.map(|entry| find_cell(job, entry)).try_collect()?;
    let row = job.solver.complete(&cells, &[]).ok_or("the constraints now rule it out")?;

    let mut case = job.layout.case(row.clone(), random);
    for site in job.layout.active_sites(&row) {
        let name = stored_name(&job.layout.sites[site].name);
        let find = |kind| entries.iter().find(|entry| entry.kind == kind && entry.name == name);
        let Some(Entry { text: value, .. }) = find("value") else { continue };
        let draw = match find("recipe").map(|entry| entry.text) {
            Some(FROM_EXAMPLE) => token::given_values(job, site)
                .filter(|given| is_same_value(&one_line(&given.text), value))
                .find_or_first(|given| one_line(&given.text) == *value)
                .map(Draw::given),
            recipe => recipe.and_then(token::decode_recipe),
        };
        let mut rebuilt = case.clone();
        let is_same = draw.is_some_and(|draw| {
            rebuilt.draws[site] = draw;
            job.layout
                .drawn_text(&rebuilt, site)
                .is_ok_and(|text| is_same_value(&one_line(&text), value))
        });
        if is_same {
            case = rebuilt;
        } else {
            tell(format!(
                "{name} = {value} cannot be rebuilt from its strategy, so it is drawn afresh"
            ));
        }
    }
    Ok(case)
}

fn find_cell(job: &Job, Entry { name, text, .. }: &Entry<'_>) -> Result<Cell, String> {
    let (id, factor) = (job.layout.model.factors.iter())
        .find_position(|factor| stored_name(&factor.name) == *name)
        .ok_or_else(|| format!("there is no factor `{name}` any more"))?;
    let labels = factor.levels.iter().map(|level| one_line(&level.label)).collect_vec();
    // A label that is source text changes its spacing when the source is formatted.
    let tight = |text: &str| text.split_whitespace().join("");
    let respaced =
        || labels.iter().positions(|label| tight(label) == tight(text)).exactly_one().ok();
    let level = labels.iter().position(|label| label == text).or_else(respaced);
    Ok((id, level.ok_or_else(|| format!("`{name}` has no level `{text}` any more"))? as LevelId))
}
