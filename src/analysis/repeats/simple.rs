//! Finds simple repeats: runs in which each letter mostly repeats the one a few letters before it.

use std::ops::Range;

use fearless_simd::{Level, dispatch, i8x16, prelude::*, u8x16};

use super::{MARGIN, UNKNOWN};
use crate::{Progress, Result};

/// A simple repeat has a unit of up to this many letters.
const LONGEST_UNIT: usize = 6;
/// It repeats this many letters after its first unit, and [`MISMATCH`] more for each that it gets wrong.
const LEAST_SCORE: i8 = 10;
const MISMATCH: i8 = 3;
/// Lane `i` of a vector compares a letter with the one `LANES - i` before it.
const LANES: usize = 16;
/// The lanes of the units that count are those from this one on.
const FIRST_LANE: usize = LANES - LONGEST_UNIT;
/// Progress is checked at the first gap after this many letters.
const PIECE: usize = 1 << 16;

/// GA repeats are abundant if there is one in this many letters. Human DNA has far fewer.
const LETTERS_PER_ABUNDANT_REPEAT: usize = 4000;
/// A few repeats can be that dense by chance.
const FEWEST_ABUNDANT_REPEATS: usize = 10;
/// The units as codes, each with its complement.
const GA: [[u8; 2]; 2] = [[2, 0], [1, 3]];
const CA: [[u8; 2]; 2] = [[1, 0], [2, 3]];

/// The repeats in order. They do not overlap.
pub(super) fn simple_repeats(letters: &[u8], progress: &Progress) -> Result<Vec<Range<usize>>> {
    let mut repeats = Vec::new();
    let mut start = MARGIN;
    while start < letters.len() - MARGIN {
        progress.check()?;
        // No repeat reaches across an unknown letter, so each piece can begin afresh at one.
        let earliest_end = (start + PIECE).min(letters.len() - MARGIN);
        let end = earliest_end + memchr::memchr(UNKNOWN, &letters[earliest_end..]).unwrap_or(0);
        dispatch!(Level::new(), simd => find_in(simd, letters, start..end, &mut repeats));
        start = end;
    }
    Ok(repeats)
}

/// Keeps a score for every unit at once. `span` starts at an unknown letter.
#[inline(always)]
fn find_in<S: Simd>(simd: S, letters: &[u8], span: Range<usize>, repeats: &mut Vec<Range<usize>>) {
    let zero = i8x16::splat(simd, 0);
    let goal = i8x16::splat(simd, LEAST_SCORE);
    let mut scores = zero;
    // For each letter, a bit for each unit whose score is 0 or the goal. A repeat reaches back to the last of these.
    let mut bounds = vec![0_u8; span.len()];
    for (index, window) in letters[span.start - LANES..span.end].windows(LANES + 1).enumerate() {
        let earlier = u8x16::from_slice(simd, &window[..LANES]);
        let letter = u8x16::splat(simd, window[LANES]);
        let step = earlier.simd_eq(letter).select(i8x16::splat(simd, 1), i8x16::splat(simd, -MISMATCH));
        let step = earlier.max(letter).simd_eq(UNKNOWN).select(i8x16::splat(simd, -LEAST_SCORE), step);
        // The score stops at its goal, so that a long repeat cannot pay for what follows it.
        scores = (scores + step).max(zero).min(goal);

        let mut reached = (scores.simd_eq(goal).to_bitmask() >> FIRST_LANE) as u8;
        bounds[index] = reached | (scores.simd_eq(zero).to_bitmask() >> FIRST_LANE) as u8;
        while reached != 0 {
            let bit = reached.trailing_zeros() as usize;
            let bound = bounds[..index].iter().rposition(|units| units >> bit & 1 == 1).unwrap_or(0);
            let unit = LONGEST_UNIT - bit;
            add_joined(repeats, span.start + bound + 1 - unit..span.start + index + 1);
            reached &= reached - 1;
        }
    }
}

/// Adds a repeat that ends no earlier than any of `repeats`, as one with those that it overlaps.
fn add_joined(repeats: &mut Vec<Range<usize>>, mut repeat: Range<usize>) {
    while let Some(overlapped) = repeats.pop_if(|last| last.end > repeat.start) {
        repeat.start = repeat.start.min(overlapped.start);
    }
    repeats.push(repeat);
}

/// Removes the GA repeats from `repeats` if they are abundant among `known_letters`. Returns whether it did.
///
/// They are the sites of GAGA factor and CLAMP in insects, and of the BPC family in plants. Some genomes, such as the
/// mouse's, have many of their own, but those have even more CA repeats.
pub(super) fn spare_abundant_ga(repeats: &mut Vec<Range<usize>>, letters: &[u8], known_letters: usize) -> bool {
    let count = |units| repeats.iter().filter(|&repeat| is_made_of(units, &letters[repeat.clone()])).count();
    let fewest = (known_letters / LETTERS_PER_ABUNDANT_REPEAT).max(FEWEST_ABUNDANT_REPEATS);
    let ga_repeats = count(GA);
    let are_abundant = ga_repeats >= fewest && ga_repeats > count(CA);
    if are_abundant {
        repeats.retain(|repeat| !is_made_of(GA, &letters[repeat.clone()]));
    }
    are_abundant
}

/// Whether one of `units` makes up two thirds of `repeat`.
fn is_made_of(units: [[u8; 2]; 2], repeat: &[u8]) -> bool {
    units.iter().any(|unit| 3 * repeat.windows(2).filter(|pair| pair == unit).count() >= repeat.len())
}
