//! Counts of letters and words, and the backgrounds estimated from them.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Sequences, clipped, pieces, window_starts};
use crate::alphabet::{Strand, Strands};
use crate::motif::Background;
use crate::{Progress, Result};

/// Letters counted between two checks for cancellation.
const PIECE: usize = 1 << 20;

/// Counts over long spans, kept because every change of a setting asks for them again.
#[derive(Debug, Default)]
pub(super) struct Memo(Mutex<FxHashMap<SpanAndLength, Arc<[u64]>>>);

type SpanAndLength = (Range<usize>, usize);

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
        Ok(match order {
            0 => Background::estimate(&letters),
            _ => Background::estimate_markov(&letters, &self.word_counts(span, order + 1, strands, progress)?),
        })
    }

    /// How often each word of `length` letters starts in `span`, first letter most significant.
    /// Protein has words of one letter only.
    pub fn word_counts(
        &self,
        span: Range<usize>,
        length: usize,
        strands: Strands,
        progress: &Progress,
    ) -> Result<Vec<u64>> {
        let counts = self.stored_order_counts(span, length, progress)?;
        if self.is_protein() {
            return Ok(counts.to_vec());
        }
        // The store has the first letter lowest: a plus word is found reversed, a minus word complemented.
        let count = |word: usize, strand: &Strand| match strand {
            Strand::Plus => counts[(0..length).fold(0, |reversed, index| reversed << 2 | word >> (2 * index) & 3)],
            Strand::Minus => counts[word ^ (counts.len() - 1)],
        };
        Ok((0..counts.len()).map(|word| strands.each().iter().map(|strand| count(word, strand)).sum()).collect())
    }

    fn stored_order_counts(&self, span: Range<usize>, length: usize, progress: &Progress) -> Result<Arc<[u64]>> {
        if span.len() < PIECE / 16 {
            return Ok(self.count_piece(span, length).into());
        }
        let memo = || self.composition.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(counts) = memo().get(&(span.clone(), length)) {
            return Ok(counts.clone());
        }
        let parts: Vec<_> = pieces(span.clone(), PIECE).collect();
        let counts: Arc<[u64]> = parts
            .into_par_iter()
            .map(|piece| progress.check().map(|()| self.count_piece(piece, length)))
            .try_reduce(|| self.count_piece(0..0, length), |a, b| Ok(a.iter().zip(b).map(|(a, b)| a + b).collect()))?
            .into();
        memo().insert((span, length), counts.clone());
        Ok(counts)
    }

    fn count_piece(&self, piece: Range<usize>, length: usize) -> Vec<u64> {
        let mut counts = vec![0; self.alphabet().size().pow(length as u32)];
        for stretch in self.stretches_in(piece.clone()) {
            let starts = clipped(&window_starts(stretch, length), &piece);
            if self.is_protein() {
                self.store.bytes()[starts].iter().for_each(|&code| counts[usize::from(code)] += 1);
            } else if length == 1 {
                dispatch!(Level::new(), _simd => self.count_nucleotides(starts, &mut counts));
            } else {
                let mask = counts.len() - 1;
                for run in pieces(starts, 16) {
                    let letters = self.store.nucleotides(run.start) as usize;
                    (0..run.len()).for_each(|index| counts[letters >> (2 * index) & mask] += 1);
                }
            }
        }
        counts
    }

    #[inline(always)]
    fn count_nucleotides(&self, span: Range<usize>, counts: &mut [u64]) {
        let (mut odd, mut high, mut both) = (0, 0, 0);
        let mut tally = |letters: u64| {
            let (low_bits, high_bits) = (letters & 0x5555_5555_5555_5555, letters >> 1 & 0x5555_5555_5555_5555);
            odd += u64::from(low_bits.count_ones());
            high += u64::from(high_bits.count_ones());
            both += u64::from((low_bits & high_bits).count_ones());
        };
        let first_whole = span.start.next_multiple_of(4).min(span.end);
        let (words, _) = self.store.bytes()[first_whole / 4..span.end / 4].as_chunks();
        for word in words {
            tally(u64::from_le_bytes(*word));
        }
        for run in pieces(span.start..first_whole, 28).chain(pieces(first_whole + words.len() * 32..span.end, 28)) {
            tally(self.store.nucleotides(run.start) & ((1 << (2 * run.len())) - 1));
        }
        let found = [span.len() as u64 + both - odd - high, odd - both, high - both, both];
        counts.iter_mut().zip(found).for_each(|(count, found)| *count += found);
    }
}
