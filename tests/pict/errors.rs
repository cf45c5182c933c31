//! Each mistake gets its place and a way out.

use covary::ErrorKind;
use covary::pict::{Model, Reader};

const HEAD: &str = "Size: 1, 2, 30\nType: fat | vfat, ntfs\n";

fn error(text: &str) -> String {
    text.parse::<Model>().unwrap_err().to_string()
}

fn warnings(reader: Reader, rest: &str) -> Vec<String> {
    let model = reader.read("model", format!("{HEAD}{rest}").as_bytes()).unwrap();
    model.warnings().iter().map(ToString::to_string).collect()
}

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    for (rest, expected) in cases {
        let found = error(&format!("{HEAD}{rest}"));
        assert!(found.starts_with(&format!("model:{expected}")), "{rest}\n{found}");
    }
}

#[test]
fn parameters_and_sub_models() {
    check(&[
        ("size: 3", "3:1: line 1 already has a parameter `Size`; rename"),
        ("  My options", "3:3: `My options` is not a parameter; write `Name: value, value`"),
        ("Mode: ~a, ~b", "3:1: every value of `Mode` is negative"),
        ("{ Size, Typ }", "3:9: unknown parameter `Typ`; did you mean `Type`?"),
        ("{ Size } @ 2", "3:10: the order of a sub-model of 1 parameter must be from 1 to 1"),
        ("{ Size } 1", "3:10: expected an order, as in `@ 2`, but found `1`"),
        ("{}", "3:2: the sub-model is empty"),
        ("{ Size }\nMode: a", "4:1: `Mode: a` is neither a sub-model"),
    ]);
    assert!(error("# nothing\n").starts_with("model:1:1: a model starts with its parameters"));
    assert!(error("A: 1; 2\nB: 3; 4").contains("separated by ',' and this file uses ';'"));
}

#[test]
fn names_and_types_in_constraints() {
    check(&[
        ("IF [Sise] = 1 THEN [Size] = 2;", "3:4: unknown parameter `Sise`; did you mean `Size`?"),
        ("[ Size ] = 1;", "3:1: unknown parameter ` Size `; did you mean `Size`?"),
        ("IsNegative(Size );", "3:12: unknown parameter `Size `; did you mean `Size`?"),
        ("[Size] = \"1\";", "3:10: `Size` holds numbers; write this one without quotes"),
        ("[Type] IN {\"fat\", 1};", "3:19: `Type` holds text"),
        ("[Size] LIKE \"1*\";", "3:13: `Size` holds numbers, and LIKE matches text"),
        ("[Type] < [Size];", "3:10: `Size` holds numbers and `Type` text"),
        ("[Size] < [size];", "3:10: `Size` is compared with itself"),
    ]);
}

#[test]
fn syntax_of_constraints() {
    check(&[
        ("[Size] = 1\n[Size] = 2;", "3:11: a constraint ends with `;`"),
        ("[Size] = 1", "3:11: a constraint ends with `;`"),
        (
            "[Size] =\n\n# end",
            "3:9: expected a number, or text in double quotes, but the file ends",
        ),
        ("[Type] = fat;", "3:10: expected a number, or text in double quotes, but found `fat`"),
        ("[Type] = \"fat;", "3:10: this `\"` is never closed"),
        ("[Type] = \"é\\n\";", "3:12: only `\\\\`, `\\\"` and `\\]` are escapes"),
        (
            "[Size] = 1 ELSE [Size] = 2;",
            "3:12: expected AND, OR or `;`, but found `ELSE`; the form",
        ),
        ("[Size] = 1;\n{ Size }", "4:1: sub-models come before constraints"),
        ("[Mode] = 1;\nMode: 1, 2", "4:1: parameters come before constraints"),
        (
            "[Size] = 1 OR 2;",
            "3:15: OR joins whole conditions, not values; write `[Size] IN {1, 2}`",
        ),
    ]);
    assert!(error(&format!("{HEAD}[Size] != 1;")).ends_with("write `<>` for \"not equal\""));
    assert!(error(&format!("{HEAD}[Size] = 1; # why")).contains("a line of its own"));
}

