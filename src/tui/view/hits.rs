//! The list of hits, and the list of those lost and gained.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use strum::IntoEnumIterator;

use super::Target;
use super::screen::{Screen, chance, compact, fit, fit_name, take_left, take_top};
use crate::scan::Row;
use crate::text::{counted, grouped};
use crate::tui::actions::Action;
use crate::tui::filter::Column;
use crate::tui::jobs::{Listing, Scan};

/// The cursor, the mark, and the sign of a change.
const GUTTER: u16 = 3;

/// The columns that fit, with their widths.
struct Columns(Vec<(Column, usize)>);

impl Columns {
    fn new(room: u16, listing: &Listing, sort: Column, upstream: bool) -> Self {
        let wanted = |column: Column| match column {
            Column::Sequence => listing.name_width.clamp(8, 40),
            Column::Start => listing.start_width.max(5),
            Column::Strand => 1,
            Column::Match => listing.scan.search.width().max(5),
            Column::Score | Column::AdjScore | Column::RelScore => 5,
            Column::RelPosition => 6,
            Column::RelAdjScore | Column::PValue | Column::QValue => 7,
        };
        let extras = [Column::RelPosition, Column::QValue, Column::RelScore, Column::Score, Column::RelAdjScore];
        let score = if extras.contains(&sort) { sort } else { Column::AdjScore };
        let mut columns: Vec<(Column, usize)> =
            [Column::Start, Column::Strand, score, Column::PValue].map(|column| (column, wanted(column))).to_vec();
        let mut room = usize::from(room.saturating_sub(GUTTER))
            .saturating_sub(columns.iter().map(|column| column.1 + 1).sum::<usize>() + 1);
        let word = wanted(Column::Match).min(room.saturating_sub(wanted(Column::Sequence).min(7)));
        let name = wanted(Column::Sequence).min(room - word);
        columns.extend([(Column::Sequence, name), (Column::Match, word)]);
        room -= name + word;
        for column in [Column::AdjScore]
            .into_iter()
            .chain(extras)
            .filter(|&column| column != score && (upstream || column != Column::RelPosition))
        {
            if let Some(left) = room.checked_sub(wanted(column) + 1) {
                columns.push((column, wanted(column)));
                room = left;
            }
        }
        Self(Column::iter().filter_map(|wanted| columns.iter().find(|column| column.0 == wanted).copied()).collect())
    }

    fn cell(column: Column, width: usize, text: &str) -> String {
        match column {
            Column::Sequence => fit_name(text, width),
            Column::Match => fit(text, width),
            _ => format!("{text:>width$}"),
        }
    }

    fn row(&self, row: &Row<'_>, upstream: Option<usize>, has_q_values: bool) -> String {
        let cell = |&(column, width): &(Column, usize)| {
            let value = column.value(row, upstream).unwrap_or_default();
            let text = match column {
                Column::Sequence => row.locus.sequence.to_owned(),
                Column::Match => row.word.to_owned(),
                Column::Strand => row.locus.strand.sign().to_owned(),
                Column::Start | Column::RelPosition => value.to_string(),
                Column::Score | Column::AdjScore => compact(value, width, 2),
                Column::RelScore | Column::RelAdjScore => compact(value, width, 3),
                Column::QValue if !has_q_values => "…".to_owned(),
                Column::PValue | Column::QValue => chance(value),
            };
            Self::cell(column, width, &text)
        };
        self.0.iter().map(cell).collect::<Vec<_>>().join(" ")
    }
}

