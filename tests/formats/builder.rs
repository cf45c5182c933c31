//! Models from code.

use covary::formats::Builder;
use covary::pairwise;

use crate::{ACTS, model, valid_rows};

#[test]
fn it_says_all_that_a_file_does() {
    let built = Builder::new()
        .keep_row([("Heat", "1300"), ("Clay", "bone china"), ("Glazed", "true")])
        .keep_row([("Heat", "900"), ("Glazed", "false")])
        .invalid("Heat", [-1])
        .constraint(r#"Clay = "earthen" => Heat < 1300 && !Glazed"#)
        .constraint("Heat * Hours <= 9000")
        .relation(["Clay", "Heat", "Hours"], 3)
        .relation(["Heat", "Hours", "Glazed"], 3)
        .parameter("Clay", ["stone", "bone china", "earthen"])
        .parameter("Heat", (900..=1300).step_by(200))
        .parameter("Hours", [2, 8])
        .parameter("Glazed", [true, false]);
    let [built, read] = [built.build().unwrap(), model(ACTS)].map(|own| pairwise(own).suite());
    assert_eq!(built.unwrap().to_string(), read.unwrap().to_string());
}

#[test]
fn backticks_take_any_name() {
    let builder = Builder::new().parameter("native-tls", [false, true]).parameter("7", [6, 7]);
    let model = builder.constraint("`native-tls` <=> `7` = 7").build().unwrap();
    assert_eq!(valid_rows(&model), ["false 6", "true 7"]);
}

#[test]
fn each_mistake_is_named() {
    let base = || Builder::new().parameter("size", 1..3).parameter("fast", [false, true]);
    let cases = [
        (Builder::new(), "the model has no parameter to cover; give it at least one"),
        (base().parameter("size", [1]), "two parameters are named `size`; rename one"),
        (base().parameter("none", 0..0), "`none` has no valid value; give it at least one"),
        (base().invalid("size", [2]), "`size` lists `2` twice; remove one"),
        (base().invalid("sise", [0]), "unknown parameter `sise`; did you mean `size`?"),
        (base().auxiliary("fats"), "unknown parameter `fats`; did you mean `fast`?"),
        (
            base().parameter("all", 0..),
            "the model is past the limit of 65,535 values for one parameter",
        ),
        (
            base().auxiliary("fast").relation(["size", "fast"], 2),
            "`fast` needs no coverage; take it out of the relation",
        ),
        (base().keep_row([("size", 1), ("size", 2)]), "the row gives `size` twice; remove one"),
        (
            base().constraint("fast").keep_row([("fast", false)]),
            "row 1 of the test set breaks the constraint `fast`; change or remove it",
        ),
        (
            base().constraint("fast").constraint("fast &&\n sise > 1"),
            "constraint 2:2:2: unknown parameter `sise`; did you mean `size`?",
        ),
    ];
    for (builder, message) in cases {
        assert_eq!(builder.build().unwrap_err().to_string(), message);
    }
}
