//! The order of the passes, and the shrinker as its callers see it.
//!
//! proptest asks for one proposal at a time, and keeps the loop to itself. So the search is a
//! future that is pending while a proposal is on trial, and each pass reads as a plain loop.

use std::ops::Deref;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Waker};

use covary_engine::{Error, Solver};

use super::search::{Exchange, Search};
use crate::space::case::Case;
use crate::space::layout::Layout;

/// The slow passes run once the others are stuck, and at the latest after so many rounds: two
/// numbers that must stay close can creep down in turns for ever.
const ROUNDS_PER_SLOW_ROUND: usize = 3;
/// The proposals in a strategy's first turn, where others wait. Each later turn is twice as long.
const FIRST_TURN: usize = 256;

pub(crate) struct Shrinker<'a> {
    search: Option<Pin<Box<dyn Future<Output = ()> + 'a>>>,
    exchange: Rc<Exchange>,
}

impl<'a> Shrinker<'a> {
    pub(crate) fn new(
        layout: Box<dyn Deref<Target = Layout> + 'a>,
        solver: Solver,
        failed: Case,
    ) -> Self {
        let exchange = Rc::<Exchange>::default();
        let shared = Rc::clone(&exchange);
        let search = async move { Search::new(&layout, solver, shared, failed).run().await };
        Self { search: Some(Box::pin(search)), exchange }
    }

    /// A simpler valid case. The one before it counts as a pass, unless it was accepted.
    pub(crate) fn propose(&mut self) -> Option<Case> {
        self.search.take_if(|search| {
            search.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_ready()
        });
        self.exchange.proposal.take()
    }

    /// The case last proposed still fails.
    pub(crate) fn accept(&mut self) {
        self.exchange.is_accepted.set(true);
    }

    /// After the next proposal: whether the one that was accepted before it was dropped after all.
    pub(crate) fn was_no_simpler(&self) -> bool {
        self.exchange.was_no_simpler.take()
    }

    /// Why a simpler value could not be drawn, if that is for the user to mend.
    pub(crate) fn mistake(&self) -> Option<Error> {
        self.exchange.mistake.take()
    }
}

#[derive(Clone, Copy)]
enum Pass {
    OuterPicks,
    Structure,
    InnerPicks,
    Together,
    Alone,
    Letters,
    SimplestRecipe,
    Changes,
    Targets,
    Recipe,
    Joins,
    Order,

    PairsOfPicks,
    RunsWithIndices,
    PairsOfNumbers,
    SomeEquals,
    NearNumbers,
    Arrangements,
}

/// Levels move first, then lists and trees lose parts, and then what is left gets plainer.
#[rustfmt::skip]
const QUICK: [Pass; 12] = [
    Pass::OuterPicks, Pass::Structure, Pass::Joins, Pass::InnerPicks, Pass::Together, Pass::Alone,
    Pass::Letters, Pass::SimplestRecipe, Pass::Changes, Pass::Targets,
    Pass::Recipe, Pass::Order,
];
const SLOW: [Pass; 6] = [
    Pass::PairsOfPicks,
    Pass::RunsWithIndices,
    Pass::PairsOfNumbers,
    Pass::SomeEquals,
    Pass::NearNumbers,
    Pass::Arrangements,
];

impl Search<'_> {
    async fn run(mut self) {
        let mut turn = FIRST_TURN;
        for round in 1.. {
            let steps = self.steps;
            let mut is_unfinished = self.sweep(&QUICK, turn).await;
            if self.steps == steps || round % ROUNDS_PER_SLOW_ROUND == 0 {
                is_unfinished |= self.sweep(&SLOW, turn).await;
            }
            if self.steps == steps && !is_unfinished {
                break;
            }
            turn = turn.saturating_mul(2);
        }
    }

    /// Each pass on each spot. Tells whether a strategy's turn ended before its tree did.
    async fn sweep(&mut self, passes: &[Pass], turn: usize) -> bool {
        let mut is_unfinished = false;
        for pass in passes {
            let mut index = 0;
            while let Some(spot) = self.spot(index) {
                match pass {
                    Pass::OuterPicks if !spot.is_nested => self.lower_pick(index).await,
                    Pass::InnerPicks if spot.is_nested => self.lower_pick(index).await,
                    Pass::OuterPicks | Pass::InnerPicks => {}
                    Pass::Structure => self.prune(index).await,
                    Pass::Joins => self.join(index).await,
                    Pass::Together => self.lower_together(index).await,
                    Pass::Alone => self.lower_alone(index).await,
                    Pass::Letters => self.lower_letters(index).await,
                    Pass::SimplestRecipe => self.jump_to_simplest(index).await,
                    Pass::Changes => self.keep_changes(index).await,
                    Pass::Targets if index == 0 => self.lower_targets().await,
                    Pass::Targets => {}
                    Pass::Recipe if spot.script().is_some() => {}
                    Pass::Recipe => is_unfinished |= self.walk(index, turn).await,
                    Pass::Order => self.sort(index).await,
                    Pass::PairsOfPicks => self.lower_pairs_of_picks(index).await,
                    Pass::RunsWithIndices => self.remove_runs(index, true).await,
                    Pass::PairsOfNumbers => self.move_amounts(index).await,
                    Pass::SomeEquals => self.lower_with_some_equals(index).await,
                    Pass::NearNumbers => self.try_near_numbers(index).await,
                    Pass::Arrangements => self.rearrange(index).await,
                }
                index += 1;
            }
        }
        is_unfinished
    }
}
