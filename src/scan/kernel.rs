//! The filter's inner loop, written once for every instruction set.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*};

use super::filter::{Filter, Lookup, MISS};
use crate::sequence::Store;

/// Windows per block. Its letters stay in the first-level cache between expansion and use.
pub(super) const BLOCK: usize = 8192;
/// Vectors that share one test and one load of each table.
const UNROLL: usize = 4;

/// Windows that the filter could not rule out: for each strand, a bit per position from `start` on.
#[derive(Debug, Clone, Copy)]
pub(super) struct Survivors {
    pub start: usize,
    pub strands: [u64; 2],
}

#[repr(align(64))]
struct Block([u8; BLOCK + 1024]);

/// The memory that one thread reuses from block to block.
pub(super) struct Kernel {
    level: Level,
    block: Box<Block>,
    survivors: Vec<Survivors>,
}

/// The letters that one lookup covers: 64-byte vectors can index 64 entries at once, narrower ones 16.
pub(super) fn group(level: Level, protein: bool) -> usize {
    fn lanes<S: Simd>(_: S) -> usize {
        S::u8s::LEN
    }
    match dispatch!(level, simd => lanes(simd)) {
        _ if protein => 1,
        64 => 3,
        _ => 2,
    }
}

impl Kernel {
    pub fn new(level: Level) -> Self {
        Self { level, block: Box::new(Block([0; _])), survivors: Vec::new() }
    }

    /// Filters up to [`BLOCK`] windows. The survivors may include a few on either side of `starts`.
    pub fn sift(&mut self, store: &Store, filter: &Filter, starts: Range<usize>) -> &[Survivors] {
        self.survivors.clear();
        let starts = starts.start & !3..starts.end;
        let Self { level, block, survivors } = self;
        if store.is_protein() {
            dispatch!(*level, simd => sift::<_, true>(simd, &store.bytes()[starts.start..], filter, starts, survivors));
        } else {
            dispatch!(*level, simd => {
                expand(simd, &store.bytes()[starts.start / 4..], &mut block.0, starts.len() + filter.width);
                sift::<_, false>(simd, &block.0, filter, starts, survivors)
            });
        }
        survivors
    }
}

/// Unpacks 2-bit letters so that each position's byte holds its letter and the next one or two.
#[inline(always)]
fn expand<S: Simd>(simd: S, packed: &[u8], block: &mut [u8], letters: usize) {
    let lanes = S::u8s::LEN;
    let mask: u8 = if lanes == 64 { 63 } else { 15 };
    for (index, out) in block.chunks_exact_mut(4 * lanes).take(letters.div_ceil(4 * lanes)).enumerate() {
        let source = &packed[index * lanes..][..=lanes];
        let (here, next) = (S::u8s::from_slice(simd, &source[..lanes]), S::u8s::from_slice(simd, &source[1..]));
        let (even_low, even_high) = (here & mask).interleave((here >> 4 | next << 4) & mask);
        let (odd_low, odd_high) = ((here >> 2) & mask).interleave((here >> 6 | next << 2) & mask);
        let ((first, second), (third, fourth)) = (even_low.interleave(odd_low), even_high.interleave(odd_high));
        for (vector, out) in [first, second, third, fourth].into_iter().zip(out.chunks_exact_mut(lanes)) {
            vector.store_slice(out);
        }
    }
}

#[inline(always)]
fn sift<S: Simd, const PROTEIN: bool>(
    simd: S,
    block: &[u8],
    filter: &Filter,
    starts: Range<usize>,
    survivors: &mut Vec<Survivors>,
) {
    let lanes = S::u8s::LEN;
    let [plus, minus] = &filter.lookups;
    let (plus, minus) =
        (plus.as_ref().map(|all| all.split_at(filter.lead)), minus.as_ref().map(|all| all.split_at(filter.lead)));
    for offset in (0..starts.len()).step_by(UNROLL * lanes) {
        let letters = &block[offset..];
        let found = (passing::<S, PROTEIN>(simd, letters, plus), passing::<S, PROTEIN>(simd, letters, minus));
        if found.0.is_some() || found.1.is_some() {
            let (plus, minus) = (found.0.unwrap_or_default(), found.1.unwrap_or_default());
            // Which vector holds the survivor is unpredictable, so visit set bits rather than test each.
            let mut filled =
                (0..UNROLL).fold(0u32, |bits, vector| bits | u32::from(plus[vector] | minus[vector] != 0) << vector);
            while filled != 0 {
                let vector = filled.trailing_zeros() as usize % UNROLL;
                survivors.push(Survivors {
                    start: starts.start + offset + vector * lanes,
                    strands: [plus[vector], minus[vector]],
                });
                filled &= filled - 1;
            }
        }
    }
}

/// A bit for each of the next windows that passes on one strand, or `None` if none does.
#[inline(always)]
fn passing<S: Simd, const PROTEIN: bool>(
    simd: S,
    letters: &[u8],
    lookups: Option<(&[Lookup], &[Lookup])>,
) -> Option<[u64; UNROLL]> {
    let (lead, rest) = lookups?;
    let mut totals = [S::u8s::splat(simd, 0); UNROLL];
    add::<S, PROTEIN>(simd, letters, lead, &mut totals);
    let mut later = rest.chunks(3);
    loop {
        if totals[0].min(totals[1]).min(totals[2].min(totals[3])).simd_eq(MISS).all_true() {
            return None;
        }
        match later.next() {
            Some(lookups) => add::<S, PROTEIN>(simd, letters, lookups, &mut totals),
            None => break,
        }
    }
    let mut bits = [0; UNROLL];
    for vector in 0..UNROLL {
        bits[vector] = totals[vector].simd_ne(MISS).to_bitmask();
    }
    Some(bits)
}

#[inline(always)]
fn add<S: Simd, const PROTEIN: bool>(simd: S, letters: &[u8], lookups: &[Lookup], totals: &mut [S::u8s; UNROLL]) {
    let lanes = S::u8s::LEN;
    for lookup in lookups {
        let table = S::u8s::from_slice(simd, &lookup.penalties[..lanes]);
        let letters = &letters[lookup.offset..][..UNROLL * lanes];
        for vector in 0..UNROLL {
            let index = S::u8s::from_slice(simd, &letters[vector * lanes..][..lanes]);
            let penalties = match (lanes, PROTEIN) {
                (16, true) => table.concat_swizzle_dyn(S::u8s::from_slice(simd, &lookup.penalties[16..32]), index),
                (64, _) | (_, true) => table.swizzle_dyn(index),
                _ => table.swizzle_dyn_within_blocks(index),
            };
            totals[vector] = totals[vector].saturating_add(penalties);
        }
    }
}
