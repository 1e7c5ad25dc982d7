//! The distribution of `adj_score` under the background, by dynamic programming.
//!
//! Scores are rounded to a grid and counted downward from the best one, as *penalties*. Penalties only grow along a
//! word, so the top of the distribution is exact without computing the rest of it.

use fearless_simd::{Level, dispatch};

use super::{Model, ScoreRange};
use crate::memory::fallibly;
use crate::{Progress, Result};

/// Grid steps per bit for reported p-values.
const FINE: f64 = 1000.0;
/// The same under a Markov background, where every context needs a grid of its own.
const FINE_MARKOV: f64 = 200.0;
/// Grid steps per bit for a plot.
const SKETCH: f64 = 64.0;
/// Grid steps per bit for finding out how far down the fine grid must reach.
const COARSE: f64 = 16.0;
/// The most cells that one layer of the calculation may hold. Past it the steps grow.
const MOST_CELLS: f64 = (1 << 24) as f64;
/// The same for the coarse grid, which must cost much less than the fine one even where that one's steps have grown.
const MOST_COARSE_CELLS: f64 = MOST_CELLS / 8.0;
/// This many bins are summed side by side, in registers.
const LANES: usize = 32;
/// Stands for a score of −∞ on the grid. A few of these can be added without overflow.
const IMPOSSIBLE: i64 = i64::MIN / 4;

/// The p-values of a model's scores, from the best one down to some floor.
#[derive(Debug, Clone)]
pub struct ScoreDistribution {
    scale: PenaltyScale,
    /// The probability of each penalty or a smaller one.
    cumulative: Vec<f64>,
}

/// Converts between scores and penalties.
#[derive(Debug, Clone, Copy)]
struct PenaltyScale {
    steps_per_bit: f64,
    /// The true scores that a word with the penalty 0 can have, given how its terms were rounded.
    top: ScoreRange,
    /// The part of a step by which the floating-point error of a score is forgiven.
    slack: f64,
}

impl PenaltyScale {
    /// The largest penalty of a word that scores `score` or more.
    #[inline]
    fn largest_penalty(&self, score: f64) -> usize {
        ((self.top.high - score) * self.steps_per_bit + self.slack) as usize
    }

    /// The true scores that a word with `penalty` can have.
    fn scores_at(&self, penalty: usize) -> ScoreRange {
        self.top.shifted(-(penalty as f64 / self.steps_per_bit))
    }
}

impl ScoreDistribution {
    /// Covers the scores from `floor` up. The higher the floor, the less work it takes.
    pub fn new(model: &Model, floor: f64, progress: &Progress) -> Result<Self> {
        let steps_per_bit = if model.background.order() == 0 { FINE } else { FINE_MARKOV };
        let grid = Grid::new(model, steps_per_bit, MOST_CELLS);
        grid.distribution(grid.scale.largest_penalty(floor), progress)
    }

    /// Covers every score, on a coarse grid that is fit for drawing.
    pub fn sketch(model: &Model, progress: &Progress) -> Result<Self> {
        Grid::new(model, SKETCH, MOST_CELLS).distribution(usize::MAX, progress)
    }

    /// A score below which every p-value exceeds `p_value`. It costs much less than the distribution itself.
    pub(crate) fn floor_for(model: &Model, p_value: f64, progress: &Progress) -> Result<f64> {
        let grid = Grid::new(model, COARSE, MOST_COARSE_CELLS);
        let mut depth = 256;
        loop {
            let coarse = grid.distribution(depth, progress)?;
            if let Some(penalty) = coarse.cumulative.iter().position(|&p| p > p_value * (1.0 + 1e-6)) {
                return Ok(grid.scale.scores_at(penalty).low - model.resolution.scaled(1e-6));
            }
            if depth >= grid.largest_penalty {
                return Ok(f64::NEG_INFINITY);
            }
            depth *= 3;
        }
    }

    /// The chance that a window of the background scores `score` or more, for a score that is covered.
    ///
    /// It is never below the true p-value, and never above the true one of a score that is one grid step per column
    /// lower.
    #[inline]
    pub fn p_value(&self, score: f64) -> f64 {
        if score == f64::NEG_INFINITY {
            return 1.0;
        }
        self.cumulative[self.scale.largest_penalty(score).min(self.cumulative.len() - 1)]
    }

