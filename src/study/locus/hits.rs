//! The hits of many motifs in one part of the input. Without edits they are those that `scan` finds there.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::edited::EditedLetters;
use super::part::Part;
use crate::alphabet::Strand;
use crate::error::bail;
use crate::motif::{MAX_ORDER, MAX_WIDTH, Motif};
use crate::scan::{Cutoff, Hit, Keep, ScanResult, Search};
use crate::sequence::{Builder, Place, Sequences, clipped};
use crate::session::Edits;
use crate::study::Inputs;
use crate::text::grouped;
use crate::{Progress, Result};

/// With more hits than this a cutoff is too loose to draw, and folding them would not follow a key.
const MOST_HITS: usize = 200_000;
/// A window that starts in a piece of a record, and its context, reach at most this far outside it.
const MARGIN: usize = MAX_WIDTH + MAX_ORDER;
/// A motif that is kept ready takes about 100 kB, so those after this many are made ready each time.
const MOST_KEPT: usize = 3000;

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
    /// Its end, likewise.
    pub end: usize,
    /// Its strand, likewise.
    pub strand: Strand,
    /// Its start, where the transcription start is 0.
    pub rel_position: Option<i64>,
    /// Its letters, in the motif's direction.
    pub word: String,
    /// Whether any of them has been edited, so that the input has no such hit.
    pub is_edited: bool,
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
#[derive(Default)]
pub(super) struct MotifHits {
    pub hits: Vec<LocusHit>,
    /// How many the background alone would give.
    pub by_chance: f64,
}

/// Each motif's filter and p-values, which cost far more than the scan of a promoter does.
pub struct ReadyMotifs {
    by_motif: Vec<OnceLock<ReadyMotif>>,
}

struct ReadyMotif {
    /// A scan of any letters, to be repeated in others.
    scan: ScanResult,
    /// The share of background windows that are hits.
    share_by_chance: f64,
}

impl ReadyMotifs {
    pub(super) fn new(motifs: usize) -> Self {
        Self { by_motif: (0..motifs.min(MOST_KEPT)).map(|_| OnceLock::new()).collect() }
    }
}

/// A copy of a part with its margins and edits, as one record.
pub(super) struct Excerpt<'a> {
    inputs: &'a Inputs,
    part: &'a Part,
    letters: EditedLetters,
    sequences: Arc<Sequences>,
    /// The offsets of the part itself.
    inside: Range<usize>,
}

impl<'a> Excerpt<'a> {
    pub fn new(inputs: &'a Inputs, part: &'a Part, edits: &Edits) -> Result<Self> {
        let whole = &inputs.data.sequences;
        let record = whole.record_span(part.record);
        if inputs.settings.keep == Keep::BestPerSequence && part.span != record {
            bail!("the best hit of a record this long may lie in another piece of it; set keep to all");
        }
        let copied = clipped(&(part.span.start.saturating_sub(MARGIN)..part.span.end + MARGIN), &record);
        let letters = EditedLetters::new(whole, part.record, copied, edits)?;

        let mut builder = Builder::new(whole.alphabet());
        builder.start_record("locus")?;
        builder.extend(letters.text.iter().map(|&letter| whole.alphabet().code(letter)))?;
        Ok(Self {
            inputs,
            part,
            inside: letters.offsets_of(&part.span),
            letters,
            sequences: Arc::new(builder.finish()?),
        })
    }

    /// The hits of each of the motifs. Those that are not `wanted` get none.
    pub fn scan(&self, ready: &ReadyMotifs, wanted: &[bool], progress: &Progress) -> Result<Vec<MotifHits>> {
        let held = AtomicUsize::new(0);
        let scan_one = |motif: usize| {
            if !wanted[motif] {
                return Ok(MotifHits::default());
            }
            let one_motif = progress.nested();
            let slot = ready.by_motif.get(motif);
            let found = match slot.and_then(OnceLock::get) {
                Some(ready) => {
                    self.hits_in(&ready.scan.repeated_in(self.sequences.clone(), usize::MAX, &one_motif)?, ready)
                }
                None => {
                    let ready = self.first_scan(&self.inputs.motifs[motif], &one_motif)?;
                    let found = self.hits_in(&ready.scan, &ready);
                    if let Some(slot) = slot {
                        slot.get_or_init(|| ready);
                    }
                    found
                }
            };
            if held.fetch_add(found.hits.len(), Relaxed) + found.hits.len() > MOST_HITS {
                bail!("more than {} hits are too many to lay out; make the cutoff stricter", grouped(MOST_HITS));
            }
            progress.advance(1)?;
            Ok(found)
        };
        progress.start(wanted.len());
        (0..wanted.len()).into_par_iter().map(scan_one).collect()
    }

    /// The background, and a cutoff such as `q:0.05`, are those of the whole input.
    fn first_scan(&self, motif: &Arc<Motif>, progress: &Progress) -> Result<ReadyMotif> {
        let whole = self.inputs.search(motif, progress)?;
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
            ..whole
        };
        let scan = search.run(usize::MAX, progress)?;
        Ok(ReadyMotif { share_by_chance: scan.threshold(progress)?.p_value, scan })
    }

    fn hits_in(&self, found: &ScanResult, ready: &ReadyMotif) -> MotifHits {
        let whole = &self.inputs.data.sequences;
        let anchor = self.part.anchor(whole, self.inputs.settings.upstream);
        let width = found.search().width();
        let mut rows = found.rows();
        let mut hits = Vec::new();
        for hit in found.held.iter().filter(|hit| self.inside.contains(&hit.place.start())) {
            let span = hit.place.start()..hit.place.start() + width;
            let first = self.letters.origins[span.start];
            let place = Place::new(first, hit.place.strand());
            let reported = whole.locus(self.part.record, place, self.letters.origins[span.end - 1] + 1 - first);
            hits.push(LocusHit {
                motif: found.search().model.motif().clone(),
                hit: Hit { place, ..*hit },
                span: span.start - self.inside.start..span.end - self.inside.start,
                start: reported.start,
                end: reported.end,
                strand: reported.strand,
                rel_position: anchor.map(|anchor| (first - self.part.span.start) as i64 - anchor),
                word: rows.row(hit).word.to_owned(),
                is_edited: reported.end + 1 - reported.start != width || self.letters.is_edited[span].contains(&true),
            });
        }
        let share_in_part = self.inside.len() as f64 / self.sequences.letters().max(1) as f64;
        MotifHits { hits, by_chance: ready.share_by_chance * found.windows as f64 * share_in_part }
    }
}
