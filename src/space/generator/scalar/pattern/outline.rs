//! A regular expression as the choices that spell a text, and as a model with a factor for each.

use covary_engine::{
    Effort, Error, Factor, FactorId, Goal, Guard, LevelId, LevelSpec, Model, Request, Row,
};
use itertools::Itertools;
use regex_syntax::hir::{Class, Hir, HirKind};

use crate::space::choice::{Source, Style};
use crate::space::generator::lengths::past_a_threshold;

/// A class with more ranges than this beyond ASCII, as `\w` has hundreds, has only their outer ends.
const MOST_WIDE_RANGES: usize = 4;
/// A pattern with more pairs is refused.
const MOST_PAIRS: u64 = 1_000_000;

enum PatternPart {
    Literal(String),
    Letter(FactorId),
    Either(FactorId, Vec<PatternPart>),
    Repeat(FactorId, Box<PatternPart>),
    All(Vec<PatternPart>),
}

/// A choice of a number: a character's code, an alternative's place, or the count of a repeat.
pub(super) struct Pick {
    kind: PickKind,
    /// The first and last of each run of numbers that match.
    ranges: Vec<(u32, u32)>,
    /// Those that are covered, one for each level of its factor.
    levels: Vec<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum PickKind {
    Letter,
    Alternative,
    Count,
}

/// How a pick is just wrong.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Slip {
    TooFew,
    TooMany,
    Outside,
}

pub(super) struct PatternModel {
    root: PatternPart,
    picks: Vec<Pick>,
    model: Model,
}

impl PatternModel {
    pub(super) fn new(hir: &Hir) -> Self {
        let mut outline =
            Self { root: PatternPart::All(Vec::new()), picks: Vec::new(), model: Model::default() };
        outline.root = outline.part(hir, &None);
        outline
    }

    fn part(&mut self, hir: &Hir, guard: &Option<Guard>) -> PatternPart {
        match hir.kind() {
            HirKind::Empty | HirKind::Look(_) => PatternPart::All(Vec::new()),
            HirKind::Literal(literal) => {
                PatternPart::Literal(String::from_utf8_lossy(&literal.0).into_owned())
            }
            HirKind::Capture(group) => self.part(&group.sub, guard),
            HirKind::Concat(all) => {
                PatternPart::All(all.iter().map(|part| self.part(part, guard)).collect())
            }
            HirKind::Class(class) => {
                let ranges: Vec<(u32, u32)> = match class {
                    Class::Unicode(letters) => {
                        letters.iter().map(|run| (run.start().into(), run.end().into())).collect()
                    }
                    Class::Bytes(bytes) => {
                        bytes.iter().map(|run| (run.start().into(), run.end().into())).collect()
                    }
                };
                let mut ends = ranges.iter().flat_map(|&(first, last)| [first, last]).collect_vec();
                let ascii = ends.partition_point(|&end| end < 0x80);
                if ends.len() - ascii > 2 * MOST_WIDE_RANGES {
                    ends.drain(ascii + 1..ends.len() - 1);
                }
                PatternPart::Letter(self.pick(PickKind::Letter, ranges, ends, guard))
            }
            HirKind::Alternation(all) => {
                let last = all.len() as u32 - 1;
                let factor =
                    self.pick(PickKind::Alternative, vec![(0, last)], (0..=last).collect(), guard);
                let only = |level| Some(Guard { factor, levels: [level].into_iter().collect() });
                PatternPart::Either(
                    factor,
                    all.iter().zip(0..).map(|(arm, at)| self.part(arm, &only(at))).collect(),
                )
            }
            HirKind::Repetition(repeat) => {
                let (least, most) = (repeat.min, repeat.max.unwrap_or(u32::MAX));
                let counts =
                    vec![least, most.min(least + 1), repeat.max.unwrap_or(2.max(least + 1))];
                let factor = self.pick(PickKind::Count, vec![(least, most)], counts, guard);
                let levels = (LevelId::from(least == 0)
                    ..self.picks[factor].levels.len() as LevelId)
                    .collect();
                PatternPart::Repeat(
                    factor,
                    Box::new(self.part(&repeat.sub, &Some(Guard { factor, levels }))),
                )
            }
        }
    }

