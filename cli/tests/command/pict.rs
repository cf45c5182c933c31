use crate::Sandbox;

#[test]
fn flags_take_either_mark_and_either_case() {
    let folder = Sandbox::new().with("model.pict", "A: 1, 2\nB: 1, 2\nC: 1, 2");
    let rows = |flags: &str| {
        folder.run(&format!("pict model.pict {flags}")).succeeds().out.lines().count() - 1
    };
    assert_eq!(["/o:1", "-O:1.9", "/o:max", "/o:3 /C /p /x:5 /f:text"].map(rows), [2, 2, 8, 8]);
    assert_eq!(folder.run("pict model.pict /r:65543").succeeds().err, "Used seed: 7\n");
    assert_eq!(folder.run("pict model.pict /r=5").succeeds().err, "Used seed: 0\n");
    for flag in
        ["/o:0", "/o:MAX", "/o1", "--o:1", "o:1", "/d:,,", "/n:tab", "/r:", "/c:", "/f", "/z"]
    {
        folder.run(&format!("pict model.pict {flag}")).fails(3, "Input Error: Unknown option");
    }
    folder.run("pict model.pict /o:1 -O:2").fails(3, "given twice");
    for usage in ["pict", "pict /?"].map(|line| folder.run(line)) {
        assert!(usage.code == Some(3) && usage.out.starts_with("Usage: covary pict"), "{usage:?}");
    }
}

#[test]
fn the_first_fault_in_picts_order_decides_the_exit_code() {
    let folder =
        Sandbox::new().with("bad.pict", "A: 1\n[A] = ;").with("none.pict", "A: 1\n[A] = 2;");
    folder.run("pict absent.pict /z").fails(3, "/z");
    folder.run("pict absent.pict /e:absent").fails(4, "cannot read absent.pict");
    folder.run("pict --help").fails(4, "cannot read --help");
    folder.run("pict bad.pict /o:2 /e:absent").fails(6, "cannot read absent");
    folder.run("pict bad.pict /o:2").fails(4, "use 1 or less");
    folder.run("pict bad.pict").fails(5, "Input Error: bad.pict:2:7: expected a number");
    folder.run("pict none.pict /o:2").fails(4, "use 1 or less");
    folder.run("pict none.pict").fails(5, "no valid row");
}

#[test]
fn an_unknown_parameter_and_an_invalid_seed_are_warnings() {
    let folder = Sandbox::new().with("typo.pict", "Size: 1, 2\n[Sise] = 1;");
    let ran = folder.run("pict typo.pict").succeeds();
    assert_eq!(ran.out.lines().count(), 3);
    assert!(ran.err.starts_with("Constraints Warning: typo.pict:2:1: the constraint is dropped"));

    let folder = folder.with("seeds.tsv", "Os\tFs\r\nlinux\tapfs\r\nmac\text4\r\n");
    let ran = folder.run("pict model.pict /e:seeds.tsv").succeeds();
    assert!(ran.out.lines().nth(1).unwrap().starts_with("mac\text4\t"));
    assert!(ran.err.starts_with("Seeding Warning: seeds.tsv:2:1: the row is dropped"), "{ran:?}");
}

#[test]
fn output_is_laid_out_as_picts() {
    let folder = Sandbox::new().with("odd.pict", "\u{feff}A @ 1: \"a (2), !b");
    let out = |flags: &str| folder.run(&format!("pict odd.pict /n:!{flags}")).succeeds().out;
    assert_eq!(out(""), "\u{feff}A\n\"a\n!b\n");
    assert_eq!(out(" /s"), "Combinations:   2\nGenerated tests:2\nGeneration time:0:00:00\n");
    let row = |value| {
        format!("  [\n    {{\n      \"key\": \"A\",\n      \"value\": \"{value}\"\n    }}\n  ]")
    };
    assert_eq!(out(" /f:json"), format!("[\n{},\n{}\n]\n", row("\\\"a"), row("b")));
}
