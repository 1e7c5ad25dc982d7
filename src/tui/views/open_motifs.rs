//! All open motifs, for a view that shows them together. Only those whose text has changed are read again.

use std::sync::Arc;

use crate::formats::matrix::Options;
use crate::motif::Motif;
use crate::session::Entry;
use crate::study::Inputs;
use crate::tui::context::Scene;

#[derive(Default)]
pub struct OpenMotifs {
    options: Options,
    read: Vec<ReadEntry>,
}

struct ReadEntry {
    entry: Arc<Entry>,
    /// `None` if the text is not valid.
    motif: Option<Arc<Motif>>,
}

impl OpenMotifs {
    /// The valid motifs with the sequences and settings, so that the others stay on show while one is being typed.
    /// `None` until the sequences are loaded.
    pub fn inputs(&mut self, scene: &Scene<'_>) -> Option<Inputs> {
        let inputs = scene.results.inputs(scene.state)?;
        let entries = &scene.state.document.motifs;
        let options = inputs.settings.matrix_options();
        if std::mem::replace(&mut self.options, options) != options {
            self.read.clear();
        }

        self.read.truncate(entries.len());
        for (index, entry) in entries.iter().enumerate() {
            if self.read.get(index).is_some_and(|read| Arc::ptr_eq(&read.entry, entry)) {
                continue;
            }
            let motif = entry.read(&inputs.settings).ok().map(|parsed| parsed.motif);
            let read = ReadEntry { entry: entry.clone(), motif };
            match self.read.get_mut(index) {
                Some(stale) => *stale = read,
                None => self.read.push(read),
            }
        }
        Some(Inputs { motifs: self.read.iter().filter_map(|read| read.motif.clone()).collect(), ..inputs })
    }
}
