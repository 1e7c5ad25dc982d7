//! Finds, for each word, the last place that had it on either strand.

use std::ops::Range;

use super::UNKNOWN;
use crate::memory::ask_for_huge_pages;

/// A slot has room for a place up to this, and its strand.
pub(super) const MOST_LETTERS: usize = 1 << 31;
/// So many words are hashed before any is looked up, which lets the cache misses of the table overlap.
const BATCH: usize = 1024;

/// Two places that very probably have the same word. Each is given by the word's last letter.
#[derive(Clone, Copy, Default)]
pub(super) struct WordMatch {
    pub end: u32,
    pub earlier_end: u32,
    pub is_on_other_strand: bool,
}

/// A word that is ready to be looked up.
#[derive(Clone, Copy, Default)]
struct Sighting {
    slot: u32,
    entry: u32,
}

/// The last sighting of each word, unless another word has taken its slot since.
///
/// A word and its reverse complement count as one, under the smaller of their codes.
pub(super) struct LastSeen {
    word_length: usize,
    /// From its highest bits down, an entry holds the place of a word's last letter, a tag that tells the words of
    /// one slot apart, and whether the word was reversed. An empty slot is 0, because no word ends there.
    entries: Vec<u32>,
    /// The bits of an entry that lie below the place.
    tag_bits: u32,
}

impl LastSeen {
    /// For about as many words as `letters`, which all end before `end`.
    pub fn new(word_length: usize, letters: usize, end: usize) -> Self {
        let mut entries = vec![0; letters.next_power_of_two().clamp(1 << 10, 1 << 25)];
        ask_for_huge_pages(&mut entries);
        Self { word_length, entries, tag_bits: (end.min(MOST_LETTERS - 1) as u32).leading_zeros() }
    }

    /// Notes the words that end in `span`, and replaces `matches` with those that were seen before.
    pub fn note(&mut self, letters: &[u8], span: Range<usize>, matches: &mut Vec<WordMatch>) {
        let mut sightings = [Sighting::default(); BATCH];
        let mut earlier = [0; BATCH];
        let mut found = [WordMatch::default(); BATCH];
        matches.clear();
        for start in span.clone().step_by(BATCH) {
            let words = self.hash_words(letters, start..span.end.min(start + BATCH), &mut sightings);
            for (sighting, entry) in sightings[..words].iter().zip(&mut earlier) {
                *entry = std::mem::replace(&mut self.entries[sighting.slot as usize], sighting.entry);
            }

            let mut count = 0;
            for (sighting, &before) in sightings[..words].iter().zip(&earlier) {
                let difference = (sighting.entry ^ before) & ((1 << self.tag_bits) - 1);
                found[count] = WordMatch {
                    end: sighting.entry >> self.tag_bits,
                    earlier_end: before >> self.tag_bits,
                    is_on_other_strand: difference == 1,
                };
                // Whether a word was seen is as good as random, so this is arithmetic rather than a branch.
                count += usize::from((difference <= 1) & (before != 0));
            }
            matches.extend_from_slice(&found[..count]);
        }
    }

    /// Fills `sightings` with the words of known letters that end in `span`. Returns their number.
    fn hash_words(&self, letters: &[u8], span: Range<usize>, sightings: &mut [Sighting; BATCH]) -> usize {
        let word_mask = (1 << (2 * self.word_length)) - 1;
        let first_complements = [3_u64, 2, 1, 0].map(|complement| complement << (2 * self.word_length - 2));
        let slot_shift = u64::BITS - self.entries.len().ilog2();
        let tag_mask = (1 << self.tag_bits) - 2;

        let mut word = 0_u64;
        let mut reverse_word = 0_u64;
        let mut count = 0;
        let mut first_end = span.start;
        let start = span.start + 1 - self.word_length;
        for (end, &letter) in (start..).zip(&letters[start..span.end]) {
            if letter == UNKNOWN {
                first_end = end + self.word_length;
            }
            word = (word << 2 | u64::from(letter)) & word_mask;
            reverse_word = reverse_word >> 2 | first_complements[usize::from(letter & 3)];
            if end >= first_end {
                let hash = word.min(reverse_word).wrapping_mul(0x9E37_79B9_7F4A_7C15);
                let entry =
                    (end as u32) << self.tag_bits | (hash >> 20) as u32 & tag_mask | u32::from(reverse_word < word);
                sightings[count] = Sighting { slot: (hash >> slot_shift) as u32, entry };
                count += 1;
            }
        }
        count
    }
}
