//! A case as one word, for replay and for child processes.
//!
//! `1.FINGERPRINT/LEVELS/DRAWS`: the format's version, a hash of the names and labels, the level
//! of each factor, and a recipe for each site that the row draws from.

use std::rc::Rc;

use itertools::Itertools;

use crate::model::Row;
use crate::plan::Job;
use crate::space::{Case, Draw, Given, Step};

const VERSION: &str = "1";
/// Each digit in base 32 holds five steps.
const STEPS_PER_DIGIT: usize = 5;
const RADIX: u32 = 1 << STEPS_PER_DIGIT;

/// FNV-1a, which is the same everywhere and for good.
pub(super) fn fingerprint(text: &str) -> u32 {
    text.bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

fn header(job: &Job) -> String {
    let factors = job.layout.model.factors.iter();
    let words = factors.flat_map(|f| f.levels.iter().map(|level| &level.label).chain([&f.name]));
    let mut words = words.chain(job.layout.sites.iter().map(|site| &site.name));
    format!("{VERSION}.{:08x}", fingerprint(&words.join("\n")))
}

/// The values that examples give to `site`.
pub(super) fn given_values(job: &Job, site: usize) -> impl Iterator<Item = &Rc<Given>> {
    let given = job.examples.iter().flat_map(|example| &example.given);
    given.filter(move |(own, _)| *own == site).map(|(_, value)| value)
}

pub(super) fn encode(job: &Job, case: &Case) -> String {
    let draw = |site: usize| match &case.draws[site].given {
        Some(value) => {
            let index = given_values(job, site).position(|known| Rc::ptr_eq(known, value));
            format!("={}", index.expect("a given value comes from an example"))
        }
        None => encode_recipe(&case.draws[site]),
    };
    let draws = job.layout.active_sites(&case.row).map(draw).join(".");
    format!("{}/{}/{draws}", header(job), case.row.iter().join("."))
}

/// `None` unless `word` is a valid case of this very space.
pub(super) fn decode(job: &Job, word: &str) -> Option<Case> {
    let (own_header, levels, recipes) = word.split('/').collect_tuple()?;
    let model = &job.layout.model;
    let row: Row =
        levels.split_terminator('.').map(|level| level.parse().ok()).collect::<Option<_>>()?;
    let fits = own_header == header(job)
        && row.len() == model.factors.len()
        && model.factors.iter().zip(&row).all(|(f, &level)| usize::from(level) < f.width())
        && model.allows(&row);
    if !fits {
        return None;
    }
    let mut draws = job.layout.sites.iter().map(|_| Draw::new(0)).collect_vec();
    let mut recipes = recipes.split_terminator('.');
    for site in job.layout.active_sites(&row) {
        let recipe = recipes.next()?;
        draws[site] = match recipe.strip_prefix('=') {
            Some(index) => Draw::given(given_values(job, site).nth(index.parse().ok()?)?),
            None => decode_recipe(recipe)?,
        };
    }
    recipes.next().is_none().then_some(Case { row, draws })
}

/// `SEED-STEPS`. The steps are bits, lowest first and 1 for simplify; a last 1 ends them.
pub(super) fn encode_recipe(draw: &Draw) -> String {
    let bits = draw.path.iter().map(|&step| step == Step::Simplify).chain([true]).collect_vec();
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
    let mut path =
        bits.map(|bit| if bit == 1 { Step::Simplify } else { Step::Complicate }).collect_vec();
    path.truncate(path.iter().rposition(|&step| step == Step::Simplify)?);
    Some(Draw::along(u64::from_str_radix(seed, 16).ok()?, path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_short_path_survives_its_recipe() {
        for length in 0..=11 {
            let steps = std::iter::repeat_n([Step::Simplify, Step::Complicate], length);
            for path in steps.multi_cartesian_product() {
                let draw = decode_recipe(&encode_recipe(&Draw::along(u64::MAX, path.clone())));
                assert_eq!(draw.map(|draw| (draw.seed, draw.path)), Some((u64::MAX, path)));
            }
        }
    }
}
