//! The text of errors and warnings.

use itertools::Itertools;

use crate::{ACTS, CTWEDGE, DIMACS, XML, model, read};

/// Each line of `cases` is `old ==> new ==> the start of the error`.
#[track_caller]
fn check(text: &str, cases: &str) {
    let is_wrong = |case: &str| {
        let (old, new, wanted) = case.trim().split(" ==> ").collect_tuple().unwrap();
        assert!(text.contains(old), "{old}");
        let found =
            read(&text.replacen(old, new, 1)).map_or_else(|e| e.to_string(), |_| "no error".into());
        (!found.starts_with(wanted)).then(|| format!("{case}\n  but: {found}"))
    };
    let wrong = cases.trim().lines().filter_map(is_wrong).join("\n");
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn in_a_constraint() {
    check(
        &ACTS.replace("Heat * Hours <= 9000", "RULE"),
        r#"
        RULE ==> Haet > 1 ==> m:17:1: unknown parameter `Haet`; did you mean `Heat`?
        RULE ==> Heat = Huors ==> m:17:8: unknown parameter `Huors`; did you mean `Hours`?
        RULE ==> Clay != "stoen" ==> m:17:9: `Clay` has no value `stoen`; did you mean `stone`?
        RULE ==> Glazed = 1 ==> m:17:10: `Glazed` has no value `1`; the choices are `true` and `false`
        RULE ==> !Heat = 900 ==> m:17:2: `Heat` holds integers, but a condition is needed here; compare it
        RULE ==> Heat = 900 || 1100 ==> m:17:15: `1100` is an integer, but a condition is needed here
        RULE ==> Clay + 1 > 2 ==> m:17:1: `Clay` holds text, but an integer is needed here
        RULE ==> Heat < "1000" ==> m:17:8: `1000` is text in quotes, but an integer is needed here
        RULE ==> Heat < 1.5 ==> m:17:8: `1.5` is no integer, but an integer is needed here
        RULE ==> 1 < Hours < 9 ==> m:17:1: this is a condition, but an integer is needed here
        RULE ==> Glazed => Glazed => Glazed ==> m:17:18: a chain with `=>` can be grouped in two ways; add parentheses
        RULE ==> (Glazed ==> m:17:1: this `(` is never closed; add `)`
        RULE ==> Glazed) ==> m:17:7: this `)` closes nothing
        RULE ==> Glazed && ==> m:17:10: expected a parameter, a value or `(`, but the text ends here
        RULE ==> Clay = "stone ==> m:17:8: this `"` is never closed
        RULE ==> Clay = “stone” ==> m:17:8: expected a parameter, a value or `(`, but found `“`; text goes in plain
        RULE ==> Heat > 1 -- Hours ==> m:17:10: expected an operator, but found `--`; a comment takes a whole line
        RULE ==> Heat < 99999999999999999999 ==> m:17:8: `99999999999999999999` does not fit 64 bits
        RULE ==> Hours * 2000000000000000000 > 0 ==> m:17:1: the arithmetic overflows 64 bits for `Hours = 8`
        "#,
    );
}

#[test]
fn in_acts_text() {
    check(
        ACTS,
        "
        [Constraint] ==> [Constrant] ==> m:15:2: unknown section `Constrant`; did you mean `Constraint`?
        [Constraint] ==> -- ==> m:16:1: `C1 : Clay = \"earthen\" => Heat < 1300 && !Glazed` is not a relation
        [Relation] ==> -- ==> m:12:1: `R1 : (Clay, Heat, Hours, 3)` is not a parameter; write
        [System] ==> Kilns ==> m:1:1: expected a section, such as `[System]`
        (int) ==> (float) ==> m:7:7: unknown type `float`; use `int`, `boolean` or `enum`
        2, 8 ==> 2..8 ==> m:8:15: `2..8` is no integer of 64 bits
        2, 8 ==> 2,, 8 ==> m:8:17: a value is empty; remove the spare comma
        2, 8 ==> 2; 4; 8 ==> m:8:19: only one `;` may stand before the invalid values
        true, false ==> yes, no ==> m:9:20: `yes` is neither true nor false
        Hours, 3 ==> Hour, 3 ==> m:12:19: unknown parameter `Hour`; did you mean `Hours`?
        Hours, 3 ==> Hours, 4 ==> m:12:1: the relation has 3 parameters, so its strength is from 1 to that, not 4
        Hours, 3 ==> Heat, 3 ==> m:12:1: the relation lists `Heat` twice
        Heat, Clay ==> Heat, Cley ==> m:20:7: unknown parameter `Cley`; did you mean `Clay`?
        900, * ==> 901, * ==> m:22:1: `Heat` has no value `901`
        900, * ==> 900 ==> m:22:1: the row has 2 values and needs 3; write `*` for a free one
        900, * ==> 1300, earthen ==> m:22:1: row 2 of the test set breaks the constraint `Clay = \"earthen\" => Heat < 1300 && !Glazed` (line 16)
        ",
    );
}

#[test]
fn in_acts_xml() {
    check(
        XML,
        r#"
        &lt;= 9000 ==> <= 9000 ==> m:34:36: this is not well-formed XML:
        !Glazed ==> !Glased ==> m:31:83: unknown parameter `Glased`; did you mean `Glazed`?
        <Constraint text="Heat ==> <Rule text="Heat ==> m:34:5: `Constraints` has no element `Rule`
        <Constraint text="Heat ==> <Constraint test="Heat ==> m:34:5: `Constraint` lacks the attribute `text`
        <OutputParameters /> ==> <Constraint text="Glazed" /> ==> m:20:3: `System` has no element `Constraint`; did you mean `Constraints`?
        <Constraints> ==> <Constraints>Glazed ==> m:30:16: `Constraints` holds only elements
        type="2" ==> type="3" ==> m:16:5: unknown type `3`
        Strength="3" ==> Strength="all" ==> m:22:5: `Strength` must be a whole number
        <System  ==> <!DOCTYPE System [<!ENTITY a "b">]><System  ==> m:2:19: entities are not read
        <Value>2</Value> ==> <!-- --> ==> m:38:5: the row has 3 values and needs 4
        "#,
    );
}

#[test]
fn in_ctwedge() {
    check(
        CTWEDGE,
        "
        Parameters: ==> Params: ==> m:4:7: expected `Parameters:` after the model's name, but found `:`
        Constraints: ==> // ==> m:10:3: expected a parameter, as in `size: { 1, 2 }`, or `Constraints:`, but found `#`
        : Boolean ==> : Bool ==> m:8:12: expected `Boolean`, `{ a, b }` or `[1 .. 9]`, but found `Bool`
        stone ==> x86-64 ==> m:5:15: expected `,` or `}`, but found `-`; a value with such marks goes in double quotes
        900 .. ==> 1500 .. ==> m:6:11: a range must rise
        step 200 ==> step 0 ==> m:6:11: a range must rise
        1400] ==> 9223372036854775807] ==> m:6:3: the model is past the limit of 65,535 values for one parameter
        9000 # ==> 9000 ==> m:11:3: this constraint has no end; close it with `#`
        Glazed # ==> Glazed ==> m:11:5: expected a constraint between two `#`, but found `Heat`
        earthen => ==> Earthen => ==> m:10:13: `Clay` has no value `Earthen`; did you mean `earthen`?
        Constraints: ==> Constraints: /* ==> m:9:14: this `/*` is never closed
        ",
    );
}

#[test]
fn in_dimacs() {
    check(
        DIMACS,
        "
        cnf 5 4 ==> cnf 5 5 ==> m:6:1: the header promises 5 clauses and the file has 4
        cnf 5 4 ==> cnf 5 ==> m:6:1: expected the header `p cnf VARIABLES CLAUSES`
        cnf 5 4 ==> cnf 70000 4 ==> m:6:1: the model is past the limit of 65,535 variables
        concrete 3 ==> concrete 6 ==> m:5:12: the number of concrete variables must be from 1 to 5
        c 1 fm ==> c concrete 2 ==> m:5:12: an earlier line gives another number
        -1 4 ==> -6 4 ==> m:7:1: expected a variable from 1 to 5, its negation or the closing 0, but found `-6`
        4 3 0 ==> 4 3 ==> m:10:1: the last clause has no end; close it with `0`
        ",
    );
}

#[test]
fn a_likely_slip_is_a_warning() {
    let text = "[System]\nn > 1\n[Parameter]\nn (int) : 1, 2\nv (enum) : 9.5, 10.5 -- old\n[Constraint]\nn != 3\nv < \"9.9\"";
    let warnings = model(text).warnings().iter().map(ToString::to_string).sorted().collect_vec();
    assert_eq!(
        warnings,
        [
            "m:2:1: `[System]` holds only `Name:`, so this line is ignored",
            "m:5:22: a comment takes a whole line, so this is part of a value",
            "m:7:1: the two sides are never equal",
            "m:8:1: not all its values are integers, so they are ordered as text: 10 before 9",
        ]
    );
}
