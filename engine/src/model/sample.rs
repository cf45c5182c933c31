//! Small random models, and brute-force answers about them, for tests.

use itertools::Itertools;

use super::cell::{Cell, LevelId, Row};
use super::definition::{Factor, Group, Guard, LevelSpec, Model, NamedFormula};
use super::family::Family;
use super::formula::{Formula, LevelSet};
use crate::random::Random;

impl Model {
    /// Unconstrained factors `f0`, `f1`, … with levels `0`, `1`, ….
    pub(crate) fn of_widths(widths: &[usize]) -> Self {
        let factor = |(id, &width): (usize, &usize)| {
            Factor::new(
                format!("f{id}"),
                (0..width).map(|level| LevelSpec::new(level.to_string())).collect(),
            )
        };
        Self { factors: widths.iter().enumerate().map(factor).collect(), ..Self::default() }
    }

    /// Adds a constraint that no row holds all of `cells`.
    pub(crate) fn excluding(mut self, name: &str, cells: &[Cell]) -> Self {
        let is = |&(factor, level): &Cell| Formula::In(factor, [level].into_iter().collect());
        let formula = !Formula::All(cells.iter().map(is).collect());
        self.constraints.push(NamedFormula { name: name.to_owned(), formula });
        self
    }

    /// A model with any mix of the features, small enough to list. It may have no valid row.
    pub(crate) fn sample(random: &mut Random) -> Self {
        let widths =
            (0..1 + random.below(6)).map(|_| 1 + random.below(3) + random.below(2)).collect_vec();
        let mut model = Self::of_widths(&widths);
        let [guards, negatives, own_strengths, results, stronger, groups] =
            [3, 3, 5, 6, 4, 4].map(|odds| random.below(odds) == 0);
        for id in 0..widths.len() {
            if guards && id > 0 && random.below(2) == 0 {
                let factor = random.below(id);
                model.factors[id].guard =
                    Some(Guard { factor, levels: some_levels(widths[factor], random) });
            }
            let factor = &mut model.factors[id];
            for level in &mut factor.levels[1..] {
                level.is_negative = negatives && random.below(4) == 0;
                level.weight = 1 + random.below(2) as u32;
            }
            factor.strength = (own_strengths && random.below(2) == 0).then(|| 1 + random.below(4));
            factor.is_result = results && id > 0 && random.below(3) == 0;
        }
        for index in 0..random.below(4) {
            let formula = Formula::Any((0..2).map(|_| model.sample_formula(3, random)).collect());
            model.constraints.push(NamedFormula { name: format!("c{index}"), formula });
        }
        let some_factors = |random: &mut Random| {
            let factors =
                (0..1 + random.below(4)).map(|_| random.below(widths.len())).collect_vec();
            Family::new(factors, 1 + random.below(3))
        };
        for _ in 0..usize::from(stronger) * (1 + random.below(2)) {
            model.stronger.push(some_factors(random));
        }
        for _ in 0..usize::from(groups) * (1 + random.below(2)) {
            let Family { factors, strength } = some_factors(random);
            model
                .groups
                .push(Group { factors, strength: (random.below(3) > 0).then_some(strength) });
        }
        model
    }

    /// A model whose one constraint is a long disjunction, over a factor too wide to tabulate.
    pub(crate) fn tangled(random: &mut Random) -> Self {
        let mut model = Self::of_widths(&[301, 3, 3, 2]);
        let one = |random: &mut Random| some_levels(3, random);
        let term = |_| {
            let wide = Formula::In(0, [random.below(301) as LevelId].into_iter().collect());
            Formula::All(vec![Formula::In(1, one(random)), wide, Formula::In(2, one(random))])
        };
        let formula = Formula::Any((0..70).map(term).collect());
        model.constraints.push(NamedFormula { name: "tangle".to_owned(), formula });
        model
    }

    /// Switches, and a few wider factors, under clauses of two or three cells. Near the ratio where
    /// rows run out, propagation misses many conflicts.
    pub(crate) fn of_clauses(factors: usize, clauses: usize, random: &mut Random) -> Self {
        let widths = (0..factors).map(|_| 2 + usize::from(random.below(6) == 0)).collect_vec();
        (0..clauses).fold(Self::of_widths(&widths), |model, _| {
            let length = 2 + usize::from(random.below(5) > 0);
            let cell = |_| (random.below(factors), random.below(2) as LevelId);
            let cells = (0..length).map(cell).unique_by(|&(factor, _)| factor).collect_vec();
            model.excluding("", &cells)
        })
    }

    pub(crate) fn sample_formula(&self, depth: usize, random: &mut Random) -> Formula {
        let parts = |random: &mut Random| {
            (0..2 + random.below(3)).map(|_| self.sample_formula(depth - 1, random)).collect()
        };
        match random.below(if depth == 0 { 1 } else { 5 }) {
            0 | 1 => {
                let factor = random.below(self.factors.len());
                Formula::In(factor, some_levels(self.factors[factor].width(), random))
            }
            2 => !Formula::Any(parts(random)),
            3 => Formula::Any(parts(random)),
            _ => Formula::All(parts(random)),
        }
    }

    /// Every valid row in lexicographic order, by trying them all.
    pub(crate) fn valid_rows(&self) -> Vec<Row> {
        let rows = self
            .factors
            .iter()
            .map(|factor| 0..factor.width() as LevelId)
            .multi_cartesian_product();
        rows.filter(|row| self.allows(row)).collect()
    }
}

fn some_levels(width: usize, random: &mut Random) -> LevelSet {
    (0..width.div_ceil(2)).map(|_| random.below(width) as LevelId).collect()
}
