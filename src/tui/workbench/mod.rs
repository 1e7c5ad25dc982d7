//! The workbench without a terminal: events in, frames out.

mod commands;
mod events;
mod genes;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use self::genes::GenePrompts;
use super::config::Config;
use super::context::{Command, Context, Dialog, Handled, Order, Scene};
use super::files::{AutosaveState, Opened, OpenedSession, Slot, Snapshot};
use super::jobs::{Activity, Waker, discard};
use super::menus::start_menu;
use super::panes::Panes;
use super::results::Results;
use super::screen::{Drawn, Screen};
use super::start::{Origin, Start};
use super::state::{Focus, State, VARIANTS_VIEW};
use super::storage::Storage;
use crate::Result;
use crate::session_file::Session;

/// Work that has run for less is not mentioned, so that the status line does not flicker.
const WORTH_MENTIONING: Duration = Duration::from_millis(100);
/// Work that has run for longer is not worth holding a frame back for.
const ABOUT_TO_END: Duration = Duration::from_millis(50);

/// Takes events and gives frames. Only a key that takes hold of results waits for work, for a frame at most.
pub struct Workbench {
    shared: Shared,
    panes: Panes,
    dialog: Option<Box<dyn Dialog>>,
    storage: Storage,
    gene_prompts: GenePrompts,
    orders: Vec<Order>,
    waker: Waker,
}

/// What panes, dialogs and the storage are lent.
struct Shared {
    state: State,
    results: Results,
    config: Config,
    /// The last frame.
    drawn: Drawn,
    commands: VecDeque<Command>,
}

impl Shared {
    fn context(&mut self) -> Context<'_> {
        Context {
            state: &mut self.state,
            results: &self.results,
            keys: &self.config.keymap,
            landmarks: &self.drawn.landmarks,
            commands: &mut self.commands,
        }
    }

    fn scene<'a>(&'a self, panes: &'a Panes) -> Scene<'a> {
        let selected_hit = panes.results.view(self.state.view).selected_hit(&self.results);
        Scene { state: &self.state, results: &self.results, selected_hit }
    }
}

impl Workbench {
    /// `wake` is called from other threads whenever [`Workbench::advance`] has something to collect.
    pub fn new(start: Start, config: Config, wake: impl Fn() + Send + Sync + 'static) -> Result<Self> {
        let waker: Waker = Arc::new(wake);
        let state_folder = config.state_folder.clone();
        let is_new_work = matches!(start.origin, Origin::Document { .. });
        let opened = start.origin.open(state_folder.as_deref())?;
        let blank = Session::default();
        let mut workbench = Self {
            shared: Shared {
                state: State::new(&blank, None),
                results: Results::new()?,
                config,
                drawn: Drawn::default(),
                commands: VecDeque::new(),
            },
            panes: Panes::new(&blank),
            dialog: None,
            storage: Storage::new(state_folder.clone(), &waker)?,
            gene_prompts: GenePrompts::default(),
            orders: Vec::new(),
            waker,
        };
        workbench.begin_with(opened)?;

        let state = &mut workbench.shared.state;
        let settings = (start.adjust)(state.settings().clone())?;
        if settings != *state.settings() {
            state.change("the command line's settings", |document, _| document.settings = settings);
            // The hits under the other settings were never on the screen.
            state.previous = None;
        }
        if is_new_work && state.settings().variants.is_some() {
            state.show(VARIANTS_VIEW);
        } else if is_new_work {
            state.show_genes();
        }
        let has_input = state.document.has_sequences() || state.settings().variants.is_some();
        if state.document.motifs.is_empty() && !has_input && state.file.path.is_none() {
            workbench.dialog = Some(Box::new(start_menu(&Slot::all(state_folder.as_deref()))));
        }
        workbench.advance();
        Ok(workbench)
    }

    fn begin_with(&mut self, opened: Opened) -> Result<()> {
        if let Opened::Session(session) = opened {
            return self.enter_session(*session);
        }
        self.storage.take_opened(opened, &mut self.shared.context());
        self.run_commands();
        // What is named on the command line is no change to undo or to save.
        self.shared.state = State::new(&self.session(), None);
        Ok(())
    }

    fn enter_session(&mut self, mut opened: OpenedSession) -> Result<()> {
        discard(Some(std::mem::replace(&mut self.shared.results, Results::new()?)));
        self.panes = Panes::new(&opened.session);
        self.dialog = None;
        self.gene_prompts = GenePrompts::default();

        let state = &mut self.shared.state;
        *state = State::new(&opened.session, opened.file.clone());
        state.view = self.panes.results.view(&opened.session.view.tab).name();
        if let Some(saved) = opened.saved.take() {
            state.file.saved = saved;
        }
        let to_keep = self.autosave_state(false);
        self.storage.enter_session(opened, to_keep, &mut self.shared.context());
        Ok(())
    }

