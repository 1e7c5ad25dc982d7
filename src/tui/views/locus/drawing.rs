//! The locus view on the screen: the title, the track, the table and a line about the selected site.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::LocusView;
use super::heat::LEGEND;
use super::listing::Listing;
use super::table::{Table, caption};
use super::typing::TextCursor;
use crate::session::account;
use crate::study::{LocusReport, Zoom};
use crate::text::{counted, grouped};
use crate::tui::actions::Action;
use crate::tui::context::Scene;
use crate::tui::draw::{Canvas, Scale, arrows, sequence, shortened, take_bottom, take_left, take_top};
use crate::tui::views::finding;

/// The rows under the arrows that are not the table's own: what is out of sight, its header and the caption.
const OTHER_ROWS: u16 = 3;
/// From this height on, the letters have the heat map under them also while the user is not typing.
const HEIGHT_FOR_HEAT: u16 = 26;
const MOST_LANES: u16 = 16;

pub fn draw(view: &LocusView, canvas: &mut Canvas<'_>, mut area: Rect, scene: &Scene<'_>) {
    let has_letters = scene.results.data.done().is_some_and(|data| data.has_letters());
    if has_letters && scene.state.entry().is_none() {
        let library = canvas.keys.way_to(Action::RankLibrary);
        let find = canvas.keys.way_to(Action::FindMotif);
        let text =
            format!("No motif yet. Press {library} to lay all of JASPAR along the sequence, or {find} to find one.");
        return canvas.prose(&mut area, &text, canvas.theme.text);
    }
    view.lane.draw(canvas, area, scene, |canvas, area, _| {
        if let Some(listing) = &view.listing {
            draw_listing(view, listing, canvas, area, scene);
        }
    });
}

fn draw_listing(view: &LocusView, listing: &Listing, canvas: &mut Canvas<'_>, mut area: Rect, scene: &Scene<'_>) {
    let report = &listing.report;
    let width = usize::from(area.width);
    let rows = listing.rows(&view.options.unfolded);
    let selected = view.cursor.pick(&rows);
    draw_title(listing, canvas, &mut area);

    let typing = view.text_cursor;
    let has_heat = view.options.zoom == Zoom::Letters
        && !report.sequences.is_protein()
        && (typing.is_some() || area.height >= HEIGHT_FOR_HEAT);
    // The heat map has the names of its rows on the left.
    let mut track = area;
    take_left(&mut track, if has_heat { 2 } else { 0 });
    let scale = Scale::new(
        view.options.zoom.window(report.track.letters.len(), view.centre(), track.width.into()),
        track.width,
    );
    let span = selected.map(|row| &row.hit.span);
    sequence(
        canvas,
        &mut track,
        &report.track,
        &scale,
        report.sequences.alphabet(),
        span,
        typing.map(|cursor| cursor.offset),
    );
    if has_heat {
        draw_heat(view, canvas, &mut track, &scale);
    }

    // While the user types there is no table, and the arrows have its room.
    let changes = listing.factors_gained_and_lost();
    let spare = track.height.saturating_sub(if changes.is_some() { 2 } else { 0 });
    let lanes = if typing.is_some() { spare.saturating_sub(1) } else { spare.saturating_sub(OTHER_ROWS) / 2 };
    let selected_row = selected.map(|_| view.cursor.within(rows.len()));
    let hidden =
        arrows(canvas, take_top(&mut track, lanes.min(MOST_LANES)), &scale, &listing.arrows(&rows), selected_row);
    area = Rect { y: track.y, height: track.height, ..area };
    match typing {
        Some(cursor) => canvas.line(&mut area, canvas.quiet(cursor_line(report, cursor))),
        None => canvas.line(&mut area, remark(view, canvas, hidden, rows.is_empty())),
    }
    if let Some([gained, lost]) = changes {
        canvas.line(&mut area, factors_line("hits gained", &gained, canvas.theme.good, width));
        canvas.line(&mut area, factors_line("hits lost", &lost, canvas.theme.error, width));
    }

    let Some(selected) = selected.filter(|_| typing.is_none()) else { return };
    let mut bottom = take_bottom(&mut area, 1);
    canvas.line(&mut bottom, canvas.heading(shortened(&caption(selected), width)));
    let table = Table::new(report, width);
    canvas.line(&mut area, canvas.quiet(table.header()));
    canvas.list(area, view.cursor.in_folded_list(&rows, |row| row.is_look_alike, scene.state), |canvas, row| {
        table.line(canvas, &rows[row])
    });
}

fn draw_heat(view: &LocusView, canvas: &mut Canvas<'_>, area: &mut Rect, scale: &Scale) {
    let rows = take_top(area, 4);
    let mut legend = take_top(area, 1);
    if let Some(heat) = view.heat.last() {
        heat.draw(canvas, rows, scale.shown.clone());
        canvas.line(&mut legend, canvas.quiet(format!("{}: {LEGEND}", shortened(&heat.factor, 9))));
        if view.heat.current().is_none() {
            canvas.fade(rows);
        }
    }
}

fn cursor_line(report: &LocusReport, cursor: TextCursor) -> String {
    let origin = report.track.origins.get(cursor.offset).or(report.track.origins.last()).copied().unwrap_or(0);
    let position = report.track.rulers[0].label_at(origin);
    if cursor.inserts { format!("Inserting before {position}") } else { format!("Typing over {position}") }
}

/// As in `hits lost: PHO4, CBF1`.
fn factors_line(what: &str, factors: &[&str], style: Style, width: usize) -> Line<'static> {
    match factors {
        [] => format!("{what}: none").into(),
        _ => Span::styled(shortened(&format!("{what}: {}", factors.join(", ")), width), style).into(),
    }
}

fn draw_title(listing: &Listing, canvas: &mut Canvas<'_>, area: &mut Rect) {
    let report = &listing.report;
    let count = match report.sequences.record_count() {
        1 => String::new(),
        records => format!("  {}/{}", grouped(report.part.record + 1), grouped(records)),
    };
    let title = shortened(&report.track.title, usize::from(area.width).saturating_sub(count.len()));
    canvas.line(area, vec![canvas.heading(title), canvas.quiet(count)]);
}

/// What keeps sites off the screen.
fn remark(view: &LocusView, canvas: &Canvas<'_>, hidden: usize, is_empty: bool) -> Line<'static> {
    let key = |action| canvas.keys.way_to(action);
    let mut line = Line::from(finding::reminder(canvas, &view.options.filter));
    if is_empty {
        line.push_span(format!("No site. {} loosens the cutoff.", key(Action::LooserCutoff)));
    } else if hidden > 0 {
        let way = if view.options.zoom == Zoom::Letters { Action::Zoom } else { Action::ZoomIn };
        line.push_span(canvas.quiet(format!("{} weaker not drawn; {} makes room", grouped(hidden), key(way))));
    }
    line
}

/// As in `48 sites (+3 −1)` and `227 hits, 224 by chance`.
pub fn facts(canvas: &Canvas<'_>, listing: &Listing) -> Vec<Line<'static>> {
    let sites = &listing.report.sites;
    let mut count = Line::from(counted(sites.len(), "site"));
    if listing.gained() + listing.lost.len() > 0 {
        count.extend(canvas.gained_and_lost(listing.gained(), listing.lost.len()));
    }
    let hits = counted(sites.iter().map(|site| site.hits().count()).sum(), "hit");
    vec![count, canvas.quiet(format!("{hits}, {}", account::expected(listing.report.by_chance))).into()]
}
