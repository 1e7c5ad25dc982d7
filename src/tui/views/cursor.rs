//! The selected row of a view.

use crate::session_file::Session;
use crate::tui::draw::ListCursor;
use crate::tui::state::{Focus, State};

#[derive(Debug, Clone, Copy, Default)]
pub struct Cursor {
    pub row: usize,
    /// Whether the row is from a session whose first result is still to come.
    is_restored: bool,
}

impl Cursor {
    /// A session keeps the row of the view that was on show.
    pub fn saved_in(session: &Session, view: &str) -> Self {
        if session.view.tab == view { Self { row: session.view.row, is_restored: true } } else { Self::default() }
    }

    /// Goes to where a new result is best read from, unless that result is the one that the session was saved with.
    pub fn start_at(&mut self, row: usize) {
        if !std::mem::take(&mut self.is_restored) {
            self.row = row;
        }
    }

    pub fn is_restored(self) -> bool {
        self.is_restored
    }

    /// The row in a list of this length.
    pub fn within(self, rows: usize) -> usize {
        self.row.min(rows.saturating_sub(1))
    }

    pub fn pick<T>(self, items: &[T]) -> Option<&T> {
        items.get(self.within(items.len()))
    }

    pub fn in_list(self, rows: usize, state: &State) -> ListCursor {
        ListCursor {
            rows,
            selected: self.within(rows),
            is_focused: state.focus == Focus::Results,
            heads_unfolded: false,
        }
    }

    /// As [`Cursor::in_list`], for `rows` of which some are look-alikes of the one before them.
    pub fn in_folded_list<T>(self, rows: &[T], is_look_alike: impl Fn(&T) -> bool, state: &State) -> ListCursor {
        let cursor = self.in_list(rows.len(), state);
        let is_unfolded = |row: usize| rows.get(row).is_some_and(&is_look_alike);
        ListCursor { heads_unfolded: !is_unfolded(cursor.selected) && is_unfolded(cursor.selected + 1), ..cursor }
    }
}

/// Notices when another motif is on show, whose list should be read from its top.
#[derive(Default)]
pub struct MotifWatch {
    id: Option<String>,
}

impl MotifWatch {
    pub fn has_changed(&mut self, state: &State) -> bool {
        let id = state.entry().map(|entry| &entry.id);
        if self.id.as_ref() == id {
            return false;
        }
        std::mem::replace(&mut self.id, id.cloned()).is_some()
    }
}
