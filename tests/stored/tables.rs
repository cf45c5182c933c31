//! Suite files and snapshots.

use covary::learn;
use covary::prelude::*;

use crate::RELEASED;

#[test]
fn a_suite_file_gives_its_rows_in_their_order() {
    let texts = values(["plain", "tab\tand \"quote\""]).named("text");
    let plan = pairwise((texts, each::<Option<bool>>().named("cache"), (1..3).named("threads")));
    let rows = plan.suite_file(format!("{RELEASED}/suite.tsv")).rows();
    let rows: Vec<_> = rows.map(|(text, cache, threads)| (text.len(), cache, threads)).collect();
    let stored = [
        (5, Some(false), 2),
        (15, Some(true), 1),
        (5, None, 1),
        (15, None, 2),
        (5, Some(true), 2),
        (15, Some(false), 1),
    ];
    assert_eq!(rows, stored);
}

#[test]
fn a_snapshot_holds_for_the_same_code_and_for_no_other() {
    let compare = |extra: usize| {
        let parse = move |text: &[char]| {
            let count = |letter| text.iter().filter(|&&own| own == letter).count();
            count('"').is_multiple_of(2).then(|| count('\t') + extra)
        };
        let machine = learn::from_code(values(['\t', '"']), |text| parse(text).is_some()).run();
        machine.into_machine().review(parse).try_snapshot(format!("{RELEASED}/snapshot.tsv"))
    };
    compare(0).unwrap();
    let error = compare(1).unwrap_err();
    assert_eq!(error.kind(), covary::ErrorKind::Behaviour, "{error}");
}
