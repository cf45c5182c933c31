//! The benchmark models in the languages of the peers.

use itertools::Itertools;

use crate::Result;

/// A benchmark model in LibreCA's language. Their constraints are all of the form
/// `[a] = 1 OR [b] <> 2;`.
pub(crate) fn as_cocoa(text: &str) -> String {
    let term = |term: &str| match term.trim_start_matches('[').split_once("] <> ") {
        Some((factor, level)) => format!("(!{factor}={level})"),
        None => format!("({})", term.replace("] = ", "=").replace('[', "")),
    };
    let line = |line: &str| match line.strip_suffix(';') {
        Some(constraint) => {
            format!("$assert {};\n", constraint.split(" OR ").map(term).join(" || "))
        }
        None => format!("{line};\n"),
    };
    text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).map(line).collect()
}

/// A DIMACS model with a clause on each line. A variable that needs no coverage gets `@ 1`, which
/// is the nearest that PICT's language has.
pub(crate) fn dimacs_as_pict(text: &str) -> Result<String> {
    let (mut concrete, mut variables, mut constraints) = (usize::MAX, 0, String::new());
    for line in text.lines() {
        match line.split_whitespace().collect_vec()[..] {
            ["c", "concrete", count] => concrete = count.parse()?,
            ["p", "cnf", count, _] => variables = count.parse()?,
            [] | ["c", ..] => {}
            [ref literals @ .., _] => {
                let term = |literal: &&str| match literal.strip_prefix('-') {
                    Some(variable) => format!("[x{variable}] = 0"),
                    None => format!("[x{literal}] = 1"),
                };
                constraints += &format!("{};\n", literals.iter().map(term).join(" OR "));
            }
        }
    }
    let parameter = |id| format!("x{id}{}: 0, 1\n", if id > concrete { " @ 1" } else { "" });
    Ok((1..=variables).map(parameter).join("") + &constraints)
}
