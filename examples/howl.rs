//! A fixture with a complete table of expectations, and what two mistakes in the table look like.
//!
//! `cargo run --features fixture --example howl`

use covary::Failure;
use covary::fixture::Fixture;
use proptest::test_runner::Config;

#[derive(Default)]
struct Animal {
    kind: &'static str,
    age: u8,
}

impl Animal {
    fn howl(&self) -> &'static str {
        if self.kind == "kitten" && self.age <= 1 { "meow" } else { "gao" }
    }
}

// The whole test is these three functions.

fn animals(animal: &mut Animal) -> Fixture<'_, Animal> {
    let (kinds, ages) = (["kitten", "tiger", "lion"], 0..=3);
    Fixture::new(animal).set("kind", |it| &mut it.kind, kinds).set("age", |it| &mut it.age, ages)
}

fn says(sound: &'static str) -> impl Fn(&mut Animal) {
    move |animal| assert_eq!(animal.howl(), sound)
}

#[cfg_attr(test, test)]
fn only_young_kittens_meow() {
    animals(&mut Animal::default())
        .expect(["/kitten/0", "/kitten/1"], says("meow"))
        .expect(["/kitten/2|3", "/tiger", "/lion"], says("gao"))
        .run();
}

fn gao_everywhere() -> Failure {
    let unsaved = Config { failure_persistence: None, ..Config::default() };
    animals(&mut Animal::default())
        .expect(["/"], says("gao"))
        .plan(|plan| plan.name("all_say_gao").config(unsaved))
        .try_run()
        .unwrap_err()
}

fn oldest_lion_forgotten() -> Failure {
    animals(&mut Animal::default())
        .expect(["/kitten/0|1"], says("meow"))
        .expect(["/kitten/2|3", "/tiger", "/lion/0|1|2"], says("gao"))
        .try_run()
        .unwrap_err()
}

fn main() {
    only_young_kittens_meow();
    println!("The right table passes.");
    println!("\nA table that expects \"gao\" everywhere:\n{}", gao_everywhere());
    println!("\nA table that forgets the oldest lion:\n{}", oldest_lion_forgotten());
}

#[test]
fn both_mistakes_are_reported_at_their_paths() {
    assert!(gao_everywhere().to_string().contains("\nfailed at: /kitten/0 and /kitten/1\n"));
    assert!(oldest_lion_forgotten().to_string().ends_with("nothing was run:\n  /lion/3"));
}
