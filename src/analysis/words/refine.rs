//! Growing a seed into a matrix: the best site of each sequence, a threshold from the control, and a new width.

use rayon::prelude::*;

use super::fragment::{Fragment, Scorer, Window, log_odds};
use super::threshold::{Separation, best_separation};
use super::width::{WIDTHS, best_columns};
use crate::alphabet::{Strand, Strands};
use crate::motif::{Background, Table};
use crate::{Progress, Result};

/// The columns on each side of the sites that one round may add.
const FLANK: usize = 12;
/// A window that is less likely than this to be a site is left out of the matrix.
const LEAST_WEIGHT: f64 = 0.01;
const FEWEST_SITES: f64 = 2.0;
const FRAGMENTS_A_TASK: usize = 512;

/// A stage of the search, in which the best few candidates are refined further.
struct Heat {
    candidates: usize,
    rounds: usize,
    /// The letters of the input that it looks at. A first ranking of many candidates needs fewer than a close race.
    letters: usize,
}

const HEATS: [Heat; 3] = [
    Heat { candidates: usize::MAX, rounds: 2, letters: 400_000 },
    Heat { candidates: 6, rounds: 3, letters: 1_000_000 },
    Heat { candidates: 2, rounds: 5, letters: usize::MAX },
];

/// Sequences to find a motif in, and those that should lack it.
#[derive(Clone, Copy)]
pub(super) struct Contrast<'a> {
    pub input: &'a [Fragment],
    pub control: &'a [Fragment],
    pub background: &'a Background,
    pub strands: Strands,
}

/// A window that went into a matrix.
#[derive(Clone, Copy)]
pub(super) struct Source {
    window: Window,
    weight: f64,
}

/// A matrix, and how it fares in the sequences.
pub(super) struct Candidate {
    pub counts: Table,
    pub separation: Separation,
    /// For each fragment of the input, its best window.
    pub best_windows: Vec<Option<Window>>,
    /// The same for the control.
    pub control_windows: Vec<Option<Window>>,
}

impl Candidate {
    pub fn is_site(&self, window: &Window) -> bool {
        window.score >= self.separation.threshold
    }
}

