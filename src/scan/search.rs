//! What to look for and where, and the cutoffs that only the input can settle.

use std::sync::Arc;

use fearless_simd::Level;

use super::matcher::Matcher;
use super::qvalues::PValueTally;
use super::result::Retain;
use super::scanner::Scanner;
use super::{Cutoff, Hit, Keep, ScanResult};
use crate::alphabet::Strands;
use crate::error::bail;
use crate::motif::{Model, Motif};
use crate::sequence::{Sequences, WindowCounts, WordBuffer};
use crate::{Progress, Result};

/// The description of a scan. Nothing is computed until [`Search::run`].
#[derive(Debug, Clone)]
pub struct Search {
    /// The motif and background. With `per_record` this is the pooled background, which serves for display.
    pub model: Arc<Model>,
    /// The sequences to scan.
    pub sequences: Arc<Sequences>,
    /// The strands to scan.
    pub strands: Strands,
    /// Whether each record is scored against its own letter frequencies.
    pub per_record: bool,
    /// Which windows are hits.
    pub cutoff: Cutoff,
    /// Which of the hits are reported.
    pub keep: Keep,
    /// The letters before the anchor, in each record that has no anchor of its own.
    pub upstream: Option<usize>,
    /// The instruction set. It changes the speed only.
    pub level: Level,
}

impl Search {
    /// A search with the `auto` cutoff that keeps every hit. The motif must fit the alphabet of the sequences.
    pub fn new(model: Arc<Model>, sequences: Arc<Sequences>, strands: Strands) -> Result<Self> {
        Self::check_alphabets(model.motif(), &sequences)?;
        strands.check(sequences.alphabet())?;
        Ok(Self {
            model,
            sequences,
            strands,
            per_record: false,
            cutoff: Cutoff::Auto,
            keep: Keep::All,
            upstream: None,
            level: Level::new(),
        })
    }

    /// Refuses a protein motif for nucleotide sequences, and the reverse.
    pub(crate) fn check_alphabets(motif: &Motif, sequences: &Sequences) -> Result<()> {
        if motif.alphabet.is_protein() != sequences.is_protein() {
            let held = if sequences.is_protein() { "protein" } else { "nucleotides" };
            bail!(
                "{} is a {} motif, but the sequences are {held}; if either was misjudged, set the alphabet (--alphabet)",
                motif.id,
                motif.alphabet.title()
            );
        }
        Ok(())
    }

    /// The same search in other sequences, such as a control.
    pub fn in_sequences(&self, sequences: Arc<Sequences>) -> Result<Self> {
        Self::check_alphabets(self.model.motif(), &sequences)?;
        self.strands.check(sequences.alphabet())?;
        Ok(Self { sequences, ..self.clone() })
    }

    /// The width of the motif, and so of every window.
    pub fn width(&self) -> usize {
        self.model.width()
    }

    /// The model that scores `record`.
    pub fn model_for(&self, record: usize, progress: &Progress) -> Result<Arc<Model>> {
        if !self.per_record {
            return Ok(self.model.clone());
        }
        let span = self.sequences.record_span(record);
        let background = self.sequences.estimate_background(span, 0, self.strands, progress)?;
        Ok(Arc::new(Model::new(self.model.prepared.clone(), Arc::new(background))?))
    }

    /// Counts the windows on all scanned strands, without scoring them. One that several records hold counts once.
    pub fn window_counts(&self) -> WindowCounts {
        self.sequences.window_counts(self.width(), self.strands)
    }

    /// Whether a site that several regions hold has one row, rather than a row for each.
    pub fn reports_sites_once(&self) -> bool {
        self.sequences.reports_sites_once(self.upstream)
    }

    /// Whether a window is scored only in the first region that holds it. The best hit of a region may lie in the
    /// part that it shares, so that search must look at every window.
    pub(super) fn skips_repeats(&self) -> bool {
        self.reports_sites_once() && self.keep != Keep::BestPerSequence
    }

    /// Scans. Every hit is counted, and at most the best `most_held` are held in memory.
    pub fn run(&self, most_held: usize, progress: &Progress) -> Result<ScanResult> {
        self.run_showing(most_held, progress, |_| {})
    }

    /// As [`Search::run`], for hits that will be read with [`ScanResult::for_each_batch`]. None are held unless all fit.
    pub fn run_for_output(&self, most_held: usize, progress: &Progress) -> Result<ScanResult> {
        ScanResult::collect(self.scanner(progress)?, Retain::AllOrNone(most_held), progress, |_| {})
    }

    /// As [`Search::run_for_output`], for hits that are only counted and placed, and so need no q-values.
    pub(crate) fn run_for_counting(&self, most_held: usize, progress: &Progress) -> Result<ScanResult> {
        let scanner = self.scanner(progress)?.without_q_values();
        ScanResult::collect(scanner, Retain::AllOrNone(most_held), progress, |_| {})
    }

