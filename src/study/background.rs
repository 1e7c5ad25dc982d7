//! `background`: a Markov model estimated from sequences.

use std::io::Write;
use std::sync::Arc;

use super::command::{Command, one_of};
use super::{Declaration, Inputs, Monitor, MotifsNeeded, Preview, Report, SequencesNeeded, Study};
use crate::Result;
use crate::alphabet::Alphabet;
use crate::formats::background::{self, Format};
use crate::motif::Background;
use crate::session::{BackgroundChoice, Setting, Settings};

/// Count the letters of sequences, to use as a background
#[derive(Debug, Clone, PartialEq, clap::Args)]
#[command(after_help = "\
The background says how common each letter is where there is no site. With
--order M, it also depends on the M letters before. Give the file that this
writes to other commands as --background. Both strands of DNA are counted,
unless --strand says otherwise.

Example:
  motifdeck background promoters.fa --order 3 -o promoters.bg")]
pub struct EstimateBackground {
    /// The file format of the background
    #[arg(long, default_value = "meme", value_parser = one_of::<Format>())]
    pub format: Format,
}

impl Command for EstimateBackground {}

impl Study for EstimateBackground {
    const DECLARATION: Declaration = Declaration {
        name: "background",
        activity: "estimating",
        motifs: MotifsNeeded::None,
        sequences: SequencesNeeded::Required,
        settings: &[&[Setting::Order, Setting::Strand]],
        plots: None,
    };
    type Report = BackgroundReport;

    fn compute(&self, inputs: &Inputs, monitor: &Monitor<'_>, _: Preview<'_, Self::Report>) -> Result<Self::Report> {
        let settings = Settings { background: BackgroundChoice::Input, ..inputs.settings.clone() };
        let alphabet = inputs.data.alphabet(&settings);
        let estimate = inputs.data.background(&settings, alphabet, monitor.progress)?;
        monitor.account(format!("background: order {}, strand {}", estimate.model.order(), settings.strands(alphabet)));
        monitor.warn_of_each(&estimate.warnings);
        Ok(BackgroundReport { model: estimate.model, alphabet, format: self.format })
    }
}

/// What [`EstimateBackground`] gives.
pub struct BackgroundReport {
    /// The estimate.
    pub model: Arc<Background>,
    alphabet: Alphabet,
    format: Format,
}

impl Report for BackgroundReport {
    fn write(&self, out: &mut dyn Write, _: &Monitor<'_>) -> Result<()> {
        Ok(out.write_all(background::write(&self.model, self.alphabet, self.format).as_bytes())?)
    }
}
