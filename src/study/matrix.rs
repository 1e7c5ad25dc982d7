//! `matrix`: a matrix at any stage, in another tool's format, or as a logo.

use std::io::Write;
use std::sync::Arc;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use strum::IntoEnumIterator;

use super::command::{Command, Given, one_of};
use super::table::{Table, count, probability, score, text};
use super::{Declaration, Inputs, Monitor, MotifsNeeded, Preview, Replay, Report, SequencesNeeded, Study};
use crate::error::bail;
use crate::formats::matrix::{self, Format};
use crate::formats::svg;
use crate::motif::{Model, Motif, Stage};
use crate::scan::Cutoff;
use crate::session::Setting;
use crate::session_file::Session;
use crate::text::choice;
use crate::{Progress, Result};

/// Print a matrix, convert it, or draw its logo
#[derive(Debug, Clone, Default, PartialEq, clap::Args)]
#[command(after_help = "\
Examples:
  # The counts behind a list of aligned sites
  motifdeck matrix sites.txt --show counts
  # A library for the MEME Suite
  motifdeck matrix jaspar:vertebrates --format meme -o vertebrates.meme
  # A logo
  motifdeck matrix jaspar:MA0139.2 --format svg -o ctcf.svg")]
pub struct ShowMatrix {
    /// Which numbers the table holds. A logo shows the counts, or with `probabilities` includes the pseudocount
    #[arg(long, default_value = "scores", value_parser = one_of::<Stage>())]
    pub show: Stage,
    /// Write a table (tsv), logos (svg), or another tool's format
    #[arg(long, default_value = "tsv", value_parser = MatrixOutput::parser())]
    pub format: MatrixOutput,
}

/// How a study that gives matrices writes them.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum MatrixOutput {
    /// As the study's own table.
    #[default]
    Table,
    /// In another tool's format, or as logos.
    Converted(Format),
}

impl MatrixOutput {
    pub(super) fn parser() -> impl TypedValueParser<Value = Self> {
        let names = std::iter::once("tsv".to_owned()).chain(Format::iter().map(|format| format.to_string()));
        PossibleValuesParser::new(names).map(|name| choice(&name).map_or(Self::Table, Self::Converted))
    }

    /// Only HOMER's format holds a threshold.
    pub(super) fn condition_for_cutoff(self) -> Option<&'static str> {
        (self != Self::Converted(Format::Homer)).then_some("--format homer")
    }
}

impl Command for ShowMatrix {
    fn condition_for(&self, setting: Setting, _: Given) -> Option<&'static str> {
        self.format.condition_for_cutoff().filter(|_| setting == Setting::Cutoff)
    }
}

impl Replay for ShowMatrix {
    fn from_session(session: &Session) -> Result<Self> {
        Ok(Self { show: choice(&session.view.grid).unwrap_or_default(), format: MatrixOutput::Table })
    }
}

impl Study for ShowMatrix {
    const DECLARATION: Declaration = Declaration {
        name: "matrix",
        activity: "converting",
        motifs: MotifsNeeded::ToScoreWith,
        sequences: SequencesNeeded::None,
        settings: &[Setting::SCORING, &[Setting::Cutoff]],
        plots: None,
    };
    type Report = MatrixReport;

    fn compute(&self, inputs: &Inputs, monitor: &Monitor<'_>, _: Preview<'_, MatrixReport>) -> Result<MatrixReport> {
        let models = models(&inputs.motifs, inputs, monitor.progress)?;
        if self.format == MatrixOutput::Table {
            if models.iter().any(|model| model.alphabet().size() != models[0].alphabet().size()) {
                bail!("one table cannot hold nucleotide and protein motifs; pick with --motif");
            }
            // A stage that one matrix lacks is refused before any row is written.
            for model in &models {
                model.table(self.show)?;
            }
        }
        Ok(MatrixReport { models, options: self.clone(), cutoff: inputs.settings.cutoff })
    }
}

/// Each of `motifs` under the settings.
pub(super) fn models(motifs: &[Arc<Motif>], inputs: &Inputs, progress: &Progress) -> Result<Vec<Arc<Model>>> {
    motifs.iter().map(|motif| Ok(inputs.search(motif, progress)?.model)).collect()
}

/// Writes `models` in another tool's format, or as logos.
pub(super) fn write_converted(
    models: &[Arc<Model>],
    format: Format,
    cutoff: Cutoff,
    out: &mut dyn Write,
    monitor: &Monitor<'_>,
) -> Result<()> {
    if format == Format::Svg {
        return svg::write_logos(models, Stage::Counts, out);
    }
    let text = matrix::write(models, format, cutoff)?;
    monitor.warn_of_each(&matrix::conversion_notes(models, format));
    Ok(out.write_all(text.as_bytes())?)
}

/// What [`ShowMatrix`] gives.
pub struct MatrixReport {
    /// Each motif under the pseudocount and the background.
    pub models: Vec<Arc<Model>>,
    options: ShowMatrix,
    cutoff: Cutoff,
}

struct Position<'a> {
    motif_id: &'a str,
    number: usize,
    values: Vec<f64>,
}

impl Report for MatrixReport {
    fn write(&self, out: &mut dyn Write, monitor: &Monitor<'_>) -> Result<()> {
        let stage = self.options.show;
        match self.options.format {
            MatrixOutput::Converted(Format::Svg) => return svg::write_logos(&self.models, stage, out),
            MatrixOutput::Converted(format) => return write_converted(&self.models, format, self.cutoff, out, monitor),
            MatrixOutput::Table => {}
        }
        let mut table = Table::<Position<'_>>::new()
            .column("motif_id", |row| text(row.motif_id))
            .column("position", |row| count(row.number));
        for (code, &letter) in self.models[0].alphabet().letters().iter().enumerate() {
            table = table.column(char::from(letter), move |row| match row.values[code] {
                small if stage == Stage::Probabilities && small < 0.001 => probability(small),
                value => score(value),
            });
        }

        table.write_header(out)?;
        for model in &self.models {
            for (number, column) in (1..).zip(model.table(stage)?.columns()) {
                table.write_row(out, &Position { motif_id: &model.motif().id, number, values: column.to_vec() })?;
            }
        }
        Ok(())
    }
}
