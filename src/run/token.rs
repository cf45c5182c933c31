//! A case as one line, for a replay, a child process or a kept failure.
//!
//! That is its row, in the plan's stable order, and what else the case has. In a replay token, a
//! header of the format's version and a hash of the plan's names and labels goes before them, and
//! the rest is one of these:
//!
//! | Form | Meaning |
//! |---|---|
//! | `VALUES` | The text of its values, in marks that a shell leaves alone |
//! | `seed:SEED.AIM` | What it was drawn from, on that row |
//! | `file:NAME` | Its saved file |
//! | `temp:HASH` | A temporary file with its values, where nothing else is short |
//!
//! The seed of the plans inside the body, where it matters, follows the row after a `+`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};

use covary_engine::{LevelId, Row, Solver};
use itertools::Itertools;

use super::case_runner::FailedCase;
use super::saved::SavedFolder;
use crate::debug_text::fingerprint;
use crate::harness::ReplayToken;
use crate::plan::ResolvedPlan;
use crate::space::{Aim, Case, Seeding};

const VERSION: &str = "2";
/// Values that take more give way to a shorter form.
const LONGEST_VALUES: usize = 200;
/// What stands for the commonest pieces of a text. Any other byte that a shell minds is `/` and two
/// hexadecimal digits.
const MARKS: [(&str, char); 3] = [("{ ", '@'), (" }", ']'), (", ", '+')];

pub(super) fn header(plan: &ResolvedPlan) -> String {
    format!("{VERSION}.{:08x}", plan.order.signature(&plan.layout))
}

/// `LEVELS/NESTED_SEED/VALUES`
pub(super) fn line(plan: &ResolvedPlan, case: &Case) -> String {
    format!(
        "{}/{:x}/{}",
        levels(plan, &case.row),
        case.nested_seed,
        plan.layout.spell_beside_row(case)
    )
}

/// `None` unless that is a valid case.
pub(super) fn of_line(plan: &ResolvedPlan, line: &str, solver: &mut Solver) -> Option<Case> {
    let (levels, seed, values) = line.splitn(3, '/').collect_tuple()?;
    plan.layout.read_beside_row(row(plan, levels)?, values, hexadecimal(seed)?, solver)
}

/// The levels and the rest of a token for `minimal`. If its values are long, that is the token of the
/// `original` case, which shrinks to the same, or else of its `file`.
pub(super) fn for_replay(
    plan: &ResolvedPlan,
    minimal: &FailedCase,
    original: &Case,
    file: Option<&Path>,
) -> [String; 2] {
    let mut rest = escaped(&plan.layout.spell_beside_row(&minimal.case));
    if rest.len() > LONGEST_VALUES {
        // Which steps a body draws depends on the cases before it too.
        let seeding = original.seeding.as_deref().filter(|_| !original.trace.has_draws());
        if let Some(parts) = seeding.and_then(|seeding| of_seeding(plan, seeding)) {
            return parts;
        } else if let Some(name) = file.and_then(Path::file_stem) {
            rest = format!("file:{}", name.to_string_lossy());
        } else if write_temporary(&rest).is_ok() {
            rest = format!("temp:{:x}", fingerprint(&rest));
        }
    }
    let nested = minimal.needs_nested_seed().then(|| format!("+{:x}", minimal.case.nested_seed));
    [levels(plan, &minimal.case.row) + &nested.unwrap_or_default(), rest]
}

/// Only its owner can read the file, since other users share the folder.
fn write_temporary(values: &str) -> io::Result<()> {
    let mut file = tempfile::NamedTempFile::new()?;
    file.write_all(values.as_bytes())?;
    Ok(file.into_temp_path().persist(temporary_path(fingerprint(values)))?)
}

fn temporary_path(hash: u32) -> PathBuf {
    env::temp_dir().join(format!("covary-replay-{hash:x}"))
}

