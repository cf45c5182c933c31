//! Model files of other tools, under each command.

use crate::Sandbox;

const MODELS: [&str; 4] = [
    "[Parameter]\nx1 (int) : 0, 1\nx2 (int) : 0, 1\n[Constraint]\nx1 + x2 < 2\n",
    "<System><Parameters>
       <Parameter name='x1' type='0'><values><value>0</value><value>1</value></values></Parameter>
       <Parameter name='x2' type='0'><values><value>0</value><value>1</value></values></Parameter>
     </Parameters><Constraints><Constraint text='x1 * x2 = 0'/></Constraints></System>",
    "Model Two\nParameters:\nx1: [0..1]\nx2: {0 1}\nConstraints:\n# x1 == 1 => x2 == 0 #\n",
    "p cnf 2 1\n-1 -2 0\n",
];

#[test]
fn each_command_tells_each_format_by_its_content() {
    for model in MODELS {
        let folder = Sandbox::new().with("model", model);
        let suite = folder.pipe(model, "generate -").succeeds().out;
        let mut lines = Vec::from_iter(suite.lines());
        lines.sort_unstable();
        assert_eq!(lines, ["0\t0", "0\t1", "1\t0", "x1\tx2"]);
        let report = folder.pipe(&suite, "coverage model -").succeeds().out;
        assert!(report.ends_with("3 of 3 tuples (100%)\ncomplete, in 3 rows\n"), "{report}");
        assert!(
            folder.run("sizes model --seeds 1 --time 0").succeeds().out.contains("3 valid rows")
        );
        if cfg!(unix) {
            let ran = folder.run("run model -- test {x1}{x2} != 11").succeeds();
            assert!(ran.out.starts_with("3 rows covered all 3 tuples"), "{ran:?}");
        }
        assert_eq!(folder.run("pict model").code, Some(4));
    }
}

#[test]
fn a_flag_names_the_format() {
    let both = "Model Both Parameters:\na: {x, y}\nConstraints:\n# a == x #\n";
    let folder = Sandbox::new().with("both", both);
    folder
        .run("generate both")
        .fails(2, "both:1:1: this looks like CTWedge and also reads as PICT");
    let named = Sandbox::new().with("both.ctw", both).run("generate both.ctw").succeeds();
    assert_eq!(named.out, "a\nx\n");
    assert_eq!(folder.run("generate both --model-format CTWedge").succeeds().out, "a\nx\n");
    assert!(!folder.run("generate both --model-format pict").succeeds().err.contains("warning"));
    folder.run("generate both --model-format dimacs").fails(2, "both:1:1: expected the header");
}

#[test]
fn every_unusable_value_is_named_on_request_and_under_pict() {
    let model = "Gear: 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11\n[Gear] > 10;\n";
    let folder = Sandbox::new().with("gears.pict", model);
    assert!(folder.run("generate gears.pict").succeeds().err.contains("`Gear = 8` and 2 more"));
    for command in ["generate gears.pict --all", "pict gears.pict"] {
        assert!(folder.run(command).succeeds().err.contains("`Gear = 9` and `Gear = 10`"));
    }
}
