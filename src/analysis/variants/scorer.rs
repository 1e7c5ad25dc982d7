//! One motif under one cutoff, ready to find and judge the best window of any number of alleles.

use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::alleles::Allele;
use crate::alphabet::{Facing, Strand, Strands};
use crate::motif::{MAX_ORDER, MAX_WIDTH, Model, ScoreDistribution, ScoreRange};
use crate::scan::{Bound, Cutoff, Prefilter};
use crate::{Progress, Result};

/// An allele's best window.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct BestWindow {
    /// Its first letter on the forward strand, as an index into the allele's codes.
    pub offset: usize,
    /// The strand that it is read on.
    pub strand: Strand,
    /// Its `adj_score`.
    pub score: f64,
    /// The chance that a window of the background scores as high.
    pub p_value: f64,
    /// Whether it is inside the cutoff.
    pub passes: bool,
}

/// How exact p-values must be.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Precision {
    /// Those that `scan` and `score` report.
    Reported,
    /// Within a few per cent, at a tenth of the cost. That is enough to count what chance would give.
    Rough,
}

/// The distribution of the scores from `floor` up.
struct Covered {
    floor: f64,
    distribution: Arc<ScoreDistribution>,
}

/// Scores alleles with one motif.
pub struct MotifScorer {
    /// The motif, its pseudocount and the background.
    pub model: Arc<Model>,
    pub(super) strands: Strands,
    cutoff: Cutoff,
    pub(super) bound: Bound,
    /// No window that passes has a lower `adj_score`.
    pub(super) least_score: f64,
    pub(super) prefilter: Prefilter,
    /// By column and letter, the cells of the plus strand and the minus strand.
    cells: Vec<[[f64; 2]; 4]>,
    reported: Mutex<Option<Covered>>,
    /// Whether `reported` is filled, or worked out anew each time to spare memory.
    pub(super) keeps_distribution: bool,
    rough: OnceLock<Arc<ScoreDistribution>>,
}

impl MotifScorer {
    /// The motif must be of nucleotides, and `cutoff` one that does not depend on the input.
    pub(super) fn new(model: Arc<Model>, strands: Strands, cutoff: Cutoff, progress: &Progress) -> Result<Self> {
        let width = model.width();
        let cells_at = |column: usize| {
            let mirrored = &model.pssm[width - 1 - column];
            [0, 1, 2, 3].map(|code| [model.pssm[column][code], mirrored[3 - code]])
        };
        let bound = Bound::new(&model, cutoff, progress)?;
        Ok(Self {
            cells: (0..width).map(cells_at).collect(),
            least_score: bound.least_adj_score(&model),
            model,
            strands,
            cutoff,
            bound,
            prefilter: Prefilter::default(),
            reported: Mutex::default(),
            keeps_distribution: true,
            rough: OnceLock::new(),
        })
    }

    /// Whether even its best word has too large a p-value, as that of a very short motif has.
    pub fn can_never_pass(&self, progress: &Progress) -> Result<bool> {
        let Cutoff::P(limit) = self.cutoff else { return Ok(self.least_score > self.model.range.high) };
        let best = self.model.range.high;
        Ok(ScoreDistribution::new(&self.model, best, progress)?.p_value(best) > limit * (1.0 + Cutoff::TOLERANCE))
    }

    /// Whether `window` fails a cutoff on p-values by less than a factor of 4, and so is still a weak site.
    pub fn barely_fails(&self, window: BestWindow) -> bool {
        matches!(self.cutoff, Cutoff::P(limit) if window.p_value < 4.0 * limit)
    }

    /// The best of the windows that the difference touches. It is still to be [judged](Self::judge).
    #[inline]
    pub(super) fn best_window(&self, allele: &Allele, facing: Facing) -> Option<BestWindow> {
        self.best_among(allele, allele.window_starts(self.cells.len()), self.strands.in_genome(facing))
    }

