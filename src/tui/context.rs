//! What panes, views and dialogs are given to look at and to act on, and what they can ask of the workbench.

use std::any::{Any, TypeId};
use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;

use crossterm::event::KeyEvent;
use ratatui::layout::Rect;

use super::actions::Action;
use super::draw::{Canvas, Landmarks, Target};
use super::files::{Export, OpenedSession, Purpose, Slot};
use super::jobs::{Activity, Waker};
use super::keys::Keymap;
use super::results::{ListedHit, Results};
use super::state::{State, Tone};
use crate::error::bail;
use crate::motif::Motif;
use crate::session::Setting;
use crate::{Error, Result};

/// What is drawn from, and what lanes follow. Nothing in it can be changed.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub state: &'a State,
    pub results: &'a Results,
    /// The hit under the cursor, for what is drawn outside its own view.
    pub selected_hit: Option<ListedHit<'a>>,
}

/// What a key or a click may change.
pub struct Context<'a> {
    pub state: &'a mut State,
    pub results: &'a Results,
    pub keys: &'a Keymap,
    /// Of the last frame.
    pub landmarks: &'a Landmarks,
    pub commands: &'a mut VecDeque<Command>,
}

type Callback = Box<dyn FnOnce(&mut Context<'_>) -> Result<()>>;
type ViewCallback = Box<dyn FnOnce(&mut dyn Any, &mut Context<'_>) -> Result<()>>;

/// What is carried out once the pane, view or dialog that asked for it has returned.
pub enum Command {
    Perform(Action),
    Run(Callback),
    /// Runs with the view of this type.
    RunWithView(TypeId, ViewCallback),
    EditSetting(Setting),
    OpenDialog(Box<dyn Dialog>),
    /// Ends the typing of a matrix, because something else is about to change the motifs.
    StopTyping,
    /// Puts a session that has been read in place of the open one, saved or not.
    SwitchTo(Box<OpenedSession>),
    File(FileCommand),
    Terminal(Order),
}

pub enum FileCommand {
    Open { path: PathBuf, purpose: Purpose },
    Resume(Slot),
    Save { path: PathBuf, overwrite: bool },
    Export { export: Export, path: PathBuf, overwrite: bool },
    SaveAndQuit,
    QuitUnsaved,
}

/// What only the terminal can do.
#[derive(Debug, Clone, PartialEq)]
pub enum Order {
    /// End the program.
    Quit,
    /// Draw the next frame whole.
    Repaint,
    /// Go back to the shell until the program is continued.
    Suspend,
    /// Take the mouse, or leave it to the terminal.
    Mouse(bool),
    /// Put this text on the clipboard.
    Copy(String),
}

impl Command {
    pub fn run(callback: impl FnOnce(&mut Context<'_>) -> Result<()> + 'static) -> Self {
        Self::Run(Box::new(callback))
    }

    /// How a dialog hands its answer to the view `V` that opened it.
    pub fn with_view<V: Any>(callback: impl FnOnce(&mut V, &mut Context<'_>) -> Result<()> + 'static) -> Self {
        let typed = |view: &mut dyn Any, context: &mut Context<'_>| match view.downcast_mut() {
            Some(view) => callback(view, context),
            None => Ok(()),
        };
        Self::RunWithView(TypeId::of::<V>(), Box::new(typed))
    }
}

impl Context<'_> {
    pub fn ask(&mut self, command: Command) {
        self.commands.push_back(command);
    }

    pub fn open_dialog(&mut self, dialog: impl Dialog + 'static) {
        self.ask(Command::OpenDialog(Box::new(dialog)));
    }

    pub fn say(&mut self, tone: Tone, text: impl Into<String>) {
        self.state.say(tone, text);
    }

    /// The key for `action`, to name in a message.
    pub fn key_for(&self, action: Action) -> String {
        self.keys.way_to(action)
    }

    /// The motif on show as it is scanned, or why there is none.
    pub fn motif(&self) -> Result<Arc<Motif>> {
        let Some(parsed) = self.state.parsed() else {
            bail!("there is no motif yet; {} finds one", self.key_for(Action::FindMotif))
        };
        let parsed = parsed.as_ref().map_err(|error| Error::new(format!("the matrix is not valid: {error}")))?;
        Ok(self.results.data.last().map_or_else(|| parsed.motif.clone(), |data| data.resolve(&parsed.motif)))
    }
}

/// Whether a pane, view or dialog did anything with what it was offered.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Handled {
    Yes,
    No,
}

/// What the bottom line says about a key.
pub enum Hint {
    /// The keys of these actions. A click performs the first.
    Actions(Vec<Action>, &'static str),
    /// A key that cannot be bound otherwise.
    Fixed(&'static str, &'static str),
}

impl Hint {
    /// The action under its usual word.
    pub fn of(action: Action) -> Self {
        Self::named(action, action.about().hint)
    }

    pub fn named(action: Action, label: &'static str) -> Self {
        Self::Actions(vec![action], label)
    }

    pub fn pair(first: Action, second: Action, label: &'static str) -> Self {
        Self::Actions(vec![first, second], label)
    }

    pub fn pseudocount() -> Self {
        Self::pair(Action::MorePseudocount, Action::LessPseudocount, "pseudocount")
    }

    pub fn cutoff() -> Self {
        Self::pair(Action::StricterCutoff, Action::LooserCutoff, "cutoff")
    }

    pub fn views() -> Self {
        Self::named(Action::ChooseView, "views")
    }

    pub fn back() -> Self {
        Self::named(Action::Back, "hits")
    }

    pub fn for_a_plot() -> Vec<Self> {
        vec![
            Self::views(),
            Self::pseudocount(),
            Self::cutoff(),
            Self::of(Action::Export),
            Self::of(Action::Pin),
            Self::back(),
        ]
    }

    pub fn while_typing() -> Vec<Self> {
        let editing = [("Esc", "done"), ("Ctrl-U", "undo a key"), ("Ctrl-K", "cut the line")];
        editing.into_iter().map(|(key, label)| Self::Fixed(key, label)).chain([Self::of(Action::Save)]).collect()
    }
}

/// What becomes of a dialog after an event.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    Stay,
    /// It has done its job.
    Close,
    /// The user backed out, as with Esc.
    Cancel,
}

/// Something that stands in front of the panes and takes the keys. Esc always cancels it.
pub trait Dialog {
    /// `body` is the area of the panes.
    fn draw(&self, canvas: &mut Canvas<'_>, body: Rect, scene: &Scene<'_>);

    /// Draws in place of the status line, if that is where it belongs.
    fn draw_status(&self, _canvas: &mut Canvas<'_>, _area: Rect) -> Handled {
        Handled::No
    }

    fn hints(&self) -> Vec<Hint>;

    fn key(&mut self, key: KeyEvent, context: &mut Context<'_>) -> Flow;

    /// A paste that it does not take closes it, and goes where its content belongs.
    fn paste(&mut self, _text: &str, _context: &mut Context<'_>) -> Handled {
        Handled::No
    }

    fn click(&mut self, _target: Option<Target>, _context: &mut Context<'_>) -> Flow {
        Flow::Stay
    }

    fn scroll(&mut self, _rows: isize, _context: &mut Context<'_>) {}

    /// Whether it asks if `action` should go ahead. The action's key then says yes.
    fn is_about(&self, _action: Action) -> bool {
        false
    }

    /// It is being closed before it was answered.
    fn cancel(&mut self, _context: &mut Context<'_>) {}

    /// Brings its own results in line with the scene.
    fn follow(&mut self, _scene: &Scene<'_>, _waker: &Waker) {}

    fn activity(&self) -> Option<Activity> {
        None
    }
}
