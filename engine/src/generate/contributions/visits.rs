//! Walks the tuples of one row or one cell, and books what happens to the rare ones.

use super::Contributions;
use crate::generate::layout::{ANCHOR, Numbering, Term};
use crate::generate::tuple_counts::{RareTuple, TupleBatch};

#[derive(Clone, Copy)]
pub(super) struct Visit {
    pub(super) row: usize,
    pub(super) kind: VisitKind,
}

#[derive(Clone, Copy)]
pub(super) enum VisitKind {
    /// Tells the tuple counts of a row that is there from the start.
    Register,
    /// Credits such a row, once the counts know them all.
    Audit,
    Enter,
    Leave,
    /// Leaves for good, and keeps only `alone` up to date.
    Retire,
}

impl Contributions<'_> {
    pub(super) fn visit_row(&mut self, row: usize, kind: VisitKind) {
        if self.watchlist.is_some() {
            return self.visit_watched(None, Visit { row, kind });
        }
        for family in &self.layout.families {
            self.below(
                family,
                family.strength,
                family.columns.len(),
                family.offset,
                Visit { row, kind },
            );
        }
    }

    pub(super) fn visit_cell(&mut self, column: usize, visit: Visit) {
        if self.watchlist.is_some() {
            return self.visit_watched(Some(column), visit);
        }
        self.work += 10 * self.layout.families.len() as u64;
        for family in &self.layout.families {
            if let Ok(changed) = family.columns.binary_search(&column) {
                self.around(
                    family,
                    changed,
                    family.strength,
                    family.columns.len(),
                    family.offset,
                    visit,
                );
            }
        }
    }

    fn visit_watched(&mut self, column: Option<usize>, visit: Visit) {
        let Some(mut watchlist) = self.watchlist.take() else { return };
        watchlist.visit(&self.grid, visit.row, column, matches!(visit.kind, VisitKind::Enter));
        self.depth = self.path.len() - 1;
        for &(number, other_row) in &watchlist.rare {
            for (column, &atom) in self.path.iter_mut().zip(watchlist.tuple(number)) {
                *column = self.layout.column_of[atom as usize];
            }
            self.note(RareTuple { number, column: self.path[self.depth], other_row }, visit);
        }
        (self.depth, self.watchlist) = (0, Some(watchlist));
    }

    /// Visits the tuples that add `count` columns under position `end` to the path.
    fn below(&mut self, family: &Numbering, count: usize, end: usize, number: usize, visit: Visit) {
        let terms = &*family.terms[count];
        match count {
            0 => self.visit_batch(terms, number, visit),
            1 => self.visit_batch(&terms[..end], number, visit),
            _ => {
                for (position, &term) in terms[..end].iter().enumerate().skip(count - 1) {
                    let number = number + self.descend(term, visit);
                    self.below(family, count - 1, position, number, visit);
                    self.depth -= 1;
                }
            }
        }
    }

    /// As [`Self::below`], with the column at position `changed` among those added.
    fn around(
        &mut self,
        family: &Numbering,
        changed: usize,
        count: usize,
        end: usize,
        number: usize,
        visit: Visit,
    ) {
        let terms = &*family.terms[count];
        if changed + 1 >= count {
            let number = number + self.descend(terms[changed], visit);
            self.below(family, count - 1, changed, number, visit);
            self.depth -= 1;
        }
        if count == 2 {
            let number = number + self.descend(family.terms[1][changed], visit);
            self.visit_batch(&terms[changed + 1..end], number, visit);
            self.depth -= 1;
        } else if count > 2 {
            for (position, &term) in
                terms[..end].iter().enumerate().skip((changed + 1).max(count - 1))
            {
                let number = number + self.descend(term, visit);
                self.around(family, changed, count - 1, position, number, visit);
                self.depth -= 1;
            }
        }
    }

    /// Adds the term's column to the path, and gives what its cell adds to the number.
    #[inline(always)]
    fn descend(&mut self, term: Term, visit: Visit) -> usize {
        self.path[self.depth] = term.column;
        self.depth += 1;
        term.start + self.grid.levels[self.grid.at(visit.row, term.column)] as usize * term.step
    }

    /// Visits the path with each of `terms` in turn.
    #[inline]
    fn visit_batch(&mut self, terms: &[Term], base: usize, Visit { row, kind }: Visit) {
        let change = match kind {
            VisitKind::Register | VisitKind::Enter => 1,
            VisitKind::Audit => 0,
            VisitKind::Leave | VisitKind::Retire => -1,
        };
        let batch = TupleBatch { row, outer: &self.path[..self.depth], base, terms };
        let mut found = self.counts.visit(&self.grid, &batch, change);
        while found > 0 && !matches!(kind, VisitKind::Register) {
            found -= 1;
            self.note(self.counts.rare[found], Visit { row, kind });
        }
    }

    /// Books a visit to the rare tuple that the path and its column make.
    #[inline(always)]
    fn note(
        &mut self,
        RareTuple { number, column, other_row }: RareTuple,
        Visit { row, kind }: Visit,
    ) {
        match (kind, other_row) {
            (VisitKind::Register, _) | (VisitKind::Audit, Some(_)) | (VisitKind::Retire, None) => {}
            (VisitKind::Audit, None) => self.credit(row, column, 1, true),
            (VisitKind::Enter, None) => {
                self.work += 16;
                self.lost.win(number);
                self.credit(row, column, self.lost.weight_of_held(number), true);
            }
            (VisitKind::Leave, None) => {
                self.work += 16;
                self.credit(row, column, self.lost.weight_of_held(number), false);
                let columns = self.path[..self.depth].iter().copied().chain([column]);
                self.lost.lose(number, columns.map(|column| self.grid.atom(row, column)));
            }
            (VisitKind::Enter, Some(other)) => {
                self.credit(other, column, self.lost.weight_of_held(number), false)
            }
            (VisitKind::Leave, Some(other)) => {
                self.credit(other, column, self.lost.weight_of_held(number), true)
            }
            (VisitKind::Retire, Some(other)) => self.alone[other] += 1,
        }
    }

    /// Records that `row` is now, or is no longer, the only one to hold the visited tuple.
    #[inline]
    fn credit(&mut self, row: usize, column: usize, weight: i64, is_alone: bool) {
        self.work += 12;
        let (count, weight) = if is_alone { (1, weight) } else { (-1, -weight) };
        let first = self.grid.at(row, ANCHOR);
        self.alone[row] += count;
        self.losses[first + column] += weight;
        let mut depth = 0;
        while depth < self.depth {
            self.losses[first + self.path[depth]] += weight;
            depth += 1;
        }
    }
}
