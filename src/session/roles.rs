//! The one table of the files that a session reads.
//!
//! A file that is listed here is loaded with the sequences, hashed, moved with its session, asked for when it is
//! missing, and protected from being overwritten by an output.

use std::path::{Path, PathBuf};

use super::{Setting, Settings};

/// The part that a file plays.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// The sequences to scan.
    #[default]
    Sequences,
    /// The intervals of them to keep.
    Regions,
    /// The genes of the genome, as GTF or GFF3.
    Annotation,
    /// The names of the genes whose promoters to keep.
    Genes,
    /// A background model, or sequences to estimate one from.
    Background,
    /// Sequences to evaluate against.
    Control,
    /// Variants whose effects are asked for.
    Variants,
}

/// A file with the part that it plays.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct InputFile<'a> {
    /// What it is read as.
    pub role: Role,
    /// Where it is.
    pub path: &'a Path,
}

/// A setting whose value may be the name of a file.
pub(super) struct FileSetting {
    pub role: Role,
    pub setting: Setting,
    pub path: fn(&Settings) -> Option<&Path>,
    path_mut: fn(&mut Settings) -> Option<&mut PathBuf>,
}

pub(super) const FILE_SETTINGS: &[FileSetting] = &[
    FileSetting {
        role: Role::Regions,
        setting: Setting::Regions,
        path: |settings| settings.regions.as_ref()?.file(),
        path_mut: |settings| settings.regions.as_mut()?.file_mut(),
    },
    FileSetting {
        role: Role::Annotation,
        setting: Setting::Annotation,
        path: |settings| settings.annotation.as_deref(),
        path_mut: |settings| settings.annotation.as_mut(),
    },
    FileSetting {
        role: Role::Genes,
        setting: Setting::Genes,
        path: |settings| settings.genes.as_ref()?.file(),
        path_mut: |settings| settings.genes.as_mut()?.file_mut(),
    },
    FileSetting {
        role: Role::Background,
        setting: Setting::Background,
        path: |settings| settings.background.file(),
        path_mut: |settings| settings.background.file_mut(),
    },
    FileSetting {
        role: Role::Control,
        setting: Setting::Control,
        path: |settings| settings.control.file(),
        path_mut: |settings| settings.control.file_mut(),
    },
    FileSetting {
        role: Role::Variants,
        setting: Setting::Variants,
        path: |settings| settings.variants.as_ref()?.file(),
        path_mut: |settings| settings.variants.as_mut()?.file_mut(),
    },
];

impl Setting {
    /// Whether its value is, or may be, the name of a file.
    pub fn takes_a_file(self) -> bool {
        FILE_SETTINGS.iter().any(|row| row.setting == self)
    }
}

impl Settings {
    /// The files that these settings name.
    pub fn files(&self) -> impl Iterator<Item = InputFile<'_>> {
        FILE_SETTINGS.iter().filter_map(|row| Some(InputFile { role: row.role, path: (row.path)(self)? }))
    }

    /// Lets `change` rewrite the name of every file.
    pub(crate) fn change_paths(&mut self, change: &impl Fn(&Path) -> PathBuf) {
        for row in FILE_SETTINGS {
            if let Some(path) = (row.path_mut)(self) {
                *path = change(path);
            }
        }
    }
}
