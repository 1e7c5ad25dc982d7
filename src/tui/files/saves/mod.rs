//! The queue of saves and autosaves.
//!
//! One thread writes them all, in the order in which they were asked for, and nothing cancels a write. A save puts
//! the work on disk first. Its digest can take minutes, so it is worked out beside the queue and added afterwards.
//! Until then the file holds a spot check, so that a quit need not wait.

mod orders;
mod writer;

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

pub use self::orders::SaveRequest;
use self::orders::{Finished, News, Order};
use self::writer::Writer;
use super::autosave::{AutosaveState, Slot};
use crate::formats::files;
use crate::session::Document;
use crate::session_file::Session;
use crate::tui::jobs::{Activity, Waker};
use crate::{Error, Progress, Result};

/// When memory has run out, the writer may be stuck too.
const RESCUE_WAIT: Duration = Duration::from_secs(5);
/// A digest that is not ready this long after its save began is not worth holding up a quit for.
const QUICK_DIGEST: Duration = Duration::from_millis(600);

/// What came of a save or an autosave. `is_open` says whether it was of the session that is open now.
pub enum SaveEvent {
    /// The work is on disk.
    Written {
        path: PathBuf,
        session: Box<Session>,
        is_open: bool,
    },
    /// The file also has its hashes and digest, or else `remark` says why not.
    Completed {
        path: PathBuf,
        session: Box<Session>,
        remark: Option<String>,
        is_open: bool,
    },
    /// Nothing was written, until the user says yes to `question`.
    Refused {
        path: PathBuf,
        question: String,
        is_open: bool,
    },
    Failed(Error),
    /// The first of a run of failures. The autosave is tried again until it works.
    AutosaveFailed(Error),
    AutosaveRecovered,
}

/// How much of a save is on disk.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum OnDisk {
    Nothing,
    Work,
    SpotCheck,
}

/// A save that has not ended.
struct RunningSave {
    number: u64,
    path: PathBuf,
    document: Document,
    is_open: bool,
    on_disk: OnDisk,
    /// Of the digest alone.
    progress: Progress,
    started: Instant,
}

pub struct SaveQueue {
    orders: Sender<Order>,
    news: Receiver<News>,
    writer: Option<JoinHandle<()>>,
    running: Vec<RunningSave>,
    saves_asked_for: u64,
}

impl SaveQueue {
    /// Without a `state_folder` there is no autosave.
    pub fn new(state_folder: Option<PathBuf>, waker: &Waker) -> Result<Self> {
        let (orders, queue) = mpsc::channel();
        let (reporter, news) = mpsc::channel();
        let writer = Writer::new(state_folder, orders.clone(), reporter, waker.clone());
        let thread = std::thread::Builder::new().spawn(move || writer.serve(&queue));
        let thread = thread.map_err(|error| Error::new(format!("cannot start a thread: {error}")))?;
        Ok(Self { orders, news, writer: Some(thread), running: Vec::new(), saves_asked_for: 0 })
    }

    /// The writer lives as long as the queue, so an order always reaches it.
    fn order(&self, order: Order) {
        let _ = self.orders.send(order);
    }

    pub fn save(&mut self, mut request: SaveRequest) {
        request.path = files::in_real_folder(&request.path);
        // The digest of an earlier save to the same file is of no use now. Its work is written all the same.
        for earlier in self.running.iter().filter(|earlier| earlier.path == request.path) {
            earlier.progress.cancel();
        }
        self.saves_asked_for += 1;
        let number = self.saves_asked_for;
        let progress = Progress::default();
        self.running.push(RunningSave {
            number,
            path: request.path.clone(),
            document: request.snapshot.session.document.clone(),
            is_open: true,
            on_disk: OnDisk::Nothing,
            progress: progress.clone(),
            started: Instant::now(),
        });
        self.order(Order::Save { number, request: Box::new(request), progress });
    }

    /// Has `state` written shortly, unless a later one comes first.
    pub fn autosave(&self, state: AutosaveState) {
        self.order(Order::Autosave(Box::new(state)));
    }

