//! A motif as bytes of penalty, for sequences that are laid out in [`Stripes`].
//!
//! A letter's penalty is the best score of its column less its own, in whole steps. Each letter is rounded by itself,
//! so a window's total does not depend on how many columns an instruction set takes at a time.

use std::hint::select_unpredictable as select;

use fearless_simd::{Level, dispatch};

use super::Search;
use super::filter::MISS;
use super::kernel::columns_per_table;
use crate::alphabet::{Strand, Strands, packed_word};
use crate::motif::{Model, ScoreRange};
use crate::sequence::Place;
use crate::sequence::stripes::{LANES, LaneBytes, Stripes, WIDEST_WINDOW};

pub(super) struct StripedFilter {
    /// For each run of columns from the left, the penalty of each word on the plus and on the minus strand.
    pub tables: Vec<[LaneBytes; 2]>,
    pub width: usize,
    /// A window that reaches the floor has a smaller total than this.
    pub limit: u8,
    /// Of two windows, the one that scores higher has a total of at most this much more.
    pub uncertainty: u8,
}

/// What a [`StripedFilter`] must be able to tell.
#[derive(Debug, Clone, Copy)]
pub(super) struct Reach {
    /// Which windows may reach this `adj_score`.
    pub floor: f64,
    /// The totals of windows up to this many bits under the best one, without their saturating.
    pub depth: f64,
}

/// A window that has passed a [`StripedFilter`].
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub place: Place,
    /// Those of the plus strand, the first in the lowest bits. Others may follow them.
    pub letters: u64,
}

impl Search {
    /// The stripes of the sequences, if they have any and one matrix scores all their windows.
    pub(super) fn stripes(&self) -> Option<&Stripes> {
        self.sequences.stripes().filter(|_| self.can_use_stripes())
    }

    pub(super) fn can_use_stripes(&self) -> bool {
        !self.per_record && self.model.context() == 0 && self.width() <= WIDEST_WINDOW
    }

    /// The exact `adj_score` of windows of [`Search::stripes`]. The terms are added in the order that every scan has.
    pub(super) fn scores_in_stripes(&self, candidates: &[Candidate]) -> Vec<f64> {
        const TOGETHER: usize = 32;

        let width = self.width();
        let mut scores = Vec::with_capacity(candidates.len());
        let columns = self.model.pssm.cells().as_chunks::<4>().0;
        dispatch!(self.level, _simd => {
            for candidates in candidates.chunks(TOGETHER) {
                let mut words = [0; TOGETHER];
                for (word, candidate) in words.iter_mut().zip(candidates) {
                    *word = packed_word(candidate.letters, width, candidate.place.strand());
                }
                let mut sums = [0.0; TOGETHER];
                for (column, &[a, c, g, t]) in columns.iter().enumerate() {
                    // Choosing by each bit vectorises, where indexing would not.
                    for (sum, word) in sums.iter_mut().zip(&words) {
                        let is_odd = word & 1 << (2 * column) != 0;
                        let is_high = word & 2 << (2 * column) != 0;
                        *sum += select(is_high, select(is_odd, t, g), select(is_odd, c, a));
                    }
                }
                scores.extend_from_slice(&sums[..candidates.len()]);
            }
        });
        scores
    }
}

impl StripedFilter {
    pub fn new(model: &Model, reach: Reach, strands: Strands, level: Level) -> Self {
        let width = model.width();
        let bests: Vec<f64> =
            model.pssm.columns().map(|column| ScoreRange::of_finite(column.iter().copied()).high).collect();
        let allowed_loss = bests.iter().sum::<f64>() - reach.floor + model.resolution.scaled(1e-6);
        // Rounding adds up to half a step in each column, and a hit must still stay under the saturated total.
        let steps_for_hits = f64::from(MISS - 1) - width as f64 / 2.0;
        let per_bit = steps_for_hits / allowed_loss.max(reach.depth).max(model.resolution.scaled(1e-6));

        let mut penalties = Vec::with_capacity(width);
        let mut error = ScoreRange::ZERO;
        for (column, best) in model.pssm.columns().zip(bests) {
            let exact: [f64; 4] = std::array::from_fn(|letter| (best - column[letter]) * per_bit);
            // The cast saturates at `MISS`, also for a letter that is ruled out.
            let rounded = exact.map(|steps| (steps + 0.5) as u8);
            let errors = rounded.iter().zip(exact).filter(|(steps, _)| **steps < MISS);
            let errors = ScoreRange::of_finite(errors.map(|(&steps, exact)| f64::from(steps) - exact).chain([0.0]));
            error.low += errors.low;
            error.high += errors.high;
            penalties.push(rounded);
        }

        let columns = columns_per_table(level, model.alphabet());
        let mirrored: Vec<[u8; 4]> = penalties.iter().rev().map(|&[a, c, g, t]| [t, g, c, a]).collect();
        let on = |strand: Strand, columns: &[[u8; 4]]| {
            if strands.each().contains(&strand) { table(columns) } else { LaneBytes([MISS; LANES]) }
        };
        let runs = penalties.chunks(columns).zip(mirrored.chunks(columns));
        Self {
            tables: runs.map(|(plus, minus)| [on(Strand::Plus, plus), on(Strand::Minus, minus)]).collect(),
            width,
            limit: if allowed_loss > 0.0 { (allowed_loss * per_bit + error.high + 1.0) as u8 } else { 0 },
            uncertainty: (error.span() + 1e-6) as u8,
        }
    }
}

/// The total for each word, whose first letter is in the lowest bits. Letters past `columns` count for nothing, which
/// also repeats a short table to fill a vector.
fn table(columns: &[[u8; 4]]) -> LaneBytes {
    let mut totals = [0_u8; LANES];
    for (index, penalties) in columns.iter().enumerate() {
        for (word, total) in totals.iter_mut().enumerate() {
            *total = total.saturating_add(penalties[word >> (2 * index) & 3]);
        }
    }
    LaneBytes(totals)
}
