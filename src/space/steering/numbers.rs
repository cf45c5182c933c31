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
    /// Most of a walk's time is spent here, in a debug build, so the common bytes cost no call.
    pub(crate) fn of(text: &str) -> Self {
        let (bytes, end) = (text.as_bytes(), text.len());
        let (mut seen, mut at, mut depth) = (Self { bytes: end, ..Self::default() }, 0, 0);
        while at < end {
            let (start, first) = (at, bytes[at]);
            at += 1;
            match first {
                b' ' => continue,
                b'"' | b'\'' => {
                    while at < end && bytes[at] != first {
                        at += if bytes[at] == b'\\' { 2 } else { 1 };
                    }
                    at = end.min(at + 1);
                    seen.texts = seen.texts.wrapping_add(sum(&bytes[start..at]));
                    continue;
                }
                b'-' | b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' => {
                    let mut whole = if first == b'-' { 0 } else { first as i128 - 48 };
                    let mut is_whole = first <= b'9';
                    while at < end {
                        match bytes[at] {
                            digit @ b'0'..=b'9' if is_whole && at - start < MOST_DIGITS => {
                                whole = 10 * whole + (digit - b'0') as i128;
                            }
                            b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' | b'_' => is_whole = false,
                            b'.' if bytes.get(at + 1).is_some_and(u8::is_ascii_digit) => {
                                is_whole = false
                            }
                            _ => break,
                        }
                        at += 1;
                    }
                    if is_whole && bytes[at - 1] != b'-' {
                        seen.wholes.push(if first == b'-' { -whole } else { whole });
                        continue;
                    }
                    let word = sum(&bytes[start..at]);
                    seen.rest = seen.rest.wrapping_add(word);
                    seen.fractions =
                        seen.fractions.wrapping_add(if first <= b'9' { word } else { 0 });
                    continue;
                }
                b'(' | b'[' | b'{' => {
                    (depth, seen.length) = (depth + 1, seen.length.max((at < end - 1).into()))
                }
                b')' | b']' | b'}' => depth -= 1,
                b',' if depth == 1 => seen.length += 1,
                _ => {}
            }
            seen.rest = seen.rest.wrapping_add((first as u64) << (first % 32));
        }
        seen
    }

    /// Whether `other` has smaller numbers, or else differs in the rest and has no more parts.
    pub(crate) fn may_shrink_to(&self, other: &Self) -> bool {
        let size = |numbers: &Self| {
            numbers
                .wholes
                .iter()
                .fold(0_u128, |sum, whole| sum.saturating_add(whole.unsigned_abs()))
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
        let (olds, nows, mut at) = (&before.wholes[..], &self.wholes[..], 0);
        while at < olds.len() {
            if olds[at] != nows[at] {
                gone.push(olds[at]);
                new.push(nows[at]);
            }
            at += 1;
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
