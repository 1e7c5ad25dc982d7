//! Controls that are made to match the input in length and in GC content.

use std::collections::BTreeMap;
use std::ops::Range;

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

use crate::sequence::{Builder, Sequences};
use crate::{Progress, Result};

/// Two sets have the same lengths if their means differ by less than this share.
const MEAN_LENGTH_TOLERANCE: f64 = 0.02;
/// Their deciles may differ by more, because those are noisier.
const DECILE_TOLERANCE: f64 = 0.2;
/// A window matches if its GC share is this near. Each draw that fails adds [`GC_TOLERANCE_STEP`].
const GC_TOLERANCE: f64 = 0.005;
const GC_TOLERANCE_STEP: f64 = 0.000_05;
/// After this many draws the nearest window is taken.
const MOST_DRAWS: usize = 2000;

/// The known letters of some spans, and how many of them are G or C.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Composition {
    pub letters: usize,
    gc: usize,
}

impl Composition {
    /// `buffer` is any vector, to save making one.
    pub fn of(sequences: &Sequences, spans: &[Range<usize>], buffer: &mut Vec<u8>) -> Self {
        let mut composition = Self::default();
        for span in spans {
            buffer.resize(span.len(), 0);
            sequences.store().read(span.start, buffer);
            composition.letters += span.len();
            composition.gc += buffer.iter().filter(|&&code| code == 1 || code == 2).count();
        }
        composition
    }

    pub fn gc_share(self) -> f64 {
        self.gc as f64 / self.letters.max(1) as f64
    }
}

pub(super) fn known_lengths(sequences: &Sequences) -> Vec<usize> {
    let known = |record| sequences.stretches_in(sequences.record_span(record)).iter().map(Range::len).sum();
    (0..sequences.record_count()).map(known).collect()
}

/// Whether a sequence of either set has about as much room for a hit.
pub(super) fn have_same_lengths(one: &Sequences, other: &Sequences) -> bool {
    let mut one = known_lengths(one);
    let mut other = known_lengths(other);
    one.sort_unstable();
    other.sort_unstable();
    let mean = |lengths: &[usize]| lengths.iter().sum::<usize>() as f64 / lengths.len() as f64;
    let decile = |lengths: &[usize], tenths: usize| lengths[lengths.len() * tenths / 10] as f64;
    let are_near = |a: f64, b: f64, tolerance: f64| (a - b).abs() <= tolerance * a.max(b);
    are_near(mean(&one), mean(&other), MEAN_LENGTH_TOLERANCE)
        && (1..10).all(|tenths| are_near(decile(&one, tenths), decile(&other, tenths), DECILE_TOLERANCE))
}

/// The known letters of `control`, end to end, cut into sequences as long as those of `input`.
pub(super) fn cut_to_lengths(control: &Sequences, input: &Sequences, seed: u64) -> Result<Sequences> {
    let mut lengths = known_lengths(input);
    // The control may run out part of the way through, and the input may be sorted by length.
    lengths.shuffle(&mut Random::seed_from_u64(seed));

    let mut builder = Builder::new(control.alphabet());
    let mut stretches = control.stretches_in(0..control.letters()).iter().cloned();
    let mut stretch = 0..0;
    for (number, length) in lengths.into_iter().cycle().enumerate() {
        let end = builder.letters() + length;
        if end > control.known_letters() {
            break;
        }
        builder.start_record(&(number + 1).to_string())?;
        while builder.letters() < end {
            if stretch.is_empty() {
                let Some(next) = stretches.next() else { break };
                stretch = next;
            }
            let taken = stretch.len().min(end - builder.letters());
            builder.copy(control, stretch.start..stretch.start + taken)?;
            stretch.start += taken;
        }
    }
    builder.finish()
}

/// For each sequence of `input` a window of `pool` with its length and nearly its GC share, if there is room for one.
/// The windows do not overlap.
pub(super) fn windows_like(input: &Sequences, pool: &Sequences, seed: u64, progress: &Progress) -> Result<Sequences> {
    let mut drawer = WindowDrawer {
        pool,
        stretches: pool.stretches_in(0..pool.letters()),
        ends_by_start: BTreeMap::new(),
        random: Random::seed_from_u64(seed),
        buffer: Vec::new(),
    };
    let mut windows = Vec::new();
    for record in 0..input.record_count() {
        progress.check()?;
        let wanted = Composition::of(input, input.stretches_in(input.record_span(record)), &mut drawer.buffer);
        windows.extend(drawer.take(wanted));
    }
    pool.excerpts(&windows)
}

struct WindowDrawer<'a> {
    pool: &'a Sequences,
    stretches: &'a [Range<usize>],
    /// The windows that are taken.
    ends_by_start: BTreeMap<usize, usize>,
    random: Random,
    buffer: Vec<u8>,
}

impl WindowDrawer<'_> {
    fn take(&mut self, wanted: Composition) -> Option<Range<usize>> {
        if wanted.letters == 0 || self.stretches.is_empty() {
            return None;
        }
        let mut nearest = None;
        let mut least_difference = f64::INFINITY;
        for draw in 0..MOST_DRAWS {
            let start = self.random.random_range(0..self.pool.letters());
            let window = start..start + wanted.letters;
            if !self.is_known(&window) {
                continue;
            }
            let found = Composition::of(self.pool, std::slice::from_ref(&window), &mut self.buffer);
            let difference = (found.gc_share() - wanted.gc_share()).abs();
            if difference < least_difference && self.is_free(&window) {
                least_difference = difference;
                nearest = Some(window);
            }
            if least_difference <= GC_TOLERANCE + GC_TOLERANCE_STEP * draw as f64 {
                break;
            }
        }
        let window = nearest?;
        self.ends_by_start.insert(window.start, window.end);
        Some(window)
    }

    fn is_known(&self, window: &Range<usize>) -> bool {
        let holding = self.stretches.get(self.stretches.partition_point(|stretch| stretch.end <= window.start));
        holding.is_some_and(|stretch| stretch.start <= window.start && window.end <= stretch.end)
    }

    fn is_free(&self, window: &Range<usize>) -> bool {
        self.ends_by_start.range(..window.end).next_back().is_none_or(|(_, &end)| end <= window.start)
    }
}
