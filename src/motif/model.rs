//! A motif under one pseudocount and one background: everything needed to score a word.

use std::f64::consts::LOG2_E;
use std::sync::Arc;

use super::{
    Background, Counts, Kind, Motif, Probabilities, Pseudocount, Pssm, Resolution, ScoreRange, Stage, Table, table,
};
use crate::Result;
use crate::alphabet::Alphabet;

/// A motif and its pseudocount, ready to meet any number of backgrounds.
#[derive(Debug)]
pub struct PreparedMotif {
    /// The matrix as its source gave it.
    pub motif: Arc<Motif>,
    /// What is added to the counts.
    pub pseudocount: Pseudocount,
    /// The counts, or `None` for weights.
    pub counts: Option<Counts>,
    /// The PSSM on the uniform background, which gives `score`.
    pub uniform: Pssm,
    /// The lowest finite and the highest `score`.
    pub uniform_range: ScoreRange,
    uniform_resolution: Resolution,
}

impl PreparedMotif {
    /// `nsites` is the number of sites behind a probability matrix that states none.
    pub fn new(motif: Arc<Motif>, pseudocount: Pseudocount, nsites: Option<f64>) -> Result<Arc<Self>> {
        pseudocount.check(motif.alphabet)?;
        let counts = motif.counts(nsites);
        let even = Background::uniform(motif.alphabet);
        let uniform = match &counts {
            Some(counts) => counts.probabilities(&pseudocount, even.frequencies()).log_odds(even.frequencies()),
            None => Pssm::new(motif.table.clone()),
        };
        let uniform_range = uniform.range();
        let uniform_resolution = Resolution::of(&uniform, motif.kind, uniform_range);
        Ok(Arc::new(Self { motif, pseudocount, counts, uniform, uniform_range, uniform_resolution }))
    }
}

/// The four scores of a word.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Scores {
    /// The log₂ odds against the uniform background.
    pub score: f64,
    /// Where `score` lies in its range, from 0 to 1.
    pub rel_score: f64,
    /// The log₂ odds against the model's own background.
    pub adj_score: f64,
    /// Where `adj_score` lies in its range, from 0 to 1.
    pub rel_adj_score: f64,
}

/// One of the two scores that a [`Model`] gives a word.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ScoreKind {
    /// `score`, against the uniform background.
    Uniform,
    /// `adj_score`, against the model's own background.
    Adjusted,
}

/// A [`PreparedMotif`] under one background.
///
/// Words are given as letter codes in the motif's direction. Under a Markov background, a word's score also depends
/// on its context, so the methods that take `letters` accept known letters before the window.
#[derive(Debug)]
pub struct Model {
    /// The motif and its pseudocount.
    pub prepared: Arc<PreparedMotif>,
    /// What words are scored against.
    pub background: Arc<Background>,
    /// The probabilities after the pseudocount, or `None` for weights.
    pub probabilities: Option<Probabilities>,
    /// The PSSM on the background's single-letter frequencies.
    pub pssm: Pssm,
    /// The lowest finite and the highest `adj_score`.
    pub range: ScoreRange,
    /// How finely `adj_score`s are told apart.
    pub(crate) resolution: Resolution,
}

impl Model {
    /// Fails if the background has another alphabet than the motif.
    pub fn new(prepared: Arc<PreparedMotif>, background: Arc<Background>) -> Result<Self> {
        background.check(&prepared.motif)?;
        let frequencies = background.frequencies();
        let probabilities =
            prepared.counts.as_ref().map(|counts| counts.probabilities(&prepared.pseudocount, frequencies));
        let pssm = match &probabilities {
            Some(probabilities) => probabilities.log_odds(frequencies),
            None => prepared.uniform.clone(),
        };

        let range = if probabilities.is_some() { range_in_context(&pssm, &background) } else { pssm.range() };
        let resolution = Resolution::of(&pssm, prepared.motif.kind, range);
        Ok(Self { prepared, background, probabilities, pssm, range, resolution })
    }

