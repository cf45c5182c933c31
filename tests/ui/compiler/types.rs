use covary::prelude::*;

#[derive(Debug, Cover)]
struct NoLevels {
    file: std::fs::File,
}

#[derive(Debug, Cover)]
struct StrategyAsSpace {
    #[cover(proptest::strategy::Just(1))]
    n: u8,
}

#[derive(Debug, Cover)]
struct WrongType {
    #[cover(values(["one"]))]
    n: u8,
}

#[derive(Debug, Cover)]
struct RangeOfFloats {
    #[cover(0.0..1.0)]
    share: f64,
}

#[derive(Debug, Cover)]
struct SpaceAsASample {
    #[sample(values([1, 2]))]
    threads: u8,
}

fn main() {
    pairwise(each::<bool>()).run(|flag| flag);
}
