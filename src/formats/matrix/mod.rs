//! Reading and writing matrices.
//!
//! A text is read in three steps. [`content`](super::content) names its format. That format's reader finds the
//! records, each a draft of rows and names. Then each draft is oriented, given a kind and checked, by rules that all
//! formats share.

mod builder;
mod declared;
mod draft;
mod editable;
mod footprints;
mod input_format;
mod kind;
pub(super) mod lines;
mod orientation;
#[cfg(feature = "app")]
mod positions;
pub(super) mod readers;
mod records;
mod write;

pub use editable::editable_text;
#[cfg(feature = "app")]
pub(crate) use footprints::{Added, NewSite, add_sites};
pub use footprints::{Aligned, align_sites};
pub use input_format::InputFormat;
#[cfg(feature = "app")]
pub(crate) use positions::{lines_of_positions, positions_along};
pub(crate) use readers::words::FLANKS_LEFT_OUT;
pub(super) use records::Records;
pub use write::{Format, conversion_notes, write};

use super::content::{FileFormat, Wanted};
use super::files;
use crate::Result;
use crate::alphabet::Alphabet;
use crate::error::bail;
use crate::motif::{Kind, Motif};
use crate::text::{printable, tell_apart};

/// The most motifs that one file may hold.
pub const MAX_MOTIFS: usize = 100_000;

/// Which way an unlabelled table's letters run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display, strum::EnumIter)]
#[strum(serialize_all = "lowercase")]
pub enum Layout {
    /// A row for each letter.
    Rows,
    /// A column for each letter.
    Columns,
}

/// What a user states about the matrices. Whatever is `None` is recognised.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Options {
    /// What the numbers or letters mean.
    pub kind: Option<Kind>,
    /// The alphabet of the motifs.
    pub alphabet: Option<Alphabet>,
    /// Which way the letters of unlabelled tables run.
    pub layout: Option<Layout>,
}

/// The motifs of one text.
#[derive(Debug, Clone)]
pub struct Collection {
    /// At least one, with distinct IDs.
    pub motifs: Vec<Motif>,
    /// The format that was recognised.
    pub format: InputFormat,
    /// Remarks on the source as a whole. Those on one motif are in [`Motif::notes`].
    pub notes: Vec<String>,
    /// What was left out or is in doubt. A program should show these even when it is told to be quiet.
    pub warnings: Vec<String>,
}

impl Collection {
    /// A collection with no notes or warnings.
    pub fn new(motifs: Vec<Motif>, format: InputFormat) -> Self {
        Self { motifs, format, notes: Vec::new(), warnings: Vec::new() }
    }
}

/// Reads a text in any supported format. Motifs that have no ID get `fallback_id`.
///
/// Every record must be sound, as befits text that someone has typed. [`read_library`] skips those that are not.
///
/// ```
/// use motifdeck::formats::matrix::{self, Options};
///
/// let read = matrix::read("A 8 0\nC 0 1\nG 1 0\nT 0 8\n", "demo", Options::default())?;
/// assert_eq!(read.motifs[0].consensus(), "AT");
/// # Ok::<(), motifdeck::Error>(())
/// ```
pub fn read(text: &str, fallback_id: &str, options: Options) -> Result<Collection> {
    read_records(text, fallback_id, options)?.all_or_error()
}

/// As [`read`], but a damaged record is skipped and named in a warning, and an empty one is counted in a note.
///
/// ```
/// use motifdeck::formats::matrix::{self, Options};
///
/// let read = matrix::read_library(">good\n8 0 1 0\n>bad\n8 0 x 0\n", "demo", Options::default())?;
/// assert_eq!(read.motifs.len(), 1);
/// assert!(read.warnings[0].contains("motif bad"));
/// # Ok::<(), motifdeck::Error>(())
/// ```
pub fn read_library(text: &str, fallback_id: &str, options: Options) -> Result<Collection> {
    Ok(read_records(text, fallback_id, options)?.into_collection())
}

/// The sound records of a text, of which there is at least one, and the others.
pub(super) fn read_records(text: &str, fallback_id: &str, options: Options) -> Result<Records> {
    let text = &*files::unix_lines(text.trim_start_matches('\u{feff}'));
    if text.trim_start().is_empty() {
        bail!("it is empty: there is no matrix in it");
    }

    let format = match FileFormat::by_marks(text) {
        FileFormat::Motifs(format) => format,
        FileFormat::Words => InputFormat::Sites,
        other => return Err(other.refusal(Wanted::Motifs)),
    };
    read_as(format, text, fallback_id, options).map_err(|error| match FileFormat::of_text(text) {
        // These have no marks of their own, so they are considered only once the text has failed as a matrix.
        other @ (FileFormat::Regions | FileFormat::Background) => other.refusal(Wanted::Motifs),
        _ => error,
    })
}

/// Reads a text whose format is known and whose lines end in `\n`.
pub(super) fn read_as(format: InputFormat, text: &str, fallback_id: &str, options: Options) -> Result<Records> {
    let mut records = readers::read(format, text, options)?;
    for motif in &mut records.motifs {
        motif.id = as_id(if motif.id.is_empty() { fallback_id } else { &motif.id });
        motif.name = printable(&motif.name).into_owned();
    }
    tell_ids_apart(&mut records.motifs);
    Ok(records)
}

/// `text` as one printable word.
pub fn as_id(text: &str) -> String {
    let id = printable(text.trim()).replace(char::is_whitespace, "_");
    if id.is_empty() { "motif".to_owned() } else { id }
}

/// Renames motifs whose ID an earlier one has.
pub fn tell_ids_apart(motifs: &mut [Motif]) {
    for (index, id) in tell_apart(motifs.iter().map(|motif| motif.id.as_str())) {
        let repeated = std::mem::replace(&mut motifs[index].id, id);
        motifs[index].notes.push(format!("renamed, because an earlier motif is also called {repeated}"));
    }
}
