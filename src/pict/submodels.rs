//! Sub-model lines: `{ A, B, C } @ 2`.

use covary_engine::{FactorId, Group};
use itertools::Itertools;

use super::number;
use super::parameters::Parameters;
use super::source::{Line, ModelFile, trim};
use crate::input::quoted;
use crate::text::counted;
use crate::{Error, ErrorKind};

/// The group on `line`, unless a lenient reader drops it.
pub(super) fn read(
    source: &ModelFile,
    parameters: &Parameters,
    line: Line,
) -> Result<Option<Group>, Error> {
    let error = |part, message: String| source.error(ErrorKind::Model, line, part, message);
    let (members, tail) = line.trimmed()[1..].split_once('}').expect("a sub-model line has a `}`");
    let (members, tail) = (trim(members), trim(tail));
    if members.is_empty() {
        return Err(error(members, "the sub-model is empty; list its parameters".to_owned()));
    }
    let resolve = |separator: char| -> Result<Vec<FactorId>, &str> {
        members.split(separator).map(trim).map(|name| parameters.find(name).ok_or(name)).collect()
    };
    let listed = match resolve(',').or_else(|name| resolve(source.syntax.separator).or(Err(name))) {
        Ok(listed) => listed,
        Err(name) if source.syntax.is_lenient => {
            let message = || format!("the sub-model is dropped: {}", parameters.unknown(name));
            source.warnings.add(|| error(name, message()));
            return Ok(None);
        }
        Err(name) => return Err(error(name, parameters.unknown(name))),
    };
    if let Some(&factor) = listed.iter().duplicates().next() {
        let name = &parameters.factors[factor].name;
        source
            .warnings
            .add(|| error(members, format!("{} is listed twice; it counts once", quoted(name))));
    }
    let factors = listed.into_iter().sorted_unstable().dedup().collect_vec();
    if tail.is_empty() {
        return Ok(Some(Group { factors, strength: None }));
    }
    let Some(order) = tail.strip_prefix('@').and_then(|order| number::parse(trim(order))) else {
        let message = format!("expected an order, as in `@ 2`, but found {}", quoted(tail));
        return Err(error(tail, message));
    };
    let (order, size) = (order as usize, factors.len());
    if !(1..=size).contains(&order) {
        let members = counted(size, "parameter");
        let message = format!("the order of a sub-model of {members} must be from 1 to {size}");
        return Err(error(tail, message));
    }
    Ok(Some(Group { factors, strength: Some(order) }))
}
