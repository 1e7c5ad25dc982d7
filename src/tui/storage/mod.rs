//! Opening, saving, exporting and quitting: what is asked of the files, and what the user is told of it.

mod opened;
mod saving;

use std::path::PathBuf;

use self::saving::Quitting;
use super::actions::Action;
use super::context::{Command, Context, FileCommand};
use super::dialogs::Question;
use super::files::{self, AutosaveState, Export, Exported, Opened, SaveQueue, Slot, Snapshot};
use super::jobs::{Activity, Job, News, Waker, at_leisure};
use super::menus::start_menu;
use super::state::{State, Tone};
use crate::formats::files::{file_name, protect};
use crate::{Progress, Result};

pub struct Storage {
    state_folder: Option<PathBuf>,
    waker: Waker,
    saves: SaveQueue,
    /// What was last handed to the autosave.
    autosaved: Option<AutosaveState>,
    tasks: Vec<Task>,
    /// Whether the inputs are to be compared with the session's hashes, once they are loaded.
    is_check_due: bool,
    /// Inputs that the user has yet to be asked the place of.
    missing: Vec<PathBuf>,
    quitting: Quitting,
}

/// Work that is done once, on request.
struct Task {
    kind: TaskKind,
    job: Job<Outcome>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum TaskKind {
    Opening,
    Checking,
    Exporting,
}

enum Outcome {
    Opened(Opened),
    Recent(Vec<Slot>),
    Checked { changed_inputs: Vec<PathBuf>, has_stranded_changes: bool },
    Exported { path: PathBuf, exported: Exported },
    FileExists { path: PathBuf, export: Export },
}

impl Storage {
    pub fn new(state_folder: Option<PathBuf>, waker: &Waker) -> Result<Self> {
        Ok(Self {
            saves: SaveQueue::new(state_folder.clone(), waker)?,
            state_folder,
            waker: waker.clone(),
            autosaved: None,
            tasks: Vec::new(),
            is_check_due: false,
            missing: Vec::new(),
            quitting: Quitting::No,
        })
    }

    fn start(&mut self, kind: TaskKind, work: impl FnOnce(&Progress) -> Result<Outcome> + Send + 'static) {
        self.tasks.push(Task { kind, job: Job::start(&self.waker, |worker| work(worker.progress)) });
    }

    fn start_opening(&mut self, open: impl FnOnce() -> Result<Opened> + Send + 'static) {
        self.start(TaskKind::Opening, |_| open().map(Outcome::Opened));
    }

    pub fn open_demo(&mut self) {
        self.start_opening(|| Ok(Opened::Session(Box::new(files::demo()?))));
    }

    pub fn list_recent(&mut self) {
        let folder = self.state_folder.clone();
        self.start(TaskKind::Opening, move |_| Ok(Outcome::Recent(Slot::all(folder.as_deref()))));
    }

    /// `snapshot` is the session as it stands.
    pub fn carry_out(&mut self, command: FileCommand, snapshot: Snapshot, context: &mut Context<'_>) {
        match command {
            FileCommand::Open { path, purpose } => {
                let options = context.state.settings().matrix_options();
                self.start_opening(move || files::open(&path, purpose, options));
            }
            FileCommand::Resume(slot) => {
                self.start_opening(move || Ok(Opened::Session(Box::new(files::resume(&slot)?))))
            }
            FileCommand::Save { path, overwrite } => self.saves.save(files::SaveRequest { snapshot, path, overwrite }),
            FileCommand::Export { export, path, overwrite } => self.export(export, path, overwrite, context.state),
            FileCommand::SaveAndQuit => {
                self.save(context);
                self.quitting = Quitting::AfterSave;
            }
            FileCommand::QuitUnsaved => self.quit_when_written(context),
        }
    }

