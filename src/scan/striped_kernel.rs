//! Totals the penalties of every window of a [`Group`], written once for every instruction set.

use fearless_simd::{Level, dispatch, prelude::*};

use super::filter::MISS;
use super::kernel::{look_up, words_in};
use super::striped_filter::{Candidate, StripedFilter};
use crate::alphabet::Strand;
use crate::sequence::Place;
use crate::sequence::stripes::{Group, LANES, LaneBytes, PIECE_LETTERS, PIECE_WINDOWS, SPARE_ROWS};

/// The rows of windows that share one load of each table.
const UNROLL: usize = 4;

/// The memory that one thread reuses from group to group.
pub(super) struct StripedKernel {
    level: Level,
    /// For each position, the word that starts there in each lane.
    words: Box<[LaneBytes; PIECE_LETTERS + 4 * SPARE_ROWS]>,
    kept: Box<[KeptRows; PIECE_WINDOWS / UNROLL + 1]>,
}

/// The totals of [`UNROLL`] rows, each on the plus and then on the minus strand.
#[derive(Clone, Copy)]
struct KeptRows {
    totals: [LaneBytes; 2 * UNROLL],
    first_row: usize,
}

impl StripedKernel {
    pub fn new(level: Level) -> Self {
        let blank = LaneBytes([0; LANES]);
        let kept = KeptRows { totals: [blank; _], first_row: 0 };
        Self { level, words: Box::new([blank; _]), kept: Box::new([kept; _]) }
    }

    /// Gives `found` each window, after its lane, whose total is under its lane's limit, in no order.
    /// Of a periodic piece, it gets only those of the first period.
    /// Returns the least total of each lane, which is [`MISS`] for one without windows.
    #[inline]
    pub fn scan(
        &mut self,
        group: &Group,
        filter: &StripedFilter,
        limits: &[u8; LANES],
        mut found: impl FnMut(usize, Candidate),
    ) -> [u8; LANES] {
        dispatch!(self.level, simd => self.scan_with(simd, group, filter, limits, &mut found))
    }

    #[inline(always)]
    fn scan_with<S: Simd>(
        &mut self,
        simd: S,
        group: &Group,
        filter: &StripedFilter,
        limits: &[u8; LANES],
        found: &mut impl FnMut(usize, Candidate),
    ) -> [u8; LANES] {
        let lanes = S::u8s::LEN;
        let mut windows = [0; LANES];
        for ((windows, letters), period) in windows.iter_mut().zip(group.letters).zip(group.periods) {
            *windows = letters.saturating_sub(filter.width as u16 - 1).min(period.into()) as u8;
        }

        let mut least = [MISS; LANES];
        for first in (0..LANES).step_by(lanes).take_while(|&first| windows[first] > 0) {
            let limits = S::u8s::from_slice(simd, &limits[first..][..lanes]);
            self.unpack(simd, group, first);
            let (least_here, kept) = self.add_up(simd, filter, &windows[first..][..lanes], limits);
            least_here.store_slice(&mut least[first..][..lanes]);

            for KeptRows { totals, first_row } in &self.kept[..kept] {
                let mut passing = [0; 2 * UNROLL];
                let mut occupied = 0_u32;
                for (index, totals) in totals.iter().enumerate() {
                    passing[index] = load(simd, totals).simd_lt(limits).to_bitmask();
                    occupied |= u32::from(passing[index] != 0) << index;
                }
                // One loop over all set bits mispredicts once, where a loop for each vector would do so for each.
                while occupied != 0 {
                    let index = occupied.trailing_zeros() as usize % passing.len();
                    let lane = (first + passing[index].trailing_zeros() as usize) % LANES;
                    let offset = first_row + index / 2;
                    let place =
                        Place::new(group.starts[lane] as usize + offset, Strand::Plus.flipped_if(index % 2 == 1));
                    // The group's letters are in the cache now, and those in the store are not.
                    found(lane, Candidate { place, letters: group.letters_at(lane, offset, filter.width) });
                    passing[index] &= passing[index] - 1;
                    occupied ^= u32::from(passing[index] == 0) << index;
                }
            }
        }
        least
    }

