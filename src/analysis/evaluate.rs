//! Whether a motif is enriched: its hits and best scores in the input, against those in a control.

use std::cmp::Ordering;
use std::ops::Range;
use std::sync::Arc;

use super::control::{ControlKind, InputAndControl};
use super::statistics::{
    Proportion, Tie, area_under, benjamini_hochberg, from_ln, ln_binomial_tail, roc_curve, roc_curve_through,
};
use crate::analysis::SIGNIFICANT;
use crate::motif::Motif;
use crate::plot::thinned;
use crate::scan::{Cutoff, Hit, ScanResult, Search};
use crate::sequence::{clipped, count_leading, window_starts};
use crate::{Progress, Result};

/// The equal parts into which [`HitCounts::positions`] divides a sequence.
pub const POSITION_BINS: usize = 21;
/// The central shares of a sequence that are tested for holding too many best hits.
const CENTRES: [f64; 5] = [0.05, 0.1, 0.2, 0.3, 0.5];
/// If a scan has more hits than this, they are found again instead of being held.
pub(super) const MOST_HELD: usize = 1 << 18;
/// About how many points of the ROC curve are kept for drawing.
const CURVE_POINTS: usize = 200;

/// With this many sequences on each side, the errors of rounding their best scores cancel out.
const RECORDS_FOR_ROUNDING: usize = 2000;
/// The most that sequences whose best scores are too low to be told apart may change an AUROC.
const MOST_DOUBT: f64 = 5e-4;

/// Against a shuffle, the test is also made among the best part of the sequences with a hit: one in each of these.
const STRICTER_PARTS: [usize; 3] = [3, 9, 27];

/// How an AUROC is worked out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Precision {
    /// From each sequence's exact best score.
    Exact,
    /// For a large set of sequences, from best scores that are rounded to 256 steps. It is several times as quick.
    Rounded,
}

/// What was found in the input or in the control.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct HitCounts {
    /// The number of sequences.
    pub sequences: usize,
    /// How many of them have a hit.
    pub with_hit: usize,
    /// The number of hits.
    pub hits: usize,
    /// The number of windows that were scored.
    pub windows: usize,
    /// How many sequences have their best hit in each equal part of their length.
    pub positions: [usize; POSITION_BINS],
}

/// How well a motif tells the input from its control.
///
/// The statistics by sequence are `None` where the [`InputAndControl`] has an obstacle.
#[derive(Debug, Clone)]
pub struct Evaluation {
    /// The motif that was evaluated.
    pub motif: Arc<Motif>,
    /// Its hits in the input.
    pub input: HitCounts,
    /// Its hits in the control.
    pub control: HitCounts,
    /// The share of sequences with a hit, over that of the controls. With an obstacle, it compares hits per window.
    pub enrichment: f64,
    /// The area under the ROC curve of each sequence's best score.
    pub auroc: Option<f64>,
    /// The ROC curve as (false, true) positive rates, thinned for drawing.
    pub curve: Vec<(f64, f64)>,
    ln_p_value: Option<f64>,
    /// The false discovery rate among the motifs given to [`rank`]. Until then it is the p-value.
    pub q_value: Option<f64>,
    /// The p-value for the best hits lying near the centres of their sequences.
    pub centrality_p: Option<f64>,
    /// The better motif whose sites account for this one's enrichment: see [`explain`](super::look_alikes::explain).
    pub explained_by: Option<Arc<Motif>>,
    /// The cutoff that both sides were scanned with.
    pub(super) settled_cutoff: Cutoff,
    /// Kept until `explained_by` is set, which would otherwise scan again.
    pub(super) starts: Option<Arc<HitStarts>>,
}

/// Where the hits of one motif start.
#[derive(Debug)]
pub(super) struct HitStarts {
    pub input: Vec<u32>,
    pub control: Vec<u32>,
}

impl HitStarts {
    /// `None` if a library's worth of so many would take much more memory than the sequences do.
    fn of(in_input: &ScanResult, in_control: &ScanResult) -> Option<Self> {
        const LETTERS_PER_HIT: usize = 500;
        let starts = |found: &ScanResult| {
            let are_few = found.holds_all() && found.count <= found.search().sequences.letters() / LETTERS_PER_HIT;
            let starts = found.held.iter().map(|hit| u32::try_from(hit.place.start()).ok());
            if are_few { starts.collect() } else { None }
        };
        Some(Self { input: starts(in_input)?, control: starts(in_control)? })
    }
}

impl Evaluation {
    /// Applies the model and the cutoff of `search` to the input and the control.
    pub fn new(search: &Search, compared: &InputAndControl, progress: &Progress) -> Result<Self> {
        Self::with_precision(search, compared, Precision::Exact, progress)
    }