impl Screen<'_> {
    pub(super) fn hit_list(&mut self, mut area: Rect) {
        let (state, live) = (self.state, self.live);
        let Some(listing) = live.listing.last().filter(|listing| listing.scan.search.sequences.letters() > 0) else {
            return self.why_nothing(area);
        };
        let scan = &listing.scan;
        self.fault(&mut area);
        let whole = area;
        if let Some((reason, nearest)) = &scan.empty {
            let next = if nearest.held.is_empty() {
                String::new()
            } else {
                format!(" {} loosens it. The best windows below it:", self.keys.way_to(Action::LooserCutoff))
            };
            self.prose(&mut area, &format!("No hits: {reason}.{next}"), self.theme.warning);
        } else if scan.found.as_ref().is_some_and(|found| !found.holds_all()) {
            self.prose(
                &mut area,
                &format!("The best {} are listed; an export has all.", grouped(scan.hits().len())),
                self.theme.warning,
            );
        }
        if !state.filter.0.is_empty() {
            let passing = format!(
                "  {} of {} · {} clears",
                grouped(listing.order.len()),
                grouped(scan.hits().len()),
                self.keys.way_to(Action::Back)
            );
            let text = fit(&state.filter.0, usize::from(area.width).saturating_sub(passing.chars().count() + 2))
                .trim_end()
                .to_owned();
            self.line(&mut area, vec![Span::styled(format!("/ {text}"), self.theme.warning), self.quiet(passing)]);
        }
        if !scan.hits().is_empty() {
            let columns = self.headings(&mut area, listing, true);
            let comparison = live.comparison.done();
            self.rows(area, listing.order.len(), |screen, row| {
                let index = listing.order[row] as usize;
                let sign = if comparison.is_some_and(|comparison| comparison.is_gained(scan, index)) {
                    Span::styled("+", screen.theme.good)
                } else {
                    " ".into()
                };
                screen.hit_row(&columns, scan, index, sign)
            });
        }
        if live.listing.current().is_none() {
            self.fade(whole);
        }
    }

    fn headings(&mut self, area: &mut Rect, listing: &Listing, sorted: bool) -> Columns {
        let state = self.state;
        let columns = Columns::new(area.width, listing, state.sort, state.document.settings.upstream.is_some());
        let mut row = take_top(area, 1);
        take_left(&mut row, GUTTER);
        for &(column, width) in &columns.0 {
            let is_sort = sorted && column == state.sort;
            let arrow = if !is_sort {
                ""
            } else if state.reversed == column.falls() {
                "▴"
            } else {
                "▾"
            };
            let place = take_left(&mut row, width as u16 + 1);
            self.landmarks.targets.push((place, Target::Heading(column)));
            let heading = if column == Column::Sequence && width < 8 { "seq" } else { column.heading() };
            // The arrow of a heading that fills its column takes the gap after it.
            let width = width + usize::from(is_sort && heading.chars().count() >= width);
            self.render(
                Span::styled(
                    Columns::cell(column, width, &format!("{heading}{arrow}")),
                    if is_sort { self.theme.heading } else { self.theme.quiet },
                ),
                place,
            );
        }
        columns
    }

    fn hit_row(&self, columns: &Columns, scan: &Scan, index: usize, sign: Span<'static>) -> Line<'static> {
        let (mut rows, document) = (scan.rows(), &self.state.document);
        let row = rows.row(&scan.hits()[index]);
        let mark =
            if document.marks.contains(&(&row).into()) { Span::styled("●", self.theme.warning) } else { " ".into() };
        Line::from(vec![mark, sign, columns.row(&row, document.settings.upstream, scan.found.is_some()).into()])
    }

    pub(super) fn changes(&mut self, mut area: Rect) {
        let (live, baseline) = (self.live, self.state.document.baseline.as_ref());
        let Some(listing) = live.listing.last() else { return self.why_nothing(area) };
        if let Some(error) = baseline.and(live.baseline_fault()) {
            return self.prose(&mut area, &format!("The baseline does not apply here: {error}"), self.theme.warning);
        }
        if live.comparison.last().is_none() && live.comparison.job().is_none() && baseline.is_none() {
            let text = format!(
                "Change a setting or the matrix, and the hits that it loses and gains are listed here. {} pins a baseline to count from instead.",
                self.keys.way_to(Action::Pin)
            );
            return self.prose(&mut area, &text, self.theme.text);
        }
        self.lane(area, &live.comparison, |screen, mut area, comparison| {
            let since = if baseline.is_some() { "since the pinned baseline" } else { "by the last change" };
            let Some(changes) = &comparison.changes else {
                let text = format!(
                    "From {} to {} {since}. They cannot be matched one by one: they are too many, or in other regions.",
                    counted(comparison.before.count, "hit"),
                    grouped(comparison.after.count)
                );
                return screen.prose(&mut area, &text, screen.theme.text);
            };
            screen.line(
                &mut area,
                format!(" {} lost, {} gained {since}", grouped(changes.lost.len()), grouped(changes.gained.len())),
            );
            if comparison.rows() > 0 {
                let columns = screen.headings(&mut area, listing, false);
                screen.rows(area, comparison.rows(), |screen, row| {
                    let sign = if row < comparison.lost() {
                        Span::styled("−", screen.theme.error)
                    } else {
                        Span::styled("+", screen.theme.good)
                    };
                    comparison
                        .row(row)
                        .map(|(scan, index)| screen.hit_row(&columns, scan, index, sign))
                        .unwrap_or_default()
                });
            }
        });
    }
}
