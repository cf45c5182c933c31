//! Walks a value tree through its shrinking, and stops each number where it is wanted.
//!
//! A tree offers one change after another: an element less, an earlier arm, a number halved. Each
//! is seen in the value's `Debug` text, and is kept or taken back. A number shrinks by binary
//! search, so the answers can lead it to any value between its own and its simplest.

use super::numbers::Numbers;
use super::tree::AnyTree;
use crate::space::choice::{Script, ShrinkPath, ShrinkStep, Source};

/// A binary search ends after this many steps.
const LONGEST_SEARCH: usize = 130;
/// What one look costs beside its text, in bytes.
const LOOK: usize = 24;

/// Where the numbers go that a script does not name.
pub(crate) enum Policy<'a> {
    Stay,
    /// Among this many from their simplest on.
    Small(usize, &'a mut Source),
    /// To an earlier number or length of the case, or beside one.
    Related(&'a mut Source),
}

/// Follows `script`, and completes it. It ends after looking at about `budget` bytes.
pub(crate) fn walk(
    tree: &mut dyn AnyTree,
    script: &mut Script,
    mut policy: Policy<'_>,
    budget: usize,
) -> (ShrinkPath, Numbers) {
    let mut walker = Walker { tree, path: ShrinkPath::default(), budget };
    let (mut before, mut offered, mut led) = (walker.look(), Vec::new(), None);
    let mut has_skipped = matches!(policy, Policy::Stay);
    script.refused.clear();
    while walker.budget > 0 && walker.step(ShrinkStep::Simplify) {
        let after = walker.look();
        let is_kept = match after.changed_number(&before) {
            Some((old, new)) => {
                let target = match led {
                    Some((value, target)) if value == old => target,
                    _ => script.target_of(old, &mut || policy.target(old, new)),
                };
                if (target - old).signum() != (new - old).signum() {
                    led = None;
                    false
                } else {
                    let reached;
                    (reached, before) = walker.lead(after, (old, new), target);
                    led = Some((reached, target));
                    continue;
                }
            }
            None if after.rest == before.rest && after.wholes.len() == before.wholes.len() => {
                script.shrinks_texts
                    || after.texts == before.texts
                    || script.keeps((after.texts.wrapping_sub(before.texts), 0))
            }
            None => {
                let kind = after.rest.wrapping_sub(before.rest);
                offered.push(kind);
                let change = (kind, offered.iter().filter(|&&offer| offer == kind).count());
                // A float's first step goes all the way to its simplest.
                if kind == after.fractions.wrapping_sub(before.fractions)
                    && policy.drops_a_float(script)
                {
                    script.kept.push(change);
                }
                script.keeps(change)
            }
        };
        if is_kept {
            before = after;
        } else {
            walker.take_back();
            // A list first offers to drop each entry in turn. Only the shrinker needs to see those.
            if offered.len() == 1
                && after.length + 1 == before.length
                && !std::mem::replace(&mut has_skipped, true)
            {
                walker.skip(after.length);
            }
        }
    }
    (walker.path, before)
}

struct Walker<'a> {
    tree: &'a mut dyn AnyTree,
    path: ShrinkPath,
    budget: usize,
}

impl Walker<'_> {
    fn step(&mut self, step: ShrinkStep) -> bool {
        self.path.push(step);
        self.tree.step(step)
    }

    fn look(&mut self) -> Numbers {
        let seen = Numbers::of(&format!("{:?}", self.tree.value()));
        self.budget = self.budget.saturating_sub(LOOK + seen.bytes);
        seen
    }

    fn take_back(&mut self) {
        let mut steps = 0;
        while steps < LONGEST_SEARCH && self.step(ShrinkStep::Complicate) {
            steps += 1;
        }
    }

    fn skip(&mut self, offers: usize) {
        for _ in 0..offers {
            self.budget = self.budget.saturating_sub(LOOK);
            if self.budget > 0 && self.step(ShrinkStep::Simplify) {
                self.take_back();
            }
        }
    }

    /// Leads a number that has just gone from `old` to `new` as near to `target` as it goes. Its
    /// search can be foreseen to within one, so most steps need no look. Gives where it is then, and
    /// the whole value.
    fn lead(
        &mut self,
        mut seen: Numbers,
        (old, new): (i128, i128),
        target: i128,
    ) -> (i128, Numbers) {
        // As if it fell, whatever its sign.
        let sign = (old - new).signum();
        let (mut high, mut now, target) = (sign * old, sign * new, sign * target);
        let (mut low, mut last_seen, mut is_seen) = (now - (high - now), new, true);
        for steps in 0.. {
            // At the end of its search, one more step would change something else.
            let is_over =
                now == target || now > target && now <= low + 1 || steps >= LONGEST_SEARCH;
            if !is_seen && (is_over || now.abs_diff(target) <= 1) {
                let after = self.look();
                last_seen = after.changed_number(&seen).map_or(last_seen, |(_, new)| new);
                (seen, now, is_seen) = (after, sign * last_seen, true);
            } else if is_over
                || !self.step(if now < target {
                    ShrinkStep::Complicate
                } else {
                    ShrinkStep::Simplify
                })
            {
                if is_seen {
                    break;
                }
                now = target;
            } else {
                (low, high) = if now < target { (now + 1, high) } else { (low, now) };
                (now, is_seen) = (low + (high - low) / 2, false);
            }
        }
        (last_seen, seen)
    }
}

impl Policy<'_> {
    fn drops_a_float(&mut self, script: &Script) -> bool {
        match self {
            Self::Small(_, source) | Self::Related(source) => {
                script.shrinks_floats && source.percent(50)
            }
            Self::Stay => false,
        }
    }

    /// For a number whose first step goes from `old` to `new`, which is half of its way.
    fn target(&mut self, old: i128, new: i128) -> i128 {
        let (simplest, away) = (new.saturating_sub(old - new), (old - new).signum());
        let simplest = if simplest.abs() == 1 { 0 } else { simplest };
        let is_on_the_way =
            |number: &i128| (simplest.min(old) - 1..=simplest.max(old)).contains(number);
        match self {
            Self::Stay => old,
            Self::Small(bound, source) => {
                let small = simplest
                    + away * (source.below(*bound + 1) as i128 - i128::from(simplest != 0));
                if old.abs_diff(simplest) > 2 * *bound as u128 && source.percent(90) {
                    small
                } else {
                    old
                }
            }
            Self::Related(source) => {
                let mut related = (0..4).map_while(|_| source.earlier_number()).find(is_on_the_way);
                related = related
                    .map(|number| number + source.pick(&[0, 0, 0, 0, 0, 1, -1]))
                    .filter(|_| source.percent(75));
                // The first is best small, so that the later ones can reach it.
                let target = related.unwrap_or_else(|| {
                    simplest + (old - simplest) / (1 << source.pick(&[0, 0, 1, 2, 4]))
                });
                source.earlier.wholes.push(target.into());
                target
            }
        }
    }
}