    /// As [`Evaluation::new`]. `precision` changes nothing but the AUROC and its curve.
    pub fn with_precision(
        search: &Search,
        compared: &InputAndControl,
        precision: Precision,
        progress: &Progress,
    ) -> Result<Self> {
        let sides = [&compared.input, &compared.control];
        let is_large = sides.iter().all(|side| side.record_count() >= RECORDS_FOR_ROUNDING);
        let of_input = search.in_sequences(compared.input.clone())?;
        if precision == Precision::Rounded {
            compared.input.prepare_for_many_scans();
            compared.control.prepare_for_many_scans();
        }
        let mut in_input = if precision == Precision::Rounded && is_large && compared.obstacle.is_none() {
            of_input.run_with_rough_bests(MOST_HELD, progress)?
        } else {
            of_input.run_for_counting(MOST_HELD, progress)?
        };
        let mut in_control = in_input.repeated_in(compared.control.clone(), MOST_HELD, progress)?;
        let curve = match rough_roc(&mut in_input, &mut in_control) {
            Some(curve) => Some(curve),
            None => roc(search, compared, progress)?,
        };

        let best_in_input = best_hits(&in_input, progress)?;
        let best_in_control = best_hits(&in_control, progress)?;
        let input = HitCounts::new(&in_input, &best_in_input);
        let control = HitCounts::new(&in_control, &best_in_control);

        let by_sequence = compared.obstacle.is_none();
        let proportion = if by_sequence { HitCounts::of_sequences } else { HitCounts::of_windows };
        let ln_p_value = by_sequence.then(|| ln_p_value(compared, &best_in_input, &best_in_control));
        let may_be_significant = ln_p_value.is_some_and(|ln_p_value| from_ln(ln_p_value) < SIGNIFICANT);
        Ok(Self {
            starts: may_be_significant.then(|| HitStarts::of(&in_input, &in_control)).flatten().map(Arc::new),
            motif: search.model.motif().clone(),
            enrichment: smoothed_rate(proportion(&input)) / smoothed_rate(proportion(&control)),
            auroc: curve.as_deref().map(area_under),
            curve: curve.map(|curve| thinned(&curve, CURVE_POINTS)).unwrap_or_default(),
            ln_p_value,
            q_value: ln_p_value.map(from_ln),
            centrality_p: if by_sequence { centrality_p(in_input.search(), &best_in_input) } else { None },
            explained_by: None,
            settled_cutoff: in_input.settled_cutoff(),
            input,
            control,
        })
    }

    /// The p-value for more sequences than controls having a hit. Against a shuffle, they must be clearly more.
    pub fn p_value(&self) -> Option<f64> {
        self.ln_p_value.map(from_ln)
    }

    /// Whether its q-value is below [`SIGNIFICANT`].
    pub fn is_significant(&self) -> bool {
        self.q_value.is_some_and(|q_value| q_value < SIGNIFICANT)
    }

    /// Best first: by p-value, then AUROC, then enrichment, then ID.
    fn by_merit(&self, other: &Self) -> Ordering {
        let key = |one: &Self| (one.ln_p_value, one.auroc.map(|area| -area), -one.enrichment);
        let by_statistics = key(self).partial_cmp(&key(other)).unwrap_or(Ordering::Equal);
        by_statistics.then_with(|| self.motif.id.cmp(&other.motif.id))
    }
}

/// It may exceed 0, which keeps the order among motifs that are far from significant.
///
/// Against a shuffle only a clear excess counts. A factor's sites in a few of many sequences make no such excess among
/// all hits, but they do among the best ones. So those are tested too, and the best result pays for the other tries.
fn ln_p_value(compared: &InputAndControl, in_input: &[BestHit], in_control: &[BestHit]) -> f64 {
    let from_score = |lowest: f64| {
        let reaching = |hits: &[BestHit]| hits.iter().filter(|best| best.hit.adj_score >= lowest).count();
        let input = Proportion { successes: reaching(in_input), trials: compared.input.record_count() };
        let control = Proportion { successes: reaching(in_control), trials: compared.control.record_count() };
        compared.ln_p_value(input, control)
    };
    let mut least = from_score(f64::NEG_INFINITY);
    if compared.kind != ControlKind::Shuffle {
        return least;
    }
    let mut scores: Vec<f64> = in_input.iter().chain(in_control).map(|best| best.hit.adj_score).collect();
    scores.sort_unstable_by(|a, b| b.total_cmp(a));
    for lowest in STRICTER_PARTS.into_iter().filter_map(|part| scores.get(scores.len() / part)) {
        least = least.min(from_score(*lowest));
    }
    least + libm::log((STRICTER_PARTS.len() + 1) as f64)
}

/// Adding 1 to both counts keeps a ratio of rates finite.
fn smoothed_rate(proportion: Proportion) -> f64 {
    (proportion.successes + 1) as f64 / (proportion.trials + 1) as f64
}

impl HitCounts {
    fn new(found: &ScanResult, best_hits: &[BestHit]) -> Self {
        let search = found.search();
        let mut positions = [0; POSITION_BINS];
        for best in best_hits {
            let span = search.sequences.record_span(best.record);
            let window = best.hit.place.start() - span.start;
            let windows = span.len() + 1 - search.width();
            // Window i stands at (i + ½) / windows of the way along.
            positions[(2 * window + 1) * POSITION_BINS / (2 * windows)] += 1;
        }
        Self {
            sequences: search.sequences.record_count(),
            with_hit: best_hits.len(),
            hits: found.count,
            windows: found.windows,
            positions,
        }
    }

