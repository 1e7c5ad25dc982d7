//! Which files to load, and how.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use super::roles::FILE_SETTINGS;
use super::{InputFile, Role, Setting, Settings};
use crate::formats::sequences::Expect;
use crate::motif::Motif;

/// The sequences and other files to load. Equal requests give equal [`Data`](super::Data).
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Request {
    /// The files of sequences to scan.
    pub inputs: Vec<PathBuf>,
    /// Sequences that were typed or pasted. They follow those of `inputs`.
    pub pasted: Option<Arc<str>>,
    pub(super) expect: Expect,
    /// Only those that bear on loading, so that changing any other loads nothing again.
    pub(super) settings: Settings,
}

impl Request {
    /// `motif` decides for letters that could be nucleotides or protein.
    pub fn new(inputs: &[PathBuf], settings: &Settings, motif: Option<&Motif>) -> Self {
        let likely = motif.map(|motif| motif.alphabet).filter(|alphabet| alphabet.is_protein());
        let expect = Expect { declared: settings.alphabet, likely };

        let mut for_loading = settings.only(&[Setting::READING_SEQUENCES, &[Setting::Control]]);
        for row in FILE_SETTINGS.iter().filter(|row| (row.path)(settings).is_some()) {
            row.setting.copy(settings, &mut for_loading);
        }
        Self { inputs: inputs.to_vec(), pasted: None, expect, settings: for_loading }
    }

    /// The same sequences and control, with the masking, regions and background file of `settings`.
    pub(crate) fn under(&self, settings: &Settings) -> Self {
        let mut settings = Self::new(&[], settings, None).settings;
        Setting::Alphabet.copy(&self.settings, &mut settings);
        Setting::Control.copy(&self.settings, &mut settings);
        Self { settings, ..self.clone() }
    }

    /// Whether both ask for the same, whatever their motifs suggest about the letters.
    #[cfg(feature = "app")]
    pub(crate) fn names_the_same_as(&self, other: &Self) -> bool {
        self.inputs == other.inputs && self.pasted == other.pasted && self.settings == other.settings
    }

    /// Every file, with the part it plays.
    pub fn files(&self) -> impl Iterator<Item = InputFile<'_>> {
        let sequences = self.inputs.iter().map(|path| InputFile { role: Role::Sequences, path });
        sequences.chain(self.settings.files())
    }

    /// Every file's name.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files().map(|file| file.path)
    }

    /// Whether an annotation is given, but nothing says yet which of its genes are meant. Nothing is scanned then.
    pub fn lacks_genes(&self) -> bool {
        let Settings { annotation, genes, regions, .. } = &self.settings;
        annotation.is_some() && genes.is_none() && regions.is_none()
    }

    /// Whether there is anything to scan.
    pub fn has_sequences(&self) -> bool {
        !self.inputs.is_empty() || self.pasted.is_some()
    }
}

/// A file's size and time of change, which tell cheaply whether it is still what was read.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct FileStamp {
    pub path: PathBuf,
    pub bytes: u64,
    modified: Option<SystemTime>,
}

impl FileStamp {
    pub fn of(path: &Path) -> Self {
        let metadata = std::fs::metadata(path).ok();
        let bytes = metadata.as_ref().map_or(0, |metadata| metadata.len());
        let modified = metadata.and_then(|metadata| metadata.modified().ok());
        Self { path: path.to_owned(), bytes, modified }
    }

    pub fn is_current(&self) -> bool {
        *self == Self::of(&self.path)
    }
}
