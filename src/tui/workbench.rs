//! The workbench without a terminal: events in, frames out.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crossterm::event::Event;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::Config;
use super::actions::Action;
use super::jobs::{self, Autosave, Chore, Chores, Live, Opened, Purpose, Report, Slot, Waker};
use super::state::{State, Tone};
use super::update::{self, Update};
use super::view::{self, Landmarks};
use crate::session::{Document, Session, Settings};
use crate::{Error, Result};

/// What the workbench opens with.
pub struct Start {
    origin: Origin,
    adjust: Box<dyn FnOnce(Settings) -> Result<Settings>>,
}

enum Origin {
    Document(Box<Document>, Vec<String>),
    File(PathBuf),
    Resume,
    Demo,
}

impl Start {
    fn of(origin: Origin) -> Self {
        Self { origin, adjust: Box::new(Ok) }
    }

    /// `notes` are told in the status line. An empty document gets the start screen.
    pub fn document(document: Document, notes: Vec<String>) -> Self {
        Self::of(Origin::Document(Box::new(document), notes))
    }

    /// A session, or a file of sequences.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self::of(Origin::File(path.into()))
    }

    /// The last state, saved or not.
    pub fn resume() -> Self {
        Self::of(Origin::Resume)
    }

    pub fn demo() -> Self {
        Self::of(Origin::Demo)
    }

    /// Changes the settings of whatever is opened.
    pub fn adjusted(self, adjust: impl FnOnce(Settings) -> Result<Settings> + 'static) -> Self {
        Self { adjust: Box::new(adjust), ..self }
    }
}

/// What only the terminal can do.
#[derive(Debug, Clone, PartialEq)]
pub enum Order {
    Quit,
    Repaint,
    Suspend,
    Mouse(bool),
    Copy(String),
}

/// Takes events and gives frames. Only a key that takes hold of results waits for work, for a frame at most.
pub struct Workbench {
    state: State,
    live: Live,
    chores: Chores,
    autosave: Autosave,
    config: Config,
    /// Where things were in the last frame.
    landmarks: Landmarks,
    waker: Waker,
}

impl Workbench {
    /// `wake` is called from other threads whenever [`Workbench::advance`] has something to collect.
    pub fn new(start: Start, config: Config, wake: impl Fn() + Send + Sync + 'static) -> Result<Self> {
        let state_folder = config.state_folder.clone();
        let mut workbench = Self {
            state: State::new(Session::default(), None),
            live: Live::default(),
            chores: Chores::default(),
            autosave: Autosave::new(state_folder.clone()),
            config,
            landmarks: Landmarks::default(),
            waker: Arc::new(wake),
        };
        let opened = match start.origin {
            Origin::Document(document, notes) => {
                let note = (!notes.is_empty()).then(|| notes.join("; "));
                Opened::Session {
                    session: Box::new(Session::new(*document)),
                    file: None,
                    saved: None,
                    missing: Vec::new(),
                    note,
                    resumed: None,
                }
            }
            Origin::File(path) => jobs::open(&path, Purpose::Anything, Default::default())?,
            Origin::Resume => Slot::to_resume(&Slot::all(state_folder.as_deref()))
                .ok_or_else(|| Error::new("there is no earlier state to resume"))?
                .open()?,
            Origin::Demo => jobs::demo()?,
        };
        let is_session = matches!(opened, Opened::Session { .. });
        workbench.receive(Ok(Report::Adopted(opened)));
        let state = &mut workbench.state;
        if !is_session {
            *state = State::new(state.session(), None);
        }
        let settings = (start.adjust)(state.document.settings.clone())?;
        state.change("the command line's settings", |document, _| document.settings = settings);
        if state.document.motifs.is_empty() && !state.document.has_sequences() && state.file.is_none() {
            workbench.receive(Ok(Report::Recent(Slot::all(state_folder.as_deref()))));
        }
        workbench.advance();
        Ok(workbench)
    }

    pub fn config(&self) -> &Config {
        &self.config
    }

