//! What each event does to the state. Nothing here reads, writes or waits.

mod hits;
mod menus;
mod motifs;
mod navigate;
mod overlays;
mod paste;
mod perform;
mod reports;

use crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};

pub use self::reports::ask_before_leaving;
use super::Config;
use super::actions::Action;
use super::jobs::Live;
use super::state::{State, Tone};
use super::view::Landmarks;
use super::workbench::Order;
use crate::Result;
use crate::formats::files::unix_lines;

pub struct Update<'a> {
    pub state: &'a mut State,
    pub live: &'a Live,
    pub config: &'a mut Config,
    pub landmarks: &'a Landmarks,
}

impl Update<'_> {
    pub fn handle(&mut self, event: Event) {
        if matches!(event, Event::Key(_) | Event::Paste(_)) {
            self.state.message = None;
        }
        let result = match event {
            Event::Key(key) if key.kind != KeyEventKind::Release => self.key(key),
            Event::Paste(text) => {
                self.paste(&unix_lines(&text).replace(|c: char| c.is_control() && c != '\n' && c != '\t', ""))
            }
            Event::Mouse(mouse) => self.mouse(mouse),
            Event::Resize(..) => {
                self.state.orders.push(Order::Repaint);
                Ok(())
            }
            _ => Ok(()),
        };
        if let Err(error) = result {
            self.state.say(Tone::Error, error.to_string());
        }
    }

    fn key(&mut self, key: KeyEvent) -> Result<()> {
        let key = match (key.code, key.modifiers) {
            (KeyCode::Char('h'), KeyModifiers::CONTROL) => KeyCode::Backspace.into(),
            // Without bracketed paste, pasted lines end in a line feed, which is Ctrl-J.
            (KeyCode::Char('j'), KeyModifiers::CONTROL) => KeyCode::Enter.into(),
            // Esc and the next key can arrive together over a slow line, and then look like Alt.
            (KeyCode::Char(_) | KeyCode::Enter | KeyCode::Tab, modifiers)
                if modifiers.contains(KeyModifiers::ALT) && self.config.keymap.action(key).is_none() =>
            {
                self.key(KeyCode::Esc.into())?;
                KeyEvent::new(key.code, modifiers - KeyModifiers::ALT)
            }
            _ => key,
        };
        let action = self.config.keymap.action(key);
        let works_anywhere =
            |action: &Action| matches!(action, Action::Save | Action::Suspend | Action::Repaint | Action::Quit);
        if let Some(action) =
            action.filter(|action| works_anywhere(action) && key.modifiers.contains(KeyModifiers::CONTROL))
        {
            return self.perform(action);
        }
        if self.state.overlay.is_some() {
            self.overlay_key(key, action)
        } else if self.state.editing {
            self.editor_key(key);
            Ok(())
        } else {
            action.map_or(Ok(()), |action| self.perform(action))
        }
    }

    /// The key for `action`, to name in a message.
    fn key_for(&self, action: Action) -> String {
        self.config.keymap.way_to(action)
    }
}
