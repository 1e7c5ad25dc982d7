//! Where a window is: in memory, and in the coordinates that a user sees.

use crate::alphabet::Strand;

/// Where a window starts among all letters, and its strand. Sorts by start, then plus before minus.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place(usize);

impl Place {
    /// The window whose leftmost letter is at `start`, counted from 0 across all records.
    #[inline]
    pub fn new(start: usize, strand: Strand) -> Self {
        Self(start << 1 | strand as usize)
    }

    /// The position of the window's leftmost letter, on either strand.
    #[inline]
    pub fn start(self) -> usize {
        self.0 >> 1
    }

    /// A number that sorts as the place does.
    #[inline]
    pub(crate) fn rank(self) -> usize {
        self.0
    }

    /// The strand of the record that the window is read on.
    #[inline]
    pub fn strand(self) -> Strand {
        Strand::Plus.flipped_if(self.0 & 1 == 1)
    }
}

/// A window in reported coordinates: 1-based, inclusive, on the forward strand.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Locus<'a> {
    /// The name of the record, or of the chromosome if the record is a part of a genome.
    pub sequence: &'a str,
    /// The leftmost letter.
    pub start: usize,
    /// The rightmost letter.
    pub end: usize,
    /// The strand that the window is read on.
    pub strand: Strand,
}
