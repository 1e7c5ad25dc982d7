//! The list of hits.

pub(super) mod columns;
mod layout;
mod listing;
pub(super) mod picking;

use ratatui::layout::Rect;
use ratatui::text::Span;
use strum::IntoEnumIterator;

use self::columns::Columns;
use self::layout::Sorting;
use self::listing::{Listing, ListingKey};
use self::picking::{PickableList, is_picking};
use super::cursor::{Cursor, MotifWatch};
use super::empty;
use super::view::{Placement, View};
use crate::Result;
use crate::formats::hits::RegionColumns;
use crate::sequence::Place;
use crate::session_file::Session;
use crate::study::{Arrangement, HitColumn, HitFilter};
use crate::text::{choice, grouped};
use crate::tui::actions::Action;
use crate::tui::context::{Command, Context, Handled, Hint, Scene};
use crate::tui::dialogs::{Inspector, Item, Picker, Prompt, Typing};
use crate::tui::draw::{Canvas, Target, scrolled, shortened};
use crate::tui::files::{Export, Snapshot};
use crate::tui::jobs::{Activity, Lane, Same, Waker};
use crate::tui::results::{ListedHit, Results};
use crate::tui::state::HOME_VIEW;

pub struct HitsView {
    listing: Lane<ListingKey, Listing>,
    sorting: Sorting,
    cursor: Cursor,
    /// The selected hit, once the user has chosen one, which a rescan keeps selected.
    anchor: Option<Place>,
    motif: MotifWatch,
}

/// Shows the hits that pass the filter `text`.
pub fn show_filtered(text: &str, context: &mut Context<'_>) -> Result<()> {
    let filter: HitFilter = text.parse()?;
    context.state.show(HOME_VIEW);
    if filter.text() != context.state.filter.text() {
        context.state.filter = filter;
        context.ask(Command::with_view(|view: &mut HitsView, _| {
            view.go_to_top();
            Ok(())
        }));
    }
    Ok(())
}

/// Sorts by `column`. Choosing the present column again reverses it.
pub fn sort_command(column: HitColumn) -> Command {
    Command::with_view(move |view: &mut HitsView, context| {
        view.sorting = Sorting { column, reversed: view.sorting.column == column && !view.sorting.reversed };
        view.go_to_top();
        context.state.show(HOME_VIEW);
        Ok(())
    })
}

fn filter_prompt(filter: &HitFilter) -> Prompt {
    let help = format!("Terms such as:  {}", HitFilter::SYNTAX);
    Prompt::live("filter", &help, filter.text(), |text, typing, context| {
        let is_new = typing != Typing::Left && text != context.state.filter.text();
        if is_new { show_filtered(text, context) } else { Ok(()) }
    })
}

impl HitsView {
    pub fn new(session: &Session) -> Self {
        Self {
            listing: Lane::default(),
            sorting: Sorting {
                column: choice(&session.view.sort).unwrap_or_default(),
                reversed: session.view.reversed,
            },
            cursor: Cursor::saved_in(session, HOME_VIEW),
            anchor: None,
            motif: MotifWatch::default(),
        }
    }

    fn go_to_top(&mut self) {
        self.cursor = Cursor::default();
        self.anchor = None;
    }

    fn rows(&self) -> usize {
        self.listing.last().map_or(0, |listing| listing.order.len())
    }

    fn hit(&self, row: usize) -> Option<ListedHit<'_>> {
        self.listing.last()?.hit(row)
    }

    fn sort_picker(&self) -> Picker {
        let item = |column: HitColumn| {
            let detail = if column == self.sorting.column { "again to reverse".to_owned() } else { column.to_string() };
            let detail = if detail == column.heading() { String::new() } else { detail };
            Item::new(column.heading(), detail, sort_command(column))
                .described(format!("{column}: {}", column.meaning()))
        };
        let of_regions = self.listing.last().map(|listing| RegionColumns::in_search(&listing.scan.search));
        let columns = HitColumn::iter().filter(|column| column.is_among(of_regions.unwrap_or_default()));
        Picker::new("Sort hits by", columns.map(item))
    }

    fn pick(&mut self, action: Action, context: &mut Context<'_>) -> Result<()> {
        let rows = self.rows();
        let selected = (context.state.view == HOME_VIEW).then(|| self.cursor.within(rows));
        let is_current = self.listing.current().is_some();
        PickableList { rows, selected, is_current, hit: &|row| self.hit(row) }.perform(action, context)?;
        if action == Action::Mark {
            self.select(scrolled(self.cursor.row, 1, rows - 1));
        }
        Ok(())
    }

    fn draw_listing(&self, canvas: &mut Canvas<'_>, mut area: Rect, listing: &Listing, scene: &Scene<'_>) {
        let scan = &listing.scan;
        if let Some(caveat) = caveat(canvas, listing) {
            canvas.prose(&mut area, &caveat, canvas.theme.warning);
        }
        draw_filter(canvas, &mut area, listing, &scene.state.filter);
        if scan.hits().is_empty() {
            return;
        }
        let columns = Columns::new(area.width, scan, scan.search.width(), Some(self.sorting));
        columns.draw_headings(canvas, &mut area);
        columns.draw_meanings(canvas, &mut area, listing.order.len());

        let comparison = scene.results.comparison.done();
        let comparison =
            comparison.filter(|changes| scan.listed().is_some_and(|own| std::ptr::eq(own, &*changes.after)));
        canvas.list(area, self.cursor.in_list(listing.order.len(), scene.state), |canvas, row| {
            let index = listing.order[row] as usize;
            let is_gained = comparison.is_some_and(|comparison| comparison.is_gained(index));
            let sign = if is_gained { Span::styled("+", canvas.theme.good) } else { " ".into() };
            columns.row(canvas, scan.listed_hit(index), sign, scene.state)
        });
    }
}

