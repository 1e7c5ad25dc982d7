//! Which key does which action.

use std::collections::BTreeMap;
use std::fmt::Write;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use strum::IntoEnumIterator;

use super::actions::Action;
use crate::Result;
use crate::error::bail;
use crate::text::suggest;

/// Keys without a character: the code, its name in a user's `[keys]`, and how it is shown.
const NAMED: [(KeyCode, &str, &str); 16] = [
    (KeyCode::Enter, "enter", "Enter"),
    (KeyCode::Esc, "esc", "Esc"),
    (KeyCode::Tab, "tab", "Tab"),
    (KeyCode::BackTab, "shift-tab", "Shift-Tab"),
    (KeyCode::Char(' '), "space", "Space"),
    (KeyCode::Backspace, "backspace", "Backspace"),
    (KeyCode::Delete, "delete", "Del"),
    (KeyCode::Insert, "insert", "Ins"),
    (KeyCode::Up, "up", "↑"),
    (KeyCode::Down, "down", "↓"),
    (KeyCode::Left, "left", "←"),
    (KeyCode::Right, "right", "→"),
    (KeyCode::PageUp, "pgup", "PgUp"),
    (KeyCode::PageDown, "pgdn", "PgDn"),
    (KeyCode::Home, "home", "Home"),
    (KeyCode::End, "end", "End"),
];

/// Key names, as in `ctrl-s`, with their actions.
#[derive(Debug, Clone)]
pub struct Keymap(Vec<(String, Action)>);

impl Default for Keymap {
    fn default() -> Self {
        Self(
            Action::iter()
                .flat_map(|action| action.about().keys.split_whitespace().map(move |key| (key.to_owned(), action)))
                .collect(),
        )
    }
}

impl Keymap {
    /// The defaults with a user's keys in front. A key bound to `none` does nothing.
    pub fn with(bindings: &BTreeMap<String, String>) -> Result<Self> {
        let mut keys = Self::default().0;
        keys.retain(|(key, _)| !bindings.contains_key(key));
        for (key, name) in bindings {
            let plain = key.trim_start_matches("ctrl-").trim_start_matches("alt-");
            let is_function_key = plain.strip_prefix('f').is_some_and(|number| number.parse::<u8>().is_ok());
            if plain.chars().count() != 1 && !is_function_key && !NAMED.iter().any(|named| named.1 == plain) {
                bail!("`{key}` is not a key; write one as x, ctrl-x, alt-x, f5, space or pgdn");
            }
            let names: Vec<String> = Action::iter().map(|action| action.to_string()).collect();
            match Action::iter().find(|action| action.to_string() == *name) {
                Some(action) => keys.insert(0, (key.clone(), action)),
                None if name == "none" => {}
                None => bail!("`{name}` is not an action{}", suggest(name, names.iter().map(String::as_str))),
            }
        }
        Ok(Self(keys))
    }

    pub fn action(&self, event: KeyEvent) -> Option<Action> {
        let plain = match (NAMED.iter().find(|named| named.0 == event.code), event.code) {
            (Some(named), _) => named.1.to_owned(),
            (_, KeyCode::Char(character)) => character.to_string(),
            (_, KeyCode::F(number)) => format!("f{number}"),
            _ => return None,
        };
        let prefix = |modifier, prefix| if event.modifiers.contains(modifier) { prefix } else { "" };
        let name = format!("{}{}{plain}", prefix(KeyModifiers::CONTROL, "ctrl-"), prefix(KeyModifiers::ALT, "alt-"));
        self.0.iter().find(|binding| binding.0 == name).map(|binding| binding.1)
    }

    /// The keys of `action` as they are shown.
    pub fn keys(&self, action: Action) -> impl Iterator<Item = String> {
        self.0.iter().filter(move |binding| binding.1 == action).map(|(key, _)| {
            match NAMED.iter().find(|named| named.1 == key) {
                Some(named) => named.2.to_owned(),
                None if key.len() > 1 && key.is_ascii() => {
                    key.to_uppercase().replace("CTRL", "Ctrl").replace("ALT", "Alt")
                }
                None => key.clone(),
            }
        })
    }

    /// How to reach `action`: its first key, or the palette.
    pub fn way_to(&self, action: Action) -> String {
        self.keys(action).next().unwrap_or_else(|| format!(":{}", action.about().hint))
    }
}

/// The default keys as Markdown tables, for the docs.
pub fn reference() -> String {
    let (keymap, actions, mut out) = (Keymap::default(), Action::iter().collect::<Vec<_>>(), String::new());
    for group in actions.chunk_by(|a, b| a.about().group == b.about().group) {
        let _ = write!(out, "\n## {}\n\n| Keys | Action | Name in `[keys]` |\n|---|---|---|\n", group[0].about().group);
        for &action in group {
            let keys: Vec<String> = keymap.keys(action).map(|key| format!("`{key}`")).collect();
            let _ = writeln!(out, "| {} | {} | `{action}` |", keys.join(" "), action.about().label.replace('|', "\\|"));
        }
    }
    out
}

#[test]
fn no_key_has_two_actions_or_is_one_that_terminals_mistake() {
    let keys: Vec<String> = Keymap::default().0.into_iter().map(|binding| binding.0).collect();
    assert_eq!(crate::text::tell_apart(keys.iter().map(String::as_str)), []);
    assert!(
        ["ctrl-i", "ctrl-m", "ctrl-b", "ctrl-h", "ctrl-enter"]
            .iter()
            .all(|unsafe_key| !keys.iter().any(|key| key == unsafe_key))
    );
}
