//! One number for a hit's place among all sequences, which sorts as the reported coordinates do.

use rustc_hash::FxHashMap;

use crate::sequence::{Place, Sequences};

/// Where each record starts when all are laid along one line. Each runs in the direction of its coordinates.
pub(super) struct Layout<'a> {
    sequences: &'a Sequences,
    starts: Vec<usize>,
}

impl<'a> Layout<'a> {
    /// The records end to end, so that each has its own hits whatever it overlaps.
    pub fn by_record(sequences: &'a Sequences) -> Self {
        let starts = (0..sequences.record_count()).map(|record| sequences.record_span(record).start).collect();
        Self { sequences, starts }
    }

    /// The chromosomes end to end, in the order in which they first come, with each record at its place on them.
    pub fn by_genome(sequences: &'a Sequences) -> Self {
        if !sequences.has_genome_coordinates() {
            return Self::by_record(sequences);
        }
        let loci = (0..sequences.record_count()).map(|record| sequences.record_locus(record));
        let mut lengths: FxHashMap<&str, usize> = FxHashMap::default();
        for locus in loci.clone() {
            let length = lengths.entry(locus.sequence).or_default();
            *length = locus.end.max(*length);
        }

        let mut chromosome_starts: FxHashMap<&str, usize> = FxHashMap::default();
        let mut laid: usize = 0;
        let mut starts = Vec::new();
        for locus in loci {
            let chromosome_start = *chromosome_starts.entry(locus.sequence).or_insert_with(|| {
                let start = laid;
                laid = laid.wrapping_add(lengths[locus.sequence]);
                start
            });
            starts.push(chromosome_start.wrapping_add(locus.start - 1));
        }
        Self { sequences, starts }
    }

    /// Where the window of this `width` at `place` lies on the line, and its strand as it is reported.
    pub fn place(&self, place: Place, width: usize) -> Place {
        let record = self.sequences.record_at(place.start());
        let locus = self.sequences.locus(record, place, width);
        let in_record = locus.start - self.sequences.record_locus(record).start;
        Place::new(self.starts[record].wrapping_add(in_record), locus.strand)
    }
}
