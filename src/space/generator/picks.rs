//! The levels among which a generator picks, and their weights and negative marks.

use covary_engine::LevelSpec;

use super::definition::{Form, Generator, Marks};
use super::levels::find_level;
use crate::space::choice::Choice;
use crate::text::counted;

impl Generator {
    /// The levels among which it picks, with their marks. The error follows its name.
    pub(crate) fn levels(&self) -> Result<&[LevelSpec], &str> {
        let levels = self.known.levels.get_or_init(|| {
            let mut levels: Vec<_> = self.labels().into_iter().map(LevelSpec::new).collect();
            self.marks.apply_to(&mut levels).map(|()| levels)
        });
        levels.as_deref().map_err(String::as_str)
    }

    fn labels(&self) -> Vec<String> {
        match &*self.form {
            Form::Levels(levels) => levels.labels().to_vec(),
            Form::Strategies(strategies) => strategies.labels.clone(),
            Form::Variants(payloads) => {
                payloads.iter().map(Self::label).map(String::from).collect()
            }
            _ => Vec::new(),
        }
    }

    pub(crate) fn label(&self) -> &str {
        self.name.as_deref().unwrap_or_default()
    }

    /// The place among its [`levels`](Self::levels) that `choice` has picked.
    pub(crate) fn picked(&self, choice: &Choice) -> Option<usize> {
        match choice {
            Choice::Open(Some(label)) => self.labels().iter().position(|known| *known == **label),
            Choice::Level(index) => usize::try_from(*index).ok(),
            Choice::Variant(index, _) => Some(*index),
            Choice::Recipe(recipe) => Some(recipe.class),
            _ => None,
        }
    }

    /// The draft of the level at `index`.
    pub(crate) fn pick(&self, index: usize) -> Choice {
        match &*self.form {
            Form::Variants(_) => Choice::variant(index, Choice::OPEN),
            Form::Strategies(strategies) => {
                Choice::Open(Some(strategies.labels[index].as_str().into()))
            }
            _ => Choice::Level(index as u128),
        }
    }

    pub(crate) fn is_negative(&self, index: usize) -> bool {
        !self.marks.negative.is_empty()
            && self.levels().is_ok_and(|all| all.get(index).is_some_and(|level| level.is_negative))
    }

    /// How many levels that are marked negative were picked in `choice`.
    pub(crate) fn negatives_in(&self, choice: &Choice) -> usize {
        let shaping = self.shaping();
        let mut count = shaping.picked(choice).map_or(0, |index| shaping.is_negative(index).into());
        for (generator, inner) in self.inside(choice) {
            count += generator.negatives_in(inner);
        }
        count
    }
}

impl Marks {
    pub(crate) fn is_empty(&self) -> bool {
        self.weights.is_none() && self.negative.is_empty()
    }

    /// The error follows the name of the space.
    pub(crate) fn apply_to(&self, levels: &mut [LevelSpec]) -> Result<(), String> {
        if let Some(weights) = &self.weights {
            if weights.len() != levels.len() || weights.contains(&0) {
                return Err(format!(
                    "has {} and the weights {weights:?}; give each level one weight of at least 1",
                    counted(levels.len(), "level")
                ));
            }
            levels.iter_mut().zip(weights).for_each(|(level, &weight)| level.weight = weight);
        }
        for text in &self.negative {
            levels[usize::from(find_level(levels, text)?)].is_negative = true;
        }
        Ok(())
    }
}
