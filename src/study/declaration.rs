//! What a study is, and what it gives.

use std::io::Write;

use super::{Inputs, Monitor};
use crate::plot::Plot;
use crate::session::{Data, Document, Setting};
use crate::session_file::Session;
use crate::{Progress, Result};

/// What a study is called and what it reads.
#[derive(Debug, Clone, Copy)]
pub struct Declaration {
    /// The name of its command, or after `run --show`.
    pub name: &'static str,
    /// What the progress bar says while it runs.
    pub activity: &'static str,
    /// The motifs that it reads.
    pub motifs: MotifsNeeded,
    /// The sequences that it reads.
    pub sequences: SequencesNeeded,
    /// The settings that it reads, in groups. Those for reading its motifs and sequences need not be listed.
    pub settings: &'static [&'static [Setting]],
    /// What its plots show, if it has any.
    pub plots: Option<&'static str>,
}

/// Whether a study works on motifs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MotifsNeeded {
    /// It reads none.
    None,
    /// It needs one or more, and compares or describes them as they are.
    AsGiven,
    /// It needs one or more, and scores with each under the pseudocount and background.
    ToScoreWith,
    /// It may be given one to start from.
    ToStartFrom,
}

/// Whether a study works on sequences.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SequencesNeeded {
    /// It reads none.
    None,
    /// It says more if it is given some.
    Optional,
    /// It cannot run without.
    Required,
}

impl Declaration {
    /// Every group of settings that the study reads.
    pub(crate) fn setting_groups(&self) -> Vec<&'static [Setting]> {
        let mut groups = self.settings.to_vec();
        if self.motifs != MotifsNeeded::None {
            groups.push(Setting::READING_MOTIFS);
        }
        if self.sequences != SequencesNeeded::None {
            groups.push(Setting::READING_SEQUENCES);
        }
        groups
    }

    /// Whether the study reads `setting`.
    pub fn reads(&self, setting: Setting) -> bool {
        self.setting_groups().iter().any(|group| group.contains(&setting))
    }
}

/// Is shown a report before it is final.
pub type Preview<'a, R> = &'a (dyn Fn(R) + Sync);

/// One analysis. The value holds its own options, beyond the settings that all studies share.
pub trait Study: Clone + PartialEq + Send + Sync + 'static {
    /// Its name, and what it reads.
    const DECLARATION: Declaration;
    /// What it finds.
    type Report: Report;

    /// Does the work. Callers use [`Study::run`], which hands it only the settings that it declares.
    fn compute(
        &self,
        inputs: &Inputs,
        monitor: &Monitor<'_>,
        preview: Preview<'_, Self::Report>,
    ) -> Result<Self::Report>;

    /// Whether it stores every setting in a session, and so sees those that it does not read.
    fn saves_settings(&self) -> bool {
        false
    }

    /// Settles whether motifs whose letters fit DNA and protein alike are protein. The sequences usually decide.
    fn resolve_motifs(&self, inputs: &mut Inputs) {
        for motif in &mut inputs.motifs {
            *motif = inputs.data.resolve(motif);
        }
    }

    /// `inputs` as this study sees them. Equal options on equal narrowed inputs give equal reports.
    fn narrowed(&self, inputs: &Inputs) -> Inputs {
        let mut narrowed = inputs.clone();
        if !self.saves_settings() {
            narrowed.settings = inputs.settings.only(&Self::DECLARATION.setting_groups());
        }
        if Self::DECLARATION.motifs == MotifsNeeded::None {
            narrowed.motifs.clear();
        }
        narrowed
    }

    /// Narrows and checks `inputs`, and tells `monitor` what the settings come to.
    fn prepare(&self, inputs: &Inputs, monitor: &Monitor<'_>) -> Result<Inputs> {
        let mut inputs = self.narrowed(inputs);
        self.resolve_motifs(&mut inputs);
        inputs.check(&Self::DECLARATION, monitor)?;
        Ok(inputs)
    }

    /// Runs the study, with its progress and notes going to `monitor`.
    fn run(&self, inputs: &Inputs, monitor: &Monitor<'_>, preview: Preview<'_, Self::Report>) -> Result<Self::Report> {
        self.compute(&self.prepare(inputs, monitor)?, monitor, preview)
    }

    /// Runs the study with nobody watching.
    fn on(&self, inputs: &Inputs) -> Result<Self::Report> {
        self.run(inputs, &Monitor::silent(&Progress::default()), &|_| {})
    }
}

/// What a study found.
pub trait Report: Send + Sync + 'static {
    /// Writes the table as TSV, or in the format that the study was asked for. A long one is worked out as it goes.
    fn write(&self, out: &mut dyn Write, monitor: &Monitor<'_>) -> Result<()>;

    /// The plots that its study declares.
    fn plots(&self, _progress: &Progress) -> Result<Vec<Plot>> {
        Ok(Vec::new())
    }

    /// Its figure as SVG: the plots, with the name of the `data` that they are of.
    fn figure(&self, data: &Data, progress: &Progress) -> Result<String> {
        Ok(super::figure(self.plots(progress)?, data))
    }
}

/// A study that a session holds everything for, so that `motifdeck run SESSION --show NAME` can print it.
pub trait Replay: Study {
    /// Whether the workbench runs it on all open motifs, and not on the one on show.
    const READS_EVERY_MOTIF: bool = false;

    /// The study with the options that `session` saved.
    fn from_session(session: &Session) -> Result<Self>;

    /// The motifs, sequences and settings that it runs on.
    fn document_in(session: &Session) -> Result<&Document> {
        Ok(&session.document)
    }
}
