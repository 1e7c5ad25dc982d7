//! A p-value that allows for a search: the motif is tested in sequences that the search never saw.

use std::ops::Range;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus as Random;
use rayon::prelude::*;

use super::fragment::{Fragment, Scorer};
use super::refine::Contrast;
use super::{WordOptions, pieces_of, real_dna};
use crate::Result;
use crate::analysis::SIGNIFICANT;
use crate::analysis::control::{ControlKind, InputAndControl};
use crate::analysis::sampler::{DiscoveredMotif, DiscoveredSite};
use crate::analysis::statistics::{Proportion, from_ln, ln_fisher};
use crate::motif::{Background, Table};
use crate::sequence::Sequences;
use crate::text::{counted, grouped};

/// One sequence in so many is held out.
const ONE_IN: usize = 3;
/// The share of a motif's sites that must lie outside repeats, relative to the share of letters that do.
const LEAST_OUTSIDE_REPEATS: f64 = 0.5;
/// Of a larger input or control, a random sample of this many letters is used.
const MOST_LETTERS: usize = 4_000_000;

/// How a motif fares in the sequences that were held out from its search.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct HeldOutTest {
    /// The held-out sequences of the input that have a site.
    pub sequences_with_site: usize,
    /// The held-out sequences of the input that have room for one.
    pub sequences: usize,
    /// The held-out sequences of the control that have a site.
    pub controls_with_site: usize,
    /// The held-out sequences of the control that have room for one.
    pub controls: usize,
    /// The chance of such an excess in the input, times the number of motifs sought.
    pub p_value: f64,
    /// Whether it beats a shuffle, but by no more than a genome's own words do. The p-value is then 1.
    pub is_slight: bool,
}

/// The input or the control in random order, with the held-out fragments first.
struct Side {
    spans: Vec<Range<usize>>,
    fragments: Vec<Fragment>,
    held_out: usize,
    is_sample: bool,
}

impl Side {
    /// With one seed, a sequence and its shuffle are either both held out or both searched.
    fn new(sequences: &Sequences, background: &Background, seed: u64) -> Self {
        let mut spans = pieces_of(sequences);
        spans.shuffle(&mut Random::seed_from_u64(seed));
        let mut letters = 0;
        spans.retain(|span| {
            letters += span.len();
            letters <= MOST_LETTERS
        });
        let fragments =
            spans.par_iter().map(|span| Fragment::new(&sequences.codes(span.clone()), background)).collect();
        Self { held_out: spans.len() / ONE_IN, spans, fragments, is_sample: letters > MOST_LETTERS }
    }

    fn held_out_with_site(&self, scorer: &Scorer, threshold: f32) -> Proportion {
        let best: Vec<_> = self.fragments[..self.held_out].iter().filter_map(|one| scorer.best(one)).collect();
        Proportion { successes: best.iter().filter(|window| window.score >= threshold).count(), trials: best.len() }
    }
}

/// An input and its control, each split at random into a part to search and a part to test in.
pub struct Partition<'a> {
    compared: &'a InputAndControl,
    background: &'a Background,
    options: WordOptions,
    input: Side,
    control: Side,
}

impl<'a> Partition<'a> {
    /// Nothing is held out if there are too few sequences for any motif to pass the test.
    pub fn new(compared: &'a InputAndControl, background: &'a Background, options: WordOptions) -> Self {
        let input = Side::new(&compared.input, background, options.seed);
        let control = Side::new(&compared.control, background, options.seed);
        let mut partition = Self { compared, background, options, input, control };

        let all = Proportion { successes: partition.input.held_out, trials: partition.input.held_out };
        let none = Proportion { successes: 0, trials: partition.control.held_out };
        if partition.p_value(all, none, compared.least_odds()) >= SIGNIFICANT {
            partition.input.held_out = 0;
            partition.control.held_out = 0;
        }
        partition
    }

    /// Whether there are enough sequences for a test.
    pub fn can_test(&self) -> bool {
        self.input.held_out > 0
    }

    /// What the control is, and what was held out.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = vec![format!("control: {}", self.compared.description)];
        if self.input.is_sample {
            notes.push(format!("compared a random sample of {} letters", grouped(MOST_LETTERS)));
        }
        if self.can_test() {
            let all = counted(self.input.spans.len(), "sequence");
            notes.push(format!("held out for the p-value: {} of {all}", grouped(self.input.held_out)));
        }
        notes
    }

    /// A copy of the part of the input that may be searched.
    pub fn searched_sequences(&self) -> Result<Sequences> {
        self.compared.input.excerpts(&self.input.spans[self.input.held_out..])
    }

    /// Tests a count matrix that was made from sites in [`Partition::searched_sequences`].
    pub fn test_matrix(&self, counts: &Table) -> Option<HeldOutTest> {
        self.test(counts, self.searched().threshold_for(counts))
    }

    /// Whether `found` lies in repeats far more than the letters of its `sequences` do.
    ///
    /// Masking leaves the most changed copies of a family such as Alu, and in a large input these can pass the test.
    pub fn is_repeat(&self, found: &DiscoveredMotif, sequences: &Sequences) -> bool {
        let masked = &self.compared.input;
        if !self.compared.has_given_positions {
            return false;
        }
        let is_unmasked = |site: &&DiscoveredSite| {
            let span = site.place.start()..site.place.start() + found.motif.width();
            masked.stretches_in(span.clone()).iter().any(|run| run.start <= span.start && span.end <= run.end)
        };
        let share_of_sites = found.sites.iter().filter(is_unmasked).count() as f64 / found.sites.len() as f64;
        let share_of_letters = masked.known_letters() as f64 / sequences.known_letters() as f64;
        share_of_sites < LEAST_OUTSIDE_REPEATS * share_of_letters
    }

    pub(super) fn test(&self, counts: &Table, threshold: f32) -> Option<HeldOutTest> {
        let scorer = self.whole().scorer(counts);
        let input = self.input.held_out_with_site(&scorer, threshold);
        let control = self.control.held_out_with_site(&scorer, threshold);
        let is_shuffle = self.compared.kind == ControlKind::Shuffle;
        let least_odds = if is_shuffle { real_dna::odds_to_beat(counts) } else { self.compared.least_odds() };
        let p_value = self.p_value(input, control, least_odds);
        let is_slight = is_shuffle && p_value < SIGNIFICANT && real_dna::is_slight(counts, input, control);
        self.can_test().then_some(HeldOutTest {
            sequences_with_site: input.successes,
            sequences: input.trials,
            controls_with_site: control.successes,
            controls: control.trials,
            p_value: if is_slight { 1.0 } else { p_value },
            is_slight,
        })
    }

    fn p_value(&self, input: Proportion, control: Proportion, least_odds: f64) -> f64 {
        from_ln(ln_fisher(input, control, least_odds) + libm::log(self.options.motifs as f64))
    }

    pub(super) fn searched(&self) -> Contrast<'_> {
        Contrast {
            input: &self.input.fragments[self.input.held_out..],
            control: &self.control.fragments[self.control.held_out..],
            ..self.whole()
        }
    }

    pub(super) fn whole(&self) -> Contrast<'_> {
        Contrast {
            input: &self.input.fragments,
            control: &self.control.fragments,
            background: self.background,
            strands: self.options.strands,
        }
    }

    /// Closes a motif's sites to later motifs, in the control too.
    pub(super) fn erase(&mut self, scorer: &Scorer, threshold: f32) {
        let fragments = self.input.fragments.par_iter_mut().chain(&mut self.control.fragments);
        fragments.for_each(|fragment| drop(scorer.take_sites(fragment, threshold)));
    }
}
