//! The thread that writes saves and autosaves.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use super::orders::{Digested, Finished, News, Order, SaveRequest};
use crate::formats::files;
use crate::session::Document;
use crate::session_file::Session;
use crate::tui::files::autosave::{AutosaveState, OwnFolder, Slot, fingerprint};
use crate::tui::files::snapshot::Snapshot;
use crate::tui::jobs::Waker;
use crate::{Error, Progress, Result};

/// The pause after each autosave, so that a held key does not keep the disk busy.
const AUTOSAVE_PAUSE: Duration = Duration::from_millis(150);
/// The pause after an autosave that failed.
const RETRY_PAUSE: Duration = Duration::from_millis(1000);
/// The versions of each file that are remembered. A save writes up to four, and may be cut off before any.
const FINGERPRINTS_KEPT: usize = 12;

pub(super) struct Writer {
    own_orders: Sender<Order>,
    reporter: Sender<News>,
    waker: Waker,
    /// The fingerprints of what this workbench has read from or written to each session file, oldest first.
    seen: BTreeMap<PathBuf, Vec<String>>,
    /// The fingerprint of what each save that has not ended last wrote, by its number.
    written: BTreeMap<u64, String>,

    state_folder: Option<PathBuf>,
    own_folder: Option<OwnFolder>,
    state: Option<AutosaveState>,
    state_is_written: bool,
    next_autosave: Instant,
    autosave_is_failing: bool,
}

impl Writer {
    pub fn new(state_folder: Option<PathBuf>, own_orders: Sender<Order>, reporter: Sender<News>, waker: Waker) -> Self {
        Self {
            own_orders,
            reporter,
            waker,
            seen: BTreeMap::new(),
            written: BTreeMap::new(),
            state_folder,
            own_folder: None,
            state: None,
            state_is_written: true,
            next_autosave: Instant::now(),
            autosave_is_failing: false,
        }
    }

