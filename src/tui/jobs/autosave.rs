//! Keeps each workbench's state in a folder of its own, so that `--resume` can bring it back.
//!
//! A running workbench holds a lock on its folder, which the system drops however the process ends.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

use super::lane::{Job, News, Waker};
use super::opening::Opened;
use super::saving::KnownFiles;
use crate::formats::files;
use crate::session::{Document, Session};
use crate::tui::state::State;
use crate::{Error, Progress, Result};

/// The pause after each write, so that a held key does not keep the disk busy.
const DELAY: Duration = Duration::from_millis(150);
/// Older autosaves are removed, unless they are the only copy of work that was cut off.
const KEPT: usize = 20;

/// What the start screen needs to know of an autosave without reading it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct About {
    pub title: String,
    /// The session file that was open, and its SHA-256 as last seen.
    pub file: Option<PathBuf>,
    sha256: Option<String>,
    pub unsaved: bool,
    /// Whether the user left it, rather than being cut off.
    closed: bool,
    /// Whether another workbench has taken it up, and so has a newer copy.
    pub resumed: bool,
}

/// An autosave on disk.
#[derive(Debug, Clone)]
pub struct Slot {
    folder: PathBuf,
    pub about: About,
    pub written: SystemTime,
    pub running: bool,
}

impl Slot {
    /// Newest first, and those that were resumed last.
    pub fn all(state_folder: Option<&Path>) -> Vec<Self> {
        let read = |folder: PathBuf| {
            let written = fs::metadata(folder.join("session.toml")).and_then(|about| about.modified()).ok()?;
            let about = toml::from_str(&fs::read_to_string(folder.join("about.toml")).ok()?).ok()?;
            let running = File::open(folder.join("lock"))
                .is_ok_and(|lock| matches!(lock.try_lock_shared(), Err(fs::TryLockError::WouldBlock)));
            Some(Self { folder, about, written, running })
        };
        let entries = state_folder.and_then(|folder| fs::read_dir(folder.join("autosave")).ok()).into_iter().flatten();
        let mut slots: Vec<Self> = entries.flatten().filter_map(|entry| read(entry.path())).collect();
        slots.sort_by_key(|slot| (slot.about.resumed, std::cmp::Reverse(slot.written)));
        slots
    }

    /// Whether it holds the only copy of work that was cut off.
    pub fn is_stranded(&self) -> bool {
        !self.running && !self.about.closed && self.about.unsaved
    }

    /// What `--resume` means among `slots`: the newest state, except that stranded work comes before a state that is
    /// saved or still open. A dropped connection can leave a workbench running, so open ones are not ruled out.
    pub fn to_resume(slots: &[Self]) -> Option<&Self> {
        let left_unsaved = slots.first().filter(|slot| !slot.running && slot.about.unsaved);
        let cut_off = slots.iter().find(|slot| !slot.running).filter(|slot| !slot.about.closed);
        left_unsaved.or(slots.iter().find(|slot| slot.is_stranded())).or(cut_off).or(slots.first())
    }

    pub fn open(&self) -> Result<Opened> {
        let About { file, sha256, unsaved, .. } = self.about.clone();
        let mut opened = Opened::of_session(
            Session::open(&self.folder.join("session.toml"))?.0,
            file.map(|file| (file, sha256.unwrap_or_default())),
        );
        if let Opened::Session { saved, note, resumed, .. } = &mut opened {
            *resumed = Some(Box::new(self.clone()));
            *saved = unsaved.then(Box::default);
            note.get_or_insert(format!(
                "Resumed{}",
                if unsaved { ", with changes that are not saved yet" } else { "" }
            ));
        }
        Ok(opened)
    }

    /// Notes that another autosave holds this work now. A failure only means that it is offered again.
    pub fn hand_over(&self) {
        if !self.running {
            let _ = write_about(&self.folder, &About { closed: true, resumed: true, ..self.about.clone() });
        }
    }
}

fn write_about(folder: &Path, about: &About) -> Result<()> {
    files::write_whole(&folder.join("about.toml"), |out| {
        Ok(out.write_all(toml::to_string(about).map_err(Error::new)?.as_bytes())?)
    })
}

/// This workbench's folder and the lock on it, once something has been written.
type Home = Arc<Mutex<Option<(PathBuf, File)>>>;

/// Writes the state shortly after each change.
pub struct Autosave {
    state_folder: Option<PathBuf>,
    home: Home,
    /// What was last written, or is being written.
    written: Option<(Document, usize, Option<PathBuf>, bool)>,
    job: Option<Job<()>>,
    failed: bool,
}

