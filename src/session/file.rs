//! The session file. Its layout is a promise to users, so it has types of its own, apart from live state.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use strum::IntoEnumIterator;

use super::{BackgroundChoice, Baseline, Document, Entry, Mark, Role, Setting, Settings, Setup, comments};
use crate::formats::{files, hits};
use crate::text::choice;
use crate::{Error, Result};

/// The version that is written, and the newest that is read.
pub const FORMAT: i64 = 1;

/// A document with what was known of its results when it was saved.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Session {
    pub document: Document,
    /// The format that `run` prints and that the digest is of.
    pub output: hits::Format,
    /// Each input's SHA-256, where it is known.
    pub hashes: BTreeMap<PathBuf, String>,
    background: Option<ResolvedBackground>,
    pub result: Option<Summary>,
    pub view: View,
}

/// The hit count and the SHA-256 of the output.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Summary {
    pub hits: usize,
    pub sha256: String,
}

/// What the workbench was showing. It affects no result, so a value that makes no sense is ignored.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct View {
    pub motif: String,
    pub pane: String,
    pub zoom: bool,
    pub grid: String,
    pub cell: [usize; 2],
    pub setting: String,
    pub tab: String,
    pub sort: String,
    pub reversed: bool,
    pub filter: String,
    pub row: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct ResolvedBackground {
    source: String,
    frequencies: Vec<f64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    transitions: Vec<Vec<f64>>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    format: i64,
    #[serde(default)]
    notes: String,
    output: Option<String>,
    sequences: Option<String>,
    #[serde(default)]
    settings: toml::Table,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    motif: Vec<Arc<Entry>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    input: Vec<Input>,
    background: Option<ResolvedBackground>,
    result: Option<Summary>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    mark: Vec<Mark>,
    baseline: Option<PinnedBaseline>,
    view: Option<View>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Input {
    path: String,
    /// A file in any other role is named by a setting, and listed here for its hash alone.
    #[serde(default)]
    role: Role,
    sha256: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct PinnedBaseline {
    motif: Arc<Entry>,
    #[serde(default)]
    settings: toml::Table,
}

impl Session {
    pub fn new(document: Document) -> Self {
        Self { document, ..Self::default() }
    }

    /// Reads a session file. Also returns its text.
    pub fn open(path: &Path) -> Result<(Self, String)> {
        let text = files::read_text(path, files::MAX_TEXT)?;
        Ok((Self::parse(&text, &folder_of(path)).map_err(|error| error.in_file(files::label(path)))?, text))
    }

    /// Reads a session whose relative paths start from `folder`.
    pub fn parse(text: &str, folder: &Path) -> Result<Self> {
        let spans = toml_edit::Document::parse(text)
            .map_err(|error| Error::from_toml(text, error.span(), error.message()).about("not a valid session"))?;
        let at_key = |keys: &[&str], error: Error| {
            error.within(
                text,
                keys.iter().try_fold(spans.as_item(), |item, key| item.get(key)).and_then(toml_edit::Item::span),
            )
        };
        match spans.get("format").and_then(toml_edit::Item::as_integer) {
            Some(FORMAT) => {}
            Some(other) => {
                return Err(at_key(
                    &["format"],
                    Error::new(format!(
                        "it has format {other}, and this motifdeck reads format {FORMAT}; a newer motifdeck may open it"
                    )),
                ));
            }
            None => {
                return Err(at_key(
                    &["format"],
                    Error::new(format!("a session starts with `format = {FORMAT}`, a number without quotes")),
                ));
            }
        }
        let file: File = toml::from_str(text).map_err(|error| Error::from_toml(text, error.span(), error.message()))?;
        let read_settings = |table: &toml::Table, place: &[&str]| {
            table.iter().try_fold(Settings::default(), |mut settings, (key, value)| {
                let set = |setting: Setting| {
                    setting.set(&mut settings, &setting_text(value)).map_err(|error| error.about(key))
                };
                Setting::named(key)
                    .and_then(set)
                    .map_err(|error| at_key(&[place, &[key]].concat(), error))
                    .map(|()| settings)
            })
        };
        let baseline = file.baseline.map(|pinned| {
            read_settings(&pinned.settings, &["baseline", "settings"])
                .map(|settings| Arc::new(Baseline { motif: pinned.motif, settings }))
        });
        let mut document = Document {
            motifs: Arc::new(file.motif),
            inputs: file
                .input
                .iter()
                .filter(|input| input.role == Role::Sequences)
                .map(|input| input.path.clone().into())
                .collect(),
            pasted: file.sequences.filter(|text| !text.trim().is_empty()).map(Into::into),
            settings: read_settings(&file.settings, &["settings"])?,
            notes: file.notes,
            marks: Arc::new(file.mark.into_iter().collect()),
            baseline: baseline.transpose()?,
        };
        let placed = |path: &Path| files::in_real_folder(&folder.join(path));
        document.change_paths(|path| *path = placed(path));
        Ok(Self {
            document,
            output: file
                .output
                .as_deref()
                .map(choice)
                .transpose()
                .map_err(|error| at_key(&["output"], error))?
                .unwrap_or_default(),
            hashes: file
                .input
                .into_iter()
                .filter_map(|input| Some((placed(input.path.as_ref()), input.sha256?)))
                .collect(),
            background: file.background,
            result: file.result,
            view: file.view.unwrap_or_default(),
        })
    }

    /// The text of a file in `folder`, or with absolute paths if there is none, keeping the comments of `previous`.
    pub fn to_text(&self, folder: Option<&Path>, previous: &str) -> Result<String> {
        let placed = |path: &Path| {
            let absolute = files::in_real_folder(path);
            folder.and_then(|folder| pathdiff::diff_paths(&absolute, folder)).unwrap_or(absolute)
        };
        let input = |(role, path): (Role, &Path)| Input {
            path: placed(path).to_string_lossy().into_owned(),
            role,
            sha256: self.hashes.get(path).cloned(),
        };
        let mut document = self.document.clone();
        document.change_paths(|path| *path = placed(path));
        let file = File {
            format: FORMAT,
            notes: document.notes,
            output: Some(self.output.to_string()),
            sequences: document.pasted.as_deref().map(str::to_owned),
            settings: settings_table(&document.settings),
            motif: document.motifs.to_vec(),
            input: self.document.request(None).files().map(input).collect(),
            background: self.background.clone(),
            result: self.result.clone(),
            mark: document.marks.iter().cloned().collect(),
            baseline: document.baseline.map(|baseline| PinnedBaseline {
                motif: baseline.motif.clone(),
                settings: settings_table(&baseline.settings),
            }),
            view: Some(self.view.clone()).filter(|view| *view != View::default()),
        };
        let mut tree: toml_edit::DocumentMut =
            toml::to_string(&file).map_err(Error::new)?.parse().map_err(Error::new)?;
        if let Some(rows) =
            tree.get_mut("background").and_then(|table| table.as_table_mut()?.get_mut("transitions")?.as_array_mut())
        {
            rows.iter_mut().for_each(|row| row.decor_mut().set_prefix("\n    "));
            rows.set_trailing("\n");
        }
        if let Some(table) = tree.get_mut("background").and_then(toml_edit::Item::as_table_mut) {
            table
                .decor_mut()
                .set_prefix("\n# A record of what the setting came to. To change the background, edit [settings].\n");
        }
        Ok(comments::carried_over(previous, tree))
    }

    /// Replaces `path` whole, keeping the comments in it. Returns the new text.
    pub fn save(&self, path: &Path) -> Result<String> {
        files::protect(path, self.document.request(None).files().map(|file| file.1))?;
        let previous =
            if path.is_file() { files::read_text(path, files::MAX_TEXT).unwrap_or_default() } else { String::new() };
        let text = self.to_text(Some(&folder_of(path)), &previous)?;
        if text.len() as u64 > files::MAX_TEXT {
            return Err(Error::new("the session would pass the limit of 256 MB; keep its sequences in a file"));
        }
        files::write_whole(path, |out| Ok(out.write_all(text.as_bytes())?))?;
        Ok(text)
    }

    /// Records the numbers that the background setting came to.
    pub fn record_background(&mut self, setup: Option<&Setup>) {
        self.background = setup.map(|setup| {
            let background = &setup.search.model.background;
            let transitions =
                background.transitions().chunks(4).filter(|_| background.order() > 0).map(<[f64]>::to_vec).collect();
            ResolvedBackground {
                source: setup.background_source.clone(),
                frequencies: background.frequencies().to_vec(),
                transitions,
            }
        });
    }

    /// If the background's file is gone, uses the numbers that were recorded from it, and says so.
    pub fn replace_missing_background(&mut self) -> Option<String> {
        let path = self.document.settings.background_file().filter(|path| !path.exists())?.to_owned();
        let stored = self.background.as_ref().filter(|stored| files::file_name(&path) == stored.source)?;
        let numbers = BackgroundChoice::typed(stored.frequencies.clone(), stored.transitions.concat()).ok()?;
        let Document { settings, baseline, .. } = &mut self.document;
        let both = [Some(settings), baseline.as_mut().map(|baseline| &mut Arc::make_mut(baseline).settings)];
        both.into_iter()
            .flatten()
            .filter(|settings| settings.background_file() == Some(&path))
            .for_each(|settings| settings.background = numbers.clone());
        Some(format!("{} is missing, so the background stored in the session is used", path.display()))
    }
}

/// Where the relative paths of the session at `path` start. A link counts as the file that it leads to.
fn folder_of(path: &Path) -> PathBuf {
    let real = if files::is_stream(path) { files::resolved("session".as_ref()) } else { files::resolved(path) };
    real.parent().map(Path::to_owned).unwrap_or_default()
}

/// A value as the command line would spell it.
fn setting_text(value: &toml::Value) -> String {
    match value {
        toml::Value::String(text) => text.clone(),
        toml::Value::Array(values) => values.iter().map(setting_text).collect::<Vec<_>>().join(","),
        other => other.to_string(),
    }
}

fn settings_table(settings: &Settings) -> toml::Table {
    let value = |setting: Setting| match setting.get(settings) {
        text if setting.takes_a_file() || setting == Setting::Prior => toml::Value::String(text),
        text => text
            .parse()
            .map(toml::Value::Boolean)
            .or(text.parse().map(toml::Value::Integer))
            .unwrap_or(toml::Value::String(text)),
    };
    Setting::iter().map(|setting| (setting.key().to_owned(), value(setting))).collect()
}
