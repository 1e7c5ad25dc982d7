//! Finds the stretches that are copies of an earlier one, by extending the words that they share.

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use super::packed::{BLOCK, BothStrands};
use super::sightings::{LastSeen, MOST_LETTERS, WordMatch};
use super::{MARGIN, UNKNOWN};
use crate::sequence::pieces;
use crate::{Progress, Result};

/// Two stretches are copies if they agree in this many more letters than they differ in. No single site is that long.
const LEAST_COPY_SCORE: i32 = 36;
/// A comparison ends once its score has fallen this far below its best.
const GREATEST_DROP: i32 = 10;
/// Between unrelated letters, nearly every comparison ends within this many blocks.
const FLANK_BLOCKS: usize = 4;
/// The words of so many letters are looked up while the matches of as many before them are extended.
const PIECE: usize = 1 << 16;
/// The letters of so many matches are fetched together.
const FETCHED_TOGETHER: usize = 64;

/// Compares each place with the last one that had the same word, on either strand.
pub(super) fn later_copies(letters: &[u8], progress: &Progress) -> Result<Vec<Range<usize>>> {
    let inside = MARGIN..(letters.len() - MARGIN).min(MOST_LETTERS);
    // In a larger input a short word would mostly lead to a chance match, and not to a copy.
    let word_length = (inside.len().ilog2() as usize / 2 + 2).max(12);
    let mut last_seen = LastSeen::new(word_length, inside.len(), inside.end);
    let mut extender = Extender { letters, strands: BothStrands::new(letters), word_length, copies: Vec::new() };

    let mut matches = Vec::new();
    let mut next_matches = Vec::new();
    for piece in pieces(inside, PIECE) {
        progress.check()?;
        rayon::join(|| last_seen.note(letters, piece, &mut next_matches), || extender.extend_all(&matches));
        std::mem::swap(&mut matches, &mut next_matches);
    }
    extender.extend_all(&matches);
    Ok(extender.copies)
}

/// Turns matches of words, in order, into copies.
struct Extender<'a> {
    letters: &'a [u8],
    strands: BothStrands,
    word_length: usize,
    copies: Vec<Range<usize>>,
}

impl Extender<'_> {
    fn extend_all(&mut self, matches: &[WordMatch]) {
        // No vectors are used, but every processor that has them can also count bits in one step.
        dispatch!(Level::new(), _simd => self.extend_each(matches));
    }

    #[inline(always)]
    fn extend_each(&mut self, matches: &[WordMatch]) {
        for group in matches.chunks(FETCHED_TOGETHER) {
            self.prefetch(group);
            for found in group {
                let is_in_a_copy = self.copies.last().is_some_and(|copy| (found.end as usize) < copy.end);
                if !is_in_a_copy && self.may_be_copy(found) {
                    self.copies.extend(self.copy_at(found));
                }
            }
        }
    }

    #[inline(always)]
    fn prefetch(&self, matches: &[WordMatch]) {
        let mut touched = 0;
        for found in matches {
            let there = self.earlier_end_on_its_strand(found);
            touched ^=
                self.strands.touch(there - FLANK_BLOCKS * BLOCK) ^ self.strands.touch(there + FLANK_BLOCKS * BLOCK);
        }
        std::hint::black_box(touched);
    }

    #[inline(always)]
    fn earlier_end_on_its_strand(&self, found: &WordMatch) -> usize {
        let end = found.earlier_end as usize;
        std::hint::select_unpredictable(
            found.is_on_other_strand,
            self.strands.opposite(end + 1 - self.word_length),
            end,
        )
    }

    /// A quick test that every copy passes, and few chance matches do.
    #[inline(always)]
    fn may_be_copy(&self, found: &WordMatch) -> bool {
        let here = found.end as usize + 1;
        let there = self.earlier_end_on_its_strand(found) + 1;
        let mut left = ScoreBound::default();
        let mut right = ScoreBound::default();
        for block in 0..FLANK_BLOCKS {
            let back = self.word_length + (block + 1) * BLOCK;
            left.add_block(self.strands.agreeing(here - back, there - back));
            right.add_block(self.strands.agreeing(here + block * BLOCK, there + block * BLOCK));
        }
        let has_ended = left.score.max(right.score) < -GREATEST_DROP;
        !has_ended || left.most + self.word_length as i32 + right.most >= LEAST_COPY_SCORE
    }

    fn copy_at(&self, found: &WordMatch) -> Option<Range<usize>> {
        let here = found.end as usize;
        let there = found.earlier_end as usize;
        if found.is_on_other_strand {
            copy_on_other_strand(self.letters, here, there + 1 - self.word_length)
        } else {
            copy_on_same_strand(self.letters, here, there)
        }
    }
}

