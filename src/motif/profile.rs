//! A matrix as its departures from even letter frequencies, which is the form in which two are compared.

use std::ops::Range;

use super::{Counts, Motif, Table};
use crate::alphabet::Strand;

/// Two hits are one site only if the letters that they share hold this much of one matrix's squared length.
const LEAST_SHARED: f32 = 0.6;
/// The two matrices must also have this cosine on those letters.
const LEAST_COSINE: f32 = 0.65;

/// The departures from even frequencies, scaled to a length of 1. Those of a flat matrix are all 0.
pub(crate) fn profile_of(counts: &Counts) -> Table {
    let departures = counts.frequencies().map(|_, share| share - 1.0 / counts.letters() as f64);
    let length = departures.cells().iter().map(|cell| cell * cell).sum::<f64>().sqrt();
    departures.map(|_, cell| if length > 1e-9 { cell / length } else { 0.0 })
}

/// As [`profile_of`], for any kind of matrix.
pub(crate) fn rough_profile(motif: &Motif) -> Table {
    profile_of(&motif.counts(None).unwrap_or_else(|| weights_as_counts(&motif.table)))
}

/// Reads weights as bits. Their base is unknown, but this is close enough to tell which letters they prefer.
fn weights_as_counts(weights: &Table) -> Counts {
    let mut odds = weights.clone();
    for column in odds.columns_mut() {
        let highest = column.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        for cell in column {
            *cell = libm::exp2(*cell - highest);
        }
    }
    Counts::new(odds)
}

/// A motif's profile as it lies along each strand of a sequence.
pub(crate) struct StrandedProfile {
    letters: usize,
    width: usize,
    plus: Vec<f32>,
    minus: Vec<f32>,
}

impl StrandedProfile {
    pub fn new(motif: &Motif) -> Self {
        let plus: Vec<f32> = rough_profile(motif).cells().iter().map(|&cell| cell as f32).collect();
        // A, C, G, T backwards is T, G, C, A, so reversing the cells also complements each column.
        let minus = plus.iter().rev().copied().collect();
        Self { letters: motif.table.letters(), width: motif.width(), plus, minus }
    }

    /// The profile laid on a hit whose leftmost letter is at `start`.
    pub fn at(&self, start: usize, strand: Strand) -> PlacedProfile<'_> {
        PlacedProfile { profile: self, start, strand }
    }
}

/// A profile that lies on one of its motif's hits.
pub(crate) struct PlacedProfile<'a> {
    profile: &'a StrandedProfile,
    start: usize,
    strand: Strand,
}

impl PlacedProfile<'_> {
    /// Whether the two hits describe one site. The two strands of one motif on the same letters always do.
    pub fn is_same_site_as(&self, other: &Self) -> bool {
        let is_same_window = std::ptr::eq(self.profile, other.profile) && self.start == other.start;
        is_same_window || self.agrees_with(other)
    }

    /// A short matrix can agree with a long one that holds it, but not with one that only shares its edge.
    fn agrees_with(&self, other: &Self) -> bool {
        let shared = self.start.max(other.start)..self.end().min(other.end());
        if shared.is_empty() {
            return false;
        }
        let ours = self.cells_on(&shared);
        let theirs = other.cells_on(&shared);
        let our_share = dot(ours, ours);
        let their_share = dot(theirs, theirs);
        our_share.max(their_share) >= LEAST_SHARED
            && dot(ours, theirs) > LEAST_COSINE * (our_share * their_share).sqrt()
    }

    fn end(&self) -> usize {
        self.start + self.profile.width
    }

    fn cells_on(&self, positions: &Range<usize>) -> &[f32] {
        let cells = match self.strand {
            Strand::Plus => &self.profile.plus,
            Strand::Minus => &self.profile.minus,
        };
        let letters = self.profile.letters;
        &cells[(positions.start - self.start) * letters..(positions.end - self.start) * letters]
    }
}

/// Four sums run side by side, which the compiler makes one vector. Every alphabet has a multiple of four letters.
fn dot(a: &[f32], b: &[f32]) -> f32 {
    let mut sums = [0.0; 4];
    for (a, b) in a.as_chunks::<4>().0.iter().zip(b.as_chunks::<4>().0) {
        for lane in 0..4 {
            sums[lane] += a[lane] * b[lane];
        }
    }
    sums.iter().sum()
}
