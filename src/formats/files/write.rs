//! Writing an output as a shell's `>` does, except that a failure leaves the old file as it was.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use super::destination::Destination;
use super::replace::Replacement;
use crate::{Error, ErrorKind, Result};

/// Extensions that promise a compression which is not written. Plain text under such a name would mislead other tools.
const OTHER_COMPRESSION: [&str; 14] =
    ["7z", "bgz", "bgzf", "br", "bz", "bz2", "lz", "lz4", "lzma", "tgz", "xz", "zip", "zst", "zstd"];

/// Replaces the content of `path` by what `write` writes, and only if it succeeds.
///
/// Symbolic links are written through. An existing file keeps its mode, owner, group, ACLs and hard links, and is
/// refused if it is write-protected. A name that ends in `.gz` gets gzip. Devices, pipes and open descriptors such as
/// `/dev/stderr` are written directly.
pub fn write_whole<T>(path: &Path, write: impl FnOnce(&mut (dyn Write + Send)) -> Result<T>) -> Result<T> {
    write_to_destination(path, write).map_err(|error| named(error, path))
}

/// As [`write_whole`], for a text that is at hand.
pub fn write_text(path: &Path, text: &str) -> Result<()> {
    write_whole(path, |out| Ok(out.write_all(text.as_bytes())?))
}

/// Refuses what [`write_whole`] would refuse, and changes nothing. Call it before long work.
pub fn check_writable(path: &Path) -> Result<()> {
    let check = || {
        Compression::named_by(path)?;
        Destination::of(path)?;
        Ok(())
    };
    check().map_err(|error| named(error, path))
}

/// Runs `write` through a buffer and flushes it, so that no failure goes unseen.
pub fn buffered<T>(out: impl Write + Send, write: impl FnOnce(&mut (dyn Write + Send)) -> Result<T>) -> Result<T> {
    let mut out = BufWriter::with_capacity(1 << 16, out);
    let value = write(&mut out)?;
    out.flush()?;
    Ok(value)
}

/// `path` without a final `.gz`, so that its extension names the format inside.
pub fn without_gz(path: &Path) -> PathBuf {
    if extension(path) == "gz" { path.with_extension("") } else { path.to_owned() }
}

fn write_to_destination<T>(path: &Path, write: impl FnOnce(&mut (dyn Write + Send)) -> Result<T>) -> Result<T> {
    let compression = Compression::named_by(path)?;
    match Destination::of(path)? {
        Destination::Descriptor(file) => compression.write(&file, write),
        Destination::Device => compression.write(&File::options().append(true).open(path)?, write),
        Destination::File(real_path) => {
            let replacement = Replacement::begin(&real_path)?;
            let value = compression.write(replacement.file(), write)?;
            replacement.commit()?;
            Ok(value)
        }
    }
}

/// An error in the data that was being written is not this file's fault, so it is left as it is.
fn named(error: Error, path: &Path) -> Error {
    if error.kind() == ErrorKind::Write { error.in_file(path.display()) } else { error }
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

#[derive(Clone, Copy)]
enum Compression {
    None,
    Gzip,
}

impl Compression {
    fn named_by(path: &Path) -> Result<Self> {
        match extension(path).as_str() {
            "gz" | "svgz" => Ok(Self::Gzip),
            other if OTHER_COMPRESSION.contains(&other) => {
                let cause = format!("cannot write .{other}: only gzip compression is written, so end the name in .gz");
                Err(Error::of_kind(ErrorKind::Write, cause))
            }
            _ => Ok(Self::None),
        }
    }

    fn write<T>(self, file: &File, write: impl FnOnce(&mut (dyn Write + Send)) -> Result<T>) -> Result<T> {
        match self {
            Self::None => buffered(file, write),
            Self::Gzip => {
                // Any gzip reader takes this form, and tabix and bcftools can index it.
                let mut encoder = noodles_bgzf::io::Writer::new(file);
                let value = buffered(&mut encoder, write)?;
                encoder.finish()?;
                Ok(value)
            }
        }
    }
}
