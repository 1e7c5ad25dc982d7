//! The `[[packed]]` tables, which hold the files that are inside a session.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::layout::SavedFile;
use crate::formats::files::{self, PackedFile};
use crate::{Error, Result};

/// These make a line of 76 characters, which mail programs leave alone.
const BYTES_TO_A_LINE: usize = 57;

pub(super) fn read(saved: SavedFile) -> Result<PackedFile> {
    let mut text = saved.gzip.into_bytes();
    text.retain(|byte| !byte.is_ascii_whitespace());
    let gzip = STANDARD.decode(text).map_err(|error| {
        let name = files::file_name(saved.path.as_ref());
        Error::new(format!("the packed file {name} is damaged; ask for the session to be sent again")).caused_by(error)
    })?;
    PackedFile::new(saved.path.into(), gzip)
}

/// Adds a table for each of `files` to the `text` of a session.
pub(crate) fn append<'a>(text: &mut String, files: impl IntoIterator<Item = &'a PackedFile>) {
    for file in files {
        let path = toml::Value::from(file.path().to_string_lossy().into_owned());
        *text += &format!("\n[[packed]]\npath = {path}\ngzip = '''\n");
        for line in file.as_ref().chunks(BYTES_TO_A_LINE) {
            STANDARD.encode_string(line, text);
            text.push('\n');
        }
        *text += "'''\n";
    }
}
