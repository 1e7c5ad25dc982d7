//! Records that are parts of a genome: cut from it by regions, or lifted onto it by their headers.

mod cut;
mod headers;
mod index;
mod names;
mod origins;
mod overlaps;

use std::ops::Range;

pub(crate) use cut::{Genome, cut};
pub(crate) use headers::{leading_range, may_be_lifted, strand_named};
pub(crate) use index::{PlacedRecord, RecordIndex};
pub(crate) use names::ChromosomeNames;
pub(super) use origins::Origins;
use origins::{Origin, Source};
pub(crate) use overlaps::WindowFinder;

use super::{Locus, Place, Sequences};
use crate::alphabet::Strand;

/// A part of a genome to work on, such as a peak or a promoter. Positions count from 0 on the forward strand.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Region {
    /// The name of the sequence that it lies on. `chr1` also finds `1`.
    pub chromosome: String,
    /// Half-open. It may run past either end of the chromosome, and is then clipped.
    pub span: Range<i64>,
    /// A region on the minus strand is read reverse-complemented.
    pub strand: Option<Strand>,
    /// What the column `region` calls it.
    pub name: Option<String>,
    /// The highest letter of a peak.
    pub summit: Option<i64>,
    /// The letter at `rel_position` 0, such as a transcription start. It need not lie inside the span.
    pub anchor: Option<i64>,
    /// The line of the file that it was read from, for messages.
    pub line: Option<usize>,
}

impl Region {
    /// A region with no name, strand, summit or anchor.
    pub fn new(chromosome: impl Into<String>, span: Range<i64>) -> Self {
        Self { chromosome: chromosome.into(), span, ..Self::default() }
    }

    /// Makes the region its summit, or else its middle letter, with `flank` letters on each side.
    pub fn centre(&mut self, flank: usize) {
        let middle = self.summit.unwrap_or(self.span.start.midpoint(self.span.end));
        let flank = i64::try_from(flank).unwrap_or(i64::MAX);
        self.span = middle.saturating_sub(flank)..middle.saturating_add(flank).saturating_add(1);
    }
}

impl Sequences {
    #[inline]
    fn origin(&self, record: usize) -> Option<&Origin> {
        self.origins.as_ref().map(|origins| &origins.list[record])
    }

    /// Whether records were cut from a genome or lifted onto one.
    pub fn has_genome_coordinates(&self) -> bool {
        self.origins.is_some()
    }

    /// Whether any record is a region with a name.
    pub fn has_region_names(&self) -> bool {
        self.origins.as_ref().is_some_and(|origins| origins.have_names)
    }

    /// Whether any record is a region with a stated strand.
    pub fn has_region_strands(&self) -> bool {
        self.origins.as_ref().is_some_and(|origins| origins.have_strands)
    }

    /// Whether any record has an anchor, its own or one that `upstream` gives it.
    pub fn has_anchors(&self, upstream: Option<usize>) -> bool {
        upstream.is_some() || self.origins.as_ref().is_some_and(|origins| origins.have_anchors)
    }

    /// Whether a site has one row however many records hold it. That is so for regions without anchors.
    pub fn reports_sites_once(&self, upstream: Option<usize>) -> bool {
        self.origins.as_ref().is_some_and(|origins| origins.source == Source::Regions) && !self.has_anchors(upstream)
    }

    /// Whether `record` holds the genome's minus strand, so that its positions are reported mirrored.
    #[inline]
    pub fn is_reversed(&self, record: usize) -> bool {
        self.origin(record).is_some_and(Origin::is_reversed)
    }

    /// The name of the region that `record` is, if it has one.
    pub fn region_name(&self, record: usize) -> Option<&str> {
        self.origin(record)?.name.as_deref()
    }

    /// How many letters of `record` come before its anchor. `upstream` is that number for the regions and records
    /// that have no anchor of their own, as they were before any clipping.
    #[inline]
    pub fn letters_before_anchor(&self, record: usize, upstream: Option<usize>) -> Option<i64> {
        let upstream = upstream.map(|letters| letters as i64);
        match self.origin(record) {
            Some(origin) => origin.letters_before_anchor.or(upstream.map(|letters| letters - origin.clipped_before)),
            None => upstream,
        }
    }

    /// A window's coordinates as they are reported.
    #[inline(always)]
    pub fn locus(&self, record: usize, place: Place, width: usize) -> Locus<'_> {
        let in_record = place.start() - self.records.span(record).start;
        let Some(origins) = &self.origins else {
            let sequence = self.records.name(record);
            return Locus { sequence, start: in_record + 1, end: in_record + width, strand: place.strand() };
        };

        let origin = &origins.list[record];
        let before =
            if origin.is_reversed() { origin.span.end - in_record - width } else { origin.span.start + in_record };
        Locus {
            sequence: &origins.chromosomes[origin.chromosome],
            start: before + 1,
            end: before + width,
            strand: place.strand().flipped_if(origin.is_reversed()),
        }
    }

    /// The coordinates of a whole record, on the strand that it holds.
    pub fn record_locus(&self, record: usize) -> Locus<'_> {
        let span = self.record_span(record);
        self.locus(record, Place::new(span.start, Strand::Plus), span.len())
    }

    /// A FASTA header for `record` that [`Sequences::lifted`] reads back, such as `name::chr1:100-300(-)`.
    /// A record that is no part of a genome keeps its name.
    pub fn fasta_header(&self, record: usize) -> String {
        match &self.origins {
            Some(origins) => {
                let origin = &origins.list[record];
                let label = origin.label(&origins.chromosomes[origin.chromosome]);
                if origin.strand.is_some() { label } else { label + "(.)" }
            }
            None => self.record_name(record).to_owned(),
        }
    }
}
