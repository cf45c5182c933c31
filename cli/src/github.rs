//! A suite as GitHub's expressions will see it.

use std::collections::{BTreeMap, BTreeSet};

use covary::suite::{Label, Suite};
use serde_json::Value;

use crate::error::CommandError;

/// The most jobs that GitHub makes of one matrix.
pub(crate) const MAX_JOBS: usize = 256;

/// A suite's rows, with the booleans that a matrix written in YAML would have. As a string,
/// `false` would be true in a condition.
pub(crate) struct GithubMatrix<'a> {
    suite: &'a Suite,
    /// By parameter, and then for `false` and `true`: the spellings in its rows.
    spellings: Vec<[BTreeSet<&'a str>; 2]>,
}

impl<'a> GithubMatrix<'a> {
    pub(crate) fn new(suite: &'a Suite) -> Self {
        let mut spellings = vec![[BTreeSet::new(), BTreeSet::new()]; suite.names().len()];
        for (column, label) in suite.rows().flat_map(|row| row.into_iter().enumerate()) {
            if let Some(value) = boolean(label) {
                spellings[column][usize::from(value)].insert(label.text);
            }
        }
        Self { suite, spellings }
    }

    pub(crate) fn value(&self, column: usize, label: Label) -> Value {
        // Two values of one parameter must not become one.
        let stays_distinct = |&value: &bool| {
            self.spellings[column][usize::from(value)].len() == 1 || label.text == value.to_string()
        };
        boolean(label).filter(stays_distinct).map_or_else(|| label.to_string().into(), Value::Bool)
    }

    /// The warnings, unless GitHub cannot run the matrix at all.
    pub(crate) fn check(&self) -> Result<Vec<String>, CommandError> {
        if self.suite.len() > MAX_JOBS {
            return Err(format!(
                "the suite has {} rows, and GitHub runs at most {MAX_JOBS} jobs of a matrix; try \
                 `--effort best`, a lower strength, or `--max-rows {MAX_JOBS}`",
                self.suite.len()
            )
            .into());
        }
        let mut warnings = Vec::new();
        let mut first_names = BTreeMap::new();
        for (name, spellings) in self.suite.names().zip(&self.spellings) {
            warnings.extend(awkward_name(name));
            let first = *first_names.entry(name.to_lowercase()).or_insert(name);
            if first != name {
                warnings.push(format!(
                    "GitHub ignores letter case, so `{first}` and `{name}` are one name; rename one"
                ));
            }
            for spellings in spellings.iter().filter(|spellings| spellings.len() > 1) {
                warnings.push(format!(
                    "`{name}` has the values `{}`; those with capitals stay strings, which are \
                     true in any condition; keep one spelling",
                    Vec::from_iter(spellings.iter().copied()).join("` and `")
                ));
            }
        }
        Ok(warnings)
    }
}

/// The spellings of YAML 1.2, by which GitHub reads a workflow.
fn boolean(label: Label) -> Option<bool> {
    match label.text {
        _ if label.is_negative => None,
        "true" | "True" | "TRUE" => Some(true),
        "false" | "False" | "FALSE" => Some(false),
        _ => None,
    }
}

fn awkward_name(name: &str) -> Option<String> {
    if ["include", "exclude"].iter().any(|keyword| name.eq_ignore_ascii_case(keyword)) {
        return Some(format!("`{name}` is a keyword of a GitHub matrix; rename the parameter"));
    }
    let is_property = name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_".contains(letter));
    (!is_property).then(|| {
        format!(
            "a GitHub expression cannot spell `matrix.{name}`; write `matrix['{}']`, or rename \
             the parameter",
            name.replace('\'', "''")
        )
    })
}
