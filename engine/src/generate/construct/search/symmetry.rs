//! Groups that permute columns and levels, and the rows that a starter's orbit takes.
//!
//! A group acts on points, `column * levels + level`. It turns the columns in equal cycles, and
//! permutes the levels of every column alike. It may leave the last few levels alone, which a
//! smaller array then covers among themselves (Meagher and Stevens, 2005; Lobb, Colbourn,
//! Danziger, Stevens and Torres-Jimenez, 2012).

use itertools::iproduct;

use crate::generate::construct::array::Shape;
use crate::generate::construct::field::{Field, is_prime, is_prime_power};
use crate::lists::{Lists, PushAll};

/// The image of each point.
pub(super) type Permutation = Vec<usize>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum LevelGroup {
    /// Turns the levels in cycles of this length.
    Turns(usize),
    /// `x + b` over a field.
    Translations,
    /// `ax + b` over a field.
    Affine,
    /// `(ax + b) / (cx + d)` over a field and infinity (Chateauneuf, Colbourn and Kreher, 1999).
    Projective,
}

/// A symmetry of each starter itself: it multiplies positions in a cycle, and changes the levels.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Multiplier {
    pub(super) order: usize,
    of_columns: usize,
    /// Levels turn in cycles of this length if the group leaves them alone. Otherwise they are
    /// multiplied by it.
    of_levels: usize,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Symmetry {
    /// Its factors are whole cycles, and perhaps one column that stays in place.
    pub(super) shape: Shape,
    pub(super) cycle: usize,
    /// How many levels `group` leaves alone.
    pub(super) fixed: usize,
    pub(super) group: LevelGroup,
    /// Whether the levels turn one step each time a column comes full circle.
    pub(super) twisted: bool,
    pub(super) multiplier: Option<Multiplier>,
}

impl Symmetry {
    /// The groups worth a try. A few spare columns often allow a better one.
    pub(super) fn all(shape: Shape) -> Vec<Self> {
        let widest = shape.factors + 1 + shape.factors / 5;
        let mut all = Vec::new();
        for (cycle, staying) in iproduct!(1..=widest, 0..=1) {
            let factors = (shape.factors - staying).next_multiple_of(cycle) + staying;
            if factors > widest || (cycle, staying) == (1, 1) {
                continue;
            }
            let shape = Shape { factors, ..shape };
            for (fixed, group) in level_groups(shape) {
                let plain = Self { shape, cycle, fixed, group, twisted: false, multiplier: None };
                // Without a common divisor, a twist gives the same group.
                if staying == 0 && matches!(group, LevelGroup::Turns(n) if gcd(n, cycle) > 1) {
                    all.push(Self { twisted: true, ..plain });
                }
                all.push(plain);
            }
        }
        all
    }

    /// All but its shape and its fixed levels, as numbers.
    pub(super) fn settings(&self) -> Vec<usize> {
        let (group, turns) = match self.group {
            LevelGroup::Turns(length) => (0, length),
            LevelGroup::Translations => (1, 0),
            LevelGroup::Affine => (2, 0),
            LevelGroup::Projective => (3, 0),
        };
        let mut settings = vec![self.cycle, group, turns, self.twisted.into()];
        if let Some(Multiplier { order, of_columns, of_levels }) = self.multiplier {
            settings.extend_from_slice(&[order, of_columns, of_levels]);
        }
        settings
    }

    pub(super) fn of_settings(shape: Shape, fixed: usize, settings: &[usize]) -> Self {
        use LevelGroup::{Affine, Projective, Translations, Turns};
        let group = [Turns(settings[2]), Translations, Affine, Projective][settings[1]];
        let multiplier = match settings[4..] {
            [order, of_columns, of_levels] => Some(Multiplier { order, of_columns, of_levels }),
            _ => None,
        };
        Self { shape, cycle: settings[0], fixed, group, twisted: settings[3] == 1, multiplier }
    }

    /// This group with each multiplier. Only long cycles gain from one.
    pub(super) fn with_multipliers(&self) -> Vec<Self> {
        let units = |modulus| (1..modulus).filter(move |&unit| gcd(unit, modulus) == 1);
        let of_levels = match self.group {
            _ if self.twisted || self.shape.factors >= 3 * self.cycle => Vec::new(),
            LevelGroup::Turns(1) => (1..=self.shape.levels)
                .filter(|n| self.shape.levels % n <= 1)
                .map(|n| (n, n))
                .into_vec(),
            LevelGroup::Turns(n) => units(n).map(|unit| (unit, unit_order(unit, n))).into_vec(),
            _ => Vec::new(),
        };
        let (mut orders, mut symmetries) = (vec![1], Vec::new());
        for of_columns in units(self.cycle) {
            let order = unit_order(of_columns, self.cycle);
            if orders.contains(&order) {
                continue;
            }
            orders.push(order);
            for &(of_levels, level_order) in &of_levels {
                if order.is_multiple_of(level_order) {
                    let multiplier = Some(Multiplier { order, of_columns, of_levels });
                    symmetries.push(Self { multiplier, ..*self });
                }
            }
        }
        symmetries
    }

    pub(super) fn moved(&self) -> usize {
        self.shape.levels - self.fixed
    }

    /// The order of the group on levels.
    pub(super) fn level_order(&self) -> usize {
        let moved = self.moved();
        match self.group {
            LevelGroup::Turns(length) => length,
            LevelGroup::Translations => moved,
            LevelGroup::Affine => moved * (moved - 1),
            LevelGroup::Projective => moved * (moved - 1) * (moved - 2),
        }
    }