    /// The theme, keys and terminal options in force.
    pub fn config(&self) -> &Config {
        &self.shared.config
    }

    /// The session as it stands.
    fn session(&self) -> Session {
        let mut session = self.shared.state.session();
        self.panes.save(&mut session);
        session
    }

    /// The session with its results. The lanes first catch up with the last keys, so that none is stale.
    fn snapshot(&mut self) -> Snapshot {
        self.follow_results();
        let results = &self.shared.results;
        Snapshot {
            session: self.session(),
            data: results.data.done().cloned(),
            scanned: results.scanned().cloned(),
            loader: results.loader.clone(),
        }
    }

    fn autosave_state(&self, is_closed: bool) -> AutosaveState {
        let state = &self.shared.state;
        AutosaveState {
            session: self.session(),
            file: state.file.path.clone(),
            is_unsaved: state.is_unsaved(),
            is_closed,
        }
    }

    /// Collects finished work, and starts whatever the state now calls for.
    pub fn advance(&mut self) {
        self.run_commands();
        self.follow_results();
        self.storage.follow(&mut self.shared.context());
        if !self.shared.commands.is_empty() {
            self.run_commands();
            self.follow_results();
        }
        if self.offer_genes() == Handled::Yes {
            self.run_commands();
            self.follow_results();
        }
        self.tell_gene_warnings();
        self.storage.start_check_if_due(&self.shared.context());
        self.storage.autosave(self.autosave_state(false));
    }

    fn follow_results(&mut self) {
        let Shared { state, results, drawn, .. } = &mut self.shared;
        results.follow(state, &self.waker);
        self.panes.matrix.follow(state);
        let place = drawn.panes.iter().copied().find(|place| place.pane == Focus::Results);
        self.panes.results.follow(&Scene { state, results, selected_hit: None }, place, &self.waker);
        self.panes.results.tell_warning(state);
        if self.panes.results.show_selected_motif(state) {
            return self.follow_results();
        }
        if let Some(dialog) = &mut self.dialog {
            dialog.follow(&self.shared.scene(&self.panes), &self.waker);
        }
    }

    /// A frame of this size.
    pub fn draw(&mut self, width: u16, height: u16) -> Buffer {
        let mut frame = Buffer::empty(Rect::new(0, 0, width.min(1000), height.min(500)));
        let screen = Screen {
            scene: self.shared.scene(&self.panes),
            panes: &self.panes,
            dialog: self.dialog.as_deref(),
            activity: self.activities().find(|activity| activity.started.elapsed() > WORTH_MENTIONING),
        };
        let drawn = screen.draw(&mut frame, &self.shared.config);
        let before = std::mem::replace(&mut self.shared.drawn, drawn);
        // Another layout may have room for other plots.
        if before.panes != self.shared.drawn.panes {
            self.advance();
        }
        frame
    }

    fn updates(&self) -> impl Iterator<Item = Activity> {
        let of_dialog = self.dialog.as_ref().and_then(|dialog| dialog.activity());
        self.shared.results.activities().chain(self.panes.results.activities()).chain(of_dialog)
    }

    fn activities(&self) -> impl Iterator<Item = Activity> {
        self.storage.activities().chain(self.updates())
    }

    /// Whether the hits or the view on show are being brought up to date.
    pub fn is_updating(&self) -> bool {
        self.updates().any(|activity| activity.started.elapsed() < ABOUT_TO_END)
    }

    /// Whether any work is running, other than the autosave.
    pub fn is_busy(&self) -> bool {
        self.activities().next().is_some()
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

    /// What the last events have left for the terminal to do.
    pub fn take_orders(&mut self) -> Vec<Order> {
        std::mem::take(&mut self.orders)
    }

    /// Writes the autosave before the program is stopped. A failure is told when it goes on.
    pub(super) fn autosave_now(&mut self) {
        let _ = self.storage.autosave_now(self.autosave_state(false));
    }

    /// What to call when memory has run out, to have the work written.
    pub(super) fn rescue(&self) -> impl Fn() + Send + use<> {
        self.storage.rescue()
    }

    /// Finishes every save, and writes the last autosave. That its writing failed is an error only if work would be
    /// lost that the user did not give up.
    pub fn close(&mut self) -> Result<()> {
        self.storage.finish_saves(&mut self.shared.context());
        let is_leaving = self.storage.is_quitting();
        let written = self.storage.autosave_now(self.autosave_state(is_leaving));
        if self.shared.state.is_unsaved() && !is_leaving { written } else { Ok(()) }
    }
}
