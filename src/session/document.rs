//! A user's work: everything that can be undone, and that a session stores.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Edits, Marks, Request, Settings};
use crate::error::bail;
use crate::formats::matrix::{self, Collection};
use crate::motif::Motif;
use crate::text::printable;
use crate::{Error, Result};

/// The motifs, sequences and settings that are open. The large parts are shared, so that a copy costs little.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Document {
    /// The open motifs, each with an ID of its own.
    pub motifs: Arc<Vec<Arc<Entry>>>,
    /// The files of sequences to scan.
    pub inputs: Vec<PathBuf>,
    /// Sequences that were typed or pasted.
    pub pasted: Option<Arc<str>>,
    /// The settings, which all motifs share.
    pub settings: Settings,
    /// The user's own text.
    pub notes: String,
    /// The hits that the user has picked out.
    pub marks: Marks,
    /// What the user has typed over the sequences.
    pub edits: Edits,
    /// What changes are counted from, if the user has pinned it.
    pub baseline: Option<Arc<Baseline>>,
}

/// A motif as text, which need not be valid.
#[derive(Debug, Clone, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    /// One word, which no other open motif has.
    pub id: String,
    /// The factor's name, or empty.
    #[serde(default)]
    pub name: String,
    /// The matrix as it stands in the editor.
    pub matrix: String,
}

/// What the text of an [`Entry`] was read as.
#[derive(Debug, Clone)]
pub struct ParsedEntry {
    /// The motif, under the entry's ID and name.
    pub motif: Arc<Motif>,
    /// The format that was recognised.
    pub format: matrix::InputFormat,
}

/// A matrix and settings to compare with. They are applied to whatever sequences are loaded.
#[derive(Debug, Clone, PartialEq)]
pub struct Baseline {
    /// The matrix as it was.
    pub motif: Arc<Entry>,
    /// The settings as they were.
    pub settings: Settings,
}

impl Entry {
    /// `motif` as text that reads back exactly.
    pub fn new(motif: &Motif) -> Self {
        Self { id: motif.id.clone(), name: motif.name.clone(), matrix: matrix::editable_text(motif) }
    }

    /// The text of the file `path`, if all that `error` holds against it is that its sites differ in length.
    #[cfg(feature = "app")]
    pub(crate) fn of_unaligned_file(path: &Path, error: Error) -> Result<Self> {
        use crate::formats::content::Content;
        use crate::formats::{files, motif_source};

        let is_unaligned = crate::motif::UnequalSites::behind(&error).is_some();
        if !is_unaligned || files::is_stream(path) || !path.is_file() || Content::of(path)? != Content::Motifs {
            return Err(error);
        }
        let id = matrix::as_id(&motif_source::id_from_path(path));
        Ok(Self { id, name: String::new(), matrix: files::read_text(path, files::MAX_TEXT)? })
    }

    /// The name, or the ID where there is none.
    pub fn title(&self) -> &str {
        if self.name.is_empty() { &self.id } else { &self.name }
    }

    /// Reads the one motif of the text.
    pub fn read(&self, settings: &Settings) -> Result<ParsedEntry> {
        let Collection { mut motifs, format, .. } = matrix::read(&self.matrix, &self.id, settings.matrix_options())?;
        if motifs.len() > 1 {
            bail!("this holds {} matrices where one belongs", motifs.len());
        }
        let id = matrix::as_id(&self.id);
        let name = printable(&self.name).into_owned();
        Ok(ParsedEntry { motif: Arc::new(Motif { id, name, ..motifs.swap_remove(0) }), format })
    }

    /// Reads each of `entries`. An error names the one at fault.
    pub(crate) fn read_all(entries: &[Arc<Self>], settings: &Settings) -> Result<Vec<Arc<Motif>>> {
        let read = |entry: &Arc<Self>| {
            let named = |error: Error| error.in_file(format!("the matrix of {}", entry.id));
            Ok(entry.read(settings).map_err(named)?.motif)
        };
        entries.iter().map(read).collect()
    }
}

impl Baseline {
    /// Lets `change` rewrite the name of every file.
    pub(crate) fn with_paths(&self, change: &impl Fn(&Path) -> PathBuf) -> Arc<Self> {
        let mut changed = self.clone();
        changed.settings.change_paths(change);
        Arc::new(changed)
    }
}

impl Document {
    /// A document with no notes, marks or baseline.
    pub fn new<'a>(motifs: impl IntoIterator<Item = &'a Motif>, inputs: Vec<PathBuf>, settings: Settings) -> Self {
        let entries = motifs.into_iter().map(|motif| Arc::new(Entry::new(motif))).collect();
        Self { motifs: Arc::new(entries), inputs, settings, ..Self::default() }
    }

    /// Reads the text of every motif.
    pub fn read_motifs(&self) -> Result<Vec<Arc<Motif>>> {
        Entry::read_all(&self.motifs, &self.settings)
    }

    /// The files and text that results need. `motif` decides for letters that could be nucleotides or protein.
    pub fn request(&self, motif: Option<&Motif>) -> Request {
        Request { pasted: self.pasted.clone(), ..Request::new(&self.inputs, &self.settings, motif) }
    }

    /// Whether there is anything to scan.
    pub fn has_sequences(&self) -> bool {
        !self.inputs.is_empty() || self.pasted.is_some()
    }

    /// Forgets the sequences, and the marks and edits that were made in them.
    pub fn drop_sequences(&mut self) {
        self.inputs.clear();
        self.pasted = None;
        self.marks = Marks::default();
        self.edits = Edits::default();
    }

    /// Whether both name the same sequences.
    pub fn has_sequences_of(&self, other: &Self) -> bool {
        self.inputs == other.inputs && self.pasted == other.pasted
    }

    /// Whether both give the same hits from the same files.
    pub fn scans_like(&self, other: &Self) -> bool {
        self.has_sequences_of(other) && self.motifs == other.motifs && self.settings == other.settings
    }

    /// Lets `change` rewrite the name of every file.
    pub fn change_paths(&mut self, change: &impl Fn(&Path) -> PathBuf) {
        for path in &mut self.inputs {
            *path = change(path);
        }
        self.settings.change_paths(change);
        self.baseline = self.baseline.as_ref().map(|baseline| baseline.with_paths(change));
    }
}
