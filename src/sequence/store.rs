//! The letters themselves: nucleotides at 2 bits each, protein at a byte.

use crate::Result;
use crate::alphabet::Alphabet;
use crate::memory::{ask_for_huge_pages, fallibly};

/// Zero bytes after the last letter, so that readers may load whole vectors without checking for the end.
const PADDING: usize = 2048;
/// The bits of a byte that hold an amino acid's code, below the builder's flags.
const AMINO_ACID_BITS: u8 = 0x1f;

/// Letter codes. The first nucleotide of a byte is in its lowest bits. Unknown letters hold some valid code.
#[derive(Debug)]
pub(crate) struct Store {
    bytes: Vec<u8>,
    len: usize,
    is_protein: bool,
}

impl Store {
    /// How many letters [`Store::nucleotides`] gives at least.
    pub const LETTERS_PER_READ: usize = 28;

    pub(super) fn new(alphabet: Alphabet) -> Self {
        Self { bytes: Vec::new(), len: 0, is_protein: alphabet.is_protein() }
    }

    pub fn is_protein(&self) -> bool {
        self.is_protein
    }

    pub fn alphabet(&self) -> Alphabet {
        if self.is_protein { Alphabet::Protein } else { Alphabet::Dna }
    }

    /// The number of letters.
    pub fn len(&self) -> usize {
        self.len
    }

    /// The packed letters, with their padding.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Makes room for about `letters` more, if memory allows. Growing in steps, and in small pages, would take a
    /// third of the time of reading a genome.
    pub(super) fn reserve(&mut self, letters: usize) {
        const HUGE_PAGE: usize = 2 << 20;
        let bytes = if self.is_protein { letters } else { letters / 4 };
        if bytes >= 2 * HUGE_PAGE && fallibly(|| self.bytes.try_reserve_exact(bytes + PADDING)).is_ok() {
            ask_for_huge_pages(&mut self.bytes);
        }
    }

    /// Appends the low bits of `codes`. Only the last call may bring a number that 4 does not divide.
    #[inline(always)]
    pub(super) fn append(&mut self, codes: &[u8]) -> Result<()> {
        // The store grows by an eighth, because doubling could ask a memory limit for twice what a genome needs.
        if self.bytes.capacity() - self.bytes.len() < codes.len() + PADDING {
            let more = codes.len() + PADDING + self.bytes.len() / 8;
            fallibly(|| self.bytes.try_reserve_exact(more))?;
        }
        self.len += codes.len();
        if self.is_protein {
            self.bytes.extend(codes.iter().map(|code| code & AMINO_ACID_BITS));
            return Ok(());
        }

        let (fours, rest) = codes.as_chunks();
        self.bytes.extend(fours.iter().map(pack_four));
        if !rest.is_empty() {
            let mut last = [0; 4];
            last[..rest.len()].copy_from_slice(rest);
            self.bytes.push(pack_four(&last));
        }
        Ok(())
    }

    pub(super) fn finish(&mut self) {
        self.bytes.resize(self.bytes.len() + PADDING, 0);
        self.bytes.shrink_to_fit();
    }

    /// 28 or more nucleotides from `start` on, the first in the lowest bits.
    #[inline(always)]
    pub fn nucleotides(&self, start: usize) -> u64 {
        let packed = self.bytes[start / 4..].first_chunk().map_or(0, |eight| u64::from_le_bytes(*eight));
        packed >> (start % 4 * 2)
    }

    /// Fills `codes` with the letters from `start` on.
    #[inline]
    pub fn read(&self, start: usize, codes: &mut [u8]) {
        let length = codes.len();
        if self.is_protein {
            return codes.copy_from_slice(&self.bytes[start..][..length]);
        }

        let (eights, rest) = codes.as_chunks_mut::<8>();
        for (index, eight) in eights.iter_mut().enumerate() {
            *eight = self.unpack_eight(start + index * 8);
        }
        if rest.is_empty() {
            return;
        }
        if length >= 8 {
            // Writing the last eight letters again is quicker than a copy of unpredictable length.
            codes[length - 8..].copy_from_slice(&self.unpack_eight(start + length - 8));
        } else {
            codes.copy_from_slice(&self.unpack_eight(start)[..length]);
        }
    }

    /// Eight nucleotides from `start` on, one in each byte.
    #[inline(always)]
    fn unpack_eight(&self, start: usize) -> [u8; 8] {
        let eight = self.nucleotides(start) & 0xffff;
        let fours = (eight | eight << 24) & 0x0000_00ff_0000_00ff;
        let twos = (fours | fours << 12) & 0x000f_000f_000f_000f;
        ((twos | twos << 6) & 0x0303_0303_0303_0303).to_le_bytes()
    }
}

/// Four nucleotides in one byte. The multiplication shifts each code to its place in the top byte.
#[inline(always)]
pub(crate) fn pack_four(codes: &[u8; 4]) -> u8 {
    let without_flags = u32::from_le_bytes(*codes) & 0x0303_0303;
    (without_flags.wrapping_mul(0x0104_1040) >> 24) as u8
}
