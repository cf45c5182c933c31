//! What each format can say, and its files as people save them.

use covary::formats::{Format, Reader};
use covary::suite::Table;
use covary::{covering, pairwise, pict};
use itertools::{Itertools, iproduct};

use crate::{ACTS, CTWEDGE, DIMACS, SAMPLES, XML, line, model, valid_rows, verified};

fn kiln_rows(heats: &[i32]) -> Vec<String> {
    let rows = iproduct!(["stone", "bone china", "earthen"], heats, [2, 8], [true, false]);
    let valid = rows.filter(|&(clay, &heat, hours, glazed)| {
        (clay != "earthen" || heat < 1300 && !glazed) && heat * hours <= 9000
    });
    let text = |(clay, heat, hours, glazed)| format!("{clay} {heat} {hours} {glazed}");
    valid.map(text).map(|row| row.replace("-1", "~-1")).sorted().collect()
}

#[test]
fn three_formats_give_one_model() {
    assert_eq!(valid_rows(&model(CTWEDGE)), kiln_rows(&[900, 1100, 1300]));
    for text in [ACTS, XML] {
        assert_eq!(valid_rows(&model(text)), kiln_rows(&[900, 1100, 1300, -1]));
        assert_eq!(model(text).warnings(), []);
    }
}

#[test]
fn overlapping_relations_are_both_covered() {
    let all = kiln_rows(&[900, 1100, 1300, -1]);
    let triples = |rows: &[String]| {
        let without_last = rows.iter().map(|row| row.rsplit_once(' ').unwrap().0.to_owned());
        let last_three = rows.iter().map(|row| row.rsplit(' ').take(3).join(" "));
        without_last.chain(last_three).sorted().dedup().collect_vec()
    };
    for text in [ACTS, XML] {
        let rows = covering(model(text), 1).rows().map(line).collect_vec();
        assert_eq!(triples(&rows), triples(&all));
        assert!(rows.len() < all.len());
    }
}

#[test]
fn a_test_set_starts_every_suite_once() {
    for text in [ACTS, XML] {
        let plan = pairwise(model(text));
        let rows = plan.rows().map(line).collect_vec();
        assert_eq!(rows[0], "bone china 1300 2 true");
        assert!(rows[1].contains(" 900 ") && rows[1].ends_with("false"), "{rows:?}");
        let suite = verified(&plan);
        assert_eq!(
            verified(&plan.clone().keep_rows(Table::from(&suite))).to_string(),
            suite.to_string()
        );
        let kept =
            plan.keep_rows(Table::new(["Clay", "Hours"], [["earthen", "8"]])).rows().collect_vec();
        assert_eq!(
            [&kept[0]["Heat"], &kept[1]["Heat"], &kept[2]["Clay"]],
            ["1300", "900", "earthen"]
        );
    }
}

#[test]
fn a_test_set_needs_no_names() {
    let text = "[Parameter]\na (enum) : b, c\nb (int) : 1, 2\n[Test Set]\nb, 2\nc, 1,\n";
    assert_eq!(pairwise(model(text)).rows().map(line).take(2).collect_vec(), ["b 2", "c 1"]);
}

#[test]
fn ctlog_leaves_values_bare_and_adds_a_section() {
    let text = "[Parameter]\nOS (enum) : L, W\n[Constraint]\nOS != L => big\n[Auxiliar]\nbig (bool) : true, false";
    assert_eq!(model(text).max_strength(), 1);
    assert_eq!(valid_rows(&model(text)), ["L true", "W true"]);
}

#[test]
fn ctwedge_has_few_reserved_words() {
    let text = "Model m\nParameters: n: [-2..-1] step: {not 16MP -3} Constraints: {TRUE, FALSE}
        Constraints: # step != not | n = -2 # # Constraints <-> step = -3 # # not (n = -1 & step = 16MP) #";
    assert_eq!(
        valid_rows(&model(text)),
        ["-1 -3 TRUE", "-2 -3 TRUE", "-2 16MP FALSE", "-2 not FALSE"]
    );
}

#[test]
fn a_word_that_is_a_value_and_a_parameter_is_a_warning() {
    let ctwedge = model("Model m\nParameters: a: {b, c} b: {c, d}\nConstraints: # a == b #");
    assert_eq!(valid_rows(&ctwedge), ["b c", "b d"]);
    assert_eq!(
        ctwedge.warnings()[0].to_string(),
        "m:3:21: `b` is a parameter and a value of `a`, and is read as the value; for the parameter, \
         rename one of them"
    );
    let acts = model("[Parameter]\na (enum) : b, c\nb (enum) : c, d\n[Constraint]\na = b");
    assert_eq!((valid_rows(&acts), acts.warnings().len()), (vec!["c c".to_owned()], 1));
}