    fn of_sequences(&self) -> Proportion {
        Proportion { successes: self.with_hit, trials: self.sequences }
    }

    fn of_windows(&self) -> Proportion {
        Proportion { successes: self.hits, trials: self.windows }
    }
}

/// Sorts best first and sets the q-values.
pub fn rank(evaluations: &mut [Evaluation]) {
    evaluations.sort_by(Evaluation::by_merit);
    let p_values: Vec<f64> = evaluations.iter().filter_map(Evaluation::p_value).collect();
    for (evaluation, q_value) in evaluations.iter_mut().zip(benjamini_hochberg(&p_values)) {
        evaluation.q_value = Some(q_value);
    }
}

/// The ROC curve of each sequence's best `adj_score`, unless there is an obstacle.
pub(super) fn roc(search: &Search, compared: &InputAndControl, progress: &Progress) -> Result<Option<Vec<(f64, f64)>>> {
    if compared.obstacle.is_some() {
        return Ok(None);
    }
    let positives = best_scores(&search.in_sequences(compared.input.clone())?, progress)?;
    let negatives = best_scores(&search.in_sequences(compared.control.clone())?, progress)?;
    Ok(Some(roc_curve(&positives, &negatives)))
}

/// Each record's best `adj_score`, or −∞ if it has no window. The scores are rounded, so that equal sums tie.
pub fn best_scores(search: &Search, progress: &Progress) -> Result<Vec<f64>> {
    let steps_per_bit = search.model.resolution.steps_per_bit(1e8);
    let mut scores = search.best_scores(progress)?;
    for score in &mut scores {
        *score = (*score * steps_per_bit).round() / steps_per_bit;
    }
    Ok(scores)
}

/// The ROC curve of best scores that were rounded as the hits were found, unless too many lie under the lowest step.
fn rough_roc(in_input: &mut ScanResult, in_control: &mut ScanResult) -> Option<Vec<(f64, f64)>> {
    let input = in_input.take_rough_bests()?;
    let control = in_control.take_rough_bests()?;
    let positives: usize = input.counts().sum();
    let negatives: usize = control.counts().sum();
    // A pair of such sequences counts as a tie, which is wrong by a half at most.
    let doubt = input.lower as f64 / positives as f64 * control.lower as f64 / negatives as f64 / 2.0;
    let ties = input.counts().zip(control.counts()).map(|(positives, negatives)| Tie { positives, negatives });
    (doubt <= MOST_DOUBT).then(|| roc_curve_through(ties, positives, negatives))
}

/// The best hit of one record, which is the first of equals.
struct BestHit {
    record: usize,
    hit: Hit,
}

fn best_hits(found: &ScanResult, progress: &Progress) -> Result<Vec<BestHit>> {
    let sequences = &found.search().sequences;
    let tolerance = found.search().model.resolution.scaled(Cutoff::TOLERANCE);
    let mut best_hits: Vec<BestHit> = Vec::with_capacity(found.count.min(sequences.record_count()));
    let mut record = 0;
    found.for_each_batch(progress, |hits| {
        for &hit in hits {
            record = sequences.record_at_or_after(record, hit.place.start());
            match best_hits.last_mut() {
                Some(best) if best.record == record => {
                    if hit.adj_score > best.hit.adj_score + tolerance {
                        best.hit = hit;
                    }
                }
                _ => best_hits.push(BestHit { record, hit }),
            }
        }
        Ok(())
    })?;
    Ok(best_hits)
}

/// The best binomial test among [`CENTRES`], times their number. `None` without hits.
fn centrality_p(search: &Search, best_hits: &[BestHit]) -> Option<f64> {
    if best_hits.is_empty() {
        return None;
    }
    let mut shares = Vec::with_capacity(best_hits.len());
    let mut stretches = search.sequences.stretches_in(0..search.sequences.letters());
    for best in best_hits {
        let span = search.sequences.record_span(best.record);
        stretches = &stretches[count_leading(stretches, |stretch| stretch.end <= span.start)..];
        shares.push(share_as_central(search, best, stretches));
    }
    let mut least = 0.0_f64;
    for centre in CENTRES {
        let inside = shares.iter().filter(|&&share| share <= centre).count();
        least = least.min(ln_binomial_tail(inside, shares.len(), centre));
    }
    Some(from_ln(least + libm::log(CENTRES.len() as f64)))
}

/// The share of its record's windows that lie at least as near the centre as `best` does. `stretches` begin with
/// those of that record.
fn share_as_central(search: &Search, best: &BestHit, stretches: &[Range<usize>]) -> f64 {
    let span = search.sequences.record_span(best.record);
    let start = best.hit.place.start();
    let mirrored = span.start + span.end - search.width() - start;
    let as_central = start.min(mirrored)..start.max(mirrored) + 1;

    let mut central_windows = 0;
    let mut all_windows = 0;
    for stretch in stretches.iter().take_while(|stretch| stretch.start < span.end) {
        let starts = window_starts(stretch, search.width());
        central_windows += clipped(&starts, &as_central).len();
        all_windows += starts.len();
    }
    central_windows as f64 / all_windows as f64
}
