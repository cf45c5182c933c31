//! Projective spaces over a finite field, as tables of incidence.

use itertools::Itertools;

use crate::bits::{BitMatrix, BitWord, WORD};
use crate::generate::construct::array::{Shape, digits};
use crate::generate::construct::field::Field;
use crate::lists::{Lists, PushAll, sort_by_key};

const MAX_BYTES: usize = 1 << 28;

/// The points and hyperplanes of a projective space. One vector names one of each.
pub(super) struct ProjectiveSpace {
    pub(super) field: Field,
    /// Those that columns may take come first.
    pub(super) vectors: Vec<Vec<usize>>,
    pub(super) usable: usize,
    /// For each usable point, the hyperplanes through it.
    planes_through: BitMatrix,
    /// The usable points of each hyperplane. One more entry has them all.
    pub(super) points_on: Vec<Vec<u16>>,
}

impl ProjectiveSpace {
    /// Whether its points can be numbered, and its tables have room.
    pub(super) fn fits(shape: Shape) -> bool {
        let points = shape.least_rows() / (shape.levels - 1);
        let bytes_of_a_point = points / 8 + points / shape.levels * 2;
        points < u16::MAX.into() && points * bytes_of_a_point <= MAX_BYTES
    }

    pub(super) fn new(shape: Shape, affine: bool) -> Self {
        let field = Field::new(shape.levels);
        let vector = |number| digits(number, shape.levels, shape.strength);
        let mut numbers = (0..shape.least_rows())
            .filter(|&number| vector(number).into_iter().find(|&digit| digit != 0) == Some(1))
            .into_vec();
        sort_by_key(&mut numbers, |number| number % shape.levels == 0);
        let vectors = numbers.iter().map(|&number| vector(number)).into_vec();
        let usable = if affine { shape.least_rows() / shape.levels } else { vectors.len() };
        let mut planes_through = BitMatrix::new(usable, vectors.len());
        let mut points_on = vec![Vec::new(); vectors.len()];
        // Each first digit is 0 or 1, so only the products with the other digits are listed.
        let parts = numbers.iter().map(|n| (n % shape.levels, n / shape.levels)).into_vec();
        for (point, vector) in vectors.iter().enumerate() {
            let products = field.dot_products(&vector[1..]);
            let minus_first = (0..field.order).find(|&other| field.add(vector[0], other) == 0);
            let zero_at = [Some(0), minus_first];
            for other in parts.iter().positions(|&(one, rest)| Some(products[rest]) == zero_at[one])
            {
                if point < usable {
                    planes_through.insert(point, other);
                }
                points_on[point].push_all((other < usable).then_some(other as u16));
            }
            points_on[point].shrink_to_fit();
        }
        points_on.push((0..usable as u16).into_vec());
        Self { field, vectors, usable, planes_through, points_on }
    }

    /// The hyperplane that these columns span. If they are dependent, no point completes them,
    /// and it is the entry that has all points.
    pub(super) fn span(&self, columns: &[usize], points: &[usize]) -> usize {
        let everything = self.vectors.len();
        let mut span = everything;
        let (through, stride) = (&*self.planes_through, self.planes_through.stride);
        for word in 0..stride {
            let mut planes = BitWord::MAX;
            for &column in columns {
                planes &= through[points[column] * stride + word];
            }
            match planes {
                0 => {}
                _ if span < everything || !planes.is_power_of_two() => return everything,
                _ => span = WORD * word + planes.trailing_zeros() as usize,
            }
        }
        span
    }
}
