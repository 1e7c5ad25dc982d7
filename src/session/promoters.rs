//! The promoters of the chosen genes, and those of the other genes, on one genome.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus as Random;
use rustc_hash::FxHashSet;

use super::genes::{ChosenGene, listed};
use crate::Result;
use crate::error::bail;
use crate::formats::annotation::{Annotation, Promoter, PromoterRule, Target, Window};
use crate::sequence::{ChromosomeNames, Region};
use crate::text::{counted, excerpt, printable};

/// The letters on each side of a start that stand in for promoters too short to estimate a background from.
pub(super) const SURROUNDINGS: u32 = 1000;

/// The genes that are worked on, with what it takes to find their promoters and the other genes'.
#[derive(Debug)]
pub(super) struct GeneSet {
    pub annotation: Arc<Annotation>,
    chosen: Vec<ChosenGene>,
    rule: PromoterRule,
    /// The length of each of the annotation's chromosomes, if the genome has it.
    lengths: Vec<Option<i64>>,
}

/// Regions to cut, and what a user should know of them.
pub(super) struct Promoters {
    pub regions: Vec<Region>,
    pub note: String,
    pub warnings: Vec<String>,
}

impl GeneSet {
    /// Each of `genome` is a whole chromosome.
    pub fn new(annotation: Arc<Annotation>, chosen: Vec<ChosenGene>, rule: PromoterRule, genome: &[Region]) -> Self {
        let names = ChromosomeNames::new(genome.iter().map(|whole| whole.chromosome.as_str()));
        let length_of = |name: &String| names.find(name).map(|index| genome[index].span.end);
        let lengths = annotation.chromosomes().iter().map(length_of).collect();
        Self { annotation, chosen, rule, lengths }
    }

    pub fn promoters(&self) -> Result<Promoters> {
        let mut regions = Vec::new();
        let mut empty = Vec::new();
        for gene in &self.chosen {
            for promoter in self.annotation.promoters(gene.target, self.rule) {
                if self.has_no_room(&promoter) {
                    empty.push(excerpt(&gene.name));
                } else {
                    regions.push(self.annotation.region(&promoter, &gene.name));
                }
            }
        }

        let mut warnings: Vec<String> = self.genes_past_the_end().into_iter().collect();
        if !empty.is_empty() {
            let count = counted(empty.len(), "promoter");
            let warning = format!("{count} left out, with no letters before the next gene or the chromosome's end");
            warnings.push(printable(&format!("{warning}: {}", listed(empty))).into_owned());
        }
        if regions.is_empty() {
            bail!("{}", warnings.join("; "));
        }
        Ok(Promoters { note: self.note(regions.len()), regions, warnings })
    }

    /// Whether the start is in the genome, but none of the promoter is.
    fn has_no_room(&self, promoter: &Promoter) -> bool {
        match self.length_around(promoter) {
            Some(length) => promoter.span.start.max(0) >= promoter.span.end.min(length),
            None => promoter.span.is_empty(),
        }
    }

    /// The length of its chromosome, if the genome holds its transcription start.
    fn length_around(&self, promoter: &Promoter) -> Option<i64> {
        self.lengths[self.chromosome_of(promoter)].filter(|&length| promoter.start < length)
    }

    fn chromosome_of(&self, promoter: &Promoter) -> usize {
        self.annotation.genes()[promoter.target.gene].chromosome
    }

    fn note(&self, promoters: usize) -> String {
        let Window { upstream, downstream } = self.rule.window;
        let stop = if self.rule.stop_at_neighbour { ", or from the next gene," } else { "" };
        format!(
            "{} of {}, from -{upstream}{stop} to {:+}",
            counted(promoters, "promoter"),
            counted(self.chosen.len(), "gene"),
            i64::from(downstream) - 1,
        )
    }

    /// The chosen genes may fit another build by luck, so all genes are asked.
    fn genes_past_the_end(&self) -> Option<String> {
        let genes = self.annotation.genes().iter();
        let mut outside =
            genes.filter(|gene| self.lengths[gene.chromosome].is_some_and(|length| gene.span.start >= length));
        let first = outside.next()?;
        let warning = format!(
            "the annotation has {} past a chromosome's end (the first is {} on {}), so it is probably for another \
             build or genome",
            counted(1 + outside.count(), "gene"),
            excerpt(first.name()),
            excerpt(&self.annotation.chromosomes()[first.chromosome]),
        );
        Some(printable(&warning).into_owned())
    }

    /// The [`SURROUNDINGS`] of the chosen starts.
    pub fn surroundings(&self) -> Vec<Region> {
        let window = Window { upstream: SURROUNDINGS, downstream: SURROUNDINGS };
        let rule = PromoterRule { window, stop_at_neighbour: false, ..self.rule };
        let promoters = self.chosen.iter().flat_map(|gene| self.annotation.promoters(gene.target, rule));
        let in_genome = promoters.filter(|promoter| self.length_around(promoter).is_some());
        in_genome.map(|promoter| self.annotation.region(&promoter, "")).collect()
    }

    /// The promoters of the other genes that share no letter with a chosen one, nor with each other. Of those that
    /// overlap, `seed` picks one. They stay whole, so that each has one transcription start as the input's do.
    pub fn other_promoters(&self, seed: u64) -> Vec<Region> {
        let mut taken = Occupancy { ends_by_start: vec![BTreeMap::new(); self.lengths.len()] };
        for promoter in self.chosen.iter().flat_map(|gene| self.annotation.promoters(gene.target, self.rule)) {
            taken.insert(self.chromosome_of(&promoter), promoter.span);
        }

        let chosen: FxHashSet<usize> = self.chosen.iter().map(|gene| gene.target.gene).collect();
        let others = (0..self.annotation.genes().len()).filter(|gene| !chosen.contains(gene));
        let mut candidates: Vec<Promoter> =
            others.flat_map(|gene| self.annotation.promoters(Target::gene(gene), self.rule)).collect();
        candidates.retain(|promoter| self.length_around(promoter).is_some() && !self.has_no_room(promoter));
        candidates.shuffle(&mut Random::seed_from_u64(seed));

        let mut regions = Vec::new();
        for promoter in candidates {
            let chromosome = self.chromosome_of(&promoter);
            if taken.overlapping(chromosome, &promoter.span).is_none() {
                regions.push(self.annotation.region(&promoter, ""));
                taken.insert(chromosome, promoter.span);
            }
        }
        regions
    }
}

/// The stretches of each chromosome that are taken. They do not overlap.
struct Occupancy {
    ends_by_start: Vec<BTreeMap<i64, i64>>,
}

impl Occupancy {
    /// The last stretch that shares a letter with `span`.
    fn overlapping(&self, chromosome: usize, span: &Range<i64>) -> Option<Range<i64>> {
        let (&start, &end) = self.ends_by_start[chromosome].range(..span.end).next_back()?;
        (end > span.start).then_some(start..end)
    }

    fn insert(&mut self, chromosome: usize, mut span: Range<i64>) {
        if span.is_empty() {
            return;
        }
        while let Some(other) = self.overlapping(chromosome, &span) {
            self.ends_by_start[chromosome].remove(&other.start);
            span = span.start.min(other.start)..span.end.max(other.end);
        }
        self.ends_by_start[chromosome].insert(span.start, span.end);
    }
}
