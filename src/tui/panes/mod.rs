//! The four panes. Each owns its selection, its keys and its drawing.

mod matrix;
mod numbering;
mod pane;
mod pssm;
mod results;
mod settings;
mod tabs;

use strum::IntoEnumIterator;

pub use self::pane::{Pane, PaneArea};
use super::actions::Action;
use super::context::{Context, Handled};
use super::state::Focus;
use crate::Result;
use crate::session_file::Session;

pub struct Panes {
    pub matrix: matrix::MatrixPane,
    pub settings: settings::SettingsPane,
    pub pssm: pssm::PssmPane,
    pub results: results::ResultsPane,
}

impl Panes {
    /// The panes as `session` left them.
    pub fn new(session: &Session) -> Self {
        Self {
            matrix: matrix::MatrixPane::default(),
            settings: settings::SettingsPane::new(session),
            pssm: pssm::PssmPane::new(session),
            results: results::ResultsPane::new(session),
        }
    }

    pub fn get(&self, pane: Focus) -> &dyn Pane {
        match pane {
            Focus::Matrix => &self.matrix,
            Focus::Settings => &self.settings,
            Focus::Pssm => &self.pssm,
            Focus::Results => &self.results,
        }
    }

    pub fn get_mut(&mut self, pane: Focus) -> &mut dyn Pane {
        match pane {
            Focus::Matrix => &mut self.matrix,
            Focus::Settings => &mut self.settings,
            Focus::Pssm => &mut self.pssm,
            Focus::Results => &mut self.results,
        }
    }

    /// Adds to `session` what the panes and views need to come back as they are.
    pub fn save(&self, session: &mut Session) {
        for pane in Focus::iter() {
            self.get(pane).save(session);
        }
    }

    /// Offers `action` to the focused pane, and then to all.
    pub fn perform(&mut self, action: Action, context: &mut Context<'_>) -> Result<Handled> {
        let focused = self.get_mut(context.state.focus);
        if let Some(rows) = action.distance(context.landmarks.page) {
            focused.move_by(rows, context);
            return Ok(Handled::Yes);
        }
        if focused.perform(action, context)? == Handled::Yes {
            return Ok(Handled::Yes);
        }
        for pane in Focus::iter() {
            if self.get_mut(pane).perform_from_anywhere(action, context)? == Handled::Yes {
                return Ok(Handled::Yes);
            }
        }
        Ok(Handled::No)
    }
}
