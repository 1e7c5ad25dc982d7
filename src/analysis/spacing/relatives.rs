//! Finds sites that lie in diverged copies of one repeat.
//!
//! Such copies may share no long word, and so escape masking. Laid side by side at their sites, they still agree in
//! far more letters than chance allows, and every motif in them would seem to keep its distance.

use rayon::prelude::*;

use crate::{Progress, Result};

/// The letters that are compared on each side of a site.
pub(super) const COMPARED_LETTERS: usize = u64::BITS as usize;
/// Fewer letters than this may all be the partner's, so their agreement proves nothing.
const FEWEST_LETTERS: u32 = 32;
/// The letters on each side of a site in which the tip of a repeat is looked for.
const NEAR_LETTERS: u32 = 20;
/// A site is compared with at most this many earlier ones. A repeat that is common enough to matter is among them.
const MOST_COMPARED: usize = 4096;

/// Nucleotides as one bit for each position in each word.
#[derive(Clone, Copy, Default)]
struct PackedFlank {
    known: u64,
    high_bits: u64,
    low_bits: u64,
    /// The share of G and C, less one half.
    gc_excess: f32,
}

/// The letters on both sides of a site, from the site outward.
pub(super) struct Surroundings([PackedFlank; 2]);

#[derive(Clone, Copy)]
struct Agreement {
    compared: u32,
    equal: u32,
    /// How many would be equal in unrelated letters with the same GC contents.
    by_chance: f32,
}

impl Surroundings {
    pub fn new(flanks: [Vec<Option<u8>>; 2]) -> Self {
        Self(flanks.map(|letters| {
            let mut packed = PackedFlank::default();
            for (position, code) in letters.into_iter().enumerate() {
                let Some(code) = code else { continue };
                packed.known |= 1 << position;
                packed.high_bits |= u64::from(code >> 1) << position;
                packed.low_bits |= u64::from(code & 1) << position;
            }
            let gc = (packed.high_bits ^ packed.low_bits).count_ones();
            packed.gc_excess = gc as f32 / packed.known.count_ones().max(1) as f32 - 0.5;
            packed
        }))
    }

    /// Whether `holds` for these and `other`. The sites of a palindrome are also compared end for end.
    fn compare(
        &self,
        other: &Self,
        is_palindrome: bool,
        holds: impl Fn([PackedFlank; 2], [PackedFlank; 2]) -> bool,
    ) -> bool {
        let [before, after] = other.0;
        holds(self.0, [before, after]) || (is_palindrome && holds(self.0, [after, before]))
    }
}

impl Agreement {
    /// That of each side and of both together, over the positions in `mask`.
    fn of_sides(first: [PackedFlank; 2], second: [PackedFlank; 2], mask: u64) -> [Self; 3] {
        let [before, after] = [0, 1].map(|side| {
            let [first, second] = [first[side], second[side]];
            let known = first.known & second.known & mask;
            let different = (first.high_bits ^ second.high_bits) | (first.low_bits ^ second.low_bits);
            let compared = known.count_ones();
            let chance = 0.25 + (first.gc_excess * second.gc_excess).max(0.0);
            Self { compared, equal: (known & !different).count_ones(), by_chance: chance * compared as f32 }
        });
        let both = Self {
            compared: before.compared + after.compared,
            equal: before.equal + after.equal,
            by_chance: before.by_chance + after.by_chance,
        };
        [before, after, both]
    }

    /// Whether, of n letters, `margin` × √n more agree than by chance.
    fn beats_chance_by(self, margin: f64) -> bool {
        let excess = f64::from(self.equal) - f64::from(self.by_chance);
        excess > 0.0 && excess * excess >= margin * margin * f64::from(self.compared)
    }
}

/// Whether two sites are copies of each other. A margin of 3 is seven standard deviations.
fn are_copies(first: [PackedFlank; 2], second: [PackedFlank; 2]) -> bool {
    let agreements = Agreement::of_sides(first, second, u64::MAX);
    agreements.iter().any(|agreement| agreement.compared >= FEWEST_LETTERS && agreement.beats_chance_by(3.0))
}

/// Whether two sites are alike far beyond any pair of motifs, but are not one sequence that was given twice.
fn are_of_one_family(first: [PackedFlank; 2], second: [PackedFlank; 2]) -> bool {
    let [.., both] = Agreement::of_sides(first, second, u64::MAX);
    both.compared >= 80 && both.equal + 2 < both.compared && both.beats_chance_by(4.0)
}

/// Whether a site lies in a piece of a known repeat. Less proof will do, since a sequence may hold just its tip.
fn is_piece_of(site: [PackedFlank; 2], repeat: [PackedFlank; 2]) -> bool {
    let is_alike =
        |mask| Agreement::of_sides(site, repeat, mask).iter().any(|agreement| agreement.beats_chance_by(2.4));
    is_alike((1 << NEAR_LETTERS) - 1) || is_alike(u64::MAX)
}

/// For each of `sites`, whether it is a copy of an earlier one or lies in a family of repeats.
///
/// The families are learnt from `unmasked`, the best sites before any repeat was masked.
pub(super) fn copies(
    sites: &[Surroundings],
    unmasked: &[Surroundings],
    is_palindrome: bool,
    progress: &Progress,
) -> Result<Vec<bool>> {
    let unmasked = &unmasked[..unmasked.len().min(MOST_COMPARED)];
    let has_relative = |&(index, site): &(usize, &Surroundings)| {
        unmasked[..index].iter().any(|earlier| site.compare(earlier, is_palindrome, are_of_one_family))
    };
    let repeats: Vec<&Surroundings> =
        unmasked.par_iter().enumerate().filter(has_relative).map(|(_, site)| site).collect();

    let is_copy = |(index, site): (usize, &Surroundings)| {
        progress.check()?;
        let earlier = &sites[..index.min(MOST_COMPARED)];
        Ok(repeats.iter().any(|repeat| site.compare(repeat, is_palindrome, is_piece_of))
            || earlier.iter().any(|other| site.compare(other, is_palindrome, are_copies)))
    };
    sites.par_iter().enumerate().map(is_copy).collect()
}
