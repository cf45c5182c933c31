//! What numbers and texts have in common: which of their kinds are classes, and how one is drawn.

use std::cmp::Ordering;

use covary_engine::LevelId;
use itertools::Itertools;

use crate::space::case::Datum;
use crate::space::domain::{Domain, Simpler};
use crate::space::pool::{Pool, Style};
use crate::space::whole::Whole;

/// How often a kind is drawn before its bounds are taken to leave it no value.
const TRIES: usize = 48;

/// A type of scalar within some bounds.
pub(super) trait Scalar {
    type Kind: Copy + 'static;

    /// With their labels, the narrowest first. Together they hold every value.
    fn kinds(&self) -> Vec<(Self::Kind, &'static str)>;
    fn has_one_value(kind: Self::Kind) -> bool;
    /// How much there is to try in a kind. 1 for a single value.
    fn weight(kind: Self::Kind) -> usize;
    fn is_of(&self, kind: Self::Kind, datum: &Datum) -> bool;
    fn admits(&self, datum: &Datum) -> bool;
    fn simpler(&self, datum: &Datum, number: usize) -> Simpler;

    // What these give need not be admitted.

    fn of_kind(&self, kind: Self::Kind, pool: &mut Pool) -> Datum;
    /// `None` for a style that draws by kind.
    fn in_style(&self, pool: &mut Pool) -> Option<Datum>;
    /// Made from an earlier value.
    fn related(&self, pool: &mut Pool) -> Option<Datum>;
    /// Other numbers give other values, as far as the type has them.
    fn numbered(&self, number: usize) -> Datum;
}

pub(super) struct ScalarDomain<S: Scalar> {
    scalar: S,
    /// Each kind that has a value within the bounds, with one of them. The user's own values are
    /// classes of no kind, and come last.
    classes: Vec<(Option<S::Kind>, String, Datum)>,
    /// Each class as many times as its weight.
    tickets: Vec<usize>,
}

impl<S: Scalar> ScalarDomain<S> {
    pub(super) fn new(scalar: S, special: Vec<(String, Datum)>) -> Self {
        let mut pool = Pool::in_style(0, Style::Classes);
        let with_witness = |(kind, label): (S::Kind, &str)| {
            let mut drawn = std::iter::repeat_with(|| scalar.of_kind(kind, &mut pool)).take(TRIES);
            let witness = drawn.find(|datum| scalar.admits(datum) && scalar.is_of(kind, datum))?;
            Some((Some(kind), label.to_owned(), witness))
        };
        let own = special.into_iter().map(|(label, datum)| (None, label, datum));
        let classes = scalar.kinds().into_iter().filter_map(with_witness).chain(own).collect_vec();
        let weights = classes.iter().map(|(kind, ..)| kind.map_or(1, S::weight));
        let tickets = weights.enumerate().flat_map(|(class, weight)| vec![class; weight]).collect();
        Self { scalar, classes, tickets }
    }

    /// The rows have had each argument in each class, so a class with more to give comes more often.
    fn pick_class(&self, pool: &mut Pool) -> usize {
        if pool.depth == 0 { pool.pick(&self.tickets) } else { pool.below(self.classes.len()) }
    }

    fn in_class(&self, class: usize, pool: &mut Pool) -> Datum {
        let (kind, _, witness) = &self.classes[class];
        let mut drawn =
            std::iter::from_fn(|| Some(self.scalar.of_kind((*kind)?, pool))).take(TRIES);
        drawn
            .find(|own| self.admits(own) && self.fits(class as LevelId, own))
            .unwrap_or_else(|| witness.clone())
    }
}

impl<S: Scalar> Domain for ScalarDomain<S> {
    fn classes(&self) -> Vec<String> {
        self.classes.iter().map(|(_, label, _)| label.clone()).collect()
    }

    fn fits(&self, class: LevelId, datum: &Datum) -> bool {
        match &self.classes[usize::from(class)] {
            (Some(kind), _, _) => self.scalar.is_of(*kind, datum),
            (None, _, special) => special.is_same_scalar(datum),
        }
    }

