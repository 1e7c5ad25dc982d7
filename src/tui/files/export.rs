//! Something on the screen, ready to be written to a file.

use std::io::Write;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use super::snapshot::{Snapshot, inputs_of};
use crate::formats::files;
use crate::plot::Plot;
use crate::study::packing::{self, Packed};
use crate::study::{Monitor, Note, Replay, Report, figure};
use crate::{Progress, Result};

/// A study's report as it was on the screen. If it was still on its way, it is worked out from the snapshot.
pub struct Pending<S: Replay> {
    ready: Option<Arc<S::Report>>,
    snapshot: Snapshot,
}

impl<S: Replay> Pending<S> {
    pub fn new(ready: Option<&Arc<S::Report>>, snapshot: &Snapshot) -> Self {
        Self { ready: ready.cloned(), snapshot: snapshot.clone() }
    }

    pub fn report(&self, monitor: &Monitor<'_>) -> Result<Arc<S::Report>> {
        match &self.ready {
            Some(report) => Ok(report.clone()),
            None => self.snapshot.replay::<S>(monitor).map(Arc::new),
        }
    }
}

/// Writes an export, given its file's name, and says what it held.
type Writing = dyn Fn(&Path, &mut dyn Write, &Monitor<'_>) -> Result<String> + Send + Sync;

#[derive(Clone)]
pub struct Export {
    /// What the menu calls it.
    pub label: String,
    /// The end of the file name that is suggested.
    pub extension: String,
    write: Arc<Writing>,
}

/// What an export wrote.
pub struct Exported {
    /// As in `29 hits`.
    pub content: String,
    pub warnings: Vec<String>,
}

impl Export {
    pub fn new(
        label: impl Into<String>,
        extension: impl Into<String>,
        write: impl Fn(&Path, &mut dyn Write, &Monitor<'_>) -> Result<String> + Send + Sync + 'static,
    ) -> Self {
        Self { label: label.into(), extension: extension.into(), write: Arc::new(write) }
    }

    /// As in `Hits as BED`.
    pub fn label(what: &str, format: impl std::fmt::Display) -> String {
        format!("{what} as {}", format.to_string().to_uppercase())
    }

    /// The table of a view's study.
    pub fn table<S: Replay>(pending: Pending<S>) -> Self {
        Self::new("This table as TSV", format!("{}.tsv", S::DECLARATION.name), move |_, out, monitor| {
            pending.report(monitor)?.write(out, monitor)?;
            Ok("the table".to_owned())
        })
    }

    /// The plots that `plots` makes of a view's report.
    pub fn plots<S: Replay>(
        pending: Pending<S>,
        plots: impl Fn(&S::Report, &Progress) -> Result<Vec<Plot>> + Send + Sync + 'static,
    ) -> Self {
        Self::new("This plot as SVG", "plot.svg", move |_, out, monitor| {
            let plots = plots(&*pending.report(monitor)?, monitor.progress)?;
            let inputs = pending.snapshot.inputs(monitor.progress)?;
            out.write_all(figure(plots, &inputs.data).as_bytes())?;
            Ok("the plot".to_owned())
        })
    }

    /// The session with its input files inside it.
    pub fn packed_session(snapshot: Snapshot) -> Self {
        Self::new("The session with its sequences, to send", "packed.toml", move |path, out, monitor| {
            let document = &snapshot.session.document;
            packing::check_size(document)?;
            let data = inputs_of(document, snapshot.data.as_ref(), monitor.progress)?.data;
            let Packed { session, account, warnings } =
                packing::pack(snapshot.session.clone(), &data, monitor.progress)?;
            monitor.warn_of_each(&warnings);
            let text = session.text_to_replace(path)?;
            out.write_all(text.as_bytes())?;
            Ok(format!("a session of {}", packing::summary(&account, text.len())))
        })
    }

    /// Writes to `path`.
    pub fn write_to(&self, path: &Path, progress: &Progress) -> Result<Exported> {
        let warnings = Mutex::new(Vec::new());
        let listener = |note| {
            if let Note::Warning(text) = note {
                warnings.lock().unwrap_or_else(PoisonError::into_inner).push(text);
            }
        };
        let monitor = Monitor { progress, listener: &listener };
        let content = files::write_whole(path, |out| (self.write)(path, out, &monitor))?;
        Ok(Exported { content, warnings: warnings.into_inner().unwrap_or_else(PoisonError::into_inner) })
    }
}
