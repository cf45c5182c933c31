//! The passes that make numbers, texts and the values of strategies plainer.

use covary_engine::lists::sort_by;

use super::company::{Company, equals};
use super::search::Search;
use super::spots::Spot;
use super::tree_walk::TreeWalk;
use crate::space::choice::{Choice, MOST_STEPS_TO_SIMPLEST, Whole};
use crate::space::generator::{Form, Simpler};

/// Numbers this close may be related.
const NEAR: u128 = 4;
/// Each part of a group of equal values is tried, for up to so many after its first.
const MOST_IN_GROUP: usize = 4;
/// How many of the numbers after one are tried as its partner.
const PARTNERS: usize = 4;
/// A number that is stuck tries each step up to this, since it may have to keep a remainder.
const LONGEST_ODD_STEP: u128 = 16;

impl Search<'_> {
    /// Tries each simplification of a value. After a success the same number is tried again on the
    /// new value, which makes the walk through a whole number a binary search. After two, the bolder
    /// one before it is, so that a value does not creep.
    async fn lower(&mut self, index: usize, companies: &[Company]) {
        let (mut number, mut last_success) = (0, None);
        'numbers: while let Some(spot) = self.spot(index) {
            match spot.simpler(number) {
                Simpler::End => break,
                Simpler::Skip => {}
                Simpler::Is(new) => {
                    for company in companies {
                        let steps = self.steps;
                        if let Some(edits) = company.edits(&self.spots, index, new.clone()) {
                            self.attempt(&edits).await;
                        }
                        if self.steps > steps
                            && self.spot(index).is_some_and(|now| now.choice != spot.choice)
                        {
                            if last_success.replace(number) == Some(number) {
                                number = number.saturating_sub(1);
                                last_success = Some(number);
                            }
                            continue 'numbers;
                        }
                    }
                }
            }
            number += 1;
        }
    }

    pub(super) async fn lower_alone(&mut self, index: usize) {
        let spot = &self.spots.0[index];
        match spot.choice {
            Choice::Text(_) => {
                self.lower(index, &[Company::None, Company::Lengths, Company::Indices]).await
            }
            Choice::Level(_) if spot.number().is_none() => {}
            _ => self.lower(index, &[Company::None]).await,
        }
    }

    /// With all its equals, and with its neighbours. Before the first, each number becomes its rank
    /// among them all, which keeps every comparison.
    pub(super) async fn lower_together(&mut self, index: usize) {
        if index == 0 {
            self.rank().await;
        }
        let Some(spot) = self.spot(index).filter(Spot::can_fall) else { return };
        let equals = equals(&self.spots, index);
        let neighbours = self.spots.find(&|at, other| match (&spot.choice, &other.choice) {
            (Choice::Whole(mine), Choice::Whole(other)) => {
                at != index && mine.minus(*other).magnitude <= NEAR
            }
            (Choice::Text(mine), Choice::Text(other)) => at != index && other.contains(&**mine),
            _ => false,
        });
        if equals.first().is_none_or(|&first| first > index) {
            let neighbours = if neighbours == equals { Vec::new() } else { neighbours };
            self.lower(index, &[Company::Equals(equals), Company::Neighbours(neighbours)]).await;
        }
    }

    async fn rank(&mut self) {
        let mut wholes = Vec::from_iter(self.spots.0.iter().filter_map(|spot| spot.choice.whole()));
        sort_by(&mut wholes, &Whole::cmp);
        wholes.dedup();
        let (zero, mut edits) =
            (Whole::from(wholes.partition_point(|whole| whole.is_negative)), Vec::new());
        for (index, spot) in self.spots.0.iter().enumerate() {
            if let Some(Ok(rank)) = spot.choice.whole().map(|whole| wholes.binary_search(&whole)) {
                edits.push((index, Choice::Whole(Whole::from(rank).minus(zero))));
            }
        }
        if wholes.len() > 1 {
            self.attempt(&edits).await;
        }
    }

    /// The others may be equal by chance, as a capacity of 2 is to a key of 2, and hold it back.
    pub(super) async fn lower_with_some_equals(&mut self, index: usize) {
        if !self.spots.0[index].can_fall() {
            return;
        }
        let (all, steps) = (equals(&self.spots, index), self.steps);
        let later = Vec::from_iter(all.iter().copied().filter(|&other| other > index));
        for part in (1..if later.len() <= MOST_IN_GROUP { 1 << later.len() } else { 0 }).rev() {
            let some = Vec::from_iter(
                (0..later.len()).filter(|place| part >> place & 1 == 1).map(|place| later[place]),
            );
            if some != all && self.steps == steps {
                self.lower(index, &[Company::Equals(some)]).await;
            }
        }
    }

    /// Lowers a number while a later one keeps their sum, or their difference.
    pub(super) async fn move_amounts(&mut self, index: usize) {
        if self.spots.0[index].number().is_none() || !self.spots.0[index].can_fall() {
            return;
        }
        let partners = self.spots.find(&|at, other| at > index && other.number().is_some());
        for &partner in partners.iter().take(PARTNERS) {
            for company in [Company::Counterweight(partner), Company::Neighbours(vec![partner])] {
                // Most pairs are not related at all, which the whole way and the least step show.
                for step in [u128::MAX, 1] {
                    let edits = self
                        .stepped(index, step)
                        .and_then(|new| company.edits(&self.spots, index, new));
                    if let Some(edits) = edits
                        && self.attempt(&edits).await
                    {
                        self.lower(index, std::slice::from_ref(&company)).await;
                    }
                }
            }
        }
    }

    /// The number at `index`, up to `step` nearer to its simplest value.
    fn stepped(&self, index: usize, step: u128) -> Option<Choice> {
        let spot = self.spot(index)?;
        let Simpler::Is(simplest) = spot.simpler(0) else { return None };
        let distance = spot.number()?.minus(simplest.whole().unwrap_or(Whole::ZERO));
        Some(spot.with_number(
            spot.number()?.minus(Whole::signed(distance.is_negative, distance.magnitude.min(step))),
        ))
    }

    /// Steps of each small size, and the same with the other sign.
    pub(super) async fn try_near_numbers(&mut self, index: usize) {
        for size in 1..=LONGEST_ODD_STEP {
            let mut step = size;
            while let Some(new) = self.stepped(index, step) {
                let mirrored =
                    new.whole().filter(|new| new.magnitude <= LONGEST_ODD_STEP).map(Whole::negated);
                if self.attempt_one(index, new).await {
                    step = step.saturating_mul(2);
                } else if step > size {
                    step /= 2;
                } else {
                    if let Some(mirrored) = mirrored {
                        self.attempt_one(index, Choice::Whole(mirrored)).await;
                    }
                    break;
                }
            }
        }
    }

    /// Replaces a letter of a text wherever it stands, in all texts.
    pub(super) async fn lower_letters(&mut self, index: usize) {
        let mut place = 0;
        while let Some(Spot { choice: Choice::Text(text), generator, .. }) = self.spot(index)
            && let (Form::Scalar(scalars, _), Some((at, letter))) =
                (&*generator.form, text.char_indices().nth(place))
        {
            place += 1;
            let plainer =
                scalars.scalar.plain_letters().iter().take_while(|&&plain| plain != letter);
            for plain in plainer.filter(|_| text.find(letter) == Some(at)) {
                let mut edits = Vec::new();
                for (other, spot) in self.spots.0.iter().enumerate() {
                    if let Choice::Text(text) = &spot.choice {
                        edits.push((
                            other,
                            Choice::Text(text.replace(letter, &plain.to_string()).into()),
                        ));
                    }
                }
                if self.attempt(&edits).await {
                    break;
                }
            }
        }
    }

    /// A large value that plays no part falls in one run, where a walk takes one for each step.
    pub(super) async fn jump_to_simplest(&mut self, index: usize) {
        let Spot { choice: Choice::Recipe(recipe), generator, .. } = self.spots.0[index].clone()
        else {
            return;
        };
        let Form::Strategies(strategies) = &*generator.form else { return };
        let (text, mut simplest) = (strategies.text(&recipe), recipe.unshrunk());
        // A walk may have gone on from a jump that ended at its limit of steps.
        if strategies.simplify(&mut simplest, MOST_STEPS_TO_SIMPLEST).is_ok()
            && !simplest.is_on_the_way_to(&recipe)
            && strategies.text(&simplest).is_some_and(|simplest| Some(simplest) != text)
        {
            self.attempt_one(index, Choice::Recipe(simplest.into())).await;
        }
    }

    /// Tells whether its turn was over first. Others must get one, in case this tree never ends.
    pub(super) async fn walk(&mut self, index: usize, turn: usize) -> bool {
        let Spot { choice: Choice::Recipe(recipe), generator, .. } = self.spots.0[index].clone()
        else {
            return false;
        };
        let Form::Strategies(strategies) = &*generator.form else { return false };
        let others =
            self.spots.find(&|at, spot| at != index && matches!(spot.choice, Choice::Recipe(_)));
        let mut walk = TreeWalk::new(strategies, &recipe);
        for _ in 0..if others.is_empty() { usize::MAX } else { turn } {
            let Some(proposal) = walk.propose() else { return false };
            if self.attempt_one(index, Choice::Recipe(proposal.into())).await {
                walk.accept();
            }
        }
        true
    }
}
