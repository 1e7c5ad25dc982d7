//! Finds the records that lie at a place of the genome.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::ChromosomeNames;
use crate::alphabet::{Facing, reverse_complement};
use crate::sequence::{Sequences, UNKNOWN};

/// A record by its place. Positions count from 0 on the forward strand.
#[derive(Debug, Clone)]
pub(crate) struct PlacedRecord {
    pub record: usize,
    pub span: Range<usize>,
    /// The furthest end of this record and of those that start before it.
    reach: usize,
}

/// The records of some [`Sequences`], by chromosome. A record that is no part of a genome is a chromosome itself.
pub(crate) struct RecordIndex<'a> {
    pub sequences: &'a Sequences,
    names: ChromosomeNames<'a>,
    by_chromosome: Vec<Vec<PlacedRecord>>,
}

impl<'a> RecordIndex<'a> {
    pub fn new(sequences: &'a Sequences) -> Self {
        let mut names = Vec::new();
        let mut numbers = FxHashMap::default();
        let mut by_chromosome: Vec<Vec<PlacedRecord>> = Vec::new();
        for record in 0..sequences.record_count() {
            let locus = sequences.record_locus(record);
            let number = *numbers.entry(locus.sequence).or_insert_with(|| {
                names.push(locus.sequence);
                by_chromosome.push(Vec::new());
                names.len() - 1
            });
            by_chromosome[number].push(PlacedRecord { record, span: locus.start - 1..locus.end, reach: 0 });
        }

        for records in &mut by_chromosome {
            records.sort_by_key(|placed| placed.span.start);
            let mut reach = 0;
            for placed in records {
                reach = placed.span.end.max(reach);
                placed.reach = reach;
            }
        }
        Self { sequences, names: ChromosomeNames::new(names.into_iter()), by_chromosome }
    }

    pub fn has(&self, chromosome: &str) -> bool {
        self.names.find(chromosome).is_some()
    }

    /// The first record that holds all of `span`.
    pub fn holding(&self, chromosome: &str, span: &Range<usize>) -> Option<&PlacedRecord> {
        self.overlapping(chromosome, span.clone())
            .find(|placed| placed.span.start <= span.start && span.end <= placed.span.end)
    }

    /// The direction of the records that overlap `span`.
    pub fn facing(&self, chromosome: &str, span: Range<usize>) -> Facing {
        let mut are_reversed =
            self.overlapping(chromosome, span).map(|placed| self.sequences.is_reversed(placed.record));
        match are_reversed.next() {
            Some(first) if are_reversed.any(|other| other != first) => Facing::Either,
            Some(true) => Facing::Reverse,
            Some(false) | None => Facing::Forward,
        }
    }

    /// Every chromosome's name.
    pub fn chromosomes(&self) -> impl Iterator<Item = &str> {
        self.by_chromosome.iter().map(|records| self.sequences.record_locus(records[0].record).sequence)
    }

    /// The records that overlap `span`, from left to right.
    pub fn overlapping(&self, chromosome: &str, span: Range<usize>) -> impl Iterator<Item = &PlacedRecord> + use<'_> {
        let records = self.names.find(chromosome).map_or(&[][..], |number| &self.by_chromosome[number]);
        let first = records.partition_point(|placed| placed.reach <= span.start);
        let nearby = records[first..].iter().take_while(move |placed| placed.span.start < span.end);
        nearby.filter(move |placed| placed.span.end > span.start)
    }

    /// The codes of `span` on the forward strand, which must lie inside `placed`.
    pub fn codes(&self, placed: &PlacedRecord, span: Range<usize>) -> Vec<u8> {
        let record_start = self.sequences.record_span(placed.record).start;
        let mut codes = vec![0; span.len()];
        if self.sequences.is_reversed(placed.record) {
            self.sequences.read_codes(record_start + placed.span.end - span.end, &mut codes);
            reverse_complement(&mut codes);
            for code in codes.iter_mut().filter(|code| **code & UNKNOWN != 0) {
                *code = UNKNOWN;
            }
        } else {
            self.sequences.read_codes(record_start + span.start - placed.span.start, &mut codes);
        }
        codes
    }
}
