//! One line for each gene or record, with its sites as marks.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::alphabet::Strand;
use crate::formats::annotation::{Annotation, Lookup};
use crate::plot::Axis;
use crate::scan::{Row, Search};
use crate::sequence::Sequences;
use crate::study::Inputs;

/// Sites of one motif and strand that are nearer than one part in this many of the axis are drawn as one mark.
const MARKS_ACROSS: f64 = 2000.0;
/// The most marks that are held, which take 50 MB. The records after them get no line.
const MOST_MARKS: usize = 2_000_000;

/// A site on its line.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Mark {
    /// The position of its first letter along the record.
    pub position: i64,
    record: u32,
    /// The index of its motif.
    pub motif: u32,
    /// Its strand along the record.
    pub strand: Strand,
}

/// One record on the map.
#[cfg_attr(not(feature = "app"), allow(dead_code))]
pub(crate) struct Line<'a> {
    pub record: usize,
    /// A gene's is followed by its symbol, if it was asked for by another name.
    pub name: Cow<'a, str>,
    /// The positions of its letters.
    pub span: Range<i64>,
    pub sites: usize,
    pub marks: &'a [Mark],
}

/// The lines of a map. Records with a site come first, and both kinds keep the order of the input.
pub(crate) struct Lines {
    sequences: Arc<Sequences>,
    /// It is there if the records are promoters.
    annotation: Option<Arc<Annotation>>,
    upstream: Option<usize>,
    /// For each record.
    site_counts: Vec<u32>,
    /// In order of record.
    marks: Vec<Mark>,
    /// The record of each line.
    records: Vec<u32>,
}

impl Lines {
    pub fn count(&self) -> usize {
        self.records.len()
    }

    pub fn line(&self, index: usize) -> Line<'_> {
        let record = self.records[index] as usize;
        let first = self.marks.partition_point(|mark| (mark.record as usize) < record);
        let end = self.marks.partition_point(|mark| mark.record as usize <= record);
        let name = self.sequences.region_name(record).unwrap_or_else(|| self.sequences.record_name(record));
        Line {
            record,
            name: match self.symbol_for(name) {
                Some(symbol) => format!("{name} {symbol}").into(),
                None => name.into(),
            },
            span: positions_in(&self.sequences, record, self.upstream),
            sites: self.site_counts[record] as usize,
            marks: &self.marks[first..end],
        }
    }

    /// The symbol of the gene whose promoter is called `name`, unless that is the name already.
    fn symbol_for(&self, name: &str) -> Option<&str> {
        let annotation = self.annotation.as_ref()?;
        // Where a gene has several promoters, they are called GENE/TRANSCRIPT.
        let before_transcript = name.rsplit_once('/').map(|(gene, _)| gene);
        for gene_name in std::iter::once(name).chain(before_transcript) {
            if let Lookup::Found(target) = annotation.find(gene_name) {
                let symbol = annotation.genes()[target.gene].symbol.as_deref();
                return symbol.filter(|symbol| !symbol.eq_ignore_ascii_case(gene_name));
            }
        }
        None
    }

    /// How many of all records have a site, whether they have a line or not.
    pub fn records_with_sites(&self) -> usize {
        self.site_counts.iter().filter(|&&sites| sites > 0).count()
    }

    pub fn sequences(&self) -> &Sequences {
        &self.sequences
    }
}

/// The positions of a record's letters: from its anchor if it has one, and otherwise from 1.
pub(super) fn positions_in(sequences: &Sequences, record: usize, upstream: Option<usize>) -> Range<i64> {
    let first = sequences.letters_before_anchor(record, upstream).map_or(1, |letters| -letters);
    first..first + sequences.record_span(record).len() as i64
}

/// What tells one mark of a record from another.
#[derive(PartialEq, Eq, Hash)]
struct Spot {
    record: u32,
    motif: u32,
    strand: Strand,
    across: u16,
}

/// Gathers [`Lines`] from hits, of which those of one motif come together.
pub(super) struct LinesBuilder {
    lines: Lines,
    axis: Axis,
    /// The records from this one on get no line.
    record_limit: u32,
    /// The record and motif of the last hit, and the marks that have been made since they changed.
    current: Option<(usize, usize)>,
    drawn: FxHashSet<Spot>,
    holders: Vec<usize>,
}

impl LinesBuilder {
    pub fn new(inputs: &Inputs, axis: Axis) -> Self {
        let sequences = &inputs.data.sequences;
        let site_counts = vec![0; sequences.record_count()];
        let record_limit = u32::try_from(site_counts.len()).unwrap_or(u32::MAX);
        let lines = Lines {
            sequences: sequences.clone(),
            annotation: inputs.data.annotation().cloned(),
            upstream: inputs.settings.upstream,
            site_counts,
            marks: Vec::new(),
            records: Vec::new(),
        };
        Self { lines, axis, record_limit, current: None, drawn: FxHashSet::default(), holders: Vec::new() }
    }

    pub fn add(&mut self, motif: usize, row: &Row<'_>, search: &Search) {
        if self.current.replace((row.record, motif)) != Some((row.record, motif)) {
            self.drawn.clear();
        }
        let sequences = &search.sequences;
        if !(search.reports_sites_once() && sequences.has_overlaps(search.strands)) {
            return self.mark(row.record, motif, super::position_on_map(row), row.rel_strand);
        }

        // The site has one row, but it lies on the line of every region that holds it.
        let start = sequences.record_span(row.record).start + row.position - 1;
        let mut holders = std::mem::take(&mut self.holders);
        sequences.regions_holding(row.record, start..start + search.width(), search.strands, &mut holders);
        for &holder in &holders {
            let whole = sequences.record_locus(holder);
            let is_reversed = sequences.is_reversed(holder);
            let before = if is_reversed { whole.end - row.locus.end } else { row.locus.start - whole.start };
            self.mark(holder, motif, before as i64 + 1, row.locus.strand.flipped_if(is_reversed));
        }
        self.holders = holders;
    }

    fn mark(&mut self, record: usize, motif: usize, position: i64, strand: Strand) {
        let sites = &mut self.lines.site_counts[record];
        *sites = sites.saturating_add(1);
        if record >= self.record_limit as usize {
            return;
        }

        let mark = Mark { position, record: record as u32, motif: motif as u32, strand };
        let across = (self.axis.share(position as f64) * MARKS_ACROSS) as u16;
        if self.drawn.insert(Spot { record: mark.record, motif: mark.motif, strand, across }) {
            self.lines.marks.push(mark);
        }
        if self.lines.marks.len() > MOST_MARKS {
            self.drop_later_records();
        }
    }

    fn drop_later_records(&mut self) {
        let marks = &mut self.lines.marks;
        let (_, middle, _) = marks.select_nth_unstable_by_key(MOST_MARKS / 2, |mark| mark.record);
        self.record_limit = middle.record;
        marks.retain(|mark| mark.record < self.record_limit);
    }

    pub fn finish(self) -> Lines {
        let mut lines = self.lines;
        lines.marks.sort_by_key(|mark| mark.record);
        let has_sites = |record: &u32| lines.site_counts[*record as usize] > 0;
        let (with_sites, without): (Vec<u32>, Vec<u32>) = (0..self.record_limit).partition(has_sites);
        lines.records = [with_sites, without].concat();
        lines
    }
}
