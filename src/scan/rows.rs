//! The columns of each hit. They are worked out on demand, so that a held hit stays small.

use std::ops::Range;
use std::sync::Arc;

use super::qvalues::QValues;
use super::{Hit, Search};
use crate::Progress;
use crate::alphabet::{Strand, packed_word};
use crate::motif::{Model, Scores};
use crate::sequence::{Locus, Store, WordBuffer};

/// Every column of one hit.
#[derive(Debug, Clone, Copy)]
pub struct Row<'a> {
    /// The index of the record that holds the hit.
    pub record: usize,
    /// The coordinates as they are reported.
    pub locus: Locus<'a>,
    /// The window's start in its own record, counted from 1.
    pub position: usize,
    /// The names of the regions that this row stands for.
    pub regions: &'a [&'a str],
    /// The window's start along its record, where the anchor is 0. It is `None` in a record without an anchor.
    pub rel_position: Option<i64>,
    /// The strand along the record, which for a region on the minus strand is not the genome's.
    pub rel_strand: Strand,
    /// The letters, in the motif's direction.
    pub word: &'a str,
    /// The plain, adjusted and relative scores.
    pub scores: Scores,
    /// The chance that a window of the background scores as high.
    pub p_value: f64,
    /// The Benjamini–Hochberg false discovery rate.
    pub q_value: f64,
}

/// Turns [`Hit`]s into [`Row`]s. It is quickest when the hits come in order.
pub struct Rows<'a> {
    search: &'a Search,
    q_values: Option<&'a QValues>,
    /// The record of the last hit, with its span, its anchor and its model.
    record: usize,
    record_span: Range<usize>,
    letters_before_anchor: Option<i64>,
    model: Arc<Model>,
    buffer: WordBuffer,
    has_region_names: bool,
    /// The regions that hold the last hit, and their names.
    holders: Vec<usize>,
    region_names: Vec<&'a str>,
}

impl<'a> Rows<'a> {
    /// For the hits of a scan that is still running. Their q-values are not known yet, and are given as 1.
    pub fn new(search: &'a Search) -> Self {
        Self {
            search,
            q_values: None,
            record: 0,
            record_span: 0..0,
            letters_before_anchor: None,
            model: search.model.clone(),
            buffer: WordBuffer::default(),
            has_region_names: search.sequences.has_region_names(),
            holders: Vec::new(),
            region_names: Vec::new(),
        }
    }

    pub(super) fn with_q_values(self, q_values: &'a QValues) -> Self {
        Self { q_values: Some(q_values), ..self }
    }

    /// Touches the letters of `hits`. They lie far apart, and loading them together lets their cache misses overlap.
    pub(crate) fn prefetch(&self, hits: &[Hit]) {
        let store = self.search.sequences.store();
        let log2_letters_per_byte = if store.is_protein() { 0 } else { 2 };
        let mut touched = 0;
        for hit in hits {
            touched ^= store.bytes()[hit.place.start() >> log2_letters_per_byte];
        }
        std::hint::black_box(touched);
    }

    /// The columns of `hit`, which must come from this search.
    #[inline]
    pub fn row(&mut self, hit: &Hit) -> Row<'_> {
        self.go_to(hit);
        let letters = self.search.sequences.read(hit.place, self.search.width(), 0, &mut self.buffer);
        let scores = self.model.scores_given(letters, hit.adj_score);
        let symbols = self.model.alphabet().letters();
        for code in letters.iter_mut() {
            *code = symbols[usize::from(*code)];
        }
        Row {
            word: std::str::from_utf8(self.buffer.first(self.search.width())).unwrap_or_default(),
            scores,
            q_value: self.q_values.map_or(1.0, |q_values| q_values.of(hit.p_value)),
            ..self.placed(hit)
        }
    }

    /// A number that hits share if they have the same word, scores, p-value and q-value. `None` unless the word alone
    /// decides those, and is short.
    #[inline]
    pub(crate) fn word_key(&self, hit: &Hit) -> Option<u64> {
        let sequences = &self.search.sequences;
        let width = self.search.width();
        let has_key = self.search.can_use_stripes() && !sequences.is_protein() && width <= Store::LETTERS_PER_READ;
        let letters = has_key.then(|| sequences.store().nucleotides(hit.place.start()))?;
        Some(packed_word(letters, width, hit.place.strand()))
    }

    /// As [`Rows::row`], for one who has the columns of its [word](Rows::word_key) already. Those are left blank.
    #[inline]
    pub(crate) fn row_without_word(&mut self, hit: &Hit) -> Row<'_> {
        self.go_to(hit);
        self.placed(hit)
    }

    #[inline(always)]
    fn go_to(&mut self, hit: &Hit) {
        let start = hit.place.start();
        if !self.record_span.contains(&start) {
            self.enter(self.search.sequences.record_at(start));
        }
        if self.has_region_names {
            self.name_regions(start..start + self.search.width());
        }
    }

    /// The columns that say where `hit` is.
    #[inline(always)]
    fn placed(&self, hit: &Hit) -> Row<'_> {
        let in_record = hit.place.start() - self.record_span.start;
        Row {
            record: self.record,
            locus: self.search.sequences.locus(self.record, hit.place, self.search.width()),
            position: in_record + 1,
            regions: &self.region_names,
            rel_position: self.letters_before_anchor.map(|before| in_record as i64 - before),
            rel_strand: hit.place.strand(),
            word: "",
            scores: Scores { score: 0.0, rel_score: 0.0, adj_score: hit.adj_score, rel_adj_score: 0.0 },
            p_value: hit.p_value,
            q_value: 1.0,
        }
    }

    fn name_regions(&mut self, window: Range<usize>) {
        let sequences = &self.search.sequences;
        self.region_names.clear();
        if !self.search.reports_sites_once() {
            return self.region_names.extend(sequences.region_name(self.record));
        }

        sequences.regions_holding(self.record, window, self.search.strands, &mut self.holders);
        for name in self.holders.iter().filter_map(|&holder| sequences.region_name(holder)) {
            if !self.region_names.contains(&name) {
                self.region_names.push(name);
            }
        }
    }

    fn enter(&mut self, record: usize) {
        self.record = record;
        self.record_span = self.search.sequences.record_span(record);
        self.letters_before_anchor = self.search.sequences.letters_before_anchor(record, self.search.upstream);
        // The scan built this very model, so building it again cannot fail.
        if self.search.per_record
            && let Ok(model) = self.search.model_for(record, &Progress::default())
        {
            self.model = model;
        }
    }
}
