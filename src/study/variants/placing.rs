//! Finds each variant in the genome, and checks it against the letters there.

use std::ops::Range;

use super::tally::{Skip, Tally};
use crate::Result;
use crate::alphabet::{Alphabet, Strand};
use crate::analysis::variants::AllelePair;
use crate::error::bail;
use crate::formats::variants::{Flanks, Variant};
use crate::sequence::{PlacedRecord, RecordIndex, UNKNOWN, clipped};
use crate::text::excerpt;

/// Letters beyond the flank that are read at first, in case an insertion or a deletion can slide.
const ROOM_TO_SLIDE: usize = 8;

/// One ALT of a variant, with the letters around it.
pub(super) struct Placed {
    /// Its index among the variant's alternatives.
    pub alternative: usize,
    pub pair: AllelePair,
    /// The names of the regions that it lies in, with commas.
    pub regions: Option<String>,
}

pub(super) struct Placer<'a> {
    pub genome: RecordIndex<'a>,
    /// The regions or promoters that variants must lie in, if there are any.
    pub regions: Option<RecordIndex<'a>>,
    /// The letters that are needed on each side of those that differ.
    pub flank: usize,
}

/// The codes of an allele, unless it holds anything but definite letters.
fn codes_of(allele: &str) -> Result<Vec<u8>, Skip> {
    match allele {
        "-" => Ok(Vec::new()),
        "" | "." => Err(Skip::NoChange),
        _ if !allele.bytes().all(|letter| letter.is_ascii_alphabetic()) => Err(Skip::Symbolic),
        _ => allele.bytes().map(|letter| Alphabet::Dna.code(letter).ok_or(Skip::UnknownLetters)).collect(),
    }
}

impl Placer<'_> {
    /// The alternatives of `variant` that can be scored. `tally` counts them and the others.
    pub fn place(&self, variant: &Variant, tally: &mut Tally) -> Result<Vec<Placed>> {
        if variant.flanks.is_none() && self.genome.sequences.letters() == 0 {
            bail!(
                "{} is a place in a genome, so it needs that genome's FASTA; or give the letters around it, as in CCCGGA[G/A]GGGGCT",
                excerpt(&variant.id)
            );
        }
        let mut placed = Vec::new();
        for (alternative, allele) in variant.alternatives.iter().enumerate() {
            match self.place_allele(variant, alternative) {
                Ok(one) => {
                    tally.add_scored(variant);
                    placed.push(one);
                }
                Err(skip) => tally.add_skipped(skip, variant, allele),
            }
        }
        Ok(placed)
    }

    fn place_allele(&self, variant: &Variant, alternative: usize) -> Result<Placed, Skip> {
        let replacement = codes_of(&variant.alternatives[alternative])?;
        let reference = codes_of(&variant.reference)?;
        if replacement == reference {
            return Err(Skip::NoChange);
        }
        if let Some(flanks) = &variant.flanks {
            return Ok(Placed { alternative, pair: between(flanks, &reference, &replacement), regions: None });
        }

        let start = variant.position.saturating_sub(1);
        let span = start..start.saturating_add(reference.len());
        let record = match self.genome.holding(&variant.sequence, &span) {
            _ if variant.position == 0 => return Err(Skip::Telomere),
            Some(record) => record,
            _ if !self.genome.has(&variant.sequence) => return Err(Skip::MissingSequence),
            // Records that are only parts of a genome say nothing of where a chromosome ends.
            _ if self.genome.sequences.has_genome_coordinates() => return Err(Skip::OutsideRegions),
            _ => return Err(Skip::PastTheEnd),
        };
        let regions = self.regions_at(&variant.sequence, &span)?;
        let facing = self.regions.as_ref().unwrap_or(&self.genome).facing(&variant.sequence, span.clone());
        let pair = AllelePair { facing, ..self.in_record(record, span, &reference, &replacement)? };
        Ok(Placed { alternative, pair, regions })
    }

    fn regions_at(&self, chromosome: &str, span: &Range<usize>) -> Result<Option<String>, Skip> {
        let Some(index) = &self.regions else { return Ok(None) };
        let sequences = index.sequences;
        let mut names = Vec::new();
        for placed in index.overlapping(chromosome, span.clone()) {
            let name = sequences.region_name(placed.record).unwrap_or(sequences.record_name(placed.record));
            if !names.contains(&name) {
                names.push(name);
            }
        }
        if names.is_empty() { Err(Skip::OutsideRegions) } else { Ok(Some(names.join(","))) }
    }

    fn in_record(
        &self,
        record: &PlacedRecord,
        span: Range<usize>,
        reference: &[u8],
        replacement: &[u8],
    ) -> Result<AllelePair, Skip> {
        let mut margin = self.flank + if reference.len() == replacement.len() { 0 } else { ROOM_TO_SLIDE };
        loop {
            let read = clipped(&(span.start.saturating_sub(margin)..span.end + margin), &record.span);
            let codes = self.genome.codes(record, read.clone());
            let replaced = span.start - read.start..span.end - read.start;
            check_reference(&codes, replaced.clone(), reference, replacement)?;

            let pair = AllelePair::new(codes, read.start + 1, replaced, replacement);
            let differing = &pair.reference.differing;
            let is_short_before = differing.start < self.flank.max(1) && read.start > record.span.start;
            let is_short_after = read.len() - differing.end < self.flank.max(1) && read.end < record.span.end;
            if !is_short_before && !is_short_after {
                return Ok(pair);
            }
            margin = 2 * margin + 1;
        }
    }
}

fn check_reference(codes: &[u8], replaced: Range<usize>, reference: &[u8], replacement: &[u8]) -> Result<(), Skip> {
    let in_genome = &codes[replaced.clone()];
    if in_genome.contains(&UNKNOWN) {
        return Err(Skip::UnknownLetters);
    }
    if in_genome != reference {
        let is_swapped = !replacement.is_empty() && codes[replaced.start..].starts_with(replacement);
        return Err(Skip::OtherReference { in_genome: Alphabet::Dna.spell(in_genome), is_swapped });
    }
    Ok(())
}

fn between(flanks: &Flanks, reference: &[u8], replacement: &[u8]) -> AllelePair {
    let codes =
        |flank: &str| flank.bytes().map(|letter| Alphabet::Dna.code(letter).unwrap_or(UNKNOWN)).collect::<Vec<_>>();
    let whole = [&codes(&flanks.before), reference, &codes(&flanks.after)].concat();
    AllelePair::new(whole, 1, flanks.before.len()..flanks.before.len() + reference.len(), replacement)
}

/// `variant` as VCF must have it: with a neighbouring letter in every allele, if one of them is empty.
pub(super) fn with_padding(variant: &Variant, pair: &AllelePair) -> Variant {
    let mut padded = variant.clone();
    let alleles = || std::iter::once(&variant.reference).chain(&variant.alternatives);
    if alleles().all(|allele| allele != "-") {
        return padded;
    }
    let letters = &pair.reference;
    let offset = variant.position - pair.start;
    let end = offset + variant.reference.trim_matches('-').len();
    let spell =
        |span: Range<usize>| letters.spell(clipped(&span, &(0..letters.codes.len())), Strand::Plus, Alphabet::Dna);
    // At the start of a sequence it is the letter after them.
    let [before, after] = if offset > 0 { [offset - 1..offset, end..end] } else { [0..0, end..end + 1] }.map(spell);
    padded.position -= before.len();
    for allele in std::iter::once(&mut padded.reference).chain(&mut padded.alternatives) {
        *allele = format!("{before}{}{after}", allele.trim_matches('-'));
    }
    padded
}
