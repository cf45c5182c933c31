//! Existing rows: measured, kept, and read however they were saved.

use covary::pict::{Reader, Row};
use covary::prelude::*;
use covary::suite::Table;
use covary::{ErrorKind, Plan};

use crate::{lines, model, table, verified};

const MODEL: &str =
    "Os: linux, mac | osx\nDisk size: 1, 2, ~0\nIF [Os] = \"mac\" THEN [Disk size] <> 2;";

fn plan() -> Plan<Row> {
    pairwise(model(MODEL))
}

fn kept(text: &str) -> Result<Vec<String>, String> {
    let suite = plan().keep_rows(table(text)).suite().map_err(|error| error.to_string())?;
    Ok(lines(&suite))
}

#[test]
fn a_report_lists_what_is_missing_and_what_is_invalid() {
    let rows = "Os\tDisk size\nlinux\t1\nmac\t2\nlinus\t2\nosx\t~0\n\t1\n";
    let coverage = plan().coverage(&table(rows)).unwrap();
    assert!(!coverage.is_complete());
    assert_eq!(
        coverage.to_string(),
        "strength 1: 3 of 5 tuples (60.0%)
strength 2: 2 of 5 tuples (40.0%)
2 invalid rows:
  rows.tsv:3:1: the row breaks the constraint `IF [Os] = \"mac\" THEN [Disk size] <> 2;` (line 3)
  rows.tsv:4:1: `Os` has no level `linus`; did you mean `linux`?
3 missing tuples:
  Os = linux, Disk size = 2
  Os = linux, Disk size = 0
  Os = mac, Disk size = 1
incomplete: 3 tuples missing, 2 of 5 rows invalid
"
    );
}

#[test]
fn one_invalid_row_fails_a_suite_that_covers_everything() {
    let coverage = plan().coverage(&table(&format!("{}mac\t2\n", verified(&plan())))).unwrap();
    assert!(coverage.required().is_complete() && !coverage.is_complete());
}

#[test]
fn nearly_all_never_reads_as_all() {
    let plan = pairwise((0..50, 0..50));
    let suite = plan.clone().max_rows(2_499).suite().unwrap();
    assert_eq!(
        suite.summary(),
        "incomplete: 2,499 rows at strength 2, covering 2,499 of 2,500 tuples (99.9%)"
    );
    assert!(!suite.is_minimal());
    let report = plan.coverage(&Table::new(suite.names(), [["0", "0"]])).unwrap();
    assert!(report.to_string().contains("\n  and 2,399 more\n"));
    assert!(format!("{report:#}").lines().count() > 2_499);
}

#[test]
fn every_way_to_save_the_rows_gives_the_same_suite() {
    let clean = kept("Os\tDisk size\nmac\t~0\nlinux\t2\n").unwrap();
    assert_eq!(clean[..2], ["mac ~0", "linux 2"]);
    for text in [
        "\u{feff}Os\tDisk size\r\nmac\t~0\r\nlinux\t2",
        "Os\tDisk size\rmac\t~0\rlinux\t2\r",
        "Os,Disk size\nosx,0\nlinux,2\n",
        "Os,Disk size\nosx,0.0E+00\nlinux,2.0\n",
        "sep=;\n\"Os\";\"Disk size\"\n\"mac\";\"~0\"\n\"linux\";\"2\"\n",
        " DISK SIZE , os \n ~0 , MAC \n 2 , Linux \n",
        "Rigs, by Os,\n,,\nOs,Disk size,\n\nmac,~0,\n,,\nlinux,2,\n\n",
        "Id,Os,Notes,Disk size\n1,mac,\"slow,\nand loud\",~0\n2,linux,,2\n",
        "Os,Disk size\nmac,~0\n# more\nOs,Disk size\nlinux,2\n",
    ] {
        assert_eq!(kept(text).as_ref(), Ok(&clean), "{text:?}");
    }
}

