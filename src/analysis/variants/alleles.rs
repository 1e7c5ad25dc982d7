//! The two forms of a stretch of sequence, and the windows of each that the difference touches.

use std::ops::Range;

use crate::alphabet::{Alphabet, Facing, Strand, reverse_complement};
use crate::sequence::{UNKNOWN, window_starts};

/// One form of the sequence around a variant, on the forward strand.
#[derive(Debug, Clone, PartialEq)]
pub struct Allele {
    /// Letter codes. Any above 3 is unknown.
    pub codes: Vec<u8>,
    /// The letters that differ from the other form. It is empty where letters are missing, and holds the whole repeat
    /// that an insertion or a deletion can slide along.
    pub differing: Range<usize>,
    /// The run of known letters around them.
    known: Range<usize>,
}

/// A stretch of the genome, and the same with a variant applied.
#[derive(Debug, Clone, PartialEq)]
pub struct AllelePair {
    /// The stretch as the genome has it.
    pub reference: Allele,
    /// The stretch with the variant.
    pub alternative: Allele,
    /// The position of the first letter of both, counted from 1.
    pub start: usize,
    /// The direction of the gene or region that it lies in.
    pub facing: Facing,
}

impl AllelePair {
    /// Puts `replacement` in place of the letters `replaced` of `codes`. Both must be known letters.
    pub fn new(codes: Vec<u8>, start: usize, replaced: Range<usize>, replacement: &[u8]) -> Self {
        let changed = [&codes[..replaced.start], replacement, &codes[replaced.end..]].concat();
        let shorter = codes.len().min(changed.len());
        let is_same = |(one, other): &(&u8, &u8)| one == other;
        let prefix = codes.iter().zip(&changed).take_while(is_same).count();
        let suffix = codes.iter().rev().zip(changed.iter().rev()).take_while(is_same).count();

        // In a repeat the shared prefix and suffix overlap, by as much as the change can slide.
        let before = prefix.min(shorter - suffix);
        let after = suffix.min(shorter - prefix);
        let allele = |codes: Vec<u8>| {
            let differing = before..codes.len() - after;
            Allele::new(codes, differing)
        };
        Self { reference: allele(codes), alternative: allele(changed), start, facing: Facing::Forward }
    }

    /// The reference, then the alternative.
    pub fn both(&self) -> [&Allele; 2] {
        [&self.reference, &self.alternative]
    }
}

impl Allele {
    /// `differing` must hold no unknown letter.
    pub(crate) fn new(codes: Vec<u8>, differing: Range<usize>) -> Self {
        let is_unknown = |code: &u8| code & UNKNOWN != 0;
        let start = codes[..differing.start].iter().rposition(is_unknown).map_or(0, |unknown| unknown + 1);
        let end = codes[differing.end..].iter().position(is_unknown).map_or(codes.len(), |far| differing.end + far);
        Self { codes, differing, known: start..end }
    }

    /// The starts of the windows of known letters that overlap the differing ones, or span the joint if there are none.
    #[inline]
    pub fn window_starts(&self, width: usize) -> Range<usize> {
        let known = window_starts(&self.known, width);
        let first = (self.differing.start + 1).saturating_sub(width).max(known.start);
        let end = self.differing.end.min(known.end);
        first..end.max(first)
    }

    /// The window at `start` as it reads on `strand`, after up to `context` known letters.
    #[inline]
    pub(crate) fn read<'a>(
        &self,
        start: usize,
        strand: Strand,
        width: usize,
        context: usize,
        buffer: &'a mut [u8],
    ) -> &'a [u8] {
        let span = match strand {
            Strand::Plus => start.saturating_sub(context).max(self.known.start)..start + width,
            Strand::Minus => start..(start + width + context).min(self.known.end),
        };
        let letters = &mut buffer[..span.len()];
        letters.copy_from_slice(&self.codes[span]);
        if strand == Strand::Minus {
            reverse_complement(letters);
        }
        letters
    }

    /// The letters of `span` as they read on `strand`. An unknown one is N.
    pub fn spell(&self, span: Range<usize>, strand: Strand, alphabet: Alphabet) -> String {
        let mut codes = self.codes[span].to_vec();
        if strand == Strand::Minus {
            reverse_complement(&mut codes);
        }
        codes.iter().map(|&code| if code & UNKNOWN == 0 { alphabet.letter(code.into()) } else { 'N' }).collect()
    }
}