    fn has_one_value(&self, class: LevelId) -> bool {
        self.classes[usize::from(class)].0.is_none_or(S::has_one_value)
    }

    fn class_of(&self, datum: &Datum) -> Option<LevelId> {
        let special =
            |(kind, _, own): &(Option<_>, _, Datum)| kind.is_none() && own.is_same_scalar(datum);
        let special = self.classes.iter().position(special).map(|class| class as LevelId);
        special
            .or_else(|| (0..self.classes.len() as LevelId).find(|&class| self.fits(class, datum)))
    }

    fn admits(&self, datum: &Datum) -> bool {
        self.scalar.admits(datum)
            || self.classes.iter().any(|(_, _, own)| own.is_same_scalar(datum))
    }

    fn draw(&self, class: Option<LevelId>, pool: &mut Pool) -> Datum {
        let is_fit =
            |own: &Datum| self.admits(own) && class.is_none_or(|class| self.fits(class, own));
        let mut datum = pool.key().map(|key| self.scalar.numbered(key)).filter(is_fit);
        if datum.is_none() && pool.wants_relation() {
            datum = std::iter::from_fn(|| self.scalar.related(pool)).take(3).find(is_fit);
        }
        let styled = |pool: &mut Pool| self.scalar.in_style(pool).filter(is_fit);
        let datum = datum.or_else(|| styled(pool)).unwrap_or_else(|| {
            let class = class.map_or_else(|| self.pick_class(pool), usize::from);
            self.in_class(class, pool)
        });
        match &datum {
            Datum::Whole(whole) => pool.wholes.push(*whole),
            Datum::Float(float) => pool.floats.push(*float),
            Datum::Text(text) => {
                pool.lengths.extend([text.len(), text.chars().count()].into_iter().dedup());
                pool.texts.push(text.clone());
            }
            Datum::List(_) | Datum::Tree(_) => {}
        }
        datum
    }

    fn simplest(&self, class: Option<LevelId>) -> Datum {
        let mut best = self.classes[class.map_or(0, usize::from)].2.clone();
        let mut number = 0;
        loop {
            match self.simpler(&best, number) {
                Simpler::Is(own)
                    if self.admits(&own) && class.is_none_or(|class| self.fits(class, &own)) =>
                {
                    best = own
                }
                Simpler::End => return best,
                _ => number += 1,
            }
        }
    }

    fn simpler(&self, datum: &Datum, number: usize) -> Simpler {
        self.scalar.simpler(datum, number)
    }

    fn compare(&self, first: &Datum, second: &Datum) -> Ordering {
        match (first, second) {
            (Datum::Whole(first), Datum::Whole(second)) => first.cmp(second),
            (Datum::Float(first), Datum::Float(second)) => first.total_cmp(second),
            (Datum::Text(first), Datum::Text(second)) => first.cmp(second),
            _ => Ordering::Equal,
        }
    }

    fn encode(&self, datum: &Datum, words: &mut Vec<String>) {
        words.push(match datum {
            Datum::Float(float) => format!("f{:x}", float.to_bits()),
            Datum::Text(text) => {
                format!("t{}", text.chars().map(|own| format!("{:x}", u32::from(own))).join("-"))
            }
            other => other.whole().iter().join(""),
        });
    }

    fn decode(&self, words: &mut dyn Iterator<Item = &str>) -> Option<Datum> {
        let word = words.next()?;
        let letter = |code| char::from_u32(u32::from_str_radix(code, 16).ok()?);
        let datum = match word.split_at_checked(1)? {
            ("f", bits) => Datum::Float(f64::from_bits(u64::from_str_radix(bits, 16).ok()?)),
            ("t", codes) => Datum::Text(
                codes.split_terminator('-').map(letter).collect::<Option<String>>()?.into(),
            ),
            _ => Datum::Whole(Whole::parse(word)?),
        };
        self.admits(&datum).then_some(datum)
    }
}
