//! A fixture with a complete table of expectations, and what two mistakes in the table look like.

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
    Fixture::new(animal).set("kind", |animal| &mut animal.kind, ["kitten", "tiger", "lion"]).set(
        "age",
        |animal| &mut animal.age,
        0..=3,
    )
}

fn says(sound: &'static str) -> impl Fn(&mut Animal) {
    move |animal| assert_eq!(animal.howl(), sound)
}

fn only_young_kittens_meow() {
    animals(&mut Animal::default())
        .expect(["/kitten/0", "/kitten/1"], says("meow"))
        .expect(["/kitten/2|3", "/tiger", "/lion"], says("gao"))
        .run();
}

fn main() {
    only_young_kittens_meow();
    println!("The right table passes.");

    let unsaved = Config { failure_persistence: None, ..Config::default() };
    let wrong = animals(&mut Animal::default())
        .expect(["/"], says("gao"))
        .plan(|plan| plan.name("all_say_gao").config(unsaved))
        .try_run();
    println!("\nA table that expects \"gao\" everywhere:\n{}", wrong.unwrap_err());

    let incomplete = animals(&mut Animal::default())
        .expect(["/kitten/0|1"], says("meow"))
        .expect(["/kitten/2|3", "/tiger", "/lion/0|1|2"], says("gao"))
        .try_run();
    println!("\nA table that forgets the oldest lion:\n{}", incomplete.unwrap_err());
}
