//! A second copy of the nucleotides, laid out for scanning with many motifs.
//!
//! The stretches are cut into short pieces, and [`LANES`] pieces stand side by side. A vector then holds the same
//! position of many pieces, so that every load is aligned and each lane keeps the best score of its own piece.

use std::cmp::Reverse;
use std::ops::Range;

use super::{Sequences, Store, pieces};

/// The pieces that stand side by side, which is the bytes of the widest vector.
pub(crate) const LANES: usize = 64;
/// The most letters of a piece.
pub(crate) const PIECE_LETTERS: usize = 256;
/// The widest window, whose letters fill 64 bits.
pub(crate) const WIDEST_WINDOW: usize = 32;
/// The most windows that start in a piece. Its other letters complete them, and also begin the next piece.
pub(crate) const PIECE_WINDOWS: usize = PIECE_LETTERS - WIDEST_WINDOW;
/// The positions whose pieces are sorted and grouped together, and scanned by one thread.
pub(crate) const SECTION: usize = 1 << 18;
/// Rows after the last letter of a group, so that its last windows can be read as whole words and vectors.
pub(crate) const SPARE_ROWS: usize = 3;

/// The longest unit of a tandem repeat that is looked for. A longer one has too few copies in a piece to be slow.
const LONGEST_PERIOD: usize = 12;
/// Fewer letters would leave most lanes empty.
const FEWEST_LETTERS: usize = 1 << 13;
/// The copy takes a third of a byte for each letter, which a whole genome should not pay.
const MOST_LETTERS: usize = 1 << 28;

/// A byte for each lane.
#[derive(Debug, Clone, Copy)]
#[repr(align(64))]
pub(crate) struct LaneBytes(pub [u8; LANES]);

#[derive(Debug)]
pub(crate) struct Stripes {
    sections: Vec<Vec<Group>>,
    /// The letters of each record's longest piece, in rising order.
    longest_pieces: Vec<u16>,
}

/// Pieces side by side, the longest first. A lane without a piece has no letters.
#[derive(Debug)]
pub(crate) struct Group {
    /// Each byte holds four nucleotides, the first in the lowest bits.
    pub rows: Vec<LaneBytes>,
    /// The position of each piece's first letter.
    pub starts: [u32; LANES],
    pub letters: [u16; LANES],
    pub records: [u32; LANES],
    /// After this many windows a piece only repeats itself. For most pieces that is [`PIECE_WINDOWS`].
    pub periods: [u8; LANES],
}

struct Piece {
    span: Range<usize>,
    record: usize,
}

impl Stripes {
    fn new(sequences: &Sequences) -> Self {
        let section = |span: Range<usize>| {
            let mut pieces = pieces_starting_in(sequences, span);
            // A group takes as long as its longest piece.
            pieces.sort_by_key(|piece| Reverse(piece.span.len()));
            pieces.chunks(LANES).map(|pieces| Group::new(sequences, pieces)).collect()
        };
        let sections: Vec<Vec<Group>> = pieces(0..sequences.letters(), SECTION).map(section).collect();

        let mut longest_pieces = vec![0; sequences.record_count()];
        for group in sections.iter().flatten() {
            for (&record, &letters) in group.records.iter().zip(&group.letters) {
                longest_pieces[record as usize] = letters.max(longest_pieces[record as usize]);
            }
        }
        longest_pieces.sort_unstable();
        Self { sections, longest_pieces }
    }

    /// The letters of the longest piece of each record that has a window of `width`, in rising order.
    pub fn longest_pieces(&self, width: usize) -> &[u16] {
        &self.longest_pieces[self.longest_pieces.partition_point(|&letters| usize::from(letters) < width)..]
    }

    /// The groups of the section that holds `position`. Their windows all come before those of the next section.
    pub fn section_at(&self, position: usize) -> &[Group] {
        &self.sections[position / SECTION]
    }

    pub fn sections(&self) -> &[Vec<Group>] {
        &self.sections
    }
}

