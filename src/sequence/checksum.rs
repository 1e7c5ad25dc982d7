//! A checksum of sequences in memory, which is ready long before a digest of their files.

use std::ops::Range;

use flate2::Crc;

use super::Sequences;

/// Small values are gathered into pieces of this size, because a checksum is fast only on many bytes at once.
const BATCH: usize = 1 << 16;

/// Takes numbers and bytes in pieces of any size.
#[derive(Default)]
struct Checksum {
    crc: Crc,
    waiting: Vec<u8>,
}

impl Checksum {
    fn add(&mut self, bytes: &[u8]) {
        if self.waiting.len() + bytes.len() <= BATCH {
            return self.waiting.extend_from_slice(bytes);
        }
        self.crc.update(&self.waiting);
        self.crc.update(bytes);
        self.waiting.clear();
    }

    fn add_span(&mut self, span: &Range<usize>) {
        self.add(&(span.start as u64).to_le_bytes());
        self.add(&(span.end as u64).to_le_bytes());
    }

    fn finish(mut self) -> u32 {
        self.crc.update(&self.waiting);
        self.crc.sum()
    }
}

impl Sequences {
    /// The CRC-32 of the records' names and lengths, of every known letter, and of which letters are in lower case.
    /// Sessions store it, so it must never change.
    pub(crate) fn checksum(&self) -> u32 {
        let mut checksum = Checksum::default();
        for record in 0..self.record_count() {
            checksum.add(self.record_name(record).as_bytes());
            checksum.add_span(&self.record_span(record));
        }
        for stretch in self.stretches.iter() {
            checksum.add_span(stretch);
            self.add_letters(stretch, &mut checksum);
        }
        for run in self.lower_case.iter() {
            checksum.add_span(run);
        }
        checksum.finish()
    }

    /// The bytes at the ends of a stretch may also hold unknown letters, whose codes mean nothing. The letters there
    /// are therefore added one by one.
    fn add_letters(&self, stretch: &Range<usize>, checksum: &mut Checksum) {
        let letters_per_byte = if self.is_protein() { 1 } else { 4 };
        let middle_start = stretch.start.next_multiple_of(letters_per_byte).min(stretch.end);
        let middle_end = (stretch.end - stretch.end % letters_per_byte).max(middle_start);
        checksum.add(&self.store.bytes()[middle_start / letters_per_byte..middle_end / letters_per_byte]);

        for edge in [stretch.start..middle_start, middle_end..stretch.end] {
            let codes = &mut [0; 4][..edge.len()];
            self.store.read(edge.start, codes);
            checksum.add(codes);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::Progress;
    use crate::formats::sequences::{Expect, Reader};

    fn checksum_of(fasta: &str) -> u32 {
        let mut reader = Reader::new(Expect::default());
        reader.add(fasta.as_bytes(), &Progress::default()).unwrap();
        reader.finish().unwrap().checksum()
    }

    #[test]
    fn every_changed_letter_changes_it() {
        for letters in ["ACGTACGTTGCANGNNACGTTGCAACGacgtTNACNNACGTACG", "MKVLAAGIEFPQWXLLEF"] {
            let original = checksum_of(&format!(">a\n{letters}\n"));
            for position in 0..letters.len() {
                for other in ["A", "C", "g"].into_iter().filter(|&other| other != &letters[position..=position]) {
                    let changed = format!(">a\n{}{other}{}\n", &letters[..position], &letters[position + 1..]);
                    assert_ne!(checksum_of(&changed), original, "{changed}");
                }
            }
        }
    }

    #[test]
    fn names_and_borders_count_but_line_breaks_and_the_kind_of_unknown_letter_do_not() {
        let original = checksum_of(">a\nACGTACNTAC\n>b\nGGCC\n");
        assert_ne!(checksum_of(">a\nACGTACNTAC\n>c\nGGCC\n"), original);
        assert_ne!(checksum_of(">a\nACGTACNTA\n>b\nCGGCC\n"), original);
        assert_eq!(checksum_of(">a\nACGTA\nCYTAC\n>b\nGGCC\n"), original);
    }
}
