//! The filter's inner loop, written once for every instruction set.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*};

use super::filter::{Filter, MISS, PenaltyTable, TABLES_PER_TEST};
use super::near_misses::NearMisses;
use crate::alphabet::Alphabet;
use crate::sequence::Store;

/// The windows that are filtered at a time. Their letters stay in the first-level cache between unpacking and use.
pub(super) const BLOCK: usize = 8192;
/// The vectors of windows that share one test and one load of each table.
const UNROLL: usize = 4;

/// Windows that the filter could not rule out. Each strand has a bit for each position from `start` on.
#[derive(Debug, Clone, Copy)]
pub(super) struct Survivors {
    pub start: usize,
    pub plus: u64,
    pub minus: u64,
}

impl Survivors {
    /// The most windows that one value covers.
    pub const WINDOWS: usize = 64;
}

/// The unpacked letters of a block, with room for the last window and for whole vectors past it.
#[repr(align(64))]
struct Unpacked([u8; BLOCK + 1024]);

/// The memory that one thread reuses from block to block.
pub(super) struct Kernel {
    level: Level,
    unpacked: Box<Unpacked>,
    survivors: Vec<Survivors>,
    pub near_misses: NearMisses,
}

/// The columns that one table covers. A shuffle of 64-byte vectors can pick among 64 entries, and a narrower one
/// among 16.
pub(super) fn columns_per_table(level: Level, alphabet: Alphabet) -> usize {
    fn vector_bytes<S: Simd>(_: S) -> usize {
        S::u8s::LEN
    }
    match dispatch!(level, simd => vector_bytes(simd)) {
        _ if alphabet.is_protein() => 1,
        64 => 3,
        _ => 2,
    }
}

/// `position` rounded down to the first letter of its byte. Four nucleotides share one.
#[inline]
pub(super) fn byte_aligned(position: usize) -> usize {
    position & !3
}

impl Kernel {
    pub fn new(level: Level) -> Self {
        Self { level, unpacked: Box::new(Unpacked([0; _])), survivors: Vec::new(), near_misses: NearMisses::default() }
    }

    /// Filters the windows at `starts`, of which there may be up to [`BLOCK`] once they are aligned to a byte.
    /// The survivors may include a few on either side of them.
    pub fn filter_block(&mut self, store: &Store, filter: &Filter, starts: Range<usize>) -> &[Survivors] {
        let Self { level, unpacked, survivors, .. } = self;
        let starts = byte_aligned(starts.start)..starts.end;
        survivors.clear();
        if store.is_protein() {
            let letters = &store.bytes()[starts.start..];
            dispatch!(*level, simd => find_survivors::<_, true>(simd, letters, filter, starts, survivors));
        } else {
            let packed = &store.bytes()[starts.start / 4..];
            dispatch!(*level, simd => {
                unpack(simd, packed, &mut unpacked.0, starts.len() + filter.width);
                find_survivors::<_, false>(simd, &unpacked.0, filter, starts, survivors)
            });
        }
        survivors
    }
}

/// Unpacks `count` 2-bit letters, so that the byte of each position holds its letter and the next one or two.
/// Such a byte is the index into a [`PenaltyTable`].
#[inline(always)]
fn unpack<S: Simd>(simd: S, packed: &[u8], unpacked: &mut [u8], count: usize) {
    let lanes = S::u8s::LEN;
    for (index, out) in unpacked.chunks_exact_mut(4 * lanes).take(count.div_ceil(4 * lanes)).enumerate() {
        let source = &packed[index * lanes..][..=lanes];
        let bytes = S::u8s::from_slice(simd, &source[..lanes]);
        let next_bytes = S::u8s::from_slice(simd, &source[1..]);
        let [at_0, at_1, at_2, at_3] = words_in::<S>(bytes, next_bytes);

        // Two rounds of interleaving put them in the order of the sequence.
        let (even_low, even_high) = at_0.interleave(at_2);
        let (odd_low, odd_high) = at_1.interleave(at_3);
        let (first, second) = even_low.interleave(odd_low);
        let (third, fourth) = even_high.interleave(odd_high);
        for (vector, out) in [first, second, third, fourth].into_iter().zip(out.chunks_exact_mut(lanes)) {
            vector.store_slice(out);
        }
    }
}

/// The words that start at each of the four letters of a byte.
#[inline(always)]
pub(super) fn words_in<S: Simd>(bytes: S::u8s, next_bytes: S::u8s) -> [S::u8s; 4] {
    let word_mask: u8 = if S::u8s::LEN == 64 { 0b11_1111 } else { 0b1111 };
    [
        bytes & word_mask,
        (bytes >> 2) & word_mask,
        (bytes >> 4 | next_bytes << 4) & word_mask,
        (bytes >> 6 | next_bytes << 2) & word_mask,
    ]
}

