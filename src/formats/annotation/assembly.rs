//! Puts genes together from features, which may come in any order and may leave genes or transcripts implied.

use std::ops::Range;

use compact_str::CompactString;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::feature::{Attributes, Feature, Level, Syntax};
use super::names::without_prefix;
use super::{Annotation, Gene, Tag, Transcript, five_prime_end};
use crate::alphabet::Strand;

/// Drafts by their IDs, in the order of the file.
type ById<T> = IndexMap<CompactString, T, FxBuildHasher>;

#[derive(Default)]
pub(super) struct Assembly {
    /// An ID is looked up on its own chromosome only, because UCSC gives the copies of a gene the same one.
    chromosomes: Vec<Chromosome>,
    numbers: FxHashMap<String, usize>,
    /// The ID of the last gene, which AUGUSTUS does not repeat for its transcripts.
    last_gene: Option<CompactString>,
    has_gene_lines: bool,
}

#[derive(Default)]
struct Chromosome {
    name: String,
    genes: ById<DraftGene>,
    transcripts: ById<DraftTranscript>,
}

#[derive(Clone)]
struct Extent {
    span: Range<i64>,
    strand: Option<Strand>,
}

impl Extent {
    fn include(&mut self, other: &Self) {
        self.span = self.span.start.min(other.span.start)..self.span.end.max(other.span.end);
    }
}

struct DraftGene {
    extent: Extent,
    /// Whether it has a line of its own. Otherwise it reaches as far as its transcripts do.
    is_declared: bool,
    /// The symbol, if there is one, comes first.
    names: Vec<Box<str>>,
    has_symbol: bool,
    transcripts: Vec<Transcript>,
}

struct DraftTranscript {
    extent: Extent,
    gene: Option<CompactString>,
    tag: Tag,
}

impl DraftGene {
    fn implied(extent: Extent) -> Self {
        Self { extent, is_declared: false, names: Vec::new(), has_symbol: false, transcripts: Vec::new() }
    }

    fn name_after(&mut self, attributes: &Attributes) {
        let symbols = attributes.symbols.iter().flatten();
        self.has_symbol = symbols.clone().next().is_some();
        let names = symbols.chain(&attributes.aliases).chain(&attributes.gene_id);
        self.names = names.map(|name| name.as_str().into()).collect();
    }

    fn finish(self, id: &str, chromosome: usize) -> Option<Gene> {
        let id: Box<str> = without_prefix(id).into();
        let mut names = self.names.into_iter();
        let symbol = if self.has_symbol { names.next() } else { None };
        let mut aliases = Vec::new();
        for name in names {
            if name != id && Some(&name) != symbol.as_ref() && !aliases.contains(&name) {
                aliases.push(name);
            }
        }
        Some(Gene {
            symbol: symbol.filter(|symbol| *symbol != id),
            id,
            aliases,
            chromosome,
            span: self.extent.span,
            strand: self.extent.strand?,
            transcripts: self.transcripts,
        })
    }
}

impl Chromosome {
    fn declare_gene(&mut self, id: &str, extent: &Extent, attributes: &Attributes) {
        let gene = self.genes.entry(id.into()).or_insert_with(|| DraftGene::implied(extent.clone()));
        // A gene in several pieces has a line for each.
        if gene.is_declared {
            gene.extent.include(extent);
        } else {
            gene.extent = extent.clone();
            gene.is_declared = true;
            gene.name_after(attributes);
        }
    }

    fn imply_gene(&mut self, id: &str, extent: &Extent, attributes: &Attributes) {
        match self.genes.get_mut(id) {
            Some(gene) if gene.is_declared => {}
            Some(gene) => gene.extent.include(extent),
            None => self.genes.entry(id.into()).or_insert(DraftGene::implied(extent.clone())).name_after(attributes),
        }
    }

    fn add_transcript(&mut self, id: &str, new: DraftTranscript) {
        let Some(known) = self.transcripts.get_mut(id) else {
            self.transcripts.insert(id.into(), new);
            return;
        };
        known.extent.include(&new.extent);
        known.tag = known.tag.max(new.tag);
        known.gene = known.gene.take().or(new.gene);
    }