    /// Every covered score whose p-value is at most `p_value` lies above the one returned.
    pub fn score_for(&self, p_value: f64) -> f64 {
        let first_outside = self.cumulative.partition_point(|&p| p <= p_value);
        self.scale.scores_at(first_outside).high
    }
}

/// A model's terms, rounded to whole steps.
struct Grid<'a> {
    model: &'a Model,
    scale: PenaltyScale,
    /// By column, context and letter.
    terms: Vec<i64>,
    /// By column and context, the best sum from there to the end of the word. A last column of zeros follows.
    best_ahead: Vec<i64>,
    /// The best sum of a whole word.
    best: i64,
    /// No word with a finite score has a larger penalty.
    largest_penalty: usize,
}

impl<'a> Grid<'a> {
    /// `usual_steps_per_bit` is adjusted for a model whose scores lie very close together or very far apart.
    fn new(model: &'a Model, usual_steps_per_bit: f64, most_cells: f64) -> Self {
        let background = &model.background;
        let contexts = background.contexts();
        let letters = model.pssm.letters();
        let width = model.width();
        let span = model.range.span();
        let affordable = most_cells / contexts as f64 / span.max(model.resolution.scaled(1.0));
        let steps_per_bit = model.resolution.steps_per_bit(usual_steps_per_bit).min(affordable);

        let mut terms = vec![IMPOSSIBLE; width * contexts * letters];
        let mut best_ahead = vec![IMPOSSIBLE; width * contexts];
        best_ahead.resize((width + 1) * contexts, 0);
        let mut word_error = ScoreRange::ZERO;
        for column in (0..width).rev() {
            let mut column_error = ScoreRange::EMPTY;
            for context in 0..contexts {
                let state = column * contexts + context;
                for letter in 0..letters {
                    let term = model.term(column, context, letter);
                    if !term.is_finite() {
                        continue;
                    }
                    let steps = (term * steps_per_bit + 0.5_f64.copysign(term)) as i64;
                    let error = term - steps as f64 / steps_per_bit;
                    column_error = column_error.union(ScoreRange { low: error, high: error });
                    terms[state * letters + letter] = steps;

                    let next_state = (column + 1) * contexts + background.next_context(context, letter);
                    best_ahead[state] = best_ahead[state].max(steps + best_ahead[next_state]);
                }
            }
            word_error.low += column_error.low;
            word_error.high += column_error.high;
        }

        let best = best_ahead[..contexts].iter().copied().max().unwrap_or(0);
        let scale = PenaltyScale {
            steps_per_bit,
            top: word_error.shifted(best as f64 / steps_per_bit),
            slack: (model.resolution.scaled(1e-9) * steps_per_bit).max(1e-4),
        };
        let largest_penalty = (span * steps_per_bit) as usize + width + 1;
        Self { model, scale, terms, best_ahead, best, largest_penalty }
    }

    /// The distribution of the penalties up to `depth`.
    fn distribution(&self, depth: usize, progress: &Progress) -> Result<ScoreDistribution> {
        let bins = depth.min(self.largest_penalty) + 1;
        // The dispatch lets the compiler vectorise the loops for this machine.
        let layer = dispatch!(Level::new(), _simd => self.masses(bins, progress))?;

        let mut cumulative = layer.into_totals();
        let mut sum = 0.0;
        for total in &mut cumulative {
            sum += *total;
            *total = sum.clamp(f64::MIN_POSITIVE, 1.0);
        }
        Ok(ScoreDistribution { scale: self.scale, cumulative })
    }

    /// The probability that a word ends in each context with each penalty below `bins`.
    #[inline(always)]
    fn masses(&self, bins: usize, progress: &Progress) -> Result<Layer> {
        let background = &self.model.background;
        let mut layer = Layer::new(background.contexts(), self.model.pssm.letters(), bins)?;

        // A word starts with the penalty of the context before it, against the most favourable context.
        for (context, share) in background.stationary().iter().enumerate() {
            let penalty = (self.best - self.best_ahead[context]) as usize;
            if penalty < bins {
                layer.rows[context][LANES + penalty] = *share;
                layer.used = layer.used.max(penalty + 1);
            }
        }

        for column in 0..self.model.width() {
            self.add_column(column, &mut layer, progress)?;
        }
        Ok(layer)
    }

