//! The digest that lets a session prove its replay, and `--save-session`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Scan, ScanReport};
use crate::formats::files::{self, Hashing};
use crate::session::Document;
use crate::session_file::{ResultDigest, Session};
use crate::study::{EffectsFormat, Inputs, Monitor, Replay, ScoreVariants, Study};
use crate::{Error, Result};

/// Works out what `run` would print for `session`, and records its digest and the background. `inputs` are the
/// session's.
#[cfg_attr(not(feature = "app"), allow(dead_code))]
pub(crate) fn record_result(session: &mut Session, inputs: &Inputs, monitor: &Monitor<'_>) -> Result<ResultDigest> {
    if session.document.settings.variants.is_some() {
        let effects = ScoreVariants::from_session(session)?.run(inputs, monitor, &|_| {})?;
        let mut hashing = Hashing::new(io::sink());
        let rows = effects.write_as(EffectsFormat::Tsv, &mut hashing, monitor)?;
        return record(session, ResultDigest { hits: rows, sha256: hashing.finish() }, inputs, monitor);
    }
    let report = Scan::from_session(session)?.run(inputs, monitor, &|_| {})?;
    report.write_recording(session, &mut io::sink(), monitor)
}

impl ScanReport {
    fn write_recording(
        &self,
        session: &mut Session,
        out: &mut dyn Write,
        monitor: &Monitor<'_>,
    ) -> Result<ResultDigest> {
        let mut hashing = Hashing::new(out);
        let hits = self.write_hits(&mut hashing, monitor)?;
        record(session, ResultDigest { hits, sha256: hashing.finish() }, &self.inputs, monitor)
    }
}

fn record(session: &mut Session, digest: ResultDigest, inputs: &Inputs, monitor: &Monitor<'_>) -> Result<ResultDigest> {
    session.record_background(Some(&inputs.setup(&inputs.motifs[0], monitor.progress)?));
    session.result = Some(digest.clone());
    session.spot_check = None;
    Ok(digest)
}

/// A session that lacks only its result, and the file to save it in.
pub(super) struct ToSave {
    path: PathBuf,
    session: Session,
}

impl ToSave {
    pub fn new(path: &Path, inputs: &Inputs, scan: &Scan) -> Result<Self> {
        let files = inputs.data.request().inputs.clone();
        let mut document = Document::new(inputs.motifs.iter().map(Arc::as_ref), files, inputs.settings.clone());
        let earlier = earlier_session(path)?.unwrap_or_default();
        keep_additions(earlier.document, &mut document);
        let mut session = Session::new(document);
        // The baseline that is kept may name a file inside the earlier session.
        session.packed = earlier.packed;
        session.output = scan.format;
        super::set_order(&mut session, scan.sort);
        Ok(Self { path: path.to_owned(), session })
    }

    pub fn write_and_save(&self, report: &ScanReport, out: &mut dyn Write, monitor: &Monitor<'_>) -> Result<()> {
        let mut session = self.session.clone();
        report.write_recording(&mut session, &mut PastClosedPipe { out }, monitor)?;
        session.record_hashes(&report.inputs.data, monitor.progress)?;
        session.save(&self.path)
    }
}

/// The session that is at `path` already. Anything else there may be someone's work, and is not replaced.
fn earlier_session(path: &Path) -> Result<Option<Session>> {
    if !path.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.len() > 0) {
        return Ok(None);
    }
    match Session::open(path) {
        Ok(session) => Ok(Some(session)),
        Err(error) => Err(Error::new(format!("--save-session replaces only a session that it can read: {error}"))),
    }
}

/// Takes over what a user added to `earlier`. Marks hold only for the same motifs in the same sequences.
fn keep_additions(earlier: Document, document: &mut Document) {
    if document.inputs.iter().map(|path| files::in_real_folder(path)).eq(earlier.inputs) {
        document.edits = earlier.edits;
        document.marks = earlier.marks;
        document.marks.retain(|id| document.motifs.iter().any(|entry| entry.id == id));
    }
    document.notes = earlier.notes;
    document.baseline = earlier.baseline;
}

/// Goes on when the reader has gone, because a session's digest is of the whole output.
struct PastClosedPipe<'a> {
    out: &'a mut dyn Write,
}

impl Write for PastClosedPipe<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self.out.write(bytes) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(bytes.len()),
            other => other,
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
