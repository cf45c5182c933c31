use crate::Sandbox;

#[test]
fn a_generated_suite_is_complete_in_either_format() {
    let folder = Sandbox::new();
    for format in ["tsv", "csv"] {
        let suite = folder.run(&format!("generate model.pict --format {format}")).succeeds().out;
        let report = folder.pipe(&suite, "coverage model.pict -").succeeds().out;
        assert!(report.contains("strength 2: 11 of 11 tuples (100%)\ncomplete, in "), "{report}");
    }
}

#[test]
fn an_incomplete_suite_exits_with_1_and_an_unreadable_one_with_2() {
    let folder = Sandbox::new().with("rows.csv", "Os,Fs,Threads\nlinux,ext4,1\nlinux,apfs,8\n");
    let ran = folder.run("coverage model.pict rows.csv");
    assert_eq!(ran.code, Some(1));
    for line in [
        "strength 2: 3 of 11 tuples (27.2%)",
        "  Os = mac, Fs = apfs",
        "  rows.csv:3:1: the row breaks",
    ] {
        assert!(ran.out.contains(line), "{ran:?}");
    }
    folder.run("coverage model.pict absent.csv").fails(2, "cannot read absent.csv");
    folder.pipe("linux,ext4,1\n", "coverage model.pict -").fails(2, "there is no header");
}

#[test]
fn a_model_with_other_marks_reads_back_from_both_commands() {
    let folder = Sandbox::new().with("marks.pict", "A: a; !b\nB: 1; 2\n");
    for command in ["pict marks.pict /d:; /n:!", "generate marks.pict --separator ; --negative !"] {
        let suite = folder.run(command).succeeds().out;
        folder.pipe(&suite, "coverage marks.pict - --separator ; --negative !").succeeds();
    }
}