    /// As [`Search::run_for_counting`]. Where it costs little, the result also has [`ScanResult::take_rough_bests`].
    pub(crate) fn run_with_rough_bests(&self, most_held: usize, progress: &Progress) -> Result<ScanResult> {
        let mut scanner = self.scanner(progress)?.without_q_values();
        scanner.gather_least_penalties();
        ScanResult::collect(scanner, Retain::AllOrNone(most_held), progress, |_| {})
    }

    /// As [`Search::run`], calling `show` with the hits held so far after each part of the input.
    pub fn run_showing(&self, most_held: usize, progress: &Progress, show: impl FnMut(&[Hit])) -> Result<ScanResult> {
        ScanResult::collect(self.scanner(progress)?, Retain::Best(most_held), progress, show)
    }

    /// The best `count` windows, whatever the cutoff.
    pub fn best_windows(&self, count: usize, progress: &Progress) -> Result<ScanResult> {
        let mut p_value = count as f64 / self.window_counts().scored.max(1) as f64;
        loop {
            let loosened = Self { cutoff: Cutoff::P(p_value.min(1.0)), keep: Keep::All, ..self.clone() };
            let found = loosened.run(count, progress)?;
            if found.count >= count || p_value >= 1.0 {
                return Ok(found);
            }
            p_value *= 10.0;
        }
    }

    /// A test of whether letters that need not be in the input reach the cutoff. They are a window after its context.
    pub(crate) fn hit_test(&self, model: Arc<Model>, progress: &Progress) -> Result<impl Fn(&[u8]) -> Result<bool>> {
        let matcher = Matcher::new(model, self.settle(progress)?, self.width(), progress)?;
        Ok(move |letters: &[u8]| matcher.is_hit(letters, progress))
    }

    fn scanner(&self, progress: &Progress) -> Result<Scanner> {
        Scanner::new(self, self.settle(progress)?, progress)
    }

    /// Turns `q:` and `best:`, which depend on the input, into bounds that do not. Other cutoffs are returned as they
    /// are, and so are these two when no window can satisfy them.
    pub fn settle(&self, progress: &Progress) -> Result<Cutoff> {
        let settled = match self.cutoff {
            Cutoff::Q(rate) => self.largest_accepted_p_value(rate, progress)?.map(Cutoff::P),
            Cutoff::Best(margin) => self.best_rel_score(progress)?.map(|best| Cutoff::Rel((best - margin).max(0.0))),
            _ => None,
        };
        Ok(settled.unwrap_or(self.cutoff))
    }

    /// The largest p-value that Benjamini–Hochberg accepts at the false discovery `rate`, over all windows.
    fn largest_accepted_p_value(&self, rate: f64, progress: &Progress) -> Result<Option<f64>> {
        /// With fewer candidates than this, scoring them costs less than another pass of the filter.
        const FEW_CANDIDATES: usize = 100_000;

        // An accepted p-value is at most rate × rank / tests. The filter alone gives an upper bound on the rank, so
        // the bound on the p-value can be tightened before any window is scored.
        let tests = self.window_counts().scored.max(1);
        let mut bound = rate;
        loop {
            let candidates = Scanner::new(self, Cutoff::P(bound), progress)?.count_candidates(progress)?;
            let tighter = rate * candidates as f64 / tests as f64;
            let worth_another_pass = tighter < bound / 2.0 && candidates > FEW_CANDIDATES;
            bound = bound.min(tighter);
            if !worth_another_pass {
                break;
            }
        }

        let mut tally = PValueTally::default();
        Scanner::new(self, Cutoff::P(bound), progress)?.stream(progress, |hits| {
            tally.add(self, hits);
            Ok(())
        })?;
        Ok(tally.into_q_values(tests).largest_p_within(rate))
    }

    /// The highest `rel_score` in the input. Strict scans are quick, so the bound is lowered until one has a hit.
    fn best_rel_score(&self, progress: &Progress) -> Result<Option<f64>> {
        let mut best: Option<f64> = None;
        let mut buffer = WordBuffer::default();
        for bound in [1.0, 0.95, 0.9, 0.85, 0.8, 0.75, 0.7, 0.6, 0.5, 0.0] {
            Scanner::new(self, Cutoff::Rel(bound), progress)?.stream(progress, |hits| {
                for hit in hits {
                    let word = self.sequences.read(hit.place, self.width(), 0, &mut buffer);
                    let rel_score = self.model.scores(word).rel_score;
                    best = Some(best.map_or(rel_score, |best| best.max(rel_score)));
                }
                Ok(())
            })?;
            if best.is_some() {
                break;
            }
        }
        Ok(best)
    }
}
