//! The tutorial, the cookbook and the manual. This module has only documentation.
//!
//! Start with the [tutorial], which takes ten minutes. The [cookbook] then has a short recipe for
//! each task, and for moving over from other tools. The other pages are the manual.
//!
//! | About | Pages |
//! |---|---|
//! | Writing a test | [Tests](tests), [moving a suite](moving), [spaces], [ordinary types](types), [generics], [dependent values](dependent), [coverage] |
//! | Other kinds of test | [Async](async_tests), [snapshots](snapshot_tests), [quickcheck], [slow tests](slow_tests) |
//! | When it fails | [Failures](failures), [causes] |
//! | State and order | [Fixtures](fixtures), [order], [learning](learn) |
//! | Tables and models | [Suites](suites), [sizes], [model files](model_files), [other formats](formats), [PICT](pict) |
//! | The commands | [`covary`](command), [`covary run`](run), [cargo features](cargo_features), [test order](cargo_order) |
//! | How it works | [Engine](engine), [constructions], [benchmarks], [architecture], [glossary] |

/// A module for each page. Its examples are tests wherever the features that they need are on.
macro_rules! pages {
    ($($module:ident = $file:literal $(, $feature:literal)*;)*) => {$(
        #[cfg_attr(not(doctest), doc = covary_macros::__manual_page!($file))]
        #[cfg_attr(
            all(doctest $(, feature = $feature)*),
            doc = include_str!(concat!("../docs/", $file))
        )]
        pub mod $module {
            // Has cargo document the page again when it changes.
            const _: &str = include_str!(concat!("../docs/", $file));
        }
    )*};
}

pages! {
    architecture = "architecture.md";
    benchmarks = "benchmarks.md";
    cargo_features = "cargo-features.md";
    command = "command.md";
    constructions = "constructions.md";
    cookbook = "cookbook.md", "async", "order", "pict", "quickcheck";
    coverage = "coverage.md";
    engine = "engine.md";
    explore = "explore.md";
    failures = "failures.md";
    fixtures = "fixtures.md", "fixture";
    formats = "formats.md", "formats";
    learn = "learn.md", "learn";
    model_files = "model-files.md", "pict";
    moving = "moving.md", "quickcheck";
    order = "order.md", "order";
    pict = "pict.md";
    quickcheck = "quickcheck.md", "quickcheck";
    run = "run.md";
    sizes = "sizes.md", "suite";
    slow_tests = "slow-tests.md", "row-per-test";
    spaces = "spaces.md";
    states = "states.md";
    suites = "suites.md", "suite";
    tests = "tests.md";
    text = "text.md", "regex";
    tutorial = "tutorial.md";
    types = "types.md";
}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
