//! Where things were in a frame. Drawing gives this, and the mouse and the page keys go by it.

use ratatui::layout::{Position, Rect};

use crate::session::Setting;
use crate::study::HitColumn;
use crate::tui::actions::Action;

/// A cell of a matrix, counted from 0.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct GridCell {
    pub column: usize,
    pub letter: usize,
}

/// How far something is scrolled, or can be.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Scroll {
    pub down: usize,
    pub right: usize,
}

/// What a click can land on.
#[derive(Debug, Clone, Copy)]
pub enum Target {
    /// A row of the view's list, or of a picker.
    Row(usize),
    Heading(HitColumn),
    View(&'static str),
    Setting(Setting),
    MoreSettings,
    Cell(GridCell),
    /// A place in the editor's text. It is stored for the top left corner of the editor.
    Text(Scroll),
    Action(Action),
}

#[derive(Debug)]
struct Landmark {
    area: Rect,
    target: Target,
}

#[derive(Debug, Default)]
pub struct Landmarks {
    targets: Vec<Landmark>,
    /// How far a page key goes.
    pub page: usize,
    /// How far the dialog can scroll.
    pub scroll_limit: Scroll,
}

impl Landmarks {
    pub fn add(&mut self, area: Rect, target: Target) {
        self.targets.push(Landmark { area, target });
    }

    /// Nothing that was drawn so far can be clicked, because a dialog is in front of it.
    pub fn cover(&mut self) {
        self.targets.clear();
    }

    pub fn at(&self, position: Position) -> Option<Target> {
        let Landmark { area, target } = self.targets.iter().rfind(|landmark| landmark.area.contains(position))?;
        Some(match *target {
            Target::Text(corner) => Target::Text(Scroll {
                down: corner.down + usize::from(position.y - area.y),
                right: corner.right + usize::from(position.x - area.x),
            }),
            other => other,
        })
    }
}
