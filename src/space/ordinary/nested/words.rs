//! An element or a node as the words of a recipe.

use covary_engine::{LevelId, Random, Row};

use super::space::Nested;
use crate::debug_text::{comparable, fingerprint};
use crate::space::case::{Case, Draw, ShrinkPath};
use crate::space::data::set_datum;

impl Nested {
    /// A level is written as a hash of its label, so that it survives a new order of the levels.
    pub(in crate::space) fn encode(&self, case: &Case, words: &mut Vec<String>) {
        let layout = self.layout();
        for (id, factor) in
            layout.model.factors.iter().enumerate().filter(|&(id, _)| self.data_of(id).is_none())
        {
            words.extend(factor.level(case.row[id]).map(|level| label_hash(&level.label)));
        }
        for site in layout.sites.active(&case.row) {
            match layout.sites.datum(case, site) {
                Some((domain, datum)) => domain.encode(&datum, words),
                None => words.push(format!(
                    "{:x}-{}",
                    case.draws[site].seed,
                    case.draws[site].path.letters()
                )),
            }
        }
    }

    pub(in crate::space) fn decode(&self, words: &mut dyn Iterator<Item = &str>) -> Option<Case> {
        let (layout, mut row) = (self.layout(), Row::new());
        for (id, factor) in layout.model.factors.iter().enumerate() {
            let level = match &factor.guard {
                Some(guard) if !guard.holds(&row) => factor.levels.len(),
                _ if self.data_of(id).is_some() => 0,
                _ => words.next().and_then(|word| {
                    factor.levels.iter().position(|own| label_hash(&own.label) == word)
                })?,
            };
            row.push(level as LevelId);
        }
        let mut case = layout.sites.unsettled_case(row.clone(), &mut Random::new(0));
        for site in layout.sites.active(&row) {
            match layout.sites[site].domain() {
                Some(domain) => set_datum(layout, &mut case, site, domain.decode(words)?),
                None => {
                    let (seed, letters) = words.next()?.split_once('-')?;
                    case.draws[site] = Draw::along(
                        u64::from_str_radix(seed, 16).ok()?,
                        ShrinkPath::parse(letters),
                    );
                }
            }
        }
        Some(case)
    }
}

fn label_hash(label: &str) -> String {
    format!("{:x}", fingerprint(&comparable(label)))
}
