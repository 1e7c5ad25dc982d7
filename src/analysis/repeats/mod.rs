//! Finds the repeats in a set of DNA sequences, without a library of known ones.
//!
//! A shuffle destroys repeats, so every motif that happens to match one would look enriched against it.

mod copies;
mod packed;
mod sightings;
mod simple;

use std::ops::Range;

use crate::sequence::Sequences;
use crate::{Progress, Result};

/// Stands for an unknown letter, and for the gap between two records.
const UNKNOWN: u8 = 4;
/// The unknown letters before the first record and after the last, so that a comparison may read past either.
const MARGIN: usize = 128;

/// The same records, with unknown letters in place of simple repeats and of all but the first copy of anything that
/// is shared, on either strand. Protein is left as it is.
pub fn masked(sequences: &Sequences, progress: &Progress) -> Result<Sequences> {
    Ok(Repeats::find(sequences, progress)?.masked())
}

/// The repeats of some sequences.
pub(crate) struct Repeats<'a> {
    sequences: &'a Sequences,
    /// All letters, with a gap around each record, at which every comparison stops. The repeats are spans of these.
    letters: Vec<u8>,
    copies: Vec<Range<usize>>,
    simple: Vec<Range<usize>>,
}

impl<'a> Repeats<'a> {
    /// Protein has none.
    pub fn find(sequences: &'a Sequences, progress: &Progress) -> Result<Self> {
        if sequences.is_protein() {
            return Ok(Self { sequences, letters: Vec::new(), copies: Vec::new(), simple: Vec::new() });
        }
        let letters = letters_between_gaps(sequences);
        let (copies, simple) =
            rayon::join(|| copies::later_copies(&letters, progress), || simple::simple_repeats(&letters, progress));
        Ok(Self { sequences, letters, copies: copies?, simple: simple? })
    }

    /// Drops the GA repeats from the simple ones if there are too many to be a genome's own. Returns whether it did.
    pub fn spare_abundant_ga(&mut self) -> bool {
        simple::spare_abundant_ga(&mut self.simple, &self.letters, self.sequences.known_letters())
    }

    /// The sequences, with unknown letters in place of the repeats.
    pub fn masked(self) -> Sequences {
        let mut repeats = self.copies;
        repeats.extend(self.simple);
        repeats.sort_by_key(|repeat| repeat.start);

        let mut record = 0;
        for repeat in &mut repeats {
            while repeat.start >= self.sequences.record_span(record).end + gaps_before(record) {
                record += 1;
            }
            *repeat = repeat.start - gaps_before(record)..repeat.end - gaps_before(record);
        }
        self.sequences.with_masked(&repeats)
    }
}

/// How far the letters of `record` move once each record has a gap before it.
fn gaps_before(record: usize) -> usize {
    MARGIN + record + 1
}

fn letters_between_gaps(sequences: &Sequences) -> Vec<u8> {
    let mut letters = vec![UNKNOWN; sequences.letters() + gaps_before(sequences.record_count()) + MARGIN];
    let mut record = 0;
    for stretch in sequences.stretches_in(0..sequences.letters()) {
        while stretch.start >= sequences.record_span(record).end {
            record += 1;
        }
        sequences.store().read(stretch.start, &mut letters[stretch.start + gaps_before(record)..][..stretch.len()]);
    }
    letters
}