    /// Where genes have lines of their own, a transcript whose gene has none is a fragment, as at the end of an
    /// excerpt. Its start cannot be trusted, so it is left out.
    fn hand_transcripts_to_genes(&mut self, has_gene_lines: bool) {
        let transcripts = std::mem::take(&mut self.transcripts);
        for (id, DraftTranscript { extent, gene, tag }) in &transcripts {
            let gene_id = match gene {
                // A mature miRNA is cut from another transcript, and has no start of its own.
                Some(parent) if !self.genes.contains_key(parent) && transcripts.contains_key(parent) => continue,
                Some(parent) => parent,
                // These were the parts of a gene without transcripts, as in bacteria.
                None if self.genes.contains_key(id) => continue,
                None => id,
            };
            if has_gene_lines && !self.genes.contains_key(gene_id) {
                continue;
            }
            let gene = self.genes.entry(gene_id.clone()).or_insert_with(|| DraftGene::implied(extent.clone()));
            if !gene.is_declared {
                gene.extent.include(extent);
            }
            if let Some(strand) = extent.strand.filter(|_| extent.strand == gene.extent.strand) {
                let start = five_prime_end(&extent.span, strand);
                gene.transcripts.push(Transcript { id: without_prefix(id).into(), start, tag: *tag });
            }
        }
    }
}

impl Assembly {
    pub fn add(&mut self, level: Level, feature: &Feature) {
        let number = self.number_of(&feature.chromosome);
        let chromosome = &mut self.chromosomes[number];
        let attributes = &feature.attributes;
        let extent = Extent { span: feature.span.clone(), strand: feature.strand };
        let transcript_of = |gene: Option<&CompactString>| DraftTranscript {
            extent: extent.clone(),
            gene: gene.cloned(),
            tag: attributes.tag,
        };
        let id = attributes.id.as_ref();
        let gene_id = attributes.gene_id.as_ref();

        if level == Level::Gene {
            if let Some(id) = id.or(gene_id).or(attributes.symbols.iter().flatten().next()) {
                chromosome.declare_gene(id, &extent, attributes);
                self.last_gene = Some(id.clone());
                self.has_gene_lines = true;
            }
        } else if feature.syntax == Syntax::Bare {
            if let Some(id) = id.filter(|_| level == Level::Transcript) {
                chromosome.add_transcript(id, transcript_of(self.last_gene.as_ref()));
            }
        } else if attributes.parents.is_empty() {
            // This is GTF, or GFF3 without lines for genes, as from Prokka or gffread.
            let transcript_id = id.filter(|_| level == Level::Transcript).or(attributes.transcript_id.as_ref());
            let Some(gene_id) = gene_id.or(transcript_id).or(id) else { return };
            chromosome.imply_gene(gene_id, &extent, attributes);
            if let Some(transcript_id) = transcript_id {
                chromosome.add_transcript(transcript_id, transcript_of(Some(gene_id)));
            }
        } else if let Some(id) = id.filter(|_| level == Level::Transcript) {
            chromosome.add_transcript(id, transcript_of(attributes.parents.first()));
        } else {
            for parent in &attributes.parents {
                chromosome.add_transcript(parent, transcript_of(None));
            }
        }
    }

    fn number_of(&mut self, name: &str) -> usize {
        if let Some(&number) = self.numbers.get(name) {
            return number;
        }
        self.numbers.insert(name.to_owned(), self.chromosomes.len());
        self.chromosomes.push(Chromosome { name: name.to_owned(), ..Chromosome::default() });
        self.chromosomes.len() - 1
    }

    pub fn finish(self) -> Annotation {
        let mut names = Vec::new();
        let mut genes = Vec::new();
        let mut unstranded = 0;
        for (number, mut chromosome) in self.chromosomes.into_iter().enumerate() {
            chromosome.hand_transcripts_to_genes(self.has_gene_lines);
            for (id, draft) in chromosome.genes {
                match draft.finish(&id, number) {
                    Some(gene) => genes.push(gene),
                    None => unstranded += 1,
                }
            }
            names.push(chromosome.name);
        }
        Annotation::new(names, genes, unstranded)
    }
}
