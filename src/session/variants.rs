//! The `variants` setting: a file, or variants that were typed.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use crate::formats::files;
use crate::formats::variants::{self, Reader};
use crate::{Error, Progress, Result};

/// Where the variants come from.
#[derive(Debug, Clone, PartialEq)]
pub enum VariantSource {
    /// A VCF, or a file of typed variants.
    File(PathBuf),
    /// Variants such as `chr5:1295113:G>A`. They are a part of the settings, and no file.
    Typed(String),
}

impl VariantSource {
    /// Refuses `text` unless it is variants.
    pub fn typed(text: &str) -> Result<Self> {
        let typed = Self::Typed(text.to_owned());
        variants::read(text).map_err(|error| typed.blame(error))?;
        Ok(typed)
    }

    /// The file, if there is one.
    pub fn file(&self) -> Option<&Path> {
        if let Self::File(path) = self { Some(path) } else { None }
    }

    pub(super) fn file_mut(&mut self) -> Option<&mut PathBuf> {
        if let Self::File(path) = self { Some(path) } else { None }
    }

    /// Starts to read the variants.
    pub fn open(&self, progress: &Progress) -> Result<Reader<'_>> {
        match self {
            Self::File(path) => files::open(path, progress).map(Reader::new).map_err(|error| self.blame(error)),
            Self::Typed(text) => Ok(Reader::new(Box::new(text.as_bytes()))),
        }
    }

    /// Names the file in an error about these variants. One typed line needs no number either.
    pub(crate) fn blame(&self, error: Error) -> Error {
        match self {
            Self::File(path) => error.in_file(files::label(path)),
            Self::Typed(text) if text.contains('\n') => error,
            Self::Typed(_) => error.with_line(None),
        }
    }
}

fn is_typed(text: &str) -> bool {
    text.contains('\n') || variants::looks_typed(text) || text.contains(['[', '>', '\t'])
}

impl FromStr for VariantSource {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.starts_with(['/', '.']) || !is_typed(text) { Ok(Self::File(text.into())) } else { Self::typed(text) }
    }
}

impl Display for VariantSource {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Typed(text) => out.write_str(text),
            Self::File(path) => {
                // A file may be called `none`, or `rs12740374`.
                let name = path.to_string_lossy();
                let is_mistakable = !name.starts_with(['/', '.']) && (name == "none" || is_typed(&name));
                write!(out, "{}{name}", if is_mistakable { "./" } else { "" })
            }
        }
    }
}
