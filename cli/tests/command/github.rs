use std::collections::HashSet;

use serde_json::{Value, json};

use crate::Sandbox;

/// The values that the parameter `A` takes, and the warnings.
fn column(model: &str, flags: &str) -> (HashSet<Value>, String) {
    let ran = Sandbox::new().pipe(model, &format!("generate - -q {flags}")).succeeds();
    let printed: Value = ran.out.parse().unwrap();
    let rows = printed.get("include").unwrap_or(&printed).as_array().unwrap();
    (rows.iter().map(|row| row["A"].clone()).collect(), ran.err)
}

fn set(values: Value) -> HashSet<Value> {
    values.as_array().unwrap().iter().cloned().collect()
}

#[test]
fn booleans_are_those_of_yaml_and_all_else_stays_text() {
    for (values, expected) in [
        ("true, false", json!([true, false])),
        ("True, FALSE, auto", json!([true, false, "auto"])),
        ("true, ~false", json!([true, "~false"])),
        ("tRue, no, null, 0, 3.10", json!(["tRue", "no", "null", "0", "3.10"])),
    ] {
        let model = format!("B: x, y\nA: {values}");
        assert_eq!(column(&model, "-f github"), (set(expected), String::new()));
    }
    assert_eq!(column("A: true, false", "-f json").0, set(json!(["true", "false"])));
}

#[test]
fn two_spellings_of_a_boolean_stay_two_values() {
    let (values, warnings) = column("A: false, False, TRUE", "-f github --case-sensitive");
    assert_eq!(values, set(json!([false, "False", true])));
    assert_eq!(
        warnings,
        "warning: `A` has the values `False` and `false`; those with capitals stay strings, which \
         are true in any condition; keep one spelling\n"
    );
}

#[test]
fn names_that_a_workflow_cannot_use_get_a_warning() {
    let warnings = |names: &[&str], format: &str| {
        let model: String = names.iter().map(|name| format!("{name}: 1, 2\n")).collect();
        column(&model, &format!("-f {format} --case-sensitive")).1
    };
    assert_eq!(warnings(&["Os", "_x", "node-18", "included"], "github"), "");
    assert_eq!(warnings(&["File system", "include"], "json"), "");
    assert_eq!(
        warnings(&["User's OS", "Exclude", "os", "OS"], "github"),
        "warning: a GitHub expression cannot spell `matrix.User's OS`; write \
         `matrix['User''s OS']`, or rename the parameter\n\
         warning: `Exclude` is a keyword of a GitHub matrix; rename the parameter\n\
         warning: GitHub ignores letter case, so `os` and `OS` are one name; rename one\n"
    );
    let unspellable = warnings(&["64bit", "a.b", "-x", "Größe"], "github");
    assert_eq!(unspellable.matches("cannot spell").count(), 4, "{unspellable}");
}