    fn update(&mut self) -> Update<'_> {
        Update { state: &mut self.state, live: &self.live, config: &mut self.config, landmarks: &self.landmarks }
    }

    /// Changes the state. The work that this calls for starts with the next [`Workbench::advance`].
    pub fn handle(&mut self, event: Event) {
        // A key that takes hold of results may follow a change at once. A quick scan gets one frame's time to finish.
        if let Event::Key(key) = &event
            && self.state.overlay.is_none()
            && !self.state.editing
            && self.config.keymap.action(*key).is_some_and(Action::takes_results)
        {
            self.settle_within(Duration::from_millis(16));
        }
        self.update().handle(event);
        // A save or an export is of the state at its key, whatever keys follow.
        if self.state.chores.iter().any(|chore| matches!(chore, Chore::Save { .. } | Chore::Export { .. })) {
            self.advance();
        }
    }

    /// Collects finished work, and starts whatever the state now calls for.
    pub fn advance(&mut self) {
        loop {
            self.live.follow(&mut self.state, self.landmarks.sight, &self.waker);
            let reports = self.chores.follow(&mut self.state, &self.live, &self.autosave, &self.waker);
            if reports.is_empty() {
                break;
            }
            reports.into_iter().for_each(|report| self.receive(report));
        }
        if let Err(error) = self.autosave.follow(&self.state, &self.chores.known, &self.waker) {
            self.state.say(Tone::Warning, format!("Autosave failed, so save by hand: {error}"));
        }
        if self.state.quitting && !self.chores.is_writing() {
            self.state.orders.push(Order::Quit);
        }
    }

    fn receive(&mut self, report: Result<Report>) {
        match report {
            Ok(Report::Opened(opened @ Opened::Session { .. })) if self.state.is_unsaved() => {
                update::ask_before_leaving(&mut self.state, opened)
            }
            Ok(Report::Opened(opened @ Opened::Session { .. }) | Report::Adopted(opened @ Opened::Session { .. })) => {
                self.switch_to(opened)
            }
            other => self.update().report(other),
        }
    }

    fn switch_to(&mut self, opened: Opened) {
        let Opened::Session { file, resumed, .. } = &opened else { return };
        // The state that is left stays among the recent ones.
        let _ = self.autosave.write_now(&self.state, &self.chores.known, true);
        (self.autosave, self.live) = (Autosave::new(self.autosave.folder()), Live::default());
        self.chores.leave_session();
        self.chores.known.lock().extend(file.clone());
        let resumed = resumed.clone();
        self.update().opened(opened);
        if let Some(slot) = resumed
            && self.autosave.write_now(&self.state, &self.chores.known, false).is_ok()
        {
            slot.hand_over();
        }
    }

    pub fn draw(&mut self, width: u16, height: u16) -> Buffer {
        let mut frame = Buffer::empty(Rect::new(0, 0, width.min(1000), height.min(500)));
        let running =
            self.chores.running().chain(self.live.running()).find(|job| job.2.elapsed() > Duration::from_millis(100));
        let activity = running.map(|(word, progress, _)| (word, progress.fraction()));
        let sight = self.landmarks.sight;
        self.landmarks = view::draw(&mut frame, &mut self.state, &self.live, &self.config, activity);
        if self.landmarks.sight != sight {
            self.advance();
        }
        frame
    }

    /// Whether the hits or the view on show are being brought up to date.
    pub fn is_updating(&self) -> bool {
        self.live.running().any(|job| job.2.elapsed() < Duration::from_millis(50))
    }

    /// Whether any work is running, other than the autosave.
    pub fn is_busy(&self) -> bool {
        self.live.running().chain(self.chores.running()).next().is_some()
    }

    /// Waits until all work is done. For tests and tools.
    pub fn settle(&mut self) {
        self.settle_within(Duration::MAX);
    }

    fn settle_within(&mut self, limit: Duration) {
        let started = Instant::now();
        self.advance();
        while self.is_busy() && started.elapsed() < limit {
            std::thread::sleep(Duration::from_micros(100));
            self.advance();
        }
    }

    pub fn take_orders(&mut self) -> Vec<Order> {
        std::mem::take(&mut self.state.orders)
    }

    pub(super) fn autosave_now(&mut self) {
        let _ = self.autosave.write_now(&self.state, &self.chores.known, false);
    }

    /// Writes the last autosave. Its failure is an error only if work would be lost that the user did not give up.
    pub fn close(&mut self) -> Result<()> {
        let written = self.autosave.write_now(&self.state, &self.chores.known, self.state.quitting);
        if self.state.is_unsaved() && !self.state.quitting { written } else { Ok(()) }
    }
}