/// What is known of an [`Agreement`] from the number of letters that agree in each block.
#[derive(Default)]
struct ScoreBound {
    /// The score after the last block.
    score: i32,
    /// The score was never above this.
    most: i32,
}

impl ScoreBound {
    #[inline(always)]
    fn add_block(&mut self, agreeing: i32) {
        self.most = self.most.max(self.score + agreeing);
        self.score += 2 * agreeing - BLOCK as i32;
    }
}

/// The stretch around `here` that is a copy of the one around `there`.
fn copy_on_same_strand(letters: &[u8], here: usize, there: usize) -> Option<Range<usize>> {
    let before = |position: usize| letters[..=position].iter().rev().copied();
    let after = |position: usize| letters[position + 1..].iter().copied();
    copy_around(here, agreement(before(here), before(there)), agreement(after(here), after(there)))
}

/// The same, where `there` pairs with `here`.
fn copy_on_other_strand(letters: &[u8], here: usize, there: usize) -> Option<Range<usize>> {
    let complement = |&letter: &u8| if letter == UNKNOWN { UNKNOWN } else { 3 - letter };
    let left = agreement(letters[..=here].iter().rev().copied(), letters[there..].iter().map(complement));
    let right = agreement(letters[here + 1..].iter().copied(), letters[..there].iter().rev().map(complement));
    copy_around(here, left, right)
}

fn copy_around(here: usize, left: Agreement, right: Agreement) -> Option<Range<usize>> {
    (left.score + right.score >= LEAST_COPY_SCORE).then(|| here + 1 - left.length..here + 1 + right.length)
}

/// The best start of two runs of letters that are laid side by side without gaps.
#[derive(Default)]
struct Agreement {
    length: usize,
    /// The letters that agree, less those that differ.
    score: i32,
}

fn agreement(one: impl Iterator<Item = u8>, other: impl Iterator<Item = u8>) -> Agreement {
    let mut best = Agreement::default();
    let mut score = 0;
    for (index, (a, b)) in one.zip(other).enumerate() {
        if a == UNKNOWN || b == UNKNOWN || score < best.score - GREATEST_DROP {
            break;
        }
        score += if a == b { 1 } else { -1 };
        if score > best.score {
            best = Agreement { length: index + 1, score };
        }
    }
    best
}

#[test]
fn the_quick_test_passes_every_copy_and_few_chance_matches() {
    use rand::{RngExt, SeedableRng};

    let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
    let mut letters = vec![UNKNOWN; MARGIN];
    letters.extend((0..100_000).map(|_| random.random_range(0..4_u8)));
    for _ in 0..2000 {
        let start = random.random_range(MARGIN..99_000);
        let mut copy = letters[start..start + random.random_range(20..150)].to_vec();
        if random.random_bool(0.5) {
            crate::alphabet::reverse_complement(&mut copy);
        }
        let changed = random.random_range(0.0..0.4);
        letters.extend(copy.into_iter().map(|letter| letter ^ u8::from(random.random_bool(changed))));
    }
    let end = letters.len();
    letters.resize(end + MARGIN, UNKNOWN);

    let mut matches = Vec::new();
    LastSeen::new(12, end, end).note(&letters, MARGIN..end, &mut matches);
    let extender =
        Extender { letters: &letters, strands: BothStrands::new(&letters), word_length: 12, copies: Vec::new() };
    let (copies, others): (Vec<_>, Vec<_>) = matches.iter().partition(|found| extender.copy_at(found).is_some());
    assert!(copies.len() > 10_000 && copies.iter().all(|found| extender.may_be_copy(found)));
    assert!(2 * others.iter().filter(|found| extender.may_be_copy(found)).count() < others.len());
}