    /// A model whose `adj_score` is this one's `score`, to get the distribution of `score` on this background.
    pub(crate) fn scoring_uniformly(&self) -> Result<Self> {
        let weights = Motif::new(self.alphabet(), Kind::Weights, Table::clone(&self.prepared.uniform))?;
        let prepared = PreparedMotif::new(Arc::new(weights), Pseudocount::None, None)?;
        Self::new(prepared, self.background.clone())
    }

    /// The numbers of one stage, or an error if the matrix is weights and has no such stage.
    pub fn table(&self, stage: Stage) -> Result<Table> {
        let table = match stage {
            Stage::Counts => self.prepared.counts.as_deref().cloned(),
            Stage::Probabilities => self.probabilities.as_deref().cloned(),
            Stage::Scores => Some(Table::clone(&self.pssm)),
            Stage::Information => self.probabilities.as_ref().map(Probabilities::logo_heights),
        };
        table.ok_or_else(|| self.motif().lacks_counts(&format!("showing {stage}")))
    }

    /// The height in bits of each letter of the logo that goes with `stage`, or `None` for weights.
    pub fn logo_heights(&self, stage: Stage) -> Option<Table> {
        if stage.logo_has_pseudocount() {
            self.probabilities.as_ref().map(Probabilities::logo_heights)
        } else {
            self.prepared.counts.as_ref().map(|counts| counts.frequencies().logo_heights())
        }
    }

    /// The matrix as its source gave it.
    pub fn motif(&self) -> &Arc<Motif> {
        &self.prepared.motif
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.pssm.width()
    }

    /// The letters of the motif.
    pub fn alphabet(&self) -> Alphabet {
        self.prepared.motif.alphabet
    }

    pub(crate) fn pssm_of(&self, kind: ScoreKind) -> &Pssm {
        match kind {
            ScoreKind::Uniform => &self.prepared.uniform,
            ScoreKind::Adjusted => &self.pssm,
        }
    }

    pub(crate) fn range_of(&self, kind: ScoreKind) -> ScoreRange {
        match kind {
            ScoreKind::Uniform => self.prepared.uniform_range,
            ScoreKind::Adjusted => self.range,
        }
    }

    pub(crate) fn resolution_of(&self, kind: ScoreKind) -> Resolution {
        match kind {
            ScoreKind::Uniform => self.prepared.uniform_resolution,
            ScoreKind::Adjusted => self.resolution,
        }
    }

    /// How many letters before a window affect its `adj_score`. Weights are used as given, so for them none do.
    #[inline]
    pub fn context(&self) -> usize {
        if self.probabilities.is_some() { self.background.order() } else { 0 }
    }

    /// What `letter` adds to `adj_score` at `column`, after a full `context`.
    #[inline]
    pub(super) fn term(&self, column: usize, context: usize, letter: usize) -> f64 {
        let correction = if self.context() > 0 { self.background.correction(context, letter) } else { 0.0 };
        self.pssm[column][letter] + correction
    }

    /// The `adj_score` of the window at the end of `letters`.
    #[inline]
    pub fn adj_score(&self, letters: &[u8]) -> f64 {
        if self.context() == 0 { self.pssm.sum(self.window(letters)) } else { self.contributions(letters).sum() }
    }

    /// Each position's part of [`Model::adj_score`].
    pub fn contributions(&self, letters: &[u8]) -> impl Iterator<Item = f64> {
        let cells = self.pssm.columns().zip(self.window(letters)).map(|(column, &code)| column[usize::from(code)]);
        let corrections = self.background.corrections_along(letters).skip(letters.len() - self.width());
        let correction_weight = if self.context() > 0 { 1.0 } else { 0.0 };
        cells.zip(corrections).map(move |(cell, correction)| cell + correction_weight * correction)
    }

