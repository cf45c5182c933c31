//! The passes for the values of strategies that a walk has led.
//!
//! Such a tree has used up its own shrinking. So its script is edited, and it is walked again.

use covary_engine::lists::Lists;

use super::search::Search;
use super::spots::{Edit, Spot};
use crate::space::choice::{Choice, Script};
use crate::space::generator::Form;
use crate::space::steering::{Numbers, Policy};

/// The bytes of `Debug` text that one walk may look at.
const BUDGET: usize = 400_000;
/// A value that has no script gets one if it is this short, and has a large number twice.
const LONGEST_TO_SCRIPT: usize = 500;
const LARGE: u128 = 16;

impl Spot {
    pub(super) fn script(&self) -> Option<&Script> {
        if let Choice::Recipe(recipe) = &self.choice { recipe.script.as_deref() } else { None }
    }

    fn text(&self, choice: &Choice) -> Option<String> {
        let (Form::Strategies(strategies), Choice::Recipe(recipe)) =
            (&*self.generator.form, choice)
        else {
            return None;
        };
        strategies.text(recipe)
    }

    fn walked(&self, script: Script) -> Option<(Choice, Script)> {
        let (Form::Strategies(strategies), Choice::Recipe(recipe)) =
            (&*self.generator.form, &self.choice)
        else {
            return None;
        };
        let (recipe, _) = strategies.walked(recipe, script, Policy::Stay, BUDGET)?;
        let script = Script::clone(recipe.script.as_ref()?);
        Some((Choice::Recipe(recipe.into()), script))
    }

    /// Its script, with all that a whole walk is offered.
    fn whole_script(&self) -> Option<Script> {
        Some(self.walked(self.script().cloned().unwrap_or_default())?.1)
    }
}

impl Search<'_> {
    /// Keeps each change that was taken back, and then lets all texts shrink.
    pub(super) async fn keep_changes(&mut self, index: usize) {
        let mut turn = 0;
        while let Some(mut script) = self
            .spot(index)
            .filter(|spot| spot.script().is_some())
            .and_then(|spot| spot.whole_script())
        {
            match script.refused.get(turn) {
                Some(&change) => script.kept.push(change),
                None if !script.shrinks_texts && turn == script.refused.len() => {
                    script.shrinks_texts = true
                }
                None => return,
            }
            turn += usize::from(self.attempt_scripts(vec![(index, script)]).await != Some(true));
        }
    }

    /// Each number falls with all its equals in any value, then with its neighbours, and then alone.
    pub(super) async fn lower_targets(&mut self) {
        let led = self.spots_with_scripts();
        let scripts = |search: &Self| {
            led.iter()
                .filter_map(|&index| Some((index, search.spot(index)?.whole_script()?)))
                .into_vec()
        };
        let targets = scripts(self).iter().map(|(_, script)| script.targets.clone()).concatenated();
        let shared = targets.iter().map(|target| target.1).into_set();
        for (reach, &value) in [0, 1]
            .into_iter()
            .map(|reach| shared.iter().rev().map(move |value| (reach, value)))
            .concatenated()
        {
            let known = scripts(self);
            let group = known
                .iter()
                .map(|(_, script)| {
                    script
                        .targets
                        .iter()
                        .filter(|target| target.1.abs_diff(value) <= reach)
                        .map(|target| target.0)
                })
                .concatenated();
            if group.len() > 1 {
                self.lower_group(known, &group, value).await;
            }
        }
        for (drawn, _) in targets {
            let known = scripts(self);
            let target = known.iter().find_map(|(_, script)| {
                script.targets.iter().find(|target| target.0 == drawn).map(|target| target.1)
            });
            self.lower_group(known, &[drawn], target.unwrap_or(0)).await;
        }
    }

    /// Those that have one, and those that need one for their equal numbers to fall together.
    fn spots_with_scripts(&self) -> Vec<usize> {
        let numbers = |spot: &Spot| {
            let is_open = matches!(&spot.choice, Choice::Recipe(recipe) if recipe.path.is_empty() || recipe.script.is_some());
            let text =
                spot.text(&spot.choice).filter(|text| is_open && text.len() <= LONGEST_TO_SCRIPT);
            text.map_or(Vec::new(), |text| Numbers::of(&text).wholes)
        };
        let all = self.spots.0.iter().filter(|spot| !spot.is_nested).map(numbers).concatenated();
        let is_shared = |number: &i128| {
            number.unsigned_abs() > LARGE && all.iter().filter(|other| *other == number).count() > 1
        };
        self.spots.find(&|_, spot| {
            spot.script().is_some() || !spot.is_nested && numbers(spot).iter().any(is_shared)
        })
    }

    /// A binary search for how far the numbers that were `drawn` can fall, from around `value`.
    async fn lower_group(&mut self, scripts: Vec<(usize, Script)>, drawn: &[i128], value: i128) {
        let (mut fails_at, mut passes_at, mut next) = (value, 0, 0);
        while fails_at != next {
            let mut moved = scripts.clone();
            for (_, script) in &mut moved {
                script
                    .targets
                    .iter_mut()
                    .filter(|target| drawn.contains(&target.0))
                    .for_each(|target| target.1 += next - value);
            }
            // Below its strategy's own end, a number no longer changes.
            *if self.attempt_scripts(moved).await == Some(false) {
                &mut passes_at
            } else {
                &mut fails_at
            } = next;
            next = fails_at + (passes_at - fails_at) / 2;
        }
    }

    /// Whether the case still fails, unless it has not changed.
    async fn attempt_scripts(&mut self, scripts: Vec<(usize, Script)>) -> Option<bool> {
        let mut edits: Vec<Edit> = Vec::new();
        for (index, script) in scripts {
            let spot = self.spot(index)?;
            let (new, _) = spot.walked(script)?;
            let [old_text, new_text] =
                [&spot.choice, &new].map(|choice| spot.text(choice).unwrap_or_default());
            if Numbers::of(&old_text).may_shrink_to(&Numbers::of(&new_text)) {
                edits.push((index, new));
            }
        }
        if edits.is_empty() { None } else { Some(self.attempt(&edits).await) }
    }
}
