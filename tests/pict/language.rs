//! What each part of the language means, seen in the valid rows and in the suites.

use covary::pict::{Model, Reader};
use covary::suite::Table;
use covary::{covering, exhaustive, pairwise};
use itertools::Itertools;

use crate::{lines, model, verified};

/// Every valid row, as `a 1; a 2`.
fn valid_rows(model: Model) -> String {
    lines(&exhaustive(model).suite().unwrap()).join("; ")
}

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    for (text, rows) in cases {
        assert_eq!(valid_rows(model(text)), *rows, "{text}");
    }
}

fn names(text: &str) -> Vec<String> {
    pairwise(model(text)).suite().unwrap().names().map(str::to_owned).collect()
}

#[test]
fn values() {
    check(&[
        ("A: a , b # few", "a; b # few"),
        ("A, 1, 2", "1; 2"),
        ("A: yes,", "yes; \"\""),
        ("A: \u{3000}a\u{3000}, b:c", "a; b:c"),
        ("A: Room (2), b (0), k(0.5), e(x), f( 3 ), g(-1)", "Room; b (0); k(0.5); e(x); f; g"),
        ("A: ~ a, b | ~c", "~a; b"),
        ("A: 1, ~2\nB: <a>, 3", "1 1; 1 ~2; 1 3; ~2 1; ~2 3"),
        ("A: 1\nB: <C>, < A>, ~<A>, <A> (2)\nC: 2", "1 <C> 2; 1 < A> 2; 1 ~<A> 2; 1 <A> 2"),
    ]);
}

#[test]
fn lines_that_look_like_constraints_can_be_parameters() {
    let text = "Iface: eth[0], eth[1]\nif: a, b\nNOT [old]: a\nIsNegative(x): a\n(x): a[0]\n: a";
    assert_eq!(names(text), ["Iface", "if", "NOT [old]", "IsNegative(x)", "(x)", ""]);
    assert_eq!(
        names("A @ 1: a\n@host: a\na@b: a\nx@1@2: a\nB@0: a"),
        ["A", "@host", "a@b", "x@1@2", "B"]
    );
}

#[test]
fn any_constraint_can_come_first() {
    check(&[
        ("A: 1, 2, 3\nNOT [A] IN {1,2};", "3"),
        ("A: 1, 2\n(\n[A] = 2);", "2"),
        ("A: 1, 2\nIF (\n[A] = 1) THEN [A] = 2;", "2"),
        ("A: 1, ~2\nIsPositive(A);", "1"),
    ]);
}

#[test]
fn logic() {
    let cases = [
        ("[A] = 1 OR [A] = 2 AND [B] = 1;", "1 1; 1 2; 2 1"),
        ("NOT [A] = 1 AND [B] = 1;", "2 1"),
        ("NOT ([A] = 1 AND [B] = 1);", "1 2; 2 1; 2 2"),
        ("IF [A] = 1 THEN [B] = 2 ELSE [B] = 1;", "1 2; 2 1"),
        ("if[a]=1then[b]notin{1};[B]<>1;", "1 2; 2 2"),
        ("IF [A] = 1 TH\r\n# between\n\nEN [B] = 2;", "1 2; 2 1; 2 2"),
    ];
    for (constraints, rows) in cases {
        check(&[(&format!("A: 1, 2\nB: 1, 2\n{constraints}"), rows)]);
    }
}

#[test]
fn comparisons() {
    check(&[
        ("A: 1, 1.0, 01, 2\n[A] = 1;", "1; 1.0; 01"),
        ("A: 9, 0x10, 1e2, -0\n[A] > 10 OR [A] = 0;", "0x10; 1e2; -0"),
        ("A: inf, nan, 1\n[A] IN {inf, nan};", "inf; nan"),
        ("A: inf, nan, 1\n[A] >= 1;", "inf; 1"),
        ("A: 9, 10, x\n[A] < \"9\";", "10"),
        ("A: a, z, _\n[A] > \"Z\";", "_"),
        ("A: é, e\n[A] = \"É\";", "é"),
        ("A]: a;b, c\\d, e\"\n[A\\]] IN {\"a;b\", \"c\\\\d\"};", "a;b; c\\d"),
        ("A: ab, abc, b\n[A] LIKE \"a?**\";", "ab; abc"),
        ("A: ab, b\nB: a*, ?\n[A] NOT LIKE [B];", "ab ?; b a*"),
        ("A: 1, 2, ~many\n[A] <= 1 OR [A] = \"many\";", "1; ~many"),
    ]);
}

