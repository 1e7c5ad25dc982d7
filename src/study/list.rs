//! `list`: the motifs of a collection as they were read.

use std::io::Write;
use std::sync::Arc;

use strum::IntoEnumIterator;

use super::command::Command;
use super::table::{Table, count, score, text};
use super::{Declaration, Inputs, Monitor, MotifsNeeded, Preview, Replay, Report, SequencesNeeded, Study};
use crate::formats::jaspar_core::{self, Annotation, Field};
use crate::motif::Motif;
use crate::session::Setting;
use crate::session_file::Session;
use crate::text::rounded;
use crate::{Progress, Result};

/// List the motifs in a file or in the built-in JASPAR
#[derive(Debug, Clone, Default, PartialEq, clap::Args)]
#[command(after_help = "\
Prints each motif's ID, name, width and consensus, and for JASPAR also its
class, family and species. The column bits is the information in the matrix
after the pseudocount is added.

Examples:
  # Was my file read as I meant it?
  motifdeck list streme.xml
  # Which bZIP factors does JASPAR have?
  motifdeck list jaspar:vertebrates,class=bZIP")]
pub struct ListMotifs {}

impl Command for ListMotifs {}

impl Replay for ListMotifs {
    fn from_session(_: &Session) -> Result<Self> {
        Ok(Self {})
    }
}

impl Study for ListMotifs {
    const DECLARATION: Declaration = Declaration {
        name: "list",
        activity: "listing",
        motifs: MotifsNeeded::AsGiven,
        sequences: SequencesNeeded::None,
        settings: &[Setting::SCORING],
        plots: None,
    };
    type Report = MotifList;

    fn compute(&self, inputs: &Inputs, monitor: &Monitor<'_>, _: Preview<'_, MotifList>) -> Result<MotifList> {
        monitor.tell_assumptions(&inputs.motifs, inputs.settings.nsites);
        let summaries = inputs.motifs.iter().map(|motif| MotifSummary::new(motif, inputs, monitor.progress));
        Ok(MotifList { motifs: summaries.collect::<Result<_>>()? })
    }
}

/// What [`ListMotifs`] gives.
pub struct MotifList {
    /// In the order of their source.
    pub motifs: Vec<MotifSummary>,
}

/// A motif with what the settings make of it.
pub struct MotifSummary {
    /// The motif as it was read.
    pub motif: Arc<Motif>,
    /// The number of sites behind it, or `None` for weights.
    pub sites: Option<f64>,
    /// Its information content after the pseudocount, or `None` for weights.
    pub bits: Option<f64>,
    /// Its class, family and species, if it has the ID of a built-in matrix.
    pub annotation: Option<Annotation>,
}

impl MotifSummary {
    fn new(motif: &Arc<Motif>, inputs: &Inputs, progress: &Progress) -> Result<Self> {
        let pseudocount = inputs.settings.pseudocount.value();
        let background = inputs.data.background(&inputs.settings, motif.alphabet, progress)?.model;
        pseudocount.check(motif.alphabet)?;
        background.check(motif)?;

        let counts = motif.counts(inputs.settings.nsites);
        let sites = counts.as_ref().map(|counts| counts.sites());
        let bits = counts.map(|counts| counts.probabilities(&pseudocount, background.frequencies()).bits());
        Ok(Self { motif: motif.clone(), sites, bits, annotation: jaspar_core::annotation_of(&motif.id) })
    }
}

impl Report for MotifList {
    fn write(&self, out: &mut dyn Write, _: &Monitor<'_>) -> Result<()> {
        let mut table = Table::<&MotifSummary>::new()
            .column("motif_id", |row| text(&row.motif.id))
            .column("motif_name", |row| text(&row.motif.name))
            .column("alphabet", |row| text(row.motif.alphabet.to_string()))
            .column("kind", |row| text(row.motif.kind.of_table().to_string()))
            .column("width", |row| count(row.motif.width()))
            .column("nsites", |row| text(row.sites.map_or("NA".to_owned(), |sites| rounded(sites, 7).to_string())))
            .column("bits", |row| score(row.bits))
            .column("consensus", |row| text(row.motif.consensus()));
        if self.motifs.iter().any(|row| row.annotation.is_some()) {
            for field in Field::iter() {
                table = table.column(field.to_string(), move |row| {
                    let value = row.annotation.unwrap_or_default().field(field);
                    text(if value.is_empty() { "NA" } else { value })
                });
            }
        }
        table.write(out, &self.motifs)
    }
}
