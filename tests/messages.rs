//! What the compiler says about the usual mistakes. `TRYBUILD=overwrite` records it anew.

#[test]
fn mistakes_get_messages_that_say_what_to_write() {
    trybuild::TestCases::new().compile_fail("tests/ui/*.rs");
}
