//! The locus view on the screen: the title, the track, the table and a line about the selected site.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::LocusView;
use super::listing::Listing;
use super::table::{Table, caption};
use crate::session::account;
use crate::study::Zoom;
use crate::text::{counted, grouped};
use crate::tui::actions::Action;
use crate::tui::context::Scene;
use crate::tui::draw::{Canvas, Scale, arrows, sequence, shortened, take_bottom, take_top};

/// The rows under the arrows that are not the table's own: what is out of sight, its header and the caption.
const OTHER_ROWS: u16 = 3;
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

    let scale = Scale::new(view.options.zoom.window(report.track.letters.len(), view.centre(), width), area.width);
    sequence(canvas, &mut area, &report.track, &scale, report.sequences.alphabet(), selected.map(|row| &row.hit.span));
    let lanes = (area.height.saturating_sub(OTHER_ROWS) / 2).min(MOST_LANES);
    let selected_row = selected.map(|_| view.cursor.within(rows.len()));
    let hidden = arrows(canvas, take_top(&mut area, lanes), &scale, &listing.arrows(&rows), selected_row);
    let remark = remark(view, canvas, hidden, rows.is_empty());
    canvas.line(&mut area, remark);

    let Some(selected) = selected else { return };
    let mut bottom = take_bottom(&mut area, 1);
    canvas.line(&mut bottom, canvas.heading(shortened(&caption(selected), width)));
    let table = Table::new(report, width);
    canvas.line(&mut area, canvas.quiet(table.header()));
    canvas.list(area, view.cursor.in_list(rows.len(), scene.state), |canvas, row| table.line(canvas, &rows[row]));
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
    let filter = view.options.filter.trim();
    let mut line = Line::default();
    if !filter.is_empty() {
        line.push_span(Span::styled(format!("/ {} ", shortened(filter, 20)), canvas.theme.warning));
        line.push_span(canvas.quiet(format!("({} clears)  ", key(Action::Back))));
    }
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