#[test]
fn slips_that_are_legal_give_warnings() {
    let strict = |rest| warnings(Reader::new(), rest);
    assert_eq!(
        strict("[Type] <> \"nfts\";"),
        ["model:3:11: `Type` has no value `nfts`; did you mean `ntfs`?"]
    );
    assert!(strict("[Type] <> \"vfat\";")[0].ends_with("see only its first name, `fat`"));
    assert_eq!(strict("[Size] > 0;"), ["model:3:1: every value satisfies `[Size] > 0`"]);
    assert_eq!(strict("{ Size, size }"), ["model:3:3: `Size` is listed twice; it counts once"]);
    assert_eq!(strict("Mode: a, a"), ["model:3:1: `a` is listed twice, and each is covered"]);
    assert!(strict("Mode: a,\u{a0}b")[0].starts_with("model:3:9: `\\u{a0}b` has a no-break space"));
    assert_eq!(strict(&"[Size] > 0;".repeat(500)).len(), 51);
}

#[test]
fn a_lenient_reader_drops_what_names_an_unknown_parameter() {
    assert_eq!(
        warnings(Reader::new().lenient(true), "{ Typ }\n[Sise] = 1;"),
        [
            "model:3:3: the sub-model is dropped: unknown parameter `Typ`; did you mean `Type`?",
            "model:4:1: the constraint is dropped, or this branch of it: unknown parameter `Sise`; did you mean `Size`?",
        ]
    );
}

#[test]
fn other_encodings_are_named() {
    let read = |bytes: &[u8]| Reader::new().read("model", bytes).unwrap_err().to_string();
    assert_eq!(
        read(b"A: 1\nB: caf\xe9"),
        "model:2:7: the file is not UTF-8 text; save it as UTF-8"
    );
    assert!(read(b"\xff\xfeA\0:\0").contains("not UTF-8"));
    assert!(read(b"A\0:\0").contains("not UTF-8"));
}

#[test]
fn a_byte_order_mark_inside_joined_files_is_no_part_of_a_name() {
    let joined = "\u{feff}A: 1, 2\n\u{feff}B: 1, 2\n\u{feff}[B] > [A];";
    let model = Reader::new().read("model", joined.as_bytes()).unwrap();
    assert_eq!(covary::pairwise(model).suite().unwrap().to_string(), "A\tB\n1\t2\n");
}

#[test]
fn each_limit_is_named() {
    let doubling = (0..20).map(|line| format!("P{}: <P{line}>, <P{line}>\n", line + 1));
    let copies = (1..20).map(|line| format!("P{line}: <P0>\n")).collect::<String>();
    let cases = [
        (format!("{HEAD}{}[Size] = 1;", "(".repeat(100_000)), "256 levels of nesting"),
        (format!("{HEAD}{}[Size] = 1;", "NOT ".repeat(100_000)), "256 levels of nesting"),
        (format!("P0: a\n{}", doubling.collect::<String>()), "65,535 values for one parameter"),
        (format!("P0: {}\n{copies}", ",".repeat(60_000)), "1,000,000 values and aliases"),
        (format!("P0: {}\n{copies}", "a".repeat(2 << 20)), "32 MiB of values"),
        (format!("A: {0}\n[A] LIKE \"*{0}\";", "a".repeat(20_000)), "50,000,000 steps"),
        (format!("{HEAD}{}", "{ Size }\n".repeat(10_001)), "10,000 sub-models"),
        (
            (1..40).map(|order| format!("P{order} @ {order}: a\n")).collect(),
            "32 different own orders",
        ),
    ];
    for (text, limit) in cases {
        let error = text.parse::<Model>().unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Limit);
        assert!(error.to_string().contains(limit), "{error}");
    }
    let endless = Reader::new().read("stream", std::io::repeat(b'#')).unwrap_err();
    assert_eq!(endless.to_string(), "stream is past the limit of 32 MiB for one file");
}
