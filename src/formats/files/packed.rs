//! Files that a session carries inside it.
//!
//! Each has a path like `/packed/3fa85f641c2d/peaks.bed`, made from its content and its name. For as long as it is
//! held, that path opens as a file on disk does, so no reader has to know the difference.

use std::fs::File;
use std::io::{self, Cursor, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use flate2::Compression;
use flate2::write::GzEncoder;

use super::{Hashing, file_name, label, read_failure};
use crate::error::bail;
use crate::{Progress, Result};

const FOLDER: &str = "/packed";
const HASH_DIGITS: usize = 12;
/// Higher levels take several times as long on DNA, and save a tenth.
const LEVEL: u32 = 2;

/// The files that are held somewhere in this process, oldest first.
static HELD: Mutex<Vec<Weak<Content>>> = Mutex::new(Vec::new());

/// A gzipped file in memory. Copies share it.
#[derive(Clone)]
pub(crate) struct PackedFile(Arc<Content>);

struct Content {
    path: PathBuf,
    gzip: Vec<u8>,
}

impl PackedFile {
    /// Takes up a file that a session stored under `path`.
    pub fn new(path: PathBuf, gzip: Vec<u8>) -> Result<Self> {
        if !path.starts_with(FOLDER) {
            bail!("the path of a packed file starts with {FOLDER}/");
        }
        let content = Arc::new(Content { path, gzip });
        let mut held = HELD.lock().unwrap_or_else(PoisonError::into_inner);
        held.retain(|file| file.strong_count() > 0);
        held.push(Arc::downgrade(&content));
        Ok(Self(content))
    }

    /// Packs what `write` writes, as a file called `name`.
    pub fn written(name: &str, write: impl FnOnce(&mut (dyn Write + Send)) -> Result<()>) -> Result<Self> {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::new(LEVEL));
        super::buffered(&mut encoder, write)?;
        Self::named(name, encoder.finish()?)
    }

    /// Packs the file at `path` as it is.
    pub fn copy_of(path: &Path, progress: &Progress) -> Result<Self> {
        let bytes = std::fs::read(path).map_err(|error| read_failure(error).in_file(label(path)))?;
        if bytes.starts_with(&[0x1f, 0x8b]) {
            return Self::named(&file_name(path), bytes);
        }
        Self::written(&file_name(path), |out| {
            for chunk in bytes.chunks(1 << 20) {
                progress.check()?;
                out.write_all(chunk)?;
            }
            Ok(())
        })
    }

    fn named(name: &str, gzip: Vec<u8>) -> Result<Self> {
        let mut hashing = Hashing::new(io::sink());
        hashing.write_all(&gzip)?;
        Self::new(Path::new(FOLDER).join(&hashing.finish()[..HASH_DIGITS]).join(name), gzip)
    }

    /// The file that is held under `path`, if there is one.
    pub fn at(path: &Path) -> Option<Self> {
        if !path.starts_with(FOLDER) {
            return None;
        }
        let held = HELD.lock().unwrap_or_else(PoisonError::into_inner);
        held.iter().rev().filter_map(Weak::upgrade).find(|file| file.path == path).map(Self)
    }

    pub fn path(&self) -> &Path {
        &self.0.path
    }
}

impl AsRef<[u8]> for PackedFile {
    fn as_ref(&self) -> &[u8] {
        &self.0.gzip
    }
}

impl PartialEq for PackedFile {
    fn eq(&self, other: &Self) -> bool {
        self.path() == other.path()
    }
}

impl std::fmt::Debug for PackedFile {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.path().fmt(out)
    }
}

/// Whether `path` is that of a file inside an open session.
pub(crate) fn is_packed(path: &Path) -> bool {
    PackedFile::at(path).is_some()
}

/// Whether there is a file at `path`, on disk or inside an open session.
pub(crate) fn exists(path: &Path) -> bool {
    is_packed(path) || path.exists()
}

/// The bytes of a file, on disk or inside an open session, as they are stored.
pub(super) fn open_raw(path: &Path) -> io::Result<Box<dyn Read + Send>> {
    Ok(match PackedFile::at(path) {
        Some(file) => Box::new(Cursor::new(file)),
        None => Box::new(File::open(path)?),
    })
}
