//! The formats that motifdeck can tell apart, and what to say when one stands in another's place.

use std::fmt::{self, Display};

use crate::Error;
use crate::formats::matrix::InputFormat;

/// The format of a file. It displays as a phrase, such as "a VCF file of variants".
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileFormat {
    /// A saved session.
    Session,
    /// Matrices, or sites in a table or an alignment.
    Motifs(InputFormat),
    /// FASTA or bare letters, which may be sites or sequences, and text of no known kind.
    Words,
    /// Reads with their qualities.
    Fastq,
    /// UCSC's packed genomes.
    TwoBit,
    /// BED, or a peak caller's table.
    Regions,
    /// A background model in MEME's or INCLUSive's format.
    Background,
    /// Features in GFF.
    Gff,
    /// Genes in GTF.
    Gtf,
    /// The names of genes, one to a line.
    GeneList,
    /// Variants as text.
    Vcf,
    /// Variants in binary.
    Bcf,
    /// Aligned reads as text.
    Sam,
    /// Aligned reads in binary.
    Bam,
    /// Aligned reads, packed against their reference.
    Cram,
    /// A whole GenBank record.
    GenBank,
    /// A whole EMBL or UniProt record.
    Embl,
    /// The `.fai` index of a FASTA file.
    FastaIndex,
    /// A signal along a genome, as text.
    Wiggle,
    /// A signal along a genome, in binary.
    BigWig,
    /// Regions in binary.
    BigBed,
    /// A whole-genome alignment.
    Maf,
    /// The hits that motifdeck or FIMO printed.
    Hits,
    /// The YAML of the R package universalmotif.
    Universalmotif,
    /// A profile of HMMER.
    Hmmer,
    /// An HDF5 file, such as TF-MoDISco's results.
    Hdf5,
    /// An object that R has saved.
    RData,
    /// A web page, such as MEME's report.
    Html,
    /// A PDF or RTF document, an old Office file or a picture.
    Document,
    /// Any other file that is not text.
    Binary,
}

/// What a file was given as.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
pub(crate) enum Wanted {
    #[strum(to_string = "motifs")]
    Motifs,
    #[strum(to_string = "sequences")]
    Sequences,
    #[strum(to_string = "regions")]
    Regions,
    #[strum(to_string = "a background model")]
    Background,
    #[strum(to_string = "a GTF or GFF3 annotation")]
    Annotation,
    #[strum(to_string = "a list of genes")]
    Genes,
}

impl Display for FileFormat {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Session => "a session",
            Self::Motifs(InputFormat::Table) => "a matrix or a table",
            Self::Motifs(InputFormat::Sites) => "a table of sites",
            Self::Motifs(format @ (InputFormat::Clustal | InputFormat::Stockholm)) => {
                return write!(out, "a {format} alignment");
            }
            Self::Motifs(format) => return write!(out, "a matrix file ({format})"),
            Self::Words => "FASTA or plain text",
            Self::Fastq => "a FASTQ file of reads",
            Self::TwoBit => "a 2bit genome",
            Self::Regions => "a BED or peak file of regions",
            Self::Background => "a background model",
            Self::Gff => "a GFF file of features",
            Self::Gtf => "a GTF file of genes",
            Self::GeneList => "a list of genes",
            Self::Vcf => "a VCF file of variants",
            Self::Bcf => "a BCF file of variants",
            Self::Sam => "a SAM file of aligned reads",
            Self::Bam => "a BAM file of aligned reads",
            Self::Cram => "a CRAM file of aligned reads",
            Self::GenBank => "a GenBank record",
            Self::Embl => "an EMBL or UniProt record",
            Self::FastaIndex => "the index of a FASTA file",
            Self::Wiggle => "a wiggle track",
            Self::BigWig => "a bigWig track",
            Self::BigBed => "a bigBed file of regions",
            Self::Maf => "a MAF alignment of genomes",
            Self::Hits => "a table of hits from a scan",
            Self::Universalmotif => "universalmotif's own YAML",
            Self::Hmmer => "a HMMER profile",
            Self::Hdf5 => "an HDF5 file",
            Self::RData => "a saved R object",
            Self::Html => "an HTML page",
            Self::Document => "a document or a picture",
            Self::Binary => "a binary file",
        })
    }
}

impl FileFormat {
    /// The error for a file of this format that was given as `wanted`.
    pub(crate) fn refusal(self, wanted: Wanted) -> Error {
        let verb = match self {
            // These have no marks of their own.
            Self::Motifs(_) | Self::Regions | Self::Background | Self::GeneList => "looks like",
            _ => "is",
        };
        match self.advice(wanted) {
            Some(advice) => Error::new(format!("this {verb} {self}, not {wanted}; {advice}")),
            None => Error::new(format!("this {verb} {self}, not {wanted}")),
        }
    }

    fn advice(self, wanted: Wanted) -> Option<&'static str> {
        Some(match (self, wanted) {
            (Self::Vcf, Wanted::Motifs | Wanted::Sequences) => "`motifdeck variants` takes it as --variants",
            (Self::Session, _) => "replay it with `motifdeck run`",
            (Self::Motifs(InputFormat::Sites | InputFormat::Clustal | InputFormat::Stockholm), Wanted::Sequences) => {
                "to scan it, save it as FASTA"
            }
            (Self::Motifs(_), Wanted::Sequences) | (Self::Fastq | Self::TwoBit, Wanted::Motifs) => {
                "give the motifs first, then the sequences"
            }
            (Self::Gtf, Wanted::Motifs | Wanted::Sequences) | (Self::Gtf | Self::Gff, Wanted::Genes) => {
                "to scan promoters, give a genome as the sequences, this as --annotation, and names or `all` as --genes"
            }
            (Self::Gff, Wanted::Motifs | Wanted::Sequences) => {
                "to scan its regions, give a genome as the sequences and this as --regions; for the promoters of its \
                 genes, give it as --annotation, with --genes"
            }
            (Self::GeneList, Wanted::Motifs | Wanted::Sequences | Wanted::Regions | Wanted::Annotation) => {
                "to scan their promoters, give a genome as the sequences, its GTF or GFF3 as --annotation, and this as \
                 --genes"
            }
            (Self::Regions, Wanted::Annotation) => "give it as --regions",
            (Self::Regions, Wanted::Motifs | Wanted::Sequences) => {
                "to scan its regions, give a genome as the sequences and this as --regions"
            }
            (Self::BigBed, Wanted::Regions) => "`bigBedToBed` writes it out as BED",
            (Self::Background, _) => "give it as --background",
            (Self::GenBank | Self::Embl, Wanted::Sequences | Wanted::Background) => {
                "save it as FASTA, or give only its sequence lines"
            }
            (Self::Sam | Self::Bam | Self::Cram, Wanted::Sequences) => "`samtools fasta` writes out its reads",
            (Self::FastaIndex, Wanted::Sequences | Wanted::Background) => "give the FASTA file itself",
            (Self::Universalmotif, Wanted::Motifs) => "in R, save the motifs with write_meme()",
            (Self::Hdf5, Wanted::Motifs) => "if it is from TF-MoDISco, `modisco meme` writes out its motifs",
            (Self::Html, Wanted::Motifs) => "give the .txt or .xml file that came with it",
            (Self::RData | Self::Document, _) => "save the data as plain text",
            _ => return None,
        })
    }
}
