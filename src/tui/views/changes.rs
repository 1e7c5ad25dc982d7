//! The hits that were lost and gained by the last change, or since the pinned baseline.

use std::sync::{Arc, Weak};

use ratatui::layout::Rect;
use ratatui::text::Span;

use super::cursor::Cursor;
use super::empty::why_nothing;
use super::hits::columns::Columns;
use super::hits::picking::{PickableList, is_picking};
use super::hits::sort_command;
use super::view::{Placement, View};
use crate::Result;
use crate::session_file::Session;
use crate::study::{CompareHits, Comparison, Report, Study};
use crate::text::{counted, grouped};
use crate::tui::actions::Action;
use crate::tui::context::{Context, Handled, Hint, Scene};
use crate::tui::dialogs::Inspector;
use crate::tui::draw::{Canvas, Target, scrolled};
use crate::tui::files::{Export, Pending, Snapshot};
use crate::tui::jobs::{Activity, Waker};
use crate::tui::results::{ListedHit, Results, Scan};
use crate::tui::state::HOME_VIEW;

const NAME: &str = CompareHits::DECLARATION.name;

pub struct ChangesView {
    cursor: Cursor,
    /// The comparison is among the shared results, because the pane's title tells of it in every view.
    current: Weak<Comparison>,
}

fn row_count(comparison: &Comparison) -> usize {
    comparison.lost() + comparison.gained()
}

fn hit(comparison: &Comparison, row: usize) -> Option<ListedHit<'_>> {
    let changed = comparison.row(row)?;
    Some(ListedHit {
        search: changed.result.search(),
        result: Some(changed.result),
        hit: changed.result.held[changed.index],
    })
}

impl ChangesView {
    pub fn new(session: &Session) -> Self {
        Self { cursor: Cursor::saved_in(session, NAME), current: Weak::new() }
    }

    fn pick(&mut self, action: Action, context: &mut Context<'_>) -> Result<()> {
        let lane = &context.results.comparison;
        let rows = self.row_count(context.results);
        let list = PickableList {
            rows,
            selected: Some(self.cursor.within(rows)),
            is_current: lane.done().is_some(),
            hit: &|row| hit(lane.last()?, row),
        };
        list.perform(action, context)?;
        if action == Action::Mark {
            self.cursor.row = scrolled(self.cursor.row, 1, rows - 1);
        }
        Ok(())
    }

    fn draw_changes(
        &self,
        canvas: &mut Canvas<'_>,
        mut area: Rect,
        comparison: &Comparison,
        scan: &Scan,
        scene: &Scene<'_>,
    ) {
        let state = scene.state;
        let since = if state.document.baseline.is_some() { "since the pinned baseline" } else { "by the last change" };
        if comparison.changes.is_none() {
            let text = format!(
                "From {} to {} {since}. They cannot be matched one by one: they are too many, or in other regions.",
                counted(comparison.before.count, "hit"),
                grouped(comparison.after.count)
            );
            return canvas.prose(&mut area, &text, canvas.theme.text);
        }
        canvas.line(
            &mut area,
            format!(" {} lost, {} gained {since}", grouped(comparison.lost()), grouped(comparison.gained())),
        );
        if row_count(comparison) == 0 {
            return;
        }
        // A lost hit is as wide as the matrix was then.
        let match_width = comparison.before.search().width().max(comparison.after.search().width());
        let columns = Columns::new(area.width, scan, match_width, None);
        columns.draw_headings(canvas, &mut area);
        columns.draw_meanings(canvas, &mut area, row_count(comparison));
        canvas.list(area, self.cursor.in_list(row_count(comparison), state), |canvas, row| {
            let is_lost = row < comparison.lost();
            let sign =
                if is_lost { Span::styled("−", canvas.theme.error) } else { Span::styled("+", canvas.theme.good) };
            hit(comparison, row).map(|listed| columns.row(canvas, listed, sign, state)).unwrap_or_default()
        });
    }
}

impl View for ChangesView {
    fn name(&self) -> &'static str {
        NAME
    }

    fn shown_by(&self) -> Option<Action> {
        Some(Action::ShowChanges)
    }

    fn placement(&self) -> Placement {
        Placement::HitList
    }

    fn follow(&mut self, scene: &Scene<'_>, _: bool, _: &Waker) {
        let current = scene.results.comparison.done().map(Arc::downgrade).unwrap_or_default();
        if current.strong_count() > 0 && !current.ptr_eq(&self.current) {
            self.cursor.start_at(0);
        }
        self.current = current;
    }

    fn activity(&self) -> Option<Activity> {
        None
    }

    fn draw(&self, canvas: &mut Canvas<'_>, mut area: Rect, scene: &Scene<'_>) {
        let Scene { state, results, .. } = scene;
        let Some(scan) = results.scan.last() else { return why_nothing(canvas, area, scene) };
        let failure = results.reference.error();
        if let Some(error) = failure.filter(|_| state.document.baseline.is_some()) {
            return canvas.prose(
                &mut area,
                &format!("The baseline does not apply here: {error}"),
                canvas.theme.warning,
            );
        }
        if state.reference().is_none() || failure.is_some() {
            let text = format!(
                "Change a setting or the matrix, and the hits that it loses and gains are listed here. \
                 {} pins a baseline to count from instead.",
                canvas.keys.way_to(Action::Pin)
            );
            return canvas.prose(&mut area, &text, canvas.theme.text);
        }
        if results.comparison.last().is_none() && results.fault().is_some() {
            return why_nothing(canvas, area, scene);
        }
        canvas.lane(area, &results.comparison, |canvas, area, comparison| {
            self.draw_changes(canvas, area, comparison, scan, scene);
        });
    }

    fn hints(&self) -> Vec<Hint> {
        vec![
            Hint::pair(Action::Left, Action::Right, "lost/gained"),
            Hint::named(Action::Activate, "inspect"),
            Hint::of(Action::Pin),
            Hint::back(),
            Hint::pseudocount(),
            Hint::views(),
        ]
    }

    fn exports(&self, snapshot: &Snapshot) -> Vec<Export> {
        let pending = Pending::<CompareHits>::new(self.current.upgrade().as_ref(), snapshot);
        vec![Export::new("Lost and gained hits as TSV", "changes.tsv", move |_, out, monitor| {
            let comparison = pending.report(monitor)?;
            comparison.write(out, monitor)?;
            Ok(counted(row_count(&comparison), "change"))
        })]
    }

    fn row_count(&self, results: &Results) -> usize {
        results.comparison.last().map_or(0, |comparison| row_count(comparison))
    }

    fn row(&self) -> usize {
        self.cursor.row
    }

    fn select(&mut self, row: usize) {
        self.cursor.row = row;
    }

    fn perform(&mut self, action: Action, context: &mut Context<'_>) -> Result<Handled> {
        match action {
            Action::Left => self.cursor.row = 0,
            Action::Right => self.cursor.row = context.results.comparison.last().map_or(0, |changes| changes.lost()),
            Action::Activate if self.row_count(context.results) > 0 => context.open_dialog(Inspector::default()),
            // The key goes back and forth between the changes and the hits.
            Action::ShowChanges => context.state.show(HOME_VIEW),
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

    fn selected_hit<'a>(&'a self, results: &'a Results) -> Option<ListedHit<'a>> {
        let comparison = results.comparison.last()?;
        hit(comparison, self.cursor.within(row_count(comparison)))
    }
}
