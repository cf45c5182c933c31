//! Levels that are known by a label, and values too long to print.

use covary::Labelled;
use covary::prelude::*;

use crate::{causes, failure_of, unsaved};

trait Codec {
    fn ratio(&self) -> u32;
}

struct Gzip;
struct Zstd(u32);

impl Codec for Gzip {
    fn ratio(&self) -> u32 {
        2
    }
}

impl Codec for Zstd {
    fn ratio(&self) -> u32 {
        self.0
    }
}

#[covary::test(config = unsaved(), fork)]
#[require(|codec, fast| codec != "gzip" || !fast)]
#[should_panic(expected = "cause: codec = zstd, step = square")]
fn trait_objects_and_closures(
    #[cover(labelled!["gzip" => Box::new(Gzip), "zstd" => Box::new(Zstd(3))].weights([1, 2]))]
    codec: Box<dyn Codec>,
    #[cover(labelled!["double" => |n: u32| n * 2, "square" => |n| n * n])] step: impl Fn(u32) -> u32,
    fast: bool,
) {
    assert!(!fast || codec.ratio() == 3);
    assert!(step(codec.ratio()) < 9);
}

fn codecs() -> impl Space<Value = Labelled<Box<dyn Codec>>> {
    labelled!["gzip" => Box::new(Gzip) as Box<dyn Codec>, #[cfg(any())] "gone" => Gone, "zstd" => Box::new(Zstd(3))]
}

#[covary::test]
#[example(codec in "zstd")]
fn a_shared_list_keeps_its_labels(#[cover(codecs())] codec: Labelled<Box<dyn Codec>>) {
    assert_eq!(codec.ratio() == 2, codec.label() == "gzip");
}

#[test]
fn a_secret_is_in_no_report_and_no_saved_case() {
    let folder = tempfile::tempdir().unwrap();
    let plan = |keys| exhaustive(keys).regressions(folder.path()).name("signs");
    let test = |key: Labelled<&str>| assert!(key.len() < 7);
    let report = plan(labelled!["short" => "abc", "long" => "hunter2"].named("key"))
        .try_run(test)
        .unwrap_err()
        .to_string();
    let path = crate::lines_with(&report, "saved: ")[0].strip_prefix("saved: ").unwrap();
    let saved = std::fs::read_to_string(path).unwrap();
    assert!(saved.contains("\nkey = long\n") && !(saved + &report).contains("hunter2"));

    let again = plan(labelled!["long" => "hunter2", "short" => "abc"].named("key")).try_run(test);
    assert!(again.unwrap_err().to_string().starts_with("signs failed on the case saved in"));
}

#[test]
fn long_values_are_cut_in_the_report_alone() {
    let texts = values(["a".repeat(70_000), "a".repeat(35_000) + &"ba".repeat(17_500)]);
    let plan = pairwise((texts.named("text"), each::<bool>().named("flag")));
    let failure = failure_of(plan, |(text, _)| assert_eq!(text, text.replace('b', "")));
    assert!(failure.to_string().len() < 8_000, "{failure}");
    assert!(causes(&failure)[0].contains("…(69,852 more characters, hash "), "{failure}");
    assert!(failure.minimal_case().unwrap().len() > 70_000);
}
