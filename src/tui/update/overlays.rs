//! Keys while something stands in front of the panes.

use crossterm::event::{KeyCode, KeyEvent};
use tui_textarea::WrapMode;

use super::Update;
use crate::Result;
use crate::error::bail;
use crate::formats::matrix::as_id;
use crate::motif::{check_width, edit};
use crate::session::Entry;
use crate::text::{exact, number};
use crate::tui::actions::Action;
use crate::tui::jobs::Chore;
use crate::tui::overlay::{Choice, Errand, Overlay, Subject, Text, line_field, text_area, typed_path};
use crate::tui::state::{Pane, Tone};

impl Update<'_> {
    pub(super) fn overlay_key(&mut self, key: KeyEvent, action: Option<Action>) -> Result<()> {
        let (distance, page) = (action.map_or(0, |action| self.distance(action)), self.landmarks.page.max(1) as isize);
        let Some(overlay) = &mut self.state.overlay else { return Ok(()) };
        match (overlay, key.code) {
            (_, KeyCode::Esc) => self.close_overlay(),
            (Overlay::Help { top }, _) if distance != 0 => *top = top.saturating_add_signed(distance),
            (Overlay::Inspector { top, .. }, _) if matches!(action, Some(Action::PageUp | Action::PageDown)) => {
                *top = top.saturating_add_signed(distance)
            }
            (Overlay::Inspector { .. }, _) if distance != 0 => self.move_in(Pane::Hits, distance),
            (Overlay::Inspector { left, .. }, _) if matches!(action, Some(Action::Left | Action::Right)) => {
                *left = left.saturating_add_signed(if action == Some(Action::Left) { -4 } else { 4 });
            }
            (Overlay::Help { .. } | Overlay::Inspector { .. }, _) => return self.leave_viewer(action),
            (Overlay::Question { yes, .. }, KeyCode::Char('y' | 'Y')) => {
                let yes = yes.clone();
                self.state.overlay = None;
                return self.choose(yes);
            }
            (Overlay::Question { may_save: true, .. }, KeyCode::Char('s')) => {
                self.state.overlay = None;
                self.save(false);
                self.state.quit_after_save = true;
            }
            (Overlay::Question { .. }, KeyCode::Char('n' | 'N')) => self.close_overlay(),
            (Overlay::Question { .. }, _) => {}
            (Overlay::Picker(_), KeyCode::Enter) => return self.accept_pick(),
            (Overlay::Picker(picker), KeyCode::Tab) if picker.files.is_some() => picker.complete(),
            (Overlay::Picker(picker), _) if action == Some(Action::Help) && picker.text().is_empty() => {
                return self.perform(Action::Help);
            }
            (Overlay::Picker(picker), KeyCode::Up | KeyCode::BackTab) => picker.move_by(-1),
            (Overlay::Picker(picker), KeyCode::Down | KeyCode::Tab) => picker.move_by(1),
            (Overlay::Picker(picker), KeyCode::PageUp) => picker.move_by(-page),
            (Overlay::Picker(picker), KeyCode::PageDown) => picker.move_by(page),
            (Overlay::Picker(picker), _) => {
                if type_in_line(&mut picker.field, key) {
                    picker.narrow();
                }
            }
            (Overlay::Prompt { .. }, KeyCode::Enter) => self.apply_prompt(true),
            (Overlay::Prompt { field, .. }, _) => {
                if type_in_line(field, key) {
                    self.apply_prompt(false);
                }
            }
            (Overlay::Editor { field, .. }, _) => {
                if field.input(key) {
                    self.store_text();
                }
            }
        }
        Ok(())
    }

    /// Settings can be turned while a hit is inspected. Keys that would close anything close only the viewer.
    fn leave_viewer(&mut self, action: Option<Action>) -> Result<()> {
        use Action::*;
        let inspecting = matches!(self.state.overlay, Some(Overlay::Inspector { .. }));
        match action {
            Some(
                action @ (MorePseudocount | LessPseudocount | NextRule | NextBackground | Mark | Copy | Undo | Redo),
            ) if inspecting => self.perform(action),
            Some(action) => {
                self.state.overlay = None;
                if matches!(action, Activate | Help | Quit) { Ok(()) } else { self.perform(action) }
            }
            None => Ok(()),
        }
    }

    /// What was typed stays in effect if it is valid, as it does in the matrix.
    pub(super) fn close_overlay(&mut self) {
        if let Some(Overlay::Prompt { subject: Subject::Setting(setting, before), .. }) = self.state.overlay.take()
            && *before != self.state.document.settings
        {
            let (now, undo) = (setting.get(&self.state.document.settings), self.key_for(Action::Undo));
            self.state.say(Tone::Plain, format!("The {} is now {now}. {undo} undoes it", setting.long_name()));
        }
        self.state.quit_after_save = false;
        self.state.end_typing();
    }

    pub(super) fn accept_pick(&mut self) -> Result<()> {
        let Some(Overlay::Picker(picker)) = &mut self.state.overlay else { return Ok(()) };
        let choice = match (&picker.files, picker.selected()) {
            (None, None) => return Ok(()),
            (None, Some(item)) => item.choice.clone(),
            (Some((errand, _)), item) => {
                let text = item.map_or_else(
                    || picker.text().to_owned(),
                    |item| format!("{}{}", picker.folder_and_name().0, item.label),
                );
                let (errand, path) = (errand.clone(), typed_path(&text));
                if text.ends_with('/') || text.trim().is_empty() {
                    picker.set_text(&text);
                    return Ok(());
                }
                Choice::Chore(match errand {
                    Errand::Open(purpose) => Chore::Open(path, purpose),
                    Errand::Save if path.extension().is_none() => {
                        Chore::Save { path: path.with_extension("toml"), force: false }
                    }
                    Errand::Save => Chore::Save { path, force: false },
                    Errand::Export(what) => Chore::Export { what: what.suited_to(&path), path, force: false },
                })
            }
        };
        self.state.overlay = None;
        self.choose(choice)
    }

    pub(super) fn prompt(&mut self, subject: Subject) -> Result<()> {
        let text = match &subject {
            Subject::Setting(setting, settings) => setting.get(settings),
            Subject::Cell => exact(self.motif()?.table[self.cell().0][self.cell().1]),
            Subject::Filter => self.state.filter.0.clone(),
            Subject::Name => self.motif().map(|motif| format!("{} {}", motif.id, motif.name).trim_end().to_owned())?,
            Subject::Width => self
                .state
                .discovery
                .as_ref()
                .map(|order| order.width)
                .or(self.state.motif().map(|motif| motif.width()))
                .unwrap_or(10)
                .to_string(),
        };
        self.state.overlay = Some(Overlay::Prompt { subject, field: line_field(&text), fault: None });
        Ok(())
    }

    /// Tries the prompt's text. Until it is `finished`, only changes that cost nothing to take back are made.
    pub(super) fn apply_prompt(&mut self, finished: bool) {
        let Some(Overlay::Prompt { subject, field, .. }) = self.state.overlay.take() else { return };
        let fault = self.try_answer(&subject, field.lines()[0].trim(), finished).err().map(|error| error.to_string());
        if finished && fault.is_none() {
            self.state.end_typing();
        } else {
            self.state.overlay = Some(Overlay::Prompt { subject, field, fault });
        }
    }

    fn try_answer(&mut self, subject: &Subject, text: &str, finished: bool) -> Result<()> {
        match subject {
            Subject::Setting(setting, before) => {
                let mut settings = crate::session::Settings::clone(before);
                let accepted = if text == setting.get(before) { Ok(()) } else { setting.set(&mut settings, text) };
                let names_a_file = setting.takes_a_file() && settings.paths_mut().any(|path| path.as_os_str() == text);
                if names_a_file {
                    setting.set(&mut settings, &typed_path(text).to_string_lossy())?;
                }
                let (label, settings) = (
                    format!("set the {}", setting.long_name()),
                    if names_a_file && !finished { (**before).clone() } else { settings },
                );
                self.state.type_change(label, |document, _| document.settings = settings);
                accepted?;
            }
            Subject::Filter => self.set_filter(text)?,
            _ if !finished => {}
            Subject::Cell => {
                let (value, (column, letter)) =
                    (if text == "-inf" { f64::NEG_INFINITY } else { number(text)? }, self.cell());
                self.change_cell(|motif| edit::set_cell(motif, column, letter, value))?;
            }
            Subject::Name => {
                let (id, name) = text.split_once(' ').unwrap_or((text, ""));
                let matrix = self.state.entry().map(|entry| entry.matrix.clone()).unwrap_or_default();
                self.replace_entry("rename the motif", Entry { id: as_id(id), name: name.trim().to_owned(), matrix });
            }
            Subject::Width => {
                let Ok(width) = text.parse() else { bail!("the width is a whole number") };
                check_width(width)?;
                self.discover(width, None)?;
            }
        }
        Ok(())
    }

    pub(super) fn edit_text(&mut self, text: Text) {
        let document = &self.state.document;
        let mut field = text_area(if text == Text::Notes {
            &document.notes
        } else {
            document.pasted.as_deref().unwrap_or_default()
        });
        field.set_wrap_mode(WrapMode::WordOrGlyph);
        self.state.overlay = Some(Overlay::Editor { text, field });
    }

    pub(super) fn store_text(&mut self) {
        let Some(Overlay::Editor { text, field }) = &self.state.overlay else { return };
        let typed = field.lines().join("\n");
        match text {
            Text::Notes => self.state.type_change("edit the notes", |document, _| document.notes = typed),
            Text::Sequences => self.state.type_change("type sequences", |document, _| {
                document.pasted = (!typed.trim().is_empty()).then(|| typed.into())
            }),
        }
    }
}

/// Passes a key to a field that must stay one line. Ctrl-U clears it, as in a shell. Returns whether it changed.
fn type_in_line(field: &mut tui_textarea::TextArea<'_>, key: KeyEvent) -> bool {
    match (key.code, key.modifiers) {
        (KeyCode::Tab | KeyCode::BackTab | KeyCode::Enter, _)
        | (KeyCode::Char('m'), crossterm::event::KeyModifiers::CONTROL)
        | (KeyCode::Char('\n' | '\r'), _) => false,
        (KeyCode::Char('u'), crossterm::event::KeyModifiers::CONTROL) => field.clear(),
        _ => field.input(key),
    }
}
