//! Names the format of a file from its first lines, so that each reader gets only what is meant for it.
//!
//! [`FileFormat::of`] is the one place that decides. [`Content`] is its answer in the terms that a program acts on.

mod file_format;
mod identify;
mod letters;

use std::io::Read;
use std::path::Path;

pub use file_format::FileFormat;
pub(crate) use file_format::Wanted;
pub(super) use identify::section_format;
pub(super) use letters::{could_be_sequences, is_too_few_for_sites};

use super::files;
use super::matrix::{self, Options};
use crate::{Progress, Result};

/// How much of a file is enough to tell what it holds.
const START_BYTES: u64 = 1 << 16;

/// What a text or file seems to hold, for the places where a user does not say.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Content {
    /// A saved session.
    Session,
    /// Matrices, sites or an IUPAC word. Text of no known kind counts too, as the matrix reader explains it best.
    Motifs,
    /// Records that could be aligned sites, but are more likely sequences to scan.
    Sequences,
    /// Records that cannot be sites.
    LongSequences,
    /// Regions of a genome, such as peaks.
    Intervals,
    /// A background model.
    Background,
    /// Genes or other features, as GFF or GTF.
    Annotation,
    /// The names of genes.
    Genes,
    /// Variants, as VCF.
    Variants,
    /// A format that motifdeck can name but has no use for.
    Other(FileFormat),
}

impl Content {
    /// Judges a file by its start.
    pub fn of(path: &Path) -> Result<Self> {
        let start = read_start(path)?;
        Ok(Self::of_format(FileFormat::of(&start), &String::from_utf8_lossy(&start)))
    }

    /// Judges by the first lines.
    pub fn of_text(text: &str) -> Self {
        Self::of_format(FileFormat::of_text(text), text)
    }

    pub(super) fn of_format(format: FileFormat, text: &str) -> Self {
        match format {
            FileFormat::Session => Self::Session,
            FileFormat::Motifs(_) => Self::Motifs,
            FileFormat::Words => letters::judge_by_length(text),
            FileFormat::Fastq | FileFormat::TwoBit => Self::LongSequences,
            FileFormat::Regions => Self::Intervals,
            FileFormat::Background => Self::Background,
            FileFormat::Gff | FileFormat::Gtf => Self::Annotation,
            FileFormat::GeneList => Self::Genes,
            FileFormat::Vcf => Self::Variants,
            other => Self::Other(other),
        }
    }

    /// Whether `text` is several short FASTA records that would be sites if they had one length.
    #[cfg(feature = "app")]
    pub(crate) fn may_be_footprints(text: &str) -> bool {
        let is_unequal = |error| crate::motif::UnequalSites::behind(&error).is_some();
        text.lines().filter(|line| line.starts_with('>')).nth(2).is_some()
            && Self::of_text(text) == Self::Motifs
            && matrix::read(text, "", Options::default()).is_err_and(is_unequal)
    }

    /// Whether `text` is better taken as sequences to scan than as motifs.
    pub fn holds_sequences(text: &str) -> bool {
        let format = FileFormat::of_text(text);
        if matches!(Self::of_format(format, text), Self::Sequences | Self::LongSequences) {
            return true;
        }

        // Short FASTA records are sequences too, unless there are several and they align.
        let are_sites = || matrix::read(text, "", Options::default()).is_ok_and(|read| read.motifs[0].words.len() > 1);
        format == FileFormat::Words && text.trim_start().starts_with('>') && !are_sites()
    }
}

/// The first bytes of a file, unpacked.
pub(super) fn read_start(path: &Path) -> Result<Vec<u8>> {
    let mut start = Vec::new();
    files::open(path, &Progress::default())
        .and_then(|file| file.take(START_BYTES).read_to_end(&mut start).map_err(files::read_failure))
        .map_err(|error| error.in_file(files::label(path)))?;
    Ok(start)
}

/// Refuses, by name, a file that begins with `start` and is not FASTA, FASTQ or bare letters.
pub(super) fn expect_sequences(start: &[u8]) -> Result<()> {
    match FileFormat::of(start) {
        FileFormat::Fastq => Ok(()),
        // Sequence lines may carry position numbers, and tables may have words in them.
        FileFormat::Words | FileFormat::Motifs(matrix::InputFormat::Table) => {
            if letters::are_outnumbered_by_digits(start) {
                return Err(FileFormat::Motifs(matrix::InputFormat::Table).refusal(Wanted::Sequences));
            }
            Ok(())
        }
        other => Err(other.refusal(Wanted::Sequences)),
    }
}