#[test]
fn two_parameters_compare_as_their_values_do() {
    type Relation = fn(&i32, &i32) -> bool;
    let relations: [(_, Relation); 6] = [
        ("=", i32::eq),
        ("<>", i32::ne),
        ("<", i32::lt),
        ("<=", i32::le),
        (">", i32::gt),
        (">=", i32::ge),
    ];
    for (relation, holds) in relations {
        let pairs = [10, 2, -1].into_iter().cartesian_product([2, 3, 10]);
        let rows = pairs.filter(|(a, b)| holds(a, b)).map(|(a, b)| format!("{a} {b}")).join("; ");
        check(&[(&format!("A: 10, 2, -1\nB: 2, 3, 10\n[A] {relation} [B];"), &rows)]);
    }
}

#[test]
fn negative_values() {
    check(&[
        ("A: a, ~x\nB: b, ~y", "a b; a ~y; ~x b"),
        ("A: a, ~x\nB: 1, 2\nIF IsNegative(A) THEN [B] = 1;", "a 1; a 2; ~x 1"),
        ("A: a, ~x\nB: 1, 2\nIF IsPositive() THEN [B] = 1;", "a 1; ~x 1; ~x 2"),
        ("A: a, ~x, ~y\n[A] <> \"x\";", "a; ~y"),
    ]);
}

#[test]
fn a_lenient_reader_drops_only_the_branch_with_the_unknown_name() {
    let read = |constraint: &str| {
        let text = format!("A: 1, 2\nB: 1, 2\n{constraint}");
        valid_rows(Reader::new().lenient(true).read("model", text.as_bytes()).unwrap())
    };
    assert_eq!(read("IF [A] = 1 THEN [C] = 1 ELSE [B] = 1;"), "1 1; 1 2; 2 1");
    assert_eq!(read("IF [A] = 1 THEN [B] = 1 ELSE [C] IN {1};"), "1 1; 2 1; 2 2");
    assert_eq!(read("IF IsNegative(C) THEN [B] = 1 ELSE [B] = 2;"), "1 1; 1 2; 2 1; 2 2");
}

#[test]
fn other_marks_and_letter_case() {
    let reader = Reader::new().separator(';').alias('/').negative('!').case_sensitive(true);
    let model = reader.read("model", &b"A: 1,5/x; !b\na: c; C\n[a] = \"C\";"[..]).unwrap();
    assert_eq!(valid_rows(model), "1,5 C; ~b C");
}

#[test]
fn aliases_take_turns_unless_they_name_another_value() {
    check(&[
        ("A: a | b | c\nB: 1, 2, 3, 4", "a 1; b 2; c 3; a 4"),
        ("A: a, b | a\nB: 1, 2", "a 1; a 2; b 1; b 2"),
    ]);
}

#[test]
fn own_orders_decide_the_required_tuples() {
    for (orders, tuples) in
        [([3, 3, 3, 2], 8 + 12), ([3, 2, 2, 2], 24), ([1, 2, 2, 2], 2 + 12), ([2, 1, 1, 1], 8)]
    {
        let text =
            orders.iter().zip('A'..).map(|(order, name)| format!("{name} @ {order}: 0, 1\n"));
        let plan = pairwise(model(&text.collect::<String>()));
        let coverage = plan.coverage(&Table::from(&verified(&plan))).unwrap();
        assert_eq!(coverage.required().feasible, tuples, "{orders:?}");
    }
}

#[test]
fn one_sub_model_of_everything_is_covered_in_pairs() {
    assert_eq!(verified(&pairwise(model("A: 1, 2, 3\nB: <A>\n{ A, B }"))).len(), 9);
}

#[test]
fn a_result_is_the_forced_value_or_a_question_mark() {
    let text = "A: 1, 2, 3\n$R: low, high\nIF [A] = 1 THEN [$R] = \"low\"; IF [A] = 3 THEN [$R] = \"high\";";
    assert_eq!(
        lines(&verified(&pairwise(model(text)))).iter().sorted().join("; "),
        "1 low; 2 ?; 3 high"
    );
    let undecided = verified(&pairwise(model("A: 1\n$R: x, y")));
    assert_eq!(lines(&undecided), ["1 ?"]);
    verified(&pairwise(model(
        "A: 1, 2\nB: 1, 2\nC: 1, 2\n$R: x, y\n{ A, B }\nIF [A] = 1 THEN [$R] = \"x\";",
    )));
}

#[test]
fn weights_steer_the_free_cells() {
    let suite = verified(&covering(model(&format!("A: {}\nB: x, y (9)", (0..100).join(","))), 1));
    assert!(suite.rows().filter(|row| row[1].text == "y").count() >= 80, "{suite}");
}

#[test]
fn a_value_in_no_valid_row_is_named() {
    let suite = pairwise(model("A: 1, 2\nB: 1, 2\n[A] < [B];")).suite().unwrap();
    let warning = "the constraints leave no valid row with `A = 2` and `B = 1`";
    assert_eq!(suite.warnings()[0].to_string(), warning);
}
