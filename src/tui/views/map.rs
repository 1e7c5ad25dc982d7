//! The hits that pass the filter, on a line for each gene or record.

use ratatui::layout::Rect;

use super::cursor::Cursor;
use super::hits;
use super::sequences::filter_for;
use super::study_lane::{StudyLane, inputs_with_hits};
use super::view::{Placement, View};
use crate::Result;
use crate::session_file::Session;
use crate::study::{MapHits, Report, Study};
use crate::tui::actions::Action;
use crate::tui::context::{Context, Handled, Hint, Scene};
use crate::tui::draw::{Canvas, site_map};
use crate::tui::files::{Export, Snapshot};
use crate::tui::jobs::{Activity, Waker};
use crate::tui::results::Results;

const NAME: &str = MapHits::DECLARATION.name;

pub struct MapView {
    map: StudyLane<MapHits>,
    cursor: Cursor,
}

impl MapView {
    pub fn new(session: &Session) -> Self {
        Self { map: StudyLane::default(), cursor: Cursor::saved_in(session, NAME) }
    }

    fn show_its_hits(&self, context: &mut Context<'_>) -> Result<()> {
        let Some(lines) = self.map.done().map(|report| &report.map.lines).filter(|lines| lines.count() > 0) else {
            return Ok(());
        };
        let selected = lines.line(self.cursor.within(lines.count()));
        hits::show_filtered(&filter_for(lines.sequences(), selected.record), context)
    }
}

impl View for MapView {
    fn name(&self) -> &'static str {
        NAME
    }

    fn shown_by(&self) -> Option<Action> {
        Some(Action::ShowMap)
    }

    fn placement(&self) -> Placement {
        Placement::SidePlot
    }

    fn follow(&mut self, scene: &Scene<'_>, in_sight: bool, waker: &Waker) {
        self.map.follow(in_sight, MapHits { filter: scene.state.hit_filter() }, inputs_with_hits(scene), waker);
    }

    fn activity(&self) -> Option<Activity> {
        self.map.activity()
    }

    fn draw(&self, canvas: &mut Canvas<'_>, area: Rect, scene: &Scene<'_>) {
        self.map.draw(canvas, area, scene, |canvas, area, report| {
            let mut cursor = self.cursor.in_list(report.map.lines.count(), scene.state);
            cursor.is_focused &= scene.state.view == NAME;
            site_map(canvas, area, &report.map, cursor);
        });
    }

    fn hints(&self) -> Vec<Hint> {
        vec![
            Hint::views(),
            Hint::named(Action::Activate, "its hits"),
            Hint::cutoff(),
            Hint::of(Action::Export),
            Hint::pseudocount(),
            Hint::back(),
        ]
    }

    fn exports(&self, snapshot: &Snapshot) -> Vec<Export> {
        vec![Export::plots(self.map.pending(snapshot), Report::plots), Export::table(self.map.pending(snapshot))]
    }

    fn row_count(&self, _: &Results) -> usize {
        self.map.last().map_or(0, |report| report.map.lines.count())
    }

    fn row(&self) -> usize {
        self.cursor.row
    }

    fn select(&mut self, row: usize) {
        self.cursor.row = row;
    }

    fn perform(&mut self, action: Action, context: &mut Context<'_>) -> Result<Handled> {
        if action != Action::Activate {
            return Ok(Handled::No);
        }
        self.show_its_hits(context)?;
        Ok(Handled::Yes)
    }
}
