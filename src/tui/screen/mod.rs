//! One frame: the panes, a dialog in front of them, and the lines above and below. Drawing changes no state.

mod header;
mod hints;
mod layout;
mod status;

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout};

use super::actions::Action;
use super::config::Config;
use super::context::{Dialog, Handled, Hint, Scene};
use super::draw::{Canvas, Landmarks};
use super::jobs::Activity;
use super::panes::{PaneArea, Panes};
use super::state::VARIANTS_VIEW;

/// Everything that a frame shows.
pub struct Screen<'a> {
    pub scene: Scene<'a>,
    pub panes: &'a Panes,
    pub dialog: Option<&'a dyn Dialog>,
    /// The work that has run long enough to mention.
    pub activity: Option<Activity>,
}

/// Where things were in a frame, for the events that follow it.
#[derive(Default)]
pub struct Drawn {
    pub panes: Vec<PaneArea>,
    pub landmarks: Landmarks,
}

impl Screen<'_> {
    pub fn draw(&self, frame: &mut Buffer, config: &Config) -> Drawn {
        let whole = frame.area;
        frame.set_style(whole, config.theme.text);
        let line_from = |height: u16| Constraint::Length(u16::from(whole.height >= height));
        let [header, body, status, hints] =
            Layout::vertical([line_from(8), Constraint::Fill(1), line_from(4), line_from(6)]).areas(whole);
        let canvas = &mut Canvas { frame, theme: &config.theme, keys: &config.keymap, landmarks: Landmarks::default() };
        let scene = &self.scene;

        // How one motif fares in the sequences has no bearing on a variant.
        let headline = self.panes.results.headline().filter(|_| scene.state.view != VARIANTS_VIEW);
        header::draw(canvas, header, scene, headline);
        let view = self.panes.results.view(scene.state.view);
        let panes = layout::arrange(whole, body, scene, self.panes, view.placement());
        for &place in &panes {
            self.panes.get(place.pane).draw(canvas, place, scene);
        }
        if let Some(dialog) = self.dialog {
            dialog.draw(canvas, body, scene);
        }
        if self.dialog.is_none_or(|dialog| dialog.draw_status(canvas, status) == Handled::No) {
            status::draw(canvas, status, scene, self.activity, view.scan_time());
        }

        let takes_text = self.dialog.is_some() || self.panes.matrix.is_typing();
        let always = if takes_text { Vec::new() } else { vec![Hint::of(Action::Palette), Hint::of(Action::Help)] };
        let here = self.dialog.map_or_else(|| self.panes.get(scene.state.focus).hints(scene), Dialog::hints);
        hints::draw(canvas, hints, &here, &always);
        Drawn { panes, landmarks: std::mem::take(&mut canvas.landmarks) }
    }
}
