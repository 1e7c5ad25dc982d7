//! A cutoff as a floor on one of a model's two scores, and a quick way to the windows that may reach it.

use std::sync::OnceLock;

use fearless_simd::Level;

use super::Cutoff;
use super::filter::{Filter, FilterSpec};
use super::kernel::{self, BLOCK, Kernel};
use crate::alphabet::Strands;
use crate::motif::{Model, ScoreDistribution, ScoreKind};
use crate::sequence::{Sequences, pieces};
use crate::{Progress, Result};

/// No hit scores less. Under a cutoff on p-values, some windows that reach it are still no hits.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Bound {
    /// The score that `floor` bounds.
    pub kind: ScoreKind,
    pub floor: f64,
}

impl Bound {
    /// `cutoff` must not depend on the input: see [`Search::settle`](super::Search::settle).
    pub fn new(model: &Model, cutoff: Cutoff, progress: &Progress) -> Result<Self> {
        let kind = match cutoff {
            Cutoff::Score(_) | Cutoff::Rel(_) => ScoreKind::Uniform,
            _ => ScoreKind::Adjusted,
        };
        let floor = rough_floor(model, cutoff, progress)?.max(model.range_of(kind).low);
        Ok(Self { kind, floor: floor - model.resolution_of(kind).scaled(Cutoff::TOLERANCE) })
    }

    /// Whether the window at the end of `letters`, which has this `adj_score`, reaches the floor.
    #[inline(always)]
    pub fn admits(&self, model: &Model, letters: &[u8], adj_score: f64) -> bool {
        let tested = match self.kind {
            ScoreKind::Uniform => model.prepared.uniform.sum(model.window(letters)),
            ScoreKind::Adjusted => adj_score,
        };
        tested >= self.floor
    }

    /// No window that reaches the floor has a lower `adj_score`.
    pub fn least_adj_score(&self, model: &Model) -> f64 {
        match self.kind {
            ScoreKind::Adjusted => self.floor,
            ScoreKind::Uniform => self.floor + model.least_adjustment() - 1e-6,
        }
    }

    /// The tables that rule out most windows under the floor. About `letters` letters will be scanned.
    pub(super) fn filter(&self, model: &Model, strands: Strands, level: Level, letters: usize) -> Filter {
        let columns_per_table = kernel::columns_per_table(level, model.alphabet());
        Filter::new(&FilterSpec { model, kind: self.kind, floor: self.floor, strands, columns_per_table, letters })
    }
}

/// A score that every hit reaches, or +∞ if there can be no hit. For a cutoff on p-values it is a little too low.
fn rough_floor(model: &Model, cutoff: Cutoff, progress: &Progress) -> Result<f64> {
    Ok(match cutoff {
        Cutoff::Score(bound) | Cutoff::Adj(bound) => bound,
        Cutoff::Rel(share) => model.prepared.uniform_range.score_at(share),
        Cutoff::RelAdj(share) => model.range.score_at(share),
        Cutoff::P(bound) => ScoreDistribution::floor_for(model, bound, progress)?,
        Cutoff::Auto => match model.lowest_perfect_score() {
            Some(perfect) => ScoreDistribution::floor_for(model, Cutoff::AUTO_P, progress)?.min(perfect),
            None => f64::INFINITY,
        },
        // These two stay unsettled only when no window satisfies them.
        Cutoff::Q(_) | Cutoff::Best(_) => f64::INFINITY,
    })
}

/// The scan's filter alone, for work that scores the surviving windows in its own way. It is made when first used.
#[derive(Debug, Default)]
pub(crate) struct Prefilter {
    filter: OnceLock<Filter>,
}

impl Prefilter {
    /// Calls `visit` with the start of every window that may reach `bound` on one of `strands`, in order.
    /// Records and unknown letters are ignored, and a few starts may lie past the last window.
    #[inline]
    pub fn for_each_start(
        &self,
        model: &Model,
        bound: Bound,
        strands: Strands,
        sequences: &Sequences,
        mut visit: impl FnMut(usize),
    ) {
        let level = Level::new();
        let filter = self.filter.get_or_init(|| bound.filter(model, strands, level, sequences.letters()));
        let mut kernel = Kernel::new(level);
        for block in pieces(0..sequences.letters(), BLOCK) {
            for survivors in kernel.filter_block(sequences.store(), filter, block) {
                let mut unvisited = survivors.plus | survivors.minus;
                while unvisited != 0 {
                    visit(survivors.start + unvisited.trailing_zeros() as usize);
                    unvisited &= unvisited - 1;
                }
            }
        }
    }
}
