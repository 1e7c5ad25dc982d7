//! The headings and rows of a list of hits, and the lines that say what its columns mean.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use super::layout::{self, Column, Sorting};
use crate::scan::Row;
use crate::session::Mark;
use crate::study::HitColumn;
use crate::tui::draw::{Canvas, Target, chance, compact, fit, fit_name, take_top};
use crate::tui::results::{ListedHit, Scan};
use crate::tui::state::State;

/// The cursor, the sign of a change, and the mark, which keeps that sign from reading as part of a position.
const GUTTER: u16 = 3;
/// The columns that need explaining, those that need it most first.
const EXPLAINED: [HitColumn; 8] = [
    HitColumn::AdjScore,
    HitColumn::RelPosition,
    HitColumn::RelStrand,
    HitColumn::Score,
    HitColumn::RelScore,
    HitColumn::RelAdjScore,
    HitColumn::PValue,
    HitColumn::QValue,
];
/// A list gives one line in this many to explanations, besides the rows that it leaves empty.
const ROWS_TO_AN_EXPLANATION: usize = 7;

pub struct Columns {
    columns: Vec<Column>,
    sorting: Option<Sorting>,
}

impl Column {
    fn padded(self, text: &str) -> String {
        match self.kind {
            HitColumn::Sequence | HitColumn::Region => fit_name(text, self.width),
            HitColumn::Match => fit(text, self.width),
            HitColumn::Strand | HitColumn::RelStrand => format!("{text:^0$}", self.width),
            _ => format!("{text:>0$}", self.width),
        }
    }

    fn cell(self, row: &Row<'_>, has_q_values: bool) -> String {
        let value = self.kind.value(row).unwrap_or_default();
        let text = match self.kind {
            HitColumn::Sequence => row.locus.sequence.to_owned(),
            HitColumn::Region => row.regions.join(","),
            HitColumn::RelStrand => row.rel_strand.sign().to_owned(),
            HitColumn::RelPosition if row.rel_position.is_none() => String::new(),
            HitColumn::Match => row.word.to_owned(),
            HitColumn::Strand => row.locus.strand.sign().to_owned(),
            HitColumn::Start | HitColumn::RelPosition => value.to_string(),
            HitColumn::Score | HitColumn::AdjScore => compact(value, self.width.min(6), 2),
            HitColumn::RelScore | HitColumn::RelAdjScore => compact(value, self.width, 3),
            HitColumn::QValue if !has_q_values => "…".to_owned(),
            HitColumn::PValue | HitColumn::QValue => chance(value),
        };
        self.padded(&text)
    }
}

impl Columns {
    /// The columns that fit in `width`, for matches of up to `match_width` letters.
    pub fn new(width: u16, scan: &Scan, match_width: usize, sorting: Option<Sorting>) -> Self {
        let room = usize::from(width.saturating_sub(GUTTER));
        Self { columns: layout::choose(room, scan, match_width, sorting), sorting }
    }

    /// Takes the top row of `area`.
    pub fn draw_headings(&self, canvas: &mut Canvas<'_>, area: &mut Rect) {
        let row = take_top(area, 1);
        let mut left = row.x + GUTTER;
        for column in &self.columns {
            let heading = column.heading(self.sorting);
            let is_sorted = self.sorting.is_some_and(|sorting| sorting.column == column.kind);
            // A heading that is wider than its numbers reaches back over the end of the column before.
            let overhang = heading.width().saturating_sub(column.width);
            let width = column.width + overhang;
            let text = if column.holds_text() { heading } else { format!("{heading:>width$}") };

            let place = Rect { x: left.saturating_sub(overhang as u16), width: width as u16, ..row }.intersection(row);
            canvas.landmarks.add(place, Target::Heading(column.kind));
            canvas.render(if is_sorted { canvas.heading(text) } else { canvas.quiet(text) }, place);
            left += column.width as u16 + 1;
        }
    }

    /// Takes lines from the bottom of `area`, which is for a list of `rows`, to say what the columns mean.
    pub fn draw_meanings(&self, canvas: &mut Canvas<'_>, area: &mut Rect, rows: usize) {
        let is_shown = |kind: &HitColumn| self.columns.iter().any(|column| column.kind == *kind);
        let explain = |kind: HitColumn| format!("{}: {}", kind.heading(), kind.meaning());
        let meanings: Vec<String> = EXPLAINED.into_iter().filter(is_shown).map(explain).collect();

        let height = usize::from(area.height);
        let room = ((height + 2) / ROWS_TO_AN_EXPLANATION).max(height.saturating_sub(rows + 1));
        canvas.meanings(area, &meanings, room);
    }

    /// `sign` says whether the hit was gained or lost.
    pub fn row(&self, canvas: &Canvas<'_>, listed: ListedHit<'_>, sign: Span<'static>, state: &State) -> Line<'static> {
        let mut rows = listed.rows();
        let row = rows.row(&listed.hit);
        let is_marked = state.document.marks.of(&listed.search.model.motif().id).contains(&Mark::from(&row));
        let mark = if is_marked { Span::styled("●", canvas.theme.warning) } else { " ".into() };
        let has_q_values = listed.result.is_some();
        let cells: Vec<String> = self.columns.iter().map(|column| column.cell(&row, has_q_values)).collect();
        Line::from(vec![sign, mark, cells.join(" ").into()])
    }
}
