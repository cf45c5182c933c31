//! Looks for many tuples of which no two fit one valid row. Each needs a row of its own.
//!
//! A complete suite holds each such *member* in another row, so the search visits its rows. From
//! one it picks, atom by atom, a tuple that clashes with nearly all the members, and that few other
//! rows hold. Propagation judges the members that are left. The tuple joins if it clashes with all,
//! and may take the place of one with which it does not.
//!
//! Such sets bound the samples of SampLNS and Sammy too (Krupke, Fekete, Keldenich and others).

use crate::bits::{BitMatrix, BitWord, WORD, line_work, word_ones};
use crate::budget::Budget;
use crate::coverage::Exhibit;
use crate::generate::layout::{ANCHOR, ColumnLayout};
use crate::lists::{Lists, PushAll};
use crate::model::{Cell, Row};
use crate::random::Random;
use crate::solve::{Sketch, Solver};

/// The visits for which a new member cannot be pushed out.
const TENURE: u64 = 5;
/// One visit in this many may push out several members, to leave a dead end.
const VISITS_PER_KICK: usize = 50;
const KICKED: usize = 3;
/// After this many visits to each row without a larger set, the search starts afresh.
const PATIENCE: u64 = 300;

#[derive(Clone)]
struct HeldTuple {
    cells: Vec<Cell>,
    ruled_out: Vec<u32>,
    stays_until: u64,
}

/// How to choose among the atoms that clash with enough members.
#[derive(Clone, Copy, PartialEq)]
enum Taste {
    /// With no chance, and only what is certain to clash with all.
    Greedy,
    MostClashes,
    FewestHolders,
}

/// Some rows, as the words of their line that are not empty.
struct FewRows(Vec<(usize, BitWord)>);

pub(super) struct ExclusiveSearch<'a> {
    layout: &'a ColumnLayout,
    rows: &'a [Row],
    random: Random,
    sketch: Sketch,
    /// For each atom, the rows that hold it, and how many they are.
    holders: BitMatrix,
    holder_counts: Vec<u32>,
    /// For each row, the member that was taken from it.
    members: Vec<Option<HeldTuple>>,
    /// One line: the rows that have one.
    taken: BitMatrix,
    size: usize,
    /// For each atom, the rows whose member rules it out, and how many they are.
    opponents: BitMatrix,
    opponent_counts: Vec<u32>,
    visits: u64,
    work: u64,
    /// The largest set so far: each member's row and cells.
    pub(super) best: Vec<(usize, Vec<Cell>)>,
}

impl<'a> ExclusiveSearch<'a> {
    /// Starts with one visit to each row of the complete suite, the last first.
    pub(super) fn new(
        layout: &'a ColumnLayout,
        rows: &'a [Row],
        solver: &mut Solver,
        seed: u64,
    ) -> Self {
        let (atoms, mut holders) =
            (layout.atom_count(), BitMatrix::new(layout.atom_count(), rows.len()));
        for (index, row) in rows.iter().enumerate() {
            for atom in layout.row_atoms(row) {
                holders.insert(atom, index);
            }
        }
        let mut search = Self {
            layout,
            rows,
            random: Random::new(seed),
            sketch: Sketch::default(),
            holder_counts: (0..atoms).map(|atom| holders.bits(atom).count_ones() as u32).into_vec(),
            holders,
            members: vec![None; rows.len()],
            taken: BitMatrix::new(1, rows.len()),
            size: 0,
            opponents: BitMatrix::new(atoms, rows.len()),
            opponent_counts: vec![0; atoms],
            visits: 0,
            work: 0,
            best: Vec::new(),
        };
        for row in (0..rows.len()).rev() {
            search.visit(solver, row, Taste::Greedy, 0);
        }
        search.note_best();
        search
    }

    /// Searches until `budget` is spent, or the set is as large as the suite.
    pub(super) fn run(&mut self, solver: &mut Solver, mut budget: Budget) {
        let start = self.work + solver.work();
        let (mut peak, mut peak_visit) = (self.size, self.visits);
        while budget.left() > 0 && self.size < self.rows.len() {
            let mut row = self.random.below(self.rows.len());
            // Only a row without a member can add one.
            let wants_free_row = self.random.below(2) == 0;
            while wants_free_row && self.members[row].is_some() {
                row = (row + 1) % self.rows.len();
            }
            let taste = [Taste::MostClashes, Taste::FewestHolders][self.random.below(2)];
            let spare = if self.random.below(VISITS_PER_KICK) == 0 { KICKED } else { 1 };
            if spare > 1 {
                self.note_best();
            }
            self.visit(solver, row, taste, spare);
            if self.size > peak {
                (peak, peak_visit) = (self.size, self.visits);
            } else if self.visits - peak_visit > PATIENCE * self.rows.len() as u64 {
                self.note_best();
                for row in 0..self.rows.len() {
                    self.remove(row);
                }
                (peak, peak_visit) = (0, self.visits);
            }
            budget.spend_to(self.work + solver.work() - start);
        }
        self.note_best();
    }

    /// The largest set, for the verifier.
    pub(super) fn exhibits(&self) -> Vec<Exhibit> {
        let exhibit = |(row, cells): &(usize, Vec<Cell>)| Exhibit {
            factors: cells.iter().map(|&(factor, _)| factor).into_vec(),
            rows: vec![*row],
        };
        self.best.iter().map(exhibit).into_vec()
    }