    /// Fills `words` for one vector of lanes, from lane `first` on.
    #[inline(always)]
    fn unpack<S: Simd>(&mut self, simd: S, group: &Group, first: usize) {
        let lanes = S::u8s::LEN;
        for (rows, out) in group.rows.array_windows::<2>().zip(self.words.as_chunks_mut::<4>().0) {
            let bytes = S::u8s::from_slice(simd, &rows[0].0[first..][..lanes]);
            let next_bytes = S::u8s::from_slice(simd, &rows[1].0[first..][..lanes]);
            for (words, out) in words_in::<S>(bytes, next_bytes).into_iter().zip(out) {
                words.store_slice(&mut out.0[..lanes]);
            }
        }
    }

    /// Totals as many `windows` as each lane has. Returns each lane's least, and how many of `kept` now hold a total
    /// under its limit.
    #[inline(always)]
    fn add_up<S: Simd>(&mut self, simd: S, filter: &StripedFilter, windows: &[u8], limits: S::u8s) -> (S::u8s, usize) {
        let lanes = S::u8s::LEN;
        let columns_per_table = if lanes == 64 { 3 } else { 2 };
        let most_windows = usize::from(windows.iter().copied().fold(0, u8::max));
        let fewest_windows = usize::from(windows.iter().copied().fold(u8::MAX, u8::min));
        let windows = S::u8s::from_slice(simd, windows);
        let misses = S::u8s::splat(simd, MISS);

        let mut least = misses;
        let mut kept = 0;
        let words = &*self.words;
        let slots = &mut *self.kept;
        let Some((first_tables, later_tables)) = filter.tables.split_first() else { return (least, kept) };
        for first_row in (0..most_windows.div_ceil(UNROLL)).map(|index| index * UNROLL) {
            let mut words = &words[first_row..];
            let mut totals = penalties(simd, first_tables, words);
            for tables in later_tables {
                words = &words[columns_per_table..];
                let more = penalties(simd, tables, words);
                for vector in 0..2 * UNROLL {
                    totals[vector] = totals[vector].saturating_add(more[vector]);
                }
            }
            if first_row + UNROLL > fewest_windows {
                for (vector, totals) in totals.iter_mut().enumerate() {
                    *totals = windows.simd_gt((first_row + vector / 2) as u8).select(*totals, misses);
                }
            }

            // The rows are always stored, and kept only if they hold something. A branch here would often mispredict.
            let slot = &mut slots[kept];
            slot.first_row = first_row;
            let mut least_here = totals[0];
            for (totals, out) in totals.into_iter().zip(&mut slot.totals) {
                totals.store_slice(&mut out.0[..lanes]);
                least_here = least_here.min(totals);
            }
            kept += usize::from(least_here.simd_lt(limits).any_true());
            least = least.min(least_here);
        }
        (least, kept)
    }
}

/// What one table gives the first [`UNROLL`] rows of `words`, each on both strands.
#[inline(always)]
fn penalties<S: Simd>(simd: S, [plus, minus]: &[LaneBytes; 2], words: &[LaneBytes]) -> [S::u8s; 2 * UNROLL] {
    let plus = load(simd, plus);
    let minus = load(simd, minus);
    let words = &words[..UNROLL];
    let mut penalties = [plus; 2 * UNROLL];
    for row in 0..UNROLL {
        let words = load(simd, &words[row]);
        penalties[2 * row] = look_up::<S>(plus, words);
        penalties[2 * row + 1] = look_up::<S>(minus, words);
    }
    penalties
}

#[inline(always)]
fn load<S: Simd>(simd: S, bytes: &LaneBytes) -> S::u8s {
    S::u8s::from_slice(simd, &bytes.0[..S::u8s::LEN])
}
