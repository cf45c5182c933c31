//! A value's `Debug` text as its whole numbers, and sums that tell whether the rest has changed.

/// No sum or difference of two such numbers overflows.
const MOST_DIGITS: usize = 37;

/// The sums do not depend on order, since a set may print its entries in any.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Numbers {
    pub(crate) wholes: Vec<i128>,
    /// Of what stands in quotes.
    pub(super) texts: u64,
    /// Of all else, fractions included.
    pub(super) rest: u64,
    /// Of those fractions alone.
    pub(super) fractions: u64,
    /// The entries of its outermost brackets.
    pub(crate) length: usize,
    pub(super) bytes: usize,
}

impl Numbers {
    pub(crate) fn of(text: &str) -> Self {
        let (bytes, mut seen) = (text.as_bytes(), Self { bytes: text.len(), ..Self::default() });
        let (mut at, mut depth) = (0, 0);
        while at < bytes.len() {
            let (start, first) = (at, bytes[at]);
            at += 1;
            match first {
                b'"' | b'\'' => {
                    while at < bytes.len() && bytes[at] != first {
                        at += if bytes[at] == b'\\' { 2 } else { 1 };
                    }
                    at = bytes.len().min(at + 1);
                    seen.texts = seen.texts.wrapping_add(sum(&bytes[start..at]));
                    continue;
                }
                b'-' | b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' => {
                    while at < bytes.len()
                        && (matches!(bytes[at], b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' | b'_')
                            || matches!(bytes[at..], [b'.', b'0'..=b'9', ..])
                                && bytes[at - 1] != b'.')
                    {
                        at += 1;
                    }
                    if first <= b'9'
                        && at - start <= MOST_DIGITS
                        && let Ok(whole) = text[start..at].parse()
                    {
                        seen.wholes.push(whole);
                        continue;
                    } else if first <= b'9' {
                        seen.fractions = seen.fractions.wrapping_add(sum(&bytes[start..at]));
                    }
                }
                b'(' | b'[' | b'{' => {
                    (depth, seen.length) =
                        (depth + 1, seen.length.max((at + 1 < bytes.len()).into()))
                }
                b')' | b']' | b'}' => depth -= 1,
                b',' if depth == 1 => seen.length += 1,
                _ => {}
            }
            seen.rest = seen.rest.wrapping_add(sum(&bytes[start..at]));
        }
        seen
    }

    /// Whether `other` has smaller numbers, or else differs in the rest and has no more parts.
    pub(crate) fn may_shrink_to(&self, other: &Self) -> bool {
        let size = |own: &Self| {
            own.wholes.iter().fold(0_u128, |sum, whole| sum.saturating_add(whole.unsigned_abs()))
        };
        match (self.rest, self.texts) == (other.rest, other.texts) {
            true => size(other) < size(self),
            false => other.wholes.len() <= self.wholes.len() && other.length <= self.length,
        }
    }

    /// The number that has changed since `before`, as it was and as it is, if nothing else has.
    pub(super) fn changed_number(&self, before: &Self) -> Option<(i128, i128)> {
        if (self.rest, self.texts, self.wholes.len())
            != (before.rest, before.texts, before.wholes.len())
        {
            return None;
        }
        // In a set it may have moved.
        let (mut gone, mut new) = (Vec::new(), Vec::new());
        for (&old, &now) in before.wholes.iter().zip(&self.wholes) {
            if old != now {
                gone.push(old);
                new.push(now);
            }
        }
        let old = gone.iter().find(|old| !new.contains(old)).or(gone.first())?;
        Some((*old, *new.iter().find(|now| !gone.contains(now)).or(new.first())?))
    }
}

fn sum(bytes: &[u8]) -> u64 {
    let (mut sum, mut at) = (0_u64, 0);
    while at < bytes.len() {
        (sum, at) = (
            (sum.rotate_left(5) ^ u64::from(bytes[at])).wrapping_mul(0x9e37_79b9_7f4a_7c15),
            at + 1,
        );
    }
    sum
}