    fn pick(
        &mut self,
        kind: PickKind,
        ranges: Vec<(u32, u32)>,
        mut levels: Vec<u32>,
        guard: &Option<Guard>,
    ) -> FactorId {
        levels.dedup();
        let labels = levels.iter().map(|level| LevelSpec::new(level.to_string())).collect();
        let factor = Factor::new(format!("choice {}", self.picks.len() + 1), labels);
        self.model.factors.push(Factor { guard: guard.clone(), ..factor });
        self.picks.push(Pick { kind, ranges, levels });
        self.picks.len() - 1
    }

    /// Rows that hold each level, or else each pair of levels.
    pub(super) fn suite(&self, has_pairs: bool) -> Result<Vec<Row>, Error> {
        if self.picks.is_empty() {
            return Ok(vec![Row::new()]);
        }
        let goal = Goal::new(&self.model, (!has_pairs).then_some(1))?;
        let mut request = Request::default();
        (request.effort, request.max_tuples) = (Effort::Fast, Some(MOST_PAIRS));
        Ok(covary_engine::generate(&self.model, &goal, &request)?.rows)
    }

    /// With `slip` as the first number of its factor.
    pub(super) fn text_of(&self, row: &Row, mut slip: Option<(FactorId, u32)>) -> String {
        let mut text = String::new();
        self.root.write(&mut text, &mut |factor| {
            // A repeat with one too many may reach a pick that the row has left out.
            let levels = &self.picks[factor].levels;
            let level = *levels.get(usize::from(row[factor])).unwrap_or(&levels[0]);
            slip.take_if(|(slipped, _)| *slipped == factor).map_or(level, |(_, number)| number)
        });
        text
    }

    pub(super) fn random_text(&self, source: &mut Source) -> String {
        let mut text = String::new();
        self.root.write(&mut text, &mut |factor| self.picks[factor].random(source));
        text
    }

    /// Each number just beside a covered one that does not match, with its factor.
    pub(super) fn slips(&self) -> Vec<(Slip, FactorId, u32)> {
        let mut all = Vec::new();
        for (factor, Pick { kind, ranges, levels }) in self.picks.iter().enumerate() {
            let below = levels
                .iter()
                .filter_map(|level| level.checked_sub(1))
                .map(|fewer| (Slip::TooFew, fewer));
            for (slip, number) in below.chain(levels.iter().map(|level| (Slip::TooMany, level + 1)))
            {
                match kind {
                    _ if ranges.iter().any(|&(first, last)| (first..=last).contains(&number)) => {}
                    PickKind::Count => all.push((slip, factor, number)),
                    PickKind::Letter if char::from_u32(number).is_some() => {
                        all.push((Slip::Outside, factor, number))
                    }
                    _ => {}
                }
            }
        }
        all
    }
}

impl PatternPart {
    fn write(&self, text: &mut String, number: &mut dyn FnMut(FactorId) -> u32) {
        match self {
            Self::Literal(literal) => text.push_str(literal),
            // A range may span the surrogates, and then holds the character before them.
            Self::Letter(factor) => {
                text.push(char::from_u32(number(*factor)).unwrap_or('\u{d7ff}'))
            }
            Self::Either(factor, all) => all[number(*factor) as usize].write(text, number),
            Self::Repeat(factor, part) => {
                (0..number(*factor)).for_each(|_| part.write(text, number))
            }
            Self::All(all) => all.iter().for_each(|part| part.write(text, number)),
        }
    }
}

impl Pick {
    fn random(&self, source: &mut Source) -> u32 {
        let ascii = self.ranges.partition_point(|&(first, _)| first < 0x80);
        let is_ascii = self.kind == PickKind::Letter && ascii > 0 && source.percent(70);
        let (first, last) =
            source.pick(if is_ascii { &self.ranges[..ascii] } else { &self.ranges });
        let span = (if is_ascii { last.min(0x7f) } else { last } - first) as usize;
        let step = match (self.kind, source.style, source.below(100)) {
            (PickKind::Alternative, ..) => source.below(span + 1),
            (_, Style::Small(bound), _) => source.below(bound.min(4).min(span + 1)),
            (.., ..15) => return source.pick(&self.levels),
            (PickKind::Letter, ..) => source.below(span + 1),
            (.., 97..) if source.depth == 0 => past_a_threshold(16, source).min(span),
            _ => source.below(span.min(8) + 1),
        };
        if self.kind != PickKind::Count {
            return first + step as u32;
        }
        // Repeats inside repeats would multiply.
        let step = step.min(source.room);
        source.room -= step;
        first + step as u32
    }
}