    fn note_best(&mut self) {
        if self.size > self.best.len() {
            let members = self.members.iter().enumerate();
            self.best =
                members.filter_map(|(row, m)| Some((row, m.as_ref()?.cells.clone()))).into_vec();
        }
    }

    /// Takes a tuple from `row`, if at most `spare` members must leave for it.
    fn visit(&mut self, solver: &mut Solver, row: usize, taste: Taste, spare: usize) {
        self.visits += 1;
        let doubts = if taste == Taste::Greedy { 0 } else { spare + 2 + self.size / 4 };
        let Some((cells, doubtful)) = self.pick(row, taste, doubts) else { return };
        solver.begin(&mut self.sketch, &cells);
        let mut leaving = Vec::new();
        for other in doubtful.iter() {
            let Some(member) = &self.members[other] else { continue };
            if !solver.refutes(&mut self.sketch, &member.cells) {
                if leaving.len() == spare || member.stays_until > self.visits {
                    return;
                }
                leaving.push(other);
            }
        }
        for other in leaving {
            self.remove(other);
        }

        let mut ruled_out = Vec::new();
        solver.each_struck(&self.sketch, 0, |cell| {
            ruled_out.push_all(self.layout.atom_of(cell).map(|atom| atom as u32));
        });
        for &atom in &ruled_out {
            self.opponents.insert(atom as usize, row);
            self.opponent_counts[atom as usize] += 1;
        }
        self.work += 15 * ruled_out.len() as u64;
        self.members[row] = Some(HeldTuple { cells, ruled_out, stays_until: self.visits + TENURE });
        self.taken.insert(0, row);
        self.size += 1;
    }

    /// A required tuple of `row`, and the members that rule out none of its atoms: at most `doubts`.
    fn pick(&mut self, row: usize, taste: Taste, doubts: usize) -> Option<(Vec<Cell>, FewRows)> {
        let layout = self.layout;
        let family = &layout.families[self.random.below(layout.families.len())];
        let atoms = layout.row_atoms(&self.rows[row]).into_vec();
        let mut options = family.columns.iter().map(|&column| atoms[column]).into_vec();
        let (mut doubtful, mut sharers) =
            (FewRows::of(&self.taken), FewRows::of(self.holders.line(ANCHOR)));
        self.work += 200 + 6 * atoms.len() as u64;
        let mut cells = Vec::new();
        for lacking in (1..=family.strength).rev() {
            let least = doubtful.count().saturating_sub(doubts).div_ceil(lacking) as u32;
            let mut best = None;
            for (place, &atom) in options.iter().enumerate() {
                if self.opponent_counts[atom] < least {
                    continue;
                }
                let clashes = match cells.is_empty() {
                    true => self.opponent_counts[atom],
                    false => doubtful.count_among(self.opponents.line(atom)),
                };
                let shared =
                    if lacking == 1 { sharers.count_among(self.holders.line(atom)) } else { 0 };
                self.work += 10 + if cells.is_empty() { 0 } else { line_work(self.rows.len()) };
                // A rare atom rules out more, as a rule.
                let luck =
                    if taste == Taste::Greedy { u32::MAX } else { self.random.bits() as u32 };
                let rarity = luck / self.holder_counts[atom];
                let merit = match taste {
                    Taste::Greedy => (clashes, !shared, rarity),
                    _ if lacking > 1 => (0, 0, rarity),
                    Taste::MostClashes => (clashes, !shared, rarity),
                    Taste::FewestHolders => (!shared, clashes, rarity),
                };
                if clashes >= least && best.is_none_or(|(best, _)| merit > best) {
                    best = Some((merit, place));
                }
            }
            let atom = options.swap_remove(best?.1);
            doubtful.keep(self.opponents.line(atom), BitWord::MAX);
            sharers.keep(self.holders.line(atom), 0);
            cells.push(layout.cell_of(atom));
        }
        Some((cells, doubtful))
    }

    fn remove(&mut self, row: usize) {
        let Some(member) = self.members[row].take() else { return };
        for atom in member.ruled_out {
            self.opponents.remove(atom as usize, row);
            self.opponent_counts[atom as usize] -= 1;
        }
        self.taken.remove(0, row);
        self.size -= 1;
    }
}

impl FewRows {
    fn of(line: &[BitWord]) -> Self {
        Self(line.iter().copied().enumerate().filter(|&(_, bits)| bits != 0).into_vec())
    }

    fn iter(&self) -> impl Iterator<Item = usize> {
        self.0.iter().flat_map(|&(word, bits)| word_ones(bits).map(move |bit| word * WORD + bit))
    }

    fn count(&self) -> usize {
        self.0.iter().map(|(_, bits)| bits.count_ones() as usize).sum()
    }

    fn count_among(&self, line: &[BitWord]) -> u32 {
        self.0.iter().map(|&(word, bits)| (bits & line[word]).count_ones()).sum()
    }

    /// Keeps the rows of `line`, or with a `flip` of all ones the others.
    fn keep(&mut self, line: &[BitWord], flip: BitWord) {
        self.0.retain_mut(|(word, bits)| {
            *bits &= line[*word] ^ flip;
            *bits != 0
        });
    }
}
