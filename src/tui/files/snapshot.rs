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

    /// Adds the inputs' hashes and the digest of the result to the session. Those can take minutes, so `write` is given
    /// the session whenever more of it can be checked.
    pub(super) fn add_result(&mut self, progress: &Progress, write: &dyn Fn(&Session)) -> Result<()> {
        let motifs = self.session.document.read_motifs();
        let data = self.data(motifs.as_ref().ok().and_then(|motifs| motifs.first()), progress)?;
        let settings = self.session.document.settings.clone();
        let inputs = Inputs::new(motifs.clone().unwrap_or_default(), data, settings);
        let has_result = !inputs.motifs.is_empty() && (inputs.data.has_letters() || inputs.settings.variants.is_some());

        // Whatever stops a spot check stops the steps after it too, and is reported there.
        let is_spot_checked = has_result && self.add_spot_check(&inputs, progress).unwrap_or(false);
        if is_spot_checked {
            write(&self.session);
        }

        // The hashes are worth recording even if a matrix is not valid.
        let earlier_hashes = self.session.hashes.clone();
        self.session.record_hashes(&inputs.data, progress)?;
        if has_result && self.session.hashes != earlier_hashes {
            // An earlier result was of other inputs.
            self.session.result = None;
            if is_spot_checked || self.add_spot_check(&inputs, progress).unwrap_or(false) {
                write(&self.session);
            }
        }

        match motifs?.first() {
            Some(_) if has_result => {
                at_leisure(|| scan::record_result(&mut self.session, &inputs, &Monitor::silent(progress)))?;
            }
            Some(motif) => self.session.record_background(Some(&inputs.setup(motif, progress)?)),
            None => self.session.record_background(None),
        }
        Ok(())
    }

    /// Returns whether it added one. None is needed if the whole result is as quick, or the earlier one still applies.
    fn add_spot_check(&mut self, inputs: &Inputs, progress: &Progress) -> Result<bool> {
        let session = &mut self.session;
        let hashes = session.quick_hashes(&inputs.data, progress)?;
        let is_all_hashed = inputs.data.request().paths().all(|path| hashes.contains_key(path));
        let is_quick = is_all_hashed && scan::is_no_larger_than_a_spot_check(inputs);
        let has_same_inputs = hashes.iter().all(|(path, hash)| session.hashes.get(path) == Some(hash));
        if is_quick || (session.result.is_some() && has_same_inputs) || inputs.data.changed_file().is_some() {
            return Ok(false);
        }

        let spot_check = at_leisure(|| scan::spot_check(session, inputs, progress))?;
        session.spot_check = Some(spot_check);
        session.result = None;
        session.hashes = hashes;
        session.record_background(inputs.setup(&inputs.motifs[0], progress).ok().as_ref());
        Ok(true)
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
