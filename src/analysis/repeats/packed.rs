//! Both strands at two bits a letter, to compare many letters at once.

/// The letters that are compared at once.
pub(super) const BLOCK: usize = 16;

/// Some letters, and then their reverse complement. Unknown letters hold some valid code.
pub(super) struct BothStrands {
    bytes: Vec<u8>,
}

impl BothStrands {
    /// Up to three letters at the end are left out.
    pub fn new(letters: &[u8]) -> Self {
        let (fours, _) = letters.as_chunks();
        let mut bytes = Vec::with_capacity(2 * fours.len());
        bytes.extend(fours.iter().map(crate::sequence::pack_four));
        bytes.extend(fours.iter().rev().map(|&[a, b, c, d]| !crate::sequence::pack_four(&[d, c, b, a])));
        Self { bytes }
    }

    /// Where the letter that pairs with the one at `position` lies.
    #[inline(always)]
    pub fn opposite(&self, position: usize) -> usize {
        4 * self.bytes.len() - 1 - position
    }

    /// In how many letters the blocks that start at two positions agree.
    #[inline(always)]
    pub fn agreeing(&self, one: usize, other: usize) -> i32 {
        let different = self.block(one) ^ self.block(other);
        (!(different | different >> 1) & 0x5555_5555).count_ones() as i32
    }

    /// A byte near `position`. Reading it brings the letters there into the cache.
    #[inline(always)]
    pub fn touch(&self, position: usize) -> u8 {
        self.bytes[position / 4]
    }

    #[inline(always)]
    fn block(&self, start: usize) -> u32 {
        let eight = self.bytes[start / 4..].first_chunk().map_or(0, |eight| u64::from_le_bytes(*eight));
        (eight >> (start % 4 * 2)) as u32
    }
}