fn of_seeding(plan: &ResolvedPlan, Seeding { row, aim, seed }: &Seeding) -> Option<[String; 2]> {
    let aim = match aim {
        Aim::Row => "row".to_owned(),
        Aim::Example(index) => format!("example.{}", plan.order.stable_index(*index)),
        Aim::Style(turn) => format!("style.{turn}"),
        Aim::NearMiss(number) => format!("miss.{number}"),
        Aim::NearMissIn(..) | Aim::Nearby(_) => return None,
        Aim::Owed(owed) => {
            owed.number.map(|(strength, number)| format!("owed.{strength}.{number}"))?
        }
    };
    Some([levels(plan, row), format!("seed:{seed:x}.{aim}")])
}

/// `None` unless `token` is a valid case of this very space.
pub(super) fn replayed(
    plan: &ResolvedPlan,
    token: &ReplayToken<'_>,
    folder: Option<&SavedFolder>,
) -> Option<Case> {
    let (levels, nested_seed) = token.first.split_once('+').unwrap_or((token.first, "0"));
    let (layout, row) = (&plan.layout, row(plan, levels).filter(|_| token.header == header(plan))?);
    if let Some(name) = token.second.strip_prefix("file:") {
        return folder?.case_named(plan, name);
    } else if let Some(seeding) = token.second.strip_prefix("seed:") {
        let (seed, aim) = seeding.split_once('.')?;
        let aim = match aim.split('.').collect_vec()[..] {
            ["row"] => Aim::Row,
            ["example", index] => Aim::Example(plan.order.declared_index(index.parse().ok()?)),
            ["style", turn] => Aim::Style(turn.parse().ok()?),
            ["miss", number] => Aim::NearMiss(number.parse().ok()?),
            ["owed", strength, number] => Aim::Owed(
                layout
                    .owed(strength.parse().ok().filter(|&length| length >= 2)?)
                    .ok()?
                    .into_iter()
                    .nth(number.parse().ok()?)?,
            ),
            _ => return None,
        };
        return Some(layout.seeded(Seeding { row, aim, seed: hexadecimal(seed)? }).0);
    }
    let values = match token.second.strip_prefix("temp:") {
        Some(hash) => {
            let hash = u32::from_str_radix(hash, 16).ok()?;
            let text = fs::read_to_string(temporary_path(hash)).ok();
            unescaped(&text.filter(|text| fingerprint(text) == hash)?)?
        }
        None => unescaped(token.second)?,
    };
    layout.read_beside_row(row, &values, hexadecimal(nested_seed)?, &mut plan.solver())
}

fn escaped(text: &str) -> String {
    let (mut word, mut rest) = (String::new(), text.as_bytes());
    while let Some(&byte) = rest.first() {
        let mark = MARKS.iter().find(|(piece, _)| rest.starts_with(piece.as_bytes()));
        match mark {
            Some((_, mark)) => word.push(*mark),
            None if byte.is_ascii_alphanumeric() || b"-.:_".contains(&byte) => {
                word.push(byte.into())
            }
            None => word += &format!("/{byte:02x}"),
        }
        rest = &rest[mark.map_or(1, |(piece, _)| piece.len())..];
    }
    word
}

fn unescaped(word: &str) -> Option<String> {
    let (mut bytes, mut letters) = (Vec::new(), word.chars());
    while let Some(letter) = letters.next() {
        match MARKS.iter().find(|(_, mark)| *mark == letter) {
            Some((piece, _)) => bytes.extend(piece.bytes()),
            None if letter == '/' => {
                bytes.push(hexadecimal(&String::from_iter(letters.by_ref().take(2)))? as u8)
            }
            None => bytes.push(letter.try_into().ok()?),
        }
    }
    String::from_utf8(bytes).ok()
}

fn levels(plan: &ResolvedPlan, row: &[LevelId]) -> String {
    plan.order.stable_row(row).iter().join(".")
}

fn row(plan: &ResolvedPlan, levels: &str) -> Option<Row> {
    let model = &plan.layout.model;
    let row: Row =
        levels.split_terminator('.').map(|level| level.parse().ok()).collect::<Option<_>>()?;
    let row = (row.len() == model.factors.len()).then(|| plan.order.declared_row(&row))?;
    let is_in_range =
        model.factors.iter().zip(&row).all(|(factor, &level)| usize::from(level) < factor.width());
    (is_in_range && model.allows(&row)).then_some(row)
}

fn hexadecimal(digits: &str) -> Option<u64> {
    u64::from_str_radix(digits, 16).ok()
}
