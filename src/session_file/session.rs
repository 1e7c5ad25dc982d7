//! A document together with what was known of its inputs, its results and the screen when it was saved.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::de::DeserializeOwned;

use super::layout::{ResultDigest, SavedBackground, SavedView, SpotCheck};
use crate::formats::files::PackedFile;
use crate::formats::{files, hits};
use crate::session::{BackgroundChoice, Baseline, Data, Document, InputFile, Role, Settings, Setup};
use crate::{Error, Progress, Result};

/// Everything in a session file.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Session {
    /// The user's work.
    pub document: Document,
    /// The format that `run` prints and that the digest is of.
    pub output: hits::Format,
    /// Whether it was read from a file of format 1, whose hits had no `region` or `rel_strand`. `run` keeps to that.
    pub has_format_1_columns: bool,
    /// Each input's SHA-256, where it is known.
    pub hashes: BTreeMap<PathBuf, String>,
    /// What `run` printed, if that is known.
    pub result: Option<ResultDigest>,
    /// What can be checked while `result` is not known.
    pub spot_check: Option<SpotCheck>,
    /// What the workbench was showing.
    pub view: SavedView,
    /// The matrix and settings before the last change, which changes are counted from unless a baseline is pinned.
    pub previous: Option<Arc<Baseline>>,
    /// The sequences, settings and matrix that the last discovery was asked of. Later changes do not restart it.
    pub discovery: Option<Document>,
    /// The files inside it. One that is no longer named stays while the session is open, so that undo can go back to it.
    pub(crate) packed: Vec<PackedFile>,
    pub(super) background: Option<SavedBackground>,
    /// Each study's own options, by its name.
    pub(super) studies: BTreeMap<String, toml::Table>,
}

impl Session {
    /// A session of which nothing is known but the work.
    pub fn new(document: Document) -> Self {
        Self { document, ..Self::default() }
    }

    /// The options that were saved for the study `name`, or its defaults.
    pub(crate) fn options<T: DeserializeOwned + Default>(&self, name: &str) -> Result<T> {
        let Some(table) = self.studies.get(name) else { return Ok(T::default()) };
        T::deserialize(table.clone()).map_err(|error| Error::new(error.message()).about(format!("[study.{name}]")))
    }

    /// Stores the options of the study `name`, unless they are its defaults.
    pub(crate) fn set_options<T: serde::Serialize + Default + PartialEq>(&mut self, name: &str, options: &T) {
        self.studies.remove(name);
        if *options != T::default()
            && let Ok(table) = toml::Table::try_from(options)
        {
            self.studies.insert(name.to_owned(), table);
        }
    }

    /// The names of the studies that have saved options.
    #[cfg(feature = "app")]
    pub(crate) fn studies_with_options(&self) -> impl Iterator<Item = &str> {
        self.studies.keys().map(String::as_str)
    }

    /// Every file that it names, also for the states that it is compared with. A file may be listed more than once.
    pub(crate) fn files(&self) -> impl Iterator<Item = InputFile<'_>> {
        let documents = || std::iter::once(&self.document).chain(&self.discovery);
        let sequences = documents().flat_map(|document| &document.inputs);
        let baselines = self.document.baseline.iter().chain(&self.previous).map(|baseline| &baseline.settings);
        let settings = documents().map(|document| &document.settings).chain(baselines);
        sequences.map(|path| InputFile { role: Role::Sequences, path }).chain(settings.flat_map(Settings::files))
    }

    /// The files inside it that it still names, each once.
    pub(crate) fn packed_in_use(&self) -> Vec<&PackedFile> {
        let mut in_use = Vec::new();
        for file in &self.packed {
            if self.files().any(|named| named.path == file.path()) && !in_use.contains(&file) {
                in_use.push(file);
            }
        }
        in_use
    }

    /// Lets `change` rewrite the name of every file.
    pub fn change_paths(&mut self, change: &impl Fn(&Path) -> PathBuf) {
        self.document.change_paths(change);
        self.previous = self.previous.as_ref().map(|previous| previous.with_paths(change));
        if let Some(discovery) = &mut self.discovery {
            discovery.change_paths(change);
        }
        let hashes = std::mem::take(&mut self.hashes);
        self.hashes = hashes.into_iter().map(|(path, hash)| (change(&path), hash)).collect();
    }

    /// Records the numbers that the background setting came to, or with `None` forgets them.
    pub fn record_background(&mut self, setup: Option<&Setup>) {
        self.background = setup.map(|setup| {
            let model = &setup.search.model.background;
            let transitions = if model.order() > 0 { model.transitions() } else { &[] };
            SavedBackground {
                source: setup.background_source.clone(),
                frequencies: model.frequencies().to_vec(),
                transitions: transitions.chunks(4).map(<[f64]>::to_vec).collect(),
            }
        });
    }

    /// If the background's file is gone, uses the numbers that were recorded from it, and returns a warning.
    pub fn replace_missing_background(&mut self) -> Option<String> {
        let path = self.document.settings.background.file().filter(|path| !files::exists(path))?.to_owned();
        let stored = self.background.as_ref().filter(|stored| stored.source == files::file_name(&path))?;
        let numbers = BackgroundChoice::typed(stored.frequencies.clone(), stored.transitions.concat()).ok()?;

        let replace = |settings: &mut Settings| {
            if settings.background.file() == Some(&path) {
                settings.background = numbers.clone();
            }
        };
        replace(&mut self.document.settings);
        for baseline in [&mut self.document.baseline, &mut self.previous].into_iter().flatten() {
            replace(&mut Arc::make_mut(baseline).settings);
        }
        if let Some(discovery) = &mut self.discovery {
            replace(&mut discovery.settings);
        }
        Some(format!("{} is missing, so the background stored in the session is used", path.display()))
    }

    /// Records the hash of every input as `data` holds it.
    pub fn record_hashes(&mut self, data: &Data, progress: &Progress) -> Result<()> {
        let mut hashes = BTreeMap::new();
        for path in self.document.request(None).paths() {
            hashes.insert(path.to_owned(), data.hash(path, progress)?);
        }
        self.hashes = hashes;
        Ok(())
    }

    /// The hashes of those inputs that `data` knows already, or that are small enough to be read at once.
    #[cfg(feature = "app")]
    pub(crate) fn quick_hashes(&self, data: &Data, progress: &Progress) -> Result<BTreeMap<PathBuf, String>> {
        let mut hashes = BTreeMap::new();
        let mut bytes_left: u64 = 32 << 20;
        for path in self.document.request(None).paths() {
            let bytes = if data.knows_hash(path) { 0 } else { path.metadata().map_or(0, |metadata| metadata.len()) };
            if bytes <= bytes_left {
                bytes_left -= bytes;
                hashes.insert(path.to_owned(), data.hash(path, progress)?);
            }
        }
        Ok(hashes)
    }

    /// The inputs of `data` that are not what they were when the session was saved.
    pub fn changed_inputs(&self, data: &Data, progress: &Progress) -> Result<Vec<PathBuf>> {
        let mut changed = Vec::new();
        for path in data.request().paths() {
            if let Some(saved) = self.hashes.get(path)
                && *saved != data.hash(path, progress)?
            {
                changed.push(path.to_owned());
            }
        }
        Ok(changed)
    }
}

/// Where the relative paths of the session at `path` start. A link counts as the file that it leads to.
pub(super) fn folder_of(path: &Path) -> PathBuf {
    let real = if files::is_stream(path) { files::resolved("session".as_ref()) } else { files::resolved(path) };
    real.parent().map(Path::to_owned).unwrap_or_default()
}