#[test]
fn dimacs_has_a_column_for_every_variable() {
    let suite = verified(&pairwise(model(DIMACS)));
    assert_eq!(suite.names().collect_vec(), ["fm", "dab", "clock", "x4", "x5"]);
    let rows = valid_rows(&model(DIMACS)).iter().map(|row| row[..7].replace(' ', "")).collect_vec();
    assert_eq!(rows, ["0010", "0101", "0111", "1001", "1011", "1101", "1111"]);

    let clashing = model("c 1 x2\nc 3 x2\nc 9 lives\np cnf 3 1\n1 0\n%\n0\n");
    assert_eq!(verified(&pairwise(&clashing)).names().collect_vec(), ["x2", "x2_", "x3"]);
    let warning = "m:2:5: the name `x2` is ignored: variable 3 shares it with another";
    assert_eq!(clashing.warnings().iter().join("\n"), warning);
}

#[test]
fn it_does_not_matter_how_a_file_was_saved() {
    let variants: [fn(&str) -> String; 8] = [
        |text| text.replace('\n', "\r\n"),
        |text| text.replace('\n', "\r"),
        |text| format!("\u{feff}{text}"),
        |text| format!("\n \n{}", text.replace('\n', "\n\n")),
        |text| text.replace('\n', " \t\n  "),
        |text| text.trim_end().to_owned(),
        |text| text.replace(" : ", "\t:\u{a0}"),
        |text| {
            let words =
                "Parameter Constraint Relation Model Boolean boolean enum step cnf concrete";
            words
                .split(' ')
                .fold(text.to_owned(), |text, word| text.replace(word, &word.to_uppercase()))
        },
    ];
    for ((_, text), variant) in iproduct!(SAMPLES, variants) {
        let suite = |text: &str| pairwise(model(text)).suite().unwrap().to_string();
        assert_eq!(suite(&variant(text)), suite(text));
    }
}

#[test]
fn the_extension_decides_the_format() {
    let read = |name: &str, text: &str| Reader::new().read(name, text.as_bytes());
    let both = "Model m Parameters :\na : Boolean Constraints :\n# a == TRUE #";
    for name in ["m.ctw", "old.pict/M.CTW"] {
        assert_eq!(valid_rows(&read(name, both).unwrap()), ["true"]);
    }
    let as_pict = read("m.pict", both).unwrap();
    assert!(
        as_pict.warnings()[0]
            .to_string()
            .contains("valid as CTWedge, but the file's name says PICT")
    );
    let forced = Reader::new().format(Format::CtWedge).read("m.pict", both.as_bytes()).unwrap();
    assert_eq!((valid_rows(&forced).len(), forced.warnings()), (1, &[][..]));

    for name in ["m.acts", "m.xml", "m.ctw", "m.cnf", "m.dimacs"] {
        assert!(read(name, "a: 1, 2").is_err(), "{name}");
    }
    let misnamed = read("m.pict", DIMACS).unwrap_err().to_string();
    assert!(
        misnamed.starts_with("m.pict:1:1: this is valid as DIMACS, but the file's name says PICT")
    );
}

#[test]
fn under_another_name_doubt_is_an_error() {
    for text in
        ["Model: a, b\nParameters: c, d", "# Notes #\nModel year: 1, 2\nKind: Boolean, Text"]
    {
        let (as_pict, guessed) = (text.parse::<pict::Model>().unwrap(), model(text));
        assert_eq!((valid_rows(&guessed), guessed.warnings()), (valid_rows(&as_pict), &[][..]));
    }
    for text in [
        "Model m Parameters: a: Boolean",
        "Model m Parameters:\na: Boolean\nb: { x, y Constraints:\n# damaged #",
        "Modle m Parameters:\na: Boolean\nb: Boolean Constraints:\n# a => b #",
        "<System>: a, b",
    ] {
        let error = Reader::new().read("m.txt", text.as_bytes()).unwrap_err().to_string();
        assert!(error.contains("and also reads as PICT; name its format"), "{error}");
    }
}

#[test]
fn acts_xml_may_have_a_doctype_and_a_stale_header() {
    for doctype in ["<!DOCTYPE xml>", "<!DOCTYPE System SYSTEM \"acts.dtd\">"] {
        let text = XML.replace("<System ", &format!("{doctype}<System "));
        assert_eq!(valid_rows(&model(&text)), valid_rows(&model(XML)));
    }
    let stale = model(&XML.replace("CLAY", "CLAM"));
    let warning = "m:40:39: this column of the test set is ignored: unknown parameter `CLAM`";
    assert!(stale.warnings()[0].to_string().starts_with(warning), "{:?}", stale.warnings());
    assert_eq!(&pairwise(stale).rows().next().unwrap()["Heat"], "1300");
}

#[test]
fn a_helper_variable_keeps_its_name_and_needs_no_coverage() {
    let helped = model("c 1 a\nc 2$ _X1\nc 3 b\nc 4$\np cnf 4 1\n1 2 3 4 0\n");
    let suite = verified(&pairwise(&helped));
    assert_eq!(suite.names().collect_vec(), ["a", "_X1", "b", "x4"]);
    assert_eq!((suite.len(), helped.max_strength()), (4, 2));
}
