//! What the fourth pane asks of a view.

use std::any::Any;
use std::time::Duration;

use ratatui::layout::Rect;
use ratatui::text::Line;

use crate::Result;
use crate::session_file::Session;
use crate::tui::actions::Action;
use crate::tui::context::{Context, Handled, Hint, Scene};
use crate::tui::draw::{Canvas, Target};
use crate::tui::files::{Export, Snapshot};
use crate::tui::jobs::{Activity, Waker};
use crate::tui::results::{ListedHit, Results};

/// How a view shares the screen.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Placement {
    /// It needs the room more than the PSSM does.
    Large,
    /// It goes under the PSSM, and has plots beside it on a wide screen.
    HitList,
    /// As `Large`, and it is also one of those plots.
    SidePlot,
}

pub trait View: Any {
    /// The name of its study, which is also its tab, its name in a session and what `run --show` takes.
    fn name(&self) -> &'static str;

    /// Brings its results in line with the scene. Out of sight, most views do no work.
    fn follow(&mut self, scene: &Scene<'_>, in_sight: bool, waker: &Waker);

    /// The work that is running.
    fn activity(&self) -> Option<Activity>;

    fn draw(&self, canvas: &mut Canvas<'_>, area: Rect, scene: &Scene<'_>);

    /// What the keys do here, the most useful first.
    fn hints(&self) -> Vec<Hint>;

    /// What is on its screen, as files. They come first in the export menu.
    fn exports(&self, snapshot: &Snapshot) -> Vec<Export>;

    /// The action that shows it.
    fn shown_by(&self) -> Option<Action> {
        None
    }

    /// What follows its name in the pane's title, if that is not the count of the motif's hits.
    fn facts(&self, _canvas: &Canvas<'_>) -> Option<Vec<Line<'static>>> {
        None
    }

    /// How long its own scan took, if it does not show that of the motif on show.
    fn scan_time(&self) -> Option<Duration> {
        None
    }

    /// What its exports are named after, if that is not the motif on show.
    fn subject(&self) -> Option<&str> {
        None
    }

    /// The ID of a motif that its selection has moved to, once.
    fn take_motif_to_show(&mut self) -> Option<String> {
        None
    }

    /// What the status line should say of its newest result, once.
    fn take_warning(&mut self) -> Option<String> {
        None
    }

    /// Whether its hints hold before there are a motif and sequences.
    fn has_own_hints(&self) -> bool {
        false
    }

    fn placement(&self) -> Placement {
        Placement::Large
    }

    /// The number of rows that can be selected.
    fn row_count(&self, _results: &Results) -> usize {
        0
    }

    /// The selected row. It may lie past the end of a list that has shrunk or is still to come.
    fn row(&self) -> usize {
        0
    }

    fn select(&mut self, _row: usize) {}

    /// Gets each action that no focused pane has taken, while it is on show.
    fn perform(&mut self, _action: Action, _context: &mut Context<'_>) -> Result<Handled> {
        Ok(Handled::No)
    }

    /// Gets the actions that the view on show has not taken.
    fn perform_from_anywhere(&mut self, _action: Action, _context: &mut Context<'_>) -> Result<Handled> {
        Ok(Handled::No)
    }

    /// A click on anything of its own but a row.
    fn click(&mut self, _target: Target, _context: &mut Context<'_>) {}

    /// Stores what it needs to come back as it is.
    fn save(&self, _session: &mut Session) {}

    /// The hit under its cursor.
    fn selected_hit<'a>(&'a self, _results: &'a Results) -> Option<ListedHit<'a>> {
        None
    }

    /// A few words for the top line, whichever view is on show.
    fn headline(&self) -> Option<String> {
        None
    }
}
