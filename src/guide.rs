//! The tutorial, the cookbook and the manual. This module has only documentation.
//!
//! Start with the [tutorial], which takes ten minutes. The [cookbook] then has a short recipe for
//! each task, and for moving over from other tools. The other pages are the manual.
//!
//! | About | Pages |
//! |---|---|
//! | Writing a test | [Moving a suite](moving), [tests], [ordinary types](types), [text], [states], [spaces], [coverage] |
//! | Running it | [Failures](failures), [exploring](explore), [slow tests](slow_tests) |
//! | Other subjects | [Fixtures](fixtures), [order], [learning](learn), [cargo features](cargo_features) |
//! | Tests in any language | [The command](command), [model files](model_files), [PICT](pict) |
//! | Figures | [Benchmarks](benchmarks) |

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
    benchmarks = "benchmarks.md";
    cargo_features = "cargo-features.md";
    command = "command.md";
    cookbook = "cookbook.md";
    coverage = "coverage.md";
    explore = "explore.md";
    failures = "failures.md";
    fixtures = "fixtures.md", "fixture";
    learn = "learn.md", "learn";
    model_files = "model-files.md", "formats";
    moving = "moving.md", "quickcheck";
    order = "order.md", "order";
    pict = "pict.md";
    slow_tests = "slow-tests.md", "row-per-test", "suite";
    spaces = "spaces.md";
    states = "states.md";
    tests = "tests.md";
    text = "text.md", "regex";
    tutorial = "tutorial.md";
    types = "types.md";
}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
