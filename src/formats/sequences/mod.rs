//! FASTA, FASTQ, 2bit and bare sequence, streamed straight into packed form.

mod faidx;
mod guess;
mod indexed;
mod parser;
mod symbols;
mod two_bit;
mod write;

use std::io::{Cursor, Read};
use std::path::Path;

pub(crate) use self::indexed::indexed_chromosomes;
pub use self::indexed::{Indexed, read_regions};
use self::parser::Parser;
use self::two_bit::{TwoBit, is_two_bit};
pub use self::write::write_fasta;
use super::files::{self, read_failure};
use crate::alphabet::{Alphabet, Strand};
use crate::error::bail;
use crate::sequence::{Builder, Genome, Sequences};
use crate::text::counted;
use crate::{Progress, Result};

/// How to tell nucleotides from protein.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Expect {
    /// Holds, whatever the letters look like.
    pub declared: Option<Alphabet>,
    /// Decides for letters that fit both.
    pub likely: Option<Alphabet>,
}

/// Reads any number of inputs into one [`Sequences`].
///
/// ```
/// use motifdeck::formats::sequences::Reader;
///
/// let sequences = Reader::parse(">one\nACGT\nNNac\n>two\nTTTT\n")?;
/// assert_eq!((sequences.record_count(), sequences.letters(), sequences.known_letters()), (2, 12, 10));
/// # Ok::<(), motifdeck::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Reader {
    expect: Expect,
    /// Made once the first input has shown its alphabet.
    builder: Option<Builder>,
    /// The records that have a remark such as `Sequence unavailable` in place of letters.
    unavailable: Vec<usize>,
}

impl Reader {
    /// A reader with no input yet.
    pub fn new(expect: Expect) -> Self {
        Self { expect, ..Self::default() }
    }

    /// Reads one text.
    pub fn parse(text: &str) -> Result<Sequences> {
        let mut reader = Self::default();
        reader.add(text.as_bytes(), &Progress::default())?;
        reader.finish()
    }

    /// Reads one file, plain or gzipped.
    pub fn load(path: &Path, expect: Expect, progress: &Progress) -> Result<Sequences> {
        let mut reader = Self::new(expect);
        reader.add_file(path, progress)?;
        reader.finish()
    }

    /// Adds the records of a file, plain or gzipped. `-` is standard input.
    pub fn add_file(&mut self, path: &Path, progress: &Progress) -> Result<()> {
        let added = if indexed::is_two_bit_file(path) {
            indexed::open_two_bit(path).and_then(|genome| self.add_genome(genome, progress))
        } else {
            files::open(path, progress).and_then(|source| self.add_about(likely_letters(path), source, progress))
        };
        added.map_err(|error| error.in_file(files::label(path)))
    }

    /// Adds the records of a text that is not compressed.
    pub fn add(&mut self, source: impl Read + Send, progress: &Progress) -> Result<()> {
        self.add_about(0, source, progress)
    }

    /// As [`Reader::add`], with a guess at the number of `letters`. Only the speed depends on it.
    fn add_about(&mut self, letters: usize, mut source: impl Read + Send, progress: &Progress) -> Result<()> {
        let mut buffer = files::first_chunk(&mut source, progress)?;
        if is_two_bit(&buffer) {
            source.read_to_end(&mut buffer).map_err(read_failure)?;
            return self.add_genome(TwoBit::new(Cursor::new(buffer))?, progress);
        }
        let builder = self.builder_for(guess::alphabet(&buffer)?)?;
        builder.reserve(letters);

        let mut parser = Parser::new(builder);
        files::feed_chunks(buffer, source, progress, |chunk| parser.feed(chunk))?;
        let unavailable = parser.finish()?;
        self.unavailable.extend(unavailable);
        Ok(())
    }

    /// Adds every chromosome of a 2bit file.
    fn add_genome(&mut self, mut genome: impl Genome, progress: &Progress) -> Result<()> {
        let builder = self.builder_for(Some(genome.alphabet()))?;
        if builder.alphabet().is_protein() {
            bail!("a 2bit file holds nucleotides, but --alphabet says protein");
        }
        let letters = (0..genome.chromosome_count()).map(|chromosome| genome.length(chromosome)).sum();
        if letters == 0 {
            bail!("it is empty: there are no sequence letters in it");
        }

        builder.reserve(letters);
        progress.start(letters);
        for chromosome in 0..genome.chromosome_count() {
            builder.start_record(genome.name(chromosome))?;
            builder.append(0..genome.length(chromosome), Strand::Plus, |start, codes| {
                progress.advance(codes.len())?;
                genome.read(chromosome, start, codes)
            })?;
        }
        Ok(())
    }

    /// The builder for an input whose start shows the alphabet `seen`, or fits both.
    fn builder_for(&mut self, seen: Option<Alphabet>) -> Result<&mut Builder> {
        let so_far = self.builder.as_ref().map(Builder::alphabet);
        let alphabet = self.expect.declared.or(seen).or(so_far).or(self.expect.likely).unwrap_or(Alphabet::Dna);

        if let Some(so_far) = so_far.filter(|so_far| so_far.is_protein() != alphabet.is_protein()) {
            let kind = |alphabet: Alphabet| if alphabet.is_protein() { "protein" } else { "nucleotides" };
            bail!("this holds {}, but the input before it holds {}", kind(alphabet), kind(so_far));
        }
        Ok(self.builder.get_or_insert_with(|| Builder::new(alphabet)))
    }

    /// The records of all inputs. With no input added, the result is empty.
    pub fn finish(self) -> Result<Sequences> {
        let alphabet = self.expect.declared.or(self.expect.likely).unwrap_or(Alphabet::Dna);
        let mut sequences = self.builder.unwrap_or_else(|| Builder::new(alphabet)).finish()?;
        if let Some(&first) = self.unavailable.first() {
            let which = if self.unavailable.len() == 1 { "" } else { "the first is " };
            sequences.warnings.push(format!(
                "{} left empty, because BioMart marked the sequence as unavailable ({which}{})",
                counted(self.unavailable.len(), "record"),
                sequences.record_name(first),
            ));
        }
        Ok(sequences)
    }
}

/// About how many letters a file holds. gzip packs sequence a little less than four to one.
fn likely_letters(path: &Path) -> usize {
    let bytes = std::fs::metadata(path).map_or(0, |metadata| metadata.len() as usize);
    let is_gzipped = path.extension().is_some_and(|extension| extension == "gz");
    if is_gzipped { bytes.saturating_mul(4) } else { bytes }
}
