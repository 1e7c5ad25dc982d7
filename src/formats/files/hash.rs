//! SHA-256 digests, by which a session recognises its inputs and its results.

use std::io::{self, Read, Write};
use std::path::Path;

use sha2::{Digest, Sha256};

use super::packed::open_raw;
use super::{label, read_failure};
use crate::{Progress, Result};

/// Hashes what passes through on its way to `W`.
pub struct Hashing<W> {
    inner: W,
    digest: Sha256,
}

impl<W> Hashing<W> {
    /// Passes bytes on to `inner`. With [`io::sink`], it only hashes.
    pub fn new(inner: W) -> Self {
        Self { inner, digest: Sha256::new() }
    }

    /// The SHA-256 of all that was written, in hexadecimal.
    pub fn finish(self) -> String {
        hex::encode(self.digest.finalize())
    }
}

impl<W: Write> Write for Hashing<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let length = self.inner.write(bytes)?;
        self.digest.update(&bytes[..length]);
        Ok(length)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}

/// The SHA-256 of a file's bytes as they are on disk, in hexadecimal.
pub fn sha256(path: &Path, progress: &Progress) -> Result<String> {
    let named = |error| read_failure(error).in_file(label(path));
    let mut file = open_raw(path).map_err(named)?;
    let mut hash = Hashing::new(io::sink());
    let mut buffer = vec![0; 1 << 18];
    loop {
        progress.check()?;
        match file.read(&mut buffer).map_err(named)? {
            0 => return Ok(hash.finish()),
            length => hash.write_all(&buffer[..length])?,
        }
    }
}
