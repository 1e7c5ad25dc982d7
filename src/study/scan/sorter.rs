//! Sorts any number of hits in bounded memory. What does not fit waits in a temporary file, in sorted runs.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;

use rayon::prelude::*;

use crate::alphabet::Strand;
use crate::scan::Hit;
use crate::sequence::Place;
use crate::{Error, Result};

/// The size of an [`Entry`] in the temporary file.
const ENTRY_BYTES: usize = 40;
/// The fewest entries that are read back from a run at a time.
const SMALLEST_READ: usize = 64;

/// The order of the rows of a scan.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Default, strum::Display, strum::EnumIter, serde::Serialize, serde::Deserialize,
)]
#[strum(serialize_all = "snake_case")]
#[serde(rename_all = "snake_case")]
pub enum RowOrder {
    /// One motif after another, each by position.
    #[default]
    Motif,
    /// By sequence, start and strand, then by motif.
    Position,
    /// From the least p-value up, then by position.
    PValue,
}

/// A hit of one of several motifs, or a note that another motif was folded into that hit.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Entry {
    pub hit: Hit,
    /// The hit's start and strand as they are reported, counted along all sequences.
    pub reported: Place,
    pub motif: u32,
    /// `motif` itself in the entry of the hit. The notes follow that entry, and equal keys keep them there.
    pub member: u32,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SortKey {
    first: u64,
    reported: Place,
    motif: u32,
}

impl Entry {
    #[inline]
    fn key(&self, order: RowOrder) -> SortKey {
        let first = match order {
            RowOrder::Motif => self.motif.into(),
            RowOrder::Position => 0,
            // Positive numbers sort as their bits do.
            RowOrder::PValue => self.hit.p_value.to_bits(),
        };
        SortKey { first, reported: self.reported, motif: self.motif }
    }

    fn to_bytes(self) -> [[u8; 8]; 5] {
        let bits_of = |place: Place| (place.start() as u64) << 1 | place.strand() as u64;
        let motifs = u64::from(self.motif) << 32 | u64::from(self.member);
        let Hit { place, adj_score, p_value } = self.hit;
        [bits_of(place), adj_score.to_bits(), p_value.to_bits(), bits_of(self.reported), motifs].map(u64::to_le_bytes)
    }

    fn from_bytes(bytes: &[u8; ENTRY_BYTES]) -> Self {
        let word = |index: usize| u64::from_le_bytes(bytes.as_chunks().0[index]);
        let place_of = |bits: u64| Place::new((bits >> 1) as usize, Strand::Plus.flipped_if(bits & 1 == 1));
        Self {
            hit: Hit { place: place_of(word(0)), adj_score: f64::from_bits(word(1)), p_value: f64::from_bits(word(2)) },
            reported: place_of(word(3)),
            motif: (word(4) >> 32) as u32,
            member: word(4) as u32,
        }
    }
}

/// A stable sort of entries.
pub(super) struct Sorter {
    order: RowOrder,
    most_held: usize,
    held: Vec<Entry>,
    /// It is made when it is first needed, and has no name, so nothing is left behind.
    file: Option<File>,
    /// The entries of each sorted run in the file.
    runs: Vec<Range<usize>>,
}

impl Sorter {
    pub fn new(order: RowOrder, most_held: usize) -> Self {
        Self { order, most_held, held: Vec::new(), file: None, runs: Vec::new() }
    }

    pub fn push(&mut self, entry: Entry) -> Result<()> {
        if self.held.len() >= self.most_held {
            self.write_run().map_err(temporary_file_error)?;
        }
        self.held.push(entry);
        Ok(())
    }

    fn sort_held(&mut self) {
        let order = self.order;
        self.held.par_sort_by_key(|entry| entry.key(order));
    }

    fn write_run(&mut self) -> io::Result<()> {
        self.sort_held();
        let first = self.runs.last().map_or(0, |run| run.end);
        self.runs.push(first..first + self.held.len());

        let file = match &mut self.file {
            Some(file) => file,
            None => self.file.insert(tempfile::tempfile()?),
        };
        let mut out = BufWriter::with_capacity(1 << 16, file);
        for entry in self.held.drain(..) {
            out.write_all(entry.to_bytes().as_flattened())?;
        }
        out.flush()
    }

