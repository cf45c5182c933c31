use covary::prelude::*;

#[derive(Debug, Cover)]
#[cover(depth = 3)]
enum Tree {
    Leaf,
    Node(Box<Tree>),
}

#[derive(Debug, Cover)]
#[require(|low, hihg| low <= hihg)]
struct Misspelt {
    low: bool,
    high: bool,
}

#[derive(Debug, Cover)]
#[require(|flag| flag)]
enum RuleOnEnum {
    On { flag: bool },
}

#[derive(Debug, Cover)]
enum SpaceOnVariant {
    #[cover(values([1, 2]))]
    Level(u8),
}

#[derive(Debug, Cover)]
struct Twice {
    #[cover(values([1]))]
    #[sample(0..9)]
    n: u8,
}

#[derive(Debug, Cover)]
enum AllSkipped {
    #[cover(skip)]
    Only,
}

fn main() {
    // A type with a mistake still has a space, so its uses add no errors.
    let _ = each::<Tree>();
}
