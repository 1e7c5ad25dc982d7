//! Many variants end to end, so that the scan's filter can tell which of them a motif may have a site at.

use std::ops::Range;

use super::alleles::AllelePair;
use super::scorer::MotifScorer;
use crate::Result;
use crate::alphabet::{Alphabet, Strands};
use crate::sequence::{Builder, Sequences};

/// Motifs whose widths round up to the same multiple of this share a [`Packed`].
const WIDTH_STEP: usize = 6;

/// The alleles with just the flanks that motifs up to one width need.
struct Packed {
    letters: Sequences,
    /// For each letter, the index of its allele.
    owners: Vec<u32>,
    /// The differing letters of each allele. The two of a pair follow each other.
    differing: Vec<Range<usize>>,
}

impl Packed {
    fn new(pairs: &[AllelePair], widest: usize) -> Result<Self> {
        let mut builder = Builder::new(Alphabet::Dna);
        builder.start_record("alleles")?;
        let mut owners = Vec::new();
        let mut differing = Vec::with_capacity(2 * pairs.len());
        for (index, allele) in (0..).zip(pairs.iter().flat_map(AllelePair::both)) {
            let before = allele.differing.start.min(widest - 1);
            let kept = allele.differing.start - before..allele.codes.len().min(allele.differing.end + widest - 1);
            differing.push(owners.len() + before..owners.len() + before + allele.differing.len());
            owners.resize(owners.len() + kept.len(), index);
            builder.extend_flagged(&allele.codes[kept])?;
        }
        Ok(Self { letters: builder.finish()?, owners, differing })
    }
}

pub(super) struct Batch<'a> {
    pairs: &'a [AllelePair],
    /// By the multiple of [`WIDTH_STEP`]. Each is made when the first motif needs it.
    packed: Vec<Option<Packed>>,
}

impl<'a> Batch<'a> {
    pub fn new(pairs: &'a [AllelePair]) -> Self {
        Self { pairs, packed: Vec::new() }
    }

    /// The indices of the pairs in which an allele may pass the cutoff of `scorer`, in order.
    pub fn candidates(&mut self, scorer: &MotifScorer) -> Result<Vec<usize>> {
        let width = scorer.model.width();
        let multiple = width.div_ceil(WIDTH_STEP);
        if self.packed.len() <= multiple {
            self.packed.resize_with(multiple + 1, || None);
        }
        let packed = match &mut self.packed[multiple] {
            Some(packed) => packed,
            empty => empty.insert(Packed::new(self.pairs, multiple * WIDTH_STEP)?),
        };

        let mut candidates = Vec::new();
        // The variants may lie in genes of either direction, so both strands are let through.
        scorer.prefilter.for_each_start(&scorer.model, scorer.bound, Strands::Both, &packed.letters, |start| {
            let Some(&allele) = packed.owners.get(start) else { return };
            let differing = &packed.differing[allele as usize];
            let pair = allele as usize / 2;
            if start < differing.end && start + width > differing.start && candidates.last() != Some(&pair) {
                candidates.push(pair);
            }
        });
        Ok(candidates)
    }
}