    pub fn serve(mut self, orders: &Receiver<Order>) {
        loop {
            let until_autosave = self.next_autosave.saturating_duration_since(Instant::now());
            match orders.recv_timeout(if self.state_is_written { Duration::MAX } else { until_autosave }) {
                Ok(Order::Save { number, request, progress }) => self.save(number, *request, progress),
                Ok(Order::AddSpotCheck(digested)) => self.add_spot_check(&digested),
                Ok(Order::AddResult { digested, outcome }) => self.add_result(*digested, outcome),
                Ok(Order::Autosave(state)) => self.keep(*state),
                Ok(Order::Switch { state, seen, resumed }) => self.switch(*state, seen, resumed),
                Ok(Order::Flush(reply)) => drop(reply.send(self.autosave())),
                Err(RecvTimeoutError::Timeout) => drop(self.autosave()),
                Ok(Order::Stop) | Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        let _ = self.autosave();
    }

    fn tell(&self, news: News) {
        if self.reporter.send(news).is_ok() {
            (self.waker)();
        }
    }

    fn save(&mut self, number: u64, request: SaveRequest, progress: Progress) {
        let SaveRequest { snapshot, path, overwrite } = request;
        let text = match snapshot.session.text_to_replace(&path) {
            Ok(text) => text,
            Err(error) => return self.tell(News::Finished { number, how: Finished::Failed(error) }),
        };
        if let Some(question) = self.question_before_replacing(&path).filter(|_| !overwrite) {
            return self.tell(News::Finished { number, how: Finished::Refused(question) });
        }
        match self.write(&path, &text) {
            Ok(written) => {
                self.tell(News::Written { number, session: Box::new(snapshot.session.clone()) });
                self.written.insert(number, written);
                self.start_digest(number, path, snapshot, progress);
            }
            Err(error) => self.tell(News::Finished { number, how: Finished::Failed(error) }),
        }
    }

    /// What to ask the user, if the file holds something that this workbench has not seen.
    fn question_before_replacing(&self, path: &Path) -> Option<String> {
        let name = files::file_name(path);
        match self.seen.get(path) {
            _ if !path.exists() => None,
            None => Some(format!("{name} exists. Replace it?")),
            Some(seen) if fingerprint_of(path).is_some_and(|now| seen.contains(&now)) => None,
            Some(_) => {
                Some(format!("{name} was changed by someone else since it was opened. Overwrite their changes?"))
            }
        }
    }

    /// Returns the fingerprint of `text`.
    fn write(&mut self, path: &Path, text: &str) -> Result<String> {
        // The autosave learns of the new version first. However the process ends, `--resume` then knows it as its own.
        let written = fingerprint(text);
        self.remember(path, written.clone());
        let _ = self.write_autosave();
        files::write_text(path, text)?;
        Ok(written)
    }

    fn remember(&mut self, path: &Path, fingerprint: String) {
        let seen = self.seen.entry(path.to_owned()).or_default();
        seen.push(fingerprint);
        if seen.len() > FINGERPRINTS_KEPT {
            seen.remove(0);
        }
    }

    fn start_digest(&self, number: u64, path: PathBuf, mut snapshot: Snapshot, progress: Progress) {
        let session = Box::new(snapshot.session.clone());
        // The digest makes its own scans, so it need not keep the workbench's hits alive.
        snapshot.scanned = None;
        let orders = self.own_orders.clone();
        let spawned = std::thread::Builder::new().spawn(move || {
            let digested = |session: &Session| {
                Box::new(Digested { number, path: path.clone(), session: session.clone(), progress: progress.clone() })
            };
            let write = |session: &Session| drop(orders.send(Order::AddSpotCheck(digested(session))));
            let work = std::panic::AssertUnwindSafe(|| snapshot.add_result(&progress, &write));
            let outcome = std::panic::catch_unwind(work).unwrap_or_else(|_| Err(Error::new("of an internal error")));
            let _ = orders.send(Order::AddResult { digested: digested(&snapshot.session), outcome });
        });
        if let Err(error) = spawned {
            let remark = Some(why_no_new_result(&session, &Error::new(format!("no thread could be started: {error}"))));
            self.tell(News::Finished { number, how: Finished::Completed { session, remark } });
        }
    }

    /// Writes a save again, unless anything else has written its file since.
    fn rewrite(&mut self, digested: &Digested) -> Result<()> {
        let Digested { number, path, session, .. } = digested;
        if fingerprint_of(path).is_none_or(|now| self.written.get(number) != Some(&now)) {
            return Err(Error::new("the file has been changed since"));
        }
        let written = self.write(path, &session.text_to_replace(path)?)?;
        self.written.insert(*number, written);
        Ok(())
    }

    /// A failure is told when the whole result is added.
    fn add_spot_check(&mut self, digested: &Digested) {
        if digested.progress.check().is_ok() && self.rewrite(digested).is_ok() {
            self.tell(News::SpotChecked { number: digested.number });
        }
    }

    fn add_result(&mut self, digested: Digested, outcome: Result<()>) {
        let rewritten = digested.progress.check().is_ok().then(|| self.rewrite(&digested));
        let Digested { number, session, .. } = digested;
        self.written.remove(&number);
        let Some(rewritten) = rewritten else {
            return self.tell(News::Finished { number, how: Finished::Superseded });
        };
        let remark = match (rewritten, outcome) {
            (Err(error), _) => Some(format!("its digest could not be added: {error}")),
            (Ok(_), Err(error)) => Some(why_no_new_result(&session, &error)),
            (Ok(_), Ok(())) => None,
        };
        self.tell(News::Finished { number, how: Finished::Completed { session: Box::new(session), remark } });
    }

    fn keep(&mut self, state: AutosaveState) {
        self.state = Some(state);
        self.state_is_written = false;
    }

    /// The state that is left stays among the recent ones, and the new one gets a folder of its own.
    fn switch(&mut self, state: AutosaveState, seen: Vec<String>, resumed: Option<Slot>) {
        let _ = self.autosave();
        self.own_folder = None;
        if let Some(path) = &state.file {
            for fingerprint in seen {
                self.remember(path, fingerprint);
            }
        }
        self.keep(state);
        if let Some(slot) = resumed
            && self.autosave().is_ok()
        {
            slot.hand_over();
        }
    }

    /// Writes the latest state unless it is on disk, and tells when that starts or stops failing.
    fn autosave(&mut self) -> Result<()> {
        if self.state_is_written && !self.autosave_is_failing {
            return Ok(());
        }
        let result = self.write_autosave();
        self.next_autosave = Instant::now() + if result.is_ok() { AUTOSAVE_PAUSE } else { RETRY_PAUSE };
        match (&result, self.autosave_is_failing) {
            (Err(error), false) => self.tell(News::AutosaveFailed(error.clone())),
            (Ok(()), true) => self.tell(News::AutosaveRecovered),
            _ => {}
        }
        self.autosave_is_failing = result.is_err();
        result
    }

    fn write_autosave(&mut self) -> Result<()> {
        let state = self.state.as_ref().filter(|state| state.session.document != Document::default());
        let (Some(state), Some(state_folder)) = (state, &self.state_folder) else {
            self.state_is_written = true;
            return Ok(());
        };
        let folder = match self.own_folder.take().filter(OwnFolder::exists) {
            Some(folder) => self.own_folder.insert(folder),
            None => {
                self.state_is_written = false;
                self.own_folder.insert(OwnFolder::create(state_folder)?)
            }
        };
        let seen = state.file.as_ref().and_then(|file| self.seen.get(file));
        folder.write_about(state, seen.map_or(&[], Vec::as_slice))?;
        if !self.state_is_written {
            folder.write_session(&state.session)?;
            self.state_is_written = true;
        }
        Ok(())
    }
}

fn fingerprint_of(path: &Path) -> Option<String> {
    files::read_text(path, files::MAX_TEXT).ok().map(|text| fingerprint(&text))
}

fn why_no_new_result(session: &Session, error: &Error) -> String {
    let consequence = match (&session.result, &session.spot_check) {
        (Some(_), _) => "its result is the earlier one",
        (None, Some(_)) => "only a sample of its result can be checked",
        (None, None) => "it has no result to check",
    };
    format!("{consequence}, because {error}")
}