    /// Another session is open from now on. `seen` are its file's fingerprints, and `resumed` the autosave it is from.
    pub fn switch_session(&mut self, state: AutosaveState, seen: Vec<String>, resumed: Option<Slot>) {
        for save in &mut self.running {
            save.is_open = false;
        }
        self.order(Order::Switch { state: Box::new(state), seen, resumed });
    }

    /// Waits until the work of every save and the latest autosave are on disk. Returns the autosave's failure.
    pub fn flush(&self) -> Result<()> {
        flush(&self.orders, Duration::MAX)
    }

    /// [`SaveQueue::flush`] for another thread, which has run out of memory.
    pub fn rescue(&self) -> impl Fn() + Send + use<> {
        let orders = self.orders.clone();
        move || drop(flush(&orders, RESCUE_WAIT))
    }

    /// What has happened since the last call.
    pub fn events(&mut self) -> Vec<SaveEvent> {
        let news: Vec<News> = self.news.try_iter().collect();
        news.into_iter().filter_map(|news| self.event_of(news)).collect()
    }

    fn event_of(&mut self, news: News) -> Option<SaveEvent> {
        match news {
            News::AutosaveFailed(error) => Some(SaveEvent::AutosaveFailed(error)),
            News::AutosaveRecovered => Some(SaveEvent::AutosaveRecovered),
            News::Written { number, session } => {
                let save = self.running.iter_mut().find(|save| save.number == number)?;
                save.on_disk = OnDisk::Work;
                Some(SaveEvent::Written { path: save.path.clone(), session, is_open: save.is_open })
            }
            News::SpotChecked { number } => {
                self.running.iter_mut().find(|save| save.number == number)?.on_disk = OnDisk::SpotCheck;
                None
            }
            News::Finished { number, how } => {
                let index = self.running.iter().position(|save| save.number == number)?;
                let RunningSave { path, is_open, .. } = self.running.remove(index);
                match how {
                    Finished::Completed { session, remark } => {
                        Some(SaveEvent::Completed { path, session, remark, is_open })
                    }
                    Finished::Refused(question) => Some(SaveEvent::Refused { path, question, is_open }),
                    Finished::Failed(error) => Some(SaveEvent::Failed(error)),
                    Finished::Superseded => None,
                }
            }
        }
    }

    /// Whether the work of a save is not yet on disk.
    pub fn is_writing(&self) -> bool {
        self.running.iter().any(|save| save.on_disk == OnDisk::Nothing)
    }

    /// Whether waiting a moment would let more of a save be checked.
    pub fn is_worth_waiting_for(&self) -> bool {
        self.running.iter().any(|save| save.on_disk != OnDisk::SpotCheck || save.started.elapsed() < QUICK_DIGEST)
    }

    /// Whether a save of `document` is under way.
    pub fn is_saving(&self, document: &Document) -> bool {
        self.running.last().is_some_and(|save| save.is_open && save.document == *document)
    }

    /// The file of the open session's latest save, while that is under way.
    pub fn latest_path(&self) -> Option<&Path> {
        let latest = self.running.last().filter(|save| save.is_open && save.number == self.saves_asked_for);
        latest.map(|save| save.path.as_path())
    }

    pub fn activity(&self) -> Option<Activity> {
        let save = self.running.last()?;
        Some(Activity { word: "saving", finished: save.progress.fraction(), started: save.started })
    }
}

fn flush(orders: &Sender<Order>, patience: Duration) -> Result<()> {
    let (reply, replied) = mpsc::channel();
    let _ = orders.send(Order::Flush(reply));
    replied.recv_timeout(patience).unwrap_or_else(|_| Err(Error::new("the thread that saves has stopped")))
}

/// Whatever was asked for is written first. Only digests that are still being worked out are given up.
impl Drop for SaveQueue {
    fn drop(&mut self) {
        for save in &self.running {
            save.progress.cancel();
        }
        self.order(Order::Stop);
        if let Some(writer) = self.writer.take() {
            let _ = writer.join();
        }
    }
}

#[cfg(test)]
mod tests;
