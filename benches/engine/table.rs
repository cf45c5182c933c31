//! Markdown tables, printed a row at a time.

use std::fmt::Display;

use itertools::Itertools;

pub(crate) fn heading(title: &str, columns: &[&str]) {
    println!("\n### {title}\n\n| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}

pub(crate) fn row(cells: &[&dyn Display]) {
    println!("| {} |", cells.iter().join(" | "));
}

/// A dash stands for a figure that was not measured.
pub(crate) fn decimal(figure: impl Into<Option<f64>>, digits: usize) -> String {
    figure.into().map_or("-".to_owned(), |figure| format!("{figure:.digits$}"))
}

pub(crate) fn geometric_mean(ratios: impl IntoIterator<Item = f64>) -> Option<f64> {
    let logs = ratios.into_iter().map(f64::ln).collect_vec();
    (!logs.is_empty()).then(|| (logs.iter().sum::<f64>() / logs.len() as f64).exp())
}
