//! The last touches to a motif that is common enough to be what the sequences were chosen for.

use super::fragment::{Fragment, Window};
use super::refine::{Candidate, Contrast};
use crate::analysis::statistics::{area_under, roc_curve};
use crate::motif::Table;
use crate::{Progress, Result};

const REFINING_ROUNDS: usize = 6;
const BROADENING_ROUNDS: usize = 15;
/// A common motif has thousands of sites in this many letters.
const LETTERS_TO_BROADEN_IN: usize = 300_000;
const TUNING_STEPS: usize = 10;
/// A motif in this share of the sequences may be the one that they were chosen for.
const COMMON: f64 = 0.4;
/// The bits by which a step of tuning moves a cell, for each unit of its slope.
const STEP_SIZE: f64 = 15.0;
/// With this many sequences a step is halved, since the fewer they are, the more of the slope is noise.
const SEQUENCES_FOR_HALF_A_STEP: f64 = 200.0;
/// Two scores that are this many bits apart count as nearly tied.
const TIE_BITS: f64 = 2.0;
/// A score is compared with this many evenly spaced ranks of the other side.
const RANKS: usize = 32;

impl Contrast<'_> {
    /// The final form of a matrix that was found in some of these sequences.
    pub fn polish(&self, counts: Table, progress: &Progress) -> Result<Candidate> {
        let strict = self.refine(self.try_out(counts, &[]), REFINING_ROUNDS, progress)?;
        let with_site = strict.best_windows.iter().flatten().filter(|window| strict.is_site(window)).count();
        if (with_site as f64) < COMMON * strict.best_windows.iter().flatten().count() as f64 {
            return Ok(strict);
        }

        let mut candidate = self.broaden(strict, progress)?;
        for _ in 0..TUNING_STEPS {
            progress.check()?;
            candidate = self.try_out(self.tuned(&candidate), &[]);
        }
        Ok(candidate)
    }

    /// The sequences without a site may well have a weak one. So the best window of every sequence is counted, and that
    /// matrix is taken if it ranks the sequences clearly better and still tells as much.
    fn broaden(&self, strict: Candidate, progress: &Progress) -> Result<Candidate> {
        let sample = self.first_letters(LETTERS_TO_BROADEN_IN);
        let narrow = sample.try_out(strict.counts.clone(), &[]);
        let all = vec![1.0; sample.input.len()];
        let mut broad = sample.realign(&narrow, &all);
        for _ in 0..BROADENING_ROUNDS {
            progress.check()?;
            broad = sample.realign(&broad, &all);
        }
        if sample.input.len() < self.input.len() {
            broad = self.realign(&self.try_out(broad.counts, &[]), &vec![1.0; self.input.len()]);
        }

        let tells_as_much = broad.separation.evidence > 0.9 * strict.separation.evidence;
        Ok(if tells_as_much && auroc(&broad) > auroc(&strict) + 0.01 { broad } else { strict })
    }

    /// One step uphill on the AUROC of the input against the control.
    ///
    /// Only sequences that nearly tie with some of the other side pull at the matrix. Their best windows' letters gain
    /// in the input and lose in the control, so a matrix that already parts the two sides stays as it was counted.
    fn tuned(&self, candidate: &Candidate) -> Table {
        let counts = &candidate.counts;
        let gains = near_ties(self.input, &candidate.best_windows, &candidate.control_windows, counts);
        let losses = near_ties(self.control, &candidate.control_windows, &candidate.best_windows, counts);
        let sequences = self.input.len().min(self.control.len()) as f64;
        let step = STEP_SIZE * sequences / (sequences + SEQUENCES_FOR_HALF_A_STEP);

        let mut tuned = counts.clone();
        let mut slopes = gains.iter().zip(&losses).map(|(gain, loss)| gain - loss);
        for column in tuned.columns_mut() {
            let total: f64 = column.iter().sum();
            for (count, slope) in column.iter_mut().zip(&mut slopes) {
                *count *= libm::exp2(step * slope);
            }
            let scale = total / column.iter().sum::<f64>().max(f64::MIN_POSITIVE);
            for count in column {
                *count *= scale;
            }
        }
        tuned
    }
}

/// For each cell of `counts`, the mean over `fragments` of how closely those with that letter in their best window tie
/// with the `others`.
fn near_ties(fragments: &[Fragment], best: &[Option<Window>], others: &[Option<Window>], counts: &Table) -> Vec<f64> {
    let mut other_scores = scores(others);
    other_scores.sort_unstable_by(f64::total_cmp);
    let at_rank = |rank: usize| other_scores.get((2 * rank + 1) * other_scores.len() / (2 * RANKS));
    let other_odds: Vec<f64> = (0..RANKS).filter_map(at_rank).map(|score| libm::exp(score / TIE_BITS)).collect();

    let letters = counts.letters();
    let mut cells = vec![0.0; counts.width() * letters];
    let comparisons = (RANKS * best.iter().flatten().count()) as f64;
    for (fragment, best) in fragments.iter().zip(best) {
        let Some(window) = *best else { continue };
        let odds = libm::exp(f64::from(window.score) / TIE_BITS);
        // This is the slope of a logistic curve, which is steepest at a tie.
        let closeness: f64 = other_odds.iter().map(|other| odds * other / ((odds + other) * (odds + other))).sum();
        fragment
            .read(window, counts.width(), 0, |column, code| cells[column * letters + code] += closeness / comparisons);
    }
    cells
}

fn scores(windows: &[Option<Window>]) -> Vec<f64> {
    windows.iter().flatten().map(|window| window.score.into()).collect()
}

fn auroc(candidate: &Candidate) -> f64 {
    area_under(&roc_curve(&scores(&candidate.best_windows), &scores(&candidate.control_windows)))
}
