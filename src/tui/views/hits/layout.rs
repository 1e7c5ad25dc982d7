//! Which columns a list of hits has room for. The less useful ones go before a match or a name is cut.

use strum::IntoEnumIterator;
use unicode_width::UnicodeWidthStr;

use crate::formats::hits::RegionColumns;
use crate::study::HitColumn;
use crate::tui::results::Scan;

/// A name gets this much room before the strand and the scores get any.
const RECOGNISABLE_NAME: usize = 12;
/// A name that is longer than this waits for room until every other column has its own.
const USUAL_NAME: usize = 24;
const LONGEST_NAME: usize = 40;

/// The column that a list is sorted by.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Sorting {
    pub column: HitColumn,
    pub reversed: bool,
}

#[derive(Clone, Copy)]
pub struct Column {
    pub kind: HitColumn,
    pub width: usize,
}

impl Column {
    pub fn holds_text(self) -> bool {
        matches!(self.kind, HitColumn::Sequence | HitColumn::Region | HitColumn::Match)
    }

    /// Two headings have a short form for a narrow column. That of the sorted column ends in an arrow.
    pub fn heading(self, sorting: Option<Sorting>) -> String {
        let arrow = match sorting.filter(|sorting| sorting.column == self.kind) {
            Some(sorting) if sorting.reversed == self.kind.best_is_highest() => "▴",
            Some(_) => "▾",
            None => "",
        };
        let is_narrow = self.width < self.kind.heading().len() + arrow.width();
        let name = match self.kind {
            HitColumn::Sequence if is_narrow => "seq",
            HitColumn::Strand if is_narrow => "±",
            kind => kind.heading(),
        };
        format!("{name}{arrow}")
    }
}

/// The columns that have been given room so far.
#[derive(Clone)]
struct Chosen {
    /// Each with the width of its cells.
    columns: Vec<Column>,
    room: usize,
    sorting: Option<Sorting>,
}

impl Chosen {
    /// The columns in the table's order, each wide enough for its heading.
    fn laid_out(&self) -> Vec<Column> {
        let mut columns = Vec::new();
        // The room after the heading of a text column, which the heading of a number after it may use.
        let mut spare = 0;
        for kind in HitColumn::iter() {
            let Some(&column) = self.columns.iter().find(|column| column.kind == kind) else { continue };
            let heading = column.heading(self.sorting).width();
            let needed = if column.holds_text() { heading } else { heading.saturating_sub(spare) };
            let width = column.width.max(needed);
            spare = if column.holds_text() { width - heading } else { 0 };
            columns.push(Column { kind, width });
        }
        columns
    }

    fn width_of(&self, kind: HitColumn) -> Option<usize> {
        self.columns.iter().find(|column| column.kind == kind).map(|column| column.width)
    }

    /// Adds or widens a column if there is room. Returns whether it now has `width`.
    fn add(&mut self, kind: HitColumn, width: usize) -> bool {
        if self.width_of(kind) >= Some(width) {
            return true;
        }
        let mut tried = self.clone();
        tried.columns.retain(|column| column.kind != kind);
        tried.columns.push(Column { kind, width });
        let with_gaps: usize = tried.laid_out().iter().map(|column| column.width + 1).sum();
        let fits = with_gaps <= self.room + 1;
        if fits {
            *self = tried;
        }
        fits
    }

    /// Gives a column as much of `width` as there is room for, but no less than `least`.
    fn add_up_to(&mut self, kind: HitColumn, least: usize, width: usize) {
        for width in (least.min(width)..=width).rev() {
            if self.add(kind, width) {
                return;
            }
        }
    }
}

/// The width that a column's cells need.
fn cell_width(kind: HitColumn, scan: &Scan, match_width: usize) -> usize {
    match kind {
        HitColumn::Sequence => scan.accession_width.min(USUAL_NAME),
        HitColumn::Region => scan.region_width.min(USUAL_NAME),
        HitColumn::Start => scan.start_width,
        HitColumn::Strand | HitColumn::RelStrand => 1,
        HitColumn::Match => match_width,
        HitColumn::Score | HitColumn::AdjScore | HitColumn::RelScore | HitColumn::RelAdjScore => 5,
        HitColumn::RelPosition => 6,
        HitColumn::PValue | HitColumn::QValue => 7,
    }
}

/// The columns that fit in `room`, in the table's order.
pub fn choose(room: usize, scan: &Scan, match_width: usize, sorting: Option<Sorting>) -> Vec<Column> {
    use HitColumn::*;
    let sequences = &scan.search.sequences;
    let of_regions = RegionColumns::in_search(&scan.search);
    let sorted = sorting.unwrap_or_default().column;
    let width = |kind| cell_width(kind, scan, match_width);

    // A gene's name, and the place and direction along it, say more than the same on a chromosome.
    let name = if of_regions.region && sorted != Sequence { Region } else { Sequence };
    let position = if name == Region && of_regions.rel_position { RelPosition } else { Start };
    let direction = if position == RelPosition && of_regions.rel_strand { RelStrand } else { Strand };
    let says_something = |kind: HitColumn| match kind {
        Sequence => sequences.record_count() > 1 || sequences.has_genome_coordinates() || sorted == Sequence,
        Strand => !sequences.is_protein(),
        _ => kind.is_among(of_regions),
    };
    let add_each = |chosen: &mut Chosen, kinds: &[HitColumn]| {
        for &kind in kinds.iter().filter(|&&kind| says_something(kind)) {
            chosen.add(kind, width(kind));
        }
    };

    let mut chosen = Chosen { columns: Vec::new(), room, sorting };
    add_each(&mut chosen, &[position, direction, Match]);
    if says_something(name) {
        chosen.add(name, width(name).min(RECOGNISABLE_NAME));
    }
    add_each(&mut chosen, &[sorted, PValue]);
    // Only a match that is nearly as wide as the list is still without room.
    chosen.add_up_to(Match, 1, match_width);
    if says_something(name) {
        chosen.add_up_to(name, RECOGNISABLE_NAME, width(name));
    }

    if sequences.has_genome_coordinates() {
        add_each(&mut chosen, &[RelPosition]);
    }
    add_each(&mut chosen, &[AdjScore, RelStrand, Sequence, Start, Strand, RelPosition, QValue]);

    // What is left goes first to headings that stand in full over their own columns.
    let full_width = |kind: HitColumn| width(kind).max(kind.heading().len() + usize::from(kind == sorted));
    for Column { kind, .. } in chosen.columns.clone() {
        chosen.add(kind, full_width(kind));
    }
    for kind in [RelScore, Score, RelAdjScore, Sequence] {
        chosen.add(kind, full_width(kind));
    }
    chosen.add(Sequence, scan.name_width.min(LONGEST_NAME));
    chosen.laid_out()
}