    /// Of equal windows it is the leftmost, and then the one on the plus strand.
    pub(super) fn best_among(&self, allele: &Allele, starts: Range<usize>, strands: Strands) -> Option<BestWindow> {
        let first = (!starts.is_empty()).then_some(starts.start)?;
        let mut best = BestWindow {
            offset: first,
            strand: strands.each()[0],
            score: f64::NEG_INFINITY,
            p_value: 1.0,
            passes: false,
        };
        let tolerance = self.model.resolution.scaled(Cutoff::TOLERANCE);
        let mut to_beat = f64::NEG_INFINITY;
        for offset in starts {
            let scores = self.scores_at(allele, offset);
            for (strand, score) in [(Strand::Plus, scores[0]), (Strand::Minus, scores[1])] {
                if score > to_beat && strands.each().contains(&strand) {
                    best = BestWindow { offset, strand, score, ..best };
                    to_beat = score + tolerance;
                }
            }
        }
        Some(best)
    }

    #[inline(always)]
    fn scores_at(&self, allele: &Allele, offset: usize) -> [f64; 2] {
        if self.model.context() > 0 {
            return self.scores_in_context(allele, offset);
        }
        let mut sums = [0.0; 2];
        for (cells, &code) in self.cells.iter().zip(&allele.codes[offset..]) {
            let [plus, minus] = cells[usize::from(code & 3)];
            sums = [sums[0] + plus, sums[1] + minus];
        }
        sums
    }

    #[inline(never)]
    fn scores_in_context(&self, allele: &Allele, offset: usize) -> [f64; 2] {
        let mut buffer = [0; MAX_WIDTH + MAX_ORDER];
        let mut scores = [f64::NEG_INFINITY; 2];
        for &strand in Strands::Both.each() {
            let letters = allele.read(offset, strand, self.model.width(), self.model.context(), &mut buffer);
            scores[strand as usize] = self.model.adj_score(letters);
        }
        scores
    }

    /// Gives `window` its p-value from `distribution`, which must cover its score, and tells whether it passes.
    #[inline]
    pub(super) fn judge(&self, window: BestWindow, allele: &Allele, distribution: &ScoreDistribution) -> BestWindow {
        let p_value = distribution.p_value(window.score);
        let passes = match self.cutoff {
            Cutoff::P(limit) => window.score >= self.least_score && p_value <= limit * (1.0 + Cutoff::TOLERANCE),
            _ => {
                let mut buffer = [0; MAX_WIDTH];
                let letters = allele.read(window.offset, window.strand, self.model.width(), 0, &mut buffer);
                self.bound.admits(&self.model, letters, window.score)
            }
        };
        BestWindow { p_value, passes, ..window }
    }

    /// A distribution that covers the scores from `lowest` up.
    ///
    /// The whole of it would cost several times the work and memory of its top, so it is deepened only when needed.
    pub(super) fn distribution(
        &self,
        lowest: f64,
        precision: Precision,
        progress: &Progress,
    ) -> Result<Arc<ScoreDistribution>> {
        if precision == Precision::Rough {
            if let Some(rough) = self.rough.get() {
                return Ok(rough.clone());
            }
            let rough = Arc::new(ScoreDistribution::sketch(&self.model, progress)?);
            return Ok(self.rough.get_or_init(|| rough).clone());
        }

        let mut reported = self.reported.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(covered) = reported.as_ref().filter(|covered| covered.floor <= lowest) {
            return Ok(covered.distribution.clone());
        }
        // One substitution costs a site at most the span of a column, so that much more serves all of them.
        let spans = self.model.pssm.columns().map(|column| ScoreRange::of_finite(column.iter().copied()).span());
        let margin = spans.fold(0.0, f64::max);
        let floor = match *reported {
            None => lowest.min(self.least_score - margin),
            Some(_) => lowest - margin,
        };
        let distribution = Arc::new(ScoreDistribution::new(&self.model, floor, progress)?);
        *reported = self.keeps_distribution.then(|| Covered { floor, distribution: distribution.clone() });
        Ok(distribution)
    }
}