    fn export(&mut self, export: Export, path: PathBuf, overwrite: bool, state: &State) {
        let request = state.document.request(None);
        let session_file = state.file.path.clone();
        self.start(TaskKind::Exporting, move |progress| {
            protect(&path, request.paths().chain(session_file.as_deref()))?;
            if !overwrite && path.exists() {
                return Ok(Outcome::FileExists { path, export });
            }
            let exported = at_leisure(|| export.write_to(&path, progress))?;
            Ok(Outcome::Exported { path, exported })
        });
    }

    /// Tells the user of whatever has finished.
    pub fn follow(&mut self, context: &mut Context<'_>) {
        let mut outcomes = Vec::new();
        self.tasks.retain(|task| match task.job.news().last() {
            Some(News::Final(outcome)) => {
                outcomes.push(outcome);
                false
            }
            Some(News::Partial(_)) | None => true,
        });
        for outcome in outcomes {
            match outcome {
                Ok(outcome) => self.report(outcome, context),
                Err(error) => self.fail(&error, context.state),
            }
        }
        self.follow_saves(context);
    }

    /// Compares the inputs with the session's hashes, once they are loaded.
    pub fn start_check_if_due(&mut self, context: &Context<'_>) {
        if !self.is_check_due || context.results.data.is_running() {
            return;
        }
        self.is_check_due = false;
        let session = context.state.session();
        let data = context.results.data.done().cloned();
        let file = context.state.file.path.clone();
        let folder = self.state_folder.clone();
        self.start(TaskKind::Checking, move |progress| {
            let changed_inputs = data.map(|data| session.changed_inputs(&data, progress)).transpose()?;
            let is_stranded_here = |slot: &Slot| slot.is_stranded() && slot.about.file == file;
            let has_stranded_changes = file.is_some() && Slot::all(folder.as_deref()).iter().any(is_stranded_here);
            Ok(Outcome::Checked { changed_inputs: changed_inputs.unwrap_or_default(), has_stranded_changes })
        });
    }

    fn report(&mut self, outcome: Outcome, context: &mut Context<'_>) {
        match outcome {
            Outcome::Opened(opened) => self.take_opened(opened, context),
            Outcome::Recent(slots) => context.open_dialog(start_menu(&slots)),
            Outcome::Checked { changed_inputs, has_stranded_changes } => {
                if has_stranded_changes {
                    let recent = context.key_for(Action::Recent);
                    context.say(
                        Tone::Warning,
                        format!("Unsaved changes to this session were cut off; {recent} resumes them"),
                    );
                }
                if !changed_inputs.is_empty() {
                    let names: Vec<String> = changed_inputs.iter().map(|path| file_name(path)).collect();
                    context
                        .state
                        .warn_until_saved(format!("{} has changed since the session was saved", names.join(", ")));
                }
            }
            Outcome::Exported { path, exported: Exported { content, warnings } } => {
                let tone = if warnings.is_empty() { Tone::Good } else { Tone::Warning };
                let parts = [vec![format!("Wrote {content} to {}", path.display())], warnings];
                context.say(tone, parts.concat().join("; "));
            }
            Outcome::FileExists { path, export } => {
                self.quitting = Quitting::No;
                let question = format!("{} exists. Replace it?", path.display());
                let replace = Command::File(FileCommand::Export { export, path, overwrite: true });
                context.state.message = None;
                context.open_dialog(Question::new(question, replace));
            }
        }
    }

    fn fail(&mut self, error: &crate::Error, state: &mut State) {
        self.quitting = Quitting::No;
        state.say(Tone::Error, error.to_string());
    }

    pub fn activities(&self) -> impl Iterator<Item = Activity> {
        let activity_of = |task: &Task| {
            task.job.activity(match task.kind {
                TaskKind::Opening => "opening",
                TaskKind::Checking => "checking",
                TaskKind::Exporting => "exporting",
            })
        };
        self.saves.activity().into_iter().chain(self.tasks.iter().map(activity_of))
    }

    /// Whether quitting now would cut a file short of what was asked for.
    fn is_writing(&self) -> bool {
        self.saves.is_writing() || self.tasks.iter().any(|task| task.kind == TaskKind::Exporting)
    }
}
