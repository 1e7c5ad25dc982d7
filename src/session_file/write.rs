//! Writes a session file.

use std::path::Path;

use strum::IntoEnumIterator;

use super::layout::{FORMAT, File, PACKED_FORMAT, SavedBaseline, SavedDiscovery, SavedInput, SavedMark, SavedView};
use super::session::{Session, folder_of};
use super::{comments, packed};
use crate::error::bail;
use crate::formats::files;
use crate::session::{Baseline, Document, Mark, Setting, Settings};
use crate::{Error, Result};

impl Session {
    /// Replaces `path` whole, keeping the comments in it.
    pub fn save(&self, path: &Path) -> Result<()> {
        files::write_text(path, &self.text_to_replace(path)?)
    }

    /// What [`Session::save`] would write to `path`.
    pub(crate) fn text_to_replace(&self, path: &Path) -> Result<String> {
        self.text_with_comments_of(path, path)
    }

    /// The text for a file at `path`, with the comments of the session at `source` if there is one.
    pub(crate) fn text_with_comments_of(&self, path: &Path, source: &Path) -> Result<String> {
        files::protect(path, self.document.request(None).paths())?;
        files::check_writable(path)?;
        let previous = if source.is_file() { files::read_text(source, files::MAX_TEXT).ok() } else { None };
        let text = self.to_text(Some(&folder_of(path)), &previous.unwrap_or_default())?;
        if text.len() as u64 > files::MAX_TEXT {
            bail!("the session would pass the limit of 256 MB; keep its sequences in a file");
        }
        Ok(text)
    }

    /// The text of a file in `folder`, or with absolute paths if there is none, keeping the comments of `previous`.
    pub fn to_text(&self, folder: Option<&Path>, previous: &str) -> Result<String> {
        let mut text = self.text_without_packed_files(folder, previous)?;
        packed::append(&mut text, self.packed_in_use());
        Ok(text)
    }

    /// The tables of all files inside it, which make [`Session::text_without_packed_files`] whole.
    #[cfg(feature = "app")]
    pub(crate) fn text_of_packed_files(&self) -> String {
        let mut text = String::new();
        packed::append(&mut text, &self.packed);
        text
    }

    /// As [`Session::to_text`], up to where the files inside it begin.
    pub(crate) fn text_without_packed_files(&self, folder: Option<&Path>, previous: &str) -> Result<String> {
        let mut placed = self.clone();
        placed.change_paths(&|path| {
            if files::is_packed(path) {
                return path.to_owned();
            }
            let absolute = files::in_real_folder(path);
            folder.and_then(|folder| pathdiff::diff_paths(&absolute, folder)).unwrap_or(absolute)
        });
        let text = toml::to_string(&placed.into_file()).map_err(Error::new)?;
        let mut tree: toml_edit::DocumentMut = text.parse().map_err(Error::new)?;
        if let Some(background) = tree.get_mut("background").and_then(toml_edit::Item::as_table_mut) {
            lay_out_background(background);
        }
        Ok(comments::carried_over(previous, tree))
    }

    fn into_file(self) -> File {
        let document = &self.document;
        let request = document.request(None);
        let inputs = request.files().map(|file| SavedInput {
            path: file.path.to_string_lossy().into_owned(),
            role: file.role,
            sha256: self.hashes.get(file.path).cloned(),
        });
        File {
            format: if self.packed_in_use().is_empty() { FORMAT } else { PACKED_FORMAT },
            notes: document.notes.clone(),
            output: Some(self.output.to_string()),
            sequences: document.pasted.as_deref().map(str::to_owned),
            settings: settings_table(&document.settings),
            motif: document.motifs.to_vec(),
            input: inputs.collect(),
            mark: document.marks.iter().map(|(motif, mark)| saved_mark(motif, mark)).collect(),
            edit: document.edits.all().to_vec(),
            baseline: document.baseline.as_deref().map(saved_baseline),
            previous: self.previous.as_deref().map(saved_baseline),
            discovery: self.discovery.as_ref().map(|asked| saved_discovery(asked, document)),
            background: self.background,
            result: self.result,
            spot_check: self.spot_check,
            view: Some(self.view).filter(|view| *view != SavedView::default()),
            study: self.studies,
            packed: Vec::new(),
        }
    }
}

fn lay_out_background(table: &mut toml_edit::Table) {
    table
        .decor_mut()
        .set_prefix("\n# A record of what the setting came to. To change the background, edit [settings].\n");
    if let Some(rows) = table.get_mut("transitions").and_then(toml_edit::Item::as_array_mut) {
        for row in rows.iter_mut() {
            row.decor_mut().set_prefix("\n    ");
        }
        rows.set_trailing("\n");
    }
}

fn saved_mark(motif: &str, mark: &Mark) -> SavedMark {
    let Mark { sequence, start, strand, site } = mark.clone();
    SavedMark { motif: Some(motif.to_owned()), sequence, start, strand, site }
}

fn saved_baseline(baseline: &Baseline) -> SavedBaseline {
    SavedBaseline { motif: baseline.motif.clone(), settings: settings_table(&baseline.settings) }
}

fn saved_discovery(asked: &Document, document: &Document) -> SavedDiscovery {
    let mut saved = SavedDiscovery {
        inputs: None,
        sequences: None,
        motif: asked.motifs.first().cloned(),
        settings: settings_table(&asked.settings),
    };
    if !asked.has_sequences_of(document) {
        saved.inputs = Some(asked.inputs.iter().map(|path| path.to_string_lossy().into_owned()).collect());
        saved.sequences = asked.pasted.as_deref().map(str::to_owned);
    }
    saved
}

fn settings_table(settings: &Settings) -> toml::Table {
    Setting::iter().map(|setting| (setting.key().to_owned(), setting_value(setting, settings))).collect()
}

/// Switches and whole numbers stand without quotes. A file or a prior may look like one, and is always text.
fn setting_value(setting: Setting, settings: &Settings) -> toml::Value {
    let text = setting.get(settings);
    if setting.takes_a_file() || setting == Setting::Prior {
        toml::Value::String(text)
    } else if let Ok(switch) = text.parse() {
        toml::Value::Boolean(switch)
    } else if let Ok(number) = text.parse() {
        toml::Value::Integer(number)
    } else {
        toml::Value::String(text)
    }
}
