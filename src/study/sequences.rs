//! `sequences`: the records or regions that the settings select, as FASTA.

use std::io::Write;
use std::sync::Arc;

use super::command::Command;
use super::{Declaration, Inputs, Monitor, MotifsNeeded, Preview, Report, SequencesNeeded, Study};
use crate::Result;
use crate::alphabet::Alphabet;
use crate::formats::sequences::write_fasta;
use crate::sequence::Sequences;

/// Cut peaks or promoters out of a genome, as FASTA
#[derive(Debug, Clone, Default, PartialEq, clap::Args)]
#[command(after_help = "\
A region on the minus strand is reverse-complemented. Each header holds the
place in the genome, which other commands can read back with --genomic.

Examples:
  # 50 letters on each side of every summit
  motifdeck sequences hg38.fa --regions peaks.narrowPeak --flank 50 -o peaks.fa
  # The promoters of two genes
  motifdeck sequences yeast.fa --annotation yeast.gtf --genes PHO5,PHO84")]
pub struct PrintSequences {}

impl Command for PrintSequences {}

impl Study for PrintSequences {
    const DECLARATION: Declaration = Declaration {
        name: "sequences",
        activity: "writing",
        motifs: MotifsNeeded::None,
        sequences: SequencesNeeded::Required,
        settings: &[],
        plots: None,
    };
    type Report = SelectedSequences;

    fn compute(&self, inputs: &Inputs, _: &Monitor<'_>, _: Preview<'_, Self::Report>) -> Result<Self::Report> {
        Ok(SelectedSequences {
            sequences: inputs.data.sequences.clone(),
            alphabet: inputs.data.alphabet(&inputs.settings),
        })
    }
}

/// What [`PrintSequences`] gives.
pub struct SelectedSequences {
    /// The records, after regions and masking.
    pub sequences: Arc<Sequences>,
    alphabet: Alphabet,
}

impl Report for SelectedSequences {
    fn write(&self, out: &mut dyn Write, monitor: &Monitor<'_>) -> Result<()> {
        write_fasta(&self.sequences, self.alphabet, out, monitor.progress)
    }
}
