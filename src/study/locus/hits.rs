//! The hits of many motifs in one part of the input. They are those that `scan` finds there.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::part::Part;
use crate::alphabet::Strand;
use crate::error::bail;
use crate::motif::{MAX_ORDER, MAX_WIDTH, Motif};
use crate::scan::{Cutoff, Hit, Keep, Rows, Search};
use crate::sequence::{Place, Sequences, clipped};
use crate::study::Inputs;
use crate::text::grouped;
use crate::{Progress, Result};

/// With more hits than this a cutoff is too loose to draw, and folding them would not follow a key.
const MOST_HITS: usize = 200_000;
/// A window that starts in a piece of a record, and its context, reach at most this far outside it.
const MARGIN: usize = MAX_WIDTH + MAX_ORDER;

/// A hit of one motif in a locus.
#[derive(Debug, Clone)]
pub struct LocusHit {
    /// The motif that it is a hit of.
    pub motif: Arc<Motif>,
    /// Its place among all records, its score and its p-value.
    pub hit: Hit,
    /// The letters that it covers, counted from 0 along the locus.
    pub span: Range<usize>,
    /// Its start as `scan` reports it.
    pub start: usize,
    /// Its strand as `scan` reports it.
    pub strand: Strand,
    /// Its start, where the transcription start is 0.
    pub rel_position: Option<i64>,
    /// Its letters, in the motif's direction.
    pub word: String,
}

impl LocusHit {
    /// What tells it from any other hit, under any settings.
    pub fn identity(&self) -> HitIdentity {
        HitIdentity { motif: self.motif.id.clone(), start: self.start, is_minus: self.strand == Strand::Minus }
    }
}

/// A motif's ID with a place in the genome.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct HitIdentity {
    motif: String,
    start: usize,
    is_minus: bool,
}

/// One motif's hits.
pub(super) struct MotifHits {
    pub hits: Vec<LocusHit>,
    /// How many the background alone would give.
    pub by_chance: f64,
}

/// Scans `part` for each motif.
pub(super) fn scan(inputs: &Inputs, part: &Part, progress: &Progress) -> Result<Vec<MotifHits>> {
    let sequences = &inputs.data.sequences;
    let with_margin = part.span.start.saturating_sub(MARGIN)..part.span.end + MARGIN;
    let copied = clipped(&with_margin, &sequences.record_span(part.record));
    let excerpt =
        Excerpt { sequences: Arc::new(sequences.excerpts(std::slice::from_ref(&copied))?), start: copied.start, part };

    let held = AtomicUsize::new(0);
    let scan_one = |motif: &Arc<Motif>| {
        let one_motif = progress.nested();
        let found = excerpt.hits_of(&inputs.search(motif, &one_motif)?, &one_motif)?;
        if held.fetch_add(found.hits.len(), Relaxed) + found.hits.len() > MOST_HITS {
            bail!("more than {} hits are too many to lay out; make the cutoff stricter", grouped(MOST_HITS));
        }
        progress.advance(1)?;
        Ok(found)
    };
    progress.start(inputs.motifs.len());
    inputs.motifs.par_iter().map(scan_one).collect()
}

/// A copy of the part with its margins, as one record.
struct Excerpt<'a> {
    sequences: Arc<Sequences>,
    /// Where it starts among all records.
    start: usize,
    part: &'a Part,
}

impl Excerpt<'_> {
    /// The background, and a cutoff such as `q:0.05`, are those of the whole input.
    fn hits_of(&self, whole: &Search, progress: &Progress) -> Result<MotifHits> {
        let is_whole_record = self.part.span == whole.sequences.record_span(self.part.record);
        if whole.keep == Keep::BestPerSequence && !is_whole_record {
            bail!("the best hit of a record this long may lie in another piece of it; set keep to all");
        }
        let cutoff = match whole.settle(progress)? {
            // No window of the input satisfies it, though one might among the few of this part.
            Cutoff::Q(_) | Cutoff::Best(_) => Cutoff::Adj(f64::INFINITY),
            settled => settled,
        };
        let search = Search {
            model: whole.model_for(self.part.record, progress)?,
            sequences: self.sequences.clone(),
            per_record: false,
            cutoff,
            ..whole.clone()
        };
        let found = search.run(usize::MAX, progress)?;

        let mut rows = Rows::new(whole);
        let mut hits = Vec::new();
        for hit in &found.held {
            let place = Place::new(self.start + hit.place.start(), hit.place.strand());
            if !self.part.span.contains(&place.start()) {
                continue;
            }
            let hit = Hit { place, ..*hit };
            let row = rows.row(&hit);
            let offset = place.start() - self.part.span.start;
            hits.push(LocusHit {
                motif: whole.model.motif().clone(),
                hit,
                span: offset..offset + whole.width(),
                start: row.locus.start,
                strand: row.locus.strand,
                rel_position: row.rel_position,
                word: row.word.to_owned(),
            });
        }
        let share_in_part = self.part.span.len() as f64 / self.sequences.letters().max(1) as f64;
        Ok(MotifHits { hits, by_chance: found.threshold(progress)?.p_value * found.windows as f64 * share_in_part })
    }
}
