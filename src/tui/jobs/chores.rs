//! Work that is done once, on request: opening, saving and exporting.

use std::path::PathBuf;
use std::time::Instant;

use super::autosave::{Autosave, Slot};
use super::export::Export;
use super::lane::{Job, News, Waker, Worker, at_leisure};
use super::listing::Arrangement;
use super::live::Live;
use super::opening::{self, Opened, Purpose};
use super::saving::{KnownFiles, Saving};
use crate::formats::files;
use crate::session::{Document, Session};
use crate::tui::state::{State, Tab};
use crate::{Error, Progress, Result};

#[derive(Debug, Clone)]
pub enum Chore {
    Open(PathBuf, Purpose),
    /// Puts a session that has been read in place of unsaved work.
    Adopt(Opened),
    Demo,
    Resume(Slot),
    ListRecent,
    /// Compares the inputs with the session's hashes, once they are loaded.
    Verify,
    Save {
        path: PathBuf,
        force: bool,
    },
    Export {
        what: Export,
        path: PathBuf,
        force: bool,
    },
}

/// How a chore ended.
#[derive(Debug)]
pub enum Report {
    Opened(Opened),
    /// As `Opened`, where the user has agreed to leave the current work.
    Adopted(Opened),
    Recent(Vec<Slot>),
    Saved {
        path: PathBuf,
        session: Box<Session>,
        remark: Option<String>,
    },
    /// The chore to do if the user says yes.
    Question(String, Chore),
    Done(String),
    /// The inputs that differ from the session's hashes, and whether unsaved changes to it were cut off.
    Verified {
        changed: Vec<PathBuf>,
        stranded: bool,
    },
}

/// What is on the screen, as far as an export depends on it.
#[derive(PartialEq)]
struct Scene(Document, usize, Tab, Arrangement);

impl Scene {
    fn of(state: &State) -> Self {
        Self(state.document.clone(), state.current, state.tab, Arrangement::of(state))
    }
}

#[derive(Default)]
pub struct Chores {
    pub known: KnownFiles,
    /// Chores that need results which are still on their way, with the scene that they were asked of.
    waiting: Vec<(Chore, Scene)>,
    running: Vec<(&'static str, Job<Report>)>,
}

const SAVING: &str = "saving";
/// The save of a session that is no longer the open one.
const FINISHING: &str = "finishing a save";
const EXPORTING: &str = "exporting";
const WRITING: [&str; 3] = [SAVING, FINISHING, EXPORTING];

impl Chores {
    /// Starts the state's new chores, and returns what the running ones have to say.
    pub fn follow(
        &mut self,
        state: &mut State,
        live: &Live,
        autosave: &Autosave,
        waker: &Waker,
    ) -> Vec<Result<Report>> {
        let mut reports = Vec::new();
        self.running.retain(|(word, job)| {
            job.news().fold(true, |_, news| {
                let goes_on = matches!(news, News::Partial(_));
                let report = match news {
                    News::Partial(report) => Ok(report),
                    News::Final(result) => result,
                };
                reports.push(report.map(|report| match report {
                    Report::Saved { path, .. } if *word == FINISHING => {
                        Report::Done(format!("Saved {}", files::file_name(&path)))
                    }
                    // A yes would save the session that is open now.
                    Report::Question(..) if *word == FINISHING => {
                        Report::Done("The earlier session's file was left as it is".to_owned())
                    }
                    other => other,
                }));
                goes_on
            })
        });
        let fresh = std::mem::take(&mut state.chores).into_iter().map(|chore| (chore, Scene::of(state)));
        for (chore, scene) in std::mem::take(&mut self.waiting).into_iter().chain(fresh) {
            let must_wait = match chore {
                Chore::Export { .. } if scene != Scene::of(state) => {
                    reports.push(Err(Error::new(
                        "nothing was exported, because the screen changed before its results were in",
                    )));
                    continue;
                }
                Chore::Export { .. } => live.running().any(|job| job.0 != "sampling" && job.0 != "ranking"),
                Chore::Verify => live.data.job().is_some(),
                _ => false,
            };
            if must_wait {
                self.waiting.push((chore, scene));
                continue;
            }
            match self.start(chore, state, live, autosave, waker) {
                Ok(job) => self.running.push(job),
                Err(error) => reports.push(Err(error)),
            }
        }
        reports
    }

