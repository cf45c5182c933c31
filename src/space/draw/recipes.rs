//! How a strategy's value is drawn: plainly, pinned, or walked, by the style of its case.

use std::rc::Rc;

use covary_engine::Random;

use super::drawing::Drawing;
use crate::space::choice::{
    Choice, Recipe, Refusal, Script, ShrinkStep, Source, Start, Style, Whole,
};
use crate::space::generator::{Generator, Strategies};
use crate::space::steering::{
    Pins, Policy, is_steerable, to_extremes, to_repeats, to_something_short,
};

/// The bytes of `Debug` text that a walk may look at. One in so many has a long value, and more.
const BUDGET: usize = 5_000;
const LONG_WALKS: usize = 12;
const LONG_BUDGET: usize = 24_000;

impl Drawing<'_> {
    pub(super) fn recipe(
        &mut self,
        generator: &Generator,
        strategies: &Strategies,
        draft: &Choice,
    ) -> Result<Choice, Refusal> {
        let is_free = self.source.depth > 0 && self.dependents == 0;
        let (mut recipe, steps) = match draft {
            // A long list has too many to grow them all twice.
            Choice::Recipe(recipe) if recipe.class < strategies.classes() && is_free => {
                return Ok(draft.clone());
            }
            Choice::Recipe(recipe) if recipe.class < strategies.classes() => {
                (Recipe::clone(recipe), 0)
            }
            _ => {
                let shares_key = self.source.shares_key();
                let class = generator.picked(draft).filter(|&class| class < strategies.classes());
                let class = class.unwrap_or_else(|| self.pick(generator, strategies.classes()));
                let steps = if let Style::Simplest(steps) = self.source.style { steps } else { 0 };
                match self.steered(generator, strategies, class, draft) {
                    Some(recipe) if steps > 0 => (recipe, steps),
                    // Its own code may panic at an extreme, as `x + 1` does, and then has no such value.
                    Some(recipe) if strategies.builds(&recipe) => {
                        return Ok(Choice::Recipe(Rc::new(recipe)));
                    }
                    Some(Recipe { aim: Some(_), .. }) => {
                        return Err(self.emptiness("has none in that class"));
                    }
                    _ if strategies.fixed.is_some() => {
                        (Recipe::new(class, Start::Seed(0), &self.source.config), steps)
                    }
                    // One seed gives one value, wherever the strategy is the same.
                    _ if shares_key => {
                        let start = Start::Pinned(Pins::NONE.seed(&mut Random::new(0)));
                        (Recipe::new(class, start, &self.source.config), steps)
                    }
                    _ => (pinned(class, &Pins::NONE, self.source), steps),
                }
            }
        };
        let why = match strategies.simplify(&mut recipe, steps) {
            Ok(_) => return Ok(Choice::Recipe(Rc::new(recipe))),
            Err(_) if steps > 0 && strategies.check(&recipe).is_ok() => {
                return Ok(Choice::Recipe(Rc::new(recipe)));
            }
            Err(why) => format!("cannot draw a value for `{}`: {why}", self.name),
        };
        // An empty range panics in proptest's code, and other earlier values may give another.
        Err(if self.dependents > 0 { Refusal::empty(why) } else { Refusal::mistake(why) })
    }

    /// `None` for a plain draw.
    fn steered(
        &mut self,
        generator: &Generator,
        strategies: &Strategies,
        class: usize,
        draft: &Choice,
    ) -> Option<Recipe> {
        let (config, source) = (Rc::clone(&self.source.config), &mut *self.source);
        if let Choice::Open(Some(label)) = draft
            && let Some(aim) =
                strategies.inferred(&config).iter().position(|known| *known.label == **label)
        {
            let inferred = &strategies.inferred(&config)[aim];
            let mut recipe = Recipe { aim: Some(aim), ..pinned(class, &inferred.pins, source) };
            if inferred.is_simplified {
                recipe.path.push(ShrinkStep::Simplify);
            }
            return Some(recipe);
        }
        // A bug may need one argument special, and another in the middle of its range.
        let is_plain = matches!(source.style, Style::Plain | Style::Simplest(_) | Style::Keys(_))
            || source.percent(8);
        if is_plain || !strategies.may_steer || !is_steerable() {
            return None;
        }
        let survey = if self.dependents > 0 {
            strategies.brief_survey(class)
        } else {
            strategies.survey(class, &config)
        };
        let twin =
            source.earlier.recipes.iter().rfind(|(type_id, _)| *type_id == generator.form_type);
        // A seed most likely gives the same value of a like strategy. A path might lead another one
        // out of its values, so only the numbers of a walk are followed.
        if let Some((_, twin)) =
            twin.cloned().filter(|_| source.wants_relation() && source.percent(35))
        {
            let recipe = Recipe::new(class, twin.start, &config);
            let Some(script) = twin.script.as_ref().filter(|_| survey.may_be_walked) else {
                return Some(recipe);
            };
            let kept = if survey.has_gaps { Vec::new() } else { script.kept.clone() };
            let script = Script { kept, ..Script::clone(script) };
            return Some(strategies.walked(&recipe, script, Policy::Stay, BUDGET)?.0);
        }
        let recipe_of = |seed| Recipe::new(class, Start::Pinned(seed), &config);
        let measure = &|seed| strategies.words_read(recipe_of(seed));
        let (is_long, style) = (source.below(LONG_WALKS) == 0, source.style);
        let (seed, walks) = match style {
            Style::Classes => (to_extremes(survey, true, source, measure), false),
            _ if style == Style::Cluster || source.depth > 0 || !survey.may_be_walked => {
                (to_extremes(survey, false, source, measure), false)
            }
            Style::Related if source.percent(50) => {
                (to_extremes(survey, false, source, measure), source.percent(40))
            }
            _ if is_long => (Pins::NONE.seed(&mut source.random), true),
            Style::Rising => match to_repeats(survey, source, measure) {
                Some(seed) => (seed, false),
                None => (to_something_short(survey, source), true),
            },
            _ => (to_something_short(survey, source), true),
        };
        let recipe = recipe_of(seed);
        let script = Script {
            shrinks_texts: walks && source.percent(40),
            // A gap may hide a range of them that shrinks to an end which it leaves out.
            shrinks_floats: walks && !survey.has_gaps && source.percent(60),
            ..Script::default()
        };
        let budget = match walks {
            false if matches!(source.style, Style::Related) => 0,
            false => return Some(recipe),
            true if is_long => LONG_BUDGET,
            true => BUDGET,
        };
        let policy = match source.style {
            Style::Small(bound) => Policy::Small(bound.min(source.pick(&[1, 2, 3, 64])), source),
            _ => Policy::Related(source),
        };
        // Its numbers are for the later values to follow, also where it took no step.
        let (walked, numbers) = strategies.walked(&recipe, script, policy, budget)?;
        source
            .earlier
            .wholes
            .extend(numbers.wholes.iter().take(8).map(|&number| Whole::from(number)));
        source.earlier.lengths.extend((numbers.length > 0).then_some(numbers.length));
        Some(if walked.path.is_empty() { recipe } else { walked })
    }
}

fn pinned(class: usize, pins: &Pins, source: &mut Source) -> Recipe {
    Recipe::new(class, Start::Pinned(pins.seed(&mut source.random)), &source.config)
}
