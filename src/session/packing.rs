//! What packing a session needs to know of its loaded inputs.

use std::path::Path;
use std::sync::Arc;

use super::genome_parts::GenomeParts;
use super::{Data, Request};
use crate::formats::annotation::Annotation;
use crate::sequence::{Region, Sequences};
use crate::{Progress, Result};

/// With more genes than this, the surroundings of their starts are packed only if the background needs them now.
const MOST_GENES_WITH_SURROUNDINGS: usize = 1000;

impl Data {
    /// A file that is no longer what was loaded.
    pub(crate) fn changed_file(&self) -> Option<&Path> {
        self.stamps.iter().find(|stamp| !stamp.is_current()).map(|stamp| stamp.path.as_path())
    }

    /// Whether its genome is parts that were packed earlier.
    pub(crate) fn has_only_genome_parts(&self) -> bool {
        self.request().inputs.iter().any(|path| GenomeParts::is_at(path))
    }

    /// Loads `request` without reading the same genome again.
    pub(crate) fn load_too(&self, request: &Request, progress: &Progress) -> Result<Self> {
        self.loader.clone().load(request, progress)
    }

    pub(crate) fn annotation_in(&self, path: &Path, progress: &Progress) -> Result<Arc<Annotation>> {
        self.loader.annotations.get(path, progress)
    }

    /// Each sequence of the genome as a region.
    pub(crate) fn chromosomes(&self, progress: &Progress) -> Result<Vec<Region>> {
        self.loader.clone().chromosomes(self.request(), progress)
    }

    /// `regions` of the genome, with nothing masked.
    pub(crate) fn cut(&self, regions: &[Region], progress: &Progress) -> Result<Sequences> {
        self.loader.clone().cut(regions, self.request(), &mut Vec::new(), progress)
    }

    /// Everything that was cut from the genome to load this, and what choosing fewer of its genes would need.
    pub(crate) fn regions_in_use(&self) -> Vec<Region> {
        let mut regions = Vec::new();
        let companions = &self.companions;
        for sequences in std::iter::once(&self.sequences).chain(&companions.control).chain(&companions.surroundings) {
            let records = if sequences.has_genome_coordinates() { 0..sequences.record_count() } else { 0..0 };
            for locus in records.map(|record| sequences.record_locus(record)) {
                regions.push(Region::new(locus.sequence, locus.start as i64 - 1..locus.end as i64));
            }
        }
        if self.sequences.record_count() <= MOST_GENES_WITH_SURROUNDINGS {
            regions.extend(companions.genes.iter().flat_map(|genes| genes.surroundings()));
        }
        regions
    }
}
