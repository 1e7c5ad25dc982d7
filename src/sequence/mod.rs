//! Sequences in memory: all records end to end, with their names and known stretches beside them.

mod builder;
#[cfg(feature = "app")]
mod checksum;
mod composition;
mod genome;
mod place;
mod ranges;
mod records;
mod sample;
mod store;
pub(crate) mod stripes;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

pub use builder::Builder;
pub(crate) use builder::{LOWER_CASE, UNKNOWN};
use composition::CountCache;
use genome::Origins;
pub use genome::Region;
pub(crate) use genome::{
    ChromosomeNames, Genome, PlacedRecord, RecordIndex, WindowFinder, cut, leading_range, may_be_lifted, strand_named,
};
pub use place::{Locus, Place};
use ranges::without;
pub(crate) use ranges::{clipped, count_leading, overlapping, pieces, window_starts};
use records::Records;
pub use sample::Sample;
pub(crate) use store::{Store, pack_four};

use crate::alphabet::{Alphabet, Strand, Strands, reverse_complement};
use crate::motif::{MAX_ORDER, MAX_WIDTH};

/// Room for the letters of one window and its context.
#[derive(Debug, Clone)]
pub struct WordBuffer([u8; MAX_WIDTH + MAX_ORDER]);

impl Default for WordBuffer {
    fn default() -> Self {
        Self([0; _])
    }
}

impl WordBuffer {
    /// What the last read of `length` letters left.
    #[inline]
    pub(crate) fn first(&self, length: usize) -> &[u8] {
        &self.0[..length]
    }
}

/// How many windows some sequences have.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct WindowCounts {
    /// Those that hold only known letters.
    pub scored: usize,
    /// Those that hold an unknown letter.
    pub skipped: usize,
}

/// Loaded sequences. Positions count from 0 across all records.
///
/// A *stretch* is a longest run of known letters inside one record; windows exist only inside stretches.
#[derive(Debug)]
pub struct Sequences {
    store: Arc<Store>,
    records: Arc<Records>,
    /// Where the records lie in a genome, if that is known.
    origins: Option<Arc<Origins>>,
    stretches: Arc<Vec<Range<usize>>>,
    lower_case: Arc<Vec<Range<usize>>>,
    counts: CountCache,
    stripes: OnceLock<stripes::Stripes>,
    /// What a user should know about how these were read.
    pub notes: Vec<String>,
    /// What was left out or changed, which a user should hear even when notes are turned off.
    pub warnings: Vec<String>,
}

impl Sequences {
    /// Whether the letters are amino acids.
    pub fn is_protein(&self) -> bool {
        self.store.is_protein()
    }

    /// DNA or protein. RNA is stored as DNA.
    pub fn alphabet(&self) -> Alphabet {
        self.store.alphabet()
    }

    /// The number of letters, known or not.
    pub fn letters(&self) -> usize {
        self.store.len()
    }

    /// The number of letters that are neither ambiguous nor masked.
    pub fn known_letters(&self) -> usize {
        self.stretches.iter().map(Range::len).sum()
    }

    /// As [`Sequences::known_letters`], but a letter that a scan of `strands` meets in several records counts once.
    pub fn distinct_known_letters(&self, strands: Strands) -> usize {
        self.window_counts(1, strands).scored / strands.each().len()
    }

    /// The number of records. They are numbered from 0.
    pub fn record_count(&self) -> usize {
        self.records.count()
    }

    /// The positions of a record's letters.
    pub fn record_span(&self, record: usize) -> Range<usize> {
        self.records.span(record)
    }

    /// The record that holds `position`.
    pub fn record_at(&self, position: usize) -> usize {
        self.records.at(position)
    }

    /// As [`Sequences::record_at`], and quicker if it lies a little after the record `from`.
    #[inline]
    pub(crate) fn record_at_or_after(&self, from: usize, position: usize) -> usize {
        self.records.at_or_after(from, position)
    }

    /// Unique among the records. For a region it is `name::chromosome:start-end(strand)`, less what the region lacks.
    pub fn record_name(&self, record: usize) -> &str {
        self.records.name(record)
    }

