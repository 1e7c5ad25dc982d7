//! Where a paste goes.

use super::Update;
use crate::Result;
use crate::formats::matrix;
use crate::tui::actions::Action;
use crate::tui::jobs::{Chore, Purpose, holds_sequences};
use crate::tui::overlay::{Overlay, Picker, typed_path};
use crate::tui::state::{Pane, Tone};

const SHORTEST_OLIGO: usize = 20;

impl Update<'_> {
    /// Short FASTA records could be sites or probes, and a long word a consensus or an oligo. The pane decides.
    fn is_meant_as_sequences(&self, text: &str) -> bool {
        let Ok(read) = matrix::read(text, "", Default::default()) else { return holds_sequences(text) };
        let (motif, is_fasta) = (&read.motifs[0], text.trim_start().starts_with('>'));
        let is_oligo = matches!(&motif.words[..], [word] if word.len() >= SHORTEST_OLIGO && word.bytes().all(|letter| motif.alphabet.code(letter).is_some()));
        let could_be_probes = self.state.motif().is_some() && !motif.words.is_empty() && (is_fasta || is_oligo);
        self.state.pane != Pane::Matrix && (could_be_probes || holds_sequences(text))
    }

    /// A paste goes to the text being typed, and otherwise to wherever its content belongs.
    pub(super) fn paste(&mut self, text: &str) -> Result<()> {
        let (line, is_one_line) = (text.trim().replace(['\n', '\t'], " "), !text.trim().contains('\n'));
        let is_path = is_one_line
            && (line.contains('/')
                || line.starts_with("jaspar:")
                || line.rsplit_once('.').is_some_and(|(_, end)| end.starts_with(char::is_alphabetic)));
        let is_field = |picker: &Picker| is_one_line && (picker.files.is_some() || !is_path && line.len() <= 20);
        let setting = self.state.selected_setting();
        let is_sequence = self.state.overlay.is_none() && !self.state.editing && self.is_meant_as_sequences(text);
        match &mut self.state.overlay {
            _ if line.is_empty() => {}
            Some(Overlay::Picker(picker)) if is_field(picker) => {
                picker.field.insert_str(line);
                picker.narrow();
            }
            Some(Overlay::Prompt { field, .. }) => {
                field.insert_str(line);
                self.apply_prompt(false);
            }
            Some(Overlay::Editor { field, .. }) => {
                field.insert_str(text);
                self.store_text();
            }
            Some(_) => {
                self.close_overlay();
                return self.paste(text);
            }
            None if self.state.editing => {
                self.state.editor.insert_str(text);
                self.store_editor();
            }
            None if self.state.pane == Pane::Settings
                && is_one_line
                && (is_path || !setting.takes_a_file() || line.contains([':', ',']))
                && setting.set(&mut Default::default(), &line).is_ok() =>
            {
                self.set(setting, |settings| drop(setting.set(settings, &line)));
            }
            None if is_path && !line.starts_with('>') => self.start(Chore::Open(typed_path(&line), Purpose::Anything)),
            None if is_sequence => {
                self.state.change("paste sequences", |document, _| {
                    document.drop_sequences();
                    document.pasted = Some(text.into());
                });
                self.state.say(
                    Tone::Good,
                    format!(
                        "Pasted as sequences to scan. {} undoes it; sites are pasted in pane 1",
                        self.key_for(Action::Undo)
                    ),
                );
            }
            None => self.paste_matrix(text),
        }
        Ok(())
    }
}