    pub(super) fn order(&self) -> usize {
        self.cycle * self.level_order() * self.multiplier.map_or(1, |multiplier| multiplier.order)
    }

    /// Whether the constant rows have a shorter orbit than any starter.
    pub(super) fn has_constant_rows(&self) -> bool {
        matches!(self.group, LevelGroup::Affine | LevelGroup::Projective)
    }

    pub(super) fn generators(&self) -> Vec<Permutation> {
        let on_levels = self.level_generators().into_iter();
        let on_points = on_levels.map(|image| self.permutation(|column, l| (column, image[l])));
        let turn = (self.cycle > 1).then(|| self.turn(1));
        on_points.chain(turn).followed_by(self.multiplication())
    }

    /// Turns the columns by `steps`.
    pub(super) fn turn(&self, steps: usize) -> Permutation {
        let cycled = self.shape.factors - self.shape.factors % self.cycle;
        self.permutation(|column, level| {
            let position = column % self.cycle;
            let level = match self.group {
                LevelGroup::Turns(length) if self.twisted && position + steps >= self.cycle => {
                    self.turned(level, length, 1)
                }
                // A column that stays would need a starter for each level, unless they turn too.
                LevelGroup::Turns(1) if column >= cycled => self.turned(level, self.cycle, steps),
                _ => level,
            };
            let turned = column - position + (position + steps) % self.cycle;
            (if column < cycled { turned } else { column }, level)
        })
    }

    pub(super) fn multiplication(&self) -> Option<Permutation> {
        let Multiplier { of_columns, of_levels, .. } = self.multiplier?;
        Some(self.permutation(|column, level| {
            let position = column % self.cycle;
            let level = match self.group {
                LevelGroup::Turns(length) if length > 1 && level < self.moved() => {
                    level - level % length + level * of_levels % length
                }
                LevelGroup::Turns(1) => self.turned(level, of_levels, 1),
                _ => level,
            };
            (column - position + position * of_columns % self.cycle, level)
        }))
    }

    fn permutation(&self, image: impl Fn(usize, usize) -> (usize, usize)) -> Permutation {
        let Shape { levels, factors, .. } = self.shape;
        let images = iproduct!(0..factors, 0..levels).map(|(column, level)| image(column, level));
        images.map(|(column, level)| column * levels + level).into_vec()
    }

    /// Turns `level` in its cycle of `length` levels. Those past the last whole cycle stay.
    fn turned(&self, level: usize, length: usize, steps: usize) -> usize {
        let first = level - level % length;
        if first + length <= self.moved() { first + (level + steps) % length } else { level }
    }

    fn level_generators(&self) -> Vec<Permutation> {
        let levels = 0..self.shape.levels;
        let field = match self.group {
            LevelGroup::Turns(1) => return Vec::new(),
            LevelGroup::Turns(n) => return vec![levels.map(|l| self.turned(l, n, 1)).into_vec()],
            LevelGroup::Projective => Field::new(self.moved() - 1),
            _ => Field::new(self.moved()),
        };
        let on_field = |image: &dyn Fn(usize) -> usize| {
            levels.clone().map(|x| if x < field.order { image(x) } else { x }).into_vec()
        };
        let shift = |term| on_field(&|x| field.add(x, term));
        if self.group == LevelGroup::Translations {
            return field
                .powers(field.generator)
                .take(field.order.ilog2() as usize)
                .map(shift)
                .into_vec();
        }
        let mut generators = vec![shift(1), on_field(&|x| field.multiply(x, field.generator))];
        if self.group == LevelGroup::Projective {
            let mut inversion = on_field(&|x| field.inverse(x).unwrap_or(field.order));
            inversion[field.order] = 0;
            generators.push(inversion);
        }
        generators
    }
}

/// The most levels that a group leaves alone. Each takes a share of every starter's cells.
pub(super) fn most_fixed(levels: usize) -> usize {
    levels / 3 + usize::from(levels > 3)
}

/// Each group on levels, after the number of levels that it leaves alone.
fn level_groups(shape: Shape) -> Vec<(usize, LevelGroup)> {
    let mut groups = vec![(0, LevelGroup::Turns(1))];
    for fixed in 0..=most_fixed(shape.levels) {
        let moved = shape.levels - fixed;
        let turns = (2..=moved).filter(|&n| moved.is_multiple_of(n) && (n == moved || fixed < n));
        let others = [
            (LevelGroup::Translations, is_prime_power(moved) && !is_prime(moved)),
            (LevelGroup::Affine, shape.strength > 2 && moved > 2 && is_prime_power(moved)),
            (LevelGroup::Projective, shape.strength > 2 && moved > 3 && is_prime_power(moved - 1)),
        ];
        groups.push_all(turns.map(|length| (fixed, LevelGroup::Turns(length))));
        for (group, exists) in others {
            if exists {
                groups.push((fixed, group));
            }
        }
    }
    groups
}

fn gcd(a: usize, b: usize) -> usize {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// The least power of `unit` that is 1 modulo `modulus`.
fn unit_order(unit: usize, modulus: usize) -> usize {
    let next = |&power: &usize| (power != 1).then_some(power * unit % modulus);
    std::iter::successors(Some(unit), next).count()
}