/// Why the list is not simply all the hits.
fn caveat(canvas: &Canvas<'_>, listing: &Listing) -> Option<String> {
    let finished = listing.scan.finished.as_ref()?;
    let listed = listing.scan.hits().len();
    match &finished.no_hits {
        Some(no_hits) if listed == 0 => Some(format!("No hits: {}.", no_hits.reason)),
        Some(no_hits) => {
            let looser = canvas.keys.way_to(Action::LooserCutoff);
            Some(format!("No hits: {}. {looser} loosens it. The best windows below it:", no_hits.reason))
        }
        None if finished.result.holds_all() => None,
        None => Some(format!("Listed: the best {}; an export has all.", grouped(listed))),
    }
}

fn draw_filter(canvas: &mut Canvas<'_>, area: &mut Rect, listing: &Listing, filter: &HitFilter) {
    if filter.text().is_empty() {
        return;
    }
    let back = canvas.keys.way_to(Action::Back);
    let passing =
        format!("  {} of {} · {back} clears", grouped(listing.order.len()), grouped(listing.scan.hits().len()));
    let text = shortened(filter.text(), usize::from(area.width).saturating_sub(passing.chars().count() + 2));
    canvas.line(area, vec![Span::styled(format!("/ {text}"), canvas.theme.warning), canvas.quiet(passing)]);
}

impl View for HitsView {
    fn name(&self) -> &'static str {
        HOME_VIEW
    }

    fn shown_by(&self) -> Option<Action> {
        Some(Action::ShowHits)
    }

    fn placement(&self) -> Placement {
        Placement::HitList
    }

    /// The list is kept out of sight too, because its keys work from every view.
    fn follow(&mut self, scene: &Scene<'_>, _: bool, waker: &Waker) {
        let Scene { state, results, .. } = scene;
        if self.motif.has_changed(state) {
            self.go_to_top();
        }
        if state.entry().is_none() {
            self.listing.clear();
        }
        let Sorting { column, reversed } = self.sorting;
        let key = results.scan.current().map(|scan| ListingKey {
            scan: Same::of(scan),
            arrangement: Arrangement { filter: state.hit_filter(), sort: column, reversed },
        });
        let anchor = self.anchor;
        let is_new = self.listing.want(key, waker, move |key, worker| Listing::new(key, anchor, worker.progress));
        if let Some(listing) = self.listing.done().filter(|listing| is_new && listing.scan.finished.is_some()) {
            let anchored = listing.anchor_row.filter(|_| self.anchor.is_some());
            self.cursor.row = anchored.unwrap_or(self.cursor.within(listing.order.len()));
        }
    }

    fn activity(&self) -> Option<Activity> {
        self.listing.activity("sorting")
    }

    fn draw(&self, canvas: &mut Canvas<'_>, mut area: Rect, scene: &Scene<'_>) {
        if let Some(error) = self.listing.error() {
            return canvas.prose(&mut area, &error.to_string(), canvas.theme.error);
        }
        let Some(listing) = self.listing.last().filter(|listing| listing.scan.search.sequences.letters() > 0) else {
            return empty::why_nothing(canvas, area, scene);
        };
        empty::fault(canvas, &mut area, scene);
        self.draw_listing(canvas, area, listing, scene);
        if self.listing.current().is_none() {
            canvas.fade(area);
        }
    }

    fn hints(&self) -> Vec<Hint> {
        use Action::*;
        let mut hints = vec![Hint::pseudocount(), Hint::cutoff(), Hint::of(NextPane)];
        hints.extend([Hint::named(Activate, "inspect"), Hint::views()]);
        hints.extend([NextBackground, Mark, Filter, Sort, Export, Save, FindMotif, Pin].map(Hint::of));
        hints
    }

    /// The hits are in the export menu of every view.
    fn exports(&self, _: &Snapshot) -> Vec<Export> {
        Vec::new()
    }

    fn row_count(&self, _: &Results) -> usize {
        self.rows()
    }

    fn row(&self) -> usize {
        self.cursor.row
    }

    fn select(&mut self, row: usize) {
        self.cursor.row = row;
        self.anchor = self.hit(row).map(|listed| listed.hit.place);
    }

    fn perform(&mut self, action: Action, context: &mut Context<'_>) -> Result<Handled> {
        if action != Action::Activate || self.rows() == 0 {
            return Ok(Handled::No);
        }
        context.open_dialog(Inspector::default());
        Ok(Handled::Yes)
    }

    fn perform_from_anywhere(&mut self, action: Action, context: &mut Context<'_>) -> Result<Handled> {
        match action {
            Action::Filter => context.open_dialog(filter_prompt(&context.state.filter)),
            Action::Sort => context.open_dialog(self.sort_picker()),
            Action::ReverseSort => context.ask(sort_command(self.sorting.column)),
            Action::ClearMarks => picking::clear_marks(context),
            _ if is_picking(action) => self.pick(action, context)?,
            _ => return Ok(Handled::No),
        }
        Ok(Handled::Yes)
    }

    fn click(&mut self, target: Target, context: &mut Context<'_>) {
        if let Target::Heading(column) = target {
            context.ask(sort_command(column));
        }
    }

    fn save(&self, session: &mut Session) {
        session.view.sort = self.sorting.column.to_string();
        session.view.reversed = self.sorting.reversed;
    }

    fn selected_hit<'a>(&'a self, _: &'a Results) -> Option<ListedHit<'a>> {
        self.hit(self.cursor.within(self.rows()))
    }
}
