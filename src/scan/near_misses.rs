//! Remembers windows that passed the filter and were no hits, so that a repeat is not scored over and over.
//!
//! The filter rounds, so it passes a few words that score just under the floor. They are rare in most DNA, but a
//! tandem repeat such as poly-A may consist of nothing else.

use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::FxBuildHasher;

use super::kernel::Survivors;
use crate::sequence::Store;

/// A vector with fewer survivors than this is quicker to score than to remember.
const CROWD: u32 = 3;
/// There is room for every shift of a satellite's unit, or for poly-A with any one letter changed.
const SLOTS: usize = 1024;

/// Vectors of windows that had many near misses, by their letters. They hold for one matcher and one input.
#[derive(Default)]
pub(super) struct NearMisses {
    /// Empty until there is something to remember.
    slots: Vec<Option<Remembered>>,
}

#[derive(Clone)]
struct Remembered {
    /// See [`Neighbourhood::bytes`].
    bytes: Range<usize>,
    misses: Survivors,
}

/// The letters on which the scores of a vector's windows depend.
pub(super) struct Neighbourhood<'a> {
    store: &'a Store,
    /// Where they lie in the store. Vectors start on a whole byte, so equal letters are equal bytes.
    bytes: Range<usize>,
}

impl<'a> Neighbourhood<'a> {
    #[inline]
    pub fn new(store: &'a Store, letters: Range<usize>) -> Self {
        let bytes = if store.is_protein() { letters } else { letters.start / 4..letters.end.div_ceil(4) };
        Self { store, bytes }
    }

    #[inline]
    fn slot(&self) -> usize {
        FxBuildHasher.hash_one(&self.store.bytes()[self.bytes.clone()]) as usize % SLOTS
    }

    #[inline]
    fn equals(&self, other: &Range<usize>) -> bool {
        self.store.bytes()[self.bytes.clone()] == self.store.bytes()[other.clone()]
    }
}

impl Survivors {
    /// Those that are not at the same places of their vector as `others`.
    #[inline(always)]
    pub fn without(&self, others: Self) -> Self {
        Self { start: self.start, plus: self.plus & !others.plus, minus: self.minus & !others.minus }
    }

    /// Whether there are enough of them to be worth remembering.
    #[inline(always)]
    pub fn are_crowded(&self) -> bool {
        // Clearing the lowest bits is quick even on a machine that has no instruction to count them.
        (1..CROWD).fold(self.plus | self.minus, |bits, _| bits & bits.wrapping_sub(1)) != 0
    }
}

impl NearMisses {
    /// Forgets everything, as is needed when the matcher changes.
    pub fn clear(&mut self) {
        self.slots.clear();
    }

    /// Those of a vector's windows that were no hits when the same letters were last seen.
    #[inline]
    pub fn recall(&self, letters: &Neighbourhood<'_>) -> Option<Survivors> {
        if self.slots.is_empty() {
            return None;
        }
        let remembered = self.slots[letters.slot()].as_ref()?;
        letters.equals(&remembered.bytes).then_some(remembered.misses)
    }

    pub fn remember(&mut self, letters: Neighbourhood<'_>, misses: Survivors) {
        self.slots.resize(SLOTS, None);
        let slot = letters.slot();
        self.slots[slot] = Some(Remembered { bytes: letters.bytes, misses });
    }
}
