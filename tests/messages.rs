//! What the compiler says about the usual mistakes. `TRYBUILD=overwrite` records it anew.

#[test]
fn mistakes_get_messages_that_say_what_to_write() {
    let cases = trybuild::TestCases::new();
    cases.compile_fail("tests/ui/*.rs");
    // These are partly in the compiler's own words, which change from one release to the next,
    // and they list some of the spaces that exist.
    if rustversion::cfg!(stable(1.95)) && cfg!(feature = "pict") {
        cases.compile_fail("tests/ui/compiler/*.rs");
    }
}
