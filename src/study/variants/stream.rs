//! The variants of a study, read and placed a chunk at a time, so that memory does not grow with them.

use std::io::Write;
use std::ops::Range;

use super::placing::Placer;
use super::tally::Tally;
use crate::alphabet::Alphabet;
use crate::analysis::variants::AllelePair;
use crate::error::bail;
use crate::formats::variants::{Reader, Variant, VcfWriter};
use crate::sequence::{RecordIndex, Sequences, UNKNOWN};
use crate::session::{Edits, VariantSource};
use crate::study::Inputs;
use crate::{Error, Progress, Result};

/// A chunk also ends once it holds this many letters or bytes, which long alleles and lines of many samples add up to.
const MOST_BYTES: usize = 1 << 22;

/// Some variants with the alleles of theirs that can be scored.
#[derive(Default)]
pub(super) struct Chunk {
    pub variants: Vec<Variant>,
    pub alleles: Vec<ChunkAllele>,
    /// One for each of `alleles`.
    pub pairs: Vec<AllelePair>,
}

pub(super) struct ChunkAllele {
    /// The index of its variant in the chunk.
    pub variant: usize,
    /// Its index among that variant's alternatives.
    pub alternative: usize,
    pub regions: Option<String>,
}

enum Source<'a> {
    Setting { source: &'a VariantSource, reader: Box<Reader<'a>> },
    Edits(std::vec::IntoIter<Variant>),
}

pub(super) struct VariantStream<'a> {
    source: Source<'a>,
    placer: Placer<'a>,
    /// Reading one ahead tells whether a chunk is the last, before anything of it is written.
    next: Option<Variant>,
    pub tally: Tally,
}

impl<'a> VariantStream<'a> {
    /// The variants of the setting, or else `edits`. `genome` is what they are placed in.
    pub fn new(
        inputs: &'a Inputs,
        edits: &Edits,
        genome: &'a Sequences,
        flank: usize,
        progress: &Progress,
    ) -> Result<Self> {
        let genome = RecordIndex::new(genome);
        let source = match &inputs.settings.variants {
            Some(source) => Source::Setting { source, reader: Box::new(source.open(progress)?) },
            None if edits.all().is_empty() => {
                bail!("there are no variants; --variants takes a VCF or a variant such as chr5:1295113:G>A")
            }
            None => Source::Edits(edits.variants(|sequence, span| known_letters(&genome, sequence, span)).into_iter()),
        };
        let regions = inputs.settings.selects_regions().then(|| RecordIndex::new(&inputs.data.sequences));
        let placer = Placer { genome, regions, flank };
        let mut stream = Self { source, placer, next: None, tally: Tally::default() };
        stream.next = stream.read().map_err(|error| stream.blame(error))?;
        Ok(stream)
    }

    fn read(&mut self) -> Result<Option<Variant>> {
        match &mut self.source {
            Source::Setting { reader, .. } => reader.read(),
            Source::Edits(variants) => Ok(variants.next()),
        }
    }

    fn blame(&self, error: Error) -> Error {
        match &self.source {
            Source::Setting { source, .. } => source.blame(error),
            Source::Edits(_) => error,
        }
    }

    /// Writes the header of a VCF of these variants. `fields` names the parts of an effect, if there will be any.
    pub fn write_vcf_header(&self, fields: Option<&str>, out: &mut dyn Write) -> Result<()> {
        let given = match &self.source {
            Source::Setting { reader, .. } => reader.header(),
            Source::Edits(_) => &[],
        };
        let mut sequences: Vec<&str> = self.placer.genome.chromosomes().collect();
        // The first variant may bring its own letters, or spell its chromosome in another way.
        sequences
            .extend(self.next.as_ref().map(|first| first.sequence.as_str()).filter(|name| !sequences.contains(name)));
        VcfWriter::write_header(given, &sequences, fields, out)
    }

    pub fn has_more(&self) -> bool {
        self.next.is_some()
    }

    /// The next variants, up to `most` of them.
    pub fn chunk(&mut self, most: usize) -> Result<Chunk> {
        self.fill_chunk(most).map_err(|error| self.blame(error))
    }

    fn fill_chunk(&mut self, most: usize) -> Result<Chunk> {
        let mut chunk = Chunk::default();
        let mut bytes = 0;
        while chunk.variants.len() < most && bytes < MOST_BYTES {
            let Some(variant) = self.next.take() else { break };
            for placed in self.placer.place(&variant, &mut self.tally)? {
                bytes += placed.pair.reference.codes.len() + placed.pair.alternative.codes.len();
                chunk.alleles.push(ChunkAllele {
                    variant: chunk.variants.len(),
                    alternative: placed.alternative,
                    regions: placed.regions,
                });
                chunk.pairs.push(placed.pair);
            }
            bytes += variant.vcf_line.as_ref().map_or(0, |line| line.bytes());
            chunk.variants.push(variant);
            self.next = self.read()?;
        }
        self.tally.check(!self.has_more())?;
        if self.tally.scored() == 0 && !self.tally.warnings().is_empty() && self.placer.genome.sequences.look_liftable()
        {
            bail!(
                "no variant lies on a sequence of the FASTA; its headers name places in a genome, which --genomic reads"
            );
        }
        self.check_typed()?;
        Ok(chunk)
    }

    /// A file may well hold chromosomes that the FASTA lacks, but a typed variant that cannot be scored is a mistake.
    fn check_typed(&self) -> Result<()> {
        let is_typed = matches!(self.source, Source::Setting { source: VariantSource::Typed(_), .. });
        if is_typed && !self.has_more() && self.tally.scored() == 0 {
            bail!(
                "{}",
                self.tally
                    .warnings()
                    .pop()
                    .unwrap_or_else(|| format!("nothing can be scored of {}", self.tally.summary()))
            );
        }
        Ok(())
    }
}

fn known_letters(genome: &RecordIndex<'_>, sequence: &str, span: Range<usize>) -> Option<String> {
    let codes = genome.codes(genome.holding(sequence, &span)?, span);
    (!codes.contains(&UNKNOWN)).then(|| Alphabet::Dna.spell(&codes))
}
