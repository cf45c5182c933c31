//! The answers of a walk through a value tree. The shrinker edits them, and walks again.

/// A change that is not one of a number: a sum of what it does to the value's text, and how many
/// like it were offered up to it.
pub(crate) type Change = (u64, usize);

#[derive(Debug, Clone, Default)]
pub(crate) struct Script {
    /// Each number as it was drawn, and where it is led.
    pub(crate) targets: Vec<(i128, i128)>,
    pub(crate) shrinks_texts: bool,
    pub(crate) shrinks_floats: bool,
    pub(crate) kept: Vec<Change>,
    /// Those that the last walk took back.
    pub(crate) refused: Vec<Change>,
}

impl Script {
    pub(crate) fn target_of(&mut self, drawn: i128, new: &mut dyn FnMut() -> i128) -> i128 {
        if let Some(&(_, target)) = self.targets.iter().find(|pair| pair.0 == drawn) {
            return target;
        }
        let target = new();
        self.targets.push((drawn, target));
        target
    }

    pub(crate) fn keeps(&mut self, change: Change) -> bool {
        let is_kept = self.kept.contains(&change);
        self.refused.extend((!is_kept).then_some(change));
        is_kept
    }
}