    /// `letters` without the context before the window.
    #[inline]
    pub(crate) fn window<'a>(&self, letters: &'a [u8]) -> &'a [u8] {
        &letters[letters.len() - self.width()..]
    }

    /// All scores of the window at the end of `letters`.
    pub fn scores(&self, letters: &[u8]) -> Scores {
        self.scores_given(self.window(letters), self.adj_score(letters))
    }

    /// As [`Model::scores`], where `adj_score` is known already and `window` has no context.
    #[inline]
    pub fn scores_given(&self, window: &[u8], adj_score: f64) -> Scores {
        let score = self.prepared.uniform.sum(window);
        Scores {
            score,
            rel_score: self.prepared.uniform_range.relative(score),
            adj_score,
            rel_adj_score: self.range.relative(adj_score),
        }
    }

    /// The lowest `adj_score` of a perfect match, which has one of the most common letters in every column.
    ///
    /// `None` if the matrix says nothing, because every word is a perfect match or all words score the same.
    pub fn lowest_perfect_score(&self) -> Option<f64> {
        if self.range.is_flat() && self.pssm.cells().iter().all(|cell| cell.is_finite()) {
            return None;
        }

        let mut perfect = Table::clone(&self.pssm);
        let mut has_mismatches = false;
        for (scores, given) in perfect.columns_mut().zip(self.motif().table.columns()) {
            for (letter, score) in scores.iter_mut().enumerate() {
                if !table::is_top(given, letter) {
                    *score = f64::NEG_INFINITY;
                    has_mismatches = true;
                }
            }
        }
        has_mismatches.then(|| self.lowest_sum(perfect))
    }

    /// Whether the pseudocount is so large that the background and the pseudocount itself rank the words, and the
    /// counts hardly do. A perfect match then scores no better than any other word.
    pub(crate) fn counts_are_swamped(&self) -> bool {
        let Some(counts) = &self.prepared.counts else { return false };
        let sites = counts.sites();
        let added = self.prepared.pseudocount.per_letter(sites, self.background.frequencies());
        let mean_added = added.iter().sum::<f64>() / added.len() as f64;
        if mean_added <= sites {
            return false;
        }

        let mut span_from_counts = 0.0;
        for column in counts.columns() {
            let gains = column.iter().zip(&added).map(|(count, added)| libm::log1p(count / added) * LOG2_E);
            span_from_counts += ScoreRange::of_finite(gains).span();
        }
        span_from_counts < self.range.span() / 2.0
    }

    /// The least that any word's `adj_score` can exceed its `score` by. It is usually negative.
    pub(crate) fn least_adjustment(&self) -> f64 {
        let mut adjustments = Table::clone(&self.pssm);
        for (column, uniform) in adjustments.columns_mut().zip(self.prepared.uniform.columns()) {
            for (adjustment, uniform) in column.iter_mut().zip(uniform) {
                if uniform.is_finite() {
                    *adjustment -= uniform;
                }
            }
        }
        self.lowest_sum(adjustments)
    }

    /// The lowest finite `adj_score` that there would be with `cells` in place of the PSSM.
    fn lowest_sum(&self, cells: Table) -> f64 {
        let cells = Pssm::new(cells);
        if self.context() > 0 { range_in_context(&cells, &self.background).low } else { cells.range().low }
    }
}

/// The range of the sum of `cells` and Markov corrections over all words and contexts, including the short contexts
/// at the start of a record.
fn range_in_context(cells: &Pssm, background: &Background) -> ScoreRange {
    if background.order() == 0 {
        return cells.range();
    }
    let by_missing_letters = (0..=background.order()).map(|missing| range_after_missing(cells, background, missing));
    by_missing_letters.fold(ScoreRange::EMPTY, ScoreRange::union)
}

/// As [`range_in_context`], where the context lacks `missing` letters, so that as many columns get no correction.
fn range_after_missing(cells: &Pssm, background: &Background, missing: usize) -> ScoreRange {
    // The range of the sum so far, by the context that the word has reached.
    let mut ranges = vec![ScoreRange::ZERO; background.contexts()];
    for (position, column) in cells.columns().enumerate() {
        let mut next = vec![ScoreRange::EMPTY; ranges.len()];
        for (context, range) in ranges.iter().enumerate() {
            for (letter, cell) in column.iter().enumerate() {
                if cell.is_finite() {
                    let correction = if position >= missing { background.correction(context, letter) } else { 0.0 };
                    let reached = &mut next[background.next_context(context, letter)];
                    *reached = reached.union(range.shifted(cell + correction));
                }
            }
        }
        ranges = next;
    }
    ranges.into_iter().fold(ScoreRange::EMPTY, ScoreRange::union)
}
