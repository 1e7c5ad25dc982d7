//! Counts of letters and words, and the backgrounds estimated from them.

use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Sequences, WindowCounts, clipped, pieces};
use crate::alphabet::{Strand, Strands};
use crate::motif::Background;
use crate::{Progress, Result};

/// Letters counted between two checks for cancellation.
const PIECE: usize = 1 << 20;
/// A shorter span is counted again whenever it is asked for.
const SHORTEST_CACHED: usize = PIECE / 16;

/// Which words to count.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
struct Words {
    /// Where they start.
    span: Range<usize>,
    length: usize,
    /// If set, a word that a scan of these strands meets in several records counts once.
    once_on: Option<Strands>,
}

/// Counts over long spans, kept because every change of a setting asks for them again.
#[derive(Debug, Default)]
pub(super) struct CountCache {
    words: Mutex<FxHashMap<Words, Arc<[u64]>>>,
    windows: Mutex<FxHashMap<(usize, Strands), WindowCounts>>,
}

impl CountCache {
    fn lock(&self) -> MutexGuard<'_, FxHashMap<Words, Arc<[u64]>>> {
        self.words.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// By width and strands.
    pub fn windows(&self) -> MutexGuard<'_, FxHashMap<(usize, Strands), WindowCounts>> {
        self.windows.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Sequences {
    /// Estimates a background from the known letters in `span`, as read on `strands`.
    pub fn estimate_background(
        &self,
        span: Range<usize>,
        order: usize,
        strands: Strands,
        progress: &Progress,
    ) -> Result<Background> {
        Background::check_order(order, self.alphabet().size())?;
        let letters = self.word_counts(span.clone(), 1, strands, progress)?;
        if order == 0 {
            return Ok(Background::estimate(&letters));
        }
        let words = self.word_counts(span, order + 1, strands, progress)?;
        Ok(Background::estimate_markov(&letters, &words))
    }

    /// How often each word of `length` letters starts in `span`, first letter most significant.
    /// Protein has words of one letter only. Over all letters, a word that several records share counts once.
    pub fn word_counts(
        &self,
        span: Range<usize>,
        length: usize,
        strands: Strands,
        progress: &Progress,
    ) -> Result<Vec<u64>> {
        let once_on = Some(strands).filter(|&strands| span == (0..self.letters()) && self.has_overlaps(strands));
        let stored = self.counts_as_stored(Words { span, length, once_on }, progress)?;
        if self.is_protein() {
            return Ok(stored.to_vec());
        }

        // The store has the first letter lowest, so a plus word is found reversed and a minus word complemented.
        let mut counts = vec![0; stored.len()];
        for (word, count) in counts.iter_mut().enumerate() {
            for strand in strands.each() {
                *count += match strand {
                    Strand::Plus => stored[reversed_word(word, length)],
                    Strand::Minus => stored[word ^ (stored.len() - 1)],
                };
            }
        }
        Ok(counts)
    }

    /// The counts on the plus strand, with the first letter of a word least significant.
    fn counts_as_stored(&self, words: Words, progress: &Progress) -> Result<Arc<[u64]>> {
        if words.span.len() < SHORTEST_CACHED {
            return Ok(self.count_piece(&words, words.span.clone()).into());
        }
        if let Some(counts) = self.counts.lock().get(&words) {
            return Ok(counts.clone());
        }

        let parts: Vec<_> = pieces(words.span.clone(), PIECE).collect();
        let zeros = || self.count_piece(&words, 0..0);
        let add = |sums: Vec<u64>, more: Vec<u64>| Ok(sums.iter().zip(more).map(|(sum, more)| sum + more).collect());
        let counts: Arc<[u64]> = parts
            .into_par_iter()
            .map(|piece| progress.check().map(|()| self.count_piece(&words, piece)))
            .try_reduce(zeros, add)?
            .into();
        self.counts.lock().insert(words, counts.clone());
        Ok(counts)
    }

    /// Counts those of `words` that start in `piece`.
    fn count_piece(&self, words: &Words, piece: Range<usize>) -> Vec<u64> {
        let mut counts = vec![0; self.alphabet().size().pow(words.length as u32)];
        let stretches = self.stretches_in(piece.clone());
        let first = stretches.first().map_or(0, |stretch| stretch.start);
        let mut finder = self.window_finder(first, words.length, words.once_on);
        for stretch in stretches {
            let starts = clipped(&finder.starts_in(stretch), &piece);
            if starts.is_empty() {
                continue;
            }
            if self.is_protein() {
                for &code in &self.store.bytes()[starts] {
                    counts[usize::from(code)] += 1;
                }
            } else if words.length == 1 {
                dispatch!(Level::new(), _simd => self.count_nucleotides(starts, &mut counts));
            } else {
                self.count_nucleotide_words(starts, &mut counts);
            }
        }
        counts
    }

    fn count_nucleotide_words(&self, starts: Range<usize>, counts: &mut [u64]) {
        let word_bits = counts.len() - 1;
        for run in pieces(starts, 16) {
            let letters = self.store.nucleotides(run.start) as usize;
            for index in 0..run.len() {
                counts[letters >> (2 * index) & word_bits] += 1;
            }
        }
    }

    /// Counts 32 letters at a time, from the number of set bits in their codes.
    #[inline(always)]
    fn count_nucleotides(&self, span: Range<usize>, counts: &mut [u64]) {
        let mut bits = SetBits::default();
        let middle_start = span.start.next_multiple_of(4).min(span.end);
        let (middle, _) = self.store.bytes()[middle_start / 4..span.end / 4].as_chunks();
        for eight_bytes in middle {
            bits.add(u64::from_le_bytes(*eight_bytes));
        }

        let middle_end = middle_start + middle.len() * 32;
        for run in pieces(span.start..middle_start, 28).chain(pieces(middle_end..span.end, 28)) {
            bits.add(self.store.nucleotides(run.start) & ((1 << (2 * run.len())) - 1));
        }

        counts[0] += span.len() as u64 + bits.both - bits.low - bits.high;
        counts[1] += bits.low - bits.both;
        counts[2] += bits.high - bits.both;
        counts[3] += bits.both;
    }
}

/// How many nucleotide codes have their low bit set (C and T), their high bit (G and T), and both (T).
#[derive(Default)]
struct SetBits {
    low: u64,
    high: u64,
    both: u64,
}

impl SetBits {
    #[inline(always)]
    fn add(&mut self, packed: u64) {
        const LOW_BITS: u64 = 0x5555_5555_5555_5555;
        let low = packed & LOW_BITS;
        let high = packed >> 1 & LOW_BITS;
        self.low += u64::from(low.count_ones());
        self.high += u64::from(high.count_ones());
        self.both += u64::from((low & high).count_ones());
    }
}

/// A word of `length` nucleotides with its letters in the opposite order.
fn reversed_word(word: usize, length: usize) -> usize {
    let mut reversed = 0;
    for index in 0..length {
        reversed = reversed << 2 | word >> (2 * index) & 3;
    }
    reversed
}
