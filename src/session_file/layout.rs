//! The keys of a session file. They are a promise to users, so they have types of their own, apart from live state.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::alphabet::Strand;
use crate::session::{Edit, Entry, Role};

/// The version that is written, unless the session has files inside it.
pub const FORMAT: i64 = 2;
/// The version of a session with files inside it, and the newest that is read.
pub(super) const PACKED_FORMAT: i64 = 3;
pub(super) const OLDEST_FORMAT: i64 = 1;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct File {
    pub format: i64,
    #[serde(default)]
    pub notes: String,
    pub output: Option<String>,
    pub sequences: Option<String>,
    #[serde(default)]
    pub settings: toml::Table,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub motif: Vec<Arc<Entry>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub input: Vec<SavedInput>,
    pub background: Option<SavedBackground>,
    pub result: Option<ResultDigest>,
    pub spot_check: Option<SpotCheck>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mark: Vec<SavedMark>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub edit: Vec<Edit>,
    pub baseline: Option<SavedBaseline>,
    pub previous: Option<SavedBaseline>,
    pub view: Option<SavedView>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub study: BTreeMap<String, toml::Table>,
    pub discovery: Option<SavedDiscovery>,
    /// These are large, so they are written as plain text after the rest.
    #[serde(default, skip_serializing)]
    pub packed: Vec<SavedFile>,
}

/// A file inside the session.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedFile {
    /// What the session's other keys call it.
    pub path: String,
    /// Its bytes, gzipped and in Base64.
    pub gzip: String,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedInput {
    pub path: String,
    /// A file in any other role than `sequences` is named by a setting, and listed here for its hash alone.
    #[serde(default)]
    pub role: Role,
    pub sha256: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedBackground {
    pub source: String,
    pub frequencies: Vec<f64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub transitions: Vec<Vec<f64>>,
}

/// What `run` printed when the session was saved.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ResultDigest {
    /// The number of hits, or of effects in a session of variants.
    pub hits: usize,
    /// The SHA-256 of the output.
    pub sha256: String,
}

/// What stands in for a [`ResultDigest`] that was not ready when the workbench was left.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SpotCheck {
    /// The SHA-256 of all motifs and settings.
    pub setup_sha256: String,
    /// The CRC-32 of all sequences that are scanned.
    pub sequences_crc32: String,
    /// The number of motifs that the sample was scanned for.
    pub motifs: usize,
    /// The number of letters in the sample.
    pub letters: usize,
    /// The number of hits in the sample.
    pub hits: usize,
    /// The SHA-256 of their rows.
    pub sha256: String,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedMark {
    /// Format 1 does not say which motif a mark belongs to.
    pub motif: Option<String>,
    pub sequence: String,
    pub start: usize,
    pub strand: Strand,
    pub site: String,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedBaseline {
    pub motif: Arc<Entry>,
    #[serde(default)]
    pub settings: toml::Table,
}

/// What a discovery was asked of. Without `inputs`, its sequences are those of the session.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedDiscovery {
    pub inputs: Option<Vec<String>>,
    pub sequences: Option<String>,
    /// The matrix that was refined.
    pub motif: Option<Arc<Entry>>,
    #[serde(default)]
    pub settings: toml::Table,
}

/// What the workbench was showing. A value that makes no sense is ignored.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SavedView {
    /// The ID of the motif on show.
    pub motif: String,
    /// The pane that had the focus.
    pub pane: String,
    /// Whether that pane filled the screen.
    pub zoom: bool,
    /// The numbers in the PSSM pane.
    pub grid: String,
    /// The selected column and letter there, counted from 0.
    pub cell: [usize; 2],
    /// The selected setting.
    pub setting: String,
    /// The view in the fourth pane.
    pub tab: String,
    /// The column that the hits were sorted by.
    pub sort: String,
    /// Whether that order was reversed.
    pub reversed: bool,
    /// The filter on the hits.
    pub filter: String,
    /// The selected row of the view, counted from 0.
    pub row: usize,
}