impl Autosave {
    pub fn new(state_folder: Option<PathBuf>) -> Self {
        Self { state_folder, home: Home::default(), written: None, job: None, failed: false }
    }

    pub fn folder(&self) -> Option<PathBuf> {
        self.state_folder.clone()
    }

    /// Returns the first failure of a run of them.
    pub fn follow(&mut self, state: &State, known: &KnownFiles, waker: &Waker) -> Result<()> {
        if let Some(News::Final(result)) = self.job.as_ref().and_then(|job| job.news().last()) {
            self.job = None;
            if !std::mem::replace(&mut self.failed, result.is_err()) {
                result?;
            }
        }
        let now = (&state.document, state.current, &state.file, state.is_unsaved());
        if self.job.is_none() && self.written.as_ref().is_none_or(|was| (&was.0, was.1, &was.2, was.3) != now) {
            self.written = Some((now.0.clone(), now.1, now.2.clone(), now.3));
            let write = self.writer(state, known, false);
            self.job = Some(Job::start(waker, move |worker| {
                let written = write(worker.progress);
                std::thread::sleep(DELAY);
                written
            }));
        }
        Ok(())
    }

    /// Writes on this thread. `closed` says that the user is leaving this state on purpose.
    pub fn write_now(&mut self, state: &State, known: &KnownFiles, closed: bool) -> Result<()> {
        self.job = None;
        self.writer(state, known, closed)(&Progress::default())
    }

    fn writer(&self, state: &State, known: &KnownFiles, closed: bool) -> impl FnOnce(&Progress) -> Result<()> + use<> {
        let (session, known, home) = (state.session(), known.clone(), self.home.clone());
        let state_folder = self.folder().filter(|_| state.document != Document::default());
        let mut about = About {
            title: title(state),
            file: state.file.clone(),
            sha256: None,
            unsaved: state.is_unsaved(),
            closed,
            resumed: false,
        };
        move |progress| {
            let Some(state_folder) = state_folder else { return Ok(()) };
            let mut home = home.lock().unwrap_or_else(PoisonError::into_inner);
            progress.check()?;
            let (folder, _) = match &*home {
                Some(home) if home.0.is_dir() => home,
                _ => home.insert(
                    move_in(&state_folder).map_err(|error| Error::from(error).in_file(state_folder.display()))?,
                ),
            };
            about.sha256 = about.file.as_ref().and_then(|file| known.lock().get(file).cloned());
            about.file = about.file.filter(|file| file.to_str().is_some());
            write_about(folder, &about)?;
            files::write_whole(&folder.join("session.toml"), |out| {
                Ok(out.write_all(session.to_text(None, "")?.as_bytes())?)
            })
        }
    }
}

impl Drop for Autosave {
    /// Gives up the lock now, although a cancelled job may hold on to its file a little longer.
    fn drop(&mut self) {
        self.job = None;
        if let Some((_, lock)) = self.home.lock().unwrap_or_else(PoisonError::into_inner).take() {
            let _ = lock.unlock();
        }
    }
}

fn move_in(state_folder: &Path) -> std::io::Result<(PathBuf, File)> {
    let expendable = |slot: &Slot| !slot.running && !slot.is_stranded();
    Slot::all(Some(state_folder))
        .into_iter()
        .skip(KEPT)
        .filter(expendable)
        .for_each(|slot| drop(fs::remove_dir_all(slot.folder)));
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    let folder = state_folder.join("autosave").join(format!("{}-{}", now.as_micros(), std::process::id()));
    // Sessions may hold unpublished sequences, and clusters are shared.
    std::os::unix::fs::DirBuilderExt::mode(fs::DirBuilder::new().recursive(true), 0o700).create(&folder)?;
    let lock = File::create(folder.join("lock"))?;
    // Some cluster file systems have no locks. The state then looks cut off, and can still be resumed.
    let _ = lock.try_lock();
    Ok((folder, lock))
}

fn title(state: &State) -> String {
    let name = |path: &PathBuf| files::file_name(path);
    let motif = state.entry().map(|entry| if entry.name.is_empty() { entry.id.clone() } else { entry.name.clone() });
    state.file.as_ref().map(name).unwrap_or_else(|| {
        [motif, state.document.inputs.first().map(name)].into_iter().flatten().collect::<Vec<_>>().join(" in ")
    })
}