    /// Makes each word of `layer` one letter longer.
    ///
    /// Contexts that differ only in their oldest letter lead to the same few contexts, and no others do. The rows of
    /// such a family are free once it is done, and the next family writes into them while they are still in the cache.
    #[inline(always)]
    fn add_column(&self, column: usize, layer: &mut Layer, progress: &Progress) -> Result<()> {
        let contexts = layer.rows.len();
        let families = contexts / layer.spare_rows.len();
        let used_before = layer.used;

        let mut next_rows = Vec::with_capacity(contexts);
        let mut extensions = Vec::new();
        for family in 0..families {
            progress.check()?;
            let members = (family..contexts).step_by(families);
            for mut row in layer.spare_rows.drain(..) {
                extensions.clear();
                for context in members.clone() {
                    extensions.extend(self.extensions(column, context, next_rows.len()));
                }
                extensions.retain(|extension| extension.penalty < layer.bins);

                let reach = extensions.iter().map(|extension| extension.penalty).max().unwrap_or(0);
                layer.used = layer.used.max(used_before + reach).min(layer.bins);
                sum_extensions(&extensions, &layer.rows, &mut row[LANES..][..layer.used.next_multiple_of(LANES)]);
                next_rows.push(row);
            }
            layer.spare_rows.extend(members.map(|context| std::mem::take(&mut layer.rows[context])));
        }
        layer.rows = next_rows;
        Ok(())
    }

    /// The letters at `column` that lead from `context` to `next_context`.
    #[inline(always)]
    fn extensions(&self, column: usize, context: usize, next_context: usize) -> impl Iterator<Item = Extension> {
        let background = &self.model.background;
        let letters = self.model.pssm.letters();
        let state = column * background.contexts() + context;
        let best_after = self.best_ahead[(column + 1) * background.contexts() + next_context];
        let shares = &background.transitions()[context * letters..][..letters];
        // Typed frequencies need not sum to exactly 1.
        let total: f64 = shares.iter().sum();

        let leading_there =
            (0..letters).filter(move |&letter| background.next_context(context, letter) == next_context);
        leading_there.map(move |letter| Extension {
            context,
            penalty: (self.best_ahead[state] - self.terms[state * letters + letter] - best_after) as usize,
            probability: shares[letter] / total,
        })
    }
}

/// One more letter for the words that end in `context`.
struct Extension {
    context: usize,
    /// What the letter adds to their penalty.
    penalty: usize,
    probability: f64,
}

/// Overwrites `bins` with the probabilities of the words of `rows` after `extensions`.
#[inline(always)]
fn sum_extensions(extensions: &[Extension], rows: &[Vec<f64>], bins: &mut [f64]) {
    for (index, block) in bins.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
        let mut sums = [0.0; LANES];
        for extension in extensions {
            if let Some(first) = ((index + 1) * LANES).checked_sub(extension.penalty) {
                for (sum, mass) in sums.iter_mut().zip(&rows[extension.context][first..][..LANES]) {
                    *sum += extension.probability * mass;
                }
            }
        }
        *block = sums;
    }
}

/// The probabilities of all words of one length, by the context that they end in and their penalty.
struct Layer {
    /// For each context, [`LANES`] zeros and then the bins, rounded up to whole blocks of as many.
    rows: Vec<Vec<f64>>,
    /// As many as there are contexts that one context can lead to.
    spare_rows: Vec<Vec<f64>>,
    bins: usize,
    /// The bins from this one on are empty in every row.
    used: usize,
}

impl Layer {
    fn new(contexts: usize, letters: usize, bins: usize) -> Result<Self> {
        let length = LANES + bins.next_multiple_of(LANES);
        let empty_row = |_| {
            let mut row = Vec::new();
            fallibly(|| row.try_reserve_exact(length))?;
            row.resize(length, 0.0);
            Ok(row)
        };
        let rows = (0..contexts).map(empty_row).collect::<Result<_>>()?;
        let spare_rows = (0..contexts.min(letters)).map(empty_row).collect::<Result<_>>()?;
        Ok(Self { rows, spare_rows, bins, used: 0 })
    }

    /// The probability of each penalty, whatever the context.
    fn into_totals(self) -> Vec<f64> {
        let mut rows = self.rows.into_iter();
        let mut totals = rows.next().unwrap_or_default();
        for row in rows {
            for (total, mass) in totals.iter_mut().zip(row) {
                *total += mass;
            }
        }
        totals.drain(..LANES);
        totals.truncate(self.bins);
        totals
    }
}
