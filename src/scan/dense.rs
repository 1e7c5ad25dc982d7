//! The score of *every* window, in single precision, for the analyses that cannot filter.
//!
//! Each lane adds its terms in the same order on every instruction set, so results are the same everywhere.

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::{Level, dispatch, prelude::*};

use crate::alphabet::{Strand, Strands, reverse_complement};
use crate::motif::{Background, Model};
use crate::sequence::{Place, Sequences, clipped, pieces, window_starts};
use crate::{Progress, Result};

/// Windows are scored this many at a time, so outputs are padded to a multiple of it.
const STRIDE: usize = 64;
/// Windows per [`Strip`] when a long record is walked.
const STRIP: usize = 2048;

/// Consecutive windows, laid out for scoring.
#[derive(Debug, Clone, Default)]
pub struct Strip {
    /// The position of the first letter.
    pub start: usize,
    pub codes: Vec<u8>,
    /// For nucleotides, the byte shuffle that picks each letter's score out of a column.
    shuffles: Vec<u32>,
    /// By strand, what is added to each window: its Markov correction, or −∞ if it is closed. May be empty.
    corrections: [Vec<f32>; 2],
    width: usize,
}

impl Strip {
    /// Takes the windows of `width` that start at `starts`.
    fn load(&mut self, sequences: &Sequences, starts: Range<usize>, width: usize) {
        (self.start, self.width) = (starts.start, width);
        self.codes.resize(starts.len() + width - 1, 0);
        sequences.store().read(starts.start, &mut self.codes);
        self.corrections.iter_mut().for_each(Vec::clear);
        if !sequences.is_protein() {
            self.shuffles.resize(self.codes.len() + STRIDE, 0);
            dispatch!(Level::new(), _simd => {
                for (shuffle, &code) in self.shuffles.iter_mut().zip(&self.codes) {
                    *shuffle = u32::from_ne_bytes([0, 1, 2, 3]) + u32::from(code) * 0x0404_0404;
                }
            });
        }
    }

    /// Sets the Markov corrections of the windows that lie inside `stretch`.
    fn correct(&mut self, sequences: &Sequences, stretch: &Range<usize>, background: &Background) {
        let (windows, width, order) = (self.windows(), self.width, background.order());
        self.corrections.iter_mut().for_each(|corrections| corrections.resize(windows, f32::NEG_INFINITY));
        let starts = clipped(&window_starts(stretch, width), &(self.start..self.start + windows));
        if starts.is_empty() {
            return;
        }
        let span = clipped(&(starts.start.saturating_sub(order)..starts.end + width - 1 + order), stretch);
        let mut letters = vec![0; span.len()];
        sequences.store().read(span.start, &mut letters);
        let [plus, minus] =
            self.corrections.each_mut().map(|all| &mut all[starts.start - self.start..starts.end - self.start]);
        window_corrections(background, &letters, starts.start - span.start, width, plus);
        reverse_complement(&mut letters);
        window_corrections(background, &letters, span.end - (starts.end + width - 1), width, minus);
        minus.reverse();
    }

    /// Every window inside `span`, which must hold one. Those with an unknown letter are closed.
    pub fn spanning(sequences: &Sequences, span: Range<usize>, width: usize, background: &Background) -> Self {
        let mut strip = Self::default();
        strip.load(sequences, window_starts(&span, width), width);
        strip.correct(sequences, &(0..0), background);
        sequences.stretches_in(span).iter().for_each(|stretch| strip.correct(sequences, stretch, background));
        strip
    }

    #[inline]
    pub fn windows(&self) -> usize {
        self.codes.len() + 1 - self.width
    }

    /// For a strip from [`Strip::spanning`], as are the next two.
    #[inline]
    pub fn correction(&self, strand: Strand, window: usize) -> f32 {
        self.corrections[strand as usize].get(window).copied().unwrap_or(f32::NEG_INFINITY)
    }

    #[inline]
    pub fn is_open(&self, window: usize) -> bool {
        self.correction(Strand::Plus, window) > f32::NEG_INFINITY
    }

    /// Makes `windows` score −∞.
    pub fn close(&mut self, windows: Range<usize>) {
        let windows = clipped(&windows, &(0..self.windows()));
        self.corrections.iter_mut().for_each(|corrections| corrections[windows.clone()].fill(f32::NEG_INFINITY));
    }
}

fn window_corrections(background: &Background, letters: &[u8], skip: usize, width: usize, out: &mut [f32]) {
    let (mut sums, mut sum) = (vec![0.0; letters.len() + 1], 0.0);
    for (slot, correction) in sums[1..].iter_mut().zip(background.corrections_along(letters)) {
        sum += correction;
        *slot = sum;
    }
    out.iter_mut()
        .zip(sums[skip..].iter().zip(&sums[skip + width..]))
        .for_each(|(out, (before, after))| *out = (after - before) as f32);
}

/// A PSSM laid out for scoring whole [`Strip`]s.
#[derive(Debug, Clone)]
pub struct Scorer {
    /// By strand, the cells in the order of the plus strand's letters.
    cells: [Vec<f32>; 2],
    letters: usize,
    level: Level,
}

impl Scorer {
    pub fn new(level: Level) -> Self {
        Self { cells: Default::default(), letters: 4, level }
    }

    #[inline]
    pub fn set(&mut self, cells: impl Iterator<Item = f32>, letters: usize) {
        self.cells.iter_mut().for_each(Vec::clear);
        let [plus, minus] = &mut self.cells;
        plus.extend(cells);
        minus.extend(plus.iter().rev());
        self.letters = letters;
    }