    /// Whether a [`Place`] means the same letters in both.
    pub fn shares_positions(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.store, &other.store)
    }

    pub(crate) fn store(&self) -> &Store {
        &self.store
    }

    /// The stretches that overlap `span`, whole.
    pub fn stretches_in(&self, span: Range<usize>) -> &[Range<usize>] {
        overlapping(&self.stretches, span)
    }

    /// The windows of `width` on all of `strands`. One that several records hold counts once.
    pub fn window_counts(&self, width: usize, strands: Strands) -> WindowCounts {
        if let Some(&known) = self.counts.windows().get(&(width, strands)) {
            return known;
        }
        let scored = self.count_new_windows(self.stretches.iter().cloned(), width, strands) * strands.each().len();
        let all = self.count_new_windows(self.records.spans(), width, strands) * strands.each().len();
        let counts = WindowCounts { scored, skipped: all - scored };
        self.counts.windows().insert((width, strands), counts);
        counts
    }

    /// The window at `place` in its strand's direction, after up to `context` letters of its `stretch`.
    #[inline]
    pub fn read_in<'a>(
        &self,
        stretch: &Range<usize>,
        place: Place,
        width: usize,
        context: usize,
        buffer: &'a mut WordBuffer,
    ) -> &'a mut [u8] {
        let start = place.start();
        let end = start + width;
        let span = match place.strand() {
            Strand::Plus => start.saturating_sub(context).max(stretch.start)..end,
            Strand::Minus => start..(end + context).min(stretch.end),
        };

        let letters = &mut buffer.0[..span.len()];
        self.store.read(span.start, letters);
        if place.strand() == Strand::Minus {
            reverse_complement(letters);
        }
        letters
    }

    /// As [`Sequences::read_in`], finding the stretch.
    #[inline]
    pub fn read<'a>(&self, place: Place, width: usize, context: usize, buffer: &'a mut WordBuffer) -> &'a mut [u8] {
        let window = place.start()..place.start() + width;
        let stretch = if context == 0 { None } else { self.stretches_in(window.clone()).first() };
        self.read_in(stretch.unwrap_or(&window), place, width, context, buffer)
    }

    /// The codes of `span` on the plus strand, with `None` for an unknown letter.
    pub fn codes(&self, span: Range<usize>) -> Vec<Option<u8>> {
        let mut stored = vec![0; span.len()];
        self.store.read(span.start, &mut stored);

        let mut codes = vec![None; span.len()];
        for stretch in self.stretches_in(span.clone()) {
            for position in clipped(stretch, &span) {
                codes[position - span.start] = Some(stored[position - span.start]);
            }
        }
        codes
    }

    /// The letters of `span` in the case that they were read in. An unknown one is N, or in protein X.
    pub fn text(&self, span: Range<usize>) -> Vec<u8> {
        let letters = self.alphabet().letters();
        let unknown = if self.is_protein() { b'X' } else { b'N' };
        let mut text = vec![0; span.len()];
        self.read_flagged(span.start, &mut text);
        for code in &mut text {
            let letter = letters.get(usize::from(*code & !LOWER_CASE)).copied().unwrap_or(unknown);
            *code = letter | *code & LOWER_CASE;
        }
        text
    }

    /// Fills `codes` with the letters from `start` on, and with [`UNKNOWN`] for those that are.
    pub(crate) fn read_codes(&self, start: usize, codes: &mut [u8]) {
        let span = start..start + codes.len();
        self.store.read(start, codes);
        let stretches = self.stretches_in(span.clone());
        if stretches.first().is_some_and(|only| only.start <= span.start && span.end <= only.end) {
            return;
        }
        for unknown in without(std::iter::once(span), stretches) {
            codes[unknown.start - start..unknown.end - start].fill(UNKNOWN);
        }
    }

    /// Fills `codes` with the letters from `start` on, flagged with [`UNKNOWN`] and [`LOWER_CASE`].
    fn read_flagged(&self, start: usize, codes: &mut [u8]) {
        let span = start..start + codes.len();
        self.store.read(start, codes);

        let unknown = without(std::iter::once(span.clone()), self.stretches_in(span.clone()));
        flag_runs(codes, start, &unknown, UNKNOWN);
        flag_runs(codes, start, &self.lower_case, LOWER_CASE);
    }

    /// Whether any letter was written in lower case, as repeats often are.
    pub fn has_lower_case(&self) -> bool {
        !self.lower_case.is_empty()
    }

    /// The same sequences with lower-case letters treated as unknown.
    pub fn with_lower_case_masked(&self) -> Self {
        let stretches = without(self.stretches.iter().cloned(), &self.lower_case);
        Self { stretches: Arc::new(stretches), ..self.share() }
    }

    /// The same records without genome coordinates, and with unknown letters in `spans`, which are sorted by start.
    pub(crate) fn with_masked(&self, spans: &[Range<usize>]) -> Self {
        let stretches = without(self.stretches.iter().cloned(), spans);
        Self { stretches: Arc::new(stretches), origins: None, ..self.share() }
    }

    /// A copy that shares the letters, to be changed in some other respect.
    fn share(&self) -> Self {
        Self {
            store: self.store.clone(),
            records: self.records.clone(),
            origins: self.origins.clone(),
            stretches: self.stretches.clone(),
            lower_case: self.lower_case.clone(),
            counts: CountCache::default(),
            stripes: OnceLock::new(),
            notes: self.notes.clone(),
            warnings: self.warnings.clone(),
        }
    }

    /// The memory that the letters, names and stretches take.
    pub fn bytes(&self) -> usize {
        self.store.bytes().len()
            + self.records.bytes()
            + self.origins.as_ref().map_or(0, |origins| origins.bytes())
            + size_of_val(&self.stretches[..])
            + size_of_val(&self.lower_case[..])
    }
}

/// Sets `flag` on those of `codes`, the letters from `start` on, that lie in one of the sorted `runs`.
pub(crate) fn flag_runs(codes: &mut [u8], start: usize, runs: &[Range<usize>], flag: u8) {
    let span = start..start + codes.len();
    for run in overlapping(runs, span.clone()) {
        let run = clipped(run, &span);
        for code in &mut codes[run.start - start..run.end - start] {
            *code |= flag;
        }
    }
}