fn pieces_starting_in(sequences: &Sequences, section: Range<usize>) -> Vec<Piece> {
    let mut pieces = Vec::new();
    let mut record = sequences.record_at(section.start);
    for stretch in sequences.stretches_in(section.clone()) {
        while sequences.record_span(record).end <= stretch.start {
            record += 1;
        }
        let skipped = section.start.saturating_sub(stretch.start).next_multiple_of(PIECE_WINDOWS);
        for start in (stretch.start + skipped..stretch.end.min(section.end)).step_by(PIECE_WINDOWS) {
            pieces.push(Piece { span: start..stretch.end.min(start + PIECE_LETTERS), record });
        }
    }
    pieces
}

/// The length of the unit, if all of `span` is one tandem repeat.
fn period_of(store: &Store, span: &Range<usize>) -> Option<usize> {
    /// The letters that are compared at a time. One read of the store gives these and a period more.
    const COMPARED: usize = 16;

    let last = span.end.checked_sub(COMPARED + LONGEST_PERIOD).filter(|&last| last >= span.start)?;
    let repeats = |letters: u64, period: usize| (letters ^ letters >> (2 * period)) as u32 == 0;
    let first_letters = store.nucleotides(span.start);
    let period = (1..=LONGEST_PERIOD).find(|&period| repeats(first_letters, period))?;

    let mut starts = (span.start..last).step_by(COMPARED).chain([last, span.end - COMPARED - period]);
    starts.all(|start| repeats(store.nucleotides(start), period)).then_some(period)
}

impl Group {
    fn new(sequences: &Sequences, pieces: &[Piece]) -> Self {
        /// The whole bytes that one read of the store gives.
        const BYTES_PER_READ: usize = 7;

        let rows = vec![LaneBytes([0; LANES]); pieces[0].span.len() / 4 + SPARE_ROWS];
        let mut group = Self {
            rows,
            starts: [0; LANES],
            letters: [0; LANES],
            records: [0; LANES],
            periods: [PIECE_WINDOWS as u8; LANES],
        };
        for (lane, Piece { span, record }) in pieces.iter().enumerate() {
            group.starts[lane] = span.start as u32;
            group.letters[lane] = span.len() as u16;
            group.records[lane] = *record as u32;
            group.periods[lane] = period_of(sequences.store(), span).unwrap_or(PIECE_WINDOWS) as u8;
            for (rows, start) in group.rows.chunks_mut(BYTES_PER_READ).zip(span.clone().step_by(4 * BYTES_PER_READ)) {
                for (row, byte) in rows.iter_mut().zip(sequences.store().nucleotides(start).to_le_bytes()) {
                    row.0[lane] = byte;
                }
            }
        }
        group
    }

    #[inline(always)]
    pub fn is_periodic(&self, lane: usize) -> bool {
        usize::from(self.periods[lane]) < PIECE_WINDOWS
    }

    /// The starts of the later windows of a lane that have the same letters as the one at `start`.
    pub fn copies(&self, lane: usize, start: usize, width: usize) -> impl Iterator<Item = usize> {
        let period = usize::from(self.periods[lane]);
        let windows = (usize::from(self.letters[lane]) + 1 - width).min(PIECE_WINDOWS);
        (start + period..self.starts[lane] as usize + windows).step_by(period)
    }

    /// At least `width` nucleotides of a lane from `offset` on, the first in the lowest bits.
    #[inline(always)]
    pub fn letters_at(&self, lane: usize, offset: usize, width: usize) -> u64 {
        let rows = &self.rows[offset / 4..];
        let mut later = 0;
        for row in rows[1..=(width + 2) / 4].iter().rev() {
            later = later << 8 | u64::from(row.0[lane]);
        }
        let skipped = 2 * (offset % 4);
        u64::from(rows[0].0[lane]) >> skipped | later << (8 - skipped)
    }
}

impl Sequences {
    /// Makes later scans quicker, at the cost of about ten of them. It changes no hit.
    pub fn prepare_for_many_scans(&self) {
        if !self.is_protein() && (FEWEST_LETTERS..=MOST_LETTERS).contains(&self.letters()) {
            self.stripes.get_or_init(|| Stripes::new(self));
        }
    }

    /// `None` unless [`Sequences::prepare_for_many_scans`] has made them.
    pub(crate) fn stripes(&self) -> Option<&Stripes> {
        self.stripes.get()
    }
}
