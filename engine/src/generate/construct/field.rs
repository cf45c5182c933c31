//! Finite fields.
//!
//! An element is a polynomial over the prime field, written as a number in base `p`. Tables of
//! sums and products cost `q²`, which is no more than any array built from them.

use crate::model::LevelId;

pub(in crate::generate) struct Field {
    pub(in crate::generate) order: usize,
    /// Its powers are all the elements but zero.
    pub(super) generator: usize,
    sums: Vec<LevelId>,
    products: Vec<LevelId>,
}

impl Field {
    /// `order` must be a prime power.
    pub(in crate::generate) fn new(order: usize) -> Self {
        let prime = least_divisor(order);
        let mut sums = vec![0; order * order];
        for a in 0..order {
            for b in 0..order {
                let high = usize::from(sums[a / prime * order + b / prime]);
                sums[a * order + b] = (high * prime + (a + b) % prime) as LevelId;
            }
        }
        let mut field = Self { order, generator: 0, sums, products: vec![0; order * order] };
        let powers = (1..order)
            .map(|overflow| field.powers_of_x(prime, overflow))
            .find(|powers| powers.len() == order - 1)
            .expect("every finite field has a primitive polynomial");
        field.generator = powers[1 % powers.len()];
        for (i, a) in powers.iter().enumerate() {
            for (j, b) in powers.iter().enumerate() {
                field.products[a * order + b] = powers[(i + j) % powers.len()] as LevelId;
            }
        }
        field
    }

    /// One period of 1, x, x², …, if the first power that overflows an element equals `overflow`.
    fn powers_of_x(&self, prime: usize, overflow: usize) -> Vec<usize> {
        let top = self.order / prime;
        let mut powers = vec![1];
        while powers.len() < self.order {
            let last = powers[powers.len() - 1];
            match (0..last / top).fold(last % top * prime, |sum, _| self.add(sum, overflow)) {
                1 => break,
                next => powers.push(next),
            }
        }
        powers
    }

    pub(in crate::generate) fn add(&self, a: usize, b: usize) -> usize {
        self.sums[a * self.order + b] as usize
    }

    pub(in crate::generate) fn multiply(&self, a: usize, b: usize) -> usize {
        self.products[a * self.order + b] as usize
    }

    pub(in crate::generate) fn inverse(&self, a: usize) -> Option<usize> {
        (1..self.order).find(|&b| self.multiply(a, b) == 1)
    }

    /// 1, `base`, `base²`, …
    pub(super) fn powers(&self, base: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(1), move |&last| Some(self.multiply(last, base)))
    }

    /// The products of `vector` with every vector, in the order of `digits`.
    pub(super) fn dot_products(&self, vector: &[usize]) -> Vec<usize> {
        let mut products = vec![0];
        for &coordinate in vector {
            let known = products.len();
            for scalar in 1..self.order {
                let term = self.multiply(scalar, coordinate);
                for index in 0..known {
                    products.push(self.add(products[index], term));
                }
            }
        }
        products
    }
}

/// The least prime that divides `number`, which is at least 2.
pub(super) fn least_divisor(number: usize) -> usize {
    (2..=number.isqrt()).find(|&divisor| number.is_multiple_of(divisor)).unwrap_or(number)
}

pub(in crate::generate) fn is_prime(number: usize) -> bool {
    number > 1 && least_divisor(number) == number
}

pub(super) fn is_prime_power(number: usize) -> bool {
    number > 1 && {
        let prime = least_divisor(number);
        prime.pow(number.ilog(prime)) == number
    }
}

/// The least order of a field that has `elements` elements or more.
pub(in crate::generate) fn next_order(elements: usize) -> usize {
    (elements..).find(|&order| is_prime_power(order)).expect("the primes do not end")
}
