//! The session at one key. A save or an export works from this, whatever keys follow.

use std::sync::Arc;

use super::loading::SharedLoader;
use crate::error::bail;
use crate::motif::Motif;
use crate::scan::ScanResult;
use crate::session::{Data, Document, Entry};
use crate::session_file::Session;
use crate::study::{Inputs, Monitor, MotifsNeeded, Replay, SequencesNeeded, scan};
use crate::tui::jobs::at_leisure;
use crate::{Progress, Result};

#[derive(Clone, Default)]
pub struct Snapshot {
    pub session: Session,
    /// `None` while the inputs are still being loaded.
    pub data: Option<Arc<Data>>,
    /// The scan of the motif on show, if it had ended.
    pub scanned: Option<Arc<ScanResult>>,
    pub loader: SharedLoader,
}

impl Snapshot {
    fn data(&self, first_motif: Option<&Arc<Motif>>, progress: &Progress) -> Result<Arc<Data>> {
        match &self.data {
            Some(data) => Ok(data.clone()),
            None => {
                self.loader.load(&self.session.document.request(first_motif.map(Arc::as_ref)), progress).map(Arc::new)
            }
        }
    }

    /// The motif on show, with the sequences and settings.
    pub fn inputs(&self, progress: &Progress) -> Result<Inputs> {
        let document = &self.session.document;
        let Some(entry) = document.motifs.iter().find(|entry| entry.id == self.session.view.motif) else {
            bail!("there is no motif yet");
        };
        let motifs = Entry::read_all(std::slice::from_ref(entry), &document.settings)?;
        let data = self.data(motifs.first(), progress)?;
        Ok(Inputs { scanned: self.scanned.clone(), ..Inputs::new(motifs, data, document.settings.clone()) })
    }

    /// What `motifdeck run --show` gives for the motif on show.
    pub fn replay<S: Replay>(&self, monitor: &Monitor<'_>) -> Result<S::Report> {
        let progress = monitor.progress;
        let document = S::document_in(&self.session)?;
        if S::DECLARATION.sequences == SequencesNeeded::Required && !document.has_sequences() {
            bail!("there are no sequences yet");
        }
        let inputs = match S::DECLARATION.motifs {
            _ if S::READS_EVERY_MOTIF => inputs_of(document, self.data.as_ref(), progress)?,
            MotifsNeeded::AsGiven | MotifsNeeded::ToScoreWith => self.inputs(progress)?,
            MotifsNeeded::None => Inputs::new(Vec::new(), self.data(None, progress)?, document.settings.clone()),
            MotifsNeeded::ToStartFrom => inputs_of(document, self.data.as_ref(), progress)?,
        };
        S::from_session(&self.session)?.run(&inputs, monitor, &|_| {})
    }

    /// Adds the inputs' hashes and the digest of the result to the session.
    pub(super) fn add_result(&mut self, progress: &Progress) -> Result<()> {
        // The hashes are worth recording even if a matrix is not valid.
        let motifs = self.session.document.read_motifs();
        let data = self.data(motifs.as_ref().ok().and_then(|motifs| motifs.first()), progress)?;
        self.session.record_hashes(&data, progress)?;

        let inputs = Inputs::new(motifs?, data, self.session.document.settings.clone());
        match inputs.motifs.first() {
            Some(_) if inputs.data.has_letters() || inputs.settings.variants.is_some() => {
                at_leisure(|| scan::record_result(&mut self.session, &inputs, &Monitor::silent(progress)))?;
            }
            Some(motif) => self.session.record_background(Some(&inputs.setup(motif, progress)?)),
            None => self.session.record_background(None),
        }
        Ok(())
    }
}

/// All the motifs of `document` with its sequences, which are read unless `loaded` is them.
pub fn inputs_of(document: &Document, loaded: Option<&Arc<Data>>, progress: &Progress) -> Result<Inputs> {
    let motifs = document.read_motifs()?;
    let request = document.request(motifs.first().map(Arc::as_ref));
    let data = match loaded.filter(|data| data.request().names_the_same_as(&request)) {
        Some(data) => data.clone(),
        None => Arc::new(SharedLoader::default().load(&request, progress)?),
    };
    Ok(Inputs::new(motifs, data, document.settings.clone()))
}
