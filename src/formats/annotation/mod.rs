//! Genes, read from GTF or GFF3: finding them by name, and the promoters in front of them.

mod assembly;
mod feature;
pub mod gene_list;
mod names;
mod packed;
mod promoters;
mod reader;

use std::ops::Range;
use std::sync::OnceLock;

use self::names::NameIndex;
pub use self::names::{Lookup, Target};
#[cfg(feature = "app")]
pub(crate) use self::packed::pack;
pub use self::promoters::{Promoter, PromoterRule, Window};
#[cfg(feature = "app")]
pub(crate) use self::reader::has_genes;
pub use self::reader::{read, read_file};
use crate::alphabet::Strand;

/// The genes of one genome.
#[derive(Debug)]
pub struct Annotation {
    chromosomes: Vec<String>,
    /// By chromosome, and then by their left ends.
    genes: Vec<Gene>,
    /// For each gene, the furthest right end of it and the earlier genes of its chromosome.
    reach: Vec<i64>,
    /// The genes that were left out for want of a strand.
    unstranded: usize,
    names: OnceLock<NameIndex>,
}

/// One gene. Positions count from 0 on the forward strand.
#[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Gene {
    /// Its ID, without a prefix such as `gene:`.
    pub id: Box<str>,
    /// What people call it, if the file says.
    pub symbol: Option<Box<str>>,
    /// Locus tags, synonyms and other names.
    pub aliases: Vec<Box<str>>,
    /// An index into [`Annotation::chromosomes`].
    pub chromosome: usize,
    /// Half-open.
    pub span: Range<i64>,
    /// The strand that it is read from.
    pub strand: Strand,
    /// In the order of the file. Bacterial genes have none.
    pub transcripts: Vec<Transcript>,
}

/// Where one transcript of a gene starts.
#[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Transcript {
    /// Its ID, without a prefix such as `transcript:`.
    pub id: Box<str>,
    /// The position of its first letter.
    pub start: i64,
    /// How the annotation ranks it.
    pub tag: Tag,
}

/// The marks by which an annotation names a gene's main transcript, the weakest first.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub enum Tag {
    /// It has no such mark.
    #[default]
    None,
    /// Ensembl's canonical transcript, or RefSeq Select.
    Canonical,
    /// MANE Select, on which Ensembl and RefSeq agree.
    Mane,
}

impl Gene {
    /// Its symbol, or else its ID.
    pub fn name(&self) -> &str {
        self.symbol.as_deref().unwrap_or(&self.id)
    }

    /// The start of its main transcript, or else its own 5′ end.
    pub fn start(&self) -> i64 {
        let tagged = self.transcripts.iter().filter(|transcript| transcript.tag != Tag::None);
        match tagged.min_by_key(|transcript| std::cmp::Reverse(transcript.tag)) {
            Some(main) => main.start,
            None => five_prime_end(&self.span, self.strand),
        }
    }
}

fn five_prime_end(span: &Range<i64>, strand: Strand) -> i64 {
    match strand {
        Strand::Plus => span.start,
        Strand::Minus => span.end - 1,
    }
}

impl Annotation {
    fn new(chromosomes: Vec<String>, mut genes: Vec<Gene>, unstranded: usize) -> Self {
        genes.sort_unstable_by(|a, b| (a.chromosome, a.span.start, &a.id).cmp(&(b.chromosome, b.span.start, &b.id)));
        let mut reach = Vec::with_capacity(genes.len());
        for on_one in genes.chunk_by(|first, second| first.chromosome == second.chromosome) {
            let mut furthest = 0;
            for gene in on_one {
                furthest = gene.span.end.max(furthest);
                reach.push(furthest);
            }
        }
        Self { chromosomes, genes, reach, unstranded, names: OnceLock::new() }
    }

    /// The names of the sequences that genes lie on.
    pub fn chromosomes(&self) -> &[String] {
        &self.chromosomes
    }

    /// All genes, by chromosome and position.
    pub fn genes(&self) -> &[Gene] {
        &self.genes
    }

    /// How many genes were left out because they have no strand, and so no upstream side.
    pub fn unstranded(&self) -> usize {
        self.unstranded
    }

    /// The indices of the genes that overlap `span` of a chromosome, from right to left.
    pub fn overlapping(&self, chromosome: usize, span: Range<i64>) -> impl Iterator<Item = usize> {
        let after = self.genes.partition_point(|gene| (gene.chromosome, gene.span.start) < (chromosome, span.end));
        let may_reach =
            move |&index: &usize| self.genes[index].chromosome == chromosome && self.reach[index] > span.start;
        (0..after).rev().take_while(may_reach).filter(move |&index| self.genes[index].span.end > span.start)
    }
}