impl Contrast<'_> {
    pub fn scorer(&self, counts: &Table) -> Scorer {
        Scorer::new(counts, self.background, self.strands)
    }

    /// Refines all `seeds` a little, and the better ones further. `None` if none is enriched at all.
    pub fn best_of(&self, seeds: Vec<Table>, progress: &Progress) -> Result<Option<Candidate>> {
        let first = self.first_letters(HEATS[0].letters);
        let mut candidates: Vec<Candidate> = seeds.into_par_iter().map(|seed| first.try_out(seed, &[])).collect();
        for heat in HEATS {
            let sample = self.first_letters(heat.letters);
            let refine = |mut candidate: Candidate| {
                if candidate.best_windows.len() < sample.input.len() {
                    candidate = sample.try_out(candidate.counts, &[]);
                }
                sample.refine(candidate, heat.rounds, progress)
            };
            candidates.truncate(heat.candidates);
            candidates = candidates.into_par_iter().map(refine).collect::<Result<_>>()?;
            candidates.sort_by(|a, b| b.separation.evidence.total_cmp(&a.separation.evidence));
        }
        Ok(candidates.into_iter().find(|best| best.separation.evidence > 0.0 && WIDTHS.contains(&best.counts.width())))
    }

    /// The first fragments of the input that hold so many letters, with the same share of the control.
    /// Fragments are in random order, so they are a fair sample.
    pub fn first_letters(&self, letters: usize) -> Self {
        let mut seen = 0;
        let has_room = |fragment: &&Fragment| {
            let has_room = seen < letters;
            seen += fragment.codes.len();
            has_room
        };
        let inputs = self.input.iter().take_while(has_room).count();
        if inputs == self.input.len() {
            return *self;
        }
        let controls = (self.control.len() * inputs).div_ceil(self.input.len());
        Self { input: &self.input[..inputs], control: &self.control[..controls], ..*self }
    }

    /// The threshold for a matrix that another method made from sites in this input.
    pub fn threshold_for(&self, counts: &Table) -> f32 {
        let first = self.try_out(counts.clone(), &[]);
        let as_source = |best: &Option<Window>| {
            best.filter(|window| first.is_site(window)).map(|window| Source { window, weight: 1.0 })
        };
        let sources: Vec<_> = first.best_windows.iter().map(as_source).collect();
        self.try_out(counts.clone(), &sources).separation.threshold
    }

    /// ln of the input's likelihood with a site in some of its sequences, over that with the background alone.
    pub fn log_likelihood(&self, candidate: &Candidate) -> f64 {
        let odds = self.odds(candidate);
        let share = share_with_site(&odds);
        odds.iter().map(|odds| libm::log(share * odds + 1.0 - share)).sum()
    }

    /// Each round counts every sequence's best window by the probability that it is a site.
    pub fn refine(&self, mut candidate: Candidate, rounds: usize, progress: &Progress) -> Result<Candidate> {
        for _ in 0..rounds {
            progress.check()?;
            let odds = self.odds(&candidate);
            let share = share_with_site(&odds);
            let mut weights: Vec<f64> = odds.iter().map(|&odds| chance_of_site(odds, share)).collect();
            // What the control lacks may be common by the background model. Its matrix would then fade to nothing.
            if weights.iter().sum::<f64>() < (candidate.separation.excess / 2.0).max(FEWEST_SITES) {
                let weight = |best: &Option<Window>| f64::from(best.is_some_and(|window| candidate.is_site(&window)));
                weights = candidate.best_windows.iter().map(weight).collect();
            }
            if weights.iter().sum::<f64>() < FEWEST_SITES {
                break;
            }
            candidate = self.realign(&candidate, &weights);
        }
        Ok(candidate)
    }

    /// How much likelier each fragment is with a site somewhere than with none, going by its best window alone.
    fn odds(&self, candidate: &Candidate) -> Vec<f64> {
        let odds = |(fragment, best): (&Fragment, &Option<Window>)| {
            let places = fragment.windows(candidate.counts.width()) * self.strands.each().len();
            best.map_or(0.0, |best| libm::exp2(best.score.into()) / places as f64)
        };
        self.input.iter().zip(&candidate.best_windows).map(odds).collect()
    }

    /// Counts the weighted best windows with their flanks, and makes a candidate of the columns that tell most.
    pub fn realign(&self, candidate: &Candidate, weights: &[f64]) -> Candidate {
        let letters = candidate.counts.letters();
        let width = candidate.counts.width();
        let mut cells = vec![0.0; (width + 2 * FLANK) * letters];
        let mut sources = Vec::with_capacity(weights.len());
        for ((fragment, best), &weight) in self.input.iter().zip(&candidate.best_windows).zip(weights) {
            let source = best.filter(|_| weight > LEAST_WEIGHT).map(|window| Source { window, weight });
            if let Some(Source { window, weight }) = source {
                fragment.read(window, width, FLANK, |column, code| cells[column * letters + code] += weight);
            }
            sources.push(source);
        }

        let kept = best_columns(&cells, self.background.frequencies());
        for source in &mut sources {
            *source = source.and_then(|Source { window, weight }| {
                let start = match window.strand {
                    Strand::Plus => (window.start + kept.start).checked_sub(FLANK)?,
                    Strand::Minus => (window.start + width + FLANK).checked_sub(kept.end)?,
                };
                Some(Source { window: Window { start, ..window }, weight })
            });
        }
        self.try_out(Table::new(letters, cells[kept.start * letters..kept.end * letters].to_vec()), &sources)
    }

    /// `sources` has, for each fragment of the input, the window that went into `counts`. It is empty for a seed.
    pub fn try_out(&self, counts: Table, sources: &[Option<Source>]) -> Candidate {
        let scorer = self.scorer(&counts);
        let best_in = |fragments: &[Fragment]| -> Vec<Option<Window>> {
            fragments.par_iter().with_min_len(FRAGMENTS_A_TASK).map(|fragment| scorer.best(fragment)).collect()
        };
        let scores = |windows: &[Option<Window>]| windows.iter().flatten().map(|window| window.score).collect();

        let mut best_windows = best_in(self.input);
        self.discount_own_sites(&counts, sources, &mut best_windows);
        let mut input_scores: Vec<f32> = scores(&best_windows);
        let control_windows = best_in(self.control);
        let mut control_scores: Vec<f32> = scores(&control_windows);
        let separation = best_separation(&mut input_scores, &mut control_scores);
        Candidate { counts, separation, best_windows, control_windows }
    }

    /// Scores each site as if the matrix had been made without it. Otherwise a wide matrix of a few chance sites would
    /// seem to find them again.
    fn discount_own_sites(&self, counts: &Table, sources: &[Option<Source>], best_windows: &mut [Option<Window>]) {
        let letters = counts.letters();
        let mut discounts = Vec::new();
        for column in counts.columns() {
            let total: f64 = column.iter().sum();
            for (&count, &frequency) in column.iter().zip(self.background.frequencies()) {
                let without = log_odds((count - 1.0).max(0.0), (total - 1.0).max(0.0), frequency, letters);
                discounts.push(log_odds(count, total, frequency, letters) - without);
            }
        }

        for ((fragment, best), source) in self.input.iter().zip(best_windows).zip(sources) {
            if let (Some(best), Some(source)) = (best, source)
                && (best.start, best.strand) == (source.window.start, source.window.strand)
            {
                let mut discount = 0.0;
                fragment.read(*best, counts.width(), 0, |column, code| discount += discounts[column * letters + code]);
                best.score -= (discount * source.weight) as f32;
            }
        }
    }
}

/// The probability that a sequence has a site, if `share` of all sequences do.
fn chance_of_site(odds: f64, share: f64) -> f64 {
    share * odds / (share * odds + 1.0 - share)
}

/// The likeliest share of sequences with a site, by expectation maximisation.
fn share_with_site(odds: &[f64]) -> f64 {
    let mut share = 0.5;
    for _ in 0..20 {
        let sites: f64 = odds.iter().map(|&odds| chance_of_site(odds, share)).sum();
        share = (sites / (odds.len() + 1) as f64).min(0.99);
    }
    share
}
