//! Saving, the autosave, and quitting without losing either.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::Storage;
use crate::Result;
use crate::formats::files::{file_name, is_packed};
use crate::session_file::Session;
use crate::study::packing;
use crate::tui::actions::Action;
use crate::tui::context::{Command, Context, FileCommand, Order};
use crate::tui::dialogs::{FilePicker, Question};
use crate::tui::files::{AutosaveState, Export, SaveEvent, Snapshot};
use crate::tui::state::{SessionFile, State, Tone};

/// When the workbench ends, a save whose work is on disk gets at most this long to add a digest or a spot check.
const LAST_DIGEST_WAIT: Duration = Duration::from_secs(1);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Quitting {
    No,
    /// Once the save that the user is being asked about has been made.
    AfterSave,
    /// Once exports and the work of every save are on disk.
    WhenWritten,
}

fn with_toml(path: PathBuf) -> PathBuf {
    if path.extension().is_none() { path.with_extension("toml") } else { path }
}

/// The name of an input that was opened after `session` was packed, and so would be missing wherever it is sent.
fn file_outside(session: &Session) -> Option<String> {
    let request = session.document.request(None);
    let outside = request.paths().find(|path| !is_packed(path)).map(file_name);
    outside.filter(|_| !session.packed.is_empty())
}

impl Storage {
    /// The file that the session was last saved to, or is being saved to.
    fn session_file(&self, state: &State) -> Option<PathBuf> {
        self.saves.latest_path().map(Path::to_owned).or(state.file.path.clone())
    }

    pub fn save(&self, context: &mut Context<'_>) {
        match self.session_file(context.state) {
            Some(path) => context.ask(Command::File(FileCommand::Save { path, overwrite: false })),
            None => self.save_as(context),
        }
    }

    pub fn save_as(&self, context: &mut Context<'_>) {
        let suggestion = match self.session_file(context.state) {
            Some(path) => path.display().to_string(),
            None => context.state.suggested_name("toml"),
        };
        context.open_dialog(FilePicker::to_write("Save the session as", &suggestion, |path| FileCommand::Save {
            path: with_toml(path),
            overwrite: false,
        }));
    }

    /// Asks where to write a copy of the session with its input files inside it.
    pub fn pack(&self, snapshot: Snapshot, context: &mut Context<'_>) -> Result<()> {
        packing::check_size(&snapshot.session.document)?;
        let export = Export::packed_session(snapshot);
        let suggestion = match self.session_file(context.state) {
            Some(path) => path.with_extension(&export.extension).display().to_string(),
            None => context.state.suggested_name(&export.extension),
        };
        context.open_dialog(FilePicker::to_write("Save the session with its sequences as", &suggestion, move |path| {
            FileCommand::Export { export: export.clone(), path: with_toml(path), overwrite: false }
        }));
        Ok(())
    }

    pub(super) fn follow_saves(&mut self, context: &mut Context<'_>) {
        for event in self.saves.events() {
            self.report_save(event, context);
        }
        if self.quitting == Quitting::WhenWritten && !self.is_writing() {
            context.ask(Command::Terminal(Order::Quit));
        }
    }

    fn report_save(&mut self, event: SaveEvent, context: &mut Context<'_>) {
        let state = &mut *context.state;
        match event {
            SaveEvent::Written { path, session, is_open } => {
                let saved = format!("Saved {}", file_name(&path));
                match file_outside(&session) {
                    Some(name) => {
                        let pack = context.keys.way_to(Action::PackSession);
                        state.say(Tone::Warning, format!("{saved}, but {name} is not inside it; {pack} takes it in"));
                    }
                    None => state.say(Tone::Good, saved),
                }
                if is_open {
                    let saved = session.document.clone();
                    state.file = SessionFile { path: Some(path), saved, stored: *session, warnings: Vec::new() };
                }
                if self.quitting == Quitting::AfterSave && !state.is_unsaved() {
                    self.quitting = Quitting::WhenWritten;
                }
            }
            SaveEvent::Completed { path, session, remark, is_open } => {
                if let Some(remark) = remark {
                    state.say(Tone::Warning, format!("Saved {}; {remark}", file_name(&path)));
                }
                if is_open && state.file.path == Some(path) && state.file.saved == session.document {
                    state.file.stored = *session;
                }
            }
            // A yes would save the session that is open now.
            SaveEvent::Refused { path, is_open: false, .. } => {
                state.say(
                    Tone::Warning,
                    format!("{} was left as it is; the earlier session is among the recent ones", file_name(&path)),
                );
            }
            SaveEvent::Refused { path, question, is_open: true } => {
                if self.quitting == Quitting::WhenWritten {
                    self.quitting = Quitting::AfterSave;
                }
                state.message = None;
                context
                    .open_dialog(Question::new(question, Command::File(FileCommand::Save { path, overwrite: true })));
            }
            SaveEvent::Failed(error) => self.fail(&error, state),
            SaveEvent::AutosaveFailed(error) => {
                state.say(Tone::Warning, format!("Autosave failed, so save by hand: {error}"))
            }
            SaveEvent::AutosaveRecovered => state.say(Tone::Good, "Autosave works again"),
        }
    }

    /// Has `state` written shortly, unless it differs from the last only in where the cursors are.
    pub fn autosave(&mut self, state: AutosaveState) {
        let without_cursors = |state: &AutosaveState| {
            let mut state = state.clone();
            state.session.view.row = 0;
            state.session.view.cell = [0, 0];
            state.session.view.setting.clear();
            state
        };
        if self.autosaved.as_ref().map(without_cursors) != Some(without_cursors(&state)) {
            self.autosaved = Some(state.clone());
            self.saves.autosave(state);
        }
    }

    /// Writes `state`, after the work of every save that was asked for.
    pub fn autosave_now(&mut self, state: AutosaveState) -> Result<()> {
        self.saves.autosave(state);
        self.saves.flush()
    }

    /// What a thread that has run out of memory calls, to have the queued work written.
    pub fn rescue(&self) -> impl Fn() + Send + use<> {
        self.saves.rescue()
    }

    /// Waits for the work of every save to be on disk, and a short while for their digests.
    pub fn finish_saves(&mut self, context: &mut Context<'_>) {
        let deadline = Instant::now() + LAST_DIGEST_WAIT;
        // The autosave's failure is reported when the last one is written.
        let _ = self.saves.flush();
        self.follow_saves(context);
        while self.saves.is_worth_waiting_for() && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(2));
            self.follow_saves(context);
        }
    }

    /// `is_confirmed` says that the user has been asked about unsaved changes already.
    pub fn quit(&mut self, is_confirmed: bool, context: &mut Context<'_>) {
        let would_lose_work = context.state.is_unsaved() && !self.saves.is_saving(&context.state.document);
        if self.is_quitting() {
            context.ask(Command::Terminal(Order::Quit));
        } else if would_lose_work && !is_confirmed {
            context.open_dialog(Question::before_quitting());
        } else {
            self.quit_when_written(context);
        }
    }

    pub(super) fn quit_when_written(&mut self, context: &mut Context<'_>) {
        self.quitting = Quitting::WhenWritten;
        let quit = context.key_for(Action::Quit);
        context.say(Tone::Plain, format!("Finishing a save or an export; {quit} again stops it"));
    }

    /// Whether the user has chosen to leave.
    pub fn is_quitting(&self) -> bool {
        self.quitting == Quitting::WhenWritten
    }

    pub fn stay(&mut self) {
        self.quitting = Quitting::No;
    }
}