/// The entry of `table` for each word of nucleotides.
#[inline(always)]
pub(super) fn look_up<S: Simd>(table: S::u8s, words: S::u8s) -> S::u8s {
    if S::u8s::LEN == 64 { table.swizzle_dyn(words) } else { table.swizzle_dyn_within_blocks(words) }
}

/// The tables of one strand, split at the first test.
#[derive(Clone, Copy)]
struct StrandTables<'a> {
    leading: &'a [PenaltyTable],
    later: &'a [PenaltyTable],
}

impl<'a> StrandTables<'a> {
    #[inline(always)]
    fn new(tables: Option<&'a [PenaltyTable]>, leading: usize) -> Option<Self> {
        let (leading, later) = tables?.split_at(leading);
        Some(Self { leading, later })
    }
}

/// Appends the survivors among the windows at `starts`. `words` begins at the first of them.
#[inline(always)]
fn find_survivors<S: Simd, const PROTEIN: bool>(
    simd: S,
    words: &[u8],
    filter: &Filter,
    starts: Range<usize>,
    survivors: &mut Vec<Survivors>,
) {
    let lanes = S::u8s::LEN;
    let plus_tables = StrandTables::new(filter.plus.as_deref(), filter.leading);
    let minus_tables = StrandTables::new(filter.minus.as_deref(), filter.leading);
    for offset in (0..starts.len()).step_by(UNROLL * lanes) {
        let words = &words[offset..];
        let plus = passing::<S, PROTEIN>(simd, words, plus_tables);
        let minus = passing::<S, PROTEIN>(simd, words, minus_tables);
        if plus.is_none() && minus.is_none() {
            continue;
        }
        let plus = plus.unwrap_or_default();
        let minus = minus.unwrap_or_default();

        // Which vector holds a survivor is unpredictable, so visiting set bits is quicker than testing each vector.
        let mut occupied = 0_u32;
        for vector in 0..UNROLL {
            occupied |= u32::from(plus[vector] | minus[vector] != 0) << vector;
        }
        while occupied != 0 {
            // The remainder changes nothing, but spares the bounds checks.
            let vector = occupied.trailing_zeros() as usize % UNROLL;
            let start = starts.start + offset + vector * lanes;
            survivors.push(Survivors { start, plus: plus[vector], minus: minus[vector] });
            occupied &= occupied - 1;
        }
    }
}

/// A bit for each window of the next [`UNROLL`] vectors that passes on one strand, or `None` if none does.
#[inline(always)]
fn passing<S: Simd, const PROTEIN: bool>(
    simd: S,
    words: &[u8],
    tables: Option<StrandTables<'_>>,
) -> Option<[u64; UNROLL]> {
    let tables = tables?;
    let mut totals = [S::u8s::splat(simd, 0); UNROLL];
    add_penalties::<S, PROTEIN>(simd, words, tables.leading, &mut totals);

    let mut later = tables.later.chunks(TABLES_PER_TEST);
    loop {
        let least = totals[0].min(totals[1]).min(totals[2].min(totals[3]));
        if least.simd_eq(MISS).all_true() {
            return None;
        }
        let Some(next_tables) = later.next() else { break };
        add_penalties::<S, PROTEIN>(simd, words, next_tables, &mut totals);
    }

    let mut bits = [0; UNROLL];
    for vector in 0..UNROLL {
        bits[vector] = totals[vector].simd_ne(MISS).to_bitmask();
    }
    Some(bits)
}

/// Adds each table's penalties to the totals of all windows, with one shuffle and one addition for each vector.
#[inline(always)]
fn add_penalties<S: Simd, const PROTEIN: bool>(
    simd: S,
    words: &[u8],
    tables: &[PenaltyTable],
    totals: &mut [S::u8s; UNROLL],
) {
    let lanes = S::u8s::LEN;
    for table in tables {
        let entries = S::u8s::from_slice(simd, &table.penalties[..lanes]);
        let words = &words[table.offset..][..UNROLL * lanes];
        for vector in 0..UNROLL {
            let indices = S::u8s::from_slice(simd, &words[vector * lanes..][..lanes]);
            let penalties = if PROTEIN && lanes == 16 {
                // Twenty amino acids do not fit one vector of 16 bytes.
                entries.concat_swizzle_dyn(S::u8s::from_slice(simd, &table.penalties[16..32]), indices)
            } else if PROTEIN {
                entries.swizzle_dyn(indices)
            } else {
                look_up::<S>(entries, indices)
            };
            totals[vector] = totals[vector].saturating_add(penalties);
        }
    }
}
