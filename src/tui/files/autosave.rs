//! Keeps each workbench's state in a folder of its own, so that `--resume` can bring it back.
//!
//! A running workbench holds a lock on its folder, which the system drops however the process ends.

use std::fs::{self, File};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

use crate::formats::files::{self, Hashing};
use crate::session_file::Session;
use crate::{Error, Result};

/// Older autosaves are removed, unless they are the only copy of work that was cut off.
const KEPT: usize = 20;

const SESSION: &str = "session.toml";
/// The files inside a packed session. They never change, so they are not written again with every key.
const PACKED: &str = "packed.toml";
const ABOUT: &str = "about.toml";
const LOCK: &str = "lock";

/// What tells one version of a session file from another.
pub(super) fn fingerprint(text: &str) -> String {
    let mut hashing = Hashing::new(std::io::sink());
    // Writing to a sink cannot fail.
    let _ = std::io::Write::write_all(&mut hashing, text.as_bytes());
    hashing.finish()
}

/// What the start screen needs to know of an autosave without reading it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct About {
    pub title: String,
    /// The session file that was open.
    pub file: Option<PathBuf>,
    /// The fingerprints of the versions of that file that the workbench had read or written, with spaces between.
    sha256: String,
    pub unsaved: bool,
    /// Whether the user left it, rather than being cut off.
    closed: bool,
    /// Whether another workbench has taken it up, and so has a newer copy.
    pub resumed: bool,
}

/// What a workbench wants kept.
#[derive(Debug, Clone, PartialEq)]
pub struct AutosaveState {
    pub session: Session,
    /// The session file that is open.
    pub file: Option<PathBuf>,
    pub is_unsaved: bool,
    /// Whether the user is leaving this state on purpose.
    pub is_closed: bool,
}

impl AutosaveState {
    fn title(&self) -> String {
        if let Some(file) = &self.file {
            return files::file_name(file);
        }
        let document = &self.session.document;
        let motif = document.motifs.iter().find(|entry| entry.id == self.session.view.motif);
        let motif = motif.map(|entry| entry.title().to_owned());
        let input = document.inputs.first().map(|path| files::file_name(path));
        let parts: Vec<String> = motif.into_iter().chain(input).collect();
        parts.join(" in ")
    }
}

/// An autosave on disk.
#[derive(Debug, Clone)]
pub struct Slot {
    folder: PathBuf,
    pub about: About,
    pub written: SystemTime,
    /// Whether its workbench is still open.
    pub running: bool,
}

impl Slot {
    /// Newest first, and those that were resumed last.
    pub fn all(state_folder: Option<&Path>) -> Vec<Self> {
        let Some(Ok(entries)) = state_folder.map(|folder| fs::read_dir(folder.join("autosave"))) else {
            return Vec::new();
        };
        let mut slots: Vec<Self> = entries.flatten().filter_map(|entry| Self::read(entry.path())).collect();
        slots.sort_by_key(|slot| (slot.about.resumed, std::cmp::Reverse(slot.written)));
        slots
    }

    fn read(folder: PathBuf) -> Option<Self> {
        let written = fs::metadata(folder.join(SESSION)).and_then(|metadata| metadata.modified()).ok()?;
        let about = toml::from_str(&fs::read_to_string(folder.join(ABOUT)).ok()?).ok()?;
        let is_locked = |lock: File| matches!(lock.try_lock_shared(), Err(fs::TryLockError::WouldBlock));
        let running = File::open(folder.join(LOCK)).is_ok_and(is_locked);
        Some(Self { folder, about, written, running })
    }

    /// Whether it holds the only copy of work that was cut off.
    pub fn is_stranded(&self) -> bool {
        !self.running && !self.about.closed && self.about.unsaved
    }

    /// What `--resume` means among `slots`: the newest state, except that stranded work comes before a state that is
    /// saved or still open. A dropped connection can leave a workbench running, so open ones are not ruled out.
    pub fn to_resume(slots: &[Self]) -> Option<&Self> {
        let left_unsaved = slots.first().filter(|slot| !slot.running && slot.about.unsaved);
        let stranded = slots.iter().find(|slot| slot.is_stranded());
        let cut_off = slots.iter().find(|slot| !slot.running).filter(|slot| !slot.about.closed);
        left_unsaved.or(stranded).or(cut_off).or(slots.first())
    }

    pub(super) fn session(&self) -> Result<Session> {
        let path = self.folder.join(SESSION);
        let packed = self.folder.join(PACKED);
        let mut text = files::read_text(&path, files::MAX_TEXT)?;
        if packed.exists() {
            text += &files::read_text(&packed, files::MAX_TEXT)?;
        }
        Session::of_file(&path, &text)
    }

    /// The fingerprints of the versions of its session file that are the user's own.
    pub(super) fn fingerprints(&self) -> Vec<String> {
        self.about.sha256.split_whitespace().map(str::to_owned).collect()
    }

    /// Notes that another autosave holds this work now. A failure only means that it is offered again.
    pub(super) fn hand_over(&self) {
        if !self.running {
            let _ = write_about(&self.folder, &About { closed: true, resumed: true, ..self.about.clone() });
        }
    }
}

fn write_about(folder: &Path, about: &About) -> Result<()> {
    files::write_text(&folder.join(ABOUT), &toml::to_string(about).map_err(Error::new)?)
}

/// The folder of a running workbench's autosave, with the lock on it.
pub(super) struct OwnFolder {
    path: PathBuf,
    lock: File,
}

impl OwnFolder {
    /// Makes a new folder, and clears out old ones.
    pub fn create(state_folder: &Path) -> Result<Self> {
        for slot in Slot::all(Some(state_folder)).into_iter().skip(KEPT) {
            if !slot.running && !slot.is_stranded() {
                let _ = fs::remove_dir_all(slot.folder);
            }
        }
        Self::create_locked(state_folder).map_err(|error| Error::from(error).in_file(state_folder.display()))
    }

    fn create_locked(state_folder: &Path) -> std::io::Result<Self> {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        let path = state_folder.join("autosave").join(format!("{}-{}", now.as_micros(), std::process::id()));
        // Sessions may hold unpublished sequences, and clusters are shared.
        fs::DirBuilder::new().recursive(true).mode(0o700).create(&path)?;
        let lock = File::create(path.join(LOCK))?;
        // Some cluster file systems have no locks. The state then looks cut off, and can still be resumed.
        let _ = lock.try_lock();
        Ok(Self { path, lock })
    }

    pub fn exists(&self) -> bool {
        self.path.is_dir()
    }

    pub fn write_session(&self, session: &Session) -> Result<()> {
        let packed = self.path.join(PACKED);
        if !session.packed.is_empty() && !packed.exists() {
            files::write_text(&packed, &session.text_of_packed_files())?;
        }
        files::write_text(&self.path.join(SESSION), &session.text_without_packed_files(None, "")?)
    }

    /// `fingerprints` are those of the versions of the session file that are known to be the user's own.
    pub fn write_about(&self, state: &AutosaveState, fingerprints: &[String]) -> Result<()> {
        let about = About {
            title: state.title(),
            // TOML cannot hold a name that is not UTF-8.
            file: state.file.clone().filter(|file| file.to_str().is_some()),
            sha256: fingerprints.join(" "),
            unsaved: state.is_unsaved,
            closed: state.is_closed,
            resumed: false,
        };
        write_about(&self.path, &about)
    }
}

impl Drop for OwnFolder {
    /// Closing the file is not enough while a child process that is being started still has a copy of it.
    fn drop(&mut self) {
        let _ = self.lock.unlock();
    }
}
