use std::path::PathBuf;

use super::arguments::{Fasta, Motifs};
use super::context::Context;
use crate::Result;
use crate::analysis::plots;
use crate::error::bail;
use crate::formats::tsv::{self, Cells};
use crate::session::report;

/// Rank motifs by their enrichment in the sequences against a control
#[derive(clap::Args)]
#[command(after_help = "Without --control, each sequence is shuffled, keeping its dinucleotides.

Examples:
  motifdeck evaluate jaspar:vertebrates peaks.fa | head
  motifdeck evaluate motif.meme bound.fa --control unbound.fa --plot roc.svg")]
pub struct Args {
    #[command(flatten)]
    motifs: Motifs,
    #[command(flatten)]
    fasta: Fasta,
    /// Also draw the best motif's ROC curve and the places of its best hits as SVG
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
}

pub fn run(args: Args, context: &mut Context) -> Result<()> {
    let motifs = context.motifs(&args.motifs.source)?;
    let data = context.data(&args.fasta.files, &motifs)?;
    context.writing(args.plot.as_deref())?;
    context.tell_settings(&data, &motifs)?;
    let trial = data.trial(context.settings.seed, &context.progress)?;
    context.tell(format!("cutoff: {}", context.settings.cutoff));
    context.tell(format!("control: {}", trial.description));
    match trial.obstacle {
        Some(obstacle) if args.plot.is_some() => bail!("there is nothing to plot: {obstacle}"),
        Some(obstacle) => {
            context.tell(format!("note: {obstacle}, so those are NA, and enrichment compares hits with control_hits"))
        }
        None => {}
    }
    context.begin("evaluating");
    let ranked = report::ranking(&motifs, &data, &context.settings, &context.progress, |_| {})?;
    let mut out = tsv::header(
        "motif_id motif_name auroc sequences_with_hit controls_with_hit enrichment p_value q_value centrality_p hits control_hits",
    );
    for one in &ranked {
        let cells = Cells::new(&mut out)
            .text(&one.motif.id)
            .text(&one.motif.name)
            .score(one.auroc)
            .count(one.input.with_hit)
            .count(one.control.with_hit);
        let cells = cells
            .score(one.enrichment)
            .probability(one.p_value())
            .probability(one.q_value)
            .probability(one.centrality_p);
        cells.count(one.input.hits).count(one.control.hits).end();
    }
    if let Some(path) = &args.plot {
        context.save_plots(path, &plots::evaluation(&ranked[0], None))?;
    }
    context.print(&out)
}