#[test]
fn what_cannot_be_kept_is_an_error_at_its_place() {
    for (text, error) in [
        ("mac\t1\n", "1:1: there is no header; start with a line of factor names"),
        ("", "1:1: there is no header"),
        ("Os,Disk sise\nmac,1\n", "1:4: no factor is named `Disk sise`; did you mean `Disk size`?"),
        ("Os,os\nmac,mac\n", "1:4: two columns are named `os`"),
        ("Os,Disk size\r\n\r\nmac,1,5\r\n", "3:7: `5` is past the header's 2 columns"),
        ("Os,Disk size\nmac,3\n", "2:5: `Disk size` has no level `3`"),
        ("Os,Disk size\nmac,1.000\n", "2:5: `Disk size` has no level `1.000`"),
        ("Os,Disk size\nmac,~1\n", "2:5: `Disk size` has no level `~1`"),
        ("Os,Disk size\nlinux,1\nmac,2\n", "3:1: the row breaks the constraint `IF [Os]"),
    ] {
        let found = kept(text).unwrap_err();
        assert!(found.starts_with(&format!("rows.tsv:{error}")), "{found}");
    }
}

#[test]
fn partial_and_repeated_rows_are_all_kept() {
    let rows = kept("Disk size,Os\n2\n1,linux\n1,linux\n").unwrap();
    assert_eq!(rows[..3], ["linux 2", "linux 1", "linux 1"]);
    assert_eq!(rows.len(), 6);
}

#[test]
fn what_is_ignored_is_said() {
    let coverage = plan().coverage(&table("Rigs\nOs,Notes\nmac,slow\n")).unwrap();
    assert_eq!(
        coverage.warnings().iter().map(ToString::to_string).collect::<Vec<_>>(),
        [
            "rows.tsv:1:1: this line is above the header, so it is skipped",
            "rows.tsv:2:4: the column `Notes` is not in the model, so it is ignored",
            "rows.tsv:1:1: there is no column for `Disk size`",
        ]
    );
}

#[test]
fn a_seed_file_of_picts_loses_what_does_not_fit_with_a_warning() {
    let seeds = "Os\tDisk size\nmac\t2\n~linux\t9\nlinux\t2\textra\nlinux\t2\n\nmac\t1\tunread\n";
    let suite = plan().keep_rows(Reader::new().lenient(true).table(table(seeds))).suite().unwrap();
    assert_eq!((lines(&suite)[0].as_str(), suite.len()), ("linux 2", 5));
    let warnings = suite.warnings().iter().map(ToString::to_string).collect::<Vec<_>>();
    assert!(
        warnings[0]
            .starts_with("rows.tsv:3:8: the cell is left open: `Disk size` has no level `9`")
    );
    assert!(warnings[1].starts_with("rows.tsv:2:1: the row is dropped: it breaks the constraint"));
    assert_eq!(warnings.len(), 2);
}

#[test]
fn odd_labels_survive_the_round_trip() {
    verified(&pairwise(model("A: \"a, b\", x\ty, , #, a, A, a\nB: , A, B")));
    verified(&pairwise(model("A: , a")));
    verified(&pairwise((values(["", "a\"b", "a\nb"]), each::<Option<bool>>(), 0..2)));
    let unquoted = table("A\tB\n\"a\t1\nb\"\t1\n");
    assert!(pairwise(model("A: \"a, b\"\nB: 1")).coverage(&unquoted).unwrap().is_complete());
}

#[test]
fn kept_rows_run_first_in_a_typed_plan() {
    let plan = pairwise((values([1, 2, 8]).named("threads"), each::<bool>().named("pinned")));
    let rows = Table::new(["pinned", "threads"], [["true", "8"], ["false", "2"]]);
    assert!(plan.keep_rows(rows).rows().take(2).eq([(8, true), (2, false)]));
}

#[test]
fn too_many_rows_or_tuples_are_refused() {
    let wide: String = (0..10_000).map(|factor| format!("P{factor}: a, b\n")).collect();
    let rows = table(&format!("P0\n{}", "a\n".repeat(4_000)));
    let error = covering(model(&wide), 1).coverage(&rows).unwrap_err();
    assert_eq!(
        error.to_string(),
        "rows.tsv is past the limit of 32,000,000 cells, here 3,200 rows"
    );
    let error = covering(model(&wide), 10_000).suite().unwrap_err();
    assert_eq!(error.to_string(), "strength 10000 is past the limit of 256; lower it");
    assert_eq!(covering(model(&wide), 3).coverage(&rows).unwrap_err().kind(), ErrorKind::Limit);
}
