//! Carries out what keys, dialogs and finished work have asked for, one command at a time.

use super::Workbench;
use crate::Result;
use crate::session::neighbour;
use crate::study::HitFilter;
use crate::tui::actions::Action;
use crate::tui::context::{Command, Handled, Order};
use crate::tui::state::{Focus, HOME_VIEW, State, Tone};
use crate::tui::{edits, menus};

impl Workbench {
    pub(super) fn run_commands(&mut self) {
        while let Some(command) = self.shared.commands.pop_front() {
            if let Err(error) = self.run(command) {
                self.shared.state.say(Tone::Error, error.to_string());
            }
        }
        self.panes.results.show_selected_motif(&mut self.shared.state);
        self.panes.matrix.follow(&self.shared.state);
    }

    fn run(&mut self, command: Command) -> Result<()> {
        match command {
            Command::Perform(action) => self.perform(action)?,
            Command::Run(callback) => callback(&mut self.shared.context())?,
            Command::RunWithView(type_id, callback) => {
                if let Some(view) = self.panes.results.view_of_type(type_id) {
                    callback(view, &mut self.shared.context())?;
                }
            }
            Command::EditSetting(setting) => self.panes.settings.edit(setting, &mut self.shared.context())?,
            Command::OpenDialog(dialog) => {
                self.cancel_dialog();
                self.dialog = Some(dialog);
            }
            Command::StopTyping => self.panes.matrix.stop_typing(&mut self.shared.state),
            Command::SwitchTo(opened) => {
                // The state that is left stays among the recent ones.
                self.storage.autosave(self.autosave_state(true));
                self.enter_session(*opened)?;
            }
            Command::File(command) => {
                let snapshot = self.snapshot();
                self.storage.carry_out(command, snapshot, &mut self.shared.context());
            }
            Command::Terminal(order) => self.orders.push(order),
        }
        Ok(())
    }

    /// Offers `action` to the panes and their views, then to the edits and the menus. What is left is done here.
    fn perform(&mut self, action: Action) -> Result<()> {
        let context = &mut self.shared.context();
        if action == Action::Back && self.storage.is_quitting() {
            self.storage.stay();
            context.say(Tone::Plain, "Not quitting");
            return Ok(());
        }
        let is_taken = self.panes.perform(action, context)? == Handled::Yes
            || edits::settings::perform(action, context)? == Handled::Yes
            || edits::motifs::perform(action, context)? == Handled::Yes
            || menus::perform(action, context) == Handled::Yes
            || navigate(action, context.state) == Handled::Yes;
        if is_taken { Ok(()) } else { self.perform_own(action) }
    }

    fn perform_own(&mut self, action: Action) -> Result<()> {
        match action {
            Action::Reload => self.shared.state.reloads += 1,
            Action::Save => self.storage.save(&mut self.shared.context()),
            Action::SaveAs => self.storage.save_as(&mut self.shared.context()),
            Action::PackSession => {
                let snapshot = self.snapshot();
                self.storage.pack(snapshot, &mut self.shared.context())?;
            }
            Action::Recent => self.storage.list_recent(),
            Action::Demo => self.storage.open_demo(),
            Action::Export => {
                let snapshot = self.snapshot();
                let view = self.panes.results.view(self.shared.state.view);
                let menu = menus::export_menu(view.exports(&snapshot), view.subject(), &snapshot, &self.shared.state);
                self.shared.context().open_dialog(menu);
            }
            Action::NextTheme => {
                self.shared.config.next_theme()?;
                self.shared.state.say(Tone::Plain, format!("Theme: {}", self.shared.config.theme_name));
            }
            Action::ToggleMouse => {
                let is_on = !self.shared.config.mouse;
                self.shared.config.mouse = is_on;
                self.orders.push(Order::Mouse(is_on));
                self.shared
                    .state
                    .say(Tone::Plain, if is_on { "Mouse on" } else { "Mouse off: the terminal selects text" });
            }
            Action::Repaint => self.orders.push(Order::Repaint),
            Action::Suspend => self.orders.push(Order::Suspend),
            Action::Quit => {
                let is_confirmed = self.dialog.as_ref().is_some_and(|dialog| dialog.is_about(action));
                self.cancel_dialog();
                self.storage.quit(is_confirmed, &mut self.shared.context());
            }
            // Nothing that is on show has a use for it.
            _ => {}
        }
        Ok(())
    }
}

fn navigate(action: Action, state: &mut State) -> Handled {
    match action {
        Action::NextPane => state.focus = neighbour(state.focus, true),
        Action::PreviousPane => state.focus = neighbour(state.focus, false),
        Action::MatrixPane => state.focus = Focus::Matrix,
        Action::SettingsPane => state.focus = Focus::Settings,
        Action::PssmPane => state.focus = Focus::Pssm,
        Action::HitsPane => state.focus = Focus::Results,
        Action::Zoom => state.zoom = !state.zoom,
        // It undoes the innermost thing that stands between the user and the plain list of hits.
        Action::Back if state.zoom => state.zoom = false,
        Action::Back if state.focus != Focus::Results => state.focus = Focus::Results,
        Action::Back if state.view != HOME_VIEW => state.view = HOME_VIEW,
        Action::Back => state.filter = HitFilter::default(),
        _ => return Handled::No,
    }
    Handled::Yes
}
