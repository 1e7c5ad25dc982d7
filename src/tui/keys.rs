//! Which key does which action.

use std::collections::BTreeMap;
use std::fmt::Write;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use strum::IntoEnumIterator;

use super::actions::Action;
use crate::Result;
use crate::error::bail;
use crate::text::suggest;

/// A key without a visible character.
struct NamedKey {
    code: KeyCode,
    /// Its name in a user's `[keys]`.
    name: &'static str,
    /// How the screen and the docs show it.
    shown: &'static str,
}

const NAMED_KEYS: [NamedKey; 16] = [
    NamedKey { code: KeyCode::Enter, name: "enter", shown: "Enter" },
    NamedKey { code: KeyCode::Esc, name: "esc", shown: "Esc" },
    NamedKey { code: KeyCode::Tab, name: "tab", shown: "Tab" },
    NamedKey { code: KeyCode::BackTab, name: "shift-tab", shown: "Shift-Tab" },
    NamedKey { code: KeyCode::Char(' '), name: "space", shown: "Space" },
    NamedKey { code: KeyCode::Backspace, name: "backspace", shown: "Backspace" },
    NamedKey { code: KeyCode::Delete, name: "delete", shown: "Del" },
    NamedKey { code: KeyCode::Insert, name: "insert", shown: "Ins" },
    NamedKey { code: KeyCode::Up, name: "up", shown: "↑" },
    NamedKey { code: KeyCode::Down, name: "down", shown: "↓" },
    NamedKey { code: KeyCode::Left, name: "left", shown: "←" },
    NamedKey { code: KeyCode::Right, name: "right", shown: "→" },
    NamedKey { code: KeyCode::PageUp, name: "pgup", shown: "PgUp" },
    NamedKey { code: KeyCode::PageDown, name: "pgdn", shown: "PgDn" },
    NamedKey { code: KeyCode::Home, name: "home", shown: "Home" },
    NamedKey { code: KeyCode::End, name: "end", shown: "End" },
];

#[derive(Debug, Clone)]
struct Binding {
    /// The key's name, as in `ctrl-s`.
    key: String,
    action: Action,
}

/// The keys and their actions. An action's first key is the one that hints show.
#[derive(Debug, Clone)]
pub struct Keymap {
    bindings: Vec<Binding>,
}

impl Default for Keymap {
    fn default() -> Self {
        let mut bindings = Vec::new();
        for action in Action::iter() {
            for key in action.about().keys.split_whitespace() {
                bindings.push(Binding { key: key.to_owned(), action });
            }
        }
        Self { bindings }
    }
}

impl Keymap {
    /// The defaults with a user's keys in front. A key bound to `none` does nothing.
    pub fn with(users_keys: &BTreeMap<String, String>) -> Result<Self> {
        let mut bindings = Self::default().bindings;
        bindings.retain(|binding| !users_keys.contains_key(&binding.key));
        for (key, action_name) in users_keys {
            if !is_key_name(key) {
                bail!("`{key}` is not a key; write one as x, ctrl-x, alt-x, f5, space or pgdn");
            }
            if action_name != "none" {
                bindings.insert(0, Binding { key: key.clone(), action: action_named(action_name)? });
            }
        }
        Ok(Self { bindings })
    }

    /// What the key of `event` does, if anything.
    pub fn action(&self, event: KeyEvent) -> Option<Action> {
        let key = key_name(event)?;
        self.bindings.iter().find(|binding| binding.key == key).map(|binding| binding.action)
    }

    /// The keys of `action` as they are shown.
    pub fn keys(&self, action: Action) -> impl Iterator<Item = String> {
        self.bindings.iter().filter(move |binding| binding.action == action).map(|binding| shown(&binding.key))
    }

    /// How to reach `action`: its first key, or the palette.
    pub fn way_to(&self, action: Action) -> String {
        self.keys(action).next().unwrap_or_else(|| format!(":{}", action.about().hint))
    }
}

fn action_named(name: &str) -> Result<Action> {
    if let Some(action) = Action::iter().find(|action| action.to_string() == name) {
        return Ok(action);
    }
    let names: Vec<String> = Action::iter().map(|action| action.to_string()).collect();
    bail!("`{name}` is not an action{}", suggest(name, names.iter().map(String::as_str)))
}

fn is_key_name(key: &str) -> bool {
    let plain = key.trim_start_matches("ctrl-").trim_start_matches("alt-");
    let is_character = plain.chars().count() == 1;
    let is_function_key = plain.strip_prefix('f').is_some_and(|number| number.parse::<u8>().is_ok());
    is_character || is_function_key || NAMED_KEYS.iter().any(|named| named.name == plain)
}

/// The name that a user's `[keys]` has for the key of `event`.
fn key_name(event: KeyEvent) -> Option<String> {
    let named = NAMED_KEYS.iter().find(|named| named.code == event.code);
    let plain = match (named, event.code) {
        (Some(named), _) => named.name.to_owned(),
        (None, KeyCode::Char(character)) => character.to_string(),
        (None, KeyCode::F(number)) => format!("f{number}"),
        _ => return None,
    };
    let control = if event.modifiers.contains(KeyModifiers::CONTROL) { "ctrl-" } else { "" };
    let alt = if event.modifiers.contains(KeyModifiers::ALT) { "alt-" } else { "" };
    Some(format!("{control}{alt}{plain}"))
}

/// A key as it is printed on a keyboard, so `ctrl-s` is `Ctrl-S`. A single character keeps its case.
fn shown(key: &str) -> String {
    match NAMED_KEYS.iter().find(|named| named.name == key) {
        Some(named) => named.shown.to_owned(),
        None if key.len() > 1 && key.is_ascii() => key.to_uppercase().replace("CTRL", "Ctrl").replace("ALT", "Alt"),
        None => key.to_owned(),
    }
}

/// The default keys as Markdown tables, for the docs.
pub fn reference() -> String {
    let keymap = Keymap::default();
    let actions: Vec<Action> = Action::iter().collect();
    let mut out = String::new();
    for group in actions.chunk_by(|a, b| a.about().group == b.about().group) {
        let _ = write!(out, "\n## {}\n\n| Keys | Action | Name in `[keys]` |\n|---|---|---|\n", group[0].about().group);
        for &action in group {
            let keys: Vec<String> = keymap.keys(action).map(|key| format!("`{}`", key.replace('|', "\\|"))).collect();
            let label = action.about().label.replace('|', "\\|");
            let _ = writeln!(out, "| {} | {label} | `{action}` |", keys.join(" "));
        }
    }
    out
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn no_key_has_two_actions_or_is_one_that_terminals_mistake() {
        let mut keys = BTreeSet::new();
        for Binding { key, .. } in Keymap::default().bindings {
            assert!(is_key_name(&key), "{key}");
            assert!(keys.insert(key.clone()), "{key} has two actions");
        }
        for mistaken in ["ctrl-i", "ctrl-m", "ctrl-b", "ctrl-h", "ctrl-enter"] {
            assert!(!keys.contains(mistaken), "{mistaken}");
        }
    }
}
