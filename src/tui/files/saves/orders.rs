//! What passes between the queue of saves and its thread.

use std::path::PathBuf;
use std::sync::mpsc::Sender;

use crate::session_file::Session;
use crate::tui::files::autosave::{AutosaveState, Slot};
use crate::tui::files::snapshot::Snapshot;
use crate::{Error, Progress, Result};

pub struct SaveRequest {
    pub snapshot: Snapshot,
    pub path: PathBuf,
    /// Whether the user has agreed to replace something that this workbench has not seen.
    pub overwrite: bool,
}

pub(super) enum Order {
    Save { number: u64, request: Box<SaveRequest>, progress: Progress },
    AddSpotCheck(Box<Digested>),
    AddResult { digested: Box<Digested>, outcome: Result<()> },
    Autosave(Box<AutosaveState>),
    Switch { state: Box<AutosaveState>, seen: Vec<String>, resumed: Option<Slot> },
    Flush(Sender<Result<()>>),
    Stop,
}

/// A saved session with as much of its digest as has been worked out.
pub(super) struct Digested {
    pub number: u64,
    pub path: PathBuf,
    pub session: Session,
    pub progress: Progress,
}

pub(super) enum News {
    Written { number: u64, session: Box<Session> },
    SpotChecked { number: u64 },
    Finished { number: u64, how: Finished },
    AutosaveFailed(Error),
    AutosaveRecovered,
}

pub(super) enum Finished {
    Completed {
        session: Box<Session>,
        remark: Option<String>,
    },
    Refused(String),
    Failed(Error),
    /// A later save has taken the file over.
    Superseded,
}
