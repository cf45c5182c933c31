//! Machines as DOT and Mermaid.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::table::{START, State, TransitionTable};

/// What both formats draw.
pub(super) struct Diagram {
    /// By state: its lines of text, and whether it has a double ring.
    nodes: Vec<(Vec<String>, bool)>,
    /// One arrow for each pair of states, with a line for each symbol.
    edges: BTreeMap<(State, State), Vec<String>>,
    /// The lines on the arrow into the start.
    entry: Vec<String>,
}

impl Diagram {
    /// Outputs stand in the states if each state is entered with only one, else on the arrows.
    pub(super) fn new(table: &TransitionTable, symbols: &[String], outputs: &[String]) -> Self {
        let mut entered_with = vec![None; table.states()];
        entered_with[START] = table.empty;
        let in_states = table.empty.is_some()
            && (table.steps.iter())
                .all(|step| *entered_with[step.next].get_or_insert(step.output) == step.output);
        let is_dfa = outputs.iter().all(|output| output.parse::<bool>().is_ok());

        let nodes = entered_with.iter().enumerate().map(|(state, output)| {
            let name = state.to_string();
            match output.filter(|_| in_states).map(|output| &outputs[output]) {
                Some(output) if is_dfa => (vec![name], output == "true"),
                Some(output) => (vec![name, output.clone()], false),
                None => (vec![name], false),
            }
        });
        let mut edges = BTreeMap::<_, Vec<_>>::new();
        for (state, symbol, step) in table.transitions() {
            let (symbol, output) = (&symbols[symbol], &outputs[step.output]);
            let line = if in_states { symbol.clone() } else { format!("{symbol} / {output}") };
            edges.entry((state, step.next)).or_default().push(line);
        }
        let entry = table.empty.filter(|_| !in_states).map(|output| outputs[output].clone());
        Self { nodes: nodes.collect(), edges, entry: Vec::from_iter(entry) }
    }

    pub(super) fn dot(&self) -> String {
        let mut text = String::from("digraph {\n  rankdir=LR\n  start [shape=point]\n");
        for (state, (lines, ringed)) in self.nodes.iter().enumerate() {
            let shape = if *ringed { "doublecircle" } else { "circle" };
            text += &format!("  s{state} [shape={shape}, {}]\n", dot_label(lines));
        }
        text += &format!("  start -> s{START} [{}]\n", dot_label(&self.entry));
        for ((from, to), lines) in &self.edges {
            text += &format!("  s{from} -> s{to} [{}]\n", dot_label(lines));
        }
        text + "}\n"
    }

    pub(super) fn mermaid(&self) -> String {
        let arrow = |lines: &[String]| match lines {
            [] => "-->".to_owned(),
            _ => format!("-->|{}|", mermaid_label(lines)),
        };
        let mut text = String::from("flowchart LR\n");
        for (state, (lines, ringed)) in self.nodes.iter().enumerate() {
            let (open, close) = if *ringed { ("(((", ")))") } else { ("((", "))") };
            text += &format!("  s{state}{open}{}{close}\n", mermaid_label(lines));
        }
        text += &format!("  start([start]) {} s{START}\n", arrow(&self.entry));
        for ((from, to), lines) in &self.edges {
            text += &format!("  s{from} {} s{to}\n", arrow(lines));
        }
        text
    }
}

/// Graphviz reads backslash escapes and HTML entities inside a quoted label.
fn dot_label(lines: &[String]) -> String {
    let escaped = |line: &String| {
        line.replace('\\', r"\\").replace('"', "\\\"").replace('&', "&amp;").replace('\n', r"\n")
    };
    format!("label=\"{}\"", lines.iter().map(escaped).join(r"\n"))
}

/// Mermaid reads HTML and Markdown inside a quoted label, so punctuation goes as entity codes.
fn mermaid_label(lines: &[String]) -> String {
    let escaped = |c: char| match c {
        ' ' | '\'' | ',' | '/' => c.to_string(),
        _ if c.is_alphanumeric() => c.to_string(),
        _ => format!("#{};", u32::from(c)),
    };
    format!("\"{}\"", lines.iter().map(|line| line.chars().map(escaped).join("")).join("<br>"))
}
