//! Where a strategy's random stream starts.

use std::fmt::{self, Display};

use covary_engine::Random;
use proptest::prelude::Rng;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Start {
    /// Gives the key of a ChaCha stream.
    Seed(u64),
    /// The state of a XorShift stream.
    Pinned(u128),
    /// The same, where a flat map draws nothing anew as it shrinks, which a walk could not afford.
    Walked(u128),
    /// The key of a ChaCha stream that proptest has saved, and the words that earlier arguments read.
    Persisted([u8; 32], usize),
}

impl Start {
    pub(crate) fn runner(self, config: &Config) -> TestRunner {
        let rng = match self {
            Self::Seed(seed) => {
                let mut random = Random::new(seed);
                TestRng::from_seed(
                    RngAlgorithm::ChaCha,
                    [(); 4].map(|()| random.bits().to_le_bytes()).as_flattened(),
                )
            }
            Self::Pinned(state) | Self::Walked(state) => {
                TestRng::from_seed(RngAlgorithm::XorShift, &state.to_le_bytes())
            }
            Self::Persisted(key, skipped) => {
                let mut rng = TestRng::from_seed(RngAlgorithm::ChaCha, &key);
                (0..skipped).for_each(|_| _ = rng.next_u32());
                rng
            }
        };
        let cases = if let Self::Walked(_) = self { 0 } else { config.cases };
        TestRunner::new_with_rng(Config { cases, ..config.clone() }, rng)
    }

    /// Another one for each `number`, and this one for 0.
    pub(crate) fn varied(self, number: u64) -> Self {
        match self {
            _ if number == 0 => self,
            Self::Seed(seed) => Self::Seed(seed.wrapping_add(number)),
            Self::Pinned(state) | Self::Walked(state) => Self::Seed(state as u64 ^ number),
            Self::Persisted(key, _) => Self::Seed(u64::from(key[0]) ^ number),
        }
    }

    pub(crate) fn parse(text: &str) -> Option<Self> {
        let number = |digits| u128::from_str_radix(digits, 16).ok();
        Some(match text.split_at_checked(1)? {
            ("x", state) => Self::Pinned(number(state)?),
            ("w", state) => Self::Walked(number(state)?),
            ("p", rest) => {
                let (key, skipped) = rest.split_once('.')?;
                let halves =
                    [number(key.get(..32)?)?, number(key.get(32..)?)?].map(u128::to_be_bytes);
                Self::Persisted(
                    halves.as_flattened().try_into().ok()?,
                    skipped.parse::<u32>().ok()? as usize,
                )
            }
            _ => Self::Seed(number(text)?.try_into().ok()?),
        })
    }

    /// From a seed as proptest saves it: `cc KEY` or `xs X Y Z W`.
    pub(crate) fn of_persisted(line: &str) -> Option<Self> {
        match line.split_once(' ')? {
            ("cc", key) => Self::parse(&format!("p{key}.0")),
            ("xs", words) => words
                .rsplit(' ')
                .try_fold(0, |state: u128, word| Some(state << 32 | word.parse::<u128>().ok()?))
                .map(Self::Pinned),
            _ => None,
        }
    }
}

impl Display for Start {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Seed(seed) => write!(f, "{seed:x}"),
            Self::Pinned(state) => write!(f, "x{state:x}"),
            Self::Walked(state) => write!(f, "w{state:x}"),
            Self::Persisted(key, skipped) => {
                f.write_str("p")?;
                key.iter().try_for_each(|byte| write!(f, "{byte:02x}"))?;
                write!(f, ".{skipped}")
            }
        }
    }
}
