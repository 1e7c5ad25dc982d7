//! Draws the state and whatever results there are. A file for each pane, view and kind of overlay.

mod bars;
mod evaluation;
mod hints;
mod hits;
mod inspector;
mod logo;
mod matrix;
mod motif_lists;
mod overlays;
mod plot;
mod pssm;
mod results;
mod screen;
mod sequences;
mod settings;

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Position, Rect};
use ratatui::style::Style;
use strum::IntoEnumIterator;

use self::screen::Screen;
use super::Config;
use super::actions::Action;
use super::filter::Column;
use super::jobs::{Live, Sight};
use super::overlay::Overlay;
use super::state::{Pane, State, Tab};
use crate::session::Setting;

/// Below this size the panes are shown one at a time.
const SMALLEST_WHOLE: (u16, u16) = (72, 20);

/// What a click can land on.
#[derive(Debug, Clone, Copy)]
pub enum Target {
    Row(usize),
    Heading(Column),
    Tab(Tab),
    Setting(usize),
    Cell([usize; 2]),
    /// A row and column of the editor.
    Text(usize, usize),
    Item(usize),
    Action(Action),
}

/// Where things were in a frame, for the events that follow it.
#[derive(Debug, Default)]
pub struct Landmarks {
    panes: Vec<(Rect, Pane)>,
    targets: Vec<(Rect, Target)>,
    /// How far a page key goes.
    pub page: usize,
    pub sight: Sight,
    /// How far the overlay can scroll: down, and sideways.
    scroll_limits: [usize; 2],
}

impl Landmarks {
    pub fn at(&self, x: u16, y: u16) -> (Option<Pane>, Option<Target>) {
        let holds = |area: &Rect| area.contains(Position::new(x, y));
        let target = self.targets.iter().rfind(|target| holds(&target.0)).map(|&(area, target)| match target {
            Target::Text(top, left) => Target::Text(top + usize::from(y - area.y), left + usize::from(x - area.x)),
            other => other,
        });
        (self.panes.iter().find(|pane| holds(&pane.0)).map(|pane| pane.1), target)
    }
}

/// `activity` is the work that has run long enough to mention, with its finished share.
pub fn draw(
    frame: &mut Buffer,
    state: &mut State,
    live: &Live,
    config: &Config,
    activity: Option<(&str, f64)>,
) -> Landmarks {
    state.editor.set_cursor_style(if state.editing { Style::new().reversed() } else { Style::new() });
    frame.set_style(frame.area, config.theme.text);
    let chrome = |rows: u16| Constraint::Length(u16::from(frame.area.height >= rows));
    let [header, body, status, hints] =
        Layout::vertical([chrome(8), Constraint::Fill(1), chrome(4), chrome(6)]).areas(frame.area);
    let mut screen =
        Screen { frame, state, live, theme: &config.theme, keys: &config.keymap, landmarks: Landmarks::default() };
    screen.header(header);
    for (pane, area, closed) in screen.arrange(body) {
        screen.landmarks.panes.push((area, pane));
        match pane {
            Pane::Matrix => screen.matrix(area, closed),
            Pane::Settings => screen.settings(area),
            Pane::Pssm => screen.pssm(area, closed),
            Pane::Hits => screen.results(area),
        }
    }
    screen.overlay(body);
    screen.status(status, activity);
    screen.hints(hints);
    let landmarks = screen.landmarks;
    match &mut state.overlay {
        Some(Overlay::Help { top }) => *top = landmarks.scroll_limits[0].min(*top),
        Some(Overlay::Inspector { left, top }) => {
            (*top, *left) = (landmarks.scroll_limits[0].min(*top), landmarks.scroll_limits[1].min(*left))
        }
        _ => {}
    }
    landmarks
}

impl Screen<'_> {
    /// Each visible pane, its area, and whether it has a bottom border of its own.
    fn arrange(&self, body: Rect) -> Vec<(Pane, Rect, bool)> {
        let state = self.state;
        if state.zoom || self.frame.area.width < SMALLEST_WHOLE.0 || self.frame.area.height < SMALLEST_WHOLE.1 {
            return vec![(state.pane, body, true)];
        }
        let left_width = (body.width / 4).clamp(28, 42);
        let [left, right] = Layout::horizontal([Constraint::Length(left_width), Constraint::Fill(1)]).areas(body);
        let settings_height = (Setting::iter().len() as u16 + 8).min(body.height * 4 / 7);
        let [matrix, settings] =
            Layout::vertical([Constraint::Fill(1), Constraint::Length(settings_height)]).areas(left);
        let letters = self.live.model.last().map_or(4, |setup| setup.search.model.pssm.letters() as u16);
        let logo = (body.height / 6).clamp(3, 8);
        let pssm_height = match state.tab {
            // Plots and logos need the room more, unless the user is working on the grid.
            Tab::Hits | Tab::Changes => (3 + logo + letters).min(body.height * 3 / 5),
            _ if state.pane == Pane::Pssm || body.height >= 3 + logo + letters + 22 => {
                (3 + logo + letters).min(body.height * 3 / 5)
            }
            _ => 0,
        };
        let [pssm, hits] = Layout::vertical([Constraint::Length(pssm_height), Constraint::Fill(1)]).areas(right);
        let panes = [
            (Pane::Matrix, matrix, false),
            (Pane::Settings, settings, true),
            (Pane::Pssm, pssm, false),
            (Pane::Hits, hits, true),
        ];
        panes.into_iter().filter(|pane| !pane.1.is_empty()).collect()
    }
}