    /// Gives `visit` every entry in order.
    pub fn finish(mut self, visit: impl FnMut(Entry) -> Result<()>) -> Result<()> {
        if self.file.is_some() {
            self.write_run().map_err(temporary_file_error)?;
        }
        let Some(file) = self.file.take() else {
            self.sort_held();
            return self.held.into_iter().try_for_each(visit);
        };
        self.held = Vec::new();
        self.merge_runs(&file, visit)
    }

    fn merge_runs(&self, file: &File, mut visit: impl FnMut(Entry) -> Result<()>) -> Result<()> {
        let read_size = (self.most_held / 4 / self.runs.len()).max(SMALLEST_READ);
        let mut readers = Vec::new();
        // The number of its run follows each key, so that equal entries stay in the order in which they came.
        let mut next_of_each = BinaryHeap::new();
        for (run, unread) in self.runs.iter().cloned().enumerate() {
            let mut reader = RunReader { file, unread, read_size, waiting: Vec::new() };
            if let Some(first) = reader.peek()? {
                next_of_each.push(Reverse((first.key(self.order), run)));
            }
            readers.push(reader);
        }

        while let Some(Reverse((_, run))) = next_of_each.pop() {
            if let Some(entry) = readers[run].waiting.pop() {
                visit(entry)?;
            }
            if let Some(next) = readers[run].peek()? {
                next_of_each.push(Reverse((next.key(self.order), run)));
            }
        }
        Ok(())
    }
}

struct RunReader<'a> {
    file: &'a File,
    unread: Range<usize>,
    read_size: usize,
    /// The next entry is the last.
    waiting: Vec<Entry>,
}

impl RunReader<'_> {
    fn peek(&mut self) -> Result<Option<&Entry>> {
        if self.waiting.is_empty() && !self.unread.is_empty() {
            self.read_more().map_err(temporary_file_error)?;
        }
        Ok(self.waiting.last())
    }

    fn read_more(&mut self) -> io::Result<()> {
        let count = self.unread.len().min(self.read_size);
        let mut bytes = vec![0; count * ENTRY_BYTES];
        self.file.seek(SeekFrom::Start((self.unread.start * ENTRY_BYTES) as u64))?;
        self.file.read_exact(&mut bytes)?;
        self.unread.start += count;
        self.waiting.extend(bytes.as_chunks().0.iter().rev().map(Entry::from_bytes));
        Ok(())
    }
}

fn temporary_file_error(error: io::Error) -> Error {
    let folder = std::env::temp_dir();
    Error::new(format!(
        "the hits are too many to sort in memory, and a temporary file in {} failed: {error}; set TMPDIR to a \
         folder with room, or use a stricter cutoff",
        folder.display()
    ))
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use strum::IntoEnumIterator;

    use super::*;

    #[test]
    fn runs_in_a_file_give_the_order_of_a_stable_sort() {
        let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
        let mut entries = Vec::new();
        for member in 0..5000 {
            let strand = Strand::Plus.flipped_if(random.random());
            let p_value = 1.0 / f64::from(random.random_range(1..6));
            let hit = Hit { place: Place::new(random.random_range(0..1 << 40), strand), adj_score: -p_value, p_value };
            let reported = Place::new(random.random_range(0..50), strand);
            entries.push(Entry { hit, reported, motif: random.random_range(0..4), member });
        }

        for order in RowOrder::iter() {
            let mut expected = entries.clone();
            expected.sort_by_key(|entry| entry.key(order));
            for most_held in [7, 1000, 4999, 5000] {
                let mut sorter = Sorter::new(order, most_held);
                entries.iter().try_for_each(|&entry| sorter.push(entry)).unwrap();
                assert_eq!(sorter.file.is_some(), most_held < entries.len());
                let mut sorted = Vec::new();
                let keep = |entry| {
                    sorted.push(entry);
                    Ok(())
                };
                sorter.finish(keep).unwrap();
                assert!(sorted == expected, "{order}, holding {most_held}");
            }
        }
    }
}
