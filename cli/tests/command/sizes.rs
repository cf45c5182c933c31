use crate::Sandbox;

#[test]
fn sizes_prints_its_report_and_draws_its_plot() {
    let folder = Sandbox::new();
    let report =
        folder.run("sizes model.pict --seeds 3 --time 0.01 --plot plot.svg").succeeds().out;
    let last = report.lines().nth(9).unwrap().split_whitespace().take(5).collect::<Vec<_>>();
    assert_eq!(last, ["3", "6", "best", "6", "6"], "{report}");
    assert!(
        report.contains("exhaustive: 6 valid rows") && report.contains("over 3 seeds"),
        "{report}"
    );
    let plot = std::fs::read_to_string(folder.0.path().join("plot.svg")).unwrap();
    assert!(plot.contains("Coverage of 11 tuples at strength 2"), "{plot}");

    let ran = folder.run("sizes model.pict --time 0.01 --plot plot.svg/plot.svg");
    ran.fails(2, "cannot write plot.svg/plot.svg");
    folder.run("sizes model.pict --plot model.pict").fails(2, "--plot would overwrite model.pict");
}