    /// Replaces `scores` by the `adj_score` of each window of `strip` on `strand`.
    pub fn score(&self, strip: &Strip, strand: Strand, scores: &mut Vec<f32>) {
        let (cells, windows) = (&self.cells[strand as usize], strip.windows());
        dispatch!(self.level, simd => {
            if self.letters == 4 {
                scores.resize(windows.next_multiple_of(STRIDE), 0.0);
                score_nucleotides(simd, cells, &strip.shuffles, scores);
                scores.truncate(windows);
            } else {
                scores.clear();
                scores.resize(windows, 0.0);
                score_residues(cells, self.letters, &strip.codes, scores);
            }
            for (score, correction) in scores.iter_mut().zip(&strip.corrections[strand as usize]) {
                *score += correction;
            }
        });
    }
}

#[inline(always)]
fn score_nucleotides<S: Simd>(simd: S, cells: &[f32], shuffles: &[u32], scores: &mut [f32]) {
    let lanes = S::f32s::LEN;
    for (index, out) in scores.chunks_exact_mut(4 * lanes).enumerate() {
        let mut sums = [S::f32s::splat(simd, 0.0); 4];
        for (column, cells) in cells.chunks_exact(4).enumerate() {
            let table = S::f32s::block_splat(fearless_simd::f32x4::from_slice(simd, cells));
            let shuffles = &shuffles[index * 4 * lanes + column..][..4 * lanes];
            for (sum, shuffle) in sums.iter_mut().zip(shuffles.chunks_exact(lanes)) {
                *sum += table.swizzle_dyn_within_blocks(S::u32s::from_slice(simd, shuffle).to_bytes());
            }
        }
        for (sum, out) in sums.into_iter().zip(out.chunks_exact_mut(lanes)) {
            sum.store_slice(out);
        }
    }
}

#[inline(always)]
fn score_residues(cells: &[f32], letters: usize, codes: &[u8], scores: &mut [f32]) {
    for (column, cells) in cells.chunks(letters).enumerate() {
        let mut padded = [0.0; 32];
        padded[..cells.len()].copy_from_slice(cells);
        for (score, &code) in scores.iter_mut().zip(&codes[column..]) {
            *score += padded[usize::from(code & 31)];
        }
    }
}

/// Scores spans of any length, reusing its memory from one to the next.
#[derive(Debug)]
pub struct Walker {
    scorer: Scorer,
    /// The model that `scorer` is set to.
    model: Option<Arc<Model>>,
    strip: Strip,
    scores: [Vec<f32>; 2],
}

impl Default for Walker {
    fn default() -> Self {
        Self::new(Level::new())
    }
}

impl Walker {
    pub fn new(level: Level) -> Self {
        Self { scorer: Scorer::new(level), model: None, strip: Strip::default(), scores: Default::default() }
    }

    /// Scores every window that starts in `span`. `visit` gets the first position of each run of windows and their
    /// scores, one list for each of `strands`.
    pub fn walk(
        &mut self,
        model: &Arc<Model>,
        sequences: &Sequences,
        strands: Strands,
        span: Range<usize>,
        mut visit: impl FnMut(usize, &[Vec<f32>]) -> Result<()>,
    ) -> Result<()> {
        if !self.model.as_ref().is_some_and(|known| Arc::ptr_eq(known, model)) {
            self.scorer.set(model.pssm.cells().iter().map(|&cell| cell as f32), model.pssm.letters());
            self.model = Some(model.clone());
        }
        let scores = &mut self.scores[..strands.each().len()];
        for stretch in sequences.stretches_in(span.clone()) {
            for starts in pieces(clipped(&window_starts(stretch, model.width()), &span), STRIP) {
                self.strip.load(sequences, starts, model.width());
                if model.context() > 0 {
                    self.strip.correct(sequences, stretch, &model.background);
                }
                strands
                    .each()
                    .iter()
                    .zip(&mut *scores)
                    .for_each(|(&strand, scores)| self.scorer.score(&self.strip, strand, scores));
                visit(self.strip.start, scores)?;
            }
        }
        Ok(())
    }

    /// The best window that starts in `span`, if any scores above −∞.
    pub fn best(
        &mut self,
        model: &Arc<Model>,
        sequences: &Sequences,
        strands: Strands,
        span: Range<usize>,
        progress: &Progress,
    ) -> Result<Option<Place>> {
        let (mut best, level) = ((f32::NEG_INFINITY, None), self.scorer.level);
        self.walk(model, sequences, strands, span, |start, scores| {
            for (&strand, scores) in strands.each().iter().zip(scores) {
                let (score, window) = dispatch!(level, _simd => highest(scores));
                if score > best.0 {
                    best = (score, Some(Place::new(start + window, strand)));
                }
            }
            progress.check()
        })?;
        Ok(best.1)
    }
}

/// The highest score and its first index. Compared as integers and without early exits, so that it vectorises.
#[inline(always)]
fn highest(scores: &[f32]) -> (f32, usize) {
    let ordered = |score: f32| {
        let bits = score.to_bits() as i32;
        bits ^ ((bits >> 31) as u32 >> 1) as i32
    };
    let (mut top, mut first) = (i32::MIN, u32::MAX);
    for &score in scores {
        top = top.max(ordered(score));
    }
    for (index, &score) in scores.iter().enumerate() {
        first = first.min(if ordered(score) == top { index as u32 } else { u32::MAX });
    }
    (scores[first as usize], first as usize)
}
