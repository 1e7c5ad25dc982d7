//! The part of the input that the locus is of: one record, or a piece of a long one.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::edited::EditedLetters;
use crate::alphabet::Strand;
use crate::sequence::{Place, Sequences};
use crate::text::grouped;
use crate::track::{Ruler, Track};

/// A longer record is shown in pieces of this many letters, so that a whole library still follows a key.
pub const LONGEST_PART: usize = 20_000;

/// Names a part in a way that outlasts a change of the promoter's length or of the list of genes.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PartChoice {
    /// The name of the gene, region or record. If none has it, the first is taken.
    pub name: String,
    /// Which of those with that name, counted from 0.
    pub copy: usize,
    /// Which piece of a long record, counted from 0.
    pub piece: usize,
}

/// A record, or a piece of a long one.
#[derive(Debug, Clone, PartialEq)]
pub struct Part {
    /// The index of the record.
    pub record: usize,
    /// Its letters, counted along all records.
    pub span: Range<usize>,
    piece: usize,
}

fn name_of(sequences: &Sequences, record: usize) -> &str {
    sequences.region_name(record).unwrap_or(sequences.record_name(record))
}

fn pieces_in(sequences: &Sequences, record: usize) -> usize {
    sequences.record_span(record).len().div_ceil(LONGEST_PART).max(1)
}

impl PartChoice {
    /// The part that this names in `sequences`, which must have a record.
    pub fn find(&self, sequences: &Sequences) -> Part {
        let namesakes = (0..sequences.record_count()).filter(|&record| name_of(sequences, record) == self.name);
        match namesakes.take(self.copy.saturating_add(1)).last() {
            Some(record) => Part::new(sequences, record, self.piece),
            None => Part::new(sequences, 0, 0),
        }
    }
}

impl Part {
    /// A `piece` past the end of `record` is its last.
    pub fn new(sequences: &Sequences, record: usize, piece: usize) -> Self {
        let piece = piece.min(pieces_in(sequences, record) - 1);
        let whole = sequences.record_span(record);
        let start = whole.start + piece * LONGEST_PART;
        Self { record, span: start..whole.end.min(start + LONGEST_PART), piece }
    }

    /// The name of its gene, region or record.
    pub fn name<'a>(&self, sequences: &'a Sequences) -> &'a str {
        name_of(sequences, self.record)
    }

    /// What finds it again.
    pub fn choice(&self, sequences: &Sequences) -> PartChoice {
        let name = self.name(sequences);
        let copy = (0..self.record).filter(|&record| name_of(sequences, record) == name).count();
        PartChoice { name: name.to_owned(), copy, piece: self.piece }
    }

    /// The part after it. The first follows the last.
    pub fn next(&self, sequences: &Sequences) -> Self {
        if self.piece + 1 < pieces_in(sequences, self.record) {
            return Self::new(sequences, self.record, self.piece + 1);
        }
        Self::new(sequences, (self.record + 1) % sequences.record_count(), 0)
    }

    /// The part before it.
    pub fn previous(&self, sequences: &Sequences) -> Self {
        match self.piece.checked_sub(1) {
            Some(piece) => Self::new(sequences, self.record, piece),
            None => {
                Self::new(sequences, self.record.checked_sub(1).unwrap_or(sequences.record_count() - 1), usize::MAX)
            }
        }
    }

    /// As in `PHO5, II:430,852-431,951, − strand`.
    pub fn title(&self, sequences: &Sequences) -> String {
        let locus = sequences.locus(self.record, Place::new(self.span.start, Strand::Plus), self.span.len());
        if !sequences.has_genome_coordinates() && self.span == sequences.record_span(self.record) {
            return locus.sequence.to_owned();
        }
        let mut title = format!("{}:{}-{}", locus.sequence, grouped(locus.start), grouped(locus.end));
        if let Some(name) = sequences.region_name(self.record) {
            title = format!("{name}, {title}");
        }
        if locus.strand == Strand::Minus {
            title += ", − strand";
        }
        title
    }

    /// The offset of the transcription start, if there is one. `upstream` is the setting of that name.
    pub fn anchor(&self, sequences: &Sequences, upstream: Option<usize>) -> Option<i64> {
        Some(sequences.letters_before_anchor(self.record, upstream)? - (self.piece * LONGEST_PART) as i64)
    }

    /// Its `letters` on their rulers, with no sites yet.
    pub(super) fn track(&self, sequences: &Sequences, letters: EditedLetters, upstream: Option<usize>) -> Track {
        let mut track = Track {
            title: self.title(sequences),
            caption: String::new(),
            shown: 0..letters.text.len(),
            origins: letters.origins.iter().map(|origin| origin - self.span.start).collect(),
            letters: letters.text,
            is_edited: letters.is_edited,
            rulers: self.rulers(sequences, upstream),
            anchor: None,
            arrows: Vec::new(),
            lost: Vec::new(),
        };
        // Letters that were put in or taken out before the start move it.
        track.anchor = self.anchor(sequences, upstream).map(|anchor| {
            let inside = anchor.clamp(0, self.span.len() as i64);
            anchor - inside + track.offset_of(inside as usize) as i64
        });
        track
    }

    /// The distance from the transcription start, if there is one, and then the position that hits are reported at.
    fn rulers(&self, sequences: &Sequences, upstream: Option<usize>) -> Vec<Ruler> {
        let unit = if sequences.is_protein() { "residues" } else { "bp" };
        let from_start = self.anchor(sequences, upstream).map(|anchor| Ruler {
            label: format!("Distance from the transcription start ({unit})"),
            word: "from TSS".to_owned(),
            first: -anchor,
            is_reversed: false,
            is_signed: true,
        });
        let first = sequences.locus(self.record, Place::new(self.span.start, Strand::Plus), 1);
        let reported = Ruler {
            label: format!("Position on {} ({unit})", first.sequence),
            word: "position".to_owned(),
            first: first.start as i64,
            is_reversed: first.strand == Strand::Minus,
            is_signed: false,
        };
        from_start.into_iter().chain([reported]).collect()
    }
}