    fn start(
        &mut self,
        chore: Chore,
        state: &State,
        live: &Live,
        autosave: &Autosave,
        waker: &Waker,
    ) -> Result<(&'static str, Job<Report>)> {
        let (session, data, folder) = (state.session(), live.data.done().cloned(), autosave.folder());
        let options = session.document.settings.matrix_options();
        let word = match chore {
            Chore::Save { .. } => SAVING,
            Chore::Export { .. } => EXPORTING,
            Chore::Verify => "checking",
            _ => "opening",
        };
        let job = match chore {
            Chore::Open(path, purpose) => {
                Job::start(waker, move |_| opening::open(&path, purpose, options).map(Report::Opened))
            }
            Chore::Adopt(opened) => Job::start(waker, move |_| Ok(Report::Adopted(opened))),
            Chore::Demo => Job::start(waker, |_| opening::demo().map(Report::Opened)),
            Chore::Resume(slot) => Job::start(waker, move |_| slot.open().map(Report::Opened)),
            Chore::ListRecent => Job::start(waker, move |_| Ok(Report::Recent(Slot::all(folder.as_deref())))),
            Chore::Verify => {
                let file = state.file.clone();
                Job::start(waker, move |worker| {
                    let changed = data.map(|data| session.changed_inputs(&data, worker.progress)).transpose()?;
                    let is_stranded_here = |slot: &Slot| slot.is_stranded() && slot.about.file == file;
                    let stranded = file.is_some() && Slot::all(folder.as_deref()).iter().any(is_stranded_here);
                    Ok(Report::Verified { changed: changed.unwrap_or_default(), stranded })
                })
            }
            Chore::Save { path, force } => {
                // The digest of an earlier save is of no use now.
                self.running.retain(|job| job.0 != SAVING);
                let saving =
                    Saving { session, path, force, known: self.known.clone(), data, loader: live.loader.clone() };
                Job::start(waker, move |worker| saving.run(&worker))
            }
            Chore::Export { what, path, force } => {
                let (writing, session_file) = (what.prepare(state, live)?, state.file.clone());
                Job::start(waker, move |worker: Worker<'_, Report>| {
                    let request = session.document.request(None);
                    files::protect(&path, request.files().map(|file| file.1).chain(session_file.as_deref()))?;
                    if !force && path.exists() {
                        return Ok(Report::Question(
                            format!("{} exists. Replace it?", path.display()),
                            Chore::Export { what, path, force: true },
                        ));
                    }
                    let written = at_leisure(|| files::write_whole(&path, |out| writing(out, worker.progress)))?;
                    Ok(Report::Done(format!("Wrote {written} to {}", path.display())))
                })
            }
        };
        Ok((word, job))
    }

    /// Another session is being opened. Files are still finished, but no report may touch its state.
    pub fn leave_session(&mut self) {
        self.running.retain(|job| WRITING.contains(&job.0));
        self.running.iter_mut().filter(|job| job.0 == SAVING).for_each(|job| job.0 = FINISHING);
    }

    pub fn running(&self) -> impl Iterator<Item = (&'static str, &Progress, Instant)> {
        self.running.iter().map(|(word, job)| (*word, &job.progress, job.started))
    }

    /// Whether quitting now would cut a file short of what was asked for.
    pub fn is_writing(&self) -> bool {
        self.running.iter().any(|job| WRITING.contains(&job.0))
            || self.waiting.iter().any(|waiting| matches!(waiting.0, Chore::Export { .. }))
    }
}
